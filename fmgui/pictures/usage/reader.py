"""Finds a program's `Usage` by reading its code, and never by running it.

The reader follows the arguments through assignments, loops, local collections and helper functions, and notes
what it meets. What it cannot follow it forgets, so a missing fact proves nothing.
"""

import ast
import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from fmgui.casefiles.outline import top_statements
from fmgui.model.fixture import Part
from fmgui.pictures.usage import EACH, Usage, Use
from fmgui.pictures.usage.origins import (
    UNKNOWN,
    BuiltCollection,
    BuiltTuple,
    InputPart,
    Origins,
    collection_of,
    input_part,
    parts_among,
    positions_in,
    tuple_of,
)

_log = logging.getLogger(__name__)

_MOST_STEPS = 20_000
_Scope = dict[str, Origins]
_Function = ast.FunctionDef | ast.Lambda

_SAME_VALUE = {"list", "tuple", "dict", "copy", "deepcopy", "int", "float", "str", "abs", "round", "Fraction"}
_SAME_VALUE |= {"Decimal", "strip", "lower", "upper", "fromisoformat", "array", "asarray"}
_SAME_MEMBERS = {"sorted", "reversed", "set", "frozenset", "deque", "iter", "Counter", "values", "islice"}
_ONE_MEMBER = {"next", "pop", "popleft", "heappop"}
_ADDS_ONE = {"append", "appendleft", "add", "insert", "heappush", "insort"}
_REORDERS = {"sort", "reverse", "pop", "insert", "remove", "heapify"}


@lru_cache(maxsize=16)
def read_usage(sources: tuple[str, ...], entry: str) -> Usage:
    """What the function `entry` does in any of `sources`. Any that this Python cannot parse is left out."""
    uses: dict[Part, Use] = defaultdict(Use)
    parameters: list[str] = []
    read: list[ast.AST] = []
    for source in sources:
        functions = _functions(source, entry)
        start = functions.get(entry.rpartition(".")[2])
        if not start:
            _log.info("Pictures go by shape alone for a stage in which no function %r can be read", entry)
            continue
        names = _parameters(start)
        parameters = parameters or names
        reader = _Reader(uses, functions)
        with suppress(RecursionError):
            reader.call(start, [input_part((index,)) for index in range(len(names))], {})
        read += reader.reached
    with suppress(RecursionError, ValueError):  # too deep, or an integer too long, to write out
        return Usage(uses.items(), parameters, "\n".join(map(ast.unparse, read)))
    return Usage(uses.items(), parameters)


def _functions(source: str, entry: str) -> dict[str, ast.FunctionDef]:
    """The module's functions by name and, for an entry such as `Count.elect`, the methods of that class."""
    nodes: list[ast.AST | None] = [statement.node for statement in top_statements(source)]
    owner = entry.rpartition(".")[0]
    nodes += [
        method
        for node in nodes
        if isinstance(node, ast.ClassDef) and node.name == owner
        for method in node.body
    ]
    return {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}


def _parameters(function: _Function) -> list[str]:
    return [
        parameter.arg
        for parameter in (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)
    ]


