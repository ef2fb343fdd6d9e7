"""Inputs for any case: made afresh from its inferred types, or by varying its fixtures."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from random import Random

from fmgui.inputs.by_function import ByFunction
from fmgui.inputs.contract import Contract
from fmgui.inputs.hints import CodeHints, read_hints
from fmgui.inputs.inference import infer_arguments
from fmgui.inputs.invariants import Invariant, by_shape, find_invariants, find_ranges
from fmgui.inputs.paths import moved
from fmgui.inputs.pool import ContractFilter, InputGenerator, InputPool, distinct, simplicity
from fmgui.inputs.shapes import InputPart, NumberShape, TextShape, base_type, items_of, take_apart, typed_as
from fmgui.inputs.simplifying import simplifications
from fmgui.model.fixture import Call
from fmgui.model.run import CaseRun
from fmgui.model.values import Value
from fmgui.running import CancelToken, Runner

Arguments = dict[int | str, Value]  # by position or keyword

_LONGEST = 2_000  # characters of JSON; larger fixtures are used only where there is no other, and then cut
_CUT_TO = 12
_MOST_GROWTH = 200  # characters that an input may have beyond the longest fixture's
_MOST_FIXTURES = 500
_FRESH = 0.35  # the chance that an input is made afresh
_UNLIKE, _WAIVED = 0.25, 0.75  # that it may break invariants, and then that each broken one is left so
_MENDS = 8


def input_pool(
    runner: Runner, run: CaseRun, *, seed: int = 0, count: int = 600, token: CancelToken | None = None
) -> InputPool:
    """New inputs for any case, from the fixtures that `run` captured, within the case's requirements."""
    own = (check.call for stage in run.runs if stage.variant is not None for check in stage.checks)
    case, calls = run.case, list(distinct(filter(None, own)))

    def generator_for(function: str, fixtures: list[Call]) -> InputGenerator:
        hints = read_hints(runner, replace(case, entry=function.rpartition(".")[2] or case.entry), token)
        excluded = [call for call in case.requirements.excluded.values() if call.function == function]
        # The contract is the entry's.
        return TypedGenerator(
            fixtures, hints, excluded, case.contract if function in ("", case.entry) else ""
        )

    generator = ByFunction(calls, generator_for) if case.project else generator_for("", calls)
    return InputPool(generator, seed, count, ContractFilter(runner, case, token))


