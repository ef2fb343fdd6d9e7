"""Any matrix as shaded cells, with the answer on them or, if it is a matrix too, beside them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from fmgui.model.fixture import Part
from fmgui.model.prose import counted, first_few
from fmgui.model.values import Typed, Value, is_stated, show
from fmgui.pictures.cells import Cells, frame, middle, tint, words
from fmgui.pictures.items.activity import ItemActivity, Lane
from fmgui.pictures.items.answers import Agreement, Item, Judgement
from fmgui.pictures.items.chips import Block
from fmgui.pictures.items.picture import ItemPicture, claim_ink, claim_text
from fmgui.pictures.parts import (
    CONTAINERS,
    EXPECTED,
    SEQUENCES,
    brief,
    is_number,
    is_real,
    members,
    name_of,
    value_at,
    written,
)
from fmgui.pictures.picture import InputEdit, Overlay, Picture, Result, Span
from fmgui.pictures.scene import (
    Area,
    Bounds,
    Dot,
    Ink,
    Label,
    Line,
    Mark,
    Point,
    Role,
    Text,
    bounds_around,
)
from fmgui.pictures.slots import has_word
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

LONGEST = 8
MOST_ROWS = 120
MATRIX_WORDS = r"matri[xc]"
_NO_POSITION = (
    r"size|shape|dims?|window|kernel|step|offset|delta|shift|block|tile|range|args|direction|limits?"
)


@dataclass(frozen=True)
class Matrix:
    """Rows of numbers or other plain values, as lists, texts or dicts by name."""

    part: Part
    names: list[Value]  # of the rows: their indices, or a dict's keys
    columns: list[Value]
    values: dict[tuple[int, int], Value]  # by row and column; a ragged matrix lacks some
    keyed: bool  # it is a dict of dicts
    # Where its cells lie, if they are listed one by one and are not in rows. It then lacks none.
    parts: Mapping[tuple[int, int], Part] | None = None

    @property
    def square(self) -> bool:
        return self.names == self.columns

    @property
    def missing(self) -> int:
        """How many cells a ragged matrix lacks. A dict may leave out its diagonal."""
        if self.parts is not None:
            return 0
        spared = sum((i, i) not in self.values for i in range(len(self.names))) if self.keyed else 0
        return len(self.names) * len(self.columns) - len(self.values) - spared

    def part_of(self, row: int, column: int) -> Part:
        if self.parts is not None:
            return self.parts[row, column]
        return (*self.part, self.names[row], self.columns[column])

    def drawn(self) -> Iterator[tuple[int, int]]:
        """The row and column of each cell that is drawn."""
        rows, columns = (range(len(names[:MOST_ROWS])) for names in (self.names, self.columns))
        return ((row, column) for row in rows for column in columns)

    def cells(self, extra: int = 0) -> Cells:
        """With room in each for `extra` more characters than the longest number has."""
        rows, columns = (
            [brief(name, LONGEST) for name in names[:MOST_ROWS]] for names in (self.names, self.columns)
        )
        longest = max((len(written(value, LONGEST)) for value in self.values.values()), default=1)
        width = max(longest + extra, *map(len, columns)) + (1.8 if len(columns) < 6 else 0.6)
        return Cells([width] * len(columns), rows, columns)


def views(subject: Subject) -> dict[str, float]:
    matrix = input_matrix(subject)
    if not matrix:
        return {}
    if isinstance(value_at(subject.call, matrix.part), Typed) and not matrix.keyed:
        return {"Matrix": 0.65}  # an array
    whole = matrix.square and not matrix.missing
    if subject.holds_records(matrix.part) and not whole:
        return {"Matrix": 0.1}
    if subject.mentions(MATRIX_WORDS):
        return {"Matrix": 0.8 if whole else 0.6}
    # With no word for it, only code that reaches cells by two indices makes rows of numbers a matrix.
    indexed = subject.usage.of(*matrix.part, EACH).indices or not subject.usage
    return {"Matrix": 0.15 if not (whole and indexed) else 0.55 if len(matrix.names) > 2 else 0.35}


def draw(subject: Subject, view: str) -> Picture:
    matrix = input_matrix(subject)
    assert matrix
    return MatrixPicture(subject, matrix)


def input_matrix(subject: Subject) -> Matrix | None:
    """Rows that the code takes apart into named fields are records, however square they happen to be."""
    return first_matrix(
        [
            (part, value)
            for part, value in subject.containers
            if not subject.holds_records(part) or subject.mentions(MATRIX_WORDS)
        ]
    )


def first_matrix(containers: Sequence[tuple[Part, Value]]) -> Matrix | None:
    found = (matrix for part, value in containers if (matrix := matrix_at(part, value)))
    return max(found, key=lambda matrix: matrix.square, default=None)


def matrix_at(part: Part, value: Value, *, numeric: bool = True) -> Matrix | None:
    """Unless it must be `numeric`, any plain values will do, and a row may be a text."""
    if not (value and isinstance(value, CONTAINERS)):
        return None
    row_types = dict if isinstance(value, dict) else SEQUENCES if numeric else (*SEQUENCES, str)
    if not all(isinstance(row, row_types) for _, row in members(value)):
        return None
    rows = dict(members(value))
    columns = list(rows) if isinstance(value, dict) else list(range(max(map(len, value))))
    column_of = {name: index for index, name in enumerate(columns)}
    values = {}
    for row, items in enumerate(rows.values()):
        for key, item in members(items):
            plain = (item is None or is_number(item)) if numeric else not isinstance(item, CONTAINERS)
            if key not in column_of or not plain:
                return None
            values[row, column_of[key]] = item
    return Matrix(part, list(rows), columns, values, isinstance(value, dict)) if values else None


class MatrixPicture(ItemPicture):
    """A box for each cell. There is no room for lanes, so the answer and the trace go on the cells."""

    noun = "cell"
    shows_condition = True
    legend = "a stronger tint is a larger number    violet: • read    ◥ condition true    ◿ false"
    how_to_edit = "Double-click a cell to type in it, or click it and press the up and down keys."

    def __init__(self, subject: Subject, matrix: Matrix) -> None:
        self.matrix, self.cells = matrix, matrix.cells(1)
        self._swapped = subject.mentions(r"x, ?y\b|col(umn)?, ?row")
        super().__init__(subject, matrix.part)
        self.problems = list(self._problems())
        self.legend += (
            "" if matrix.square or matrix.missing or not subject.mentions(MATRIX_WORDS) else "    not square"
        )
        marks, bounds = self.input_block()
        boxes = [self.cells.box(*cell) for cell in matrix.drawn() if cell in matrix.values]
        pointers = list(self._pointers())
        marks += [mark for name, cell, _ in pointers for mark in self._pointer_marks(name, cell)]
        self.set_scene(
            marks,
            boxes,
            bounds,
            [matrix.part, *self.drawn_beside(), *(part for *_, parts in pointers for part in parts)],
        )

    def items_of(self, subject: Subject) -> Sequence[Item]:
        value = value_at(subject.call, self.part)
        matrix = self.matrix if subject is self.subject else matrix_at(self.part, value, numeric=False)
        items = []
        for row, column in (cell for cell in matrix.drawn() if cell in matrix.values) if matrix else ():
            part = matrix.part_of(row, column) if matrix else ()
            position = [part[-1], part[-2]] if self._swapped else [part[-2], part[-1]]
            items.append(Item(part, f"[{brief(position[0])}, {brief(position[1])}]", {"position": position}))
        return items

    def drawn_beside(self) -> list[Part]:
        """Other arguments that the picture shows, which then need no caption."""
        return []

    def input_block(self) -> Block:
        shade = self.shading()
        marks = list(self.cells.headers())
        for row, column in self.matrix.drawn():
            box = self.cells.box(row, column)
            if (row, column) not in self.matrix.values:
                marks += missing_cell(box)
                continue
            value, part = self.matrix.values[row, column], self.matrix.part_of(row, column)
            # A character cannot be typed over by itself, so its cell stands for its row.
            typed = part[:-1] if isinstance(value_at(self.subject.call, part[:-1]), str) else part
            marks.append(tint(box, *shade(value), f"{show(value, 60)}\n{name_of(part)}", typed))
            marks.append(words(box, written(value, LONGEST)))
        return Block(marks, self.cells.bounds)

    def shading(self) -> Callable[[Value], tuple[Ink, float]]:
        """The ink and opacity of a cell, by its value."""
        levels = sorted({value for value in self.matrix.values.values() if is_real(value)}, key=Fraction)
        shades = {value: 0.05 + 0.3 * round(8 * rank / len(levels)) / 8 for rank, value in enumerate(levels)}
        return lambda value: (Role.ACCENT, shades[value]) if is_real(value) else (Role.MUTED, 0.08)

    def _problems(self) -> Iterator[str]:
        matrix = self.matrix
        if matrix.missing and self.subject.mentions(MATRIX_WORDS):
            yield f"The matrix is ragged: {counted(matrix.missing, 'cell')} missing, marked ∅."
        elif not matrix.square and self.subject.mentions("square matri"):
            yield f"The matrix is not square: {len(matrix.names)} × {len(matrix.columns)}."
        if odd := sum(value != value for value in matrix.values.values() if isinstance(value, float)):
            yield f"NaN in {counted(odd, 'cell')}: it is neither more nor less than anything."
        if max(len(matrix.names), len(matrix.columns)) > MOST_ROWS:
            size = f"{len(matrix.names):,} × {len(matrix.columns):,}"
            yield f"Only the first {MOST_ROWS} rows and columns of {size} are drawn."

    def _pointers(self) -> Iterator[tuple[str, tuple[int, int], list[Part]]]:
        """The cells that other arguments point at, such as a start, with those arguments' names and parts."""
        beside = self.subject.arguments_beside([self.part])
        pairs = [
            (argument.name, argument.value, [argument.part])
            for argument in beside
            if not has_word(argument.name, _NO_POSITION)
        ]
        pairs = [
            (name, value[::-1] if self._swapped else value, parts)
            for name, value, parts in pairs
            if isinstance(value, SEQUENCES)
        ]
        for a, b in pairwise(beside):
            if re.fullmatch(r"(\w*)r(ow)?(\d?),\1c(ol|olumn)?\3", name := f"{a.name},{b.name}"):
                pairs.append((name, [a.value, b.value], [a.part, b.part]))
        for name, value, parts in pairs:
            if (
                all(type(index) is int and index < MOST_ROWS for index in value)
                and tuple(value) in self.matrix.values
            ):
                yield name, tuple(value), parts

    def _pointer_marks(self, name: str, cell: tuple[int, int]) -> list[Mark]:
        box = self.cells.box(*cell)
        badge = Label((middle(box)[0], box[3]), name[:9], size=8, badge=True, rank=6, ink=Role.WARN)
        return [frame(box, Role.WARN, 1.2), badge]

    def lanes_block(self, lanes: Sequence[Lane]) -> Block:
        return Block([], self.bounds)

    def claim_marks(self, judgement: Judgement, result: Result) -> Iterator[Mark]:
        """The picked cells are joined by a line where they make a path."""
        yield from super().claim_marks(judgement, result)
        picked = [
            middle(self.boxes[index])
            for index, claim in judgement.claims.items()
            if claim.status is not Agreement.MISSING
        ]
        width = self.boxes[0][2] - self.boxes[0][0] if self.boxes else 0
        steps = [(abs(a[0] - b[0]) / width, abs(a[1] - b[1])) for a, b in pairwise(picked)]
        # A few cells that are merely listed "in order" are often neighbours by chance.
        words = "path|route|visit|walk" + ("|order|pass" if len(steps) > 3 else "")
        if steps and self.subject.returns(words) and max(map(max, steps)) < 1.01:
            yield Line(picked, 2.5, 0.45, arrow=4, ink=result.ink)
        for index, claim in judgement.claims.items():
            if claim.status is not Agreement.RIGHT:
                left, bottom, _, top = self.boxes[index]
                yield Text(
                    (left + 0.1, (bottom + top) / 2), claim_text(claim)[0], 0, ink=claim_ink(claim, result)
                )

    def activity_marks(self, activity: ItemActivity) -> Iterator[Mark]:
        """A corner on each cell that the condition was about, solid if it held, and a dot on others read."""
        yield from super().activity_marks(activity)
        truths = activity.truths()
        for index, held in ((index, held) for index, both in truths.items() for held in both):
            left, bottom, right, top = self.boxes[index]
            # The two answers have a corner each, since one cell can get both.
            x, y, rise = right - 0.2, (top - 0.08 if held else bottom + 0.08), (-0.36 if held else 0.36)
            corner = [(x, y), (x - min(1.2, (right - left) / 4), y), (x, y + rise), (x, y)]
            yield Area([corner], 0.8, ink=Role.ACTIVE) if held else Line(corner, 1, ink=Role.ACTIVE)
        for index in activity.visited if len(activity.visited) < len(self.boxes) else ():
            if index not in truths:
                left, bottom, _, _ = self.boxes[index]
                yield Dot(
                    (left + 0.55, bottom + 0.22), 2, room=0.9, ink=Role.ACTIVE, name="read by this stage"
                )

    def overlay(self, result: Result) -> Overlay:
        overlay = super().overlay(result)
        wrong = self._wrong_cells(result)
        lead = Span(f"{counted(len(wrong), 'wrong cell')}: ", Role.BAD, bold=True)
        return (
            replace(overlay, notes=[[lead, Span(first_few(list(wrong.values()), 2, "; "))]])
            if wrong
            else overlay
        )

    def _answer_matrices(self, result: Result) -> tuple[Matrix, Matrix] | None:
        """The answer and what it should be, if they are matrices of one size."""
        if not result.answered or self.reading:
            return None
        compared = result.passed is False and is_stated(self.subject.expected)
        wanted = self.subject.expected if compared else result.answered.value
        got, right = (matrix_at((), answer, numeric=False) for answer in (result.answered.value, wanted))
        alike = got and right and got.values.keys() == right.values.keys() and got.names == right.names
        return (got, right) if got and right and alike and len(got.names) + len(got.columns) > 1 else None

    def _wrong_cells(self, result: Result) -> dict[tuple[int, int], str]:
        """Each with what is wrong with it, in words."""
        if not (matrices := self._answer_matrices(result)) or result.passed is not False:
            return {}
        got, right = matrices
        wrong = {}
        for (row, column), value in got.values.items():
            if not self.subject.comparison.matches(value, wanted := right.values[row, column]):
                where = f"[{brief(got.names[row])}][{brief(got.columns[column])}]"
                wrong[row, column] = f"{where} is {brief(value)}, not {brief(wanted)}"
        return wrong

    def answer_block(self, result: Result, under: Bounds) -> Block:
        """A matrix goes to the right of the input, with the cells that differ from the input in bold."""
        matrices, wrong = (
            self._answer_matrices(result),
            self._wrong_cells(result),
        )
        if not matrices or (result.passed is False and is_stated(self.subject.expected) and not wrong):
            return super().answer_block(result, under)
        got, right = matrices
        cells = max((got.cells(1), right.cells(1)), key=lambda cells: cells.bounds[2])
        beside = cells.bounds[2] + under[2] - under[0] < 12 * cells.rows
        across, up = (under[2] + 2, 0.0) if beside else (0.0, under[1] - 1.2)
        marks: list[Mark] = [Text((across, up + 0.5), "answer", 0, ink=Role.MUTED)]
        same_size = got.values.keys() == self.matrix.values.keys()
        for cell in (cell for cell in got.drawn() if cell in got.values):
            left, bottom, end, top = cells.box(*cell)
            box, value = (left + across, bottom + up, end + across, top + up), got.values[cell]
            text = written(value, LONGEST)
            if cell in wrong:
                marks += [
                    tint(box, Role.BAD, 0.2, wrong[cell], (*EXPECTED, *got.part_of(*cell))),
                    frame(box, Role.BAD),
                    words(box, f"✗{text}", Role.BAD, bold=True),
                ]
            else:
                changed = same_size and show(value) != show(self.matrix.values[cell])
                marks.append(
                    tint(
                        box,
                        result.ink if changed and result.passed else Role.MUTED,
                        0.25 if changed else 0.08,
                        show(value, 60),
                        (*EXPECTED, *got.part_of(*cell)),
                    )
                )
                marks.append(words(box, text, bold=changed))
        return Block(
            marks, bounds_around(under, (across, up - cells.rows, across + max(cells.bounds[2], 6), up))
        )

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        row = mark.part[: len(self.part) + 1] if mark and mark.part else ()
        return self.list_edits(row, "row") if row[:-1] == self.part else []


def missing_cell(box: Bounds) -> list[Mark]:
    return [frame(box, Role.WARN, 1, dashed=True), words(box, "∅", Role.WARN)]
