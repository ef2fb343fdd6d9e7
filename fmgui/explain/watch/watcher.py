"""The variables of one walkthrough: which to draw, their values at each step, and where they changed."""

from collections.abc import Sequence
from functools import cached_property

from fmgui.explain.divergence import Cause
from fmgui.explain.explanation import Explanation, Walkthrough
from fmgui.explain.matching import Matching
from fmgui.explain.watch.details import DetailPicker
from fmgui.explain.watch.differences import find_differences
from fmgui.explain.watch.frames import ABSENT, Frame, Frames, same
from fmgui.explain.watch.marks import MarkReader, differing_links, differing_marks
from fmgui.explain.watch.moments import Moment, first_difference, moment_after
from fmgui.explain.watch.origins import origin_in_answer, origin_of
from fmgui.explain.watch.variable import variable_of
from fmgui.model.case import Case, Origin, Stage
from fmgui.model.fixture import Part
from fmgui.model.trace import value_of
from fmgui.model.values import Instance, Value
from fmgui.model.watch import ANSWER, Detail, Listed, Named, Place, Variable, Watched


def watch_of(case: Case, explanation: Explanation) -> "Watch | None":
    """Of the stage that is explained. None where it was not traced."""
    walkthrough = next(iter(explanation.walkthroughs), None)
    return Watch(case, explanation, walkthrough) if walkthrough and walkthrough.timeline else None


