"""Short text for a live value, made without running any of the case's code or using up an iterator."""

from __future__ import annotations

from collections import OrderedDict, deque
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import GetSetDescriptorType
from typing import Any

from fmgui.model.values import CASE_MODULES, attributes_of

_WIDTH = 160
_MOST_IN_A_ROW = 30  # of an array, along each axis
_PLAIN = {type(None), bool, float, complex, range, Decimal}
# A subclass is read through the first of these that it has as a base, whose methods are not the case's.
_BRACKETS = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", deque: "[]", OrderedDict: "{}", dict: "{}"}


def short_text(value: Any, room: int = _WIDTH) -> str:
    """`value` as Python writes it, with "…" for what does not fit in about `room` characters."""
    kind = type(value)
    if kind is int:
        return str(value) if value.bit_length() < 256 else f"<{value.bit_length()}-bit int>"
    if kind is str or kind is bytes:
        kept = max(room, 12)
        return repr(value[:kept]) + (f"… {len(value) - kept} more" if len(value) > kept else "")
    if kind in _PLAIN:
        return repr(value)
    if kind is Fraction:
        denominator = f"/{short_text(value.denominator)}" if value.denominator != 1 else ""
        return short_text(value.numerator) + denominator
    if kind in (date, timedelta) or (
        kind in (datetime, time) and type(value.tzinfo) in (type(None), timezone)
    ):
        return str(value)
    if text := _library_text(value, room):
        return text
    if base := container_base(kind):
        return _container(value, base, room)
    return _instance(value, room) if has_plain_attributes(kind) and room > 0 else f"<{kind.__name__}>"


def _library_text(value: Any, room: int) -> str:
    """Of an array, a shape or an enum's member, which are read by code that is not the case's."""
    kind = type(value)
    package = package_of(kind)
    if package == "numpy" and hasattr(kind, "tolist"):
        corner = value[tuple(slice(_MOST_IN_A_ROW) for _ in value.shape)] if value.ndim else value
        return short_text(corner.tolist(), room) + (
            "" if corner.size == value.size else f"… of {value.shape}"
        )
    if package == "shapely" and hasattr(kind, "wkt"):
        text: str = value.wkt
        return text if len(text) <= room else f"{text[: max(room, 12)]}… {len(text) - max(room, 12)} more"
    if issubclass(kind, Enum):
        return f"{kind.__name__}.{attributes_of(value).get('_name_')}"
    return ""


def package_of(kind: type) -> str:
    return str(type.__getattribute__(kind, "__module__")).partition(".")[0]


def container_base(kind: type) -> Any:
    """The built-in container that `kind` is or extends, if any."""
    return kind if kind in _BRACKETS else next((base for base in _BRACKETS if issubclass(kind, base)), None)


def has_plain_attributes(kind: type) -> bool:
    """Whether it is the case's, and its objects are just attributes that can be read without its code."""
    return vars(kind).get("__module__") in CASE_MODULES and not any(
        "__new__" in own or ("__dict__" in own and type(own["__dict__"]) is not GetSetDescriptorType)
        for own in map(vars, kind.__mro__[:-1])
    )


def _instance(value: Any, room: int) -> str:
    pieces = []
    for name, item in attributes_of(value).items():
        if room <= 0:
            pieces.append("…")
            break
        pieces.append(f"{name if type(name) is str else '?'}={short_text(item, room - 4)}")
        room -= len(pieces[-1]) + 2
    return f"{type(value).__name__}({', '.join(pieces)})"


def _container(value: Any, base: Any, room: int) -> str:
    is_mapping = base in (dict, OrderedDict)
    pieces: list[str] = []
    for item in base.items(value) if is_mapping else base.__iter__(value):
        if room <= 0:
            # Runs are compared by these texts, so the count tells two long values of other lengths apart.
            pieces.append(f"… {base.__len__(value) - len(pieces)} more" if pieces else "…")
            break
        if is_mapping:
            pieces.append(f"{short_text(item[0], room - 2)}: {short_text(item[1], room - 4)}")
        else:
            pieces.append(short_text(item, room - 2))
        room -= len(pieces[-1]) + 2
    if base in (set, frozenset):
        pieces.sort(key=lambda text: (text.startswith("…"), len(text), text))
        if not pieces:
            return "set()"
    opening, closing = tuple(_BRACKETS[base])
    return opening + ", ".join(pieces) + ("," if base is tuple and len(pieces) == 1 else "") + closing
