"""Which part of a program is the code under study, and which is its harness."""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache

from fmgui.intake.harness import BANNER
from fmgui.intake.syntax import (
    DEFINITIONS,
    IMPORTS,
    bound_names,
    lines_of,
    span,
    statements,
    terminated,
    words,
)
from fmgui.model.case import Case, Stage

_STATE = {"N", "observations"}


@dataclass(frozen=True)
class Piece:
    """A top-level statement."""

    node: ast.stmt
    lines: range
    text: str
    binds: set[str]

    @property
    def subjects(self) -> set[str]:
        """`TABLE.update(...)` binds nothing, and goes with the name that it works on."""
        return self.binds or set(re.findall(r"^\w+", self.text))


@dataclass(frozen=True)
class Outline:
    lines: list[str]
    pieces: list[Piece]  # none where the program does not parse
    study: range  # lines, from 1

    def text(self, start: int, stop: int | None = None) -> str:
        return "".join(self.lines[start - 1 : stop and stop - 1])


@lru_cache(maxsize=16)
def pieces_of(code: str) -> list[Piece]:
    lines = lines_of(code)
    spans = ((node, span(node)) for node in statements(code) or ())
    return [
        Piece(node, rows, terminated("".join(lines[rows.start - 1 : rows.stop - 1])), bound_names([node]))
        for node, rows in spans
    ]


@lru_cache(maxsize=16)
def outline(program: str, entry: str) -> Outline:
    lines, pieces = lines_of(program), pieces_of(program)
    code, banner, _ = program.rpartition(BANNER)
    if banner:
        return Outline(lines, pieces, range(1, len(lines_of(code)) + 1))
    return Outline(lines, pieces, _by_syntax(pieces, lines, entry) or _by_text(lines, entry))


def _by_syntax(pieces: list[Piece], lines: list[str], entry: str) -> range | None:
    """The entry function and its neighbours, as far as the harness on either side."""
    middle = next((place for place, piece in enumerate(pieces) if entry in piece.binds), None)
    if middle is None:
        return None
    first = last = middle
    while first > 0 and not _is_harness(pieces[first - 1]):
        first -= 1
    while last + 1 < len(pieces) and (entry in pieces[last + 1].binds or not _is_harness(pieces[last + 1])):
        last += 1
    # At either end there may be imports, and data that is only the harness's.
    used = words("".join(piece.text for piece in pieces[first : last + 1] if _is_code(piece, entry)))
    for piece in reversed(pieces[first : last + 1]):
        used |= words(piece.text) if piece.binds & used and not isinstance(piece.node, IMPORTS) else set()
    own = [
        place
        for place, piece in enumerate(pieces[first : last + 1], first)
        if _is_code(piece, entry) or (piece.subjects & used and not isinstance(piece.node, IMPORTS))
    ]
    first, last = own[0], own[-1]
    start, floor = pieces[first].lines.start, pieces[first - 1].lines.stop if first else 1
    while start > floor and lines[start - 2].startswith("#"):
        start -= 1
    return range(start, pieces[last].lines.stop)


def _is_code(piece: Piece, entry: str) -> bool:
    return isinstance(piece.node, DEFINITIONS) or entry in piece.binds


def _is_harness(piece: Piece) -> bool:
    if isinstance(piece.node, DEFINITIONS):
        return bool(re.search(r"\bobservations\.append\(", piece.text))
    reports = re.search(r"\b(?:check|print|exit)\(|\bSystemExit\b|\bobservations\b", piece.text)
    return bool(piece.binds & _STATE or reports)


def _by_text(lines: list[str], entry: str) -> range:
    """For a program that does not parse, or has no entry function: from its state to its `check`."""
    starts = [number for number, line in enumerate(lines, 1) if line.startswith(f"def {entry}(")]
    states = [number + 1 for number, line in enumerate(lines, 1) if re.match(r"observations *=", line)]
    start = min(starts[:1] + states[:1], default=1)
    ends = (
        number
        for number, line in enumerate(lines, 1)
        if number >= start and re.match(r"def check\(|check\(|fixtures *=|# The harness below", line)
    )
    return range(start, next(ends, len(lines) + 1))


def study_lines(case: Case, stage: Stage) -> range:
    """The lines of the stage's text, from 1, that are not harness."""
    source = case.lineup[stage]
    if source.harness:
        return range(1, len(lines_of(source.text)) + 1)
    return outline(source.text, case.entry).study


def code_under_study(case: Case, stage: Stage) -> str:
    """The stage's text less its harness, with the imports that it needs."""
    source = case.lineup[stage]
    return source.text if source.harness else bare_code(source.text, case.entry)


def bare_code(program: str, entry: str) -> str:
    whole = outline(program, entry)
    code = whole.text(whole.study.start, whole.study.stop)
    used = words(code) | {"*"}
    imports = (
        piece.text
        for piece in whole.pieces
        if isinstance(piece.node, IMPORTS) and piece.lines.start < whole.study.start and piece.binds & used
    )
    return "".join(dict.fromkeys(imports)) + code
