"""Edit operators that drop, move, copy or reword whole statements."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import permutations

from fmgui.worker.editing.code import FUNCTIONS, LOOPS, Change, Code, Gap
from fmgui.worker.editing.names import variables_exchanged

_LONGEST_MOVED = 6  # lines
_NEARBY = 2  # lines
_DEEPEST_NEST = 3  # of loops that are put in another order
# What changes when a statement about one end of something is rewritten for the other end.
_OTHER_ENDS = {"<": ">", "<=": ">=", "[0]": "[-1]", "min": "max", "lstrip": "rstrip", "+=": "-="}
_OTHER_ENDS |= {other: one for one, other in _OTHER_ENDS.items()}


def step_dropped(code: Code, node: ast.stmt) -> Iterator[Change]:
    """An update, a call, a `continue` or an early exit is left out."""
    match node:
        case ast.Assign(targets=[ast.Name(id=name), *_]) if _is_set_above(code, name, node):
            yield code.removal(node)
        case (
            ast.Expr(value=ast.Call())
            | ast.AugAssign()
            | ast.Assign(targets=[ast.Subscript()])
            | ast.Continue()
        ):
            yield code.removal(node)
        case ast.If(orelse=[], body=[ast.Return() | ast.Break(), *_]):
            yield code.removal(node)


def statement_dropped(code: Code, node: ast.stmt) -> Iterator[Change]:
    """Any short statement is left out."""
    if not isinstance(node, (ast.FunctionDef, ast.Pass)) and _is_short(node):
        yield code.removal(node)


def other_jump(code: Code, node: ast.Break | ast.Continue) -> Iterator[str]:
    """`break` to `continue`, and back."""
    yield "continue" if isinstance(node, ast.Break) else "break"


def jump_for_return(code: Code, node: ast.Return) -> Iterator[str]:
    """`return` in a loop to `break` or `continue`."""
    if code.enclosing(node, LOOPS):
        yield from ("break", "continue")


def if_for_while(code: Code, node: ast.While) -> Iterator[Change]:
    """The loop runs at most once."""
    if not any(isinstance(part, (ast.Break, ast.Continue)) for part in ast.walk(node)):
        yield _with_keyword(code, node, "while", "if")


def other_keyword(code: Code, node: ast.If) -> Iterator[Change]:
    """`if` to `while` or `elif`, and `elif` to `if`."""
    if code.is_elif(node):
        yield _with_keyword(code, node, "elif", "if")
    else:
        yield from (_with_keyword(code, node, "if", new) for new in ("while", "elif"))


def condition_dropped(code: Code, node: ast.If) -> Iterator[str]:
    """An `if` to the statements of one of its branches."""
    if not code.is_elif(node):
        yield from ("\n".join(map(code.source, block)) for block in (node.body, node.orelse) if block)


def branches_exchanged(code: Code, node: ast.If) -> Iterator[Change]:
    """`if` and its `elif` in the other order."""
    match node.orelse:
        case [ast.If() as second] if code.is_elif(second):
            one, other = (
                (code.text.index("if", code.span(branch)[0]), code.span(branch.body[-1])[1])
                for branch in (node, second)
            )
            yield code.combined(
                Change(*one, code.text[slice(*other)]), Change(*other, code.text[slice(*one)])
            )


def loops_exchanged(code: Code, node: ast.For) -> Iterator[Change]:
    """Directly nested loops in another order."""
    nest = [node]
    while len(nest) < _DEEPEST_NEST and len(body := nest[-1].body) == 1 and isinstance(body[0], ast.For):
        nest.append(body[0])
    heads = [(code.span(loop.target)[0], code.span(loop.iter)[1]) for loop in nest]
    for order in list(permutations(heads))[1:]:
        pairs = zip(heads, order, strict=True)
        yield code.combined(*(Change(*place, code.text[slice(*head)]) for place, head in pairs))


def overwritten(code: Code, node: ast.AugAssign) -> Iterator[str]:
    """`total += x` to `total = x`."""
    if isinstance(node.op, ast.Add) and not isinstance(node.value, ast.Constant):
        yield f"{code.source(node.target)} = {code.source(node.value)}"


def other_update(code: Code, node: ast.Assign | ast.AugAssign) -> Iterator[str]:
    """`best = x` to `best += x` or `best = max(best, x)`, and `text += x` to `text = x + text`."""
    target = code.source(node.targets[0] if isinstance(node, ast.Assign) else node.target)
    value = code.source(node.value)
    if isinstance(node, ast.Assign):
        yield from (f"{target} {sign}= {value}" for sign in "+-*|")
    else:
        yield from (f"{target} = {value}", f"{target} = {code.operand(node.value)} + {target}")
    yield from (f"{target} = {pick}({target}, {value})" for pick in ("max", "min"))


def other_item_update(code: Code, node: ast.Assign | ast.Expr) -> Iterator[str]:
    """`table[key] = x` keeps, adds to or competes with what is there, and `setdefault` overwrites."""
    match node:
        case ast.Assign(targets=[ast.Subscript(value=owner, slice=index) as target], value=new):
            item, table, key, value = code.source(target), *map(code.operand, (owner, index, new))
            yield f"{table}.setdefault({key}, {value})"
            if isinstance(new, ast.List) and len(new.elts) == 1:
                yield f"{table}.setdefault({key}, []).append({code.source(new.elts[0])})"
            yield f"{item} = {table}.get({key}, 0) + {value}"
            yield from (f"{item} = {pick}({table}.get({key}, {value}), {value})" for pick in ("max", "min"))
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr="setdefault"), args=[index, new])):
            yield f"{code.operand(owner)}[{code.source(index)}] = {code.source(new)}"


def result_kept(code: Code, node: ast.Expr) -> Iterator[str]:
    """A value that is thrown away is assigned or returned: `text.strip()` to `text = text.strip()`."""
    source = code.source(node)
    match node.value:
        case ast.Compare(left=target, ops=[ast.Eq()], comparators=[value]):
            yield f"{code.source(target)} = {code.source(value)}"
        case ast.BinOp(left=target, right=value, op=ast.Add() | ast.Sub() as sign):
            yield f"{code.source(target)} {'+' if isinstance(sign, ast.Add) else '-'}= {code.source(value)}"
    places = (part for part in ast.walk(node) if isinstance(part, (ast.Name, ast.Subscript, ast.Attribute)))
    read = (code.source(place) for place in places if code.is_value(place))
    for name in dict.fromkeys([*read, *code.variables(node)]):
        yield from (f"{name} = {source}", f"{name} += {source}")
    yield f"return {source}"


def other_yield(code: Code, node: ast.Expr) -> Iterator[str]:
    """`yield x` to `yield from x`, and back."""
    match node.value:
        case ast.Yield(value=ast.expr() as value):
            yield f"yield from {code.source(value)}"
        case ast.YieldFrom(value=value):
            yield f"yield {code.source(value)}"
        case ast.Call():
            yield f"yield from {code.source(node)}"


def assigned_together(code: Code, node: ast.Assign) -> Iterator[Change]:
    """`a = b` and then `b = a + b`, to `a, b = b, a + b`."""
    block = code.block_of(node)
    match block[block.index(node) : block.index(node) + 2]:
        case [ast.Assign(targets=[one], value=first), ast.Assign(targets=[other], value=second) as last]:
            new = "{}, {} = {}, {}".format(*map(code.operand, (one, other, first, second)))
            yield Change(code.span(node)[0], code.span(last)[1], new)


def moved_nearby(code: Code, node: ast.stmt) -> Iterator[Change]:
    """A statement moves by a line or two, or into or out of a block."""
    gaps = (gap for gap in code.gaps if _is_nearby(code, node, gap))
    return (_moved(code, node, gap) for gap in gaps if _can_go_to(code, node, gap))


def moved_here(code: Code, gap: Gap) -> Iterator[Change]:
    """A statement comes from anywhere in its function."""
    return (_moved(code, statement, gap) for statement in _movable_to(code, gap))


def copied_here(code: Code, gap: Gap) -> Iterator[Change]:
    """A statement that the function has elsewhere is repeated."""
    return (gap.filled(code.source(statement)) for statement in _movable_to(code, gap))


def copied_for_other_end(code: Code, gap: Gap) -> Iterator[Change]:
    """`if x < marks[0]: ...` is repeated as `if x > marks[-1]: ...`."""
    for source in map(code.source, _movable_to(code, gap)):
        mirrored = re.sub(
            r"\[(?:0|-1)\]|[<>+-]=?|\w+", lambda word: _OTHER_ENDS.get(word[0], word[0]), source
        )
        if mirrored != source:
            yield gap.filled(mirrored)


def copied_for_other_direction(code: Code, gap: Gap) -> Iterator[Change]:
    """`edges[a].add(b)` is repeated as `edges[b].add(a)`."""
    start, end = code.span(gap.neighbour)
    for change in variables_exchanged(code, gap.neighbour):
        yield gap.filled(code.text[start : change.start] + change.new + code.text[change.end : end])


def jump_added(code: Code, gap: Gap) -> Iterator[Change]:
    """A new `break` or `continue`."""
    if code.enclosing(gap.neighbour, LOOPS):
        yield from (gap.filled("break"), gap.filled("continue"))


def _is_set_above(code: Code, name: str, statement: ast.stmt) -> bool:
    function = code.enclosing(statement, FUNCTIONS)
    parameters = (
        [part.arg for part in ast.walk(function.args) if isinstance(part, ast.arg)]
        if isinstance(function, FUNCTIONS)
        else []
    )
    names = (part for part in code.in_function_of(statement) if isinstance(part, ast.Name))
    above = [part.id for part in names if isinstance(part.ctx, ast.Store) and part.lineno < statement.lineno]
    return name in (*parameters, *above)


def _with_keyword(code: Code, node: ast.stmt, old: str, new: str) -> Change:
    start = code.span(node)[0]
    return Change(start, start + len(old), new)


def _is_short(statement: ast.stmt) -> bool:
    return (statement.end_lineno or 0) - statement.lineno < _LONGEST_MOVED


def _is_nearby(code: Code, statement: ast.stmt, gap: Gap) -> bool:
    return statement.lineno - _NEARBY <= code.line_at(gap.offset) <= (statement.end_lineno or 0) + _NEARBY


def _movable_to(code: Code, gap: Gap) -> Iterator[ast.stmt]:
    """The nearest first."""
    statements = (node for node in code.in_function_of(gap.neighbour) if isinstance(node, ast.stmt))
    nearest = sorted(statements, key=lambda statement: abs(statement.lineno - code.line_at(gap.offset)))
    return (statement for statement in nearest if _can_go_to(code, statement, gap))


def _can_go_to(code: Code, statement: ast.stmt, gap: Gap) -> bool:
    start, end = code.span(statement)
    return (
        code.enclosing(statement, FUNCTIONS) is code.enclosing(gap.neighbour, FUNCTIONS)
        and not start <= gap.offset < end
        and not start < code.span(gap.neighbour)[0] < end
        and _is_short(statement)
        and not code.is_elif(statement)
    )


def _moved(code: Code, statement: ast.stmt, gap: Gap) -> Change:
    return code.combined(code.removal(statement), gap.filled(code.source(statement)))
