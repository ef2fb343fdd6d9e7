"""Edit operators for calls and their arguments."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from itertools import combinations

from fmgui.worker.editing.code import Code, called_name, number_of

_WRAPPERS = {"abs", "sorted", "reversed", "set", "round", "int"}
_CLEANING_METHODS = {"lower", "upper", "casefold", "strip", "lstrip", "rstrip", "copy"}
# Optional arguments that are easily forgotten, by the function that takes them.
_OPTIONAL = {
    "sorted": ["reverse=True", "key=len", "key=abs", "key=str.lower"],
    "sort": ["reverse=True", "key=len", "key=abs", "key=str.lower"],
    "min": ["default=0", "default=None", "key=len", "key=abs"],
    "max": ["default=0", "default=None", "key=len", "key=abs"],
    "enumerate": ["1"],
    "pop": ["0", "None"],
    "get": ["0", "[]", "''"],
    "split": ["1", "' '"],
    "rsplit": ["1"],
    "replace": ["1"],
    "range": ["2", "-1"],
    "round": ["1", "2"],
    "popitem": ["last=False"],
    "move_to_end": ["last=False"],
    "next": ["None"],
}


def shorter_range(code: Code, node: ast.Call) -> Iterator[str]:
    """`range(n)` to `range(n - 1)` or `range(1, n)`."""
    match node:
        case ast.Call(func=ast.Name(id="range"), args=[ast.Name() | ast.Call() as stop]):
            yield from (f"range({code.source(stop)} - 1)", f"range(1, {code.source(stop)})")
        case ast.Call(func=ast.Name(id="range"), args=[start, ast.Name() | ast.Call() as stop]):
            yield f"range({code.source(start)}, {code.source(stop)} - 1)"


def shifted_range(code: Code, node: ast.Call) -> Iterator[str]:
    """`range(n)` to `range(1, n + 1)`, and `range(1, n)` to `range(n)`."""
    match node:
        case ast.Call(func=ast.Name(id="range"), args=[stop]):
            yield from (f"range(1, {code.source(stop)})", f"range(1, {code.operand(stop)} + 1)")
        case ast.Call(func=ast.Name(id="range"), args=[start, stop]) if number_of(start) == 1:
            yield f"range({code.source(stop)})"


def cleaning_dropped(code: Code, node: ast.Call) -> Iterator[str]:
    """`abs(x)`, `x.strip()` or `max(x, 0)` to `x`."""
    kept: list[ast.expr] = []
    match node:
        case ast.Call(func=ast.Name(id="min" | "max"), args=[one, other]):
            kept = [one, other]
        case ast.Call(func=ast.Name(id=name), args=[first, *_]) if name in _WRAPPERS:
            kept = [first]
        case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _CLEANING_METHODS:
            kept = [owner]
    return (code.source(part) for part in kept if not isinstance(part, ast.Starred))


def call_dropped(code: Code, node: ast.Call) -> Iterator[str]:
    """Any call to one of its arguments, or a method's to its owner."""
    owners = [node.func.value] if isinstance(node.func, ast.Attribute) else []
    return map(code.source, [*node.args, *owners])


def keyword_dropped(code: Code, node: ast.Call) -> Iterator[str]:
    """`sorted(items, reverse=True)` to `sorted(items)`."""
    for keyword in node.keywords:
        yield call_with(code, node, (code.source(part) for part in _arguments(node) if part is not keyword))


def argument_dropped(code: Code, node: ast.Call) -> Iterator[str]:
    """`round(x, 2)` to `round(x)`."""
    for argument in node.args:
        yield call_with(code, node, (code.source(part) for part in _arguments(node) if part is not argument))


def arguments_exchanged(code: Code, node: ast.Call) -> Iterator[str]:
    """`f(a, b)` to `f(b, a)`."""
    for one, other in combinations(node.args[:5], 2):
        exchanged: dict[ast.AST, ast.expr] = {one: other, other: one}
        yield call_with(code, node, (code.source(exchanged.get(part, part)) for part in _arguments(node)))


def optional_argument(code: Code, node: ast.Call) -> Iterator[str]:
    """`queue.pop()` to `queue.pop(0)`."""
    for extra in _OPTIONAL.get(called_name(node), ()):
        yield call_with(code, node, [*map(code.source, node.args), extra, *map(code.source, node.keywords)])


def methods_exchanged(code: Code, node: ast.Call) -> Iterator[str]:
    """`text.title().strip()` to `text.strip().title()`."""
    match node.func:
        case ast.Attribute(value=ast.Call(func=ast.Attribute(value=owner, attr=first)) as inner, attr=second):
            before, after = (", ".join(map(code.source, _arguments(call))) for call in (inner, node))
            yield f"{code.operand(owner)}.{second}({after}).{first}({before})"


def other_end(code: Code, node: ast.Call) -> Iterator[str]:
    """`items.append(x)` to `items.insert(0, x)`, and back."""
    match node:
        case ast.Call(func=ast.Attribute(value=owner, attr="append"), args=[item]):
            yield f"{code.operand(owner)}.insert(0, {code.source(item)})"
        case ast.Call(func=ast.Attribute(value=owner, attr="insert"), args=[_, item]):
            yield f"{code.operand(owner)}.append({code.source(item)})"


def rounded_half_up(code: Code, node: ast.Call) -> Iterator[str]:
    """`round(x)` to `int(x + 0.5)`."""
    if called_name(node) == "round" and len(node.args) == 1:
        yield f"int({code.operand(node.args[0])} + 0.5)"


def helper_called(code: Code, node: ast.Name | ast.Subscript) -> Iterator[str]:
    """`word` to `clean(word)`, where the code has such a function."""
    for function in code.nodes if code.is_value(node) else ():
        if isinstance(function, ast.FunctionDef) and len(function.args.args) == 1:
            yield f"{function.name}({code.source(node)})"


def call_with(code: Code, node: ast.Call, arguments: Iterable[str]) -> str:
    """The call, with these arguments in the place of its own."""
    return f"{code.operand(node.func)}({', '.join(arguments)})"


def _arguments(node: ast.Call) -> list[ast.expr | ast.keyword]:
    return [*node.args, *node.keywords]
