"""Reads a long line of fixtures as data, once for all stages: compiling it takes longer than the run."""

import json
import marshal
import re
from functools import lru_cache
from typing import Any

from fmgui.worker.program import LITERAL

_LONG_LINE = re.compile(r"\n(\w+ = )(\[.{300,}\])(?=\n)")
# The compiler shares equal constants, which only code that asks about identity can tell.
_ASKS_IDENTITY = re.compile(r" is (?!(?:not )?(?:None|True|False)\b)|id\((?<![\w.]id\()")
_OUTSIDE_STRINGS = re.compile(r"(?:[-+.,:e\d \[\](){}']+|None|True|False)*+", re.ASCII)
# A tuple passes through JSON as an object with two keys that no printable string can be.
_OPENS, _CLOSES = "\x7f", "\x80"


def lift_literals(program: str) -> tuple[str, list[bytes]]:
    """The program with each such literal replaced by a call, and their values. In any doubt, none is."""
    literals: list[bytes] = []

    def lift(found: re.Match[str]) -> str:
        before = program[: found.start()]
        quoted = before.count('"""') % 2 or before.count("'''") % 2 or before.endswith("\\")
        if quoted or (packed := _packed(found[2])) is None:
            return found[0]
        literals.append(packed)
        return f"\n{found[1]}{LITERAL}({len(literals) - 1})"

    text = _LONG_LINE.sub(lift, program)
    return (program, []) if literals and _ASKS_IDENTITY.search(text) else (text, literals)


@lru_cache(maxsize=16)
def _packed(literal: str) -> bytes | None:
    """Only lists, tuples, dicts, numbers, constants and strings with no escapes, as `repr` writes them."""
    if "\\" in literal or '"' in literal or not literal.isprintable():
        return None
    pieces = literal.split("'")
    outside = "'".join(pieces[::2])
    if len(pieces) % 2 == 0 or not _OUTSIDE_STRINGS.fullmatch(outside):
        return None
    for python, as_json in (
        ("(", f'{{"{_OPENS}":['),
        (")", f'],"{_CLOSES}":0}}'),
        ("None", "null"),
        ("True", "true"),
        ("False", "false"),
    ):
        outside = outside.replace(python, as_json)
    pieces[::2] = outside.split("'")
    try:
        return marshal.dumps(json.loads('"'.join(pieces), object_hook=_tuple), 2)
    except (ValueError, RecursionError):
        return None


def _tuple(data: dict[str, Any]) -> Any:
    if _OPENS not in data and _CLOSES not in data:
        return data
    if list(data) != [_OPENS, _CLOSES] or len(data[_OPENS]) == 1:
        raise ValueError("these parentheses make no tuple")
    return tuple(data[_OPENS])
