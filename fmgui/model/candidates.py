"""What a search for a repair found."""

from dataclasses import dataclass

from fmgui.model.case import Repair
from fmgui.model.findings import Witness
from fmgui.model.fixture import Call
from fmgui.model.run import Answer

Position = tuple[int, int]  # a line, from 1, and a column


@dataclass(frozen=True)
class Candidate:
    """A program that passes every fixture of every variant. Nothing proves that it is right."""

    repair: Repair
    edit: str  # in words, such as "`<` to `<=`"
    line: int  # of the edit, in `broken`'s source
    sibling: str | None = None  # the id of the case whose code it took
    # Where `repair.source.text` has code that the search wrote, and no stage or sibling did.
    made_up: tuple[tuple[Position, Position], ...] = ()

    def alters_made_up_part(self, edited: str) -> bool:
        """Whether `edited`, a version of the repair's whole source, differs from it in a made-up part."""
        text = self.repair.source.text
        start = _length_in_common(text, edited)
        end = len(text) - _length_in_common(text[start:][::-1], edited[start:][::-1])
        first, last = position_at(text, start), position_at(text, end)
        return any(first <= stop and begin <= last for begin, stop in self.made_up)


def _length_in_common(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))


def position_at(text: str, offset: int) -> Position:
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset) - 1


@dataclass(frozen=True)
class Undecided:
    """An input on which the candidates differ, so that the fixtures leave its answer open."""

    call: Call
    answers: tuple[Answer, ...]  # one for each candidate
    departure: str = ""  # how it is unlike every fixture, if it is

    def as_witness(self) -> Witness:
        answers = {f"suggested repair {number}": answer for number, answer in enumerate(self.answers, 1)}
        return Witness(self.call, None, answers, has_expected=False, departure=self.departure)


@dataclass(frozen=True)
class CandidateSearch:
    """The outcome of one search."""

    seed: int
    tried: int = 0  # programs
    candidates: tuple[Candidate, ...] = ()  # one for each distinct behaviour, the likeliest first
    undecided: tuple[Undecided, ...] = ()  # those like the fixtures first, and then the smallest
    why_none: str = ""  # what was tried, or why nothing could be
    # Programs of yet other behaviours that passed the case's fixtures in the search, but are not suggested:
    # they are contrived or unlikely, or fail a sibling's fixture. They have not run in the real harness.
    rejected: tuple[Candidate, ...] = ()
