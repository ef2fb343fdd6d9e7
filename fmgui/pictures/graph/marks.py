"""The marks for a laid-out graph."""

import math
from collections.abc import Iterator, Sequence

from fmgui.model.fixture import Part
from fmgui.model.prose import counted
from fmgui.model.values import Value
from fmgui.pictures.graph.layout import PADDING, Component
from fmgui.pictures.graph.recognise import ListedArc
from fmgui.pictures.parts import brief, name_of
from fmgui.pictures.scene import Area, Dot, Grip, Ink, Label, Line, Mark, Point, Role, between, stretches

NODE_RADIUS = 9.0
LONGEST_INSIDE = 3
# How large a thing must be on screen to earn its label; for a face, each character of it.
_ARC_PIXELS, _FACE_PIXELS, _NODE_PIXELS = 38, 9, 30


def component_ground(component: Component, number: int) -> Iterator[Mark]:
    """A tinted, rounded ground that sets a component apart."""
    left, bottom, right, top = component.bounds
    radius = PADDING * 0.92
    corners = [(right, top), (left, top), (left, bottom), (right, bottom)]
    ring = [
        (x + radius * math.cos(angle), y + radius * math.sin(angle))
        for quarter, (x, y) in enumerate(corners)
        for angle in ((quarter + step / 6) * math.pi / 2 for step in range(7))
    ]
    name = f"component {number + 1}: {counted(len(component.nodes), 'node')}, "
    yield Area([ring], 0.09, ink=number, name=name + counted(len(component.curves), "arc"))


def face_marks(face: list[Point], number: int, ink: Ink) -> Iterator[Mark]:
    # Neighbouring faces mostly differ in shade, so that a map reads as a map.
    yield Area([face], (0.22, 0.13, 0.3)[(number - 1) % 3], ink=ink, name=f"bounded face {number}")
    at, size = _inside(face)
    if size:
        text = f"F{number}"
        yield Label(at, text, bold=True, rank=3, zoom=(_FACE_PIXELS * len(text) / size, math.inf))


def _inside(face: list[Point]) -> tuple[Point, float]:
    """A point well within a face, and the room there: the middle of the widest stretch, across and down."""
    y = sum(point[1] for point in face) / len(face) + 1e-9
    left, right = max(stretches(face, y), key=lambda stretch: stretch[1] - stretch[0], default=(0, 0))
    x = (left + right) / 2
    upright = stretches([(b, a) for a, b in face], x)
    bottom, top = next((stretch for stretch in upright if stretch[0] <= y <= stretch[1]), (y, y))
    return (x, (bottom + top) / 2), min(right - left, (top - bottom) * 1.5)


def arc_marks(
    mentions: Sequence[ListedArc], curve: list[Point], centre: Point, ink: Ink, *, directed: bool
) -> Iterator[Mark]:
    first = mentions[0]
    repeated = len(mentions) > 1
    title = "arc" if first.id is None else f"arc {brief(first.id)}"
    name = f"{title}: {brief(first.tail)} {'→' if directed else '–'} {brief(first.head)}"
    name += "" if first.weight is None else f", weight {brief(first.weight)}"
    name += f", listed {len(mentions)} times" if repeated else ""
    name += "\n" + ", ".join(name_of(mention.part) for mention in mentions[:4])
    arrow = NODE_RADIUS + 1 if directed else None
    yield Line(curve, 3.2 if repeated else 1.5, arrow=arrow, ink=ink, name=name, part=first.part)
    words = [brief(fact) for fact in (first.id, first.weight) if fact is not None]
    text = " · ".join([*words, *map(brief, first.extras)]) + (f" ×{len(mentions)}" if repeated else "")
    length = sum(map(math.dist, curve, curve[1:]))
    if text and length:
        chord = between(curve[0], curve[-1])
        at = chord if len(curve) == 2 else curve[len(curve) // 2]
        if math.dist(at, chord) > length * 1e-6:
            toward = at[0] - chord[0], at[1] - chord[1]
        else:
            across = curve[0][1] - curve[-1][1], curve[-1][0] - curve[0][0]
            inward = across[0] * (centre[0] - at[0]) + across[1] * (centre[1] - at[1]) > 0
            toward = (-across[0], -across[1]) if inward else across
        # An id may give way, but a weight or a class is what the code decides by.
        telling = repeated or first.weight is not None or bool(first.extras)
        zoom = (_ARC_PIXELS if telling else max(_ARC_PIXELS, 9 * len(text))) / length, math.inf
        role = Role.TEXT if telling else Role.MUTED
        yield Label(at, text.strip(), toward, 3, bold=repeated, rank=4 if telling else 1, zoom=zoom, ink=role)


def node_marks(
    node: Value, part: Part | None, at: Point, room: float, ink: Ink, degree: int, *, short: bool
) -> Iterator[Mark]:
    """`short` names go inside their nodes, and others beside them."""
    text = brief(node)
    name = f"node {brief(node, 60)}: {counted(degree, 'arc end') if degree else 'isolated'}"
    name += f"\n{name_of(part)}" if part else ""
    inside = text if short else ""
    radius = NODE_RADIUS + 2 if len(inside) == LONGEST_INSIDE else NODE_RADIUS if inside else 4.5
    yield Dot(at, radius, text=inside, room=room, ink=ink, name=name, part=part, grip=Grip.JOIN)
    if not inside and room:
        yield Label(at, text, (0, 1), 9, rank=9, zoom=(_NODE_PIXELS / room, math.inf))
