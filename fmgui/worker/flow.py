"""Reads a harness to tell whether what one line computed can reach another line."""

from __future__ import annotations

import ast
from enum import Enum
from functools import cache

_REORDERING = {"reversed", "reverse", "sorted", "sort", "shuffle", "sample", "pop", "insert", "appendleft"}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Reach(Enum):
    NONE = 0
    STATEMENT = 1  # the two lines are one statement
    LATEST = 2  # through a name that the next call overwrites
    THIS_TURN = 3  # the same, in a loop around both lines
    GATHERED = 4  # through a collection or a running total, which earlier calls reach too


class Flow:
    def __init__(self, text: str) -> None:
        self._tree = ast.parse(text)
        self.reach = cache(self._reach)

    def reorders(self, first: int, last: int) -> bool:
        """Could these lines hand results on in another order than they were computed in?"""
        nodes = [node for node in ast.walk(self._tree) if first <= getattr(node, "lineno", 0) <= last]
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
        for parent, statement in _statements(scope):
            if not call_line < statement.lineno < target.lineno or statement in to_call:
                continue
            if reach := _reach_of(statement, names):
                names.update(_written(statement, reach, header_only=isinstance(statement, ast.For)))
            elif isinstance(statement, ast.Assign) and parent in blocks and parent is not decided:
                for name in statement.targets:
                    names.pop(getattr(name, "id", ""), None)
        reach = _reach_of(target, names) or Reach.NONE
        looping = any(isinstance(node, (ast.For, ast.While)) and node in to_check for node in to_call)
        return Reach.THIS_TURN if looping and reach is Reach.LATEST else reach

    def _path(self, line: int) -> list[ast.stmt]:
        """The statements around a line, from the outermost in. Empty where two share the line."""
        path: list[ast.stmt] = []
        node: ast.AST = self._tree
        while around := [s for s in _children(node) if s.lineno <= line <= (s.end_lineno or 0)]:
            if len(around) > 1:
                return []
            node = around[0]
            path.append(around[0])
        return path


def _children(node: ast.AST) -> list[ast.stmt]:
    found = []
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            found.append(child)
        elif isinstance(child, (ast.ExceptHandler, ast.match_case)):
            found += _children(child)
    return found


def _statements(parent: ast.AST) -> list[tuple[ast.AST, ast.stmt]]:
    """Each statement of one scope in order, with the statement that holds it."""
    found: list[tuple[ast.AST, ast.stmt]] = []
    for child in _children(parent):
        if not isinstance(child, _SCOPES):
            found += [(parent, child), *_statements(child)]
    return found


def _header(statement: ast.stmt) -> list[ast.AST]:
    parts = [part for part in ast.iter_child_nodes(statement) if isinstance(part, (ast.expr, ast.withitem))]
    return [node for part in parts for node in ast.walk(part)]


def _reach_of(statement: ast.stmt, names: dict[str, Reach]) -> Reach | None:
    read = [n.id for n in _header(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    return max((names[name] for name in read if name in names), key=lambda reach: reach.value, default=None)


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
