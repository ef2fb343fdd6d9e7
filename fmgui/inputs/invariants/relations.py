"""Invariants between places of an input: equal lengths, indices, totals, and names listed elsewhere."""

import operator
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from random import Random

from fmgui.inputs.contract import Contract
from fmgui.inputs.invariants.base import ENOUGH, Columns, Invariant
from fmgui.inputs.invariants.numbers import INDEX
from fmgui.inputs.paths import PathShape
from fmgui.inputs.shapes import CollectionShape, NumberShape, Shape, TextShape
from fmgui.model.values import Value

_TOTAL = r"total|electorate|registered|eligible|voter"


def of(
    shape: Shape, shapes: list[Shape], fixtures: Sequence[Columns], contract: Contract
) -> Iterator[Invariant]:
    """How `shape` depends on the other `shapes`."""

    def first_kept(invariants: Iterator[Invariant]) -> Iterator[Invariant]:
        return islice((invariant for invariant in invariants if invariant.is_kept_by(fixtures)), 1)

    if isinstance(shape, CollectionShape):
        yield from first_kept(_same_names(shape, shapes, fixtures))
    if isinstance(shape, TextShape | CollectionShape):
        yield from first_kept(_lengths(shape, shapes, fixtures))
    if isinstance(shape, NumberShape):
        yield from _limits(shape, shapes, fixtures, contract)
        yield from _totals(shape, shapes, fixtures)
    if isinstance(shape, TextShape | NumberShape):
        yield from first_kept(_references(shape, shapes, fixtures))


def _size(shape: Shape, columns: Columns) -> Value:
    """The length of the first list or text of `shape` in an input, or the first number. None without any."""
    if not (parts := columns.get(shape)):
        return None
    return parts[0].value if isinstance(shape, NumberShape) else shape.length(parts[0].value)


def _sizes(shape: Shape, fixtures: Sequence[Columns]) -> set[int]:
    return {_size(shape, columns) for columns in fixtures} - {None}


def _recurs(shape: Shape, fixtures: Sequence[Columns]) -> bool:
    """Whether one input can hold several values of `shape`."""
    return any(len(columns.get(shape, ())) > 1 for columns in fixtures)


def _values(shape: Shape, columns: Columns) -> list[Value]:
    return [part.value for part in columns.get(shape, ())]


def _same_names(
    shape: CollectionShape, shapes: list[Shape], fixtures: Sequence[Columns]
) -> Iterator[Invariant]:
    """Complete rankings: each holds all the candidates, or all that the first one does."""

    def names_in(anchor: CollectionShape, columns: Columns) -> list[Value]:
        return next(map(anchor.items, _values(anchor, columns)), [])

    def completed(value: Value, names: list[Value], rng: Random) -> Value:
        kept = [name for name in dict.fromkeys(shape.items(value)) if name in names]
        missing = [name for name in names if name not in kept]
        return shape.rebuilt(value, kept + rng.sample(missing, len(missing)))

    def holds(value: Value, names: list[Value]) -> bool:
        return sorted(shape.items(value)) == sorted(names)

    for anchor in shapes[: shapes.index(shape) + 1] if shape.holds_names else ():
        is_other = anchor is not shape or _recurs(shape, fixtures)
        if isinstance(anchor, CollectionShape) and anchor.holds_names and is_other:
            breach = "differ in their names" if anchor is shape else f"does not hold all of `{anchor.name}`"
            yield Invariant(shape, breach, holds, completed, partial(names_in, anchor))


def _lengths(shape: Shape, shapes: list[Shape], fixtures: Sequence[Columns]) -> Iterator[Invariant]:
    """Parallel lists, and the rows of a square or a rectangle."""
    rows = _recurs(shape, fixtures)
    for anchor in shapes[: shapes.index(shape) + 1]:
        if not isinstance(anchor, TextShape | CollectionShape) or (anchor is shape and not rows):
            continue
        sizes = _sizes(shape, [columns for columns in fixtures if anchor in columns])
        if isinstance(shape, TextShape):
            # Short names are often as long as something else by chance.
            is_shown = len(sizes) >= (2 if anchor is shape else ENOUGH)
        elif isinstance(shape, PathShape):
            is_shown = len(sizes) >= ENOUGH  # so is a rectangle as another
        else:
            is_shown = len(sizes) > 1 or (
                isinstance(anchor, CollectionShape) and (rows or max(sizes, default=0) >= ENOUGH)
            )
        if is_shown:
            breach = "differ in length" if anchor is shape else f"is not as long as `{anchor.name}`"
            holds, fix = partial(_has_length, shape), partial(_resized, shape)
            yield Invariant(shape, breach, holds, fix, partial(_size, anchor), anchor, firm=rows)


def _has_length(shape: Shape, value: Value, size: int | None) -> bool:
    return size is None or shape.length(value) == size


