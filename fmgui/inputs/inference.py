"""Infers the shape of each place in the arguments, from all the fixtures and the code's hints."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from fmgui.inputs.contract import Contract, words_of
from fmgui.inputs.hints import CodeHints, Use
from fmgui.inputs.invariants.lists import LINKS
from fmgui.inputs.paths import PathShape, is_closed
from fmgui.inputs.rankings import RankingShape
from fmgui.inputs.shapes import (
    CollectionShape,
    NumberShape,
    Place,
    RecordShape,
    Shape,
    TextShape,
    base_type,
    fields_of,
    is_number,
    items_of,
)
from fmgui.model.values import Typed, Value
from fmgui.worker.uses import AT, ITEM

_CONTAINERS = (list, tuple, dict, set, frozenset)
_WIDEST_RECORD, _WIDEST_ROW = 8, 4
_TREE_LEVELS = 3
_ELECTION = r"ballot|candidate|rank|vote|prefer"
_RING = r"\b(ring|polygon|poly|shell|hole|exterior|outline|footprint)s?\b"
_LINE = r"\b(polyline|line|path|track|point|pt|vertice|vert|coord|coordinate)\b"
_SPATIAL = rf"{_RING}|polyline|coordinate|\[(x, y|lon|lat)|\bpoints\b"
_POINT = frozenset({"point", "pt", "vertex", "vertice"})


def infer_arguments(arguments: list[dict[int | str, Value]], hints: CodeHints, contract: Contract) -> Place:
    """`arguments` holds those of each fixture, by position or keyword."""
    whole, shape = Place("", list(arguments), type), RecordShape("", list(arguments))
    whole.shapes[dict] = shape
    for key, values in _by_key(arguments).items():
        name = hints.names.get(key, f"args[{key}]") if isinstance(key, int) else key
        role = _Role(name, frozenset(words_of(name)), hints.use.at(name), hints.examples.get(name, []))
        shape.fields[key] = _ShapeInference(hints, contract).place(role, values)
    return whole


@dataclass(frozen=True)
class _Role:
    """What is known of a place besides its values."""

    name: str
    words: frozenset[str]
    use: Use
    declared: list[Value]  # examples of the annotated type
    listed: bool = False  # it holds the items of a collection
    repeated: bool = False  # it lies somewhere in one

    def of_items(self, name: str, use: Use, declared: list[Value]) -> "_Role":
        """Items go by their collection's words too, as "marks" are from 0 to 10."""
        return _Role(name, self.words | words_of(" ".join(use.names)), use, declared, True, True)

    def of_field(self, key: Value, declared: list[Value], names: Sequence[str]) -> "_Role":
        use = self.use.at(key, ITEM, AT)
        own = self.use.at(key).names
        name = own[0] if own and not self.repeated else f"{self.name}[{key!r}]"
        words = words_of(" ".join([*use.names, *names, key if isinstance(key, str) else ""]))
        return _Role(name, frozenset(words), use, declared, repeated=self.repeated)


