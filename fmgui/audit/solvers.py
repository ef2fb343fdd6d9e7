"""Solvers: anything that answers inputs, be it case code in a child process or an oracle in this one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TypeVar

from fmgui.compare.contrast import contrast
from fmgui.model.findings import OracleUse
from fmgui.model.fixture import Call, Comparison
from fmgui.model.project import Project
from fmgui.model.run import Answer, Fault, Outcome
from fmgui.model.values import Value, identity, show
from fmgui.running import CancelToken, Runner

T = TypeVar("T")
R = TypeVar("R")

NO_OPINION = Answer(fault=Fault(Outcome.NOT_RUN, "no opinion"))
# Two ways of rounding are no evidence that either is wrong.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class SuppliedCode:
    """A Python file that the reviewer brings, as an oracle or to compare with a stage."""

    name: str
    text: str


@dataclass(frozen=True)
class AuditRunner:
    """A runner, with the cancel token of one audit and its case's way of comparing answers."""

    runner: Runner
    token: CancelToken
    comparison: Comparison
    project: Project | None = None

    @cached_property
    def _lenient(self) -> Comparison:
        return replace(self.comparison, tolerance=max(self.comparison.tolerance, _ROUNDING))

    def same(self, one: Value, other: Value) -> bool:
        """Whether two answers are too alike to be called different."""
        return self._lenient.matches(one, other) or identity(one) == identity(other)

    def in_parallel(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """`work` on every item, with the runner's workers all busy, and the results in order."""
        pool = ThreadPoolExecutor(self.runner.settings.workers, "fmgui-audit")
        try:
            return list(pool.map(work, items))
        finally:
            pool.shutdown(cancel_futures=True)


class Solver(ABC):
    """Something with a name that answers calls."""

    name: str
    # Its step budget is far above the repair's, so running past it shows an endless loop.
    overrun_counts = False

    @abstractmethod
    def answers(self, calls: Sequence[Call], expected: list[Value] | None = None) -> list[Answer]:
        """One answer a call. With `expected`, it may stop after the first that does not match."""

    def answer_alone(self, call: Call) -> Answer:
        """From a new run, in which no earlier call can have left state behind."""
        return self.answers([call])[0]


@dataclass(frozen=True)
class Oracle:
    """A solver that is taken to be right. People know it as the reference solution."""

    use: OracleUse
    solver: Solver
    # The reviewer or the contract's words vouch for it, so it may overrule a repair and a fixture that agree.
    vouched: bool = True
    not_checked: tuple[str, ...] = ()  # where it has no opinion


@dataclass
class ProgramSolver(Solver):
    """A function of a Python text, called in a child process with a budget of `steps` lines a call."""

    runner: AuditRunner
    name: str
    text: str
    entry: str
    steps: int
    overrun_counts: bool = False

    def answers(self, calls: Sequence[Call], expected: list[Value] | None = None) -> list[Answer]:
        runner, token, comparison = self.runner.runner, self.runner.token, self.runner.comparison
        if not calls:
            return []
        return runner.call(
            self.text,
            self.entry,
            calls,
            token,
            comparison=comparison,
            steps=self.steps,
            expected=expected,
            project=self.runner.project,
        )


class PartialSolver(Solver):
    """`solver` for some of a project's functions, with no opinion on the calls of any other."""

    def __init__(self, solver: Solver, functions: Collection[str]) -> None:
        self.name = solver.name
        self._solver, self._functions = solver, functions

    def answers(self, calls: Sequence[Call], expected: list[Value] | None = None) -> list[Answer]:
        known = [call.function.partition(".")[0] in self._functions and not call.locked for call in calls]
        answers = iter(self._solver.answers(list(compress(calls, known))))
        return [next(answers) if is_known else NO_OPINION for is_known in known]


class CachedSolver(Solver):
    """Asks `solver` each input once, however many others are compared with it."""

    def __init__(self, solver: Solver) -> None:
        self.name = solver.name
        self._solver = solver
        self._known: dict[str, Answer] = {}

    def answers(self, calls: Sequence[Call], expected: list[Value] | None = None) -> list[Answer]:
        new = {call.key: call for call in calls if call.key not in self._known}
        self._known.update(zip(new, self._solver.answers(list(new.values())), strict=True))
        return [self._known[call.key] for call in calls]

    def answer_alone(self, call: Call) -> Answer:
        return self._solver.answer_alone(call)


def describe(answer: Answer, other: Answer = NO_OPINION) -> str:
    """Completes "it ...": "gives 3", "raises KeyError". A value is written to show where `other` differs."""
    if answer.fault is None:
        text, rival = show(answer.value, 60), show(other.value, 60)
        if not other.fault and ("…" in text + rival or "".join(text.split()) == "".join(rival.split())):
            text = contrast(answer.value, other.value, limit=60).text
        return f"gives {text}"
    if answer.fault.outcome is Outcome.ERROR:
        return f"raises {answer.fault.message[:80]}"
    return f"gives no answer ({answer.fault.message[:80]})"
