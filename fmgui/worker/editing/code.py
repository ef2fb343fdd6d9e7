"""A program as text and syntax tree, and the changes that can be made to its text."""

from __future__ import annotations

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

Located = ast.expr | ast.stmt
FUNCTIONS = (ast.FunctionDef, ast.Lambda)
LOOPS = (ast.For, ast.While)
JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

_NEED_NO_PARENTHESES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.List, ast.Dict, ast.ListComp)
# No answer depends on these, or a change there is seldom a repair.
_LEFT_ALONE = {"Raise", "Assert", "Import", "ImportFrom", "arg", "TypeAlias", "TemplateStr"}
_FIELDS_LEFT_ALONE = {"annotation", "returns", "decorator_list", "type_params", "pattern"}
_LONGEST_LITERAL = 20  # characters, of one that may be copied to another place


class Change(NamedTuple):
    """`new` takes the place of the characters from `start` to `end`."""

    start: int
    end: int
    new: str

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]


class Gap(NamedTuple):
    """A place where a statement can be inserted."""

    offset: int
    before: str  # white space that leads to the new statement
    after: str  # and that follows it
    indent: str
    neighbour: ast.stmt  # the statement that it comes before or, at the end of a block, after

    def filled(self, statement: str) -> Change:
        indented = statement.replace("\n", "\n" + self.indent)
        return Change(self.offset, self.offset, self.before + indented + self.after)


