"""Programs made of `broken` and pieces of a donor: the attempt, or a stage of a sibling."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from fmgui.worker.editing.tokens import tokens_of

_MOST_HUNKS = 8
_MOST_TAKEN = 3
_LEAST_LIKENESS = 0.5  # the share of tokens that two versions of one program have in common

_Hunk = tuple[int, int, list[str]]  # these items take the place of the old ones from a start to a stop


def is_alike(broken: str, donor: str) -> bool:
    """Whether the two look like versions of one program."""
    old, new = ([token.text for token in tokens_of(text)] for text in (broken, donor))
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    return matcher.quick_ratio() >= _LEAST_LIKENESS and matcher.ratio() >= _LEAST_LIKENESS


def splices(broken: str, donor: str) -> Iterator[str]:
    """`broken` with some of the runs of lines that the donor has differently, the fewest first."""
    old = broken.splitlines(keepends=True)
    yield from _taking_some(old, _hunks(old, donor.splitlines(keepends=True)))


def fine_splices(broken: str, donor: str) -> Iterator[str]:
    """`broken` with a part of one such run. Two faults can lie on adjacent lines, or on the same one."""
    old = broken.splitlines(keepends=True)
    for start, stop, new in _hunks(old, donor.splitlines(keepends=True)):
        before, after = "".join(old[:start]), "".join(old[stop:])
        lines = old[start:stop]
        for mine in range(len(lines) + 1) if len(lines) + len(new) <= 2 * _MOST_HUNKS else ():
            for theirs in range(len(new) + 1):
                yield before + "".join([*new[:theirs], *lines[mine:]]) + after
                yield before + "".join([*lines[:mine], *new[theirs:]]) + after
        old_words, new_words = _words("".join(lines)), _words("".join(new))
        hunks = [part for hunk in _hunks(old_words, new_words) for part in _first_apart(hunk)]
        yield from (before + text + after for text in _taking_some(old_words, hunks))


def _first_apart(hunk: _Hunk) -> list[_Hunk]:
    """An operator and the operand after it may each have a fault."""
    start, stop, new = hunk
    return [(start, start + 1, new[:1]), (start + 1, stop, new[1:])] if start < stop and new[1:] else [hunk]


def _words(lines: str) -> list[str]:
    """Tokens with their spacing, which join to give `lines` again."""
    ends = [token.start + len(token.text) for token in tokens_of(lines)]
    return [lines[start:end] for start, end in zip([0, *ends], [*ends, len(lines)], strict=True)]


def _hunks(old: Sequence[str], new: list[str]) -> list[_Hunk]:
    runs = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(start, stop, new[first:last]) for tag, start, stop, first, last in runs if tag != "equal"]


def _taking_some(old: list[str], hunks: list[_Hunk]) -> Iterator[str]:
    for size in range(1, (_MOST_TAKEN if len(hunks) <= _MOST_HUNKS else 1) + 1):
        for taken in combinations(hunks, size):
            items = list(old)
            for start, stop, new in reversed(taken):
                items[start:stop] = new
            yield "".join(items)
