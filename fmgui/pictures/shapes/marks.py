"""The marks for the shapes of an input, with their names and directions."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from fmgui.model.prose import counted
from fmgui.pictures.parts import name_of
from fmgui.pictures.scene import (
    Area,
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
    bounds_of,
    signed_area,
    stretches,
)
from fmgui.pictures.shapes.geometry import Form, Storage, coordinates
from fmgui.pictures.shapes.outline import Edge, Outline, Vertex

FILLED = (Form.POLYGON, Form.BOX)
# How long an edge must be on screen to earn a number, and its ends their coordinates.
_NUMBER_PIXELS, _COORDINATE_PIXELS = 26, 150
_FEW_VERTICES, _MOST_NUMBERED, _MOST_ARROWS, _MOST_TITLES = 12, 400, 150, 200
_INKS, _MOST_NESTED = 3, 30


def input_marks(outlines: Sequence[Outline], *, numbers_edges: bool) -> Iterator[Mark]:
    """Vertices are numbered as the code indexes them, unless the edges are."""
    shapes = [list(group) for _, group in groupby(outlines, lambda outline: id(outline.shape))]
    count = sum(len(outline.corners) for outline in outlines)
    extended = [outline for outline in outlines if outline.shape.form is not Form.POINT]
    several_points = len(outlines) - len(extended) > 1
    owners = sum(outline.shape.storage is not Storage.INDICES for outline in extended)
    ink = 0
    for group in shapes:
        shape = group[0].shape
        if shape.form is Form.POINT:
            yield from _lone_point(group[0], titled=several_points, bold=len(shapes) < 6)
            continue
        if shape.form in FILLED and group:
            holes = f" with {counted(len(group) - 1, 'hole')}" if group[1:] else ""
            name = f"{shape.form}{holes}\n{name_of(shape.part)}"
            yield Area([outline.points for outline in group], 0.12, ink=ink, name=name, part=shape.part)
        for outline in group:
            yield from _edges(outline, ink, numbered=numbers_edges or count > _MOST_NUMBERED)
            if shape.form is not Form.BOX:
                yield from arrow_marks(outline.edges[:: math.ceil(count / _MOST_ARROWS) or 1], ink)
            if shape.storage is not Storage.INDICES:
                numbered = (
                    not numbers_edges and count <= _MOST_NUMBERED and shape.storage is not Storage.NUMBERS
                )
                yield from _vertices(outline, ink, numbered=numbered, alone=numbers_edges or owners == 1)
            if 1 < len(extended) <= _MOST_TITLES and outline.edges and outline.chain.title.text:
                at, toward = title_place(outline, extended)
                yield Label(
                    at,
                    outline.chain.title.text,
                    toward,
                    5,
                    bold=True,
                    rank=5,
                    ink=ink,
                    part=outline.chain.part,
                )
        # The later colours are too like those of right and wrong. Edges on shared points are one figure.
        ink = (ink + 1) % _INKS if shape.storage is not Storage.INDICES or shape.form in FILLED else ink


def title_place(outline: Outline, others: Sequence[Outline]) -> tuple[Point, Point]:
    """Where a shape's name goes, and to which side: in a ring, above inner ones, or by a line."""
    if not outline.edges:
        return outline.points[0], (0, -1)
    if outline.shape.form in FILLED:
        left, bottom, right, top = bounds_of(outline.points)
        nearby = others if len(others) <= _MOST_NESTED else ()
        boxes = (bounds_of(other.points) for other in nearby if other.shape.form in FILLED)
        inner = [
            own[3] for own in boxes if left < own[0] and own[2] < right and bottom < own[1] and own[3] < top
        ]
        y = max(inner, default=bottom) * 0.5499 + top * 0.4501
        if across := stretches(outline.points, y):
            return (sum(max(across, key=lambda stretch: stretch[1] - stretch[0])) / 2, y), (0, 1)
    edge = max(outline.edges, key=lambda edge: math.dist(edge.start.at, edge.end.at))
    (ax, ay), (bx, by) = edge.start.at, edge.end.at
    return between(edge.start.at, edge.end.at, 0.36), (ay - by, bx - ax) if (ax, ay) != (bx, by) else (0, 1)


