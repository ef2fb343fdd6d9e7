"""Runs edited programs on the fixtures, thousands to a child, and counts the work that this takes."""

from __future__ import annotations

import ast
import gc
import io
import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from types import FrameType
from typing import Any

from fmgui.model.fixture import Comparison
from fmgui.model.values import Value
from fmgui.worker.alarm import Alarm
from fmgui.worker.child import Request
from fmgui.worker.direct import load, unpack
from fmgui.worker.harness.caller import EntryCaller
from fmgui.worker.program import Program

FILENAME = "candidate.py"
NO_ANSWER = object()  # the call raised, or was stopped

# Work is counted, and not timed, so that a search ends at the same point on every machine. A unit is
# about a microsecond.
WORK_OF_A_CHARACTER = 0.45
_WORK_OF_A_CALL = 8
_WORK_OF_A_STEP = 0.3
# For an edit that is slow inside one line, where no steps are counted.
_CPU_SECONDS = 0.025
_WORK_OF_A_SLOW_CALL = 35_000


class _Stopped(BaseException):
    """Ends a call that ran past its steps or its time."""


@dataclass(eq=False)
class Example:
    """A fixture, as the search runs it."""

    call: bytes | str  # packed, so that each run gets a copy of its own
    expected: Value
    steps: int  # the most lines that one call may run
    is_test: bool = False  # a whole test, whose answer is only whether it passed


class Trials(ABC):
    """Loads and calls versions of the code under study."""

    def __init__(self, namespace: dict[str, Any], comparison: Comparison) -> None:
        self.work = 0.0
        self.tried = 0
        self.steps_taken = 0  # by the last call
        self.namespace = namespace
        self.cpu_seconds = _CPU_SECONDS  # for one call, besides what its steps allow
        self._comparison = comparison
        self._alarm = Alarm(_stop, cpu=True)

    @abstractmethod
    def load(self, text: str, **names: Any) -> Callable[..., Any] | None:
        """The entry function of `text`, which also sees `names`. None if the text does not load."""

    def answer(self, entry: Callable[..., Any], example: Example, lines: set[int] | None = None) -> Value:
        """What `entry` returns, or NO_ANSWER. `lines` collects those that ran."""
        args, kwargs = unpack(example.call)
        call = partial(entry, *args, **kwargs)
        return self._limited(partial(self._comparison.answer_of, call), example.steps, lines)

    def passes(self, entry: Callable[..., Any], example: Example, lines: set[int] | None = None) -> bool:
        answer = self.answer(entry, example, lines)
        try:
            return answer is not NO_ANSWER and self._comparison.matches(answer, example.expected)
        except Exception:
            return False

    def passes_all(self, entry: Callable[..., Any], examples: Iterable[Example]) -> bool:
        return all(self.passes(entry, example) for example in examples)

    def _limited(self, work: Callable[[], Value], steps: int, lines: set[int] | None) -> Value:
        left = steps

        def count(frame: FrameType, event: str, _argument: Any) -> Any:
            nonlocal left
            if event == "line":
                left -= 1
                if left < 0:
                    raise _Stopped
                if lines is not None:
                    lines.add(frame.f_lineno)
            return count

        try:
            try:
                # It repeats, since the code may catch the first exception.
                self._alarm.repeat(self.cpu_seconds + steps * 1e-6)
                sys.settrace(
                    lambda frame, _event, _argument: count if frame.f_code.co_filename == FILENAME else None
                )
                return work()
            finally:
                sys.settrace(None)
                self._alarm.repeat(0)
        except BaseException as error:
            if isinstance(error, (_Stopped, MemoryError)) and left >= 0:
                self.work += _WORK_OF_A_SLOW_CALL
            return NO_ANSWER
        finally:
            self.steps_taken = steps - left
            self.work += _WORK_OF_A_CALL + self.steps_taken * _WORK_OF_A_STEP


class ProgramTrials(Trials):
    """Runs each version in a copy of the case's namespace."""

    def __init__(self, namespace: dict[str, Any], caller: EntryCaller, comparison: Comparison) -> None:
        super().__init__(namespace, comparison)
        self._caller = caller

    def load(self, text: str, **names: Any) -> Callable[..., Any] | None:
        self.work += len(text) * WORK_OF_A_CHARACTER
        namespace = {**self.namespace, **names}
        try:
            compiled = compile(text, FILENAME, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        loaded = self._limited(lambda: exec(compiled, namespace), 100_000, None)
        return None if loaded is NO_ANSWER else self._caller.bind(namespace)


def prepare_trials(request: Request, program: Program) -> Trials:
    """Runs the program's definitions, which the code under study may need, and silences its output."""
    quieten()
    load(program, request["entry"])
    caller = EntryCaller(ast.parse(program.text), request["entry"])
    return ProgramTrials(program.globals, caller, Comparison(*request["comparison"]))


def quieten() -> None:
    """Rids the process of output, warnings and long pauses."""
    warnings.simplefilter("ignore")
    # A full collection takes long enough to be mistaken for a slow edit.
    gc.set_threshold(2000, 10, 10**9)
    sys.stdout = sys.stderr = _Discard()


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _stop() -> None:
    raise _Stopped
