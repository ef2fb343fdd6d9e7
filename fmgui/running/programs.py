"""Makes a child's job of a program's text. Nothing here runs or compiles it, or moves a line."""

import re

from fmgui.model.case import Case, Source, Stage
from fmgui.running.jobs import ChildJob
from fmgui.running.literals import is_quoted, lift_literals

# A whole program may last this many timeouts in all.
_STAGE_TURNS = 100

_VARIANT = re.compile(r"^(N_*[ \t]*(?::[ \t]*int[ \t]*)?=[ \t]*)(\d+)(?=[ \t]*(?:[#;\r]|$))", re.MULTILINE)
_IMPORT = re.compile(r"(?:import|from) +([\w, ]+)")
# Slow to import and with nothing that differs by process, so a warm worker may hold them ready.
_PRELOADED = frozenset(
    """base64 bisect calendar cmath copy csv dataclasses datetime difflib hashlib heapq hmac ipaddress
    pathlib random shlex statistics string textwrap unicodedata zlib""".split()  # noqa: SIM905
)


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
            if found[2] == str(own) and (source.harness or not is_quoted(before)):
                return f"{before}{found[1]}{variant}{program[found.end() :]}"
    return program


def program_job(name: str, program: str, entry: str, turns: int = 1) -> ChildJob:
    """A job whose request says what to run, and which names the modules that the program will want."""
    if "\r" in program:
        program = program.replace("\r\n", "\n").replace("\r", "\n")
    text, literals = lift_literals(program.removeprefix("\ufeff"))
    imported = {module for names in _IMPORT.findall(text) for module in names.replace(",", " ").split()}
    request = {"text": text, "literals": literals, "entry": entry}
    # A harness that names its results before it checks them has to be read, to match the two up.
    readers = ["fmgui.worker.harness.links"] if f"= {entry}(" in text else []
    return ChildJob(name, request, (*(imported & _PRELOADED), *readers), turns)
