"""The mutation operators: every single small edit of a source text, each with a name that people can read.

They live in the worker, so that case code is parsed by the interpreter that runs it.
"""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from fmgui.worker.channel import Channel
from fmgui.worker.child import Request
from fmgui.worker.program import Program


class Slip(IntEnum):
    """The kinds of edit, from the mistake that people make most easily."""

    DIVISION = 0
    BOUNDARY = 1
    OPERATOR = 2
    OMISSION = 3
    NAME = 4
    CONSTANT = 5


class Mutant(NamedTuple):
    """One edit of a source text."""

    slip: int  # a Slip
    line: int
    name: str  # such as "`<` to `<=` in `age < 18`"
    start: int  # `replacement` takes the place of these bytes of the text, as UTF-8
    end: int
    replacement: str

    def applied_to(self, text: str) -> str:
        """`text` with this edit made."""
        data = text.encode("utf-8", "surrogatepass")
        edited = data[: self.start] + self.replacement.encode("utf-8", "surrogatepass") + data[self.end :]
        return edited.decode("utf-8", "surrogatepass")


_Edit = tuple[Slip, str, ast.AST | str]  # the kind, the name, and what is put in

_SIGNS: dict[str, type[ast.AST]] = {
    "+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div, "//": ast.FloorDiv, "%": ast.Mod, "**": ast.Pow,
    "&": ast.BitAnd, "|": ast.BitOr, "^": ast.BitXor, "<<": ast.LShift, ">>": ast.RShift,
    "<": ast.Lt, "<=": ast.LtE, ">": ast.Gt, ">=": ast.GtE, "==": ast.Eq, "!=": ast.NotEq,
    "in": ast.In, "not in": ast.NotIn, "is": ast.Is, "is not": ast.IsNot, "and": ast.And, "or": ast.Or,
}  # fmt: skip
_SIGN_OF = {kind: sign for sign, kind in _SIGNS.items()}
_NEAR = {"/": "//", "//": "/", "<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_FAR = {
    "+": ["-"], "-": ["+"], "*": ["+"], "/": ["*"], "//": ["*"], "%": ["//"], "**": ["*"],
    "&": ["|"], "|": ["&"], "^": ["|"], "<<": [">>"], ">>": ["<<"],
    "<": [">"], "<=": ["=="], ">": ["<"], ">=": ["=="], "==": ["!="], "!=": ["=="],
    "in": ["not in"], "not in": ["in"], "is": ["is not"], "is not": ["is"], "and": ["or"], "or": ["and"],
}  # fmt: skip
_ONE_SIDED = {"==": ["<=", ">="], "!=": ["<", ">"]}
_PAIRS = [
    ("min", "max"), ("any", "all"), ("floor", "ceil"), ("lower", "upper"), ("find", "rfind"),
    ("split", "rsplit"), ("partition", "rpartition"), ("startswith", "endswith"), ("isalpha", "isalnum"),
    ("bisect_left", "bisect_right"), ("ljust", "rjust"), ("nsmallest", "nlargest"),
]  # fmt: skip
_OPPOSITES = {
    **dict(_PAIRS), **{other: one for one, other in _PAIRS},
    "strip": "rstrip", "lstrip": "strip", "rstrip": "strip", "popleft": "pop", "appendleft": "append",
    "round": "int", "casefold": "lower",
}  # fmt: skip
_WRAPPERS = {"abs", "sorted", "reversed", "set", "round", "int"}
_CLEANING_METHODS = {"lower", "upper", "casefold", "strip", "lstrip", "rstrip", "copy"}
# No answer depends on these, or positions inside them are unreliable before Python 3.12.
_UNEDITED = {"JoinedStr", "TemplateStr", "Raise", "Assert", "arg", "Import", "ImportFrom", "TypeAlias"}
_UNEDITED_FIELDS = {"annotation", "returns", "decorator_list", "type_params", "pattern"}


def run(request: Request, program: Program, channel: Channel) -> int:
    """The worker's job: sends the mutants of the program, and runs none of them."""
    for slip, *rest in mutants_of(program.text, range(*request["lines"])):
        channel.send("mutant", int(slip), *rest)
    return 0


