"""Reads an answer as a statement about the items of the input: a choice, an order, groups, or a value each.

A number can be an index, or a list be as long as the input, by mere chance. So a reading is taken only if
it fits the expected value of every fixture that we have.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from fmgui.model.fixture import Comparison, Part
from fmgui.model.prose import ordinal
from fmgui.model.values import Value, is_stated, show
from fmgui.pictures.parts import (
    CONTAINERS,
    EXPECTED,
    SEQUENCES,
    follow,
    is_number,
    listed,
    members,
    value_at,
    written,
)
from fmgui.pictures.picture import Note, Result, Span
from fmgui.pictures.scene import Role
from fmgui.pictures.subject import Argument, Subject

VALUE, INDEX = "value", "index"  # two ways in which an answer can name an item
_COLLECTIONS = (list, tuple, set, frozenset)
MOST_ITEMS = 5000
_MOST_COMPONENTS = 6
_EACH = r"each|every|per\b|ranks?\b"
_MEASURES = r"number of|how many|count|length|total|sum\b|size|fewest|cost|distance|depth|height|area"


class Item(NamedTuple):
    """One thing in the input that an answer can be about: a number in a list, a row, a node or a cell."""

    part: Part
    label: str  # in notes
    names: Mapping[str, Value]  # what an answer would call it, for each way of naming


class AnyOf(tuple[Value, ...]):
    """Several names for one item, such as the two ends of an arc in either order."""


class AnswerForm(Enum):
    """What an answer says about the items."""

    ONE = auto()  # it names one
    CHOICE = auto()  # it names some, perhaps in an order of its own
    GROUPS = auto()  # it is a list of choices
    BY_NAME = auto()  # it gives values to named items
    BY_POSITION = auto()  # it has a value for each item


class Agreement(Enum):
    """How what an answer says of an item compares with what it should say."""

    RIGHT = auto()
    WRONG = auto()
    EXTRA = auto()
    MISSING = auto()


class ItemClaim(NamedTuple):
    """What an answer says of one item, and what it should say, as short text."""

    status: Agreement
    text: str
    wanted: str = ""
    part: Part | None = None  # of the answer, where that says it


class Judgement(NamedTuple):
    """One stage's answer, item by item."""

    claims: dict[int, ItemClaim]  # by the item's index, in the order of the answer
    complete: bool  # the claims show all that the answer says, and all that is wrong with it


@dataclass(frozen=True)
class Reading:
    """A way to read answers: their form, how they name items, and which part of an answer is meant."""

    form: AnswerForm
    way: str
    component: Part = ()

    @property
    def picks(self) -> bool:
        return self.form in (AnswerForm.ONE, AnswerForm.CHOICE)

    def read(self, answer: Value, items: Sequence[Item]) -> tuple[dict[int, Value], bool]:
        """What `answer` says of each item, by the item's index, and whether that is all that it says."""
        value = follow(answer, self.component)
        statements = self._statements(value)
        named: dict[str, list[int]] = defaultdict(list)
        for index, item in enumerate(items):
            name = item.names.get(self.way, AnyOf())
            for alias in name if isinstance(name, AnyOf) else [name]:
                named[_key(alias)].append(index)
        said: dict[int, Value] = {}
        last = -1
        for name, content in statements or ():
            if indices := named[_key(name)]:
                # Of equal items, the next one along is the likeliest to be meant.
                index = indices.pop(bisect_right(indices, last) % len(indices))
                said[index], last = content, index
        whole = statements is not None and len(said) == len(statements)
        if isinstance(value, set | frozenset):
            said = dict(sorted(said.items()))  # it has no order of its own
        if self.form is AnswerForm.BY_POSITION:
            return said, whole and len(said) == len(items)
        return said, whole or (not said and _is_blank(value))

    def _statements(self, value: Value) -> list[tuple[Value, Value]] | None:
        """Each name in `value`, with what is said of it."""
        match self.form, value:
            case AnswerForm.ONE, _:
                return [(value, None)]
            case AnswerForm.CHOICE, list() | tuple() | set() | frozenset():
                return [(name, None) for name in value]
            case AnswerForm.GROUPS, list() | tuple() if all(
                isinstance(group, _COLLECTIONS) for group in value
            ):
                return [(name, number) for number, group in enumerate(value, 1) for name in group]
            case AnswerForm.BY_NAME, dict():
                return list(value.items())
            case AnswerForm.BY_NAME, list() | tuple() if all(map(_is_labelled, value)):
                return [(name, content) for name, content in value]
            case AnswerForm.BY_POSITION, list() | tuple():
                return list(enumerate(value))
        return None


