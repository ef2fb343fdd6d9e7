"""Head-to-head counts: who beats whom, as a table and as a graph, and what that says of a candidate."""

import math
from collections.abc import Iterator
from enum import Enum

from fmgui.kinds.pairwise import grids
from fmgui.kinds.pairwise.recognise import Matrix
from fmgui.kinds.parts import brief, is_name, listed, name_of
from fmgui.kinds.picture import Note, Result, Span
from fmgui.kinds.scene import Dot, Label, Line, Mark, Role, Scene, Symbol, between
from fmgui.model.values import Value

_NODE = 8.0


class Contest(Enum):
    WIN = ("▲", "beats", Role.ACCENT, 0.24)
    TIE = ("=", "ties with", Role.WARN, 0.24)
    LOSS = ("▽", "loses to", Role.MUTED, 0.07)
    UNKNOWN = ("?", "cannot be compared with", Role.MUTED, 0.02)

    def __init__(self, sign: str, verb: str, ink: Role, shade: float) -> None:
        self.sign, self.verb, self.ink, self.shade = sign, verb, ink, shade


class Contests:
    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.table = grids.table_for(matrix)
        self.names = [brief(name) for name in matrix.names]
        everyone = range(len(matrix.names))
        self._outcomes = [{j: self._contest(i, j) for j in everyone if j != i} for i in everyone]
        self._beats = [{j for j, it in row.items() if it is Contest.WIN} for row in self._outcomes]
        # Sets as bits, since this takes cubic time.
        self._reach = [sum(1 << j for j in beaten) for beaten in self._beats]
        for via in everyone:
            self._reach = [it | self._reach[via] if it >> via & 1 else it for it in self._reach]
        turns = [math.tau * (index - 0.5 * (len(everyone) % 2 == 0)) / len(everyone) for index in everyone]
        self._seats = [(1.25 * math.sin(turn), math.cos(turn)) for turn in turns]

    def _contest(self, i: int, j: int) -> Contest:
        pair: list[Value] = [self.matrix.cells.get((i, j)), self.matrix.cells.get((j, i))]
        if not all(map(grids.usable, pair)):
            return Contest.UNKNOWN
        return Contest.TIE if pair[0] == pair[1] else Contest.WIN if pair[0] > pair[1] else Contest.LOSS

    def _leads(self, i: int, j: int) -> bool:
        """Whether a chain of wins runs from i to j."""
        return bool(self._reach[i] >> j & 1)

    def _sentence(self, i: int, j: int) -> str:
        ours, theirs = (brief(self.matrix.cells.get(place)) for place in ((i, j), (j, i)))
        return f"{self.names[i]} {self._outcomes[i][j].verb} {self.names[j]} ({ours}–{theirs})"

    @property
    def in_cycles(self) -> list[str]:
        return [name for index, name in enumerate(self.names) if self._leads(index, index)]

    def table_scene(self, title: str = "") -> Scene:
        matrix, table = self.matrix, self.table
        marks = list(grids.headers(table, matrix))
        for i, j in grids.places_of(matrix):
            if (i, j) not in matrix.cells:
                marks += grids.missing_cell(table, i, j) if i != j else ()
                continue
            part, text = matrix.part_of(i, j), brief(matrix.cells[i, j], grids.LONGEST)
            if i == j:
                marks.append(table.cell(i, j, Role.MUTED, 0.0, f"{text}\n{name_of(part)}", part))
                marks += table.text(i, j, "·", Role.MUTED)
                continue
            outcome = self._outcomes[i][j]
            marks.append(
                table.cell(i, j, outcome.ink, outcome.shade, f"{self._sentence(i, j)}\n{name_of(part)}", part)
            )
            ink = Role.MUTED if outcome is Contest.LOSS else Role.TEXT
            marks += table.text(i, j, text, ink, sign=outcome.sign, bold=outcome is Contest.WIN)
        extra = max(1.0, table.columns / 7)
        column = table.columns + (extra - 1) / 2
        marks.append(Label(table.middle(-0.9, column), "wins", rank=2, ink=Role.MUTED))
        for i in range(table.rows):
            marks.append(Label(table.middle(i, column), str(len(self._beats[i])), bold=True, rank=1))
        return table.scene(marks, extra=extra, title=title)

    def graph_scene(self) -> Scene:
        count = self.table.rows
        marks: list[Mark] = []
        for i in range(count):
            for j in range(count):
                if j in self._beats[i] or (i < j and self._outcomes[i][j] is Contest.TIE):
                    marks += self._link(i, j)
            name = f"{self.names[i]} wins {len(self._beats[i])} of {len(self.names) - 1}"
            room = math.dist(self._seats[i], self._seats[i - 1]) * 1.3 or math.inf
            marks.append(
                Dot(self._seats[i], _NODE, text=self.names[i][:2], room=room, name=name, ink=Role.MUTED)
            )
            if len(self.names[i]) > 2:
                marks.append(Label(self._seats[i], self.names[i], self._seats[i], _NODE + 4, rank=4))
        if self.in_cycles and count <= 4:
            marks.append(Label((0, 0), "↻", bold=True, rank=1, ink=Role.WARN))
        xs, ys = zip(*self._seats, strict=True)
        bounds = min(xs), min(ys), max(xs), max(ys)
        return Scene(marks, bounds, margin=_NODE + 7, largest=90 + 8 * count, least=38 + 8 * count)

    def _link(self, i: int, j: int) -> Iterator[Mark]:
        ends, name = [self._seats[i], self._seats[j]], self._sentence(i, j)
        thin = 1.0 if len(self.names) > 6 else 1.4
        if j not in self._beats[i]:
            yield Line(ends, thin, dashed=True, ink=Role.WARN, name=name)
            yield Label(between(ends[0], ends[1]), "=", bold=True, badge=True, rank=2, ink=Role.WARN)
        elif self._leads(j, i):
            yield Line(ends, thin * 1.6, arrow=_NODE + 1, ink=Role.WARN, name=f"{name}\npart of a cycle")
        else:
            yield Line(ends, thin, 0.75, arrow=_NODE + 1, ink=Role.ACCENT, name=name)

    def index_of(self, value: Value) -> int | None:
        names = self.matrix.names[: self.table.rows]
        return names.index(value) if is_name(value) and value in names else None

    def judge(self, result: Result, expected: Value) -> tuple[list[Mark], list[Mark], list[Note]]:
        """The marks on the table and on the graph, and the notes, for the candidate that a stage returned."""
        wanted, needed = self.index_of(expected), len(self.names) - 1
        if not result.answered or (wanted is None and expected is not None):
            return [], [], []
        table, chosen = self.table, self.index_of(result.answered.value)
        sweeper = next((i for i, beaten in enumerate(self._beats) if len(beaten) == needed), None)
        # Only where the expected value bears it out is beating everyone taken to be the aim.
        strict = wanted == sweeper
        on_table: list[Mark] = []
        on_graph: list[Mark] = []
        notes: list[Note] = []
        if chosen is not None:
            on_table.append(table.frame(chosen, 0, result.ink, 1.2, across=table.columns))
            on_table.append(table.row_header(chosen, self.names[chosen], result.ink, badge=True))
            on_graph.append(Dot(self._seats[chosen], _NODE + 3.5, Symbol.RING, ink=result.ink))
            score = f" wins {len(self._beats[chosen])} of {needed}{' needed' if strict else ''}"
            notes.append([Span(f"Returned {self.names[chosen]}:", result.ink, bold=True), Span(score)])
            blockers = [j for j, it in self._outcomes[chosen].items() if it is not Contest.WIN and strict]
            for j in blockers:
                on_table.append(table.frame(chosen, j, Role.BAD, 3))
                lost = self._outcomes[chosen][j] is Contest.LOSS
                ends = [self._seats[j], self._seats[chosen]]
                on_graph.append(
                    Line(ends, 2.8, dashed=not lost, arrow=_NODE + 4 if lost else None, ink=Role.BAD)
                )
            if blockers:
                more = (
                    f"; nor does it beat {listed((self.names[j] for j in blockers[1:]), 3)}"
                    if blockers[1:]
                    else ""
                )
                notes.append(
                    [Span(f"✗ {self._sentence(chosen, blockers[0])}", Role.BAD, bold=True), Span(more)]
                )
        elif result.answered.value is None and sweeper is None:
            best = max(map(len, self._beats))
            notes.append(
                [Span("Returned None:", result.ink, bold=True), Span(f" best is {best} of {needed}")]
            )
        if wanted is not None and wanted != chosen:
            on_table.append(table.frame(wanted, 0, Role.GOOD, 1.5, across=table.columns, dashed=True))
            score = f" wins {len(self._beats[wanted])} of {needed}"
            notes.append([Span(f"Expected {self.names[wanted]}:", Role.GOOD, bold=True), Span(score)])
        return on_table, on_graph, notes