class Code:
    """One version of a program, of which `lines` may be edited (by default, all). Raises SyntaxError."""

    def __init__(self, text: str, lines: range | None = None) -> None:
        self.text = text
        self.tree = ast.parse(text)
        self._lines = re.split(r"\r\n?|\n", text)
        self._starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
        self._editable_lines = range(1, len(self._lines) + 1) if lines is None else lines
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes = list(self._editable(self.tree))
        self.statements = [
            node for node in self.nodes if isinstance(node, ast.stmt) and self.enclosing(node, FUNCTIONS)
        ]
        self._bound: dict[ast.AST, list[str]] = {}

    def span(self, node: Located | ast.keyword) -> tuple[int, int]:
        """Where the node starts and ends, in characters."""
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def source(self, node: Located | ast.keyword) -> str:
        """A statement comes without its indentation."""
        text = self.text[slice(*self.span(node))]
        return text.replace("\n" + self.indent(node), "\n") if isinstance(node, ast.stmt) else text

    def operand(self, node: ast.expr) -> str:
        """The source, in parentheses where an operator beside it could change its meaning."""
        is_plain = isinstance(node, (*_NEED_NO_PARENTHESES, ast.Constant, ast.Starred, ast.Slice))
        return self.source(node) if is_plain else f"({self.source(node)})"

    def indent(self, node: Located) -> str:
        line = self._lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def enclosing(self, node: ast.AST, kinds: tuple[type[ast.AST], ...]) -> ast.AST | None:
        while node in self.parents:
            node = self.parents[node]
            if isinstance(node, kinds):
                return node
        return None

    def in_function_of(self, node: ast.AST) -> list[Located]:
        """The nodes of the innermost `def` around this one."""
        return self._by_function.get(self.enclosing(node, (ast.FunctionDef,)), [])

    def variables(self, node: ast.AST) -> list[str]:
        """The local names that the node may be able to read."""
        names: list[str] = []
        while scope := self.enclosing(node, (*FUNCTIONS, *COMPREHENSIONS)):
            if scope not in self._bound:
                self._bound[scope] = list(_bound_in(scope))
            names += self._bound[scope]
            node = scope
        return [name for name in dict.fromkeys(names) if name != "_"]

    @cached_property
    def literals(self) -> list[str]:
        """The code's numbers and short texts, each once, as written."""
        constants = (node for node in self.nodes if isinstance(node, ast.Constant))
        written = (self.source(node) for node in constants if type(node.value) in (int, float, str))
        return [text for text in dict.fromkeys(written) if len(text) <= _LONGEST_LITERAL]

    def repeats(self, node: ast.expr) -> list[ast.expr]:
        """The other places in the node's function where the same expression stands."""
        alike = (other for other in self.in_function_of(node) if isinstance(other, type(node)))
        return [other for other in alike if other is not node and self.source(other) == self.source(node)]

    def is_condition(self, node: ast.expr) -> bool:
        """Whether only the truth of its value matters."""
        parent = self.parents[node]
        if isinstance(parent, (ast.If, ast.While, ast.IfExp)):
            return node is parent.test
        if isinstance(parent, ast.comprehension):
            return node in parent.ifs
        if isinstance(parent, ast.BoolOp):
            return self.is_condition(parent)
        return isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not)

    def is_value(self, node: ast.expr) -> bool:
        """Whether it is worked out at once and then used, so that another value could take its place."""
        parent = self.parents[node]
        is_written = isinstance(getattr(node, "ctx", None), (ast.Store, ast.Del))
        is_unused = isinstance(parent, ast.Expr) or getattr(parent, "func", None) is node
        is_lazy = isinstance(node, (ast.Slice, ast.Starred, ast.Lambda, ast.GeneratorExp))
        return not (is_written or is_unused or is_lazy)

    def is_elif(self, statement: ast.stmt) -> bool:
        return isinstance(statement, ast.If) and self.text.startswith("elif", self.span(statement)[0])

    def replacement(self, node: Located, new: str) -> Change:
        """Puts `new` in the node's place, in parentheses or indented as it needs."""
        if isinstance(node, ast.stmt):
            new = new.replace("\n", "\n" + self.indent(node))
        elif not (new.isidentifier() or new.isdecimal() or isinstance(node, ast.Slice)):
            new = f"({new})"
        return Change(*self.span(node), new)

    def removal(self, statement: ast.stmt) -> Change:
        if self.is_elif(statement) or (len(self.block_of(statement)) > 1 and self._has_own_line(statement)):
            line_above = self._starts[statement.lineno - 2] + len(self._lines[statement.lineno - 2])
            return Change(line_above if statement.lineno > 1 else 0, self._line_end(statement), "")
        return Change(*self.span(statement), "pass")

    def combined(self, *changes: Change) -> Change:
        """One change that makes all these, which must not overlap."""
        start, end = min(change.start for change in changes), max(change.end for change in changes)
        text = self.text[start:end]
        for change in sorted(changes, reverse=True):
            text = text[: change.start - start] + change.new + text[change.end - start :]
        return Change(start, end, text)

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        blocks = (value for _, value in ast.iter_fields(self.parents[statement]) if isinstance(value, list))
        return next(block for block in blocks if statement in block)

    @cached_property
    def gaps(self) -> list[Gap]:
        """Before each statement of a function, at the end of each block, and in each missing `else`."""
        return [gap for statement in self.statements for gap in self._gaps_around(statement)]

    def _gaps_around(self, statement: ast.stmt) -> Iterator[Gap]:
        (start, end), indent = self.span(statement), self.indent(statement)
        ends_block = statement is self.block_of(statement)[-1] and not isinstance(statement, JUMPS)
        if isinstance(statement, ast.If) and not statement.orelse:
            inner = indent + "    "
            yield Gap(self._line_end(statement), f"\n{indent}else:\n{inner}", "", inner, statement)
        if self.is_elif(statement):
            return
        if self._has_own_line(statement):
            yield Gap(start, "", "\n" + indent, indent, statement)
            if ends_block:
                yield Gap(self._line_end(statement), "\n" + indent, "", indent, statement)
        else:
            yield Gap(start, "", "; ", indent, statement)
            if ends_block:
                yield Gap(end, "; ", "", indent, statement)

    @cached_property
    def _by_function(self) -> dict[ast.AST | None, list[Located]]:
        nodes: dict[ast.AST | None, list[Located]] = {}
        for node in self.nodes:
            nodes.setdefault(self.enclosing(node, (ast.FunctionDef,)), []).append(node)
        return nodes

    def _editable(self, node: ast.AST) -> Iterator[Located]:
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        is_below = isinstance(node, ast.stmt) and node.lineno >= self._editable_lines.stop
        if is_docstring or is_below or type(node).__name__ in _LEFT_ALONE:
            return
        if isinstance(node, (ast.expr, ast.stmt)) and node.lineno in self._editable_lines:
            yield node
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                # The fixed text of an f-string has no position of its own before Python 3.12.
                if isinstance(node, ast.JoinedStr):
                    child = child.value if isinstance(child, ast.FormattedValue) else None
                if isinstance(child, ast.AST) and field not in _FIELDS_LEFT_ALONE:
                    self.parents[child] = node
                    yield from self._editable(child)

    def _has_own_line(self, statement: ast.stmt) -> bool:
        follows = self.text[self.span(statement)[1] : self._line_end(statement)].lstrip()
        return statement.col_offset == len(self.indent(statement)) and not follows.startswith(";")

    def _line_end(self, node: Located) -> int:
        last = (node.end_lineno or node.lineno) - 1
        return self._starts[last] + len(self._lines[last])

    def _offset(self, line: int, byte: int) -> int:
        """Python counts columns in UTF-8 bytes."""
        text = self._lines[line - 1]
        column = byte if text.isascii() else len(text.encode()[:byte].decode(errors="ignore"))
        return self._starts[line - 1] + column


def number_of(node: ast.AST | None) -> int | float | None:
    """The value of such code as `2`, `-1` or `0.5`: to a reader, `-1` is one number."""
    match node:
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as size) if number := number_of(size):
            return -number
        case ast.Constant(value=int(value) | float(value)) if type(value) is not bool and value < 2**63:
            return value
    return None


def called_name(node: ast.AST | None) -> str:
    """The name of the function or method that a node calls, and otherwise ""."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def _bound_in(scope: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(scope):
        if isinstance(child, ast.arg):
            yield child.arg
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif not isinstance(child, (*FUNCTIONS, *COMPREHENSIONS)):
            yield from _bound_in(child)
