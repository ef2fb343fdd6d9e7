"""Lays out a whole graph: each component by itself, and then all of them packed side by side."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, permutations

import networkx as nx
import numpy as np

from fmgui.pictures.graph.curves import Arc, Router, bounded_faces
from fmgui.pictures.graph.planar import Floats, Indices, as_complex, is_clean, relaxed, untangled
from fmgui.pictures.scene import Bounds, Point, bounds_of, signed_area

PADDING = 0.36  # around each component
_MOST_ON_A_CIRCLE = 5
_MOST_FOR_SPRINGS = 200  # they take quadratic time


@dataclass(frozen=True)
class Component:
    """A connected piece of a graph, laid out."""

    nodes: dict[int, Point]
    curves: dict[int, list[Point]]  # by the arc's index in the list, from its tail to its head
    faces: list[list[Point]]  # the bounded ones; none where it is not planar
    bounds: Bounds
    planar: bool


# The same graph comes back with every new answer, and a large one takes seconds.
@lru_cache(maxsize=4)
def lay_out(count: int, arcs: tuple[Arc, ...]) -> list[Component]:
    """The components of a graph whose nodes are the numbers below `count`."""
    groups = _components(count, arcs)
    drawings = [
        _draw(len(nodes), _renumbered(nodes, [arcs[i] for i in indices])) for nodes, indices in groups
    ]
    shifts = _pack([drawing.bounds for drawing in drawings])
    return [
        _shifted(*group, drawing, shift)
        for group, drawing, shift in zip(groups, drawings, shifts, strict=True)
    ]


def lay_out_again(kept: Sequence[Point | None], arcs: Sequence[Arc]) -> list[Component]:
    """The same after an edit: each node stays at its point in `kept`, and one without gets a free spot."""
    points = np.array([point or (math.nan, math.nan) for point in kept])
    for node in (node for node, point in enumerate(kept) if point is None):
        joined = (kept[a + b - node] for a, b in arcs if node in (a, b))
        points[node] = _free_spot(points[~np.isnan(points[:, 0])], next(filter(None, joined), None))
    components = []
    for nodes, indices in _components(len(kept), arcs):
        own = _renumbered(nodes, [arcs[index] for index in indices])
        drawing = _routed(points[nodes], own, planar=True, dodges=True)
        # Faces that are too few or inside out were walked over a crossing.
        if len(drawing.faces) != len(own) - len(nodes) + 1 or any(
            signed_area(face) <= 0 for face in drawing.faces
        ):
            drawing = replace(drawing, faces=[], planar=nx.check_planarity(nx.Graph(own))[0])
        components.append(_shifted(nodes, indices, drawing, (0, 0)))
    return components


def _free_spot(taken: Floats, neighbour: Point | None) -> Point:
    """One step from `neighbour`, as far as can be from the other nodes; without one, to the right of all."""
    if neighbour is None:
        return taken[:, 0].max() + 1, taken[:, 1].max()
    around = complex(*neighbour) + np.exp(1j * np.linspace(0, math.tau, 12, endpoint=False))
    spot = max(around, key=lambda spot: np.sort(np.abs(as_complex(taken) - spot).round(3))[:3].tolist())
    return spot.real, spot.imag


def _renumbered(nodes: list[int], arcs: list[Arc]) -> tuple[Arc, ...]:
    """`arcs`, with each end as its index in `nodes`."""
    index_of = {node: index for index, node in enumerate(nodes)}
    return tuple((index_of[tail], index_of[head]) for tail, head in arcs)


def _components(count: int, arcs: Sequence[Arc]) -> list[tuple[list[int], list[int]]]:
    """The nodes and arcs of each, the largest first."""
    graph: nx.Graph[int] = nx.empty_graph(count)
    graph.add_edges_from(arcs)
    groups: list[tuple[list[int], list[int]]] = [
        (sorted(joined), []) for joined in nx.connected_components(graph)
    ]
    arcs_of = {node: indices for nodes, indices in groups for node in nodes}
    for index, (tail, _) in enumerate(arcs):
        arcs_of[tail].append(index)
    return sorted(groups, key=lambda group: (-len(group[0]), -len(group[1])))


@lru_cache(maxsize=64)  # a map has many islands of one form
def _draw(count: int, arcs: tuple[Arc, ...]) -> Component:
    array, planar = _positions(count, _simple_edges(arcs))
    return _routed(array, arcs, planar=planar)


def _simple_edges(arcs: Sequence[Arc]) -> Indices:
    """Without loops, and with one edge for arcs that are parallel."""
    simple = sorted({(min(arc), max(arc)) for arc in arcs if arc[0] != arc[1]})
    return np.array(simple, dtype=np.intp).reshape(-1, 2)


def _routed(array: Floats, arcs: Sequence[Arc], *, planar: bool, dodges: bool = False) -> Component:
    points = [(x, y) for x, y in array.tolist()]
    curves = Router(array, _simple_edges(arcs), dodges=dodges).route(arcs)
    bounds = bounds_of([*points, *(point for curve in curves for point in curve[1:-1])])
    faces = bounded_faces(arcs, curves) if planar else []
    return Component(dict(enumerate(points)), dict(enumerate(curves)), faces, bounds, planar)


def _positions(count: int, edges: Indices) -> tuple[Floats, bool]:
    """The nodes of a connected, simple graph, about 1 apart, and whether it is planar."""
    if count <= 2:
        return np.array([[0.0, 0.0], [1.0, 0.0]])[:count], True
    if (points := _regular(count, edges)) is not None:
        return points, True
    graph: nx.Graph[int] = nx.empty_graph(count)
    graph.add_edges_from(edges.tolist())
    planar, embedding = nx.check_planarity(graph)
    small = count <= _MOST_FOR_SPRINGS
    if small:
        points = _by_springs(graph, edges)
    else:
        layers = nx.bfs_layout(graph, 0, scale=math.sqrt(count))
        points = np.array([layers[node] for node in range(count)])
    if isinstance(embedding, nx.PlanarEmbedding) and not (small and is_clean(points, edges)):
        points = untangled(count, embedding)
        points = relaxed(points, edges, 120 if count < 130 else 50) if small else points
    return _upright(points, edges), planar


def _by_springs(graph: "nx.Graph[int]", edges: Indices) -> Floats:
    # Nodes that are alike start on one spot, and only a nudge lets them part.
    nudges = np.random.default_rng(0).normal(0, 0.03, (len(graph), 2))
    start = {node: at + nudges[node] for node, at in nx.spectral_layout(graph).items()}
    points = np.array(list(nx.spring_layout(graph, pos=start, iterations=80, seed=0).values()))
    scaled: Floats = points / np.median(np.hypot(*(points[edges[:, 0]] - points[edges[:, 1]]).T))
    return scaled


def _regular(count: int, edges: Indices) -> Floats | None:
    """A small ring, with any chords that do not cross, is a regular polygon standing on its first side."""
    if count > _MOST_ON_A_CIRCLE:
        return None
    pairs = {frozenset(edge) for edge in edges.tolist()}
    for rest in permutations(range(1, count)):
        order = [0, *rest]
        if any(frozenset((order[i - 1], order[i])) not in pairs for i in range(count)):
            continue
        chords = sorted(sorted(map(order.index, pair)) for pair in pairs)
        if not any(a < c < b < d for (a, b), (c, d) in combinations(chords, 2)):
            angles = (2 * np.argsort(order) - 1) * np.pi / count - np.pi / 2
            points: Floats = np.column_stack([np.cos(angles), np.sin(angles)]) / (2 * np.sin(np.pi / count))
            return points * (1.25 if count == 3 else 1.1)
    return None


def _upright(points: Floats, edges: Indices) -> Floats:
    """Turned so that many edges are level or plumb, and then so that it fills a small, wide box."""
    spots = as_complex(points)
    spans = spots[edges[:, 1]] - spots[edges[:, 0]]

    def merit(rotation: complex) -> tuple[int, float, bool, bool]:
        rotated = spots * rotation
        square = int((np.abs(np.sin(2 * np.angle(spans * rotation))) < 0.04).sum()) if len(points) < 40 else 0
        size = max(np.ptp(rotated.real) / 1.15, np.ptp(rotated.imag))
        # The margin lets a chain, which is level either way round, start on the left.
        standing = rotated.imag.mean() < rotated.imag.min() + np.ptp(rotated.imag) * 0.51 + 0.02
        return square, -round(float(size), 1), bool(standing), bool(rotated[0].real < rotated[-1].real)

    levels = [abs(span) / span for span in spans[:24].tolist() if span]
    rotated = spots * max((level * 1j**quarter for level in levels for quarter in range(4)), key=merit)
    return np.column_stack([rotated.real, rotated.imag])


def _pack(boxes: Sequence[Bounds]) -> Iterator[Point]:
    """How far to move each box, so that they fill a roughly square field row by row."""
    sizes = [(right - left + 2 * PADDING, top - bottom + 2 * PADDING) for left, bottom, right, top in boxes]
    field = 1.2 * math.sqrt(sum(width * height for width, height in sizes))
    x = y = row_height = 0.0
    for (left, _, _, top), (width, height) in zip(boxes, sizes, strict=True):
        if x and x + width > field:
            x, y, row_height = 0.0, y - row_height, 0.0
        yield x - left, y - top
        x, row_height = x + width, max(row_height, height)


def _shifted(nodes: list[int], arcs: list[int], drawing: Component, shift: Point) -> Component:
    dx, dy = shift

    def move(points: Iterable[Point]) -> list[Point]:
        return [(x + dx, y + dy) for x, y in points]

    left, bottom, right, top = drawing.bounds
    return Component(
        dict(zip(nodes, move(drawing.nodes.values()), strict=True)),
        dict(zip(arcs, map(move, drawing.curves.values()), strict=True)),
        list(map(move, drawing.faces)),
        (left + dx, bottom + dy, right + dx, top + dy),
        drawing.planar,
    )
