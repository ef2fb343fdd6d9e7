"""What an audit found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from fmgui.model.case import Origin
from fmgui.model.fixture import Call, Fixture
from fmgui.model.run import Answer
from fmgui.model.values import Value

WITHHELD = "The published repair: it is withheld."

# In a message, what leads to the names of the findings that are alike.
LIKEWISE = " Likewise "
# Among a witness's answers, the name of the one that a disputed fixture expects.
DISPUTED = "expected value"


class Severity(StrEnum):
    """How serious a finding is, from the most. Only an error fails `fmgui audit`."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Witness:
    """A small input that shows a finding, with what each implementation answers for it."""

    call: Call
    expected: Value
    answers: Mapping[str, Answer]  # by the name of what answered
    has_expected: bool = True  # False where nothing can say which answer is right
    confirmed: bool = True  # False where `expected` is only what the repair gives
    departure: str = ""  # how it breaks what all the fixtures keep, such as "`xs` is not sorted"

    @property
    def maybe_outside_contract(self) -> bool:
        return bool(self.departure)

    def severity(self, if_inside: Severity) -> Severity:
        """Of a finding that rests on it. An input that may be outside the contract grounds only a note."""
        return Severity.NOTE if self.departure else if_inside

    @property
    def is_settled(self) -> bool:
        """Whether `expected` is known to be right."""
        return self.has_expected and self.confirmed

    @property
    def label(self) -> str:
        """For a fixture that is made of it."""
        return f"witness for {next(iter(self.answers))[:60]}"

    @property
    def caveat(self) -> str:
        """What to add to a message about it."""
        return caveat_for(self.departure)


def caveat_for(departure: str) -> str:
    """What to add to a message about an input that departs from the fixtures in this way, if in any."""
    return departure and f" It may be outside the contract: unlike in the fixtures, {departure}."


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong or weak in a case. docs/audit.md lists the codes."""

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
    witness: Witness | None = None  # an input on which a survivor differs from the reference
    searched: int = 0  # inputs on which a survivor was compared

    @property
    def fate(self) -> str:
        """In a few words. A survivor is called wrong only where an oracle says so."""
        if self.killed_by:
            return "killed"
        if self.witness:
            return "survives, wrong" if self.witness.confirmed else "survives, differs"
        return f"no difference found in {self.searched} inputs"


def summarise_trials(trials: Sequence[Trial]) -> str:
    """How many mutants and rules were tried, and how many met each fate."""
    rules = sum(trial.line is None for trial in trials)
    killed, differ = sum(bool(each.killed_by) for each in trials), sum(bool(each.witness) for each in trials)
    text = f"Mutants: {len(trials) - rules}." + (f" Wrong rules: {rules}." if rules else "")
    text += f" Killed: {killed}. Survive and differ: {differ}."
    if unproven := [trial.searched for trial in trials if not (trial.killed_by or trial.witness)]:
        text += f" No difference found in {min(unproven)} inputs for the other {len(unproven)}."
    return text


@dataclass(frozen=True)
class Difference:
    """The result of a search between two implementations."""

    message: str
    witness: Witness | None = None
    searched: int = 0  # none where the search could not be made


@dataclass(frozen=True)
class OracleUse:
    """Whether the audit applied an oracle."""

    name: str
    applied: bool
    reason: str  # why, or why not


@dataclass(frozen=True)
class Audit:
    """All that one audit of a case found, and what it could not check."""

    seed: int
    findings: tuple[Finding, ...] = ()  # most serious first
    not_checked: tuple[str, ...] = ()
    complete: bool = False  # False while it runs, and once it was stopped
    is_one_off: bool = False  # made with another oracle or seed than the case's own, so it ranks nothing
    oracle: OracleUse | None = None
    reference: Origin | None = None  # of the repair that others are compared with
    requires_fault: str = ""  # why the user's `requires` cannot be used
    trials: tuple[Trial, ...] = ()
    proposals: tuple[Fixture, ...] = ()  # a small set that tells every survivor from the reference