class _ShapeInference:
    """Infers the places of one argument."""

    def __init__(self, hints: CodeHints, contract: Contract) -> None:
        self._hints, self._contract = hints, contract
        self._trees: dict[Value, RecordShape] = {}  # a tree's nodes share one shape at every depth

    def place(self, role: _Role, values: list[Value]) -> Place:
        values = values or role.declared or self._guessed_items()
        if None in role.declared:
            values = [*values, None]
        key = "type" if all(map(_is_geometry, values)) else _tag_key(values) if role.listed else None
        tag_of = _type_of if key is None else partial(_tag_of, key)
        place = Place(role.name, values, tag_of)
        for tag, group in _grouped(values, tag_of).items():
            alike = [example for example in role.declared if _type_of(example) == _type_of(group[0])]
            shape = place.shapes[tag] = self._shape(replace(role, declared=alike), group, key)
            shape.words, shape.use, shape.is_listed = shape.words | role.words, role.use, role.listed
            if key is not None and isinstance(shape, RecordShape):
                # A record keeps its tag, since its other fields depend on it.
                tags = [group[0][key]]
                shape.fields[key] = Place(role.name, tags, type)
                shape.fields[key].shapes[str] = Shape(role.name, tags)
        return place

    def _guessed_items(self) -> list[Value]:
        """For a list that is always empty: plain values, and rows as wide as the code takes apart."""
        plain: list[Value] = ["a", "b", "ab"] if self._hints.characters else [0, 1, 2]
        width = min(self._hints.widths, default=0)
        return plain + [list(range(first, first + width)) for first in (0, 1, 3) if width]

    def _shape(self, role: _Role, values: list[Value], key: Value) -> Shape:
        first, name = values[0], role.name
        if is_number(first):
            return NumberShape(name, values, self._hints)
        if type(first) is str:
            is_election = self._contract.mentions(_ELECTION) or re.search(_ELECTION, " ".join(role.words))
            if is_election and (ranking := RankingShape.find(name, values, self._hints.strings)):
                return self._collection(ranking, replace(role, declared=[]))
            return TextShape(name, values, self._hints)
        if base_type(first) not in _CONTAINERS:
            return Shape(name, [False, True] if type(first) is bool else values)
        if key is not None:
            return self._record(RecordShape(name, values), replace(role, declared=[]))
        outline = _outline(first)
        if outline and all(_outline(value) == outline for value in values):
            if outline in self._trees:
                return self._trees[outline]
            nodes = [node for value in values for node in _tree_nodes(value, outline, 1)]
            if max(level for _, level in nodes) >= _TREE_LEVELS:
                self._trees[outline] = RecordShape(name, [node for node, _ in nodes])
                return self._record(self._trees[outline], replace(role, declared=[], repeated=True))
        path = self._path(role, values)
        if not (path and path.is_ring) and self._are_records(values, role):
            return self._record(RecordShape(name, values), role)
        return self._collection(path or CollectionShape(name, values), role)

    def _collection(self, shape: CollectionShape, role: _Role) -> CollectionShape:
        items, examples = (
            [item for value in values for item in shape.items(value)]
            for values in (shape.seen, role.declared)
        )
        if base_type(shape.seen[0]) is dict:
            shape.item = self._pairs(role, items or examples or [("a", 0), ("b", 1)], examples)
            return shape
        index = next((letter for letter in "ij" if f"[{letter}]" not in role.name), "k")
        item = role.of_items(f"{role.name}[{index}]", role.use.at(*role.use.parts), examples)
        if isinstance(shape, PathShape):
            item = replace(item, words=item.words | _POINT, use=replace(item.use, facts={"has fields"}))
        shape.item = self.place(item, items)
        return shape

    def _path(self, role: _Role, values: list[Value]) -> PathShape | None:
        """Pairs of numbers may as well be spans or links, so it takes a closed ring or a telling word."""
        points = [point for value in values for point in items_of(value)]
        if base_type(values[0]) not in (list, tuple) or not points or not all(map(_is_point, points)):
            return None
        shape = PathShape(role.name, values)
        closed = sum(len(value) > 3 and is_closed(value) for value in values)
        words = " ".join(role.words | words_of(" ".join(role.use.names)))
        use = role.use.at(*role.use.parts)
        fields = use.at(*use.parts)
        shape.is_ring = 2 * closed > len(values) or bool(re.search(_RING, words))
        if shape.is_ring or re.search(_LINE, words) or {"x", "y"} <= words_of(" ".join(fields.names)):
            pass
        elif "is an index" in fields.facts or role.words & LINKS or not self._contract.says(_SPATIAL):
            return None
        shape.is_ring |= self._contract.says(_RING) and all(len(value) > 2 for value in values)
        return shape if len({len(point) for point in points}) == 1 else None

    def _record(self, shape: RecordShape, role: _Role) -> RecordShape:
        examples, columns = _by_key(role.declared), _by_key(shape.seen)
        in_contract = list(self._contract.field_names(len(columns)))
        is_point = shape.is_point = all(map(_is_point, shape.seen)) and bool(role.words & _POINT)
        for key, values in columns.items():
            names = [listed[key] for listed in in_contract if key in range(len(listed))]
            field = role.of_field(key, examples.get(key, []), [*names, "coordinate"] if is_point else names)
            shape.fields[key] = self.place(field, values)
            if is_point and isinstance(number := shape.fields[key].usual_shape, NumberShape):
                number.is_coordinate = key in (0, 1)
            if len(values) < len(shape.seen):
                shape.optional.append(key)
        return shape

    def _pairs(self, role: _Role, pairs: list[Value], declared: list[Value]) -> Place:
        """The items of a dict that is a table, and not a record."""
        name = role.name
        place, shape = Place(f"{name}.items()", pairs, type), RecordShape(f"{name}.items()", pairs)
        place.shapes[tuple] = shape
        for index, (part, step) in enumerate((("keys", ITEM), ("values", AT))):
            values, examples = ([pair[index] for pair in some] for some in (pairs, declared))
            field = role.of_items(f"{name}.{part}()", role.use.at(step), examples)
            shape.fields[index] = self.place(replace(field, listed=False), values)
        return place

    def _are_records(self, values: list[Value], role: _Role) -> bool:
        first = values[0]
        if isinstance(first, set | frozenset):
            return False
        columns = _by_key(values)
        mixed = len({_kind(column) for column in columns.values()}) > 1
        if isinstance(first, dict):
            named = any(
                key in self._hints.strings and 2 * len(column) > len(values)
                for key, column in columns.items()
            )
            return named or (
                mixed and len(values) > 1 and all(value.keys() == first.keys() for value in values)
            )
        if not 0 < len(first) <= _WIDEST_RECORD or any(len(value) != len(first) for value in values):
            return False
        if mixed or any(len(example) != len(first) for example in role.declared):
            return mixed
        # That all the fixtures have two spans is chance, where the code goes through them.
        is_pair = role.listed and len(first) == 2 and _is_point(first)
        if "iterated" in role.use.facts and not is_pair and not role.use.parts.keys() >= set(columns):
            return False
        row = role.listed and 1 < len(first) <= _WIDEST_ROW
        return (
            row
            or isinstance(first, tuple)
            or "has fields" in role.use.facts
            or len(first) in self._hints.widths
        )


