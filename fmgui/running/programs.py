"""Makes a child's job of a program's text. Nothing here runs or compiles it, or moves a line."""

import json
import marshal
import re
from functools import cache, lru_cache
from typing import Any

from fmgui.model.case import Case, Source, Stage
from fmgui.running.jobs import ChildJob
from fmgui.worker.program import LITERAL

# A whole program may last this many timeouts in all.
_STAGE_TURNS = 100

_VARIANT = re.compile(r"^(N_*[ \t]*(?::[ \t]*int[ \t]*)?=[ \t]*)(\d+)(?=[ \t]*(?:[#;\r]|$))", re.MULTILINE)
_IMPORT = re.compile(r"(?:import|from) +([\w, ]+)")
_EMPTY_LIST = re.compile(r"\n(\w+) *(?::[^=\n]+)?= *(?:\[\]|list\(\)) *(?:#.*)?(?=\n)")
_PRINTED_LIST = re.compile(r"""observations['"]? *[:=] *(\w+)""")
# Slow to import and with nothing that differs by process, so a warm worker may hold them ready.
_PRELOADED = frozenset(
    """base64 bisect calendar cmath copy csv dataclasses datetime difflib hashlib heapq hmac ipaddress
    pathlib random shlex statistics string textwrap unicodedata zlib""".split()  # noqa: SIM905
)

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


def stage_job(case: Case, stage: Stage, variant: int) -> ChildJob:
    """The job of running a stage's whole program on one variant."""
    program = with_variant(case.lineup[stage], case.variant, variant)
    return whole_program_job(program, case.entry)


def whole_program_job(program: str, entry: str) -> ChildJob:
    """The job of running a program with its harness, skipping no call and catching no exception."""
    return program_job("stage", program, entry, _STAGE_TURNS).asking(skip=[], catch=[])


def with_variant(source: Source, own: int, variant: int) -> str:
    """The program with another `N`. A case folder's `N` is its harness's, whatever its code calls `N`."""
    program = source.program
    if variant != own:
        for found in _VARIANT.finditer(program, len(source.text) if source.harness else 0):
            before = program[: found.start()]
            if found[2] == str(own) and (source.harness or not _is_quoted(before)):
                return f"{before}{found[1]}{variant}{program[found.end() :]}"
    return program


def program_job(name: str, program: str, entry: str, turns: int = 1) -> ChildJob:
    """A job whose request says what to run, and which names the modules that the program will want."""
    if "\r" in program:
        program = program.replace("\r\n", "\n").replace("\r", "\n")
    text, literals = lift_literals(program.removeprefix("\ufeff"))
    imported = {module for names in _IMPORT.findall(text) for module in names.replace(",", " ").split()}
    request = {"text": text, "literals": literals, "entry": entry, "lines": _lines_to_watch(text, entry)}
    # A harness that names its results before it checks them has to be read, to match the two up.
    readers = ["fmgui.worker.harness.links"] if f"= {entry}(" in text else []
    return ChildJob(name, request, (*(imported & _PRELOADED), *readers), turns)


def _lines_to_watch(text: str, entry: str) -> tuple[int, list[int]]:
    """The line that last binds the entry function, and the lines that start a list of observations."""
    padded = "\n" + text
    bindings = [found.start() for found in _binding(entry).finditer(padded)]
    names = {"observations", *_PRINTED_LIST.findall(text)}
    starts = [found.start() for found in _EMPTY_LIST.finditer(padded) if found[1] in names]
    lines = [padded.count("\n", 0, start + 1) for start in (*starts, *(bindings[-1:] or [0]))]
    return lines.pop(), lines


@cache
def _binding(entry: str) -> re.Pattern[str]:
    name = re.escape(entry)
    return re.compile(rf"\n(?:(?:async +def|def|class) +{name}\b|{name} *=(?!=))")


def lift_literals(program: str) -> tuple[str, list[tuple[bytes, ...]]]:
    """Reads each long line of fixtures as data, once for all stages: compiling it takes longer than the run.

    Gives the program with each such literal replaced by a call, and their items. In any doubt, none is.
    """
    literals: list[tuple[bytes, ...]] = []
    lines = program.split("\n")
    for index, line in enumerate(lines):
        if len(line) > _LONG and (start := _ASSIGNMENT.match(line)):
            before = "\n".join(lines[:index])
            if not _is_quoted(before) and (packed := _packed(line[start.end() :])):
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


def _is_quoted(before: str) -> bool:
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
