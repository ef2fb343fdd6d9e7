"""The steps by which an input is shrunk."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from fmgui.inputs.invariants import Invariant
from fmgui.inputs.paths import moved
from fmgui.inputs.shapes import CollectionShape, InputPart, NumberShape, Shape, TextShape, typed_as
from fmgui.model.values import Value

Changes = dict[int, Value]  # simpler values for some of an input's parts, by index


def simplifications(parts: list[InputPart], invariants: Sequence[Invariant]) -> Iterator[Changes]:
    """The largest cuts come first."""
    yield from _cuts_across(parts, invariants)
    # Equal values often have to stay equal, as an id and the references to it do, or a shared vertex.
    equal = defaultdict(list)
    for index, part in enumerate(parts):
        if isinstance(part.shape, NumberShape | TextShape) or part.shape.is_point:
            equal[repr(part.value)].append(index)
    shared = [indices for indices in equal.values() if len(indices) > 1]
    for index, part in enumerate(parts):
        # A tree's node gives way to one of its children, or to the least that its place has held.
        inner = (node for child in part.children for node in (child, *child.children))
        yield from ({index: node.value} for node in inner if node.shape is part.shape)
        if len(part.place.shapes) > 1:
            yield {index: part.place.shortest}
        if not isinstance(part.shape, NumberShape):
            yield from ({index: value} for value in part.shape.simpler(part.value))
    for first in (parts[indices[0]] for indices in shared):
        if not isinstance(first.shape, NumberShape):
            yield {0: _without_mention(parts[0], first.value)}
    numbers = {index: part.value for index, part in enumerate(parts) if isinstance(part.shape, NumberShape)}
    yield from _smaller_numbers(numbers)
    if coordinates := {
        index: number for index, number in numbers.items() if parts[index].shape.is_coordinate
    }:
        yield from _smaller_numbers(coordinates)
    for indices in shared:
        first = parts[indices[0]]
        simpler = _nearer_origin(first) if first.shape.is_point else first.shape.simpler(first.value)
        yield from (dict.fromkeys(indices, value) for value in islice(simpler, 12))
    for index, number in numbers.items():
        yield from ({index: value} for value in dict.fromkeys(parts[index].shape.simpler(number)))


def with_changes(parts: list[InputPart], changes: Changes) -> Value:
    """The whole input with these changes, leaving `parts` as they are."""
    new = {parts[index]: value for index, value in changes.items()}
    holders = {holder for part in new for holder in part.holders()}

    def rebuilt(part: InputPart) -> Value:
        if part in new or part not in holders:
            return new.get(part, part.value)
        return part.shape.rebuilt(part.value, list(map(rebuilt, part.children)))

    return rebuilt(parts[0])


def _nearer_origin(point: InputPart) -> Iterator[Value]:
    x, y = point.value[:2]
    for nearer in ((0, y), (x, 0), (x // 2, y), (x, y // 2), (x - 1, y), (x, y - 1)):
        yield moved(point.value, *nearer)


def _without_mention(part: InputPart, value: Value) -> Value:
    """Less every item that is `value`, or is a record with it: a candidate leaves all the ballots at once."""

    def mentions(item: InputPart) -> bool:
        fields = [] if isinstance(item.shape, CollectionShape) else item.children
        return any(inner.value == value for inner in (item, *fields))

    is_collection = isinstance(part.shape, CollectionShape)
    kept = [child for child in part.children if not (is_collection and mentions(child))]
    return part.shape.rebuilt(part.value, [_without_mention(child, value) for child in kept])


def _cuts_across(parts: list[InputPart], invariants: Sequence[Invariant]) -> Iterator[Changes]:
    """Takes the same position out of all the lists that are to stay equally long, such as a column."""
    groups: dict[Shape, set[Shape]] = defaultdict(set)
    for invariant in invariants:
        if invariant.anchor:
            groups[invariant.anchor] |= {invariant.anchor, invariant.shape}
    for shapes in groups.values():
        members = {index: part for index, part in enumerate(parts) if part.shape in shapes}
        for position in range(max((part.shape.length(part.value) for part in members.values()), default=0)):
            yield {index: _without_position(part, position, shapes) for index, part in members.items()}


def _without_position(part: InputPart, position: int, shapes: set[Shape]) -> Value:
    if part.shape not in shapes:
        return part.value
    if isinstance(part.shape, TextShape):
        return part.value[:position] + part.value[position + 1 :]
    items = [_without_position(child, position, shapes) for child in part.children]
    return part.shape.rebuilt(part.value, items[:position] + items[position + 1 :])


def _smaller_numbers(numbers: dict[int, Value]) -> Iterator[Changes]:
    """All at once, in ways that keep their order."""
    ranks = {number: rank for rank, number in enumerate(sorted(set(numbers.values())))}
    for first in (0, 1):
        yield {index: typed_as(number, ranks[number] + first) for index, number in numbers.items()}
    for divisor in (10, 2):
        yield {index: typed_as(number, number // divisor) for index, number in numbers.items()}
    for floor in islice(ranks, 3):
        for cut in (floor, floor - 1):
            yield {
                index: typed_as(number, number - cut) for index, number in numbers.items() if number >= floor
            }
