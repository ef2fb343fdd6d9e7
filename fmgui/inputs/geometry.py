"""Plane geometry for telling valid rings from others. It is exact on integers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import combinations, pairwise, product
from random import Random

from fmgui.model.values import Value

Point = Sequence[Value]  # x, y, and perhaps more that is not looked at
Ring = Sequence[Point]  # not closed: the first vertex is not repeated
Edge = tuple[Point, Point]

INSIDE, OUTSIDE, BOUNDARY = "inside", "outside", "boundary"


class Contact(Enum):
    """What may be true of a ring and another. Each completes "the ring ... the other"."""

    CROSSES = "crosses"
    OVERLAPS = "overlaps"
    NOT_INSIDE = "is not inside"
    TOUCHES = "touches"
    TOUCHES_TWICE = "has more than a point in common with"
    UNNODED = "meets the middle of an edge of"


def edges(ring: Ring) -> Iterator[Edge]:
    return zip(ring, [*ring[1:], *ring[:1]], strict=True)


def side(a: Point, b: Point, c: Point) -> Value:
    """Above zero where `c` is to the left of the line from `a` to `b`."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def twice_area(ring: Ring) -> Value:
    """Above zero for an anticlockwise ring."""
    return sum(side(ring[0], a, b) for a, b in edges(ring))


def is_anticlockwise(ring: Ring) -> bool:
    return bool(twice_area(ring) > 0)


def is_convex(ring: Ring) -> bool:
    bends = [side(a, b, c) for (a, b), c in zip(edges(ring), [*ring[2:], *ring[:2]], strict=True)]
    return all(bend >= 0 for bend in bends) or all(bend <= 0 for bend in bends)


def is_rectilinear(ring: Ring) -> bool:
    return all(a[0] == b[0] or a[1] == b[1] for a, b in edges(ring))


def _is_on(point: Point, a: Point, b: Point) -> bool:
    between = (a[0] - point[0]) * (b[0] - point[0]) + (a[1] - point[1]) * (b[1] - point[1]) <= 0
    return bool(between and side(a, b, point) == 0)


def locate_in_ring(point: Point, ring: Ring) -> str:
    winding = 0
    for a, b in edges(ring):
        if _is_on(point, a, b):
            return BOUNDARY
        if a[1] <= point[1] < b[1] and side(a, b, point) > 0:
            winding += 1
        elif b[1] <= point[1] < a[1] and side(a, b, point) < 0:
            winding -= 1
    return INSIDE if winding else OUTSIDE


def _cross(one: Edge, other: Edge) -> bool:
    """At a point that is an end of neither."""
    (a, b), (c, d) = one, other
    if (a[0] <= c[0] >= b[0] and a[0] <= d[0] >= b[0]) or (a[0] >= c[0] <= b[0] and a[0] >= d[0] <= b[0]):
        return False
    return bool(side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0)


def any_cross(segments: Iterable[Edge]) -> bool:
    return any(_cross(*pair) for pair in combinations(segments, 2))


def touches_itself(ring: Ring) -> bool:
    """Whether a vertex lies on an edge other than its own two, as it does in a spike."""
    return any(
        _is_on(vertex, *edge)
        for (at, vertex), (start, edge) in product(enumerate(ring), enumerate(edges(ring)))
        if (at - start) % len(ring) > 1
    )


def is_simple(ring: Ring) -> bool:
    return len(ring) >= 3 and not (touches_itself(ring) or any_cross(edges(ring)))


def contact(first: Ring, second: Ring) -> frozenset[Contact]:
    """All that is true of `second` against `first`."""
    if not (first and second) or _are_far_apart(first, second):
        return frozenset({Contact.NOT_INSIDE})
    if any(_cross(*pair) for pair in product(edges(first), edges(second))):
        return frozenset(Contact)
    common = {
        (vertex[0], vertex[1])
        for ring, other in ((first, second), (second, first))
        for vertex in ring
        if any(_is_on(vertex, *edge) for edge in edges(other))
    }
    firsts, seconds = _sides(first, second, common), _sides(second, first, common)
    if any({INSIDE, OUTSIDE} <= sides for sides in (firsts, seconds)):
        return frozenset(Contact)
    corners = [{(vertex[0], vertex[1]) for vertex in ring} for ring in (first, second)]
    facts = {
        Contact.OVERLAPS: OUTSIDE not in firsts or OUTSIDE not in seconds,
        Contact.NOT_INSIDE: OUTSIDE in seconds,
        Contact.TOUCHES: bool(common),
        Contact.TOUCHES_TWICE: len(common) > 1,
        Contact.UNNODED: not common <= corners[0] & corners[1],
    }
    return frozenset(fact for fact, holds in facts.items() if holds)


def _are_far_apart(one: Ring, other: Ring) -> bool:
    return any(
        max(vertex[axis] for vertex in low) < min(vertex[axis] for vertex in high)
        for axis in (0, 1)
        for low, high in ((one, other), (other, one))
    )


def _sides(ring: Ring, other: Ring, common: set[tuple[Value, Value]]) -> set[str]:
    """Where the stretches of `ring` between the `common` points lie, against `other`."""
    if not common:
        return {locate_in_ring(ring[0], other)}
    doubled = [(2 * vertex[0], 2 * vertex[1]) for vertex in other]  # so that a midpoint needs no division
    sides = set()
    for a, b in edges(ring):
        stops = sorted({(a[0], a[1]), (b[0], b[1]), *(point for point in common if _is_on(point, a, b))})
        sides |= {locate_in_ring((p[0] + q[0], p[1] + q[1]), doubled) for p, q in pairwise(stops)}
    return sides


def round_their_middle(points: Sequence[Point]) -> list[Point]:
    """In anticlockwise order, which nearly always makes a simple ring."""
    x, y = (sum(point[axis] for point in points) / max(len(points), 1) for axis in (0, 1))
    return sorted(points, key=lambda point: math.atan2(point[1] - y, point[0] - x))


def random_ring(rng: Random, left: int, low: int, size: int) -> list[Point]:
    """With whole coordinates in the square of that `size`, in either winding. It is nearly always simple."""
    corners: list[Point]
    if rng.random() < 0.15:
        right, high = left + rng.randint(1, size), low + rng.randint(1, size)
        corners = [[left, low], [right, low], [right, high], [left, high]]
    else:
        count = rng.choice((3, 3, 4, 4, 5, 6, 7))
        corners = round_their_middle(
            [[left + rng.randint(0, size), low + rng.randint(0, size)] for _ in range(count)]
        )
    start = rng.randrange(len(corners))
    return (corners[start:] + corners[:start])[:: rng.choice((1, -1))]
