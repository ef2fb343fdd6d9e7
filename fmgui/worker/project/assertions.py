"""Rewrites a test file so that it reports each assertion, and what an equality in it compares.

    assert area(ring) == 6

becomes

    with __fmgui__.assertion(0):
        assert __fmgui__.operand(0, area(ring)) == __fmgui__.operand(1, 6)

The comparison stays the test's own, so it is no looser and no stricter than it was written.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from copy import deepcopy
from types import CodeType
from typing import Any, NamedTuple

WATCHER = "__fmgui__"
_RAISES = re.compile(r"raises$|assertRaises")
_ASSERTS = re.compile(r"assert|raises$")
_EQUALITY = re.compile(
    r"assert(?!Not|Less|Greater|Count).*Equals?$|assertIs$|assert_(\w+_)?(equal|allclose)$"
    r"|(all|is)close$|array_equal$"
)
_IMPLIED = {"assertTrue": True, "assertFalse": False, "assertIsNone": None}
_PLAIN = (ast.Name, ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.UnaryOp, ast.unaryop, ast.Load)
_LONGEST_TEXT = 200


class Origin(NamedTuple):
    """A call in a test's source that may have given an operand its value."""

    lines: range
    callee: str
    is_simple: bool  # no other call is among its arguments


class Operand(NamedTuple):
    """One side of an equality."""

    origins: list[Origin] | None  # None for a parameter, whose value may come from anywhere
    is_second: bool = False
    implied: tuple[Any, ...] = ()  # the other side, where the assertion does not spell it out


class Assertion(NamedTuple):
    """An `assert`, a call such as `assertEqual`, or a block that must raise."""

    line: int
    text: str
    is_last: bool = False  # nothing in its test runs after it
    expected: CodeType | None = None  # can be evaluated before the call, which may never return


class AssertionRewriter(ast.NodeTransformer):
    """Numbers the assertions and operands of all the files that it is given."""

    def __init__(self) -> None:
        self.assertions: list[Assertion] = []
        self.operands: list[Operand] = []

    def rewrite(self, tree: ast.Module, _text: str = "") -> ast.Module:
        self._scope: ast.AST = tree
        self._helpers = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
        self.generic_visit(tree)
        return ast.fix_missing_locations(tree)

    def rewrite_tests_only(self, tree: ast.Module, _text: str = "") -> ast.Module:
        """For the module under study, where it holds its own tests."""
        tests = [node for node in tree.body if getattr(node, "name", "").lower().startswith("test")]
        self.rewrite(ast.Module(tests, []))
        return tree

    def generic_visit(self, node: ast.AST) -> ast.AST:
        return node if isinstance(node, ast.expr) else super().generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self._scope = self._scope, node
        self.generic_visit(node)
        self._scope = outer
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        """The test deals with what fails under an `except`, so that is no verdict."""
        body = node.body
        node.body = [] if node.handlers else body
        self.generic_visit(node)
        node.body = node.body or body
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        has_assertions = len(self.assertions)
        self.generic_visit(node)
        if len(self.assertions) > has_assertions:
            node.body = [_within(_hook("iteration"), node.body, node)]
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        text, expected = ast.unparse(node.test), _expected_code(node.test)
        node.test = self._watched(node.test, whole=True)
        return self._reported(node, text, expected)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        name = _callee(node.value)
        if not isinstance(node.value, ast.Call) or name in self._helpers or not _ASSERTS.match(name):
            return node
        text, expected = ast.unparse(node.value).removeprefix("self."), _expected_code(node.value)
        if name in _IMPLIED and node.value.args:
            node.value.args[0] = self._operand(node.value.args[0], implied=(_IMPLIED[name],))
        else:
            node.value = self._watched(node.value, whole=False)
        return self._reported(node, text, expected)

    def visit_With(self, node: ast.With) -> ast.AST:
        for item in node.items:
            if _RAISES.match(_callee(item.context_expr)):
                return self._reported(node, ast.unparse(item.context_expr).removeprefix("self."), None)
        return self.generic_visit(node)

    def _reported(self, node: ast.stmt, text: str, expected: CodeType | None) -> ast.stmt:
        scope = self._scope
        is_last = (
            isinstance(scope, ast.FunctionDef) and scope.name.startswith("test") and scope.body[-1] is node
        )
        self.assertions.append(Assertion(node.lineno, text[:_LONGEST_TEXT], is_last, expected))
        return _within(_hook("assertion", ast.Constant(len(self.assertions) - 1)), [node], node)

    def _watched(self, node: ast.expr, *, whole: bool) -> ast.expr:
        """With a hook on each side of every equality that must hold for `node` to be true."""
        match node:
            case ast.BoolOp(ast.And()):
                node.values = [self._watched(value, whole=True) for value in node.values]
            case ast.Call(ast.Name("all"), [ast.GeneratorExp() as each]):
                each.elt = self._watched(each.elt, whole=True)
            case ast.Compare(left, [ast.Eq() | ast.Is()], [right]):
                node.left, node.comparators[0] = self._operand(left), self._operand(right, is_second=True)
            case ast.Call(ast.Attribute(left, "equals" | "equals_exact") as method, [right, *_]):
                method.value, node.args[0] = self._operand(left), self._operand(right, is_second=True)
            case ast.Call(_, [left, right, *_]) if _EQUALITY.match(_callee(node)):
                node.args[:2] = self._operand(left), self._operand(right, is_second=True)
            case ast.UnaryOp(ast.Not(), inner):
                node.operand = self._operand(inner, implied=(False,))
            case _ if whole:
                return self._operand(node, implied=(True,))
        return node

    def _operand(self, node: ast.expr, *, is_second: bool = False, implied: tuple[Any, ...] = ()) -> ast.expr:
        if isinstance(node, ast.Starred):
            return node
        self.operands.append(Operand(self._origins(node), is_second, implied))
        return _hook("operand", ast.Constant(len(self.operands) - 1), node)

    def _origins(self, node: ast.expr) -> list[Origin] | None:
        if not isinstance(node, ast.Name):
            return list(_calls_giving(node))
        origins: list[Origin] = []
        for other in ast.walk(self._scope):
            match other:
                case ast.arg(node.id):
                    return None
                case ast.Assign([ast.Name(node.id)], value):
                    origins += _calls_giving(value)
        return origins


