"""A position in the arguments, with what all of a case's fixtures hold there.

One fixture can deceive: two indices look like a point, and a ballot with one name like a word. So what a
value is gets decided for its slot, once, and holds for every fixture.
"""

import re
from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import islice

from fmgui.model.fixture import Part
from fmgui.model.values import Instance, NamedFields, Value
from fmgui.pictures.parts import CONTAINERS, follow, is_number, members
from fmgui.pictures.usage import EACH, Usage, Use

_MOST_VALUES, _MOST_MEMBERS, _MOST_FIELDS = 300, 16, 12


class Slot:
    """The members of a collection share one slot, and each field of a record has its own."""

    def __init__(self, usage: Usage, pattern: Part, values: Iterable[Value]) -> None:
        self.usage = usage
        self.pattern = pattern  # a part, with EACH for a member of a collection
        self.values = [value for value in islice(values, _MOST_VALUES) if value is not None]
        self._children: dict[Hashable, Slot] = {}

    @cached_property
    def use(self) -> Use:
        return self.usage.of(*self.pattern)

    @cached_property
    def name(self) -> str:
        """Its key, or else the variable that first holds it. It may have neither."""
        key = self.pattern[-1]
        return key if isinstance(key, str) else next(iter(self.use.names), "")

    def is_called(self, words: str) -> bool:
        return has_word(self.name, words)

    @cached_property
    def is_record(self) -> bool:
        """Whether its members are fields with a meaning each, and not many of one sort."""
        containers = [value for value in self.values if isinstance(value, CONTAINERS)]
        if any(isinstance(value, Instance | NamedFields) for value in containers):
            return True
        if self.use.iterated or self.use.indices or self.use.has_fields:
            return not (self.use.iterated or self.use.indices)
        return all(len(value) <= _MOST_FIELDS for value in containers) and any(map(_is_mixed, containers))

    def child(self, key: Hashable) -> "Slot":
        """The slot of the member at `key`."""
        return self.field(key if self.is_record else EACH)

    def field(self, key: Hashable) -> "Slot":
        """The slot of the member at exactly `key`, or of all members for EACH."""
        if key not in self._children:
            containers = (value for value in self.values if isinstance(value, CONTAINERS))
            if key is EACH:
                values = (
                    member for value in containers for _, member in islice(members(value), _MOST_MEMBERS)
                )
            else:
                values = (follow(value, (key,)) for value in containers)
            self._children[key] = Slot(self.usage, (*self.pattern, key), values)
        return self._children[key]


def has_word(name: str, words: str) -> bool:
    """Whether a word of a name such as `start_time` or `startTime` is one of `words`."""
    return any(re.fullmatch(words, word.lower()) for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name))


def _is_mixed(container: Value) -> bool:
    return len({_sort_of(member) for _, member in members(container)} - {None}) > 1


def _sort_of(value: Value) -> str | None:
    """Such as "list of list of number". None where an empty container or None leaves it open."""
    if isinstance(value, dict):
        return "dict"
    if isinstance(value, CONTAINERS):
        inner = _sort_of(value[0]) if value else None
        return inner and f"list of {inner}"
    return None if value is None else "number" if is_number(value) else type(value).__name__
