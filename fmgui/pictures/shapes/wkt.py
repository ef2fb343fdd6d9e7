"""Shapes as well-known text, which GIS tools read."""

from collections.abc import Sequence
from fractions import Fraction

from fmgui.model.fixture import Call
from fmgui.model.values import Value, show
from fmgui.pictures.parts import follow, is_real, value_at
from fmgui.pictures.shapes.recognise import Chain, Form, PlaneShape, drawable

_Vertices = list[tuple[Value, ...]]


def to_wkt(shapes: Sequence[PlaneShape], call: Call) -> str:
    """Heights are kept where every vertex has one, since readers refuse a mixture."""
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
            value = value_at(call, shape.vertex_part(chain, index)) if shape.named else None
            height = follow(value, ("z" if isinstance(value, dict) else 2,))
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