def _calls_giving(node: ast.expr) -> Iterator[Origin]:
    """The calls whose answer `node` may be as it stands, or a list of whose answers."""
    lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
    match node:
        case ast.Call(ast.Name("list"), [inner], []) | ast.ListComp(inner):
            yield from _calls_giving(inner)
        case ast.List(members) | ast.Tuple(members):
            for member in members:
                yield from _calls_giving(member)
        case ast.Call():
            yield Origin(
                lines, _callee(node), sum(isinstance(part, ast.Call) for part in ast.walk(node)) == 1
            )
        case ast.Attribute(_, name):
            yield Origin(lines, name, False)


def _expected_code(node: ast.expr) -> CodeType | None:
    """The side of an equality that calls nothing, where the other is one call."""
    match node:
        case ast.Compare(left, [ast.Eq() | ast.Is()], [right]):
            pass
        case ast.Call(_, [left, right, *_]) if _EQUALITY.match(_callee(node)):
            pass
        case _:
            return None
    for call, other in ((left, right), (right, left)):
        is_one_call = isinstance(call, ast.Call) and any(origin.is_simple for origin in _calls_giving(call))
        if is_one_call and all(isinstance(part, _PLAIN) for part in ast.walk(other)):
            return compile(ast.Expression(deepcopy(other)), "<string>", "eval")
    return None


def _callee(node: ast.expr) -> str:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return ""


def _hook(name: str, *arguments: ast.expr) -> ast.expr:
    call = ast.Call(ast.Attribute(ast.Name(WATCHER, ast.Load()), name, ast.Load()), list(arguments), [])
    return ast.copy_location(call, arguments[-1]) if len(arguments) > 1 else call


def _within(manager: ast.expr, body: list[ast.stmt], at: ast.stmt) -> ast.stmt:
    return ast.copy_location(ast.With([ast.withitem(manager)], body), at)
