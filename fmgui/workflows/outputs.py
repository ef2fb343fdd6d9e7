"""The one guard on every file that the user names as an output, in a command or in the window."""

import os
import re
from collections.abc import Iterable
from enum import Enum
from pathlib import Path

from fmgui.casefiles import discover, walk, watched_files
from fmgui.files import FileError
from fmgui.folders import home
from fmgui.model.case import Case

_HEAD_BYTES = 4096


class Output(Enum):
    """A kind of file that fmgui writes. Its value matches the start of such a file, if it may be made again.

    Knowing them by content, and not from a list of paths, works in a fresh checkout and on another machine.
    """

    REPORT = (
        rb"\s*<!doctype html>.{,500}<title>Review report: "
        rb"|# Review report\s+[^\n]+\s+Run on [^\n]+ by fmgui "
        rb"|\xef\xbb\xbfid,title,category,state,reviewer,verdict,time,note,holds,reasons,"
    )
    PICTURE = (
        rb"\x89PNG.{,200}tEXtSoftware\0fmgui"
        rb'|<\?xml [^>]*>\s*<svg width="[\d.]+mm"[^>]* version="1\.1">'
        rb"\s*<title>[^<]* \xc2\xb7 [^<]*</title>\s*<desc>"
    )
    RECORD = rb'\{\r?\n "id": "[^\n]*",\r?\n "variant": \d+,\r?\n'
    PATCH = rb"A local repair of [^\n]*\. It is not the archive's\."
    JUNIT = rb'<\?xml [^>]*>\s*<testsuites [^>]*>\s*<testsuite name="fmgui verify"'
    # Python source and fixtures are there to be edited, so an earlier one may hold someone's work.
    EDITABLE = rb"(?!)"


class NeedsForce(FileError):
    """The file is not fmgui's own earlier output, so it is replaced only if the user says so."""


def check_output(
    path: Path, kind: Output, *, reading: Iterable[Path] = (), cases: Iterable[Case] = (), force: bool = False
) -> None:
    """Raises FileError if `path` must never be written, and NeedsForce if it takes `force`.

    `reading` are the files and folders that are being read, and `cases` those already loaded from them.
    """
    target = Path(os.path.realpath(path))
    if re.fullmatch(r"(?i)reviews\..*sqlite3.*", target.name) and _same(target.parent, home()):
        raise FileError(f"{path}: belongs to the review store, so choose another name")
    # A shell has opened /dev/stdout for us, even where it leads to a file.
    if not os.path.isfile(target) or path == Path("/dev/stdout"):
        return
    for case in cases:
        spare_case(path, case)
    for source in reading:
        if _same(target, source) or _is_case_under(target, source):
            raise FileError(f"{path}: is what a case or another input was read from, so choose another name")
    if not (force or _is_earlier_output(path, kind)):
        what = "may hold work of yours" if kind is Output.EDITABLE else "is not fmgui's own earlier output"
        raise NeedsForce(f"{path}: exists already, and {what}")


def spare_case(path: Path, case: Case) -> None:
    """Raises FileError if `path` is one of the case's files, by whatever link."""
    if os.path.isfile(path) and any(_same(path, source) for source in watched_files(case)):
        raise FileError(f"{path}: is what {case.id} was read from, so choose another name")


def _is_case_under(file: Path, source: Path) -> bool:
    """Whether `file` holds a case, or part of one, that reading `source` finds."""
    if not os.path.isdir(source) and os.path.isfile(source):
        (source,) = walk(source)  # one file of a case folder stands for the folder
    if not (os.path.isdir(source) and any(_same(parent, source) for parent in file.parents)):
        return False
    return list(walk(file)) != [file] or isinstance(next(discover([file]), None), Case)


def _is_earlier_output(path: Path, kind: Output) -> bool:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return False
    # An empty file, such as `mktemp` leaves, has nothing to lose.
    return not head or (path.suffix.lower() != ".py" and bool(re.match(kind.value, head, re.DOTALL)))


def _same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)
