"""Audits the open case, and searches for differences between implementations on request."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from fmgui.audit import SuppliedCode, compare_implementations
from fmgui.casefiles import LoadError, read_code
from fmgui.model.case import Stage
from fmgui.model.findings import Audit, Difference, Witness
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun
from fmgui.model.values import identity
from fmgui.running import RunnerError
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.state import Scratch
from fmgui.ui.tasks import LatestTask, Task, in_thread


class AuditController(QObject):
    """Makes `State.audit`, and drops it when what it rests on changes."""

    changed = Signal()  # `comparing`, `problem` or `difference`
    oracle_changed = Signal()
    compared = Signal()  # a search has just set `difference`

    def __init__(self, context: Context, cases: LibraryController, parent: QObject) -> None:
        super().__init__(parent)
        self.problem = ""  # why the audit could not go on
        self.difference: Difference | None = None  # from the last search that the user asked for
        self._runner, self._state, self._cases = context.runner, context.state, cases
        self._comparing = LatestTask(context.tasks)
        self._oracles: dict[str, Path | bool] = {}  # by case id
        self._use_stored = True
        self._is_stopped = False  # by the user, until the audit is asked for or outdated
        for signal in (
            self._state.case_changed,
            self._state.repair_changed,
            self._state.requirements_changed,
        ):
            signal.connect(self._outdated)

    @property
    def comparing(self) -> bool:
        return self._comparing.busy

    @property
    def oracle(self) -> Path | bool:
        """The reviewer's file, or whether the built-in one may be applied."""
        return self._oracles.get(self._state.case.id, True) if self._state.case else True

    def set_oracle(self, oracle: Path | bool) -> None:
        if self._state.case:
            self._oracles[self._state.case.id] = oracle
            self.oracle_changed.emit()

    async def recall(self) -> None:
        """Shows the stored audit, if there is one. The case need not have run."""
        case = self._state.constrained_case
        if case and self._use_stored and self.oracle is True and not self._state.audit:
            stored = await in_thread(lambda task: self._cases.stored_audits(case, task).find(case))
            if stored and stored[0] == case.candidate:
                self._state.set_audit(stored[1])

    async def audit(self) -> None:
        """Audits the case, which has run, unless a complete audit is on show."""
        result, oracle, use_stored = self._state.constrained_result, self.oracle, self._use_stored
        if result is None or self._is_stopped or (self._state.audit and self._state.audit.complete):
            return

        def work(task: Task) -> Audit:
            choice = _read(oracle) if isinstance(oracle, Path) else oracle
            audits = self._cases.stored_audits(result.case, task, choice, reuse=use_stored)
            return audits.audit_as_it_is(result, task.token, task.report)

        try:
            self._state.set_audit(await in_thread(work, self._state.set_audit, urgent=False))
        except (LoadError, RunnerError) as error:
            self.problem = str(error)
            self.changed.emit()

    def forget(self, *, use_stored: bool) -> None:
        self._use_stored, self._is_stopped, self.problem = use_stored, False, ""
        if self._state.audit:
            self._state.set_audit(None)
        self.changed.emit()

    def stop(self) -> None:
        self._is_stopped = True
        self._comparing.cancel()
        self.changed.emit()

    def compare(self, one: Stage, other: Stage | Path) -> None:
        """Searches for an input on which the two differ."""
        if result := self._state.constrained_result:
            self._comparing.spawn(self._compare(result, one, other))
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
        return self._new(fixture for fixture in proposed if fixture.confirmed)

    @property
    def open_witnesses(self) -> list[Witness]:
        """The witnesses of the other proposed fixtures, while the grid has no answer for them."""
        if not (audit := self._state.audit):
            return []
        shown = [trial.witness for trial in audit.trials] + [finding.witness for finding in audit.findings]
        witnesses = {witness.call.key: witness for witness in shown if witness}
        keys = [fixture.call.key for fixture in audit.proposals if not fixture.confirmed]
        return [witnesses[key] for key in keys if not self._state.is_answered(witnesses[key])]

    async def _compare(self, result: CaseRun, one: Stage, other: Stage | Path) -> None:
        def work(task: Task) -> Difference:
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
        wanted = {(fixture.call.key, identity(fixture.expected)): fixture for fixture in fixtures}
        for check in (check for run in self._state.runs for check in run.checks) if wanted else ():
            wanted.pop(check.key[1:], None)
        return list(wanted.values())

    def _outdated(self) -> None:
        self._comparing.cancel()
        self.difference = None
        self.forget(use_stored=True)


def _read(path: Path) -> SuppliedCode:
    return SuppliedCode(path.name, read_code(path))
