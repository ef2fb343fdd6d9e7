"""Python values as strict JSON and back, with stand-ins for objects of the case's own classes.

The worker uses this too, so it runs on Python 3.10.
"""

from __future__ import annotations

import json
import math
from collections import Counter, deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from types import MemberDescriptorType
from typing import Any

Value = Any
TAG = "$type"
MAX_DEPTH = 100
# Python refuses to write or read decimal integers much longer than this.
_MAX_DECIMAL_BITS = 14_000
# Reducing a fraction takes time by the square of its length.
_MAX_FRACTION_BITS = 200_000
_SMALL, _SHORT = 2**29, 8
# The names under which a case's program runs, whole or for direct calls. A project's child adds its modules.
CASE_MODULES = {"__main__", "case"}
_ASSERTION = "assertion"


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


class EnumMember(Opaque):
    """Stands for a member of one of the case's enums. Its text is such as `Colour.RED`."""


def unstated(assertion: str) -> Opaque:
    """The expected value of a call whose test asserts something of its answer, and does not state it."""
    return Opaque(_ASSERTION, assertion)


def is_stated(expected: Value) -> bool:
    """Whether `expected` is a value that the answer should be, and not the text of an assertion."""
    return not (isinstance(expected, Opaque) and expected.type_name == _ASSERTION)


class Typed:
    """A list or dict that stands for a project's value of a richer type, such as an array or a Counter.

    Each type gets a subclass of its own, so `type(value)(items)` makes another of its kind.
    """

    kind: str  # such as "array float64", "Counter", "defaultdict list" or "shapely"

    def __eq__(self, other: object) -> bool:
        """NaN marks a void in an array, so there it is equal to itself, as it is to `numpy.testing`."""
        if isinstance(self, list) and isinstance(other, list):
            return list(self) == list(other) or identity(list(self)) == identity(list(other))
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        name = self.kind.partition(" ")[0]
        if isinstance(self, list):
            return f"{name}({list(self)!r})"
        assert isinstance(self, dict)
        if name in ("shapely", "geometry") and self.keys() == {"type", "coordinates"}:
            return f"{self['type']}({self['coordinates']!r})"
        return f"{name}({dict(self)!r})"


@lru_cache(maxsize=256)
def typed(kind: str, base: type) -> Any:
    """The subclass of Typed for a kind of value. `base` is list or dict."""
    return type(kind.partition(" ")[0], (Typed, base), {"kind": kind})


