"""Starts a case folder from the files that the user names."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import LoadError, read_fixtures
from fmgui.model.case import Stage
from fmgui.running import RunnerError
from fmgui.ui.context import Context
from fmgui.ui.tasks import LatestTask, in_thread, writing
from fmgui.workflows.new_case import start_case
from fmgui.workflows.project.starting import start_project_case
from fmgui.workflows.project.tree import find_interpreters, find_tests, find_top

_FIXTURE_SUFFIXES = (".json", ".jsonl")


@dataclass(frozen=True)
class Surroundings:
    """What lies around a file with a bug."""

    tests: Path | None
    top: Path
    interpreters: list[Path]


class NewCaseController(QObject):
    """Finds a file's tests, runs them in a child, and writes the folder."""

    found = Signal(object)  # Surroundings
    created = Signal(object, object)  # the folder, and its ImportedProject or None
    failed = Signal(str)

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._task = LatestTask(context.tasks)
        self._looking = LatestTask(context.tasks)

    def look_around(self, broken: Path, tests: Path | None) -> None:
        """`tests` are those that the user has chosen, if any."""
        self._looking.spawn(self._look_around(broken, tests))

    def create(
        self,
        folder: Path,
        stages: Mapping[Stage, Path],
        checks: Path | None,
        entry: str | None,
        python: str | None = None,
    ) -> None:
        """`checks` holds tests or fixtures. With no files, the folder gets a small example."""

        def start() -> None:
            self._task.spawn(self._create(folder, stages, checks, entry, python))

        if checks and checks.suffix not in _FIXTURE_SUFFIXES:
            self._context.consent.ask_for_all(start)
        else:
            start()

    def cancel(self) -> None:
        self._task.cancel()
        self._looking.cancel()

    async def _look_around(self, broken: Path, tests: Path | None) -> None:
        if surroundings := await in_thread(lambda _: _surroundings(broken, tests)):
            self.found.emit(surroundings)

    async def _create(
        self,
        folder: Path,
        stages: Mapping[Stage, Path],
        checks: Path | None,
        entry: str | None,
        python: str | None,
    ) -> None:
        runner, imported = self._context.runner, None
        try:
            if checks and not await in_thread(lambda _: _holds_fixtures(checks)):
                imported = await in_thread(
                    lambda task: start_project_case(
                        runner, folder, stages, checks, python=python, entry=entry, token=task.token
                    )
                )
            else:
                await writing(lambda: start_case(folder, stages=stages, fixtures=checks, entry=entry))
        except (LoadError, RunnerError) as error:
            self.failed.emit(str(error))
        else:
            self.created.emit(folder, imported)


def _surroundings(broken: Path, tests: Path | None) -> Surroundings | None:
    if not os.path.isfile(broken):
        return None
    tests = tests or find_tests(broken)
    top = find_top(broken, tests or broken)
    return Surroundings(tests, top, find_interpreters(top))


def _holds_fixtures(path: Path) -> bool:
    try:
        return path.suffix in _FIXTURE_SUFFIXES or bool(read_fixtures(path))
    except LoadError:
        return False
