"""What the window is showing. Panels read it, change it and listen to it; none knows another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Signal

from fmgui.compare.grid import Row, RowKey, build_rows, telling_first
from fmgui.model.activity import Activity
from fmgui.model.candidates import Undecided
from fmgui.model.case import Case, Location, Requirements, Stage
from fmgui.model.findings import Audit, Finding
from fmgui.model.fixture import Call, Fixture
from fmgui.model.review import Dismissal, ReviewState, Standing
from fmgui.model.run import Answer, CaseRun, StageRun
from fmgui.model.values import Value
from fmgui.reviews.dismissals import dismissal_of


@dataclass(frozen=True)
class Scratch:
    """An input that is not in the grid: an edited copy of a fixture, or a finding's witness."""

    label: str
    call: Call
    expected: Value = None
    has_expected: bool = False  # without one, the repair's answer stands in
    others: Mapping[str, Answer] = field(default_factory=dict)  # e.g. a mutant's or an oracle's answer


class State(QObject):
    """The open case, its results and the selected fixture, with a signal for each change."""

    case_changed = Signal()  # another case, none, or the same one reloaded
    repair_changed = Signal()  # the same case, with another local or candidate repair
    results_changed = Signal()  # runs, rows, result, running or variant
    finished = Signal()  # `result` has just been set
    row_changed = Signal()  # another row is selected, or the selected one has new results
    picked_stage_changed = Signal()
    scratch_changed = Signal()
    activities_changed = Signal()
    searching_changed = Signal()
    audit_changed = Signal()
    standing_changed = Signal()  # `standing`
    requirements_changed = Signal()  # the same case, with other inputs marked as outside its contract
    reviews_changed = Signal()  # the store has new sign-offs
    line_picked = Signal(object, int)  # Stage, line: `code_cursor` was set from outside the code pane
    announced = Signal(str)
    problem_reported = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.case: Case | None = None
        self.variant: int | None = None  # the one on show, or None for all merged; all are always run
        self.runs: tuple[StageRun, ...] = ()
        self.rows: list[Row] = []
        self.running = False
        self.result: CaseRun | None = None  # set once every stage has run on every variant
        self.requirements = Requirements()  # the case's, with the marks made since it was loaded
        self.added_fixtures: tuple[Fixture, ...] = ()  # likewise
        self.picked_stage: Stage | None = None  # where it misses, it is explained in place of the first
        self.scratch: Scratch | None = None
        self.activities: Mapping[Stage, Activity] = {}  # for the selected row
        self.searching = False  # for a candidate repair
        self._undecided: Undecided | None = None
        self.audit: Audit | None = None  # so far, for this case
        # These two decide what is in the queue. `reviews_changed` is emitted when either changes.
        self.reviewer = ""
        self.approvals: int | None = None  # reviewers that a case needs; None for everyone
        self.code_cursor: tuple[Stage, int] | None = None  # the line last picked in the code pane
        # What the library lists now, in order: a snapshot that a task may read. A Case is a pasted one.
        self.listed: Callable[[], Sequence[Location | Case]] = tuple
        self.standing = Standing()
        self._selected: RowKey | None = None
        self._grid_row: Row | None = None
        self._scratch_row: Row | None = None

    @property
    def row(self) -> Row | None:
        """The one fixture that drives every panel. A scratch input shows here once it has run."""
        return self._scratch_row or self._grid_row

    @property
    def review_state(self) -> ReviewState:
        return self.standing.state

    def dismissal_of(self, finding: Finding) -> Dismissal | None:
        return dismissal_of(finding, self.standing.dismissed)

    @property
    def constrained_case(self) -> Case | None:
        """`case` with today's `requirements` and `added_fixtures`, for searches and audits."""
        return self.case and self._constrained(self.case)

    @property
    def constrained_result(self) -> CaseRun | None:
        """`result`, likewise."""
        result = self.result and self.result.without_nearby_repair()
        return result and replace(result, case=self._constrained(result.case))

    @property
    def undecided(self) -> Undecided | None:
        """The smallest input on which the candidates disagree, while one of them stands for the repair."""
        case = self.case
        return self._undecided if case and case.candidate and not case.local_repair else None

    @property
    def open_findings(self) -> list[Finding]:
        """The errors and warnings that are neither answered nor dismissed."""
        findings = self.audit.findings if self.audit else ()
        return [finding for finding in findings if finding.is_open and not self.dismissal_of(finding)]

    def set_case(self, case: Case | None) -> None:
        reloaded = case and self.case and case.key == self.case.key
        if not reloaded:
            self._selected = self.picked_stage = None
            self.variant = case.variant if case else None
        self.case = case
        self.requirements = case.requirements if case else Requirements()
        self.added_fixtures = case.added_fixtures if case else ()
        self.runs, self.rows, self.result, self.running = (), [], None, False
        self.scratch = self.audit = self.code_cursor = self._scratch_row = self._grid_row = None
        self.activities = {}
        self.case_changed.emit()
        self.scratch_changed.emit()
        self.audit_changed.emit()
        self.results_changed.emit()
        self.row_changed.emit()

    def set_repair(self, case: Case) -> None:
        """`case` is the open one with another repair of ours, whose old results no longer count."""
        before, self.case, ours = self.row, case, case.stages_for_our_repairs
        if row := self._scratch_row:
            checks = {stage: check for stage, check in row.checks.items() if stage not in ours}
            self._scratch_row = replace(row, checks=checks)
        self.set_runs([run for run in self.runs if run.stage not in ours], running=self.running)
        if self._scratch_row:
            self._announce_row(before)
        self.repair_changed.emit()

    def set_runs(self, runs: Sequence[StageRun], *, running: bool, result: CaseRun | None = None) -> None:
        self.runs, self.running, self.result = tuple(runs), running, result
        self._rebuild_rows()
        if result:
            self.finished.emit()

    def set_variant(self, variant: int | None) -> None:
        self.variant = variant
        self._rebuild_rows()

    def select(self, key: RowKey | None) -> None:
        before = self.row
        self._selected = key
        self._find_selected()
        self._drop_scratch()
        self._announce_row(before)

    def pick_stage(self, stage: Stage | None) -> None:
        if stage is not self.picked_stage:
            self.picked_stage = stage
            self.picked_stage_changed.emit()

    def pick_line(self, stage: Stage, number: int) -> None:
        """The code pane then comes forward, and shows it."""
        self.code_cursor = stage, number
        self.line_picked.emit(stage, number)

    def announce(self, message: str) -> None:
        """Says it in the status bar, for a few seconds."""
        self.announced.emit(message)

    def report_problem(self, problem: str) -> None:
        """Says it in the banner, until it is dismissed."""
        self.problem_reported.emit(problem)

    def set_scratch(self, scratch: Scratch | None) -> None:
        """Every stage then runs on it, and `row` follows."""
        if scratch is None:
            self.select(self._selected)
        else:
            self.scratch = scratch
            self.scratch_changed.emit()

    def set_scratch_row(self, row: Row) -> None:
        before, self._scratch_row = self.row, row
        self._announce_row(before)

    def set_activities(self, activities: Mapping[Stage, Activity]) -> None:
        self.activities = activities
        self.activities_changed.emit()

    def set_requirements(self, requirements: Requirements) -> None:
        if requirements.excluded.keys() != self.requirements.excluded.keys():
            self.requirements = requirements
            self.requirements_changed.emit()

    def set_searching(self, searching: bool, undecided: Undecided | None = None) -> None:
        if searching != self.searching or undecided is not self._undecided:
            self.searching, self._undecided = searching, undecided
            self.searching_changed.emit()

    def set_audit(self, audit: Audit | None) -> None:
        self.audit = audit
        self.audit_changed.emit()

    def set_standing(self, standing: Standing) -> None:
        if standing != self.standing:
            self.standing = standing
            self.standing_changed.emit()

    def _constrained(self, case: Case) -> Case:
        return replace(
            case, requirements=self.requirements, added_fixtures=self.added_fixtures, nearby_repair=None
        )

    def _drop_scratch(self) -> None:
        if self.scratch:
            self.scratch = self._scratch_row = None
            self.scratch_changed.emit()

    def _rebuild_rows(self) -> None:
        before = self.row
        self.rows = build_rows(
            run for run in self.runs if self.variant is None or run.variant in (self.variant, None)
        )
        self._find_selected()
        self.results_changed.emit()
        self._announce_row(before)

    def _find_selected(self) -> None:
        chosen = (row for row in self.rows if row.key == self._selected)
        self._grid_row = next(chosen, None) or next(iter(telling_first(self.rows)), None)

    def _announce_row(self, before: Row | None) -> None:
        row = self.row
        if row is before or (row and before and _same_results(row, before)):
            return
        if not (row and before and (row.key, _input(row)) == (before.key, _input(before))):
            self.activities = {}
        self.row_changed.emit()


def _input(row: Row) -> str:
    return row.call.key if row.call else ""


def _same_results(one: Row, other: Row) -> bool:
    if one.key != other.key or one.checks.keys() != other.checks.keys():
        return False
    return all(check is other.checks[stage] for stage, check in one.checks.items())