def _is_point(value: Value) -> bool:
    return base_type(value) in (list, tuple) and len(value) in (2, 3) and all(map(is_number, value))


def _is_geometry(value: Value) -> bool:
    """A project's shape, as its GeoJSON mapping."""
    return isinstance(value, Typed) and isinstance(value, dict) and value.keys() == {"type", "coordinates"}


def _type_of(value: Value) -> Value:
    return "number" if is_number(value) else type(value)


def _kind(values: Sequence[Value]) -> Value:
    """The type of the first value that shows one, with that of its items."""
    shown = [value for value in values if value is not None]
    if not shown:
        return None
    items = [item for value in shown if base_type(value) in (list, tuple) for item in value]
    return _type_of(shown[0]), _kind(items)


def _grouped(values: list[Value], tag_of: Callable[[Value], Value]) -> dict[Value, list[Value]]:
    groups = defaultdict(list)
    for value in values:
        groups[tag_of(value)].append(value)
    return groups


def _by_key(records: Sequence[Value]) -> dict[Value, list[Value]]:
    columns = defaultdict(list)
    for record in records:
        for key, item in fields_of(record):
            columns[key].append(item)
    return columns


def _tag_key(values: list[Value]) -> Value:
    """The index or key whose word says what the rest of a record holds: ["put", 1, 2] or ["get", 1]."""
    if len({type(value) for value in values}) > 1 or type(values[0]) not in (list, tuple, dict):
        return None
    for key in values[0] if isinstance(values[0], dict) else [0]:
        groups = _grouped(values, partial(_tag_of, key))
        if None in groups or not 2 <= len(groups) <= len(values) / 2:
            continue
        layouts = [{frozenset(dict(fields_of(value))) for value in group} for group in groups.values()]
        kinds = {
            frozenset((at, _kind(column)) for at, column in _by_key(group).items())
            for group in groups.values()
        }
        if len(kinds) > 1 and all(len(layout) == 1 for layout in layouts):
            return key
    return None


def _tag_of(key: Value, record: Value) -> Value:
    try:
        return (type(record), record[key]) if type(record[key]) is str else None
    except (LookupError, TypeError):
        return None


def _outline(value: Value) -> Value:
    """What the nodes of one tree have in common: their keys, or their length and a label in front."""
    if type(value) is dict:
        return frozenset(value)
    if type(value) in (list, tuple) and len(value) > 1 and type(value[0]) in (int, float, str):
        return type(value), len(value), _type_of(value[0])
    return None


def _tree_nodes(value: Value, outline: Value, level: int) -> Iterator[tuple[Value, int]]:
    if _outline(value) == outline:
        yield value, level
        level += 1
    if type(value) in (list, tuple, dict):
        for _, item in fields_of(value):
            yield from _tree_nodes(item, outline, level)
