"""The colours of a line of Python and the places to wrap it, from Pygments's tokens."""

import re
from functools import lru_cache

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String
from PySide6.QtGui import QColor, QTextCharFormat, QTextLayout

from fmgui.ui.theme import Colours

# Colouring or laying out a much longer line takes seconds.
LONGEST_LINE = 400

_BEFORE_WRAP = re.compile(r"(?<=\S) +|[(\[{](?![)\]}])")
_LEXER = PythonLexer()
_ROLES = {
    Comment: "comment",
    Number: "number",
    String: "string",
    Keyword: "keyword",
    Operator.Word: "keyword",
    Name.Builtin: "function",
    Name.Exception: "function",
    Name.Function: "function",
    Name.Class: "function",
}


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

    The best place is after a space, the next best after an opening bracket, and the worst inside a string.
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
    """The start, end and role of each coloured stretch. One line at a time, so only what shows is lexed."""
    coloured: list[tuple[int, int, str]] = []
    for start, token, text in _LEXER.get_tokens_unprocessed(line[:LONGEST_LINE]):
        if role := next((role for family, role in _ROLES.items() if family in token.split()), ""):
            goes_on = coloured and coloured[-1][1:] == (start, role)  # a string comes in several tokens
            coloured.append((coloured.pop()[0] if goes_on else start, start + len(text), role))
    return tuple(coloured)


def utf16_index(text: str, index: int) -> int:
    """Qt counts a character beyond the basic plane as two."""
    return index if text.isascii() else len(text[:index].encode("utf-16-le", "surrogatepass")) // 2
