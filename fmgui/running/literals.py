"""Takes long lines of fixtures out of a program, since compiling one takes longer than the whole run.

    fixtures = [('empty', [], 0), ('one', [7], 7), ...]     becomes
    fixtures = __fmgui_literal__(0, False)

The line is read as data, once for all stages, and the child gets the same values from that call. No line
moves, and a program that could tell the difference is left as it is.
"""

import json
import marshal
import re
from functools import lru_cache
from typing import Any

from fmgui.worker.program import LITERAL

_LONG = 300
_ASSIGNMENT = re.compile(r"(\w+) = (?=\[)")
# A list that is only ever subscripted so can leave its other variants packed.
_BY_VARIANT = re.compile(r"\[N_* ?- ?1\]:")
# The compiler shares equal constants, which only code that asks about identity can tell.
_IS = re.compile(r" is (?!(?:not )?(?:None|True|False)\b)")
_ID = re.compile(r"\bid\(")
# A comment or a string, and as the first group what marks a string that may hold code.
_COMMENT_OR_STRING = re.compile(r"""(?i)#.*|([ft]r?)?(\"{3}|'{3}|"|')(?s:\\.|.)*?(?:\2|\Z)""")
_CONSTANTS = {"None": "null", "True": "true", "False": "false"}
_NUMBERS_AND_MARKS = b"0123456789e-+.,: []{}()'"
# A tuple passes through JSON as an object with two keys that no printable string can be.
_OPENS, _CLOSES = "\x7f", "\x80"


def lift_literals(program: str) -> tuple[str, list[tuple[bytes, ...]]]:
    """The program with each long literal replaced by a call, and their items. In any doubt, none is."""
    literals: list[tuple[bytes, ...]] = []
    lines = program.split("\n")
    for index, line in enumerate(lines):
        if len(line) > _LONG and (start := _ASSIGNMENT.match(line)):
            before = "\n".join(lines[:index])
            if not is_quoted(before) and (packed := _packed(line[start.end() :])):
                rest = "\n".join((before, *lines[index + 1 :]))
                lazy = rest.count(start[1]) == 1 and bool(_BY_VARIANT.match(rest.partition(start[1])[2]))
                lines[index] = f"{start[0]}{LITERAL}({len(literals)}, {lazy})"
                literals.append(packed)
    text = "\n".join(lines)
    return (text, literals) if literals and not _asks_about_identity(text) else (program, [])


def _asks_about_identity(text: str) -> bool:
    """The word "is" in a comment or a docstring does not count."""
    if _IS.search(text) and "eval(" not in text and "exec(" not in text:
        text = _COMMENT_OR_STRING.sub(lambda found: found[0] if found[1] else "", text)
    return bool(_IS.search(text) or ("id(" in text and _ID.search(text)))


def is_quoted(before: str) -> bool:
    """Would a line that follows `before` be inside a string?"""
    return bool(before.count('"""') % 2 or before.count("'''") % 2 or before.endswith("\\"))


@lru_cache(maxsize=16)
def _packed(literal: str) -> tuple[bytes, ...] | None:
    """Marshalled items. Only lists, tuples, dicts, numbers, constants and strings with no escapes."""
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
