"""Finds shapes wherever they sit in a value: bare lists, dicts of x and y, or GeoJSON."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.parts import CONTAINERS, EXPECTED, SEQUENCES, follow, holds, is_number, is_real, members
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

_GEOMETRY = r"gis\b|polygon|geometr|geojson|geospatial|polyline|linestring|coordinates\b|spatial|convex"
_AXES = (("x", "y"), ("lon", "lat"), ("lng", "lat"), ("longitude", "latitude"))
_DEEPEST = 8
_COORDINATE = re.compile(
    r"(.*_|[a-z]|min|max|new|prev|next)?([xy]\d*|lat|lon|lng)(_.*|min|max|[a-z\d])?|l\w+itude"
)
_NO_COORDINATE = re.compile(r"lo|hi|[htuvw]|(?!east|north|west|south|left|right|top|bottom)\w{3,}")
_GEOJSON_HOLDERS = {
    "Feature": "geometry",
    "FeatureCollection": "features",
    "GeometryCollection": "geometries",
}

Exact = tuple[Value, Value]  # a point, in the numbers of the input


class Form(StrEnum):
    """What a shape is."""

    POINT = "point"
    POINTS = "points"
    LINE = "line"
    POLYGON = "polygon"
    BOX = "box"


_GEOJSON = {
    "Point": (Form.POINT, 0),
    "MultiPoint": (Form.POINTS, 0),
    "LineString": (Form.LINE, 0),
    "MultiLineString": (Form.LINE, 1),
    "Polygon": (Form.POLYGON, 0),
    "MultiPolygon": (Form.POLYGON, 1),
}


@dataclass(frozen=True)
class Chain:
    """A run of vertices. One that is not a point is None."""

    part: Part
    points: list[Exact | None]

    @property
    def closed(self) -> bool:
        return len(self.points) > 2 and self.points[0] == self.points[-1]


@dataclass(frozen=True)
class PlaneShape:
    """One geometry found in a value."""

    form: Form
    part: Part
    chains: tuple[Chain, ...]  # a polygon's exterior and then its holes; otherwise just one
    named: bool = False  # the data itself says that it is geometry

    def vertex_part(self, chain: Chain, index: int) -> Part:
        return self.part if self.form in (Form.POINT, Form.BOX) else (*chain.part, index)


def views(subject: Subject) -> dict[str, float]:
    given = input_shapes(subject)
    shapes = [*given, *shapes_in(subject.expected, EXPECTED, subject)]
    if not shapes:
        return {}
    hinted = subject.mentions(_GEOMETRY)
    extended = [shape for shape in shapes if shape.form is not Form.POINT]
    if any(shape.named for shape in shapes):
        fit = 0.98
    elif any(
        chain.closed and len(set(chain.points)) > 2 for shape in given or shapes for chain in shape.chains
    ):
        fit = 0.9 if hinted else 0.55
    else:
        fit = (0.7 if hinted else 0.3) if extended else (0.55 if hinted else 0.1)
    if any(all(map(_COORDINATE.fullmatch, _axis_names(shape, subject))) for shape in extended):
        fit = max(fit, 0.7)
    return {"Shapes": fit}


def input_shapes(subject: Subject) -> list[PlaneShape]:
    """Pairs that the code calls something else, such as `time, cost`, are no points."""
    shapes = (shape for part, value in subject.roots for shape in shapes_in(value, part, subject))
    return [
        shape
        for shape in shapes
        if shape.named
        or not all(
            _NO_COORDINATE.fullmatch(name) and not _COORDINATE.fullmatch(name)
            for name in _axis_names(shape, subject)
        )
    ]


def _axis_names(shape: PlaneShape, subject: Subject) -> list[str]:
    """What the code calls the two numbers of a point of `shape`."""
    single = shape.form in (Form.POINT, Form.BOX) or not shape.chains
    point = shape.part if single else (*shape.chains[0].part, EACH)
    return [next(iter(subject.usage.of(*point, axis).names), "").lower() for axis in (0, 1)]


def drawable(point: Exact) -> bool:
    return all(
        is_real(number) and not (isinstance(number, Decimal) and abs(number.adjusted()) > 400)
        for number in point
    )


def axes_of(value: Value) -> tuple[Hashable, Hashable]:
    """The keys of a point's x and y."""
    if isinstance(value, dict):
        return next((keys for keys in _AXES if keys[0] in value and keys[1] in value), _AXES[0])
    return 0, 1


def _point(value: Value, longest: int = 2) -> Exact | None:
    if isinstance(value, SEQUENCES) and 2 <= len(value) <= longest:
        x, y = value[:2]
    elif isinstance(value, dict):
        x, y = map(value.get, axes_of(value))
    else:
        return None
    return (x, y) if is_number(x) and is_number(y) else None


