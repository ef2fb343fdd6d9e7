"""Picks what to draw beside the input, and the means that suits each variable.

It starts from the first difference: the choice that is made there, the variable that goes wrong, and the
values that the code computes with. Then comes the first later container or choice that differs.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from fmgui.explain.loops import handed
from fmgui.explain.matching import Matching
from fmgui.explain.watch.choices import choice_at
from fmgui.explain.watch.differences import Difference
from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frame, Frames, names_in, same
from fmgui.explain.watch.history import fits_history, history_of
from fmgui.explain.watch.moments import Moment
from fmgui.explain.watch.operands import operands_table
from fmgui.explain.watch.tallies import Threshold, tallies_of, thresholds
from fmgui.explain.watch.variable import variable_at
from fmgui.model.values import Value
from fmgui.model.watch import Detail, Table, Tallies, Tone, Variable

_NEAR = 3  # of the first differences, how many count as the divergence's own


class DetailPicker:
    """For one walkthrough, which opens at `opening`."""

    def __init__(
        self,
        opening: Moment,
        differences: Sequence[Difference],
        matching: Matching | None,
        sides: Sequence[str],
    ) -> None:
        self._opening, self._differences, self._matching, self._sides = opening, differences, matching, sides
        self.first_wrong = [found for found in differences[:2] if found.frames == differences[0].frames]

    @property
    def opens_on_choice(self) -> bool:
        return self._first_choice is not None

    @cached_property
    def _first_choice(self) -> Table | None:
        moment = self._opening
        return choice_at(moment.frames) if all(moment.code) and moment.divergence else None

    @cached_property
    def opening(self) -> list[Detail]:
        """The most telling first."""
        moment = self._opening
        frames, raises = moment.frames, moment.frames[0].loops.raising_step is not None
        if not (moment.divergence or raises or frames[0].loops.cycle):
            return list(filter(None, [self._tallies(frames, self._tally)]))
        choice = self._first_choice
        tallies = None if raises else self._tallies(frames, self._tally)
        if tallies and _are_alike(tallies):
            tallies = None
        own = None if choice or tallies else self._own_view()
        unseen = [
            found for found in self._differences[:_NEAR] if found.name not in moment.acting.step.site.binds
        ]
        also = [] if tallies or own else unseen[:1]
        is_told = choice and moment.acting.step.site.kind != "test" and _shows_its_cause(choice)
        step = (
            None
            if is_told
            else operands_table(moment, self._sides, [] if choice else also, _current_row(own))
        )
        later = None if choice or tallies else self._consequence(own)
        return list(filter(None, [choice, tallies, own, step, later]))

    def stepping(self, moment: Moment) -> list[Detail]:
        """The variable that the walkthrough opened on stays, and what the step itself does follows it."""
        kept = (
            detail for detail in self.opening if not isinstance(detail, Table) or detail.view == "history"
        )
        name = next((name for detail in kept for name in _variables(detail)), "")
        is_set = any(name in frame.variables for frame in moment.frames)
        variable = self.chosen(moment, name)[0] if is_set else None
        choice = choice_at(moment.frames if all(moment.code) else [moment.acting], any_choice=True)
        return list(filter(None, [variable, choice or operands_table(moment, self._sides)]))

    def chosen(self, moment: Moment, name: str, *, anywhere: bool = False) -> tuple[Detail, Frames]:
        """One variable, and the steps that it is shown at.

        With `anywhere`, those are where it first differs or, if it is not set yet, where it is last set.
        """
        frames, anchors, when = moment.frames, [moment.acting], ""
        found = next((found for found in self._differences if found.name == name), None)
        if anywhere and found and found.frames != frames:
            frames, anchors = found.frames, _anchors(found)
            if not fits_history(frames, name):
                frames, when = found.complete, "when complete"
        elif anywhere and name not in moment.acting.variables:
            frames, when = [_last_with(frame, name) for frame in frames], "as last set"
            anchors = list(frames)
        anchors += [setter for frame in frames if (setter := frame.last_change(name))]
        detail = self._tallies(frames, name) or (
            None if when == "when complete" else self._history(frames, anchors, name)
        )
        return detail or variable_at(frames, name, when), frames

    def _history(self, frames: Frames, anchors: Sequence[Frame], name: str) -> Table | None:
        if not fits_history(frames, name):
            return None
        earlier = [found.name for found in self._differences]
        earlier = earlier[: earlier.index(name)] if name in earlier else []
        tables = (history_of(frames, anchor, name, self._matching, earlier) for anchor in anchors)
        return next(filter(None, tables), None)

    def _view_of(self, found: Difference, anchors: Sequence[Frame]) -> Detail | None:
        """Its history, or else a container as it is or will be. A short value is left to the step's table."""
        history = self._history(found.frames, anchors, found.name)
        if history and any(cell.tone is Tone.WRONG for column in history.columns for cell in column.cells):
            return history
        if not all(isinstance(value, CONTAINERS) for value in found.values):
            return None
        if fits_history(found.frames, found.name) and found in self.first_wrong:
            return None
        # A list that grows is plainest where it first differs, and runs that part may yet end alike.
        ends = [frame.get(found.name) for frame in found.complete]
        grows = (
            all(isinstance(value, list) for value in found.values) and len(set(map(len, found.values))) > 1
        )
        if found.frames == self._opening.frames or grows or same(*ends):
            return variable_at(found.frames, found.name)
        return variable_at(found.complete, found.name, "when complete")

    def _own_view(self) -> Detail | None:
        views = (self._view_of(found, [self._opening.acting, *_anchors(found)]) for found in self.first_wrong)
        return next(filter(None, views), None)

    def _consequence(self, own: Detail | None) -> Detail | None:
        """A later choice that comes out otherwise, or a container that is not just the answer over again."""
        later = self._differences[len(self.first_wrong) :]
        if choice := next(filter(None, (choice_at(found.frames) for found in self._differences[:2])), None):
            return choice
        found = next(self._containers(later), None) if not isinstance(own, Variable) else None
        view = self._view_of(found, _anchors(found)) if found else None
        return None if own and isinstance(view, Table) else view

    def _containers(self, differences: Sequence[Difference]) -> Iterator[Difference]:
        loops = self._opening.frames[0].loops
        answer = loops.trace.answer.value
        parts = [
            answer,
            *(answer.values() if isinstance(answer, dict) else answer if type(answer) is list else ()),
        ]
        targets = {name for site in loops.turns for name in handed(site)}
        for found in differences:
            if found.name not in targets and all(
                isinstance(value, list | dict | set) for value in found.values
            ):
                if any(same(found.complete[0].get(found.name), part) for part in parts):
                    return
                yield found

    @cached_property
    def _thresholds(self) -> list[Threshold]:
        return [found for frame in self._opening.frames for found in thresholds(frame)]

    @cached_property
    def _tally(self) -> str:
        """A tally that is compared with a number, where the first difference bears on either."""
        names = {found.name for found in self._differences[:_NEAR]}
        names.update(name for frame in self._opening.frames for name in names_in(frame.holder.step.site))
        bearing = (
            found.tally
            for found in self._thresholds
            if not (self._opening.divergence and names.isdisjoint([found.tally, *names_in(found.comparison)]))
        )
        return next(bearing, "")

    def _tallies(self, frames: Frames, name: str) -> Tallies | None:
        about = [found for found in self._thresholds if found.tally == name]
        return tallies_of(frames, name, about) if about else None


