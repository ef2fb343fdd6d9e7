"""Ballots as a table: a row a ballot, with its first choice on the left. Counting is left to the program."""

from collections import Counter
from collections.abc import Iterator

from fmgui.model.prose import counted, ordinal
from fmgui.model.values import Value, is_stated
from fmgui.pictures.cells import Cells, frame, text_scene, tint, words
from fmgui.pictures.items.chips import answer_block, caption_block
from fmgui.pictures.links import circle_points
from fmgui.pictures.parts import COLLECTIONS, brief, frozen, is_name, name_of, replaced, value_at, written
from fmgui.pictures.picture import InputEdit, Overlay, Picture, Result
from fmgui.pictures.rankings import (
    BALLOT_NAMES,
    MOST_RANKS,
    RANKING_WORDS,
    VOTING_WORDS,
    Ballot,
    BallotField,
    Choice,
    find_ballots,
    roster_of,
)
from fmgui.pictures.scene import Bounds, Mark, Point, Role, Text
from fmgui.pictures.slots import has_word
from fmgui.pictures.subject import Subject

_MOST_APART, _MOST_ROWS, _MOST_UNRANKED, _MOST_WINNERS = 12, 300, 6, 3
_LONGEST = 12


def views(subject: Subject) -> dict[str, float]:
    ballots = find_ballots(subject)
    if not ballots:
        return {}
    first = next((choice for ballot in ballots for choice in ballot.choices), Choice((), "", 0))
    names = [subject.slot(ballots[0].part[:-1]).name, *map(str, first.part[len(ballots[0].part) :])]
    if any(has_word(name, BALLOT_NAMES) for name in names):
        return {"Ballots": 0.97}
    if subject.mentions(VOTING_WORDS):
        sure = subject.mentions("ballot|rank") and not subject.mentions("matri[xc]|winner, ?loser")
        return {"Ballots": 0.97 if sure else 0.58 if subject.mentions(RANKING_WORDS) else 0.4}
    if (
        len(ballots) < 3
        or len({frozenset(choice.name for choice in ballot.choices) for ballot in ballots}) > 1
    ):
        return {}
    ranked = subject.mentions("rank|prefer") or not subject.usage
    return {"Ballots": 0.6 if isinstance(first.name, str) and ranked else 0.25}


def draw(subject: Subject, view: str) -> Picture:
    return BallotPicture(subject, find_ballots(subject))


