"""Finds where a value of the program's is in the picture of the input."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.model.watch import Thing
from fmgui.pictures.links import NODE_RADIUS
from fmgui.pictures.parts import COLLECTIONS, SEQUENCES, members, with_containers
from fmgui.pictures.picture import Picture
from fmgui.pictures.scene import Area, Dot, Line, Mark, Point, Scene, bounds_of

_MOST_POINTS, _MOST_BOXES = 2000, 12


class Spot(NamedTuple):
    """A point, a path, or a box in a scene of text."""

    scene: int
    points: tuple[Point, ...]  # for a box, two corners
    is_box: bool = False
    radius: float = 4.0  # of what is drawn at the point
    is_arrow: bool = False


class SpotFinder:
    """Two numbers count as a point only where the input or an answer has that point."""

    def __init__(self, picture: Picture, answers: Sequence[Value]) -> None:
        self._picture, self._answers = picture, answers
        self._arguments = with_containers(argument.part for argument in picture.subject.arguments)

    def spots(self, thing: Thing) -> list[Spot]:
        picture = self._picture
        if point := self.point(thing):
            return [point]
        if path := self._path(thing.value):
            return [Spot(0, path, is_arrow=len(path) == 2)]
        found = [
            spot
            for part in thing.parts
            if part not in self._arguments
            for index, scene in enumerate(picture.scenes)
            for spot in _spots_of(index, scene, _marks_of(scene, part))
        ]
        node = self.node(thing)
        if node and (isinstance(thing.value, str) or all(spot.is_box for spot in found)):
            return [node]
        if found or not isinstance(thing.value, str):
            return found
        showing = picture.marks_showing(thing.value)[:_MOST_BOXES]
        return [spot for index, mark in showing for spot in _spots_of(index, picture.scenes[index], [mark])]

    def point(self, thing: Thing) -> Spot | None:
        at = self._picture.point_of(thing.value)
        return Spot(0, (at,)) if at and at in self._known else None

    def node(self, thing: Thing) -> Spot | None:
        """A number is a node only if all the numbers of its kind are."""
        nodes, scene = self._picture.node_points, self._picture.node_scene
        name: Value
        if isinstance(thing.value, str):
            name = thing.value
        elif thing.among == len(nodes) and all(index in nodes for index in range(thing.among)):
            name = thing.position
        else:
            name = thing.value if thing.ids and thing.ids <= nodes.keys() else None
        return (
            Spot(scene, (nodes[name],), radius=NODE_RADIUS) if scene is not None and name in nodes else None
        )

    def is_everything(self, thing: Thing, path: Spot) -> bool:
        """Whether it is a whole argument or has nearly every point, so that a mark would say nothing."""
        is_argument = not self._arguments.isdisjoint(thing.parts)
        return is_argument or (
            len(path.points) > 2 and not path.scene and len(self._given - set(path.points)) <= 1
        )

    def _path(self, value: Value) -> tuple[Point, ...]:
        """Empty unless `value` is a run of points, of which some are known."""
        if not (isinstance(value, SEQUENCES) and len(value) > 1 and self._picture.point_of(value[0])):
            return ()
        points = [self._picture.point_of(member) for member in islice(value, _MOST_POINTS)]
        is_known = 2 * sum(point in self._known for point in points) > len(points)
        return tuple(filter(None, points)) if all(points) and is_known else ()

    @cached_property
    def _given(self) -> set[Point]:
        marks = self._picture.scenes[0].marks if self._picture.scenes else ()
        return {mark.at for mark in marks if isinstance(mark, Dot) and mark.part}

    @cached_property
    def _known(self) -> set[Point]:
        found, waiting = set(self._given), list(self._answers)
        for value in islice(waiting, _MOST_POINTS):
            if point := self._picture.point_of(value):
                found.add(point)
            elif isinstance(value, (*COLLECTIONS, dict)):
                waiting += [member for _, member in islice(members(value), _MOST_POINTS)]
        return found


def _marks_of(scene: Scene, part: Part) -> list[Mark]:
    """Those that show `part`. In text, those that show its members will do."""
    inside = [mark for mark in scene.marks if mark.part and mark.part[: len(part)] == part]
    return [mark for mark in inside if mark.part == part] if scene.geometry else inside


def _spots_of(index: int, scene: Scene, marks: Sequence[Mark]) -> Iterator[Spot]:
    corners = [point for mark in marks if isinstance(mark, Area) for ring in mark.rings for point in ring]
    if corners and not scene.geometry:
        left, bottom, right, top = bounds_of(corners)
        yield Spot(index, ((left, bottom), (right, top)), is_box=True)
        return
    dot = next((mark for mark in marks if isinstance(mark, Dot)), None)
    line = next((mark for mark in marks if isinstance(mark, Line)), None)
    if dot and (scene.geometry or not line):
        yield Spot(index, (dot.at,), radius=dot.radius)
    elif line:
        yield Spot(index, tuple(line.points))
