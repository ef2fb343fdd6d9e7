"""Reads a long line of fixtures as data, once for all stages: compiling it takes longer than the run."""

import json
import marshal
import re
from functools import lru_cache
from typing import Any

from fmgui.worker.program import LITERAL

_LONG = 300
_ASSIGNMENT = re.compile(r"(\w+) = (?=\[)")
# The compiler shares equal constants, which only code that asks about identity can tell.
# A list that is only ever subscripted so can leave its other variants packed.
_BY_VARIANT = re.compile(r"\[N_* ?- ?1\]:")
_IS = re.compile(r" is (?!(?:not )?(?:None|True|False)\b)")
_ID = re.compile(r"\bid\(")
_CONSTANTS = {"None": "null", "True": "true", "False": "false"}
_NUMBERS_AND_MARKS = b"0123456789e-+.,: []{}()'"
# A tuple passes through JSON as an object with two keys that no printable string can be.
_OPENS, _CLOSES = "\x7f", "\x80"


def lift_literals(program: str) -> tuple[str, list[tuple[bytes, ...]]]:
    """The program with each such literal replaced by a call, and their items. In any doubt, none is."""
    literals: list[tuple[bytes, ...]] = []
    lines = program.split("\n")
    for place, line in enumerate(lines):
        if len(line) > _LONG and (start := _ASSIGNMENT.match(line)):
            before = "\n".join(lines[:place])
            if not is_quoted(before) and (packed := _packed(line[start.end() :])):
                rest = "\n".join((before, *lines[place + 1 :]))
                lazy = rest.count(start[1]) == 1 and bool(_BY_VARIANT.match(rest.partition(start[1])[2]))
                lines[place] = f"{start[0]}{LITERAL}({len(literals)}, {lazy})"
                literals.append(packed)
    text = "\n".join(lines)
    if not literals or _IS.search(text) or ("id(" in text and _ID.search(text)):
        return program, []
    return text, literals


def is_quoted(before: str) -> bool:
    """Would a line that follows `before` be inside a string?"""
    return bool(before.count('"""') % 2 or before.count("'''") % 2 or before.endswith("\\"))


@lru_cache(maxsize=16)
def _packed(literal: str) -> tuple[bytes, ...] | None:
    """Only lists, tuples, dicts, numbers, constants and strings with no escapes, as `repr` writes them."""
    if "\\" in literal or '"' in literal or not literal.isprintable():
        return None
    pieces = literal.split("'")
    outside = "'".join(pieces[::2])
    if len(pieces) % 2 == 0:
        return None
    if outside.encode().translate(None, _NUMBERS_AND_MARKS):
        if re.sub("|".join(_CONSTANTS), "", outside).encode().translate(None, _NUMBERS_AND_MARKS):
            return None
        for python, as_json in _CONSTANTS.items():
            outside = outside.replace(python, as_json)
    outside = outside.replace("(", f'{{"{_OPENS}":[').replace(")", f'],"{_CLOSES}":0}}')
    pieces[::2] = outside.split("'")
    try:
        return tuple(marshal.dumps(item, 2) for item in json.loads('"'.join(pieces), object_hook=_tuple))
    except (ValueError, RecursionError):
        return None


def _tuple(data: dict[str, Any]) -> Any:
    if _OPENS not in data and _CLOSES not in data:
        return data
    if list(data) != [_OPENS, _CLOSES] or len(data[_OPENS]) == 1:
        raise ValueError("these parentheses make no tuple")
    return tuple(data[_OPENS])
