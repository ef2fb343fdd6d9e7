"""Finds ballots in a call: lists of names, texts such as "A>B=C", or a rank for each name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.parts import (
    COLLECTIONS,
    CONTAINERS,
    SEQUENCES,
    brief,
    is_name,
    is_number,
    is_plain,
    members,
)
from fmgui.pictures.slots import Slot, has_word
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

VOTING_WORDS = r"vot(e|ing)|elect(ion|oral)|ballot|condorcet|head.to.head|schulze|copeland|tournament|runoff"
RANKING_WORDS = r"rank|prefer|order|best|worst|first|last|choice|tier|borda|runoff|irv|stv|transfer|condorcet"
RANKING_WORDS += r"|pairwise|head.to.head|eliminat|bucklin|coombs|profile"
BALLOT_NAMES = r"ballots?|rankings?|profile|prefs|preferences"
MOST_RANKS = 40
_RANK_BY_NAME = (
    r"rank (number|position)|(to|its|their|a) ranks?\b|1 (is|being|=|as|for) (the )?(best|first|top|most)"
)
_RANK_BY_INDEX = r"candidate \w('s| its) rank|rank (of|for|given to) candidate \w\b|rank vector"
_RANK_BY_INDEX += r"|\w+\[\w\] (is|gives|holds) the (rank|position)"
_NO_WEIGHT = r"id|[a-z]id|voter|serial|time|timestamp|seq|precinct|district|day"
_ROSTER_NAMES = r"candidates|cands|names|alternatives|options"


class Choice(NamedTuple):
    """One name on a ballot. Names that are tied have the same rank, which counts from 0."""

    part: Part
    name: Value
    rank: int


class BallotField(NamedTuple):
    """Something that comes with a ranking, such as how many voters cast it."""

    part: Part
    title: str
    value: Value
    is_weight: bool = False


@dataclass(frozen=True)
class Ballot:
    """One ranking."""

    part: Part
    choices: list[Choice]
    fields: tuple[BallotField, ...] = ()

    @property
    def spoiled(self) -> bool:
        return len({choice.name for choice in self.choices}) < len(self.choices)


def find_ballots(subject: Subject) -> list[Ballot]:
    for part, value in subject.containers:
        slot = subject.slot(part)
        if any(argument.part[:-1] == part for argument in subject.arguments):
            continue  # it only bundles the arguments
        if _holds_records(slot.field(EACH)):
            continue
        reader = _BallotReader(subject)
        ballots = []
        for key, item in members(value):
            if not (ballot := reader.ballot((*part, key), item, slot, keyed=isinstance(value, dict))):
                break
            ballots.append(ballot)
        else:
            first = next((choice for ballot in ballots for choice in ballot.choices), None)
            if first and (isinstance(first.name, str) or not holds_scores(subject, part)):
                return ballots
            if ballots and not first and slot.is_called(BALLOT_NAMES):
                return ballots  # all are blank
    return []


def _holds_records(slot: Slot) -> bool:
    """Whether rows of names are such as [voter, party]: read by field, and no name is in two columns."""
    rows = [row for row in slot.values if isinstance(row, SEQUENCES)]
    if not (rows and slot.is_record and all(len(row) == len(rows[0]) > 1 for row in rows)):
        return False
    if not all(isinstance(name, str) and ">" not in name for row in rows for name in row):
        return False
    columns = [set(column) for column in zip(*rows, strict=True)]
    return sum(map(len, columns)) == len(set().union(*columns)) > len(columns)


def holds_scores(subject: Subject, part: Part) -> bool:
    """Whether the numbers on the ballots at `part` are amounts, and not candidates."""
    use = subject.usage.of(*part, EACH, EACH)
    if subject.mentions(_RANK_BY_INDEX):
        return False
    if use.key_of or use.summed or use.ordered:
        return not use.key_of
    numbers = {number for number in subject.slot(part).field(EACH).field(EACH).values if type(number) is int}
    if numbers and max(numbers) > 2 * len(numbers) + 2 and not subject.mentions(RANKING_WORDS):
        return True  # candidates are numbered from 0 or 1
    return subject.mentions("scores?\\b|rating|approv") and not subject.mentions("rank|prefer|borda")


def roster_of(subject: Subject) -> list[Value]:
    """The candidates, where an argument lists them."""
    for _, name, value in subject.arguments:
        letters = isinstance(value, str) and value.isalpha()
        if has_word(name, _ROSTER_NAMES) and (
            letters or (isinstance(value, COLLECTIONS) and all(map(is_name, value)))
        ):
            return (
                sorted(value, key=brief) if isinstance(value, set | frozenset) else list(dict.fromkeys(value))
            )
    return []


class _BallotReader:
    """How the texts of a slot are split is decided once, from all of them: "A" alone says nothing."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._separators: dict[Slot, str | None] = {}
        self._keys: Slot | None = None

    def ballot(self, part: Part, item: Value, holder: Slot, *, keyed: bool) -> Ballot | None:
        """From a ranking, a record that holds one, or a dict's entry of a ranking and its weight."""
        slot = holder.field(EACH)
        if keyed and is_number(item):
            keys = (key for entries in holder.values if isinstance(entries, dict) for key in entries)
            self._keys = self._keys or Slot(holder.usage, (*holder.pattern, None), keys)
            if (choices := self._choices(part, part[-1], self._keys)) is None:
                return None
            return Ballot(
                part, [choice._replace(part=part) for choice in choices], (BallotField(part, "", item, True),)
            )
        if (choices := self._choices(part, item, slot)) is not None:
            return Ballot(part, choices)
        return self._record(part, item, slot) if isinstance(item, CONTAINERS) and len(item) <= 6 else None

    def _record(self, part: Part, record: Value, slot: Slot) -> Ballot | None:
        if not isinstance(record, dict) and not (slot.is_record or len(record) == 2):
            return None
        held = [key for key, field in members(record) if not is_plain(field)]
        for key in held or [key for key, _ in members(record)] if len(held) < 2 else ():
            if (choices := self._choices((*part, key), record[key], slot.field(key))) is None:
                continue
            titles = {other: slot.field(other).name for other, _ in members(record) if other != key}
            weights = [
                other
                for other, title in titles.items()
                if is_number(record[other]) and not has_word(title, _NO_WEIGHT)
            ]
            fields = (
                BallotField((*part, other), title, record[other], weights == [other])
                for other, title in titles.items()
            )
            return Ballot(part, choices, tuple(fields))
        return None

    def _choices(self, part: Part, value: Value, slot: Slot) -> list[Choice] | None:
        if isinstance(value, str):
            return self._written(part, value, slot)
        if isinstance(value, dict) or (
            isinstance(value, SEQUENCES) and self._subject.mentions(_RANK_BY_INDEX)
        ):
            return self._ranked(part, value, slot)
        if isinstance(value, set | frozenset) and all(map(is_name, value)):
            return [Choice(part, name, 0) for name in sorted(value, key=brief)]
        if not isinstance(value, SEQUENCES) or any(isinstance(name, str) and ">" in name for name in value):
            return None
        return (
            _listed(part, value)
            if not (slot.use.has_fields and slot.field(1).name and slot.is_record)
            else None
        )

    def _separator(self, slot: Slot) -> str | None:
        if slot not in self._separators:
            self._separators[slot] = _separator_of(
                [text for text in slot.values if isinstance(text, str)], self._subject
            )
        return self._separators[slot]

    def _written(self, part: Part, text: str, slot: Slot) -> list[Choice] | None:
        separator = ">" if ">" in text else self._separator(slot)
        if separator is None:
            return None
        tiers = text.split(separator) if separator else list(text)
        names = ((name.strip(), rank) for rank, tier in enumerate(tiers) for name in tier.split("="))
        return [Choice(part, name, rank) for name, rank in names if name]

    def _ranked(self, part: Part, ranks: Value, slot: Slot) -> list[Choice] | None:
        """From a rank for each name. A rank that is skipped stays empty."""
        subject = self._subject
        named = slot.is_called("ranks|rank") or slot.field(EACH).is_called("rank")
        if not (named or subject.takes(_RANK_BY_NAME) or subject.mentions(_RANK_BY_INDEX)):
            return None
        if subject.mentions(r"(higher|larger|bigger)( \w+)? (is|are|=|means?) (better|prefer|more)"):
            return None
        given = [(name, rank) for name, rank in members(ranks) if rank is not None]
        if not all(is_name(name) and type(rank) is int and 0 <= rank < MOST_RANKS for name, rank in given):
            return None
        from_zero = 0 in slot.field(EACH).values and not subject.mentions(
            r"(0|zero)( \w+){0,2} (unranked|not ranked|blank)|1 \w+ (the )?best"
        )
        first = 0 if from_zero else 1
        choices = (Choice((*part, name), name, rank - first) for name, rank in given if rank >= first)
        return sorted(choices, key=lambda choice: choice.rank)


