"""What an audit found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from fmgui.model.case import Origin, Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.prose import counted
from fmgui.model.run import Answer
from fmgui.model.values import Value

WITHHELD = "The published repair: it is withheld."

# Among a witness's answers, the name of the one that a disputed fixture expects.
DISPUTED = "expected value"


# What people read for each code.
TITLES = {
    "expected-disputed": "An expected value is disputed",
    "repair-counterexample": "The repair differs from the reference solution",
    "fixtures-differ": "The stages have different fixtures",
    "nondeterministic": "Results change between runs",
    "candidates-disagree": "The suggested repairs disagree",
    "wrong-solution-survives": "Another version still passes",
    "bug-unexposed": "No fixture shows the bug",
    "stages-alike": "No fixture tells broken from attempt",
    "control-fails": "Controls fail",
    "regression-passes": "Regression fixtures pass",
    "variants-redundant": "Variants repeat inputs",
}


class Severity(StrEnum):
    """How serious a finding is, from the most. Only an error fails `fmgui audit`; a note ranks no case."""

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
    line: tuple[Stage, int] | None = None  # of the code that it is about
    sibling: str = ""  # the id of the case whose fault it is about
    programs: tuple[str, ...] = ()  # those that the fixtures ought to catch, or tell apart
    answered: bool = False  # by a fixture that the reviewer added

    @property
    def title(self) -> str:
        return "A sibling's fault still passes" if self.sibling else TITLES.get(self.code, self.code)

    @property
    def is_open(self) -> bool:
        """Whether it asks something of the reviewer, unless it is dismissed. Only these badge a case."""
        return self.severity is not Severity.NOTE and not self.answered


def summarise_notes(codes: Sequence[str]) -> str:
    """All the notes in one line: "2 notes: controls fail; variants repeat inputs"."""
    titles = dict.fromkeys(TITLES.get(code, code).lower() for code in codes)
    return f"{counted(len(codes), 'note')}: {'; '.join(titles)}"


class VersionKind(StrEnum):
    """Where a wrong version comes from, the most telling first."""

    SIBLING = "sibling"  # another record's `broken` or `attempt`
    SEARCH = "search"  # another program that the search for a repair found
    RULE = "rule"  # a plausible wrong rule for a known problem
    EDIT = "edit"  # the repair, with one small edit


@dataclass(frozen=True)
class Trial:
    """How one wrong version fared."""

    name: str
    place: tuple[Stage, int] | None  # the line of an edit
    killed_by: tuple[str, ...] = ()  # labels of the fixtures that it misses
    witness: Witness | None = None  # an input on which one that still passes differs from the reference
    searched: int = 0  # inputs on which one that still passes was compared
    kind: VersionKind = VersionKind.EDIT

    @property
    def line(self) -> int | None:
        return self.place[1] if self.place else None

    @property
    def fate(self) -> str:
        """As JSON has it. One that still passes is called wrong only where the right answer is known."""
        if self.killed_by:
            return "killed"
        if self.witness:
            return "survives, wrong" if self.witness.confirmed else "survives, differs"
        return f"no difference found in {self.searched} inputs"

    @property
    def title(self) -> str:
        if self.kind is VersionKind.EDIT:
            return f"Line {self.line}: {self.name}"
        return f"Rule: {self.name}" if self.kind is VersionKind.RULE else self.name

    @property
    def result(self) -> str:
        """For people."""
        if self.killed_by:
            return f"caught by {', '.join(self.killed_by)}"
        if self.witness:
            return f"still passes, and {'is wrong' if self.witness.confirmed else 'differs from the repair'}"
        return f"still passes; no difference found in {counted(self.searched, 'input')}"


def summarise_trials(trials: Sequence[Trial]) -> str:
    """How many wrong versions were tried, and how many met each fate."""
    caught = sum(bool(trial.killed_by) for trial in trials)
    differ = sum(bool(trial.witness) for trial in trials)
    text = f"Wrong versions tried: {len(trials)}. Caught: {caught}. Still pass, and differ: {differ}."
    if unproven := [trial.searched for trial in trials if not (trial.killed_by or trial.witness)]:
        text += f" No difference found in {min(unproven)} inputs for the other {len(unproven)}."
    return text


@dataclass(frozen=True)
class SiblingFault:
    """A sibling's `broken` or `attempt`, held against this case's fixtures."""

    id: str
    title: str
    stage: Stage
    caught_on: frozenset[str]  # the keys of the calls of the fixtures that it misses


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
    proposals: tuple[Fixture, ...] = ()  # a small set that catches every wrong version that still passes
    sibling_faults: tuple[SiblingFault, ...] = ()  # of the siblings that are versions of the same program
    unrelated: tuple[str, ...] = ()  # the ids of the siblings that are not
