"""What a picture is of: an input, the answer that it should give, and what the case says about both."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from fmgui.model.fixture import Call, Comparison, Part
from fmgui.model.values import NamedFields, Value
from fmgui.pictures.parts import CONTAINERS, EXPECTED, holds, members, name_of, value_at, with_containers
from fmgui.pictures.scene import Point
from fmgui.pictures.slots import Slot
from fmgui.pictures.usage import EACH, Usage

_MOST_BUNDLED, _MOST_CONTAINERS = 12, 24
_RETURNS = r"\b(?:return|output|result|answer)[^.]*"
_NAMED_FIELDS = re.compile(r"[\[(]([a-z_]\w*(?:, ?[a-z_]\w*)+)[\])]")


class Argument(NamedTuple):
    """One thing that the code is given, under the name that the code has for it."""

    part: Part
    name: str
    value: Value


@dataclass(frozen=True)
class Subject:
    """An input with all that may help to read it. Make one with `fmgui.pictures.Examples`."""

    call: Call
    expected: Value = None
    hint: str = ""  # the case's category, title and contract, in lower case
    usage: Usage = field(default_factory=Usage)
    comparison: Comparison = field(default_factory=Comparison)
    examples: Sequence["Subject"] = ()  # some of the case's fixtures, which tell a rule from a coincidence
    # Where the nodes of a graph are to stay, if this input is an edit of one that was drawn.
    node_points: Mapping[Value, Point] = field(default_factory=dict)

    def mentions(self, words: str) -> bool:
        """Whether the case's text has one of `words`, a regular expression that starts at a word."""
        return _mentions(self.hint, words)

    def returns(self, words: str) -> bool:
        """Whether the contract has one of `words` where it says what is returned."""
        said = re.findall(_RETURNS, self.hint)
        return _mentions(" ".join(said) or self.hint, words)

    def takes(self, words: str) -> bool:
        """Whether the case's text has one of `words` anywhere but where it says what is returned."""
        return _mentions(re.sub(_RETURNS, "", self.hint), words)

    @property
    def roots(self) -> list[tuple[Part, Value]]:
        """The arguments just as they are passed."""
        return [((key,), value) for key, value in (*enumerate(self.call.args), *self.call.kwargs.items())]

    @cached_property
    def arguments(self) -> list[Argument]:
        """The arguments, with any list or dict that only bundles several of them opened up."""
        return [argument for part, value in self.roots for argument in self._opened(part, value)]

    @cached_property
    def by_size(self) -> list[Argument]:
        """The arguments, the largest first. The examples count too, so that all fixtures agree."""
        subjects = self.examples or [self]
        return sorted(
            self.arguments,
            key=lambda argument: -sum(_size(value_at(example.call, argument.part)) for example in subjects),
        )

    def fit_of(self, argument: Argument, fit: float) -> float:
        """A picture of the largest argument is worth a little more than one of another."""
        lesser = any(argument.part == other.part for other in self.by_size[1:])
        return max(fit - 0.12, min(fit, 0.5)) if lesser else fit

    def sample_of(self, part: Part) -> Value:
        """The value at `part` or, where that is empty and so has no form, an example's."""
        own = value_at(self.call, part)
        others = (value_at(example.call, part) for example in self.examples)
        return own or next((other for other in others if other and type(other) is type(own)), own)

    def arguments_beside(self, drawn: Collection[Part]) -> list[Argument]:
        """Those that neither hold one of the parts `drawn`, nor lie in one."""
        holders = with_containers(drawn)
        return [
            argument
            for argument in self.arguments
            if argument.part not in holders and with_containers([argument.part]).isdisjoint(drawn)
        ]

    def slot(self, part: Part) -> Slot:
        """The slot of a part of the input, or of the answer."""
        slot = self._root_slots[part[0]]
        for key in part[1:]:
            slot = slot.child(key)
        return slot

    @cached_property
    def _root_slots(self) -> dict[Value, Slot]:
        subjects = [self, *self.examples]
        slots = {
            part[0]: Slot(self.usage, part, (value_at(subject.call, part) for subject in subjects))
            for part, _ in self.roots
        }
        return slots | {None: Slot(Usage(), EXPECTED, (subject.expected for subject in subjects))}

    @cached_property
    def containers(self) -> list[tuple[Part, Value]]:
        """The lists and dicts that are arguments or fields, outermost first.

        One member of a collection is left out: a picture of it would pass for a picture of the whole.
        """
        found = [(part, value) for part, value in self.roots if isinstance(value, CONTAINERS)]
        for part, value in found:
            unread = not self.usage and len(part) == 1 and len(value) <= 3
            if len(found) < _MOST_CONTAINERS and (unread or self.slot(part).is_record):
                inner = islice(members(value), _MOST_CONTAINERS)
                found += [((*part, key), member) for key, member in inner if isinstance(member, CONTAINERS)]
        return found

    def listed_fields(self, count: int) -> list[tuple[str, ...]]:
        """Each list of `count` names that the contract has in brackets, but for that of the arguments."""
        listed = dict.fromkeys(tuple(re.split(", ?", text)) for text in _NAMED_FIELDS.findall(self.hint))
        bundled = tuple(argument.name.lower() for argument in self.arguments)
        return [names for names in listed if len(names) == count and names != bundled]

    def returned_fields(self, count: int) -> list[tuple[str, ...]]:
        """The same, but only where the contract says what is returned."""
        said = " ".join(re.findall(_RETURNS, self.hint))
        listed = (tuple(re.split(", ?", text)) for text in _NAMED_FIELDS.findall(said))
        return [names for names in listed if len(names) == count]

    def described_fields(self, name: str, count: int) -> tuple[str, ...]:
        """The fields that the contract gives `name`, as in "pixels are [col, row]", if any."""
        said = (
            re.finditer(rf"\b{re.escape(name.lower())}\b[\w\s:-]{{1,40}}{_NAMED_FIELDS.pattern}", self.hint)
            if name[1:]
            else ()
        )
        listed = (tuple(re.split(", ?", found[1])) for found in said)
        return next((names for names in listed if len(names) == count), ())

    def field_names(self, row: Part, count: int) -> list[str]:
        """What the code, or else the contract, calls the fields of `row`. A field with no name has ""."""
        first = self.sample_of(tuple(0 if key is EACH else key for key in row))
        if isinstance(first, NamedFields) and len(first) == count:
            return list(first._fields)
        named = [next(iter(self.usage.of(*row, index).names), "") for index in range(count)]
        use = self.usage.of(*row)
        if all(named) or (
            use.iterated and not use.has_fields and isinstance(first, CONTAINERS) and holds(first, CONTAINERS)
        ):
            return named
        holder = self.slot(tuple(0 if key is EACH else key for key in row[:-1])).name if row[1:] else ""
        described = self.described_fields(holder, count)
        fitting = [described] if described else self.listed_fields(count)
        return list(fitting[0]) if len(fitting) == 1 else named

    def holds_records(self, part: Part) -> bool:
        """Whether the code takes each member of `part` apart into fields, and never indexes one freely."""
        row = self.usage.of(*part, EACH)
        return row.has_fields and not row.indices

    def _opened(self, part: Part, value: Value) -> Iterator[Argument]:
        if self._is_bundle(part, value):
            for key, member in members(value):
                yield from self._opened((*part, key), member)
        else:
            name = part[-1] if isinstance(part[-1], str) else next(iter(self.usage.of(*part).names), "")
            if not name and isinstance(value, list | tuple) and len(value) < 4:  # it is unpacked at once
                name = ",".join(
                    variable
                    for index in range(len(value))
                    for variable in self.usage.of(*part, index).names[:1]
                )
            yield Argument(part, name or name_of(part), value)

    def _is_bundle(self, part: Part, value: Value) -> bool:
        if not (isinstance(value, CONTAINERS) and 0 < len(value) <= _MOST_BUNDLED):
            return False
        if len(part) == 1 and self.usage.of(*part).names[:1] == ["self"]:
            return True
        alone = len(part) == 1 and len(self.roots) == 1
        use = self.usage.of(*part)
        if use.has_fields or use.iterated or use.indices:
            return alone and not (use.iterated or use.indices or use.recursed)
        return alone and len({type(member) for _, member in members(value)} - {float, type(None)}) > 1


def _size(value: Value) -> float:
    """About how many values there are in `value`, judged by its first member."""
    if isinstance(value, str):
        return 1 + len(value) / 4
    if isinstance(value, CONTAINERS) and value:
        return 1 + len(value) * _size(next(iter(members(value)))[1])
    return 1.5 if isinstance(value, CONTAINERS) else 0


@lru_cache(maxsize=256)
def _mentions(hint: str, words: str) -> bool:
    return re.search(rf"\b(?:{words})", hint) is not None
