"""The comment by which a suggested repair is still known as unproven in a file, until someone edits it."""

import re

from fmgui.casefiles.syntax import terminated, without_main_block
from fmgui.model.case import sha256_of

_MARK = "# fmgui suggested this repair ({digest}). It passed the fixtures, and is unproven.\n"
_MARKED = re.compile(r"^# fmgui suggested this repair \((\w+)\)\..*\n?", re.MULTILINE)


def as_suggestion(code: str) -> str:
    """`code` with the comment. It goes last, so that no line's number changes."""
    return terminated(without_mark(code)) + _MARK.format(digest=code_digest(code))


def is_suggestion(code: str) -> bool:
    """Whether `code` has the comment, and is still the code that the comment was written for."""
    return any(digest == code_digest(code) for digest in _MARKED.findall(code))


def without_mark(code: str) -> str:
    return _MARKED.sub("", code)


def code_digest(code: str) -> str:
    """Equal for copies that differ in line ends, blank lines, comment lines or a `__main__` block."""
    lines = (line.rstrip() for line in without_main_block(code).splitlines())
    return sha256_of("\n".join(line for line in lines if line and not line.lstrip().startswith("#")))[:12]
