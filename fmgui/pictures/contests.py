"""Head-to-head counts: who beats whom, as a table and as a graph, and what that says of a candidate."""

import math
from collections.abc import Iterator
from enum import Enum

from fmgui.model.values import Value
from fmgui.pictures.ballots import VOTING_WORDS
from fmgui.pictures.cells import frame, tint, words
from fmgui.pictures.items.activity import ItemActivity
from fmgui.pictures.items.chips import Block
from fmgui.pictures.links import circle_points
from fmgui.pictures.matrix import (
    LONGEST,
    Matrix,
    MatrixPicture,
    first_matrix,
    input_matrix,
    missing_cell,
)
from fmgui.pictures.parts import brief, is_name, is_real, listed, name_of, replaced, value_at
from fmgui.pictures.picture import InputEdit, Note, Overlay, Picture, Result, Span
from fmgui.pictures.scene import Dot, Label, Line, Mark, Point, Role, Scene, Symbol, Text, between, bounds_of
from fmgui.pictures.subject import Subject

TABLE, BEATS = "Head to head", "Beats-graph"
_NODE = 8.0


def views(subject: Subject) -> dict[str, float]:
    matrix = input_matrix(subject)
    if not (matrix and _could_be_counts(matrix)):
        return {}
    indexed = subject.expected is None or (is_name(subject.expected) and subject.expected in matrix.names)
    lopsided = any(value != matrix.values.get((j, i)) for (i, j), value in matrix.values.items())
    bare = indexed and lopsided and len(matrix.names) > 2 and not subject.hint.strip()
    fit = 0.96 if subject.mentions(VOTING_WORDS) else 0.66 if bare else 0.34
    return {TABLE: fit, BEATS: fit - 0.01}


def draw(subject: Subject, view: str) -> Picture:
    matrix = input_matrix(subject)
    assert matrix
    return ContestPicture(subject, Contests(matrix), view)


def _could_be_counts(matrix: Matrix) -> bool:
    """Square but for missing cells, with an empty diagonal and nothing negative."""
    if len(matrix.names) < len(matrix.columns) or not (matrix.square or matrix.missing):
        return False
    numbers = ((i == j, value) for (i, j), value in matrix.values.items() if value and is_real(value))
    return not any(diagonal or value < 0 for diagonal, value in numbers)


class Contest(Enum):
    """How one candidate fares against another."""

    WIN = ("▲", "beats", Role.ACCENT, 0.24)
    TIE = ("=", "ties with", Role.WARN, 0.24)
    LOSS = ("▽", "loses to", Role.MUTED, 0.07)
    UNKNOWN = ("?", "cannot be compared with", Role.MUTED, 0.02)

    def __init__(self, sign: str, verb: str, ink: Role, shade: float) -> None:
        self.sign, self.verb, self.ink, self.shade = sign, verb, ink, shade


