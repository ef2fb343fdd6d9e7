"""Places a connected graph so that distances on the page follow distances in the graph.

Products are written with `einsum`, not `@`: on a busy machine, BLAS threads cost far more than they save.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
_PIVOTS = 24


def as_complex(points: Floats) -> NDArray[np.complex128]:
    return points[:, 0] + 1j * points[:, 1]


def hops_from(count: int, edges: Indices, sources: Sequence[int]) -> Floats:
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for a, b in edges.tolist():
        neighbours[a].append(b)
        neighbours[b].append(a)
    table = []
    for source in sources:
        hops = [-1] * count
        hops[source] = 0
        queue = deque([source])
        while queue:
            node = queue.popleft()
            for other in neighbours[node]:
                if hops[other] < 0:
                    hops[other] = hops[node] + 1
                    queue.append(other)
        table.append(hops)
    return np.array(table, dtype=float)


def projected(hops: Floats) -> Floats:
    """Classical scaling, from the distances to a few pivots."""
    squares = hops[:: max(1, len(hops) // _PIVOTS)].T ** 2
    centred = squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean()
    values, axes = np.linalg.eigh(np.einsum("ni,nj->ij", centred, centred))
    points = np.einsum("ni,ij->nj", centred, axes[:, :-3:-1]) / np.maximum(values[:-3:-1], 1e-9) ** 0.25
    # An eigenvector's sign is arbitrary, and the layout must not be.
    points *= np.where(points[0] > 0, -1, 1)
    points *= hops.max() / np.ptp(points, axis=0).max()
    # Nodes that are alike land on one spot, and only a nudge lets them part.
    nudged: Floats = points + np.random.default_rng(0).normal(0, 0.05, points.shape)
    return nudged


def by_pivots(count: int, edges: Indices) -> Floats:
    points = projected(hops_from(count, edges, range(0, count, max(1, count // _PIVOTS))))
    spread: Floats = points * max(1, np.sqrt(count) / np.ptp(points, axis=0).max())
    return spread


def _eased(points: Floats, hops: Floats) -> Floats:
    """One round of stress majorisation."""
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    x, y = points.T
    apart = np.maximum(np.hypot(x[:, None] - x, y[:, None] - y), 1e-9)
    pull = weights * hops / apart
    drawn = np.einsum("ij,kj->ik", weights - pull, points.T.copy())
    eased: Floats = (drawn + pull.sum(1)[:, None] * points) / weights.sum(1)[:, None]
    return eased


def by_stress(hops: Floats, rounds: int) -> Floats:
    points = projected(hops)
    for _ in range(rounds):
        step = (_eased(points, hops) - points) * 0.8
        points += step
        if np.abs(step).max() < 1e-4:
            break
    return points


def offsets(points: Floats, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """The x and y from the nearest place on each segment (columns) to each point (rows)."""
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


def relaxed(points: Floats, edges: Indices, hops: Floats, rounds: int) -> Floats:
    """Eases a drawing without crossings. No step is long enough for a node to reach an edge."""
    for done in range(rounds):
        dx, dy, gaps = _gaps(points, edges)
        push = np.maximum(0.55 / np.maximum(gaps, 1e-9) - 1, 0) / np.maximum(gaps, 1e-9) * 0.12
        step = (_eased(points, hops) - points) * 0.6
        for axis, force in enumerate((dx * push, dy * push)):
            step[:, axis] += force.sum(1)
            np.subtract.at(step[:, axis], edges.ravel(), np.repeat(force.sum(0) / 2, 2))
        free = gaps.min(1)
        np.minimum.at(free, edges.ravel(), np.repeat(gaps.min(0), 2))
        limit = free * 0.45 * min(1, 3 * (1 - done / rounds))
        points = points + step * np.minimum(1, limit / np.maximum(np.hypot(*step.T), 1e-12))[:, None]
    return points
