"""A page's table of recorded results, with its cells set apart by tabs, bars, spaces or line ends."""

import re
from collections.abc import Iterator

from fmgui.intake.text import plain_spaces
from fmgui.model.case import Observation

_HEAD = re.compile(r"[\s|*]*boundary\s+fixture[\s|*]*actual[\s|*]*expected[\s|*]*outcome[\s|*]*", re.I)
_RULE = re.compile(r"[\s|:+-]*")
_QUOTED_CELLS = re.compile(r"(.*?)[\s|]*`(.*)`[\s|]*`(.*)`")
_SEPARATORS = (r"\t", r"(?<= )\|(?= )", r"(?<!\\)\|", r" {2,}", r"\n")


def is_table_head(lines: list[str], place: int) -> bool:
    return "boundary" in lines[place][:30].lower() and bool(_HEAD.match("\n".join(lines[place : place + 8])))


def read_table(lines: list[str]) -> tuple[Observation, ...]:
    """Raises ValueError where a row could be read in more ways than one."""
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
    label, actual, expected = (_unquoted(cell.replace("\\|", "|") if barred else cell) for cell in cells)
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


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == "`" else cell
