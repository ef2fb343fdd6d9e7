"""Lists of points that make a line or a ring."""

from collections.abc import Iterator, Sequence
from random import Random

from fmgui.inputs.geometry import Point, random_ring
from fmgui.inputs.pool import without_each
from fmgui.inputs.shapes import CollectionShape, typed_as
from fmgui.model.values import Value


def is_closed(points: Sequence[Point]) -> bool:
    return len(points) > 1 and points[0] == points[-1]


def vertices(points: Sequence[Point]) -> list[Point]:
    """Without the repeat that closes a ring."""
    return list(points[:-1] if is_closed(points) else points)


def moved(point: Point, x: float, y: float) -> Value:
    """A point at (x, y), of the same types as `point`."""
    coordinates = [typed_as(point[0], x), typed_as(point[1], y), *point[2:]]
    return tuple(coordinates) if isinstance(point, tuple) else coordinates


class PathShape(CollectionShape):
    """Its changes are those of a figure: it moves, grows, runs the other way, or gains or loses a vertex."""

    is_ring = False

    def make(self, rng: Random, size: int) -> Value:
        like = rng.choice(self.seen)
        if not (self.is_ring and like):
            return super().make(rng, size)
        near = rng.choice(like)
        ring = random_ring(rng, int(near[0]), int(near[1]), rng.choice((2, 3, 4, 6)))
        return self.with_vertices(like, [moved(near, *vertex) for vertex in ring])

    def vary(self, value: Value, rng: Random) -> Value:
        points = vertices(value)
        if len(points) < 2 or rng.random() < (0.1 if self.is_ring else 0.5):
            return super().vary(value, rng)
        at = rng.randrange(len(points))
        a, b = points[at - 1], points[at]
        dx, dy = rng.choice((-2, -1, 0, 0, 1, 2)), rng.choice((-2, -1, 0, 0, 1, 2))
        between = moved(a, (a[0] + b[0]) / 2 + dx, (a[1] + b[1]) / 2 + dy)
        scale = rng.choice((0.5, 0.5, 2))
        choices = (
            points[::-1],
            points[at:] + points[:at],
            points[:at] + points[at + 1 :],
            [*points[:at], between, *points[at:]],
            [moved(p, p[0] + dx, p[1] + dy) for p in points],
            [moved(p, p[0] + b[0] - a[0], p[1] + b[1] - a[1]) for p in points],  # often beside where it was
            [moved(p, b[0] + (p[0] - b[0]) * scale, b[1] + (p[1] - b[1]) * scale) for p in points],
        )
        return self.with_vertices(value, rng.choice(choices))

    def simpler(self, value: Value) -> Iterator[Value]:
        yield from (self.with_vertices(value, rest) for rest in without_each(vertices(value)))
        if is_closed(value):
            yield value[:-1]

    def with_vertices(self, value: Value, points: list[Point]) -> Value:
        """Closed if `value` is."""
        return self.rebuilt(value, points + points[:1] if is_closed(value) else points)
