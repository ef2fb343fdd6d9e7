"""Shapes as well-known text, which GIS tools read."""

from collections.abc import Sequence
from fractions import Fraction

from fmgui.kinds.polygon.recognise import Chain, Form, Shape
from fmgui.model.values import Value, show

_NAMES = {Form.POINT: "POINT", Form.POINTS: "MULTIPOINT", Form.LINE: "LINESTRING"}


def to_wkt(shapes: Sequence[Shape]) -> str:
    names = [_NAMES.get(shape.form, "POLYGON") for shape in shapes]
    bodies = [_body(shape) for shape in shapes]
    if len(shapes) > 1 and len(set(names)) == 1 and names[0] != "MULTIPOINT":
        return f"MULTI{names[0]} {_group(bodies)}"
    texts = [f"{name} {body}" for name, body in zip(names, bodies, strict=True)]
    return f"GEOMETRYCOLLECTION {_group(texts)}" if len(texts) > 1 else "".join(texts)


def _body(shape: Shape) -> str:
    if shape.form is Form.POINTS:
        return _group([f"({pair})" for pair in _pairs(shape.chains[0])])
    if shape.form in _NAMES:
        return _group(_pairs(shape.chains[0]))
    rings = [pairs for pairs in map(_pairs, shape.chains) if pairs]
    # The format has no open rings.
    return _group([_group(ring if ring[0] == ring[-1] else [*ring, ring[0]]) for ring in rings])


def _group(texts: Sequence[str]) -> str:
    return f"({', '.join(texts)})" if texts else "EMPTY"


def _pairs(chain: Chain) -> list[str]:
    return [" ".join(map(_number, point)) for point in chain.points if point]


def _number(number: Value) -> str:
    if isinstance(number, Fraction):
        number = number.numerator // number.denominator if abs(number) > 2**53 else float(number)
    return show(number, 5000) if isinstance(number, int) else str(number)
