"""What a report is handed: everything about one case, already run and drawn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from fmgui.casefiles import study_lines
from fmgui.model.case import Case, Stage
from fmgui.model.evidence import Evidence, GridRow, StageEntry
from fmgui.model.review import ReviewState, Standing
from fmgui.model.run import Outcome
from fmgui.reports.diffs import DiffLine, unified
from fmgui.reviews.evidence import finding_counts

# Past this many cases a report gives results, findings and sign-offs, but no grids, code or pictures.
DETAILED_CASES = 100
_GRID_ROWS = 60


@dataclass(frozen=True)
class ReportPicture:
    """Each stage on one failing fixture, drawn."""

    label: str
    svg: str


@dataclass(frozen=True)
class CaseReport:
    """Everything that a report says about one case."""

    case: Case
    evidence: Evidence
    standing: Standing
    detailed: bool = True
    pictures: tuple[ReportPicture, ...] = ()
    failing: int = 0  # fixtures that some stage misses
    explanation: str = ""  # why `broken` fails, in one sentence

    @property
    def stages(self) -> list[StageEntry]:
        """Those that there is code for."""
        return [stage for stage in self.evidence.stages if stage.has_code]

    @property
    def prose(self) -> list[tuple[str, str]]:
        case = self.case
        fields = {
            "Contract": case.contract,
            "Root cause": case.root_cause,
            "Failed approach": case.failed_approach,
            "Repair": case.repair_text,
        }
        return [(name, text) for name, text in fields.items() if text]

    @property
    def grid(self) -> list[GridRow]:
        """In order. A long grid loses rows that every stage passes first."""
        rows = self.evidence.grid
        indices = sorted(range(len(rows)), key=lambda index: _all_pass(rows[index]))
        return [rows[index] for index in sorted(indices[:_GRID_ROWS])]

    def diffs(self) -> Iterator[tuple[str, list[DiffLine]]]:
        """Each stage against the first. One of them shows the code under study whole."""
        if not self.stages:
            return
        base, *others = self.stages
        whole = study_lines(self.case, base.stage)
        for other in others or [base]:
            title = base.name if other is base else f"{base.name} → {other.title}"
            yield title, unified(self._text(base.stage), self._text(other.stage), whole)
            whole = range(0)

    def _text(self, stage: Stage) -> str:
        return self.case.lineup[stage].text


def _all_pass(row: GridRow) -> bool:
    return all(cell.outcome is Outcome.PASSED for cell in row.cells.values())


@dataclass(frozen=True)
class Cover:
    """What a report says about itself."""

    # Inputs that could not be read. It fills as the cases are read, so writers look at it last.
    problems: Sequence[str] = ()
    made: str = field(default_factory=lambda: datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"))


@dataclass(frozen=True)
class CaseSummary:
    """The line that a report's first page gives to a case."""

    id: str
    title: str
    holds: bool
    tallies: tuple[str, ...]
    findings: tuple[str, ...]
    state: ReviewState
    reviewers: str


def summarise(report: CaseReport) -> CaseSummary:
    evidence = report.evidence
    found = tuple(finding_counts(evidence.findings))
    return CaseSummary(
        id=report.case.id,
        title=report.case.title,
        holds=bool(evidence.holds),
        tallies=tuple(f"{stage.title} {stage.passed}/{stage.checks}" for stage in report.stages),
        findings=("not audited",) if evidence.audit_seed is None else found or ("none",),
        state=report.standing.state,
        reviewers=", ".join(review.reviewer for review in report.standing.counted),
    )


def state_counts(summaries: Sequence[CaseSummary]) -> dict[ReviewState, int]:
    counts = Counter(summary.state for summary in summaries)
    return {state: counts[state] for state in ReviewState if counts[state]}
