"""The types that an input is built from. Each can make a new value, vary one, and list simpler ones."""

from __future__ import annotations

import math
import re
import weakref
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from fmgui.inputs.hints import CodeHints, Use
from fmgui.inputs.pool import without_each
from fmgui.model.values import Typed, Value

_TOKEN = re.compile(r"\d{1,18}|[^\W\d]+|.", re.DOTALL)
_QUANTITIES = {
    "vote", "count", "score", "weight", "tally", "tallie", "total", "population", "seat", "amount", "price",
    "cost", "qty", "quantity", "height", "elevation", "area", "size",
}  # fmt: skip
_ODD_CHARACTERS = " \t\nA0-.,_é"


class Place:
    """One place in the arguments, such as "the second item of each pair in `edges`", with its shapes."""

    def __init__(self, name: str, seen: list[Value], tag_of: Callable[[Value], Hashable]) -> None:
        self.name = name  # such as edges[i][1]
        self.seen = seen  # in the fixtures
        self.shapes: dict[Hashable, Shape] = {}  # several where it may be None, or holds tagged records
        self._tag_of = tag_of
        self.shortest = min(seen, key=lambda value: len(repr(value)))

    @cached_property
    def usual_shape(self) -> Shape:
        """The one that the fixtures have most."""
        return max(self.shapes.values(), key=lambda shape: len(shape.seen))

    @property
    def words(self) -> set[str]:
        return self.usual_shape.words

    def shape_of(self, value: Value) -> Shape:
        shape = self.shapes.get(self._tag_of(value))
        return shape if shape and shape.accepts(value) else Shape(self.name, [value])

    def make(self, rng: Random, size: int) -> Value:
        """`size` is about the most items in a list. It falls with depth, so that a tree ends."""
        if size < 0:
            return self.shortest
        usual = self.shape_of(rng.choice(self.seen))
        return (usual if rng.random() < 0.8 else rng.choice(list(self.shapes.values()))).make(rng, size)


class Shape:
    """The values of one type at one place. This base class only picks among those seen."""

    is_point = is_coordinate = False
    is_listed = False  # its values are the items of a collection

    def __init__(self, name: str, seen: list[Value]) -> None:
        self.name, self.seen = name, seen
        self.words: set[str] = set()  # by which the code and the contract speak of it
        self.use = Use()

    @cached_property
    def examples(self) -> list[Value]:
        """Those seen, each once."""
        return list({repr(value): value for value in self.seen}.values())

    @property
    def is_quantity(self) -> bool:
        """Whether it is an amount. If the fixtures' amounts are distinct or in order, that is chance."""
        return False

    def is_called(self, pattern: str) -> bool:
        return any(re.search(pattern, word) for word in self.words)

    def length(self, value: Value) -> int:
        return len(value)

    def accepts(self, value: Value) -> bool:
        return True

    def parts(self, value: Value) -> Sequence[tuple[Place, Value]]:
        """What `value` holds, each with its place."""
        return ()

    def rebuilt(self, value: Value, parts: list[Value]) -> Value:
        """`value` with other parts."""
        return value

    def make(self, rng: Random, size: int) -> Value:
        return rng.choice(self.seen)

    def vary(self, value: Value, rng: Random) -> Value:
        """`value` with one small change."""
        return self.make(rng, 3)

    def simpler(self, value: Value) -> Iterator[Value]:
        """The largest cuts first. The parts are left to their own shapes."""
        return iter(())


