"""A program's text, and the surroundings that `python case.py` would give it."""

from __future__ import annotations

import marshal
import sys
from types import ModuleType
from typing import Any

FILENAME = "case.py"
# What fmgui.running.literals leaves in the place of a long literal that it has read already.
LITERAL = "__fmgui_literal__"

# The server runs this of ours before it forks, so that no child has to fill the interpreter's caches.
REHEARSAL = """import json
observations = []
def solve(rows):
    return [sum(cell for cell in row) for row in sorted(rows) if len(row) > min(0, 1)]
def check(label, actual, expected):
    observations.append({"check": label, "actual": actual, "expected": expected, "passed": True})
for label, rows in zip("abcd", [[[1, 2], [3]]] * 4):
    check(label, solve(rows), "any")
json.dumps({"observations": observations, "passed": all(x for x in observations)}, ensure_ascii=False)
print(end="", flush=True)
raise SystemExit(0)
"""

_get_limit, _set_limit = sys.getrecursionlimit, sys.setrecursionlimit
_USUAL_LIMIT = _get_limit()


class LazyList:
    """A list whose items are unpacked when they are first asked for."""

    def __init__(self, packed: tuple[bytes, ...]) -> None:
        self._items: list[Any] = list(packed)

    def __getitem__(self, index: int) -> Any:
        if type(self._items[index]) is bytes:
            self._items[index] = marshal.loads(self._items[index])
        return self._items[index]


def _unpack(packed: tuple[bytes, ...], lazy: bool) -> LazyList | list[Any]:
    return LazyList(packed) if lazy else list(map(marshal.loads, packed))


class Program:
    """A program's text, and a new `__main__` module for it to run in."""

    def __init__(self, text: str, literals: list[tuple[bytes, ...]]) -> None:
        self.text = text
        self._lines = text.split("\n")
        self._module = sys.modules["__main__"] = ModuleType("__main__")
        self.globals: dict[str, Any] = self._module.__dict__
        self.globals["__file__"] = FILENAME
        self.globals["__builtins__"] = sys.modules["builtins"]
        self.globals[LITERAL] = lambda index, lazy: _unpack(literals[index], lazy)
        sys.argv = [FILENAME]

    def line(self, number: int) -> str:
        """Counted from 1. Empty if there is no such line."""
        return self._lines[number - 1] if 0 < number <= len(self._lines) else ""


def give_headroom(extra: int) -> None:
    """Raises the recursion limit by the depth of the caller and `extra` more, unseen by the program."""
    frame = sys._getframe().f_back
    while frame:
        extra, frame = extra + 1, frame.f_back
    _set_limit(_USUAL_LIMIT + extra)
    sys.getrecursionlimit = lambda: _get_limit() - extra
    sys.setrecursionlimit = lambda limit: _set_limit(min(limit + extra, 2**31 - 1))
