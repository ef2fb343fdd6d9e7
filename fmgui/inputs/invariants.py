"""Finds what holds in every fixture beyond its types, such as a sorted list or an index within a list.

An input that breaks one of these may be outside the contract, so each invariant can also mend an input.
"""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations, pairwise, permutations
from random import Random

from fmgui.inputs.shapes import (
    CollectionShape,
    InputPart,
    NumberShape,
    RecordShape,
    Shape,
    TextShape,
    fields_of,
    is_number,
    items_of,
)
from fmgui.model.values import Value

Columns = dict[Shape, list[InputPart]]  # the parts of one input, by shape

# With fewer different examples than this, a property is taken for chance.
_EXAMPLES = 3
_MOST_CODES, _USES_OF_A_CODE = 4, 5
_MOST_RELATED = 24  # shapes; relations are sought between each pair
_LINKS = re.compile(r"(?<![a-z])(edges|arcs|links|deps|dependenc|prereq|graph|dag\b)", re.IGNORECASE)
_SAME_CLASS = ("[a-z]", "[A-Z]", "[0-9]")


def by_shape(parts: Sequence[InputPart]) -> Columns:
    columns = defaultdict(list)
    for part in parts:
        columns[part.shape].append(part)
    return columns


@dataclass(eq=False)
class Invariant:
    """Something true of every value of one shape, in every fixture."""

    shape: Shape
    breach: str  # says how an input breaks it, after the name of the place
    holds: Callable[..., bool]
    fix: Callable[..., Value] | None = None  # without one, a fixture's value is put in
    # For a relation: what `holds` and `fix` are given beside the value, from the rest of the input.
    other: Callable[[Columns], Value] | None = None
    anchor: Shape | None = None  # for equal lengths: the shape whose length the others follow
    firm: bool = False  # no input is made that breaks it

    def offenders(self, columns: Columns) -> list[InputPart]:
        parts = columns.get(self.shape, ())
        rest = [self.other(columns)] if self.other and parts else []
        try:
            return [part for part in parts if not self.holds(part.value, *rest)]
        except (TypeError, LookupError):  # such as sorting a list that holds None
            return list(parts)

    def mend(self, offenders: list[InputPart], columns: Columns, rng: Random) -> None:
        for part in reversed(offenders):
            value = rng.choice(self.shape.seen)
            if self.fix:
                with suppress(TypeError, LookupError, ValueError):
                    value = (
                        self.fix(part.value, self.other(columns), rng) if self.other else self.fix(part.value)
                    )
            part.set(value)

    def __str__(self) -> str:
        return f"`{self.shape.name}` {self.breach}" if self.shape.name else self.breach


def find_invariants(fixtures: Sequence[Columns]) -> list[Invariant]:
    """In the order in which to mend them: lengths first, and order last."""
    shapes = list(dict.fromkeys(shape for columns in fixtures for shape in columns))

    def kept(invariant: Invariant) -> bool:
        return not any(invariant.offenders(columns) for columns in fixtures)

    own = [each for shape in shapes for each in _of_one_shape(shape) if kept(each)]
    related = shapes[:_MOST_RELATED]
    lengths = (next(filter(kept, _lengths(shape, related, fixtures)), None) for shape in related)
    limits = (each for shape in related for each in _limits(shape, related, fixtures) if kept(each))
    references = (each for shape in related for each in _references(shape, related, fixtures) if kept(each))
    return [*filter(None, lengths), *limits, *references, *own]


def find_ranges(fixtures: Sequence[Columns]) -> Iterator[Invariant]:
    """What the fixtures keep, mostly by chance: each number's range, list's length and text's formats."""
    for shape in dict.fromkeys(shape for columns in fixtures for shape in columns):
        if isinstance(shape, NumberShape):
            low, high = min(shape.seen), max(shape.seen)
            yield Invariant(shape, f"is below {low}", partial(operator.le, low))
            yield Invariant(shape, f"is above {high}", partial(operator.ge, high))
        elif isinstance(shape, CollectionShape):
            fewest = min(map(len, shape.seen))
            yield Invariant(shape, f"has fewer than {fewest} items", partial(_has_at_least, fewest))
        elif isinstance(shape, TextShape):
            patterns = {_pattern(r"\d+", text) for text in shape.seen}
            yield Invariant(shape, "has another format", partial(_has_pattern, r"\d+", patterns))