class NumberShape(Shape):
    """Integers, floats or both."""

    def __init__(self, name: str, seen: list[Value], hints: CodeHints) -> None:
        super().__init__(name, seen)
        self.whole = all(type(number) is int for number in seen)
        self.constants = hints.numbers or [0]
        self._low, self._high = math.floor(min(seen)), math.ceil(max(seen))

    @property
    def is_quantity(self) -> bool:
        return not self.words.isdisjoint(_QUANTITIES)

    def make(self, rng: Random, size: int) -> Value:
        like = rng.choice(self.seen)
        chance = rng.random()
        # Small numbers are often equal, and ties are where faults hide.
        if chance < 0.35:
            return typed_as(like, rng.randint(-2 if self._low < 0 else 0, 4))
        if chance < 0.55:
            return like
        if chance < 0.8:
            return typed_as(like, rng.randint(self._low, self._high) + self._fraction(like, rng))
        return self.vary(like, rng)

    def vary(self, value: Value, rng: Random) -> Value:
        step = rng.choice((1, 0.5, 0.1, 0.01)) if type(value) is float else 1
        constant, nudge = rng.choice(self.constants), rng.choice((-step, 0, 0, step))
        choices = (
            *(value + step, value - step, value + rng.randint(-5, 5), value * 2, value // 2),
            *(constant + nudge, constant + nudge, rng.choice(self.seen) + nudge),
            rng.choice((0, -1, -value, -constant, value * 10, constant / 2)),
            # A remainder turns over at a multiple.
            (value // constant + rng.randint(0, 2)) * constant + nudge if constant > 1 else 1,
        )
        return typed_as(value, rng.choice(choices))

    def simpler(self, value: Value) -> Iterator[Value]:
        size = abs(int(value))
        sign = -1 if value < 0 else 1
        digits = 10 ** (len(str(size)) - 1)
        sizes = (
            0,
            1,
            2,
            size // 10,
            size // 2,
            digits,
            size - size % digits,
            size - size // 8,
            size - 1,
            size,
        )
        rounded = (round(value, 1), round(value, 2), 0.5) if type(value) is float else ()
        return (typed_as(value, number) for number in (-value, *(sign * size for size in sizes), *rounded))

    def _fraction(self, like: Value, rng: Random) -> float:
        return rng.choice((0, 0.5, 0.25, round(rng.random(), 2))) if type(like) is float else 0


def is_number(value: Value) -> bool:
    """An int or float that arithmetic is safe on. Others, such as NaN, are only ever copied."""
    return type(value) in (int, float) and -1e100 < value < 1e100


def base_type(value: Value) -> type:
    """For a project's value, such as an array or a Counter, the plain type that stands for it."""
    if isinstance(value, Typed):
        return list if isinstance(value, list) else dict
    return type(value)


def typed_as(like: Value, number: float) -> Value:
    """`number` with the type of `like`, and no rounding noise."""
    return round(float(number), 9) + 0.0 if type(like) is float else int(number)


class TextShape(Shape):
    """Strings: free text over an alphabet, or names that recur."""

    def __init__(self, name: str, seen: list[Value], hints: CodeHints) -> None:
        super().__init__(name, seen)
        own = set(seen)
        # With the alternatives that the code knows and no fixture tries.
        related = (group for group in hints.word_groups if own.intersection(group) - {""})
        self.vocabulary = sorted(own.union(*related))
        self.is_name = all(re.fullmatch(r"[^\W\d]\w*", text) for text in own)
        self.recurs = 2 * len(own) <= len(seen)
        in_code = own & hints.strings - {""}
        # One of a few words that mean something to the code, such as a mode.
        self.is_keyword = (self.recurs and (bool(in_code) or len(own) == 1)) or (
            self.is_name and in_code == own
        )
        self._own_characters = list("".join(seen)) or ["a", "b"]
        self._tested = hints.characters or self._own_characters
        self.alphabet = sorted({*self._own_characters, *self._tested})
        self._tokens = [token for text in self.vocabulary for token in _TOKEN.findall(text)] or ["a"]
        self._tokens += [word for group in hints.word_groups for word in group]
        numbers = [int(token) for token in self._tokens if token.isascii() and token.isdigit()]
        self._numbers = NumberShape(name, numbers or [0], hints)

    def make(self, rng: Random, size: int) -> Value:
        chance = rng.random()
        if chance < (0.8 if self.recurs else 0.15):
            return rng.choice(self.vocabulary)
        if chance < 0.4:
            return self.vary(rng.choice(self.seen), rng)
        # Drawing on just a few pieces gives runs and repeats.
        pieces = [self._character(rng) if chance < 0.8 else rng.choice(self._tokens) for _ in range(3)]
        return "".join(rng.choices(pieces, k=rng.randint(0, size + 2)))

    def vary(self, value: Value, rng: Random) -> Value:
        if self.recurs and rng.random() < 0.7:
            return rng.choice(self.vocabulary)
        if rng.random() < 0.5:
            return "".join(_vary_items(list(value), self._character(rng), list(rng.choice(self.seen)), rng))
        tokens = _TOKEN.findall(value)
        numeric = [index for index, token in enumerate(tokens) if token.isascii() and token.isdigit()]
        if numeric and rng.random() < 0.6:
            index = rng.choice(numeric)
            width = len(tokens[index]) if rng.random() < 0.5 else 1
            tokens[index] = str(abs(self._numbers.vary(int(tokens[index]), rng))).zfill(width)
            return "".join(tokens)
        return "".join(
            _vary_items(tokens, rng.choice(self._tokens), _TOKEN.findall(rng.choice(self.seen)), rng)
        )

    def simpler(self, value: Value) -> Iterator[Value]:
        if self.recurs or self.is_keyword:
            yield from sorted(self.vocabulary, key=len)[:3]
        tokens = _TOKEN.findall(value)
        yield from map("".join, without_each(tokens))
        # A word with its separator, or both of a pair of brackets.
        yield from ("".join(tokens[:index] + tokens[index + 2 :]) for index in range(len(tokens) - 1))
        for index, token in enumerate(tokens):
            plain = (
                ("0", "1", "0" * len(token))
                if token.isdigit()
                else (token[0], *"abc")
                if token.isalpha()
                else ()
            )
            yield from ("".join([*tokens[:index], piece, *tokens[index + 1 :]]) for piece in plain)
        yield from map("".join, without_each(value))

    def _character(self, rng: Random) -> str:
        chance = rng.random()
        return rng.choice(
            self._own_characters if chance < 0.6 else self._tested if chance < 0.94 else _ODD_CHARACTERS
        )


class CollectionShape(Shape):
    """A list, tuple, set or dict of any number of like items. A dict's items are its pairs."""

    item: Place

    @property
    def holds_names(self) -> bool:
        item = self.item.usual_shape
        return isinstance(item, TextShape) and item.is_name

    def items(self, value: Value) -> list[Value]:
        return items_of(value)

    def length(self, value: Value) -> int:
        return len(self.items(value))

    def parts(self, value: Value) -> Sequence[tuple[Place, Value]]:
        return [(self.item, item) for item in self.items(value)]

    def rebuilt(self, value: Value, parts: list[Value]) -> Value:
        return type(value)(parts)

    def make(self, rng: Random, size: int) -> Value:
        # The sizes of nested collections multiply.
        inner = min(size - 1, size // 2 + 1, 3)
        items = [self.item.make(rng, inner) for _ in range(rng.randint(0, size + 1))]
        return self.rebuilt(self.seen[0], items)

    def vary(self, value: Value, rng: Random) -> Value:
        other = self.items(rng.choice(self.seen))
        return self.rebuilt(value, _vary_items(self.items(value), self.item.make(rng, 2), other, rng))

    def simpler(self, value: Value) -> Iterator[Value]:
        return (self.rebuilt(value, rest) for rest in without_each(self.items(value)))


def items_of(collection: Value) -> list[Value]:
    """In an order that does not depend on the hash seed."""
    if isinstance(collection, set | frozenset):
        return sorted(collection, key=repr)
    return list(collection.items() if isinstance(collection, dict) else collection)


def _vary_items(items: list[Value], new: Value, other: list[Value], rng: Random) -> list[Value]:
    cut, elsewhere = rng.randint(0, len(items)), rng.randint(0, len(items))
    head, tail, copy = items[:cut], items[cut:], items[elsewhere : elsewhere + 1]
    choices = (
        *([*head, new, *tail], [*head, new, *tail], [*head, new, *tail[1:]], [*items, new]),
        *(head + tail[1:], head, tail, head + other[rng.randint(0, len(other)) :]),
        *(head + tail[:1] + tail, head + copy + tail, head + copy + tail[1:], items + tail),
        *(head + tail[1:2] + tail[:1] + tail[2:], items[::-1], rng.sample(items, len(items))),
    )
    return rng.choice(choices)


class RecordShape(Shape):
    """A list, tuple or dict in which each index or key has a meaning of its own."""

    def __init__(self, name: str, seen: list[Value]) -> None:
        super().__init__(name, seen)
        self.fields: dict[Hashable, Place] = {}
        self.optional: list[Hashable] = []  # keys that may be added or left out

    def accepts(self, value: Value) -> bool:
        return (
            value.keys() <= self.fields.keys() if isinstance(value, dict) else len(value) == len(self.fields)
        )

    def parts(self, value: Value) -> Sequence[tuple[Place, Value]]:
        return [(self.fields[key], item) for key, item in fields_of(value)]

    def rebuilt(self, value: Value, parts: list[Value]) -> Value:
        return type(value)(zip(value, parts, strict=True) if isinstance(value, dict) else parts)

    def make(self, rng: Random, size: int) -> Value:
        like = rng.choice(self.seen)
        # A record costs no depth, unless it holds others of its own shape.
        parts = [
            place.make(rng, size - 1 if self in place.shapes.values() else size)
            for place, _ in self.parts(like)
        ]
        return self.rebuilt(like, parts)

    def vary(self, value: Value, rng: Random) -> Value:
        if not self.optional:
            return self.make(rng, 2)
        key = rng.choice(self.optional)
        if key in value:
            return _without(value, key)
        return type(value)({**value, key: self.fields[key].make(rng, 2)})

    def simpler(self, value: Value) -> Iterator[Value]:
        return (_without(value, key) for key in self.optional if key in value)


def fields_of(record: Value) -> list[tuple[Value, Value]]:
    return list(record.items() if isinstance(record, dict) else enumerate(record))


def _without(record: dict[Value, Value], key: Hashable) -> Value:
    return type(record)((name, item) for name, item in record.items() if name != key)


@dataclass(slots=True, weakref_slot=True, eq=False)
class InputPart:
    """One value inside an input, with its shape. Changing it rebuilds all that holds it."""

    place: Place
    shape: Shape
    value: Value
    # Weak, or each of an audit's thousands of inputs would be a cycle, and wait for a full collection.
    parent: weakref.ref[InputPart] | None
    children: list[InputPart] = field(default_factory=list)
    ring: tuple[Value, ...] | None = None  # remembered, since many invariants ask for it

    def set(self, value: Value) -> None:
        """Its own children are out of date afterwards."""
        self.value, self.ring = value, None
        if self.parent and (parent := self.parent()):
            parent.set(parent.shape.rebuilt(parent.value, [child.value for child in parent.children]))

    def holders(self) -> Iterator[InputPart]:
        """The parts that it lies in, from the nearest."""
        if self.parent and (parent := self.parent()):
            yield parent
            yield from parent.holders()

    def collection(self) -> InputPart | None:
        return next((part for part in self.holders() if isinstance(part.shape, CollectionShape)), None)

    def record(self) -> InputPart | None:
        return next((part for part in self.holders() if isinstance(part.shape, RecordShape)), None)


def take_apart(place: Place, value: Value) -> list[InputPart]:
    """`value` and every part of it, the outer ones first."""
    parts = [InputPart(place, place.shape_of(value), value, None)]
    for part in parts:
        if type(part.shape) is not NumberShape and (inside := part.shape.parts(part.value)):
            parent = weakref.ref(part)
            part.children = [InputPart(at, at.shape_of(item), item, parent) for at, item in inside]
            parts += part.children
    return parts
