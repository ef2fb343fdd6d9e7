"""Calls a program's entry function on given inputs, without its harness."""

from __future__ import annotations

import ast
import json
import marshal
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from fmgui.model.fixture import Comparison
from fmgui.model.values import TooLarge, Value, untag
from fmgui.worker import faults
from fmgui.worker.channel import Channel
from fmgui.worker.child import Request, leave
from fmgui.worker.harness.caller import EntryCaller
from fmgui.worker.harness.definitions import definitions
from fmgui.worker.program import FILENAME, REHEARSAL, Program, give_headroom
from fmgui.worker.steps import step_counter
from fmgui.worker.trace.recorder import HEADROOM, Recorder

_ANSWER_DEPTH = 3  # the calls through which `answer_of` reaches the entry function


def run(request: Request, program: Program, channel: Channel) -> int:
    recorder = Recorder(partial(stop_tracing, channel)) if request["trace_seconds"] else None
    give_headroom(_ANSWER_DEPTH + (HEADROOM if recorder else 0))
    return answer_calls(
        request, program, channel, lambda: load(program, request["entry"], recorder), recorder
    )


def answer_calls(
    request: Request,
    program: Program,
    channel: Channel,
    load_entry: Callable[[], Callable[..., Any]],
    recorder: Recorder | None,
) -> int:
    """Sends an answer or a fault for each of the request's calls. The last is traced, given a recorder."""
    try:
        entry = load_entry()
    except BaseException as error:
        channel.send("died", faults.of_exception(error, program), "")
        return 1
    channel.send("loaded")
    comparison = Comparison(*request["comparison"])
    for place, packed in enumerate(request["calls"]):
        args, kwargs = unpack(packed)
        if recorder and place == len(request["calls"]) - 1:
            recorder.watch(args, kwargs, request["trace_seconds"])
        matches = False
        try:
            if request["steps"] is not None:
                sys.settrace(step_counter(request["steps"], program, partial(_stop, channel)))
            try:
                value = comparison.answer_of(partial(entry, *args, **kwargs))
            finally:
                sys.settrace(None)
            message = "answer", channel.pack(value)
            matches = bool(request["expected"]) and comparison.matches(
                value, unpack(request["expected"][place])
            )
        except TooLarge:
            message = "failed", ("limit", "the result is too large", "", None)
        except BaseException as error:
            message = "failed", faults.of_exception(error, program)
            if faults.is_file_full(error):  # and so it would be for the next call
                channel.send("died", message[1], "")
                return 1
        channel.send(*message)
        if request["expected"] and not matches:
            break
    if recorder:
        channel.send("trace", json.dumps(recorder.export()))
    channel.send("done")
    return 0


def rehearse(channel: Channel) -> None:
    request = {"entry": "solve", "trace_seconds": 0, "comparison": (), "steps": 1000, "expected": []}
    run({**request, "calls": ["[[[[1], [2]]], {}]"]}, Program(REHEARSAL, []), channel)


def _stop(channel: Channel, fault: faults.FaultData) -> NoReturn:
    channel.send("failed", fault)
    channel.send("done")
    leave(0)


def stop_tracing(channel: Channel, trace: dict[str, Any]) -> None:
    channel.send("failed", ("limit", "stopped at the end of its trace", "", None))
    channel.send("trace", json.dumps(trace))
    channel.send("done")
    leave(0)


def load(program: Program, name: str, recorder: Recorder | None = None) -> Callable[..., Any]:
    """Runs the program's definitions, and gives its entry function as the harness calls it."""
    tree = ast.parse(program.text, FILENAME)
    caller = EntryCaller(tree, name)
    tree = definitions(tree, name)
    if recorder:
        tree = recorder.instrument(tree, name)
        program.globals.update(recorder.hooks)
    # Under another name, a guarded `main()` above the entry function does not run.
    program.globals["__name__"] = "case"
    sys.modules["case"] = sys.modules["__main__"]
    exec(compile(tree, FILENAME, "exec", dont_inherit=True), program.globals)
    entry = caller.bind(program.globals, recorder.input.watch if recorder else None)
    if entry is None:
        raise NameError(f"the code defines no function named {name}")
    return entry


def unpack(packed: bytes | str) -> Value:
    return marshal.loads(packed) if isinstance(packed, bytes) else json.loads(packed, object_hook=untag)
