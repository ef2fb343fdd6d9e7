"""Finding, naming and replacing the parts of a call."""

import math
import unicodedata
from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from fmgui.model.fixture import Call, Part
from fmgui.model.prose import first_few
from fmgui.model.values import Value, show

# The root of a part of the result. No argument has this position or keyword.
EXPECTED: Part = (None,)
SEQUENCES = (list, tuple)
_NUMBERS = frozenset({int, float, Fraction})
CONTAINERS = (list, tuple, dict)
COLLECTIONS = (list, tuple, set, frozenset, deque)


def is_number(value: Value) -> bool:
    # A signalling NaN raises even on ==.
    return type(value) in _NUMBERS or (type(value) is Decimal and not value.is_snan())


def is_real(value: Value) -> bool:
    """Whether `value` is a number other than NaN and infinity."""
    if type(value) is Decimal:
        return value.is_finite()
    return type(value) in _NUMBERS and (not isinstance(value, float) or math.isfinite(value))


def is_name(value: Value) -> bool:
    """Whether `value` could name a node or a candidate."""
    return type(value) in (int, str)


def is_plain(value: Value) -> bool:
    """Whether `value` holds no other values."""
    return not isinstance(value, (*COLLECTIONS, dict))


def frozen(value: Value) -> Hashable:
    """A form of `value` to look it up by, in which a list equals a tuple, and NaN equals NaN."""
    if isinstance(value, dict):
        return frozenset((key, frozen(member)) for key, member in value.items())
    if isinstance(value, COLLECTIONS):
        return (frozenset if isinstance(value, set | frozenset) else tuple)(map(frozen, value))
    return show(value) if isinstance(value, float | Decimal) and not is_real(value) else value


def holds(container: Value, kinds: type | tuple[type, ...]) -> bool:
    """Whether any member of a list or dict is of one of `kinds`. Quick however long it is."""
    inside = container.values() if isinstance(container, dict) else container
    return any(issubclass(kind, kinds) for kind in set(map(type, inside)))


def members(value: Value) -> Iterable[tuple[Hashable, Value]]:
    """Each key of a dict, or index of a list, with its value."""
    return value.items() if isinstance(value, dict) else enumerate(value)


def with_containers(parts: Iterable[Part]) -> set[Part]:
    """`parts`, and every part that holds one of them."""
    return {part[:end] for part in parts for end in range(1, len(part) + 1)}


def follow(value: Value, keys: Part) -> Value:
    """`value[keys[0]][keys[1]]...`, or None where there is no such thing."""
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def value_at(call: Call, part: Part) -> Value:
    return follow(call.args if isinstance(part[0], int) else call.kwargs, part)


def replaced(call: Call, part: Part, value: Value) -> Call:
    """A call with `value` at `part`, sharing all the rest with `call`."""
    if isinstance(part[0], int):
        return replace(call, args=_replaced(call.args, part, value))
    return replace(call, kwargs=_replaced(dict(call.kwargs), part, value))


def _replaced(container: Value, keys: Part, value: Value) -> Value:
    copy: Value = dict(container) if isinstance(container, dict) else list(container)
    copy[keys[0]] = _replaced(container[keys[0]], keys[1:], value) if keys[1:] else value
    return type(container)(copy)


def spliced(call: Call, part: Part, start: int, stop: int, *items: Value) -> Call:
    """A call in which `items` stand in place of a slice of the sequence at `part`."""
    old = value_at(call, part)
    return replaced(call, part, type(old)([*old[:start], *items, *old[stop:]]))


def name_of(part: Part) -> str:
    """As in `args[0][1]` or `rings[2]`."""
    first = f"args[{part[0]}]" if isinstance(part[0], int) else "expected" if part[0] is None else part[0]
    return f"{first}" + "".join(f"[{show(key, 30)}]" for key in part[1:])


def brief(value: Value, limit: int = 14) -> str:
    """A name or number, short enough for a label. A number that had to be rounded says so."""
    if type(value) is int and -999 < value < 10**limit:
        return str(value)
    if isinstance(value, float) and len(repr(value)) > limit:
        return f"≈{value:.{min(max(limit - 4, 2), 15)}g}"
    if isinstance(value, Fraction):
        return f"{brief(value.numerator, limit)}/{brief(value.denominator, limit)}".removesuffix("/1")
    if isinstance(value, int) and len(digits := show(value, 5000)) > limit:
        # Large integers that are close differ only at the end.
        return f"{digits[: limit // 3]}…{digits[limit // 3 + 1 - limit :]}"
    text = " ".join(str(value).split()) if isinstance(value, str | Decimal) else show(value, limit)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def spelled(character: str) -> str:
    """One character, as one that can be seen."""
    signs = {" ": "␣", "\t": "⇥", "\n": "↵", "\r": "␍"}
    if unicodedata.combining(character):
        return f"◌{character}"
    return signs.get(character, character if character.isprintable() else "⍰")


def written(value: Value, limit: int) -> str:
    """A value for a cell. A text has no quotes, unless it could be taken for something else without them."""
    if not isinstance(value, str):
        return brief(value, limit)
    if not value or value in ("None", "True", "False"):
        return repr(value)
    text = "".join(
        character if unicodedata.combining(character) else spelled(character)
        for character in value[: limit + 1]
    )
    return text if len(text) <= limit else text[: limit - 1] + "…"


def listed(names: Iterable[object], most: int = 6) -> str:
    """As in `a, b, c and 4 more`."""
    return first_few([str(name) for name in names], most)
