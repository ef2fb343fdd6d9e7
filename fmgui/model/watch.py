"""What two runs hold at one step, as plain data. `explain.watch` reads it, and `pictures.watch` draws it.

Wherever there are two of something, the faulty stage's comes first and its reference's second. Such an
index is called a side.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from fmgui.model.activity import Activity
from fmgui.model.case import Stage
from fmgui.model.fixture import Part
from fmgui.model.values import Value

ANSWER = "answer"  # stands among the variables for what the run returns


class Tone(Enum):
    """How a value stands out."""

    PLAIN = auto()
    QUIET = auto()  # it did not change, or only gives context
    WRONG = auto()  # the faulty stage's, where the two differ
    RIGHT = auto()  # the reference's


def tone_of(side: int) -> Tone:
    """The tone of a value that differs from the other side's."""
    return Tone.RIGHT if side else Tone.WRONG


class Place(NamedTuple):
    """A part of a variable, as it is after a step of one run. With no variable, the step itself."""

    side: int
    step: int
    variable: str = ""
    keys: Part = ()


class Words(str):
    """Text for a cell that is no value of the program's, and so is written as it is."""


class Cell(NamedTuple):
    """One value in a table."""

    value: Value
    tone: Tone = Tone.PLAIN
    place: Place | None = None
    is_faint: bool = False  # it has the colour of its tone, but is not marked


BLANK = Cell(Words(""))


class Column(NamedTuple):
    """A column of a table."""

    title: Value  # code, or the key of a dict
    cells: Sequence[Cell]
    side: int | None = None  # whose values these are, where the sides have a column each


@dataclass(frozen=True)
class Table:
    """Values in rows and columns: a history, a choice, or the operands of a step."""

    title: str
    view: str  # what `fmgui explain` calls it
    variables: Sequence[str]
    columns: Sequence[Column]
    current: int | None = None  # the row of the step on show


@dataclass(frozen=True)
class Variable:
    """One variable on each side that has it."""

    name: str
    when: str  # such as "after line 12"
    values: Sequence[Value]
    places: Sequence[Place]
    table: Table  # for where no picture says more
    read: Sequence[Part] = ()  # the parts of it that the step names


class Round(NamedTuple):
    """A tally in one iteration, with the number that one of its entries was compared with."""

    label: str
    tally: dict[Value, Value]
    place: Place
    limit: Value = None
    compared: Value = None  # the key of that entry
    sign: str = ""  # between that entry and the limit
    held: bool | None = None  # what the comparison gave
    current: bool = False


@dataclass(frozen=True)
class Tallies:
    """Numbers by name, iteration by iteration, on each side."""

    name: str
    rounds: Sequence[Sequence[Round]]
    limits: Sequence[str]  # the code of the number that it is compared with, such as "active / 2"


class Thing(NamedTuple):
    """A value that may be shown in the picture of the input, with all that helps to find it there."""

    value: Value
    parts: Sequence[Part] = ()  # of the input, where it is known to be those
    position: Value = None  # its index, where a variable holds that in its place
    among: int = 0  # the length of the list that `position` is in
    ids: frozenset[Value] = frozenset()  # for a number that is used as an id, the others of its kind


class Named(NamedTuple):
    """A thing to be marked on the picture of the input, or an arrow from it to another."""

    name: str
    thing: Thing
    tone: Tone = Tone.PLAIN
    end: Thing | None = None
    is_member: bool = False  # it is one of the members of the variable


class Listed(NamedTuple):
    """A row of the list of variables."""

    name: str
    values: Sequence[Value]
    differs: bool
    changed: bool  # by the step on show


Detail = Table | Variable | Tallies


@dataclass(frozen=True)
class Watched:
    """All that there is to draw of one step, the most telling first."""

    stages: Sequence[Stage]
    sides: Sequence[str]  # their names
    variables: Collection[str] = ()  # all that the runs have
    marks: Sequence[Named] = ()
    details: Sequence[Detail] = ()
    wrong: Sequence[str] = ()  # the variables that go wrong first
    answers: Sequence[Value] = ()
    note: str = ""  # on the marks
    conditions: Sequence[Activity] = ()  # each visit of the condition in which the stages differ, if they do
    is_chosen: bool = False  # the user asked for this variable
