"""A text as characters by position, or a list of texts as lines, with white space made visible."""

from collections.abc import Sequence

from fmgui.pictures.items.records import Records, all_records
from fmgui.pictures.items.rows import RecordPicture
from fmgui.pictures.items.strips import LONGEST_CELL, StripPicture
from fmgui.pictures.parts import value_at
from fmgui.pictures.picture import InputEdit, Picture
from fmgui.pictures.scene import Mark, Point
from fmgui.pictures.subject import Argument, Subject

TEXT, LINES = "Text", "Lines"
_MOST_STRIPS = 3


def views(subject: Subject) -> dict[str, float]:
    fits = {}
    if texts := _texts(subject):
        # A short word beside other arguments is more often a name or a setting than something to read.
        read = (
            _is_read(subject, texts[0])
            or len(subject.arguments) == 1
            or len(subject.sample_of(texts[0].part)) > 7
        )
        fits[TEXT] = subject.fit_of(texts[0], 0.59) if read else 0.3
    if lines := _lines(subject):
        spaced = any(len(line) > LONGEST_CELL or " " in line for line in lines.fields[0].values)
        fits[LINES] = subject.fit_of(lines.argument, 0.59) if spaced else 0.3
    return fits


def draw(subject: Subject, view: str) -> Picture:
    if view == LINES and (lines := _lines(subject)):
        return RecordPicture(subject, lines)
    main, *others = _texts(subject)
    alike = [other for other in others if _is_read(subject, other) and len(other.value) > 1]
    return TextPicture(subject, [main, *alike][:_MOST_STRIPS])


def _texts(subject: Subject) -> list[Argument]:
    return sorted(
        (argument for argument in subject.by_size if isinstance(argument.value, str)),
        key=lambda argument: not _is_read(subject, argument),
    )


def _is_read(subject: Subject, text: Argument) -> bool:
    use = subject.usage.of(*text.part)
    return use.iterated or use.has_fields or bool(use.indices)


def _lines(subject: Subject) -> Records | None:
    return next(
        (
            records
            for records in all_records(subject)
            if records.plain and all(isinstance(line, str) for line in records.fields[0].values)
        ),
        None,
    )


class TextPicture(StripPicture):
    """An answer that is a text too is laid out character by character, over the expected one."""

    noun = "character"
    spells_answer = True
    legend = "␣ space    ⇥ tab    ↵ new line"
    how_to_edit = "Double-click the text to type in it. Right-click to repeat or remove a character."

    def __init__(self, subject: Subject, texts: Sequence[Argument]) -> None:
        longest = max(len(line) for argument in texts for line in argument.value.split("\n"))
        super().__init__(subject, texts, 3.0 if longest <= 8 else 2.2 if longest <= 16 else 1.5)
        if all(argument.value.isprintable() and " " not in argument.value for argument in texts):
            self.legend = f"{texts[0].name} by position"

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        x, y = at
        inside = (
            index
            for index, (left, bottom, right, top) in enumerate(self.boxes)
            if left <= x <= right and bottom <= y <= top
        )
        if (index := next(inside, None)) is None:
            return []
        text = value_at(self.subject.call, self.part)
        return [
            InputEdit("Repeat this character", self.retyped(self.part, text[: index + 1] + text[index:])),
            InputEdit(
                "Remove this character",
                self.retyped(self.part, text[:index] + text[index + 1 :]),
                removes=True,
            ),
        ]