class TypedGenerator(InputGenerator):
    """Keeps the fixtures' types in every input, and their invariants in most."""

    def __init__(
        self, fixtures: Sequence[Call], hints: CodeHints, excluded: Collection[Call] = (), contract: str = ""
    ) -> None:
        """No input is made that breaks all the invariants that one of the `excluded` inputs does.

        Where that breaks none, the fixtures' ranges that it leaves become invariants, so its like comes last.
        """
        self._fixture_keys = {call.key for call in fixtures}
        small = [_arguments(call) for call in fixtures if len(call.key) <= _LONGEST]
        if not small:
            largest_cut = (_arguments(call) for call in sorted(fixtures, key=simplicity)[:_CUT_TO])
            small = [{key: _cut(value) for key, value in large.items()} for large in largest_cut] or [{}]
        self._fixtures = small[:: len(small) // _MOST_FIXTURES + 1]
        self.knows_all_fixtures = self._fixture_keys == {_call(arguments).key for arguments in self._fixtures}
        self._longest = max(len(repr(arguments)) for arguments in self._fixtures) + _MOST_GROWTH
        stated = Contract(contract)
        self._whole = infer_arguments(self._fixtures, hints, stated)
        columns = [by_shape(take_apart(self._whole, arguments)) for arguments in self._fixtures]
        self._invariants = find_invariants(columns, stated)
        self._made: list[Arguments] = []  # those like the fixtures, to vary further
        self._departures: dict[str, list[str]] = {}
        breaches = [(arguments, set(self._broken(arguments))) for arguments in map(_arguments, excluded)]
        self._ruled_out = [broken for _, broken in breaches if broken]
        unexplained = [
            by_shape(take_apart(self._whole, arguments)) for arguments, broken in breaches if not broken
        ]
        if unexplained:
            self._invariants += [kept for kept in find_ranges(columns) if not kept.is_kept_by(unexplained)]

    def make(self, rng: Random) -> Call | None:
        if rng.random() < _FRESH:
            arguments, edits = self._whole.make(rng, rng.choice((2, 3, 3, 4, 5, 7))), rng.choice((0, 0, 1))
        else:
            parents = self._made if self._made and rng.random() < 0.5 else self._fixtures
            arguments, edits = rng.choice(parents), rng.choice((1, 1, 2, 2, 3, 4))
        for _ in range(edits):
            arguments = self._edited(arguments, rng)
        if len(repr(arguments)) > self._longest:
            return None
        waived = []
        if rng.random() < _UNLIKE:
            broken = self._broken(arguments)
            waived = [invariant for invariant in broken if not invariant.firm and rng.random() < _WAIVED]
        if any(ruled_out.issubset(waived) for ruled_out in self._ruled_out):
            waived = []
        mended = self._mended(arguments, waived, rng)
        if mended is None or (call := _call(mended)).key in self._fixture_keys:
            return None
        if not waived:
            self._made.append(mended)
            self._departures[call.key] = []
        return call

    def departures(self, call: Call) -> list[str]:
        if call.key not in self._departures:
            # One for each place: "is below 0" and "is negative" say the same.
            first = {
                invariant.shape: str(invariant) for invariant in reversed(self._broken(_arguments(call)))
            }
            self._departures[call.key] = list(reversed(first.values()))
        return self._departures[call.key]

    def smaller(self, call: Call) -> Iterator[Call]:
        """They break no invariant that `call` keeps."""
        arguments, rng = _arguments(call), Random(0)
        waived = self._broken(arguments)
        for changes in simplifications(take_apart(self._whole, arguments), self._invariants):
            parts = take_apart(self._whole, arguments)
            for index in sorted(changes, reverse=True):
                parts[index].set(changes[index])
            if (mended := self._mended(parts[0].value, waived, rng)) is not None:
                yield _call(mended)

    def _edited(self, arguments: Arguments, rng: Random) -> Arguments:
        whole, *parts = take_apart(self._whole, arguments)
        if not parts:
            return arguments
        # By shape first, so that a lone limit is changed as often as all the items of a long list.
        columns = by_shape(parts)
        part = rng.choice(rng.choice(list(columns.values())))
        relations = [
            invariant
            for invariant in self._invariants
            if invariant.shape is part.shape and invariant.other and not invariant.anchor
        ]
        chance = rng.random()
        if part.shape.is_point and chance < 0.8:
            _move_point(part, parts, rng)
        elif relations and rng.random() < 0.5:
            rng.choice(relations).mend([part], columns, rng)  # points an index or an id elsewhere
        elif chance < 0.1:
            part.set(part.place.make(rng, 3))
        elif chance < 0.5 and isinstance(part.shape, NumberShape):
            part.set(typed_as(part.value, _related_number(parts, rng)))
        elif chance < 0.3 and isinstance(part.shape, TextShape):
            part.set(_related_text(parts, rng))
        else:
            part.set(part.shape.vary(part.value, rng))
        edited: Arguments = whole.value
        return edited

    def _broken(self, arguments: Arguments) -> list[Invariant]:
        columns = by_shape(take_apart(self._whole, arguments))
        return [invariant for invariant in self._invariants if invariant.offenders(columns)]

    def _mended(self, arguments: Arguments, waived: list[Invariant], rng: Random) -> Arguments | None:
        """`arguments` changed until they break no invariant but the `waived`. None where that fails."""
        for _ in range(_MENDS):
            parts = take_apart(self._whole, arguments)
            columns = by_shape(parts)
            for invariant in self._invariants:
                if invariant not in waived and (offenders := invariant.offenders(columns)):
                    if not invariant.mend(offenders, columns, rng):
                        return None
                    arguments = parts[0].value
                    break
            else:
                return arguments
        return None


def _move_point(point: InputPart, parts: list[InputPart], rng: Random) -> None:
    """A step aside, or onto a vertex or the middle of an edge. Often those at the same place go with it."""
    points = [part for part in parts if part.shape.is_point]
    index = rng.randrange(len(points))
    here, a, b = point.value, points[index - 1].value, points[index].value
    aside = here[0] + rng.randint(-2, 2), here[1] + rng.randint(-2, 2)
    x, y = rng.choice((aside, aside, b[:2], ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2)))
    for part in points if rng.random() < 0.7 else [point]:
        if part.value == here:
            part.set(moved(here, x, y))


def _related_number(parts: list[InputPart], rng: Random) -> float:
    """At or beside a boundary that the input sets itself: another number, a sum, a difference or a length."""
    numbers = [part for part in parts if isinstance(part.shape, NumberShape)]
    one, other = rng.choice(numbers), rng.choice(numbers)
    column = [part.value for part in numbers if part.shape is one.shape]
    sized = rng.choice(parts).value
    choices = (
        *(
            one.value,
            one.value,
            one.value + other.value,
            abs(one.value - other.value),
            one.value * rng.randint(2, 3),
        ),
        *(
            sum(column[: rng.randint(1, len(column))]),
            len(sized) if isinstance(sized, Collection) else max(column),
        ),
    )
    related: float = rng.choice(choices) + rng.choice((-1, 0, 0, 0, 1))
    return related


def _related_text(parts: list[InputPart], rng: Random) -> str:
    """Another text of the input, or a piece of it."""
    text: str = rng.choice([part.value for part in parts if isinstance(part.shape, TextShape)])
    cut = rng.randint(0, len(text))
    return rng.choice((text, text, text, text[:cut], text[cut:], text[::-1], text + text[cut:]))


def _cut(value: Value) -> Value:
    if isinstance(value, str):
        return value[: _CUT_TO**2]
    if base_type(value) in (list, tuple, dict, set, frozenset):
        return type(value)(map(_cut, items_of(value)[:_CUT_TO]))
    return value


def _arguments(call: Call) -> Arguments:
    return dict([*enumerate(call.args), *call.kwargs.items()])


def _call(arguments: Arguments) -> Call:
    args = tuple(value for key, value in arguments.items() if isinstance(key, int))
    return Call(args, {key: value for key, value in arguments.items() if isinstance(key, str)})
