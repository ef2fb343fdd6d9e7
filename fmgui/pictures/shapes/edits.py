"""Changes to the shapes of an input, made in the form that the input has."""

import math
import sys
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from fmgui.model.fixture import Call
from fmgui.model.values import Value
from fmgui.pictures.parts import replaced, spliced, value_at
from fmgui.pictures.shapes.frame import magnitude
from fmgui.pictures.shapes.geometry import Chain, Exact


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


def placed(call: Call, chain: Chain, index: int, to: Exact) -> Call:
    for part, number in zip(chain.number_parts(index), to, strict=True):
        call = replaced(call, part, number)
    return call


def moved(call: Call, chain: Chain, index: int, to: Exact) -> Call:
    """The vertex keeps its type, and anything else that it holds."""
    for twin in twins(chain, index):
        call = placed(call, chain, twin, to)
    return call


def inserted(call: Call, chain: Chain, after: int, at: Exact) -> Call:
    call = spliced(call, chain.part, after + 1, after + 1, value_at(call, chain.vertex_part(after)))
    return placed(call, chain, after + 1, at)


def removed(call: Call, chain: Chain, index: int) -> Call:
    last = len(chain.points) - 1
    if chain.closed and index in (0, last):
        call = replaced(call, (*chain.part, last), value_at(call, (*chain.part, 1)))
        index = 0
    return spliced(call, chain.part, index, index + 1)
