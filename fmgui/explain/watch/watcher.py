"""Picks the variables to draw of a run and its reference, and reads their values at any step.

It starts from the first difference: the variable that goes wrong there, and then the first container that
differs. Each is shown by one of four means, none of which knows an algorithm:

    marks      a name on the part of the input that the variable holds
    variable   its value beside the reference's
    history    its value iteration by iteration; for a tally, with the number that it is compared with
    choice     the contenders of the `min`, `max` or `sorted` that set it
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from fmgui.explain.divergence import Cause
from fmgui.explain.explanation import Explanation, Walkthrough
from fmgui.explain.loops import handed
from fmgui.explain.matching import Matching
from fmgui.explain.variables import live_variables
from fmgui.explain.watch.choices import Choice, choice_table, choices_at
from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frame, Frames, is_tally, names_in, same
from fmgui.explain.watch.history import Iteration, changes_in, end_of, history_table
from fmgui.explain.watch.marks import MarkReader
from fmgui.explain.watch.operands import operands_table
from fmgui.explain.watch.origins import origin_in_answer
from fmgui.explain.watch.tallies import Threshold, tallies_of, thresholds
from fmgui.explain.watch.variable import variable_at, variable_of
from fmgui.model.case import Case, Origin, Stage
from fmgui.model.trace import Scope, Site, value_of
from fmgui.model.values import Instance, Value
from fmgui.model.watch import (
    ANSWER,
    Detail,
    Listed,
    Named,
    Place,
    Table,
    Tallies,
    Tone,
    Watched,
    Words,
    tone_of,
)

_MOST_DIFFERENCES = 8
_LONGEST_IN_A_ROW = 28  # characters of a value that a history can hold


@dataclass(frozen=True)
class _Difference:
    """A variable, and the first steps after which its value is not the same on both sides."""

    name: str
    frames: Frames

    @property
    def values(self) -> list[Value]:
        return [frame.get(self.name) for frame in self.frames]


class Watch:
    """The variables of one walkthrough. A position is an index into its timeline. Any thread may use it."""

    def __init__(self, case: Case, explanation: Explanation, walkthrough: Walkthrough) -> None:
        self.walkthrough, self._divergence = walkthrough, walkthrough.divergence
        stages = walkthrough.stages
        # A stage that misses as well, or another program, is nothing to hold variables against.
        self.stages = stages if self._divergence else stages[:1]
        self.sides = [_short_name(case, stage) for stage in self.stages]
        self._runs = [explanation.runs[stage] for stage in self.stages]
        self._marks = [MarkReader(loops) for loops in self._runs]
        self._matching = Matching(*(loops.trace for loops in self._runs)) if self._divergence else None

    def frames(self, position: int) -> list[Frame]:
        steps = self.walkthrough.timeline[position]
        return self._frames_at([steps[stage] for stage in self.stages])

    @cached_property
    def names(self) -> list[str]:
        """Every variable that either run has at some step. Those that go wrong first come first."""
        found = dict.fromkeys(difference.name for difference in self._differences)
        for loops in self._runs:
            for step, changed in zip(loops.trace.steps, loops.changes, strict=True):
                for name in (name for name in step.variables if name in changed):
                    found[name] = None
                    if step.variables[name][:1].isupper() and isinstance(
                        value := value_of(step.variables[name]), Instance
                    ):
                        found |= dict.fromkeys(f"{name}.{attribute}" for attribute in value)
        return list(dict.fromkeys([*found, ANSWER]))

    def listing(self, position: int) -> list[Listed]:
        """Each of `names` at a position."""
        frames = self._opening if position == self.walkthrough.start else self.frames(position)
        changed = {name for frame in frames for name in frame.loops.changes[frame.index]}
        listed = []
        for name in self.names:
            values = [frame.get(name) for frame in frames]
            if name == ANSWER and ANSWER not in frames[0].variables:
                values = self._answers
            differs = ABSENT not in [value for value in values if isinstance(value, Words)]
            listed.append(Listed(name, values, differs and not same(values[0], values[-1]), name in changed))
        return listed

    def change_of(self, name: str, position: int, *, forward: bool) -> int | None:
        """The nearest other position at which the explained run changes a variable."""
        timeline, changes, owner = self.walkthrough.timeline, self._runs[0].changes, name.partition(".")[0]
        stage = self.stages[0]
        now = timeline[position][stage]
        indexes = range(now + 1, len(changes)) if forward else range(now - 1, -1, -1)
        index = next((index for index in indexes if owner in changes[index]), None)
        return None if index is None else self.walkthrough.position_of(stage, index)

    def first_difference_of(self, name: str) -> int | None:
        found = next((difference for difference in self._differences if difference.name == name), None)
        return self.walkthrough.position_of(self.stages[0], found.frames[0].index) if found else None

    @property
    def _answers(self) -> list[Value]:
        return [ABSENT if loops.trace.answer.fault else loops.trace.answer.value for loops in self._runs]

    def at(self, position: int | None = None, chosen: str = "") -> Watched:
        """What to draw at a position: the variable `chosen`, or else those that matter."""
        position = self.walkthrough.start if position is None else position
        is_start = position == self.walkthrough.start
        frames = self._opening if is_start else self.frames(position)
        code = self._opening_code if is_start else self._code_at(position, frames)
        acting = next(frame for frame, site in zip(frames, code, strict=True) if site)
        if chosen:
            details = [self._chosen(frames, acting, chosen, is_start=is_start)]
        elif is_start:
            details = self._opening_details(acting)
        else:
            details = self._details_at(frames, code, acting)
        marks, note = self._opening_marks(acting) if is_start else (self._marks[acting.side].at(acting), "")
        if chosen:
            marks += self._differing_marks(frames, chosen)
        wrong = [difference.name for difference in self._first_wrong]
        is_condition = not chosen and (not self._divergence or acting.step.site.kind in ("test", "element"))
        return Watched(self.stages, self.sides, acting.variables, marks, details, wrong, note, is_condition)

    def position_of(self, place: Place) -> int:
        """Of the step that last changed `place`."""
        frame = Frame(self._runs[place.side], place.side, place.step)
        if place.variable == ANSWER and ANSWER not in frame.variables:
            frame = origin_in_answer(frame, place.keys)
        elif place.variable:
            frame = frame.last_change(place.variable, place.keys) or frame
        return self.walkthrough.position_of(self.stages[place.side], frame.index)

    def answer_place(self, stage: Stage, keys: Value = ()) -> Place | None:
        if stage not in self.stages:
            return None
        side = self.stages.index(stage)
        return Place(side, len(self._runs[side].trace.steps) - 1, ANSWER, keys)

    def _frames_at(self, indexes: Sequence[int]) -> list[Frame]:
        return [Frame(loops, side, indexes[side]) for side, loops in enumerate(self._runs)]

    # The step on show.

    @cached_property
    def _opening(self) -> Frames:
        if self._divergence:
            return self._frames_at(self._divergence.steps)
        return self.frames(self.walkthrough.start or len(self.walkthrough.timeline) - 1)

    @cached_property
    def _opening_code(self) -> Sequence[Site | None]:
        """On each side, the code that the first difference is about; None on a side that skips it."""
        found = self._divergence
        if not found:
            return [frame.step.site for frame in self._opening]
        sites = [frame.step.site for frame in self._opening]
        if self._matching and self._matching.twins.get(sites[0]) is sites[1]:
            return [code if code in site.head else site for code, site in zip(found.code, sites, strict=True)]
        return [site if side == found.side else None for side, site in enumerate(sites)]

    def _code_at(self, position: int, frames: Frames) -> Sequence[Site | None]:
        """Where the sides are not at the same code, the one that has just moved is shown."""
        sites = [frame.step.site for frame in frames]
        before = self.frames(position - 1) if position else []
        moved = [frame not in before for frame in frames]
        if all(moved) and (not self._matching or self._matching.twins.get(sites[0]) is sites[1]):
            return sites
        side = moved.index(True) if any(moved) else 0
        return [site if index == side else None for index, site in enumerate(sites)]

    # The variables that go wrong.

    @cached_property
    def _differences(self) -> list[_Difference]:
        """The variables that still matter, in the order in which they come to differ."""
        found: dict[str, _Difference] = {}
        if not (self._divergence and self._matching):
            return []
        side, steps = self._divergence.side, self._divergence.steps
        traces = [loops.trace for loops in self._runs]
        live = [live_variables(trace) for trace in traces]
        for pair in self._matching.aligned_steps:
            mine, theirs = (trace.steps[index] for trace, index in zip(traces, pair, strict=True))
            if pair[side] < steps[side] or mine.scope.is_expression:
                continue
            alive = live[0][pair[0]] | live[1][pair[1]]
            owners = {name for name in alive if mine.variables.get(name) != theirs.variables.get(name)}
            if owners - found.keys():
                frames = self._frames_at(pair)
                for name in _differing(frames, owners, [*names_in(self._opening[side].step.site)]):
                    found.setdefault(name, _Difference(name, frames))
            if len(found) >= _MOST_DIFFERENCES:
                break
        return list(found.values())

    @cached_property
    def _first_wrong(self) -> list[_Difference]:
        differences = self._differences
        return [later for later in differences if later.frames == differences[0].frames][:2]

    @cached_property
    def _later_container(self) -> _Difference | None:
        """The first container that differs after those, unless it is the answer, which is on show anyway."""
        answer = self._runs[0].trace.answer.value
        parts = [
            answer,
            *(answer.values() if isinstance(answer, dict) else answer if type(answer) is list else ()),
        ]
        targets = {name for loops in self._runs for site in loops.turns for name in handed(site)}
        for difference in self._differences[len(self._first_wrong) :]:
            last = self._complete(difference)[0].get(difference.name)
            is_collection = all(isinstance(value, list | dict | set) for value in difference.values)
            if is_collection and difference.name not in targets:
                return None if any(same(last, part) for part in parts) else difference
        return None

    def _complete(self, difference: _Difference) -> Frames:
        """On each side, the last step of that call which changes the variable."""
        ends = (end_of(frame, frame.step.scope.call) for frame in difference.frames)
        return [end.last_change(difference.name) or end for end in ends]

    @cached_property
    def _thresholds(self) -> list[Threshold]:
        return [found for frame in self._opening for found in thresholds(frame)]

    @cached_property
    def _tally(self) -> str:
        """A tally that is compared with a number, where the first difference bears on either."""
        sites = [frame.holder.step.site for frame in self._opening]
        names = {difference.name for difference in self._differences[:3]}
        names.update(name for site in sites for name in names_in(site))
        for found in self._thresholds:
            if not names.isdisjoint([found.tally, *names_in(found.comparison)]) or not self._divergence:
                return found.tally
        return ""

    # What to draw.

    def _opening_details(self, acting: Frame) -> list[Detail]:
        frames, wrong = self._opening, self._first_wrong
        later = self._later_container
        choice = self._choice(frames) or next(
            filter(None, (self._choice(found.frames) for found in self._differences[:2])), None
        )
        tallies = tallies_of(frames, self._tally, self._thresholds) if self._tally else None
        shown = [*(choice.variables if choice else ()), *([self._tally] if tallies else ())]
        own = [
            self._of_difference(found, acting)
            for found in wrong[:1]
            if found.name not in shown and not tallies
        ]
        details: list[Detail | None] = [choice, tallies, *own]
        if not (choice and choice.variables and self._choice(frames)):
            drawn = [*shown, *(found.name for found, detail in zip(wrong, own, strict=False) if detail)]
            changed = [found.name for found in wrong if found.name not in drawn and _is_short(found.values)]
            details.append(
                operands_table(frames, self._opening_code, wrong[0].frames if wrong else (), changed)
            )
        if later and later.name not in shown and not (choice or tallies):
            details.append(self._of_difference(later, None))
        return list(filter(None, details))

    def _of_difference(self, found: _Difference, acting: Frame | None) -> Detail | None:
        """Its history where it has one that fits a table. Otherwise, a container as it is or will be."""
        setters = [frame.last_change(found.name) or frame for frame in found.frames]
        anchors = [
            *filter(None, [acting]),
            *sorted(setters, key=lambda frame: found.frames[frame.side].index - frame.index),
        ]
        if _is_flat(found.values) or (
            _is_short(found.values) and not _is_nested(self._complete(found), found.name)
        ):
            for anchor in anchors:
                if history := self._history(found.frames, anchor, found.name):
                    return history
        if not all(isinstance(value, CONTAINERS) for value in found.values) or (
            _is_short(found.values) and not _is_nested(self._complete(found), found.name)
        ):
            return None
        if acting and found.frames == self._opening:
            return variable_at(found.frames, found.name)
        complete = self._complete(found)
        return variable_at(complete, found.name, "when complete")

    def _details_at(self, frames: Frames, code: Sequence[Site | None], acting: Frame) -> list[Detail]:
        """The variables of the first difference stay while stepping, after what the step itself does."""
        details: list[Detail | None] = []
        if self._tally:
            details.append(tallies_of(frames, self._tally, self._thresholds))
        elif kept := next(
            (found for found in [*self._first_wrong[:1], self._later_container] if found), None
        ):
            details.append(self._chosen(frames, acting, kept.name) if kept.name in acting.variables else None)
        return list(
            filter(None, [*details, self._choice(frames, any_choice=True) or operands_table(frames, code)])
        )

    def _chosen(self, frames: Frames, acting: Frame, name: str, *, is_start: bool = False) -> Detail:
        if name == ANSWER and name not in acting.variables:
            places = [self.answer_place(stage) for stage in self.stages]
            return variable_of(ANSWER, "as returned", self._answers, list(filter(None, places)))
        when = ""
        if is_start and (found := next((found for found in self._differences if found.name == name), None)):
            detail = self._of_difference(found, acting if found in self._first_wrong else None)
            if detail and name != self._tally:
                return detail
            frames = found.frames
        if is_start and name not in acting.variables:
            # It is not set yet, or belongs to another call.
            frames, when = [_last_with(frame, name) for frame in frames], "at the end"
            acting = frames[0]
        values = [frame.get(name) for frame in frames]
        is_compared = any(found.tally == name for found in self._thresholds)
        tallies: Tallies | None = tallies_of(frames, name, self._thresholds) if is_compared else None
        history = self._history(frames, acting, name) if _is_flat(values) else None
        return tallies or history or variable_at(frames, name, when)

    def _choice(self, frames: Frames, *, any_choice: bool = False) -> Table | None:
        """Unless `any_choice` will do, one whose outcome differs."""
        sides = [choices_at(frame) for frame in frames]
        pairs: Iterator[tuple[Choice, ...]] = zip(*sides, strict=False)
        for choices in pairs:
            if any_choice or not same(choices[0].outcome, choices[-1].outcome):
                return choice_table(choices, frames)
        return None

    def _history(self, frames: Frames, anchor: Frame, name: str) -> Table | None:
        """Over the innermost loop around `anchor` that changes the variable."""
        for scope in anchor.iterations:
            rows = self._iterations(anchor.side, scope)
            current = next((row for row in rows if row[anchor.side] is scope), None)
            changing = (
                own and changes_in(frame, own, name)
                for row in rows
                for frame, own in zip(frames, row, strict=True)
            )
            if current and any(changing) and (table := history_table(frames, name, rows, current)):
                return table
        return None

    def _iterations(self, side: int, iteration: Scope) -> list[Iteration]:
        """All those of the same loop in the same call, side by side."""
        table = next((table for table in self.walkthrough.tables if iteration in table.row_of), None)
        twin = self._matching.twin_scopes.get(iteration.call) if self._matching else None
        rows = ([row.scopes.get(stage) for stage in self.stages] for row in (table.rows if table else ()))
        is_while = iteration.site is not None and iteration.site.syntax == "While"
        # The test that ends a `while` is no iteration.
        rows = (
            [
                None if is_while and own and len(loops.steps[own]) == 1 and own is not iteration else own
                for own, loops in zip(row, self._runs, strict=True)
            ]
            for row in rows
        )
        return [row for row in rows if any(own and own.call in (iteration.call, twin) for own in row)]

    def _opening_marks(self, acting: Frame) -> tuple[list[Named], str]:
        """An iteration that one side lacks is marked as it ends, since that is what the other leaves out."""
        found, reader = self._divergence, self._marks[acting.side]
        if found and found.cause is Cause.TURNS and not all(self._opening_code):
            scope = acting.step.scope
            steps = [
                acting.at(index)
                for index in acting.loops.steps[scope]
                if acting.at(index).step.scope is scope
            ]
            bound = [name for frame in steps for name in frame.step.site.binds]
            note = f"red: an iteration that only {self.sides[acting.side]} runs"
            return reader.at(steps[-1], Tone.WRONG, sorted(bound)), note
        wrong = [
            mark for first in self._first_wrong for mark in self._differing_marks(first.frames, first.name)
        ]
        names = {mark.name for mark in wrong}
        return [*wrong, *(mark for mark in reader.at(acting) if mark.name not in names)], ""

    def _differing_marks(self, frames: Frames, name: str) -> list[Named]:
        differs = not same(frames[0].get(name), frames[-1].get(name))
        return [
            mark
            for frame in (frames if differs else frames[:1])
            for mark in self._marks[frame.side].of_variable(
                frame, name, tone_of(frame.side) if differs else Tone.PLAIN
            )
        ]


def watch_of(case: Case, explanation: Explanation, walkthrough: Walkthrough | None = None) -> Watch | None:
    """Of the first walkthrough, unless another is given. None where nothing was traced."""
    walkthrough = walkthrough or next(iter(explanation.walkthroughs), None)
    return Watch(case, explanation, walkthrough) if walkthrough and walkthrough.timeline else None


def _short_name(case: Case, stage: Stage) -> str:
    """For the head of a column. The stage's own heading has the rest."""
    return "suggested" if case.lineup[stage].origin is Origin.CANDIDATE else case.stage_name(stage)


