"""The picture of a matrix: head-to-head counts with their beats-graph, or plain shaded cells."""

from fmgui.kinds.pairwise import grids
from fmgui.kinds.pairwise.ballots import BallotPicture
from fmgui.kinds.pairwise.contests import Contests
from fmgui.kinds.pairwise.recognise import BALLOTS, BEATS, MATRIX, find_ballots, first_matrix
from fmgui.kinds.parts import listed, replaced, value_at
from fmgui.kinds.picture import Edit, Note, Overlay, Picture, Result
from fmgui.kinds.scene import Mark, Point, Scene
from fmgui.kinds.subject import Subject
from fmgui.model.fixture import Call


def draw(subject: Subject, view: str) -> Picture:
    return BallotPicture(subject, find_ballots(subject)) if view == BALLOTS else MatrixPicture(subject, view)


class MatrixPicture(Picture):
    activity_sign = "◥"

    def __init__(self, subject: Subject, view: str) -> None:
        super().__init__(subject)
        self._matrix = matrix = first_matrix(subject.places)
        self._answer = None if view == BEATS else grids.MatrixAnswer.of(subject)
        self._contests = Contests(matrix) if matrix and view != MATRIX else None
        scenes: dict[str, Scene] = {"answer": self._answer.scene} if self._answer else {}
        title = "input" if self._answer else ""
        if self._contests:
            self._table = self._contests.table
            if view != BEATS:
                scenes["table"] = self._contests.table_scene(title)
            if not self._answer:
                scenes["graph"] = self._contests.graph_scene()
            cycle = self._contests.in_cycles
            self.legend = (
                "→ beats    = tie" if view == BEATS else "▲ the row beats the column    = tie    ▽ loses"
            )
            self.legend += f"    ↻ cycle among {listed(cycle)}" if cycle else ""
        elif matrix := matrix or (None if self._answer else first_matrix(subject.result_places)):
            self._table = grids.table_for(matrix)
            scenes["table"] = self._table.scene(list(grids.shaded(matrix, self._table)), title=title)
            self.legend = "row 0 on top    a stronger tint is a larger number"
        self._places = {name: place for place, name in enumerate(scenes)}
        self.scenes = list(scenes.values())
        if self._matrix and "table" in scenes:
            self.how_to_edit = (
                "Double-click a cell to type in it, or click it and press the up and down keys."
            )
        self.problems = list(grids.problems_of(matrix)) if matrix else []

    def overlay(self, result: Result) -> Overlay:
        marks: dict[str, list[Mark]] = {"table": [], "graph": [], "answer": []}
        notes: list[Note] = []
        if self._answer:
            marks["answer"], notes = self._answer.overlay(result)
        elif self._contests:
            marks["table"], marks["graph"], notes = self._contests.judge(result, self.subject.expected)
        if self._matrix:
            marks["table"] += grids.lit_cells(self._matrix, self._table, result)
        return Overlay({place: marks[name] for name, place in self._places.items()}, notes)

    def nudged(self, mark: Mark, right: int, up: int) -> Call | None:
        if not (mark.part and up and grids.usable(value := value_at(self.subject.call, mark.part))):
            return None
        return self.retyped(mark.part, value + up)

    def edits(self, mark: Mark | None, at: Point) -> list[Edit]:
        matrix, call = self._matrix, self.subject.call
        if not (matrix and mark and mark.part and self._contests):
            return []
        *holder, row, column = mark.part
        mirror = (*holder, column, row)
        ours, theirs = value_at(call, mark.part), value_at(call, mirror)
        if row == column or theirs is None or ours == theirs:
            return []
        return [
            Edit("Reverse this contest", replaced(replaced(call, mark.part, theirs), mirror, ours)),
            Edit("Make it a tie", replaced(call, mark.part, theirs)),
        ]
