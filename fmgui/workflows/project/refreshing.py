"""Notices that the project which a case was copied from has changed, and copies it again."""

import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from fmgui.casefiles.errors import LoadError, errors_named
from fmgui.casefiles.folder import STAGE_FILES
from fmgui.casefiles.project import PROJECT
from fmgui.folders import home
from fmgui.model.case import CASE_STAGES, Case, Stage
from fmgui.model.project import Project
from fmgui.model.run import Outcome
from fmgui.running import CancelToken, Runner
from fmgui.running.project.choices import ProjectChoices, choices_for, remember
from fmgui.running.workers import find_interpreter
from fmgui.workflows.new_case import copies_of
from fmgui.workflows.project.importing import ImportedProject, import_project
from fmgui.workflows.project.starting import choices_after, lasting_name, stamp_of
from fmgui.workflows.project.tree import ProjectTree

REPLACED = ".replaced"  # in the case folder; it holds the files as they were


def originals_of(case: Case) -> list[Path]:
    """The files and the folder of tests that this user made the case from. None for anyone else's case."""
    choices = _choices(case)
    return [*map(Path, choices.stamps), Path(choices.tests)] if choices.top else []


def changed_originals(case: Case) -> list[str]:
    """Those that have been edited, removed or, among the tests, added since they were copied."""
    choices = _choices(case)
    if not (choices.top and Path(choices.tests).exists()):
        return []
    tree = ProjectTree(Path(choices.top))
    changed = [Path(path) for path, stamp in choices.stamps.items() if stamp_of(Path(path)) != stamp]
    changed += [path for path in tree.test_files(Path(choices.tests)) if str(path) not in choices.stamps]
    return [tree.name_of(path) if path.is_relative_to(tree.top) else path.name for path in changed]


def refresh(runner: Runner, case: Case, token: CancelToken | None = None) -> str:
    """Copies what has changed, keeps what it replaces, and says what it did. Raises LoadError.

    A module that now passes all its tests becomes `fixed`, so that the case keeps its bug.
    """
    choices = _choices(case)
    if not (case.project and case.location and choices.top):
        raise LoadError(case.id, "it was not made here, so its project is not known")
    folder, top, tests = case.location.path, Path(choices.top), Path(choices.tests)
    module = Path(choices.module)
    originals = {Stage(stage): Path(path) for stage, path in choices.stages.items() if Path(path).exists()}

    def has_changed(path: Path) -> bool:
        return stamp_of(path) != choices.stamps.get(str(path))

    def newest() -> dict[Stage, Path]:
        own = {stage: folder / STAGE_FILES[stage] for stage in CASE_STAGES if case.sources[stage].present}
        return own | {stage: path for stage, path in originals.items() if has_changed(path)}

    def imported_now() -> ImportedProject:
        return import_project(
            runner, newest(), tests, module=module, top=top, entry=case.entry, uid=case.uid, token=token
        )

    imported, said = imported_now(), ""
    if newest()[Stage.BROKEN] == module and Outcome.FAILED not in imported.outcomes.values():
        originals[Stage.FIXED] = originals.pop(Stage.BROKEN)
        imported, said = (
            imported_now(),
            f" {case.project.module} passes every test now, so it is the fixed stage.",
        )
    # What was edited or added in the case's own copy stays, unless its original has changed too.
    kept = {
        path: data
        for path, data in case.project.files.items()
        if not (
            has_changed(top / path) if path in imported.project.files else str(top / path) in choices.stamps
        )
    }
    stages = copies_of({stage: path for stage, path in newest().items() if path.parent != folder})
    with errors_named(folder):
        copies = _swap(folder, stages, {**imported.project.files, **kept})
        remember(case.uid, choices_after(imported, originals, choices.python))
    added = sorted(imported.project.files.keys() - case.project.files.keys())
    news = f" It now also holds {', '.join(added)}." if added else ""
    return f"Refreshed {case.id}.{said}{news} What was replaced is in {copies}."


def choose_interpreter(project: Project, python: str) -> None:
    """Remembers the user's choice for a project case. Raises RunnerError, LoadError and FileError."""
    find_interpreter(python)
    with errors_named(home()):
        remember(project.key, replace(choices_for(project.key), python=lasting_name(python)))


def _choices(case: Case) -> ProjectChoices:
    """Only a case folder can be written to, so no other form of the case has originals."""
    choices = choices_for(case.uid) if case.project else ProjectChoices()
    is_folder = case.location and not case.location.member and case.location.path.is_dir()
    return choices if is_folder else ProjectChoices()


def _swap(folder: Path, stages: Mapping[str, bytes], files: Mapping[str, bytes]) -> Path:
    """Puts the new files in the place of the old, all or none, and gives the folder that has the old."""
    (folder / REPLACED).mkdir(exist_ok=True)
    (folder / REPLACED / ".gitignore").write_text("*\n")
    old = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d-%H%M%S}-", dir=folder / REPLACED))
    with tempfile.TemporaryDirectory(dir=folder / REPLACED) as draft, ExitStack() as undo:
        undo.callback(old.rmdir)
        Path(draft, PROJECT).mkdir()
        for name, data in {**stages, **{f"{PROJECT}/{path}": data for path, data in files.items()}}.items():
            Path(draft, name).parent.mkdir(parents=True, exist_ok=True)
            Path(draft, name).write_bytes(data)
        for name in (PROJECT, *stages):
            for source, target in ((folder / name, old / name), (Path(draft, name), folder / name)):
                if source.exists():
                    source.rename(target)
                    undo.callback(target.rename, source)
        undo.pop_all()
    return old