def find_reading(subject: Subject, items_of: Callable[[Subject], Sequence[Item]]) -> Reading | None:
    """The first reading that fits the expected values of `subject` and of all its examples."""
    return next(find_readings(subject, items_of), None)


def find_readings(subject: Subject, items_of: Callable[[Subject], Sequence[Item]]) -> Iterator[Reading]:
    """The reading of the whole answer or, failing that, one for each component that is about the items."""
    stated = (example for example in subject.examples or [subject] if is_stated(example.expected))
    examples = [(example.expected, items_of(example)) for example in stated if is_stated(subject.expected)]
    examples = [(expected, items) for expected, items in examples if items]
    if not examples or max(len(items) for _, items in examples) > MOST_ITEMS:
        return
    ways = list(dict.fromkeys(way for _, items in examples for item in items for way in item.names))
    sample = max((expected for expected, _ in examples), key=lambda expected: not _is_blank(expected))
    # A key that names an item is no component, such as "dangles": the answer has a value for each item.
    done: set[Part] = {
        (name,)
        for _, items in examples
        for item in items
        for name in item.names.values()
        if isinstance(name, str)
    }
    for reading in _readings(subject, sample, ways):
        if done & {(), reading.component}:
            continue
        read = [reading.read(expected, items) for expected, items in examples]
        names = [
            items[index].names.get(reading.way)
            for (said, _), (_, items) in zip(read, examples, strict=True)
            for index in said
        ]
        if names and all(whole for _, whole in read) and _is_more_than_chance(reading, names, subject):
            done.add(reading.component)
            yield reading


def _readings(subject: Subject, sample: Value, ways: list[str]) -> Iterator[Reading]:
    """The likeliest first: of the whole answer, and then of each of its few components."""
    few = isinstance(sample, (*SEQUENCES, dict)) and len(sample) <= _MOST_COMPONENTS
    mixed = few and (
        isinstance(sample, dict) or len({is_number(member) or type(member) for member in sample}) > 1
    )
    # Numbers in some order may be the items rearranged, or a number for each of them.
    each_first = subject.returns(_EACH) and not subject.returns("order|sort|path|route")
    for component in [(), *((key,) for key, _ in (members(sample) if mixed else ()))]:
        by_position = Reading(AnswerForm.BY_POSITION, INDEX, component)
        for form in (AnswerForm.ONE, AnswerForm.CHOICE, AnswerForm.GROUPS, AnswerForm.BY_NAME):
            if form is AnswerForm.CHOICE and each_first:
                yield by_position
            yield from (Reading(form, way, component) for way in ways)
        yield by_position


def _is_more_than_chance(reading: Reading, names: list[Value], subject: Subject) -> bool:
    """`names` are those of all the items that the expected values speak of."""
    if reading.form is AnswerForm.BY_POSITION:
        return len(names) > 2 or subject.returns(_EACH)
    if reading.way == INDEX:
        return subject.returns(r"ind(ex|ices)|position|offset")
    if reading.form is AnswerForm.ONE and is_number(names[0]):
        return not subject.returns(_MEASURES) and len(names) > 1
    return True


