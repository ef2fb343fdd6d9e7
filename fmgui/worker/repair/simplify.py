"""Rewrites what an edit has written as a person would: `True and not x` to `not x`, `[] + [n]` to `[n]`."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator

from fmgui.worker.editing.calls import call_with
from fmgui.worker.editing.code import Change, Code, Located, called_name, number_of
from fmgui.worker.editing.conditions import opposite_comparison
from fmgui.worker.editing.tokens import changed_spans, tidied
from fmgui.worker.repair.splices import fine_splices, splices

_MOST_REWRITES = 6
_MOST_UNDONE = 12  # parts of an edit that are tried without
_LONGEST_FOLDED = 30  # characters


def simplified(text: str, original: str, passes: Callable[[str], bool]) -> str:
    """`text` with the parts that differ from `original` in their plainest form. It still `passes`."""
    text = tidied(text, original)
    for _ in range(_MOST_REWRITES):
        code = Code(text)
        changes = (change for node in _edited_nodes(code, original) for change in _rewrites(code, node))
        if not (simpler := next(filter(passes, (change.applied_to(text) for change in changes)), None)):
            break
        text = tidied(simpler, original)
    return text


def smaller_edits(text: str, original: str) -> Iterator[str]:
    """`text` less some part of its edit, which a first edit or the attempt may have left with no purpose."""
    undone = dict.fromkeys([*splices(text, original), *fine_splices(text, original)])
    yield from [other for other in undone if other not in (text, original)][:_MOST_UNDONE]
    code = Code(text)
    for node in code.nodes:
        match node:
            case ast.Call(func=ast.Name(id=name), args=[inner], keywords=[]) if f"{name}(" not in original:
                yield code.replacement(node, code.source(inner)).applied_to(text)


def _edited_nodes(code: Code, original: str) -> list[Located]:
    """Those that touch a change, unless the author wrote the same."""
    spans = changed_spans(code.text, original)
    touching = (
        node
        for node in code.nodes
        if any(start <= code.span(node)[1] and code.span(node)[0] <= end for start, end in spans)
    )
    return [node for node in touching if code.source(node) not in original]


def _rewrites(code: Code, node: Located) -> Iterator[Change]:
    if isinstance(node, ast.stmt):
        yield from _plainer_statement(code, node)
        return
    rules = _folded, _without_neutral_operand, _plainer_arithmetic, _plainer_condition, _plainer_call
    for rule in (*rules, _bounded_once):
        yield from (code.replacement(node, new) for new in rule(code, node))


def _folded(code: Code, node: ast.expr) -> Iterator[str]:
    """`' I'[::-1]` to `'I '`, and `2 + 1` to `3`."""
    parts = list(ast.walk(node))
    is_operation = isinstance(node, (ast.BinOp, ast.Subscript, ast.UnaryOp)) and number_of(node) is None
    if is_operation and not any(
        isinstance(part, (ast.Name, ast.Call, ast.Pow, ast.LShift)) for part in parts
    ):
        try:
            value = repr(eval(compile(ast.Expression(node), "literal", "eval"), {}))
        except Exception:
            return
        yield from [value] if len(value) <= _LONGEST_FOLDED else []


def _without_neutral_operand(code: Code, node: ast.expr) -> Iterator[str]:
    """`[] + x`, `x * 1` or `True and x` to `x`."""
    match node:
        case ast.BinOp(left=left, op=sign, right=right):
            neutral = {ast.Add: ("0", "[]", "''", '""'), ast.Sub: ("0",), ast.Mult: ("1",), ast.Pow: ("1",)}
            if code.source(right) in neutral.get(type(sign), ()):
                yield code.source(left)
            if isinstance(sign, (ast.Add, ast.Mult)) and code.source(left) in neutral[type(sign)]:
                yield code.source(right)
        case ast.BoolOp(op=sign, values=parts):
            word, neutral_part = (" and ", "True") if isinstance(sign, ast.And) else (" or ", "False")
            kept = list(
                dict.fromkeys(code.operand(part) for part in parts if code.source(part) != neutral_part)
            )
            yield from [word.join(kept)] if 0 < len(kept) < len(parts) else []


def _plainer_arithmetic(code: Code, node: ast.expr) -> Iterator[str]:
    """`n + 1 + 1` to `n + 2`, `a + -b` to `a - b`, `0 - x` to `-x`, and `a + (b - c)` to `a + b - c`."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Sub))):
        return
    left, adds = code.operand(node.left), isinstance(node.op, ast.Add)
    if isinstance(node.left, ast.BinOp) and (inner := _offset(node.left)) and (outer := _offset(node)):
        yield f"{code.operand(node.left.left)} {'-' if inner + outer < 0 else '+'} {abs(inner + outer)}"
    match node.right:
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield f"{left} {'-' if adds else '+'} {code.operand(operand)}"
        case ast.BinOp(op=ast.Add() | ast.Sub()) if adds:
            yield f"{left} + {code.source(node.right)}"
    if left == "0" and not adds:
        yield f"-{code.operand(node.right)}"