class BallotPicture(Picture):
    """Tied names share a cell. Where it matters, the names that a ballot leaves out follow it."""

    how_to_edit = "Double-click a cell to type in it. Right-click to reorder, repeat or remove a ballot."

    def __init__(self, subject: Subject, ballots: list[Ballot]) -> None:
        super().__init__(subject)
        # A long list is shown as its distinct ballots.
        groups: dict[object, list[Ballot]] = {}
        for ballot in ballots:
            content = (
                tuple(choice[1:] for choice in ballot.choices),
                frozen([field.value for field in ballot.fields]),
            )
            groups.setdefault(content if len(ballots) > _MOST_APART else ballot.part, []).append(ballot)
        self._rows = list(groups.values())[:_MOST_ROWS]
        self._merged = len(groups) < len(ballots)
        roster = roster_of(subject)
        names = {choice.name for row in groups.values() for choice in row[0].choices}
        self._inks = {name: ink for ink, name in enumerate(sorted({*names, *roster}, key=brief))}
        self.node_points = circle_points(list(self._inks))
        self._worst_first = subject.takes(r"(worst|least \w+) (to|first)|(best|most \w+|favou?rite) last")
        # Names in a list are a ranking only if something says so.
        self._ranked = subject.mentions(RANKING_WORDS) or subject.usage.has_code(
            r"(?i)rank|next\(|\.index\(|enumerate\("
        )
        self._ranked |= any(
            choice.part == ballot.part or choice.part[-1] != choice.rank
            for ballot, *_ in self._rows
            for choice in ballot.choices
        )
        self._ranked &= subject.mentions("rank|prefer") or not subject.mentions("approv")
        notes_omissions = bool(roster) or subject.mentions("unranked|left off|omit")
        self._unranked = [
            self._left_out(row[0]) if notes_omissions and self._ranked else [] for row in self._rows
        ]
        if max(map(len, self._unranked)) > _MOST_UNRANKED:
            self._unranked = [[] for _ in self._rows]
        self._width = max((len(brief(name, _LONGEST)) for name in self._inks), default=1) + 2
        self._cells, self._first_rank = self._lay_out()
        caption = caption_block(subject.arguments_beside([ballots[0].part[:-1]]), self._cells.bounds)
        self.scenes = [text_scene([*self._table(), *caption.marks], caption.bounds)]
        self.legend = "a row a ballot" + (
            "" if not self._ranked else ", first choice on the " + ("right" if self._worst_first else "left")
        )
        self.problems = []
        if spoiled := sum(ballot.spoiled for ballot in ballots):
            self.problems.append(f"A name is repeated on {counted(spoiled, 'ballot')}.")
        if len(groups) > _MOST_ROWS:
            self.problems.append(
                f"Only the first {_MOST_ROWS} of {len(groups):,} distinct ballots are drawn."
            )

    def _place(self, rank: int) -> str:
        return f"[{rank}]" if self._worst_first else ordinal(rank + 1)

    def _left_out(self, ballot: Ballot) -> list[Value]:
        ranked = {choice.name for choice in ballot.choices}
        return [name for name in self._inks if name not in ranked]

    def _leading(self, row: list[Ballot]) -> list[BallotField]:
        """What is written before a ranking: its own fields, and how often it is listed."""
        copies = [BallotField((), "listed", len(row), is_weight=True)] if self._merged else []
        return [*copies, *row[0].fields]

    def _lay_out(self) -> tuple[Cells, int]:
        """The cells, and the column of the first rank."""
        most_tied: Counter[int] = Counter()
        for ballot, *_ in self._rows:
            most_tied |= Counter(choice.rank for choice in ballot.choices)
        ranks = range(min(max(most_tied, default=0) + 1, MOST_RANKS))
        fields = [self._leading(row) for row in self._rows]
        titles = [field.title[:_LONGEST] for field in max(fields, key=len)]
        widths: list[float] = [
            1.5 + max(len(title), *(len(_field_text(row[column])) for row in fields if row[column:]))
            for column, title in enumerate(titles)
        ]
        first_rank = len(widths)
        widths += [max(4.5, self._width * most_tied[rank]) for rank in ranks]
        titles += ["" if not self._ranked else self._place(rank) for rank in ranks]
        if most := max(map(len, self._unranked)):
            widths, titles = [*widths, 1, max(9, self._width * most)], [*titles, "", "unranked"]
        keyed = any(field.part == self._rows[0][0].part for field in self._rows[0][0].fields)
        return Cells(
            widths, ["" if keyed else brief(row[0].part[-1], 8) for row in self._rows], titles
        ), first_rank

    def _boxes(self, row: int) -> Iterator[tuple[Choice, Bounds, bool]]:
        """Each choice of a row with its share of its rank's cell, and whether one before it is tied."""
        choices = [choice for choice in self._rows[row][0].choices if choice.rank < MOST_RANKS]
        tied, seen = Counter(choice.rank for choice in choices), Counter[int]()
        for choice in choices:
            left, bottom, right, top = self._cells.box(row, self._first_rank + choice.rank)
            width = (right - left) / tied[choice.rank]
            left += width * seen[choice.rank]
            yield choice, (left, bottom, left + width, top), seen[choice.rank] > 0
            seen[choice.rank] += 1

    def _unranked_boxes(self, row: int) -> Iterator[tuple[Value, Bounds]]:
        left, bottom, _, top = self._cells.box(row, self._cells.columns - 1)
        for index, name in enumerate(self._unranked[row]):
            yield name, (left + index * self._width, bottom, left + (index + 1) * self._width, top)

    def _table(self) -> Iterator[Mark]:
        yield from self._cells.headers()
        for row, group in enumerate(self._rows):
            ballot = group[0]
            yield tint(
                self._cells.row_box(row), Role.MUTED, 0.0, f"a ballot\n{name_of(ballot.part)}", ballot.part
            )
            for column, field in enumerate(self._leading(group)):
                box = self._cells.box(row, column)
                if field.part:
                    yield tint(
                        box, Role.MUTED, 0.0, f"{brief(field.value, 60)}\n{name_of(field.part)}", field.part
                    )
                yield words(box, _field_text(field), bold=field.is_weight)
            if not ballot.choices:
                yield words(self._cells.box(row, self._first_rank), "–", Role.MUTED)
            for choice, box, follows_tie in self._boxes(row):
                place = "named" if not self._ranked else f"{self._place(choice.rank)} choice"
                name = f"{place}: {brief(choice.name, 60)}\n{name_of(choice.part)}"
                yield tint(box, self._inks[choice.name], 0.2, name, choice.part)
                yield words(box, brief(choice.name, _LONGEST))
                if follows_tie and self._ranked:
                    yield Text((box[0], -row - 0.5), "=", bold=True)
            for candidate, box in self._unranked_boxes(row):
                yield words(box, brief(candidate, _LONGEST), Role.MUTED)

    def _boxes_of(self, name: Value) -> Iterator[Bounds]:
        for row in range(len(self._rows)):
            yield from (box for choice, box, _ in self._boxes(row) if choice.name == name)
            yield from (box for candidate, box in self._unranked_boxes(row) if candidate == name)

    def marks_showing(self, value: Value) -> list[tuple[int, Mark]]:
        return (
            [(0, tint(box, Role.MUTED, 0)) for box in self._boxes_of(value)] if isinstance(value, str) else []
        )

    def _winners(self, answer: Value) -> set[Value]:
        """The few candidates that an answer names. A number is one only if the contract returns one."""
        names = list(answer) if isinstance(answer, COLLECTIONS) else [answer]
        by_number = self.subject.returns("winner|candidate") and not self.subject.returns(
            "each|per\\b|number|count"
        )
        known = all(
            is_name(name) and name in self._inks and (isinstance(name, str) or by_number) for name in names
        )
        return set(names) if known and len(names) <= _MOST_WINNERS else set()

    def overlay(self, result: Result) -> Overlay:
        row_of = {ballot.part: row for row, group in enumerate(self._rows) for ballot in group}
        lit = {row_of[part] for part in result.acted_on() & row_of.keys()}
        marks: list[Mark] = [tint(self._cells.name_box(row), Role.ACTIVE, 0.3) for row in sorted(lit)]
        legend = ""
        if result.answered and result.passed is False and is_stated(self.subject.expected):
            chosen, wanted = self._winners(result.answered.value), self._winners(self.subject.expected)
            if chosen and wanted and chosen != wanted:
                extra = bool(chosen - wanted)
                names, ink = (chosen - wanted, Role.BAD) if extra else (wanted - chosen, Role.GOOD)
                marks += [
                    frame(box, ink, 2, dashed=not extra) for name in names for box in self._boxes_of(name)
                ]
                legend = "red: wrongly returned" if extra else "dashed: expected, but not returned"
        answer = answer_block(self.subject, result, self._cells.bounds)
        return Overlay({0: marks + answer.marks}, bounds={0: answer.bounds}, legend=legend)

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        call, part = self.subject.call, mark.part if mark else None
        ballot = next(
            (row[0] for row in self._rows if part and part[: len(row[0].part)] == row[0].part), None
        )
        if not (ballot and part):
            return []
        edits = self.list_edits(ballot.part, "ballot")
        parts = [choice.part for choice in ballot.choices]
        if part in parts[1:] and part != parts[0] and self._ranked and not self._worst_first:
            above = parts[parts.index(part) - 1]
            swapped = replaced(replaced(call, part, value_at(call, above)), above, value_at(call, part))
            edits.insert(0, InputEdit("Rank this one higher", swapped))
        return edits


def _field_text(field: BallotField) -> str:
    return ("×" if field.is_weight else "") + written(field.value, _LONGEST)
