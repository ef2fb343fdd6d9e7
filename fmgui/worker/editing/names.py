"""Edit operators that put one variable, function or method in the place of another."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from itertools import combinations

from fmgui.worker.editing.code import Change, Code, Located

Named = ast.Name | ast.Attribute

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
# Functions and methods that are easily taken for one another.
_FAMILIES = [
    family.split()
    for family in (
        "min max sum len",
        "int round float abs floor ceil trunc",
        "sin cos tan",
        "radians degrees",
        "sorted list set tuple reversed frozenset",
        "append extend appendleft add update",
        "pop popleft get setdefault",
        "remove discard",
        "sort reverse",
        "find rfind index rindex count",
        "split rsplit splitlines",
        "partition rpartition",
        "strip lstrip rstrip",
        "lower upper casefold title capitalize swapcase",
        "ljust rjust center zfill",
        "isdigit isalpha isalnum isspace isupper islower isdecimal",
        "keys values items",
        "union intersection difference symmetric_difference",
        "issubset issuperset isdisjoint",
        "bisect bisect_left bisect_right",
        "insort_left insort_right",
        "match fullmatch search",
        "combinations permutations combinations_with_replacement",
        "weekday isoweekday",
        "seconds days",
        "ROUND_HALF_UP ROUND_HALF_EVEN ROUND_HALF_DOWN ROUND_DOWN ROUND_UP",
    )
]


def opposite_function(code: Code, node: Named) -> Iterator[Change]:
    """`min` to `max`, or `.lower` to `.upper`."""
    if isinstance(node.ctx, ast.Load) and _word(node) in _OPPOSITES and not _is_variable(code, node):
        yield from _renamed(code, node, [_OPPOSITES[_word(node)]])


def related_function(code: Code, node: Named) -> Iterator[Change]:
    """`.append` to `.extend`."""
    if isinstance(node.ctx, ast.Load) and not _is_variable(code, node):
        yield from _renamed(
            code, node, (name for names in _FAMILIES if _word(node) in names for name in names)
        )


def partner_variable(code: Code, node: ast.Name) -> Iterator[Change]:
    """`x` to `y`, where they are bound as a pair, as in `x, y = point`."""
    for other in code.in_function_of(node) if isinstance(node.ctx, ast.Load) else ():
        match other:
            case ast.Tuple(elts=[*_, ast.Name(id=first), ast.Name(id=second)], ctx=ast.Store()):
                if node.id in (first, second) and "_" not in (first, second):
                    yield from _renamed(code, node, (first, second))


def other_variable(code: Code, node: ast.Name) -> Iterator[Change]:
    """Any other local variable."""
    if _is_variable(code, node):
        yield from _renamed(code, node, code.variables(node))


def other_variable_throughout(code: Code, node: Located) -> Iterator[Change]:
    """`low = min(low, x)` to `best = min(best, x)`."""
    uses = _uses(code, node)
    for name in (name for name, places in uses.items() if len(places) > 1):
        for other in code.variables(node):
            if other != name:
                yield code.combined(*(code.replacement(place, other) for place in uses[name]))


def variables_exchanged(code: Code, node: Located) -> Iterator[Change]:
    """`grid[x][y]` to `grid[y][x]`."""
    uses = _uses(code, node)
    for one, other in combinations(uses, 2):
        pairs = ((one, other), (other, one))
        yield code.combined(*(code.replacement(place, new) for old, new in pairs for place in uses[old]))


def other_global(code: Code, node: ast.Name) -> Iterator[Change]:
    """Another of the code's own functions, or another of its constants."""
    if isinstance(node.ctx, ast.Load):
        functions = [other.name for other in code.nodes if isinstance(other, ast.FunctionDef)]
        for names in (functions, global_constants(code)):
            yield from _renamed(code, node, names if node.id in names else ())


def other_attribute(code: Code, node: ast.Attribute) -> Iterator[Change]:
    """`box.width` to `box.height`, where the code has both."""
    return _renamed(code, node, (other.attr for other in code.nodes if isinstance(other, ast.Attribute)))


def global_constants(code: Code) -> list[str]:
    """The names that are assigned outside any function."""
    assignments = (node for node in code.tree.body if isinstance(node, (ast.Assign, ast.AnnAssign)))
    targets = (child for node in assignments for child in ast.iter_child_nodes(node))
    return [name.id for name in targets if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)]


def _word(node: Named) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr


def _is_variable(code: Code, node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id in code.variables(node)


def _renamed(code: Code, node: Named, names: Iterable[str]) -> Iterator[Change]:
    word, end = _word(node), code.span(node)[1]
    return (Change(end - len(word), end, name) for name in dict.fromkeys(names) if name != word)


def _uses(code: Code, node: Located) -> dict[str, list[ast.Name]]:
    """Where each local variable stands in a node of one line."""
    uses: dict[str, list[ast.Name]] = {}
    for part in ast.walk(node) if node.lineno == node.end_lineno else ():
        if isinstance(part, ast.Name) and _is_variable(code, part):
            uses.setdefault(part.id, []).append(part)
    return uses
