"""A list of plain values as cells by index, under bars where they are amounts."""

from collections.abc import Sequence
from functools import cached_property

from fmgui.model.values import Value
from fmgui.pictures.cells import tint
from fmgui.pictures.items.answers import VALUE, AnswerForm, Reading, find_reading
from fmgui.pictures.items.chips import Block
from fmgui.pictures.items.records import position_of
from fmgui.pictures.items.rows import Scale
from fmgui.pictures.items.strips import LONGEST_CELL, StripPicture
from fmgui.pictures.parts import CONTAINERS, SEQUENCES, brief, holds, is_real, written
from fmgui.pictures.picture import Picture
from fmgui.pictures.scene import Line, Mark, Role, Text
from fmgui.pictures.subject import Argument, Subject
from fmgui.pictures.usage import EACH

_BARS = 1.8  # lines high
_MOST_STRIPS = 3


def views(subject: Subject) -> dict[str, float]:
    found = _find(subject)
    return (
        {"Sequence": subject.fit_of(found[0], 0.58 if subject.sample_of(found[0].part) else 0.5)}
        if found
        else {}
    )


def draw(subject: Subject, view: str) -> Picture:
    return SequencePicture(subject, _find(subject)[:_MOST_STRIPS])


def _find(subject: Subject) -> list[Argument]:
    return [
        argument
        for argument in subject.by_size
        if isinstance(argument.value, SEQUENCES) and _is_plain(subject.sample_of(argument.part))
    ]


def _is_plain(values: Value) -> bool:
    is_wordy = holds(values, str) and any(
        isinstance(value, str) and len(value) > LONGEST_CELL for value in values
    )
    return not (is_wordy or holds(values, CONTAINERS))


class SequencePicture(StripPicture):
    """A limit that the code compares the items with is a line across the bars."""

    def __init__(self, subject: Subject, arguments: Sequence[Argument]) -> None:
        self._main = main = arguments[0]
        use = subject.usage.of(*main.part, EACH)
        amounts = (use.summed or use.ordered) and len(main.value) > 1 and sum(map(is_real, main.value)) > 1
        self._has_bars = bool(amounts)
        texts = [written(value, LONGEST_CELL) for argument in arguments for value in argument.value[:600]]
        answers = (
            subject.expected
            if isinstance(subject.expected, SEQUENCES) and len(subject.expected) == len(main.value)
            else ()
        )
        longest = max(2, *map(len, texts), *(min(len(brief(answer, 12)), 7) for answer in answers[:600]), 0)
        self.legend = f"{main.name} by index"
        super().__init__(
            subject,
            arguments,
            longest + 1.3 if len(main.value) > 6 else max(longest + 1.3, 5),
            _BARS if amounts else 0,
        )

    @cached_property
    def reading(self) -> Reading | None:
        """The same values in another order are easier to read written out than as ranks."""
        reading = find_reading(self.subject, self.items_of)
        if reading and (reading.form, reading.way) == (AnswerForm.CHOICE, VALUE):
            picks = (
                list(reading.read(example.expected, self.items_of(example))[0])
                for example in self.subject.examples or [self.subject]
            )
            return reading if all(picked == sorted(picked) for picked in picks) else None
        return reading

    def _is_limit(self, argument: Argument) -> bool:
        """A number that the items are compared with, and that the code does not count up or down."""
        usage = self.subject.usage
        compared = usage.relates(argument.part, (*self.part, EACH))
        return is_real(argument.value) and compared and not usage.of(*argument.part).summed

    def decorations(self) -> Block:
        if not self._has_bars or self.strip.wraps:
            return super().decorations()
        subject, boxes = self.subject, self.strip.boxes
        limits = [argument for argument in subject.arguments if self._is_limit(argument)][:2]
        heights = [position_of(value) if is_real(value) else None for value in self._main.value]
        base, right = boxes[0][3], boxes[-1][2]
        levels = [0, *filter(None, heights), *(position_of(limit.value) or 0 for limit in limits)]
        scale = Scale(levels, base, base + _BARS)
        marks: list[Mark] = []
        for box, height in zip(boxes, heights, strict=False):
            if height is not None:
                low, high = sorted((scale(0), scale(height)))
                marks.append(
                    tint(
                        (box[0] + 0.3, low - 0.04, box[2] - 0.3, max(high, low + 0.06) + 0.04),
                        Role.ACCENT,
                        0.4,
                    )
                )
        for _, name, value in limits:
            y = scale(position_of(value) or 0)
            marks.append(
                Line([(0, y), (right, y)], 1.2, dashed=True, ink=Role.WARN, name=f"{name} {brief(value)}")
            )
            marks.append(Text((-0.7, y), name[:7], 1, ink=Role.WARN))
        return Block(
            marks, (-1 - max((len(limit.name[:7]) for limit in limits), default=0), base, right, base)
        )