def mutants_of(text: str, lines: range) -> list[Mutant]:
    """Every edit that begins on one of `lines`, in the order of the text. Empty if it does not parse."""
    try:
        tree = ast.parse(text)
        encoded = text.encode("utf-8", "surrogatepass").splitlines(keepends=True)
        starts = [0, *accumulate(map(len, encoded))]
        partners, rebound = _partners(tree, lines), _rebound(tree)
        found = {}
        for node, context in _editable(tree, lines, None):
            edits = [(node, edit) for edit in _edits(node, context, partners)]
            for target, (slip, name, edited) in (*edits, *_statement_edits(node, rebound)):
                assert target.end_lineno is not None and target.end_col_offset is not None
                start = starts[target.lineno - 1] + target.col_offset
                end = starts[target.end_lineno - 1] + target.end_col_offset
                code = _written(edited, encoded[target.lineno - 1][target.col_offset :])
                found[start, end, code] = Mutant(slip, node.lineno, name, start, end, code)
    except (SyntaxError, ValueError, RecursionError):
        return []
    return sorted(found.values(), key=lambda mutant: mutant.start)


def _written(edited: ast.AST | str, original: bytes) -> str:
    if isinstance(edited, str):
        return edited
    if isinstance(edited, ast.expr):
        return f"({ast.unparse(edited)})"
    return "else: pass" if original.startswith(b"elif ") else ast.unparse(edited)


def _editable(
    node: ast.AST, lines: range, context: ast.AST | None
) -> Iterator[tuple[ast.expr | ast.stmt, ast.AST]]:
    """Each node that can be edited, with the code around it that tells a reader which one is meant."""
    if type(node).__name__ in _UNEDITED or (isinstance(node, ast.stmt) and node.lineno >= lines.stop):
        return
    if isinstance(node, ast.expr | ast.stmt) and node.lineno in lines:
        yield node, context or node
    if _negative_integer(node):  # to a reader, `-1` is one number
        return
    is_small = isinstance(node, ast.Subscript | ast.Slice | ast.UnaryOp | ast.keyword)
    if not (is_small and context):
        context = node if isinstance(node, ast.expr | ast.Assign | ast.AugAssign | ast.Return) else None
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in _UNEDITED_FIELDS:
                yield from _editable(child, lines, context)


def _negative_integer(node: ast.AST) -> int:
    """The value of such code as `-1`, and otherwise 0."""
    match node:
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(size))) if size.bit_length() < 64:
            return -size
    return 0


def _partners(tree: ast.AST, lines: range) -> dict[str, str]:
    """Variables that are bound as a pair, such as `x, y` or `low, high`, are easily mixed up."""
    partners: dict[str, str] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Tuple(elts=[*_, ast.Name(id=one), ast.Name(id=other)], ctx=ast.Store()):
                if node.lineno in lines and "_" not in (one, other):
                    partners |= {one: other, other: one}
    return partners


def _rebound(tree: ast.AST) -> set[ast.AST]:
    """The assignments to a variable that an earlier line has set already."""
    first: dict[str, int] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.arg) or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)):
            name = node.arg if isinstance(node, ast.arg) else node.id
            first[name] = min(first.get(name, node.lineno), node.lineno)
    return {
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name)
        if first[target.id] < node.lineno
    }


def _quoted(node: ast.AST, limit: int = 44) -> str:
    code = " ".join(ast.unparse(node).split())
    return f"`{code}`" if len(code) <= limit else f"`{code[: limit // 2]}…{code[-limit // 2 + 1 :]}`"


def _swapped(node: ast.AST, field: str, new: object, context: ast.AST) -> str:
    """Names a change of one word or number. Where the context has it twice, shows which is meant."""
    old, before = getattr(node, field), _quoted(context)
    if len(re.findall(rf"\b{old}\b", before)) > 1:
        setattr(node, field, new)
        after = _quoted(context)
        setattr(node, field, old)
        if after != before:
            return f"{before} to {after}"
    return f"`{old}` to `{new}` in {before}"


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    edited = copy.copy(node)
    vars(edited).update(fields)
    return edited


