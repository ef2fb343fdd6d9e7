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
for _ in range(4):
    check("sums", solve([[1, 2], [3]]), "any")
json.dumps({"observations": observations}, ensure_ascii=False)
"""

_get_limit, _set_limit = sys.getrecursionlimit, sys.setrecursionlimit
_USUAL_LIMIT = _get_limit()


class Program:
    def __init__(self, text: str, literals: list[bytes]) -> None:
        self.text = text
        self._lines = text.split("\n")
        self._module = sys.modules["__main__"] = ModuleType("__main__")
        self.globals: dict[str, Any] = self._module.__dict__
        self.globals["__file__"] = FILENAME
        self.globals["__builtins__"] = sys.modules["builtins"]
        self.globals[LITERAL] = lambda index: marshal.loads(literals[index])
        sys.argv = [FILENAME]

    def line(self, number: int) -> str:
        return self._lines[number - 1] if 0 < number <= len(self._lines) else ""


class Headroom:
    """Raises the recursion limit by the depth of fmgui's frames, unseen by the program."""

    def __init__(self) -> None:
        self._extra = 0
        _set_limit(_USUAL_LIMIT)
        sys.getrecursionlimit = lambda: _get_limit() - self._extra
        sys.setrecursionlimit = lambda limit: _set_limit(min(limit + self._extra, 2**31 - 1))

    def add(self, frames: int) -> None:
        self._extra += frames
        _set_limit(min(_get_limit() + frames, 2**31 - 1))


def caller_depth() -> int:
    """The recursion depth of the calling frame."""
    depth, frame = 0, sys._getframe().f_back
    while frame:
        depth, frame = depth + 1, frame.f_back
    return depth
