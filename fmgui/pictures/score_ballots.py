"""Ballots that give each candidate a score: a row a voter, and a column a candidate."""

from fractions import Fraction

from fmgui.model.values import Value
from fmgui.pictures.cells import Cells, frame, text_scene, tint, words
from fmgui.pictures.items.chips import answer_block, caption_block
from fmgui.pictures.parts import SEQUENCES, brief, is_name, is_real, members, name_of
from fmgui.pictures.picture import InputEdit, Overlay, Picture, Result
from fmgui.pictures.rankings import VOTING_WORDS, find_ballots, holds_scores
from fmgui.pictures.scene import Mark, Point, Role
from fmgui.pictures.subject import Argument, Subject

_MOST = 120  # voters, and candidates


def views(subject: Subject) -> dict[str, float]:
    if not (subject.mentions(VOTING_WORDS) and _find(subject)) or find_ballots(subject):
        return {}
    return {"Score ballots": 0.98 if subject.mentions("scor|rating|approv") else 0.6}


def draw(subject: Subject, view: str) -> Picture:
    ballots = _find(subject)
    assert ballots
    return ScoreBallotPicture(subject, ballots)


def _find(subject: Subject) -> Argument | None:
    if subject.mentions("matri[xc]|head.to.head|pairwise"):
        return None
    for argument in subject.arguments:
        rows = argument.value
        if not (
            isinstance(rows, SEQUENCES) and rows and all(isinstance(row, (*SEQUENCES, dict)) for row in rows)
        ):
            continue
        scores = [score for row in rows for _, score in members(row) if score is not None]
        amounts = isinstance(rows[0], dict) or holds_scores(subject, argument.part)
        if amounts and scores and all(map(is_real, scores)) and not subject.holds_records(argument.part):
            return argument
    return None


class ScoreBallotPicture(Picture):
    """The scores as a table, with the columns of the returned and the expected candidate framed."""

    how_to_edit = "Double-click a score to type in it. Right-click to repeat or remove a ballot."

    def __init__(self, subject: Subject, ballots: Argument) -> None:
        super().__init__(subject)
        candidates = list(dict.fromkeys(name for row in ballots.value for name, _ in members(row)))
        rows = [{name: score for name, score in members(row) if score is not None} for row in ballots.value]
        self._names = candidates[:_MOST]
        self.legend = f"{ballots.name}: a row each, and a column a candidate"
        if max(len(rows), len(candidates)) > _MOST:
            self.problems = [f"Only the first {_MOST} voters and candidates are drawn."]
        rows, titles = rows[:_MOST], [brief(name, 8) for name in self._names]
        scores_given = (brief(score, 8) for row in rows for score in row.values())
        width = 2 + max(map(len, (*titles, *scores_given)))
        self._cells = cells = Cells([width] * len(titles), list(map(str, range(len(rows)))), titles)
        highest = max(Fraction(score) for row in rows for score in (0, *row.values())) or 1
        marks = list(cells.headers())
        for column, name in enumerate(self._names):
            for row, scores in enumerate(rows):
                if name in scores:
                    box, part = cells.box(row, column), (*ballots.part, row, name)
                    shade = 0.05 + 0.3 * float(round(max(Fraction(scores[name]), Fraction(0)) / highest, 1))
                    hover = f"voter {row} gives {brief(name)} {brief(scores[name])}\n{name_of(part)}"
                    marks += [tint(box, Role.ACCENT, shade, hover, part), words(box, brief(scores[name], 8))]
        caption = caption_block(subject.arguments_beside([ballots.part]), cells.bounds)
        self.scenes = [text_scene(marks + caption.marks, caption.bounds)]

    def overlay(self, result: Result) -> Overlay:
        if not result.answered:
            return Overlay()
        answer = answer_block(self.subject, result, self._cells.bounds)
        marks = answer.marks
        chosen, wanted = self._candidates(result.answered.value), self._candidates(self.subject.expected)
        for name in set(chosen) ^ set(wanted) if chosen and wanted and result.passed is False else ():
            left, bottom, right, _ = self._cells.box(self._cells.rows - 1, self._names.index(name))
            extra = name in chosen
            marks.append(
                frame((left, bottom, right, 1), Role.BAD if extra else Role.GOOD, 2, dashed=not extra)
            )
        return Overlay({0: marks}, bounds={0: answer.bounds})

    def _candidates(self, answer: Value) -> list[Value]:
        """Those that an answer names: a winner or a few, and not a value for each candidate."""
        names = list(answer) if isinstance(answer, SEQUENCES) and len(answer) < len(self._names) else [answer]
        counts = not self.subject.returns("winner|ind(ex|ices)") and self.subject.returns(
            r"each|per\b|total|number|count|sum"
        )
        names = [name for name in names if isinstance(name, str) or not counts]
        return names if all(is_name(name) and name in self._names for name in names) else []

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        return self.list_edits(mark.part[:-1], "ballot") if mark and mark.part else []
