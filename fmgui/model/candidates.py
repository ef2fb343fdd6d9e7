"""What a search for a repair found."""

from dataclasses import dataclass

from fmgui.model.case import Repair
from fmgui.model.findings import Witness
from fmgui.model.fixture import Call
from fmgui.model.run import Answer


@dataclass(frozen=True)
class Candidate:
    """A program that passes every fixture of every variant. Nothing proves that it is right."""

    repair: Repair
    edit: str  # in words, such as "`<` to `<=`"
    line: int  # of the edit, in `broken`'s source


@dataclass(frozen=True)
class Undecided:
    """An input on which the candidates differ, so that the fixtures leave its answer open."""

    call: Call
    answers: tuple[Answer, ...]  # one for each candidate
    departure: str = ""  # how it is unlike every fixture, if it is

    def as_witness(self) -> Witness:
        answers = {f"candidate {number}": each for number, each in enumerate(self.answers, 1)}
        return Witness(self.call, None, answers, has_expected=False, departure=self.departure)


@dataclass(frozen=True)
class CandidateSearch:
    """The outcome of one search."""

    seed: int
    tried: int = 0  # programs
    candidates: tuple[Candidate, ...] = ()  # one for each distinct behaviour, the likeliest first
    undecided: tuple[Undecided, ...] = ()  # the smallest first
    why_none: str = ""  # what was tried, or why nothing could be
