"""What an audit found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from fmgui.model.fixture import Call, Fixture
from fmgui.model.run import Answer
from fmgui.model.values import Value

WITHHELD = "The published repair: it is withheld."

# In a message, what leads to the names of the findings that are alike.
LIKEWISE = " Likewise "


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Witness:
    call: Call
    expected: Value
    answers: Mapping[str, Answer]  # by the name of what answered
    has_expected: bool = True  # False where nothing can say which answer is right
    maybe_outside_contract: bool = False


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str
    witness: Witness | None = None
    alike: tuple["Finding", ...] = ()  # grouped under this one, each with its own witness


@dataclass(frozen=True)
class Trial:
    """How one mutant of the repair, or one plausible wrong rule, fared."""

    name: str
    line: int | None  # None for a rule
    killed_by: tuple[str, ...] = ()  # labels of the fixtures that it misses
    witness: Witness | None = None  # shows that a survivor is wrong
    searched: int = 0  # inputs on which a survivor was compared

    @property
    def fate(self) -> str:
        if self.killed_by:
            return "killed"
        return "survives, wrong" if self.witness else f"no difference found in {self.searched} inputs"


def summarise_trials(trials: Sequence[Trial]) -> str:
    rules = sum(trial.line is None for trial in trials)
    killed, wrong = sum(bool(each.killed_by) for each in trials), sum(bool(each.witness) for each in trials)
    text = f"Mutants: {len(trials) - rules}. Rules: {rules}. Killed: {killed}. Surviving and wrong: {wrong}."
    if unproven := [trial.searched for trial in trials if not (trial.killed_by or trial.witness)]:
        text += f" No difference found in {min(unproven)} inputs: {len(unproven)}."
    return text


@dataclass(frozen=True)
class Difference:
    """The result of a search between two implementations."""

    message: str
    witness: Witness | None = None
    searched: int = 0  # none where the search could not be made


@dataclass(frozen=True)
class OracleUse:
    name: str
    applied: bool
    reason: str  # why, or why not


@dataclass(frozen=True)
class Audit:
    seed: int
    findings: tuple[Finding, ...] = ()  # most serious first
    not_checked: tuple[str, ...] = ()
    complete: bool = False  # False while it runs, and once it was stopped
    oracle: OracleUse | None = None
    trials: tuple[Trial, ...] = ()
    proposals: tuple[Fixture, ...] = ()  # a small set that kills every wrong survivor
