"""Finds shapes wherever they sit in a value: bare lists, rows with named fields, GeoJSON or WKT."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.parts import (
    CONTAINERS,
    EXPECTED,
    SEQUENCES,
    brief,
    follow,
    holds,
    is_name,
    is_number,
    members,
)
from fmgui.pictures.shapes.forms import (
    LINE_NAMES,
    answered_form,
    given_form,
    has_holes,
    usually_closed,
)
from fmgui.pictures.shapes.geometry import Chain, Exact, Form, PlaneShape, Storage, Title
from fmgui.pictures.shapes.points import GEOMETRY_NAMES, Corners, corners_of, point_at
from fmgui.pictures.shapes.wkt import from_wkt
from fmgui.pictures.slots import Slot, has_word
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

_DEEPEST = 10
_MOST_TRIED, _MOST_WITH_EXTRAS = 50, 200
_ID = r"id|name|label|key|[a-z]id"
_BOX_NAMES = r"(box|bbox|rect|rectangle|envelope|extent|window)(e?s)?|bounds"
_HOLDERS = {"Feature": "geometry", "FeatureCollection": "features", "GeometryCollection": "geometries"}
_GEOJSON = {"Point": Form.POINT, "MultiPoint": Form.POINTS, "LineString": Form.LINE, "Polygon": Form.POLYGON}
_MULTIPLE = {"MultiLineString": Form.LINE, "MultiPolygon": Form.POLYGON}


class ShapeFinder:
    """Reads the input of one subject or, with the forms that are `given` in that input, its answers."""

    def __init__(self, subject: Subject, given: Collection[Form] = ()) -> None:
        self._subject, self._given = subject, given
        self._corners: dict[tuple[Slot, type, int], Corners] = {}
        self._forms: dict[tuple[Slot, bool, bool], Form] = {}
        self._holed: dict[Slot, bool] = {}

    def find(self, value: Value, part: Part, slot: Slot, title: Title) -> Iterator[PlaneShape]:
        """The shapes at or under `value`, which lies at `part`."""
        if isinstance(value, str):
            for shape in geojson_shapes(from_wkt(value), part, title):
                chains = (
                    replace(chain, part=part, parts=[part] * len(chain.points)) for chain in shape.chains
                )
                yield replace(shape, part=part, chains=tuple(chains), storage=Storage.WKT)
        elif not isinstance(value, CONTAINERS) or not value or len(part) > _DEEPEST:
            return
        elif declared := list(geojson_shapes(value, part, title)):
            yield from declared
        elif single := self._row(value, part, slot, title) or self._run(value, part, slot, title):
            yield single
        elif polygon := self._polygon(value, part, slot, title):
            yield polygon
        elif holds(value, (*CONTAINERS, str)):
            yield from self._among_members(value, part, slot, title)

    def _among_members(self, container: Value, part: Part, slot: Slot, title: Title) -> Iterator[PlaneShape]:
        """A long collection that starts with no shapes is taken to have none."""
        found = False
        for count, (key, member) in enumerate(members(container)):
            if count > _MOST_TRIED and not found:
                return
            if isinstance(member, (*CONTAINERS, str)):
                inner = _title_of(container, key, part, slot, title)
                for shape in self.find(member, (*part, key), slot.child(key), inner):
                    found = True
                    yield shape

    def _corners_of(self, row: Value, slot: Slot) -> Corners:
        if not isinstance(row, SEQUENCES) or sum(map(is_number, row[:12])) < 2:
            return corners_of(row, slot, self._subject)
        key = slot, type(row), len(row)
        if key not in self._corners:
            self._corners[key] = corners_of(row, slot, self._subject)
        return self._corners[key]

    def _row(self, row: Value, part: Part, slot: Slot, title: Title) -> PlaneShape | None:
        """A point, or a segment or box whose coordinates are all in one row."""
        corners = self._corners_of(row, slot)
        points = [point_at(row, axes) for axes in corners.axes]
        if len(points) not in (1, 2) or not all(points) or holds(row, CONTAINERS):
            return None
        name = _id_in(row, corners)
        title = title if name is None else title._replace(text=brief(name), id=name)
        shape = PlaneShape(
            Form.POINT, part, (), named=bool(corners.names), latitude_first=corners.latitude_first
        )
        first, last = points[0], points[-1]
        assert first and last
        fields = dict(zip(corners.names, (field for _, field in members(row)), strict=False))
        size = [fields.get(short, fields.get(long)) for short, long in (("w", "width"), ("h", "height"))]
        if len(points) == 1 and set(map(type, (*size, *first))) <= {int, float}:
            last = first[0] + size[0], first[1] + size[1]
        elif len(points) == 1:
            chain = Chain(part, points, title, corners.axes[0], [part], extras=[_extras(row, corners, name)])
            return replace(shape, chains=(chain,))
        elif not self._is_box(corners, f"{slot.name} {title.text}"):
            numbers = [((*part, x), (*part, y)) for x, y in corners.axes]
            chain = Chain(part, points, title, parts=[x for x, _ in numbers], numbers=numbers)
            return replace(shape, form=Form.LINE, chains=(chain,), storage=Storage.NUMBERS)
        ring: list[Exact | None] = [first, (last[0], first[1]), last, (first[0], last[1]), first]
        chain = Chain(part, ring, title, parts=[part] * len(ring))
        return replace(shape, form=Form.BOX, chains=(chain,), storage=Storage.NUMBERS)

    def _is_box(self, corners: Corners, called: str) -> bool:
        if any(word in name.lower() for name in corners.names for word in ("min", "west", "left")):
            return True
        says_box = self._subject.mentions(r"b?box|rectangle|envelope|extent")
        return has_word(called, _BOX_NAMES) or (
            says_box and not (has_word(called, LINE_NAMES) or self._subject.mentions("segment"))
        )

    def _run(self, run: Value, part: Part, slot: Slot, title: Title, holder: str = "") -> PlaneShape | None:
        """Most members must be points, so that one damaged vertex is no reason to give up."""
        if not isinstance(run, SEQUENCES) or self._bundles_arguments(part):
            return None
        found = ((row, self._corners_of(row, slot.child(index))) for index, row in enumerate(run[:2]))
        first, corners = next((entry for entry in found if len(entry[1].axes) == 1), (None, Corners()))
        if first is None or _id_in(first, corners) is not None or {"w", "h"} <= set(corners.names):
            return None
        points = [point_at(row, corners.axes[0]) for row in run]
        missing = points.count(None)
        nested = (isinstance(row, SEQUENCES) and holds(row, CONTAINERS) for row in run)
        if missing and (missing * 3 > len(points) or any(nested)):
            return None
        wide = len(first) > 2 and len(run) <= _MOST_WITH_EXTRAS and not missing
        extras = [_extras(row, corners) for row in run] if wide else []
        chain = Chain(part, points, title, corners.axes[0], extras=extras)
        name = slot.name or holder or title.text.partition("[")[0]
        key = slot, chain.closed, len(run) > 2
        if key not in self._forms:
            if part[:1] == EXPECTED:
                self._forms[key] = answered_form(run, slot, self._given, self._subject)
            else:
                self._forms[key] = given_form(run, slot, name, self._subject)
        form = self._forms[key]
        named = bool(corners.names) or has_word(name, GEOMETRY_NAMES)
        left_open = (
            form is Form.LINE and not chain.closed and not has_word(name, LINE_NAMES) and usually_closed(slot)
        )
        return PlaneShape(form, part, (chain,), Storage.POINTS, named, corners.latitude_first, left_open)

    def _bundles_arguments(self, part: Part) -> bool:
        subject = self._subject
        return bool(subject.usage) and any(argument.part[:-1] == part for argument in subject.arguments)

    def _polygon(self, rings: Value, part: Part, slot: Slot, title: Title) -> PlaneShape | None:
        """An exterior and its holes. Two rings side by side, such as a shape and a window, are not that."""
        if isinstance(rings, dict):
            return None
        shapes: list[PlaneShape] = []
        for index, ring in enumerate(rings):
            where, inner = (*part, index), _ring_title(title, part, index)
            shape = self._run(ring, where, slot.field(EACH), inner, slot.name)
            if shapes and ring in ([], ()):
                shape = PlaneShape(Form.POLYGON, where, (Chain(where, [], inner),))
            if not shape or shape.form is not Form.POLYGON:
                return None
            if slot not in self._holed:
                self._holed[slot] = has_holes(slot, self._subject)
            if not self._holed[slot]:
                return None
            shapes.append(shape)
        return replace(shapes[0], part=part, chains=tuple(shape.chains[0] for shape in shapes))


def _title_of(container: Value, key: Value, part: Part, slot: Slot, title: Title) -> Title:
    """The title of a member, given that of its container."""
    if not slot.is_record:
        if isinstance(container, dict):
            return Title(brief(key), (*part, key), key)
        return Title(f"{title.text}[{key}]", (*part, key))
    if title.member is None:
        return Title(slot.child(key).name or f"{title.text}[{key!r}]")
    ids = (
        field
        for name, field in members(container)
        if is_name(field) and field is not container[key] and (name == 0 or slot.child(name).is_called(_ID))
    )
    name = next(ids, None)
    return title if name is None else title._replace(text=brief(name), id=name)


def _ring_title(polygon: Title, part: Part, index: int) -> Title:
    """In one of many polygons, the exterior stands for the whole."""
    if polygon.member is None:
        return Title(f"{polygon.text}[{index}]", (*part, index))
    return polygon._replace(text=f"{polygon.text}[{index}]") if index else polygon


def _id_in(row: Value, corners: Corners) -> Value:
    fields = zip(corners.names, (field for _, field in members(row)), strict=False)
    return next((field for name, field in fields if is_name(field) and has_word(name, _ID)), None)


def _extras(row: Value, corners: Corners, name: Value = None) -> str:
    """The fields that are neither coordinates nor the id."""
    fields = zip(corners.names, members(row), strict=False)
    return ", ".join(
        f"{title} {brief(field)}".strip()
        for title, (key, field) in fields
        if key not in corners.axes[0] and field is not name
    )


def geojson_shapes(value: Value, part: Part, title: Title) -> Iterator[PlaneShape]:
    """The shapes of GeoJSON. A feature's properties and box are no geometry, whatever they look like."""
    kind = value.get("type") if isinstance(value, dict) and len(part) <= _DEEPEST else None
    if not isinstance(kind, str):
        return
    if kind == "Feature":
        names = (follow(value, keys) for keys in (("id",), ("properties", "id"), ("properties", "name")))
        name = next(filter(is_name, names), None)
        title = title if name is None else title._replace(text=brief(name), id=name)
        yield from geojson_shapes(value.get("geometry"), (*part, "geometry"), title)
    elif holder := _HOLDERS.get(kind):
        for index, member in enumerate(_items(value.get(holder))):
            where = (*part, holder, index)
            yield from geojson_shapes(member, where, Title(f"{holder}[{index}]", where))
    elif kind in _MULTIPLE:
        for index, member in enumerate(_items(value.get("coordinates"))):
            where = (*part, "coordinates", index)
            inner = title if title.member else Title(f"{title.text}[{index}]", where)
            yield _geometry(_MULTIPLE[kind], member, where, inner)
    elif kind in _GEOJSON and "coordinates" in value:
        yield _geometry(_GEOJSON[kind], value["coordinates"], (*part, "coordinates"), title)


def _geometry(form: Form, data: Value, part: Part, title: Title) -> PlaneShape:
    def chain(run: Value, where: Part, title: Title) -> Chain:
        return Chain(where, [point_at(member, (0, 1)) for member in _items(run)], title)

    if form is Form.POLYGON:
        rings = _items(data)
        chains = [
            chain(ring, (*part, index), _ring_title(title, part, index) if rings[1:] else title)
            for index, ring in enumerate(rings)
        ]
    elif form is Form.POINT:
        chains = [replace(chain([data] if data else [], part, title), parts=[part])]
    else:
        chains = [chain(data, part, title)]
    return PlaneShape(form, part, tuple(chains), Storage.GEOJSON, named=True)


def _items(value: Value) -> Value:
    return value if isinstance(value, SEQUENCES) else ()
