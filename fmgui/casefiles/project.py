"""Reads and writes the copy of a project that a case folder or an exported record holds."""

import base64
import binascii
import json
import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from fmgui.casefiles import limits
from fmgui.casefiles.errors import Unreadable
from fmgui.model.project import Project
from fmgui.model.values import show
from fmgui.worker.project.config import CONFIG_FILES

PROJECT = "project"  # the name of the case's subfolder, and of its table of settings
_FIRST_FORMAT = 3
_TOOL_FOLDERS = {"__pycache__", "__MACOSX", "node_modules", "site-packages"}
_DOTTED_NAME = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")


def is_never_copied(name: str) -> bool:
    """Whether a file or folder is hidden, may hold secrets, or is one that tools leave behind."""
    is_hidden = name.startswith(".") and name not in CONFIG_FILES
    return is_hidden or name in _TOOL_FOLDERS or name.lower().endswith((".env", ".pyc", ".egg-info"))


def is_environment(folder: Path) -> bool:
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")


def has_project(settings: Mapping[str, Any]) -> bool:
    """Of case.toml's settings, or an exported record's. In earlier formats that name meant nothing."""
    return PROJECT in settings and settings.get("format", 1) >= _FIRST_FORMAT


def copied_files(folder: Path) -> list[str]:
    """The files under a case folder's copy, by their paths from that folder. Raises Unreadable."""

    def under(parent: Path) -> Iterator[str]:
        # fmgui reads these for the tests, so a link would show them any file of the user's.
        if parent.is_symlink():
            raise Unreadable(f"{parent.relative_to(folder)} is a link: put the file itself there")
        if parent.is_file():
            yield parent.relative_to(folder).as_posix()
        elif parent.is_dir() and not is_environment(parent):
            for name in sorted(os.listdir(parent)):
                if not is_never_copied(name):
                    yield from under(parent / name)

    names: list[str] = []
    size = 0
    for name in under(folder / PROJECT):
        names.append(name)
        check_size(len(names), size := size + os.path.getsize(folder / name))
    return names


def check_size(files: int, size: int) -> None:
    """Raises Unreadable for a copy past the limits."""
    if files > limits.PROJECT_FILES:
        raise Unreadable(f"its tests need more than the limit of {limits.PROJECT_FILES:,} files")
    if size > limits.PROJECT_BYTES:
        raise Unreadable(
            f"its tests need more than the limit of {limits.PROJECT_BYTES // limits.MIB} MiB of files"
        )


def read_project(table: Any, files: Mapping[str, bytes], uid: str) -> Project:
    """From the table of settings, and the files by their paths from the project's top. Raises Unreadable."""
    if not isinstance(table, dict):
        raise Unreadable(f"{PROJECT} must be a table")
    if unknown := sorted(table.keys() - {"module", "tests", "imported_as", "bare_names"}):
        raise Unreadable(f"{PROJECT} has no setting called {unknown[0]}")
    module, tests, aliases = table.get("module"), table.get("tests"), table.get("imported_as", [])
    if not (isinstance(tests, list) and tests):
        raise Unreadable(f'{PROJECT}.tests must be a list such as ["tests"], not {show(tests, 40)}')
    if not (
        isinstance(aliases, list)
        and all(isinstance(name, str) and _DOTTED_NAME.fullmatch(name) for name in aliases)
    ):
        raise Unreadable(f"{PROJECT}.imported_as must be a list of module names, not {show(aliases, 40)}")
    for path in (module, *(test for test in tests if test != "."), *files):
        _check_path(path)
    assert isinstance(module, str)
    check_size(len(files), sum(map(len, files.values())))
    for test in tests:
        if not any(test == "." or f"{path}/".startswith(f"{test}/") for path in (module, *files)):
            raise Unreadable(f"{PROJECT}/{test} is missing")
    others = {path: data for path, data in files.items() if path != module}
    return Project(module, tuple(tests), others, tuple(aliases), table.get("bare_names") is True, uid)


def _check_path(path: Any) -> None:
    """The child writes each file where its path says."""
    parts = path.split("/") if isinstance(path, str) else [""]
    if any(
        not part or is_never_copied(part) or re.search(r"[\\\0\ud800-\udfff]|^\w:$", part) for part in parts
    ):
        raise Unreadable(f"{show(path, 60)} is not the path of a file that a project's copy may hold")


def settings_of(project: Project) -> dict[str, Any]:
    """What `read_project` takes."""
    optional = {"imported_as": list(project.aliases), "bare_names": project.bare_names}
    given = {name: value for name, value in optional.items() if value}
    return {"module": project.module, "tests": list(project.tests), **given}


def settings_table(project: Project) -> str:
    """The end of case.toml."""
    lines = (
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in settings_of(project).items()
    )
    return f"[{PROJECT}]\n{''.join(lines)}"


def files_in_folder(names: Collection[str]) -> dict[str, str]:
    """Those of a case folder's files that are in its copy, by their paths from the project's top."""
    return {name.removeprefix(f"{PROJECT}/"): name for name in names if name.startswith(f"{PROJECT}/")}


def project_record(project: Project) -> dict[str, Any]:
    """For an exported record. A file is its text, or else {"base64": ...}."""
    return {
        **settings_of(project),
        "files": {path: _written(data) for path, data in sorted(project.files.items())},
    }


def project_from_record(record: Any, uid: str) -> Project:
    """The inverse of `project_record`. Raises Unreadable."""
    if not (isinstance(record, dict) and isinstance(record.get("files"), dict)):
        raise Unreadable(f"{PROJECT}.files must be an object")
    settings = {name: value for name, value in record.items() if name != "files"}
    return read_project(settings, {path: _bytes(path, given) for path, given in record["files"].items()}, uid)


def _written(data: bytes) -> str | dict[str, str]:
    text = data.decode("utf-8", "replace")
    # Never longer than base64, so that any copy within the limit gives a record within the limit.
    is_short = len(json.dumps(text, ensure_ascii=False).encode()) <= len(data) * 4 / 3 + 20
    return text if is_short and text.encode() == data else {"base64": base64.b64encode(data).decode()}


def _bytes(path: str, given: Any) -> bytes:
    try:
        return given.encode() if isinstance(given, str) else base64.b64decode(given["base64"], validate=True)
    except (binascii.Error, LookupError, TypeError, ValueError):
        raise Unreadable(f"the project's file {show(path, 60)} is neither text nor base64") from None
