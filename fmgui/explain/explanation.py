"""Explains one fixture from traces of every stage. The window, commands and reports all ask here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from fmgui.compare.grid import Row
from fmgui.explain import summary
from fmgui.explain.activity import activity_of, at_step, edited_site, moment_of, visited
from fmgui.explain.divergence import Cause, Divergence, find_divergence
from fmgui.explain.earlier_calls import calls_before, leftover_state
from fmgui.explain.in_test import traces_in_test
from fmgui.explain.loops import Loops
from fmgui.explain.matching import Matching
from fmgui.explain.recording import record
from fmgui.explain.tables import LoopTable, loop_tables
from fmgui.model.activity import Activity
from fmgui.model.case import Case, Stage
from fmgui.model.run import Answer, Check, Outcome
from fmgui.model.trace import Scope, Site, Trace
from fmgui.model.values import Value, identity, is_stated
from fmgui.running import CancelToken, Runner

# What a stage that misses is compared with: the first of these that passes and is an edit of it.
_REFERENCES = (Stage.FIXED, Stage.REPAIR, Stage.ATTEMPT, Stage.BROKEN)


@dataclass(frozen=True, eq=False)
class Walkthrough:
    """One stage's run beside another's, to be stepped through."""

    stages: tuple[Stage, ...]  # the one explained, then the one beside it if there is another
    summary: str  # up to three lines, with code between backticks; empty where the stage passes
    divergence: Divergence | None
    tables: tuple[LoopTable, ...]
    timeline: tuple[Mapping[Stage, int], ...]  # the step that every stage is at, from position to position
    start: int  # the position to open at: the divergence, or where the run raised or began to repeat

    def position_of(self, stage: Stage, step: int) -> int:
        return next(position for position, steps in enumerate(self.timeline) if steps[stage] == step)


@dataclass(frozen=True)
class Explanation:
    """What the stages did on one fixture, and why those that miss it do."""

    runs: Mapping[Stage, Loops]
    activities: Mapping[Stage, Activity]
    against: Stage | None  # a stage that passes, with which those that miss are compared
    walkthroughs: tuple[Walkthrough, ...]  # one for each stage that misses, or else for the first
    cautions: tuple[str, ...]  # sentences on what the traces do not show

    @property
    def traces(self) -> Mapping[Stage, Trace]:
        return {stage: loops.trace for stage, loops in self.runs.items()}

    @property
    def summary(self) -> str:
        """Of the first stage that misses, as is `divergence`."""
        return self.walkthroughs[0].summary if self.walkthroughs else ""

    @property
    def divergence(self) -> Divergence | None:
        return self.walkthroughs[0].divergence if self.walkthroughs else None

    def activities_at(
        self, steps: Mapping[Stage, int], turns: Mapping[Stage, Scope]
    ) -> dict[Stage, Activity]:
        """For the pictures to show one step of each stage or, for the stages in `turns`, that whole turn."""
        activities = {}
        for stage, index in steps.items():
            loops = self.runs[stage]
            activity = at_step(loops.trace, index)
            if scope := turns.get(stage):
                focus = replace(activity.moments[0], parts=loops.parts(scope), variables=loops.at_end(scope))
                activity, index = replace(activity, moments=(focus,), focus=focus), loops.steps[scope][-1]
            so_far = visited(loops.trace, index)
            whole = self.activities[stage]
            activities[stage] = replace(activity, turns=whole.turns, visited=so_far, watched=whole.watched)
        return activities


def explain(
    runner: Runner, case: Case, row: Row, token: CancelToken | None = None, *, first: Stage | None = None
) -> Explanation:
    """Traces each stage that has a result in `row`. If `first` misses, it comes before the others that do."""
    traces: dict[Stage, Trace] = {}
    alone = {}
    for stage in case.runnable:
        if row.call and (check := row.checks.get(stage)):
            attempts = traces_in_test if check.in_test else _traces_in_harness
            for trace in attempts(runner, case, stage, row, token):
                if trace.cut:  # the run ends there, so it has no answer of its own
                    trace = replace(trace, answer=Answer(check.actual, check.fault))
                if _is_faithful(trace, check):
                    if stage in traces and not row.call.locked:
                        alone[stage] = traces[stage]
                    traces[stage] = trace
                    break
                traces.setdefault(stage, trace)
    return _Explainer(case, row, traces, alone, first).explanation()


def _traces_in_harness(
    runner: Runner, case: Case, stage: Stage, row: Row, token: CancelToken | None
) -> Iterator[Trace]:
    """Of the call on its own, and then after the harness's earlier calls."""
    assert row.call
    yield record(runner, case, stage, row.call, token)
    if before := calls_before(runner, case, stage, row, token):
        yield record(runner, case, stage, row.call, token, earlier=before)


