"""Changes to the shapes of an input, made in the form that the input has."""

import math
import sys
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from fmgui.model.fixture import Call, Part
from fmgui.model.values import Value
from fmgui.pictures.parts import SEQUENCES, replaced, spliced, value_at
from fmgui.pictures.picture import UnfitWkt
from fmgui.pictures.shapes.finder import geojson_shapes
from fmgui.pictures.shapes.frame import magnitude
from fmgui.pictures.shapes.geometry import Chain, Exact, Form, PlaneShape, Storage, Title, points_of
from fmgui.pictures.shapes.wkt import from_wkt, to_wkt


class Lattice:
    """The coordinates that a dragged point may take: integers where the data is integer."""

    def __init__(self, points: Sequence[Exact], extent: Fraction) -> None:
        types = {type(number) for point in points for number in point}
        self._type = next((kind for kind in (float, Decimal, Fraction) if kind in types), int)
        self.whole = self._type is int
        self.step = Fraction(1) if self.whole else Fraction(10) ** (magnitude(extent) - 2)

    def snap(self, x: Value, y: Value) -> Exact:
        return self._snap(x), self._snap(y)

    def _snap(self, number: Value) -> Value:
        snapped = round(Fraction(number) / self.step) * self.step
        if self._type is Decimal:
            return Decimal(snapped.numerator) / snapped.denominator
        return round(snapped) if abs(snapped) > sys.float_info.max else self._type(snapped)

    def spread(self, taken: Sequence[Value], most: int) -> list[Value]:
        """At most `most` values around `taken`, always with (a fair sample of) `taken` itself."""
        levels = sorted(set(taken))
        low, high = Fraction(levels[0]), Fraction(levels[-1])
        if self.whole and high - low + 5 <= most:
            return list(range(int(low) - 2, int(high) + 3))
        kept = levels[:: math.ceil(len(levels) / (most // 2))]
        count = most - len(kept)
        stride = (high - low or 1) / Fraction(count - 3)
        return sorted({*kept, *(self._snap(low + stride * index) for index in range(-1, count - 1))})


def twins(chain: Chain, index: int) -> list[int]:
    """The vertices that must change together for a closed ring to stay closed."""
    ends = [0, len(chain.points) - 1]
    return ends if chain.closed and index in ends else [index]


def _placed(call: Call, chain: Chain, index: int, to: Exact) -> Call:
    for part, number in zip(chain.number_parts(index), to, strict=True):
        call = replaced(call, part, number)
    return call


def moved(call: Call, chain: Chain, index: int, to: Exact) -> Call:
    """The vertex keeps its type, and anything else that it holds."""
    for twin in twins(chain, index):
        call = _placed(call, chain, twin, to)
    return call


def inserted(call: Call, chain: Chain, after: int, at: Exact) -> Call:
    call = spliced(call, chain.part, after + 1, after + 1, value_at(call, chain.vertex_part(after)))
    return _placed(call, chain, after + 1, at)


def removed(call: Call, chain: Chain, index: int) -> Call:
    last = len(chain.points) - 1
    if chain.closed and index in (0, last):
        call = replaced(call, (*chain.part, last), value_at(call, (*chain.part, 1)))
        index = 0
    return spliced(call, chain.part, index, index + 1)


def with_wkt(call: Call, shapes: Sequence[PlaneShape], text: str) -> Call:
    """Each geometry of `text` takes the place of the input's next shape of its sort. Raises UnfitWkt."""
    geometry = from_wkt(text)
    if geometry is None:
        raise UnfitWkt("That is not sound WKT: check its brackets, and that each point has two numbers.")
    own = [shape for shape in shapes if shape.storage is not Storage.INDICES]
    wholes = list(dict.fromkeys(map(_whole_part, own)))
    if len(wholes) == 1 and own[0].storage in (Storage.WKT, Storage.GEOJSON):
        return _with_geometry(call, own[0], geometry, text)
    for typed in geojson_shapes(geometry, (), Title()):
        fitting = [shape for shape in own if _sort(shape) == _sort(typed)]
        shape = min(fitting, key=lambda shape: shape.form is not typed.form, default=None)
        if not shape or not points_of([typed]):
            raise UnfitWkt(f"The input has no place for {'this' if not shape else 'an empty'} {typed.form}.")
        own.remove(shape)
        call = _with_shape(call, shape, typed)
    return call


def _sort(shape: PlaneShape) -> bool:
    return shape.form is Form.POINT


def _whole_part(shape: PlaneShape) -> Part:
    """The part of the text or the GeoJSON geometry that holds `shape`."""
    if shape.storage is not Storage.GEOJSON:
        return shape.part
    return shape.part[: len(shape.part) - 1 - shape.part[::-1].index("coordinates")]


def _with_geometry(call: Call, shape: PlaneShape, geometry: Value, text: str) -> Call:
    part = _whole_part(shape)
    return replaced(
        call, part, text.strip() if shape.storage is Storage.WKT else type(value_at(call, part))(geometry)
    )


def _with_shape(call: Call, shape: PlaneShape, typed: PlaneShape) -> Call:
    if shape.storage is Storage.WKT:
        return replaced(call, shape.part, to_wkt([typed], Call(())))
    runs = [
        [point[::-1] if shape.latitude_first else point for point in chain.points if point]
        for chain in typed.chains
    ]
    chain = shape.chains[0] if shape.chains else None
    holds_rings = chain is not None and chain.part != shape.part
    if (
        not (chain and chain.points)
        or shape.form is Form.BOX
        or (chain.parts and len(chain.points) != len(runs[0]))
    ):
        raise UnfitWkt(f"This {typed.form} cannot take the place of the input's {shape.form}.")
    if runs[1:] and not holds_rings:
        raise UnfitWkt("The input has no place for holes.")
    if chain.parts:
        for index, point in enumerate(runs[0]):
            call = _placed(call, chain, index, point)
        return call
    if shape.form is Form.POLYGON and typed.form is Form.POLYGON and not chain.closed:
        runs = [run[:-1] for run in runs]
    ring, like = value_at(call, chain.part), value_at(call, chain.vertex_part(0))
    rings = [type(ring)([_point_like(like, chain, point) for point in run]) for run in runs]
    return replaced(call, shape.part, type(value_at(call, shape.part))(rings) if holds_rings else rings[0])


def _point_like(like: Value, chain: Chain, point: Exact) -> Value:
    fields = dict(enumerate(like) if isinstance(like, SEQUENCES) else like or {}) | dict(
        zip(chain.axes, point, strict=True)
    )
    return type(like)(fields) if isinstance(like, dict) else (type(like) if like else list)(fields.values())
