"""Values by name, as bars. None is ranked, as only the program knows which end wins."""

from collections import Counter
from collections.abc import Iterator

from fmgui.pictures.cells import tint
from fmgui.pictures.items.records import Field, Records, Whole, all_records, position_of
from fmgui.pictures.items.rows import RecordPicture, Scale
from fmgui.pictures.parts import brief, frozen
from fmgui.pictures.picture import Picture
from fmgui.pictures.scene import Mark, Role, Text
from fmgui.pictures.subject import Subject

_BAR, _TIE = 9.0, 2.0


def views(subject: Subject) -> dict[str, float]:
    found = _find(subject)
    return {"Scores": subject.fit_of(found[0].argument, 0.68)} if found else {}


def draw(subject: Subject, view: str) -> Picture:
    found = _find(subject)
    assert found
    return ScorePicture(subject, *found)


def _find(subject: Subject) -> tuple[Records, Field] | None:
    """Rows of just a name, which no other row has, and a number."""
    for records in all_records(subject):
        for name, score in (records.fields, records.fields[::-1]) if len(records.fields) == 2 else ():
            named = name.identifies and (name.key is Whole.KEY or not (name.numeric or name.timed))
            if (
                named
                and score.key is not Whole.KEY
                and score.numeric
                and len(score.values) == len(name.values)
            ):
                return records, score
    return None


class ScorePicture(RecordPicture):
    """The rows keep the order of the input, since that is what often breaks a tie."""

    plot_width = _BAR + _TIE

    def __init__(self, subject: Subject, records: Records, score: Field) -> None:
        self._score = score
        super().__init__(subject, records)

    def plot(self) -> Iterator[Mark]:
        values = [row.fields.get(self._score.key) for row in self.records.rows]
        scores = [position_of(value) or 0 for value in values]
        counts = Counter(map(frozen, values))
        left, _, right, _ = self.plot_box(0)
        scale = Scale([0, *scores], left + 0.3, left + _BAR)
        self.legend = "= equal to another" if len(counts) < len(values) else ""
        for index, score in enumerate(scores[: len(self.rows)]):
            start, end = sorted((scale(0), scale(score)))
            hover = f"{self.items[index].label}: {brief(values[index])}"
            yield tint((start, -index - 0.85, max(end, start + 0.3), -index - 0.15), Role.ACCENT, 0.45, hover)
            if counts[frozen(values[index])] > 1:
                yield Text((right - _TIE / 2, -index - 0.5), "=", bold=True)
