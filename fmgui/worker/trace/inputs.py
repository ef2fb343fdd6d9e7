"""Tells which part of the input a live value is, also after sorting, slicing, `zip` and the like."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from fmgui.model.values import attributes_of, is_case_class, is_plain_class

Parts = tuple[tuple[Any, ...], ...]  # each is an argument's position or keyword, then subscripts
# What iterating gives, in order: a token by which each item is recognised, and the parts that it is.
Items = list[tuple[Any, Parts]]

_LONGEST = 500  # items; in a longer container only those that are containers themselves are recognised
_SCALARS = (int, float, str, bool, type(None))
_COPYING = ("sorted", "list", "tuple", "copy")


class InputParts:
    """The input's containers and objects are known by identity, and the scalars in them by position."""

    def __init__(self) -> None:
        # Both are keyed by id, and hold the container so that its id is not reused.
        self._paths: dict[int, tuple[Any, Parts]] = {}
        self._items: dict[int, tuple[Any, Items]] = {}

    def watch(self, args: Iterable[Any], kwargs: dict[str, Any]) -> None:
        arguments = [*enumerate(args), *kwargs.items()]
        waiting: list[tuple[tuple[Any, ...], Any]] = [((key,), value) for key, value in arguments]
        while waiting:
            path, value = waiting.pop()
            if is_plain_class(type(value)) or (is_case_class(type(value)) and issubclass(type(value), tuple)):
                self._paths[id(value)] = value, (path,)
                is_tuple = issubclass(type(value), tuple)
                fields = enumerate(tuple.__iter__(value)) if is_tuple else attributes_of(value).items()
                waiting += [((*path, key), member) for key, member in fields]
            # Python shares what is empty, and single characters, so their identity says nothing.
            if type(value) not in (list, tuple, dict, str) or len(value) < (2 if type(value) is str else 1):
                continue
            keys = value if type(value) is dict else range(len(value))
            self._paths[id(value)] = value, (path,)
            if len(value) <= _LONGEST:
                items: Items = [
                    (_token(item), ((*path, key),)) for key, item in zip(keys, value, strict=True)
                ]
                self._items[id(value)] = value, items
            if type(value) is not str:
                waiting += [((*path, key), value[key]) for key in keys]

    def follows(self, value: Any) -> bool:
        return id(value) in self._items

    def of(self, value: Any) -> Parts:
        """The parts that `value` is, seeing through the tuples that `zip` and `enumerate` make."""
        if id(value) in self._paths:
            return self._paths[id(value)][1]
        if type(value) is tuple and len(value) <= 16:
            return tuple(
                path for item in value if id(item) in self._paths for path in self._paths[id(item)][1]
            )
        return ()

    def items(self, container: Any) -> Items:
        """The items of a container that is followed, as they stand now."""
        _, items = self._items.get(id(container), (None, []))
        if type(container) in (list, dict) and items and len(container) <= _LONGEST:
            items = _rearranged(container, items, in_place=type(container) is list)
            self._items[id(container)] = container, items
        return items

    def subscripted(self, container: Any, key: Any, value: Any) -> Parts:
        """The parts that `container[key]`, which gave `value`, has read."""
        if not self.follows(container) or (type(container) is not str and id(value) in self._paths):
            return self.of(value)
        if type(container) is dict:
            return ((*self.of(container)[0], key),) if type(key) in _SCALARS else ()
        if type(key) is slice and all(type(bound) in _SCALARS for bound in (key.start, key.stop, key.step)):
            items = self._follow(value, self.items(container)[key])
            return tuple(path for _, parts in items for path in parts)
        if type(key) is not int:
            return ()
        items = self._items[id(container)][1]
        if len(items) != len(container) or items[key][0] != _token(value):
            items = self.items(container)
        return items[key][1] if len(items) == len(container) else ()

    def derived(self, name: str, value: Any, operands: Sequence[Items]) -> Items:
        """The items of `value`, which a call of the function or method `name` made from `operands`."""
        first = operands[0] if operands else []
        if type(value) is zip:
            rows = zip(*filter(None, operands), strict=False)
            return [(None, tuple(path for _, parts in row for path in parts)) for row in rows]
        if type(value) is enumerate or type(value).__name__ in ("dict_items", "dict_keys", "dict_values"):
            return [(token if name == "items" or name == "keys" else None, parts) for token, parts in first]
        if name == "reversed" and type(value).__module__ == "builtins":
            return first[::-1]
        if name in _COPYING and type(value) in (list, tuple) and len(value) == len(first):
            return self._follow(value, _rearranged(value, first, in_place=False))
        return []

    def _follow(self, value: Any, items: Items) -> Items:
        if len(value) > 1 or type(value) is list:
            self._items.setdefault(id(value), (value, items))
        return items


def _token(item: Any) -> Any:
    """Equal for the same item, and safe to compare: that runs none of the case's code."""
    return item if type(item) in _SCALARS else (id(item),)


def _rearranged(container: Any, items: Items, *, in_place: bool) -> Items:
    """Finds `items` again in `container`. One that was overwritten `in_place` is still that position."""
    tokens = [_token(item) for item in container]
    if tokens == [token for token, _ in items]:
        return items
    same_length = len(tokens) == len(items)
    stayed = {n for n, token in enumerate(tokens) if in_place and same_length and items[n][0] == token}
    moved: dict[Any, list[Parts]] = {}
    for index, (token, parts) in enumerate(items):
        if index not in stayed:
            moved.setdefault(token, []).append(parts)
    found = []
    for index, (token, item) in enumerate(zip(tokens, container, strict=True)):
        # A pair from `items()` goes by its key.
        alike = moved.get(token) or (type(item) is tuple and item and moved.get(_token(item[0]))) or []
        if index not in stayed and alike and (same_length or len(alike) == 1):
            found.append((token, alike.pop(0)))
        else:
            found.append((token, items[index][1] if in_place and same_length else ()))
    return found