def point_in(value: Value) -> Exact | None:
    """The x and y of `value`, which may have a height too."""
    return _point(value, 3)


def _chain(value: Value, part: Part) -> Chain | None:
    """Most members must be points, so that one damaged vertex is explained and not a reason to give up."""
    if not (isinstance(value, SEQUENCES) and any(map(_point, value[:2]))):
        return None
    points = [_point(member) for member in value]
    missing = points.count(None)
    if missing and (missing * 3 > len(points) or any(map(_is_nested, value))):
        return None
    return Chain(part, points)


def _is_nested(value: Value) -> bool:
    return isinstance(value, SEQUENCES) and holds(value, CONTAINERS)


def shapes_in(value: Value, part: Part, subject: Subject) -> Iterator[PlaneShape]:
    """The shapes at or under `value`, which is found at `part`."""
    if not isinstance(value, CONTAINERS) or not value or len(part) > _DEEPEST:
        return
    declared = str(value.get("type"))[:20] if isinstance(value, dict) else ""
    if declared in _GEOJSON and "coordinates" in value:
        yield from _geojson(value, (*part, "coordinates"))
    elif holder := _GEOJSON_HOLDERS.get(declared):
        # A feature's properties and bounding box are not geometry, whatever they look like.
        yield from shapes_in(follow(value, (holder,)), (*part, holder), subject)
    elif point := _point(value):
        yield PlaneShape(Form.POINT, part, (Chain(part, [point]),), isinstance(value, dict))
    elif chain := _chain(value, part):
        yield PlaneShape(_form_of(chain, subject), part, (chain,), isinstance(value[0], dict))
    elif rings := _rings(value, part, subject):
        yield PlaneShape(Form.POLYGON, part, rings)
    elif _is_box(value, subject):
        left, bottom, right, top = value
        corners = [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]
        yield PlaneShape(Form.BOX, part, (Chain(part, list(corners)),))
    elif holds(value, CONTAINERS):
        for key, member in members(value):
            yield from shapes_in(member, (*part, key), subject)


def _geojson(geometry: Value, part: Part) -> Iterator[PlaneShape]:
    form, multiple = _GEOJSON[geometry["type"]]

    def chain(value: Value, where: Part) -> Chain:
        return Chain(where, [_point(member, 4) for member in _items(value)])

    data = geometry["coordinates"]
    for where, value in [((*part, i), v) for i, v in enumerate(_items(data))] if multiple else [(part, data)]:
        if form is Form.POLYGON:
            chains = tuple(chain(ring, (*where, index)) for index, ring in enumerate(_items(value)))
        else:
            chains = (chain([value] if form is Form.POINT else value, where),)
        yield PlaneShape(form, where, chains, named=True)


def _items(value: Value) -> Value:
    return value if isinstance(value, SEQUENCES) else ()


def _form_of(chain: Chain, subject: Subject) -> Form:
    if chain.closed:
        return Form.POLYGON
    if subject.mentions(r"hull|point set|point cloud|closest pair|nearest|cluster"):
        return Form.POLYGON if chain.part[0] is None and subject.mentions("hull") else Form.POINTS
    if subject.mentions(r"polyline|linestring|line string"):
        return Form.LINE
    if len(chain.points) > 2 and subject.mentions(r"polygons?\b|rings?\b|triangle"):
        return Form.POLYGON
    return Form.LINE if subject.mentions(r"lines?\b|segment|path|route|track|rings?\b") else Form.POINTS


def _rings(value: Value, part: Part, subject: Subject) -> tuple[Chain, ...]:
    """An exterior and its holes. Two rings side by side, such as a shape and a window, are not that."""
    first = None if isinstance(value, dict) else _chain(value[0], (*part, 0))
    if not first or _form_of(first, subject) is not Form.POLYGON:
        return ()
    rings = [first]
    for index, member in enumerate(value[1:], 1):
        ring = Chain((*part, index), []) if member in ([], ()) else _chain(member, (*part, index))
        if not ring:
            return ()
        rings.append(ring)
    if subject.mentions("hole"):
        return tuple(rings)
    paired = subject.mentions("clip|intersect|overlap|union")
    return () if paired or not all(_within(ring, first) for ring in rings[1:]) else tuple(rings)


def _within(inner: Chain, outer: Chain) -> bool:
    for axis in (0, 1):
        held, around = (
            [point[axis] for point in chain.points if point and is_real(point[axis])]
            for chain in (inner, outer)
        )
        if held and around and (min(held) < min(around) or max(held) > max(around)):
            return False
    return True


def _is_box(value: Value, subject: Subject) -> bool:
    return (
        isinstance(value, SEQUENCES)
        and len(value) == 4
        and all(map(is_number, value))
        and subject.mentions(r"x_?min, ?y_?min|min_?x, ?min_?y|left, bottom|west, south|x0, ?y0, ?x1")
    )
