"""Reports each call that a test makes into the module under study, with its arguments and its answer.

["call", function, [args, kwargs], the test's line or None through other code, why it is locked]
["answer", call number, value]
["raised", call number, fault]
["unlisted"]                        further calls are made as usual, and not reported
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Collection, Generator
from dataclasses import dataclass, field
from types import FrameType, GeneratorType, ModuleType
from typing import Any

from fmgui.model.values import Value
from fmgui.worker import faults
from fmgui.worker.channel import Channel
from fmgui.worker.program import FILENAME, Program
from fmgui.worker.project.descriptions import MOST_MEMBERS, Describer
from fmgui.worker.project.layout import ProjectCopy
from fmgui.worker.project.proxies import Proxies, Proxy

# For one test, and for a whole run. What is copied is counted in members of containers.
MOST_CALLS, _MOST_INDIRECT_CALLS, _MOST_COPIED = 2000, 200, 200_000
_MOST_CALLS_IN_RUN, _MOST_COPIED_IN_RUN = 20_000, 700_000
_NO_ANSWER = object()
_PATCHERS = {"monkeypatch", "mocker"}


class NeverReturns(Exception):
    """Raised in the place of a call that ended an earlier run, so that the test can go on."""


@dataclass(eq=False)
class SeenCall:
    """One call by a test. It keeps the answer, by whose identity an assertion's operand is recognised."""

    number: int
    name: str
    line: int | None
    result: Any = _NO_ANSWER
    described: Value = None
    items: list[Any] = field(default_factory=list)  # that it has yielded, if it gave a generator
    error: BaseException | None = None