def _differing(frames: Frames, owners: set[str], named: Sequence[str]) -> list[str]:
    """Of those variables and their attributes, the ones that differ. The ones `named` come first."""
    mine, theirs = frames[0].variables, frames[-1].variables
    names = [name for name in mine if name.partition(".")[0] in owners and name in theirs]
    names = [name for name in names if not same(mine[name], theirs[name])]
    names = [name for name in names if not any(other.startswith(f"{name}.") for other in names)]
    return sorted(names, key=lambda name: name not in named)


def _last_with(frame: Frame, name: str) -> Frame:
    """The last step of the run that changes a variable."""
    changes, owner = frame.loops.changes, name.partition(".")[0]
    return frame.at(next((n for n in reversed(range(len(changes))) if owner in changes[n]), frame.index))


def _is_short(values: Sequence[Value]) -> bool:
    return all(len(repr(value)) <= _LONGEST_IN_A_ROW or not isinstance(value, CONTAINERS) for value in values)


def _is_flat(values: Sequence[Value]) -> bool:
    """Whether a row of a history can hold them: a tally, or short values."""
    return all(is_tally(value) and len(value) <= 6 for value in values) or all(
        not isinstance(value, CONTAINERS) for value in values
    )


def _is_nested(frames: Frames, name: str) -> bool:
    """Whether it is a dict of containers or a list of lists, which has a picture or a table of its own."""
    for value in (frame.get(name) for frame in frames):
        if isinstance(value, dict) and not is_tally(value) and value:
            return True
        if isinstance(value, list) and any(isinstance(member, list | dict | set) for member in value):
            return True
    return False
