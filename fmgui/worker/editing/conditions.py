"""Edit operators for conditions."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from fmgui.worker.editing.code import Change, Code

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_OPPOSITE_SIGNS = {
    ast.Eq: "!=", ast.NotEq: "==", ast.Lt: ">=", ast.GtE: "<", ast.Gt: "<=", ast.LtE: ">",
    ast.In: "not in", ast.NotIn: "in", ast.Is: "is not", ast.IsNot: "is",
}  # fmt: skip


def clause_dropped(code: Code, node: ast.BoolOp) -> Iterator[str]:
    """`a and b` to `a` or `b`."""
    for dropped in node.values:
        yield _joined(code, node, [part for part in node.values if part is not dropped])


def clauses_exchanged(code: Code, node: ast.BoolOp) -> Iterator[str]:
    """`a and b` to `b and a`."""
    yield _joined(code, node, node.values[::-1])


def clauses_regrouped(code: Code, node: ast.BoolOp) -> Iterator[str]:
    """`a and b or c` to `a and (b or c)`."""
    outer, inner = (" and ", " or ") if isinstance(node.op, ast.And) else (" or ", " and ")
    match node.values:
        case [ast.BoolOp(values=[first, second]), third]:
            yield f"{code.operand(first)}{inner}({code.operand(second)}{outer}{code.operand(third)})"
        case [first, ast.BoolOp(values=[second, third])]:
            yield f"({code.operand(first)}{outer}{code.operand(second)}){inner}{code.operand(third)}"


def filter_dropped(code: Code, node: Comprehension) -> Iterator[Change]:
    """`[x for x in items if x]` to `[x for x in items]`."""
    last = node.generators[-1]
    if last.ifs:
        before = code.span([last.iter, *last.ifs][-2])[1]
        if keyword := re.compile(r"\s*\bif\b").search(code.text, before):
            yield Change(keyword.start(), code.span(node)[1] - 1, "")


def always_true(code: Code, node: ast.If) -> Iterator[Change]:
    """The body of an `if` runs whatever its condition says."""
    if not node.orelse and isinstance(node.body[-1], (ast.Assign, ast.AugAssign, ast.Expr)):
        yield code.replacement(node.test, "True")


def one_branch(code: Code, node: ast.IfExp) -> Iterator[str]:
    """`a if test else b` to `a` or `b`."""
    yield from (code.source(node.body), code.source(node.orelse))


def results_exchanged(code: Code, node: ast.IfExp) -> Iterator[str]:
    """`a if test else b` to `b if test else a`."""
    yield f"{code.operand(node.orelse)} if {code.operand(node.test)} else {code.operand(node.body)}"


def truth_for_none(code: Code, node: ast.Compare) -> Iterator[str]:
    """`x is None` to `not x`."""
    match node:
        case ast.Compare(ops=[ast.Is() | ast.IsNot() as sign], comparators=[ast.Constant(value=None)]):
            yield f"not {code.operand(node.left)}" if isinstance(sign, ast.Is) else code.source(node.left)


def none_for_truth(code: Code, node: ast.expr) -> Iterator[str]:
    """`not x` to `x is None`, and `x or y` to `y if x is None else x`."""
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield f"{code.operand(operand)} is None"
        case ast.BoolOp(op=ast.Or(), values=[first, second]) if not code.is_condition(node):
            yield f"{code.operand(second)} if {code.operand(first)} is None else {code.operand(first)}"
        case ast.Name() | ast.Subscript() | ast.Attribute() | ast.Call() if code.is_condition(node):
            yield f"{code.operand(node)} is not None"


def one_bound(code: Code, node: ast.Compare) -> Iterator[str]:
    """`a <= x < b` to `a <= x` or `x < b`."""
    if len(node.comparators) == 2:
        (start, end), middle = code.span(node), code.span(node.comparators[0])
        yield from (code.text[start : middle[1]], code.text[middle[0] : end])


def negated(code: Code, node: ast.expr) -> Iterator[str]:
    """`if x` to `if not x`. A comparison is turned round by its sign instead."""
    is_result = isinstance(node, ast.Call) and isinstance(code.parents[node], ast.Return)
    is_simple_comparison = isinstance(node, ast.Compare) and len(node.ops) == 1
    if (is_result or code.is_condition(node)) and not is_simple_comparison:
        yield f"not {code.operand(node)}"


def toggled(code: Code, node: ast.Assign) -> Iterator[Change]:
    """`inside = True` to `inside = not inside`."""
    if isinstance(node.value, ast.Constant) and isinstance(node.value.value, bool):
        yield code.replacement(node.value, f"not {code.source(node.targets[0])}")


def opposite_comparison(code: Code, node: ast.Compare) -> str:
    """`a >= b`, for `a < b`."""
    sides = [node.left, node.comparators[0]]
    left, right = (code.source(side) if isinstance(side, ast.BinOp) else code.operand(side) for side in sides)
    return f"{left} {_OPPOSITE_SIGNS[type(node.ops[0])]} {right}"


def _joined(code: Code, node: ast.BoolOp, parts: list[ast.expr]) -> str:
    word = " and " if isinstance(node.op, ast.And) else " or "
    is_looser = (ast.BoolOp, ast.IfExp, ast.Lambda, ast.NamedExpr)
    return word.join(
        code.operand(part) if isinstance(part, is_looser) else code.source(part) for part in parts
    )
