"""Shapes as vertices that can be drawn and numbered edges, and what is degenerate about them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.prose import counted
from fmgui.model.values import Value
from fmgui.pictures.parts import brief, listed, name_of
from fmgui.pictures.scene import Point, between
from fmgui.pictures.shapes.recognise import Chain, Exact, Form, PlaneShape, drawable

_MOST_COMPARISONS = 200_000
# Floats keep about 15 digits, and the painter wants several of them for itself.
_ROOMY = 10**9
_FAR = 1e15


@dataclass(frozen=True)
class Frame:
    """Turns exact coordinates, however large or close, into floats: (value - origin) / 10**power."""

    origin: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))
    power: int = 0

    @property
    def plain(self) -> bool:
        return not (self.power or any(self.origin))

    def point(self, point: Exact | None) -> Point | None:
        """None for what cannot be drawn: NaN, infinity, or a result far off the map."""
        if not (point and drawable(point)):
            return None
        try:
            if self.plain:
                x, y = float(point[0]), float(point[1])
            else:
                x, y = (float((Fraction(point[i]) - self.origin[i]) / self._unit) for i in (0, 1))
        except OverflowError:
            return None
        return (x, y) if max(abs(x), abs(y)) < _FAR else None

    def value(self, at: Point) -> tuple[Fraction, Fraction]:
        return Fraction(at[0]) * self._unit + self.origin[0], Fraction(at[1]) * self._unit + self.origin[1]

    def describe(self) -> str:
        if self.plain:
            return ""
        x, y = (
            brief(int(number) if number.denominator == 1 else float(number), 24) for number in self.origin
        )
        start = f" from ({x}, {y})" if any(self.origin) else ""
        return f"The axes count{start}" + (f" in units of 1e{self.power}." if self.power else ".")

    @property
    def _unit(self) -> Fraction:
        return Fraction(10) ** self.power


def magnitude(number: Fraction) -> int:
    """The power of ten just below `number`."""
    return math.floor(math.log10(number.numerator) - math.log10(number.denominator)) if number > 0 else 0


def frame_for(points: Sequence[Exact]) -> tuple[Frame, Fraction]:
    """A frame that suits `points`, and their extent."""
    if not points:
        return Frame(), Fraction(0)
    lows, highs = ([Fraction(pick(axis)) for axis in zip(*points, strict=True)] for pick in (min, max))
    extent = max(highs[0] - lows[0], highs[1] - lows[1])
    # A round origin stays put while a vertex is dragged.
    step = Fraction(10) ** (magnitude(extent) + 2)
    x, y = (low // step * step if abs(low) > (extent or 1) * _ROOMY / 1000 else Fraction(0) for low in lows)
    power = 0 if not extent or Fraction(1, 10**5) < extent < _ROOMY else magnitude(extent)
    return Frame((x, y), power), extent


class Vertex(NamedTuple):
    """A point of the input, with where it is drawn."""

    part: Part
    at: Point
    exact: Exact


class Edge(NamedTuple):
    """A side of a ring or line, numbered in the order of the input."""

    number: int
    start: Vertex
    end: Vertex
    implied: bool = False  # closes a ring that the data leaves open


class Outline(NamedTuple):
    """One ring, line or set of points of a shape, ready to draw."""

    shape: PlaneShape
    chain: Chain
    vertices: list[Vertex]
    edges: list[Edge]

    @property
    def points(self) -> list[Point]:
        return [vertex.at for vertex in self.vertices]

    @property
    def name(self) -> str:
        return name_of(self.chain.part)


def coordinates(point: Exact, limit: int = 12) -> str:
    return f"({brief(point[0], limit)}, {brief(point[1], limit)})"


def outlines_of(shapes: Sequence[PlaneShape], frame: Frame) -> list[Outline]:
    outlines = []
    count = 0
    for shape in shapes:
        for chain in shape.chains:
            vertices = [
                Vertex(shape.vertex_part(chain, index), at, point)
                for index, point in enumerate(chain.points)
                if point and (at := frame.point(point))
            ]
            joined = [] if shape.form in (Form.POINT, Form.POINTS) else pairwise(vertices)
            edges = [Edge(count + index, start, end) for index, (start, end) in enumerate(joined)]
            if shape.form is Form.POLYGON and len(vertices) > 2 and vertices[0].exact != vertices[-1].exact:
                edges.append(Edge(count + len(edges), vertices[-1], vertices[0], implied=True))
            count += len(edges)
            outlines.append(Outline(shape, chain, vertices, edges))
    return outlines


def problems_of(outlines: Sequence[Outline], *, must_close: bool) -> Iterator[str]:
    """What is wrong with the shapes. Many programs leave a ring's last edge out, unless it `must_close`."""
    rings = [outline for outline in outlines if outline.shape.form is Form.POLYGON]
    unclosed = [ring for ring in rings if must_close and ring.edges and ring.edges[-1].implied]
    lost = sum(len(outline.chain.points) - len(outline.vertices) for outline in outlines)
    if lost:
        yield f"Left out: {counted(lost, 'point')} with a coordinate that is not a finite number."
    for words, found in (
        ("Empty", [ring for ring in rings if not ring.chain.points]),
        ("Collapsed to a line or point", [ring for ring in rings if ring.vertices and _collapsed(ring)]),
        ("Not closed, so the dashed edge is implied", unclosed),
    ):
        if found:
            yield f"{words}: ring {listed((ring.name for ring in found), 2)}."
    numbers = (
        coordinate for outline in outlines for vertex in outline.vertices for coordinate in vertex.exact
    )
    if any(isinstance(number, int) and abs(number) > 2**53 for number in numbers):
        yield "Coordinates pass 2^53, where floats skip integers."


def _collapsed(ring: Outline) -> bool:
    first = ring.vertices[0].exact
    second = next((vertex.exact for vertex in ring.vertices if vertex.exact != first), first)
    return not any(_exact_turn(first, second, vertex.exact) for vertex in ring.vertices)


def _turn(a: Exact, b: Exact, c: Exact) -> Value:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _exact_turn(*points: Exact) -> Value:
    return _turn(*((Fraction(x), Fraction(y)) for x, y in points))


def crossings_of(edges: Sequence[Edge]) -> Iterator[tuple[Point, Edge, Edge]]:
    """Where two edges properly cross, by a sweep from the left that gives up on a hopeless tangle."""
    open_edges: list[tuple[float, Edge]] = []
    comparisons = 0
    for edge in sorted(edges, key=lambda edge: min(edge.start.at[0], edge.end.at[0])):
        a, b = edge.start.at, edge.end.at
        open_edges = [entry for entry in open_edges if entry[0] >= min(a[0], b[0])]
        comparisons += len(open_edges)
        if comparisons > _MOST_COMPARISONS:
            return
        for _, other in open_edges:
            c, d = other.start.at, other.end.at
            before, after = _turn(c, d, a), _turn(c, d, b)
            if before * after < 0 and _splits(edge, other) and _splits(other, edge):
                yield between(a, b, before / (before - after)), other, edge
        open_edges.append((max(a[0], b[0]), edge))


def _splits(edge: Edge, other: Edge) -> bool:
    """The ends of `other` lie on opposite sides of `edge`: in floats first, as that is quick."""
    ends = other.start, other.end
    first, second = (_turn(edge.start.at, edge.end.at, end.at) for end in ends)
    if first * second >= 0:
        return False
    first, second = (_exact_turn(edge.start.exact, edge.end.exact, end.exact) for end in ends)
    return bool(first * second < 0)
