"""Exact coordinates to floats that can be drawn, and back, however large or close together they are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from fmgui.kinds.parts import brief, is_finite
from fmgui.kinds.scene import Point
from fmgui.model.values import Value

Exact = tuple[Value, Value]
# Floats keep about 15 digits, and the painter wants several of them for itself.
_ROOMY = 10**9
_FAR = 1e15


@dataclass(frozen=True)
class Frame:
    """Draws (value - origin) / 10**power."""

    origin: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))
    power: int = 0

    @property
    def plain(self) -> bool:
        return not (self.power or any(self.origin))

    def place(self, point: Exact | None) -> Point | None:
        """None for what has no place: NaN, infinity, or a result far off the map."""
        if not (point and drawable(point)):
            return None
        try:
            if self.plain:
                x, y = float(point[0]), float(point[1])
            else:
                x, y = (float((Fraction(point[i]) - self.origin[i]) / self._unit) for i in (0, 1))
        except OverflowError:
            return None
        return (x, y) if max(abs(x), abs(y)) < _FAR else None

    def value(self, at: Point) -> tuple[Fraction, Fraction]:
        return Fraction(at[0]) * self._unit + self.origin[0], Fraction(at[1]) * self._unit + self.origin[1]

    def describe(self) -> str:
        if self.plain:
            return ""
        x, y = (brief(int(it) if it.denominator == 1 else float(it), 24) for it in self.origin)
        start = f" from ({x}, {y})" if any(self.origin) else ""
        return f"The axes count{start}" + (f" in units of 1e{self.power}." if self.power else ".")

    @property
    def _unit(self) -> Fraction:
        return Fraction(10) ** self.power


def drawable(point: Exact) -> bool:
    return all(is_finite(it) and not (isinstance(it, Decimal) and abs(it.adjusted()) > 400) for it in point)


def magnitude(number: Fraction) -> int:
    return math.floor(math.log10(number.numerator) - math.log10(number.denominator)) if number > 0 else 0


def frame_for(points: Sequence[Exact]) -> tuple[Frame, Fraction]:
    """A frame that suits `points`, and their extent."""
    if not points:
        return Frame(), Fraction(0)
    lows, highs = ([Fraction(pick(axis)) for axis in zip(*points, strict=True)] for pick in (min, max))
    extent = max(highs[0] - lows[0], highs[1] - lows[1])
    # A round origin stays put while a vertex is dragged.
    step = Fraction(10) ** (magnitude(extent) + 2)
    x, y = (low // step * step if abs(low) > (extent or 1) * _ROOMY / 1000 else Fraction(0) for low in lows)
    power = 0 if not extent or Fraction(1, 10**5) < extent < _ROOMY else magnitude(extent)
    return Frame((x, y), power), extent
