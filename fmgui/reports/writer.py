"""Gathering and writing a report, for the window and the command alike."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from fmgui.compare.grid import Row, build_rows, telling_first
from fmgui.explain.explanation import explain
from fmgui.files import FileError, replacing
from fmgui.model.case import Case, Stage
from fmgui.model.findings import Audit
from fmgui.model.run import CaseRun
from fmgui.reports import html, markdown, spreadsheet
from fmgui.reports.case_report import DETAILED_CASES, CaseReport, Cover, ReportPicture
from fmgui.reviews.evidence import evidence_of
from fmgui.reviews.store import Store
from fmgui.running import CancelToken, Runner, verify_many
from fmgui.workflows.audits import StoredAudits
from fmgui.workflows.explaining import with_nearby_repair
from fmgui.workflows.outputs import spare_case

log = logging.getLogger(__name__)

PICTURES_ALONE, PICTURES_AMONG_MANY = 6, 2
PICTURE_BUDGET = 8 * 2**20  # characters of SVG, after which a report gets no more pictures
_FORMATS = {
    ".html": html.write,
    ".htm": html.write,
    ".md": markdown.write,
    ".markdown": markdown.write,
    ".csv": spreadsheet.write,
}


@dataclass(frozen=True)
class ReportWriter:
    """Runs, audits and draws cases for a report. On FileError or StoreError, nothing is written."""

    runner: Runner
    store: Store
    draw: Callable[[CaseRun, Row], str | None]  # SVG, or None where there is no picture
    progress: Callable[[int, Case], None] = lambda number, case: None
    audits: StoredAudits | None = None  # None where cases are not to be audited
    token: CancelToken = field(default_factory=CancelToken)

    def write(self, path: Path, cases: Iterable[Case], problems: Sequence[str]) -> None:
        """`problems` names the inputs that could not be read, and may grow while `cases` is read."""
        with closing(verify_many(self.runner, cases, self.token, all_variants=True)) as runs:
            self.write_runs(path, runs, problems)

    def write_runs(
        self, path: Path, runs: Iterable[CaseRun], problems: Sequence[str] = (), audit: Audit | None = None
    ) -> None:
        """For cases that have run already. `audit` is for a single case that has one."""
        write = _FORMATS.get(path.suffix.lower())
        if write is None:
            raise FileError(f"{path}: a report's name must end in .html, .md or .csv")
        with replacing(path) as stream:
            write(stream, self._gather(path, iter(runs), audit, draws=write is html.write), Cover(problems))
            self.token.check()
        log.info("wrote the report %s", path)

    def _gather(
        self, path: Path, runs: Iterator[CaseRun], known: Audit | None, draws: bool
    ) -> Iterator[CaseReport]:
        """Lazy, so that a report on many cases never holds them all."""
        if not (first := list(islice(runs, 2))):
            raise FileError(f"{path}: was not written, because there is no case to report on")
        most = PICTURES_ALONE if len(first) == 1 else PICTURES_AMONG_MANY
        budget = PICTURE_BUDGET
        for number, run in enumerate(chain(first, runs), 1):
            spare_case(path, run.case)
            self.progress(number, run.case)
            run, audit = self._audited(run.without_nearby_repair(), known)
            standing = self.store.standing(run.case)
            detailed = number <= DETAILED_CASES
            shown = (
                with_nearby_repair(self.runner, run, self.audits.siblings_of, self.token)
                if detailed and self.audits
                else run
            )
            failing = _failing_rows(shown)
            pictures = []
            for row in failing[:most] if draws and detailed else ():
                if budget > 0 and (svg := self.draw(shown, row)):
                    pictures.append(ReportPicture(row.label, svg))
                    budget -= len(svg)
            evidence = evidence_of(run.case, run, audit, standing)
            explanation = self._explain(shown, failing[0]) if detailed and failing else ""
            yield CaseReport(
                run.case, evidence, standing, detailed, tuple(pictures), len(failing), explanation
            )

    def _audited(self, run: CaseRun, known: Audit | None) -> tuple[CaseRun, Audit | None]:
        if not self.audits or (known and known.complete):
            return run, known
        return self.audits.audit(run, self.token)

    def _explain(self, run: CaseRun, row: Row) -> str:
        summary = explain(self.runner, run.case, row, self.token).summary
        return summary and f"On “{row.label}”: {summary}"


def _failing_rows(run: CaseRun) -> list[Row]:
    """The most telling first: a row for each way in which the stages split, and then the rest."""
    rows = telling_first(row for row in build_rows(run.runs) if row.missed_by and row.call)
    rows.sort(key=lambda row: (Stage.BROKEN not in row.missed_by, run.case.variant not in row.variants))
    firsts = {tuple(row.missed_by): row.key for row in reversed(rows)}
    return sorted(rows, key=lambda row: row.key != firsts[tuple(row.missed_by)])
