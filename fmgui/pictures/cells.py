"""Rows and columns of cells that hold text. A character is 1 wide and a row 1 high, and row 0 is on top."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from fmgui.model.fixture import Part
from fmgui.pictures.parts import EXPECTED
from fmgui.pictures.scene import Area, Bounds, Grip, Ink, Line, Mark, Point, Role, Scene, Text, rectangle

_GAP_ACROSS, _GAP_DOWN = 0.1, 0.04


def text_scene(marks: Sequence[Mark], bounds: Bounds, *, message: str = "") -> Scene:
    """A scene measured in characters and lines, which stretches to fill its panel."""
    least = 11 * (bounds[3] - bounds[1]) + 8
    return Scene(
        marks, bounds, geometry=False, message=message, margin=4, largest=12, tallest=26, least=least
    )


def tint(box: Bounds, ink: Ink, opacity: float, name: str = "", part: Part | None = None) -> Area:
    """A filled box. One that shows a part of the input can be typed in."""
    left, bottom, right, top = box
    ring = rectangle(left + _GAP_ACROSS, bottom + _GAP_DOWN, right - _GAP_ACROSS, top - _GAP_DOWN)
    grip = Grip.TYPE if part and part[:1] != EXPECTED else None
    return Area([ring], opacity, ink=ink, name=name, part=part, grip=grip)


def frame(box: Bounds, ink: Ink, width: float = 1.5, *, dashed: bool = False) -> Line:
    return Line(rectangle(*box), width, dashed=dashed, ink=ink)


def middle(box: Bounds) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def words(box: Bounds, text: str, ink: Ink = Role.TEXT, *, bold: bool = False) -> Text:
    """Text in the middle of a box, cut to its width."""
    room = max(1, int(box[2] - box[0] + 0.01))
    return Text(middle(box), text if len(text) <= room else text[: room - 1] + "…", bold=bold, ink=ink)


class Cells:
    """Where the cells are. The columns start at x = 0, and headers go in row -1 and left of the columns."""

    def __init__(
        self, widths: Sequence[float], row_names: Sequence[str], column_names: Sequence[str]
    ) -> None:
        self.rows, self.columns = len(row_names), len(widths)
        self._row_names, self._column_names = row_names, column_names
        self._edges = [0.0, *accumulate(widths)]
        self._margin = 1.0 + max(map(len, row_names), default=0)

    @property
    def bounds(self) -> Bounds:
        return -self._margin, -self.rows, self._edges[-1], 1

    def box(self, row: int, column: int, *, across: int = 1) -> Bounds:
        return self._edges[column], -row - 1, self._edges[column + across], -row

    def row_box(self, row: int) -> Bounds:
        return self.box(row, 0, across=self.columns)

    def name_box(self, row: int) -> Bounds:
        return -self._margin, -row - 1, 0, -row

    def headers(self) -> Iterator[Mark]:
        for row, name in enumerate(self._row_names):
            yield words(self.name_box(row), name, Role.MUTED)
        for column, name in enumerate(self._column_names):
            yield words(self.box(-1, column), name, Role.MUTED)
