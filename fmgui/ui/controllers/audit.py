"""Audits the open case, and searches for differences between implementations on request."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from fmgui.audit import SuppliedCode, compare_implementations, with_answers
from fmgui.casefiles import LoadError, read_code
from fmgui.casefiles.arguments import label_for
from fmgui.casefiles.summary import content_key
from fmgui.catalog.entry import Entry
from fmgui.compare.grid import RowKey, build_rows
from fmgui.model.candidates import CandidateSearch
from fmgui.model.case import Case, Stage
from fmgui.model.findings import Audit, Difference, Witness
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun
from fmgui.running import RunnerError
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.state import Scratch
from fmgui.ui.tasks import LatestTask, Task, in_thread

_MOST_SIBLINGS = 500


class AuditController(QObject):
    """Makes `State.audit`, and drops it when what it rests on changes."""

    changed = Signal()  # `comparing`, `problem`, `difference` or `siblings`
    oracle_changed = Signal()
    compared = Signal()  # a search has just set `difference`

    def __init__(self, context: Context, cases: LibraryController, parent: QObject) -> None:
        super().__init__(parent)
        self.problem = ""  # why the audit could not go on
        self.difference: Difference | None = None  # from the last search that the user asked for
        self.siblings: list[Entry] = []  # of the open case
        self._listing = LatestTask(context.tasks)
        self._answered_by: tuple[
            Fixture, ...
        ] = ()  # the added fixtures that the audit on show was marked for
        self._runner, self._state, self._cases = context.runner, context.state, cases
        self._comparing = LatestTask(context.tasks)
        self._oracles: dict[object, Path | bool] = {}  # by `Case.key`
        self._use_stored = True
        self._is_stopped = False  # by the user, until the audit is asked for or outdated
        for signal in (
            self._state.case_changed,
            self._state.repair_changed,
            self._state.requirements_changed,
        ):
            signal.connect(self._outdated)
        self._state.case_changed.connect(self._list_siblings)

    @property
    def comparing(self) -> bool:
        return self._comparing.busy

    @property
    def oracle(self) -> Path | bool:
        """The reviewer's file, or whether the built-in one may be applied."""
        return self._oracles.get(self._state.case.key, True) if self._state.case else True

    def set_oracle(self, oracle: Path | bool) -> None:
        if self._state.case:
            self._oracles[self._state.case.key] = oracle
            self.oracle_changed.emit()

    async def recall(self) -> None:
        """Shows the stored audit, if there is one. The case need not have run."""
        case = self._state.constrained_case
        if case and self._use_stored and self.oracle is True and not self._state.audit:
            stored = await in_thread(lambda task: self._cases.stored_audits(case, task).find(case))
            if stored and stored[0] == case.candidate:
                self._answered_by = ()
                self._state.set_audit(stored[1])

    async def audit(self, search: CandidateSearch | None) -> None:
        """Audits the case, which has run. A complete audit on show is only marked for the added fixtures."""
        result, oracle, use_stored = self._state.constrained_result, self.oracle, self._use_stored
        shown = self._state.audit if self._state.audit and self._state.audit.complete else None
        if result is None or self._is_stopped or (shown and self._answered_by == result.case.added_fixtures):
            return

        def work(task: Task) -> Audit:
            if shown:
                return with_answers(self._runner, result.case, shown, task.token)
            choice = _read(oracle) if isinstance(oracle, Path) else oracle
            audits = self._cases.stored_audits(result.case, task, choice, reuse=use_stored)
            return audits.audit_as_it_is(result, search, task.token, task.report)

        try:
            audit = await in_thread(work, self._state.set_audit, urgent=False)
            self._answered_by = result.case.added_fixtures
            self._state.set_audit(audit)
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
            rows = (
                row for row in build_rows(self._state.runs) if row.call and row.call.key == witness.call.key
            )
            self._state.pick_stage(None)  # an earlier click on a cross was about another input
            if not others and (row := next(rows, None)):
                self.show_fixture(row.key)
                return
            label = label_for(case, witness.call)
            scratch = Scratch(label, witness.call, witness.expected, witness.is_settled, others)
            if scratch != self._state.scratch:
                self._state.set_scratch(scratch)

    def show_fixture(self, key: RowKey) -> None:
        if not any(row.key == key for row in self._state.rows):
            self._state.set_variant(None)
        self._state.select(key)

    def is_new(self, witness: Witness) -> bool:
        """Whether no fixture has its input, of the case's own or of those added."""
        calls = (check.call for run in self._state.runs for check in run.checks)
        added = (fixture.call for fixture in self._state.added_fixtures)
        return not any(call and call.key == witness.call.key for call in (*added, *calls))

    @property
    def missing_fixtures(self) -> list[Witness]:
        """The examples of the open findings, each input once."""
        witnesses = (finding.witness for finding in reversed(self._state.open_findings))
        new = {witness.call.key: witness for witness in witnesses if witness and self.is_new(witness)}
        return list(reversed(new.values()))

    def sibling_named(self, case_id: str) -> Entry | None:
        return next((entry for entry in self.siblings if entry.id == case_id), None)

    def _list_siblings(self) -> None:
        self.siblings = []
        self._listing.cancel()
        if (case := self._state.case) and (case.family or case.evaluation_group):
            self._listing.spawn(self._find_siblings(case))

    async def _find_siblings(self, case: Case) -> None:
        snapshot = self._cases.snapshot

        def work(task: Task) -> list[Entry]:
            entry = snapshot.by_key.get(content_key(case))
            return snapshot.siblings(entry)[:_MOST_SIBLINGS] if entry else []

        self.siblings = await in_thread(work)
        self.changed.emit()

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

    def _outdated(self) -> None:
        self._comparing.cancel()
        self.difference = None
        self.forget(use_stored=True)


def _read(path: Path) -> SuppliedCode:
    return SuppliedCode(path.name, read_code(path))