def _has_at_least(count: int, items: Value) -> bool:
    return len(items) >= count


def _of_one_shape(shape: Shape) -> Iterator[Invariant]:
    """What may hold, among the things that the fixtures have enough examples to show."""
    examples = list({repr(value): value for value in shape.seen}.values())
    if isinstance(shape, NumberShape):
        yield from _of_numbers(shape, examples)
    if isinstance(shape, TextShape | CollectionShape):
        yield Invariant(shape, "is empty", bool)
        if len(examples) >= _EXAMPLES and (size := len(examples[0])):
            yield Invariant(shape, f"has a length other than {size}", lambda value: len(value) == size)
    if isinstance(shape, TextShape):
        yield from _of_texts(shape, examples)
    if isinstance(shape, CollectionShape) and isinstance(examples[0], list | tuple):
        yield from _of_lists(shape, examples)
    if isinstance(shape, RecordShape) and len(examples) >= _EXAMPLES and len(shape.fields) <= _MOST_RELATED:
        yield from _of_records(shape, examples)


def _of_numbers(shape: NumberShape, examples: list[Value]) -> Iterator[Invariant]:
    yield Invariant(shape, "is negative", lambda number: number >= 0, abs)
    if len(examples) >= _EXAMPLES:
        yield Invariant(shape, "is zero", bool)
    # A few numbers used again and again are codes, as in a grid of 0 and 1.
    if len(examples) <= min(_MOST_CODES, len(shape.seen) / _USES_OF_A_CODE):
        yield Invariant(shape, f"is none of {sorted(examples)}", examples.__contains__)
    elif not shape.whole and len(examples) >= _EXAMPLES:
        yield Invariant(shape, "is above 1", lambda number: number <= 1)


def _of_texts(shape: TextShape, examples: list[str]) -> Iterator[Invariant]:
    if shape.recurs and (shape.named_in_code or len(examples) == 1):
        yield Invariant(shape, "is a word that neither they nor the code have", set(shape.words).__contains__)
        return
    alphabet = "".join(shape.alphabet)
    classes = [each for each in _SAME_CLASS if len(re.findall(each, alphabet)) > _EXAMPLES]
    allowed = re.compile(f"(?:{'|'.join([f'[{re.escape(alphabet)}]', *classes])})*+")
    yield Invariant(shape, "has another kind of character", lambda text: bool(allowed.fullmatch(text)))
    has_format = False
    for digits in (r"\d+", r"\d"):
        patterns = {_pattern(digits, text) for text in examples}
        if len(patterns) * _EXAMPLES <= len(examples):
            has_format = True
            yield Invariant(shape, "has another format", partial(_has_pattern, digits, patterns))
    # A format counts the signs already. A backtick would be taken for the start of code in a message.
    signs = re.findall(r"[^\w\s`]", examples[0]) if len(examples) >= _EXAMPLES and not has_format else ()
    for sign in sorted(set(signs)):
        times = examples[0].count(sign)
        yield Invariant(shape, f"does not have {times} of {sign!r}", partial(_has_times, sign, times))
    if any(re.search(r"[(\[{]", text) for text in examples):
        yield Invariant(shape, "has unbalanced brackets", _is_balanced)


def _pattern(digits: str, text: str) -> str:
    """Such as "9:9 a" or "99:99 a" for "10:30 pm", as `digits` matches a run of them or one."""
    return re.sub(digits, "9", re.sub(r"[^\W\d]+", "a", text))


def _has_pattern(digits: str, patterns: set[str], text: str) -> bool:
    return _pattern(digits, text) in patterns


