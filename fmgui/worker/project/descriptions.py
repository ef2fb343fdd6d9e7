"""A project's live values as the stand-ins of `fmgui.model.values`, and real objects made from those."""

from __future__ import annotations

import builtins
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from importlib import import_module
from types import ModuleType
from typing import Any

from fmgui.model.values import (
    CASE_MODULES,
    EnumMember,
    Instance,
    NamedFields,
    Opaque,
    TooLarge,
    Typed,
    Value,
    attributes_of,
    instance_type,
    is_case_class,
    is_plain_class,
    typed,
)
from fmgui.worker.project.layout import ProjectCopy

MOST_MEMBERS = 50_000  # of one value, at all depths
_DEEPEST = 40
_SCALARS = {type(None), bool, int, float, complex, bytes, Fraction, Decimal, date, timedelta}
_SEQUENCES = (list, tuple, set, frozenset, deque)
_FACTORIES = (int, float, str, list, set, dict)


class Describer:
    """Describes values without using up an iterator."""

    def __init__(self, copy: ProjectCopy) -> None:
        self.members = 0  # copied so far, which measures the time taken
        self.lost = ""  # the type of a part of the last value that cannot be made again
        self._project = copy
        self._scratch = str(copy.scratch)  # which differs from run to run
        self._limit = 0
        self._around: set[int] = set()

    def describe(self, value: Any) -> Value:
        self.lost, self._limit, self._around = "", self.members + MOST_MEMBERS, set()
        try:
            return self._copy(value)
        except (TooLarge, RecursionError):
            return self._opaque(value, f"<{type(value).__name__} too large to show>")

    def _spend(self, members: int) -> None:
        self.members += min(members, MOST_MEMBERS + 1)
        if self.members > self._limit:
            raise TooLarge

    def _copy(self, value: Any) -> Value:
        kind = type(value)
        self._spend(1 + len(value) // 16 if kind in (str, bytes) else 1)
        if kind in _SCALARS or (kind in (datetime, time) and type(value.tzinfo) in (timezone, type(None))):
            return value
        if kind is str:
            if self._scratch in value:
                self.lost = "path"
            return value.replace(self._scratch, "…")
        if id(value) in self._around or len(self._around) > _DEEPEST:
            return self._opaque(value, f"<{kind.__name__}>")
        self._around.add(id(value))
        try:
            return self._copy_object(value)
        except (TooLarge, RecursionError):
            raise
        except Exception:  # such as a key whose description cannot be a key
            return self._opaque(value, f"<{kind.__name__}>")
        finally:
            self._around.discard(id(value))

    def _copy_object(self, value: Any) -> Value:
        kind, name = type(value), type(value).__name__
        package = kind.__module__.partition(".")[0]
        if is_case_class(kind) and not self._is_importable(kind):
            self.lost = name
        if isinstance(value, Enum) and is_case_class(kind) and value.name in kind.__members__:
            return EnumMember(name, f"{name}.{value.name}")
        if package == "_pytest" and name.startswith("Approx"):
            return self._copy(value.expected)
        if package == "numpy" and hasattr(kind, "tolist"):
            return self._copy_array(value)
        if hasattr(kind, "__geo_interface__") or (
            is_plain_class(kind) and "__geo_interface__" in attributes_of(value)
        ):
            self.lost = self.lost if package == "shapely" else name
            mapping = self._copy(dict(value.__geo_interface__))
            return typed("shapely" if package == "shapely" else "geometry", dict)(mapping)
        if isinstance(value, dict):
            return self._copy_mapping(value)
        if isinstance(value, _SEQUENCES):
            return self._copy_sequence(value)
        if is_plain_class(kind):
            return instance_type(name)(self._copy_mapping(attributes_of(value)))
        if isinstance(value, Iterator) or package == "unittest" or is_case_class(kind):
            return self._opaque(value, f"<{name}>")
        text = repr(value)[:200].replace(self._scratch, "…")
        return self._opaque(value, f"<{getattr(value, '__name__', name)}>" if " at 0x" in text else text)

    def _is_importable(self, kind: type) -> bool:
        """Whether the class is found again without running a test file."""
        file = self._project.relative(getattr(sys.modules.get(kind.__module__), "__file__", None) or "")
        is_own = file == self._project.project.module or not self._project.is_test_file(file)
        return bool(file) and is_own and "." not in kind.__qualname__

    def _copy_array(self, array: Any) -> Value:
        self._spend(array.size)
        if array.ndim == 0:
            return self._copy(array.item())
        if type(array).__name__ == "ndarray" and array.dtype.kind in "biuf" and array.itemsize <= 8:
            return typed(f"array {array.dtype.name}", list)(array.tolist())
        self.lost = f"{type(array).__name__} of {array.dtype.name}"
        return typed("array object", list)(self._copy(array.tolist()))

    def _copy_mapping(self, value: Any) -> Value:
        kind = type(value)
        self._spend(len(value))
        items = {self._copy(key): self._copy(member) for key, member in list(value.items())}
        if kind in (Counter, OrderedDict):
            return typed(kind.__name__, dict)(items)
        if kind is defaultdict and value.default_factory in _FACTORIES:
            return typed(f"defaultdict {value.default_factory.__name__}", dict)(items)
        if kind is not dict:
            self.lost = kind.__name__
        return items

    def _copy_sequence(self, value: Any) -> Value:
        kind = type(value)
        base: Any = next(base for base in _SEQUENCES if isinstance(value, base))
        members = [self._copy(member) for member in base.__iter__(value)]
        is_named = base is tuple and hasattr(kind, "_fields")
        if kind is not base and not (is_named and is_case_class(kind)):
            self.lost = kind.__name__
        if is_named:
            return instance_type(kind.__name__, tuple(kind._fields))(members)
        return deque(members, value.maxlen) if base is deque else base(members)

    def _opaque(self, value: Any, text: str) -> Opaque:
        self.lost = type(value).__name__
        return Opaque(type(value).__name__, text)


def project_classes(module: ModuleType) -> dict[str, Any]:
    """The classes of the project's modules that are loaded, by name. Those that `module` sees come first."""
    modules = [*(sys.modules[name] for name in sorted(CASE_MODULES) if name in sys.modules), module]
    members = (member for owner in modules for member in vars(owner).values())
    return {member.__name__: member for member in members if is_case_class(member)}


def rebuilt(value: Value, classes: Mapping[str, Any]) -> Any:
    """`value` with a real object for each stand-in. No `__init__` of the project's runs."""
    kind = type(value)
    if isinstance(value, EnumMember):
        return classes[value.type_name][value.text.partition(".")[2]]
    if isinstance(value, Opaque):
        raise TypeError(f"only its test can make this {value.type_name}")
    if isinstance(value, dict):
        parts: Any = {rebuilt(key, classes): rebuilt(member, classes) for key, member in value.items()}
    elif isinstance(value, _SEQUENCES):
        parts = [rebuilt(member, classes) for member in value]
    else:
        return value
    if isinstance(value, Typed):
        return _retyped(value.kind, parts)
    if isinstance(value, NamedFields):
        return tuple.__new__(classes[kind.__name__], parts)
    if isinstance(value, Instance):
        made = object.__new__(classes[kind.__name__])
        for name, member in parts.items():
            object.__setattr__(made, name, member)
        return made
    return deque(parts, value.maxlen) if isinstance(value, deque) else kind(parts)


def _retyped(kind: str, parts: Any) -> Any:
    match kind.split():
        case ["array", dtype]:
            array = import_module("numpy").array(parts)
            # An edit may have put a fraction among whole numbers, which must not be cut off unseen.
            return (
                array
                if array.dtype.kind == "f" and array.size and "float" not in dtype
                else array.astype(dtype)
            )
        case ["shapely"]:
            return import_module("shapely.geometry").shape(parts)
        case ["Counter"]:
            return Counter(parts)
        case ["OrderedDict"]:
            return OrderedDict(parts)
        case ["defaultdict", factory] if getattr(builtins, factory, None) in _FACTORIES:
            return defaultdict(getattr(builtins, factory), parts)
    raise TypeError(f"only its test can make this {kind}")
