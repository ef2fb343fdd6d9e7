"""Python values as strict JSON and back, without loss. The worker uses this too, so it runs on 3.10."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

Value = Any
TAG = "$type"
MAX_DEPTH = 100
# Python refuses to write or read decimal integers much longer than this.
_MAX_DECIMAL_BITS = 14_000
_SMALL = 2**29


class Opaque:
    """Stands for an object that cannot leave the child process: only its type and text are known."""

    __slots__ = ("text", "type_name")

    def __init__(self, type_name: str, text: str) -> None:
        self.type_name = type_name
        self.text = text

    def __repr__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Opaque) and (self.type_name, self.text) == (other.type_name, other.text)

    def __hash__(self) -> int:
        return hash((self.type_name, self.text))


class TooLarge(Exception):
    """A value is over the budget that it was to be encoded in."""


def encode(value: Value, budget: float = math.inf) -> Any:
    """The form of `value` that strict JSON can hold. `budget` is about the most characters it may take."""
    return _encode(value, set(), [budget])


def _tagged(tag: str, payload: Any) -> dict[str, Any]:
    return {TAG: tag, "value": payload}


def _encode(value: Value, parents: set[int], left: list[float]) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        _spend(left, value.bit_length() // 4)
        return value if value.bit_length() <= _MAX_DECIMAL_BITS else _tagged("int", hex(value))
    if isinstance(value, float):
        return value if math.isfinite(value) else _tagged("float", repr(float(value)))
    if not isinstance(value, (list, tuple, str, dict, set, frozenset, bytes, bytearray)):
        return _encode_rare(value)
    _spend(left, 2 * len(value))
    if isinstance(value, str):
        return value
    if isinstance(value, (bytes, bytearray)):
        return _tagged("bytes", value.hex())
    if id(value) in parents or len(parents) >= MAX_DEPTH:
        return _tagged("object", ["cycle" if id(value) in parents else "too deep", "..."])
    parents.add(id(value))
    encoded = _encode_container(value, parents, left)
    parents.remove(id(value))
    return encoded


def _spend(left: list[float], characters: int) -> None:
    left[0] -= characters
    if left[0] < 0:
        raise TooLarge


def _encode_container(value: Value, parents: set[int], left: list[float]) -> Any:
    if isinstance(value, dict):
        if TAG not in value and all(isinstance(name, str) for name in value):
            return {name: _encode(item, parents, left) for name, item in value.items()}
        return _tagged("dict", [[_encode(part, parents, left) for part in pair] for pair in value.items()])
    # Most of a fixture is small integers, which are not worth a call each.
    items = [v if type(v) is int and -_SMALL < v < _SMALL else _encode(v, parents, left) for v in value]
    if isinstance(value, list):
        return items
    if isinstance(value, tuple):
        return _tagged("tuple", items)
    return _tagged("set" if isinstance(value, set) else "frozenset", sorted(items, key=json.dumps))


def _encode_rare(value: Value) -> Any:
    if isinstance(value, Fraction):
        return _tagged("fraction", [encode(value.numerator), encode(value.denominator)])
    if isinstance(value, Decimal):
        return _tagged("decimal", str(value))
    if isinstance(value, complex):
        return _tagged("complex", [encode(value.real), encode(value.imag)])
    if isinstance(value, Opaque):
        return _tagged("object", [value.type_name, value.text])
    name = type(value).__name__
    try:
        text = repr(value)[:1000]
    except Exception:
        text = f"<{name}>"
    # An address changes from run to run, and would make equal results look different.
    return _tagged("object", [name, f"<{name}>" if " at 0x" in text else text])


_DECODERS: dict[str, Callable[[Any], Value]] = {
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "dict": dict,
    "bytes": bytes.fromhex,
    "int": lambda digits: int(digits, 16),
    "float": float,
    "fraction": lambda pair: Fraction(int(pair[0]), int(pair[1])),
    "decimal": Decimal,
    "complex": lambda pair: complex(*pair),
    "object": lambda pair: Opaque(str(pair[0]), str(pair[1])),
}


def untag(data: dict[str, Any]) -> Value:
    """An `object_hook` for `json.loads`. Raises ValueError on a malformed tag."""
    if TAG not in data:
        return data
    try:
        return _DECODERS[data[TAG]](data["value"])
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise ValueError(f"malformed tagged value {show(data, 80)}") from error


def decode(data: Any) -> Value:
    """The inverse of `encode`."""
    if isinstance(data, list):
        return [decode(item) for item in data]
    if isinstance(data, dict):
        return untag({name: decode(item) for name, item in data.items()})
    return data


def identity(value: Value) -> str:
    """Text that is equal exactly when two values have the same types and contents (NaN included)."""
    return json.dumps(encode(value), sort_keys=True, separators=(",", ":"))


def show(value: Value, limit: int = 200) -> str:
    """`value` as Python writes it, cut to `limit` characters."""
    try:
        text = repr(value)
    except ValueError:
        text = f"<{type(value).__name__} too long to write out>"
    return text if len(text) <= limit else text[: limit - 1] + "…"
