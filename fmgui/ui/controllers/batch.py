"""Runs "Verify all" and "Audit all" in the background."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from fmgui.catalog.library import Listing
from fmgui.catalog.query import CaseFilter, Query, Verified
from fmgui.model.findings import Severity
from fmgui.model.prose import counted
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.tasks import LatestTask, in_thread, until
from fmgui.workflows.batch import BatchOutcome, BatchProgress, audit_all, verify_all


class BatchController(QObject):
    """Works through all the open cases, and says how far it has come."""

    progressed = Signal()

    def __init__(self, context: Context, cases: LibraryController, parent: QObject) -> None:
        super().__init__(parent)
        self.verb = ""  # "Verify" or "Audit"
        self.progress: BatchProgress | None = None  # while it runs
        self._context, self._state, self._cases = context, context.state, cases
        self._task = LatestTask(context.tasks)
        cases.opening.connect(self.cancel)

    def verify_all(self) -> None:
        self._start("Verify", verify_all, _after_verifying)

    def audit_all(self) -> None:
        self._start("Audit", audit_all, _after_auditing)

    def cancel(self) -> None:
        if self.progress:
            self._task.cancel()
            self._show_progress(None)
            self._state.announce(f"{self.verb}ing stopped. “{self.verb} all” goes on from here.")

    def _start(
        self, verb: str, work: Callable[..., BatchOutcome], summary: Callable[[int, Listing], str]
    ) -> None:
        guarded = self._cases.guarded
        self._context.consent.ask_for_all(lambda: self._task.spawn(guarded(self._run(verb, work, summary))))

    async def _run(
        self, verb: str, work: Callable[..., BatchOutcome], summary: Callable[[int, Listing], str]
    ) -> None:
        cases, library, runner = self._cases, self._cases.library, self._context.runner
        self.verb = verb
        self._show_progress(BatchProgress())
        try:
            await until(cases.reading_ended, lambda: not cases.progress)  # so that "all" is all
            await until(cases.listed, lambda: cases.listing.snapshot is cases.snapshot)
            listing = cases.listing
            outcome = await in_thread(
                lambda task: work(library, listing, runner, task.token, task.report),
                self._show_progress,
                urgent=False,
            )
            after = await in_thread(lambda _: library.find(listing.snapshot, Query()))
        except Exception:
            self._show_progress(None)
            raise
        self._show_progress(None)
        self._state.announce(summary(outcome.done, after))
        cases.add_problems(outcome.problems)

    def _show_progress(self, progress: BatchProgress | None) -> None:
        self.progress = progress
        self.progressed.emit()
        self._cases.relist()


def _after_verifying(done: int, listing: Listing) -> str:
    did = f"Verified {counted(done, 'case')}" if done else "Nothing new to verify"
    holding = listing.count(CaseFilter(verified=Verified.HOLDS))
    return f"{did}: {holding:,} of {len(listing.snapshot):,} hold."


def _after_auditing(done: int, listing: Listing) -> str:
    did = f"Audited {counted(done, 'case')}" if done else "Nothing new to audit"
    errors, warnings = (listing.count(CaseFilter(finding=it)) for it in (Severity.ERROR, Severity.WARNING))
    return f"{did}: of {len(listing.snapshot):,}, {errors:,} with errors and {warnings:,} with warnings."