def judge(reading: Reading, items: Sequence[Item], result: Result, subject: Subject) -> Judgement:
    """A stage's answer beside the expected one, item by item."""
    if not result.answered:
        return Judgement({}, complete=True)
    said, whole = reading.read(result.answered.value, items)
    wanted, all_wanted = reading.read(subject.expected, items) if result.passed is False else (said, True)
    if reading.form is AnswerForm.CHOICE and whole and said.keys() != wanted.keys():
        # Of equal items, another order picks other ones, though nothing is missing or extra.
        ours, theirs = (
            sorted(_key(items[index].names[reading.way]) for index in picked) for picked in (said, wanted)
        )
        if ours == theirs:
            return Judgement({}, complete=False)
    agree = _agreeing(reading, said, wanted, subject.comparison)
    # An order is worth numbering where it is wrong, or is more than the input's or the alphabet's.
    names = [_key(items[index].names[reading.way]) for index in wanted]
    plain = list(wanted) == sorted(wanted) or (names == sorted(names) and subject.returns("sorted|alphabet"))
    if reading.form is AnswerForm.CHOICE and not (plain and agree == said.keys() & wanted.keys()):
        said, wanted = (
            {index: ordinal(rank) for rank, index in enumerate(claims, 1)} for claims in (said, wanted)
        )
    parts = _parts_of_claims(reading, result.answered.value, said) if whole else {}
    claims = {}
    for index in said | wanted:
        got, right = (
            _text(reading, statements[index]) if index in statements else "" for statements in (said, wanted)
        )
        if index not in wanted or index not in said:
            status = Agreement.EXTRA if index in said else Agreement.MISSING
        else:
            status = Agreement.RIGHT if index in agree else Agreement.WRONG
        claims[index] = ItemClaim(status, got, right, parts.get(index, (*EXPECTED, *reading.component)))
    faults = [claim for claim in claims.values() if claim.status is not Agreement.RIGHT]
    if result.passed is False and not (faults or whole):
        return Judgement({}, complete=False)  # what is wrong has no item, and the rest would look right
    legible = not any("…" in claim.text + claim.wanted for claim in faults)
    told = bool(faults) or result.passed is not False
    alone = result.passed is not False or _others_match(result.answered.value, reading.component, subject)
    return Judgement(claims, whole and all_wanted and legible and told and alone)


def _parts_of_claims(reading: Reading, answer: Value, said: Collection[int]) -> dict[int, Part]:
    """Where in `answer` each item is spoken of, given the items in the answer's own order."""
    value = follow(answer, reading.component)
    if reading.form in (AnswerForm.ONE, AnswerForm.GROUPS) or not isinstance(value, CONTAINERS):
        return {}
    keys = (key for key, _ in members(value))
    return {index: (*EXPECTED, *reading.component, key) for index, key in zip(said, keys, strict=False)}


def _others_match(answer: Value, component: Part, subject: Subject) -> bool:
    """Whether all of `answer` but `component` is as expected."""
    if not component:
        return True
    if type(answer) is not type(subject.expected) or not isinstance(answer, CONTAINERS):
        return False
    got, wanted = (
        {key: member for key, member in members(whole) if key != component[0]}
        for whole in (answer, subject.expected)
    )
    return subject.comparison.matches(got, wanted)


def _agreeing(
    reading: Reading, said: dict[int, Value], wanted: dict[int, Value], comparison: Comparison
) -> set[int]:
    """The items of which both say the same. One missing item or group does not put all later ones wrong."""
    common = [index for index in said if index in wanted]
    if reading.picks:
        pairs = zip(common, (item_index for item_index in wanted if item_index in said), strict=True)
        return {index for index, other in pairs if index == other}
    if reading.form is AnswerForm.GROUPS:
        ours, theirs = (
            {frozenset(group) for _, group in groupby(claims, claims.get)} for claims in (said, wanted)
        )
        return set().union(*(ours & theirs))
    return {index for index in common if comparison.matches(said[index], wanted[index])}