def _has_times(sign: str, times: int, text: str) -> bool:
    return text.count(sign) == times


def _is_balanced(text: str) -> bool:
    waiting = []
    for bracket in re.findall(r"[][(){}]", text):
        if bracket in "([{":
            waiting.append(bracket)
        elif not waiting or waiting.pop() + bracket not in ("()", "[]", "{}"):
            return False
    return not waiting


def _of_lists(shape: CollectionShape, examples: list[Value]) -> Iterator[Invariant]:
    if any(len(items) > _EXAMPLES and len(set(map(repr, items))) > 2 for items in examples):
        yield Invariant(
            shape, "does not end where it starts", _is_closed, lambda ring: ring + ring[:1], firm=True
        )
    if any(len(rows) > 1 for rows in examples) and all(map(_is_square, examples)):
        yield Invariant(shape, "is not symmetric", lambda rows: _mirrored(rows) == rows, _mirrored)
        yield Invariant(shape, "has no zero diagonal", lambda rows: _hollow(rows) == rows, _hollow)
        return
    neighbours = sum(len(items) - 1 for items in examples if len(set(map(repr, items))) > 1)
    record, *others = shape.item.shapes.values()
    if not isinstance(record, RecordShape):
        if neighbours >= _EXAMPLES:
            yield from _of_order(shape, "", lambda item: item)
    elif neighbours > _EXAMPLES:
        yield Invariant(shape, "has repeats", partial(_is_distinct, repr), partial(_without_repeats, repr))
        # Tagged records may have some fields in common, such as a time.
        for key in list(record.fields)[:_MOST_RELATED]:
            if len(set(map(repr, record.fields[key].seen))) > 1:
                yield from _of_order(shape, f" by `{record.fields[key].name}`", operator.itemgetter(key))
        if not others and len(record.fields) > 1:
            yield Invariant(shape, "has ranges that overlap", partial(_are_apart, *list(record.fields)[:2]))
            yield from _of_links(shape, record)


def _of_links(shape: Shape, record: RecordShape) -> Iterator[Invariant]:
    """Records whose first two fields name things of one kind, such as tasks that wait for each other."""
    ends = list(record.fields)[:2]
    tails, heads = (record.fields[key].seen for key in ends)
    types = {type(each) for each in (*tails, *heads)}
    # Pairs of numbers may as well be points or spans, and those that always rise have an invariant already.
    are_numbered = types == {int} and _LINKS.search(shape.name) and any(map(operator.gt, tails, heads))
    if (types == {str} or are_numbered) and set(tails) & set(heads):
        without_cycles = partial(_without_cycles, *ends)
        yield Invariant(shape, "has a cycle", partial(_is_unchanged_by, without_cycles), without_cycles)


def _without_cycles(tail: Value, head: Value, links: Value) -> Value:
    kept = []
    reached: dict[Value, set[Value]] = defaultdict(set)
    for link in links:
        start, onward = link[tail], {link[head], *reached[link[head]]}
        if start not in onward:
            kept.append(link)
            for known in (reached[start], *(each for each in reached.values() if start in each)):
                known |= onward
    return type(links)(kept)


def _of_order(shape: Shape, by: str, key: Callable[[Value], Value]) -> Iterator[Invariant]:
    yield Invariant(
        shape,
        f"has repeats{by.replace(' by', ' in', 1)}",
        partial(_is_distinct, key),
        partial(_without_repeats, key),
    )
    for order, descending in (("sorted", False), ("in falling order", True)):
        put_in_order = partial(_sorted, key, descending)
        yield Invariant(shape, f"is not {order}{by}", partial(_is_unchanged_by, put_in_order), put_in_order)


def _are_apart(start: Value, end: Value, ranges: Value) -> bool:
    return all(one[start] <= one[end] <= other[start] for one, other in pairwise(ranges))


def _is_closed(items: Value) -> bool:
    return len(items) > _EXAMPLES and bool(items[0] == items[-1])


