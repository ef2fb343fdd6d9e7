"""Records one call of a rewritten program: its steps, their values and the input's parts that they read."""

from __future__ import annotations

import ast
import marshal
import sys
from collections.abc import Callable, Iterable
from itertools import chain, islice, repeat
from types import FrameType, FunctionType, ModuleType
from typing import Any

from fmgui.model.values import encode
from fmgui.worker.alarm import Alarm
from fmgui.worker.program import FILENAME
from fmgui.worker.trace.inputs import InputParts, Items, Parts
from fmgui.worker.trace.rewrite import Rewriter, hook_name
from fmgui.worker.trace.snapshot import Snapshots
from fmgui.worker.trace.text import short_text

MAX_STEPS = 20_000
HEADROOM = 120  # frames for the hooks, which must not be what overflows the stack
_MAX_SIZE = 3_000_000  # about the bytes that the export takes
_MAX_PARTS = 16
_MAX_LOCALS = 40
_NOTHING = object()
_NUMBERS, _CONTAINERS = (int, float, bool), (list, tuple, dict, set)
_HOOKS = ("constant", "enter", "each", "turn", "repeat", "begin", "end", "value", "subscript")
_real_recursion_limit = sys.getrecursionlimit


class _Scope:
    """One call of a function, or one turn of a loop."""

    def __init__(self, index: int, site: int, parent: int, opener: _Step | None, parts: Parts) -> None:
        self.index, self.site, self.parent, self.opener = index, site, parent, opener
        self.parts = parts  # what was read stays for the rest of the scope, whose later lines use it
        self.item: int | None = None  # the text of what a turn was handed


class _Step:
    """One run of a statement, condition or element. Texts and sets of parts are kept by number."""

    __slots__ = ("index", "operands", "outcome", "scope", "site", "time", "values")

    def __init__(self, site: int, scope: _Scope, time: int) -> None:
        self.site, self.scope, self.time = site, scope, time
        self.index = -1
        self.values: list[int] = []  # site, text and parts of each sub-expression
        self.operands: dict[int, Any] = {}  # by site: a container of the input, or an iterator's items
        self.outcome: list[Any] = []  # result, variables and parts; empty where the step never ended


class _Key:
    """`_Key()[a:b]` is the slice itself, which cannot be written as an argument."""

    def __getitem__(self, key: Any) -> Any:
        return key


