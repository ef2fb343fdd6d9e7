"""Finds head-to-head counts in a call: a matrix, a count for each ordered pair, or a row for each contest."""

from collections.abc import Iterable

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.matrix import Matrix, input_matrix, matrix_at
from fmgui.pictures.parts import CONTAINERS, SEQUENCES, brief, is_name, is_number, is_real, members
from fmgui.pictures.rankings import BALLOT_NAMES, roster_of
from fmgui.pictures.slots import Slot, has_word
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

_PAIRWISE = r"pair|head.to.head|contest|match|beats|defeat|condorcet|prefers? \w+ (to|over)"
_COUNT_NAMES = r"votes?|v[a-z]|n[a-z]|for|against|pro|con|wins?|count|score"
_MOST_CANDIDATES = 500
_Counts = list[tuple[Value, Value, Value, Part]]  # each with who has it, against whom, and where it lies


def find_contests(subject: Subject) -> Matrix | None:
    for part, value in subject.containers:
        slot = subject.slot(part)
        counts = (
            _keyed_counts(part, value, slot)
            if isinstance(value, dict)
            else _row_counts(part, value, slot, subject)
        )
        if counts is not None and (listed := _as_matrix(part, counts, roster_of(subject))):
            return listed
    matrix = input_matrix(subject)
    if not (matrix and _could_be_counts(matrix)):
        return None
    # A few ballots or scores make such a square by chance, but not in most fixtures.
    others = [other for value in subject.slot(matrix.part).values if (other := matrix_at(matrix.part, value))]
    return matrix if 2 * sum(map(_could_be_counts, others)) > len(others) else None


def holds_margins(matrix: Matrix) -> bool:
    """Whether each cell is the negative of its mirror, and so already a difference."""
    numbers = [(cell, value) for cell, value in matrix.values.items() if is_real(value) and value]
    return bool(numbers) and all(matrix.values.get(cell[::-1]) == -value for cell, value in numbers)


def _could_be_counts(matrix: Matrix) -> bool:
    """Square but for missing cells, with an empty diagonal and nothing negative, unless they are margins."""
    if len(matrix.names) < len(matrix.columns) or not (matrix.square or matrix.missing):
        return False
    numbers = ((i == j, value) for (i, j), value in matrix.values.items() if value and is_real(value))
    return not any(diagonal or value < 0 for diagonal, value in numbers) or holds_margins(matrix)


def _keyed_counts(part: Part, counts: dict[Value, Value], slot: Slot) -> _Counts | None:
    """From {(a, b): count}. Where any fixture has a key of another length, the keys are rankings."""
    keys = [key for entries in slot.values if isinstance(entries, dict) for key in entries]
    paired = all(isinstance(key, tuple) and len(key) == 2 and all(map(is_name, key)) for key in keys)
    if not (counts and paired and all(map(is_number, counts.values()))) or slot.is_called(BALLOT_NAMES):
        return None
    both_ways = any(
        key[::-1] in entries for entries in slot.values if isinstance(entries, dict) for key in entries
    )
    return [(a, b, count, (*part, (a, b))) for (a, b), count in counts.items()] if both_ways else None


def _row_counts(part: Part, rows: Value, slot: Slot, subject: Subject) -> _Counts | None:
    """From rows of two names and the count of each, such as [a, b, votes_a, votes_b]."""
    row_slot = slot.field(EACH)
    like: Value = next(iter(row_slot.values), None)
    if not (isinstance(like, CONTAINERS) and len(like) == 4 and subject.mentions(_PAIRWISE)):
        return None
    keys: list[Value] = [key for key, _ in members(like)]
    names = [key for key in keys if isinstance(like[key], str)]
    if not names and isinstance(like, SEQUENCES):
        titles = subject.field_names(row_slot.pattern, 4)
        names = [key for key in keys if not has_word(titles[key], _COUNT_NAMES)]
    numbers = [key for key in keys if key not in names]
    if len(names) != 2 or not _same_sort(
        row_slot.field(names[0]).values, row_slot.field(names[1]).values, roster_of(subject)
    ):
        return None
    counts: _Counts = []
    for index, row in enumerate(rows):
        if not (isinstance(row, CONTAINERS) and [key for key, _ in members(row)] == keys):
            return None
        a, b = (row[key] for key in names)
        if not (is_name(a) and is_name(b) and all(is_number(row[key]) for key in numbers)):
            return None
        counts += [
            (*pair, row[key], (*part, index, key))
            for pair, key in zip(((a, b), (b, a)), numbers, strict=True)
        ]
    return counts


def _same_sort(firsts: Iterable[Value], seconds: Iterable[Value], roster: list[Value]) -> bool:
    """Whether two columns both hold candidates, and not, say, a district and a party."""
    ours, theirs = (set(filter(is_name, column)) for column in (firsts, seconds))
    return bool(ours & theirs) or (not ours.isdisjoint(roster) and not theirs.isdisjoint(roster))


def _as_matrix(part: Part, counts: _Counts, roster: list[Value]) -> Matrix | None:
    """None where a pair is listed twice, as a matrix would hide one of the two."""
    met = sorted({name for a, b, _, _ in counts for name in (a, b)}, key=brief)
    names = list(dict.fromkeys([*roster, *met]))
    index = {name: position for position, name in enumerate(names)}
    values = {(index[a], index[b]): count for a, b, count, _ in counts}
    parts = {(index[a], index[b]): where for a, b, _, where in counts}
    sound = 0 < len(names) <= _MOST_CANDIDATES and len(values) == len(counts)
    return Matrix(part, names, names, values, keyed=True, parts=parts) if sound else None
