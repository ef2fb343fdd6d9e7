"""Ranked ballots: a row a ballot, and bars of first choices."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.prose import counted, ordinal
from fmgui.model.values import Value
from fmgui.pictures.cells import Cells, frame, text_scene, tint, words
from fmgui.pictures.items.chips import answer_block, arguments_in_words
from fmgui.pictures.links import circle_points
from fmgui.pictures.parts import (
    SEQUENCES,
    brief,
    follow,
    is_name,
    is_number,
    is_real,
    members,
    name_of,
    replaced,
    value_at,
)
from fmgui.pictures.picture import InputEdit, Overlay, Picture, Result, Span
from fmgui.pictures.scene import Bounds, Mark, Point, Role, Scene, Text
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

VOTING_WORDS = r"vot(e|ing)|elect(ion|oral)|ballot|condorcet|head.to.head|schulze|copeland|tournament|runoff"
_MOST_APART, _MOST_ROWS, _MOST_BARS = 12, 300, 40
_LONGEST = 9
_BAR = 14.0


class Choice(NamedTuple):
    """One name on a ballot. Names that are tied have the same rank, which counts from 0."""

    part: Part
    name: Value
    rank: int


@dataclass(frozen=True)
class Ballot:
    """One ranking, cast by `weight` voters."""

    part: Part
    choices: list[Choice]
    weight: Value = 1
    weight_part: Part | None = None

    @property
    def voters(self) -> Fraction:
        return Fraction(self.weight if is_real(self.weight) else 0)

    @property
    def spoiled(self) -> bool:
        return len({choice.name for choice in self.choices}) < len(self.choices)


def views(subject: Subject) -> dict[str, float]:
    voting = subject.mentions(VOTING_WORDS)
    ballots = find_ballots(subject)
    if not ballots:
        return {}
    if voting:
        return {
            "Ballots": 0.97 if subject.mentions("ballot|rank") and not subject.mentions("matri[xc]") else 0.58
        }
    if (
        len(ballots) < 3
        or len({frozenset(choice.name for choice in ballot.choices) for ballot in ballots}) > 1
    ):
        return {}
    named = isinstance(ballots[0].choices[0].name, str)
    return {"Ballots": 0.6 if named and (subject.mentions("rank|prefer") or not subject.usage) else 0.25}


def draw(subject: Subject, view: str) -> Picture:
    return BallotPicture(subject, find_ballots(subject))


def holds_scores(subject: Subject, part: Part) -> bool:
    """Whether the numbers on the ballots at `part` are amounts, and not candidates."""
    use = subject.usage.of(*part, EACH, EACH)
    if use.key_of or use.summed:
        return not use.key_of
    return subject.mentions("scores?\\b|rating|approv") and not subject.mentions("rank|prefer|borda")


def find_ballots(subject: Subject) -> list[Ballot]:
    for part, value in subject.containers:
        ballots = []
        for key, item in members(value):
            ballot = (
                _keyed_ballot(part, key, item) if isinstance(value, dict) else _ballot((*part, key), item)
            )
            if not ballot:
                break
            ballots.append(ballot)
        else:
            first = next((choice for ballot in ballots for choice in ballot.choices), None)
            if first and _are_ballots(subject, part, first):
                return ballots
    return []


def _are_ballots(subject: Subject, part: Part, first: Choice) -> bool:
    """Not where `part` only bundles the arguments, nor where its numbers are scores."""
    if any(argument.part[:-1] == part for argument in subject.arguments):
        return False
    return isinstance(first.name, str) or not holds_scores(subject, part)


def _keyed_ballot(part: Part, key: Value, item: Value) -> Ballot | None:
    """From a dict's entry: a ranking with its count, or a voter with a ranking."""
    own = (*part, key)
    if is_number(item) and (choices := _choices(own, key)):
        return Ballot(own, [choice._replace(part=own) for choice in choices], item, own)
    return Ballot(own, choices) if (choices := _choices(own, item)) else None


def _ballot(part: Part, item: Value) -> Ballot | None:
    """From a list's item: a ranking, or a pair or dict that holds one beside its count."""
    if (choices := _choices(part, item)) is not None:
        return Ballot(part, choices)
    if isinstance(item, dict) or (isinstance(item, SEQUENCES) and len(item) == 2):
        weights = [key for key, value in members(item) if is_number(value) and key != "id"]
        for key, value in members(item):
            if (choices := _choices((*part, key), value)) is not None:
                if weights:
                    return Ballot(part, choices, follow(item, (weights[0],)), (*part, weights[0]))
                return Ballot(part, choices) if isinstance(item, dict) else None
    return None


