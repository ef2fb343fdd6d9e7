"""The fixtures and the repair that a sign-off hands back, and adopting them into a case folder."""

import difflib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fmgui.casefiles import LoadError, decode, load, with_repair
from fmgui.casefiles.checks import as_check
from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.export import repaired_file
from fmgui.casefiles.fixtures import parse_fixtures
from fmgui.casefiles.folder import FIXTURE_FILES, STAGE_FILES
from fmgui.casefiles.text import text_and_encoding
from fmgui.files import FileError, write_file
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Fixture
from fmgui.model.review import ChecklistItem, Review
from fmgui.model.values import show
from fmgui.reviews.evidence import ADDED_FIXTURES, evidence_of
from fmgui.reviews.records import fixture_text, parse_fixture
from fmgui.running import CancelToken, Runner, verify_case


def handed_fixtures(review: Review) -> list[Fixture]:
    return [parse_fixture(text) for text in review.proposed]


def fixture_lines(review: Review) -> list[str]:
    """Each fixture that `review` hands back, for a person."""
    return [
        f"{each.label}: {each.call.written('', 200)[1:-1]} gives {show(each.expected)}"
        + ("" if each.confirmed else " (unconfirmed)")
        for each in handed_fixtures(review)
    ]


def try_out(
    runner: Runner, case: Case, review: Review, token: CancelToken | None = None
) -> list[ChecklistItem]:
    """Runs the case with what `review` hands back, and says how each stage does. Nothing is kept."""
    case = with_repair(case, review.repair) if review.repair else case
    result = verify_case(runner, case, token, all_variants=True, fixtures=handed_fixtures(review))
    topics = {ADDED_FIXTURES, *map(case.stage_name, case.runnable)}
    items = [item for item in evidence_of(case, result, None).checklist if item.topic in topics]
    if not review.repair:
        return items
    ours, theirs = case.stage_name(case.repair_stage), "their repair"
    return [
        ChecklistItem(it.mark, it.topic.replace(ours, theirs), it.text.replace(ours, theirs)) for it in items
    ]


@dataclass(frozen=True)
class FileEdit:
    """A change to one file that has been worked out but not written."""

    path: Path
    before: bytes  # empty for a new file
    after: bytes

    @property
    def texts(self) -> tuple[str, str]:
        return decode(self.before), decode(self.after)

    @property
    def is_repair(self) -> bool:
        return self.path.name == STAGE_FILES[Stage.FIXED]

    @property
    def patch(self) -> str:
        old, new = (text.splitlines() for text in self.texts)
        return "\n".join(difflib.unified_diff(old, new, str(self.path), str(self.path), lineterm=""))


def folder_edits(case: Case, review: Review) -> list[FileEdit]:
    """What adopting would change in the case's own folder: nothing that it has already. Raises FileError."""
    if not (case.location and case.location.path.is_dir()):
        raise FileError(f"{case.id} is not a case folder, so there is nowhere to write it")
    folder = case.location.path
    try:
        case = load(case.location)
        edits = [_repair_edit(case, folder, review.repair)] if review.repair else []
        if review.proposed:
            edits.append(_fixtures_edit(case, folder, handed_fixtures(review)))
    except (LoadError, OSError, Unreadable) as error:
        raise FileError(f"{folder}: cannot be read: {error}") from error
    return [edit for edit in edits if edit.after != edit.before]


def write_edits(edits: Sequence[FileEdit]) -> str:
    """Says what it wrote. Raises FileError, and writes nothing if a file has changed since the preview."""
    for edit in edits:
        try:
            unchanged = (edit.path.read_bytes() if edit.path.exists() else b"") == edit.before
        except OSError as error:
            raise FileError(f"{edit.path}: cannot be read: {error.strerror}") from error
        if not unchanged:
            raise FileError(f"{edit.path}: has changed since the preview, so nothing was written")
    for edit in edits:
        write_file(edit.path, edit.after)
    return f"Wrote {' and '.join(str(edit.path) for edit in edits)}."


def _repair_edit(case: Case, folder: Path, repair: str) -> FileEdit:
    fixed = case.sources[Stage.FIXED]
    repaired = with_repair(case, repair)
    text = repaired.lineup[repaired.repair_stage].text
    after = (
        repaired_file(fixed.file_bytes, fixed.text, text)
        if fixed.present
        else text.encode("utf-8", "replace")
    )
    return FileEdit(folder / STAGE_FILES[Stage.FIXED], fixed.file_bytes, after)


def _fixtures_edit(case: Case, folder: Path, fixtures: Sequence[Fixture]) -> FileEdit:
    if not case.fixtures:
        raise FileError(f"{folder}: its programs have checks of their own, so add the fixtures by hand")
    path = next(folder / name for name in FIXTURE_FILES if (folder / name).exists())
    before = path.read_bytes()
    held = {each.key[1:] for each in case.fixtures}
    if not (new := [replace(each, confirmed=True) for each in fixtures if each.key[1:] not in held]):
        return FileEdit(path, before, before)
    text, encoding = text_and_encoding(before)
    newline = "\r\n" if "\r\n" in text else "\n"
    wanted = {each.key for each in (*case.fixtures, *new)}
    # The reader is the judge of which form the file is in.
    for extended in _extended(text, new, case.entry, newline):
        with suppress(Unreadable, UnicodeError):
            after = extended.encode(encoding)
            if {each.key for each in parse_fixtures(after).distinct} == wanted:
                return FileEdit(path, before, after)
    raise FileError(f"{path}: the fixtures cannot be written in its notation, so add them by hand")


def _extended(text: str, fixtures: Sequence[Fixture], entry: str, newline: str) -> Iterator[str]:
    """`text` with the fixtures added as JSON Lines, as items of its last JSON list, and as Python checks."""
    ended = text if text.endswith("\n") else text + newline
    lines = [fixture_text(each) for each in fixtures]
    yield ended + "".join(line + newline for line in lines)
    if close := re.search(r"\s*\][^\]]*\Z", text):
        items = "".join(f",{newline}  {line}" for line in lines)
        yield text[: close.start()] + items + close[0]
    yield ended + "".join(as_check(each, entry) + newline for each in fixtures)
