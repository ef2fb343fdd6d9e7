"""How a program uses each part of its arguments, found by reading its code and never by running it.

Shape alone cannot tell `[[0, 1], [4, 2]]` as points from the same as edges, spans or a matrix. The code can:
it unpacks a row into `x, y`, looks its fields up in a dict, or compares them. The reader follows the
arguments through assignments, loops, local collections and helper functions, and notes what it meets.
What it cannot follow it forgets, so a missing fact proves nothing.
"""

import ast
import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import lru_cache

from fmgui.casefiles.outline import top_statements
from fmgui.model.fixture import Part

_log = logging.getLogger(__name__)

EACH = ...  # in a part, stands for every index or key
_DEEPEST = 7
_MOST_STEPS = 20_000


@dataclass
class Use:
    """What the code does with one part of its arguments."""

    names: list[str] = field(default_factory=list)  # variables that hold it, in the order met
    # Its members:
    has_fields: bool = False  # it is unpacked, or subscripted by a constant
    iterated: bool = False
    indices: list[str] = field(default_factory=list)  # variables that subscript it or count through it
    reordered: bool = False  # it is sorted, shortened or the like in place, so those indices shift
    # Itself:
    key_of: list[str] = field(default_factory=list)  # the collections in which it is looked up
    groups: bool = False  # it picks the list that something is added to
    summed: bool = False  # or used in any other arithmetic
    ordered: bool = False  # by `<`, `max`, `sorted` or the like
    matched: bool = False  # it is tested for being one of some fixed texts
    measured_against: list[Part] = field(default_factory=list)  # compared with it, or subtracted
    recursed: bool = False  # a function that is given it calls itself on a part of it


class Usage:
    """The uses of all the parts of an entry function's arguments. Empty where its code cannot be read."""

    def __init__(self, uses: Iterable[tuple[Part, Use]] = (), parameters: Sequence[str] = ()) -> None:
        self._uses = list(uses)
        self._parameters = parameters

    def __bool__(self) -> bool:
        return bool(self._uses)

    def of(self, *part: object) -> Use:
        """All that is done with `part`, which may hold EACH."""
        merged = Use()
        for pattern, use in self._uses:
            if self._matches(pattern, part):
                for name in (each.name for each in fields(Use)):
                    old, new = getattr(merged, name), getattr(use, name)
                    setattr(merged, name, old or new if isinstance(new, bool) else [*old, *new])
        return merged

    def first_names(self, part: Part) -> set[str]:
        """The variable that first holds `part`, and the same for each of its fields."""
        return {
            use.names[0]
            for pattern, use in self._uses
            if use.names and (self._matches(pattern, part) or self._matches(pattern[:-1], part))
        }

    def relates(self, one: Part, other: Part) -> bool:
        """Whether the code compares the two, or subtracts one from the other."""
        return any(self._matches(pattern, other) for pattern in self.of(*one).measured_against)

    def _matches(self, pattern: Part, part: Sequence[object]) -> bool:
        """What is done to every member is not said of one field, so the last keys must be equal."""
        root = self._parameters.index(part[0]) if part[0] in self._parameters else part[0]
        part = (root, *part[1:])
        return (
            len(pattern) == len(part)
            and pattern[-1] == part[-1]
            and all(
                ours == theirs or EACH in (ours, theirs) for ours, theirs in zip(pattern, part, strict=True)
            )
        )


@lru_cache(maxsize=16)
def read_usage(sources: tuple[str, ...], entry: str) -> Usage:
    """What the function `entry` does in any of `sources`. Any that this Python cannot parse is left out."""
    uses: dict[Part, Use] = defaultdict(Use)
    parameters: list[str] = []
    for source in sources:
        nodes = (statement.node for statement in top_statements(source))
        functions = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
        if entry not in functions:
            _log.info("Pictures go by shape alone for a stage in which no function %r can be read", entry)
            continue
        names = _parameters(functions[entry])
        parameters = parameters or names
        with suppress(RecursionError):
            _Reader(uses, functions).call(
                functions[entry], [_part((index,)) for index in range(len(names))], {}
            )
    return Usage(uses.items(), parameters)


