"""Marks where shapes cross, touch, run along each other or share a vertex, which plain lines would hide."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise

from fmgui.pictures.parts import listed
from fmgui.pictures.scene import Dot, Label, Line, Mark, Point, Role, Symbol, between
from fmgui.pictures.shapes.geometry import Exact, Form, Storage, coordinates
from fmgui.pictures.shapes.outline import Edge, Outline, Vertex, exact_side_of, side_of

_MOST_COMPARISONS = 200_000
_MOST_EDGES = 1000  # past this, the marks would be too small to see
_MOST_CROSSINGS = 50
_NEAR = 1 / 400  # of the picture's extent: about a pixel
_APART = 8  # pixels


class Contacts:
    """The marks, and the keys to them."""

    def __init__(self, outlines: Sequence[Outline], extent: float) -> None:
        self.crossings = list(islice(_crossing_marks(outlines), _MOST_CROSSINGS))
        self.marks: list[Mark] = [*self.crossings]
        self.keys: dict[str, None] = {}
        self._extent = extent
        if sum(len(outline.vertices) for outline in outlines) <= _MOST_EDGES:
            self.marks += [*self._along(outlines), *self._coincident(outlines)]

    def _along(self, outlines: Sequence[Outline]) -> Iterator[Mark]:
        owners = {edge.number: outline.name for outline in outlines for edge in outline.edges}
        stretches: dict[frozenset[Point], dict[int, None]] = defaultdict(dict)
        touches: dict[Point, str] = {}
        for one, other in _neighbours([edge for outline in outlines for edge in outline.edges]):
            shared = {
                vertex.at: vertex
                for edge, rest in ((one, other), (other, one))
                for vertex in (edge.start, edge.end)
                if _lies_on(vertex, rest)
            }
            if len(shared) > 1:
                stretches[frozenset((min(shared), max(shared)))] |= dict.fromkeys((one.number, other.number))
            for at, vertex in shared.items() if len(shared) == 1 else ():
                for edge in (one, other):
                    if at not in (edge.start.at, edge.end.at):
                        touches[at] = f"{coordinates(vertex.exact)} lies on an edge of {owners[edge.number]}"
        for ends, numbers in stretches.items():
            names = " and ".join(dict.fromkeys(owners[number] for number in sorted(numbers)))
            self.keys["amber band: edges overlap"] = None
            yield Line(
                sorted(ends), 9, 0.3, ink=Role.WARN, name=f"{len(numbers)} edges overlap here: {names}"
            )
        for at, name in touches.items():
            if not any(at in ends for ends in stretches):
                self.keys["amber ring: a vertex on an edge"] = None
                yield Dot(at, 7, Symbol.RING, ink=Role.WARN, name=name)

    def _coincident(self, outlines: Sequence[Outline]) -> Iterator[Mark]:
        """Shapes often share a corner, so that gets a ring only. A vertex that is repeated is counted too."""
        places: dict[Exact, list[tuple[Outline, Vertex]]] = defaultdict(list)
        for outline in outlines:
            for vertex in outline.corners if outline.shape.storage is not Storage.INDICES else ():
                places[vertex.planar].append((outline, vertex))
        for found in places.values():
            if len(found) > 1:
                at = found[0][1].at
                names = listed(_vertex_name(outline, vertex) for outline, vertex in found)
                joined = [outline for outline, _ in found if outline.shape.form is not Form.POINT]
                repeated = not joined or len({id(outline) for outline in joined}) < len(joined)
                ink = Role.WARN if repeated else Role.MUTED
                yield Dot(at, 5.5, Symbol.RING, room=self._extent / 8, ink=ink, name=f"in one place: {names}")
                if repeated:
                    yield Label(at, f"×{len(found)}", (1, -1), 7, bold=True, rank=6, ink=ink)
        yield from self._close_pairs(
            sorted((found[0][1] for found in places.values()), key=lambda vertex: vertex.at)
        )

    def _close_pairs(self, vertices: Sequence[Vertex]) -> Iterator[Mark]:
        """Points that look like one until the user zooms in. Where there are many, they are only detail."""
        upright = sorted(vertices, key=lambda vertex: vertex.at[::-1])
        pairs = {
            frozenset((a.planar, b.planar)): (a, b)
            for order in (vertices, upright)
            for a, b in pairwise(order)
            if math.dist(a.at, b.at) < self._extent * _NEAR
        }
        for a, b in pairs.values() if len(pairs) <= 4 else ():
            gap = math.dist(a.at, b.at)
            name = f"two points: {coordinates(a.exact, 40)} and {coordinates(b.exact, 40)}"
            zoom = 0, _APART / gap if gap else math.inf
            yield Dot(a.at, 8, Symbol.RING, ink=Role.WARN, name=name)
            yield Label(a.at, "2 points, not quite equal", (1, -1), 10, rank=6, zoom=zoom, ink=Role.WARN)


def _vertex_name(outline: Outline, vertex: Vertex) -> str:
    return outline.name if outline.shape.form is Form.POINT else f"{outline.name}[{vertex.position}]"


def _crossing_marks(outlines: Sequence[Outline]) -> Iterator[Mark]:
    """Where a polygon's edges properly cross each other."""
    rings = (outline for outline in outlines if outline.shape.form is Form.POLYGON)
    for _, group in groupby(rings, lambda ring: id(ring.shape)):
        for one, other in _neighbours([edge for ring in group for edge in ring.edges]):
            if _splits(one, other) and _splits(other, one):
                before, after = (
                    side_of(other.start.at, other.end.at, end.at) for end in (one.start, one.end)
                )
                at = between(one.start.at, one.end.at, before / (before - after))
                yield Dot(at, 4.5, Symbol.CROSS, ink=Role.WARN, name=f"e{one.number} crosses e{other.number}")


def _neighbours(edges: Sequence[Edge]) -> Iterator[tuple[Edge, Edge]]:
    """The pairs whose bounding boxes meet, by a sweep from the left that gives up on a hopeless tangle."""
    open_edges: list[tuple[float, float, float, Edge]] = []
    comparisons = 0
    for edge in sorted(edges, key=lambda edge: min(edge.start.at[0], edge.end.at[0])):
        (left, right), (bottom, top) = map(sorted, zip(edge.start.at, edge.end.at, strict=True))
        open_edges = [entry for entry in open_edges if entry[0] >= left]
        comparisons += len(open_edges)
        if comparisons > _MOST_COMPARISONS:
            return
        yield from ((other, edge) for _, low, high, other in open_edges if low <= top and bottom <= high)
        open_edges.append((right, bottom, top, edge))


def _splits(edge: Edge, other: Edge) -> bool:
    """The ends of `other` lie on opposite sides of `edge`: in floats first, as that is quick."""
    a, b = edge.start, edge.end
    if side_of(a.at, b.at, other.start.at) * side_of(a.at, b.at, other.end.at) >= 0:
        return False
    first, second = (exact_side_of(a.planar, b.planar, end.planar) for end in (other.start, other.end))
    return bool(first * second < 0)


def _lies_on(vertex: Vertex, edge: Edge) -> bool:
    a, b, point = edge.start, edge.end, vertex.at
    if vertex.planar in (a.planar, b.planar):
        return True
    if not min(a.at, b.at) < point < max(a.at, b.at):
        return False
    nearly = abs(side_of(a.at, b.at, point)) <= 1e-6 * math.dist(a.at, b.at) ** 2
    return nearly and not exact_side_of(a.planar, b.planar, vertex.planar)
