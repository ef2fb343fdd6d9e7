"""Follows the entry function's arguments through its code, to see what each part is called and used for.

In `def solve(x): arc, tol = x; return [p[0] for p in arc]`, the part ("x", 1) is named `tol`, ("x", 0) is
iterated, and ("x", 0, ITEM) has fields.
"""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import Any

# Steps that are no constant key: what iterating gives, and what a computed subscript does.
ITEM, AT = "<item>", "<at>"
_REORDERS = {"sorted", "reversed", "list", "tuple", "set", "frozenset", "iter"}
_MEASURES = {"len", "sum", "min", "max", "any", "all", "Counter"}


@dataclass(frozen=True)
class _Part:
    """A part of an argument: the parameter's name, then the steps that lead to it."""

    path: tuple[Any, ...]


@dataclass(frozen=True)
class _Rows:
    """What `zip`, `enumerate` and `items` give: tuples with these members."""

    members: tuple[_Origin, ...]


_Origin = _Part | _Rows | tuple["_Origin", ...] | None


def uses_of_arguments(tree: ast.Module, entry: str) -> list[tuple[Any, ...]]:
    """Each is a path and a fact: "iterated", "has fields", "is an index", or "named" with the name."""
    follower = _Follower({node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)})
    if function := follower.functions.get(entry):
        follower.enter(function, [_Part((parameter.arg,)) for parameter in parameters_of(function)])
    return list(follower.facts)


def parameters_of(function: ast.FunctionDef) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


class _Follower(ast.NodeVisitor):
    """Visiting an expression gives its origin. Statements are read once, from top to bottom."""

    def __init__(self, functions: dict[str, ast.FunctionDef]) -> None:
        self.functions = functions
        self.facts: dict[tuple[Any, ...], None] = {}
        self._variables: dict[str, _Origin] = {}
        self._entered: set[tuple[str, tuple[_Origin, ...]]] = set()
        self._callers: list[str] = []

    def enter(self, function: ast.FunctionDef, arguments: list[_Origin]) -> None:
        if function.name in self._callers or (function.name, tuple(arguments)) in self._entered:
            return
        self._entered.add((function.name, tuple(arguments)))
        self._callers.append(function.name)
        outer, self._variables = self._variables, dict(self._variables)
        for parameter, origin in zip(parameters_of(function), arguments, strict=False):
            self._bind(ast.Name(parameter.arg), origin)
        self.generic_visit(function)
        self._variables = outer
        self._callers.pop()

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        """It is read where it is called."""

    def visit_Constant(self, node: ast.Constant) -> None:
        """It has no origin."""

    def visit_Name(self, node: ast.Name) -> _Origin:
        return self._variables.get(node.id)

    def visit_Tuple(self, node: ast.Tuple) -> _Origin:
        return tuple(map(self.visit, node.elts))

    def visit_BinOp(self, node: ast.BinOp) -> _Origin:
        left, _ = self.visit(node.left), self.visit(node.right)
        is_slice = isinstance(node.left, ast.Subscript) and isinstance(node.left.slice, ast.Slice)
        return left if is_slice else None

    def visit_Subscript(self, node: ast.Subscript) -> _Origin:
        container: _Origin = self.visit(node.value)
        if isinstance(node.slice, ast.Constant):
            self._note(container, "has fields")
            return _step(container, node.slice.value)
        self._note(container, "iterated")
        self._note(self.visit(node.slice), "is an index")
        return container if isinstance(node.slice, ast.Slice) else _step(container, AT)

    def visit_Call(self, node: ast.Call) -> _Origin:
        arguments: list[_Origin] = list(map(self.visit, node.args))
        for keyword in node.keywords:
            self.visit(keyword)
        match node.func:
            case ast.Name(id=name) if name in self.functions:
                self.enter(self.functions[name], arguments)
            case ast.Name(id="zip"):
                return _Rows(tuple(map(self._item, arguments)))
            case ast.Name(id="enumerate") if arguments:
                return _Rows((None, self._item(arguments[0])))
            case ast.Name(id=name) if name in _REORDERS | _MEASURES and len(arguments) == 1:
                self._note(arguments[0], "iterated")
                return arguments[0] if name in _REORDERS else None
            case ast.Attribute(value=table, attr="items"):
                origin = self.visit(table)
                return _Rows((self._item(origin), _step(origin, AT)))
            case _:
                self.visit(node.func)
        return None

    def visit_Assign(self, node: ast.Assign) -> None:
        origin = self.visit(node.value)
        for target in node.targets:
            self._bind(target, origin)

    def visit_For(self, node: ast.For) -> None:
        self._bind(node.target, self._item(self.visit(node.iter)))
        for statement in (*node.body, *node.orelse):
            self.visit(statement)

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> None:
        outer, self._variables = self._variables, dict(self._variables)
        for loop in node.generators:
            self._bind(loop.target, self._item(self.visit(loop.iter)))
        self.generic_visit(node)
        self._variables = outer

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def _bind(self, target: ast.expr, origin: _Origin) -> None:
        match target:
            case ast.Name(id=name):
                self._variables[name] = origin
                self._note(origin, "named", name)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                is_open = any(isinstance(inner, ast.Starred) for inner in targets)
                self._note(origin, "iterated" if is_open else "has fields")
                for index, inner in enumerate(targets):
                    self._bind(inner, None if is_open else _step(origin, index))
            case _:
                self.visit(target)

    def _item(self, origin: _Origin) -> _Origin:
        self._note(origin, "iterated")
        return origin.members if isinstance(origin, _Rows) else _step(origin, ITEM)

    def _note(self, origin: _Origin, *fact: str) -> None:
        if isinstance(origin, _Part):
            self.facts[(origin.path, *fact)] = None


def _step(origin: _Origin, key: Any) -> _Origin:
    if isinstance(origin, tuple) and key in range(len(origin)):
        member: _Origin = origin[key]
        return member
    return _Part((*origin.path, key)) if isinstance(origin, _Part) and type(key) in (int, str) else None