class Instance(dict[str, Value]):
    """Stands for an object of one of the case's classes, as its attributes by name.

    Each class gets a subclass of the same name, so `type(value)(items)` makes another of its kind.
    """

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={item!r}' for name, item in self.items())})"

    def __eq__(self, other: object) -> bool:
        if is_plain_class(type(other)):
            other = instance_type(type(other).__name__)(attributes_of(other))
        return type(self).__name__ == type(other).__name__ and dict.__eq__(self, other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:  # type: ignore[override]  # a frozen dataclass may be in a set
        return hash(tuple(sorted((name, hash(item)) for name, item in self.items())))


class NamedFields(tuple[Value, ...]):
    """Stands for a named tuple. Unlike one, it is made from an iterable, as a tuple is."""

    _fields: tuple[str, ...]

    def __repr__(self) -> str:
        return repr(instance_type(type(self).__name__)(zip(self._fields, self, strict=False)))


@lru_cache(maxsize=1024)
def instance_type(name: str, fields: tuple[str, ...] | None = None) -> Any:
    """The subclass of Instance for a class's name; or of NamedFields, for a named tuple's name and fields."""
    return type(name, (Instance,), {}) if fields is None else type(name, (NamedFields,), {"_fields": fields})


def is_case_class(value: Any) -> bool:
    return isinstance(value, type) and value.__module__ in CASE_MODULES


def is_plain_class(value: Any) -> bool:
    """Whether this is a class that the case defines, whose objects are nothing but their attributes."""
    return is_case_class(value) and value.__new__ is object.__new__


def attributes_of(value: object) -> dict[str, Value]:
    """Read without running any of the class's own code."""
    found = {}
    for cls in reversed(type(value).__mro__[:-1]):
        for name, member in vars(cls).items():
            if isinstance(member, MemberDescriptorType):
                with suppress(AttributeError):  # a slot that was never set
                    found[name] = member.__get__(value)
    with suppress(AttributeError):
        found.update(object.__getattribute__(value, "__dict__"))
    return found


def with_real_objects(value: Value, classes: Mapping[str, Any]) -> Value:
    """In the child: `value` with objects of the case's `classes` for their stand-ins. No `__init__` runs."""
    kind = type(value)
    if isinstance(value, EnumMember) and value.type_name in classes:
        return classes[value.type_name][value.text.partition(".")[2]]
    if isinstance(value, dict):
        parts: Value = [with_real_objects(pair, classes) for pair in value.items()]
    elif isinstance(value, (list, tuple, set, frozenset, deque)):
        parts = [with_real_objects(item, classes) for item in value]
    else:
        return value
    cls = classes.get(kind.__name__)
    if cls and isinstance(value, NamedFields):
        return tuple.__new__(cls, parts)
    if cls and isinstance(value, Instance):
        made = object.__new__(cls)
        for name, item in parts:
            object.__setattr__(made, name, item)
        return made
    # What holds no stand-in stays the same object, since a trace knows the input's parts by identity.
    olds, news = (value.items(), parts) if isinstance(value, dict) else (zip(value), zip(parts))
    same = all(old is new for pair in zip(olds, news, strict=True) for old, new in zip(*pair, strict=True))
    if same:
        return value
    return deque(parts, value.maxlen) if isinstance(value, deque) else kind(parts)


class TooLarge(Exception):
    """A value is over the budget that it was to be encoded in."""


class _Tangled(Exception):
    """Objects that refer back to each other, or nest too deeply, cannot be written as their attributes."""


def encode(value: Value, budget: float = math.inf) -> Any:
    """The form of `value` that strict JSON can hold. `budget` is about the most characters it may take."""
    return _encode(value, (), [budget])


def _tagged(tag: str, payload: Any) -> dict[str, Any]:
    return {TAG: tag, "value": payload}


def _encode(value: Value, parents: tuple[int, ...], left: list[float]) -> Any:
    if type(value) is list:
        # Most of a fixture is lists of small integers, which are worth paths of their own.
        if len(value) < _SHORT:
            for item in value:
                if type(item) is not int or not -_SMALL < item < _SMALL:
                    break
            else:
                return value[:]
        elif set(map(type, value)) == {int} and max(bits := [*map(int.bit_length, value)]) <= 64:
            _spend(left, 8 + 2 * len(value) + sum(bits) // 4)
            return value[:]
    elif value is None or isinstance(value, bool):
        return value
    elif isinstance(value, int):
        _spend(left, value.bit_length() // 4)
        return value if value.bit_length() <= _MAX_DECIMAL_BITS else _tagged("int", hex(value))
    elif isinstance(value, float):
        return value if math.isfinite(value) else _tagged("float", repr(float(value)))
    elif isinstance(value, (str, bytes, bytearray)):
        _spend(left, len(value))
        return value if isinstance(value, str) else _tagged("bytes", value.hex())
    elif not isinstance(value, (list, tuple, dict, set, frozenset, deque)):
        return _encode_object(value, parents, left) if is_plain_class(type(value)) else _encode_rare(value)
    _spend(left, 8 + 2 * len(value))
    if id(value) in parents or len(parents) >= MAX_DEPTH:
        return _tagged("object", ["cycle" if id(value) in parents else "too deep", "..."])
    return _encode_container(value, (*parents, id(value)), left)


def _encode_object(value: Value, parents: tuple[int, ...], left: list[float]) -> Any:
    # An object's id is negated among the parents, which tells whether this one is the outermost.
    if -id(value) not in parents and len(parents) < MAX_DEPTH - 1:
        with suppress(_Tangled):
            stand_in = instance_type(type(value).__name__)(attributes_of(value))
            return _encode(stand_in, (*parents, -id(value)), left)
    if min(parents, default=0) < 0:
        raise _Tangled
    return _encode_rare(value)


def _spend(left: list[float], characters: int) -> None:
    left[0] -= characters
    if left[0] < 0:
        raise TooLarge


def _encode_container(value: Value, parents: tuple[int, ...], left: list[float]) -> Any:
    if isinstance(value, Typed):
        plain = dict(value) if isinstance(value, dict) else list(value)  # type: ignore[call-overload]
        return _tagged("typed", [value.kind, _encode_container(plain, parents, left)])
    if isinstance(value, Instance):
        return _tagged("instance", [type(value).__name__, _encode_container(dict(value), parents, left)])
    if isinstance(value, dict):
        if TAG not in value and all(isinstance(name, str) for name in value):
            return {name: _encode(item, parents, left) for name, item in value.items()}
        return _tagged("dict", [[_encode(part, parents, left) for part in pair] for pair in value.items()])
    items = [_encode(item, parents, left) for item in value]
    if isinstance(value, list):
        return items
    if isinstance(value, deque):
        return _tagged("deque", [items, value.maxlen])
    if isinstance(value, tuple):
        if isinstance(value, NamedFields) or (
            type(value).__module__ in CASE_MODULES and hasattr(value, "_fields")
        ):
            return _tagged("namedtuple", [type(value).__name__, list(value._fields), items])
        return _tagged("tuple", items)
    return _tagged("set" if isinstance(value, set) else "frozenset", sorted(items, key=json.dumps))


def _encode_rare(value: Value) -> Any:
    if isinstance(value, Fraction):
        if max(value.numerator.bit_length(), value.denominator.bit_length()) > _MAX_FRACTION_BITS:
            return _tagged("object", ["Fraction", "<Fraction too long to write out>"])
        return _tagged("fraction", [encode(value.numerator), encode(value.denominator)])
    if isinstance(value, Decimal):
        return _tagged("decimal", str(value))
    if isinstance(value, complex):
        return _tagged("complex", [encode(value.real), encode(value.imag)])
    if isinstance(value, Opaque):
        return _tagged("member" if isinstance(value, EnumMember) else "object", [value.type_name, value.text])
    name = type(value).__name__
    if (
        isinstance(value, Enum)
        and type(value).__module__ in CASE_MODULES
        and value.name in type(value).__members__
    ):
        return _tagged("member", [name, f"{name}.{value.name}"])
    # A named time zone would not come back from its offset.
    if type(value) in (date, datetime, time) and isinstance(
        getattr(value, "tzinfo", None), (timezone, type(None))
    ):
        return _tagged(name, value.isoformat())
    if type(value) is timedelta:
        return _tagged(name, [value.days, value.seconds, value.microseconds])
    try:
        text = repr(value)[:1000]
    except Exception:
        text = f"<{name}>"
    # An address changes from run to run, and would make equal results look different.
    return _tagged("object", [name, f"<{name}>" if " at 0x" in text else text])


def _fraction(pair: list[int]) -> Fraction:
    if any(type(part) is not int or part.bit_length() > _MAX_FRACTION_BITS for part in pair):
        raise ValueError("not two integers of a workable size")
    return Fraction(*pair)


def _spread(keys: list[Value]) -> list[Value]:
    """Keys that are made to share one hash would take hours to put in a set."""
    if len(keys) > 1000 and max(Counter(map(hash, keys)).values()) > 1000:
        raise ValueError("too many keys with one hash")
    return keys


_DECODERS: dict[str, Callable[[Any], Value]] = {
    "tuple": tuple,
    "set": lambda items: set(_spread(items)),
    "frozenset": lambda items: frozenset(_spread(items)),
    "dict": lambda pairs: dict(zip(_spread([k for k, _ in pairs]), (v for _, v in pairs), strict=True)),
    "bytes": bytes.fromhex,
    "int": lambda digits: int(digits, 16),
    "float": float,
    "fraction": _fraction,
    "decimal": Decimal,
    "complex": lambda pair: complex(*pair),
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda parts: timedelta(*parts),
    "deque": lambda pair: deque(*pair),
    "instance": lambda pair: instance_type(pair[0])(**pair[1]),
    "typed": lambda pair: typed(str(pair[0]), dict if isinstance(pair[1], dict) else list)(pair[1]),
    "namedtuple": lambda parts: instance_type(parts[0], tuple(map(str, parts[1])))(parts[2]),
    "member": lambda pair: EnumMember(str(pair[0]), str(pair[1])),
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
        is_long_and_flat = len(data) > _SHORT and {list, dict}.isdisjoint(map(type, data))
        return data[:] if is_long_and_flat else [decode(item) for item in data]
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
    except Exception:
        text = f"<{type(value).__name__}>"
    return text if len(text) <= limit else text[: limit - 1] + "…"
