"""Rewrites a program so that it reports each step, and each sub-expression's value, to the recorder.

The rewritten program must behave as the original. So a hook never calls the case's code, and syntax that
is not listed here is left as it is.
"""

from __future__ import annotations

import ast
from typing import Any

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# Expressions whose operands are all plain values.
_COMPOSITES = (
    *(ast.BinOp, ast.UnaryOp, ast.Compare, ast.NamedExpr, ast.Attribute, ast.Subscript, ast.Slice),
    *(ast.List, ast.Tuple, ast.Set, ast.Dict, ast.Starred, ast.Yield, ast.YieldFrom),
)
_OPERATORS = (ast.operator, ast.boolop, ast.unaryop, ast.cmpop)
_NOT_CODE = ("ctx", "annotation", "returns", "type_comment", "type_params", "kind")


class Rewriter:
    """Numbers the nodes of a syntax tree, which are then called sites, and puts hooks around them."""

    def __init__(self) -> None:
        self.sites: list[list[Any]] = []  # syntax, detail, role, parent, span
        self.kinds: dict[int, str] = {}  # of the sites that are steps: see `fmgui.model.trace.Site`
        self.steps: dict[int, int] = {}  # the step of each expression
        self.loops: dict[int, int] = {}  # the innermost loop or function around each step and loop
        self.calls: dict[int, tuple[str, list[int]]] = {}  # the name called, and the operands
        self._numbers: dict[ast.AST, int] = {}
        self._loop = -1

    def module(self, tree: ast.Module, *entries: str) -> ast.Module:
        """Only the definitions that `entries` can reach are traced, which leaves out the harness."""
        used = _reachable(tree, entries)
        body: list[ast.stmt] = []
        for node in tree.body:
            body.append(node)
            if node not in used:
                continue
            self._number(node, "body", -1)
            if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
                node.value = self._expression(node.value, -1)
                body.append(_statement("constant", node, self._mark("statement", node), *_assigned(node)))
            else:
                self._define(node)
        return ast.fix_missing_locations(ast.Module(body, []))

    def _number(self, node: ast.AST, role: str, parent: int) -> None:
        index = self._numbers[node] = len(self.sites)
        is_target = isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)
        site = ["Target" if is_target else type(node).__name__, "", role, parent]
        self.sites.append(site)
        site.append(_span(node) or self.sites[parent][4])
        details = []
        for field, value in ast.iter_fields(node):
            for item in value if isinstance(value, list) else [value]:
                if field in _NOT_CODE or _is_docstring(item):
                    continue
                if isinstance(node, ast.Constant):
                    details.append(hex(item) if type(item) is int else ascii(item))
                elif isinstance(item, _OPERATORS):
                    details.append(type(item).__name__)
                elif isinstance(item, ast.AST):
                    self._number(item, field, index)
                elif item is not None:
                    details.append(str(item))
        site[1] = " ".join(details)

    def _mark(self, kind: str, node: ast.AST) -> int:
        site = self._numbers[node]
        self.kinds[site], self.loops[site] = kind, self._loop
        return site

    def _define(self, node: ast.stmt) -> None:
        if isinstance(node, ast.ClassDef):
            for inner in node.body:
                self._define(inner)
        elif isinstance(node, ast.FunctionDef):
            site = self._mark("call", node)
            docstring = node.body[:1] if _is_docstring(node.body[0]) else []
            entered = _statement("enter", node, site)
            node.body = [*docstring, entered, *self._block(node.body[len(docstring) :], site)]

    def _block(self, body: list[ast.stmt], loop: int) -> list[ast.stmt]:
        outer, self._loop = self._loop, loop
        rewritten = [new for node in body for new in self._statements(node)]
        self._loop = outer
        return rewritten

    def _statements(self, node: ast.stmt) -> list[ast.stmt]:
        if _is_docstring(node):
            pass
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            self._define(node)
        elif isinstance(node, (ast.For, ast.While)):
            self._loop_statement(node)
        elif isinstance(node, ast.Return):
            site = self._mark("return", node)
            value = self._expression(node.value, site) if node.value else ast.Constant(None)
            node.value = _hook("end", node, _hook("begin", node, site), value)
        elif isinstance(node, (ast.Break, ast.Continue, ast.Pass)):
            return [_statement("end", node, _hook("begin", node, self._mark("statement", node))), node]
        elif isinstance(node, (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Delete, ast.Raise)):
            site = self._mark("statement", node)
            self._operands(node, site)
            return [_statement("begin", node, site), node, _statement("end", node, site, *_assigned(node))]
        else:
            if isinstance(node, (ast.If, ast.Assert)):
                node.test = self._step("test", node.test)
            for owner in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for name in ("body", "orelse", "finalbody"):
                    if getattr(owner, name, None):
                        setattr(owner, name, self._block(getattr(owner, name), self._loop))
        return [node]

    def _loop_statement(self, node: ast.For | ast.While) -> None:
        site = self._mark("turn", node)
        node.body = self._block(node.body, site)
        node.orelse = self._block(node.orelse, self._loop)
        if isinstance(node, ast.For):
            node.iter = _hook("each", node.iter, site, self._step("iterable", node.iter))
            node.body.insert(0, _statement("turn", node.target, site))
        else:
            outer, self._loop = self._loop, site
            test = self._step("test", node.test)
            node.test = ast.BoolOp(ast.And(), [_hook("repeat", test, site), test])
            self._loop = outer

    def _step(self, kind: str, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Starred):
            return node
        site = self._mark(kind, node)
        value = _truth(self._condition(node, site)) if kind == "test" else self._expression(node, site)
        return _hook("end", node, _hook("begin", node, site), value)

    def _condition(self, node: ast.expr, step: int) -> ast.expr:
        """Python asks each operand of `if a and b` for its truth once, but twice in `if f(a and b)`."""
        if isinstance(node, ast.BoolOp):
            node.values = [self._condition(value, step) for value in node.values]
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand = self._condition(node.operand, step)
        elif isinstance(node, ast.IfExp):
            node.test, node.body = self._condition(node.test, step), self._condition(node.body, step)
            node.orelse = self._condition(node.orelse, step)
        elif _short_circuits(node):
            self._operands(node, step)
        else:
            return self._expression(node, step)
        return self._reported("value", node, step, _truth(node))

    def _expression(self, node: ast.expr, step: int, *, tested_next: bool = False) -> ast.expr:
        """`tested_next` is for an operand of `and` or `or`, whose own jumps Python may join with theirs."""
        if not any(isinstance(inner, (ast.Name, ast.Lambda)) for inner in ast.walk(node)):
            return node  # the compiler folds a literal, which decides its identity and a set's order
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, ast.Subscript) and is_read and step >= 0:
            container, key = self._expression(node.value, step), self._expression(node.slice, step)
            key = ast.Subscript(ast.Name(hook_name("key"), ast.Load()), key, ast.Load())
            node.value, node.slice = container, self._reported("subscript", node, step, key)
            self.calls[self._numbers[node]] = "", [self._numbers[node] + 1]
        elif isinstance(node, ast.BoolOp):
            node.values = [self._expression(value, step, tested_next=True) for value in node.values]
        elif isinstance(node, ast.IfExp):
            node.test = self._condition(node.test, step)
            node.body = self._expression(node.body, step, tested_next=tested_next)
            node.orelse = self._expression(node.orelse, step, tested_next=tested_next)
        elif isinstance(node, ast.Call):
            self._call(node, step)
        elif isinstance(node, ast.Lambda):
            outer, self._loop = self._loop, self._mark("call", node)
            entered = _hook("enter", node, self._loop)
            node.body = ast.BoolOp(ast.And(), [entered, self._step("element", node.body)])
            self._loop = outer
        elif isinstance(node, _COMPREHENSIONS):
            self._comprehension(node)
        elif isinstance(node, _COMPOSITES):
            self._operands(node, step)
        if not is_read or _is_no_value(node) or (tested_next and _short_circuits(node)):
            return node
        return self._reported("value", node, step, node)

    def _reported(self, hook: str, node: ast.expr, step: int, value: ast.expr) -> ast.expr:
        if step < 0:
            return value
        self.steps[self._numbers[node]] = step
        return _hook(hook, node, self._numbers[node], value)

    def _operands(self, node: ast.AST, step: int) -> None:
        for field, child in ast.iter_fields(node):
            if isinstance(child, ast.expr) and field not in _NOT_CODE:
                setattr(node, field, self._expression(child, step))
            elif isinstance(child, list):
                child[:] = [
                    self._expression(item, step) if isinstance(item, ast.expr) else item for item in child
                ]

    def _call(self, node: ast.Call, step: int) -> None:
        if isinstance(node.func, ast.Attribute):
            self.calls[self._numbers[node]] = node.func.attr, [self._numbers[node.func.value]]
            node.func.value = self._expression(node.func.value, step)
        elif isinstance(node.func, ast.Name):
            self.calls[self._numbers[node]] = (
                node.func.id,
                [self._numbers[argument] for argument in node.args],
            )
        node.args = [self._expression(argument, step) for argument in node.args]
        for keyword in node.keywords:
            keyword.value = self._expression(keyword.value, step)

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> None:
        outer = self._loop
        for clause in node.generators:
            site = self._mark("turn", clause)
            clause.iter = _hook("each", clause.iter, site, self._step("iterable", clause.iter))
            self._loop = site
            clause.ifs = [
                _hook("turn", clause.target, site),
                *(self._step("test", test) for test in clause.ifs),
            ]
        if isinstance(node, ast.DictComp):
            node.key, node.value = self._step("element", node.key), self._step("element", node.value)
        else:
            node.elt = self._step("element", node.elt)
        self._loop = outer


