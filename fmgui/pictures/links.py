"""A small graph on nodes whose places are given: candidates on a circle, or the nodes of the input."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.parts import brief
from fmgui.pictures.scene import Dot, Ink, Label, Line, Mark, Point, Role, Scene, between, bounds_of

NODE_RADIUS = 9.0
_LONGEST_INSIDE = 2
_BOW = 0.28  # how far an arrow bends to keep clear of the one that runs back
_STEPS = 10


class Link(NamedTuple):
    """An arrow from one node to another, or a plain line between them."""

    tail: Value
    head: Value
    weight: str = ""
    ink: Ink = Role.ACCENT
    width: float = 1.4
    dashed: bool = False
    directed: bool = True
    name: str = ""
    part: Part | None = None


def circle_points(nodes: Sequence[Value]) -> dict[Value, Point]:
    """Clockwise from the top."""
    start = 0 if len(nodes) % 2 else -0.5
    angles = (math.tau * (index + start) / len(nodes) for index in range(len(nodes)))
    return {
        node: (1.25 * math.sin(angle), math.cos(angle)) for node, angle in zip(nodes, angles, strict=True)
    }


def link_scene(points: Mapping[Value, Point], links: Sequence[Link]) -> Scene:
    pairs = {(link.tail, link.head) for link in links}
    marks: list[Mark] = []
    for link in links:
        marks += _link_marks(link, points, bowed=(link.head, link.tail) in pairs)
    bounds = bounds_of(points.values())
    centre = between(bounds[:2], bounds[2:])
    inside = all(len(brief(node)) <= _LONGEST_INSIDE for node in points)
    room = 9 / len(points) if len(points) > 6 else math.inf
    for node, at in points.items():
        text = brief(node) if inside else " "
        marks.append(Dot(at, NODE_RADIUS, text=text, room=room, name=brief(node, 60), ink=Role.MUTED))
        if not inside:
            away = (0, 1 if at[1] >= centre[1] else -1)
            marks.append(Label(at, brief(node), away, NODE_RADIUS + 5, bold=True, rank=9))
    margin = NODE_RADIUS + (8 if inside else 20)
    return Scene(marks, bounds, margin=margin, largest=90 + 8 * len(points), least=38 + 8 * len(points))


def _link_marks(link: Link, points: Mapping[Value, Point], *, bowed: bool) -> Iterator[Mark]:
    start, end = complex(*points[link.tail]), complex(*points[link.head])
    shares = [step / _STEPS for step in range(_STEPS + 1)]
    if start == end:
        curve = [start + 0.15j * (1 - 1j ** (4 * share)) for share in shares]
    elif bowed:
        curve = [start + (end - start) * complex(share, _BOW * share * (1 - share)) for share in shares]
    else:
        curve = [start, end]
    arrow = NODE_RADIUS + 1 if link.directed else None
    line = [(point.real, point.imag) for point in curve]
    yield Line(
        line, link.width, dashed=link.dashed, arrow=arrow, ink=link.ink, name=link.name, part=link.part
    )
    if link.weight:
        # Off the middle, where the diagonals of a circle meet.
        left = (end - start) * 1j or 1j
        ink = Role.TEXT if link.ink is Role.ACCENT else link.ink
        at = line[3] if line[2:] else between(line[0], line[1], 0.34)
        yield Label(at, link.weight, (left.real, left.imag), 2, bold=link.width > 2, rank=4, ink=ink)