def _resized(shape: Shape, value: Value, size: int, rng: Random) -> Value:
    if isinstance(shape, CollectionShape):
        more = [shape.item.make(rng, 2) for _ in range(size - shape.length(value))]
        return shape.rebuilt(value, shape.items(value)[:size] + more)
    return value[:size] + "".join(rng.choices("".join(shape.seen), k=size - len(value)))


def _limits(
    shape: NumberShape, shapes: list[Shape], fixtures: Sequence[Columns], contract: Contract
) -> Iterator[Invariant]:
    """An index within a list or below a count, or a count that is a list's length."""
    if not shape.whole or min(shape.seen) < -1:
        return
    gaps = {}  # how far the largest is below each limit, in each fixture
    for limit in shapes:
        # Two lone numbers are fields of a record, and compared there.
        counts = isinstance(limit, NumberShape) and _recurs(shape, fixtures) and not _recurs(limit, fixtures)
        sized = isinstance(limit, TextShape | CollectionShape)
        if (sized or counts) and not (shape.is_coordinate and isinstance(limit, PathShape)):
            both = (columns for columns in fixtures if shape in columns and limit in columns)
            below = [_size(limit, columns) - max(_values(shape, columns)) for columns in both]
            if below and min(below) >= 0:
                gaps[limit] = below
    # A real limit is often nearly reached.
    shown = [
        limit
        for limit, below in gaps.items()
        if len(below) >= ENOUGH and len(_sizes(limit, fixtures)) > 1
        if sum(gap <= 2 for gap in below) >= max(2, len(below) / ENOUGH)
    ]
    is_index = "is an index" in shape.use.facts or contract.says(INDEX, shape.words)
    if (
        gaps
        and not shown
        and (is_index or (len(fixtures) < ENOUGH and shape.is_called("^(n|k|seat|count)$")))
    ):
        shown = [min(gaps, key=lambda limit: (min(gaps[limit]) == 0, sum(gaps[limit]) / len(gaps[limit])))]
    for limit in shown:
        size, sized = partial(_size, limit), not isinstance(limit, NumberShape)
        name = f"the length of `{limit.name}`" if sized else f"`{limit.name}`"
        if sized and not any(gaps[limit]) and not _recurs(shape, fixtures):
            yield Invariant(shape, f"is not {name}", operator.eq, lambda _number, size, _rng: size, size)
        else:
            least = min(*gaps[limit], 1)
            breach = f"is not below {name}" if least else f"is above {name}"
            yield Invariant(shape, breach, partial(_is_within, least), partial(_number_within, least), size)


def _is_within(gap: int, number: int, size: int | None) -> bool:
    return size is None or number <= size - gap


def _number_within(gap: int, _number: int, size: int, rng: Random) -> int:
    return rng.randint(0, size - gap)


def _totals(shape: NumberShape, shapes: list[Shape], fixtures: Sequence[Columns]) -> Iterator[Invariant]:
    """Such as an electorate, which is no less than the votes cast."""
    for column in shapes if shape.is_called(_TOTAL) and not _recurs(shape, fixtures) else ():
        if isinstance(column, NumberShape) and _recurs(column, fixtures):
            total = partial(_sum, column)
            for breach, relation in (("is not", operator.eq), ("is below", operator.ge)):
                breach += f" the sum of `{column.name}`"
                yield Invariant(shape, breach, relation, lambda _number, total, _rng: total, total)


def _sum(shape: Shape, columns: Columns) -> Value:
    return sum(_values(shape, columns))


def _references(shape: Shape, shapes: list[Shape], fixtures: Sequence[Columns]) -> Iterator[Invariant]:
    """A name or number that is always among those elsewhere in the same input. Lists of ids come first."""
    is_text = isinstance(shape, TextShape)
    # Numbers are often among others by chance.
    if not is_text and (shape.is_quantity or len(shape.seen) < ENOUGH * 2 or shape.is_coordinate):
        return
    targets = [
        target
        for target in shapes
        if target is not shape and type(target) is type(shape) and _recurs(target, fixtures)
    ]
    lists_of_ids = [target for target in targets if _are_ids(target, fixtures)]
    # A list of ids may name one that nothing refers to, as a candidate whom nobody ranks.
    is_listed = any(_among(target, shape).is_kept_by(fixtures) for target in targets)
    for target in lists_of_ids + (targets if is_text and not is_listed else []):
        yield _among(shape, target)


def _are_ids(shape: Shape, fixtures: Sequence[Columns]) -> bool:
    return all(len(set(ids)) == len(ids) for ids in (_values(shape, columns) for columns in fixtures))


def _among(shape: Shape, target: Shape) -> Invariant:
    return Invariant(
        shape,
        f"is not among `{target.name}`",
        lambda value, known: value in known,
        lambda _value, known, rng: rng.choice(known),
        partial(_values, target),
    )
