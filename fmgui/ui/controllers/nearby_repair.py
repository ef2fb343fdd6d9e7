"""Shows a suggested repair beside a repair that is another program, to explain `broken` against."""

from dataclasses import replace

from PySide6.QtCore import QObject

from fmgui.model.case import Repair, Stage
from fmgui.model.run import Outcome
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.tasks import Task, in_thread
from fmgui.workflows.explaining import find_nearby_repair, needs_nearby_repair


class NearbyRepairController(QObject):
    """Sets the open case's `nearby_repair`. It searches at most once for a case."""

    def __init__(self, context: Context, library: LibraryController, parent: QObject) -> None:
        super().__init__(parent)
        self._runner, self._state, self._library = context.runner, context.state, library
        self._has_searched = False
        self._found: Repair | None = None
        self._state.case_changed.connect(self._forget)

    async def update(self) -> None:
        """For a case that has run. While its repair fails, as a half-typed one does, nothing changes."""
        run = self._state.constrained_result
        if not run or any(each.outcome is not Outcome.PASSED for each in run.of(Stage.FIXED)):
            return

        def search(task: Task) -> Repair | None:
            siblings = self._library.stored_audits(run.case, task).siblings_of(run.case)
            return find_nearby_repair(self._runner, run, siblings, task.token)

        is_needed = await in_thread(lambda task: needs_nearby_repair(self._runner, run, task.token))
        if is_needed and not self._has_searched:
            self._found = await in_thread(search)
            self._has_searched = True
        case, wanted = self._state.case, self._found if is_needed else None
        if case and case.nearby_repair != wanted:
            self._state.set_repair(replace(case, nearby_repair=wanted))

    def _forget(self) -> None:
        self._has_searched, self._found = False, None
