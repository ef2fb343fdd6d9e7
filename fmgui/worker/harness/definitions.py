"""Tells a program's code under study from its harness, in the child, which knows its Python's syntax."""

from __future__ import annotations

import ast
import re
from functools import lru_cache

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_HARNESS_NAMES = {"observations", "print", "exit", "quit", "SystemExit", "__name__"}
_EMPTY_LIST = re.compile(r"\n(\w+) *(?::[^=\n]+)?= *(?:\[\]|list\(\)) *(?:#.*)?(?=\n)")
_PRINTED_LIST = re.compile(r"""observations['"]? *[:=] *(\w+)""")


def lines_to_watch(text: str, entry: str) -> tuple[int, list[int]]:
    """The line that last binds the entry function, and the lines that start a list of observations.

    They are found in the text, because building a syntax tree would make every run a fifth slower.
    """
    padded, name = "\n" + text, re.escape(entry)
    bindings = re.finditer(rf"\n(?:(?:async +def|def|class) +{name}\b|{name} *=(?!=))", padded)
    names = {"observations", *_PRINTED_LIST.findall(text)}
    lists = (found for found in _EMPTY_LIST.finditer(padded) if found[1] in names)

    def line_of(found: re.Match[str]) -> int:
        return padded.count("\n", 0, found.start() + 1)

    return max(map(line_of, bindings), default=1), list(map(line_of, lists))


def definitions(tree: ast.Module, entry: str) -> ast.Module:
    """All that comes before the entry function, and whatever after it neither calls it nor reports."""
    last = max((index for index, node in enumerate(tree.body) if _binds(node, entry)), default=-1)
    head, tail = tree.body[: last + 1], tree.body[last + 1 :]
    harness = {entry, *_HARNESS_NAMES}
    for statement in tail:
        if isinstance(statement, _DEFINITIONS):
            if names_in(statement) & (harness - {"print"}):
                harness.add(statement.name)
            head.append(statement)
        elif not (names_in(statement) & harness or _exits(statement)):
            head.append(statement)
        elif isinstance(statement, ast.Assign):
            bound = {name for target in statement.targets for name in names_in(target)}
            # Such as a table of handlers that call the entry function back.
            if bound <= needed_by(tree, entry) and not _called(statement) & harness:
                head.append(statement)
            else:
                harness |= bound
        else:
            harness |= names_in(statement, ast.Store) - names_in(ast.Module(head[last + 1 :], []), ast.Store)
    return ast.Module(head, [])


def _binds(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return statement.name == name
        case ast.Assign(targets=[ast.Name(id=bound)]) | ast.AnnAssign(target=ast.Name(id=bound)):
            return bound == name
        case ast.If() | ast.Try():
            return any(_binds(inner, name) for inner in statement.body + statement.orelse)
        case ast.ImportFrom():
            return any((alias.asname or alias.name) == name for alias in statement.names)
    return False


def names_in(node: ast.AST, context: type[ast.AST] = ast.AST) -> set[str]:
    """The variables under `node`: all, or only those in one context, such as `ast.Store`."""
    return {
        name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, context)
    }


def _called(node: ast.AST) -> set[str]:
    return {n.func.id for n in ast.walk(node) if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)}


def _exits(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Attribute) and node.attr == "exit" for node in ast.walk(statement))


@lru_cache(maxsize=1)
def needed_by(tree: ast.Module, entry: str) -> set[str]:
    """The global names that the entry function can come to read."""
    bodies = {node.name: node for node in tree.body if isinstance(node, _DEFINITIONS)}
    needed, waiting = set(), {entry}
    while waiting:
        needed.add(name := waiting.pop())
        if name in bodies:
            waiting |= names_in(bodies[name]) - names_in(bodies[name], ast.Store) - needed
    return needed
