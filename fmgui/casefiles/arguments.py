"""A call's arguments under the names that the code gives them."""

import ast
from collections.abc import Iterator

from fmgui.casefiles.outline import top_statements
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Call
from fmgui.model.values import Value, show

_Named = list[tuple[str, Value]]

_LONGEST_LABEL = 60


def named_arguments(case: Case, call: Call) -> _Named:
    """Each argument by its parameter. One that the code takes apart at once gives way to its parts.

    For `def solve(x)` that begins with `ring, point = x`, the names are `ring` and `point`.
    """
    nodes = (statement.node for statement in top_statements(case.sources[Stage.BROKEN].text))
    owner, _, member = (call.function or case.entry).partition(".")
    named = [
        node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == owner
    ]
    members = [
        inner
        for node in named[-1:]
        for inner in node.body
        if getattr(inner, "name", "") == (member or "__init__")
    ]
    is_method = bool(case.project and named and isinstance(named[-1], ast.ClassDef))
    functions = [node for node in (members[:1] if is_method else named) if isinstance(node, ast.FunctionDef)]
    body = functions[-1].body if functions else []
    signature = functions[-1].args if functions else None
    names = [argument.arg for argument in (*signature.posonlyargs, *signature.args)] if signature else []
    if is_method and (not member or names[:1] == ["cls"]):
        del names[:1]  # Python passes that itself
    names += (f"argument {number + 1}" for number in range(len(names), len(call.args)))
    given = [*zip(names, call.args, strict=False), *call.kwargs.items()]
    return [part for name, value in given for part in _parts(name, value, body)]


def label_for(case: Case, call: Call) -> str:
    """Names a new fixture for its input, such as "seats=3, votes=[5, 5]"."""
    named = [
        ("" if name.startswith("argument ") else f"{name}=", value)
        for name, value in named_arguments(case, call)
    ]
    room = max(_LONGEST_LABEL // max(len(named), 1), 12)
    whole = ", ".join(f"{name}{show(value)}" for name, value in named)
    cut = ", ".join(f"{name}{show(value, room)}" for name, value in named)
    return (whole if len(whole) <= _LONGEST_LABEL else cut) or "no arguments"


def _parts(name: str, value: Value, body: list[ast.stmt]) -> _Named:
    """Nothing of `value` is left out: a list needs a name for each item, and a dict shows all its keys."""
    taken: dict[object, str] = {}
    for target, source in _assignments(body):
        match target, source:
            case ast.Tuple(targets) | ast.List(targets), ast.Name(read) if read == name:
                starred = any(isinstance(member, ast.Starred) for member in targets)
                if isinstance(value, list | tuple) and len(value) == len(targets) and not starred:
                    return list(zip(map(ast.unparse, targets), value, strict=True))
            case ast.Name(bound), _ if bound == name:
                break  # from here on, the name stands for something else
            case ast.Name(bound), ast.Subscript(ast.Name(read), ast.Constant(key)) if read == name:
                taken.setdefault(key, bound)
    if isinstance(value, dict) and (taken.keys() | _keys_read(name, body)) & value.keys():
        return [(taken.get(key, f"{name}[{key!r}]"), item) for key, item in value.items()]
    if isinstance(value, list | tuple) and value and set(taken) == set(range(len(value))):
        return [(taken[index], item) for index, item in enumerate(value)]
    return [(name, value)]


def _keys_read(name: str, body: list[ast.stmt]) -> set[object]:
    """Where the code only ever looks the dict up by keys that it spells out, and so takes it for a record."""
    nodes = [node for statement in body for node in ast.walk(statement)]
    keys: list[object] = []
    for node in nodes:
        match node:
            case ast.Subscript(ast.Name(read), ast.Constant(key)) if read == name:
                keys.append(key)
    uses = sum(isinstance(node, ast.Name) and node.id == name for node in nodes)
    return set(keys) if uses == len(keys) else set()


def _assignments(body: list[ast.stmt]) -> Iterator[tuple[ast.expr, ast.expr]]:
    """The targets and values of a function's own assignments, with `a, b = c, d` as two."""
    for statement in body:
        match statement:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(sources)) if len(targets) == len(sources):
                yield from zip(targets, sources, strict=True)
            case ast.Assign([target], source):
                yield target, source
