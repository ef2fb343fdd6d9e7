"""A live value as JSON, made without running any of the case's code, so that it can be drawn later."""

from __future__ import annotations

import json
from collections import OrderedDict, deque
from decimal import Decimal
from fractions import Fraction
from typing import Any

from fmgui.model.values import Opaque, TooLarge, attributes_of, encode, instance_type, typed
from fmgui.worker.trace.text import container_base, has_plain_attributes, package_of, short_text

_MOST_MEMBERS = 1000  # of one value, at all depths
_DEEPEST = 8
_LONGEST_TEXT = 2000
# For a whole run: the members that are copied, which bounds the time, and the characters that are kept.
_MOST_COPIED, _MOST_KEPT = 300_000, 3_000_000
_SCALARS = (type(None), bool, int, float, Fraction, Decimal)


class Snapshots:
    """Takes the snapshots of one run, until they have used up their budget."""

    def __init__(self) -> None:
        self._copied = self._limit = self._characters = 0
        self._taken: dict[str, str] = {}

    def take(self, value: Any) -> str:
        """Empty where the value is too large, or the budget is spent."""
        if self._copied > _MOST_COPIED or self._characters > _MOST_KEPT:
            return ""
        self._limit = self._copied + _MOST_MEMBERS
        try:
            snapshot = json.dumps(encode(self._copy(value, 0)), separators=(",", ":"))
        except (TooLarge, TypeError, ValueError):  # the last two: the copy of a key cannot be a key
            return ""
        if snapshot not in self._taken:
            self._characters += len(snapshot)
        return self._taken.setdefault(snapshot, snapshot)

    def _copy(self, value: Any, depth: int) -> Any:
        """In built-in types alone. Any other object stands as its text."""
        kind = type(value)
        self._copied += 1
        if self._copied > self._limit or depth > _DEEPEST or (kind is str and len(value) > _LONGEST_TEXT):
            raise TooLarge
        if kind is str or kind in _SCALARS:
            return value
        if package_of(kind) == "numpy" and getattr(value, "size", _MOST_MEMBERS) < _MOST_MEMBERS:
            return self._copy(value.tolist(), depth + 1)
        if package_of(kind) == "shapely" and hasattr(kind, "__geo_interface__"):
            return typed("shapely", dict)(self._copy(value.__geo_interface__, 0))
        if base := container_base(kind):
            return self._copy_container(value, base, depth + 1)
        if has_plain_attributes(kind):
            attributes = self._copy_container(attributes_of(value), dict, depth + 1)
            return instance_type(kind.__name__)(attributes)
        return Opaque(kind.__name__, short_text(value))

    def _copy_container(self, value: Any, base: Any, depth: int) -> Any:
        if base.__len__(value) > _MOST_MEMBERS:
            raise TooLarge
        if base in (dict, OrderedDict):
            return {self._copy(key, depth): self._copy(member, depth) for key, member in base.items(value)}
        members = [self._copy(member, depth) for member in base.__iter__(value)]
        return members if base is deque else base(members)
