"""Things that happen in turn: a row each, on a timeline where they have times, with the state after each."""

from collections.abc import Iterator
from itertools import pairwise

from fmgui.pictures.items.records import Field, Records, all_records, position_of
from fmgui.pictures.items.rows import RecordPicture, Scale
from fmgui.pictures.parts import brief
from fmgui.pictures.picture import Picture
from fmgui.pictures.scene import Dot, Line, Mark, Role
from fmgui.pictures.slots import has_word
from fmgui.pictures.subject import Subject

_TIMES = (
    r"t|ts|time|times|timestamps?|stamps?|now|when|at|tick|sec|second|ms|minute|hour|day|date|clock|arrivals?"
)
_ACTIONS = r"ops?|operations?|cmds?|commands?|events?|actions?|instructions?|moves?|steps|verb"
_HISTORIES = r"requests|log|history|transactions|messages|calls|updates|script|program"


def views(subject: Subject) -> dict[str, float]:
    records = _find(subject)
    return {"Events": subject.fit_of(records.argument, 0.72)} if records else {}


def draw(subject: Subject, view: str) -> Picture:
    records = _find(subject)
    assert records
    return EventPicture(subject, records)


def _find(subject: Subject) -> Records | None:
    """A list whose rows have a time or say what to do, by the names that the code gives them."""
    for records in all_records(subject):
        if isinstance(records.argument.value, dict):
            continue
        first, name = records.fields[0], records.argument.name
        worded = all(isinstance(value, str) for value in first.values)
        acts = has_word(name, _ACTIONS) or any(field.is_called(_ACTIONS) for field in records.fields)
        # Rows such as ["put", key, value] and ["get", key].
        ragged = (
            worded
            and first.key == 0
            and len(records.fields[-1].values) < len(first.values)
            and first.use.matched
        )
        if (
            _time_field(records)
            or ragged
            or ((acts or has_word(name, _HISTORIES)) and (worded or not records.plain))
        ):
            return records
    return None


def _time_field(records: Records) -> Field | None:
    for field in records.fields:
        named = field.is_called(_TIMES) or (records.plain and has_word(records.argument.name, _TIMES))
        positions = [position_of(value) for value in field.values]
        if None not in positions and (field.timed or named):
            # A `time` that is in no order may as well be how long something takes.
            rising = all(a <= b for a, b in pairwise(position or 0 for position in positions))
            if rising or has_word(records.argument.name, f"{_ACTIONS}|{_HISTORIES}"):
                return field
    return None


class EventPicture(RecordPicture):
    """Time runs down the rows, and to the right in the timeline."""

    noun = "event"
    longest_state = 24

    def __init__(self, subject: Subject, records: Records) -> None:
        self._time = _time_field(records)
        self.plot_width = 7.0 if self._time and len(records.rows) > 1 else 0.0
        self.legend = "● its time, later to the right" if self.plot_width else ""
        super().__init__(subject, records)

    def plot(self) -> Iterator[Mark]:
        if not (self._time and self.plot_width):
            return
        values = [row.fields.get(self._time.key) for row in self.rows]
        times = {index: at for index, value in enumerate(values) if (at := position_of(value)) is not None}
        left, _, right, _ = self.plot_box(0)
        scale = Scale(times.values(), left + 1, right - 1)
        points = [(scale(at), -index - 0.5) for index, at in times.items()]
        # Down to the next row and then across, so that the length of each stroke is the wait.
        steps = [point for before, after in pairwise(points) for point in (before, (before[0], after[1]))]
        yield Line([*steps, *points[-1:]], 1, 0.6, ink=Role.ACCENT)
        for index, point in zip(times, points, strict=True):
            yield Dot(
                point, 2.6, ink=Role.ACCENT, name=f"{self._time.name or 'at'} {brief(values[index], 40)}"
            )
