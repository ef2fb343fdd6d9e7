"""Turns exact coordinates into the floats of a scene, and back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from fmgui.model.values import Value
from fmgui.pictures.parts import brief
from fmgui.pictures.scene import Point
from fmgui.pictures.shapes.geometry import Exact, Form, PlaneShape, drawable, points_of
from fmgui.pictures.subject import Subject

# Floats keep about 15 digits, and the painter wants several of them for itself.
_ROOMY = 10**9
_FAR = 1e15
_SPHERE = r"antimeridian|date.?line|180th|great.circle|haversine|short(er|est)? way"
_DEGREES = rf"{_SPHERE}|longitude|lon\b|lng\b"


@dataclass(frozen=True)
class Frame:
    """A coordinate, however large or close to another, is drawn at (value - origin) / 10**power."""

    origin: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))
    power: int = 0
    latitude_first: bool = False  # so the second number runs across
    seam: Value = None  # longitudes west of it are drawn 360° further east, past the antimeridian

    @property
    def plain(self) -> bool:
        return not (self.power or any(self.origin))

    def planar(self, point: Exact) -> Exact:
        """The exact place of a point: across, and then up."""
        x, y = point[::-1] if self.latitude_first else point
        return (x + 360 if self.seam is not None and x < self.seam else x), y

    def point(self, point: Exact | None) -> Point | None:
        """None for what cannot be drawn: NaN, infinity, or a result far off the map."""
        if not (point and drawable(point)):
            return None
        point = self.planar(point)
        try:
            if self.plain:
                x, y = float(point[0]), float(point[1])
            else:
                x, y = (float((Fraction(point[i]) - self.origin[i]) / self._unit) for i in (0, 1))
        except OverflowError:
            return None
        return (x, y) if max(abs(x), abs(y)) < _FAR else None

    def value(self, at: Point) -> tuple[Fraction, Fraction]:
        """The point that is drawn at `at`, as the input would have it."""
        x, y = (Fraction(at[i]) * self._unit + self.origin[i] for i in (0, 1))
        x -= 360 if self.seam is not None and x > 180 else 0
        return (y, x) if self.latitude_first else (x, y)

    def describe(self) -> str:
        if self.plain:
            return ""
        x, y = (
            brief(int(number) if number.denominator == 1 else float(number), 24) for number in self.origin
        )
        start = f" from ({x}, {y})" if any(self.origin) else ""
        return f"The axes count{start}" + (f" in units of 1e{self.power}." if self.power else ".")

    @property
    def _unit(self) -> Fraction:
        return Fraction(10) ** self.power


def magnitude(number: Fraction) -> int:
    """The power of ten just below `number`."""
    return math.floor(math.log10(number.numerator) - math.log10(number.denominator)) if number > 0 else 0


def frame_for(shapes: Sequence[PlaneShape], subject: Subject) -> tuple[Frame, Fraction]:
    """A frame that suits `shapes`, and their extent."""
    frame = Frame(latitude_first=any(shape.latitude_first for shape in shapes))
    if spans_antimeridian(shapes, frame, subject) and (
        subject.mentions(_SPHERE) or subject.usage.has_code(r"\b360\b|radians\(")
    ):
        wrapped = replace(frame, seam=_seam(shapes, frame))
        # A ring around a pole crosses every seam.
        frame = frame if _has_long_edge(shapes, wrapped) else wrapped
    points = list(map(frame.planar, points_of(shapes)))
    if not points:
        return frame, Fraction(0)
    lows, highs = ([Fraction(pick(axis)) for axis in zip(*points, strict=True)] for pick in (min, max))
    extent = max(highs[0] - lows[0], highs[1] - lows[1])
    # A round origin stays put while a vertex is dragged.
    step = Fraction(10) ** (magnitude(extent) + 2)
    x, y = (low // step * step if abs(low) > (extent or 1) * _ROOMY / 10 else Fraction(0) for low in lows)
    power = 0 if not extent or Fraction(1, 10**5) < extent < _ROOMY else magnitude(extent)
    return replace(frame, origin=(x, y), power=power), extent


def spans_antimeridian(shapes: Sequence[PlaneShape], frame: Frame, subject: Subject) -> bool:
    """Whether the points are degrees, and an edge in `frame` goes the long way round the world."""
    if not (subject.mentions(_DEGREES) or subject.usage.has_code(r"\b(lon|lng)")):
        return False
    degrees = all(abs(x) <= 180 and abs(y) <= 90 for x, y in map(frame.planar, points_of(shapes)))
    return degrees and _has_long_edge(shapes, frame)


def _has_long_edge(shapes: Sequence[PlaneShape], frame: Frame) -> bool:
    """Points that no edge joins count as one run. A box goes east from its first corner, however far."""
    loose = [shape for shape in shapes if shape.form in (Form.POINT, Form.POINTS)]
    for group in (
        [loose] if len(loose) == len(shapes) else [[shape] for shape in shapes if shape not in loose]
    ):
        xs = [float(frame.planar(point)[0]) for point in points_of(group)]
        if group and group[0].form is Form.BOX:
            if xs[1:] and xs[0] > xs[1]:
                return True
        elif any(180 < abs(a - b) < 360 for a, b in pairwise(xs)):
            return True
    return False


def _seam(shapes: Sequence[PlaneShape], frame: Frame) -> float:
    """The middle of the widest stretch of longitude that has no point."""
    xs = sorted(float(frame.planar(point)[0]) for point in points_of(shapes))
    west, east = max(pairwise(xs), key=lambda gap: gap[1] - gap[0])
    return (west + east) / 2
