"""Shapes as they were found in a value, in that value's own numbers."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.parts import brief, is_real

Exact = tuple[Value, Value]  # a point, in the numbers of the input
Axes = tuple[Hashable, Hashable]  # the keys under which a point has its two numbers


class Form(StrEnum):
    """What a shape is."""

    POINT = "point"
    POINTS = "points"
    LINE = "line"
    POLYGON = "polygon"
    BOX = "box"


class Storage(StrEnum):
    """How a value holds a shape, which decides how the shape can be edited."""

    POINTS = "points"  # each vertex is a value of its own
    GEOJSON = "GeoJSON"  # the same, in a geometry that states its type
    NUMBERS = "numbers"  # the coordinates are fields of one row, or separate arguments
    INDICES = "indices"  # it names vertices that another shape holds
    WKT = "WKT"


class Title(NamedTuple):
    """What a shape is called, in the picture and by an answer."""

    text: str = ""  # such as `holes[1]` or `A`
    member: Part | None = None  # the member of a collection that it is, or lies in
    id: Value = None


@dataclass(frozen=True)
class Chain:
    """A run of vertices. One that is not a point is None."""

    part: Part
    points: list[Exact | None]
    title: Title = Title()  # noqa: RUF009
    axes: Axes = (0, 1)
    parts: Sequence[Part] = ()  # of the vertices, where they are not simply the members of `part`
    numbers: Sequence[tuple[Part, Part]] = ()  # of each vertex's x and y, for Storage.NUMBERS
    extras: Sequence[str] = ()  # for each vertex, its fields that are not coordinates

    @property
    def closed(self) -> bool:
        return len(self.points) > 2 and self.points[0] == self.points[-1]

    def vertex_part(self, index: int) -> Part:
        return self.parts[index] if self.parts else (*self.part, index)

    def number_parts(self, index: int) -> tuple[Part, Part]:
        vertex = self.vertex_part(index)
        return self.numbers[index] if self.numbers else ((*vertex, self.axes[0]), (*vertex, self.axes[1]))


@dataclass(frozen=True)
class PlaneShape:
    """One geometry found in a value."""

    form: Form
    part: Part
    chains: tuple[Chain, ...]  # a polygon's exterior and then its holes; otherwise just one
    storage: Storage = Storage.POINTS
    named: bool = False  # the data or the code says that these numbers are coordinates
    latitude_first: bool = False
    left_open: bool = False  # a line where the other fixtures have a closed ring


def drawable(point: Exact) -> bool:
    return all(
        is_real(number) and not (isinstance(number, Decimal) and abs(number.adjusted()) > 400)
        for number in point
    )


def points_of(shapes: Iterable[PlaneShape]) -> list[Exact]:
    """All the vertices that can be drawn."""
    chains = (chain for shape in shapes for chain in shape.chains)
    return [point for chain in chains for point in chain.points if point and drawable(point)]


def coordinates(point: Exact, limit: int = 18) -> str:
    return f"({brief(point[0], limit)}, {brief(point[1], limit)})"
