"""Builds a `Case` from its web page, as text or HTML: headings, programs and tables of results."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any

from fmgui.casefiles import limits
from fmgui.casefiles.errors import NotACase
from fmgui.casefiles.outline import entry_fields
from fmgui.casefiles.sources import ReceivedSource, confirm
from fmgui.casefiles.text import plain_spaces
from fmgui.casefiles.variants import own_variant, variants_of
from fmgui.model.case import CASE_STAGES, Case, Location, Observation, Origin, Recording, Source, Stage
from fmgui.model.values import Value

_STAGES = {"failure": Stage.BROKEN, "unsuccessful fix": Stage.ATTEMPT, "verified repair": Stage.FIXED}
_SECTIONS = {
    "root cause": "root_cause",
    "the failure": "failure",
    "verified repair": "repair_text",
    "case contract": "contract",
    "why this case matters": "relevance",
    "held in the member archive": "withheld",
    "verification & scope": "limitations",
    "verification and scope": "limitations",
}
_LONGEST_HEADING = 300
_HEADER = re.compile(
    r"([A-Z][A-Z0-9]{0,9}-[A-Z0-9-]*\d+) ?/ ?(.+?)(?: ?/ ?([^/]*(?:access|member)[^/]*))?", re.I
)
_STAGE = re.compile(rf"0?[123] ?/ ?the ({'|'.join(_STAGES)}) ?(exit.*)?", re.I)
_EXIT = re.compile(r"[\s#*_]*exit\s+(-?\d{1,3})(?:\*\*)?", re.I)
_HASH = re.compile(r"sha-?256 ?[/:] ?`?(\w*)`?", re.I)
_DIGEST = re.compile(r"case digest ?[/:] ?`?([0-9a-f]*)", re.I)
_RECORDED = re.compile(r"observations recorded using python (\S+) at (\S+?)\.?(?:$| )", re.I)
_APPROACH = re.compile(r"\*{0,2}unsuccessful approach:\** *", re.I)
_BADGES = re.compile(r"verified by execution|variant \d+ \W|download source bundle|json ?\W?$", re.I)
_FENCE = re.compile(r"\s*(?:`{3,}+|~{3,}+)\s*+\w*+\s*")
_TITLE_MARKS = re.compile(r"^#+ |^\*\*(.*)\*\*$")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_TABLE_HEAD = re.compile(r"[\s|*]*boundary\s+fixture[\s|*]*actual[\s|*]*expected[\s|*]*outcome[\s|*]*", re.I)
_RULE = re.compile(r"[\s|:+-]*")
_QUOTED_CELLS = re.compile(r"(.*?)[\s|]*`(.*)`[\s|]*`(.*)`")
_SEPARATORS = (r"\t", r"(?<= )\|(?= )", r"(?<!\\)\|", r" {2,}", r"\n")
_BLOCKS = frozenset(
    """address article aside blockquote caption dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5
    h6 header hr li main ol p pre section summary table tr ul""".split()  # noqa: SIM905
)
_UNSEEN = frozenset(("script", "style", "title", "template", "noscript", "nav", "svg", "button"))
_VERBATIM = frozenset(("pre", "textarea"))
_KEEPS_SPACE = re.compile(r"white-space: *(?:pre|break-spaces)")
_SPACE = re.compile(r"[ \t\n\f]+")


@dataclass
class PageSections:
    """A page's lines, sorted under its headings."""

    header: re.Match[str] | None = None
    sections: dict[str, list[str]] = field(default_factory=lambda: {"top": []})
    stages: dict[Stage, list[str]] = field(default_factory=dict)
    hashes: dict[Stage, str] = field(default_factory=dict)
    cut_in: Stage | None = None  # the stage that the text ends in

    @property
    def is_case(self) -> bool:
        if self.hashes:
            return True
        # A table of contents has the headings too, but nothing under them.
        described = any("".join(self.sections.get(name, ())).strip() for name in ("root_cause", "contract"))
        return bool(self.header and described) or any(
            "def solve" in line for line in self.stages.get(Stage.BROKEN, ())
        )