class Watch:
    """A position is an index into the walkthrough's timeline. Any thread may use this."""

    def __init__(self, case: Case, explanation: Explanation, walkthrough: Walkthrough) -> None:
        self._walkthrough, divergence = walkthrough, walkthrough.divergence
        # A stage that misses as well, or another program, is nothing to hold variables against.
        self.stages = divergence.stages if divergence else walkthrough.stages[:1]
        self.sides = [_short_name(case, stage) for stage in self.stages]
        self._runs = [explanation.runs[stage] for stage in self.stages]
        self._readers = [MarkReader(loops) for loops in self._runs]
        self._matching = Matching(*(loops.trace for loops in self._runs)) if divergence else None
        self._differences = []
        if divergence and self._matching:
            self._opening = first_difference(self._frames(divergence.steps), self._matching, divergence)
            self._differences = find_differences(self._runs, self._matching, divergence)
        else:
            self._opening = self._step_at(walkthrough.start)
        activities = (explanation.activities[stage] for stage in self.stages)
        self._conditions = [activity for activity in activities if activity.conditional]
        self._picker = DetailPicker(self._opening, self._differences, self._matching, self.sides)

    def at(self, position: int | None = None, chosen: str = "") -> Watched:
        """What to draw at a position, or else at first: the variable `chosen`, or else those that matter."""
        moment = self._moment(position)
        acting, is_opening = moment.acting, moment is self._opening
        marks, note = self._readers[acting.side].at(moment), ""
        if moment.is_one_sided_iteration:
            note = f"red: an iteration that only {self.sides[acting.side]} runs"
        details: Sequence[Detail]
        if chosen == ANSWER and ANSWER not in self._variable_names:
            places = [self._answer_place(side) for side in range(len(self._runs))]
            details, wrong = [variable_of(ANSWER, "as returned", self._answers, places)], []
        elif chosen:
            detail, frames = self._picker.chosen(moment, chosen, anywhere=position is None)
            details, wrong = [detail], [(chosen, frames)]
            marks = marks if frames == moment.frames else []
        elif is_opening:
            details = self._picker.opening
            marks = self._opening_marks(marks)
            wrong = [(difference.name, difference.frames) for difference in self._picker.first_wrong[:1]]
        else:
            details, wrong = self._picker.stepping(moment), []
        names = [name for name, _ in wrong]
        return Watched(
            self.stages,
            self.sides,
            self.names,
            self._with_wrong(marks, wrong),
            details,
            names,
            self._answers,
            note,
            conditions=() if chosen else self._conditions,
            is_chosen=bool(chosen),
        )

    @cached_property
    def names(self) -> list[str]:
        """Every variable that either run has at some step, and the answer. Those that differ come first."""
        differing = [difference.name for difference in self._differences]
        return list(dict.fromkeys([*differing, ANSWER, *self._variable_names]))

    def listing(self, position: int) -> list[Listed]:
        """Each of `names` at a position."""
        frames = self._moment(position).frames
        changed = {name for frame in frames for name in frame.loops.changes[frame.index]}
        listed = []
        for name in self.names:
            values = [frame.get(name) for frame in frames] if name in self._variable_names else self._answers
            differs = all(value is not ABSENT for value in values) and not same(values[0], values[-1])
            listed.append(Listed(name, values, differs, name in changed))
        return listed

    def position_of(self, place: Place) -> int:
        """Of the step that last changed `place`."""
        frame = Frame(self._runs[place.side], place.side, place.step)
        if place.variable == ANSWER and frame.step.site.kind == "return":
            frame = origin_in_answer(frame, place.keys)
        elif place.variable:
            frame = origin_of(frame, place.variable, place.keys)
        return self._position(frame)

    def answer_place(self, stage: Stage, keys: Part = ()) -> Place | None:
        return (
            self._answer_place(self.stages.index(stage))._replace(keys=keys) if stage in self.stages else None
        )

    def change_of(self, name: str, position: int, *, forward: bool) -> int | None:
        """The nearest other position at which the explained run changes a variable."""
        frame = self._moment(position).frames[0]
        indexes = range(frame.index + 1, len(frame.loops.changes)) if forward else range(frame.index)[::-1]
        changes = (other for other in map(frame.at, indexes) if other.changes(name))
        return next(map(self._position, changes), None)

    def first_difference_of(self, name: str) -> int | None:
        found = (difference.frames[0] for difference in self._differences if difference.name == name)
        return next(map(self._position, found), None)

    def _position(self, frame: Frame) -> int:
        return self._walkthrough.position_of(self.stages[frame.side], frame.index)

    def _frames(self, indexes: Sequence[int]) -> Frames:
        return [Frame(loops, side, indexes[side]) for side, loops in enumerate(self._runs)]

    def _moment(self, position: int | None) -> Moment:
        return (
            self._opening
            if position is None or position == self._walkthrough.start
            else self._step_at(position)
        )

    def _step_at(self, position: int) -> Moment:
        *before, frames = (
            self._frames([steps[stage] for stage in self.stages])
            for steps in self._walkthrough.timeline[max(0, position - 1) : position + 1]
        )
        return moment_after(before[0] if before else [], frames, self._matching)

    def _opening_marks(self, marks: list[Named]) -> list[Named]:
        """A choice is about all its contenders, and not just the one whose key the step computes."""
        frames, code = self._opening.frames, self._opening.code
        if self._picker.opens_on_choice:
            return []
        if self._opening.divergence and self._opening.divergence.cause is Cause.ORDER:
            marks = [mark for mark in marks if mark.thing.position is None]  # the sides count otherwise
        for detail in self._picker.opening:
            if isinstance(detail, Variable) and not any(mark.end and mark.name for mark in marks):
                marks += differing_links(self._frames([place.step for place in detail.places]), detail.name)
        if not self._opening.divergence or same(
            *(frame.value(site or frame.step.site) for frame, site in zip(frames, code, strict=True))
        ):
            return marks
        pieces = zip(self._readers, frames, code, strict=True)
        own = [mark for reader, frame, site in pieces if site for mark in reader.of_code(frame, site)]
        if len(own) < len(frames):
            return marks
        return [*own, *(mark for mark in marks if all(mark.name != other.name for other in own))]

    def _with_wrong(self, marks: list[Named], wrong: Sequence[tuple[str, Frames]]) -> list[Named]:
        """Those variables are marked on both sides, in place of the step's own mark for them."""
        beside = [mark for name, frames in wrong for mark in differing_marks(self._readers, frames, name)]
        names = {mark.name for mark in beside}
        return [*beside, *(mark for mark in marks if not mark.name or mark.name not in names)]

    @cached_property
    def _variable_names(self) -> dict[str, None]:
        found: dict[str, None] = {}
        for loops in self._runs:
            for step, changed in zip(loops.trace.steps, loops.changes, strict=True):
                for name in (name for name in step.variables if name in changed) if changed else ():
                    found[name] = None
                    # Only an object's text starts with its class, which spares decoding every value.
                    text = step.variables[name]
                    if text[:1].isidentifier() and isinstance(value := value_of(text), Instance):
                        found |= dict.fromkeys(f"{name}.{attribute}" for attribute in value)
        return found

    @property
    def _answers(self) -> list[Value]:
        return [ABSENT if loops.trace.answer.fault else loops.trace.answer.value for loops in self._runs]

    def _answer_place(self, side: int) -> Place:
        loops = self._runs[side]
        return Place(side, loops.raising_step or len(loops.trace.steps) - 1, ANSWER)


def _short_name(case: Case, stage: Stage) -> str:
    """For the head of a column. The stage's own heading has the rest."""
    return "suggested" if case.lineup[stage].origin is Origin.CANDIDATE else case.stage_name(stage)