def _offset(node: ast.BinOp) -> int:
    """The whole number that it adds, if any."""
    number = number_of(node.right)
    return number * {ast.Add: 1, ast.Sub: -1}.get(type(node.op), 0) if isinstance(number, int) else 0


def _plainer_condition(code: Code, node: ast.expr) -> Iterator[str]:
    """`not a < b` to `a >= b`, `not not x` to `x`, and `x == True` to `x`."""
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=ast.Compare(ops=[_]) as comparison):
            yield opposite_comparison(code, comparison)
        case ast.UnaryOp(op=outer, operand=ast.UnaryOp(op=inner, operand=operand)) if outer == inner:
            yield code.source(operand)
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[ast.Constant(value=bool(truth))]):
            yield code.source(left) if truth else f"not {code.operand(left)}"


def _plainer_call(code: Code, node: ast.expr) -> Iterator[str]:
    """`abs(abs(x))` to `abs(x)`, `set(sorted(x))` to `set(x)`, and `range(0, n)` to `range(n)`."""
    name = called_name(node)
    match node:
        case ast.Call(func=ast.Name(), args=[ast.Call(args=[inner], keywords=[]) as call], keywords=[]):
            ignores_order = name in ("set", "sorted", "len", "sum", "min", "max")
            is_repeated = name == called_name(call) and name in ("abs", "int", "str", "list", "tuple", "set")
            if is_repeated or (
                ignores_order and called_name(call) in ("sorted", "reversed", "list", "tuple")
            ):
                yield f"{name}({code.source(inner)})"
        case ast.Call(func=ast.Name(id="range"), args=[ast.Constant(value=0), stop]):
            yield f"range({code.source(stop)})"


def _bounded_once(code: Code, node: ast.expr) -> Iterator[str]:
    """`max(0, min(1, max(0.0, x)))` to `max(0.0, min(1, x))`."""
    match node:
        case ast.Call(args=[bound, ast.Call(args=[other, ast.Call(args=[same, value]) as inner]) as middle]):
            names = [called_name(call) for call in (node, middle, inner)]
            is_repeated = number_of(bound) is not None and number_of(bound) == number_of(same)
            if is_repeated and names in (["max", "min", "max"], ["min", "max", "min"]):
                once = call_with(code, middle, map(code.source, (other, value)))
                yield call_with(code, node, [code.source(same), once])


def _plainer_statement(code: Code, node: ast.stmt) -> Iterator[Change]:
    """`if True:` and an empty branch go, and `items += [x]` becomes `items.append(x)`."""
    match node:
        case ast.If(test=ast.Constant(value=True), body=body) if code.is_elif(node):
            yield Change(code.span(node)[0], code.span(node.test)[1], "else")
        case ast.If(test=ast.Constant(value=True), body=body):
            yield code.replacement(node, "\n".join(map(code.source, body)))
        case ast.If(body=[ast.Pass()], orelse=[]):
            yield code.removal(node)
        case ast.If(body=[*_, last], orelse=[ast.Pass() as nothing]):
            yield Change(code.span(last)[1], code.span(nothing)[1], "")
        case ast.AugAssign(target=target, op=ast.Add(), value=ast.List(elts=[item])):
            yield code.replacement(node, f"{code.source(target)}.append({code.source(item)})")
