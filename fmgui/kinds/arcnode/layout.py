"""Lays out a whole graph: each component by itself, and then all of them packed side by side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fmgui.kinds.arcnode.curves import Arc, Router, bounded_faces
from fmgui.kinds.arcnode.placing import place
from fmgui.kinds.scene import Bounds, Point, bounds_of

# Space around each component, and the size of the cells on which they are packed.
PADDING, _CELL = 0.36, 0.25


class _Drawing(NamedTuple):
    points: list[Point]
    curves: list[list[Point]]
    faces: list[list[Point]]
    bounds: Bounds
    planar: bool


@dataclass(frozen=True)
class Component:
    nodes: dict[int, Point]
    curves: dict[int, list[Point]]  # by the arc's place in the list, from its tail to its head
    faces: list[list[Point]]  # the bounded ones; none where it is not planar
    bounds: Bounds
    planar: bool


# The same graph comes back with every new answer, and a large one takes seconds.
@lru_cache(maxsize=4)
def lay_out(count: int, arcs: tuple[Arc, ...]) -> list[Component]:
    groups = _components(count, arcs)
    drawn: dict[tuple[int, tuple[Arc, ...]], _Drawing] = {}
    drawings = []
    for nodes, indices in groups:
        local = {node: index for index, node in enumerate(nodes)}
        shape = len(nodes), tuple((local[arcs[i][0]], local[arcs[i][1]]) for i in indices)
        if shape not in drawn:
            drawn[shape] = _draw(*shape)
        drawings.append(drawn[shape])
    shifts = _pack([drawing.bounds for drawing in drawings])
    return [_shifted(*group, it, shift) for group, it, shift in zip(groups, drawings, shifts, strict=True)]


def _components(count: int, arcs: Sequence[Arc]) -> list[tuple[list[int], list[int]]]:
    """The nodes and arcs of each, the largest first."""
    leaders = list(range(count))

    def leader(node: int) -> int:
        while leaders[node] != node:
            leaders[node] = leaders[leaders[node]]
            node = leaders[node]
        return node

    for a, b in arcs:
        leaders[leader(a)] = leader(b)
    groups: dict[int, tuple[list[int], list[int]]] = {}
    for node in range(count):
        groups.setdefault(leader(node), ([], []))[0].append(node)
    for index, (a, _) in enumerate(arcs):
        groups[leader(a)][1].append(index)
    return sorted(groups.values(), key=lambda group: (-len(group[0]), -len(group[1])))


def _draw(count: int, arcs: Sequence[Arc]) -> _Drawing:
    simple = sorted({(min(arc), max(arc)) for arc in arcs if arc[0] != arc[1]})
    edges = np.array(simple, dtype=np.intp).reshape(-1, 2)
    places, planar = place(count, edges)
    points = [(x, y) for x, y in places.tolist()]
    curves = Router(places, edges).route(arcs)
    bounds = bounds_of([*points, *(point for curve in curves for point in curve[1:-1])])
    return _Drawing(points, curves, bounded_faces(arcs, curves) if planar else [], bounds, planar)


def _pack(boxes: Sequence[Bounds]) -> list[Point]:
    """How far to move each box. Each goes as high as it can, then as far left, in a roughly square field."""
    sizes = [[math.ceil((box[i + 2] - box[i] + 2 * PADDING) / _CELL) for i in (0, 1)] for box in boxes]
    if not sizes:
        return []
    area = sum(width * height for width, height in sizes)
    least = max(width for width, _ in sizes)
    stretches = (1.0, 1.15, 1.3, 1.5) if len(sizes) < 40 else (1.08,)
    packings = (_skyline(sizes, max(least, math.ceil(math.sqrt(area) * it))) for it in stretches)
    _, corners = min(packings, key=lambda packing: packing[0])
    return [
        ((x + width / 2) * _CELL - (left + right) / 2, -(y + height / 2) * _CELL - (bottom + top) / 2)
        for (x, y), (width, height), (left, bottom, right, top) in zip(corners, sizes, boxes, strict=True)
    ]


def _skyline(sizes: Sequence[list[int]], field: int) -> tuple[float, list[tuple[int, int]]]:
    depths = np.zeros(field, dtype=np.int32)
    corners = []
    for width, height in sizes:
        floors = sliding_window_view(depths, width).max(1)
        x = int(floors.argmin())
        corners.append((x, int(floors[x])))
        depths[x : x + width] = floors[x] + height
    return max(float(np.flatnonzero(depths).max() + 1) / 1.1, float(depths.max())), corners


def _shifted(nodes: list[int], arcs: list[int], drawing: _Drawing, shift: Point) -> Component:
    dx, dy = shift

    def move(points: list[Point]) -> list[Point]:
        return [(x + dx, y + dy) for x, y in points]

    left, bottom, right, top = drawing.bounds
    return Component(
        dict(zip(nodes, move(drawing.points), strict=True)),
        dict(zip(arcs, map(move, drawing.curves), strict=True)),
        list(map(move, drawing.faces)),
        (left + dx, bottom + dy, right + dx, top + dy),
        drawing.planar,
    )
