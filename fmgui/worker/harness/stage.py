"""Runs a whole program as `python case.py` would, with hooks that show a CallRecorder what it does.

No line of the program is changed.
"""

from __future__ import annotations

import atexit
import json
import sys
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import suppress
from typing import Any

from fmgui.model.values import is_plain_class
from fmgui.worker import faults
from fmgui.worker.channel import Channel
from fmgui.worker.child import Request
from fmgui.worker.harness.definitions import lines_to_watch
from fmgui.worker.harness.instances import WatchedClass
from fmgui.worker.harness.recorder import CallRecorder, line_of
from fmgui.worker.program import FILENAME, REHEARSAL, Program, give_headroom

# Our two frames above the entry and, before 3.12, the calls through C that lead to them and to the program.
_WATCHER_DEPTH = 2 if sys.version_info >= (3, 12) else 4

_iterencode = json.JSONEncoder.iterencode
_recorder: CallRecorder | None = None


def run(request: Request, program: Program, channel: Channel) -> int:
    recorder = CallRecorder(program, channel, request["skip"], request["catch"], request.get("steps"))
    status = _execute(request, program, channel, recorder)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    # The program may have left the interpreter in any state, and its status must stand.
    with suppress(Exception):
        recorder.finish()
    return status


def rehearse(channel: Channel) -> None:
    """Runs a program of ours in the server, so that no child has to fill the interpreter's caches."""
    global _recorder
    program = Program(REHEARSAL, [])
    recorder = CallRecorder(program, channel, [], [])
    _execute({"entry": "solve"}, program, channel, recorder)
    recorder.finish()
    _recorder = None


def _execute(request: Request, program: Program, channel: Channel, recorder: CallRecorder) -> int:
    global _recorder
    _recorder = recorder
    give_headroom(_WATCHER_DEPTH)
    entry = request["entry"]
    namespace = WatchedGlobals(program, recorder, entry, *lines_to_watch(program.text, entry))
    status = 0
    try:
        code = compile(program.text, FILENAME, "exec", dont_inherit=True)
        # Starred, since the interpreter drops a level from a plain call once it has seen it a few times.
        exec(*(code, program.globals, namespace))
    except SystemExit as error:
        status = _exit_status(error)
        if recorder.kind_of(error):
            channel.send("died", faults.of_exception(error, program), recorder.kind_of(error))
    except BaseException as error:
        status = 1
        fault = faults.of_exception(error, program)
        channel.send("died", fault, recorder.kind_of(error))
        sys.stderr.write(fault[2])
    return status


def _exit_status(error: SystemExit) -> int:
    if error.code is None or isinstance(error.code, int):
        return error.code or 0
    print(error.code, file=sys.stderr)
    return 1


class WatchedGlobals(MutableMapping[str, Any]):
    """The top level's locals. It writes through to the globals, and so sees each name being bound."""

    def __init__(
        self, program: Program, recorder: CallRecorder, entry: str, entry_line: int, list_lines: list[int]
    ) -> None:
        self._globals = program.globals
        self._recorder = recorder
        self._entry = entry
        self._entry_line = entry_line
        self._list_lines = list_lines

    def __setitem__(self, name: str, value: Any) -> None:
        if name == self._entry:
            # Only the last binding: in `solve = cached(solve)` the watcher would be inside the recursion.
            last = line_of(sys._getframe(1)) >= self._entry_line
            if last and is_plain_class(value):
                WatchedClass(value, self._recorder).hook()
            elif last and callable(value) and not isinstance(value, type):
                value = WatchedEntry(value, name, self._globals, self._recorder)
        elif type(value) is list and not value and line_of(sys._getframe(1)) in self._list_lines:
            value = WatchedList(self._recorder)
        self._globals[name] = value

    def __getitem__(self, name: str) -> Any:
        return self._globals[name]

    def __delitem__(self, name: str) -> None:
        del self._globals[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._globals)

    def __len__(self) -> int:
        return len(self._globals)


class WatchedEntry:
    """Stands for the entry function, and steps aside while it runs so that recursion goes straight to it."""

    def __init__(
        self, real: Callable[..., Any], name: str, scope: dict[str, Any], recorder: CallRecorder
    ) -> None:
        vars(self).update(__wrapped__=real, __doc__=real.__doc__, _watching=(name, scope, recorder))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        real = self.__wrapped__
        name, scope, recorder = self._watching
        stack = recorder.stack_of(sys._getframe(1), [id(getattr(real, "__code__", None))])
        if stack is None:
            return real(*args, **kwargs)
        call = recorder.begin(stack, recorder.pack_input(args, kwargs))
        if call.faulted:
            return call.result
        steps_aside = scope.get(name) is self
        if steps_aside:
            scope[name] = real
        try:
            recorder.run(call, real, args, kwargs)
        finally:
            if steps_aside and scope.get(name) is real:
                scope[name] = self
        return call.result

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.__wrapped__, name, value)

    def __reduce__(self) -> str:
        return str(self._watching[0])


class WatchedList(list[Any]):
    """The list of observations, whatever the function that fills it is called."""

    def __init__(self, recorder: CallRecorder) -> None:
        self._recorder = recorder

    def append(self, observation: Any) -> None:
        super().append(observation)
        self._recorder.observe(observation, sys._getframe(1))

    def __reduce_ex__(self, _protocol: object) -> tuple[Any, ...]:
        return list, (list(self),)


def _watched_iterencode(encoder: json.JSONEncoder, value: Any, _one_shot: bool = False) -> Iterator[str]:
    """Shows the recorder the observations as they go to be printed, before JSON loses their types."""
    if _recorder and type(value) is dict and isinstance(value.get("observations"), list):
        _recorder.printing(value["observations"])
    return _iterencode(encoder, value, _one_shot)


# Once, in the server: changing a class in each child would throw away what the interpreter knows of it.
json.JSONEncoder.iterencode = _watched_iterencode  # type: ignore[method-assign,assignment]
