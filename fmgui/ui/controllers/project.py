"""The way back from the open case to the project that it was copied from."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import export_tests
from fmgui.model.case import Case
from fmgui.model.fixture import Fixture
from fmgui.model.project import Project
from fmgui.ui.context import Context
from fmgui.ui.tasks import LatestTask, in_thread, writing
from fmgui.ui.watcher import Watcher
from fmgui.workflows.project.refreshing import changed_originals, choose_interpreter, originals_of, refresh


class ProjectController(QObject):
    """Watches the project's own files, refreshes the case from them, and keeps the choice of interpreter."""

    changed = Signal()
    reload_needed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self.changed_files: list[str] = []
        self.is_refreshing = False
        self._context, self._state = context, context.state
        self._looking = LatestTask(context.tasks)
        self._watcher = Watcher(self)
        self._watcher.changed.connect(self._look)
        self._state.case_changed.connect(self._case_changed)

    def refresh(self) -> None:
        if case := self._state.case:
            self._context.consent.ask(case, lambda: self._context.tasks.spawn(self._refresh(case)))

    def choose_interpreter(self, python: Path) -> None:
        if self._state.case and self._state.case.project:
            self._context.tasks.spawn(self._choose(self._state.case.project, python))

    def export(self, fixtures: list[Fixture], path: Path) -> None:
        if case := self._state.case:
            self._context.tasks.spawn(self._export(case, fixtures, path))

    def _case_changed(self) -> None:
        self.changed_files = []
        self._watcher.watch([])
        self.changed.emit()
        self._look()

    def _look(self) -> None:
        self._looking.cancel()
        if self._state.case and self._state.case.project:
            self._looking.spawn(self._compare(self._state.case))

    async def _compare(self, case: Case) -> None:
        # First, so that a change during the comparison is not missed.
        self._watcher.watch(await in_thread(lambda _: originals_of(case)))
        self.changed_files = await in_thread(lambda _: changed_originals(case))
        self.changed.emit()

    async def _refresh(self, case: Case) -> None:
        self.is_refreshing = True
        self.changed.emit()
        try:
            said = await in_thread(lambda task: refresh(self._context.runner, case, task.token))
        finally:
            self.is_refreshing = False
            self._look()
        self.reload_needed.emit()
        self._state.announce(said)

    async def _choose(self, project: Project, python: Path) -> None:
        await in_thread(lambda _: choose_interpreter(project, str(python)))
        self.reload_needed.emit()

    async def _export(self, case: Case, fixtures: list[Fixture], path: Path) -> None:
        self._state.announce(await writing(lambda: export_tests(case, fixtures, path)))
