"""The variables of one run at one step, with their real values."""

from __future__ import annotations

from ast import literal_eval
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import islice
from operator import getitem

from fmgui.explain.loops import Loops
from fmgui.model.fixture import Part
from fmgui.model.trace import UNKNOWN, Scope, Site, Step, ValueText, value_of
from fmgui.model.values import Instance, Opaque, Value
from fmgui.model.watch import Cell, Place, Tone, Words, tone_of

ABSENT = Words("–")  # in place of a variable or a part that is not there
CONTAINERS = (list, tuple, dict, set, frozenset)
_MOST_CALLS = 4  # whose variables are in view: the step's own, and its callers'


@dataclass(frozen=True)
class Frame:
    """One run, stopped after one of its steps."""

    loops: Loops
    side: int
    index: int

    @property
    def step(self) -> Step:
        return self.loops.trace.steps[self.index]

    def at(self, index: int) -> Frame:
        return Frame(self.loops, self.side, index)

    @property
    def previous(self) -> Frame | None:
        """The step before it in the same call."""
        return next(islice(self.earlier(self.step.scope.call), 1, None), None)

    def changes(self, name: str) -> bool:
        owner = name.partition(".")[0]
        if owner not in self.loops.changes[self.index]:
            return False
        before = self.previous if owner != name else None
        return not (before and same(before.get(name), self.get(name)))

    @property
    def holder(self) -> Frame:
        """The statement or condition that holds this step's comprehension or lambda, or else itself."""
        scope = self.step.scope
        return self.at(scope.opener).holder if scope.is_expression and scope.opener is not None else self

    @property
    def iterations(self) -> list[Scope]:
        """Those of the loop statements that are running in its call, the innermost first."""
        return [scope for scope in self.holder.step.scope.in_call() if scope.is_turn]

    @cached_property
    def variables(self) -> dict[str, Value]:
        """Its own, then those of its callers. An object's attributes follow it, as `self.total`."""
        found: dict[str, Value] = {}
        for call in self._calls():
            for step in self._last_steps(call):
                for name, text in step.variables.items():
                    if name not in found:
                        found[name] = _known(text)
        for name, value in list(found.items()):
            if isinstance(value, Instance):
                found |= {f"{name}.{attribute}": member for attribute, member in value.items()}
        return found

    def get(self, name: str) -> Value:
        return self.variables.get(name, ABSENT)

    def value(self, site: Site) -> Value:
        """What a piece of the step gave, or ABSENT."""
        text = self.step.value(site)
        if text is not None and site not in self.step.values and not isinstance(text, ValueText):
            with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
                return literal_eval(text)  # a literal is not recorded
        return ABSENT if text is None else _known(text)

    def place(self, name: str = "", keys: Part = ()) -> Place:
        return Place(self.side, self.index, name, keys)

    def earlier(self, call: Scope) -> Iterator[Frame]:
        """Its own step and those before it that `call` took, the latest first."""
        indexes = self.loops.steps.get(call, [])
        return (self.at(indexes[n]) for n in reversed(range(bisect_right(indexes, self.index))))

    def last_change(self, name: str, keys: Part = ()) -> Frame | None:
        """The step that gave a part of a variable the value that it has here."""
        owner = name.partition(".")[0]
        for call in self._calls():
            changes = (frame for frame in self.earlier(call) if owner in self.loops.changes[frame.index])
            found, value = None, part_of(self.get(name), keys)
            for frame in changes:
                if not same(part_of(frame.get(name), keys), value):
                    break
                found = frame
            if found:
                return found
        return None

    def _calls(self) -> Iterator[Scope]:
        calls = (scope for scope in self.step.scope.lineage() if not scope.is_turn)
        return islice(calls, _MOST_CALLS)

    def _last_steps(self, call: Scope) -> Iterator[Step]:
        """A step in a comprehension sees only some variables, so the last statement is needed too."""
        if self.step.scope.call is call:
            yield self.step
        steps = (frame.step for frame in self.earlier(call))
        yield from islice((step for step in steps if step.finished and not step.scope.is_expression), 1)


Frames = Sequence[Frame]  # one for each side


def _known(text: str) -> Value:
    """A value that was too large to keep stands as its text."""
    value = value_of(text)
    return Opaque("", text) if value is UNKNOWN else value


def same(one: Value, other: Value) -> bool:
    if isinstance(one, Words) or isinstance(other, Words):
        return type(one) is type(other) and one == other
    try:
        return bool(one == other) or repr(one) == repr(other)  # NaN is not equal to itself
    except ArithmeticError:  # a signalling NaN
        return repr(one) == repr(other)


def is_reordered(one: Value, other: Value) -> bool:
    """Whether they are equal dicts whose keys are in another order, which matters to a cache or a tie."""
    return isinstance(one, dict) and same(one, other) and list(one) != list(other)


def is_number(value: Value) -> bool:
    """Whether `value` is a number that can be drawn to scale."""
    return type(value) in (int, float, Fraction, Decimal) and same(value, value + 0) and abs(value) < 10**300


def part_of(value: Value, keys: Part) -> Value:
    """`value[keys[0]][keys[1]]...`, or ABSENT. A member of a set is its own key."""
    for key in keys:
        try:
            if isinstance(value, set | frozenset):
                value = key if key in value else ABSENT
            else:
                value = getitem(value, key) if type(value) not in (str, Words) else ABSENT
        except (LookupError, TypeError):
            return ABSENT
    return value


def names_in(site: Site) -> list[str]:
    """The variables that some code reads or sets, in order, with attributes as `self.total`."""
    nodes = (node for node in site.head if node.syntax in ("Name", "Target", "Attribute"))
    return list(dict.fromkeys(node.code for node in nodes))


def cells_beside(values: Sequence[Value], places: Sequence[Place | None]) -> list[Cell]:
    """One value on each side, marked if they differ."""
    differ = not same(values[0], values[-1])
    return [
        Cell(value, tone_of(side) if differ else Tone.PLAIN, place)
        for side, (value, place) in enumerate(zip(values, places, strict=True))
    ]


def keys_of(frame: Frame, site: Site) -> tuple[str, tuple[Value, ...]]:
    """For code such as `p[i][j]`: the variable, and the keys that the frame's step gave it."""
    holder, key = site.child("value"), site.child("slice")
    if not (site.syntax == "Subscript" and holder and key):
        return site.code, ()
    name, keys = keys_of(frame, holder)
    return name, (*keys, frame.value(key))


def end_of(frame: Frame, scope: Scope) -> Frame:
    """The last step of an iteration or a call."""
    return frame.at(frame.loops.steps[scope][-1])


def changes_in(frame: Frame, iteration: Scope, name: str) -> bool:
    """Whether that iteration of the frame's run changes the variable."""
    loops, owner = frame.loops, name.partition(".")[0]
    indexes = (index for index in loops.steps[iteration] if owner in loops.changes[index])
    return any(frame.at(index).changes(name) for index in indexes)


def label_of(iteration: Scope) -> str:
    """Such as "3", or "2.3" for the third iteration within the outer loop's second."""
    return ".".join(reversed([str(scope.number) for scope in iteration.in_call() if scope.is_turn]))
