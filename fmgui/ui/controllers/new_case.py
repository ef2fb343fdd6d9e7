"""Starts a case folder from the files that the user names."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import LoadError, read_fixtures
from fmgui.model.case import Stage
from fmgui.running import RunnerError
from fmgui.ui.context import Context
from fmgui.ui.tasks import LatestTask, in_thread, writing
from fmgui.workflows.from_tests import import_tests
from fmgui.workflows.new_case import start_case

_FIXTURE_SUFFIXES = (".json", ".jsonl")


class NewCaseController(QObject):
    """Reads the user's tests in a child, and writes the folder."""

    created = Signal(object, object)  # the folder, and its ImportedTests or None
    failed = Signal(str)

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._task = LatestTask(context.tasks)

    def create(
        self, folder: Path, stages: Mapping[Stage, Path], checks: Path | None, entry: str | None
    ) -> None:
        """`checks` is a file of tests or of fixtures. With no files, the folder gets a small example."""

        def start() -> None:
            self._task.spawn(self._create(folder, stages, checks, entry))

        if checks and checks.suffix not in _FIXTURE_SUFFIXES:
            self._context.consent.ask_for_all(start)
        else:
            start()

    def cancel(self) -> None:
        self._task.cancel()

    async def _create(
        self, folder: Path, stages: Mapping[Stage, Path], checks: Path | None, entry: str | None
    ) -> None:
        runner, imported = self._context.runner, None
        try:
            if checks and not await in_thread(lambda _: _holds_fixtures(checks)):
                imported = await in_thread(
                    lambda task: import_tests(runner, checks, stages, entry, task.token)
                )
            await writing(lambda: start_case(folder, stages=stages, fixtures=imported or checks, entry=entry))
        except (LoadError, RunnerError) as error:
            self.failed.emit(str(error))
        else:
            self.created.emit(folder, imported)


def _holds_fixtures(path: Path) -> bool:
    try:
        return path.suffix in _FIXTURE_SUFFIXES or bool(read_fixtures(path))
    except LoadError:
        return False
