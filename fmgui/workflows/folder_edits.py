"""Writes the work that is attached to a sign-off into a case folder: all of it or none, and reversibly."""

import difflib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from fmgui.casefiles import LoadError, decode, load, with_repair
from fmgui.casefiles.checks import as_check
from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.export import repaired_file
from fmgui.casefiles.fixtures import parse_fixtures
from fmgui.casefiles.folder import FIXTURE_FILES, SETTINGS_FILE, STAGE_FILES
from fmgui.casefiles.project import PROJECT
from fmgui.casefiles.pytest_file import as_pytest_file
from fmgui.casefiles.reviewed.content import content_of
from fmgui.casefiles.reviewed.records import attached_fixtures, fixture_text
from fmgui.casefiles.suggestions import as_suggestion
from fmgui.casefiles.text import text_and_encoding
from fmgui.files import FileError, replacing
from fmgui.model.case import Case, Stage, sha256_of
from fmgui.model.fixture import Fixture
from fmgui.model.project import Project
from fmgui.model.review import Review
from fmgui.reviews.changes import describe_changes

REPLACED = ".replaced"  # in the case folder; it holds the files as they were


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


@dataclass(frozen=True)
class FolderEdits:
    """What using a sign-off's work would change in the case's own folder: nothing that it has already."""

    files: Sequence[FileEdit] = ()
    outdated: str = ""  # says what has changed since the work was attached, if anything has


def folder_edits(case: Case, review: Review) -> FolderEdits:
    """Reads the folder anew. Raises FileError."""
    if not (case.location and case.location.path.is_dir()):
        raise FileError(f"{case.id} is not a case folder, so there is nowhere to write it")
    folder = case.location.path
    try:
        case = load(case.location)
        edits = [_repair_edit(case, folder, review.repair)] if review.repair else []
        if review.proposed and case.project:
            edits += _tests_edits(case, case.project, folder, attached_fixtures(review))
        elif review.proposed:
            edits.append(_fixtures_edit(case, folder, attached_fixtures(review)))
    except (LoadError, OSError, Unreadable) as error:
        raise FileError(f"{folder}: cannot be read: {error}") from error
    changes = ", ".join(change.summary for change in describe_changes(review.content, content_of(case)))
    outdated = changes and f"The case has changed since this was attached: {changes.replace('`', '')}."
    return FolderEdits([edit for edit in edits if edit.after != edit.before], outdated)


def write_edits(edits: Sequence[FileEdit]) -> str:
    """Writes files of one folder, and says what it wrote. On FileError, they are all as they were."""
    folder = edits[0].path.parent
    try:
        for edit in edits:
            if (edit.path.read_bytes() if edit.path.exists() else b"") != edit.before:
                raise FileError(f"{edit.path}: has changed since the preview")
        with ExitStack() as undo:
            for edit in edits:
                if not edit.path.exists():
                    undo.callback(edit.path.unlink, missing_ok=True)
            replaced = [edit for edit in edits if edit.path.exists()]
            kept = f" What was replaced is in {_keep_copies(replaced, undo)}." if replaced else ""
            _replace_together(edits)
            undo.pop_all()
    except OSError as error:
        raise FileError(f"{folder}: cannot be written: {error.strerror}. Nothing was changed") from error
    except FileError as error:
        raise FileError(f"{error}. Nothing was changed") from error
    return f"Wrote {' and '.join(str(edit.path) for edit in edits)}.{kept}"


def _keep_copies(edits: Sequence[FileEdit], undo: ExitStack) -> Path:
    """Copies the files into a new folder, and tells `undo` how to put them back."""
    parent = edits[0].path.parent / REPLACED
    parent.mkdir(exist_ok=True)
    (parent / ".gitignore").write_text("*\n")
    copies = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d-%H%M%S}-", dir=parent))
    undo.callback(shutil.rmtree, copies)
    for edit in edits:
        shutil.copy2(edit.path, copies)
        undo.callback(_put_back, edit, copies / edit.path.name)
    return copies


def _put_back(edit: FileEdit, copy: Path) -> None:
    """By renaming, which needs no space on the disk."""
    if edit.path.read_bytes() != edit.before:
        copy.replace(os.path.realpath(edit.path))


def _replace_together(edits: Sequence[FileEdit]) -> None:
    """Every new text is on the disk before the first takes its file's place."""
    with ExitStack() as drafts:
        for edit in edits:
            stream = drafts.enter_context(replacing(edit.path))
            stream.buffer.write(edit.after)
            stream.flush()


def _repair_edit(case: Case, folder: Path, repair: str) -> FileEdit:
    fixed = case.sources[Stage.FIXED]
    source = with_repair(case, repair).lineup[case.repair_stage]
    text = as_suggestion(source.text) if source.is_unproven else source.text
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
    held = {fixture.key[1:] for fixture in case.fixtures}
    if not (new := [fixture for fixture in fixtures if fixture.key[1:] not in held]):
        return FileEdit(path, before, before)
    text, encoding = text_and_encoding(before)
    newline = "\r\n" if "\r\n" in text else "\n"
    wanted = {fixture.key for fixture in (*case.fixtures, *new)}
    # The reader is the judge of which form the file is in.
    for extended in _extended(text, new, case.entry, newline):
        with suppress(Unreadable, UnicodeError):
            after = extended.encode(encoding)
            if {fixture.key for fixture in parse_fixtures(after).distinct} == wanted:
                return FileEdit(path, before, after)
    raise FileError(f"{path}: the fixtures cannot be written in its notation, so add them by hand")


def _tests_edits(case: Case, project: Project, folder: Path, fixtures: Sequence[Fixture]) -> list[FileEdit]:
    """A new file among the copied tests, which case.toml names if they are no folder."""
    text, first = as_pytest_file(case, fixtures), folder / PROJECT / project.tests[0]
    path = (first if first.is_dir() else first.parent) / f"test_added_{sha256_of(text)[:8]}.py"
    if path.exists():
        return []
    edits = [FileEdit(path, b"", text.encode("utf-8", "backslashreplace"))]
    if not first.is_dir():
        name, before = (
            json.dumps(path.relative_to(folder / PROJECT).as_posix()),
            (folder / SETTINGS_FILE).read_bytes(),
        )
        after = re.sub(
            rb'(?m)^(tests *= *\[\s*"[^"]*")', lambda found: found[0] + f", {name}".encode(), before, count=1
        )
        if after == before:
            raise FileError(
                f"{folder / SETTINGS_FILE}: its list of tests cannot be extended, so add the fixtures by hand"
            )
        edits.insert(0, FileEdit(folder / SETTINGS_FILE, before, after))
    return edits


def _extended(text: str, fixtures: Sequence[Fixture], entry: str, newline: str) -> Iterator[str]:
    """`text` with the fixtures added as JSON Lines, as items of its last JSON list, and as Python checks."""
    ended = text if text.endswith("\n") else text + newline
    lines = [fixture_text(fixture) for fixture in fixtures]
    yield ended + "".join(line + newline for line in lines)
    if close := re.search(r"\s*\][^\]]*\Z", text):
        items = "".join(f",{newline}  {line}" for line in lines)
        yield text[: close.start()] + items + close[0]
    yield ended + "".join(as_check(fixture, entry) + newline for fixture in fixtures)
