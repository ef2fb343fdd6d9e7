"""An input as the user types it: the arguments in Python or JSON, or WKT in place of the input's shapes."""

from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.literals import parse_call
from fmgui.model.case import Case
from fmgui.model.fixture import Call, Part
from fmgui.model.values import Value
from fmgui.pictures import Examples
from fmgui.pictures.parts import SEQUENCES, replaced, value_at
from fmgui.pictures.shapes.edits import placed
from fmgui.pictures.shapes.finder import geojson_shapes
from fmgui.pictures.shapes.geometry import Chain, Exact, Form, PlaneShape, Storage, Title, points_of
from fmgui.pictures.shapes.recognise import input_shapes
from fmgui.pictures.shapes.wkt import from_wkt, looks_like_wkt, to_wkt
from fmgui.pictures.subject import Subject


def read_input(text: str, case: Case, current: Call) -> Call:
    """The call that `text` makes of the `current` one. Raises Unreadable."""
    if looks_like_wkt(text):
        return with_wkt(Examples(case, ()).subject(current, None), text)
    return parse_call(text, case.entry, current)


def with_wkt(subject: Subject, text: str) -> Call:
    """Each geometry of `text` takes the place of the input's next shape of its sort. Raises Unreadable."""
    call, shapes, geometry = subject.call, input_shapes(subject), from_wkt(text)
    if geometry is None:
        raise Unreadable("That is not sound WKT: check its brackets, and that each point has two numbers.")
    own = [shape for shape in shapes if shape.storage is not Storage.INDICES]
    if not own:
        raise Unreadable("This input has no shapes for WKT to replace.")
    wholes = list(dict.fromkeys(map(_whole_part, own)))
    if len(wholes) == 1 and own[0].storage in (Storage.WKT, Storage.GEOJSON):
        return _with_geometry(call, own[0], geometry, text)
    for typed in geojson_shapes(geometry, (), Title()):
        fitting = [shape for shape in own if (shape.form is Form.POINT) == (typed.form is Form.POINT)]
        shape = min(fitting, key=lambda shape: shape.form is not typed.form, default=None)
        if not shape or not points_of([typed]):
            raise Unreadable(
                f"The input has no place for {'this' if not shape else 'an empty'} {typed.form}."
            )
        own.remove(shape)
        call = _with_shape(call, shape, typed)
    return call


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
        raise Unreadable(f"This {typed.form} cannot take the place of the input's {shape.form}.")
    if runs[1:] and not holds_rings:
        raise Unreadable("The input has no place for holes.")
    if chain.parts:
        for index, point in enumerate(runs[0]):
            call = placed(call, chain, index, point)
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
