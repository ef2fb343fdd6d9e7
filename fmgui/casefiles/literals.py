"""Reads and writes values as people type them, in a fixture file or in the window. Nothing typed is run."""

import ast
import json
import math
import operator
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import chain, repeat

from fmgui.casefiles import limits
from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.syntax import parse
from fmgui.model.fixture import Call
from fmgui.model.values import EnumMember, Instance, NamedFields, Opaque, Typed, Value, encode, show, untag

_LARGEST_BITS = 10_000
_CONSTANTS = {"true": True, "false": False, "null": None, "nan": math.nan, "NaN": math.nan}
_CONSTANTS |= {"inf": math.inf, "Infinity": math.inf}
_ARITHMETIC: dict[type[ast.operator], Callable[[Value, Value], Value]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_MAKERS: dict[str, Callable[..., Value]] = {
    "float": float,
    "complex": complex,
    "set": set,
    "frozenset": frozenset,
    "Decimal": Decimal,
    # Fraction('1e999999999') would take minutes.
    "Fraction": lambda top, bottom=1: Fraction(operator.index(top), operator.index(bottom)),
}
_TIMES: dict[str, Callable[..., Value]] = {kind.__name__: kind for kind in (date, datetime, time, timedelta)}
_SEQUENCES = {ast.List: list, ast.Tuple: tuple, ast.Set: set}
_ALLOWED = "Write numbers, quoted text, True, False, None, lists, tuples, sets and dicts."


class ValueReader:
    """Gives the values of expressions in Python's notation. Its methods raise Unreadable."""

    def __init__(self) -> None:
        self.names: dict[str, ast.expr] = {}  # what the expressions may refer to
        self.enums: set[str] = set()  # the classes whose members they may name
        self.used_names: set[str] = set()
        self._values_left = limits.FIXTURE_VALUES

    def arguments(self, call: ast.Call) -> Call:
        kwargs = {keyword.arg or "": self.value(keyword.value) for keyword in call.keywords}
        if "" in kwargs or len(kwargs) < len(call.keywords):
            raise Unreadable("Write each keyword argument out, once.")
        return Call(tuple(map(self.value, call.args)), kwargs)

    def value(self, node: ast.expr) -> Value:
        try:
            return self._value(node)
        except RecursionError:
            raise Unreadable(limits.TOO_DEEP) from None

    def _value(self, node: ast.expr) -> Value:
        self._spend(1)
        try:
            match node:
                case ast.Constant(value) if value is not ...:
                    self._spend(len(value) // 4 if isinstance(value, str | bytes) else 0)
                    return value
                case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                    return _SEQUENCES[type(node)](map(self._value, items))
                case ast.Dict(keys, values) if all(keys):
                    return dict(
                        zip(map(self._value, filter(None, keys)), map(self._value, values), strict=True)
                    )
                case ast.Name(name) if name in self.names:
                    self.used_names.add(name)
                    return self._value(self.names[name])
                case ast.Name(name) if name in _CONSTANTS:
                    return _CONSTANTS[name]
                case ast.Name(name):
                    fault = "is not defined above" if self.names else "is not a value"
                    raise Unreadable(f"{name} {fault}. Put text in quotes.")
                case ast.Attribute(ast.Name(name), member) if name in self.enums:
                    return EnumMember(name, f"{name}.{member}")
                case ast.UnaryOp(ast.USub(), operand):
                    return -self._value(operand)
                case ast.UnaryOp(ast.UAdd(), operand):
                    return +self._value(operand)
                case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                    return self._arithmetic(self._value(left), sign, self._value(right))
                case ast.Call(ast.Attribute(ast.Name("datetime"), name), args, keywords) if name in _TIMES:
                    given = {str(keyword.arg): self._value(keyword.value) for keyword in keywords}
                    return _TIMES[name](*map(self._value, args), **given)
                case ast.Call(ast.Name(name), args, []) if name in _MAKERS:
                    return _MAKERS[name](*map(self._value, args))
        except (ArithmeticError, TypeError, ValueError) as error:
            raise Unreadable(f"{_quoted(node)} is not a value: {error}.") from error
        raise Unreadable(f"{_quoted(node)} is not a value. {_ALLOWED}")

    def _arithmetic(self, left: Value, sign: ast.operator, right: Value) -> Value:
        if not all(isinstance(number, int | float | complex) for number in (left, right)):
            raise TypeError("arithmetic is for numbers only")
        if isinstance(left, int) and isinstance(right, int):
            power = isinstance(sign, ast.Pow)
            bits = left.bit_length() * right if power else left.bit_length() + right.bit_length()
            if bits > _LARGEST_BITS:
                raise OverflowError(f"a computed number may have at most {_LARGEST_BITS:,} bits")
            self._spend(max(bits, 0) // 16)
        return _ARITHMETIC[type(sign)](left, right)

    def _spend(self, values: int) -> None:
        self._values_left -= values
        if self._values_left < 0:
            raise Unreadable(f"This holds more than the limit of {limits.FIXTURE_VALUES:,} values.")


def _quoted(node: ast.expr) -> str:
    try:
        text = ast.unparse(node)
    except ValueError:  # an integer that is too long to write out
        return "Part of this"
    return text if len(text) < 40 else text[:39] + "…"


def parse_call(text: str, entry: str = "", like: Call | None = None) -> Call:
    """The arguments of a call, with or without `entry(...)` around them. Raises Unreadable.

    `like` is a project's call that the text is an edit of. It gives the function and the real types.
    """
    text, reader = text.strip(), ValueReader()
    if like and like.function:
        entry, reader.enums = like.function, set(_enums_in([like.args, dict(like.kwargs)]))
    if entry and text.startswith(f"{entry}(") and text.endswith(")"):
        text = text[len(entry) + 1 : -1]
    call = _json_arguments(text) or reader.arguments(_call_tree(text))
    limits.check_nesting([*call.args, *call.kwargs.values()])
    if like and like.function:
        return Call(
            _typed_like(call.args, like.args),
            _typed_like(dict(call.kwargs), dict(like.kwargs)),
            like.function,
        )
    return call


def _enums_in(value: Value) -> Iterator[str]:
    if isinstance(value, EnumMember):
        yield value.type_name
    elif isinstance(value, list | tuple | set | frozenset | dict):
        for member in value.items() if isinstance(value, dict) else value:
            yield from _enums_in(member)


def _typed_like(value: Value, model: Value) -> Value:
    """`value`, with an array, object or the like wherever `model` has one in the same place."""
    if isinstance(value, dict) and isinstance(model, dict):
        other = next(iter(model.values()), None)
        parts: Value = {key: _typed_like(member, model.get(key, other)) for key, member in value.items()}
    elif isinstance(value, list | tuple) and isinstance(model, list | tuple):
        models = chain(model, repeat(model[-1] if model else None))
        parts = type(value)(map(_typed_like, value, models))
    else:
        return value
    kind: Value = type(model)
    return kind(parts) if isinstance(model, Typed | Instance | NamedFields) else parts


def parse_value(text: str, like: Call | None = None) -> Value:
    """One value, in Python's notation or in JSON. Raises Unreadable."""
    call = parse_call(text, like=like)
    if len(call.args) != 1 or call.kwargs:
        raise Unreadable("Write exactly one value. Put several in a list.")
    return call.args[0]


def json_object(pairs: list[tuple[str, Value]]) -> Value:
    """An `object_pairs_hook` for JSON that people write, which reads tagged values. Raises Unreadable."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        names = [name for name, _ in pairs]
        raise Unreadable(f"an object has {max(fields, key=names[:1000].count)!r} twice")
    if fields.get("$type") == "object":
        raise Unreadable("an object known only by its description cannot be part of a fixture")
    try:
        return untag(fields)
    except ValueError as error:
        raise Unreadable(str(error)) from error


def _json_arguments(text: str) -> Call | None:
    with suppress(ValueError, RecursionError):
        return Call(tuple(json.loads(f"[{text}]", object_pairs_hook=json_object)))
    return None


def _call_tree(text: str) -> ast.Call:
    try:
        body = parse(f"f({text}\n)").body
    except Unreadable as fault:
        if isinstance(fault.__cause__, SyntaxError):
            raise Unreadable(_syntax_message(fault.__cause__, text)) from fault
        raise
    match body:
        case [ast.Expr(ast.Call(ast.Name()) as call)]:
            return call
    raise Unreadable("A ')' closes nothing.")


def _syntax_message(error: SyntaxError, text: str) -> str:
    # Python's own words would speak of the brackets that were put around the text.
    for opening, closing in ("[]", "{}", "()"):
        if (surplus := text.count(opening) - text.count(closing)) and "string" not in error.msg:
            return f"A '{opening}' is never closed." if surplus > 0 else f"A '{closing}' closes nothing."
    line, column = error.lineno or 1, error.offset or 1
    where = (
        f"line {line}, column {column}"
        if 1 < line <= text.count("\n") + 1
        else f"column {max(1, column - 2)}"
    )
    return f"At {where}: {error.msg.split(' (detected')[0]}"


def as_python(value: Value, *, in_program: bool = False) -> str:
    """`value` as `parse_value` reads it back, and the same on every run.

    `in_program` asks for ASCII that runs with no import, and raises Unreadable where there is none.
    """

    def written(value: Value) -> str:
        if in_program and isinstance(value, date | time | timedelta | deque | Instance | Opaque):
            raise Unreadable(f"a fixture of a case folder cannot hold {show(value, 60)}")
        match value:
            case dict():
                return (
                    "{" + ", ".join(f"{written(key)}: {written(item)}" for key, item in value.items()) + "}"
                )
            case list():
                return f"[{', '.join(map(written, value))}]"
            case tuple():
                return f"({', '.join(map(written, value))}{',' if len(value) == 1 else ''})"
            case set() if value and not in_program:
                return "{" + ", ".join(sorted(map(written, value))) + "}"
            case set() | frozenset():
                return f"{type(value).__name__}([{', '.join(sorted(map(written, value)))}])"
            case float() if not math.isfinite(value):
                return f"float('{value}')"
            case complex():
                return f"complex({written(value.real)}, {written(value.imag)})"
            case Fraction() | Decimal() if in_program:
                return f"__import__('{type(value).__module__}').{value!r}"
            case int() if value.bit_length() > _LARGEST_BITS:
                return hex(value)  # Python refuses very long decimal integers
        return ascii(value) if in_program else repr(value)

    return written(value)


def arguments_text(call: Call) -> str:
    """The arguments as `parse_call` reads them back."""
    named = (f"{name}={as_python(value)}" for name, value in call.kwargs.items())
    return ", ".join([*map(as_python, call.args), *named])


def call_json(call: Call) -> dict[str, Value]:
    """The `args` and `kwargs` of a fixture in JSON and, in a project, its `function`."""
    function = {"function": call.function} if call.function else {}
    return {**function, "args": encode(list(call.args)), "kwargs": encode(dict(call.kwargs))}


def as_json(call: Call) -> str:
    """A lone argument as itself, like a fixture's `input`; otherwise `args` and `kwargs`."""
    return json.dumps(encode(call.args[0]) if len(call.args) == 1 and not call.kwargs else call_json(call))
