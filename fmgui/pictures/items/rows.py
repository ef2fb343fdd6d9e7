"""Pictures with a row for each item: its fields, perhaps a small plot, and then a column for each lane."""

from collections.abc import Collection, Iterable, Sequence

from fmgui.model.fixture import Part
from fmgui.model.values import Value, show
from fmgui.pictures.cells import Cells, tint, words
from fmgui.pictures.items.activity import Lane, LaneEntry
from fmgui.pictures.items.answers import Item, attributes_of
from fmgui.pictures.items.chips import Block
from fmgui.pictures.items.picture import ItemPicture, entry_marks
from fmgui.pictures.items.records import Field, Records, Whole
from fmgui.pictures.parts import name_of, written
from fmgui.pictures.scene import Bounds, Line, Mark, Role, Text
from fmgui.pictures.subject import Argument, Subject

MOST_ROWS = 200
_LONGEST_TITLE = 9
_ROOM = 44  # characters for all the fields of a row


class RowPicture(ItemPicture):
    """Item i lies between y = -i - 1 and y = -i, under a line of titles."""

    noun = "row"

    def set_scene(
        self, marks: list[Mark], boxes: Sequence[Bounds], bounds: Bounds, drawn: Collection[Part]
    ) -> None:
        """An argument that says something of each item becomes a column."""
        self.boxes, self.bounds = boxes, bounds
        found = list(attributes_of(self.subject, self.items, drawn))
        lanes = [
            Lane(argument.name, {index: _attribute_entry(argument, value) for index, value in said.items()})
            for argument, said in found
        ]
        columns = self.lanes_block(lanes)
        super().set_scene(
            marks + columns.marks, boxes, columns.bounds, [*drawn, *(argument.part for argument, _ in found)]
        )

    def lanes_block(self, lanes: Sequence[Lane]) -> Block:
        left, bottom, right, top = self.bounds
        marks: list[Mark] = []
        for lane in lanes:
            width = max(lane.longest, min(len(lane.title), _LONGEST_TITLE)) + 1
            marks.append(words((right + 0.3, 0, right + width + 0.3, 1), lane.title, Role.MUTED))
            for index, entry in lane.entries.items():
                if index <= len(self.boxes):
                    marks += entry_marks((right + 0.3, -index - 1, right + width + 0.3, -index), entry)
                    bottom = min(bottom, -index - 1)
            if lane.window:
                marks.append(Line([(right + 0.3, -edge - 0.5) for edge in lane.window], 2, ink=Role.ACTIVE))
            right += width
        return Block(marks, (left, bottom, right + 0.3, top))


class RecordPicture(RowPicture):
    """Records as a table. A subclass may plot each row in a last column."""

    plot_width = 0.0

    def __init__(self, subject: Subject, records: Records, fields: Sequence[Field] | None = None) -> None:
        """`fields` are those to write out: all of them, unless given."""
        self.records = records
        super().__init__(subject, records.argument.part)
        self.rows = records.rows[:MOST_ROWS]
        fields = records.fields if fields is None else fields
        # What the narrow columns do not need goes to the wide ones.
        needs = [max((len(written(value, _ROOM)) for value in field.values), default=0) for field in fields]
        limit = max(
            (limit for limit in range(10, _ROOM + 1) if sum(min(need, limit) for need in needs) <= _ROOM),
            default=10,
        )
        texts = [
            [written(row.fields[field.key], limit) if field.key in row.fields else "" for row in self.rows]
            for field in fields
        ]
        titles = [
            field.name or ("" if isinstance(field.key, Whole) else f"[{field.key}]") for field in fields
        ]
        widths = [
            max([min(len(title), _LONGEST_TITLE), *map(len, column)]) + 1.0
            for title, column in zip(titles, texts, strict=True)
        ]
        numbers = [
            "" if isinstance(records.argument.value, dict) else str(index) for index in range(len(self.rows))
        ]
        self.cells = cells = Cells([*widths, self.plot_width], numbers, [*titles, ""])
        marks = list(cells.headers())
        for column, field in enumerate(fields):
            for index, row in enumerate(self.rows):
                box, part = cells.box(index, column), row.part_of(field.key)
                if field.key in row.fields:
                    hover = f"{show(row.fields[field.key], 200)}\n{name_of(part or row.part)}"
                    marks += [tint(box, Role.MUTED, 0.1, hover, part), words(box, texts[column][index])]
        self.bounds = cells.bounds
        marks += self.plot()
        left, bottom, right, top = self.bounds
        if not self.rows:
            marks.append(Text((0, -0.5), f"{records.argument.name} is empty", 0, ink=Role.MUTED))
            bottom, right = min(bottom, -1), max(right, len(records.argument.name) + 9)
        boxes = [cells.row_box(index) for index in range(len(self.rows))]
        self.set_scene(marks, boxes, (left, bottom, right, top), self.drawn_parts())
        self.legend = f"{records.argument.name}: a line each    {self.legend}".strip()

    def items_of(self, subject: Subject) -> Sequence[Item]:
        return self.records.items(subject)

    def drawn_parts(self) -> list[Part]:
        return [self.part]

    def plot(self) -> Iterable[Mark]:
        """Marks in the last column. It may widen `self.bounds`."""
        return ()

    def plot_box(self, row: int) -> Bounds:
        return self.cells.box(row, self.cells.columns - 1)


def _attribute_entry(argument: Argument, value: Value) -> LaneEntry:
    names_items = value is None and not isinstance(argument.value, dict)
    return LaneEntry("◆", Role.WARN) if names_items else LaneEntry(written(value, 12))


class Scale:
    """Spreads some numbers between two points of an axis."""

    def __init__(self, numbers: Iterable[float], start: float, end: float) -> None:
        numbers = list(numbers)
        self._low, self._high = min(numbers, default=0), max(numbers, default=0)
        self._start, self._end = start, end

    def __call__(self, number: float) -> float:
        """Where `number` goes. One that lies far outside stops just past the end."""
        # Halved, as the distance between two floats may be too large for one.
        span = self._high / 2 - self._low / 2
        share = (number / 2 - self._low / 2) / span if span else 0.5
        return self._start + (self._end - self._start) * max(-0.05, min(1.05, share))

    def number_at(self, position: float) -> float:
        share = (position - self._start) / (self._end - self._start)
        return self._low + ((self._high - self._low) or 4) * share
