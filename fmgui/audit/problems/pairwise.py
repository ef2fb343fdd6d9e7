"""A matrix of head-to-head counts. An instance is [matrix]."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from random import Random

from fmgui.audit.problems import pairwise_rules
from fmgui.audit.problems.problem import (
    AnswerMapping,
    AnswerSample,
    Instance,
    Problem,
    Restriction,
    heaviest,
    is_sequence,
    silent_on,
)
from fmgui.inputs import without_each
from fmgui.model.values import Value

Matrix = list[list[int]]


def _is_matrix(value: Value) -> bool:
    return is_sequence(value) and all(
        is_sequence(row) and len(row) == len(value) and all(type(count) is int for count in row)
        for row in value
    )


def _contests(matrix: Matrix) -> list[tuple[int, int]]:
    return [(matrix[i][j], matrix[j][i]) for i, j in combinations(range(len(matrix)), 2)]


def _worst_margins(matrix: Matrix) -> list[int]:
    indices = range(len(matrix))
    return [min((matrix[i][j] - matrix[j][i] for j in indices if j != i), default=1) for i in indices]


def _matrix(rng: Random, size: int, least: int, most: int) -> Matrix:
    """Often with a favourite, since a winner is rare in a large random matrix."""
    matrix = [[0] * size for _ in range(size)]
    favourite = rng.randrange(2 * size)
    one_electorate = rng.random() < 0.3
    for i, j in combinations(range(size), 2):
        ours = rng.randint(least, most)
        theirs = least + most - ours if one_electorate else rng.randint(least, most)
        if favourite in (i, j):
            ours, theirs = sorted((ours, theirs), reverse=favourite == i)
        matrix[i][j], matrix[j][i] = ours, theirs
    return matrix


class PairwiseProblem(Problem):
    """Name the Condorcet winner: the candidate who beats every other."""

    rules = pairwise_rules
    oracle_name = "the definition of the Condorcet winner"
    normal_form_name = "as a win/tie/loss pattern"
    describing_words = r"condorcet|\b(beat|defeat)\w* (every|each|all)\b"
    look_alike_words = (
        r"\bweak|\bor (ties?|tying|tied|equal)|by at least|at least as|margin|threshold|quorum"
        r"|loser|copeland|schulze|minimax|smith|the most\b|fall.?back|tie.?break|majority of|percent|%"
    )
    number_words = "counts?|votes?|voters?|ballots?|entry|entries|cells?"
    roles = (_is_matrix,)
    restrictions = (
        Restriction(
            silent_on(r"\btie[sd]?\b|strict"), lambda instance: all(a != b for a, b in _contests(instance[0]))
        ),
        Restriction(
            r"\bsum|total|complete", lambda instance: len(set(map(sum, _contests(instance[0])))) <= 1
        ),
        Restriction(r"tournament|0/1|0 or 1", lambda instance: max(map(max, instance[0])) <= 1),
        Restriction(r"two or more|at least (two|2)", lambda instance: len(instance[0]) > 1),
        Restriction(silent_on("beat|win"), lambda instance: all(a == b for a, b in _contests(instance[0]))),
    )

    def from_arguments(self, values: list[Value]) -> Instance:
        return [[list(row) for row in values[0]]]

    def is_valid(self, instance: Instance) -> bool:
        [matrix] = instance
        return bool(matrix) and all(row[index] == 0 == min(row) for index, row in enumerate(matrix))

    def small(self, rng: Random) -> Instance:
        return [
            _matrix(rng, rng.choice((1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 6)), 0, rng.choice((1, 2, 3, 5, 9)))
        ]

    def large(self, rng: Random, magnitude: int) -> Instance:
        """Huge counts that differ by a vote or two."""
        return [_matrix(rng, rng.choice((2, 2, 3, 4, 12)), magnitude - 3, magnitude)]

    def simpler(self, instance: Instance) -> Iterator[Instance]:
        [matrix] = instance
        indices = range(len(matrix))
        for kept in without_each(indices):
            yield [[[matrix[i][j] for j in kept] for i in kept]]
        yield [[[1 if matrix[i][j] > matrix[j][i] else 0 for j in indices] for i in indices]]
        for i, j in combinations(indices, 2):
            ours, theirs = matrix[i][j], matrix[j][i]
            shared = min(ours, theirs)
            fewer = [(ours - cut, theirs - cut) for cut in (shared, shared // 2)]
            for pair in ((0, 0), *fewer, (ours * 2 // 3, theirs), (ours, theirs * 2 // 3)):
                changed = [list(row) for row in matrix]
                changed[i][j], changed[j][i] = pair
                yield [changed]

    def normal_form(self, instance: Instance) -> Hashable:
        return tuple((ours > theirs, ours < theirs) for ours, theirs in _contests(instance[0]))

    def truth(self, instance: Instance) -> Value:
        return next((index for index, worst in enumerate(_worst_margins(instance[0])) if worst > 0), None)

    def situations(self, instance: Instance) -> frozenset[str]:
        if len(instance[0]) == 1:
            return frozenset({"a single candidate"})
        best = max(_worst_margins(instance[0]))
        if best == 0:
            return frozenset({"a candidate who is unbeaten but tied"})
        return frozenset({"a candidate who beats all" if best > 0 else "a matrix in which all are beaten"})

    def answer_mapping(self, samples: Sequence[AnswerSample]) -> AnswerMapping | None:
        won = [sample for sample in samples if sample.truth is not None and type(sample.value) is int]
        try:
            first = heaviest((sample.value - sample.truth, sample.weight) for sample in won)
        except LookupError:
            return None
        # A candidate's number is no word for "nobody", however often a case gives one.
        nobody = [
            (sample.value, sample.weight)
            for sample in samples
            if sample.truth is None and not (type(sample.value) is int and sample.value >= first)
        ]
        try:
            words = [heaviest(nobody)]
        except LookupError:
            words = []
        return (
            AnswerMapping(lambda truth: words[0] if truth is None else truth + first)
            if first in (0, 1)
            else None
        )