def _choices(part: Part, value: Value) -> list[Choice] | None:
    """From "A=B>C", from a list of names, or from a list in which tied names are grouped."""
    if isinstance(value, str) and (">" in value or "=" in value):
        ranks = enumerate(value.split(">"))
        return [Choice(part, name.strip(), rank) for rank, tied in ranks for name in tied.split("=")]
    if not isinstance(value, SEQUENCES):
        return None
    choices = []
    for rank, item in enumerate(value):
        if isinstance(item, SEQUENCES):
            choices += [Choice((*part, rank, index), name, rank) for index, name in enumerate(item)]
        else:
            choices.append(Choice((*part, rank), item, rank))
    names = [choice.name for choice in choices]
    if (
        not all(map(is_name, names))
        or len(set(map(type, names))) > 1
        or any(">" in str(name) for name in names)
    ):
        return None
    grouped = [isinstance(item, SEQUENCES) for item in value]
    numbered = any(isinstance(name, int) for name in names)
    if numbered and any(grouped) and not all(grouped):
        return None  # a count and its ranking
    # A repeated word is a spoiled ballot. But numbers or groups that repeat are seldom a ranking at all.
    return None if (numbered or any(grouped)) and len(set(names)) < len(names) else choices


class BallotPicture(Picture):
    """The ballots as a table, in which tied names share a cell, and each candidate's first places."""

    legend = "a row a ballot, first choice on the left    ×n: how many voters cast it"
    how_to_edit = "Double-click a cell to type in it. Right-click to reorder, repeat or remove a ballot."

    def __init__(self, subject: Subject, ballots: list[Ballot]) -> None:
        super().__init__(subject)
        # A long list is shown as its distinct rankings.
        groups: dict[object, list[Ballot]] = {}
        self._firsts: dict[Value, Fraction] = {}
        for ballot in ballots:
            ranking = tuple((choice.name, choice.rank) for choice in ballot.choices)
            groups.setdefault(ranking if len(ballots) > _MOST_APART else ballot.part, []).append(ballot)
            for name, rank in ranking:
                self._firsts[name] = self._firsts.get(name, Fraction(0)) + (0 if rank else ballot.voters)
        self._rows = list(groups.values())[:_MOST_ROWS]
        self._inks = {name: ink for ink, name in enumerate(sorted(self._firsts, key=brief))}
        self.node_points = circle_points(list(self._inks))
        self._total = _number(sum(ballot.voters for ballot in ballots))
        self._weighted = any(len(row) > 1 or row[0].weight_part for row in self._rows)
        self._bars = sorted(self._firsts, key=lambda name: -self._firsts[name])[:_MOST_BARS]
        self._longest = max(len(brief(name, _LONGEST)) for name in self._firsts)
        self._cells = self._lay_out()
        self.scenes = [text_scene(list(self._table()), self._cells.bounds), self._bar_scene()]
        self.legend = arguments_in_words(subject.arguments_beside([ballots[0].part[:-1]])) + self.legend
        self.problems = []
        if spoiled := sum(ballot.spoiled for ballot in ballots):
            self.problems.append(f"A name is repeated on {counted(spoiled, 'ballot')}.")
        if len(groups) > _MOST_ROWS:
            self.problems.append(
                f"Only the first {_MOST_ROWS} of {len(groups):,} distinct ballots are drawn."
            )

    def _lay_out(self) -> Cells:
        most_tied: Counter[int] = Counter()
        for ballot, *_ in self._rows:
            most_tied |= Counter(choice.rank for choice in ballot.choices)
        ranks = range(min(max(most_tied, default=0) + 1, _MOST_BARS))
        widths = [max(4.5, (self._longest + 2) * most_tied[rank]) for rank in ranks]
        titles = [ordinal(rank + 1) for rank in ranks]
        names = [brief(row[0].part[-1], 5) if row[0].weight_part != row[0].part else "" for row in self._rows]
        return (
            Cells([*widths, 7], names, [*titles, "voters"])
            if self._weighted
            else Cells(widths, names, titles)
        )

    def _boxes(self, row: int) -> Iterator[tuple[Choice, Bounds, bool]]:
        """Each choice of a row with its share of its rank's cell, and whether one before it is tied."""
        choices = [choice for choice in self._rows[row][0].choices if choice.rank < _MOST_BARS]
        tied, seen = Counter(choice.rank for choice in choices), Counter[int]()
        for choice in choices:
            left, bottom, right, top = self._cells.box(row, choice.rank)
            width = (right - left) / tied[choice.rank]
            left += width * seen[choice.rank]
            yield choice, (left, bottom, left + width, top), seen[choice.rank] > 0
            seen[choice.rank] += 1

    def _table(self) -> Iterator[Mark]:
        yield from self._cells.headers()
        for row, (ballot, *alike) in enumerate(self._rows):
            if self._weighted:
                voters = _number(sum(cast.voters for cast in (ballot, *alike)))
                box, name = (
                    self._cells.box(row, self._cells.columns - 1),
                    f"cast by {voters}\n{name_of(ballot.part)}",
                )
                yield tint(box, Role.MUTED, 0.0, name, None if alike else ballot.weight_part)
                yield words(box, f"×{voters}", bold=True)
            if not ballot.choices:
                yield words(self._cells.box(row, 0), "–", Role.MUTED)
            for choice, box, follows_tie in self._boxes(row):
                name = f"{ordinal(choice.rank + 1)} choice: {brief(choice.name, 60)}\n{name_of(choice.part)}"
                yield tint(box, self._inks[choice.name], 0.2, name, choice.part)
                yield words(box, brief(choice.name, _LONGEST))
                if follows_tie:
                    yield Text((box[0], -row - 0.5), "=", bold=True)

    def _bar_scene(self) -> Scene:
        most = max(self._firsts.values())
        marks: list[Mark] = [Text((0, 0.5), f"first choices, of {self._total}", 0, ink=Role.MUTED)]
        for row, name in enumerate(self._bars):
            votes = _number(self._firsts[name])
            length = _BAR * float(max(self._firsts[name], Fraction(0)) / most) if most > 0 else 0
            bar = 0, -row - 0.92, max(length, 0.3), -row - 0.08
            marks.append(tint(bar, self._inks[name], 0.45, f"{brief(name, 60)}: first on {votes}"))
            marks.append(Text((-0.5, -row - 0.5), brief(name, _LONGEST), 1))
            marks.append(Text((length + 0.6, -row - 0.5), votes, 0, bold=True))
        return text_scene(marks, (-self._longest - 1, -len(self._bars), _BAR + 6 + len(self._total), 1))

    def overlay(self, result: Result) -> Overlay:
        row_of = {ballot.part: row for row, group in enumerate(self._rows) for ballot in group}
        lit = {row_of[part] for part in result.acted_on() & row_of.keys()}
        marks: list[Mark] = [frame(self._cells.name_box(row), Role.ACTIVE) for row in sorted(lit)]
        value = result.answered.value if result.answered else None
        chosen = [
            winner
            for winner in (value if isinstance(value, SEQUENCES) else [value])
            if is_name(winner) and winner in self._bars
        ]
        if (
            not chosen
            or len(chosen) > 3
            or (isinstance(value, SEQUENCES) and not len(value) == len(chosen) < len(self._bars))
        ):
            answer = answer_block(self.subject, result, self._cells.bounds)
            return Overlay({0: marks + answer.marks}, bounds={0: answer.bounds})
        for row in range(len(self._rows)):
            marks += [
                frame(box, result.ink, 2) for choice, box, _ in self._boxes(row) if choice.name in chosen
            ]
        rows = map(self._bars.index, chosen)
        bars = [frame((-self._longest - 1, -row - 1, _BAR + 5, -row), result.ink) for row in rows]
        notes = [
            [
                Span(f"Returned {brief(name)}:", result.ink, bold=True),
                Span(f" first on {_number(self._firsts[name])} of {self._total}"),
            ]
            for name in chosen
        ]
        return Overlay({0: marks, 1: bars}, notes)

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        call, part = self.subject.call, mark.part if mark else None
        ballot = next(
            (row[0] for row in self._rows if part and part[: len(row[0].part)] == row[0].part), None
        )
        if not (ballot and part):
            return []
        edits = self.list_edits(ballot.part, "ballot")
        parts = [choice.part for choice in ballot.choices]
        if part in parts[1:] and part != parts[0]:
            above = parts[parts.index(part) - 1]
            swapped = replaced(replaced(call, part, value_at(call, above)), above, value_at(call, part))
            edits.insert(0, InputEdit("Rank this one higher", swapped))
        return edits


def _number(count: Fraction | int) -> str:
    return brief(
        count.numerator if count.denominator == 1 or not -1e15 < count < 1e15 else round(float(count), 3), 8
    )
