"""What a kind tells the audit: how to make and shrink its inputs, and what the right answer is.

A kind's folder may hold `domain.py`, whose `DOMAIN` is a subclass of `Domain`, and `rules.py`, whose
`RULES` are plausible wrong rules. Both work on *subjects*: inputs in the kind's own plain form, whatever
the order, names and containers of one case's arguments.
"""

import copy
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random
from typing import ClassVar, Self

from fmgui.model.fixture import Call, Part
from fmgui.model.values import Value, identity

Subject = list[Value]  # one item a role
Role = Callable[[Value], bool]
_MAX_SLOTS = 5


@dataclass(frozen=True)
class Vote:
    """Evidence of how a case words an answer: an expected value, or what its repair returned."""

    truth: Value
    value: Value
    weight: float


@dataclass(frozen=True)
class Dialect:
    """How one case words the oracle's answers."""

    say: Callable[[Value], Value]  # raises LookupError for an answer that the case never gives
    departure: str = ""  # how its meaning departs from the usual contract, if it does
    unusual: frozenset[str] = frozenset()  # the situations that such a contract may settle in its own way


@dataclass(frozen=True)
class Restriction:
    """A limit on inputs that some contracts set. It binds where it is worded and no fixture breaks it."""

    words: str  # a pattern
    holds: Callable[[Subject], bool]


def silent_on(words: str) -> str:
    """The pattern of a contract that never mentions `words`."""
    return rf"(?s)\A(?!.*({words}))"


class Layout:
    """Where in a case's calls each role sits, and which containers it comes in."""

    def __init__(self, calls: Sequence[Call], parts: Sequence[Part]) -> None:
        self._template = calls[0]
        self._parts = parts
        self._tuples = [_tuple_depths([_slots(call)[part] for call in calls]) for part in parts]

    @classmethod
    def find(cls, calls: Sequence[Call], roles: Sequence[Role]) -> Self | None:
        """None unless the roles are all that varies from call to call."""
        for depth in (1, 2):
            slots = [{p: value for p, value in _slots(call).items() if len(p) == depth} for call in calls]
            parts = list(slots[0]) if slots else []
            if len(parts) > _MAX_SLOTS or any(each.keys() != set(parts) for each in slots):
                continue
            for chosen in permutations(parts, len(roles)):
                fitting = [
                    all(role(each[p]) for role, p in zip(roles, chosen, strict=True)) for each in slots
                ]
                rest = [part for part in parts if part not in chosen]
                if (
                    2 * sum(fitting) > len(slots)
                    and len({identity([s[p] for p in rest]) for s in slots}) == 1
                ):
                    return cls(calls, chosen)
        return None

    def take(self, call: Call) -> list[Value]:
        slots = _slots(call)
        return [slots.get(part) for part in self._parts]

    def put(self, values: Sequence[Value]) -> Call:
        top: dict[Value, Value] = {**dict(enumerate(self._template.args)), **self._template.kwargs}
        for part, value, tuples in zip(self._parts, values, self._tuples, strict=True):
            top = _replaced(top, part, _dressed(value, tuples))
        args = tuple(top.pop(place) for place in range(len(self._template.args)))
        return Call(args, top)


def _slots(call: Call) -> dict[Part, Value]:
    """The arguments and, where a single one packs several, its items."""
    slots: dict[Part, Value] = {(key,): value for key, value in (*enumerate(call.args), *call.kwargs.items())}
    if len(slots) == 1:
        [(part, only)] = slots.items()
        if isinstance(only, dict | list | tuple):
            items = only.items() if isinstance(only, dict) else enumerate(only)
            slots.update({(*part, key): value for key, value in items})
    return slots


def _replaced(container: Value, part: Part, value: Value) -> Value:
    changed = list(container) if isinstance(container, tuple) else copy.copy(container)
    key: Value = part[0]
    changed[key] = _replaced(container[key], part[1:], value) if part[1:] else value
    return type(container)(changed)


def _tuple_depths(values: list[Value]) -> list[bool]:
    depths = []
    while values := [value for value in values if is_sequence(value)][:50]:
        depths.append(all(isinstance(value, tuple) for value in values))
        values = [item for value in values for item in value]
    return depths


