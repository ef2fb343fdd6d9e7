"""Chooses the best-looking way to place one connected, simple graph. Edges come out about 1 long."""

from itertools import combinations, permutations

import numpy as np

from fmgui.kinds.arcnode import springs
from fmgui.kinds.arcnode.springs import Floats, Indices

_MOST_ON_A_CIRCLE = 5
# Stress and relaxing take quadratic time.
_MOST_FOR_SPRINGS = 320


def place(count: int, edges: Indices) -> tuple[Floats, bool]:
    """The places of the nodes, and whether the graph is planar."""
    if count <= 2:
        return np.array([[0.0, 0.0], [1.0, 0.0]])[:count], True
    if (points := _regular(count, edges)) is not None:
        return points, True
    hops = springs.hops_from(count, edges, range(count)) if count <= _MOST_FOR_SPRINGS else None
    sparse = len(edges) <= 3 * count - 6 or count < 4
    loose = None
    if hops is not None:
        loose = springs.by_stress(hops, 200 if count < 60 else 40)
        if sparse and springs.is_clean(loose, edges):
            return _upright(loose, edges), True
    if sparse:
        from fmgui.kinds.arcnode.planar import untangled  # networkx is slow to import, and seldom needed

        if (points := untangled(count, edges)) is not None:
            if hops is not None:
                points = springs.relaxed(points, edges, hops, 120 if count < 130 else 50)
            return _upright(points, edges), True
    return _upright(springs.by_pivots(count, edges) if loose is None else loose, edges), False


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
            turns = (2 * np.argsort(order) - 1) * np.pi / count - np.pi / 2
            points: Floats = np.column_stack([np.cos(turns), np.sin(turns)]) / (2 * np.sin(np.pi / count))
            return points * (1.25 if count == 3 else 1.1)
    return None


def _upright(points: Floats, edges: Indices) -> Floats:
    """Turned so that many edges are level or plumb, and then so that it fills a small, wide box."""
    places = springs.as_complex(points)
    spans = places[edges[:, 1]] - places[edges[:, 0]]

    def merit(turn: complex) -> tuple[int, float, bool, bool]:
        turned = places * turn
        square = int((np.abs(np.sin(2 * np.angle(spans * turn))) < 0.04).sum()) if len(points) < 40 else 0
        size = max(np.ptp(turned.real) / 1.15, np.ptp(turned.imag))
        standing = turned.imag.mean() < turned.imag.min() + np.ptp(turned.imag) * 0.51
        return square, -round(float(size), 1), bool(standing), bool(turned[0].real < turned[-1].real)

    levels = [abs(span) / span for span in spans[:24].tolist() if span]
    turned = places * max((level * 1j**quarter for level in levels for quarter in range(4)), key=merit)
    return np.column_stack([turned.real, turned.imag])
