"""Puts the names of a step's variables on the parts of the input's picture that they hold."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.model.watch import Named, Tone
from fmgui.pictures.cells import frame
from fmgui.pictures.links import NODE_RADIUS
from fmgui.pictures.parts import SEQUENCES, is_name
from fmgui.pictures.picture import Overlay, Picture
from fmgui.pictures.scene import (
    Area,
    Bounds,
    Dot,
    Label,
    Line,
    Mark,
    Point,
    Role,
    Scene,
    Symbol,
    between,
    bounds_of,
)
from fmgui.pictures.watch.sheet import cut

_INKS = {Tone.WRONG: Role.BAD, Tone.RIGHT: Role.GOOD}
_MOST_POINTS, _MOST_BOXES, _LONGEST_LABEL = 2000, 12, 24


class _Spot(NamedTuple):
    """Where a value is in a picture: at a point, along a path, or in a box of text."""

    scene: int
    points: tuple[Point, ...]  # for a box, two corners
    is_box: bool = False
    radius: float = 4.0  # of what is drawn at the point
    is_directed: bool = False


@dataclass
class Names:
    """The marks for some names, and which of the names found a place."""

    overlay: Overlay = field(default_factory=Overlay)
    placed: list[str] = field(default_factory=list)


def names_on(picture: Picture, names: Sequence[Named]) -> Names:
    """Two points that were set together, as `a, b`, are joined as an edge."""
    texts: dict[_Spot, dict[Tone, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    points = {(named.name, named.tone): picture.point_of(named.value) for named in names}
    placed: dict[str, None] = {}
    for named in names:
        for spot in _spots(picture, named):
            texts[spot][named.tone][named.name] = placed[named.name] = None
        start, end = points.get((named.partner, named.tone)), points[named.name, named.tone]
        if start and end and start != end:
            texts[_Spot(0, (start, end), is_directed=True)].setdefault(named.tone, {})
    marks: dict[int, list[Mark]] = defaultdict(list)
    bounds: dict[int, Bounds] = {}
    # Paths first, so that they cover no point.
    for spot, by_tone in sorted(texts.items(), key=lambda entry: -len(entry[0].points)):
        scene = picture.scenes[spot.scene]
        for order, (tone, together) in enumerate(by_tone.items()):
            text, ink = cut(", ".join(together), _LONGEST_LABEL), _INKS.get(tone, Role.ACTIVE)
            marks[spot.scene] += _marks(spot, text, ink, order, scene)
            if spot.is_box and _is_row(spot, scene):
                _, bottom, right, top = bounds.get(spot.scene, scene.bounds)
                bounds[spot.scene] = scene.bounds[0], bottom, max(right, scene.bounds[2] + len(text) + 2), top
    return Names(Overlay(marks, bounds=bounds), list(placed))


def names_on_parts(scene: Scene, names: Mapping[Part, str]) -> Iterator[Mark]:
    """A frame around each of those parts of a drawn variable."""
    for part in names:
        for spot in _spots_of(0, scene, [mark for mark in scene.marks if mark.part == part]):
            yield from _marks(spot, "", Role.ACTIVE, 0, scene)


def _spots(picture: Picture, named: Named) -> list[_Spot]:
    value = named.value
    if point := picture.point_of(value):
        return [_Spot(0, (point,))]
    if path := _path(picture, value):
        return [_Spot(0, path, is_directed=len(path) == 2)]
    spots = []
    if picture.node_scene is not None and is_name(value) and value in picture.node_points and not named.parts:
        spots.append(_Spot(picture.node_scene, (picture.node_points[value],), radius=NODE_RADIUS))
    for index, scene in enumerate(picture.scenes):
        for part in named.parts:
            spots += _spots_of(index, scene, _marks_of(scene, part))
    if not spots:
        showing = picture.marks_showing(value)[:_MOST_BOXES]
        spots = [spot for index, mark in showing for spot in _spots_of(index, picture.scenes[index], [mark])]
    if not spots and picture.node_scene is not None and is_name(value) and value in picture.node_points:
        spots.append(_Spot(picture.node_scene, (picture.node_points[value],), radius=NODE_RADIUS))
    return spots


def _path(picture: Picture, value: Value) -> tuple[Point, ...]:
    """Empty unless `value` is a run of points."""
    if not (isinstance(value, SEQUENCES) and len(value) > 1 and picture.point_of(value[0])):
        return ()
    points = [picture.point_of(member) for member in islice(value, _MOST_POINTS)]
    return tuple(filter(None, points)) if all(points) else ()


def _marks_of(scene: Scene, part: Part) -> list[Mark]:
    """Those that show `part`, or else its members. A name on nearly the whole scene would say nothing."""
    shown = [mark for mark in scene.marks if mark.part]
    inside = [mark for mark in shown if mark.part and mark.part[: len(part)] == part]
    if len(inside) == len(shown) > 1:
        return []
    return [mark for mark in inside if mark.part == part] or (inside if not scene.geometry else [])


def _spots_of(index: int, scene: Scene, marks: Sequence[Mark]) -> Iterator[_Spot]:
    corners = [point for mark in marks if isinstance(mark, Area) for ring in mark.rings for point in ring]
    if corners and not scene.geometry:
        left, bottom, right, top = bounds_of(corners)
        yield _Spot(index, ((left, bottom), (right, top)), is_box=True)
        return
    for mark in marks[:1]:
        if isinstance(mark, Dot):
            yield _Spot(index, (mark.at,), radius=mark.radius)
        elif isinstance(mark, Line):
            yield _Spot(index, tuple(mark.points))


def _is_row(spot: _Spot, scene: Scene) -> bool:
    (left, _), (right, _) = spot.points
    return right - left > 0.45 * (scene.bounds[2] - scene.bounds[0])


def _marks(spot: _Spot, text: str, ink: Role, order: int, scene: Scene) -> Iterator[Mark]:
    """`order` counts the marks in other inks that are at the same spot already."""
    points = spot.points
    toward: Point = (0.7, 1 if order % 2 == 0 else -1)
    at, gap = points[0], spot.radius + 5
    if spot.is_box:
        (left, bottom), (right, top) = points
        yield frame((left, bottom, right, top), ink, 2, dashed=order > 0)
        at, toward, gap = (right, top), (0.3, 1), -4
        if _is_row(spot, scene):
            at, toward, gap = (scene.bounds[2], (bottom + top) / 2), (1, 0), 3
    elif len(points) == 1:
        yield Dot(at, spot.radius + 3.5 + 3 * order, Symbol.RING, ink=ink)
    else:
        is_thin = spot.is_directed or order > 0
        arrow = 6 if spot.is_directed else None
        yield Line(points, 3 if is_thin else 7, 1 if is_thin else 0.3, dashed=order > 0, arrow=arrow, ink=ink)
        middle = (len(points) - 1) // 2
        at, gap = between(points[middle], points[middle + 1], 0.35 + 0.3 * (order % 2)), 4
    if text:
        yield Label(at, text, toward, gap, badge=True, rank=12, ink=ink)
