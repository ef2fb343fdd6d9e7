"""Writes a case out as a record in the archive's JSON form, its repair as a patch, its fixtures as tests."""

import difflib
import json
import re
from collections.abc import Sequence
from pathlib import Path

from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.harness import BANNER
from fmgui.casefiles.project import PROJECT, project_record
from fmgui.casefiles.pytest_file import as_pytest_file
from fmgui.casefiles.record import FORMAT, OURS, RUN_FIELDS, TEXTS, Record, is_withheld
from fmgui.casefiles.summary import CLASH
from fmgui.casefiles.syntax import lines_of, terminated
from fmgui.casefiles.text import python_encodings, text_and_encoding
from fmgui.casefiles.variants import variants_of
from fmgui.files import FileError, write_file
from fmgui.model.case import Case, Origin, Recording, Source, Stage, sha256_of
from fmgui.model.fixture import Fixture
from fmgui.model.prose import counted

# As `without_main_block` leaves it, with the blank lines before it.
_MAIN_BLOCK = re.compile(r"^\n*# if[ (]+__name__ *==.*\n(?:# (?:[ \t#].*)?\n)*", re.MULTILINE)
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")


def export_case(case: Case, path: Path) -> None:
    """Writes `to_record(case)` as JSON. Raises FileError."""
    text = json.dumps(to_record(case), indent=1, ensure_ascii=False) + "\n"
    # Half a surrogate pair becomes the same escape that JSON has for it.
    write_file(path, text.encode("utf-8", "backslashreplace"))


def export_patch(case: Case, path: Path) -> str:
    """Writes the local repair as a patch to the broken file, and says how to apply it. Raises FileError."""
    assert case.local_repair
    broken = case.sources[Stage.BROKEN]
    before = broken.file_bytes or broken.text.encode("utf-8", "replace")
    after = repaired_file(before, broken.text, case.local_repair.source.text)
    if after == before:
        raise FileError(f"{path} is not written: the repair is the same as the broken code")
    old, new = _LINE.findall(before), _LINE.findall(after)
    name = case.project.module if case.project else "broken.py"
    # After a name with a space in it, git and patch look for a tab.
    sides = (f"{side}/{name}{chr(9) * (' ' in name)}".encode() for side in "ab")
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, next(sides), next(sides))
    ended = (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
    doubt = " It was found by search, and is unproven." if case.local_repair.source.is_unproven else ""
    heading = f"A local repair of {' '.join(case.id.split())}. It is not the archive's.{doubt}\n\n"
    write_file(path, heading.encode() + b"".join(ended))
    where = "at the project's top" if case.project else "in the folder that holds broken.py"
    return f"Wrote {path}. Apply it with git apply, {where}."


def export_tests(case: Case, fixtures: Sequence[Fixture], path: Path) -> str:
    """Writes the fixtures as a pytest file, and says so. Raises FileError."""
    try:
        write_file(path, as_pytest_file(case, fixtures).encode("utf-8", "backslashreplace"))
    except Unreadable as error:
        raise FileError(f"{path} is not written: {error}") from error
    return f"Wrote {counted(len(fixtures), 'test')} to {path}."


def repaired_file(data: bytes, broken: str, repair: str) -> bytes:
    """The file `data`, which loads as `broken`, edited into `repair`.

    Its encoding, line ends and `__main__` block stay, and so does every byte of a line that is not edited.
    """
    saved, encoding = text_and_encoding(data, python_encodings(data))
    own_lines = re.findall(r"[^\r\n]*(?:\r\r\n|\r\n|\r|\n)|[^\r\n]+", saved)
    newline = found[0] if (found := re.search(r"\r*\n|\r", saved)) else "\n"
    block = found[0] if (found := _MAIN_BLOCK.search(broken)) else ""
    repair, replaced = _MAIN_BLOCK.subn(lambda _: block, repair, count=1)
    old, new = (
        lines_of(terminated(broken)),
        lines_of(repair if replaced else repair.rstrip("\n") + "\n" + block),
    )
    lines = [line.rstrip("\r\n") + newline for line in new]
    for start, new_start, size in difflib.SequenceMatcher(
        None, old, new, autojunk=False
    ).get_matching_blocks():
        for offset, line in enumerate(own_lines[start : start + size]):
            # A blank line may stand for a Markdown fence, and the file's last line may lack its end.
            if old[start + offset].strip() and (line[-1] in "\r\n" or new_start + offset == len(new) - 1):
                lines[new_start + offset] = line
    try:
        return "".join(lines).encode(encoding)
    except UnicodeEncodeError as error:
        raise FileError(
            f"broken.py is in {encoding}, which lacks the repair's {error.object[error.start]!r}"
        ) from error


def to_record(case: Case) -> Record:
    """`case` as a self-contained record. A local repair is no part of it."""
    published = {stage.value: source for stage, source in case.sources.items() if source.present}
    results = {name: _results(source.recording) for name, source in published.items() if source.recording}
    optional = {
        **{key: getattr(case, name) for name, key in TEXTS.items()},
        "provenance": dict(case.provenance),
        "verification": results,
        OURS: _ours(case),
    }
    record = {
        "id": case.id,
        "variant": case.variant,
        **{key: value for key, value in optional.items() if value},
        "implementations": {name: _program(source) for name, source in published.items()},
    }
    record = _merged(record, dict(case.extra))
    withheld = [stage for stage, source in case.sources.items() if source.origin is Origin.WITHHELD]
    if not all(is_withheld(record, stage) for stage in withheld):
        record["member_only"] = {"stages": [stage.value for stage in withheld]}
    return record


def _program(source: Source) -> Record:
    # A claimed hash is kept even where it is wrong: exporting must not make an edited text look sound.
    return {"source": source.program, "sha256": source.claimed_sha256 or sha256_of(source.program)}


def _results(recording: Recording) -> Record:
    details = {name: getattr(recording, name) for name in RUN_FIELDS}
    return {
        "observations": [
            {"check": seen.label, "actual": seen.actual, "expected": seen.expected, "passed": seen.passed}
            for seen in recording.observations
        ],
        "passed": all(seen.passed for seen in recording.observations),
        **{name: value for name, value in details.items() if value is not None},
        **({"rendered": True} if recording.rendered else {}),
    }


def _ours(case: Case) -> Record:
    program = "" if case.project else case.sources[Stage.BROKEN].program
    usual_variants = variants_of(program)
    # Our harness, or a list of variants, tells a case of one's own from an archive's record.
    is_own_unmarked = case.is_own and BANNER not in program and len(case.variants) > 1
    unusual = {
        "uid": case.uid,
        "entry": case.entry != "solve" and not case.entry_inferred and case.entry,
        "tolerance": case.comparison.tolerance,
        "sequences_alike": case.comparison.sequences_alike,
        "exceptions": list(case.comparison.exceptions),
        "variants": (case.variants != usual_variants or is_own_unmarked) and list(case.variants),
        PROJECT: case.project and project_record(case.project),
        "requires": list(case.requirements.sources),
        "notices": [notice for notice in case.notices if notice != CLASH],
    }
    settings = {name: value for name, value in unusual.items() if value}
    return settings and {"format": FORMAT, **settings}


def _merged(known: Record, unknown: Record) -> Record:
    merged = dict(known)
    for name, value in unknown.items():
        both = isinstance(value, dict) and isinstance(known.get(name), dict)
        merged[name] = _merged(known[name], value) if both else value
    return merged
