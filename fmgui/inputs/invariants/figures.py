"""Invariants of lines and rings: closed, simple, of some size, and placed as in the fixtures."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations, groupby, pairwise, product
from operator import itemgetter
from random import Random

from fmgui.inputs import geometry
from fmgui.inputs.contract import Contract
from fmgui.inputs.geometry import Contact, Ring
from fmgui.inputs.invariants import lists
from fmgui.inputs.invariants.base import Columns, Invariant, kept_by_fix
from fmgui.inputs.paths import PathShape, is_closed, vertices
from fmgui.inputs.shapes import InputPart, RecordShape, Shape
from fmgui.model.values import Value

RingPairs = Callable[[Columns], Iterator[tuple[InputPart, InputPart]]]

_REMEMBERED = 4096  # most inputs share most rings with another
_WINDING = r"clockwise|\bc?cw\b|right.hand"


def of_path(shape: PathShape, contract: Contract) -> Iterator[Invariant]:
    yield Invariant(shape, "is empty", bool)
    if any(len(points) > 3 for points in shape.examples):
        yield lists.closed(shape)
    yield kept_by_fix(shape, "has an edge of no length", partial(_without_stops, shape))
    if shape.is_ring:
        yield from _of_ring(shape, contract)
        return
    yield Invariant(shape, "has only one point", lambda points: len(points) != 1)
    point = shape.item.usual_shape
    if isinstance(point, RecordShape) and contract.says(lists.IN_ORDER):
        for key, place in point.fields.items():
            yield from lists.order(shape, place.usual_shape, itemgetter(key), contract)
    if contract.says("distinct|simple"):
        yield Invariant(
            shape,
            "has repeats",
            lambda points: len(set(map(tuple, vertices(points)))) == len(vertices(points)),
        )
    if contract.says("simple|(not|never) (cross|intersect)"):
        yield Invariant(shape, "crosses itself", lambda points: not geometry.any_cross(pairwise(points)))


def _of_ring(shape: PathShape, contract: Contract) -> Iterator[Invariant]:
    def untangled(points: Value) -> Value:
        return shape.with_vertices(points, geometry.round_their_middle(_without_repeats(vertices(points))))

    def never(breach: str, test: Callable[[Ring], bool], fix: Value = None) -> Invariant:
        return _OfRing(shape, breach, lru_cache(_REMEMBERED)(lambda ring: not test(ring)), fix, firm=True)

    yield Invariant(
        shape, "repeats its first vertex", lambda points: not is_closed(points), itemgetter(slice(-1))
    )
    yield never("has fewer than 3 vertices", lambda ring: len(ring) < 3)
    yield never("crosses itself", lambda ring: geometry.any_cross(geometry.edges(ring)), untangled)
    # A flat ring runs back over itself, yet fixtures that have one seldom allow a spike.
    yield never("touches itself", lambda ring: _has_area(ring) and geometry.touches_itself(ring), untangled)
    yield never("has no area", lambda ring: not _has_area(ring))
    # These are what people draw first, so they count only where the contract asks for them.
    if contract.says("convex"):
        yield never("is not convex", lambda ring: not geometry.is_convex(ring))
    if contract.says("rectang|rectilinear|axis.(aligned|parallel)|orthogonal"):
        yield never("has a slanted edge", lambda ring: not geometry.is_rectilinear(ring))
    if contract.says("triangle"):
        yield never("is no triangle", lambda ring: len(ring) != 3)
    if contract.says(_WINDING):
        backwards = itemgetter(slice(None, None, -1))
        yield never("runs anticlockwise", geometry.is_anticlockwise, backwards)
        yield never("runs clockwise", lambda ring: geometry.twice_area(ring) < 0, backwards)


def _has_area(ring: Ring) -> bool:
    return bool(geometry.twice_area(ring))


def _without_stops(shape: PathShape, points: Value) -> Value:
    return shape.rebuilt(points, [point for point, _ in groupby(points)])


def _without_repeats(points: list[Value]) -> list[Value]:
    return list({tuple(point): point for point in points}.values())


def _ring(part: InputPart) -> Ring:
    """Open, hashable, and with no edge of no length."""
    if part.ring is None:
        part.ring = tuple(map(tuple, vertices([point for point, _ in groupby(part.value)])))
    return part.ring


_contact = lru_cache(_REMEMBERED)(geometry.contact)


class _OfRing(Invariant):
    """`holds` is given the ring in the form that `geometry` takes."""

    def offenders(self, columns: Columns) -> list[InputPart]:
        return [part for part in columns.get(self.shape, ()) if not self.holds(_ring(part))]


@dataclass(eq=False, kw_only=True)
class _BetweenRings(Invariant):
    """`holds` is given what is true of the second ring of each pair, against the first."""

    pairs: RingPairs

    def offenders(self, columns: Columns) -> list[InputPart]:
        return [
            second
            for first, second in self.pairs(columns)
            if not self.holds(_contact(_ring(first), _ring(second)))
        ]

    def mend(self, offenders: list[InputPart], columns: Columns, rng: Random) -> bool:
        return False


def between_rings(
    shapes: list[Shape], fixtures: Sequence[Columns], contract: Contract
) -> Iterator[Invariant]:
    """Holes stay inside their shell, parcels do not overlap, and so on. Rings that may cross are free."""
    rings = [shape for shape in shapes if isinstance(shape, PathShape) and shape.is_ring]

    def seen(pairs: RingPairs) -> bool:
        return any(next(pairs(columns), None) for columns in fixtures)

    def never(shape: Shape, other: str, pairs: RingPairs, *, nested: bool) -> list[Invariant]:
        ruled_out = {
            fact: _BetweenRings(
                shape, f"{fact.value} {other}", frozenset({fact}).isdisjoint, pairs=pairs, firm=True
            )
            for fact in Contact
            if nested or fact is not Contact.NOT_INSIDE
        }
        if nested:
            del ruled_out[Contact.OVERLAPS]
        decisive = ruled_out[Contact.NOT_INSIDE if nested else Contact.CROSSES]
        return list(ruled_out.values()) if decisive.is_kept_by(fixtures) else []

    for shape in (
        ring
        for ring in rings
        if ring.is_listed or any(len(columns.get(ring, ())) > 1 for columns in fixtures)
    ):
        holes, polygon = partial(_with_first_of_list, shape), []
        if seen(holes) or contract.says("hole"):
            yield from (polygon := never(shape, "the first ring", holes, nested=True))
        for together in (True, False):
            pairs = partial(_of_one_shape, shape, together=together, has_holes=bool(polygon))
            yield from never(shape, "another ring", pairs, nested=False)
    for first, second in combinations(rings, 2):
        for outer, inner in ((first, second), (second, first)):
            pairs = partial(_of_two_shapes, outer, inner)
            if seen(pairs) and (inside := never(inner, f"`{outer.name}`", pairs, nested=True)):
                yield from inside
                break
        else:
            yield from never(inner, f"`{outer.name}`", pairs, nested=False)


def _with_first_of_list(shape: Shape, columns: Columns) -> Iterator[tuple[InputPart, InputPart]]:
    for _, (shell, *holes) in groupby(columns.get(shape, ()), InputPart.collection):
        yield from product([shell], holes)


def _of_one_shape(
    shape: Shape, columns: Columns, *, together: bool, has_holes: bool
) -> Iterator[tuple[InputPart, InputPart]]:
    """The pairs within each list, less those with a shell, or else the pairs from different lists."""
    groups = [list(group) for _, group in groupby(columns.get(shape, ()), InputPart.collection)]
    if together:
        for group in groups:
            yield from combinations(group[1:] if has_holes else group, 2)
    else:
        for one, other in combinations(groups, 2):
            yield from product(one, other)


def _of_two_shapes(first: Shape, second: Shape, columns: Columns) -> Iterator[tuple[InputPart, InputPart]]:
    """Where they are fields of records, such as a shell and its holes, those of the same record."""
    for one, other in product(columns.get(first, ()), columns.get(second, ())):
        if one.record() is other.record():
            yield one, other
