"""Several versions of a source lined up row by row, with what changed inside each line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate

from fmgui.compare.alignment import first_unequal

Span = tuple[int, int]

_WORDS = re.compile(r"\w+|\s+|[<>=!]=|//|\*\*|.")
_LONG_WORDS = re.compile(r"[^ ]+ *| +")
LONG_LINE = 240
_MOST_WORDS = 4000  # comparing takes time by the square of their number
_MOST_PAIRINGS = 2500


@dataclass(frozen=True)
class SourceLine:
    """One line of one version."""

    number: int  # from 1
    text: str
    changed: bool = False
    spans: tuple[Span, ...] = ()  # the changed characters, where enough of the line stayed to tell


AlignedRow = tuple[SourceLine | None, ...]


def split_lines(text: str) -> list[str]:
    """As Python numbers them: `str.splitlines` also breaks at form feeds and the like."""
    lines = re.split(r"\r\n|\r|\n", text)
    return lines if lines[-1] else lines[:-1]


def align(texts: Sequence[str]) -> list[AlignedRow]:
    """One row for each line of the first text, and more where the others add lines.

    The others are marked against the first. The first is marked against the last that is an edit of it,
    which is the repair: what only a failed attempt changes is not at fault, and a rewrite would mark it all.
    """
    if not texts:
        return []
    versions = [split_lines(text) for text in texts]
    base = versions[0]
    # A slot is (line of the base, 0), or (that line, -n) for the nth last line added before it.
    slots: dict[tuple[int, int], dict[int, int]] = {(index, 0): {0: index} for index in range(len(base))}
    edits = []
    for column, lines in enumerate(versions[1:], 1):
        placed = _slots_of(base, lines)
        for slot, index in placed.items():
            slots.setdefault(slot, {})[column] = index
        kept = sum(not added and base[at] == lines[index] for (at, added), index in placed.items())
        edits.append(max(len(base), len(lines)) - kept)
    most = 2 * min(filter(None, edits), default=0) + 4
    near = [column for column, count in enumerate(edits, 1) if 0 < count <= most][-1:]
    return [_row(slots[slot], versions, near) for slot in sorted(slots)]


def _slots_of(base: list[str], lines: list[str]) -> dict[tuple[int, int], int]:
    pairs: list[tuple[int, int]] = []
    matcher = SequenceMatcher(None, base, lines, autojunk=len(lines) > 1000)
    for tag, i1, i2, j1, j2 in matcher.get_opcodes():
        if tag == "replace" and i2 - i1 != j2 - j1 and (i2 - i1) * (j2 - j1) <= _MOST_PAIRINGS:
            pairs += _pair_up(base, lines, range(i1, i2), range(j1, j2))
        else:
            pairs += zip(range(i1, i2), range(j1, j2), strict=False)
    placed: dict[tuple[int, int], int] = {}
    done = 0
    for at, index in [*pairs, (len(base), len(lines))]:
        placed |= {(at, added - index): added for added in range(done, index)}
        if index < len(lines):
            placed[at, 0] = index
        done = index + 1
    return placed


def _pair_up(base: list[str], lines: list[str], old: range, new: range) -> list[tuple[int, int]]:
    """Pairs the two likeliest lines, then those above and below them."""
    if not (old and new):
        return []
    words = {j: set(_WORDS.findall(lines[j][:200])) for j in new}

    def likeness(i: int) -> tuple[float, int, int]:
        mine = set(_WORDS.findall(base[i][:200]))
        return max((len(mine & words[j]) / (len(mine | words[j]) or 1), -i, -j) for j in new)

    score, i, j = max(map(likeness, old))
    if score < 0.5:
        return list(zip(old, new, strict=False))
    above = _pair_up(base, lines, range(old.start, -i), range(new.start, -j))
    return [*above, (-i, -j), *_pair_up(base, lines, range(1 - i, old.stop), range(1 - j, new.stop))]


def _row(indexes: dict[int, int], versions: list[list[str]], near: list[int]) -> AlignedRow:
    texts = {column: versions[column][index] for column, index in indexes.items()}

    def line(column: int) -> SourceLine | None:
        if column not in texts:
            return None
        text = texts[column]
        others = [texts.get(other) for other in (near if column == 0 else [0]) if texts.get(other) != text]
        spans = (_changed_spans(text, other) for other in others if other is not None)
        return SourceLine(indexes[column] + 1, text, bool(others), tuple(next(filter(None, spans), ())))

    return tuple(map(line, range(len(versions))))


def _changed_spans(text: str, other: str) -> list[Span]:
    """Where `text` differs from `other`. An empty span, in a long line, is where `other` has more."""
    # A record keeps all its fixtures on one line. Split finely, that would take too long to compare.
    is_long = len(text) > LONG_LINE
    mine, theirs = map((_LONG_WORDS if is_long else _WORDS).findall, (text, other))
    starts = [0, *accumulate(map(len, mine))]
    if is_long:
        head = first_unequal(mine, theirs, min(len(mine), len(theirs)))
        mine, theirs, starts = mine[head:], theirs[head:], starts[head:]
        tail = first_unequal(reversed(mine), reversed(theirs), min(len(mine), len(theirs)))
        mine, theirs = mine[: len(mine) - tail], theirs[: len(theirs) - tail]
    if max(len(mine), len(theirs)) > _MOST_WORDS:
        return [(starts[0], starts[len(mine)])]
    matcher = SequenceMatcher(None, mine, theirs, autojunk=False)
    if not is_long and matcher.ratio() < 0.4:
        return []
    spans: list[Span] = []
    for tag, first, last, _, _ in matcher.get_opcodes():
        if tag != "equal" and (is_long or first < last):
            # A lone space or bracket between two changes reads better as part of them.
            joined = spans and starts[first] - spans[-1][1] <= 1
            spans.append((spans.pop()[0] if joined else starts[first], starts[last]))
    return spans
