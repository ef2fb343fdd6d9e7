"""Shapes as vertices that can be drawn and numbered edges, and what is degenerate about them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.prose import counted
from fmgui.model.values import Value
from fmgui.pictures.parts import listed, name_of
from fmgui.pictures.scene import Point
from fmgui.pictures.shapes.frame import Frame
from fmgui.pictures.shapes.geometry import Chain, Exact, Form, PlaneShape, Storage


class Vertex(NamedTuple):
    """A point of the input, with where it is drawn."""

    part: Part
    at: Point
    exact: Exact
    planar: Exact  # `at`, but exact
    position: int  # in its chain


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
        return self.chain.title.text or name_of(self.chain.part)

    @property
    def corners(self) -> list[Vertex]:
        """The vertices, without the last where it only closes the ring."""
        closes = self.chain.closed and self.shape.form is not Form.POINTS
        return self.vertices[:-1] if closes else self.vertices


def outlines_of(shapes: Sequence[PlaneShape], frame: Frame) -> list[Outline]:
    outlines = []
    count = 0
    for shape in shapes:
        for chain in shape.chains:
            vertices = [
                Vertex(chain.vertex_part(index), at, point, frame.planar(point), index)
                for index, point in enumerate(chain.points)
                if point and (at := frame.point(point))
            ]
            joined = [] if shape.form in (Form.POINT, Form.POINTS) else pairwise(vertices)
            edges = [Edge(count + index, start, end) for index, (start, end) in enumerate(joined)]
            if shape.form is Form.POLYGON and len(vertices) > 2 and vertices[0].exact != vertices[-1].exact:
                edges.append(
                    Edge(count + len(edges), vertices[-1], vertices[0], shape.storage is not Storage.INDICES)
                )
            count += len(edges)
            outlines.append(Outline(shape, chain, vertices, edges))
    return outlines


def problems_of(outlines: Sequence[Outline], *, must_close: bool) -> Iterator[str]:
    """What is wrong with the shapes. Many programs leave a ring's last edge out, unless it `must_close`."""
    rings = [outline for outline in outlines if outline.shape.form is Form.POLYGON]
    unclosed = [ring for ring in rings if must_close and ring.edges and ring.edges[-1].implied]
    unclosed += [outline for outline in outlines if outline.shape.left_open]
    lost = sum(len(outline.chain.points) - len(outline.vertices) for outline in outlines)
    if lost:
        yield f"Left out: {counted(lost, 'point')} with a coordinate that is not a finite number."
    for words, found in (
        ("Empty", [ring for ring in rings if not ring.chain.points]),
        ("Collapsed to a line or point", [ring for ring in rings if ring.vertices and _collapsed(ring)]),
        ("Not closed", unclosed),
    ):
        if found:
            yield f"{words}: {listed((ring.name for ring in found), 2)}."
    numbers = (
        coordinate for outline in outlines for vertex in outline.vertices for coordinate in vertex.exact
    )
    if any(isinstance(number, int) and abs(number) > 2**53 for number in numbers):
        yield "Coordinates pass 2^53, where floats skip integers."


def _collapsed(ring: Outline) -> bool:
    first = ring.vertices[0].exact
    second = next((vertex.exact for vertex in ring.vertices if vertex.exact != first), first)
    return not any(exact_side_of(first, second, vertex.exact) for vertex in ring.vertices)


def side_of(a: Exact, b: Exact, c: Exact) -> Value:
    """Positive where `c` is to the left of the line from `a` to `b`, and zero where it is on it."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def exact_side_of(*points: Exact) -> Value:
    return side_of(*((Fraction(x), Fraction(y)) for x, y in points))