def _swaps(operator: ast.AST, node: ast.AST) -> Iterator[tuple[Slip, str, ast.AST]]:
    sign = _SIGN_OF.get(type(operator), "")
    swaps = [(Slip.OPERATOR, other) for other in _FAR.get(sign, [])]
    if not any(isinstance(each, ast.Constant) and type(each.value) is not int for each in ast.walk(node)):
        swaps += [(Slip.OPERATOR, other) for other in _ONE_SIDED.get(sign, [])]
    if sign in _NEAR:
        swaps.insert(0, (Slip.DIVISION if "/" in sign else Slip.BOUNDARY, _NEAR[sign]))
    for slip, other in swaps:
        yield slip, f"`{sign}` to `{other}` in {_quoted(node)}", _SIGNS[other]()


def _edits(node: ast.AST, context: ast.AST, partners: dict[str, str]) -> Iterator[_Edit]:
    match node:
        case ast.BinOp(op=sign) | ast.BoolOp(op=sign) | ast.AugAssign(op=sign):
            yield from ((slip, name, _changed(node, op=other)) for slip, name, other in _swaps(sign, node))
        case ast.Compare(left=left, ops=signs, comparators=rights):
            for index, (before, compare, after) in enumerate(
                zip([left, *rights], signs, rights, strict=False)
            ):
                for slip, name, other in _swaps(compare, ast.Compare(before, [compare], [after])):
                    yield slip, name, _changed(node, ops=[*signs[:index], other, *signs[index + 1 :]])
        case ast.Name(id=word, ctx=ast.Load()) | ast.Attribute(attr=word, ctx=ast.Load()) if (
            word in _OPPOSITES
        ):
            opposite = _OPPOSITES[word]
            name = f"`{word}` to `{opposite}` in {_quoted(context)}"
            yield Slip.OPERATOR, name, _changed(node, id=opposite, attr=opposite)
        case ast.Name(id=word, ctx=ast.Load()) if word in partners:
            yield Slip.NAME, _swapped(node, "id", partners[word], context), ast.Name(partners[word])
        case ast.Constant(value=int(number)) if number.bit_length() < 64:
            near = [number + 1, number - 1] if number else [1]
            for new in [not number] if isinstance(number, bool) else near:
                yield Slip.CONSTANT, _swapped(node, "value", new, context), ast.Constant(new)
        case ast.UnaryOp(operand=size) if number := _negative_integer(node):
            is_twice = len(re.findall(rf"{number}\b", _quoted(context))) > 1
            for new in (number - 1, number + 1):
                name = f"`{number}` to `{new}` in {_quoted(context)}"
                yield Slip.CONSTANT, _swapped(size, "value", -new, context) if is_twice else name, f"({new})"
        case ast.Constant(value=float(fraction)):
            for scaled in (fraction * 2, fraction / 2) if fraction else (1.0,):
                yield Slip.CONSTANT, _swapped(node, "value", scaled, context), ast.Constant(scaled)
        case ast.Call(func=ast.Name(id="range"), args=[*start, ast.Name() | ast.Call() as stop]) if (
            len(start) < 2
        ):
            shorter = _changed(node, args=[*start, ast.BinOp(stop, ast.Sub(), ast.Constant(1))])
            for edited in [shorter] if start else [shorter, _changed(node, args=[ast.Constant(1), stop])]:
                yield Slip.BOUNDARY, f"{_quoted(node, 30)} to {_quoted(edited, 30)}", edited
        case ast.Break():
            yield Slip.OPERATOR, "`break` to `continue`", ast.Continue()
        case ast.Continue():
            yield Slip.OPERATOR, "`continue` to `break`", ast.Break()
    yield from _omissions(node)
    yield from _shortcuts(node)


