"""A seeded pool of generated inputs, and the shrinking of one input."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random
from typing import TypeVar

from fmgui.model.case import Case
from fmgui.model.fixture import Call
from fmgui.model.prose import first_few
from fmgui.model.run import Answer
from fmgui.model.values import Value, show
from fmgui.running import CancelToken, Runner

T = TypeVar("T")

_TRIES_FOR_EACH = 4
_LONGEST_SHRUNK = 50_000  # characters; each step takes the whole input apart
_SHRINK_BATCHES = 60
_BATCH, _BATCH_CHARACTERS = 50, 50_000
_REQUIRES_STEPS = 500_000


def simplicity(call: Call) -> tuple[int, str]:
    """Shorter is simpler, then lower digits. Each step of shrinking lowers it, so shrinking ends."""
    return len(call.key), call.key


def largest_number(call: Call) -> float:
    """The size of the largest number anywhere in the arguments."""
    return max(map(abs, _numbers_in([call.args, dict(call.kwargs)])), default=0)


def _numbers_in(value: Value) -> Iterator[float]:
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(item)
    elif isinstance(value, int | float):
        yield value


def distinct(calls: Iterable[Call]) -> Iterator[Call]:
    """`calls` in order, each once."""
    seen = set()
    for call in calls:
        if call.key not in seen:
            seen.add(call.key)
            yield call


def without_each(items: Sequence[T]) -> Iterator[list[T]]:
    """`items` less each half, then less each one."""
    if len(items) > 3:
        yield list(items[: len(items) // 2])
        yield list(items[len(items) // 2 :])
    for index in range(len(items)):
        yield [*items[:index], *items[index + 1 :]]


class InputGenerator(ABC):
    """Makes inputs for one case."""

    keeps_contract = False  # whether they are known to lie inside the contract
    knows_all_fixtures = True  # False where some were too long or too many to learn from

    @abstractmethod
    def make(self, rng: Random) -> Call | None:
        """A small input, or None where this try came to nothing."""

    @abstractmethod
    def smaller(self, call: Call) -> Iterator[Call]:
        """Inputs that are one step simpler than `call`."""

    def departures(self, call: Call) -> list[str]:
        """Each way in which `call` breaks what all the fixtures have in common."""
        return []


class ContractFilter:
    """Drops the inputs that the case's `requires` functions refuse, or that the reviewer has ruled out."""

    def __init__(self, runner: Runner, case: Case, token: CancelToken | None) -> None:
        self._runner, self._requirements, self._token = runner, case.requirements, token
        self.is_stated = bool(case.requirements.sources)  # so what passes is known to be inside the contract

    def inside(self, calls: list[Call]) -> list[Call]:
        """An input on which `requires` raises is outside."""
        calls = [call for call in calls if call.key not in self._requirements.excluded]
        for source in self._requirements.sources:
            answers = self._ask(source, calls)
            calls = [call for call, answer in zip(calls, answers, strict=True) if answer.value]
        return calls

    def why_unusable(self, fixtures: list[Call]) -> str:
        """Empty unless a `requires` function takes none of the case's own fixtures."""
        for source in self._requirements.sources if fixtures else ():
            answers = self._ask(source, fixtures)
            if not any(answer.value for answer in answers):
                cause = (
                    answers[0].fault.describe() if answers[0].fault else f"it gives {show(answers[0].value)}"
                )
                return f"`requires` takes none of the fixtures: {cause}"
        return ""

    def _ask(self, source: str, calls: list[Call]) -> list[Answer]:
        return (
            self._runner.call(source, "requires", calls, self._token, steps=_REQUIRES_STEPS) if calls else []
        )


class InputPool:
    """Up to `count` new inputs from a generator, inside the contract. The same seed gives the same ones."""

    def __init__(
        self, generator: InputGenerator, seed: int, count: int, contract: ContractFilter | None = None
    ) -> None:
        self._generator, self._seed, self._count, self._contract = generator, seed, count, contract
        self._stated = contract is not None and contract.is_stated
        self.keeps_contract = generator.keeps_contract or self._stated
        self.large: list[Call] = []  # huge or near-degenerate inputs, kept apart from `calls`

    @cached_property
    def calls(self) -> list[Call]:
        """Those like the fixtures, then the others. Simplest first, so a difference found is small."""
        rng = Random(self._seed)
        made = distinct(
            filter(None, (self._generator.make(rng) for _ in range(self._count * _TRIES_FOR_EACH)))
        )
        calls: list[Call] = []
        while len(calls) < self._count and (
            batch := list(islice(made, max(self._count - len(calls), _BATCH)))
        ):
            calls += self._inside(batch)
        return sorted(
            calls[: self._count], key=lambda call: (len(self._generator.departures(call)), simplicity(call))
        )

    def add_large(self, calls: Iterable[Call]) -> None:
        self.large += self._inside(list(distinct(calls)))

    def departure(self, call: Call) -> str:
        """How `call` is unlike the fixtures, such as "`xs` is not sorted". Empty where `requires` decides."""
        ways = "" if self._stated else first_few(self._generator.departures(call), separator="; ")
        return (
            f"{ways} (not all fixtures were compared)"
            if ways and not self._generator.knows_all_fixtures
            else ways
        )

    def is_like_fixtures(self, call: Call) -> bool:
        """False for an input that may well be outside the contract."""
        return not self.departure(call)

    def shrink(self, call: Call, first_failing: Callable[[list[Call]], Call | None]) -> Call:
        """The simplest input found that still shows what `call` shows, and keeps all that it keeps.

        `first_failing` is given a batch of inputs, simplest first, and returns the first that does, or None.
        """
        if len(call.key) > _LONGEST_SHRUNK:
            return call
        tried: set[str] = set()
        untried = self._simpler_than(call, tried)
        for _ in range(_SHRINK_BATCHES):
            # A long input gets few at a time, since its first are halves.
            size = max(2, min(_BATCH, _BATCH_CHARACTERS // len(call.key)))
            if not (batch := sorted(islice(untried, size), key=simplicity)):
                break
            if (inside := self._inside(batch)) and (found := first_failing(inside)):
                tried.update(passed.key for passed in inside if simplicity(passed) < simplicity(found))
                call, untried = found, self._simpler_than(found, tried)
            else:
                tried.update(passed.key for passed in batch)
        return call

    def _simpler_than(self, call: Call, tried: set[str]) -> Iterator[Call]:
        smaller = distinct(self._generator.smaller(call))
        return (other for other in smaller if simplicity(other) < simplicity(call) and other.key not in tried)

    def _inside(self, calls: list[Call]) -> list[Call]:
        return self._contract.inside(calls) if self._contract else calls
