"""A point and a polygon with holes. An instance is [point, rings], with rings left open."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from random import Random

from fmgui.audit.problems import polygon_rules
from fmgui.audit.problems.problem import (
    AnswerMapping,
    AnswerSample,
    ArgumentLayout,
    Instance,
    Problem,
    Restriction,
    heaviest,
    is_sequence,
    silent_on,
)
from fmgui.inputs import without_each
from fmgui.inputs.geometry import (
    BOUNDARY,
    INSIDE,
    OUTSIDE,
    Contact,
    Point,
    Ring,
    contact,
    is_anticlockwise,
    is_convex,
    is_rectilinear,
    is_simple,
    locate_in_ring,
    random_ring,
)
from fmgui.model.case import Case
from fmgui.model.fixture import Call
from fmgui.model.values import Value

# Checking that a polygon is valid takes time that grows with the square of this.
_MAX_VERTICES = 200
# Past this, moving a vertex by one makes nothing easier to read.
_SMALL = 100
_ON_SHELL, _ON_HOLE = "a point on the outer ring", "a point on a hole's edge"
_ON_A_RING = frozenset({_ON_SHELL, _ON_HOLE})


def _is_point(value: Value) -> bool:
    return is_sequence(value) and len(value) == 2 and all(type(item) in (int, float) for item in value)


def _is_ring(value: Value) -> bool:
    return is_sequence(value) and len(value) >= 3 and all(map(_is_point, value))


def _is_polygon(value: Value) -> bool:
    return _is_ring(value) or (is_sequence(value) and len(value) > 0 and all(map(_is_ring, value)))


def _is_exact(number: float) -> bool:
    """Floats such as 2.5, on which no rounding and no tolerance can be at work."""
    return isinstance(number, int) or (abs(number) < 2**16 and (number * 16).is_integer())


def _points(instance: Instance) -> list[Point]:
    return [instance[0], *(vertex for ring in instance[1] for vertex in ring)]


def _moved(instance: Instance, move: Callable[[int, int], Point]) -> Instance:
    return [move(*instance[0]), [[move(*vertex) for vertex in ring] for ring in instance[1]]]


def _wound(shell_anticlockwise: bool) -> Callable[[Instance], bool]:
    return lambda instance: all(
        is_anticlockwise(ring) == (shell_anticlockwise != bool(index))
        for index, ring in enumerate(instance[1])
    )


class PolygonProblem(Problem):
    """Say whether a point is inside a polygon with holes, outside it or on its boundary."""

    rules = polygon_rules
    oracle_name = "point location in exact arithmetic"
    normal_form_name = "up to a shift of the whole figure"
    describing_words = r"^(?=.*\b(boundary|edge|ring|polygon))(?=.*\b(inside|interior|contain))"
    look_alike_words = (
        r"toleran|hull|epsilon|\beps\b|distance|buffer|snap|spher|meridian|geodes|\blat\b|latitude|\bwrap"
    )
    number_words = "coordinates?"
    roles = (_is_point, _is_polygon)
    restrictions = (
        Restriction(silent_on("hole"), lambda instance: len(instance[1]) == 1),
        Restriction("convex", lambda instance: all(map(is_convex, instance[1]))),
        Restriction("triangle", lambda instance: all(len(ring) == 3 for ring in instance[1])),
        Restriction(
            "rectang|rectilinear|axis.(aligned|parallel)|orthogonal",
            lambda instance: all(map(is_rectilinear, instance[1])),
        ),
        Restriction(r"clockwise|\bc?cw\b|orient|right.hand", _wound(True)),
        Restriction(r"clockwise|\bc?cw\b|orient|right.hand", _wound(False)),
        Restriction(
            r"negative|positive|\b0 ?(\.\.|to|and|<=|≤)|\[0,", lambda s: min(map(min, _points(s))) >= 0
        ),
    )

    def __init__(self, layout: ArgumentLayout, calls: Sequence[Call], case: Case) -> None:
        polygons = [polygon for call in calls if _is_polygon(polygon := layout.take(call)[1])]
        self._bare = all(map(_is_ring, polygons))
        shells = (polygon if _is_ring(polygon) else polygon[0] for polygon in polygons)
        self._closed = any(shell[0] == shell[-1] for shell in shells)
        super().__init__(layout, calls, case)

    def from_arguments(self, values: list[Value]) -> Instance:
        point, polygon = values
        rings = [[list(vertex) for vertex in ring] for ring in ([polygon] if _is_ring(polygon) else polygon)]
        return [list(point), [ring[:-1] if ring[0] == ring[-1] else ring for ring in rings]]

    def to_arguments(self, instance: Instance) -> list[Value]:
        rings = [[*ring, ring[0]] if self._closed else ring for ring in instance[1]]
        return [instance[0], rings[0] if self._bare else rings]

    def is_valid(self, instance: Instance) -> bool:
        points = _points(instance)
        exact = all(_is_exact(x) and _is_exact(y) for x, y in points)
        return exact and len(points) <= _MAX_VERTICES and is_valid_polygon(instance[1])

    def small(self, rng: Random) -> Instance:
        if rng.random() < 0.6:
            rings: list[Ring] = [random_ring(rng, 0, 0, rng.choice((2, 3, 4, 6, 9)))]
        else:
            holes = [random_ring(rng, 1 + 4 * index, 1, 3) for index in range(rng.choice((1, 1, 2, 3)))]
            right = 4 * len(holes) + 1
            shell: Ring = [[0, 0], [right, 0], [right + rng.randint(0, 2), 5], [0, rng.randint(5, 7)]]
            rings = [shell[:: rng.choice((1, -1))], *holes]
        xs, ys = zip(*rng.choice(rings), strict=True)
        margin = 1 if rng.random() < 0.25 else 0
        point = [rng.randint(min(axis) - margin, max(axis) + margin) for axis in (xs, ys)]
        shift = rng.choice((0, 0, 0, 1, -3))
        return _moved([point, rings], lambda x, y: [x + shift, y + shift])

    def large(self, rng: Random, magnitude: int) -> Instance:
        """A long edge that passes through the point, or as near as whole numbers allow."""
        rise = rng.choice((magnitude, rng.randint(magnitude // 2, magnitude)))
        run = rng.choice((1, rng.randint(1, magnitude // 2)))
        left = magnitude - run
        if math.gcd(run, rise) > 1:
            steps = math.gcd(run, rise)
            point = [left + run // steps, rise // steps]
        else:
            side = rng.choice((1, -1))
            up = side * pow(run, -1, rise) % rise
            point = [left + (run * up - side) // rise, up]
        ring = [[0, 0], [left, 0], [magnitude, rise]]
        instance = [point, [ring[:: rng.choice((1, -1))]]]
        return _moved(instance, lambda x, y: [magnitude - x, y]) if rng.random() < 0.3 else instance

    def simpler(self, instance: Instance) -> Iterator[Instance]:
        point, rings = instance
        yield from ([point, rest] for rest in without_each(rings) if rest)
        for index, ring in enumerate(rings):
            yield from ([point, [*rings[:index], rest, *rings[index + 1 :]]] for rest in without_each(ring))
        points = _points(instance)
        left, low = (min(axis) for axis in zip(*points, strict=True))
        yield _moved(instance, lambda x, y: [x - left, y - low])
        yield _moved(instance, lambda x, y: [x // 2, y // 2])
        if max(map(max, points)) > _SMALL:
            return
        for axis in (0, 1):
            for line in sorted({vertex[axis] for vertex in points if vertex[axis] > 0}):
                yield _moved(instance, _closing_up(axis, line))
        for index, ring in enumerate(rings):
            for corner, (x, y) in enumerate(ring):
                for nearer in ([0, y], [x, 0], [x - 1, y], [x, y - 1]):
                    changed = [*ring[:corner], nearer, *ring[corner + 1 :]]
                    yield [point, [*rings[:index], changed, *rings[index + 1 :]]]

    def normal_form(self, instance: Instance) -> Hashable:
        px, py = instance[0]
        return tuple(tuple((x - px, y - py) for x, y in ring) for ring in instance[1])

    def truth(self, instance: Instance) -> Value:
        return locate(*instance)

    def situations(self, instance: Instance) -> frozenset[str]:
        shell, *holes = (locate_in_ring(instance[0], ring) for ring in instance[1])
        if BOUNDARY in holes or INSIDE in holes:
            return frozenset({"a point in a hole" if INSIDE in holes else _ON_HOLE})
        return frozenset({_ON_SHELL if shell == BOUNDARY else f"a point {shell}"})

    def answer_mapping(self, samples: Sequence[AnswerSample]) -> AnswerMapping | None:
        words = {}
        for truth in (INSIDE, OUTSIDE, BOUNDARY):
            with suppress(LookupError):
                words[truth] = heaviest(
                    (sample.value, sample.weight) for sample in samples if sample.truth == truth
                )
        if INSIDE not in words or OUTSIDE not in words or words[INSIDE] == words[OUTSIDE]:
            return None
        merged = [side for side in (INSIDE, OUTSIDE) if BOUNDARY in words and words[side] == words[BOUNDARY]]
        if merged:
            return AnswerMapping(words.__getitem__, f"the boundary counted as {merged[0]}", _ON_A_RING)
        return AnswerMapping(words.__getitem__)


def _closing_up(axis: int, line: int) -> Callable[[int, int], Point]:
    """Takes one column or row out of the lattice."""
    if axis:
        return lambda x, y: [x, y - 1 if y >= line else y]
    return lambda x, y: [x - 1 if x >= line else x, y]


def locate(point: Point, rings: Sequence[Ring]) -> str:
    """The oracle. It counts windings in exact arithmetic, where most cases count crossings."""
    shell, *holes = (locate_in_ring(point, ring) for ring in rings)
    if BOUNDARY in (shell, *holes):
        return BOUNDARY
    return INSIDE if shell == INSIDE and INSIDE not in holes else OUTSIDE


def is_valid_polygon(rings: Sequence[Ring]) -> bool:
    """Simple rings that do not touch, with each hole inside the shell and outside the others."""
    return all(map(is_simple, rings)) and all(
        contact(one, other) == ({Contact.NOT_INSIDE} if index else {Contact.OVERLAPS})
        for (index, one), (_, other) in combinations(enumerate(rings), 2)
    )
