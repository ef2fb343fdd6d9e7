"""Head-to-head counts: who beats whom, as a table and as a graph, and what that says of a candidate."""

from collections.abc import Iterator
from enum import Enum

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.cells import frame, tint, words
from fmgui.pictures.items.activity import ItemActivity
from fmgui.pictures.items.chips import Block
from fmgui.pictures.links import NODE_RADIUS, Link, circle_points, link_scene
from fmgui.pictures.matrix import LONGEST, Matrix, MatrixPicture, matrix_at, missing_cell
from fmgui.pictures.pairwise import find_contests, holds_margins
from fmgui.pictures.parts import COLLECTIONS, EXPECTED, brief, is_name, is_real, listed, name_of, replaced
from fmgui.pictures.picture import InputEdit, Note, Overlay, Picture, Result, Span
from fmgui.pictures.rankings import VOTING_WORDS
from fmgui.pictures.scene import Dot, Label, Line, Mark, Point, Role, Symbol
from fmgui.pictures.subject import Subject

TABLE, BEATS = "Head to head", "Beats-graph"
_MOST_WEIGHTED = 7  # candidates; with more, the counts on the arrows would cover each other


def views(subject: Subject) -> dict[str, float]:
    matrix = find_contests(subject)
    if not matrix:
        return {}
    indexed = subject.expected is None or (is_name(subject.expected) and subject.expected in matrix.names)
    lopsided = any(value != matrix.values.get((j, i)) for (i, j), value in matrix.values.items())
    bare = indexed and lopsided and len(matrix.names) > 2 and not subject.hint.strip()
    fit = (
        (0.96 if matrix.parts is None else 0.985)
        if subject.mentions(VOTING_WORDS)
        else 0.66
        if bare
        else 0.34
    )
    return {TABLE: fit, BEATS: fit - 0.01}


def draw(subject: Subject, view: str) -> Picture:
    matrix = find_contests(subject)
    assert matrix
    return ContestPicture(subject, Contests(matrix), view)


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
        self._margins = holds_margins(matrix)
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

    def counts(self, i: int, j: int) -> str:
        ours, theirs = (brief(self.matrix.values.get(cell), LONGEST) for cell in ((i, j), (j, i)))
        return ours if self._margins else f"{ours}–{theirs}"

    def sentence(self, i: int, j: int) -> str:
        return f"{self.names[i]} {self.outcomes[i][j].verb} {self.names[j]} ({self.counts(i, j)})"


