"""A sign-off, the evidence that it was given on, and where a case stands.

These fields are the stored format: docs/reviews.md describes it, and it may only grow.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from fmgui.model.case import Integrity, Origin, Stage
from fmgui.model.findings import Severity
from fmgui.model.run import Outcome


class ReviewState(StrEnum):
    UNSIGNED = "unsigned"
    ACCEPTED = "accepted"
    CHANGES = "changes"
    REJECTED = "rejected"
    DISPUTED = "disputed"
    STALE = "stale"

    @property
    def caption(self) -> str:
        return "Changes requested" if self is ReviewState.CHANGES else self.capitalize()

    @property
    def symbol(self) -> str:
        return dict(zip(ReviewState, "○✓✎✗≠↻", strict=True))[self]

    @property
    def tone(self) -> str:
        """The name of its colour, in the window and in reports."""
        return {"unsigned": "muted", "accepted": "good", "rejected": "bad"}.get(self, "warn")


class Decision(StrEnum):
    """A reviewer's verdict, as against the `Verdict` that running a case gives."""

    ACCEPT = "accept"
    CHANGES = "changes"
    REJECT = "reject"

    @property
    def state(self) -> ReviewState:
        states = {"accept": ReviewState.ACCEPTED, "reject": ReviewState.REJECTED}
        return states.get(self, ReviewState.CHANGES)


class Mark(StrEnum):
    GOOD = "good"
    WARN = "warn"
    BAD = "bad"
    NONE = "none"  # there was nothing to check

    @property
    def symbol(self) -> str:
        return dict(zip(Mark, "✓!✗–", strict=True))[self]

    @property
    def tone(self) -> str:
        return "muted" if self is Mark.NONE else self.value


@dataclass(frozen=True)
class FixtureAnchor:
    label: str
    digest: str  # of the label, input and expected value, since labels repeat

    def __str__(self) -> str:
        return f"fixture “{self.label}”"


@dataclass(frozen=True)
class LineAnchor:
    stage: Stage  # REPAIR for a local repair, whichever column it is shown in
    number: int
    quote: str  # finds the line again after the code has moved

    def __str__(self) -> str:
        return f"{'local repair' if self.stage is Stage.REPAIR else self.stage}, line {self.number}"


Anchor = FixtureAnchor | LineAnchor


@dataclass(frozen=True)
class Note:
    """With neither anchor, it is about the case as a whole."""

    text: str
    fixture: FixtureAnchor | None = None
    line: LineAnchor | None = None

    @property
    def anchor(self) -> Anchor | None:
        return self.fixture or self.line


@dataclass(frozen=True)
class ChecklistItem:
    mark: Mark
    topic: str
    text: str


@dataclass(frozen=True)
class StageEntry:
    stage: Stage
    name: str  # a local repair never goes by the name of the published one
    origin: Origin
    integrity: Integrity
    sha256: str | None
    passed: int
    checks: int


@dataclass(frozen=True)
class GridCell:
    outcome: Outcome
    actual: str


@dataclass(frozen=True)
class GridRow:
    """Values are as Python writes them, cut short where they are long."""

    label: str
    variants: tuple[int, ...]  # empty for an added fixture
    input: str
    expected: str
    cells: Mapping[str, GridCell]  # by the name of the stage


@dataclass(frozen=True)
class FindingEntry:
    code: str
    severity: Severity
    message: str
    witness: str
    alike: tuple[str, ...] = ()  # the witnesses of the findings that are grouped under it


@dataclass(frozen=True)
class Evidence:
    """What fmgui itself had established about a case."""

    holds: bool | None  # None where the case was not run
    reasons: tuple[str, ...]  # why it does not hold
    checklist: tuple[ChecklistItem, ...]
    not_checked: tuple[str, ...]
    stages: tuple[StageEntry, ...]
    local_repair: str | None
    grid: tuple[GridRow, ...]
    audit_seed: int | None
    findings: tuple[FindingEntry, ...]
    fmgui: str
    python: str  # that ran the stages


@dataclass(frozen=True)
class Review:
    case: str
    reviewer: str
    verdict: Decision
    time: str  # UTC, by the signer's clock
    note: str
    notes: tuple[Note, ...]
    title: str
    clock: int  # orders the history: milliseconds, but past every entry that the signer's store held
    fingerprint: str
    evidence: Evidence
    content: Mapping[str, str]  # what the fingerprint is of, by part

    @property
    def when(self) -> str:
        return f"{self.time[:10]} {self.time[11:16]} UTC"


@dataclass(frozen=True)
class Change:
    """A part of a case that is not what was signed. An empty side means that the part was not there."""

    part: str
    before: str
    after: str

    def __str__(self) -> str:
        verb = "changed" if self.before and self.after else "appeared" if self.after else "went missing"
        return f"{self.part} {verb}"


@dataclass(frozen=True)
class Standing:
    state: ReviewState = ReviewState.UNSIGNED
    fingerprint: str = ""  # of the content that the state is about
    history: tuple[Review, ...] = ()  # oldest first
    counted: tuple[Review, ...] = ()  # each reviewer's latest verdict on this content
    changes: tuple[Change, ...] = ()  # since the last sign-off, where the state is STALE

    def status_of(self, review: Review) -> str:
        if review.fingerprint != self.fingerprint:
            return "stale"
        return "current" if review in self.counted else "superseded"
