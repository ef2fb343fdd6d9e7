"""Sends fmgui a harness's calls and checks as they happen, so that a crash loses none of them."""

from __future__ import annotations

import sys
from _thread import get_ident
from bisect import bisect_right
from collections.abc import Callable, Container, Iterator
from types import FrameType, GeneratorType
from typing import TYPE_CHECKING, Any, NoReturn

from fmgui.model.values import show
from fmgui.worker import faults
from fmgui.worker.channel import Channel
from fmgui.worker.child import leave
from fmgui.worker.harness.events import (
    Link,
    NoResult,
    SeenCall,
    SeenCheck,
    Stack,
    is_observation,
    label_of,
    lines_in_shared_frame,
)
from fmgui.worker.program import FILENAME, Program
from fmgui.worker.steps import step_counter

if TYPE_CHECKING:
    from fmgui.worker.harness.flow import Flow

# Past this many calls with no check, a harness is looping and not working through fixtures.
# Going quiet also lets its time run out.
MAX_CALLS_A_CHECK = 1000
# How `fmgui.model.answers.printable` ends the words that stand for a value.
UNPRINTABLE = " that JSON cannot hold>"

_line_tables: dict[int, tuple[list[tuple[int, int, int | None]], object]] = {}


class CallRecorder:
    """Is told by the hooks what the harness does, and sends it on.

    `skip` (numbers of calls) and `catch` (kinds of exception) are what killed earlier runs of the program.
    In this one, such a call gets a NoResult, and the harness goes on. A call that runs more lines than
    `steps` ends the program.
    """

    def __init__(
        self, program: Program, channel: Channel, skip: list[int], catch: list[str], steps: int | None = None
    ) -> None:
        self.inside = False  # the entry function is running
        self._program = program
        self._channel = channel
        self._skip = set(skip)
        self._catch = catch
        self._steps = steps
        self._thread = get_ident()
        self._calls: list[SeenCall] = []
        self._checks: list[SeenCheck] = []
        self._printed: list[SeenCheck] | None = None
        self._escaped: tuple[BaseException, Stack] | None = None
        self._flow: Flow | None = None

    def stack_of(self, caller: FrameType, own_code: Container[int]) -> Stack | None:
        """Where a call is made from. None if it is not the harness's own, or cannot be followed.

        `own_code` has the ids of the entry's code objects.
        """
        if self.inside or get_ident() != self._thread or self._unchecked_calls() > MAX_CALLS_A_CHECK:
            return None
        return _stack(caller, own_code)

    def pack_input(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """The arguments as they are now, or None."""
        if self._unchecked_calls() >= MAX_CALLS_A_CHECK:
            return None
        try:
            return self._channel.pack([list(args), kwargs])
        except Exception:
            return None

    def begin(self, stack: Stack, packed_input: Any, instance: object = None) -> SeenCall:
        """Records a call about to be made. If it comes back `faulted`, it is to be skipped."""
        call = SeenCall(len(self._calls), stack, packed_input, len(self._checks), instance)
        self._calls.append(call)
        self._channel.send_call(packed_input)
        if call.index in self._skip:
            call.faulted, call.result = True, NoResult()
        elif self._steps:
            sys.settrace(step_counter(self._steps, self._program, self._die))
        return call

    def _die(self, fault: faults.FaultData) -> NoReturn:
        self._channel.send("died", fault, "")
        leave(1)

    def run(
        self, call: SeenCall, real: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> None:
        """Makes the call, and sets its `result`."""
        self.inside = True
        try:
            call.result = real(*args, **kwargs)
        except BaseException as error:
            if not self._absorbs(call, error, call.stack):
                raise
        finally:
            self.inside = False
        # A lazy result may still raise, so it is guarded once an earlier run has died.
        if (self._skip or self._catch) and type(call.result) in (GeneratorType, map, filter):
            call.result = self._guarded(call, call.result)

    def _guarded(self, call: SeenCall, items: Iterator[Any]) -> Iterator[Any]:
        try:
            yield from items
        except Exception as error:
            if not self._absorbs(call, error, _stack(sys._getframe(1)) or ()):
                raise

    def _absorbs(self, call: SeenCall, error: BaseException, stack: Stack) -> bool:
        """Swallows an exception only if its kind has killed a run: a harness may mean to catch it."""
        call.raised = True
        if not self._catch or self._kind(error, stack) not in self._catch:
            self._escaped = error, stack
            return False
        call.faulted, call.result = True, NoResult()
        self._channel.send("fault", call.index, faults.of_exception(error, self._program))
        return True

    def kind_of(self, error: BaseException) -> str:
        """What `catch` must hold to absorb this exception. Empty unless it came from the entry function."""
        return self._kind(*self._escaped) if self._escaped and self._escaped[0] is error else ""

    def _kind(self, error: BaseException, stack: Stack) -> str:
        """Exceptions of one type, under like handlers, end the same way."""
        handlers = [text for _, line in stack for text in self._read().handlers_around(line)]
        return f"{type(error).__qualname__} {handlers}"

    def _read(self) -> Flow:
        # Reading the harness costs more than running it, and the usual harness needs no reading.
        from fmgui.worker.harness.flow import Flow

        self._flow = self._flow or Flow(self._program.text)
        return self._flow

    def observe(self, observation: Any, caller: FrameType) -> None:
        """Records a check, as the harness appends it to its observations."""
        if self.inside or not is_observation(observation):
            return
        check = SeenCheck(observation, _stack(caller) or (), len(self._calls))
        check.actual = _behind_repr(check.actual, "actual", caller)
        check.expected = _behind_repr(check.expected, "expected", caller)
        check.link = self._plain_link(check)
        self._checks.append(check)
        self._send(check)

    def _plain_link(self, check: SeenCheck) -> Link | None:
        """The link, where that needs no reading of the harness: one call on the check's own line."""
        calls = self._calls[len(self._calls) - self._unchecked_calls() :]
        if not calls:
            return None
        last = calls[-1]
        line, check_line = lines_in_shared_frame(last.stack, check.stack)
        same_line = line == check_line != 0 and ";" not in self._program.line(line)
        if last.instance is None:
            certain = same_line and len(calls) == 1
        else:
            # The last step's input holds the steps before it, so only another instance could cast doubt.
            others = [call for call in calls if call.instance is not last.instance]
            calls = [call for call in calls if call.instance is last.instance]
            if same_line:
                certain = not any(lines_in_shared_frame(c.stack, check.stack)[0] == line for c in others)
            else:
                certain = not others and last.result is check.actual is not None
        return (last.index, next((call.index for call in calls if call.faulted), None)) if certain else None

    def printing(self, observations: list[Any]) -> None:
        """Records the list about to be printed. It counts, where it is not what was appended."""
        if self.inside or not observations or not all(map(is_observation, observations)):
            return
        self._channel.send("printing")
        known = {id(check.observation): check for check in self._checks}
        if list(map(id, observations)) == list(known) and not self._printed:
            return
        self._channel.send("restart")
        self._printed = [
            known.get(id(seen)) or SeenCheck(seen, (), len(self._calls)) for seen in observations
        ]
        self._checks += [check for check in self._printed if not check.message]
        for check in self._printed:
            self._send(check)

    def finish(self) -> None:
        """Links to their calls the checks that could not be linked as they were made."""
        if self._calls and not all(check.link for check in self._checks):
            from fmgui.worker.harness.links import link_checks

            link_checks(self._read(), self._calls, self._checks, self._channel)
            self._channel.send("links", [check.link for check in self._printed or self._checks])

    def _unchecked_calls(self) -> int:
        return len(self._calls) - (self._checks[-1].calls_before if self._checks else 0)

    def _send(self, check: SeenCheck) -> None:
        if not check.message:
            seen, pack = check.observation, self._channel.pack_or_describe
            check.message = (
                label_of(seen),
                pack(check.actual),
                pack(check.expected),
                bool(seen["passed"]),
            )
        self._channel.send("check", *check.message, check.link)


def _stack(frame: FrameType | None, own_code: Container[int] = ()) -> Stack | None:
    """The program's frames from `frame` out. None under `own_code`, as in a resumed generator."""
    frames = []
    while frame:
        code = frame.f_code
        if id(code) in own_code:
            return None
        if code.co_filename == FILENAME:
            frames.append((code.co_firstlineno, line_of(frame)))
        frame = frame.f_back
    return tuple(frames[::-1])


def line_of(frame: FrameType) -> int:
    """`f_lineno` scans the code from its start, which for thousands of checks takes time by their square."""
    code, offset = frame.f_code, frame.f_lasti
    if offset < 2000:
        return frame.f_lineno or 0
    if id(code) not in _line_tables:
        # The code is kept, or another could get its id.
        _line_tables[id(code)] = list(code.co_lines()), code
    spans = _line_tables[id(code)][0]
    return spans[bisect_right(spans, offset, key=lambda span: span[0]) - 1][2] or 0


def _behind_repr(value: Any, name: str, check: FrameType) -> Any:
    """The check function's own argument, where it recorded a text in place of what JSON cannot hold."""
    if type(value) is str and name in check.f_code.co_varnames:
        argument = check.f_locals.get(name, value)
        if not isinstance(argument, str) and (
            value.endswith(UNPRINTABLE) or show(argument, len(value) + 1) == value
        ):
            return argument
    return value
