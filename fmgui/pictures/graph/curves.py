"""Routes a component's arcs, with loops and parallel arcs kept clear of the rest, and finds its faces."""

import cmath
import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from fmgui.pictures.graph.planar import Floats, Indices, as_complex, offsets
from fmgui.pictures.scene import Point, signed_area

Arc = tuple[int, int]
_STEPS = [step / 16 for step in range(1, 16)]
_IN_THE_WAY = 0.04  # a node this near to an arc
_MOST_DODGED = 40  # nodes in a component whose arcs bend round them


class Router:
    """Gives each arc a curve: straight, or a bow beside a parallel arc, or a petal for a loop.

    With `dodges`, an arc bends round a node in its way. That is for points which no layout has kept apart.
    """

    def __init__(self, points: Floats, edges: Indices, *, dodges: bool) -> None:
        self._points, self._edges = points, edges
        self._dodges = dodges and len(points) <= _MOST_DODGED
        self._starts, self._ends = points[edges[:, 0]], points[edges[:, 1]]
        self._spots: list[complex] = as_complex(points).tolist()
        # The directions in which something already leaves each node.
        self._taken: dict[int, list[float]] = defaultdict(list)
        for a, b in edges.tolist():
            self._taken[a].append(cmath.phase(self._spots[b] - self._spots[a]))
            self._taken[b].append(cmath.phase(self._spots[a] - self._spots[b]))

    def route(self, arcs: Sequence[Arc]) -> list[list[Point]]:
        bundles: dict[Arc, list[int]] = defaultdict(list)
        for index, (a, b) in enumerate(arcs):
            bundles[min(a, b), max(a, b)].append(index)
        curves: list[list[Point]] = [[] for _ in arcs]
        # Loops go last, into the gaps that bows leave.
        for (a, b), bundle in sorted(bundles.items(), key=lambda item: item[0][0] == item[0][1]):
            paths = self._loops(a, len(bundle)) if a == b else self._bows(a, b, len(bundle))
            for index, path in zip(bundle, paths, strict=True):
                curves[index] = [(z.real, z.imag) for z in (path if arcs[index][0] == a else path[::-1])]
        return curves

    def _clearance(self, node: int) -> float:
        """How far it is to the nearest edge that does not end at `node`, or to the end of one that does."""
        gaps = np.hypot(*offsets(self._points[node : node + 1], self._starts, self._ends))[0]
        own = (self._edges == node).any(1)
        gaps[own] = np.hypot(*(self._ends[own] - self._starts[own]).T)
        return float(gaps.min(initial=2))

    def _bows(self, a: int, b: int, count: int) -> list[list[complex]]:
        start, end = self._spots[a], self._spots[b]
        if count == 1 and not self._dodges:
            return [[start, end]]
        span = end - start
        gaps = np.hypot(*offsets(self._points, self._points[a : a + 1], self._points[b : b + 1]))[:, 0]
        gaps[[a, b]] = np.inf
        if self._dodges and gaps.min() < _IN_THE_WAY:
            # Straight through a node, it would look like two arcs that end there.
            return [_bow(start, end, 0.7 + 0.4 * index) for index in range(count)]
        if count == 1:
            return [[start, end]]
        room = min(float(gaps.min()), self._clearance(a), self._clearance(b))
        ends = ((a, cmath.phase(span)), (b, cmath.phase(-span)))
        angles = [
            abs(math.remainder(direction - own, math.tau))
            for node, own in ends
            for direction in self._taken[node]
        ]
        widest = min([*(angle * 0.42 for angle in angles if angle > 1e-9), 0.6 + 0.14 * min(count, 5)])
        slope = min(math.tan(widest), 4 * 0.45 * room / (abs(span) or 1))
        for node, own in ends:
            self._taken[node] += [own - math.atan(slope), own + math.atan(slope)]
        slopes = [slope * (2 * index / (count - 1) - 1) for index in range(count)]
        return [_bow(start, end, slope) for slope in slopes]

    def _loops(self, node: int, count: int) -> list[list[complex]]:
        """Petals, side by side in the widest gap."""
        centre = self._spots[node]
        taken = sorted(angle % math.tau for angle in self._taken[node]) or [-math.pi / 2]
        first, last = max(pairwise([*taken, taken[0] + math.tau]), key=lambda gap: gap[1] - gap[0])
        share = (last - first) / count
        half = min(share * 0.4, 0.85)
        outward = cmath.rect(1, (first + last) / 2)
        # Beyond the rim of the drawing there is nothing to run into.
        facing_out = count == 1 and ((as_complex(self._points) - centre) / outward).real.max() <= 0
        length = min(0.75, self._clearance(node) * (0.7 if facing_out else 0.47))

        def petal(middle: float) -> list[complex]:
            offsets = [(step / 12 - 1) for step in range(1, 24)]
            radii = [length * math.cos(offset * math.pi / 2) ** 0.75 for offset in offsets]
            return [
                centre,
                *(centre + cmath.rect(r, middle + half * t) for r, t in zip(radii, offsets, strict=True)),
                centre,
            ]

        return [petal(first + share * (index + 0.5)) for index in range(count)]


def _bow(start: complex, end: complex, slope: float) -> list[complex]:
    """A parabola that leaves the straight line at `slope`."""
    return [start, *(start + (end - start) * complex(t, slope * t * (1 - t)) for t in _STEPS), end]


def bounded_faces(arcs: Sequence[Arc], curves: Sequence[list[Point]]) -> list[list[Point]]:
    """Walks around each face of a connected drawing that has no crossings."""
    # Dart 2i runs along arc i, and dart 2i + 1 runs back.
    paths = [path for curve in curves for path in (curve, curve[::-1])]
    leaving: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for dart, ((ax, ay), (bx, by), *_) in enumerate(paths):
        leaving[arcs[dart // 2][dart % 2]].append((math.atan2(by - ay, bx - ax), dart))
    following = {}
    for darts in leaving.values():
        darts.sort()
        following.update({dart ^ 1: darts[index - 1][1] for index, (_, dart) in enumerate(darts)})
    faces = []
    for dart in range(len(paths)):
        face: list[Point] = []
        while dart in following:
            face += paths[dart][:-1]
            dart = following.pop(dart)
        if face:
            faces.append(face)
    outer = min(faces, key=signed_area, default=None)
    return [face for face in faces if face is not outer]
