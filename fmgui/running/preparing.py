"""Gets a program's text ready for a child. Nothing here runs or compiles it, or moves a line."""

import re
from functools import cache
from typing import Any

from fmgui.model.case import Source
from fmgui.running.literals import is_quoted, lift_literals

_VARIANT = re.compile(r"^(N_*[ \t]*(?::[ \t]*int[ \t]*)?=[ \t]*)(\d+)(?=[ \t]*(?:[#;\r]|$))", re.MULTILINE)
_IMPORT = re.compile(r"(?:import|from) +([\w, ]+)")
_EMPTY_LIST = re.compile(r"\n(\w+) *(?::[^=\n]+)?= *(?:\[\]|list\(\)) *(?:#.*)?(?=\n)")
_PRINTED_LIST = re.compile(r"""observations['"]? *[:=] *(\w+)""")
# Slow to import and with nothing that differs by process, so a warm worker may hold them ready.
_PRELOADED = frozenset(
    """base64 bisect calendar cmath copy csv dataclasses datetime difflib hashlib heapq hmac ipaddress
    pathlib random shlex statistics string textwrap unicodedata zlib""".split()  # noqa: SIM905
)


def with_variant(source: Source, own: int, variant: int) -> str:
    """The program with another `N`. A case folder's `N` is its harness's, whatever its code calls `N`."""
    program = source.program
    if variant != own:
        for found in _VARIANT.finditer(program, len(source.text) if source.harness else 0):
            before = program[: found.start()]
            if found[2] == str(own) and (source.harness or not is_quoted(before)):
                return f"{before}{found[1]}{variant}{program[found.end() :]}"
    return program


def prepare(program: str, entry: str) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The part of a request that says what to run, and the modules that it will want."""
    if "\r" in program:
        program = program.replace("\r\n", "\n").replace("\r", "\n")
    text, literals = lift_literals(program.removeprefix("\ufeff"))
    imported = {name for names in _IMPORT.findall(text) for name in names.replace(",", " ").split()}
    request = {"text": text, "literals": literals, "entry": entry, "landmarks": _landmarks(text, entry)}
    # A harness that names its results before it checks them has to be read, to match the two up.
    readers = ["fmgui.worker.links"] if f"= {entry}(" in text else []
    return request, (*(imported & _PRELOADED), *readers)


def _landmarks(text: str, entry: str) -> tuple[int, list[int]]:
    """The line that last binds the entry function, and the lines that start a list of observations."""
    padded = "\n" + text
    bindings = [found.start() for found in _binding(entry).finditer(padded)]
    ledgers = {"observations", *_PRINTED_LIST.findall(text)}
    starts = [found.start() for found in _EMPTY_LIST.finditer(padded) if found[1] in ledgers]
    lines = [padded.count("\n", 0, start + 1) for start in (*starts, *(bindings[-1:] or [0]))]
    return lines.pop(), lines


@cache
def _binding(entry: str) -> re.Pattern[str]:
    name = re.escape(entry)
    return re.compile(rf"\n(?:(?:async +)?def +{name}\b|{name} *=(?!=))")
