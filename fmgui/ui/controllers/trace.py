"""Explains the selected fixture: traces it, shrinks it, and keeps the step or turn that is on show."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, Signal

from fmgui.compare.grid import Row
from fmgui.explain.divergence import Cause
from fmgui.explain.explanation import Explanation, Walkthrough, explain
from fmgui.explain.smallest import smallest_failing
from fmgui.explain.tables import LoopTable
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun
from fmgui.model.trace import Scope, Site
from fmgui.ui.context import Context
from fmgui.ui.state import Scratch
from fmgui.ui.tasks import LatestTask, Task, in_thread, pause, until

# Threads share one interpreter, so the picture goes first, then the trace, and the shrinking last.
_TRACE_AFTER_SECONDS, _SHRINK_AFTER_SECONDS = 0.06, 0.5


class TraceController(QObject):
    """Follows the selected row, and tells the pictures what each stage did on it."""

    explanation_changed = Signal()  # also another walkthrough
    position_changed = Signal()  # also another table
    smallest_changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._runner, self._state = context.runner, context.state
        self._tracing, self._shrinking = LatestTask(context.tasks), LatestTask(context.tasks)
        self._traced: object = None  # what `explanation` is of, or will be
        self._shrunk: object = None  # the same for `smallest`
        self._is_stepping = False
        self.explanation: Explanation | None = None
        self.walkthrough: Walkthrough | None = None
        self.position = 0  # in the walkthrough's timeline
        self.table: LoopTable | None = None
        self.smallest: Fixture | None = None  # where it is smaller than the selected fixture
        state = self._state
        for signal in (state.row_changed, state.picked_stage_changed, state.repair_changed, state.finished):
            signal.connect(self._update)

    @property
    def busy(self) -> bool:
        return self._traced is not None and self.explanation is None

    @property
    def steps(self) -> Mapping[Stage, int]:
        """The step that each stage is at, for those that have any."""
        return (
            self.walkthrough.timeline[self.position] if self.walkthrough and self.walkthrough.timeline else {}
        )

    @property
    def at_divergence(self) -> bool:
        return bool(
            self.walkthrough and self.walkthrough.divergence and self.position == self.walkthrough.start
        )

    @property
    def highlights(self) -> Mapping[Stage, Site]:
        """The code to light: the divergence, or else the step that was picked or that raised."""
        if not (self.explanation and self.walkthrough):
            return {}
        if self.at_divergence and self.walkthrough.divergence:
            return self.walkthrough.divergence.sites
        sites = {stage: self.explanation.traces[stage].steps[at].site for stage, at in self.steps.items()}
        first = self.walkthrough.stages[0]
        return sites if self._is_stepping else {first: sites[first]} if self.walkthrough.start else {}

    @property
    def lacking(self) -> Stage | None:
        """The stage without the code at the divergence: its highlight is only where that would be."""
        found = self.walkthrough.divergence if self.walkthrough and self.at_divergence else None
        return found.stages[1 - found.side] if found and found.cause in (Cause.MISSING, Cause.EXTRA) else None

    @property
    def row(self) -> int | None:
        """The row of `table` that holds the current step."""
        return self._row_in(self.table) if self.table else None

    @property
    def shows_smallest(self) -> bool:
        scratch = self._state.scratch
        return bool(scratch and self.smallest and scratch.call.key == self.smallest.call.key)

    async def explained(self) -> None:
        """Returns once the selected fixture has its explanation."""
        await until(self.explanation_changed, lambda: not self.busy)

    def move_to(self, position: int) -> None:
        """The pictures then show that one step."""
        self._go(position, {})

    def pick_row(self, index: int) -> None:
        """Goes to a turn of `table`: to the edit where the turn reaches it, else to its start."""
        if not (self.explanation and self.walkthrough and self.table):
            return
        turns, divergence = self.table.rows[index].scopes, self.walkthrough.divergence
        acting = divergence.stages[divergence.side] if divergence else None
        stage = acting if acting and acting in turns else next(iter(turns))
        loops = self.explanation.runs[stage]
        steps = loops.steps[turns[stage]]
        step = loops.raising_step if loops.raising_step in steps else steps[0]
        if divergence and stage is acting:
            at = divergence.steps[divergence.side]
            visits = (it for it in steps if loops.trace.steps[it].site is loops.trace.steps[at].site)
            step = at if at in steps else next(visits, step)
        self._go(self.walkthrough.position_of(stage, step), turns)

    def show_table(self, table: LoopTable | None) -> None:
        self.table = table
        self.position_changed.emit()

    def go_to_divergence(self) -> None:
        """From one stage's divergence, goes on to the next stage's."""
        if self.explanation and self.walkthrough:
            walkthroughs = self.explanation.walkthroughs
            is_there = self._is_stepping and self.position == self.walkthrough.start
            index = (walkthroughs.index(self.walkthrough) + (1 if is_there else 0)) % len(walkthroughs)
            self._open(walkthroughs[index])
            self.explanation_changed.emit()
            self.move_to(self.position)

    def show_whole_run(self) -> None:
        if self.explanation and self._is_stepping:
            self._open(self.explanation.walkthroughs[0])
            self._state.set_activities(self.explanation.activities)
            self.explanation_changed.emit()

    def toggle_smallest(self) -> None:
        """Puts the smallest failing input on show as the scratch input, or goes back to the fixture."""
        if self.smallest:
            self._state.set_scratch(
                None if self.shows_smallest else Scratch(self.smallest.label, self.smallest.call)
            )

    def _go(self, position: int, turns: Mapping[Stage, Scope]) -> None:
        if self.explanation and self.walkthrough and position in range(len(self.walkthrough.timeline)):
            self.position, self._is_stepping = position, True
            self._state.set_activities(self.explanation.activities_at(self.steps, turns))
            self.position_changed.emit()

    def _open(self, walkthrough: Walkthrough | None) -> None:
        """At its start, and at the table of the loop there, or else the first that shows a difference."""
        self.walkthrough, self._is_stepping = walkthrough, False
        self.position = walkthrough.start if walkthrough else 0

        def rank(table: LoopTable) -> tuple[bool, bool, bool, int]:
            row = self._row_in(table)
            depth = 0 if row is None else len(list(next(iter(table.rows[row].scopes.values())).lineage()))
            is_loop = len(table.rows) > 1 or table.site.kind == "turn"
            return is_loop and row is not None, table.first_difference is not None, is_loop, depth

        self.table = max(walkthrough.tables if walkthrough else (), key=rank, default=None)

    def _row_in(self, table: LoopTable) -> int | None:
        assert self.explanation and self.walkthrough
        # Where one stage waits for the other, the one that has just moved says where they are.
        before = self.walkthrough.timeline[self.position - 1] if self.position else {}
        moved = [stage for stage, at in self.steps.items() if at != before.get(stage)]
        scopes = (self.explanation.traces[stage].steps[self.steps[stage]].scope for stage in moved)
        return next(
            (table.row_of[it] for scope in scopes for it in scope.lineage() if it in table.row_of), None
        )

    def _update(self) -> None:
        case, row, run = self._state.case, self._state.row, self._state.constrained_result
        wanted = None
        if case and row and row.call:
            results = [
                (case.lineup[it].sha256, row.checks[it].outcome) for it in case.runnable if it in row.checks
            ]
            wanted = row.key, row.call.key, results
        first = self._state.picked_stage if row and self._state.picked_stage in row.missed_by[1:] else None
        if (wanted, first) != self._traced or wanted is None:
            self._traced, self.explanation = wanted and (wanted, first), None
            self._tracing.cancel()
            self._open(None)
            if case and row and wanted:
                self._tracing.spawn(self._explain(case, row, first))
            self._state.set_activities({})
            self.explanation_changed.emit()
        # The smallest input stays the fixture's while a scratch input is on show.
        if self._traced != self._shrunk and not self._state.scratch:
            self._shrunk, self.smallest = self._traced if run else None, None
            self._shrinking.cancel()
            if run and row and wanted:
                self._shrinking.spawn(self._shrink(run, row, first))
            self.smallest_changed.emit()

    async def _explain(self, case: Case, row: Row, first: Stage | None) -> None:
        def work(task: Task) -> Explanation:
            explanation = explain(self._runner, case, row, task.token, first=first)
            for trace in explanation.traces.values():
                _ = trace.line_counts, trace.lines_run  # cached here, off the GUI thread
            return explanation

        await pause(_TRACE_AFTER_SECONDS)
        try:
            self.explanation = await in_thread(work)
        except Exception:
            self._traced = None  # or the audit would wait for it for ever
            self.explanation_changed.emit()
            raise
        self._open(next(iter(self.explanation.walkthroughs), None))
        self._state.set_activities(self.explanation.activities)
        self.explanation_changed.emit()

    async def _shrink(self, run: CaseRun, row: Row, first: Stage | None) -> None:
        await pause(_SHRINK_AFTER_SECONDS)
        found = await in_thread(
            lambda task: smallest_failing(self._runner, run, row, task.token, first=first), urgent=False
        )
        if found and row.call and found.call.key != row.call.key:
            self.smallest = found
            self.smallest_changed.emit()
