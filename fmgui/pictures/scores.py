"""Values by name, as bars with their ranks and ties."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from fmgui.pictures.cells import tint
from fmgui.pictures.items.answers import AnswerForm
from fmgui.pictures.items.records import Field, Records, Whole, all_records, position_of
from fmgui.pictures.items.rows import RecordPicture, Scale
from fmgui.pictures.parts import brief
from fmgui.pictures.picture import Picture
from fmgui.pictures.scene import Mark, Role, Text
from fmgui.pictures.subject import Subject

_BAR, _RANK = 9.0, 4.5
_HIGH, _LOW = (
    r"highest|most\b|largest|greatest|top\b|descending",
    r"lowest|fastest|fewest|smallest|cheapest|ascending",
)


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

    plot_width = _BAR + _RANK

    def __init__(self, subject: Subject, records: Records, score: Field) -> None:
        self._score = score
        self._lowest_first = subject.mentions(_LOW) and not subject.mentions(_HIGH)
        super().__init__(subject, records)

    def plot(self) -> Iterator[Mark]:
        scores = [position_of(row.fields.get(self._score.key)) or 0 for row in self.records.rows]
        ordered = sorted(scores)
        left, _, right, _ = self.plot_box(0)
        scale = Scale([0, *scores], left + 0.3, left + _BAR)
        # An answer with a number for each name may be a rank by another rule, which ours would only confuse.
        ranked = not (self.reading and self.reading.form in (AnswerForm.BY_NAME, AnswerForm.IN_TURN))
        order = "lowest" if self._lowest_first else "highest"
        self.legend = f"rank: {order} first    = tied" if ranked else "= tied"
        yield Text((right - _RANK / 2, 0.5), "rank" if ranked else "", ink=Role.MUTED)
        for index, score in enumerate(scores[: len(self.rows)]):
            below, above = bisect_left(ordered, score), len(ordered) - bisect_right(ordered, score)
            rank, tied = 1 + (below if self._lowest_first else above), below + above + 1 < len(ordered)
            start, end = sorted((scale(0), scale(score)))
            hover = f"{self.items[index].label}: {brief(self.rows[index].fields.get(self._score.key))}"
            yield tint((start, -index - 0.85, max(end, start + 0.3), -index - 0.15), Role.ACCENT, 0.45, hover)
            text = f"{rank if ranked else ''}{'=' if tied else ''}"
            yield Text(
                (right - _RANK / 2, -index - 0.5), text, bold=tied, ink=Role.TEXT if tied else Role.MUTED
            )