class Contests:
    """The outcome of every contest in a matrix, with candidates by their row."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.names = [brief(name) for name in matrix.names]
        everyone = range(len(matrix.names))
        self.outcomes = [{j: self._contest(i, j) for j in everyone if j != i} for i in everyone]
        self.beats = [{j for j, outcome in row.items() if outcome is Contest.WIN} for row in self.outcomes]
        # Sets as bits, since this takes cubic time.
        self._reach = [sum(1 << j for j in beaten) for beaten in self.beats]
        for via in everyone:
            self._reach = [
                reached | self._reach[via] if reached >> via & 1 else reached for reached in self._reach
            ]
        self.in_cycles = [name for index, name in enumerate(self.names) if self.leads(index, index)]

    def _contest(self, i: int, j: int) -> Contest:
        pair: list[Value] = [self.matrix.values.get((i, j)), self.matrix.values.get((j, i))]
        if not all(map(is_real, pair)):
            return Contest.UNKNOWN
        return Contest.TIE if pair[0] == pair[1] else Contest.WIN if pair[0] > pair[1] else Contest.LOSS

    def leads(self, i: int, j: int) -> bool:
        """Whether a chain of wins runs from i to j."""
        return bool(self._reach[i] >> j & 1)

    def sentence(self, i: int, j: int) -> str:
        ours, theirs = (brief(self.matrix.values.get(cell)) for cell in ((i, j), (j, i)))
        return f"{self.names[i]} {self.outcomes[i][j].verb} {self.names[j]} ({ours}–{theirs})"


class ContestPicture(MatrixPicture):
    """The table and the beats-graph. An answer that is a matrix takes the graph's room."""

    activity_sign = "◥ true ◿ false:"

    def __init__(self, subject: Subject, contests: Contests, view: str) -> None:
        self._contests, self._graph_only = contests, view == BEATS
        super().__init__(subject, contests.matrix)
        self._answers_matrix = first_matrix(subject.expected_containers) is not None
        self.node_points = circle_points(contests.matrix.names)
        self.node_scene = 0 if self._graph_only else None if self._answers_matrix else 1
        self._points = list(self.node_points.values())
        self.legend = "▲ the row beats the column    = tie    ▽ loses"
        if self._graph_only:
            self.scenes, self.legend, self.how_to_edit = [self._graph_scene()], "→ beats    = tie", ""
        elif not self._answers_matrix:
            self.scenes = [*self.scenes, self._graph_scene()]
        self.legend += f"    ↻ cycle among {listed(contests.in_cycles)}" if contests.in_cycles else ""

    def input_block(self) -> Block:
        contests, cells, matrix = self._contests, self.cells, self.matrix
        marks = list(cells.headers())
        for i, j in matrix.drawn():
            box = cells.box(i, j)
            if (i, j) not in matrix.values:
                marks += missing_cell(box) if i != j else ()
                continue
            part, text = matrix.part_of(i, j), brief(matrix.values[i, j], LONGEST)
            if i == j:
                marks += [
                    tint(box, Role.MUTED, 0.0, f"{text}\n{name_of(part)}", part),
                    words(box, "·", Role.MUTED),
                ]
                continue
            outcome = contests.outcomes[i][j]
            marks.append(
                tint(box, outcome.ink, outcome.shade, f"{contests.sentence(i, j)}\n{name_of(part)}", part)
            )
            ink = Role.MUTED if outcome is Contest.LOSS else Role.TEXT
            marks.append(words(box, outcome.sign + text, ink, bold=outcome is Contest.WIN))
        left, bottom, right, top = cells.bounds
        marks.append(Text((right + 2.5, 0.5), "wins", ink=Role.MUTED))
        marks += [
            Text((right + 2.5, -i - 0.5), str(len(contests.beats[i])), bold=True) for i in range(cells.rows)
        ]
        return Block(marks, (left, bottom, right + 5, top))

    def _graph_scene(self) -> Scene:
        contests, count = self._contests, self.cells.rows
        marks: list[Mark] = []
        for i, (name, at) in enumerate(zip(contests.names[:count], self._points, strict=False)):
            for j in range(count):
                if j in contests.beats[i] or (i < j and contests.outcomes[i][j] is Contest.TIE):
                    marks += self._link(i, j)
            hover = f"{name} wins {len(contests.beats[i])} of {len(contests.names) - 1}"
            room = math.dist(at, self._points[i - 1]) * 1.3 or math.inf
            marks.append(Dot(at, _NODE, text=name[:2], room=room, name=hover, ink=Role.MUTED))
            if len(name) > 2:
                marks.append(Label(at, name, at, _NODE + 4, rank=4))
        if contests.in_cycles and count <= 4:
            marks.append(Label((0, 0), "↻", bold=True, rank=1, ink=Role.WARN))
        return Scene(
            marks, bounds_of(self._points), margin=_NODE + 7, largest=90 + 8 * count, least=38 + 8 * count
        )

    def _link(self, i: int, j: int) -> Iterator[Mark]:
        contests = self._contests
        ends, name = [self._points[i], self._points[j]], contests.sentence(i, j)
        thin = 1.0 if len(contests.names) > 6 else 1.4
        if j not in contests.beats[i]:
            yield Line(ends, thin, dashed=True, ink=Role.WARN, name=name)
            yield Label(between(ends[0], ends[1]), "=", bold=True, badge=True, rank=2, ink=Role.WARN)
        elif contests.leads(j, i):
            yield Line(ends, thin * 1.6, arrow=_NODE + 1, ink=Role.WARN, name=f"{name}\npart of a cycle")
        else:
            yield Line(ends, thin, 0.75, arrow=_NODE + 1, ink=Role.ACCENT, name=name)

    def overlay(self, result: Result) -> Overlay:
        on_table, on_graph, notes = self._judge(result)
        if self._graph_only:
            return Overlay({0: on_graph}, notes)
        if not notes:  # the answer is something other than a candidate
            return super().overlay(result)
        on_table += self.activity_marks(ItemActivity(self.items, result.activity))
        return Overlay({0: on_table, 1: on_graph}, notes)

    def _row_of(self, value: Value) -> int | None:
        names = self._contests.matrix.names[: self.cells.rows]
        return names.index(value) if is_name(value) and value in names else None

    def _judge(self, result: Result) -> tuple[list[Mark], list[Mark], list[Note]]:
        """The marks on the table and on the graph, and the notes, for the candidate that a stage returned."""
        contests, cells, names = self._contests, self.cells, self._contests.names
        wanted, needed = self._row_of(self.subject.expected), len(names) - 1
        if not result.answered or (wanted is None and self.subject.expected is not None):
            return [], [], []
        chosen = self._row_of(result.answered.value)
        unbeaten = next((i for i, beaten in enumerate(contests.beats) if len(beaten) == needed), None)
        # Only where the expected value bears it out is beating everyone taken to be the aim.
        strict = wanted == unbeaten
        on_table: list[Mark] = []
        on_graph: list[Mark] = []
        notes: list[Note] = []
        if chosen is not None:
            on_table.append(frame(cells.row_box(chosen), result.ink, 1.2))
            on_table.append(tint(cells.name_box(chosen), result.ink, 0.3))
            on_graph.append(Dot(self._points[chosen], _NODE + 3.5, Symbol.RING, ink=result.ink))
            score = f" wins {len(contests.beats[chosen])} of {needed}{' needed' if strict else ''}"
            notes.append([Span(f"Returned {names[chosen]}:", result.ink, bold=True), Span(score)])
            blockers = [
                j for j, outcome in contests.outcomes[chosen].items() if outcome is not Contest.WIN and strict
            ]
            for j in (j for j in blockers if j < cells.columns):
                on_table.append(frame(cells.box(chosen, j), Role.BAD, 3))
                lost = contests.outcomes[chosen][j] is Contest.LOSS
                ends = [self._points[j], self._points[chosen]]
                on_graph.append(
                    Line(ends, 2.8, dashed=not lost, arrow=_NODE + 4 if lost else None, ink=Role.BAD)
                )
            if blockers:
                more = (
                    f"; nor does it beat {listed((names[j] for j in blockers[1:]), 3)}"
                    if blockers[1:]
                    else ""
                )
                notes.append(
                    [Span(f"✗ {contests.sentence(chosen, blockers[0])}", Role.BAD, bold=True), Span(more)]
                )
        elif result.answered.value is None and unbeaten is None:
            best = max(map(len, contests.beats))
            notes.append(
                [Span("Returned None:", result.ink, bold=True), Span(f" best is {best} of {needed}")]
            )
        if wanted is not None and wanted != chosen:
            on_table.append(frame(cells.row_box(wanted), Role.GOOD, dashed=True))
            score = f" wins {len(contests.beats[wanted])} of {needed}"
            notes.append([Span(f"Expected {names[wanted]}:", Role.GOOD, bold=True), Span(score)])
        return on_table, on_graph, notes

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        if not (mark and mark.part and mark.part[:-2] == self.part):
            return []
        call = self.subject.call
        *holder, row, column = mark.part
        mirror = (*holder, column, row)
        ours, theirs = value_at(call, mark.part), value_at(call, mirror)
        if row == column or theirs is None or ours == theirs:
            return []
        return [
            InputEdit("Reverse this contest", replaced(replaced(call, mark.part, theirs), mirror, ours)),
            InputEdit("Make it a tie", replaced(call, mark.part, theirs)),
        ]
