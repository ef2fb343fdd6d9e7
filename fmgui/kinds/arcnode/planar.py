"""A drawing without crossings for any connected planar graph.

The faces are filled with triangles and the rim is pinned to a circle. By Tutte's theorem, putting every
other node at a weighted mean of its neighbours then crosses nothing, whatever the positive weights. That
leaves the weights free to even out the sizes of the faces.
"""

import networkx as nx
import numpy as np

from fmgui.kinds.arcnode.springs import Floats, Indices, as_complex

_ROUNDS = 9


def untangled(count: int, edges: Indices) -> Floats | None:
    """None where the graph is not planar."""
    planar, embedding = nx.check_planarity(nx.Graph(edges.tolist()))
    if not (planar and isinstance(embedding, nx.PlanarEmbedding)):
        return None
    triangles, rim = _triangulate(count, _faces(embedding.get_data()))
    points = np.zeros((triangles.max() + 1, 2))
    turns = np.linspace(0, 2 * np.pi, len(rim), endpoint=False)
    points[rim] = np.column_stack([np.cos(turns), np.sin(turns)]) * np.sqrt(count) * 0.75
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


def _faces(around: dict[int, list[int]]) -> list[list[int]]:
    following = {
        (other, node): others[index - 1]
        for node, others in around.items()
        for index, other in enumerate(others)
    }
    faces = []
    for a, b in list(following):
        face = []
        while (a, b) in following:
            face.append(a)
            a, b = b, following.pop((a, b))
        if face:
            faces.append(face)
    return faces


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
    place = as_complex(points)
    residual = np.add.reduceat(weights * place[heads], firsts) - totals * place
    direction = residual * inverse
    size = (residual.conj() * direction).real.sum()
    for _ in range(3000):
        if size <= tolerance**2 * totals.sum():
            break
        response = totals * direction - np.add.reduceat(weights * direction.take(heads), firsts)
        stride = size / (direction.conj() * response).real.sum()
        place += stride * direction
        residual -= stride * response
        scaled = residual * inverse
        size, before = (residual.conj() * scaled).real.sum(), size
        direction = scaled + size / before * direction
    return np.column_stack([place.real, place.imag])