def _plain(line: str) -> str:
    """A line that may be a heading, less its Markdown."""
    if len(line) > _LONGEST_HEADING:
        return ""
    line = _LINK.sub(r"\1", line).replace("**", "").replace("&amp;", "&")
    return " ".join(line.split()).strip("#_\u200b\ufeff ")


def _section_of(heading: str) -> str | None:
    heading = heading.lower().rstrip(":")
    # The last heading may be glued to the link before it.
    return "limitations" if heading.endswith("verification & scope") else _SECTIONS.get(heading)


def _stage_of(line: str) -> Stage | None:
    found = _STAGE.fullmatch(_plain(line[:_LONGEST_HEADING]))
    return _STAGES[found[1].lower()] if found else None


def split_pages(text: str) -> list[PageSections]:
    """The pages in `text`, without the site's navigation around them."""
    if not re.search(r"(?i)root\s+cause|case\s+contract|the\s+failure|unsuccessful\s+fix", text):
        return []
    if text.count("\n") > limits.PAGE_LINES:
        raise NotACase(f"longer than the limit of {limits.PAGE_LINES:,} lines for a page")
    pages = [page := PageSections()]
    lines: list[str] = []
    for line in _unquoted(text.split("\n")):
        plain = _plain(line)
        section = _section_of(plain)
        if stage := _stage_of(line):
            if stage is Stage.BROKEN and stage in page.hashes:
                pages.append(page := PageSections())
            # The exit status, and the code after it, may be glued to the heading.
            lines = re.findall(r"(?i)exit.*", line)
            if stage not in page.hashes:
                page.cut_in, page.stages[stage] = stage, lines
        elif page.cut_in and (found := _HASH.fullmatch(plain)):
            page.hashes[page.cut_in] = found[1].lower()
            page.cut_in, lines = None, []
        elif (found := _HEADER.fullmatch(plain)) and (found[3] or not (page.is_case or page.cut_in)):
            pages.append(page := PageSections(found))
            lines = page.sections["top"]
        elif section and (not page.cut_in or section in ("withheld", "limitations") or not any(lines)):
            page.cut_in = None
            lines = []
            # A heading that comes twice is also in a table of contents, before the page or after it.
            if not (section in page.sections and page.hashes and _is_settled(page, section)):
                page.sections[section] = lines
        else:
            lines.append(line)
    return [page for page in pages if page.is_case]


def _is_settled(page: PageSections, section: str) -> bool:
    return section != "limitations" or any(map(_DIGEST.search, page.sections.get(section, ())))


def _unquoted(lines: list[str]) -> list[str]:
    """A page that was quoted or indented whole, as in a mail."""
    filled = [line for line in lines if line.strip()]
    if all(line.startswith(">") for line in filled):
        return [line[1:].removeprefix(" ") for line in lines]
    margin = min(len(line) - len(line.lstrip(" \t\xa0")) for line in filled)
    return [line[margin:] for line in lines]


def case_from_page(page: PageSections, location: Location | None, fallback_id: str) -> Case:
    """The case on a page, with a notice for each part that is missing."""
    notices: list[str] = []
    received = {stage: one for stage in page.stages if (one := _received_source(page, stage, notices))}
    published = confirm(received, copied=True)
    texts = _texts(page)
    scope = " ".join(_prose(page.sections.get("limitations", []))).replace("**", "")
    program = next((source.text for source in published.values()), "")
    own = own_variant(program)
    withheld = "withheld" in page.sections
    missing = [
        f"the {stage} stage" for stage in CASE_STAGES[: 2 if withheld else 3] if stage not in published
    ]
    missing += [
        name for name, there in (("its id", page.header), ("the contract", texts["contract"])) if not there
    ]
    digest = found[1].lower() if (found := _DIGEST.search(scope)) and len(found[1]) == 64 else ""
    if missing or not digest:
        notices.insert(0, f"The page is incomplete. Missing: {', '.join(missing or ['its last lines'])}.")
    absent = {stage: Source(Origin.ABSENT) for stage in CASE_STAGES}
    return Case(
        id=page.header[1] if page.header else fallback_id,
        sources=absent | ({Stage.FIXED: Source(Origin.WITHHELD)} if withheld else {}) | published,
        location=location,
        category=page.header[2] if page.header else "",
        provenance=_provenance(page, scope),
        digest=digest,
        variant=1 if own is None else own,
        variants=variants_of(program),
        **entry_fields(None, published.values()),
        notices=tuple(notices),
        **texts,
    )