class Recorder:
    """Give `instrument` the program and its globals `hooks`; then `watch` a call, and `export` it."""

    def __init__(self, at_cut: Callable[[dict[str, Any]], None]) -> None:
        """`at_cut` gets the export of a call that outlasts its trace, and ends the process."""
        self._at_cut = at_cut
        self._alarm = Alarm(self._cut, cpu=False)
        self.hooks: dict[str, Any] = {hook_name(name): getattr(self, f"_{name}") for name in _HOOKS}
        self.hooks[hook_name("key")] = _Key()
        self._code = Rewriter()
        self.input = InputParts()
        self._on = False
        self._size = self._time = 0
        self._steps: list[_Step] = []
        self._scopes = [_Scope(0, -1, -1, None, ())]
        self._snapshots = Snapshots()
        self._texts: dict[tuple[str, str], int] = {}
        self._known_texts: dict[bytes, int] = {}
        self._part_sets: dict[Parts, int] = {}
        # By the id of a frame: the step that it is in, and by site its open steps, keys and scopes.
        self._current: dict[int, _Step] = {}
        self._open: dict[tuple[int, int], _Step] = {}
        self._keys: dict[tuple[int, int], Any] = {}
        self._scope_of: dict[tuple[int, int], _Scope] = {}

    def instrument(self, tree: ast.Module, *entries: str) -> ast.Module:
        return self._code.module(tree, *entries)

    def watch(self, args: Iterable[Any], kwargs: dict[str, Any], seconds: float) -> None:
        """Starts recording, just before the call with these arguments, for `seconds` at most."""
        self.input.watch(args, kwargs)
        self._on = True
        self._alarm.repeat(seconds)

    def export(self, *, cut: bool = False) -> dict[str, Any]:
        """The record as JSON data, with the steps in the order in which they ended."""
        self._on = False
        for step in reversed(self._steps):
            if (opener := step.scope.opener) and not opener.outcome:
                opener.time = max(opener.time, step.time)
        # Of steps that one exception ended, the one that began last ended first.
        steps = self._steps[::-1]
        steps.sort(key=lambda step: step.time)
        for index, step in enumerate(steps):
            step.index = index
        sites = [
            (*site[:4], *site[4], self._code.kinds.get(n, "")) for n, site in enumerate(self._code.sites)
        ]
        return {
            # By column: reading a list for each site of a long program would stall the window.
            "sites": [list(column) for column in zip(*sites, strict=True)],
            "scopes": [
                [scope.site, scope.parent, scope.opener.index if scope.opener else -1]
                for scope in self._scopes
            ],
            "steps": [[step.site, step.scope.index, step.values, *step.outcome] for step in steps],
            "texts": list(self._texts),
            "parts": [encode([list(path) for path in parts]) for parts in self._part_sets],
            "cut": cut,
        }

    def _cut(self) -> None:
        if self._on:
            self._at_cut(self.export(cut=True))

    # The hooks. Each hands back the value that it was given, or else True.

    def _constant(self, site: int, value: Any = _NOTHING) -> None:
        self._time += 1
        step = _Step(site, self._scopes[0], self._time)
        step.outcome = [None if value is _NOTHING else self._text(value), [], self._parts(())]
        self._steps.append(step)

    def _enter(self, site: int) -> bool:
        if self._on:
            frame = sys._getframe(1)
            _check_depth()
            caller = frame.f_back
            while caller and not (caller.f_code.co_filename == FILENAME and id(caller) in self._current):
                caller = caller.f_back
            opener = self._current[id(caller)] if caller else None
            arguments = tuple(map(_locals(frame).get, frame.f_code.co_varnames[: frame.f_code.co_argcount]))
            parent = opener.scope if opener else self._scopes[0]
            self._whole_step(frame, self._new_scope(frame, site, parent, opener, self.input.of(arguments)))
        return True

    def _each(self, site: int, iterable: Any) -> Any:
        if not self._on:
            return iterable
        frame = id(sys._getframe(1))
        source = self._current[frame]
        # A comprehension is opened by the step that holds it; a `for` is in no step.
        holder = self._code.steps.get(self._code.sites[site][3], -1)
        opener = self._open.get((frame, holder)) or source.scope.opener
        items = chain(self._items(source, source.site), repeat((None, ())))

        def bind(item: Any) -> Any:
            if self._on:
                parts = tuple(dict.fromkeys(next(items)[1] or self.input.of(item)))
                self._new_scope(sys._getframe(1), site, source.scope, opener, parts).item = self._text(item)
            return item

        return map(bind, iterable)

    def _turn(self, site: int) -> bool:
        if self._on and (scope := self._scope_of.get((id(sys._getframe(1)), site))):
            self._whole_step(sys._getframe(1), scope)
        return True

    def _repeat(self, site: int) -> bool:
        if self._on:
            frame = sys._getframe(1)
            parent = self._scope_around(frame, site)
            self._new_scope(frame, site, parent, parent.opener, ())
        return True

    def _begin(self, site: int) -> int:
        if self._on:
            frame = sys._getframe(1)
            self._start(frame, site, self._scope_around(frame, site))
        return site

    def _end(self, site: int, value: Any = _NOTHING) -> Any:
        if self._on and (step := self._open.pop((id(sys._getframe(1)), site), None)):
            self._finish(sys._getframe(1), step, None if value is _NOTHING else self._text(value))
        return value

    def _subscript(self, site: int, key: Any) -> Any:
        if self._on and type(key) in (int, float, str, slice):
            self._keys[id(sys._getframe(1)), site] = key
        return key

    def _value(self, site: int, value: Any) -> Any:
        frame = id(sys._getframe(1))
        if self._on and (step := self._open.get((frame, self._code.steps[site]))):
            self._current[frame] = step
            name, operands = self._code.calls.get(site, (None, []))
            if name == "":
                key = self._keys.pop((frame, site), _NOTHING)
                parts = self.input.subscripted(step.operands.get(operands[0]), key, value)
                self._touch(step.scope, parts)
            else:
                parts = self.input.of(value)
            if name and step.operands:
                step.operands[site] = self.input.derived(
                    name, value, [self._items(step, n) for n in operands]
                )
            if self.input.follows(value):
                step.operands[site] = value
            step.values += site, self._text(value), self._parts(parts)
            self._time = step.time = self._time + 1
        return value

    def _items(self, step: _Step, site: int) -> Items:
        operand = step.operands.get(site, [])
        return self.input.items(operand) if self.input.follows(operand) else operand

    def _touch(self, scope: _Scope, parts: Parts) -> None:
        """An item stands for its container, unless that is what a loop's turn was handed."""
        replaced = [path[:-1] for path in parts if self._code.sites[scope.site][0] != "For"]
        kept = [path for path in scope.parts if path not in replaced and path not in parts]
        scope.parts = (*kept[-_MAX_PARTS:], *parts)

    def _scope_around(self, frame: FrameType, site: int) -> _Scope:
        return self._scope_of.get((id(frame), self._code.loops[site]), self._scopes[0])

    def _new_scope(
        self, frame: FrameType, site: int, parent: _Scope, opener: _Step | None, parts: Parts
    ) -> _Scope:
        scope = self._scope_of[id(frame), site] = _Scope(len(self._scopes), site, parent.index, opener, parts)
        self._scopes.append(scope)
        return scope

    def _whole_step(self, frame: FrameType, scope: _Scope) -> None:
        self._finish(frame, self._start(frame, scope.site, scope), scope.item)

    def _start(self, frame: FrameType, site: int, scope: _Scope) -> _Step:
        if len(self._steps) >= MAX_STEPS or self._size >= _MAX_SIZE:
            self._cut()
        self._time += 1
        step = self._current[id(frame)] = self._open[id(frame), site] = _Step(site, scope, self._time)
        self._steps.append(step)
        return step

    def _finish(self, frame: FrameType, step: _Step, result: int | None) -> None:
        variables = [
            number
            for name, value in islice(_locals(frame).items(), _MAX_LOCALS)
            if name[0] != "." and name != "_" and type(value) not in (FunctionType, ModuleType, type)
            for number in (self._numbered(name), self._text(value))
        ]
        self._current[id(frame)] = step
        self._time = step.time = self._time + 1
        step.outcome = [result, variables, self._parts(step.scope.parts)]
        self._size += 4 * (len(step.values) + len(variables) + 6)

    def _text(self, value: Any) -> int:
        """The number of a value's text and snapshot."""
        key = _quick_key(value)
        if key in self._known_texts:
            return self._known_texts[key]
        number = self._numbered(short_text(value), self._snapshots.take(value))
        if key:
            self._known_texts[key] = number
        elif type(value) in _CONTAINERS:
            self._size += 40  # for the time that it takes
        return number

    def _numbered(self, text: str, snapshot: str = "") -> int:
        if (text, snapshot) not in self._texts:
            self._texts[text, snapshot] = len(self._texts)
            self._size += len(text) + 4
        return self._texts[text, snapshot]

    def _parts(self, parts: Parts) -> int:
        if parts not in self._part_sets:
            self._part_sets[parts] = len(self._part_sets)
            self._size += 12 * len(parts)
        return self._part_sets[parts]


def _quick_key(value: Any) -> bytes:
    """Most values are unchanged since the last step, and `marshal` is quick to tell. Empty if it cannot."""
    kind = type(value)
    if not (kind in _NUMBERS or ((kind is str or kind in _CONTAINERS) and len(value) < 200)):
        return b""
    try:
        key = marshal.dumps(value)
    except ValueError:
        return b""
    return key if len(key) < 4000 else b""


def _locals(frame: FrameType) -> Any:
    """Reading a frame's variables refreshes the dictionary that an earlier `locals()` gave the case."""
    names = frame.f_code.co_names
    return {} if "locals" in names or "vars" in names else frame.f_locals


def _check_depth() -> None:
    """The headroom is for the hooks alone: the case's calls overflow where they would without it."""
    try:
        sys._getframe(_real_recursion_limit() - HEADROOM + 2)
    except ValueError:
        return
    raise RecursionError("maximum recursion depth exceeded")
