"""Watches one place in the code while the fixtures run, and finds the terms that would fix it there."""

from __future__ import annotations

import ast
import pickle
import sys
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import ne
from types import FrameType
from typing import Any

from fmgui.worker.editing.code import Code, called_name
from fmgui.worker.editing.conditions import opposite_comparison
from fmgui.worker.editing.names import global_constants
from fmgui.worker.editing.slots import RAISED, Slot, ValueSlot
from fmgui.worker.editing.templates import IRRELEVANT
from fmgui.worker.repair.terms import Term, Terms
from fmgui.worker.repair.trials import FILENAME, Example, Trials

_MOST_VISITS = 60
_MOST_VISITS_OF_A_FIXTURE = 20
_MOST_FAILING = 4
_MOST_KEYS = 10
_MOST_PARTS = 24  # nodes, of an expression that is borrowed
_PURE_FUNCTIONS = {"len", "abs", "min", "max", "sum", "int", "str", "sorted", "set", "ord", "get", "lower"}
_ALWAYS_AT_HAND = ["0", "1", "''", "[]", "None", "True", "False"]
_USUAL_NUMBERS = [*range(3, 13), 24, 26, 30, 60, 100, 180, 255, 256, 360, 365, 1000, 1024, 1440, 3600, 86400]
_WORK_OF_A_TERM = 11
_WORK_OF_A_VALUE = 0.2


@dataclass(frozen=True)
class Version:
    """A program that edits start from, with the fixtures sorted by how it does on them."""

    code: Code
    failing: Sequence[Example]
    passing: Sequence[Example]
    relatives: Sequence[Code]  # whose expressions and constants may be borrowed
    is_edited: bool  # by the search already


