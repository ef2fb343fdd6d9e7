"""The places where a new expression could go, and what is seen there while the fixtures run."""

from __future__ import annotations

import ast
from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from numbers import Number
from typing import Any

from fmgui.worker.editing.calls import call_with
from fmgui.worker.editing.code import Change, Code, Gap, Located, called_name

HOLE = "__hole__"  # stands in a text for the expression that is still to be found
RAISED = object()  # in place of a value, at a visit where the expression raises

_SORTS = {
    bool: "b", int: "n", float: "n", str: "t", list: "l", tuple: "l", set: "s", frozenset: "s",
    dict: "d", Counter: "d", OrderedDict: "d",
}  # fmt: skip


def sort_of(values: Iterable[Any]) -> str:
    """The values' sort, by its initial: boolean, number, text, list (or tuple), set, dict or other."""
    for value in values:
        if value is not RAISED and value is not None:
            return _SORTS.get(type(value)) or ("n" if isinstance(value, Number) else "o")
    return "o"


@dataclass
class Slot:
    """A place for an expression. The search watches it, and fills in what it saw at each visit."""

    node: Located  # whose variables are in scope there
    opening: Change  # puts HOLE there
    present: str  # with this in the hole, the program runs as it does now
    extra_names: tuple[str, ...] = ()  # variables that the opening brings
    values: list[Any] = field(default_factory=list)  # of `present`
    variables: list[dict[str, Any]] = field(default_factory=list)
    types: dict[str, type] = field(default_factory=dict)  # of the variables

    def holding(self, text: str) -> Change:
        return self.opening._replace(new=self.opening.new.replace(HOLE, text))

    def values_of(self, name: str) -> list[Any]:
        return [variables.get(name, RAISED) for variables in self.variables]

    def always(self, value: Any) -> list[Any]:
        return [value] * len(self.values)


class ValueSlot(Slot):
    """The place of an expression that the code has."""

    node: ast.expr


class FilterSlot(Slot):
    """A further `if` of a comprehension."""


class KeySlot(Slot):
    """The body of the key function of a call that sorts."""


class StatementSlot(Slot):
    """A gap between statements."""

    gap: Gap


def slots_at(code: Code, place: Located | Gap) -> Iterator[Slot]:
    if isinstance(place, Gap):
        slot = StatementSlot(place.neighbour, place.filled(HOLE), "None")
        slot.gap = place
        yield slot
    elif isinstance(place, ast.expr):
        if code.is_value(place):
            yield ValueSlot(place, Change(*code.span(place), f"({HOLE})"), code.source(place))
        if generators := getattr(place, "generators", None):
            last, end = (generators[-1].ifs or [generators[-1].iter])[-1], code.span(place)[1] - 1
            word = "and" if generators[-1].ifs and not isinstance(last, ast.BoolOp) else "if"
            yield FilterSlot(last, Change(end, end, f" {word} {HOLE}"), "True")
        if isinstance(place, ast.Call) and called_name(place) in ("sorted", "sort", "min", "max"):
            yield _key_slot(code, place)


def _key_slot(code: Code, call: ast.Call) -> KeySlot:
    key = next((keyword.value for keyword in call.keywords if keyword.arg == "key"), None)
    if isinstance(key, ast.Lambda):
        return KeySlot(key.body, code.replacement(key.body, HOLE), code.source(key.body))
    if key:
        opening = code.replacement(key, f"lambda item: {HOLE}")
        return KeySlot(call, opening, f"{code.operand(key)}(item)", ("item",))
    arguments = [*map(code.source, call.args), *map(code.source, call.keywords), f"key=lambda item: {HOLE}"]
    return KeySlot(call, code.replacement(call, call_with(code, call, arguments)), "item", ("item",))
