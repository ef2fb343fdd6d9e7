"""Invariants between two fields of one record, such as the ends of a range."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, pairwise, permutations

from fmgui.inputs.contract import Contract
from fmgui.inputs.invariants.base import ENOUGH, MOST_RELATED, Invariant
from fmgui.inputs.shapes import RecordShape, fields_of, is_number
from fmgui.model.values import Value

_BOX = r"box|rect|extent|window|bound|envelope|viewport"
_LOW_ENDS = {"lo", "low", "lower", "min", "start", "begin", "first", "left"}
_HIGH_ENDS = {"hi", "high", "upper", "max", "end", "stop", "last", "right"}


def usual(shape: RecordShape, contract: Contract) -> Iterator[Invariant]:
    if len(shape.fields) > MOST_RELATED:
        return
    fields = {key: place.usual_shape for key, place in shape.fields.items()}
    numbers = {key: set(place.seen) for key, place in shape.fields.items() if all(map(is_number, place.seen))}
    if list(fields) == list(numbers) == [0, 1, 2, 3] and (shape.is_called(_BOX) or contract.says(_BOX)):
        sides = [(0, 2), (1, 3)] if all(box[0] <= box[2] and box[1] <= box[3] for box in shape.seen) else []
        for low, high in sides or [(0, 1), (2, 3)]:
            yield from (_in_order(shape, low, high), _never_equal(shape, low, high))
        return
    if shape.is_point:
        return
    yield from _ranges(shape, numbers, contract)
    # Two counts may tie, whether or not a fixture shows it. The two ends of a link may not.
    ends = {key: seen for key, seen in numbers.items() if not fields[key].is_quantity}
    if not shape.is_listed or isinstance(shape.seen[0], dict) or len(shape.examples) < ENOUGH:
        ends = {}
    for one, other in pairwise(ends):
        if not ends[one].isdisjoint(ends[other]):
            yield _never_equal(shape, one, other)
    names = [key for key, place in shape.fields.items() if {str} == set(map(type, place.seen))]
    for one, other in combinations(names, 2) if shape.name else ():
        yield _never_equal(shape, one, other)
    if len(fields) == 2 and all(isinstance(field, RecordShape) for field in fields.values()):
        yield _never_equal(shape, *fields)  # the ends of a segment


def _ranges(shape: RecordShape, numbers: dict[Value, set[float]], contract: Contract) -> Iterator[Invariant]:
    """One number is often below another just because it counts something else, so that takes evidence."""
    is_pair = len(shape.fields) == len(numbers) == 2 and bool(shape.name)
    for low, high in permutations(numbers, 2):
        lower, higher = shape.fields[low], shape.fields[high]
        stated = contract.relation_between(lower.words, higher.words)
        are_named = bool(lower.words & _LOW_ENDS and higher.words & _HIGH_ENDS)
        if len(shape.examples) < ENOUGH:
            is_shown = is_pair and low == 0  # such as opening hours
        elif shape.is_listed or is_pair:
            reach = max(numbers[low]) * (2 if is_pair and max(numbers[low]) > 0 else 1)
            is_shown = reach >= min(numbers[high]) and min(len(numbers[low]), len(numbers[high])) > 1
        else:  # a real limit is reached, as by choose(5, 5)
            is_shown = any(
                dict(fields_of(seen)).get(low, ()) == dict(fields_of(seen)).get(high)
                for seen in shape.examples
            )
        if stated or are_named or is_shown:
            yield _in_order(shape, low, high)
            if stated == "<" or (not stated and is_pair and numbers[low].isdisjoint(numbers[high])):
                yield _never_equal(shape, low, high)


def _in_order(shape: RecordShape, low: Value, high: Value) -> Invariant:
    breach = f"`{shape.fields[low].name}` is above `{shape.fields[high].name}`"
    holds = partial(_fields_are, operator.le, low, high)
    return Invariant(shape, breach, holds, partial(_swapped, shape, low, high))


def _never_equal(shape: RecordShape, one: Value, other: Value) -> Invariant:
    breach = f"`{shape.fields[one].name}` equals `{shape.fields[other].name}`"
    return Invariant(shape, breach, partial(_fields_are, operator.ne, one, other))


def _fields_are(relation: Callable[[Value, Value], bool], one: Value, other: Value, record: Value) -> bool:
    return relation(record[one], record[other])


def _swapped(shape: RecordShape, one: Value, other: Value, record: Value) -> Value:
    fields = dict(fields_of(record))
    fields[one], fields[other] = fields[other], fields[one]
    return shape.rebuilt(record, list(fields.values()))
