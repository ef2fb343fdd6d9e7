"""The colours of a line of Python and the places to wrap it, from the standard tokenizer."""

import builtins
import io
import keyword
import re
import tokenize
from contextlib import suppress
from functools import lru_cache

from PySide6.QtGui import QColor, QTextCharFormat, QTextLayout

from fmgui.ui.theme import Colours

# Colouring or laying out a much longer line takes seconds.
LONGEST_LINE = 400

_BEFORE_WRAP = re.compile(r"(?<=\S) +|[(\[{](?![)\]}])")
_ROLES = {"COMMENT": "comment", "NUMBER": "number", "STRING": "string", "FSTRING": "string"}


def _ink(role: str, colours: Colours) -> str:
    blue, orange, teal, purple, *_ = colours.series
    return {"comment": colours.muted, "string": teal, "number": orange, "keyword": purple, "function": blue}[
        role
    ]


def elide(line: str) -> str:
    """A very long line as its start and a count of the rest."""
    if len(line) <= LONGEST_LINE:
        return line
    return f"{line[:120]} … # {len(line) - 120:,} more characters"


def coloured_ranges(line: str, colours: Colours) -> list[QTextLayout.FormatRange]:
    """The colours of one line of Python."""
    ranges = []
    for start, end, role in _tokens(line):
        style = QTextCharFormat()
        style.setForeground(QColor(_ink(role, colours)))
        ranges.append(format_range(line, start, end, style))
    return ranges


def format_range(text: str, start: int, end: int, style: QTextCharFormat) -> QTextLayout.FormatRange:
    styled = QTextLayout.FormatRange()
    styled.start, styled.format = utf16_index(text, start), style
    styled.length = utf16_index(text, end) - styled.start
    return styled


def wrap_point(line: str, start: int, end: int) -> int:
    """Where best to end a row that begins at `start` and has room up to `end`. All three are Qt's indexes.

    For choice that is after a space, then after an opening bracket, and last of all inside a string.
    """
    strings = [(first, last) for first, last, role in _tokens(line) if role == "string"]
    places = [
        (
            not any(first < found.end() < last for first, last in strings),
            found[0][0] == " ",
            found[0] != "[",
            index,
        )
        for found in _BEFORE_WRAP.finditer(line)
        if start + (end - start) // 3 < (index := utf16_index(line, found.end())) <= end
    ]
    return max(places)[-1] if places else end


@lru_cache(maxsize=4096)
def _tokens(line: str) -> tuple[tuple[int, int, str], ...]:
    """The start, end and role of each coloured token. One line at a time, so only what shows is lexed."""
    coloured, before = [], ""
    with suppress(tokenize.TokenError, SyntaxError, ValueError):  # one line need not be whole Python
        for token in tokenize.generate_tokens(io.StringIO(line[:LONGEST_LINE]).readline):
            if role := _role(token, before):
                coloured.append((token.start[1], token.end[1], role))
            before = token.string
    return tuple(coloured)


def _role(token: tokenize.TokenInfo, before: str) -> str:
    if token.type != tokenize.NAME:
        return _ROLES.get(tokenize.tok_name[token.type].partition("_")[0], "")
    if keyword.iskeyword(token.string):
        return "keyword"
    is_builtin = before != "." and hasattr(builtins, token.string)
    return "function" if is_builtin or before in ("def", "class") else ""


def utf16_index(text: str, index: int) -> int:
    """Qt counts a character beyond the basic plane as two."""
    return index if text.isascii() else len(text[:index].encode("utf-16-le", "surrogatepass")) // 2
