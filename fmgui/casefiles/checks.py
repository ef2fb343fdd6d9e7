"""Fixtures written as `check(label, solve(...), expected)`. The file is read as data, never run."""

import ast
import operator
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction

from fmgui.casefiles import limits
from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.syntax import parse
from fmgui.casefiles.variants import ARCHIVE_VARIANTS
from fmgui.model.fixture import Call, Fixture
from fmgui.model.values import Value

Listed = tuple[Fixture, tuple[int, ...]]  # with the variants that hold it; none named means all

_LARGEST_BITS = 10_000
_ARITHMETIC: dict[type[ast.operator], Callable[[Value, Value], Value]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_MAKERS: dict[str, Callable[..., Value]] = {
    "float": float,
    "set": set,
    "frozenset": frozenset,
    "Decimal": Decimal,
    "Fraction": lambda top, bottom=1: Fraction(operator.index(top), operator.index(bottom)),
}
_SEQUENCES = {ast.List: list, ast.Tuple: tuple, ast.Set: set}


def read_variants(numbers: Value) -> tuple[int, ...]:
    """The variants that a fixture names as holding it. Raises Unreadable."""
    if numbers is None:
        return ()
    sound = isinstance(numbers, list | tuple) and numbers
    if not sound or not all(type(number) is int and 0 < number <= limits.VARIANTS for number in numbers):
        raise Unreadable(f"variants must be a list of numbers from 1 to {limits.VARIANTS}")
    return tuple(dict.fromkeys(numbers))


def parse_checks(text: str) -> Iterator[Listed]:
    """The fixtures of a `fixtures.py`. Raises Unreadable, naming the line."""
    reader = _CheckReader()
    for statement in parse(text).body:
        try:
            yield from reader.read(statement)
        except RecursionError:
            raise Unreadable(f"line {statement.lineno}: {limits.TOO_DEEP}") from None
        except (Unreadable, ArithmeticError, TypeError, ValueError) as fault:
            raise Unreadable(f"line {statement.lineno}: {fault}") from fault


class _CheckReader:
    """Reads one statement after another, and remembers the names and the group that they set."""

    def __init__(self) -> None:
        self._names: dict[str, ast.expr] = {}
        self._group = ""
        self._variant = 1
        self._used_variant = False
        self._values_left = limits.FIXTURE_VALUES

    def read(self, statement: ast.stmt) -> Iterator[Listed]:
        match statement:
            case ast.Expr(ast.Constant(str())):
                pass
            case ast.Assign([ast.Name(name)], value):
                if name in self._names or name == "N":
                    raise Unreadable(f"{name} already has a meaning")
                self._value(value)  # so that a fault is reported on this line
                self._names[name] = value
            case ast.Expr(ast.Call(ast.Name("group"), [ast.Constant(str(name))], [])):
                self._group = name
            case ast.Expr(ast.Call(ast.Name("check"), [label, ast.Call(ast.Name()) as call, expected], more)):
                yield from self._check(label, call, expected, self._variants(more))
            case _:
                forms = 'check("label", solve(...), expected), group("name") or name = value'
                raise Unreadable(f"expected {forms}")

    def _variants(self, keywords: list[ast.keyword]) -> tuple[int, ...]:
        if [keyword.arg for keyword in keywords] not in ([], ["variants"]):
            raise Unreadable("the only keyword of check is variants")
        return read_variants(self._value(keywords[0].value)) if keywords else ()

    def _check(
        self, label: ast.expr, call: ast.Call, expected: ast.expr, variants: tuple[int, ...]
    ) -> Iterator[Listed]:
        self._used_variant = False
        for self._variant in variants or ARCHIVE_VARIANTS:
            kwargs = {keyword.arg or "": self._value(keyword.value) for keyword in call.keywords}
            if "" in kwargs or len(kwargs) < len(call.keywords):
                raise Unreadable("write each keyword argument out, once")
            arguments = Call(tuple(map(self._value, call.args)), kwargs)
            fixture = Fixture(str(self._value(label)), arguments, self._value(expected), self._group)
            if not self._used_variant:
                yield fixture, variants
                return
            yield fixture, (self._variant,)

    def _value(self, node: ast.expr | None) -> Value:
        self._spend(1)
        match node:
            case ast.Constant(value) if value is not ...:
                self._spend(len(value) // 4 if isinstance(value, str | bytes) else 0)
                return value
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return _SEQUENCES[type(node)](map(self._value, items))
            case ast.Dict(keys, values) if None not in keys:
                return dict(zip(map(self._value, keys), map(self._value, values), strict=True))
            case ast.Name("N"):
                self._used_variant = True
                return self._variant
            case ast.Name(name) if name in self._names:
                return self._value(self._names[name])
            case ast.Name(name):
                raise Unreadable(f"{name} is not defined above")
            case ast.UnaryOp(ast.USub(), operand):
                return -self._value(operand)
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                return self._arithmetic(self._value(left), sign, self._value(right))
            case ast.Call(ast.Name(name), args, []) if name in _MAKERS:
                return _MAKERS[name](*map(self._value, args))
        raise Unreadable(f"{ast.unparse(node)[:60] if node else 'this'} is not a plain value")

    def _arithmetic(self, left: Value, sign: ast.operator, right: Value) -> Value:
        if not all(isinstance(number, int | float | complex) for number in (left, right)):
            raise Unreadable("arithmetic is for numbers only")
        if isinstance(left, int) and isinstance(right, int):
            power = isinstance(sign, ast.Pow)
            bits = left.bit_length() * right if power else left.bit_length() + right.bit_length()
            if bits > _LARGEST_BITS:
                raise Unreadable(f"a computed number may have at most {_LARGEST_BITS:,} bits")
            self._spend(max(bits, 0) // 16)
        return _ARITHMETIC[type(sign)](left, right)

    def _spend(self, values: int) -> None:
        self._values_left -= values
        if self._values_left < 0:
            raise Unreadable(f"the fixtures hold more than the limit of {limits.FIXTURE_VALUES:,} values")
