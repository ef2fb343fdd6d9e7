"""Two texts as a short unified diff, for reports and for showing why a sign-off is stale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from fmgui.compare.sources import LONG_LINE, AlignedRow, Span, align
from fmgui.model.prose import counted, visible_code

_CONTEXT_LINES = 2
_MOST_LINES = 300
_REWRITTEN_LINES = 8  # so many changed in a row have only chance words in common
_CONTEXT_CHARACTERS = 60
_MOST_PIECES = 13


@dataclass(frozen=True)
class DiffPiece:
    """A run of characters in a line, which either changed or did not."""

    text: str
    changed: bool = False


@dataclass(frozen=True)
class DiffLine:
    """One line of a unified diff."""

    sign: str  # "-", "+", " ", or "…" for lines that are left out
    number: int | None
    pieces: tuple[DiffPiece, ...]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def unified(before: str, after: str, always: range = range(0)) -> list[DiffLine]:
    """The changed lines, those near them, and the lines of `before` whose numbers are in `always`."""
    rows = align([before, after])
    changed = (index for index, row in enumerate(rows) if _differs(row))
    shown = {index + step for index in changed for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)}
    shown |= {index for index, (old, _) in enumerate(rows) if old and old.number in always}
    lines: list[DiffLine] = []
    for (visible, differs), group in groupby(enumerate(rows), lambda at: (at[0] in shown, _differs(at[1]))):
        block = [row for _, row in group]
        if differs:
            lines += _changed_block(block)
        elif visible:
            lines += [DiffLine(" ", old.number, _pieces(old.text, ())) for old, _ in block if old]
        else:
            lines.append(_gap(len(block), "unchanged"))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [_gap(len(lines) - _MOST_LINES, "more")]
    return lines


def _differs(row: AlignedRow) -> bool:
    old, new = row
    return not (old and new and old.text == new.text)


def _gap(count: int, kind: str) -> DiffLine:
    return DiffLine("…", None, (DiffPiece(counted(count, f"{kind} line")),))


def _changed_block(rows: Sequence[AlignedRow]) -> Iterator[DiffLine]:
    for sign, side in (("-", 0), ("+", 1)):
        for row in rows:
            if line := row[side]:
                spans = line.spans if len(rows) < _REWRITTEN_LINES else ()
                yield DiffLine(sign, line.number, _pieces(line.text, spans))


def _pieces(text: str, spans: Sequence[Span]) -> tuple[DiffPiece, ...]:
    cuts = [0, *(edge for span in spans for edge in span), len(text)]
    pieces = [
        DiffPiece(visible_code(text[cuts[at] : cuts[at + 1]]), bool(at % 2)) for at in range(len(cuts) - 1)
    ]
    if len(text) > LONG_LINE:
        pieces = [_shortened(piece) for piece in pieces]
        if len(pieces) > _MOST_PIECES:
            pieces[_MOST_PIECES:] = [DiffPiece(" … and more changes")]
    return tuple(piece for piece in pieces if piece.text)


def _shortened(piece: DiffPiece) -> DiffPiece:
    keep = _CONTEXT_CHARACTERS * (3 if piece.changed else 1)
    if len(piece.text) <= 2 * keep + 3:
        return piece
    return DiffPiece(f"{piece.text[:keep]} … {piece.text[-keep:]}", piece.changed)