@dataclass(frozen=True)
class _Argument:
    """A part of the arguments or, with `is_index`, a position in that part."""

    part: Part
    is_index: bool = False


@dataclass(frozen=True)
class _Collection:
    """A list, set or dict that the code built."""

    iterated: "_Origins"
    subscripted: "_Origins"


@dataclass(frozen=True)
class _Tuple:
    members: tuple["_Origins", ...]


# All that an expression may be. Empty for a value that owes nothing to the arguments, or that was lost.
_Origins = frozenset[_Argument | _Collection | _Tuple]
_Scope = dict[str, _Origins]
_Function = ast.FunctionDef | ast.Lambda
_UNKNOWN: _Origins = frozenset()

_SAME_VALUE = {"list", "tuple", "dict", "copy", "deepcopy", "int", "float", "str", "abs", "round", "Fraction"}
_SAME_VALUE |= {"Decimal", "strip", "lower", "upper", "fromisoformat"}
_SAME_MEMBERS = {"sorted", "reversed", "set", "frozenset", "deque", "iter", "Counter", "values", "islice"}
_ONE_MEMBER = {"next", "pop", "popleft", "heappop"}
_ADDS_ONE = {"append", "appendleft", "add", "insert", "heappush", "insort"}
_REORDERS = {"sort", "reverse", "pop", "insert", "remove", "heapify"}


def _part(part: Part) -> _Origins:
    return frozenset({_Argument(part)}) if len(part) <= _DEEPEST else _UNKNOWN


def _collection(members: _Origins) -> _Origins:
    return frozenset({_Collection(members, members)})


def _tuple(*members: _Origins) -> _Origins:
    return frozenset({_Tuple(members)})


def _parts(origins: _Origins) -> list[Part]:
    return [it.part for it in origins if isinstance(it, _Argument) and not it.is_index]


def _positions(origins: _Origins) -> _Origins:
    return frozenset(_Argument(part, is_index=True) for part in _parts(origins))


def _parameters(function: _Function) -> list[str]:
    return [it.arg for it in (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)]


