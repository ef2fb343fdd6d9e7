"""Reports each assertion of a test: whether it held, and what it expected of which call.

["assertion", line, text, [expected] where that is known beforehand]
["expects", call number, value]
["passed"]
["failed", message, the call to blame or None, whether that call raised, whether more of the test follows]
"""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

from fmgui.model.values import Opaque, identity, show
from fmgui.worker.channel import Channel
from fmgui.worker.project.assertions import WATCHER, Assertion, AssertionRewriter, Operand
from fmgui.worker.project.calls import MOST_CALLS, CallWatcher, SeenCall
from fmgui.worker.project.layout import ProjectCopy

_Side = tuple[Operand, Any]
_NO_ORIGIN = Operand([])


class _Block:
    """A context manager that leaves the exception as it is, which those of `contextlib` do not."""

    def __init__(self, on_exit: Callable[[BaseException | None], bool] = lambda _error: False) -> None:
        self._on_exit = on_exit

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        return self._on_exit(error)


class AssertionWatcher:
    """What the rewritten test files report to, through `assertion`, `operand` and `iteration`."""

    def __init__(self, copy: ProjectCopy, calls: CallWatcher, channel: Channel) -> None:
        self._copy, self._calls, self._channel = copy, calls, channel
        self._rewriter = AssertionRewriter()
        self.begin_test(go_on=False)
        copy.edit_tests = self._rewriter.rewrite
        if copy.project.module in copy.project.tests:
            copy.edit_module = self._rewriter.rewrite_tests_only
        setattr(builtins, WATCHER, self)

    def begin_test(self, *, go_on: bool) -> None:
        """With `go_on`, a failed assertion does not end the test, whose outcome is then no verdict."""
        self._go_on = go_on
        self.has_failed = False
        self._count = 0
        self._open: Assertion | None = None
        self._first: _Side | None = None
        self._compared: tuple[Any, ...] = ()
        self._last_claimed: SeenCall | None = None
        self._reported: BaseException | None = None

    def assertion(self, number: int) -> _Block:
        if self._open or not self._calls.is_in_test:
            return _Block()
        self.begin(self._rewriter.assertions[number], sys._getframe(1))
        return _Block(self._end_assertion)

    def iteration(self) -> _Block:
        return _Block(self._end_iteration)

    def operand(self, number: int, value: Any) -> Any:
        if self._open and self._calls.is_in_test and self._is_listed:
            operand = self._rewriter.operands[number]
            if operand.is_second and self._first:
                self._compared = self._first[1], value
                self._compare(self._first, (operand, value))
            elif operand.implied:
                # Any answer but a boolean is only said to be true or false, and not what it is.
                is_stated = type(value) is bool or operand.implied == (None,)
                self._compared = ()
                self._compare((operand if is_stated else _NO_ORIGIN, value), (_NO_ORIGIN, operand.implied[0]))
            self._first = operand, value
        return value

    def begin(self, assertion: Assertion, frame: FrameType | None = None) -> None:
        self._open, self._first, self._compared, self._last_claimed = assertion, None, (), None
        self._count += 1
        if self._is_listed:
            expected = []
            if assertion.expected and frame:
                with suppress(Exception):
                    expected = [self._pack(eval(assertion.expected, frame.f_globals, frame.f_locals))]
            self._channel.send("assertion", assertion.line, self._with_value(assertion.text, frame), expected)

    def _with_value(self, text: str, frame: FrameType | None) -> str:
        """`winner == 'Baker'` for `winner == expected`, where that is a parameter of the test."""
        start, separator, name = text.rpartition(" == ")
        if frame and separator and name in frame.f_code.co_varnames[: frame.f_code.co_argcount]:
            return f"{start} == {show(self._calls.describe(frame.f_locals.get(name)), 80)}"
        return text

    def expect(self, call: SeenCall, expected: Any) -> None:
        self._calls.unclaimed.remove(call)
        self._last_claimed = call
        self._channel.send("expects", call.number, self._pack(expected))

    def succeed(self) -> None:
        self._calls.end_generators()
        self._open = None
        if self._is_listed:
            self._channel.send("passed")

    def fail(self, error: BaseException | None, message: str = "") -> None:
        """Reports the failure of the open assertion or, outside any, of the test. Each is reported once."""
        if error is not None and error is self._reported:
            return
        assertion, self._open, self._reported = self._open, None, error
        self.has_failed = True
        self._calls.end_generators()
        if not self._is_listed:
            self._go_on = False  # a loop that only its assertion ends would be endless
            self._channel.send("unlisted")
            if assertion:
                self._channel.send("assertion", assertion.line, assertion.text, [])
        if assertion and type(error) is AssertionError and not error.args:
            # As pytest's own rewriting would, since the values are what its report is read for.
            values = [show(self._calls.describe(value)) for value in self._compared]
            error.args = (" != ".join(values) or f"assert {assertion.text}",)
        raisers = (call for call in reversed(self._calls.calls) if error is not None and call.error is error)
        raiser = next(raisers, None)
        compared = self._last_claimed if assertion and isinstance(error, AssertionError | None) else None
        blamed = raiser or compared
        message = message or self._calls.fault_of(error or AssertionError())[1]
        if isinstance(error, AssertionError):
            message = " ".join(str(error).split())[:500].replace(str(self._copy.scratch), "…") or message
        more = not (assertion and assertion.is_last)
        self._channel.send("failed", message, blamed.number if blamed else None, bool(raiser), more)

    @property
    def _is_listed(self) -> bool:
        return not self._calls.is_full and self._count <= 2 * MOST_CALLS

    def _end_assertion(self, error: BaseException | None) -> bool:
        if error is None:
            self.succeed()
        # pytest's own outcomes are no Exceptions, and of those only `Failed` is a failure.
        elif isinstance(error, Exception) or type(error).__name__ == "Failed":
            self.fail(error)
            return self._go_on
        self._open = None
        return False

    def _end_iteration(self, error: BaseException | None) -> bool:
        if not (self._go_on and isinstance(error, Exception) and self._calls.is_in_test) or self._open:
            return False
        self.fail(error)
        return self._go_on

    def _pack(self, value: Any) -> Any:
        return self._channel.pack_or_describe(self._calls.describe(value))

    def _compare(self, one: _Side, other: _Side) -> None:
        self._calls.end_generators()
        self._last_claimed = None
        for (operand, value), (_, expected) in ((one, other), (other, one)):
            if call := self._source_of(operand, value):
                self.expect(call, expected)
                return
            is_sequence = type(value) in (list, tuple) and type(expected) is type(value)
            # Such as `[f(x) for x in inputs] == [1, 2]`.
            if operand.origins and is_sequence and len(value) == len(expected) <= len(self._calls.unclaimed):
                claimed = []
                for member, wanted in zip(value, expected, strict=True):
                    if call := self._source_of(operand, member, earliest=True):
                        self.expect(call, wanted)
                        claimed += [call] if call.described != self._calls.describe(wanted) else []
                self._last_claimed = next(iter(claimed), None)

    def _source_of(self, operand: Operand, value: Any, *, earliest: bool = False) -> SeenCall | None:
        """The call whose answer an operand is, unchanged. Identity alone would take any 0 for any other."""
        calls = self._calls.unclaimed[-1:] if operand.origins is None else self._calls.unclaimed
        for call in calls if earliest else reversed(calls):
            if call.result is not value and not (call.result is call.items and type(value) is list):
                continue
            name = call.name.rpartition(".")[2]
            fits = operand.origins is None or any(
                call.line in origin.lines and (origin.is_simple or origin.callee == name)
                for origin in operand.origins
            )
            if fits and not isinstance(call.described, Opaque) and self._is_unchanged(call, value):
                return call
        return None

    def _is_unchanged(self, call: SeenCall, value: Any) -> bool:
        return call.described is value or identity(self._calls.describe(value)) == identity(call.described)
