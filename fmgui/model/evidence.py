"""What fmgui had established when a case was signed. These fields are part of the stored format."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from fmgui.model.case import LOCAL_REPAIR, UNPROVEN, Integrity, Origin, Stage
from fmgui.model.findings import Severity
from fmgui.model.run import Outcome

UNCONFIRMED = " (unconfirmed)"  # after an expected value that no person has vouched for


class ChecklistMark(StrEnum):
    """How one line of the checklist came out."""

    GOOD = "good"
    WARN = "warn"
    BAD = "bad"
    NONE = "none"  # there was nothing to check

    @property
    def symbol(self) -> str:
        return dict(zip(ChecklistMark, "✓!✗–", strict=True))[self]

    @property
    def tone(self) -> str:
        return "muted" if self is ChecklistMark.NONE else self.value


@dataclass(frozen=True)
class ChecklistItem:
    """One thing that fmgui checked, and what it found."""

    mark: ChecklistMark
    topic: str
    text: str


@dataclass(frozen=True)
class StageEntry:
    """A stage's source and score at the time of a sign-off."""

    stage: Stage
    name: str  # a local repair never goes by the name of the published one
    origin: Origin
    integrity: Integrity
    sha256: str | None  # never an unproven repair's, which is not to be held against a withheld hash
    passed: int
    checks: int
    unproven: bool = False  # just what the search found

    @property
    def has_code(self) -> bool:
        return self.origin not in (Origin.WITHHELD, Origin.ABSENT)

    @property
    def is_unproven(self) -> bool:
        # Before version 3, only its name said so.
        return self.unproven or self.name == Origin.CANDIDATE

    @property
    def title(self) -> str:
        return f"{self.name} (unproven)" if self.is_unproven else self.name

    @property
    def provenance(self) -> str:
        return UNPROVEN if self.is_unproven else self.origin


@dataclass(frozen=True)
class GridCell:
    """What one stage gave for one fixture, as text."""

    outcome: Outcome
    actual: str

    @property
    def mark(self) -> str:
        marks = {Outcome.PASSED: "✓", Outcome.FAILED: "✗"}
        return marks.get(self.outcome) or f"{self.outcome.replace('_', ' ')}:"


@dataclass(frozen=True)
class GridRow:
    """One fixture's results. Values are as Python writes them, cut short where they are long."""

    label: str
    variants: tuple[int, ...]  # empty for an added fixture
    input: str
    expected: str
    cells: Mapping[str, GridCell]  # by the name of the stage


@dataclass(frozen=True)
class FindingEntry:
    """A finding of the audit, as text."""

    code: str
    severity: Severity
    message: str
    witness: str
    alike: tuple[str, ...] = ()  # the examples of the findings that are grouped under it
    dismissed: str = ""  # by whom and why, where it is
    key: str = ""  # by which a dismissal names it
    of_local_repair: bool = False  # it quotes the local repair's code or answers
    answered: bool = False  # by an added fixture

    @property
    def level(self) -> str:
        return "dismissed" if self.dismissed else "answered" if self.answered else self.severity

    @property
    def tone(self) -> str:
        return {"error": "bad", "warning": "warn"}.get(self.level, "muted")


@dataclass(frozen=True)
class Evidence:
    """What fmgui itself had established about a case."""

    holds: bool | None  # None where the case was not run
    reasons: tuple[str, ...]  # why it does not hold
    checklist: tuple[ChecklistItem, ...]
    not_checked: tuple[str, ...]
    stages: tuple[StageEntry, ...]
    local_repair: str | None  # since version 3, a sign-off has it only where it is attached
    grid: tuple[GridRow, ...]
    audit_seed: int | None
    findings: tuple[FindingEntry, ...]
    fmgui: str
    python: str  # that ran the stages
    candidate: str = ""  # the code of the suggested repair, where one stood in

    @property
    def local_repair_passes(self) -> bool | None:
        """Whether it ran cleanly, and passed the added fixtures too. None where none was run."""
        item = next((item for item in self.checklist if item.topic == LOCAL_REPAIR), None)
        cells = [row.cells[LOCAL_REPAIR] for row in self.grid if LOCAL_REPAIR in row.cells]
        missed = any(cell.outcome not in (Outcome.PASSED, Outcome.NOT_RUN) for cell in cells)
        if missed or (item and item.mark is ChecklistMark.WARN):
            return False
        return True if cells else None

    @property
    def open_findings(self) -> list[FindingEntry]:
        return [finding for finding in self.findings if not (finding.dismissed or finding.answered)]

    @property
    def open_errors(self) -> list[str]:
        """The codes of the errors that nobody has dismissed."""
        return list({found.code: None for found in self.open_findings if found.severity is Severity.ERROR})