def hook_name(name: str) -> str:
    """The global that a hook is called by. Underscores at both ends keep a class from mangling it."""
    return f"__trace_{name}__"


def _hook(name: str, at: ast.expr | ast.stmt, site: int | ast.expr, *operands: ast.expr) -> ast.expr:
    first = ast.Constant(site) if isinstance(site, int) else site
    return ast.copy_location(ast.Call(ast.Name(hook_name(name), ast.Load()), [first, *operands], []), at)


def _statement(name: str, at: ast.expr | ast.stmt, site: int | ast.expr, *operands: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Expr(_hook(name, at, site, *operands)), at)


def _truth(node: ast.expr) -> ast.expr:
    return ast.copy_location(ast.IfExp(node, ast.Constant(True), ast.Constant(False)), node)


def _assigned(node: ast.stmt) -> list[ast.expr]:
    """Reads back the variable that a statement has set, if it has."""
    match node:
        case (
            ast.Assign([ast.Name(name), *_])
            | ast.AugAssign(ast.Name(name))
            | ast.AnnAssign(ast.Name(name), value=ast.expr())
        ):
            return [ast.Name(name, ast.Load())]
    return []


def _short_circuits(node: ast.expr) -> bool:
    return isinstance(node, (ast.BoolOp, ast.IfExp)) or (isinstance(node, ast.Compare) and len(node.ops) > 1)


