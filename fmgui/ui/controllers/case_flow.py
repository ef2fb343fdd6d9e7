"""The life of the open case: it is run, repaired if need be, explained and audited."""

from PySide6.QtCore import QObject, Signal

from fmgui.model.fixture import Fixture
from fmgui.ui.context import Context
from fmgui.ui.controllers.audit import AuditController
from fmgui.ui.controllers.candidates import CandidateController
from fmgui.ui.controllers.nearby_repair import NearbyRepairController
from fmgui.ui.controllers.run import RunController
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.tasks import LatestTask, pause

# Before an audit: time for someone who is leafing through cases to move on, or for a typist to go on.
_LEAFING_SECONDS, _TYPING_SECONDS = 0.15, 0.8


class CaseFlow(QObject):
    """Goes through `_steps` from the top whenever the case, its repair or what the reviewer added changes.

    Each step keeps what is still valid, and so returns at once if it has nothing to do.
    """

    busy_changed = Signal()

    def __init__(
        self,
        context: Context,
        runs: RunController,
        candidates: CandidateController,
        nearby: NearbyRepairController,
        tracing: TraceController,
        auditing: AuditController,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self.busy = False
        self._state, self._consent = context.state, context.consent
        self._runs, self._candidates, self._tracing, self._auditing = runs, candidates, tracing, auditing
        self._nearby = nearby
        self._task = LatestTask(context.tasks)
        self._state.case_changed.connect(self.run_again)
        self._state.repair_changed.connect(self._repair_changed)
        self._state.requirements_changed.connect(self.resume)
        auditing.oracle_changed.connect(self.audit_again)

    async def _steps(self) -> None:
        self._set_busy(True)
        try:
            self._runs.start_missing()
            # What is stored shows at once, even while a stage hangs.
            await self._candidates.recall()
            await self._auditing.recall()
            await self._runs.complete()

            await self._candidates.find()
            await self._nearby.update()
            await self._runs.complete()  # the suggested repair is now a stage too

            await self._tracing.explained()

            await pause(
                _TYPING_SECONDS if self._state.case and self._state.case.local_repair else _LEAFING_SECONDS
            )
            await self._auditing.audit(self._candidates.whole_search)
        finally:
            self._set_busy(False)

    def resume(self) -> None:
        """Does whatever is not done yet."""
        if self._state.case and self._consent.allows(self._state.case):
            self._task.spawn(self._steps())

    def run_again(self) -> None:
        """Runs every stage anew, once the case's code may run."""
        self._task.cancel()
        self._runs.forget()
        if case := self._state.case:
            self._consent.ask(case, self.resume)

    def set_searching(self, searching: bool) -> None:
        """Searches for a repair again, or goes on without one."""
        self._candidates.set_due(searching)
        self.resume()

    def audit_again(self) -> None:
        self._auditing.forget(use_stored=False)
        self.resume()

    def set_added_fixtures(self, fixtures: list[Fixture]) -> None:
        self._state.added_fixtures = tuple(fixtures)
        if self._runs.set_added(fixtures):
            self.resume()

    def stop(self) -> None:
        self._task.cancel()
        self._runs.stop()
        self._auditing.stop()

    def _repair_changed(self) -> None:
        if not self._task.is_executing:  # else the steps chose it, and go on by themselves
            self.resume()

    def _set_busy(self, busy: bool) -> None:
        self.busy = busy
        self.busy_changed.emit()