def _separator_of(texts: Iterable[str], subject: Subject) -> str | None:
    """What parts the names in these texts: "" where each letter is one. None where they are no rankings."""
    distinct = set(texts)
    if any(re.search(r"\w ?[>=] ?\w", text) for text in distinct):
        return ">"
    for separator in ",;| ":
        splits = rf"split\(({re.escape(repr(separator))}{'|' if separator == ' ' else ''})\)"
        if any(separator in text for text in distinct) and subject.usage.has_code(splits):
            return separator
    if not all(text.isalpha() for text in distinct - {""}):
        return None
    reordered = len({frozenset(text) for text in distinct}) < len(distinct)
    lettered = subject.mentions(r"(one|single).(letter|char)|string of") and any(
        len(text) > 1 for text in distinct
    )
    return (
        ""
        if (reordered or lettered) and all(text.isupper() or text.islower() for text in distinct - {""})
        else None
    )


def _listed(part: Part, ranking: Value) -> list[Choice] | None:
    """From a list of names, in which tied names may be grouped and None is a rank that was skipped."""
    choices = []
    for rank, item in enumerate(ranking):
        if isinstance(item, SEQUENCES):
            choices += [Choice((*part, rank, index), name, rank) for index, name in enumerate(item)]
        elif item is not None:
            choices.append(Choice((*part, rank), item, rank))
    names = [choice.name for choice in choices]
    if not all(map(is_name, names)) or len(set(map(type, names))) > 1:
        return None
    grouped = [isinstance(item, SEQUENCES) for item in ranking]
    numbered = any(isinstance(name, int) for name in names)
    if numbered and any(grouped) and not all(grouped):
        return None  # a count and its ranking
    # A repeated word is a spoiled ballot. But numbers that repeat are seldom a ranking at all.
    return None if numbered and len(set(names)) < len(names) else choices