class _Explainer:
    def __init__(
        self,
        case: Case,
        row: Row,
        traces: Mapping[Stage, Trace],
        alone: Mapping[Stage, Trace],
        first: Stage | None,
    ) -> None:
        """`alone` has a trace of the call on its own, for the stages that were traced after earlier calls."""
        self._case, self._row, self._traces, self._alone = case, row, traces, alone
        self._runs = {stage: Loops(trace) for stage, trace in traces.items()}
        self._matching = cache(lambda one, other: Matching(traces[one], traces[other]))
        self._divergences: dict[Stage, Divergence | None] = {}
        self._faithful = [stage for stage, trace in traces.items() if _is_faithful(trace, row.checks[stage])]
        missing = [stage for stage in row.missed_by if row.checks[stage].outcome is not Outcome.NOT_RUN]
        self._missing = sorted(missing, key=lambda stage: stage is not first)
        self._against = self._reference()

    def explanation(self) -> Explanation:
        missing = self._missing
        walkthroughs = tuple(
            self._walkthrough(stage, stage in missing) for stage in missing or list(self._traces)[:1]
        )
        divergences = [walk.divergence for walk in walkthroughs if walk.divergence]
        activities = {
            stage: self._activity(stage, divergences) for stage, trace in self._traces.items() if trace.steps
        }
        cautions = tuple(
            f"The trace of {self._case.stage_name(stage)} is cut at {len(trace.steps):,} steps."
            if trace.cut
            else f"Called on its own, {self._case.stage_name(stage)} answers otherwise than in its harness."
            for stage, trace in self._traces.items()
            if trace.cut or stage not in self._faithful
        )
        return Explanation(self._runs, activities, self._against, walkthroughs, cautions)

    def _reference(self) -> Stage | None:
        passing = [
            stage for stage in _REFERENCES if stage in self._faithful and stage not in self._row.missed_by
        ]
        explained = [stage for stage in self._missing[:1] if stage in self._traces]
        related = (other for other in passing for stage in explained if self._matching(stage, other).related)
        return next(related, next(iter(passing), None))

    def _rivals(self, stage: Stage) -> list[Stage]:
        """The other stages, the most telling first: the reference for a faulty one, else the faulty one."""
        others = [other for other, trace in self._traces.items() if other is not stage and trace.steps]
        ordered = others[::-1] if stage in (Stage.BROKEN, Stage.ATTEMPT) else others
        return sorted(ordered, key=lambda other: other is not self._against)

    def _walkthrough(self, stage: Stage, misses: bool) -> Walkthrough:
        case, check, against = self._case, self._row.checks[stage], self._against
        divergence = self._divergence(stage) if misses else None
        if against and not is_stated(check.expected):
            # The test does not say what the answer should be, but a stage that passes it does.
            check = replace(check, expected=self._row.checks[against].actual)
        if divergence and against:
            both, pairs = (self._runs[stage], self._runs[against]), self._matching(stage, against)
            alike = stage is Stage.ATTEMPT and self._fails_as_broken_does(divergence, check)
            sentence = summary.with_divergence(case, check, divergence, both, pairs, as_in_broken=alike)
        else:
            loops = self._runs[stage] if stage in self._faithful else None
            sentence = (
                summary.without_divergence(case, stage, check, loops, self._why_none(stage)) if misses else ""
            )
        if stage not in self._traces:
            return Walkthrough((stage,), sentence, None, (), (), 0)
        stages = stage, *self._rivals(stage)[:1]
        matching = self._matching(*stages) if stages[1:] else None
        tables = loop_tables(
            {shown: self._runs[shown] for shown in stages},
            matching if matching and matching.related else None,
        )
        timeline = self._timeline(stage)
        owner, step = self._opening_step(stage, divergence)
        start = next((position for position, steps in enumerate(timeline) if steps.get(owner) == step), 0)
        return Walkthrough(stages, sentence, divergence, tables, timeline, start)

    def _divergence(self, stage: Stage) -> Divergence | None:
        if stage not in self._divergences and self._against and stage in self._faithful:
            stages, matching = (stage, self._against), self._matching(stage, self._against)
            alone = self._alone.get(stage)
            if alone and not alone.answer.fault and self._is_right(alone.answer.value):
                self._divergences[stage] = leftover_state(stages, matching, alone)
            else:
                self._divergences[stage] = find_divergence(stages, matching)
        return self._divergences.get(stage)

    def _is_right(self, answer: Value) -> bool:
        return self._case.comparison.matches(answer, self._row.expected)

    def _fails_as_broken_does(self, found: Divergence, check: Check) -> bool:
        """In the same code and turn, with the same values, and to the same answer."""
        theirs = self._divergence(Stage.BROKEN) if Stage.BROKEN in self._row.missed_by else None
        return bool(theirs and _gist(found, check) == _gist(theirs, self._row.checks[Stage.BROKEN]))

    def _why_none(self, stage: Stage) -> str:
        if stage not in self._faithful or not self._traces[stage].steps:
            return "its run could not be traced"
        if self._against is None:
            return "no stage passes this fixture, so there is none to compare it with"
        name = summary.reference_name(self._case, self._against)
        matching = self._matching(stage, self._against)
        if matching.related:
            return f"the traces do not show where it leaves {name}"
        if statement := matching.only_edited_statement:
            return f"the two differ only on line {statement.line}, which {name} rewrites whole"
        return f"{name} is another program, so no one place can be named"

    def _opening_step(self, stage: Stage, divergence: Divergence | None) -> tuple[Stage, int | None]:
        loops = self._runs[stage]
        if divergence:
            return divergence.stages[divergence.side], divergence.steps[divergence.side]
        return stage, loops.steps[loops.cycle.scopes[0]][0] if loops.cycle else loops.raising_step

    def _timeline(self, stage: Stage) -> tuple[Mapping[Stage, int], ...]:
        """Holds every step of the stage and of its first rival. The others keep up with the stage."""
        timeline = [{stage: index} for index in range(len(self._traces[stage].steps))]
        for rank, rival in enumerate(self._rivals(stage) if timeline else ()):
            pairs = self._matching(stage, rival).side_by_side()
            if rank == 0:
                timeline = [{stage: mine, rival: theirs} for mine, theirs in pairs]
            else:
                beside = dict(reversed(pairs))
                timeline = [{**steps, rival: beside[steps[stage]]} for steps in timeline]
        return tuple(timeline)

    def _activity(self, stage: Stage, divergences: list[Divergence]) -> Activity:
        trace, loops, rivals = self._traces[stage], self._runs[stage], self._rivals(stage)
        found = next((found for found in divergences if stage in found.stages), None)
        if found:
            activity = self._at_divergence(found, found.stages.index(stage))
        else:
            sites = (edited_site(trace, self._matching(stage, rival)) for rival in rivals)
            activity = activity_of(trace, next(filter(None, sites), None))
        loop = self._main_loop(stage, divergences)
        reference = {}
        against = self._against
        if loop and against and stage in self._row.missed_by and self._matching(stage, against).related:
            twins, theirs = self._matching(stage, against).twin_scopes, self._runs[against]
            reference = {scope: theirs.at_end(twins[scope]) for scope in loops.turns[loop] if scope in twins}
        turns = loops.as_turns(loop, reference) if loop else ()
        watched = frozenset(name for first in divergences[:1] for site in first.code for name in site.reads)
        return replace(activity, turns=turns, visited=visited(trace), watched=watched)

    def _at_divergence(self, found: Divergence, side: int) -> Activity:
        """The code to quote is the code that decided, where the stage has it."""
        trace, index = self._traces[found.stages[side]], found.steps[side]
        if found.side == side or found.cause not in (Cause.MISSING, Cause.EXTRA, Cause.REACHED):
            activity = activity_of(trace, found.code[side], index)
        else:
            activity = Activity(cut=trace.cut)
        if found.variable and found.cause not in (Cause.LATER, Cause.STATE) and not activity.conditional:
            activity = replace(activity, filled=f"{found.variable} = {found.values[side]} at this point")
        # A stage that does not take the step is shown the same part of the input.
        acting = moment_of(self._traces[found.stages[found.side]].steps[found.steps[found.side]])
        own = moment_of(trace.steps[index])
        is_shared = found.cause in (Cause.VALUE, Cause.EFFECT, Cause.LATER, Cause.STATE) or (
            found.cause is Cause.TURNS and all(found.values)
        )
        return replace(activity, focus=own if is_shared else replace(acting, variables=own.variables))

    def _main_loop(self, stage: Stage, divergences: list[Divergence]) -> Site | None:
        """Stages that are edits of each other show the same loop."""
        first = next(iter(self._traces))
        around = next((found.steps[0] for found in divergences if found.stages[0] is first), None)
        loop = self._runs[first].main_loop(
            None if around is None else self._traces[first].steps[around].scope
        )
        if loop and stage is not first:
            loop = self._matching(first, stage).twins.get(loop)
        return loop if loop in self._runs[stage].turns else self._runs[stage].main_loop(None)


def _gist(found: Divergence, check: Check) -> tuple[object, ...]:
    """The reference's site is the same object for any stage, so it tells two like statements apart."""
    place = found.code[0].code, found.code[1], [scope.number for scope in found.scope.lineage()]
    answer = check.fault.message if check.fault else identity(check.actual)
    return found.cause, found.variable, found.values, place, check.outcome, answer


def _is_faithful(trace: Trace, check: Check) -> bool:
    """A call may answer otherwise on its own than in its harness, and then the trace is of another run."""
    if check.fault or trace.answer.fault:
        return bool(check.fault and trace.answer.fault)
    return identity(check.actual) == identity(trace.answer.value)