def _variables(detail: Detail) -> Sequence[str]:
    return detail.variables if isinstance(detail, Table) else [detail.name]


def _shows_its_cause(choice: Table) -> bool:
    """Whether the sides have more columns of their own than their outcomes, or choose by other functions."""
    own = [column.title for column in choice.columns if column.side is not None]
    return len(own) > 2 or own[0] != own[-1]


def _current_row(detail: Detail | None) -> dict[str, Value]:
    if not isinstance(detail, Table) or detail.current is None:
        return {}
    shared = (column for column in detail.columns if column.side is None)
    return {str(column.title): column.cells[detail.current].value for column in shared}


def _are_alike(tallies: Tallies) -> bool:
    sides = [[(one.tally, one.limit, one.held) for one in rounds] for rounds in tallies.rounds]
    return len(sides) > 1 and sides[0] == sides[1]


def _anchors(found: Difference) -> list[Frame]:
    """The steps that gave it the values that differ, the nearer first."""
    setters = [frame.last_change(found.name) or frame for frame in found.frames]
    return sorted(setters, key=lambda setter: found.frames[setter.side].index - setter.index)


def _last_with(frame: Frame, name: str) -> Frame:
    """The last step of the run that changes a variable."""
    steps = map(frame.at, reversed(range(len(frame.loops.changes))))
    return next((step for step in steps if step.changes(name) and step.get(name) is not ABSENT), frame)
