"""Finds matrices and ranked ballots, and tells head-to-head counts from any other matrix."""

from dataclasses import dataclass

from fmgui.kinds.parts import SEQUENCES, follow, is_finite, is_name, is_number, members
from fmgui.kinds.subject import Subject
from fmgui.model.fixture import Part
from fmgui.model.values import Value

CONTESTS, BEATS, MATRIX, BALLOTS = "Head to head", "Beats-graph", "Matrix", "Ballots"
_VOTING = r"vot(e|ing)|elect(ion|oral)|ballot|condorcet|head.to.head|schulze|copeland|tournament|runoff"


@dataclass(frozen=True)
class Matrix:
    part: Part
    names: list[Value]  # of the rows: their indices, or a dict's keys
    columns: list[Value]
    cells: dict[tuple[int, int], Value]  # by row and column; a ragged matrix lacks some
    keyed: bool  # it is a dict of dicts

    @property
    def square(self) -> bool:
        return self.names == self.columns

    @property
    def missing(self) -> int:
        """How many cells a ragged matrix lacks. A dict may leave out its diagonal."""
        spared = sum((i, i) not in self.cells for i in range(len(self.names))) if self.keyed else 0
        return len(self.names) * len(self.columns) - len(self.cells) - spared

    def part_of(self, row: int, column: int) -> Part:
        return (*self.part, self.names[row], self.columns[column])


@dataclass(frozen=True)
class Ballot:
    part: Part
    ranking: list[tuple[Part, Value]]
    weight: Value = 1
    weight_part: Part | None = None


def views(subject: Subject) -> dict[str, float]:
    fits: dict[str, float] = {}
    voting = subject.mentions(_VOTING)
    matrix = first_matrix(subject.places)
    if matrix and _could_be_counts(matrix):
        indexed = subject.expected is None or (is_name(subject.expected) and subject.expected in matrix.names)
        lopsided = any(value != matrix.cells.get((j, i)) for (i, j), value in matrix.cells.items())
        bare = indexed and lopsided and len(matrix.names) > 2 and not subject.hint.strip()
        fits[CONTESTS] = 0.96 if voting else 0.66 if bare else 0.34
        fits[BEATS] = fits[CONTESTS] - 0.01
    if matrix := matrix or first_matrix(subject.result_places):
        whole = matrix.square and not matrix.missing
        if subject.mentions(r"matri[xc]"):
            fits[MATRIX] = 0.8 if whole else 0.6
        else:
            fits[MATRIX] = 0.15 if not whole else 0.55 if len(matrix.names) > 2 else 0.35
    if ballots := find_ballots(subject):
        ranks_words = any(isinstance(name, str) for ballot in ballots for _, name in ballot.ranking)
        same = len({frozenset(name for _, name in ballot.ranking) for ballot in ballots}) == 1
        if voting:
            is_matrix = CONTESTS in fits and subject.mentions(r"matri[xc]")
            fits[BALLOTS] = 0.97 if subject.mentions("ballot|rank") and not is_matrix else 0.58
        elif same and len(ballots) > 2:
            fits[BALLOTS] = 0.6 if ranks_words else 0.25
    return fits


def first_matrix(places: list[tuple[Part, Value]]) -> Matrix | None:
    found = (matrix for part, value in places if (matrix := matrix_at(part, value)))
    return max(found, key=lambda matrix: matrix.square, default=None)


def matrix_at(part: Part, value: Value) -> Matrix | None:
    if not (value and isinstance(value, (*SEQUENCES, dict))):
        return None
    rows = dict(members(value))
    if not all(isinstance(row, dict if isinstance(value, dict) else SEQUENCES) for row in rows.values()):
        return None
    columns = list(rows) if isinstance(value, dict) else list(range(max(map(len, value))))
    place = {name: index for index, name in enumerate(columns)}
    cells = {}
    for row, items in enumerate(rows.values()):
        for key, item in members(items):
            if key not in place or not (item is None or is_number(item)):
                return None
            cells[row, place[key]] = item
    return Matrix(part, list(rows), columns, cells, isinstance(value, dict)) if cells else None


def _could_be_counts(matrix: Matrix) -> bool:
    """Square but for missing cells, with an empty diagonal and nothing negative."""
    if len(matrix.names) < len(matrix.columns) or not (matrix.square or matrix.missing):
        return False
    numbers = ((i == j, value) for (i, j), value in matrix.cells.items() if value and is_finite(value))
    return not any(diagonal or value < 0 for diagonal, value in numbers)


def find_ballots(subject: Subject) -> list[Ballot]:
    for part, value in subject.places:
        ballots = []
        for key, item in members(value):
            if isinstance(value, dict):
                ranking = _ranking((*part, key), key, whole=True) if is_number(item) else None
                ballot = Ballot((*part, key), ranking, item, (*part, key)) if ranking else None
            else:
                ballot = _ballot((*part, key), item)
            if not ballot:
                break
            ballots.append(ballot)
        else:
            if any(ballot.ranking for ballot in ballots):
                return ballots
    return []


def _ballot(part: Part, item: Value) -> Ballot | None:
    if (ranking := _ranking(part, item)) is not None:
        return Ballot(part, ranking)
    if isinstance(item, dict) or (isinstance(item, SEQUENCES) and len(item) == 2):
        weights = [key for key, value in members(item) if is_number(value) and key != "id"]
        for key, value in members(item):
            if (ranking := _ranking((*part, key), value)) is not None:
                if weights:
                    return Ballot(part, ranking, follow(item, (weights[0],)), (*part, weights[0]))
                return Ballot(part, ranking) if isinstance(item, dict) else None
    return None


def _ranking(part: Part, value: Value, *, whole: bool = False) -> list[tuple[Part, Value]] | None:
    """With `whole`, or in text such as "A>B>C", the names have no parts of their own."""
    if isinstance(value, str) and ">" in value:
        return [(part, name.strip()) for name in value.split(">")]
    if not (isinstance(value, SEQUENCES) and all(map(is_name, value))) or len(set(map(type, value))) > 1:
        return None
    # A repeated word is a spoiled ballot, but repeated numbers are far more often not a ranking at all.
    if value and isinstance(value[0], int) and len(set(value)) < len(value):
        return None
    return [(part if whole else (*part, index), name) for index, name in enumerate(value)]