class _Reader:
    """Walks one program from its entry function, with origins in place of values."""

    def __init__(self, uses: dict[Part, Use], functions: dict[str, ast.FunctionDef]) -> None:
        self._uses = uses
        self._functions = functions
        self._calls: dict[_Function, list[Part]] = {}  # those under way, with the parts that each was given
        self._steps = 0
        self.reached: dict[_Function, None] = {}

    def call(self, function: _Function, arguments: Sequence[Origins], outer: _Scope) -> Origins:
        given = parts_among(UNKNOWN.union(*arguments))
        if function in self._calls:
            for whole in self._calls[function]:
                self._uses[whole].recursed |= any(part[:-1][: len(whole)] == whole for part in given)
            return UNKNOWN
        scope = {**outer, **dict.fromkeys(_parameters(function), UNKNOWN), "return": UNKNOWN}
        for name, origins in zip(_parameters(function), arguments, strict=False):
            scope[name] = origins
            if not self._calls:  # a helper's `value` or `other` says nothing of what it is given
                self._bind(ast.Name(name), origins, scope)
        self._calls[function], self.reached[function] = given, None
        if isinstance(function, ast.Lambda):
            scope["return"] = self._read(function.body, scope)
        else:
            for statement in function.body:
                self._read(statement, scope, certain=True)
        del self._calls[function]
        return scope["return"]

    def _uses_of(self, *values: Origins) -> list[Use]:
        return [self._uses[part] for origins in values for part in parts_among(origins)]

    def _read(self, node: ast.AST | None, scope: _Scope, *, certain: bool = False) -> Origins:
        """The origins of an expression. A `certain` statement always runs, so what it assigns replaces."""
        self._steps += 1
        if node is None or self._steps > _MOST_STEPS:
            return UNKNOWN
        match node:
            case ast.Name(name):
                return scope.get(name, UNKNOWN)
            case ast.FunctionDef(name):
                self._functions[name] = node
            case ast.Return(value):
                scope["return"] |= self._read(value, scope)
            case (
                ast.Assign([target, *_], value)
                | ast.AnnAssign(target, _, value)
                | ast.NamedExpr(target, value)
            ):
                origins = self._read(value, scope)
                self._bind(target, origins, scope, replaces=certain)
                return origins
            case ast.For(target, iterable, body) | ast.comprehension(target, iterable, body):
                self._bind(target, self._members(self._read(iterable, scope)), scope)
                for inner in body * 2:  # the second iteration sees what the first one stored
                    self._read(inner, scope)
            case ast.While(test, body):
                for child in list[ast.AST]([test, *body]) * 2:
                    self._read(child, scope)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node, dict(scope))
            case ast.Tuple(members) | ast.List(members):
                return tuple_of(*(self._read(member, scope) for member in members))
            case ast.Subscript(container, key):
                return self._subscript(container, key, scope)
            case ast.Attribute(owner, name):
                return self._member(self._read(owner, scope), name)
            case ast.Call():
                return self._call(node, scope)
            case ast.Compare():
                self._compare(node, scope)
            case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
                return self._arithmetic(left, operator, right, scope)
            case ast.IfExp() | ast.BoolOp() | ast.UnaryOp():
                return UNKNOWN.union(*(self._read(operand, scope) for operand in ast.iter_child_nodes(node)))
            case _:
                for child in ast.iter_child_nodes(node):
                    self._read(child, scope)
        return UNKNOWN

    def _bind(self, target: ast.expr, origins: Origins, scope: _Scope, *, replaces: bool = True) -> None:
        match target:
            case ast.Name(name):
                scope[name] = origins if replaces else origins | scope.get(name, UNKNOWN)
                for origin in origins:
                    if isinstance(origin, InputPart) and name != "_":
                        use = self._uses[origin.part]
                        (use.indices if origin.is_index else use.names).append(name)
            case ast.Tuple(targets) | ast.List(targets):
                for index, inner in enumerate(targets):
                    if isinstance(inner, ast.Starred):
                        self._bind(inner.value, collection_of(self._members(origins)), scope)
                        break
                    self._bind(inner, self._member(origins, index), scope, replaces=replaces)
            case ast.Subscript(container, key):
                self._subscript(container, key, scope)
                self._store(container, BuiltCollection(self._read(key, scope), origins), scope)

    def _store(self, container: ast.expr, content: BuiltCollection, scope: _Scope) -> None:
        """Notes that a local collection, or one inside it, now holds `content`."""
        match container:
            case ast.Name(name):
                scope[name] = scope.get(name, UNKNOWN) | {content}
            case ast.Subscript(outer, key) | ast.Call(ast.Attribute(outer, "setdefault"), [key, *_]):
                self._store(outer, BuiltCollection(self._read(key, scope), frozenset({content})), scope)

    def _members(self, origins: Origins) -> Origins:
        """What a loop over `origins` yields."""
        self._note("iterated", origins)
        return UNKNOWN.union(
            *(origin.iterated for origin in origins if isinstance(origin, BuiltCollection)),
            *(member for origin in origins if isinstance(origin, BuiltTuple) for member in origin.members),
            *(input_part((*part, EACH)) for part in parts_among(origins)),
        )

    def _member(self, origins: Origins, key: object) -> Origins:
        """What `origins[key]` is."""
        if key is not EACH:
            self._note("has_fields", origins)
        tuples = (origin.members for origin in origins if isinstance(origin, BuiltTuple))
        return UNKNOWN.union(
            *(origin.subscripted for origin in origins if isinstance(origin, BuiltCollection)),
            *(member for members in tuples for index, member in enumerate(members) if key in (index, EACH)),
            *(input_part((*part, key)) for part in parts_among(origins)),
        )

    def _subscript(self, container: ast.expr, key: ast.expr, scope: _Scope) -> Origins:
        origins = self._read(container, scope)
        if isinstance(key, ast.Constant):
            return self._member(origins, key.value)
        if isinstance(key, ast.Slice | ast.BinOp):
            self._note_walk(origins)
        if isinstance(key, ast.UnaryOp):  # only a sequence has a last member
            self._note("iterated", origins)
        for use in self._uses_of(origins):
            use.indices += _index_names(key)
        position = self._read(key, scope)
        self._look_up(position, container)
        for use in self._uses_of(position):
            use.indexes += parts_among(origins)
        return (
            collection_of(self._members(origins))
            if isinstance(key, ast.Slice)
            else self._member(origins, EACH)
        )

    def _note_walk(self, origins: Origins) -> None:
        """A walk along a copy counts for the part whose members the copy has."""
        copied = (
            part
            for origin in origins
            if isinstance(origin, BuiltCollection)
            for part in parts_among(origin.iterated)
        )
        self._note("walked", origins, *(input_part(part[:-1]) for part in copied if part[-1] is EACH))

    def _look_up(self, key: Origins, container: ast.expr) -> None:
        for use in self._uses_of(key):
            use.key_of.append(ast.unparse(container))

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp, scope: _Scope
    ) -> Origins:
        for clause in node.generators:
            self._read(clause, scope)
        if isinstance(node, ast.DictComp):
            return frozenset({BuiltCollection(self._read(node.key, scope), self._read(node.value, scope))})
        return collection_of(self._read(node.elt, scope))

    def _compare(self, node: ast.Compare, scope: _Scope) -> None:
        left = self._read(node.left, scope)
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            right = self._read(operand, scope)
            if isinstance(operator, ast.In | ast.NotIn):
                self._look_up(left, operand)
            elif isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                self._note("ordered", left, right)
                self._relate(left, right)
            elif isinstance(operand, ast.Constant) and isinstance(operand.value, str):
                self._note("matched", left)
            elif parts_among(left) and parts_among(right) and left != right:
                self._look_up(left | right, node)  # a search by `==` is a look-up too
            left = right

    def _note(self, fact: str, *values: Origins) -> None:
        """Sets the field `fact` of the use of each part that `values` may be."""
        for use in self._uses_of(*values):
            setattr(use, fact, True)

    def _relate(self, one: Origins, other: Origins) -> None:
        for ours, theirs in ((one, other), (other, one)):
            for use in self._uses_of(ours):
                use.measured_against += [
                    part for part in parts_among(theirs) if part not in use.measured_against
                ]

    def _arithmetic(self, left: ast.expr, operator: ast.operator, right: ast.expr, scope: _Scope) -> Origins:
        first, second = self._read(left, scope), self._read(right, scope)
        if collections := frozenset(origin for origin in first | second if not isinstance(origin, InputPart)):
            return collection_of(self._members(collections))  # lists joined or repeated
        if isinstance(operator, ast.Add | ast.Sub) and isinstance(right, ast.Constant):
            return first  # `end + 1` is still an end
        self._note("summed", first, second)
        if isinstance(operator, ast.Sub):
            self._relate(first, second)
        return UNKNOWN

    def _call(self, node: ast.Call, scope: _Scope) -> Origins:
        """A method's object counts as its first argument, as does that of `heappush`."""
        name, operands = _name_and_operands(node, scope)
        if name == "zip" and len(operands) == 1 and isinstance(operands[0], ast.Starred):
            return collection_of(
                collection_of(self._members(self._members(self._read(operands[0].value, scope))))
            )
        values = [self._read(operand, scope) for operand in operands]
        if name in self._functions:
            return self.call(self._functions[name], values, scope)
        if not values:
            return UNKNOWN
        for keyword in node.keywords:
            self._note(
                "ordered", self._apply(keyword.value, values[0], scope) if keyword.arg == "key" else UNKNOWN
            )
        if name == "pairwise":
            self._note_walk(values[0])
        if name in _REORDERS:
            self._note("reordered", values[0])
        match name, operands:
            case "get" | "setdefault", [container, key, *_]:
                return self._subscript(container, key, scope)
            case "index" | "count" | "remove" | "discard", [container, _]:
                self._look_up(values[1], container)
            case "map", [function, _]:
                return collection_of(self._apply(function, values[1], scope))
            case _, [container, _, *_] if name in _ADDS_ONE:
                self._add(container, values[-1], scope)
            case "extend" | "update", [container, _]:
                self._add(container, self._members(values[1]), scope)
        return self._built_in(name, values)

    def _apply(self, function: ast.expr, collection: Origins, scope: _Scope) -> Origins:
        """What `function` makes of the members of `collection`."""
        members = self._members(collection)
        if isinstance(function, ast.Lambda):
            return self.call(function, [members], scope)
        return self._call(ast.Call(function, [ast.Name("<member>")], []), {**scope, "<member>": members})

    def _add(self, container: ast.expr, member: Origins, scope: _Scope) -> None:
        self._store(container, BuiltCollection(member, member), scope)
        match container:
            case ast.Subscript(_, key) | ast.Call(ast.Attribute(_, "setdefault"), [key, *_]):
                self._note("groups", self._read(key, scope))

    def _built_in(self, name: str, values: list[Origins]) -> Origins:
        first = values[0]
        match name:
            case "enumerate":
                return collection_of(tuple_of(positions_in(first), self._members(first)))
            case "items":
                return collection_of(tuple_of(positions_in(first), self._member(first, EACH)))
            case "zip":
                return collection_of(tuple_of(*map(self._members, values)))
            case "pairwise" | "combinations" | "permutations":
                return collection_of(collection_of(self._members(first)))
            case "min" | "max":
                members = UNKNOWN.union(*values) if values[1:] else self._members(first)
                self._note("ordered", members)
                return members
            case "sum" | "fsum" | "mean":
                self._note("summed", self._members(first))
            case "range" if values[1:]:
                self._relate(first, values[1])
        if name in _SAME_MEMBERS:
            return collection_of(self._members(first))
        if name in _ONE_MEMBER:
            return self._members(first)
        return first if name in _SAME_VALUE else UNKNOWN


def _name_and_operands(node: ast.Call, scope: _Scope) -> tuple[str, list[ast.expr]]:
    match node.func:
        case ast.Name(name):
            return name, node.args
        case ast.Attribute(ast.Name(module), name) if module not in scope:
            return name, node.args
        case ast.Attribute(owner, name):
            return name, [owner, *node.args]
    return "", node.args


def _index_names(key: ast.expr | None) -> list[str]:
    """The variables that are positions in `xs[key]`: `i` of `i - k`, and both of `lo:hi + 1`."""
    match key:
        case ast.Name(name):
            return [name]
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mod()):
            return _index_names(left)
        case ast.Slice(lower, upper):
            return [*_index_names(lower), *_index_names(upper)]
    return []