class ContestPicture(MatrixPicture):
    """The table and the beats-graph. An answer that is a matrix takes the graph's room."""

    activity_sign = "◥ true ◿ false:"

    def __init__(self, subject: Subject, contests: Contests, view: str) -> None:
        self._contests, self._graph_only = contests, view == BEATS
        super().__init__(subject, contests.matrix)
        # A condition on a listed row names no cell.
        self.shows_condition = contests.matrix.parts is None
        self._answers_matrix = matrix_at((), subject.expected) is not None
        self.node_points = circle_points(contests.matrix.names)
        self.node_scene = 0 if self._graph_only else None if self._answers_matrix else 1
        self._points = list(self.node_points.values())
        self.legend = "▲ the row beats the column    = tie    ▽ loses"
        if self._graph_only:
            self.scenes, self.legend, self.how_to_edit = (
                [link_scene(self.node_points, list(self._links()))],
                "→ beats    = tie",
                "",
            )
        elif not self._answers_matrix:
            self.scenes = [*self.scenes, link_scene(self.node_points, list(self._links()))]
        self.legend += (
            "    thick arrows: a cycle" if contests.in_cycles and self.node_scene is not None else ""
        )

    def drawn_beside(self) -> list[Part]:
        """A list of the candidates, where the headers already name them."""
        return [part for part, _, value in self.subject.arguments if value == self.matrix.names]

    def input_block(self) -> Block:
        contests, cells, matrix = self._contests, self.cells, self.matrix
        marks = list(cells.headers())
        for i, j in matrix.drawn():
            box = cells.box(i, j)
            if (i, j) not in matrix.values:
                if i != j:
                    marks += missing_cell(box) if matrix.parts is None else [words(box, "–", Role.MUTED)]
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
        return Block(marks, cells.bounds)

    def _links(self) -> Iterator[Link]:
        contests, names = self._contests, self.matrix.names
        thin = 1.0 if len(names) > 6 else 1.4
        for i, outcomes in enumerate(contests.outcomes[: self.cells.rows]):
            for j, outcome in outcomes.items():
                if j >= self.cells.rows or not (outcome is Contest.WIN or (outcome is Contest.TIE and i < j)):
                    continue
                counts = contests.counts(i, j) if len(names) <= _MOST_WEIGHTED else ""
                link = Link(
                    names[i],
                    names[j],
                    counts,
                    width=thin,
                    name=contests.sentence(i, j),
                    part=self.matrix.part_of(i, j),
                )
                if outcome is Contest.TIE:
                    yield link._replace(ink=Role.WARN, dashed=True, directed=False)
                elif contests.leads(j, i):
                    yield link._replace(ink=Role.WARN, width=thin * 1.4, name=f"{link.name}\npart of a cycle")
                else:
                    yield link

    def marks_showing(self, value: Value) -> list[tuple[int, Mark]]:
        row = self._row_of(value) if isinstance(value, str) else None
        return [] if row is None or self._graph_only else [(0, tint(self.cells.name_box(row), Role.MUTED, 0))]

    def overlay(self, result: Result) -> Overlay:
        several = isinstance(self.subject.expected, COLLECTIONS)
        on_table, on_graph, notes = self._judge_set(result) if several else self._judge(result)
        if self._graph_only:
            return Overlay({0: on_graph}, notes)
        if not (notes or on_table):  # the answer is something other than a candidate
            return super().overlay(result)
        on_table += self.activity_marks(ItemActivity(self.items, result.activity))
        return Overlay({0: on_table, 1: on_graph}, notes)

    def _row_of(self, value: Value) -> int | None:
        names = self._contests.matrix.names[: self.cells.rows]
        return names.index(value) if is_name(value) and value in names else None

    def _rows_of(self, answer: Value) -> list[int] | None:
        """The candidates of an answer that lists some of them, each once."""
        rows = [self._row_of(name) for name in answer] if isinstance(answer, COLLECTIONS) else [None]
        found = [row for row in rows if row is not None]
        return found if len(set(found)) == len(rows) else None

    def _judge_set(self, result: Result) -> tuple[list[Mark], list[Mark], list[Note]]:
        """For an answer such as the winners. Numbers are candidates only if they are in every fixture."""
        subject, names = self.subject, self._contests.names
        chosen = self._rows_of(result.answered.value) if result.answered else None
        wanted = self._rows_of(subject.expected) if result.passed is False else chosen
        lists = [
            example.expected for example in subject.examples if isinstance(example.expected, COLLECTIONS)
        ]
        distinct = all(len(set(map(brief, answer))) == len(answer) for answer in lists)
        by_name = isinstance(self.matrix.names[0], str) or (
            distinct and not subject.returns(r"scores?\b|counts?\b|number of")
        )
        if (
            chosen is None
            or wanted is None
            or not by_name
            or (set(chosen) == set(wanted) and (result.passed is False or len(chosen) == len(names)))
        ):
            return [], [], []
        on_table: list[Mark] = []
        on_graph: list[Mark] = []
        for row in {*chosen, *wanted}:
            ink = Role.BAD if row not in wanted else Role.ACCENT if result.passed is None else Role.GOOD
            part, at = (*EXPECTED, chosen.index(row)) if row in chosen else EXPECTED, self._points[row]
            on_table.append(frame(self.cells.name_box(row), ink, dashed=row not in chosen))
            if row in chosen:
                on_graph.append(
                    Dot(
                        at,
                        NODE_RADIUS + 3.5,
                        Symbol.RING,
                        ink=ink,
                        name=f"the answer has {names[row]}",
                        part=part,
                    )
                )
            if (row in chosen) != (row in wanted):
                text = "✗ extra" if row in chosen else "○ missing"
                on_graph.append(
                    Label(
                        at,
                        text,
                        (-at[0], -at[1]),
                        NODE_RADIUS + 6,
                        size=9,
                        badge=True,
                        rank=10,
                        ink=Role.BAD,
                        name=text,
                        part=part,
                    )
                )
        notes: list[Note] = [
            [Span(lead, Role.BAD, bold=True), Span(listed(names[row] for row in rows))]
            for lead, these, those in (("Missing: ", wanted, chosen), ("Extra: ", chosen, wanted))
            if (rows := [row for row in these if row not in those])
        ]
        return on_table, on_graph, notes

    def _judge(self, result: Result) -> tuple[list[Mark], list[Mark], list[Note]]:
        """The marks on the table and on the graph, and the notes, for the candidate that a stage returned."""
        contests, cells, names = self._contests, self.cells, self._contests.names
        wanted, needed = self._row_of(self.subject.expected), len(names) - 1
        if not result.answered or (wanted is None and self.subject.expected is not None):
            return [], [], []
        if not isinstance(self.matrix.names[0], str) and self.subject.returns(
            r"(the )?(number of|count|size|total)\b"
        ):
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
            on_graph.append(Dot(self._points[chosen], NODE_RADIUS + 3.5, Symbol.RING, ink=result.ink))
            all_beaten = [Span(": it beats every other")] if chosen == unbeaten and needed else []
            notes.append([Span(f"Returned {names[chosen]}", result.ink, bold=True), *all_beaten])
            blockers = [
                j for j, outcome in contests.outcomes[chosen].items() if outcome is not Contest.WIN and strict
            ]
            for j in (j for j in blockers if j < cells.columns):
                on_table.append(frame(cells.box(chosen, j), Role.BAD, 3))
                lost = contests.outcomes[chosen][j] is Contest.LOSS
                ends = [self._points[j], self._points[chosen]]
                on_graph.append(
                    Line(ends, 2.8, dashed=not lost, arrow=NODE_RADIUS + 4 if lost else None, ink=Role.BAD)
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
            notes.append([Span("Returned None", result.ink, bold=True), Span(": nobody beats every other")])
        if wanted is not None and wanted != chosen:
            on_table.append(frame(cells.row_box(wanted), Role.GOOD, dashed=True))
            on_graph.append(Dot(self._points[wanted], NODE_RADIUS + 3.5, Symbol.RING, ink=Role.GOOD))
            all_beaten = [Span(": it beats every other")] if strict and needed else []
            notes.append([Span(f"Expected {names[wanted]}", Role.GOOD, bold=True), *all_beaten])
        return on_table, on_graph, notes

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        matrix, call = self.matrix, self.subject.call
        cell = next((cell for cell in matrix.values if mark and matrix.part_of(*cell) == mark.part), None)
        if not (mark and mark.part and cell and cell[::-1] in matrix.values):
            return []
        ours, theirs, mirror = matrix.values[cell], matrix.values[cell[::-1]], matrix.part_of(*cell[::-1])
        if theirs is None or ours == theirs:
            return []
        tied = (
            replaced(replaced(call, mirror, 0), mark.part, 0)
            if holds_margins(matrix)
            else replaced(call, mark.part, theirs)
        )
        return [
            InputEdit("Reverse this contest", replaced(replaced(call, mark.part, theirs), mirror, ours)),
            InputEdit("Make it a tie", tied),
        ]
