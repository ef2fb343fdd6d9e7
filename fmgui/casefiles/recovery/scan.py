"""Splits a program into lines and statements without relying on its indentation."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

_TOKEN = re.compile(r'''#|"""|\'\'\'|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|[()\[\]{}]''')
_LONG_LINE = 400


class LineRole(Enum):
    """What a line is to its statement."""

    COMMENT = auto()
    FIRST = auto()
    CONTINUED = auto()
    QUOTED = auto()  # starts inside a string


@dataclass(frozen=True)
class ScannedLine:
    """A line that is not blank."""

    text: str  # without its indentation
    indent: str
    gap: int  # blank lines before it
    role: LineRole
    statement: int
    bracket: tuple[int, int] | None  # the line and column of the innermost one that is open


@dataclass
class ScannedStatement:
    """A statement, with the comment lines before it."""

    start: int  # its first line, which may be a comment
    head: int = -1  # its first line of code
    code: str = ""  # without strings or comments
    depth: int = 0  # as it is indented now


@dataclass
class ScannedCode:
    """A program as lines and statements."""

    lines: list[ScannedLine] = field(default_factory=list)
    statements: list[ScannedStatement] = field(default_factory=list)
    flattened: bool = False  # its indentation is gone

    def head(self, statement: int) -> ScannedLine:
        return self.lines[self.statements[statement].head]


def scan(text: str) -> ScannedCode:
    found = ScannedCode()
    rows = text.split("\n")
    margin = min((len(_indent(row)) for row in rows if row.strip()), default=0)
    lexer = _Lexer()
    gap, role = 0, LineRole.FIRST
    for row in rows:
        if not row.strip():
            gap += 1
            continue
        indent, body, number = _indent(row), row.lstrip(" \t"), len(found.lines)
        if role is not LineRole.COMMENT and not lexer.midway:
            found.statements.append(ScannedStatement(number))
        statement = found.statements[-1]
        if lexer.midway:
            role = LineRole.QUOTED if lexer.quote else LineRole.CONTINUED
        else:
            role, statement.head = LineRole.COMMENT if body.startswith("#") else LineRole.FIRST, number
        bracket = lexer.brackets[-1] if lexer.brackets else None
        found.lines.append(ScannedLine(body, indent[margin:], gap, role, len(found.statements) - 1, bracket))
        statement.code = f"{statement.code} {lexer.read(body.rstrip(), number)}".strip()
        gap = 0
    _measure(found)
    return found


def _indent(row: str) -> str:
    return row[: len(row) - len(row.lstrip(" \t"))]


def _measure(found: ScannedCode) -> None:
    widths = [0]
    for number, statement in enumerate(found.statements):
        width = len(found.head(number).indent.expandtabs(4))
        while width < widths[-1]:
            widths.pop()
        if width > widths[-1]:
            widths.append(width)
        statement.depth = len(widths) - 1
    # Where HTML has squeezed every indent to one space, nested blocks stand level with their headers.
    indents = {line.indent for line in found.lines}
    pairs = zip(found.statements, found.statements[1:], strict=False)
    unindented = any(one.code.endswith(":") and other.depth <= one.depth for one, other in pairs)
    found.flattened = unindented and indents <= {"", " "}


class _Lexer:
    """Follows strings and brackets from line to line."""

    def __init__(self) -> None:
        self.quote = ""
        self.brackets: list[tuple[int, int]] = []
        self._joined = False

    @property
    def midway(self) -> bool:
        return bool(self.quote or self.brackets or self._joined)

    def read(self, line: str, number: int) -> str:
        """The code of `line`, with each string cut down to its quotes."""
        code, column = [], 0
        while column < len(line):
            if self.quote:
                if not (end := re.compile(rf"(?:\\.|[^\\])*?{self.quote}").match(line, column)):
                    break
                self.quote, column = "", end.end()
                continue
            token = _TOKEN.search(line, column)
            code.append(line[column : token.start() if token else None])
            if not token or token[0] == "#":
                break
            column = token.end()
            code.append(self._take(token[0], (number, token.start())))
        text = "".join(code).rstrip()
        self._joined = text.endswith("\\")
        return text if len(text) < _LONG_LINE else text[:_LONG_LINE] + text[-1]

    def _take(self, token: str, position: tuple[int, int]) -> str:
        if token in "([{":
            self.brackets.append(position)
        elif token in ")]}":
            del self.brackets[-1:]
        else:
            self.quote = token if token in ('"""', "'''") else ""
            return '""'
        return token