def _provenance(page: PageSections, scope: str) -> dict[str, Value]:
    provenance = {}
    if recorded := _RECORDED.search(scope):
        provenance = {"python": recorded[1], "generated_at": recorded[2]}
    if page.header and page.header[3]:
        provenance["split"] = "-".join(page.header[3].lower().split())
    return provenance


def _prose(lines: list[str]) -> list[str]:
    cleaned = (" ".join(line.split()) for line in lines)
    return [line for line in cleaned if line.strip("=-*_") and not _FENCE.fullmatch(line)]


def _texts(page: PageSections) -> dict[str, Any]:
    sections = {name: _prose(lines) for name, lines in page.sections.items()}
    top = [line for line in sections["top"] if not _BADGES.match(_plain(line))]
    approach = ""
    for name in ("root_cause", "failure", "repair_text"):
        sections[name] = _APPROACH.split(" ".join(sections.get(name, ())), maxsplit=1)
        approach += "".join(sections[name][1:])
    scope = " ".join(sections.get("limitations", ()))
    ends = [found.start() for pattern in (_RECORDED, _DIGEST) if (found := pattern.search(scope))]
    return {
        "title": _TITLE_MARKS.sub(r"\1", top[0]) if top else "",
        "abstract": " ".join(top[1:]),
        "root_cause": (sections["root_cause"][0] or sections["failure"][0]).strip(),
        "repair_text": sections["repair_text"][0].strip(),
        "failed_approach": approach,
        "contract": " ".join(sections.get("contract", ())),
        "relevance": " ".join(sections.get("relevance", ())),
        "limitations": scope[: min(ends, default=len(scope))].strip(),
    }


def _received_source(page: PageSections, stage: Stage, notices: list[str]) -> ReceivedSource | None:
    lines = page.stages[stage]
    table_at = next((index for index in range(len(lines)) if _is_table_head(lines, index)), len(lines))
    code, exit_code = _code(lines[:table_at])
    if not code:
        return None
    claim = page.hashes.get(stage, "")
    if not re.fullmatch(r"[0-9a-f]{64}", claim):
        part = "is missing or cut short"
        if page.cut_in is stage:
            part = "is missing, as the text ends in its " + ("code" if table_at == len(lines) else "results")
        notices.append(f"The SHA-256 of the {stage} stage {part}.")
        claim = ""
    recording = None
    # Part of a table would make a sound replay look different.
    if table_at < len(lines) and page.cut_in is not stage:
        try:
            recording = Recording(_read_table(lines[table_at:]), rendered=True, exit_code=exit_code)
        except ValueError as error:
            notices.append(f"The recorded results of the {stage} stage are left out: {error}.")
    return ReceivedSource(code, claim or None, recording)


def _code(lines: list[str]) -> tuple[str, int | None]:
    """The program, and the exit status that stands before it, perhaps on the same line."""
    lines = _trimmed(lines)
    if lines and re.fullmatch(r"\s*(?:-{3,}|={3,})\s*", lines[0]):
        lines = _trimmed(lines[1:])
    exited = _EXIT.match(lines[0]) if lines else None
    if exited:
        lines = _trimmed([lines[0][exited.end() :].lstrip(), *lines[1:]])
    fences = [index for index, line in enumerate(lines) if _FENCE.fullmatch(line)]
    if fences and fences[0] <= 2:
        lines = _trimmed(lines[fences[0] + 1 : fences[-1] if len(fences) > 1 else None])
    return "\n".join(lines), int(exited[1]) if exited else None


def _trimmed(lines: list[str]) -> list[str]:
    filled = [index for index, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _is_table_head(lines: list[str], index: int) -> bool:
    return "boundary" in lines[index][:30].lower() and bool(
        _TABLE_HEAD.match("\n".join(lines[index : index + 8]))
    )


def _read_table(lines: list[str]) -> tuple[Observation, ...]:
    """The rows of a table whose cells are set apart by tabs, bars, spaces or line ends, or ValueError."""
    text = plain_spaces("\n".join(lines))
    body = text[text.lower().index("outcome") + len("outcome") :].split("\n")
    return tuple(_observation(*row) for row in _rows([line for line in body if not _is_rule(line)]))


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line.replace("*", ""))) and (len(line.strip()) != 1 or "|" in line)


