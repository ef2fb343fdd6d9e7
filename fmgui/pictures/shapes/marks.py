"""The marks for shapes: as input, as an answer, and as a stage's trace touched them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from fmgui.model.prose import counted
from fmgui.pictures.parts import listed, name_of
from fmgui.pictures.picture import Note, Result, Span
from fmgui.pictures.scene import (
    Area,
    Bounds,
    Dot,
    Grip,
    Ink,
    Label,
    Line,
    Mark,
    Point,
    Role,
    Symbol,
    between,
    signed_area,
)
from fmgui.pictures.shapes.outline import Edge, Outline, Vertex, coordinates
from fmgui.pictures.shapes.recognise import Form

_FILLED = (Form.POLYGON, Form.BOX)
# How long an edge must be on screen to earn its number, and its ends their coordinates.
_NUMBER_PIXELS, _COORDINATE_PIXELS = 26, 150


def input_marks(outlines: Sequence[Outline]) -> Iterator[Mark]:
    shapes = [list(group) for _, group in groupby(outlines, lambda outline: outline.shape.part)]
    drawn = 0
    for group in shapes:
        shape = group[0].shape
        if shape.form is Form.POINT:
            yield from (mark for vertex in group[0].vertices for mark in _lone_point(vertex, len(shapes)))
            continue
        holes = f" with {counted(len(group) - 1, 'hole')}" if group[1:] else ""
        if shape.form in _FILLED:
            name = f"{shape.form}{holes}\n{name_of(shape.part)}"
            yield Area([outline.points for outline in group], 0.12, ink=drawn, name=name, part=shape.part)
        for outline in group:
            yield from _edges(outline, drawn)
            yield from _vertices(outline, drawn)
        drawn += 1


def _lone_point(vertex: Vertex, shape_count: int) -> Iterator[Mark]:
    name = f"point {coordinates(vertex.exact, 40)}\n{name_of(vertex.part)}"
    yield Dot(vertex.at, 5, Symbol.DIAMOND, name=name, part=vertex.part, grip=Grip.MOVE)
    yield Label(vertex.at, coordinates(vertex.exact), (-0.3, 1), 7, bold=shape_count < 6, rank=5)


def outward(outline: Outline) -> int:
    """The side of its edges on which labels go: outside an exterior, and inside a hole."""
    return 1 if signed_area(outline.points) >= 0 else -1


def edge_label(edge: Edge, side: int) -> Label | None:
    (ax, ay), (bx, by) = edge.start.at, edge.end.at
    length = math.hypot(bx - ax, by - ay)
    if not length:
        return None
    return Label(
        between(edge.start.at, edge.end.at),
        f"e{edge.number}",
        (side * (by - ay), side * (ax - bx)),
        gap=3,
        rank=1,
        zoom=(_NUMBER_PIXELS / length, math.inf),
        ink=Role.MUTED,
    )


def _edges(outline: Outline, ink: Ink) -> Iterator[Mark]:
    side = outward(outline)
    for edge in outline.edges:
        ends = f"{coordinates(edge.start.exact, 24)} → {coordinates(edge.end.exact, 24)}"
        name = f"edge e{edge.number}{', implied' if edge.implied else ''}: {ends}\n{outline.name}"
        yield Line(
            [edge.start.at, edge.end.at], dashed=edge.implied, ink=ink, name=name, part=edge.start.part
        )
        if label := edge_label(edge, side):
            yield label


def _vertices(outline: Outline, ink: Ink) -> Iterator[Mark]:
    vertices = outline.vertices[:-1] if outline.chain.closed else outline.vertices
    points = [vertex.at for vertex in vertices]
    loose = outline.shape.form is Form.POINTS
    grip = None if outline.shape.form is Form.BOX else Grip.MOVE
    for index, vertex in enumerate(vertices):
        before, after = points[index - 1], points[(index + 1) % len(points)]
        room = max(math.dist(before, vertex.at), math.dist(after, vertex.at))
        room = room if room and not loose else math.inf
        name = f"{'point' if loose else 'vertex'} {coordinates(vertex.exact, 40)}\n{name_of(vertex.part)}"
        yield Dot(
            vertex.at, 3.5 if loose else 2.8, room=room, ink=ink, name=name, part=vertex.part, grip=grip
        )
        middle = between(before, after)
        away = (vertex.at[0] - middle[0], vertex.at[1] - middle[1])
        zoom = (_COORDINATE_PIXELS / room, math.inf)
        text = coordinates(vertex.exact)
        yield Label(vertex.at, text, away if any(away) else (0, 1), 5, zoom=zoom, ink=Role.MUTED)


def answer_marks(outlines: Sequence[Outline], ink: Ink, title: str, *, dashed: bool) -> Iterator[Mark]:
    """The expected shape is dashed with open vertices, and the actual one solid."""
    for _, group in groupby(outlines, lambda outline: outline.shape.part):
        rings = list(group)
        if rings[0].shape.form in _FILLED and not dashed:
            yield Area([ring.points for ring in rings], 0.2, ink=ink, name=title)
    for outline in outlines:
        if outline.edges:
            points: list[Point] = [outline.edges[0].start.at, *(edge.end.at for edge in outline.edges)]
            yield Line(points, 2, dashed=dashed, ink=ink, name=title)
        room = max((math.dist(edge.start.at, edge.end.at) for edge in outline.edges), default=0) or math.inf
        for vertex in outline.vertices:
            name = f"{title}: {coordinates(vertex.exact, 40)}"
            symbol = Symbol.RING if dashed else Symbol.DISC
            yield Dot(vertex.at, 6 if dashed else 3, symbol, room=room, ink=ink, name=name)


class EdgeActivity:
    """The edges that a stage's trace touched, and where they meet the ray from the point."""

    def __init__(self, outlines: Sequence[Outline], result: Result) -> None:
        self._activity = result.activity
        self._outlines = outlines
        self.acted: Counter[Edge] = Counter()
        self.held: set[Edge] = set()
        self._lone: set[Vertex] = set()
        starting = {edge.start.part: edge for outline in outlines for edge in outline.edges}
        vertices = {vertex.part: vertex for outline in outlines for vertex in outline.vertices}
        for parts, acted in result.touches():
            edges = [starting[part] for part in parts if part in starting]
            edges = [edge for edge in edges if edge.end.part in parts and edge.end.part != edge.start.part]
            if acted:
                self.acted.update(edges)
            self.held.update(edges)
            if acted and not edges:
                self._lone.update(vertices[part] for part in parts if part in vertices)

    def marks(self) -> Iterator[Mark]:
        for outline in self._outlines if self.held else ():
            side = outward(outline)
            for edge in filter(self.held.__contains__, outline.edges):
                ends = [edge.start.at, edge.end.at]
                if edge not in self.acted:
                    yield Line(ends, 6, 0.22, ink=Role.ACTIVE)
                    continue
                yield Line(ends, 3.5, ink=Role.ACTIVE)
                if label := edge_label(edge, side):
                    label.ink, label.bold, label.rank, label.gap = Role.ACTIVE, True, 4, 4
                    yield label
        for vertex in self._lone:
            yield Dot(vertex.at, 7, Symbol.RING, ink=Role.ACTIVE)

    def ray(self, origin: Vertex, bounds: Bounds) -> Iterator[Mark]:
        """It points right, unless every crossing that the stage counted lies to the left."""
        # A step that merely holds an edge has not counted it.
        crossings = {} if self._activity and self._activity.stepping else self._crossings(origin)
        leftward = bool(crossings) and all(x < origin.at[0] for x, _ in crossings)
        end = bounds[0 if leftward else 2], origin.at[1]
        yield Line([origin.at, end], 1.2, dashed=True, arrow=0, name=f"ray from {coordinates(origin.exact)}")
        for at, edges in crossings.items():
            names = listed(f"e{edge.number}" for edge in edges)
            yield Dot(at, 4.5, ink=Role.ACTIVE, name=f"the ray meets {names}")
            if len(edges) > 1:
                yield Dot(at, 7.5, Symbol.RING, ink=Role.ACTIVE)
                yield Label(at, f"×{len(edges)}", (0.4, 1), 8, badge=True, rank=9, ink=Role.ACTIVE)

    def notes(self, origin: Vertex | None) -> list[Note]:
        activity = self._activity
        edges = sorted(self.acted.elements())
        names = listed((f"e{edge.number}" for edge in sorted(self.acted)), 4)
        if activity and activity.stepping:
            at = listed((f"e{edge.number}" for edge in sorted(self.held)), 4)
            return [[Span(f"At edge {at}", Role.ACTIVE, bold=True)]] if at else []
        if not (activity and activity.conditional) or (self._lone and not edges):
            return []
        crossings = self._crossings(origin) if origin else {}
        on_ray = origin is not None and sum(map(len, crossings.values())) == len(edges)
        lead = f"{'Counted' if on_ray else 'Acted on'} {counted(len(edges), 'edge') if edges else 'no edge'}"
        detail = f": {names}" if edges else ""
        if len(crossings) == 1 and on_ray:
            [at_point] = crossings
            corner = next((end for end in (edges[0].start, edges[0].end) if end.at == at_point), None)
            detail = f" at {coordinates(corner.exact)}" if corner else detail
        detail += ", so far" if activity.cut else ""
        return [[Span(lead, Role.ACTIVE, bold=True), Span(detail)]]

    def _crossings(self, origin: Vertex) -> dict[Point, list[Edge]]:
        found: dict[Point, list[Edge]] = {}
        y = origin.at[1]
        for edge in sorted(self.acted.elements()):
            a, b = edge.start.at, edge.end.at
            if min(a[1], b[1]) <= y <= max(a[1], b[1]):
                at = a if a[1] == y else b if b[1] == y else between(a, b, (y - a[1]) / (b[1] - a[1]))
                found.setdefault(at, []).append(edge)
        return found
