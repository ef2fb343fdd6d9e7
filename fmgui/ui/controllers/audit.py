"""Keeps an audit of the open case going in the background, and searches for differences on request."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from fmgui.casefiles import LoadError, read_code
from fmgui.model.case import Case, Repair, Stage
from fmgui.model.findings import Audit, Difference, Witness
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun
from fmgui.model.values import identity
from fmgui.running import RunnerError
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.jobs import LatestJob, Task, in_thread
from fmgui.ui.state import Scratch

if TYPE_CHECKING:
    from fmgui.audit import SuppliedCode

# Long enough for the first picture to be drawn, and for someone who is leafing through cases to move on.
_SETTLE_MS = 150
_TYPING_MS = 800


class AuditController(QObject):
    """Audits the open case whenever it has run anew. The audit so far is in `State.audit`."""

    changed = Signal()  # `busy`, `problem`, `oracle` or `difference`
    compared = Signal()  # a search has just set `difference`

    def __init__(self, context: Context, cases: LibraryController, parent: QObject) -> None:
        super().__init__(parent)
        self.problem = ""  # why the audit could not go on
        self.difference: Difference | None = None  # from the last search that the user asked for
        self._runner, self._state, self._cases = context.runner, context.state, cases
        self._audit_job = LatestJob(context.jobs, urgent=False)
        self._search_job = LatestJob(context.jobs)
        self._oracles: dict[str, Path | bool] = {}  # by case id
        self._due = True  # the open case, with its present repair, has had no audit begun
        self._awaited: Repair | None = None  # the candidate of a stored audit, until it is on show
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(lambda: self.start(reuse=True))
        self._state.case_changed.connect(self._case_changed)
        self._state.repair_changed.connect(self._repair_changed)
        self._state.requirements_changed.connect(lambda: self._outdated(_SETTLE_MS))
        self._state.finished.connect(self._start_if_due)
        self._state.searching_changed.connect(self._searching_changed)

    @property
    def busy(self) -> bool:
        waiting = self._delay.isActive() or (self._due and self._state.searching)
        return waiting or self._audit_job.busy or self._search_job.busy

    @property
    def oracle(self) -> Path | bool:
        """The reviewer's file, or whether the built-in one may be applied."""
        return self._oracles.get(self._state.case.id, True) if self._state.case else True

    def set_oracle(self, oracle: Path | bool) -> None:
        if self._state.case:
            self._oracles[self._state.case.id] = oracle
            self.start()

    def start(self, *, reuse: bool = False) -> None:
        """With `reuse`, a stored audit will do."""
        self._forget()
        if result := self._state.constrained_result:
            self._due = False
            self._audit_job.spawn(self._audit(result, self.oracle, reuse))
        self.changed.emit()

    def stop(self) -> None:
        self._due = False
        self._delay.stop()
        self._audit_job.cancel()
        self._search_job.cancel()
        self.changed.emit()

    def compare(self, one: Stage, other: Stage | Path) -> None:
        """Searches for an input on which the two differ."""
        if result := self._state.constrained_result:
            self._search_job.spawn(self._compare(result, one, other))
            self.changed.emit()

    def show_witness(self, witness: Witness) -> None:
        """Makes it the input that every panel shows."""
        if case := self._state.case:
            stages = {case.stage_name(stage) for stage in case.runnable}
            others = {name: answer for name, answer in witness.answers.items() if name not in stages}
            scratch = Scratch(witness.label, witness.call, witness.expected, witness.is_settled, others)
            self._state.pick_stage(None)  # an earlier click on a cross was about another input
            if scratch != self._state.scratch:
                self._state.set_scratch(scratch)

    def fixtures_from(self, witness: Witness | None) -> list[Fixture]:
        """The fixture that keeping `witness` would add. None before its answer is settled."""
        if not (witness and witness.is_settled):
            return []
        return self._new([Fixture(witness.label, witness.call, witness.expected)])

    @property
    def proposals(self) -> list[Fixture]:
        """The audit's proposed fixtures that an oracle confirms, and that have not been kept yet."""
        proposed = self._state.audit.proposals if self._state.audit else ()
        return self._new(each for each in proposed if each.confirmed)

    @property
    def open_witnesses(self) -> list[Witness]:
        """The witnesses of the other proposed fixtures, while the grid has no answer for them."""
        if not (audit := self._state.audit):
            return []
        shown = [each.witness for each in audit.trials] + [each.witness for each in audit.findings]
        witnesses = {witness.call.key: witness for witness in shown if witness}
        keys = [each.call.key for each in audit.proposals if not each.confirmed]
        return [witnesses[key] for key in keys if not self._state.is_answered(witnesses[key])]

    def keep(self, fixtures: list[Fixture]) -> None:
        if fixtures:
            self._state.propose_requested.emit(fixtures)

    async def _show_stored(self, case: Case) -> None:
        """Before the case has even run."""
        try:
            stored = await in_thread(lambda task: self._cases.stored_audits(case, task).find(case))
        except RunnerError:
            return  # the run will say so
        if stored:
            self._delay.stop()
            self._due, self._awaited = False, stored[0]
            self._state.set_audit(stored[1])
        self.changed.emit()

    async def _audit(self, result: CaseRun, oracle: Path | bool, reuse: bool) -> None:
        def work(task: Task) -> Audit:
            choice = _read(oracle) if isinstance(oracle, Path) else oracle
            audits = self._cases.stored_audits(result.case, task, choice, reuse=reuse)
            return audits.audit_as_it_is(result, task.token, task.report)

        try:
            self._state.set_audit(await in_thread(work, self._state.set_audit))
        except (LoadError, RunnerError) as error:
            self.problem = str(error)
        self.changed.emit()

    async def _compare(self, result: CaseRun, one: Stage, other: Stage | Path) -> None:
        def work(task: Task) -> Difference:
            from fmgui.audit import compare_implementations

            second = _read(other) if isinstance(other, Path) else other
            return compare_implementations(self._runner, result, one, second, task.token)

        try:
            self.difference = await in_thread(work)
        except (LoadError, RunnerError) as error:
            self.difference = Difference(f"No search was made: {error}")
        self.changed.emit()
        self.compared.emit()

    def _new(self, fixtures: Iterable[Fixture]) -> list[Fixture]:
        """Those that the grid does not hold already."""
        wanted = {(each.call.key, identity(each.expected)): each for each in fixtures}
        for check in (check for run in self._state.runs for check in run.checks) if wanted else ():
            wanted.pop(check.key[1:], None)
        return list(wanted.values())

    def _forget(self) -> None:
        self._delay.stop()
        self._audit_job.cancel()
        self._due, self._awaited, self.problem = True, None, ""
        if self._state.audit:
            self._state.set_audit(None)

    def _case_changed(self) -> None:
        self._outdated(_SETTLE_MS)
        if (case := self._state.case) and self.oracle is True and self._cases.may_be_audited(case):
            self._audit_job.spawn(self._show_stored(case))

    def _repair_changed(self) -> None:
        case = self._state.case
        if case and self._awaited and case.candidate == self._awaited and not case.local_repair:
            self._awaited = None
        else:
            self._outdated(_TYPING_MS if case and case.local_repair else _SETTLE_MS)

    def _searching_changed(self) -> None:
        if self._awaited and not self._state.searching:  # the search has ended without it
            self._outdated(_SETTLE_MS)
        self._start_if_due()

    def _outdated(self, delay_ms: int) -> None:
        self._search_job.cancel()
        self.difference = None
        self._forget()
        self._delay.setInterval(delay_ms)
        # Taking a repair away leaves nothing to run, so `finished` may have come already.
        self._start_if_due()

    def _start_if_due(self) -> None:
        if self._state.searching:  # the audit would start over with the candidate
            self._delay.stop()
        elif self._due and self._state.result and self._state.result.case is self._state.case:
            self._delay.start()
        self.changed.emit()


def _read(path: Path) -> SuppliedCode:
    from fmgui.audit import SuppliedCode

    return SuppliedCode(path.name, read_code(path))
