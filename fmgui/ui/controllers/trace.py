"""Explains the selected fixture: traces it, shrinks it, and keeps the step and variable that is on show."""

from collections.abc import Mapping
from itertools import chain

from PySide6.QtCore import QObject, Signal

from fmgui.compare.grid import Row
from fmgui.explain.divergence import Cause
from fmgui.explain.explanation import Explanation, Walkthrough, explain
from fmgui.explain.smallest import smallest_failing
from fmgui.explain.summary import at_step
from fmgui.explain.tables import LoopTable
from fmgui.explain.watch.watcher import Watch, watch_of
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Fixture, Part
from fmgui.model.run import CaseRun
from fmgui.model.trace import Scope, Site, Step
from fmgui.model.watch import Place
from fmgui.ui.context import Context
from fmgui.ui.state import Scratch
from fmgui.ui.tasks import LatestTask, Task, in_thread, pause, until

# Threads share one interpreter, so a dragged input's picture goes before its trace, and any shrinking last.
_TRACE_AFTER_SECONDS, _SHRINK_AFTER_SECONDS = 0.06, 0.5


class TraceController(QObject):
    """Follows the selected row, and tells the pictures what each stage did on it."""

    explanation_changed = Signal()
    position_changed = Signal()  # also another table or variable
    place_reached = Signal()  # by a click on a picture
    smallest_changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._runner, self._state = context.runner, context.state
        self._tracing, self._shrinking = LatestTask(context.tasks), LatestTask(context.tasks)
        self._traced: object = None  # what `explanation` is of, or will be
        self._shrunk: object = None  # the same for `smallest`
        self.is_stepping = False
        self.explanation: Explanation | None = None
        self.walkthrough: Walkthrough | None = None
        self.watch: Watch | None = None
        self.position = 0  # in the walkthrough's timeline
        self.variable = ""  # the one that the user asked to see, in any fixture of this case
        self.table: LoopTable | None = None
        self.smallest: Fixture | None = None  # where it is smaller than the selected fixture
        state = self._state
        for signal in (state.row_changed, state.picked_stage_changed, state.repair_changed, state.finished):
            signal.connect(self._update)
        state.case_changed.connect(lambda: self.draw_variable(""))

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
        return sites if self.is_stepping else {first: sites[first]} if self.walkthrough.start else {}

    @property
    def lacking(self) -> Stage | None:
        """The stage without the code at the divergence: its highlight is only where that would be."""
        found = self.walkthrough.divergence if self.walkthrough and self.at_divergence else None
        return found.stages[1 - found.side] if found and found.cause in (Cause.MISSING, Cause.EXTRA) else None

    @property
    def acting(self) -> Stage | None:
        """The stage whose step is on show: the one that is explained, unless it waits for the other."""
        if not (self.walkthrough and self.steps):
            return None
        if (found := self.walkthrough.divergence) and self.at_divergence:
            is_one_sided = found.cause in (Cause.MISSING, Cause.EXTRA, Cause.REACHED)
            return found.stages[found.side if is_one_sided else 0]
        return next(iter(self._moved()), self.walkthrough.stages[0])

    @property
    def sentence(self) -> str:
        """About the step on show: why the fixture fails there, or else where the run is."""
        case, explanation, stage = self._state.case, self.explanation, self.acting
        if not (explanation and self.walkthrough):
            return ""
        if not (case and stage) or self.position == self.walkthrough.start:
            return explanation.summary
        return at_step(case, stage, explanation.runs[stage], self.steps[stage], explanation.divergence)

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

    def draw_variable(self, name: str) -> None:
        """It stays on show while stepping. With no name, the variables that matter are picked again."""
        self.variable = name
        self.position_changed.emit()

    def go_to_place(self, place: Place) -> None:
        """To the step that last changed it."""
        if self.watch:
            self.move_to(self.watch.position_of(place))
            self.place_reached.emit()

    def go_to_answer(self, stage: Stage, keys: Part) -> None:
        """To the step that last changed a part of a stage's answer."""
        if self.watch and (place := self.watch.answer_place(stage, keys)):
            self.go_to_place(place)

    def next_visit(self, stage: Stage, line: int) -> int | None:
        """The next position at which a stage runs a line, going round from the end to the start."""
        if not (self.explanation and self.walkthrough and stage in self.steps):
            return None
        steps, timeline = self.explanation.traces[stage].steps, self.walkthrough.timeline
        start = self.position + 1 if self.is_stepping else 0
        for position in chain(range(start, len(timeline)), range(start)):
            index = timeline[position][stage]
            site, is_new = steps[index].site, not position or timeline[position - 1][stage] != index
            if is_new and site.line <= line <= site.end[0] and not _is_inside_line(steps[index]):
                return position
        return None

    def pick_row(self, index: int) -> None:
        """Goes to an iteration of `table`: to the edit where the iteration reaches it, else to its start."""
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
            visits = (index for index in steps if loops.trace.steps[index].site is loops.trace.steps[at].site)
            step = at if at in steps else next(visits, step)
        self._go(self.walkthrough.position_of(stage, step), turns)

    def show_table(self, table: LoopTable | None) -> None:
        self.table = table
        self.position_changed.emit()

    def go_to_divergence(self) -> None:
        """Back to what the fixture opened on."""
        if self.explanation:
            self._open(self.walkthrough)
            self._state.set_activities(self.explanation.activities)
            self.position_changed.emit()

    def toggle_smallest(self) -> None:
        """Puts the smallest failing input on show as the scratch input, or goes back to the fixture."""
        if self.smallest:
            self._state.set_scratch(
                None if self.shows_smallest else Scratch(self.smallest.label, self.smallest.call)
            )

    def _go(self, position: int, turns: Mapping[Stage, Scope]) -> None:
        if self.explanation and self.walkthrough and position in range(len(self.walkthrough.timeline)):
            self.position, self.is_stepping = position, True
            self._state.set_activities(self.explanation.activities_at(self.steps, turns))
            self.position_changed.emit()

    def _open(self, walkthrough: Walkthrough | None) -> None:
        """At its start, and at the table of the loop there, or else the first that shows a difference."""
        self.walkthrough, self.is_stepping = walkthrough, False
        self.position = walkthrough.start if walkthrough else 0

        def rank(table: LoopTable) -> tuple[bool, bool, bool, int]:
            row = self._row_in(table)
            depth = 0 if row is None else len(list(next(iter(table.rows[row].scopes.values())).lineage()))
            is_loop = len(table.rows) > 1 or table.site.kind == "turn"
            return is_loop and row is not None, table.first_difference is not None, is_loop, depth

        self.table = max(walkthrough.tables if walkthrough else (), key=rank, default=None)

    def _row_in(self, table: LoopTable) -> int | None:
        assert self.explanation
        steps = (self.explanation.traces[stage].steps[self.steps[stage]] for stage in self._moved())
        scopes = (scope for step in steps for scope in step.scope.lineage())
        return next((table.row_of[scope] for scope in scopes if scope in table.row_of), None)

    def _moved(self) -> list[Stage]:
        """Where one stage waits for the other, the one that has just moved says where they are."""
        assert self.walkthrough
        before = self.walkthrough.timeline[self.position - 1] if self.position else {}
        return [stage for stage, at in self.steps.items() if at != before.get(stage)]

    def _update(self) -> None:
        case, row, run = self._state.case, self._state.row, self._state.constrained_result
        wanted = None
        if case and row and row.call:
            results = [
                (case.lineup[stage].sha256, row.checks[stage].outcome)
                for stage in case.runnable
                if stage in row.checks
            ]
            wanted = row.key, row.call.key, results
        first = self._state.picked_stage if row and self._state.picked_stage in row.missed_by[1:] else None
        if (wanted, first) != self._traced or wanted is None:
            self._traced, self.explanation, self.watch = wanted and (wanted, first), None, None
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
        def work(task: Task) -> tuple[Explanation, Watch | None]:
            explanation = explain(self._runner, case, row, task.token, first=first)
            for trace in explanation.traces.values():
                _ = trace.line_counts, trace.lines_run  # cached here, off the GUI thread
            if watch := watch_of(case, explanation):
                _ = watch.names
            return explanation, watch

        if self._state.scratch:
            await pause(_TRACE_AFTER_SECONDS)
        try:
            traced: tuple[Explanation, Watch | None] = await in_thread(work)
        except Exception:
            self._traced = None  # or the audit would wait for it for ever
            self.explanation_changed.emit()
            raise
        self.explanation, self.watch = traced
        self._open(next(iter(traced[0].walkthroughs), None))
        self._state.set_activities(traced[0].activities)
        self.explanation_changed.emit()

    async def _shrink(self, run: CaseRun, row: Row, first: Stage | None) -> None:
        await pause(_SHRINK_AFTER_SECONDS)
        found = await in_thread(
            lambda task: smallest_failing(self._runner, run, row, task.token, first=first), urgent=False
        )
        if found and row.call and found.call.key != row.call.key:
            self.smallest = found
            self.smallest_changed.emit()


def _is_inside_line(step: Step) -> bool:
    """Whether it is one of the many steps of a comprehension or a lambda that begins on its own line."""
    return step.scope.is_expression and step.site.line == step.site.statement.line
