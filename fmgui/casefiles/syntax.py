"""What can be told about Python code by reading it."""

import ast
import re
import threading
import warnings
from collections.abc import Iterable, Iterator

from fmgui.casefiles.errors import Unreadable

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_LONG_LITERAL = re.compile(r"^(\w+ *= *)[\[({].{400,}[\])}]$", re.MULTILINE)
_LONGEST_PARSED = 2**20  # a syntax tree takes some hundred times the memory of its text
# Warning filters belong to the process, and Python 3.11 cannot build two trees at once.
_PARSING = threading.Lock()


def parse(code: str) -> ast.Module:
    """The syntax tree of `code`, without warnings about odd escapes and the like. Raises Unreadable."""
    if len(code) > _LONGEST_PARSED:
        raise Unreadable(f"longer than the limit of {_LONGEST_PARSED:,} characters of Python")
    with _PARSING, warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(code)
        except SyntaxError as error:
            raise Unreadable(f"line {error.lineno or 1}: {error.msg}") from error
        except (ValueError, RecursionError, MemoryError) as error:
            raise Unreadable("Python cannot parse it") from error
    return tree


def _abridged(code: str) -> str:
    """One line of fixtures takes longer to parse than all the rest of a program."""
    return _LONG_LITERAL.sub(r"\1...", code)


def statements(code: str) -> list[ast.stmt] | None:
    """The top level of `code`, with long one-line literals left out; None if it does not parse."""
    for text in dict.fromkeys((_abridged(code), code)):
        try:
            return parse(text).body
        except Unreadable:
            continue
    return None


def syntax_fault(code: str) -> str | None:
    """Why `code` does not parse, or None."""
    if len(code) > _LONGEST_PARSED:
        return None
    try:
        parse(code)
    except Unreadable as fault:
        return str(fault)
    return None


def lines_of(code: str) -> list[str]:
    """Split as Python does: `str.splitlines` also breaks at form feeds and the like."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", code)


def span(statement: ast.stmt) -> range:
    """Its lines, from 1, decorators included."""
    first = min([statement.lineno, *(node.lineno for node in getattr(statement, "decorator_list", ()))])
    return range(first, (statement.end_lineno or first) + 1)


def words(code: str) -> set[str]:
    """Every name that `code` may use."""
    return set(re.findall(r"[^\W\d]\w*", code))


def bound_names(body: Iterable[ast.stmt]) -> set[str]:
    """The globals that these top-level statements set."""
    return set(_bindings([*body]))


def _bindings(pending: list[ast.AST]) -> Iterator[str]:
    while pending:
        node = pending.pop()
        if isinstance(node, DEFINITIONS):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, _SCOPES):
            pending.extend(ast.iter_child_nodes(node))


def without_main_block(code: str) -> str:
    """`code` with its `if __name__ == "__main__":` commented out, since a harness takes that place."""
    if "__main__" not in code:
        return code
    lines = lines_of(code)
    for statement in statements(code) or ():
        guarded = re.match(r"if[ (]+__name__ *== *.__main__.[ )]*:", lines[statement.lineno - 1])
        if guarded and isinstance(statement, ast.If) and not statement.orelse:
            for number in span(statement):
                lines[number - 1] = "# " + lines[number - 1]
    return "".join(lines)


def terminated(code: str) -> str:
    """`code` with a newline at its end."""
    return code if code.endswith("\n") or not code else code + "\n"
