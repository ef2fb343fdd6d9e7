"""Invariants of one list: its order, its repeats, and those of a matrix or of the links of a graph."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from fmgui.inputs.contract import Contract
from fmgui.inputs.invariants.base import ENOUGH, MOST_RELATED, Invariant, kept_by_fix
from fmgui.inputs.paths import PathShape
from fmgui.inputs.shapes import CollectionShape, NumberShape, RecordShape, Shape, TextShape
from fmgui.model.values import Value

Key = Callable[[Value], Value]

IN_ORDER = r"sorted|ascending|descending|creasing|chronolog|(time|alphabetical) order"
_DISTINCT = r"distinct|unique|at most once|no repeat|permutation"
LINKS = {"edge", "arc", "link", "dep", "dependency", "dependencie", "prereq", "prerequisite", "graph", "dag"}


def usual(shape: CollectionShape, contract: Contract) -> Iterator[Invariant]:
    if not contract.says(r"(possibly|may be|can be) empty", shape.words):
        yield Invariant(shape, "is empty", bool)
    examples = shape.examples
    # Code that goes through a list takes any length, however alike the fixtures are.
    if len(examples) >= ENOUGH and "iterated" not in shape.use.facts and (size := shape.length(examples[0])):
        yield Invariant(shape, f"has a length other than {size}", lambda value: shape.length(value) == size)
    if not isinstance(examples[0], list | tuple | str):
        return
    if any(len(rows) > 1 for rows in examples) and all(map(_is_square, examples)):
        yield from _of_matrix(shape)
        return
    if any(len(items) > ENOUGH and len(set(map(repr, items))) > 2 for items in map(shape.items, examples)):
        yield closed(shape)
    item, *others = shape.item.shapes.values()
    if isinstance(item, RecordShape):
        yield from _of_rows(shape, item, contract, are_alike=not others)
        return
    if isinstance(item, NumberShape) and contract.says(
        r"positive (total|sum)|(total|sum) (> ?0|is positive)"
    ):
        yield Invariant(shape, "holds only zeros", any)
    if isinstance(item, NumberShape) and item.whole and not item.is_quantity and len(examples) > 1:
        for first in (0, 1):
            yield kept_by_fix(shape, f"is no permutation of {first}, {first + 1}, …", partial(_ranks, first))
    if isinstance(item, CollectionShape):
        has_groups = isinstance(examples[0], list | tuple) and not isinstance(item, PathShape)
        if has_groups and any(sum(map(bool, groups)) > 1 for groups in examples):
            yield kept_by_fix(shape, "has an item in two places", partial(_each_once, item))
        if item.holds_names or isinstance(item, PathShape):  # two voters may agree; rings have their own
            return
    yield from order(shape, item, lambda value: value, contract)


def closed(shape: CollectionShape) -> Invariant:
    def is_closed(items: Value) -> bool:
        return len(items) > ENOUGH and bool(items[0] == items[-1])

    return Invariant(
        shape, "does not end where it starts", is_closed, lambda ring: ring + ring[:1], firm=True
    )


def order(shape: CollectionShape, field: Shape, key: Key, contract: Contract) -> Iterator[Invariant]:
    """That the values of `field`, which `key` takes from an item, are distinct or sorted."""
    words = shape.words | field.words
    is_shown = _neighbours(shape) >= ENOUGH and len(field.examples) > 1 and not field.is_quantity
    are_distinct = is_shown and (field.is_called("^(id|key|code)$") or _repeats_by_chance(shape, field) >= 2)
    is_name = isinstance(field, TextShape) and field.is_name
    is_field = field not in shape.item.shapes.values()
    if are_distinct or (is_name and _neighbours(shape)) or contract.says(_DISTINCT, words):
        yield _without_repeats(shape, f"has repeats in `{field.name}`" if is_field else "has repeats", key)
    # People list names from A to Z out of habit.
    if (is_shown and not is_name) or contract.says(IN_ORDER, words):
        by = f" by `{field.name}`" if is_field else ""
        for breach, descending in (("sorted", False), ("in falling order", True)):
            yield kept_by_fix(shape, f"is not {breach}{by}", partial(_sorted, shape, key, descending))


def _repeats_by_chance(shape: CollectionShape, field: Shape) -> float:
    """How many equal pairs the fixtures would have, if each value were drawn afresh from their range."""
    values = max(field.seen) - min(field.seen) + 1 if isinstance(field, NumberShape) else len(field.examples)
    return float(sum(math.comb(shape.length(value), 2) for value in shape.examples) / values)


def _neighbours(shape: CollectionShape) -> int:
    """How many pairs of neighbouring items the fixtures show."""
    return sum(len(items) - 1 for items in map(shape.items, shape.examples) if len(set(map(repr, items))) > 1)


def _of_rows(
    shape: CollectionShape, row: RecordShape, contract: Contract, *, are_alike: bool
) -> Iterator[Invariant]:
    """Tagged records are not alike, but may have some fields in common, such as a time."""
    keys = list(row.fields)[:MOST_RELATED]
    for key in keys:
        yield from order(shape, row.fields[key].usual_shape, operator.itemgetter(key), contract)
    if _neighbours(shape) > ENOUGH and _repeats_by_chance(shape, row) >= 2:
        yield _without_repeats(shape, "has repeats", repr)
    if not are_alike or len(keys) < 2:
        return
    first, second = (row.fields[key] for key in keys[:2])
    if "id" in first.words:
        yield kept_by_fix(shape, f"has two different items for one `{first.name}`", partial(_by_id, keys[0]))
    if _neighbours(shape) > ENOUGH:
        yield Invariant(shape, "has ranges that overlap", partial(_are_apart, *keys[:2]))
    # Two fields that name things of one kind, such as tasks that wait for each other.
    types = {type(end) for end in (*first.seen, *second.seen)}
    # Pairs of numbers may as well be points or spans, and those that always rise have an invariant already.
    are_numbered = types == {int} and shape.words & LINKS and any(map(operator.gt, first.seen, second.seen))
    if (types == {str} or are_numbered) and set(first.seen) & set(second.seen):
        yield _without_repeats(shape, "has a pair twice", lambda link: sorted(link[key] for key in keys[:2]))
        if _neighbours(shape) > ENOUGH or contract.says("cycl"):
            yield kept_by_fix(shape, "has a cycle", partial(_without_cycles, *keys[:2]))


def _without_repeats(shape: CollectionShape, breach: str, key: Key) -> Invariant:
    def unique(value: Value) -> list[Value]:
        return list({repr(key(item)): item for item in shape.items(value)}.values())

    return Invariant(
        shape,
        breach,
        lambda value: len(unique(value)) == shape.length(value),
        lambda value: shape.rebuilt(value, unique(value)),
    )


def _sorted(shape: CollectionShape, key: Key, descending: bool, value: Value) -> Value:
    return shape.rebuilt(value, sorted(shape.items(value), key=key, reverse=descending))


def _ranks(first: int, numbers: Value) -> Value:
    places = sorted(range(len(numbers)), key=numbers.__getitem__)
    return type(numbers)(places.index(place) + first for place in range(len(numbers)))


def _each_once(group: CollectionShape, groups: Value) -> Value:
    """Without the items that an earlier group has, as in the tiers of a ballot."""
    seen: set[str] = set()
    kept = []
    for value in groups:
        kept.append(group.rebuilt(value, [item for item in group.items(value) if repr(item) not in seen]))
        seen.update(map(repr, group.items(value)))
    return type(groups)(kept)


def _by_id(key: Value, rows: Value) -> Value:
    first: dict[str, Value] = {}
    return type(rows)(first.setdefault(repr(row[key]), row) for row in rows)


def _are_apart(start: Value, end: Value, ranges: Value) -> bool:
    return all(one[start] <= one[end] <= other[start] for one, other in pairwise(ranges))


def _without_cycles(tail: Value, head: Value, links: Value) -> Value:
    kept = []
    reached: dict[Value, set[Value]] = defaultdict(set)
    for link in links:
        start, onward = link[tail], {link[head], *reached[link[head]]}
        if start not in onward:
            kept.append(link)
            for known in (reached[start], *(nodes for nodes in reached.values() if start in nodes)):
                known |= onward
    return type(links)(kept)


def _is_square(rows: Value) -> bool:
    return all(isinstance(row, list | tuple) and len(row) == len(rows) for row in rows)


def _of_matrix(shape: Shape) -> Iterator[Invariant]:
    yield kept_by_fix(shape, "has no zero diagonal", _hollow)
    yield kept_by_fix(shape, "is not symmetric", partial(_mirrored, lambda _rows, above: above))
    yield kept_by_fix(shape, "is not antisymmetric", partial(_mirrored, lambda _rows, above: -above))
    if any(len(rows) >= ENOUGH for rows in shape.examples):
        # As where every voter takes a side in every contest.
        rest = partial(_mirrored, lambda rows, above: rows[0][1] + rows[1][0] - above)
        yield kept_by_fix(shape, "has opposite cells with different sums", rest)


def _mirrored(opposite: Callable[[Value, Value], Value], rows: Value) -> Value:
    """With each cell below the diagonal made from the one above it."""
    return type(rows)(
        type(row)(opposite(rows, rows[j][i]) if j < i else cell for j, cell in enumerate(row))
        for i, row in enumerate(rows)
    )


def _hollow(rows: Value) -> Value:
    return type(rows)(type(row)((*row[:i], type(row[i])(0), *row[i + 1 :])) for i, row in enumerate(rows))