def _is_square(rows: Value) -> bool:
    return all(isinstance(row, list | tuple) and len(row) == len(rows) for row in rows)


def _mirrored(rows: Value) -> Value:
    indices = range(len(rows))
    return type(rows)(type(rows[i])(rows[min(i, j)][max(i, j)] for j in indices) for i in indices)


def _hollow(rows: Value) -> Value:
    return type(rows)(type(row)((*row[:i], type(row[i])(0), *row[i + 1 :])) for i, row in enumerate(rows))


def _is_distinct(key: Callable[[Value], Value], items: Value) -> bool:
    return len({repr(key(item)) for item in items}) == len(items)


def _without_repeats(key: Callable[[Value], Value], items: Value) -> Value:
    return type(items)({repr(key(item)): item for item in items}.values())


def _sorted(key: Callable[[Value], Value], descending: bool, items: Value) -> Value:
    return type(items)(sorted(items, key=key, reverse=descending))


def _is_unchanged_by(change: Callable[[Value], Value], value: Value) -> bool:
    return bool(change(value) == value)


def _of_records(shape: RecordShape, examples: list[Value]) -> Iterator[Invariant]:
    """Two fields that draw on the same values may be a range's ends, or never equal."""
    seen = {key: set(place.seen) for key, place in shape.fields.items() if all(map(is_number, place.seen))}
    for low, high in permutations(seen, 2):
        # The starts of a lone pair, such as opening hours, may all lie some way below its ends.
        reach = max(seen[low]) * (2 if len(shape.fields) == 2 and shape.name and max(seen[low]) > 0 else 1)
        if reach >= min(seen[high]) and min(len(seen[low]), len(seen[high])) > 1:
            breach = f"`{shape.fields[low].name}` is above `{shape.fields[high].name}`"
            swapped = partial(_swapped, shape, low, high)
            yield _FieldInvariant(shape, breach, partial(_fields_are, operator.le, low, high), swapped)
            if len(shape.fields) == 2 and seen[low].isdisjoint(seen[high]):
                yield _never_equal(shape, low, high)
    seen |= {
        key: set(place.seen) for key, place in shape.fields.items() if all(type(v) is str for v in place.seen)
    }
    for one, other in combinations(seen, 2):
        if not seen[one].isdisjoint(seen[other]):
            yield _never_equal(shape, one, other)


def _never_equal(shape: RecordShape, one: Value, other: Value) -> Invariant:
    breach = f"`{shape.fields[one].name}` equals `{shape.fields[other].name}`"
    return _FieldInvariant(shape, breach, partial(_fields_are, operator.ne, one, other))


class _FieldInvariant(Invariant):
    """Its `breach` names the two fields itself."""

    def __str__(self) -> str:
        return self.breach


def _fields_are(relation: Callable[[Value, Value], bool], one: Value, other: Value, record: Value) -> bool:
    return relation(record[one], record[other])


def _swapped(shape: RecordShape, one: Value, other: Value, record: Value) -> Value:
    fields = dict(fields_of(record))
    fields[one], fields[other] = fields[other], fields[one]
    return shape.rebuilt(record, list(fields.values()))


def _size(shape: Shape, columns: Columns) -> Value:
    """The length of the first list or text of `shape` in an input, or the first number. None without any."""
    if not (parts := columns.get(shape)):
        return None
    return parts[0].value if isinstance(shape, NumberShape) else len(parts[0].value)


def _sizes(shape: Shape, fixtures: Sequence[Columns]) -> int:
    """How many different sizes it has."""
    return len({_size(shape, columns) for columns in fixtures} - {None})


def _recurs(shape: Shape, fixtures: Sequence[Columns]) -> bool:
    """Whether one input can hold several values of `shape`."""
    return any(len(columns.get(shape, ())) > 1 for columns in fixtures)


