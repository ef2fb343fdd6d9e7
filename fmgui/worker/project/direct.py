"""The worker's job that calls functions of a project's module on given inputs, without any test."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from itertools import islice
from types import GeneratorType
from typing import Any

from fmgui.model.values import Value
from fmgui.worker import direct
from fmgui.worker.channel import Channel
from fmgui.worker.child import Request
from fmgui.worker.program import Program
from fmgui.worker.project.descriptions import MOST_MEMBERS, Describer, project_classes, rebuilt
from fmgui.worker.project.layout import ProjectCopy
from fmgui.worker.project.tracing import recorder_for
from fmgui.worker.trace.recorder import Recorder


def run(request: Request, program: Program, channel: Channel) -> int:
    """Each of the request's calls has the name of its function before its arguments."""
    copy, recorder = ProjectCopy.from_request(request), None
    if request["trace_seconds"]:
        function = direct.unpack(request["calls"][-1])[0][0]
        recorder = recorder_for(copy, function, lambda trace: direct.stop_tracing(channel, trace))
    return direct.answer_calls(request, program, channel, lambda: module_caller(copy, recorder), recorder)


def module_caller(copy: ProjectCopy, recorder: Recorder | None = None) -> Callable[..., Value]:
    """Imports the module, and gives a function that calls any of its own on stand-ins for real values."""
    module = copy.module()
    describer, classes = Describer(copy), _Classes(project_classes(module), copy)

    def call(function: str, /, *args: Value, **kwargs: Value) -> Value:
        args, kwargs = rebuilt((args, kwargs), classes)
        if recorder:
            recorder.input.watch(args, kwargs)
        target: Any = module
        for name in function.split("."):
            target = getattr(target, name)
        if isinstance(target, (property, cached_property)):
            target = target.fget if isinstance(target, property) else target.func
        result = target(*args, **kwargs)
        return describer.describe(
            list(islice(result, MOST_MEMBERS + 1)) if type(result) is GeneratorType else result
        )

    return call


class _Classes(dict[str, Any]):
    """Finds a class that only a test had imported, in whichever of the project's modules defines it."""

    def __init__(self, known: dict[str, Any], copy: ProjectCopy) -> None:
        super().__init__(known)
        self._copy = copy

    def __missing__(self, name: str) -> Any:
        if not (module := self._copy.project.module_defining(name)):
            raise NameError(f"the project has no class named {name}")
        return getattr(import_module(module), name)