class CallWatcher:
    """What the proxies report to. Only the outermost call counts, and only on the test's own thread."""

    def __init__(self, copy: ProjectCopy, program: Program, channel: Channel) -> None:
        self.fatal_calls: Collection[int] = ()
        self.before_call: Callable[[SeenCall, tuple[Any, ...], dict[str, Any]], None] | None = None
        self.after_call: Callable[[SeenCall], None] | None = None
        self._copy, self._program, self._channel = copy, program, channel
        self._proxies = Proxies(self._on_call)
        self._describer = Describer(copy)
        self._thread = threading.get_ident()
        self._calls_in_run = 0
        self._imported: list[tuple[dict[str, Any], dict[str, Any]]] = []  # globals, and a copy made at import
        self.begin_test(())
        self._busy = True  # inside the module, inside our own code, or outside any test
        copy.on_load = self._on_load

    @property
    def is_in_test(self) -> bool:
        """Whether the code that is running is the test's."""
        return not self._busy and threading.get_ident() == self._thread

    def begin_test(self, fixtures: Collection[str]) -> None:
        self.calls: list[SeenCall] = []
        self.unclaimed: list[SeenCall] = []  # made by the test itself, and not yet given an expected value
        self.is_full = False
        self._generators: list[SeenCall] = []
        self._indirect_calls = 0
        self._copied_before = self._describer.members
        self._patches = not _PATCHERS.isdisjoint(fixtures)
        self._proxies.restore()
        self._busy = False

    def end_test(self) -> None:
        self.end_generators()
        self._busy = True

    def describe(self, value: Any) -> Value:
        busy, self._busy = self._busy, True  # a property that describes it may call into the module
        try:
            return self._describer.describe(value)
        finally:
            self._busy = busy

    def fault_of(self, error: BaseException) -> faults.FaultData:
        return self._copy.in_own_terms(faults.of_exception(error, self._program))

    def end_generators(self) -> None:
        """Ends the calls that gave generators, each with what the test has taken from it."""
        while self._generators:
            call = self._generators.pop(0)
            self._end(call, call.items)

    def _on_load(self, module: ModuleType) -> None:
        self._proxies.install(module, holds_tests=self._copy.project.module in self._copy.project.tests)
        self._imported.append((vars(module), dict(vars(module))))

    def _on_call(self, proxy: Proxy, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        real = proxy.fmgui_real
        call = self._begin(proxy.fmgui_name, args, kwargs, sys._getframe(2)) if self.is_in_test else None
        if call is None:
            if (self._busy or self.is_full) and threading.get_ident() == self._thread:
                self._proxies.step_aside(proxy)
            return real(*args, **kwargs)
        if self.before_call:
            self.before_call(call, args, kwargs)
        try:
            result = self._run(call, real, args, kwargs)
        except BaseException:
            self._end(call, None)
            raise
        if type(result) is GeneratorType:
            self._generators.append(call)
            return self._yielding(call, result)
        self._end(call, args[0] if proxy.fmgui_name.endswith(".__init__") else result)
        return result

    def _run(self, call: SeenCall, real: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        busy, self._busy = self._busy, True
        try:
            if call.number in self.fatal_calls:
                raise NeverReturns
            return real(*args, **kwargs)
        except BaseException as error:
            call.error = error
            raise
        finally:
            self._busy = busy
            if not busy:
                self._proxies.restore()

    def _begin(
        self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any], frame: FrameType
    ) -> SeenCall | None:
        if self.is_full or not self._has_room(line := self._line_in_test(frame)):
            return None
        owner = name.partition(".")[0]
        if name.endswith(".__init__"):
            name, args = owner, args[1:]
        elif args and isinstance(args[0], type) and args[0].__name__ == owner != name:
            args = args[1:]  # a class method's
        described, lost = [], ""
        for value in (*args, *kwargs.values()):
            described.append(self.describe(value))
            lost = lost or self._describer.lost
        given = [described[: len(args)], dict(zip(kwargs, described[len(args) :], strict=True))]
        locked = f"only its test can make its {lost}" if lost else self._why_patched()
        self._channel.send("call", name, self._channel.pack_or_describe(given), line, locked)
        self._calls_in_run += 1
        self.calls.append(call := SeenCall(len(self.calls), name, line))
        if line is not None:
            self.unclaimed.append(call)
        return call

    def _has_room(self, line: int | None) -> bool:
        self._indirect_calls += line is None
        self.is_full = (
            len(self.calls) >= MOST_CALLS
            or self._calls_in_run >= _MOST_CALLS_IN_RUN
            or self._describer.members > min(self._copied_before + _MOST_COPIED, _MOST_COPIED_IN_RUN)
            # A helper in a hot loop must not be slowed for ever.
            or self._indirect_calls > 50 * _MOST_INDIRECT_CALLS
        )
        excess = self._indirect_calls - _MOST_INDIRECT_CALLS if line is None else 0
        if self.is_full or excess == 1:
            self._channel.send("unlisted")
        return not self.is_full and excess < 1

    def _line_in_test(self, frame: FrameType | None) -> int | None:
        """Of the test's code that makes a call. None where other code of the project's does."""
        while frame:
            file = frame.f_code.co_filename
            if file.startswith("<doctest"):
                return frame.f_lineno
            if file == FILENAME:
                return frame.f_lineno if frame.f_code.co_name.startswith("test") else None
            if relative := self._copy.relative(file):
                return frame.f_lineno if self._copy.is_test_file(relative) else None
            frame = frame.f_back
        return None

    def _why_patched(self) -> str:
        for now, before in self._imported:
            for name, value in before.items():
                if now.get(name) is not value and type(value) is not Proxy and not name.startswith("__"):
                    return f"it is made while {name} has another value than at the start"
        return "its test patches the code around it" if self._patches else ""

    def _yielding(self, call: SeenCall, generator: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """Passes on all that is sent, thrown and yielded. The call's answer is what it has yielded."""
        resume: Callable[[Any], Any] = generator.send
        given: Any = None
        while True:
            try:
                item = self._run(call, resume, (given,), {})
            except StopIteration as end:
                call.error = None
                return end.value
            if len(call.items) <= MOST_MEMBERS:
                call.items.append(item)
            try:
                resume, given = generator.send, (yield item)
            except GeneratorExit:
                return generator.close()
            except BaseException as error:
                resume, given = generator.throw, error

    def _end(self, call: SeenCall, result: Any) -> None:
        if call.error is None:
            call.result, call.described = result, self.describe(result)
            self._channel.send("answer", call.number, self._channel.pack_or_describe(call.described))
        else:
            self._channel.send("raised", call.number, self.fault_of(call.error))
        if self.after_call:
            self.after_call(call)
