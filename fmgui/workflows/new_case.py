"""Writes a new case folder: a small example to write over, or a bug that someone already has."""

import ast
import json
import uuid
from collections.abc import Mapping
from pathlib import Path

from fmgui.casefiles.errors import Unreadable, errors_named
from fmgui.casefiles.fixtures import parse_fixtures
from fmgui.casefiles.folder import (
    CASE_FILES,
    FIXTURE_FILES,
    SETTINGS_FILE,
    STAGE_FILES,
    case_from_folder,
    find_entry,
)
from fmgui.casefiles.record import FORMAT
from fmgui.casefiles.syntax import statements
from fmgui.casefiles.text import decode_code, read_bytes
from fmgui.model.case import Location, Stage

_SETTINGS = """\
format = {format}
id = {id}
# Reviews follow this wherever the folder goes. Change it in a copy that is to be another case.
uid = "{uid}"
title = {title}
category = "My cases"

# What the function must do, and why the broken version does not.
contract = {contract}
root_cause = {root_cause}

{rules}"""
_FIXTURE_RULES = """\
# The function that the fixtures call.
entry = "{entry}"
# How far a float may be off, absolutely or relatively.
tolerance = {tolerance!r}
# Whether tuples and generators count as lists.
sequences_alike = true
"""

_EXAMPLE_TEXTS = {
    "title": "Median of an even count",
    "contract": "Return the median of a nonempty list of numbers.",
    "root_cause": "With an even count, the upper of the two middle values is returned.",
}
_EXAMPLE_START = "def solve(numbers):\n    ordered = sorted(numbers)\n    middle = len(ordered) // 2\n"
_EXAMPLE = {
    "broken.py": f"{_EXAMPLE_START}    return ordered[middle]\n",
    "fixed.py": f"{_EXAMPLE_START}    return (ordered[middle] + ordered[-middle - 1]) / 2\n",
    "fixtures.jsonl": "[[[3, 1, 2]], 2]\n[[[7]], 7]\n[[[4, 1, 3, 2]], 2.5]\n",
}


def start_case(
    folder: Path,
    *,
    stages: Mapping[Stage, Path] | None = None,
    fixtures: Path | None = None,
    entry: str | None = None,
    tolerance: float | None = None,
) -> None:
    """With no `stages`, writes the example. Writes nothing unless the result loads, and never over a file.

    Raises LoadError.
    """
    files = copies_of(stages) if stages else _example(entry or "solve")
    if fixtures:
        files |= _copy_of_fixtures(fixtures)
    with errors_named(folder):
        codes = [decode_code(files[file]) for file in STAGE_FILES.values() if file in files]
        named = [
            fixture
            for file in FIXTURE_FILES
            if file in files
            for fixture in parse_fixtures(files[file]).distinct
        ]
        entry = entry or find_entry(
            codes, stages[Stage.BROKEN].stem if stages else folder.resolve().name, named
        )
    texts = {"title": f"A bug in {entry}()", "contract": contract_in(codes[0], entry), "root_cause": ""}
    rules = _FIXTURE_RULES.format(entry=entry, tolerance=tolerance or 0.0)
    write_case(folder, files, texts if stages else _EXAMPLE_TEXTS, rules, uuid.uuid4().hex)


def check_new_folder(folder: Path) -> None:
    """Raises LoadError if a case there would take the place of anything."""
    with errors_named(folder):
        if folder.is_file():
            raise Unreadable("this is a file: choose a new folder")
        if there := [file for file in CASE_FILES if (folder / file).exists()]:
            raise Unreadable(f"it already holds {there[0]}: choose a new folder")


def write_case(
    folder: Path, files: Mapping[str, bytes], texts: Mapping[str, str], rules: str, uid: str
) -> None:
    """Writes `files`, and a case.toml of the `texts` that ends with `rules`. Raises LoadError."""
    check_new_folder(folder)
    quoted = {key: _quoted(text) for key, text in {"id": folder.resolve().name, **texts}.items()}
    settings = _SETTINGS.format(format=FORMAT, uid=uid, rules=rules, **quoted)
    files = {**files, SETTINGS_FILE: settings.encode("utf-8", "replace")}
    with errors_named(folder):
        case_from_folder(files, files.__getitem__, Location(folder))
        _write(folder, files)


def contract_in(code: str, entry: str) -> str:
    """What the docstring of a function or method says, up to its examples."""
    node: ast.Module | ast.FunctionDef | ast.ClassDef = ast.Module(statements(code) or [], [])
    for name in entry.split("."):
        definitions = (inner for inner in node.body if isinstance(inner, ast.FunctionDef | ast.ClassDef))
        if not (found := next((inner for inner in definitions if inner.name == name), None)):
            return ""
        node = found
    return " ".join((ast.get_docstring(node) or "").partition(">>>")[0].split())


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _example(entry: str) -> dict[str, bytes]:
    return {name: text.replace("solve", entry).encode() for name, text in _EXAMPLE.items()}


def copies_of(stages: Mapping[Stage, Path]) -> dict[str, bytes]:
    """Byte for byte, so that a patch to a copy applies to the original too."""
    files = {}
    for stage, path in stages.items():
        with errors_named(path):
            files[STAGE_FILES[stage]] = read_bytes(path)
            decode_code(files[STAGE_FILES[stage]])  # so that a refusal names the original
    return files


def _copy_of_fixtures(path: Path) -> dict[str, bytes]:
    with errors_named(path):
        data = read_bytes(path)
        from_json = parse_fixtures(data).from_json
    ending = "py" if not from_json else "jsonl" if data.lstrip().startswith(b"[[") else "json"
    return {f"fixtures.{ending}": data}


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    try:
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                written.append(folder / name)
                file.write(data)
    except OSError:
        for path in written:
            path.unlink()
        raise
