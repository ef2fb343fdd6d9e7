"""Finds what holds in every fixture beyond its types, such as a sorted list or an index within a list.

An input that breaks one of these may be outside the contract, so each invariant can also mend an input.
Each module proposes those of one kind, where they are unlikely to be chance; the fixtures then decide.
"""

import operator
from collections.abc import Iterator, Sequence
from functools import partial

from fmgui.inputs.contract import Contract
from fmgui.inputs.invariants import figures, lists, numbers, records, relations, texts
from fmgui.inputs.invariants.base import MOST_RELATED, Columns, Invariant, by_shape
from fmgui.inputs.paths import PathShape
from fmgui.inputs.shapes import CollectionShape, NumberShape, RecordShape, Shape, TextShape

__all__ = ["Invariant", "by_shape", "find_invariants", "find_ranges"]


def find_invariants(fixtures: Sequence[Columns], contract: Contract) -> list[Invariant]:
    """In the order in which to mend them: relations between parts first, and those between rings last."""
    shapes = _shapes(fixtures)
    limits = list(contract.limits({word for shape in shapes for word in shape.words}))

    def of_one_shape(shape: Shape) -> Iterator[Invariant]:
        yield from numbers.stated(shape, limits)
        match shape:
            case NumberShape():
                yield from numbers.usual(shape, contract, limits)
            case TextShape():
                yield from texts.usual(shape)
            case PathShape():
                yield from figures.of_path(shape, contract)
            case CollectionShape():
                yield from lists.usual(shape, contract)
            case RecordShape():
                yield from records.usual(shape, contract)

    related = shapes[:MOST_RELATED]
    proposed = [
        *(invariant for shape in related for invariant in relations.of(shape, related, fixtures, contract)),
        *(invariant for shape in shapes for invariant in of_one_shape(shape)),
        *figures.between_rings(related, fixtures, contract),
    ]
    return [invariant for invariant in proposed if invariant.is_kept_by(fixtures)]


def find_ranges(fixtures: Sequence[Columns]) -> Iterator[Invariant]:
    """What the fixtures keep, mostly by chance: each number's range, list's length and text's formats."""
    for shape in _shapes(fixtures):
        if isinstance(shape, NumberShape):
            low, high = min(shape.seen), max(shape.seen)
            yield Invariant(shape, f"is below {low}", partial(operator.le, low))
            yield Invariant(shape, f"is above {high}", partial(operator.ge, high))
        elif isinstance(shape, CollectionShape):
            yield numbers.limited_length(shape, ">=", min(map(shape.length, shape.seen)))
        elif isinstance(shape, TextShape):
            yield texts.same_format(shape, r"\d+")


def _shapes(fixtures: Sequence[Columns]) -> list[Shape]:
    return list(dict.fromkeys(shape for columns in fixtures for shape in columns))
