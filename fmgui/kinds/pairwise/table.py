"""A table of cells with row 0 on top, and text that gives way as the cells get small."""

import math
from collections.abc import Iterable, Iterator, Sequence

from fmgui.kinds.parts import brief
from fmgui.kinds.scene import Area, Bounds, Grip, Ink, Label, Line, Mark, Point, Role, Scene, rectangle
from fmgui.model.fixture import Part
from fmgui.model.values import Value

# About how wide a digit is, as a share of the size of the type.
_DIGIT = 0.68
_GAP = 0.035


class Table:
    """Rows are 1 high, and columns are as wide as `characters` need."""

    def __init__(self, rows: int, columns: int, characters: int, names: Iterable[Value] = ()) -> None:
        self.rows, self.columns = rows, columns
        self._characters = characters
        # A small table has width to spare, and a large one needs its height.
        roomy = min(3.0, max(1.0, 0.42 * characters) + 1.0)
        self._width = roomy if columns < 6 else max(1.5 if columns == 6 else 1.15, 0.36 * characters)
        self._margin = 0.5 + 0.36 * max((len(brief(name, 8)) for name in names), default=1)

    def box(self, row: int, column: int, *, across: int = 1, inset: float = _GAP) -> Bounds:
        left = column * self._width
        return left + inset, -row - 1 + inset, left + across * self._width - inset, -row - inset

    def middle(self, row: float, column: float) -> Point:
        return (column + 0.5) * self._width, -row - 0.5

    def cell(
        self, row: int, column: int, ink: Ink, opacity: float, name: str = "", part: Part | None = None
    ) -> Area:
        grip = Grip.TYPE if part and part[0] is not None else None
        return Area([rectangle(*self.box(row, column))], opacity, ink=ink, name=name, part=part, grip=grip)

    def frame(
        self, row: int, column: int, ink: Ink, width: float, *, across: int = 1, dashed: bool = False
    ) -> Line:
        return Line(rectangle(*self.box(row, column, across=across, inset=0)), width, dashed=dashed, ink=ink)

    def text(
        self, row: int, column: int, text: str, ink: Ink = Role.TEXT, *, sign: str = "", bold: bool = False
    ) -> Iterator[Label]:
        """With its sign where there is room, then without, then the sign alone. All cells change together."""
        wide = max(self._characters, len(text))
        signed = f"{sign}\u2009{text}".strip(), wide + 2 * bool(sign)
        until = math.inf
        for words, length, size in (
            (*signed, 12),
            (*signed, 10),
            (text, wide, 10),
            (text, wide, 8),
            (sign, 1, 8),
        ):
            scale = max((length * size * _DIGIT + 2) / self._width, size * 1.35 if size > 10 else size + 0.5)
            if words and scale < until:
                zoom = (scale, until)
                yield Label(self.middle(row, column), words, bold=bold, size=size, rank=2, zoom=zoom, ink=ink)
                until = scale

    def headers(self, rows: Sequence[Value], columns: Sequence[Value]) -> Iterator[Mark]:
        for row, name in enumerate(rows):
            yield self.row_header(row, name, Role.MUTED)
        for column, name in enumerate(columns):
            yield Label(self.middle(-0.9, column), brief(name, 8), rank=1, ink=Role.MUTED)

    def row_header(self, row: int, name: Value, ink: Ink, *, badge: bool = False) -> Label:
        at = -self._margin / 2, -row - 0.5
        return Label(at, brief(name, 8), badge=badge, rank=6 if badge else 1, ink=ink)

    def scene(self, marks: Sequence[Mark], *, extra: float = 0, title: str = "") -> Scene:
        """`extra` more columns' width is kept free on the right."""
        right = (self.columns + extra) * self._width
        heading = [Label((right / 2, 1.15), title, rank=3, ink=Role.MUTED)] if title else []
        bounds = -self._margin, -self.rows, right, 1.5 if title else 0.8
        return Scene(
            [*marks, *heading], bounds, margin=4, largest=36, least=13 * (self.rows + 1 + bool(title)) + 8
        )
