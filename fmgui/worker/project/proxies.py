"""Puts a proxy in the place of each function and method of the module under study."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cached_property
from types import FunctionType, MethodType, ModuleType
from typing import Any

from fmgui.worker.program import FILENAME

OnCall = Callable[["Proxy", tuple[Any, ...], dict[str, Any]], Any]
# Python calls these for its own ends, or pytest to write a report.
_UNWATCHED = {
    f"__{name}__"
    for name in (
        *("new", "del", "init_subclass", "class_getitem", "set_name", "post_init", "repr", "hash", "dir"),
        *("getattr", "getattribute", "setattr", "delattr", "get", "set", "delete", "geo_interface"),
    )
}


class Proxy:
    """Passes for a function with `inspect`, `mock`, `pickle` and `doctest`, and reports its calls."""

    def __init__(self, real: Any, name: str, on_call: OnCall) -> None:
        vars(self).update(
            fmgui_real=real,
            fmgui_name=name,
            _on_call=on_call,
            __doc__=real.__doc__,
            __module__=real.__module__,
        )

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._on_call(self, args, kwargs)

    def __get__(self, instance: object, _owner: object = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.fmgui_real, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.fmgui_real, name, value)

    def __reduce__(self) -> str:
        return str(self.__qualname__)

    def __repr__(self) -> str:
        return repr(self.fmgui_real)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return type(self.fmgui_real)


class Proxies:
    """The proxies of one process. Each steps aside during a call, so recursion goes as deep as ever."""

    def __init__(self, on_call: OnCall) -> None:
        self._on_call = on_call
        self._bindings: dict[int, tuple[Any, str, Any, Any]] = {}  # owner, name, original and replacement
        self._aside: list[tuple[Any, str, Any, Any]] = []

    def install(self, module: ModuleType, *, holds_tests: bool) -> None:
        for name, member in list(vars(module).items()):
            if holds_tests and name.lower().startswith("test"):
                continue
            if not isinstance(member, type):
                self._replace(module, name, member, name)
            elif member.__module__ == module.__name__ and member.__name__ == name:
                for attribute, method in list(vars(member).items()):
                    self._replace(member, attribute, method, f"{name}.{attribute}")

    def step_aside(self, proxy: Proxy) -> None:
        owner, name, original, replacement = binding = self._bindings[id(proxy)]
        if vars(owner).get(name) is replacement:
            setattr(owner, name, original)
            self._aside.append(binding)

    def restore(self) -> None:
        """Puts back those that stepped aside, unless something else has taken their place since."""
        while self._aside:
            owner, name, original, replacement = self._aside.pop()
            if vars(owner).get(name) is original:
                setattr(owner, name, replacement)

    def _replace(self, owner: Any, name: str, member: Any, title: str) -> None:
        kind = type(member)
        wrappers = {
            property: "fget",
            cached_property: "func",
            staticmethod: "__func__",
            classmethod: "__func__",
        }
        real = getattr(member, wrappers[kind]) if kind in wrappers else member
        if name in _UNWATCHED or not _is_written_in_module(real):
            return
        replacement: Any
        replacement = proxy = Proxy(real, title, self._on_call)
        if kind is property:
            replacement = member.getter(proxy)
        elif kind in wrappers:
            replacement = kind(proxy)
            if kind is cached_property:
                replacement.__set_name__(owner, name)
        setattr(owner, name, replacement)
        self._bindings[id(proxy)] = owner, name, member, replacement


def _is_written_in_module(member: Any) -> bool:
    """A function, perhaps under a decorator. A coroutine has no answer until something else awaits it."""
    if type(member) is not FunctionType and type(member).__module__ != "functools":
        return False
    code = getattr(inspect.unwrap(member), "__code__", None) if callable(member) else None
    is_async = code and code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR)
    return bool(code and code.co_filename == FILENAME and not is_async)