def attributes_of(
    subject: Subject, items: Sequence[Item], drawn: Collection[Part]
) -> Iterator[tuple[Argument, dict[int, Value]]]:
    """Each argument beside those `drawn` that is about the items, with what it says of each.

    It has a value for each item, by name or by position, or it names some of them and says None.
    """
    ways = list(dict.fromkeys(way for item in items[:MOST_ITEMS] for way in item.names))
    for argument in subject.arguments_beside(drawn) if len(items) <= MOST_ITEMS else ():
        part, _, value = argument
        names = [value] if isinstance(value, str) else value if isinstance(value, _COLLECTIONS) else [None]
        if isinstance(value, dict):
            readings = [Reading(AnswerForm.BY_NAME, way) for way in ways if way not in (VALUE, INDEX)]
        elif all(isinstance(name, str) for name in names):  # numbers would match by chance
            readings = [
                Reading(AnswerForm.ONE if isinstance(value, str) else AnswerForm.CHOICE, way)
                for way in ways
                if way != VALUE
            ]
        else:
            readings = []
        if isinstance(value, SEQUENCES) and _runs_alongside(subject, part):
            readings.append(Reading(AnswerForm.BY_POSITION, INDEX))
        for said, whole in (reading.read(value, items) for reading in readings):
            if said and whole:
                yield argument, said
                break


def _runs_alongside(subject: Subject, part: Part) -> bool:
    """Whether the list at `part` is as long as another argument in every fixture, and not by chance."""
    subjects = subject.examples or [subject]
    lengths = {
        argument.part: [
            len(value) if isinstance(value := value_at(example.call, argument.part), SEQUENCES) else None
            for example in subjects
        ]
        for argument in subject.arguments
    }
    varied = len(set(lengths[part])) > 1 or bool(subject.usage.of(*part).indices)
    return varied and any(other != part and sizes == lengths[part] for other, sizes in lengths.items())


def notes_on(judgement: Judgement, reading: Reading, items: Sequence[Item]) -> list[Note]:
    """What is wrong with an answer, in words."""
    notes: list[Note] = []
    missing, extra = (
        ("Expected ", "Returned ") if reading.form is AnswerForm.ONE else ("Missing (dashed): ", "Extra: ")
    )
    if (
        reading.component
        and isinstance(title := reading.component[0], str)
        and reading.form is not AnswerForm.ONE
    ):
        missing, extra = f"Missing from {title}: ", f"Extra in {title}: "
    claims = [(items[index].label, claim) for index, claim in judgement.claims.items()]
    for status, lead in ((Agreement.MISSING, missing), (Agreement.EXTRA, extra)):
        if labels := [label for label, claim in claims if claim.status is status]:
            notes.append([Span(lead, Role.BAD, bold=True), Span(listed(labels, 4))])
    if wrong := [
        f"For {label}: {claim.text}, not {claim.wanted}"
        for label, claim in claims
        if claim.status is Agreement.WRONG
    ]:
        notes.append(
            [Span(wrong[0], Role.BAD, bold=True), Span(f", and {len(wrong) - 1} more" if wrong[1:] else "")]
        )
    return notes


def _text(reading: Reading, content: Value) -> str:
    if reading.picks:
        return content or ""
    return f"#{content}" if reading.form is AnswerForm.GROUPS else written(content, 12)


def _is_labelled(pair: Value) -> bool:
    """A pair of numbers is too often something else."""
    return isinstance(pair, SEQUENCES) and len(pair) == 2 and isinstance(pair[0], str)


def _is_blank(value: Value) -> bool:
    """Whether `value` is one of the usual ways to say "none"."""
    if isinstance(value, (*_COLLECTIONS, dict, str)):
        return not value
    return value is None or (type(value) is int and value == -1)


def _key(name: Value) -> str:
    """Equal for names that differ only in being a list or a tuple."""
    return show(list(name) if isinstance(name, tuple) else name, 400)