def _statement_edits(node: ast.AST, rebound: set[ast.AST]) -> Iterator[tuple[ast.expr | ast.stmt, _Edit]]:
    """Each with the node that it replaces, which may be only the head of the statement."""
    match node:
        case ast.Assign() if node in rebound:
            yield node, (Slip.OMISSION, f"{_quoted(node)} left out", ast.Pass())
        case ast.AugAssign(target=target, op=ast.Add(), value=value) if not isinstance(value, ast.Constant):
            plain = f"{ast.unparse(target)} = {ast.unparse(value)}"
            yield node, (Slip.OPERATOR, f"`+=` to `=` in {_quoted(node)}", plain)
        case ast.If(test=test, orelse=[], body=[*_, ast.Assign() | ast.AugAssign() | ast.Expr()]):
            yield test, (Slip.OMISSION, f"the condition {_quoted(test)} left out", ast.Constant(True))
        case ast.While(test=test) if not any(
            isinstance(each, ast.Break | ast.Continue) for each in ast.walk(node)
        ):
            keyword = ast.Pass(
                lineno=node.lineno,
                col_offset=node.col_offset,
                end_lineno=node.lineno,
                end_col_offset=node.col_offset + len("while"),
            )
            yield keyword, (Slip.OPERATOR, f"`while` to `if` before {_quoted(test)}", "if")


def _shortcuts(node: ast.AST) -> Iterator[_Edit]:
    """An expression gives way to a simpler one that often has the same value."""
    simpler: list[ast.AST] = []
    match node:
        case ast.Call(func=ast.Name(id="min" | "max"), args=[one, other]):
            simpler = [each for each in (one, other) if not isinstance(each, ast.Starred)]
        case ast.Call(func=ast.Attribute(value=kept, attr=method)) if method in _CLEANING_METHODS:
            simpler = [kept]
        case ast.IfExp(body=one, orelse=other):
            simpler = [one, other]
        case ast.BinOp(left=kept, op=ast.Mod()):
            simpler = [kept]
        case ast.Compare(
            left=kept, ops=[ast.Is() | ast.IsNot() as sign], comparators=[ast.Constant(value=None)]
        ):
            simpler = [ast.UnaryOp(ast.Not(), kept) if isinstance(sign, ast.Is) else kept]
    for each in simpler:
        yield Slip.OMISSION, f"{_quoted(node, 30)} to {_quoted(each, 30)}", each
    keywords = node.keywords if isinstance(node, ast.Call) else []
    for keyword in keywords:
        rest = [each for each in keywords if each is not keyword]
        yield Slip.OMISSION, f"{_quoted(keyword)} left out", _changed(node, keywords=rest)


def _omissions(node: ast.AST) -> Iterator[_Edit]:
    match node:
        case ast.BoolOp(values=parts):
            for part in parts:
                rest = [each for each in parts if each is not part]
                yield Slip.OMISSION, f"{_quoted(part)} left out", _changed(node, values=rest)
        case ast.If(test=test, orelse=[], body=[ast.Return() | ast.Break(), *_]):
            yield Slip.OMISSION, f"the check {_quoted(test)} left out", ast.Pass()
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp() if node.generators[-1].ifs:
            *outer, last = node.generators
            edited = _changed(node, generators=[*outer, _changed(last, ifs=last.ifs[:-1])])
            yield Slip.OMISSION, f"the filter {_quoted(last.ifs[-1])} left out", edited
        case ast.UnaryOp(operand=kept) if not isinstance(kept, ast.Constant):
            yield Slip.OMISSION, f"{_quoted(node, 30)} to {_quoted(kept, 30)}", kept
        case ast.Call(func=ast.Name(id=word), args=[kept, *_]) if word in _WRAPPERS:
            if not isinstance(kept, ast.Starred):
                yield Slip.OMISSION, f"`{word}` left out of {_quoted(node)}", kept
        case (
            ast.Expr(value=ast.Call())
            | ast.AugAssign()
            | ast.Assign(targets=[ast.Subscript()])
            | ast.Continue()
        ):
            yield Slip.OMISSION, f"{_quoted(node)} left out", ast.Pass()
