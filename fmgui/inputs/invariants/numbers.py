"""Invariants of numbers, and the limits that a contract states for numbers and lengths."""

import operator
from collections.abc import Iterator, Sequence

from fmgui.inputs.contract import Contract, Limit
from fmgui.inputs.invariants.base import ENOUGH, Invariant
from fmgui.inputs.shapes import CollectionShape, NumberShape, Shape

_RELATIONS = {
    ">=": (operator.ge, "is below", "fewer than"),
    ">": (operator.gt, "is not above", "no more than"),
    "<=": (operator.le, "is above", "more than"),
    "<": (operator.lt, "is not below", "at least"),
    "==": (operator.eq, "is not", "other than"),
}
# Names that say a range themselves.
_RANGES = {
    "lat": 90, "latitude": 90, "lon": 180, "lng": 180, "longitude": 180, "month": 12, "percent": 100,
}  # fmt: skip
INDEX = r"\bind(ex|ices)\b"
_MOST_CODES, _USES_OF_A_CODE = 4, 5


def stated(shape: Shape, limits: Sequence[Limit]) -> Iterator[Invariant]:
    for limit in limits:
        if limit.counts_items and isinstance(shape, CollectionShape):
            if limit.subject in shape.words | shape.item.words:
                yield limited_length(shape, limit.relation, limit.bound)
        elif not limit.counts_items and isinstance(shape, NumberShape) and limit.subject in shape.words:
            yield _limited(shape, limit.relation, limit.bound)
    for word in sorted(shape.words & _RANGES.keys()) if isinstance(shape, NumberShape) else ():
        yield _limited(shape, ">=", -_RANGES[word])
        yield _limited(shape, "<=", _RANGES[word])


def _limited(shape: Shape, relation: str, bound: float) -> Invariant:
    compare, breach, _ = _RELATIONS[relation]
    return Invariant(shape, f"{breach} {bound:g}", lambda number: compare(number, bound), firm=True)


def limited_length(shape: CollectionShape, relation: str, bound: float) -> Invariant:
    compare, _, breach = _RELATIONS[relation]
    return Invariant(
        shape, f"has {breach} {bound:g} items", lambda value: compare(shape.length(value), bound)
    )


def usual(shape: NumberShape, contract: Contract, limits: Sequence[Limit]) -> Iterator[Invariant]:
    examples = shape.examples
    if shape.is_coordinate:
        if not contract.says(r"negative|positive|grid|raster|pixel|cell|tile|\brows?\b"):
            return
    elif (len(examples) >= ENOUGH or contract.says("positive")) and not any(
        limit.subject in shape.words and (limit.relation, limit.bound) == (">=", 0) for limit in limits
    ):
        yield Invariant(shape, "is zero", bool)
    yield Invariant(shape, "is negative", lambda number: number >= 0, abs)
    if _are_codes(shape, contract):
        yield Invariant(shape, f"is none of {sorted(examples)}", examples.__contains__)
    elif not shape.whole and (len(examples) >= ENOUGH or contract.says("fraction|probab|share", shape.words)):
        yield Invariant(shape, "is above 1", lambda number: number <= 1)


def _are_codes(shape: NumberShape, contract: Contract) -> bool:
    """A few numbers that stand for something, as in a grid of 0 and 1, or a connectivity of "4 or 8"."""
    examples = shape.examples
    if len(examples) > _MOST_CODES or shape.is_coordinate or shape.is_quantity:
        return False
    if contract.says(INDEX, shape.words):
        return False
    if all(contract.says(rf"\b{number}(, \d+)*,? or \d|\d,? or {number}\b") for number in examples):
        return True
    are_named = all(abs(number) < _MOST_CODES or number in shape.constants for number in examples)
    return are_named and len(examples) * _USES_OF_A_CODE <= len(shape.seen)
