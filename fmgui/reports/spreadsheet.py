"""The CSV report: one row a case."""

import csv
import re
from collections.abc import Iterable
from typing import TextIO

from fmgui.casefiles import code_under_study
from fmgui.model.case import Case, Origin, Stage
from fmgui.model.prose import visible
from fmgui.model.review import HistoryEntry, Review, Standing
from fmgui.reports.case_report import CaseReport, Cover
from fmgui.reviews.standing import stale_changes

_STAGES = ("broken", "attempt", "fixed", "local_repair")
_COLUMNS = (
    *("id", "title", "category", "state", "reviewer", "verdict", "time", "note", "holds", "reasons"),
    *(f"{stage}_{figure}" for stage in _STAGES for figure in ("passed", "checks")),
    *("fixed_origin", "findings", "not_checked", "history", "changed", "fingerprint", "error"),
    *("unproven_candidate", "explanation"),
)
# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell in the middle of ours.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\n]))(?=[ "\xa0]*[-=+@\t＝＋－＠])|^(?=\s+[-=+@])""")


def write(stream: TextIO, reports: Iterable[CaseReport], cover: Cover) -> None:
    stream.write("\ufeff")  # without it, Excel does not read the file as UTF-8
    table = csv.DictWriter(stream, _COLUMNS)
    table.writeheader()
    for report in reports:
        table.writerow({column: _as_text(value) for column, value in _row(report).items()})
    table.writerows({"error": _as_text(problem)} for problem in cover.problems)


def _as_text(value: object) -> str:
    return _FORMULA.sub("'", visible(value))


def _row(report: CaseReport) -> dict[str, object]:
    case, evidence, standing = report.case, report.evidence, report.standing
    row: dict[str, object] = {
        "id": case.id,
        "title": case.title,
        "category": case.category,
        "state": standing.state.code,
        "holds": "yes" if evidence.holds else "no",
        "reasons": "\n".join(evidence.reasons),
        "fixed_origin": case.sources[Stage.FIXED].origin,
        "findings": "\n".join(f"{found.level} {found.code}: {found.message}" for found in evidence.findings),
        "not_checked": "\n".join(evidence.not_checked),
        "history": "\n".join(_entry(standing, review) for review in standing.history),
        "changed": ", ".join(change.summary.replace("`", "") for change in stale_changes(standing)),
        "unproven_candidate": _unproven_code(case),
        "explanation": report.explanation,
        "fingerprint": standing.fingerprint,
    }
    for stage in report.stages:
        if stage.origin is Origin.CANDIDATE:
            continue
        name = "local_repair" if stage.origin is Origin.LOCAL else stage.stage.value
        # Two columns, because a spreadsheet reads 6/8 as a date.
        row |= {f"{name}_passed": stage.passed, f"{name}_checks": stage.checks}
    if standing.counted:
        last = max(standing.counted, key=standing.history.index)
        row |= {"reviewer": last.reviewer, "verdict": last.verdict, "time": last.time, "note": last.note}
    return row


def _unproven_code(case: Case) -> str:
    """A suggested repair may have become the local repair, or `fixed`, and is still unproven."""
    stages = (stage for stage, source in case.lineup.items() if source.is_unproven)
    return next((code_under_study(case, stage) for stage in stages), "")


def _entry(standing: Standing, entry: HistoryEntry) -> str:
    deed = entry.verdict if isinstance(entry, Review) else entry.caption
    attached = [f"Attaches {entry.attached}"] if isinstance(entry, Review) and entry.attached else []
    heading = f"{entry.time} {entry.reviewer}: {deed} ({standing.status_of(entry)})"
    return " | ".join([heading, *standing.remarks_of(entry), *attached])
