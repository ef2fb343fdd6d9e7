"""A picture as plain data. Each mark names the part of the input that it shows."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from itertools import pairwise

from fmgui.model.fixture import Part

Point = tuple[float, float]  # y points up
Bounds = tuple[float, float, float, float]  # left, bottom, right, top


class Role(StrEnum):
    """What a colour stands for. Each value names a colour of the theme."""

    TEXT = "text"
    MUTED = "muted"
    BORDER = "border"
    ACCENT = "accent"
    GOOD = "good"
    BAD = "bad"
    WARN = "warn"
    ACTIVE = "local"  # what a stage did


# A role, or a number for things that only need telling apart. The theme gives the colour.
Ink = Role | int


class Grip(Enum):
    """What the pointer can do to a mark."""

    MOVE = auto()  # drag it somewhere
    JOIN = auto()  # drag from it to another mark
    TYPE = auto()  # type its value


class Symbol(Enum):
    """The shape of a dot."""

    DISC = auto()
    RING = auto()
    DIAMOND = auto()
    CROSS = auto()
    SPECK = auto()  # one of very many, which is never dropped


@dataclass(slots=True, kw_only=True, eq=False)
class Mark:
    """Anything that is drawn."""

    ink: Ink = Role.TEXT
    name: str = ""  # shown on hover; a mark with none cannot be pointed at
    part: Part | None = None
    grip: Grip | None = None


@dataclass(slots=True, eq=False)
class Area(Mark):
    """A tinted region with no outline."""

    rings: Sequence[Sequence[Point]]  # filled odd-even, so holes are empty in either winding
    opacity: float = 0.14


@dataclass(slots=True, eq=False)
class Line(Mark):
    """A line through some points, perhaps with an arrowhead."""

    points: Sequence[Point]
    width: float = 1.5  # in pixels, as are all sizes
    opacity: float = 1.0
    dashed: bool = False
    arrow: float | None = None  # how far before the end an arrowhead stops


@dataclass(slots=True, eq=False)
class Dot(Mark):
    """A symbol at a point, which keeps its size on screen."""

    at: Point
    radius: float = 3.0
    symbol: Symbol = Symbol.DISC
    text: str = ""  # written inside, where it fits
    room: float = math.inf  # the distance to its neighbours: it shrinks, then vanishes, to keep clear


@dataclass(slots=True, eq=False)
class Label(Mark):
    """Words beside a point. They keep their size on screen, and are left out where they would overlap."""

    at: Point
    text: str
    toward: Point | None = None  # the side of `at` that it prefers; None is centred on it
    gap: float = 4.0
    bold: bool = False
    size: int = 10
    badge: bool = False  # in a filled pill
    rank: int = 0  # where labels would overlap, the higher rank stays
    zoom: tuple[float, float] = (0.0, math.inf)  # shown between these scales, in pixels a unit


@dataclass(slots=True, eq=False)
class Text(Mark):
    """Fixed-width words that grow and shrink with the scene: a character is 1 wide, and a line 1 high.

    They never move aside, and are left out only where they would be too small to read.
    """

    at: Point  # half way up the line
    text: str
    anchor: float = 0.5  # the share of the text that lies to the left of `at`
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Scene:
    """Marks in a space of their own, and how to fit that space into a panel."""

    marks: Sequence[Mark]
    bounds: Bounds
    geometry: bool = True  # both axes have one scale; otherwise each stretches to fill the panel
    axes: bool = False  # geometry gets both, and other data only x
    whole: bool = False  # the axes count in integers
    longitudes: bool = False  # x runs past 180, and its ticks go on from -180
    ticks: Mapping[float, str] = field(default_factory=dict)  # named ticks on x, in place of numbers
    message: str = ""  # in the middle, where there is nothing to draw
    margin: float = 14.0
    largest: float = math.inf  # fitting stops at this many pixels a unit
    tallest: float = math.inf  # the same for the y axis, where it has a scale of its own
    least: float = 0.0  # a second scene is left out where it would get fewer pixels than this


def bounds_of(points: Iterable[Point]) -> Bounds:
    xs, ys = tuple(zip(*points, strict=True)) or ((0.0,), (0.0,))
    return min(xs), min(ys), max(xs), max(ys)


def bounds_around(*boxes: Bounds) -> Bounds:
    return bounds_of(corner for box in boxes for corner in (box[:2], box[2:]))


def rectangle(left: float, bottom: float, right: float, top: float) -> list[Point]:
    """A closed ring."""
    return [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]


def between(one: Point, other: Point, share: float = 0.5) -> Point:
    """The point `share` of the way from `one` to `other`."""
    return one[0] + (other[0] - one[0]) * share, one[1] + (other[1] - one[1]) * share


def stretches(ring: Sequence[Point], y: float) -> list[tuple[float, float]]:
    """Where the level line at `y` enters a ring, each time, and where it leaves."""
    sides = (pair for pair in pairwise([*ring, *ring[:1]]) if (pair[0][1] > y) != (pair[1][1] > y))
    xs = sorted(between(a, b, (y - a[1]) / (b[1] - a[1]))[0] for a, b in sides)
    return list(zip(xs[::2], xs[1::2], strict=True))


def signed_area(ring: Sequence[Point]) -> float:
    """Positive for a ring that runs anticlockwise."""
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in zip(ring, [*ring[1:], *ring[:1]], strict=True)) / 2
