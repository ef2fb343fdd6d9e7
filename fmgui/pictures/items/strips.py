"""Pictures with a cell for each item of a list or character of a text, left to right, and lanes beneath."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fmgui.model.fixture import Part
from fmgui.model.values import Value, show
from fmgui.pictures.cells import tint, words
from fmgui.pictures.items.activity import ItemActivity, Lane
from fmgui.pictures.items.answers import INDEX, MOST_ITEMS, VALUE, Item
from fmgui.pictures.items.chips import Block
from fmgui.pictures.items.picture import ItemPicture, entry_marks
from fmgui.pictures.parts import SEQUENCES, name_of, spelled, value_at, written
from fmgui.pictures.picture import Overlay, Result
from fmgui.pictures.scene import Bounds, Line, Mark, Role, Text, bounds_around
from fmgui.pictures.subject import Argument, Subject

LONGEST_CELL = 10
_MOST_CELLS = 600
_SAMPLE_CELLS = 120  # of a list so long that no answer is read against its items
# In characters: a strip longer than the first is broken into lines as long as the second.
_LONGEST_STRIP, _LINE = 60.0, 39.0
_LONGEST_TITLE = 8


@dataclass(frozen=True)
class Strip:
    """One list or text, laid out."""

    argument: Argument
    items: Sequence[Item]
    boxes: list[Bounds]

    @property
    def wraps(self) -> bool:
        return bool(self.boxes) and self.boxes[0][1] != self.boxes[-1][1]

    def box(self, index: int) -> Bounds | None:
        """Also just before the first cell and just after the last."""
        if not (self.boxes and -1 <= index <= len(self.boxes)):
            return None
        nearest = max(0, min(index, len(self.boxes) - 1))
        left, bottom, right, top = self.boxes[nearest]
        shift = (index - nearest) * (right - left)
        return left + shift, bottom, right + shift, top


class StripPicture(ItemPicture):
    """The main argument, under any others of its type. Only the main one has room for all its lanes."""

    index_sign = "▲"
    has_narrow_lanes = True

    def __init__(
        self, subject: Subject, arguments: Sequence[Argument], width: float, headroom: float = 0
    ) -> None:
        """Cells are `width` wide, and the main strip keeps `headroom` free above them."""
        main, *others = arguments
        super().__init__(subject, main.part)
        self.width, self.longest_state = width, max(int(width), 1)
        marks: list[Mark] = []
        self._strips = []
        top = 0.0
        for argument in (*others, main):
            items = _items(argument.part, argument.value)
            boxes = list(self._lay_out(argument.value, top - 0.9))
            if argument is main and len({box[1] for box in boxes}) == 1:
                boxes = [(left, low - headroom, right, high - headroom) for left, low, right, high in boxes]
            strip = Strip(argument, items, boxes)
            self._strips.append(strip)
            marks += self._strip_marks(strip, top, headroom if argument is main and not strip.wraps else 0)
            top = (boxes[-1][1] if boxes else top - 1.9) - (0 if argument is main else 0.9)
        self.strip = self._strips[-1]
        left = -1.0 - max(3, *(len(argument.name[:_LONGEST_TITLE]) for argument in arguments))
        right = max((box[2] for strip in self._strips for box in strip.boxes), default=6)
        extra = self.decorations()
        bounds = bounds_around((left, top, right, 0), extra.bounds)
        self.set_scene(
            [*marks, *extra.marks], self.strip.boxes, bounds, [argument.part for argument in arguments]
        )

    def items_of(self, subject: Subject) -> Sequence[Item]:
        return _items(self.part, value_at(subject.call, self.part))

    def all_values(self) -> Sequence[Value]:
        values: Sequence[Value] = self.strip.argument.value
        return values

    def decorations(self) -> Block:
        """What a subclass draws in the headroom."""
        return Block([], (0, 0, 0, 0))

    def _lay_out(self, values: Value, top: float) -> Iterator[Bounds]:
        """Each line leaves room under it for one lane."""
        left, limit = 0.0, _LINE if len(values) * self.width > _LONGEST_STRIP else _LONGEST_STRIP
        for value in values[: _MOST_CELLS if len(values) <= MOST_ITEMS else _SAMPLE_CELLS]:
            yield left, top - 1, left + self.width, top
            left += self.width
            if left + self.width > limit or (isinstance(values, str) and value == "\n"):
                left, top = 0.0, top - 1.85

    def _strip_marks(self, strip: Strip, top: float, headroom: float) -> Iterator[Mark]:
        part, name, values = strip.argument
        is_text = isinstance(values, str)
        yield Text((-0.7, top - headroom - 1.4), name[:_LONGEST_TITLE], 1, ink=Role.MUTED)
        if not values:
            yield tint((0, top - 1.9, 6, top - 0.9), Role.MUTED, 0.0, name_of(part), part)
            yield Text((0.3, top - 1.4), "empty", 0, ink=Role.MUTED)
        every = 1 if len(strip.boxes) <= 10 or self.width >= 2.5 else 5
        for index, (box, value) in enumerate(zip(strip.boxes, values, strict=False)):
            if box[0] == 0 and index:
                yield Text((-0.7, box[1] + 0.5), str(index), 1, ink=Role.MUTED)
            elif index % every == 0 and box[1] == strip.boxes[0][1]:
                yield Text(((box[0] + box[2]) / 2, box[3] + headroom + 0.45), str(index), ink=Role.MUTED)
            hover = f"{ascii(value) if is_text else show(value, 200)}\n{name_of((*part, index))}"
            blank = is_text and spelled(value) != value
            # A character cannot be typed over by itself, so its cell stands for the whole text.
            yield tint(
                box, Role.WARN if blank else Role.MUTED, 0.13, hover, part if is_text else (*part, index)
            )
            yield words(
                box,
                spelled(value) if is_text else written(value, LONGEST_CELL),
                Role.WARN if blank else Role.TEXT,
            )

    def lanes_that_fit(self, lanes: Sequence[Lane]) -> Sequence[Lane]:
        if self.strip.wraps:  # there is room for one lane, and the answer matters most
            return [lane for lane in lanes if lane.title == "got"] or lanes[:1]
        return lanes

    def lanes_block(self, lanes: Sequence[Lane]) -> Block:
        return self._lanes_under(self.strip, lanes)

    def _lanes_under(self, strip: Strip, lanes: Sequence[Lane]) -> Block:
        marks: list[Mark] = []
        bounds = self.bounds
        for depth, lane in enumerate(lanes if strip.boxes else (), 1):
            y = strip.boxes[0][3] - depth - 0.5
            marks.append(Text((-0.7, y), lane.title[:_LONGEST_TITLE], 1, ink=Role.MUTED))
            bounds = bounds_around(bounds, (-1 - len(lane.title[:_LONGEST_TITLE]), y - 0.5, 0, y))
            for index, entry in lane.entries.items():
                if box := strip.box(index):
                    left, bottom, right, top = box
                    if lane.title:
                        marks += entry_marks((left, bottom - depth, right, top - depth), entry)
                    else:  # the name of an index, which starts at the middle of its cell and may run on
                        left, right = (left + right) / 2 - 0.5, (left + right) / 2 + len(entry.text)
                        marks.append(Text((left, top - depth - 0.5), entry.text, 0, bold=True, ink=entry.ink))
                    bounds = bounds_around(bounds, (left, bottom - depth, right, top))
            ends = [box for index in lane.window or () if (box := strip.box(index))]
            if len(ends) == 2 and not strip.wraps:
                marks.append(Line([((end[0] + end[2]) / 2, y + 0.45) for end in ends], 2.5, ink=Role.ACTIVE))
        return Block(marks, bounds)

    def overlay(self, result: Result) -> Overlay:
        main = super().overlay(result)
        marks, bounds = list(main.marks[0]), main.bounds[0]
        for strip in self._strips[:-1]:
            activity = ItemActivity(strip.items, result.activity)
            marks += [tint(box, Role.ACTIVE, 0.25) for index in activity.focused if (box := strip.box(index))]
            block = self._lanes_under(strip, self.index_lanes(activity, strip.argument.part)[:1])
            marks, bounds = marks + block.marks, bounds_around(bounds, block.bounds)
        return Overlay({0: marks}, main.notes, {0: bounds}, main.legend)


def _items(part: Part, values: Value) -> list[Item]:
    if not isinstance(values, (*SEQUENCES, str)):
        return []
    values = values[: MOST_ITEMS + 1]  # enough to tell that no answer will be read against them
    if isinstance(values, str):  # an answer made of characters is better read as a whole
        return [Item((*part, index), f"index {index}", {INDEX: index}) for index in range(len(values))]
    return [
        Item(
            (*part, index),
            f"index {index}" + (f" ({written(value, LONGEST_CELL)})" if isinstance(value, str) else ""),
            {VALUE: value, INDEX: index},
        )
        for index, value in enumerate(values)
    ]
