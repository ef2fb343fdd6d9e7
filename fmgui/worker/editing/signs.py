"""Edit operators for comparisons and arithmetic."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from fmgui.worker.editing.code import Change, Code, called_name, number_of

Operation = ast.BinOp | ast.AugAssign | ast.BoolOp | ast.Compare

_SIGN = re.compile(r"#.*|not\s+in|is\s+not|[a-z]+|[-+*/%&|^@<>=!]+")
_BOUNDARIES = {"<": ["<="], "<=": ["<"], ">": [">="], ">=": [">"]}
_OPPOSITES = {
    "+": ["-"], "-": ["+"], "*": ["+"], "/": ["*"], "//": ["*"], "%": ["//"], "**": ["*"],
    "&": ["|"], "|": ["&"], "^": ["|"], "<<": [">>"], ">>": ["<<"],
    "<": [">"], "<=": ["=="], ">": ["<"], ">=": ["=="], "==": ["!="], "!=": ["=="],
    "in": ["not in"], "not in": ["in"], "is": ["is not"], "is not": ["is"], "and": ["or"], "or": ["and"],
}  # fmt: skip
_COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
_FAMILIES = [
    _COMPARISONS,
    ["+", "-", "*", "//", "/", "%"],
    ["&", "|", "^", "-", "+"],
    ["<<", ">>"],
    ["**", "*"],
    ["==", "is", "in"],
    ["!=", "is not", "not in"],
]
_RELATED = {
    sign: list(
        dict.fromkeys(other for family in _FAMILIES if sign in family for other in family if other != sign)
    )
    for signs in _FAMILIES
    for sign in signs
}


def other_division(code: Code, node: Operation) -> Iterator[Change]:
    """`a / b` to `a // b`, and back."""
    return _swapped(code, node, {"/": ["//"], "//": ["/"]})


def other_boundary(code: Code, node: ast.Compare) -> Iterator[Change]:
    """`a < b` to `a <= b`."""
    return _swapped(code, node, _BOUNDARIES)


def opposite_sign(code: Code, node: Operation) -> Iterator[Change]:
    """`a + b` to `a - b`, or `a and b` to `a or b`."""
    return _swapped(code, node, _OPPOSITES)


def one_sided(code: Code, node: ast.Compare) -> Iterator[Change]:
    """`a == b` to `a <= b`."""
    if not any(isinstance(part, ast.Constant) and type(part.value) is not int for part in ast.walk(node)):
        yield from _swapped(code, node, {"==": ["<=", ">="], "!=": ["<", ">"]})


def related_sign(code: Code, node: Operation) -> Iterator[Change]:
    """`n ^= m` to `n &= m`."""
    return _swapped(code, node, _RELATED)


def related_sign_grouped(code: Code, node: ast.BinOp) -> Iterator[str]:
    """`a - b * c` to `a - (b + c)`."""
    if any(isinstance(near, ast.BinOp) for near in (code.parents[node], node.left, node.right)):
        for other in _RELATED.get(_sign(code, node), ()):
            yield f"{code.operand(node.left)} {other} {code.operand(node.right)}"


def other_bound(code: Code, node: ast.Compare) -> Iterator[str]:
    """`n == 0` to `n <= 1`."""
    if len(node.ops) == 1 and isinstance(bound := number_of(node.comparators[0]), int):
        for sign in _COMPARISONS:
            yield from (f"{code.operand(node.left)} {sign} {near}" for near in (bound + 1, bound - 1))


def offset_dropped(code: Code, node: ast.BinOp) -> Iterator[str]:
    """`n - 1` to `n`."""
    if isinstance(node.op, (ast.Add, ast.Sub)):
        for kept, dropped in ((node.left, node.right), (node.right, node.left)):
            if number_of(dropped) is not None:
                yield code.source(kept)


def position_off_by_one(code: Code, node: ast.expr) -> Iterator[str]:
    """`items[i]` to `items[i + 1]`, and likewise the bound of a slice or a range."""
    parent = code.parents[node]
    is_index = isinstance(parent, ast.Subscript) and node is parent.slice
    if is_index or isinstance(parent, ast.Slice) or called_name(parent) == "range":
        yield from off_by_one(code, node)


def off_by_one(code: Code, node: ast.expr) -> Iterator[str]:
    """`low = middle` to `low = middle + 1`."""
    has_offset = isinstance(node, ast.BinOp) and any(offset_dropped(code, node))
    is_summed = isinstance(parent := code.parents[node], ast.BinOp) and isinstance(parent.op, ast.Add)
    could_be_number = isinstance(node, (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp))
    if could_be_number and code.is_value(node) and not (has_offset or is_summed or code.is_condition(node)):
        yield from (f"{code.operand(node)} {sign} 1" for sign in "+-")


def remainder_dropped(code: Code, node: ast.BinOp) -> Iterator[str]:
    """`a % n` to `a`."""
    if isinstance(node.op, ast.Mod):
        yield code.source(node.left)


def remainder_from_one(code: Code, node: ast.BinOp) -> Iterator[str]:
    """`hour % 12` to `(hour - 1) % 12 + 1`."""
    if isinstance(node.op, ast.Mod):
        yield f"({code.operand(node.left)} - 1) % {code.operand(node.right)} + 1"


def one_operand(code: Code, node: ast.BinOp) -> Iterator[str]:
    """`a * b` to `a` or `b`."""
    yield from (code.source(node.left), code.source(node.right))


def prefix_dropped(code: Code, node: ast.UnaryOp) -> Iterator[str]:
    """`-x` or `not x` to `x`."""
    if not isinstance(node.operand, ast.Constant):
        yield code.source(node.operand)


def operands_exchanged(code: Code, node: ast.BinOp) -> Iterator[str]:
    """`a - b` to `b - a`."""
    yield f"{code.operand(node.right)} {_sign(code, node)} {code.operand(node.left)}"


def regrouped(code: Code, node: ast.BinOp) -> Iterator[str]:
    """`a + b / 2` to `(a + b) / 2`."""
    left, sign, right = code.operand(node.left), _sign(code, node), code.operand(node.right)
    if isinstance(inner := node.left, ast.BinOp):
        first, inner_sign, second = code.operand(inner.left), _sign(code, inner), code.operand(inner.right)
        yield f"{first} {inner_sign} ({second} {sign} {right})"
        yield f"({first} {sign} {right}) {inner_sign} {second}"
    if isinstance(inner := node.right, ast.BinOp):
        first, inner_sign, second = code.operand(inner.left), _sign(code, inner), code.operand(inner.right)
        yield f"({left} {sign} {first}) {inner_sign} {second}"


def other_rounding(code: Code, node: ast.BinOp) -> Iterator[str]:
    """`a // b` rounded up, to the nearest, or towards zero."""
    if isinstance(node.op, (ast.Div, ast.FloorDiv)):
        left, right = code.operand(node.left), code.operand(node.right)
        yield f"-(-{left} // {right})"
        yield f"({left} + {right} // 2) // {right}"
        yield from (f"{rounding}({left} / {right})" for rounding in ("int", "round"))


def absolute_difference(code: Code, node: ast.BinOp) -> Iterator[str]:
    """`a - b` to `abs(a - b)`."""
    if isinstance(node.op, ast.Sub) and number_of(node.right) is None:
        yield f"abs({code.source(node)})"


def key_reversed(code: Code, node: ast.expr) -> Iterator[str]:
    """`lambda row: (row[0], row[1])` to `lambda row: (-row[0], row[1])`."""
    parent = code.parents[node]
    key = parent if isinstance(parent, ast.Tuple) else node
    if isinstance(code.parents[key], ast.Lambda) and not isinstance(node, (ast.Tuple, ast.UnaryOp)):
        yield f"-{code.operand(node)}"


def _swapped(code: Code, node: Operation, others: Mapping[str, Sequence[str]]) -> Iterator[Change]:
    for start, end, sign in _signs(code, node):
        yield from (Change(start, end, other) for other in others.get(sign, ()))


def _sign(code: Code, node: ast.BinOp) -> str:
    return next((sign for _, _, sign in _signs(code, node)), "")


def _signs(code: Code, node: Operation) -> Iterator[tuple[int, int, str]]:
    """The start, end and text of each sign between the operands. That of `+=` is `+`."""
    operands = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    for before, after in pairwise(operands):
        for found in _SIGN.finditer(code.text, code.span(before)[1], code.span(after)[0]):
            if not found[0].startswith("#"):
                end = found.end() - isinstance(node, ast.AugAssign)
                yield found.start(), end, " ".join(code.text[found.start() : end].split())
