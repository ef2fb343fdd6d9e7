"""An argument read as rows with named fields, which is where tables, scores, events and intervals start."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.items.answers import INDEX, VALUE, Item
from fmgui.pictures.parts import CONTAINERS, SEQUENCES, brief, holds, is_name, is_real, members, value_at
from fmgui.pictures.slots import has_word
from fmgui.pictures.subject import Argument, Subject
from fmgui.pictures.usage import EACH, Use

_MOST_FIELDS = 12
_SAMPLE = 200  # rows that are looked at to tell what a field holds
_CLOCK = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d))?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*")


class Whole(Enum):
    """The keys of fields that are not inside a row."""

    KEY = auto()  # the key under which a dict holds the row
    ROW = auto()  # the row itself, where that is one plain value


class RecordRow(NamedTuple):
    """One record, with each of its fields by key."""

    part: Part
    value: Value
    fields: dict[Hashable, Value]

    def part_of(self, key: Hashable) -> Part | None:
        """None for a dict's key, which is no part of the input."""
        return None if key is Whole.KEY else self.part if key is Whole.ROW else (*self.part, key)


@dataclass(frozen=True)
class Field:
    """One column: what it is called, a sample of its values, and what the code does with them."""

    key: Hashable
    name: str
    values: list[Value]
    use: Use

    def is_called(self, words: str) -> bool:
        """Whether a word of its name is one of `words`, a regular expression."""
        return has_word(self.name, words)

    @property
    def numeric(self) -> bool:
        return all(map(is_real, self.values))

    @property
    def timed(self) -> bool:
        """It holds dates or times of day."""
        return all(isinstance(value, str) and position_of(value) is not None for value in self.values)

    @property
    def identifies(self) -> bool:
        return all(map(is_name, self.values)) and len(set(self.values)) == len(self.values)


@dataclass(frozen=True)
class Records:
    """The rows of one argument. Where it has none, the fields are those of another fixture's."""

    argument: Argument
    fields: list[Field]
    flat: bool  # each member is one value, and not a row of fields

    @cached_property
    def rows(self) -> list[RecordRow]:
        return _rows(self.argument.part, self.argument.value, flat=self.flat)

    @property
    def plain(self) -> bool:
        """It is a list of plain values."""
        return [field.key for field in self.fields] == [Whole.ROW]

    def items(self, subject: Subject) -> list[Item]:
        """The rows of the same argument of `subject`, as things that an answer can name."""
        value = value_at(subject.call, self.argument.part)
        rows = _rows(self.argument.part, value, flat=any(field.key is Whole.ROW for field in self.fields))
        naming = [field for field in self.fields if _identifies(rows, field.key) and not self.plain]
        naming.sort(key=lambda field: field.numeric and not field.is_called("id|key|no|number"))
        items = []
        for index, row in enumerate(rows):
            names = {f"field {field.key}": row.fields[field.key] for field in naming}
            names |= (
                {VALUE: [row.part[-1], row.value]}
                if isinstance(value, dict)
                else {VALUE: row.value, INDEX: index}
            )
            titled = naming and (not naming[0].numeric or naming[0].is_called("id|key|no|number"))
            label = brief(row.fields[naming[0].key]) if titled else f"row {index}"
            items.append(Item(row.part, label, names))
        return items


def all_records(subject: Subject) -> Iterator[Records]:
    """Each argument that is a list or a dict, the largest first."""
    for argument in subject.by_size:
        sample = subject.sample_of(argument.part)
        if not (isinstance(sample, CONTAINERS) and sample):
            continue
        flat = _is_flat(subject, argument.part, sample)
        rows = _rows(argument.part, sample, flat=flat, limit=_SAMPLE)
        keys = list(dict.fromkeys(key for row in rows for key in row.fields))
        if keys and len(keys) <= _MOST_FIELDS:
            fields = list(_fields(subject, argument, rows, keys))
            yield Records(argument, fields, flat)


def position_of(value: Value) -> float | None:
    """Where a number, an ISO date or a time of day lies on an axis."""
    try:
        if is_real(value):
            return float(value)
        if isinstance(value, str) and (clock := _CLOCK.fullmatch(value)):
            return sum(
                int(digits or 0) * seconds
                for digits, seconds in zip(clock.groups(), (3600, 60, 1), strict=True)
            )
        if isinstance(value, str) and _DATE.fullmatch(value):
            moment = datetime.fromisoformat(value)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        pass
    return None


def _is_flat(subject: Subject, part: Part, value: Value) -> bool:
    """Whether each member is one value, and not a row of fields."""
    rows = [row for _, row in islice(members(value), _SAMPLE)]
    if all(isinstance(row, dict) for row in rows):
        return len({key for row in rows for key in row}) > _MOST_FIELDS
    if not all(isinstance(row, SEQUENCES) for row in rows) or max(map(len, rows)) > _MOST_FIELDS:
        return True
    use = subject.usage.of(*part, EACH)
    if use.iterated and not use.has_fields and any(holds(row, CONTAINERS) for row in rows):
        return True
    return not any(rows) or (
        isinstance(value, dict) and not use.has_fields and (use.iterated or len(set(map(len, rows))) > 1)
    )


def _rows(part: Part, value: Value, *, flat: bool, limit: int | None = None) -> list[RecordRow]:
    rows = []
    for key, row in islice(members(value), limit) if isinstance(value, CONTAINERS) else ():
        fields: dict[Hashable, Value] = {Whole.KEY: key} if isinstance(value, dict) else {}
        fields |= dict(members(row)) if isinstance(row, CONTAINERS) and not flat else {Whole.ROW: row}
        rows.append(RecordRow((*part, key), row, fields))
    return rows


def _fields(
    subject: Subject, argument: Argument, rows: list[RecordRow], keys: list[Hashable]
) -> Iterator[Field]:
    row = (*argument.part, EACH)
    positional = subject.field_names(row, sum(isinstance(key, int) for key in keys))
    for key in keys:
        use = (
            Use()
            if key is Whole.KEY
            else subject.usage.of(*row)
            if key is Whole.ROW
            else subject.usage.of(*row, key)
        )
        if key is Whole.KEY:
            name = next(iter(subject.usage.of(*argument.part).indices), "")
        elif key is Whole.ROW:
            name = argument.name if isinstance(argument.value, dict) else next(iter(use.names), "")
        else:
            name = positional[key] if isinstance(key, int) and 0 <= key < len(positional) else str(key)
        yield Field(key, name, [row.fields[key] for row in rows if key in row.fields], use)


def _identifies(rows: list[RecordRow], key: Hashable) -> bool:
    values = [row.fields.get(key) for row in rows]
    return all(map(is_name, values)) and len(set(values)) == len(values)
