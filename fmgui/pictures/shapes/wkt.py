"""Well-known text, in which GIS tools write shapes."""

import re
from collections.abc import Sequence
from fractions import Fraction

from fmgui.model.fixture import Call
from fmgui.model.values import Value, show
from fmgui.pictures.parts import follow, is_real, value_at
from fmgui.pictures.shapes.geometry import Chain, Form, PlaneShape, Storage, drawable

_Vertices = list[tuple[Value, ...]]
_KINDS = (
    "Point",
    "MultiPoint",
    "LineString",
    "MultiLineString",
    "Polygon",
    "MultiPolygon",
    "GeometryCollection",
)
_TYPES = {kind.upper(): kind for kind in _KINDS} | {"LINEARRING": "LineString"}
_START = re.compile(
    rf"\s*(?:SRID=\d+;\s*)?(?=(?:{'|'.join(_TYPES)})\s*(?:ZM?|M)?\s*(?:\(|EMPTY))", re.IGNORECASE
)
_TOKEN = re.compile(r"[(),]|[^\s(),]+")
_DEEPEST = 12


def looks_like_wkt(text: str) -> bool:
    return _START.match(text) is not None


def from_wkt(text: str) -> Value:
    """The GeoJSON geometry that `text` writes, with integers kept exact. None if it is not sound WKT."""
    if not (start := _START.match(text)):
        return None
    tokens = _TOKEN.findall(text[start.end() :].upper())[::-1]
    try:
        geometry = _read_geometry(tokens, 0)
    except (ValueError, LookupError):
        return None
    return None if tokens else geometry


def _read_geometry(tokens: list[str], depth: int) -> Value:
    """It takes what it reads from the end of `tokens`."""
    word = tokens.pop()
    kind = _TYPES[word.removesuffix("M").removesuffix("Z")]
    if tokens[-1] in ("Z", "M", "ZM"):
        tokens.pop()
    inside = _read_group(tokens, depth, of_geometries=kind == "GeometryCollection")
    if kind == "GeometryCollection":
        return {"type": kind, "geometries": inside}
    if kind == "MultiPoint":  # each point may be in brackets of its own
        inside = [point[0] if isinstance(point[0], list) else point for point in inside if point]
    return {"type": kind, "coordinates": inside[0] if kind == "Point" and inside else inside}


def _read_group(tokens: list[str], depth: int, *, of_geometries: bool = False) -> list[Value]:
    token = tokens.pop()
    if token == "EMPTY":
        return []
    if token != "(" or depth > _DEEPEST:
        raise ValueError(token)
    group = []
    while token != ")":
        if of_geometries:
            group.append(_read_geometry(tokens, depth + 1))
        elif tokens[-1] in ("(", "EMPTY"):
            group.append(_read_group(tokens, depth + 1))
        else:
            numbers = []
            while tokens[-1] not in ",)":
                text = tokens.pop()
                numbers.append(int(text) if text.lstrip("+-").isdigit() else float(text))
            if not 2 <= len(numbers) <= 4:
                raise ValueError(numbers)
            group.append(numbers)
        if (token := tokens.pop()) not in ",)":
            raise ValueError(token)
    return group


def to_wkt(shapes: Sequence[PlaneShape], call: Call) -> str:
    """Heights are kept where every vertex has one, since readers refuse a mixture."""
    shapes = [shape for shape in shapes if shape.storage is not Storage.INDICES]
    chains = [[_vertices(shape, chain, call) for chain in shape.chains] for shape in shapes]
    sizes = {len(vertex) for rings in chains for ring in rings for vertex in ring}
    size, tag = (3, " Z") if sizes == {3} else (2, "")
    written = [
        _geometry(shape.form, [[vertex[:size] for vertex in ring] for ring in rings])
        for shape, rings in zip(shapes, chains, strict=True)
    ]
    texts = [f"{name}{tag} {body}" for name, body in written]
    if len(texts) < 2:
        return "".join(texts)
    name, *others = {name for name, _ in written}
    # The polygons of a multipolygon may not overlap, and only GeoJSON can promise that they are one.
    one_geometry = len({shape.part[:-1] for shape in shapes}) == 1 and shapes[0].part[-2:-1] == (
        "coordinates",
    )
    if not others and (name in ("POINT", "LINESTRING") or (name == "POLYGON" and one_geometry)):
        return f"MULTI{name}{tag} {_group([body for _, body in written])}"
    return f"GEOMETRYCOLLECTION{tag} {_group(texts)}"


def _vertices(shape: PlaneShape, chain: Chain, call: Call) -> _Vertices:
    vertices: _Vertices = []
    for index, point in enumerate(chain.points):
        if point and drawable(point):
            value = value_at(call, chain.vertex_part(index)) if call.args or call.kwargs else None
            height = follow(value, (2 if shape.storage is Storage.GEOJSON else "z",))
            point = point[::-1] if shape.latitude_first else point
            vertices.append((*point, height) if is_real(height) else point)
    return vertices


def _geometry(form: Form, rings: list[_Vertices]) -> tuple[str, str]:
    """A type and its coordinates. A shape with too few vertices for its own type takes a simpler one."""
    first = rings[0] if rings else []
    distinct = len(set(first))
    if form is Form.POINTS:
        return "MULTIPOINT", _group([_run([vertex]) for vertex in first])
    if form is Form.POINT or distinct == 1:
        return "POINT", _run(first[:1])
    if form is Form.LINE or distinct == 2:
        return "LINESTRING", _run(first)
    closed = (
        ring if ring[0] == ring[-1] else [*ring, ring[0]] for ring in rings if first and len(set(ring)) > 2
    )
    return "POLYGON", _group([_run(ring) for ring in closed])


def _run(vertices: _Vertices) -> str:
    return _group([" ".join(map(_number, vertex)) for vertex in vertices])


def _group(texts: Sequence[str]) -> str:
    return f"({', '.join(texts)})" if texts else "EMPTY"


def _number(number: Value) -> str:
    if isinstance(number, Fraction):
        number = number.numerator // number.denominator if abs(number) > 2**53 else float(number)
    return show(number, 5000) if isinstance(number, int) else str(number)
