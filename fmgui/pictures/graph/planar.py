"""A drawing without crossings for any connected planar graph.

The faces are filled with triangles and the rim is pinned to a circle. By Tutte's theorem, putting every
other node at a weighted mean of its neighbours then crosses nothing, whatever the positive weights. That
leaves the weights free to even out the sizes of the faces.
"""

import networkx as nx
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
_ROUNDS = 9


def untangled(count: int, embedding: "nx.PlanarEmbedding[int]") -> Floats:
    """A point for each node. networkx's own planar layout crowds nearly all of them into one corner."""
    walked: set[tuple[int, int]] = set()
    faces = [embedding.traverse_face(a, b, walked) for a, b in embedding.edges if (a, b) not in walked]
    triangles, rim = _triangulate(count, faces)
    points = np.zeros((triangles.max() + 1, 2))
    angles = np.linspace(0, 2 * np.pi, len(rim), endpoint=False)
    points[rim] = np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(count) * 0.75
    sides = triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    links, link_of = np.unique(np.sort(sides, axis=1) @ [len(points), 1], return_inverse=True)
    mesh = np.column_stack(np.divmod(links, len(points)))
    stiffness = np.ones(len(triangles))
    for _ in range(_ROUNDS):
        weights = np.bincount(link_of, np.repeat(stiffness, 3)).astype(float)
        points = _balance(points, mesh, weights, rim, 1.5e-3)
        areas = np.abs(_areas(points, triangles))
        # A triangle that is too large pulls harder, and so shrinks.
        stiffness *= np.clip(areas / areas.mean(), 0.05, 8) ** 0.5
        stiffness = np.clip(stiffness / np.median(stiffness), 1e-3, 1e3)
    for tolerance in (1e-4, 1e-6, 1e-9, 1e-13):
        points = _balance(points, mesh, weights, rim, tolerance)
        areas = _areas(points, triangles)
        if (areas > 0).all() or (areas < 0).all():
            break
    return points[:count]


def _triangulate(count: int, faces: list[list[int]]) -> tuple[Indices, list[int]]:
    """Triangles, all wound the same way, over the graph and added nodes; and the added nodes of the rim."""
    outer = max(faces, key=len)
    triangles: list[tuple[int, int, int]] = []
    rim: list[int] = []
    for face in faces:
        ring = face
        if face is outer or len(set(face)) < len(face):
            # A face that meets a node twice gets a lining of new nodes, which does not.
            ring = list(range(count, count + len(face)))
            count += len(face)
            for i in range(len(face)):
                triangles += [(face[i - 1], face[i], ring[i - 1]), (face[i], ring[i], ring[i - 1])]
        if face is outer:
            rim = ring
        else:
            triangles += [(ring[i - 1], ring[i], count) for i in range(len(ring))]
            count += 1
    return np.array(triangles), rim


def _areas(points: Floats, triangles: Indices) -> Floats:
    a, b, c = (points[triangles[:, corner]] for corner in range(3))
    areas: Floats = (b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0]
    return areas


def _balance(points: Floats, mesh: Indices, weights: Floats, pinned: list[int], tolerance: float) -> Floats:
    """Conjugate gradients, with each point as a complex number, until no node is `tolerance` off balance."""
    tails, heads = np.concatenate([mesh, mesh[:, ::-1]]).T
    order = np.argsort(tails, kind="stable")
    heads, weights = heads[order], np.tile(weights, 2)[order]
    firsts = np.searchsorted(tails[order], np.arange(len(points)))
    totals = np.add.reduceat(weights, firsts)
    inverse = 1 / totals
    inverse[pinned] = 0
    spots = as_complex(points)
    residual = np.add.reduceat(weights * spots[heads], firsts) - totals * spots
    direction = residual * inverse
    size = (residual.conj() * direction).real.sum()
    for _ in range(3000):
        if size <= tolerance**2 * totals.sum():
            break
        response = totals * direction - np.add.reduceat(weights * direction.take(heads), firsts)
        stride = size / (direction.conj() * response).real.sum()
        spots += stride * direction
        residual -= stride * response
        scaled = residual * inverse
        size, before = (residual.conj() * scaled).real.sum(), size
        direction = scaled + size / before * direction
    return np.column_stack([spots.real, spots.imag])


def as_complex(points: Floats) -> NDArray[np.complex128]:
    return points[:, 0] + 1j * points[:, 1]


def offsets(points: Floats, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """The x and y from the nearest point on each segment (columns) to each point (rows)."""
    ex, ey = (ends - starts).T
    dx, dy = points[:, :1] - starts[:, 0], points[:, 1:] - starts[:, 1]
    share = np.clip((dx * ex + dy * ey) / np.maximum(ex * ex + ey * ey, 1e-24), 0, 1)
    return dx - share * ex, dy - share * ey


def _gaps(points: Floats, edges: Indices) -> tuple[Floats, Floats, Floats]:
    """As `offsets`, with the distances, which are infinite from a node to its own edges."""
    dx, dy = offsets(points, points[edges[:, 0]], points[edges[:, 1]])
    gaps = np.sqrt(dx * dx + dy * dy)
    gaps[edges.T, np.arange(len(edges))] = np.inf
    return dx, dy, gaps


def is_clean(points: Floats, edges: Indices) -> bool:
    """No edges cross, and none brushes a node."""
    starts, ends = points[edges[:, 0]], points[edges[:, 1]]
    ex, ey = (ends - starts).T
    sides = ex * (points[:, 1:] - starts[:, 1]) - ey * (points[:, :1] - starts[:, 0])
    sides[edges.T, np.arange(len(edges))] = 0
    splits = sides[edges[:, 0]] * sides[edges[:, 1]] < 0
    return not (splits & splits.T).any() and bool(_gaps(points, edges)[2].min() > 0.2)


def relaxed(points: Floats, edges: Indices, rounds: int) -> Floats:
    """Evens out the edges of a drawing without crossings. No step is long enough for a node to reach one."""
    for done in range(rounds):
        dx, dy, gaps = _gaps(points, edges)
        push = np.maximum(0.7 / np.maximum(gaps, 1e-9) - 1, 0) / np.maximum(gaps, 1e-9) * 0.12
        spans = points[edges[:, 1]] - points[edges[:, 0]]
        pull = spans * (1 - 1 / np.maximum(np.hypot(*spans.T), 1e-9))[:, None] * 0.12
        step = np.zeros_like(points)
        np.add.at(step, edges[:, 0], pull)
        np.subtract.at(step, edges[:, 1], pull)
        for axis, force in enumerate((dx * push, dy * push)):
            step[:, axis] += force.sum(1)
            np.subtract.at(step[:, axis], edges.ravel(), np.repeat(force.sum(0) / 2, 2))
        free = gaps.min(1)
        np.minimum.at(free, edges.ravel(), np.repeat(gaps.min(0), 2))
        limit = free * 0.45 * min(1, 3 * (1 - done / rounds))
        points = points + step * np.minimum(1, limit / np.maximum(np.hypot(*step.T), 1e-12))[:, None]
    return points
