"""Cases whose entry is a class: the harness makes an instance, and calls its methods.

A check's input is then the instance's history, written as a call such as
`Cache(2, then=[["put", "a", 1], ["get", "a"]])`, and its answer is the result of the last step. A class with
no state and one public method stands for that method.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType, FunctionType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fmgui.worker.harness.recorder import CallRecorder

STEPS = "then"
# Each call sends all the steps before it.
_MOST_STEPS = 200
_OPERATORS = "init setattr len getitem setitem delitem contains call add sub mul truediv neg"


def run_steps(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Makes an instance, and gives the result of the last of its steps."""
    if method := _only_method(cls):
        return getattr(cls(), method)(*args, **kwargs)
    steps = kwargs.pop(STEPS, None)
    instance = cls(*args, **kwargs)
    if not steps:
        return instance
    for step in steps[:-1]:
        with suppress(Exception):  # the harness went on, so it expected that
            _run_step(instance, *step)
    return _run_step(instance, *steps[-1])


def _run_step(instance: object, name: str, *args: Any) -> Any:
    member = getattr(instance, name)
    return member(*args) if callable(member) else member


def _only_method(cls: Any) -> str | None:
    public = [name for name in dir(cls) if not name.startswith("_")]
    return public[0] if len(public) == 1 and cls.__init__ is object.__init__ else None


class WatchedClass:
    """Hooks a class, so that a CallRecorder sees what is done to its instances from outside."""

    def __init__(self, cls: Any, recorder: CallRecorder) -> None:
        self._cls, self._recorder = cls, recorder
        self._stateless = _only_method(cls)
        self._codes = {
            id(member.__code__) for member in vars(cls).values() if isinstance(member, FunctionType)
        }
        # By id: the instance, which keeps its id taken, and its packed history. None where that is lost.
        self._histories: dict[int, tuple[object, Any]] = {}
        names = [f"__{name}__" for name in _OPERATORS.split()]
        found = {name: next((vars(c)[name] for c in cls.__mro__ if name in vars(c)), None) for name in names}
        self._hooks = {
            name: self._operator_hook(name, real)
            for name, real in found.items()
            if real and real is not object.__init__
        }
        self._hooks["__getattribute__"] = self._attribute_hook(cls.__getattribute__)
        self._originals = {name: vars(cls)[name] for name in self._hooks if name in vars(cls)}

    def hook(self) -> None:
        """Starts watching."""
        for name, hook in self._hooks.items():
            setattr(self._cls, name, hook)

    def _unhook(self) -> None:
        for name in self._hooks:
            delattr(self._cls, name)
        for name, original in self._originals.items():
            setattr(self._cls, name, original)

    def _operator_hook(self, name: str, real: Callable[..., Any]) -> Callable[..., Any]:
        def hook(instance: object, /, *args: Any, **kwargs: Any) -> Any:
            return self._step(instance, name, partial(real, instance), args, kwargs, sys._getframe(1))

        return hook

    def _attribute_hook(self, real: Callable[[object, str], Any]) -> Callable[..., Any]:
        def hook(instance: object, name: str) -> Any:
            if name.startswith("__") or self._recorder.inside:
                return real(instance, name)
            if not callable(getattr(self._cls, name, None)):
                return self._step(instance, name, partial(real, instance, name), (), {}, sys._getframe(1))
            method = real(instance, name)
            return lambda *args, **kwargs: self._step(instance, name, method, args, kwargs, sys._getframe(1))

        return hook

    def _step(
        self,
        instance: object,
        name: str,
        real: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        caller: FrameType,
    ) -> Any:
        recorder = self._recorder
        stack = recorder.stack_of(caller, self._codes) if type(instance) is self._cls else None
        if stack is None:
            return real(*args, **kwargs)
        packed = recorder.pack_input(args, kwargs)
        if self._stateless:
            call = recorder.begin(stack, packed if name == self._stateless else None)
        else:
            call = recorder.begin(stack, self._extend_history(instance, name, packed), instance)
        if not call.faulted:
            # Unhooked, the class's own code runs as fast, and recurses as deep, as it would unwatched.
            self._unhook()
            try:
                recorder.run(call, real, args, kwargs)
            finally:
                self.hook()
        return None if name == "__init__" else call.result

    def _extend_history(self, instance: object, name: str, packed: Any) -> Any:
        unmade: Any = [[], {}] if "__init__" not in self._hooks else None  # such as a copy
        history = self._histories.get(id(instance), (instance, unmade))[1]
        if name == "__init__":
            history = packed
        elif history and packed and not packed[1] and len(history[1].get(STEPS, ())) < _MOST_STEPS:
            history = [history[0], {**history[1], STEPS: [*history[1].get(STEPS, ()), [name, *packed[0]]]}]
        else:
            history = None
        self._histories[id(instance)] = instance, history
        return history
