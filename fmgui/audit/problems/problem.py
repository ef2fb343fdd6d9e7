"""What the audit needs to know of a problem: how to make and shrink its inputs, and the right answer.

A problem works on *instances*: inputs in its own plain form, however one case passes them.
"""

from __future__ import annotations

import copy
import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, permutations
from random import Random
from types import ModuleType
from typing import ClassVar, Self

from fmgui.audit.problems.contract import describes, stated_bound
from fmgui.inputs import InputGenerator, largest_number
from fmgui.model.case import Case
from fmgui.model.fixture import Call, Part
from fmgui.model.values import Value, identity

Role = Callable[[Value], bool]  # recognises one input of a problem, such as its point or its polygon
_MAX_SLOTS = 5
_LARGE_SIZES = [2**power for power in range(9, 65) for _ in range(4)]

Instance = list[Value]  # one item a role


@dataclass(frozen=True)
class AnswerSample:
    """Evidence of how a case words an answer: an expected value, or what its repair returned."""

    truth: Value
    value: Value
    weight: float


@dataclass(frozen=True)
class AnswerMapping:
    """How one case words the oracle's answers."""

    translate: Callable[[Value], Value]  # raises LookupError for an answer that the case never gives
    departure: str = ""  # how its meaning departs from the usual contract, if it does
    unusual: frozenset[str] = frozenset()  # the situations that such a contract may settle in its own way


@dataclass(frozen=True)
class Restriction:
    """A limit on inputs that some contracts set. It binds where it is worded and no fixture breaks it."""

    words: str  # a pattern
    holds: Callable[[Instance], bool]


def silent_on(words: str) -> str:
    """The pattern of a contract that never mentions `words`."""
    return rf"(?s)\A(?!.*({words}))"


def heaviest(weighted: Iterable[tuple[Value, float]]) -> Value:
    """The value with the most weight in all. Raises LookupError where there is none, or a tie."""
    weights: dict[str, float] = defaultdict(float)
    values = {}
    for value, weight in weighted:
        weights[key := identity(value)] += weight
        values[key] = value
    first, *others = sorted(weights, key=weights.__getitem__, reverse=True) or [""]
    if others and weights[first] - weights[others[0]] < 1e-9:
        raise LookupError("a tie")
    return values[first]


class Problem(InputGenerator):
    """A known problem's inputs and oracle, fitted to one case's arguments and contract."""

    keeps_contract = True
    rules: ModuleType  # its RULES map a name to each plausible wrong function
    oracle_name: ClassVar[str]
    normal_form_name: ClassVar[str]  # completes "no input is new ..."
    # Patterns for a contract's words: this problem's, a look-alike's, and its names for the numbers.
    describing_words: ClassVar[str]
    look_alike_words: ClassVar[str]
    number_words: ClassVar[str]
    roles: ClassVar[Sequence[Role]]
    restrictions: ClassVar[Sequence[Restriction]] = ()

    def __init__(self, layout: ArgumentLayout, calls: Sequence[Call], case: Case) -> None:
        self.layout = layout
        self.described = describes(case.contract, self.describing_words, self.look_alike_words)
        self.bound = stated_bound(case, calls, self.number_words)
        self._largest = max(map(largest_number, calls))
        self._read: dict[str, Instance | None] = {}
        instances = [instance for call in calls if (instance := self.read(call)) is not None]
        self._binding = [
            restriction.holds
            for restriction in self.restrictions
            if re.search(restriction.words, case.contract, re.I) and all(map(restriction.holds, instances))
        ]

    def instance_of(self, call: Call) -> Instance | None:
        """None for an input of another shape."""
        values = self.layout.take(call)
        fits = all(role(value) for role, value in zip(self.roles, values, strict=True))
        return self.from_arguments(values) if fits else None

    def read(self, call: Call) -> Instance | None:
        """None also for an input that the oracle has no answer for."""
        if call.key not in self._read:
            instance = self.instance_of(call)
            self._read[call.key] = instance if instance and self.is_valid(instance) else None
        return self._read[call.key]

    def write(self, instance: Instance) -> Call | None:
        """`instance` as the case would pass it. None where the contract rules it out."""
        if not (self.is_valid(instance) and all(holds(instance) for holds in self._binding)):
            return None
        call = self.layout.put(self.to_arguments(instance))
        return call if self.bound.allows(call) else None

    def make(self, rng: Random) -> Call | None:
        return self.write(self.small(rng))

    def large_calls(self, rng: Random) -> list[Call]:
        """Huge and near-degenerate inputs, smallest numbers first."""
        made = (self.write(self.large(rng, size)) for size in _LARGE_SIZES)
        return sorted(filter(None, made), key=largest_number)

    def smaller(self, call: Call) -> Iterator[Call]:
        instance = self.read(call)
        return filter(None, map(self.write, self.simpler(instance) if instance else ()))

    def departures(self, call: Call) -> list[str]:
        too_large = self.bound.vague and largest_number(call) > max(self._largest, _LARGE_SIZES[0] // 2)
        return ["its numbers are large, and the contract limits them"] if too_large else []

    def normal_form_of(self, call: Call) -> Hashable:
        instance = self.read(call)
        return call.key if instance is None else self.normal_form(instance)

    @abstractmethod
    def from_arguments(self, values: list[Value]) -> Instance: ...

    def to_arguments(self, instance: Instance) -> list[Value]:
        return instance

    @abstractmethod
    def is_valid(self, instance: Instance) -> bool: ...

    @abstractmethod
    def small(self, rng: Random) -> Instance:
        """A small input. Those that do not keep the contract are thrown away."""

    @abstractmethod
    def large(self, rng: Random, magnitude: int) -> Instance:
        """A large or near-degenerate input, with numbers up to about `magnitude`."""

    @abstractmethod
    def simpler(self, instance: Instance) -> Iterator[Instance]:
        """Simpler inputs, the largest cuts first."""

    @abstractmethod
    def normal_form(self, instance: Instance) -> Hashable:
        """Equal for inputs that test the same thing."""

    @abstractmethod
    def truth(self, instance: Instance) -> Value:
        """The oracle's answer, in the form that the wrong rules give theirs."""

    @abstractmethod
    def situations(self, instance: Instance) -> frozenset[str]:
        """What `instance` is an example of, among the things that look-alike contracts settle differently."""

    @abstractmethod
    def answer_mapping(self, samples: Sequence[AnswerSample]) -> AnswerMapping | None:
        """None where the answers do not look like the oracle's at all."""


class ArgumentLayout:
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
            top = _replaced(top, part, _with_tuples(value, tuples))
        args = tuple(top.pop(index) for index in range(len(self._template.args)))
        return Call(args, top)


def _slots(call: Call) -> dict[Part, Value]:
    """The arguments and, where a single one packs several, its items."""
    slots: dict[Part, Value] = {(key,): value for key, value in (*enumerate(call.args), *call.kwargs.items())}
    if len(slots) == 1:
        [(part, only)] = slots.items()
        if isinstance(only, dict | list | tuple):
            items = only.items() if isinstance(only, dict) else enumerate(only)
            slots.update({(*part, key): value for key, value in islice(items, _MAX_SLOTS + 1)})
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


def _with_tuples(value: Value, tuples: Sequence[bool]) -> Value:
    if not (any(tuples) and is_sequence(value)):
        return value
    items = [_with_tuples(item, tuples[1:]) for item in value]
    return tuple(items) if tuples[0] else items


def is_sequence(value: Value) -> bool:
    return isinstance(value, list | tuple)
