"""The checklist, grid and findings that go into a sign-off or a report, filled in from real runs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from fmgui import __version__
from fmgui.compare.grid import Row, build_rows, totals
from fmgui.compare.values import marked_answer, marked_expected
from fmgui.model.case import Case, Integrity, Origin, Stage
from fmgui.model.findings import WITHHELD, Audit, Finding, Severity, Witness
from fmgui.model.fixture import Call
from fmgui.model.prose import counted
from fmgui.model.review import (
    ChecklistItem,
    ChecklistMark,
    Dismissal,
    Evidence,
    FindingEntry,
    GridCell,
    GridRow,
    StageEntry,
)
from fmgui.model.run import CaseRun, Check, Outcome, Replay
from fmgui.model.values import show

ADDED_FIXTURES = "Added fixtures"


def evidence_of(
    case: Case, run: CaseRun | None, audit: Audit | None, dismissed: Mapping[str, Dismissal] | None = None
) -> Evidence:
    """What is missing from `run` and `audit`, or all of either, is listed as not checked."""
    rows = build_rows(run.runs) if run else []
    findings = [
        _finding_entry(each, (dismissed or {}).get(each.code), rows)
        for each in (audit.findings if audit else ())
    ]
    has_candidate = case.lineup[Stage.FIXED].origin is Origin.CANDIDATE
    checklist = (
        _verdict(run),
        *(ChecklistItem(ChecklistMark.WARN, "Loading", notice) for notice in case.notices),
        _hashes(case),
        _replay(run),
        *(_behaviour(case, stage, run, rows) for stage in case.lineup),
        _variants(case, run),
        *_added_fixtures(case, rows),
        _audit(audit, findings),
    )
    return Evidence(
        holds=run.verdict.holds if run else None,
        reasons=run.verdict.reasons if run else (),
        checklist=checklist,
        not_checked=tuple(dict.fromkeys(_not_checked(case, run, audit))),
        stages=tuple(_stage_entry(case, stage, rows) for stage in case.lineup),
        local_repair=case.local_repair.code if case.local_repair else None,
        grid=tuple(_grid_row(case, row) for row in rows),
        audit_seed=audit.seed if audit else None,
        findings=tuple(findings),
        fmgui=__version__,
        python=run.python if run else "",
        candidate=case.candidate.code if case.candidate and has_candidate else "",
    )


def finding_counts(findings: Iterable[FindingEntry]) -> list[str]:
    """Such as "1 error", "2 notes" and "1 dismissed"."""
    levels = Counter(finding.level for finding in findings)
    counts = [counted(levels[severity], severity) for severity in Severity if levels[severity]]
    return [*counts, f"{levels['dismissed']} dismissed"] if levels["dismissed"] else counts


def _listed(items: Iterable[object]) -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last


def _published(case: Case, *integrities: Integrity) -> list[Stage]:
    sources = case.sources.items()
    return [stage for stage, source in sources if source.present and source.integrity in integrities]


def _verdict(run: CaseRun | None) -> ChecklistItem:
    if run is None:
        return ChecklistItem(ChecklistMark.WARN, "Result", "The case has not been run")
    if run.verdict.holds:
        return ChecklistItem(ChecklistMark.GOOD, "Result", "The case holds")
    return ChecklistItem(
        ChecklistMark.BAD, "Result", " ".join(("The case does not hold.", *run.verdict.reasons))
    )


def _hashes(case: Case) -> ChecklistItem:
    if wrong := _published(case, Integrity.MISMATCH):
        return ChecklistItem(ChecklistMark.BAD, "Hashes", f"No match for {_listed(wrong)}")
    if not (matching := _published(case, Integrity.EXACT, Integrity.RECOVERED)):
        return ChecklistItem(ChecklistMark.NONE, "Hashes", "None came with the case")
    restored = ", once lost whitespace was restored" if _published(case, Integrity.RECOVERED) else ""
    return ChecklistItem(ChecklistMark.GOOD, "Hashes", f"Match for {_listed(matching)}{restored}")


def _replayed(run: CaseRun, replay: Replay) -> list[Stage]:
    return list(dict.fromkeys(each.stage for each in run.runs if each.replay is replay))


def _replay(run: CaseRun | None) -> ChecklistItem:
    if run is None:
        return ChecklistItem(ChecklistMark.NONE, "Replay", "Not run")
    if differing := _replayed(run, Replay.DIFFERS):
        return ChecklistItem(ChecklistMark.BAD, "Replay", f"Differs from the record for {_listed(differing)}")
    if same := _replayed(run, Replay.SAME):
        return ChecklistItem(ChecklistMark.GOOD, "Replay", f"Same as recorded for {_listed(same)}")
    return ChecklistItem(ChecklistMark.NONE, "Replay", "No recorded results came with the case")


def _behaviour(case: Case, stage: Stage, run: CaseRun | None, rows: Sequence[Row]) -> ChecklistItem:
    source, name = case.lineup[stage], case.stage_name(stage)
    if not source.present:
        return ChecklistItem(ChecklistMark.NONE, name, source.origin.capitalize())
    runs = [each for each in run.of(stage) if each.variant is not None] if run else []
    if not runs:
        return ChecklistItem(ChecklistMark.NONE, name, "Not run")
    # A repair of ours has no say in whether the case holds.
    wrong = ChecklistMark.WARN if source.is_ours else ChecklistMark.BAD
    if silent := next((each for each in runs if not each.checks), None):
        cause = f": {silent.fault.message}" if silent.fault else ""
        return ChecklistItem(wrong, name, f"Reports no checks{cause}")
    passed, count = totals(rows, stage)
    tally = f"Passes {passed} of {count} {'distinct ' if len(runs) > 1 else ''}fixtures"
    clean = [each.variant for each in runs if each.outcome is Outcome.PASSED]
    if source.origin is Origin.CANDIDATE:
        return ChecklistItem(ChecklistMark.NONE, name, f"{tally}. It was found by search, and is unproven")
    if stage not in (Stage.BROKEN, Stage.ATTEMPT):
        return ChecklistItem(ChecklistMark.GOOD if len(clean) == len(runs) else wrong, name, tally)
    if clean:
        return ChecklistItem(wrong, name, f"{tally}, and misses none in variant {_listed(clean)}")
    odd = Counter(row.checks[stage].outcome for row in rows if row.variants and stage in row.missed_by)
    del odd[Outcome.FAILED]
    if odd:
        kinds = _listed(f"{number} × {outcome.replace('_', ' ')}" for outcome, number in odd.items())
        return ChecklistItem(ChecklistMark.WARN, name, f"{tally}, and its misses include {kinds}")
    return ChecklistItem(ChecklistMark.GOOD, name, f"{tally}: it fails, as it should")


def _variants_left(case: Case, run: CaseRun | None) -> list[int]:
    done = {each.variant for each in run.runs} if run else set()
    return [variant for variant in case.variants if variant not in done]


def _variants(case: Case, run: CaseRun | None) -> ChecklistItem:
    left = _variants_left(case, run)
    count = len(case.variants)
    return ChecklistItem(
        ChecklistMark.WARN if left else ChecklistMark.GOOD, "Variants", f"{count - len(left)} of {count} run"
    )


def _added_fixtures(case: Case, rows: Sequence[Row]) -> Iterator[ChecklistItem]:
    if added := [row for row in rows if not row.variants]:
        misses = Counter(stage for row in added for stage in row.missed_by)
        told = "".join(f"; {case.stage_name(stage)} misses {count}" for stage, count in misses.items())
        repaired = not (misses[Stage.FIXED] or misses[Stage.REPAIR])
        text = f"{len(added)} beside the case's own{told}"
        yield ChecklistItem(ChecklistMark.GOOD if repaired else ChecklistMark.WARN, ADDED_FIXTURES, text)


def _audit(audit: Audit | None, findings: Sequence[FindingEntry]) -> ChecklistItem:
    if audit is None:
        return ChecklistItem(ChecklistMark.NONE, "Audit", "Not run")
    levels = {finding.level for finding in findings}
    text = _listed(finding_counts(findings) or ["No findings"])
    if Severity.ERROR in levels:
        mark = ChecklistMark.BAD
    else:
        mark = ChecklistMark.WARN if Severity.WARNING in levels or not audit.complete else ChecklistMark.GOOD
    return ChecklistItem(mark, "Audit", text if audit.complete else f"{text} so far: not finished")


def _not_checked(case: Case, run: CaseRun | None, audit: Audit | None) -> Iterator[str]:
    if not (fixed := case.sources[Stage.FIXED]).present:
        ours = {Origin.LOCAL: "a local repair", Origin.CANDIDATE: "an unproven candidate"}
        origin = case.lineup[Stage.FIXED].origin
        stand_in = f", and {ours[origin]} stands in" if origin in ours else ""
        yield f"Published repair not seen: it is {fixed.origin}{stand_in}."
    if unhashed := _published(case, Integrity.UNHASHED):
        yield f"Integrity of {_listed(unhashed)}: there is no hash to check."
    if case.digest:
        yield "The whole-case digest: it cannot be computed from the public fields."
    if run is None:
        yield "Behaviour and replay: the case has not been run."
    else:
        compared = _replayed(run, Replay.SAME) + _replayed(run, Replay.DIFFERS)
        if unrecorded := [stage for stage in _published(case, *Integrity) if stage not in compared]:
            yield f"Replay of {_listed(unrecorded)}: there are no recorded results to compare."
        if compared and len(case.variants) > 1:
            yield f"Replay of the other variants: only variant {case.variant} has recorded results."
        if left := _variants_left(case, run):
            yield f"Variant {_listed(left)}: not run."
    if audit is None:
        yield "The audit: it was not run."
    elif not audit.complete:
        yield "The rest of the audit: it had not finished."
    yield from (line for line in (audit.not_checked if audit else ()) if line != WITHHELD)


def _stage_entry(case: Case, stage: Stage, rows: Sequence[Row]) -> StageEntry:
    source = case.lineup[stage]
    origin = Origin.LOCAL if source.is_ours else source.origin
    sha256 = source.sha256 if source.present and source.origin is not Origin.CANDIDATE else None
    return StageEntry(stage, case.stage_name(stage), origin, source.integrity, sha256, *totals(rows, stage))


def _grid_row(case: Case, row: Row) -> GridRow:
    cells = {case.stage_name(stage): _cell(case, check) for stage, check in row.checks.items()}
    expected = marked_expected(row.expected, row.checks.values(), case.comparison).text
    return GridRow(row.label, row.variants, _arguments(row.call), expected, cells)


def _cell(case: Case, check: Check) -> GridCell:
    text = check.fault.message[:200] if check.fault else marked_answer(check, case.comparison).text
    return GridCell(check.outcome, text)


def _arguments(call: Call | None) -> str:
    return call.written("", 200)[1:-1] if call else ""


def _finding_entry(finding: Finding, dismissal: Dismissal | None, rows: Sequence[Row]) -> FindingEntry:
    alike = tuple(_shown(each.witness) for each in finding.alike if each.witness)
    shown = _shown(finding.witness) if finding.witness else ""
    dismissed = f"Dismissed by {dismissal.reviewer}: {dismissal.note.strip()}" if dismissal else ""
    keys = {each.witness.call.key for each in (finding, *finding.alike) if each.witness}
    kept = (row for row in rows if not row.variants and row.call and row.call.key in keys)
    answers = "".join(
        f" An added fixture expects {show(row.expected, 60)} for {_arguments(row.call)}." for row in kept
    )
    return FindingEntry(finding.code, finding.severity, finding.message + answers, shown, alike, dismissed)


def _shown(witness: Witness) -> str:
    doubt = "" if witness.confirmed else " (unconfirmed)"
    answers = [f"expected {show(witness.expected)}{doubt}"] if witness.has_expected else []
    for name, answer in witness.answers.items():
        answers.append(f"{name}: {answer.fault.message if answer.fault else show(answer.value)}")
    return f"{_arguments(witness.call)} → {'; '.join(answers)}"