def _lengths(shape: Shape, shapes: list[Shape], fixtures: Sequence[Columns]) -> Iterator[Invariant]:
    """Parallel lists, and the rows of a square or a rectangle."""
    if not isinstance(shape, TextShape | CollectionShape):
        return
    rows = _recurs(shape, fixtures)
    for anchor in shapes[: shapes.index(shape) + 1]:
        if not isinstance(anchor, TextShape | CollectionShape) or (anchor is shape and not rows):
            continue
        # Short names are often as long as something else by chance.
        needed = _EXAMPLES if isinstance(shape, TextShape) and anchor is not shape else 2
        if _sizes(shape, [columns for columns in fixtures if anchor in columns]) >= needed:
            breach = "differ in length" if anchor is shape else f"is not as long as `{anchor.name}`"
            fix, length = partial(_resized, shape), partial(_size, anchor)
            yield Invariant(shape, breach, _has_length, fix, length, anchor, firm=rows)


def _has_length(value: Value, size: int | None) -> bool:
    return size is None or len(value) == size


def _resized(shape: Shape, value: Value, size: int, rng: Random) -> Value:
    if isinstance(shape, CollectionShape):
        more = [shape.item.make(rng, 2) for _ in range(size - len(value))]
        return shape.rebuilt(value, items_of(value)[:size] + more)
    return value[:size] + "".join(rng.choices("".join(shape.seen), k=size - len(value)))


def _limits(shape: Shape, shapes: list[Shape], fixtures: Sequence[Columns]) -> Iterator[Invariant]:
    """An index within a list or below a count, or a count that is a list's length."""
    if not (isinstance(shape, NumberShape) and shape.whole and min(shape.seen) >= -1):
        return
    for limit in shapes:
        sized = isinstance(limit, TextShape | CollectionShape)
        # Two lone numbers are fields of a record, and compared there.
        counts = isinstance(limit, NumberShape) and _recurs(shape, fixtures) and not _recurs(limit, fixtures)
        if not (sized or counts) or _sizes(limit, fixtures) < 2:
            continue
        # How far the largest is below the limit, in each fixture. A real limit is often nearly reached.
        gaps = [
            _size(limit, columns) - max(_values(shape, columns))
            for columns in fixtures
            if shape in columns and limit in columns
        ]
        near = sum(gap <= 2 for gap in gaps)
        if len(gaps) < _EXAMPLES or min(gaps) < 0 or near < max(2, len(gaps) / _EXAMPLES):
            continue
        least = min(*gaps, 1)
        name, size = f"the length of `{limit.name}`" if sized else f"`{limit.name}`", partial(_size, limit)
        if sized and not any(gaps):
            yield Invariant(shape, f"is not {name}", operator.eq, lambda _number, size, _rng: size, size)
        else:
            breach = f"is not below {name}" if least else f"is above {name}"
            yield Invariant(shape, breach, partial(_is_within, least), partial(_number_within, least), size)


def _is_within(gap: int, number: int, size: int | None) -> bool:
    return size is None or number <= size - gap


def _number_within(gap: int, _number: int, size: int, rng: Random) -> int:
    return rng.randint(0, size - gap)


def _references(shape: Shape, shapes: list[Shape], fixtures: Sequence[Columns]) -> Iterator[Invariant]:
    """A name or number that is always among the ids listed elsewhere in the same input."""
    if not isinstance(shape, TextShape | NumberShape) or sum(shape in each for each in fixtures) < _EXAMPLES:
        return
    for target in shapes:
        if target is not shape and type(target) is type(shape):
            ids = [_values(target, columns) for columns in fixtures]
            if any(len(each) > 1 for each in ids) and all(len(set(each)) == len(each) for each in ids):
                yield Invariant(
                    shape,
                    f"is not among `{target.name}`",
                    lambda value, known: value in known,
                    lambda _value, known, rng: rng.choice(known),
                    partial(_values, target),
                )


def _values(shape: Shape, columns: Columns) -> list[Value]:
    return [part.value for part in columns.get(shape, ())]
