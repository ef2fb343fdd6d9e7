"""Writes the folder of a case that is made from a project's tests."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from fmgui.casefiles.errors import LoadError, errors_named
from fmgui.casefiles.project import PROJECT, settings_table
from fmgui.casefiles.text import read_code
from fmgui.files import FileError
from fmgui.folders import home
from fmgui.model.case import Stage
from fmgui.running import CancelToken, Runner
from fmgui.running.project.choices import ProjectChoices, forget, remember
from fmgui.workflows.new_case import check_new_folder, contract_in, copies_of, write_case
from fmgui.workflows.project.importing import ImportedProject, import_project, located
from fmgui.workflows.project.tree import ProjectTree

_RULES = """\
# The function that is most in doubt. The tests may call any other.
entry = "{entry}"
# How far a float may be off in an added fixture. A test compares just as it is written.
tolerance = {tolerance!r}

# Each stage is a whole version of the module. The project's other files are in the folder {folder}.
{table}"""
_KEEP_OUT = b"""\
# Keeps the project's own pytest away from the copies of its tests in this case.
collect_ignore_glob = ["*"]
"""


def start_project_case(
    runner: Runner,
    folder: Path,
    stages: Mapping[Stage, Path],
    tests: Path,
    *,
    top: Path | None = None,
    python: str | None = None,
    entry: str | None = None,
    tolerance: float | None = None,
    token: CancelToken | None = None,
) -> ImportedProject:
    """`python` is remembered as the user's choice for this case. Raises LoadError and RunnerError."""
    check_new_folder(folder)
    if (folder / PROJECT).exists():
        raise LoadError(str(folder), f"it already holds {PROJECT}: choose a new folder")
    uid, python = uuid.uuid4().hex, lasting_name(python or "")
    try:
        _remember(uid, ProjectChoices(python))
        imported = import_project(runner, stages, tests, top=top, entry=entry, uid=uid, token=token)
        project = imported.project
        files = copies_of(stages) | {f"{PROJECT}/{path}": data for path, data in project.files.items()}
        if imported.top in folder.resolve().parents and not (folder.exists() and any(folder.iterdir())):
            files["conftest.py"] = _KEEP_OUT
        contract = contract_in(read_code(stages[Stage.BROKEN]), imported.entry)
        texts = {"title": f"A bug in {project.module}", "contract": contract, "root_cause": ""}
        rules = _RULES.format(
            entry=imported.entry, tolerance=tolerance or 0.0, folder=PROJECT, table=settings_table(project)
        )
        _remember(uid, choices_after(imported, stages, python))
        write_case(folder, files, texts, rules, uid)
    except BaseException:
        with suppress(OSError):
            forget(uid)
        raise
    return imported


def lasting_name(python: str) -> str:
    """An interpreter's name as it works from any folder. A link is kept, since it tells the environment."""
    python = os.path.expanduser(python)
    return os.path.abspath(python) if os.path.dirname(python) else shutil.which(python) or python


def choices_after(imported: ImportedProject, stages: Mapping[Stage, Path], python: str) -> ProjectChoices:
    """With the digest of each original, by which a later change to it is noticed."""
    paths = {stage.value: str(located(path)) for stage, path in stages.items()}
    copied = (imported.top / path for path in imported.project.files)
    originals = [*copied, *ProjectTree(imported.top).test_files(imported.tests), *map(Path, paths.values())]
    stamps = {str(path): stamp for path in originals if (stamp := stamp_of(path))}
    return ProjectChoices(
        python,
        str(imported.top),
        str(imported.top / imported.project.module),
        str(imported.tests),
        paths,
        stamps,
    )


def stamp_of(path: Path) -> str:
    """Empty for a file that cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _remember(uid: str, choices: ProjectChoices) -> None:
    try:
        with errors_named(home()):
            remember(uid, choices)
    except FileError as error:
        raise LoadError(str(home()), str(error)) from error