def _dressed(value: Value, tuples: Sequence[bool]) -> Value:
    if not (any(tuples) and is_sequence(value)):
        return value
    items = [_dressed(item, tuples[1:]) for item in value]
    return tuple(items) if tuples[0] else items


def is_sequence(value: Value) -> bool:
    return isinstance(value, list | tuple)


def elect(votes: Iterable[tuple[Value, float]]) -> Value:
    """The value with the most weight. Raises LookupError where there is none, or a tie."""
    weights: dict[str, float] = defaultdict(float)
    values = {}
    for value, weight in votes:
        key = identity(value)
        weights[key] += weight
        values[key] = value
    first, *others = sorted(weights, key=weights.__getitem__, reverse=True) or [""]
    if others and weights[first] - weights[others[0]] < 1e-9:
        raise LookupError("a tie")
    return values[first]


def without_each(items: Sequence[Value]) -> Iterator[list[Value]]:
    """`items` less each half, then less each one."""
    if len(items) > 3:
        yield list(items[: len(items) // 2])
        yield list(items[len(items) // 2 :])
    for place in range(len(items)):
        yield [*items[:place], *items[place + 1 :]]


class Domain(ABC):
    """One kind's inputs and oracle, fitted to one case's arguments."""

    oracle_name: ClassVar[str]
    normal_form_name: ClassVar[str]  # completes "no input is new ..."
    # Patterns for a contract's words: those of the oracle's own contract, and those of a look-alike's.
    affirming: ClassVar[str]
    objecting: ClassVar[str]
    roles: ClassVar[Sequence[Role]]
    restrictions: ClassVar[Sequence[Restriction]] = ()

    def __init__(self, layout: Layout, calls: Sequence[Call], contract: str) -> None:
        self.layout = layout
        self._read: dict[str, Subject | None] = {}
        subjects = [subject for call in calls if (subject := self.read(call)) is not None]
        self._binding = [
            restriction.holds
            for restriction in self.restrictions
            if re.search(restriction.words, contract, re.I) and all(map(restriction.holds, subjects))
        ]

    @classmethod
    def learn(cls, calls: Sequence[Call], contract: str) -> Self | None:
        layout = Layout.find(calls, cls.roles)
        return cls(layout, calls, contract) if layout else None

    def subject_of(self, call: Call) -> Subject | None:
        """None for an input of another shape."""
        values = self.layout.take(call)
        fits = all(role(value) for role, value in zip(self.roles, values, strict=True))
        return self.from_arguments(values) if fits else None

    def read(self, call: Call) -> Subject | None:
        """None also for an input that the oracle has no answer for."""
        if call.key not in self._read:
            subject = self.subject_of(call)
            self._read[call.key] = subject if subject and self.is_valid(subject) else None
        return self._read[call.key]

    def write(self, subject: Subject) -> Call:
        return self.layout.put(self.to_arguments(subject))

    def keeps_contract(self, subject: Subject) -> bool:
        return self.is_valid(subject) and all(holds(subject) for holds in self._binding)

    @abstractmethod
    def from_arguments(self, values: list[Value]) -> Subject: ...

    def to_arguments(self, subject: Subject) -> list[Value]:
        return subject

    @abstractmethod
    def is_valid(self, subject: Subject) -> bool: ...

    @abstractmethod
    def ordinary(self, rng: Random) -> Subject:
        """A small input. Those that do not keep the contract are thrown away."""

    @abstractmethod
    def extreme(self, rng: Random, magnitude: int) -> Subject:
        """A large or near-degenerate input, with numbers up to about `magnitude`."""

    @abstractmethod
    def smaller(self, subject: Subject) -> Iterator[Subject]:
        """Simpler inputs, boldest first."""

    @abstractmethod
    def normal_form(self, subject: Subject) -> Hashable:
        """Equal for inputs that test the same thing."""

    @abstractmethod
    def truth(self, subject: Subject) -> Value:
        """The oracle's answer, in the form that the wrong rules give theirs."""

    @abstractmethod
    def situations(self, subject: Subject) -> frozenset[str]:
        """What `subject` is an example of, among the things that look-alike contracts settle differently."""

    @abstractmethod
    def dialect(self, votes: Sequence[Vote]) -> Dialect | None:
        """None where the answers do not look like the oracle's at all."""