class _Reader:
    """Walks one program from its entry function, with origins in place of values."""

    def __init__(self, uses: dict[Part, Use], functions: dict[str, ast.FunctionDef]) -> None:
        self._uses = uses
        self._functions = functions
        self._calls: dict[_Function, list[Part]] = {}  # those under way, with the parts that each was given
        self._steps = 0

    def call(self, function: _Function, arguments: Sequence[_Origins], outer: _Scope) -> _Origins:
        given = _parts(_UNKNOWN.union(*arguments))
        if function in self._calls:
            for whole in self._calls[function]:
                self._uses[whole].recursed |= any(part[:-1][: len(whole)] == whole for part in given)
            return _UNKNOWN
        scope = {**outer, **dict.fromkeys(_parameters(function), _UNKNOWN), "return": _UNKNOWN}
        for name, origins in zip(_parameters(function), arguments, strict=False):
            scope[name] = origins
            if not self._calls:  # a helper's `value` or `other` says nothing of what it is given
                self._bind(ast.Name(name), origins, scope)
        self._calls[function] = given
        if isinstance(function, ast.Lambda):
            scope["return"] = self._read(function.body, scope)
        else:
            for statement in function.body:
                self._read(statement, scope, certain=True)
        del self._calls[function]
        return scope["return"]

    def _uses_of(self, *values: _Origins) -> list[Use]:
        return [self._uses[part] for origins in values for part in _parts(origins)]

    def _read(self, node: ast.AST | None, scope: _Scope, *, certain: bool = False) -> _Origins:
        """The origins of an expression. A `certain` statement always runs, so what it assigns replaces."""
        self._steps += 1
        if node is None or self._steps > _MOST_STEPS:
            return _UNKNOWN
        match node:
            case ast.Name(name):
                return scope.get(name, _UNKNOWN)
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
                for inner in body * 2:  # the second turn sees what the first one stored
                    self._read(inner, scope)
            case ast.While(test, body):
                for child in list[ast.AST]([test, *body]) * 2:
                    self._read(child, scope)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node, dict(scope))
            case ast.Tuple(members) | ast.List(members):
                return _tuple(*(self._read(member, scope) for member in members))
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
                return _UNKNOWN.union(*(self._read(it, scope) for it in ast.iter_child_nodes(node)))
            case _:
                for child in ast.iter_child_nodes(node):
                    self._read(child, scope)
        return _UNKNOWN

    def _bind(self, target: ast.expr, origins: _Origins, scope: _Scope, *, replaces: bool = True) -> None:
        match target:
            case ast.Name(name):
                scope[name] = origins if replaces else origins | scope.get(name, _UNKNOWN)
                for it in origins:
                    if isinstance(it, _Argument) and name != "_":
                        use = self._uses[it.part]
                        (use.indices if it.is_index else use.names).append(name)
            case ast.Tuple(targets) | ast.List(targets):
                for index, inner in enumerate(targets):
                    if isinstance(inner, ast.Starred):
                        self._bind(inner.value, _collection(self._members(origins)), scope)
                        break
                    self._bind(inner, self._member(origins, index), scope, replaces=replaces)
            case ast.Subscript(container, key):
                self._subscript(container, key, scope)
                self._store(container, _Collection(self._read(key, scope), origins), scope)

    def _store(self, container: ast.expr, content: _Collection, scope: _Scope) -> None:
        """Notes that a local collection, or one inside it, now holds `content`."""
        match container:
            case ast.Name(name):
                scope[name] = scope.get(name, _UNKNOWN) | {content}
            case ast.Subscript(outer, key) | ast.Call(ast.Attribute(outer, "setdefault"), [key, *_]):
                self._store(outer, _Collection(self._read(key, scope), frozenset({content})), scope)

    def _members(self, origins: _Origins) -> _Origins:
        """What a loop over `origins` yields."""
        self._note("iterated", origins)
        return _UNKNOWN.union(
            *(it.iterated for it in origins if isinstance(it, _Collection)),
            *(member for it in origins if isinstance(it, _Tuple) for member in it.members),
            *(_part((*part, EACH)) for part in _parts(origins)),
        )

    def _member(self, origins: _Origins, key: object) -> _Origins:
        """What `origins[key]` is."""
        if key is not EACH:
            self._note("has_fields", origins)
        tuples = (it.members for it in origins if isinstance(it, _Tuple))
        return _UNKNOWN.union(
            *(it.subscripted for it in origins if isinstance(it, _Collection)),
            *(member for members in tuples for index, member in enumerate(members) if key in (index, EACH)),
            *(_part((*part, key)) for part in _parts(origins)),
        )

    def _subscript(self, container: ast.expr, key: ast.expr, scope: _Scope) -> _Origins:
        origins = self._read(container, scope)
        if isinstance(key, ast.Constant):
            return self._member(origins, key.value)
        for use in self._uses_of(origins):
            use.indices += _index_names(key)
        self._look_up(self._read(key, scope), container)
        return (
            _collection(self._members(origins)) if isinstance(key, ast.Slice) else self._member(origins, EACH)
        )

    def _look_up(self, key: _Origins, container: ast.expr) -> None:
        for use in self._uses_of(key):
            use.key_of.append(ast.unparse(container))

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp, scope: _Scope
    ) -> _Origins:
        for clause in node.generators:
            self._read(clause, scope)
        if isinstance(node, ast.DictComp):
            return frozenset({_Collection(self._read(node.key, scope), self._read(node.value, scope))})
        return _collection(self._read(node.elt, scope))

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
            elif _parts(left) and _parts(right) and left != right:
                self._look_up(left | right, node)  # a search by `==` is a look-up too
            left = right

    def _note(self, fact: str, *values: _Origins) -> None:
        """Sets the field `fact` of the use of each part that `values` may be."""
        for use in self._uses_of(*values):
            setattr(use, fact, True)

    def _relate(self, one: _Origins, other: _Origins) -> None:
        for ours, theirs in ((one, other), (other, one)):
            for use in self._uses_of(ours):
                use.measured_against += [it for it in _parts(theirs) if it not in use.measured_against]

    def _arithmetic(self, left: ast.expr, operator: ast.operator, right: ast.expr, scope: _Scope) -> _Origins:
        first, second = self._read(left, scope), self._read(right, scope)
        if collections := frozenset(it for it in first | second if not isinstance(it, _Argument)):
            return _collection(self._members(collections))  # lists joined or repeated
        if isinstance(operator, ast.Add | ast.Sub) and isinstance(right, ast.Constant):
            return first  # `end + 1` is still an end
        self._note("summed", first, second)
        if isinstance(operator, ast.Sub):
            self._relate(first, second)
        return _UNKNOWN

    def _call(self, node: ast.Call, scope: _Scope) -> _Origins:
        """A method's object counts as its first argument, as does that of `heappush`."""
        name, operands = _name_and_operands(node, scope)
        if name == "zip" and len(operands) == 1 and isinstance(operands[0], ast.Starred):
            return _collection(
                _collection(self._members(self._members(self._read(operands[0].value, scope))))
            )
        values = [self._read(operand, scope) for operand in operands]
        if name in self._functions:
            return self.call(self._functions[name], values, scope)
        if not values:
            return _UNKNOWN
        for keyword in node.keywords:
            self._note(
                "ordered", self._apply(keyword.value, values[0], scope) if keyword.arg == "key" else _UNKNOWN
            )
        if name in _REORDERS:
            self._note("reordered", values[0])
        match name, operands:
            case "get" | "setdefault", [container, key, *_]:
                return self._subscript(container, key, scope)
            case "index" | "count" | "remove" | "discard", [container, _]:
                self._look_up(values[1], container)
            case "map", [function, _]:
                return _collection(self._apply(function, values[1], scope))
            case _, [container, _, *_] if name in _ADDS_ONE:
                self._add(container, values[-1], scope)
            case "extend" | "update", [container, _]:
                self._add(container, self._members(values[1]), scope)
        return self._built_in(name, values)

    def _apply(self, function: ast.expr, collection: _Origins, scope: _Scope) -> _Origins:
        """What `function` makes of the members of `collection`."""
        members = self._members(collection)
        if isinstance(function, ast.Lambda):
            return self.call(function, [members], scope)
        return self._call(ast.Call(function, [ast.Name("<member>")], []), {**scope, "<member>": members})

    def _add(self, container: ast.expr, member: _Origins, scope: _Scope) -> None:
        self._store(container, _Collection(member, member), scope)
        match container:
            case ast.Subscript(_, key) | ast.Call(ast.Attribute(_, "setdefault"), [key, *_]):
                self._note("groups", self._read(key, scope))

    def _built_in(self, name: str, values: list[_Origins]) -> _Origins:
        first = values[0]
        match name:
            case "enumerate":
                return _collection(_tuple(_positions(first), self._members(first)))
            case "items":
                return _collection(_tuple(_positions(first), self._member(first, EACH)))
            case "zip":
                return _collection(_tuple(*map(self._members, values)))
            case "pairwise" | "combinations" | "permutations":
                return _collection(_collection(self._members(first)))
            case "min" | "max":
                members = _UNKNOWN.union(*values) if values[1:] else self._members(first)
                self._note("ordered", members)
                return members
            case "sum" | "fsum" | "mean":
                self._note("summed", self._members(first))
            case "range" if values[1:]:
                self._relate(first, values[1])
        if name in _SAME_MEMBERS:
            return _collection(self._members(first))
        if name in _ONE_MEMBER:
            return self._members(first)
        return first if name in _SAME_VALUE else _UNKNOWN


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
