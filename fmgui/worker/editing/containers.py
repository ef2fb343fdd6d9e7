"""Edit operators for lists, dicts and sets: how they are written, indexed and looped over."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from fmgui.worker.editing.code import Code

Display = ast.List | ast.Tuple | ast.Set

_MOST_ITEMS = 8  # of a display, that are dropped or moved


def other_order(code: Code, node: ast.expr) -> Iterator[str]:
    """`for x in items` to `for x in sorted(items)`, or reversed, over a copy, or without repeats."""
    parent = code.parents[node]
    if isinstance(parent, (ast.For, ast.comprehension)) and node is parent.iter:
        forms = "sorted({})", "reversed({})", "list({})", "dict.fromkeys({})", "sorted({}, reverse=True)"
        yield from (form.format(code.source(node)) for form in forms)


def subscript_dropped(code: Code, node: ast.Subscript) -> Iterator[str]:
    """`items[1:]` to `items`, and `items[i]` to `items` or `i`."""
    yield code.source(node.value)
    if not isinstance(node.slice, ast.Slice):
        yield code.source(node.slice)


def subscript_for_name(code: Code, node: ast.Name) -> Iterator[str]:
    """`i` or `items` to `items[i]`, with a container or a key that the function uses in some subscript."""
    if node.id in code.variables(node) and getattr(code.parents[node], "func", None) is not node:
        containers, keys = _subscript_parts(code, node)
        yield from (f"{container}[{node.id}]" for container in containers if container != node.id)
        yield from (f"{node.id}[{key}]" for key in keys if key != node.id)


def other_target(code: Code, node: ast.Name | ast.Subscript | ast.Attribute) -> Iterator[str]:
    """`cost[u, v] = ...` to `distance[v] = ...`: a variable, or an item that the function has elsewhere."""
    if isinstance(node.ctx, ast.Store) and isinstance(code.parents[node], (ast.Assign, ast.AugAssign)):
        items = (
            item for item in code.in_function_of(node) if isinstance(item, (ast.Subscript, ast.Attribute))
        )
        used = (item for item in items if getattr(code.parents[item], "func", None) is not item)
        yield from dict.fromkeys([*code.variables(node), *map(code.source, used)])


def other_slice(code: Code, node: ast.Subscript) -> Iterator[str]:
    """`items[a:b]` to `items[a:]`, `items[:b]` or `items[b:a]`, and `items[:b]` to `items[1:b]`."""
    if isinstance(bounds := node.slice, ast.Slice):
        lower, upper = (code.source(bound) if bound else "" for bound in (bounds.lower, bounds.upper))
        for new in ((lower, ""), ("", upper), (upper, lower), (lower or "1", upper or "-1")):
            yield f"{code.operand(node.value)}[{':'.join(new)}]"


def lookup_with_default(code: Code, node: ast.Subscript) -> Iterator[str]:
    """`counts[key]` to `counts.get(key, 0)`."""
    if isinstance(node.ctx, ast.Load) and not isinstance(node.slice, ast.Slice):
        key = code.operand(node.slice)
        yield from (
            f"{code.operand(node.value)}.get({key}{default})" for default in ("", ", 0", ", []", f", {key}")
        )


def item_dropped(code: Code, node: Display) -> Iterator[str]:
    """`[a, b, c]` to `[a, c]`."""
    items = list(map(code.source, node.elts))
    for index in range(min(len(items), _MOST_ITEMS)):
        yield display_of(node, [*items[:index], *items[index + 1 :]])


def items_exchanged(code: Code, node: Display) -> Iterator[str]:
    """`(x, y)` to `(y, x)`."""
    items = list(map(code.source, node.elts))
    for index in range(1, min(len(items), _MOST_ITEMS)):
        yield display_of(node, [*items[: index - 1], items[index], items[index - 1], *items[index + 1 :]])


def first_item(code: Code, node: ast.List) -> Iterator[str]:
    """`[]` to `[[]]`, `[0]` or `[n]`."""
    if not node.elts:
        yield from (f"[{item}]" for item in ("[]", *code.variables(node), "0", "1", "''", "()"))


def other_nesting(code: Code, node: ast.expr) -> Iterator[str]:
    """`return x` to `return [x]`, and `[x]` to `x`."""
    if isinstance(node, ast.List) and len(node.elts) == 1:
        yield code.source(node.elts[0])
    if isinstance(code.parents[node], (ast.Return, ast.AugAssign)) and code.is_value(node):
        yield f"[{code.source(node)}]"


def other_container(code: Code, node: Display | ast.ListComp | ast.SetComp) -> Iterator[str]:
    """A list for a set or a tuple, and back."""
    if isinstance(node, (ast.ListComp, ast.SetComp)):
        inside = code.source(node)[1:-1]
        yield f"{{{inside}}}" if isinstance(node, ast.ListComp) else f"[{inside}]"
    elif code.is_value(node):
        others = (kind([]) for kind in (ast.List, ast.Tuple, ast.Set) if not isinstance(node, kind))
        yield from (display_of(other, list(map(code.source, node.elts))) for other in others)


def rows_not_shared(code: Code, node: ast.BinOp) -> Iterator[str]:
    """`[row] * n` to `[row for _ in range(n)]`."""
    match node:
        case ast.BinOp(left=ast.List(elts=[item]), op=ast.Mult(), right=count):
            yield f"[{code.source(item)} for _ in range({code.source(count)})]"


def display_of(like: ast.AST, items: Sequence[str]) -> str:
    """The items as a list, a set or a tuple, whichever `like` is."""
    joined = ", ".join(items)
    if isinstance(like, ast.Tuple):
        return f"({joined},)" if len(items) == 1 else f"({joined})"
    if isinstance(like, ast.Set):
        return f"{{{joined}}}" if items else "set()"
    return f"[{joined}]"


def _subscript_parts(code: Code, node: ast.AST) -> tuple[list[str], list[str]]:
    """What the node's function indexes or measures, and the indices that it uses."""
    containers, keys = [], []
    for other in code.in_function_of(node):
        match other:
            case ast.Subscript(value=container, slice=key):
                containers.append(code.operand(container))
                keys += [] if isinstance(key, ast.Slice) else [code.source(key)]
            case ast.Call(func=ast.Name(id="len" | "enumerate"), args=[container]):
                containers.append(code.operand(container))
    return list(dict.fromkeys(containers)), list(dict.fromkeys(keys))