def _rows(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each row up to its outcome, which may be some lines on."""
    pending: list[str] = []
    for line in lines:
        tail = line.rstrip(" \t|*")
        if tail[-6:].lower() not in ("passed", "failed") or (len(pending) < 3 and len(tail.strip()) == 6):
            pending.append(line)
            continue
        yield "\n".join([*pending, tail[:-6].rstrip("*")]), tail[-6:].lower() == "passed"
        pending = []
    if any(re.search(r"[\t|]", line) for line in pending):
        raise ValueError(f"the row {pending[0].strip()[:60]!r} has no outcome")


def _observation(row: str, passed: bool) -> Observation:
    barred = row.lstrip().startswith("|") or row.rstrip().endswith("|")
    if barred:
        row = row.strip().removeprefix("|").removesuffix("|")
    else:
        row = row.strip(" ").removesuffix("\t").removesuffix("\n")
    cells = _cells(row, barred, passed)
    label, actual, expected = (
        _without_backticks(cell.replace("\\|", "|") if barred else cell) for cell in cells
    )
    return Observation(label, actual, expected, passed)


def _cells(row: str, barred: bool, passed: bool) -> list[str]:
    for separator in _SEPARATORS[1:3] if barred else (_SEPARATORS[0], *_SEPARATORS[3:]):
        if len(cells := re.split(separator, row)) == 3:
            return cells
    if len(row) < 2000 and row.count("`") == 4 and (quoted := _QUOTED_CELLS.fullmatch(row.strip())):
        return [quoted[1], f"`{quoted[2]}`", f"`{quoted[3]}`"]
    if barred and passed:
        # Bars inside the values. A passed check has the same value twice, which tells where they are.
        label, *rest = row.split(" | ")
        half = len(rest) // 2
        actual, expected = " | ".join(rest[:half]), " | ".join(rest[half:])
        if half and actual.strip() == expected.strip():
            return [label, actual, expected]
    raise ValueError(f"the cells of the row {row.strip()[:60]!r} cannot be told apart")


def _without_backticks(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == "`" else cell


def text_of_html(html: str) -> str:
    """The text of a page that was saved as HTML, laid out as a browser would copy it."""
    parser = _VisibleText()
    try:
        parser.feed(html)
        parser.close()
    except AssertionError as error:  # how HTMLParser refuses some malformed declarations
        raise NotACase(f"the HTML cannot be read ({error})") from error
    return "".join(parser.parts)


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts = ["\n"]
        self._unseen = ""
        self._verbatim: list[str] = []  # the element that keeps its white space, and its like inside it
        self._cells = 0  # of the current row

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._unseen or tag in _UNSEEN:
            self._unseen = self._unseen or tag
            return
        if tag in ("td", "th"):
            self.parts.append("\t" if self._cells else "")
            self._cells += 1
        elif tag == "br":
            self.parts.append("\n")
        else:
            self._break_at(tag)
        styled = _KEEPS_SPACE.search(dict(attrs).get("style") or "")
        if tag in self._verbatim[:1] or (not self._verbatim and (tag in _VERBATIM or styled)):
            self._verbatim.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._unseen:
            self._unseen = "" if tag == self._unseen else self._unseen
            return
        if tag in self._verbatim[:1]:
            self._verbatim.pop()
        self._break_at(tag)

    def handle_data(self, data: str) -> None:
        if self._unseen or not data:
            return
        # A <code> with no <pre> around it is often styled to keep its lines.
        if not (self._verbatim or (self.lasttag == "code" and "\n" in data.strip())):
            data = _SPACE.sub(" ", data)
            data = data.lstrip(" ") if self.parts[-1].endswith(("\n", "\t", " ")) else data
        if data:
            self.parts.append(data)

    def _break_at(self, tag: str) -> None:
        if tag in ("tr", "table"):
            self._cells = 0
        if tag in _BLOCKS and not self._cells and not self.parts[-1].endswith("\n"):
            self.parts.append("\n")
