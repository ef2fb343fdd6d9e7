"""What every kind makes of a subject: shared scenes, each stage's own marks, and the edits on offer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fmgui.model.activity import Activity
from fmgui.model.fixture import Call, Part
from fmgui.model.run import Answer
from fmgui.model.values import Value
from fmgui.pictures.parts import SEQUENCES, is_real, replaced, spliced, value_at, with_containers
from fmgui.pictures.scene import Bounds, Grip, Ink, Mark, Point, Role, Scene
from fmgui.pictures.subject import Subject


class Span(NamedTuple):
    """A run of words in one style."""

    text: str
    ink: Ink = Role.TEXT
    bold: bool = False
    code: bool = False


Note = Sequence[Span]  # a paragraph


@dataclass(frozen=True)
class Result:
    """What one stage made of the subject."""

    answer: Answer | None = None
    passed: bool | None = None  # None while there is nothing to hold the answer against
    activity: Activity | None = None
    terse: bool = False  # the answer is marked on the input, but not written out under it

    @property
    def ink(self) -> Role:
        return Role.ACCENT if self.passed is None else Role.GOOD if self.passed else Role.BAD

    @property
    def answered(self) -> Answer | None:
        return self.answer if self.answer and not self.answer.fault else None

    @property
    def stepping(self) -> bool:
        return bool(self.activity and self.activity.stepping)

    def touches(self) -> Iterator[tuple[set[Part], bool]]:
        """For the current step, or each visit where the condition held: its parts, and whether it acted."""
        for moment in self.activity.moments if self.activity else ():
            if moment.held or self.stepping:
                yield with_containers(moment.parts), moment.acted

    def acted_on(self) -> set[Part]:
        """The parts of the current step, or all those that the stage acted on."""
        return {part for parts, acted in self.touches() if acted or self.stepping for part in parts}


@dataclass(frozen=True)
class Overlay:
    """What one stage adds to a picture: marks on its scenes, and notes under them."""

    marks: Mapping[int, Sequence[Mark]] = field(default_factory=dict)  # by the index of their scene
    notes: Sequence[Note] = ()
    bounds: Mapping[int, Bounds] = field(default_factory=dict)  # room that the marks need, by scene
    legend: str = ""  # for marks that are there only at times


class InputEdit(NamedTuple):
    """A change that the user can ask for, and the input that it leads to."""

    text: str
    call: Call
    removes: bool = False  # the Delete key does this one


class MapProbe(NamedTuple):
    """A point on the disagreement map, and the input that asks about it."""

    at: Point
    name: str
    call: Call


class Picture:
    """The drawing of one input. It is built once, perhaps on another thread, and shared by all the stages."""

    scenes: Sequence[Scene] = ()
    legend = ""
    problems: Sequence[str] = ()  # what is degenerate about the input
    activity_sign = "━"  # like the marks of what a stage acted on, to key them to its condition
    shows_truths = False  # it marks where a condition was false too, and not only where the stage went on
    how_to_edit = ""
    has_wkt = False
    mappable = False  # it has probes for a disagreement map
    node_points: Mapping[Value, Point] = {}  # of nodes or candidates, for other pictures to keep
    node_scene: int | None = None  # the index of the scene that has the nodes at those points
    shows_condition = False  # its overlay shows all that a stage did at the quoted condition

    def __init__(self, subject: Subject) -> None:
        self.subject = subject

    def overlay(self, result: Result) -> Overlay:
        """What one stage answered and did, drawn on the input."""
        return Overlay()

    def marks_showing(self, value: Value) -> list[tuple[int, Mark]]:
        """The marks for the thing in the input that `value` is or names, each with the index of its scene."""
        return []

    def point_of(self, value: Value) -> Point | None:
        """Where `value` lies in the first scene, if that is a plane and `value` is a point."""
        return None

    def close_up(self, at: Point) -> Bounds | None:
        """A view of the first scene that parts the point nearest to `at` from its nearest neighbour."""
        return None

    def dragged(self, mark: Mark, to: Point, onto: Mark | None) -> Call | None:
        """The input after `mark` was dragged to a point, and perhaps onto another mark."""
        return None

    def nudged(self, mark: Mark, right: int, up: int) -> Call | None:
        """The input after an arrow key. Up and down count in a cell that holds a number."""
        value: Value = (
            value_at(self.subject.call, mark.part) if mark.part and mark.grip is Grip.TYPE else None
        )
        return self.retyped(mark.part, value + up) if mark.part and up and is_real(value) else None

    def retyped(self, part: Part, value: Value) -> Call:
        """The input after `value` was typed over `part`."""
        return replaced(self.subject.call, part, value)

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        """What can be done to `mark`, or at an empty point. A double click does the first."""
        return []

    def list_edits(self, part: Part, noun: str) -> list[InputEdit]:
        """Repeating and removing the item at `part`, if that is in a list."""
        call, holder, index = self.subject.call, part[:-1], part[-1]
        if not (holder and isinstance(index, int) and isinstance(value_at(call, holder), SEQUENCES)):
            return []
        return [
            InputEdit(f"Repeat this {noun}", spliced(call, holder, index, index, value_at(call, part))),
            InputEdit(f"Remove this {noun}", spliced(call, holder, index, index + 1), removes=True),
        ]

    def probes(self) -> Iterator[MapProbe]:
        return iter(())

    def wkt(self) -> str:
        """The input as well-known text, which GIS tools read."""
        return ""
