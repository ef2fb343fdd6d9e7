"""Runs "Check all" in the background."""

from PySide6.QtCore import QObject, Signal

from fmgui.catalog.library import Listing
from fmgui.catalog.query import ERROR_OR_WARNING, CaseFilter, Query, Verified
from fmgui.model.prose import counted
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.tasks import LatestTask, in_thread, until
from fmgui.workflows.batch import BatchProgress, audit_all, verify_all

# Running a case is far quicker than auditing it, so every result comes before any audit.
_PASSES = {"Running": verify_all, "Auditing": audit_all}


class BatchController(QObject):
    """Works through all the open cases, and says how far it has come."""

    progressed = Signal()

    def __init__(self, context: Context, cases: LibraryController, parent: QObject) -> None:
        super().__init__(parent)
        self.activity = "Running"  # or "Auditing"
        self.progress: BatchProgress | None = None  # while it runs
        self._context, self._state, self._cases = context, context.state, cases
        self._task = LatestTask(context.tasks)

    def check_all(self) -> None:
        self._context.consent.ask_for_all(lambda: self._task.spawn(self._cases.guarded(self._check_all())))

    def cancel(self) -> None:
        if self.progress:
            self._task.cancel()
            self._show_progress(None)
            self._state.announce("Checking stopped. “Check all” goes on from here.")

    async def _check_all(self) -> None:
        cases, library = self._cases, self._cases.library
        try:
            for self.activity in _PASSES:
                await self._run_pass()
            after = await in_thread(lambda _: library.find(cases.snapshot, Query()))
        except Exception:
            self._show_progress(None)
            raise
        self._show_progress(None)
        self._state.announce(_summary(after))

    async def _run_pass(self) -> None:
        cases, runner, work = self._cases, self._context.runner, _PASSES[self.activity]
        self._show_progress(BatchProgress())
        await until(cases.reading_ended, lambda: not cases.progress)  # so that "all" is all
        await until(cases.listed, lambda: cases.listing.snapshot is cases.snapshot)
        listing = cases.listing
        outcome = await in_thread(
            lambda task: work(cases.library, listing, runner, task.token, task.report),
            self._show_progress,
            urgent=False,
        )
        cases.add_problems(outcome.problems)

    def _show_progress(self, progress: BatchProgress | None) -> None:
        self.progress = progress
        self.progressed.emit()
        self._cases.relist()


def _summary(listing: Listing) -> str:
    holding = listing.count(CaseFilter(verified=Verified.HOLDS))
    with_findings = listing.count(CaseFilter(finding=ERROR_OR_WARNING))
    checked = counted(len(listing.snapshot), "case")
    return f"Checked {checked}: {holding:,} reproducing, {with_findings:,} with findings."
