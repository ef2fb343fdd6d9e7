"""How unlikely each place in the code is to hold the fault, as a cost that adds to an edit's own."""

from __future__ import annotations

import math
from collections.abc import Sequence

from fmgui.worker.editing.code import Code, Gap, Located
from fmgui.worker.editing.tokens import changed_spans

_SAME_LINE = 0.25
_NEXT_LINE = 0.8
_ELSEWHERE = 1.3
_SELDOM_FAILING = 0.8  # at most, for a line that passing fixtures run as much as failing ones
_MISSED_BY_A_FAILURE = 0.8  # one edit there cannot mend every fixture


class Sites:
    """Cheapest is where the code differs from another stage's, then the lines that failing fixtures run."""

    def __init__(self, code: Code, compared: str, runs: Sequence[tuple[bool, set[int]]]) -> None:
        """`runs` says of each fixture whether it passed, and which lines it ran."""
        self._code = code
        self._spans = changed_spans(code.text, compared)
        self._lines = {
            line for start, end in self._spans for line in range(code.line_at(start), code.line_at(end) + 1)
        }
        self._failing = [lines for passed, lines in runs if not passed]
        self._passing = [lines for passed, lines in runs if passed]
        # Only a statement's first line is sure to be reported as run.
        self._first_lines: dict[int, int] = {}
        for statement in code.statements:
            own = range(statement.lineno, (statement.end_lineno or 0) + 1)
            self._first_lines |= dict.fromkeys(own, statement.lineno)

    def cost_of(self, place: Located | Gap) -> float:
        """Infinite where no failing fixture runs the line."""
        if isinstance(place, Gap):
            return self._of_gap(place)
        return self._of_span(place.lineno, *self._code.span(place))

    def _of_span(self, line: int, start: int, end: int) -> float:
        if any(start <= last and first <= end for first, last in self._spans) and line in self._lines:
            return self._coverage(line, near=True)
        distance = min((abs(line - changed) for changed in self._lines), default=2)
        if distance < 2:
            return (_NEXT_LINE if distance else _SAME_LINE) + self._coverage(line, near=True)
        return (_ELSEWHERE if self._lines else 0) + self._coverage(line, near=False)

    def _of_gap(self, gap: Gap) -> float:
        line = gap.neighbour.lineno
        # A guard beside a changed line is as likely as a change in it.
        if {self._code.line_at(gap.offset) - 1, self._code.line_at(gap.offset)} & self._lines:
            return self._coverage(line, near=True)
        return self._of_span(line, gap.offset, gap.offset)

    def _coverage(self, line: int, *, near: bool) -> float:
        if line not in self._first_lines:
            return 0
        line = self._first_lines[line]
        failing = sum(line in lines for lines in self._failing)
        if not failing:
            return math.inf
        ochiai = failing / math.sqrt(
            len(self._failing) * (failing + sum(line in run for run in self._passing))
        )
        missed = _MISSED_BY_A_FAILURE if failing < len(self._failing) else 0
        return missed if near else missed + _SELDOM_FAILING * (1 - ochiai)
