"""The checklist, grid and findings that go into a sign-off or a report, filled in from real runs."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence

from fmgui import __version__
from fmgui.compare.grid import Row, build_rows, totals
from fmgui.compare.values import marked_answer, marked_expected
from fmgui.model.case import Case, Integrity, Origin, Stage
from fmgui.model.evidence import (
    UNCONFIRMED,
    ChecklistItem,
    ChecklistMark,
    Evidence,
    FindingEntry,
    GridCell,
    GridRow,
    StageEntry,
)
from fmgui.model.findings import WITHHELD, Audit, Finding, Severity, Witness, summarise_notes
from fmgui.model.fixture import Call
from fmgui.model.prose import counted, first_few
from fmgui.model.review import Standing
from fmgui.model.run import CaseRun, Check, Outcome, Replay
from fmgui.model.values import show
from fmgui.reviews.dismissals import dismissal_of, finding_key, shows_local_repair

ADDED_FIXTURES = "Added fixtures"
ADDED_ANSWER = " An added fixture expects "  # in a finding's message, what leads to the answers of those


def evidence_of(
    case: Case, run: CaseRun | None, audit: Audit | None, standing: Standing | None = None
) -> Evidence:
    """What is missing from `run` and `audit`, or all of either, is listed as not checked."""
    standing = standing or Standing()
    rows = build_rows(run.runs) if run else []
    findings = [_finding_entry(finding, audit, standing, rows) for finding in audit.findings] if audit else []
    unconfirmed = [fixture for fixture in (*case.fixtures, *case.added_fixtures) if not fixture.confirmed]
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
        *_notes(standing),
    )
    return Evidence(
        holds=run.verdict.holds if run else None,
        reasons=run.verdict.reasons if run else (),
        checklist=checklist,
        not_checked=tuple(dict.fromkeys(_not_checked(case, run, audit))),
        stages=tuple(_stage_entry(case, stage, rows) for stage in case.lineup),
        local_repair=case.local_repair.code if case.local_repair else None,
        grid=tuple(_grid_row(case, row, {fixture.key for fixture in unconfirmed}) for row in rows),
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
    return counts + [f"{levels[level]} {level}" for level in ("answered", "dismissed") if levels[level]]


def with_notes_folded(findings: Sequence[FindingEntry]) -> list[FindingEntry]:
    """One entry stands for all the notes."""
    notes = [finding.code for finding in findings if finding.severity is Severity.NOTE]
    folded = [FindingEntry("notes", Severity.NOTE, f"{summarise_notes(notes)}.", "")] if notes else []
    return [*(finding for finding in findings if finding.severity is not Severity.NOTE), *folded]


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
        return ChecklistItem(ChecklistMark.GOOD, "Result", "The case reproduces")
    return ChecklistItem(
        ChecklistMark.BAD, "Result", " ".join(("The case does not reproduce.", *run.verdict.reasons))
    )


def _hashes(case: Case) -> ChecklistItem:
    if wrong := _published(case, Integrity.MISMATCH):
        return ChecklistItem(ChecklistMark.BAD, "Hashes", f"No match for {_listed(wrong)}")
    if not (matching := _published(case, Integrity.EXACT, Integrity.RECOVERED)):
        return ChecklistItem(ChecklistMark.NONE, "Hashes", "None came with the case")
    restored = ", once lost whitespace was restored" if _published(case, Integrity.RECOVERED) else ""
    return ChecklistItem(ChecklistMark.GOOD, "Hashes", f"Match for {_listed(matching)}{restored}")


def _replayed(run: CaseRun, replay: Replay) -> list[Stage]:
    return list(dict.fromkeys(done.stage for done in run.runs if done.replay is replay))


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
    runs = [done for done in run.of(stage) if done.variant is not None] if run else []
    if not runs:
        return ChecklistItem(ChecklistMark.NONE, name, "Not run")
    # A repair of ours has no say in whether the case holds.
    wrong = ChecklistMark.WARN if source.is_ours else ChecklistMark.BAD
    if silent := next((done for done in runs if not done.checks), None):
        cause = f": {silent.fault.message}" if silent.fault else ""
        return ChecklistItem(wrong, name, f"Reports no checks{cause}")
    passed, count = totals(rows, stage)
    tally = f"Passes {passed} of {count} {'distinct ' if len(runs) > 1 else ''}fixtures"
    clean = [done.variant for done in runs if done.outcome is Outcome.PASSED]
    if source.is_unproven:
        mark = ChecklistMark.NONE if len(clean) == len(runs) else wrong
        return ChecklistItem(mark, name, f"{tally}. It was found by search, and is unproven")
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
    done = {stage_run.variant for stage_run in run.runs} if run else set()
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


def _notes(standing: Standing) -> Iterator[ChecklistItem]:
    if count := len(standing.discussions):
        mark = ChecklistMark.WARN if standing.open_notes else ChecklistMark.GOOD
        yield ChecklistItem(mark, "Notes", f"{standing.open_notes} open, {count - standing.open_notes} done")


def _not_checked(case: Case, run: CaseRun | None, audit: Audit | None) -> Iterator[str]:
    if not (fixed := case.sources[Stage.FIXED]).present:
        ours = {Origin.LOCAL: "a local repair", Origin.CANDIDATE: "an unproven suggested repair"}
        origin = case.lineup[Stage.FIXED].origin
        stand_in = f", and {ours[origin]} stands in" if origin in ours else ""
        yield f"Published repair not seen: it is {fixed.origin}{stand_in}."
    if doubted := [fixture.label for fixture in case.fixtures if not fixture.confirmed]:
        yield f"The expected value of {first_few(doubted)}: it is unconfirmed."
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
    sha256 = source.sha256 if source.present and not (source.is_ours and source.is_unproven) else None
    passed, checks = totals(rows, stage)
    name = case.stage_name(stage)
    return StageEntry(
        stage, name, source.origin, source.integrity, sha256, passed, checks, source.is_unproven
    )


def _grid_row(case: Case, row: Row, unconfirmed: Container[tuple[str, str, str]]) -> GridRow:
    cells = {case.stage_name(stage): _cell(case, check) for stage, check in row.checks.items()}
    expected = marked_expected(row.expected, row.checks.values(), case.comparison).text
    if any(check.key in unconfirmed for check in row.checks.values()):
        expected += UNCONFIRMED
    return GridRow(row.label, row.variants, _arguments(row.call), expected, cells)


def _cell(case: Case, check: Check) -> GridCell:
    text = check.fault.message[:200] if check.fault else marked_answer(check, case.comparison).text
    return GridCell(check.outcome, text)


def _arguments(call: Call | None) -> str:
    return call.written("", 200)[1:-1] if call else ""


def _finding_entry(finding: Finding, audit: Audit, standing: Standing, rows: Sequence[Row]) -> FindingEntry:
    dismissal = dismissal_of(finding, standing.dismissed)
    inputs = {member.witness.call.key for member in (finding, *finding.alike) if member.witness}
    added = (row for row in rows if not row.variants and row.call and row.call.key in inputs)
    answers = "".join(f"{ADDED_ANSWER}{show(row.expected, 60)} for {_arguments(row.call)}." for row in added)
    edits_local_repair = finding.code == "wrong-solution-survives" and audit.reference is Origin.LOCAL
    return FindingEntry(
        finding.code,
        finding.severity,
        finding.message + answers,
        witness=_shown(finding.witness) if finding.witness else "",
        alike=tuple(_shown(other.witness) for other in finding.alike if other.witness),
        dismissed=f"Dismissed by {dismissal.reviewer}: {dismissal.note.strip()}" if dismissal else "",
        key=finding_key(finding),
        of_local_repair=edits_local_repair or shows_local_repair(finding),
        answered=finding.answered,
    )


def _shown(witness: Witness) -> str:
    doubt = "" if witness.confirmed else UNCONFIRMED
    answers = [f"expected {show(witness.expected)}{doubt}"] if witness.has_expected else []
    for name, answer in witness.answers.items():
        answers.append(f"{name}: {answer.fault.message if answer.fault else show(answer.value)}")
    return f"{_arguments(witness.call)} → {'; '.join(answers)}"
