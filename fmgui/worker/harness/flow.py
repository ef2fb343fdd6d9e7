"""Reads a harness to tell whether what one line computed can reach another line."""

from __future__ import annotations

import ast
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import IntEnum
from functools import cache

_REORDERING = {"reversed", "reverse", "sorted", "sort", "shuffle", "sample", "pop", "insert", "appendleft"}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Reach(IntEnum):
    """How the result of a call gets to a check."""

    NONE = 0
    STATEMENT = 1  # the two lines are one statement
    LATEST = 2  # through a name that the next call overwrites
    THIS_ITERATION = 3  # the same, in a loop around both lines
    GATHERED = 4  # through a collection or a running total, which earlier calls reach too


class Flow:
    """Answers questions about the lines of one program."""

    def __init__(self, text: str) -> None:
        self._tree = ast.parse(text)
        self.last_line = text.count("\n") + 1
        self.reach = cache(self._reach)
        self._path = cache(self._find_path)
        self.reorders = cache(self._reorders)

    def handlers_around(self, line: int) -> list[str]:
        """What could catch an exception from this line. Handlers that treat it alike get the same text."""
        found = []
        for statement in self._path(line, strict=False):
            if isinstance(statement, (ast.With, ast.AsyncWith)):
                found += [ast.unparse(item.context_expr) for item in statement.items]
            elif hasattr(statement, "handlers") and line <= statement.body[-1].end_lineno:  # type: ignore[attr-defined]
                for handler in statement.handlers:
                    reraises = any(isinstance(node, ast.Raise) for node in ast.walk(handler))
                    found.append(f"{handler.type and ast.unparse(handler.type)} {reraises}")
        return found

    def _reorders(self, first: int, last: int) -> bool:
        """Could these lines hand results on in another order than they were computed in?"""
        around = (node for statement in _overlapping(self._tree, first, last) for node in ast.walk(statement))
        nodes = [node for node in around if first <= getattr(node, "lineno", 0) <= last]
        counters = {_counter(node) for node in nodes}
        for node in nodes:
            match node:
                case ast.Name(id=name) | ast.Attribute(attr=name) if name in _REORDERING:
                    return True
                case ast.Subscript(slice=ast.Constant() | ast.BinOp(left=ast.Name(id="N"))):
                    pass
                case ast.Subscript(slice=index, ctx=ast.Load()) if getattr(index, "id", None) not in counters:
                    return True
        return False

    def _reach(self, call_line: int, check_line: int, raised: bool) -> Reach:
        to_call, to_check = self._path(call_line), self._path(check_line)
        if not (to_call and to_check):
            return Reach.NONE
        source, target = to_call[-1], to_check[-1]
        if source is target:
            return Reach.STATEMENT
        if check_line < call_line:
            return Reach.NONE
        # A result also decides which branch runs, and an exception which handler.
        decided: ast.stmt = source
        attempt = next((node for node in reversed(to_call) if isinstance(node, ast.Try)), None)
        if attempt and (raised or isinstance(source, ast.Expr)):
            decided = attempt
        if decided in to_check and not isinstance(decided, ast.For):
            return Reach.LATEST
        names = _written(decided, Reach.LATEST)
        scope = next((node for node in reversed(to_call) if isinstance(node, _SCOPES[:2])), self._tree)
        blocks = [scope, *to_check]
        for parent, statement in _statements(scope, call_line, target.lineno):
            if not call_line < statement.lineno < target.lineno or statement in to_call:
                continue
            if reach := _reach_of(statement, names):
                names.update(_written(statement, reach, header_only=isinstance(statement, ast.For)))
            elif isinstance(statement, ast.Assign) and parent in blocks and parent is not decided:
                for name in statement.targets:
                    names.pop(getattr(name, "id", ""), None)
            if not names:
                return Reach.NONE
        reach = _reach_of(target, names) or Reach.NONE
        looping = any(isinstance(node, (ast.For, ast.While)) and node in to_check for node in to_call)
        return Reach.THIS_ITERATION if looping and reach is Reach.LATEST else reach

    def _find_path(self, line: int, strict: bool = True) -> list[ast.stmt]:
        """The statements around a line, from the outermost in. If `strict`, none where two share the line."""
        path: list[ast.stmt] = []
        node: ast.AST = self._tree
        while around := _overlapping(node, line, line):
            if strict and len(around) > 1:
                return []
            node = around[0]
            path.append(around[0])
        return path


def _overlapping(parent: ast.AST, first: int, last: int) -> list[ast.stmt]:
    """The statements directly inside `parent` that have a line in this range."""
    children = _children(parent)
    start = bisect_left(children, first, key=lambda child: child.end_lineno or 0)
    return children[start : bisect_right(children, last, key=lambda child: child.lineno)]


@cache
def _children(node: ast.AST) -> list[ast.stmt]:
    found = []
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            found.append(child)
        elif isinstance(child, (ast.ExceptHandler, ast.match_case)):
            found += _children(child)
    return found


def _statements(parent: ast.AST, first: int, last: int) -> Iterator[tuple[ast.AST, ast.stmt]]:
    """Each statement of one scope in a range of lines, in order, with the statement that holds it."""
    for child in _overlapping(parent, first, last):
        if not isinstance(child, _SCOPES):
            yield parent, child
            yield from _statements(child, first, last)


def _header(statement: ast.stmt) -> list[ast.AST]:
    parts = [part for part in ast.iter_child_nodes(statement) if isinstance(part, (ast.expr, ast.withitem))]
    return [node for part in parts for node in ast.walk(part)]


def _reach_of(statement: ast.stmt, names: dict[str, Reach]) -> Reach | None:
    return max((names[name] for name in _read(statement) if name in names), default=None)


@cache
def _read(statement: ast.stmt) -> list[str]:
    return [n.id for n in _header(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]


def _written(statement: ast.stmt, reach: Reach, *, header_only: bool = False) -> dict[str, Reach]:
    names: dict[str, Reach] = {}
    for node in _header(statement) if header_only else ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                names.setdefault(name, reach)
            case (
                ast.AugAssign(target=ast.Name(id=name))
                | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
            ):
                names[name] = Reach.GATHERED
            case ast.Expr(value=ast.Call(args=[ast.Name(id=name), *rest])) if not any(
                isinstance(argument, ast.Call) for argument in rest
            ):
                names[name] = reach  # called for what it does to its argument
    return names


def _counter(loop: ast.AST) -> str:
    """The name with which a loop counts upwards, if it has one."""
    match loop:
        case (
            ast.For(target=ast.Name(id=name), iter=ast.Call(func=ast.Name(id="range"), args=[_]))
            | ast.For(
                target=ast.Tuple(elts=[ast.Name(id=name), _]), iter=ast.Call(func=ast.Name(id="enumerate"))
            )
        ):
            return name
    return ""