def _is_no_value(node: ast.expr) -> bool:
    """Such syntax cannot be the argument of a call."""
    is_slices = isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts)
    return is_slices or isinstance(node, (ast.Slice, ast.Starred))


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _span(node: Any) -> list[int] | None:
    """First line and byte, last line and byte. Of a function or a `for`, only its head."""
    if isinstance(node, (ast.For, ast.comprehension)):
        return [node.target.lineno, node.target.col_offset, node.iter.end_lineno, node.iter.end_col_offset]  # type: ignore[list-item]
    if isinstance(node, ast.FunctionDef):
        return [node.lineno, node.col_offset, node.lineno, node.col_offset + len(f"def {node.name}".encode())]
    if isinstance(node, ast.While):
        return _span(node.test)
    if hasattr(node, "lineno"):
        return [node.lineno, node.col_offset, node.end_lineno, node.end_col_offset]
    return None


def _reachable(tree: ast.Module, entries: tuple[str, ...]) -> set[ast.stmt]:
    definitions: dict[str, list[ast.stmt]] = {}
    waiting = {*entries}
    for node in tree.body:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            definitions.setdefault(node.name, []).append(node)
            if node.decorator_list:  # which may register it for the entry function to call
                waiting.add(node.name)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            for name in _names(node, ast.Store):
                definitions.setdefault(name, []).append(node)
    used: set[ast.stmt] = set()
    while waiting:
        for node in definitions.pop(waiting.pop(), ()):
            used.add(node)
            waiting |= _names(node, ast.Load) - _names(node, ast.Store)
    return used


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {
        name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, context)
    }
