"""Tries many versions of a project's module in one process.

Tests and other modules hold the module's functions and classes already, so those objects stay, and only
their code is exchanged. That is a quick screen, and what passes it is then run under pytest afresh.
"""

from __future__ import annotations
import __future__

import ast
import gc
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from fmgui.model.fixture import Comparison
from fmgui.model.values import Value
from fmgui.worker import program
from fmgui.worker.project.direct import module_caller
from fmgui.worker.project.layout import ProjectCopy
from fmgui.worker.repair.trials import FILENAME, NO_ANSWER, WORK_OF_A_CHARACTER, Example, Trials

# The statements that are compiled may lie below such an import, and no trial needs an annotation.
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_Pair = tuple[CodeType, CodeType]  # a function's code in the module as it was imported, and in a version


@dataclass(eq=False)
class _Version:
    """One version of the module. Calling it puts it in place, and then runs a test or calls a function."""

    trials: ModuleTrials
    text: str
    names: dict[str, Any]
    pairs: list[_Pair]
    statements: CodeType | None  # those that changed, unless they define a class

    def __call__(self, target: int | str, /, *args: Value, **kwargs: Value) -> Value:
        self.trials.install(self)
        if isinstance(target, int):
            return self.trials.run_test(target)
        return self.trials.call_function(target, *args, **kwargs)


class ModuleTrials(Trials):
    """An example's first argument is the name of a function, or the number of a test that should pass."""

    def __init__(self, copy: ProjectCopy, comparison: Comparison) -> None:
        self.call_function = module_caller(copy)
        self.run_test: Callable[[int], bool] = lambda _number: False
        super().__init__(vars(copy.module()), comparison)
        self._text = copy.text
        self._line_starts = [0, *(place + 1 for place, sign in enumerate(copy.text) if sign == "\n")]
        self._statements = ast.parse(copy.text).body
        self._codes = _inner(compile(copy.text, FILENAME, "exec", dont_inherit=True))
        self._functions: dict[tuple[str, int], list[FunctionType]] = defaultdict(list)
        for found in gc.get_objects():
            if type(found) is FunctionType and found.__code__.co_filename == program.FILENAME:
                self._functions[_key(found.__code__)].append(found)
        self._caches = [value for value in self.namespace.values() if hasattr(type(value), "cache_clear")]
        self._installed: _Version | None = None
        self._undo: list[tuple[Any, str, Any]] = []
        self._exchange(_paired(self._codes, self._codes))
        self._undo.clear()

    def load(self, text: str, **names: Any) -> Callable[..., Any] | None:
        """Only the statements that differ from the imported module are compiled."""
        same_start = _shared_length(self._text, text)
        same_end = _shared_length(self._text[same_start:][::-1], text[same_start:][::-1])
        return self._compiled(text, names, same_start, len(self._text) - same_end)

    def answer(self, entry: Callable[..., Any], example: Example, lines: set[int] | None = None) -> Value:
        if (
            lines is not None
            and isinstance(entry, _Version)
            and entry.text.count("\n") != self._text.count("\n")
        ):
            # The functions below the edit have moved, and their lines are asked for.
            entry = self._compiled(entry.text, entry.names, 0, len(self._text)) or entry
        return super().answer(entry, example, lines)

    def install(self, version: _Version) -> None:
        if version is self._installed:
            return
        self._installed = None
        while self._undo:
            owner, name, value = self._undo.pop()
            if owner is not self.namespace:
                setattr(owner, name, value)
            elif value is NO_ANSWER:
                del owner[name]
            else:
                owner[name] = value
        for cache in self._caches:
            cache.cache_clear()
        self.namespace.update(version.names)
        self._exchange(version.pairs)
        if version.statements:
            self._run_statements(version.statements)
        self._installed = version

    def _compiled(self, text: str, names: dict[str, Any], start: int, end: int) -> _Version | None:
        """`start` and `end` enclose all that `text` changes of the module."""
        spans = [(self._offset(_first_line(node)), node) for node in self._statements]
        first = max((offset for offset, _ in spans if offset < start), default=0)
        last = min((offset for offset, _ in spans if offset > end), default=len(self._text))
        lines = range(
            self._text.count("\n", 0, first) + 1,
            self._text.count("\n", 0, last) + 1 + (last == len(self._text)),
        )
        chunk = text[first : len(text) - (len(self._text) - last)]
        self.work += len(chunk) * WORK_OF_A_CHARACTER
        try:
            code = compile(
                "\n" * (lines.start - 1) + chunk, FILENAME, "exec", flags=_LAZY_ANNOTATIONS, dont_inherit=True
            )
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
        old = [each for each in self._codes if each.co_firstlineno in lines]
        has_class = any(isinstance(node, ast.ClassDef) for offset, node in spans if first <= offset < last)
        return _Version(self, text, names, list(_paired(old, _inner(code))), None if has_class else code)

    def _offset(self, line: int) -> int:
        return self._line_starts[line - 1]

    def _exchange(self, pairs: Iterable[_Pair]) -> None:
        for old, new in pairs:
            for function in self._functions.get(_key(old), ()):
                self._set(function, "__code__", new)

    def _run_statements(self, code: CodeType) -> None:
        """For the constants that they set, and the defaults of the functions that they define."""
        made: dict[str, Any] = {}
        exec(code, self.namespace, made)
        for name, value in made.items():
            old = self.namespace.get(name, NO_ANSWER)
            if type(old) is type(value) is FunctionType:
                self._set(old, "__defaults__", value.__defaults__)
                self._set(old, "__kwdefaults__", value.__kwdefaults__)
            elif not callable(old):
                self._undo.append((self.namespace, name, old))
                self.namespace[name] = value

    def _set(self, function: FunctionType, name: str, value: Any) -> None:
        self._undo.append((function, name, getattr(function, name)))
        setattr(function, name, value)


def _shared_length(one: str, other: str) -> int:
    """Of the start that two texts have in common."""
    lengths = range(1, min(len(one), len(other)) + 1)
    return bisect_left(lengths, True, key=lambda length: one[:length] != other[:length])


def _first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


def _key(code: CodeType) -> tuple[str, int]:
    return code.co_name, code.co_firstlineno


def _inner(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _paired(old: Sequence[CodeType], new: Sequence[CodeType]) -> Iterator[_Pair]:
    """By name and order, at every depth."""
    waiting = defaultdict(list)
    for code in reversed(new):
        waiting[code.co_name].append(code)
    for code in old:
        if waiting[code.co_name]:
            partner = waiting[code.co_name].pop()
            if partner.co_freevars == code.co_freevars:
                yield code, partner
            yield from _paired(_inner(code), _inner(partner))