def arrow_marks(edges: Sequence[Edge], ink: Ink) -> Iterator[Mark]:
    """An arrowhead past the middle of each edge, so that two which run against each other both show."""
    share = 0.62 + 0.09 * (ink if isinstance(ink, int) else _INKS)
    for edge in edges:
        yield Line([edge.start.at, between(edge.start.at, edge.end.at, share)], 2.5, 0, arrow=0, ink=ink)


def _lone_point(outline: Outline, *, titled: bool, bold: bool) -> Iterator[Mark]:
    for vertex in outline.vertices:
        name = f"point {coordinates(vertex.exact, 40)}\n{name_of(vertex.part)}"
        yield Dot(vertex.at, 5, Symbol.DIAMOND, name=name, part=vertex.part, grip=_grip(outline))
        words = [outline.chain.title.text if titled else "", coordinates(vertex.exact), *outline.chain.extras]
        yield Label(vertex.at, " ".join(filter(None, words)), (-0.3, 1), 7, bold=bold, rank=5)


def _grip(outline: Outline) -> Grip:
    whole = outline.shape.form is Form.BOX or outline.shape.storage is Storage.WKT
    return Grip.TYPE if whole else Grip.MOVE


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


def _edges(outline: Outline, ink: Ink, *, numbered: bool) -> Iterator[Mark]:
    side = outward(outline)
    for edge in outline.edges:
        ends = f"{coordinates(edge.start.exact, 24)} → {coordinates(edge.end.exact, 24)}"
        name = (
            f"edge e{edge.number}{', implied' if edge.implied else ''}: {ends}\n{name_of(outline.chain.part)}"
        )
        part = outline.chain.part if outline.shape.storage is Storage.INDICES else edge.start.part
        yield Line([edge.start.at, edge.end.at], dashed=edge.implied, ink=ink, name=name, part=part)
        if numbered and (label := edge_label(edge, side)):
            yield label


def _vertices(outline: Outline, ink: Ink, *, numbered: bool, alone: bool) -> Iterator[Mark]:
    vertices = outline.corners
    loose = outline.shape.form is Form.POINTS
    grip, few = _grip(outline), len(vertices) <= _FEW_VERTICES
    for index, vertex in enumerate(vertices):
        before, after = vertices[index - 1].at, vertices[(index + 1) % len(vertices)].at
        reach = max(math.dist(before, vertex.at), math.dist(after, vertex.at)) or math.inf
        name = f"{'point' if loose else 'vertex'} {coordinates(vertex.exact, 40)}\n{name_of(vertex.part)}"
        room = math.inf if loose else reach
        yield Dot(
            vertex.at, 3.5 if loose else 2.8, room=room, ink=ink, name=name, part=vertex.part, grip=grip
        )
        middle = between(before, after)
        away = (vertex.at[0] - middle[0], vertex.at[1] - middle[1])
        toward = away if any(away) else (0, 1)
        text, full = _vertex_text(outline, vertex), _COORDINATE_PIXELS / reach
        if numbered and alone:
            # With few vertices there is room on some side, and an important label looks for it.
            number, rank = str(vertex.position), 4 if few else 1
            yield Label(
                vertex.at, f"{number}: {text}", toward, 7, rank=rank, zoom=(full, math.inf), ink=Role.MUTED
            )
            yield Label(vertex.at, number, toward, 6, rank=rank, zoom=(_NUMBER_PIXELS / reach, full), ink=ink)
        else:
            # Where shapes meet, a number would not say whose it is.
            yield Label(
                vertex.at, text, toward, 5, zoom=(full * (1 if alone else 2), math.inf), ink=Role.MUTED
            )


def _vertex_text(outline: Outline, vertex: Vertex) -> str:
    extras = outline.chain.extras
    return f"{coordinates(vertex.exact)} {extras[vertex.position] if extras else ''}".strip()