class Probe:
    """Fills in a slot's values and variables, visit by visit, and builds terms from them."""

    def __init__(self, trials: Trials, version: Version, slot: Slot) -> None:
        self._trials = trials
        self._version = version
        self.slot = slot
        self._names = [*slot.extra_names, *version.code.variables(slot.node)]
        self._failing: list[slice] = []  # the visits of each fixture that was watched to its end
        self._passing: list[slice] = []
        self._limit = 0
        text = slot.holding(f"__result__(__visit__(), ({slot.present}))").applied_to(version.code.text)
        entry = trials.load(text, __visit__=self._visit, __result__=self._result)
        self.is_reached = entry is not None and self._watch(entry)

    @cached_property
    def terms(self) -> Terms:
        return Terms(self._given(), self._spend)

    def promising(self, terms: Sequence[Term], neutral: Sequence[Any]) -> list[Term]:
        """Those that change something in every failing fixture, the least disturbing to the others first.

        `neutral` has, for each visit, the value with which the program runs as it does now.
        """
        kept: list[tuple[int, int, Term]] = []
        self._trials.work += len(terms) * (4 + len(neutral) * 0.05)
        for term in terms:
            changes = list(map(ne, neutral, term.values))
            if not all(any(changes[visits]) for visits in self._failing):
                continue
            pairs = zip(neutral, term.values, strict=True)
            if not (term.can_raise and any(old is not IRRELEVANT and new is RAISED for old, new in pairs)):
                kept.append((sum(any(changes[visits]) for visits in self._passing), len(kept), term))
        return [term for *_, term in sorted(kept)]

    def _watch(self, entry: Any) -> bool:
        failing, passing = self._version.failing[:_MOST_FAILING], self._version.passing
        # The larger fixtures tell more terms apart.
        for example in [*failing, *passing[::-2], *passing[-2::-2]]:
            start, fails = len(self.slot.values), example in failing
            if start >= _MOST_VISITS:
                break
            self._limit = start + _MOST_VISITS_OF_A_FIXTURE
            self._trials.answer(entry, example)
            if fails and len(self.slot.values) == start:
                return False
            if len(self.slot.values) < self._limit:
                (self._failing if fails else self._passing).append(slice(start, len(self.slot.values)))
        return True

    def _visit(self) -> int | None:
        if len(self.slot.values) >= self._limit:
            return None
        found: dict[str, Any] = {}
        # A lambda or a comprehension has a frame of its own, below that of its function.
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_filename == FILENAME:
            found = {**frame.f_locals, **found}
            frame = frame.f_back
        present = [name for name in self._names if name in found]
        self.slot.types |= {name: type(found[name]) for name in present}
        self.slot.variables.append({name: _copy(found[name]) for name in present})
        self.slot.values.append(RAISED)
        self._trials.work += 10 + 5 * len(present)
        return len(self.slot.values) - 1

    def _result(self, visit: int | None, value: Any) -> Any:
        if visit is not None:
            self.slot.values[visit] = _copy(value)
        return value

    def _spend(self, values: int) -> None:
        self._trials.work += _WORK_OF_A_TERM + values * _WORK_OF_A_VALUE

    def _given(self) -> Iterator[tuple[int, Term]]:
        """What terms are built from, each with its size."""
        slot, code = self.slot, self._version.code
        is_literal = isinstance(slot, ValueSlot) and not any(
            isinstance(part, ast.Name) for part in ast.walk(slot.node)
        )
        if slot.present != "None":
            yield 1, Term(f"({slot.present})", slot.values, is_constant=is_literal)
        for name in slot.types:
            yield 1, self._evaluated(name)
        codes = [code, *self._version.relatives]
        written = [*_ALWAYS_AT_HAND, *(text for relative in codes for text in relative.literals)]
        for text in dict.fromkeys(written):
            yield 1, self._evaluated(text)._replace(is_constant=True)
        for name in global_constants(code):
            yield 1, self._evaluated(name)
        yield from ((2, self._evaluated(text)._replace(is_constant=True)) for text in ("-1", "2"))
        if slot.present.isdecimal():
            for number in dict.fromkeys([*_USUAL_NUMBERS, *self._limits()]):
                yield 4, Term(repr(number), slot.always(number), is_constant=True)
        for name, value in slot.variables[0].items():
            if isinstance(value, dict) and all(type(visit.get(name)) is dict for visit in slot.variables):
                fields = [key for key in value if all(key in visit[name] for visit in slot.variables)]
                for key in (key for key in fields[:_MOST_KEYS] if isinstance(key, str)):
                    yield 2, self._evaluated(f"{name}[{key!r}]")
        in_scope = set(slot.types)
        for text in dict.fromkeys(
            text for relative in codes for text in _pure_expressions(relative, in_scope)
        ):
            yield 2, self._evaluated(text)

    def _limits(self) -> list[int]:
        """Where a number is a limit, the right one may be any that a variable held."""
        parent = self._version.code.parents[self.slot.node]
        if not (
            isinstance(parent, ast.Compare) and isinstance(parent.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE))
        ):
            return []
        return [value for visit in self.slot.variables for value in visit.values() if type(value) is int]

    def _evaluated(self, text: str) -> Term:
        self._trials.work += 25 + 0.6 * len(self.slot.variables)
        compiled, values = compile(text, "term", "eval"), []
        for variables in self.slot.variables:
            try:
                values.append(eval(compiled, self._trials.namespace, variables))
            except Exception:
                values.append(RAISED)
        return Term(text, values)


def _copy(value: Any) -> Any:
    """A copy that reading does not change, or RAISED where there can be none."""
    if value is None or isinstance(value, (int, float, str)):
        return value
    if isinstance(value, (defaultdict, deque)):
        value = dict(value) if isinstance(value, dict) else list(value)
    try:
        return pickle.loads(pickle.dumps(value))
    except Exception:
        return RAISED


def _pure_expressions(code: Code, in_scope: set[str]) -> Iterator[str]:
    """The code's own small expressions that can be worked out anywhere, with no side effect."""
    for node in code.nodes:
        is_operation = isinstance(node, (ast.Subscript, ast.Attribute, ast.BinOp, ast.Call, ast.Compare))
        if not (isinstance(node, ast.expr) and is_operation and node.end_lineno == node.lineno):
            continue
        parts = list(ast.walk(node))
        reads_variable = any(isinstance(part, ast.Name) and part.id in in_scope for part in parts)
        is_method = getattr(code.parents[node], "func", None) is node
        if reads_variable and len(parts) < _MOST_PARTS and all(map(_is_pure, parts)) and not is_method:
            yield code.operand(node)
            if isinstance(node, ast.Compare) and len(node.ops) == 1:
                yield f"({opposite_comparison(code, node)})"


def _is_pure(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return called_name(node) in _PURE_FUNCTIONS
    return not isinstance(node, (ast.NamedExpr, ast.Pow, ast.Yield, ast.Await))
