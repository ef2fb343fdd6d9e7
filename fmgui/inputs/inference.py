"""Infers the shape of each place in the arguments, from all the fixtures and the code's hints."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from fmgui.inputs.hints import CodeHints
from fmgui.inputs.shapes import (
    CollectionShape,
    NumberShape,
    Place,
    RecordShape,
    Shape,
    TextShape,
    fields_of,
    is_number,
    items_of,
)
from fmgui.model.values import Value

_CONTAINERS = (list, tuple, dict, set, frozenset)
_WIDEST_RECORD, _WIDEST_ROW = 8, 4
_TREE_LEVELS = 3


def infer_arguments(arguments: list[dict[int | str, Value]], hints: CodeHints) -> Place:
    """`arguments` holds those of each fixture, by position or keyword."""
    whole, shape = Place("", list(arguments), type), RecordShape("", list(arguments))
    whole.shapes[dict] = shape
    for key, values in _by_key(arguments).items():
        name = hints.names.get(key, f"args[{key}]") if isinstance(key, int) else key
        shape.fields[key] = _ShapeInference(hints).place(name, values, hints.examples.get(name, []))
    return whole


class _ShapeInference:
    """Infers the places of one argument. `declared` values are examples of the annotated type."""

    def __init__(self, hints: CodeHints) -> None:
        self._hints = hints
        self._trees: dict[Value, RecordShape] = {}  # a tree's nodes share one shape at every depth

    def place(self, name: str, values: list[Value], declared: list[Value], *, listed: bool = False) -> Place:
        """`listed` says that these are the items of a collection."""
        values = values or declared or self._guessed_items()
        if None in declared:
            values = [*values, None]
        key = _tag_key(values) if listed else None
        tag_of = _type_of if key is None else partial(_tag_of, key)
        place = Place(name, values, tag_of)
        for tag, group in _grouped(values, tag_of).items():
            alike = [each for each in declared if _type_of(each) == _type_of(group[0])]
            shape = place.shapes[tag] = self._shape(name, group, alike, listed, key)
            if key is not None and isinstance(shape, RecordShape):
                # A record keeps its tag, since its other fields depend on it.
                tags = [group[0][key]]
                shape.fields[key] = Place(name, tags, type)
                shape.fields[key].shapes[str] = Shape(name, tags)
        return place

    def _guessed_items(self) -> list[Value]:
        """For a list that is always empty: plain values, and rows as wide as the code takes apart."""
        plain: list[Value] = ["a", "b", "ab"] if self._hints.characters else [0, 1, 2]
        width = min(self._hints.widths, default=0)
        return plain + [list(range(first, first + width)) for first in (0, 1, 3) if width]

    def _shape(
        self, name: str, values: list[Value], declared: list[Value], listed: bool, key: Value
    ) -> Shape:
        first = values[0]
        if is_number(first):
            return NumberShape(name, values, self._hints)
        if type(first) is str:
            return TextShape(name, values, self._hints)
        if type(first) not in _CONTAINERS:
            return Shape(name, [False, True] if type(first) is bool else values)
        if key is not None:
            return self._record(RecordShape(name, values), [])
        outline = _outline(first)
        if outline and all(_outline(each) == outline for each in values):
            if outline in self._trees:
                return self._trees[outline]
            nodes = [node for value in values for node in _tree_nodes(value, outline, 1)]
            if max(level for _, level in nodes) >= _TREE_LEVELS:
                self._trees[outline] = RecordShape(name, [node for node, _ in nodes])
                return self._record(self._trees[outline], [])
        if self._are_records(values, declared, listed):
            return self._record(RecordShape(name, values), declared)
        shape = CollectionShape(name, values)
        items, examples = ([item for each in some for item in items_of(each)] for some in (values, declared))
        if type(first) is dict:
            shape.item = self._pairs(name, items or examples or [("a", 0), ("b", 1)], examples)
        else:
            index = next((letter for letter in "ij" if f"[{letter}]" not in name), "k")
            shape.item = self.place(f"{name}[{index}]", items, examples, listed=True)
        return shape

    def _record(self, shape: RecordShape, declared: list[Value]) -> RecordShape:
        examples = _by_key(declared)
        for key, values in _by_key(shape.seen).items():
            shape.fields[key] = self.place(f"{shape.name}[{key!r}]", values, examples.get(key, []))
            if len(values) < len(shape.seen):
                shape.optional.append(key)
        return shape

    def _pairs(self, name: str, pairs: list[Value], declared: list[Value]) -> Place:
        """The items of a dict that is a table, and not a record."""
        place, shape = Place(f"{name}.items()", pairs, type), RecordShape(f"{name}.items()", pairs)
        place.shapes[tuple] = shape
        for index, part in enumerate(("keys", "values")):
            values, examples = ([pair[index] for pair in some] for some in (pairs, declared))
            shape.fields[index] = self.place(f"{name}.{part}()", values, examples)
        return place

    def _are_records(self, values: list[Value], declared: list[Value], listed: bool) -> bool:
        first = values[0]
        if isinstance(first, set | frozenset):
            return False
        columns = _by_key(values)
        mixed = len({_kind(column) for column in columns.values()}) > 1
        if isinstance(first, dict):
            named = any(
                key in self._hints.strings and 2 * len(each) > len(values) for key, each in columns.items()
            )
            return named or (
                mixed and len(values) > 1 and all(each.keys() == first.keys() for each in values)
            )
        if not 0 < len(first) <= _WIDEST_RECORD or any(len(each) != len(first) for each in values):
            return False
        if mixed or any(len(each) != len(first) for each in declared):
            return mixed
        row = listed and 1 < len(first) <= _WIDEST_ROW
        return row or isinstance(first, tuple) or len(first) in self._hints.widths


def _type_of(value: Value) -> Value:
    return "number" if is_number(value) else type(value)


def _kind(values: Sequence[Value]) -> Value:
    """The type of the first value that shows one, with that of its items."""
    shown = [value for value in values if value is not None]
    if not shown:
        return None
    items = [item for value in shown if type(value) in (list, tuple) for item in value]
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
            frozenset((at, _kind(each)) for at, each in _by_key(group).items()) for group in groups.values()
        }
        if len(kinds) > 1 and all(len(each) == 1 for each in layouts):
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
