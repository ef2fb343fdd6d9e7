"""The audit of one case, step by step from what is quick to what is slow."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from fmgui.audit import results
from fmgui.audit.alike import alike_stages, unexposed_bug
from fmgui.audit.catching import FixtureSet
from fmgui.audit.context import AuditContext
from fmgui.audit.labels import mislabelled, redundant_variants
from fmgui.audit.oracle import check_expected, check_repair, choose_oracle
from fmgui.audit.search import find_difference
from fmgui.audit.siblings import SiblingFaults
from fmgui.audit.solvers import AuditRunner, Oracle, Solver, SuppliedCode
from fmgui.audit.stages import CallableStage, title_of
from fmgui.audit.suggestions import disagreement
from fmgui.audit.suite import SuiteSet, without_new_inputs
from fmgui.audit.survivors import by_witness, survivor_findings
from fmgui.audit.trials import UncontradictedRepair, VersionTester
from fmgui.audit.versions import WrongVersion, edits_of, found_by_search, rules_of
from fmgui.casefiles.arguments import label_for
from fmgui.compare.grid import Row, build_rows
from fmgui.model.candidates import CandidateSearch
from fmgui.model.case import Case, Stage
from fmgui.model.findings import Audit, Difference, Finding, Severity, VersionKind, Witness
from fmgui.model.fixture import Fixture
from fmgui.model.prose import counted
from fmgui.model.run import CaseRun
from fmgui.running import CancelToken, Runner

log = logging.getLogger(__name__)


def audit_case(
    runner: Runner,
    run: CaseRun,
    token: CancelToken | None = None,
    *,
    seed: int = 0,
    oracle: SuppliedCode | bool = True,
    progress: Callable[[Audit], None] | None = None,
    siblings: Sequence[Case] = (),
    search: CandidateSearch | None = None,
) -> Audit:
    """Audits a case that has run on all its variants, and gives `progress` the audit so far after each step.

    `oracle` is the reviewer's file, or whether a built-in one may be applied. `search` is the one that gave
    the case its suggested repair, or found none.
    """
    audit_runner, run, rows = _prepare(runner, run, token)
    stage = run.case.reference_stage
    found = _AuditSoFar(
        Audit(seed, reference=run.case.lineup[stage].origin if stage else None), audit_runner.token, progress
    )

    found.add(*results.read_grid(run, rows))
    found.publish()

    context = AuditContext(audit_runner, run, rows, seed, search)
    if fault := context.contract.why_unusable(context.calls):
        found.add(f"Any new input: {fault}.", requires_fault=fault)
    elif excluded := run.case.requirements.excluded:
        marked = f"{counted(len(excluded), 'input')} that you marked as outside the contract"
        found.add(f"{marked}. Others that are unlike the fixtures in all the same ways may be left out too.")
    found.add(*alike_stages(context))
    found.publish()

    related = SiblingFaults(context, () if run.case.project else siblings)
    found.add(sibling_faults=related.faults, unrelated=related.unrelated)
    found.add(*mislabelled(context, related.faults), *redundant_variants(context))
    applied = _consult_oracle(found, context, oracle)
    refuted = _check_repairs(found, context, applied) if applied else set()
    found.publish()

    truth = applied.solver if applied else None
    found.add(*disagreement(context, truth), *unexposed_bug(context, truth))
    found.publish()

    found.add(*results.unsteady_results(audit_runner, run))
    found.publish()

    _try_wrong_versions(found, context, truth, refuted, related.versions)
    codes = [finding.code for finding in found.audit.findings]
    log.info("audited %s with seed %d: %s", run.case.id, seed, codes)
    return replace(found.audit, complete=True)


def compare_implementations(
    runner: Runner,
    run: CaseRun,
    one: Stage | SuppliedCode,
    other: Stage | SuppliedCode,
    token: CancelToken | None = None,
    *,
    seed: int = 0,
) -> Difference:
    """Searches for an input on which two stages or files differ."""
    return find_difference(AuditContext(*_prepare(runner, run, token), seed), one, other)


def _prepare(
    runner: Runner, run: CaseRun, token: CancelToken | None
) -> tuple[AuditRunner, CaseRun, Sequence[Row]]:
    """The audit judges the case's own fixtures, so the runs of added ones are left out."""
    own = replace(run, runs=tuple(done for done in run.runs if done.variant is not None))
    return (
        AuditRunner(runner, token or CancelToken(), run.case.comparison, run.case.project),
        own,
        build_rows(own.runs),
    )


class _AuditSoFar:
    """Collects what the steps find."""

    def __init__(self, audit: Audit, token: CancelToken, progress: Callable[[Audit], None] | None) -> None:
        self.audit = self._published = audit
        self._token, self._progress = token, progress

    def add(self, *items: Finding | str, **fields: Any) -> None:
        """A string says what was not checked. `fields` are set on the audit."""
        findings = [*self.audit.findings, *(item for item in items if isinstance(item, Finding))]
        findings.sort(key=lambda finding: (list(Severity).index(finding.severity), not finding.sibling))
        not_checked = *self.audit.not_checked, *(item for item in items if isinstance(item, str))
        self.audit = replace(self.audit, findings=tuple(findings), not_checked=not_checked, **fields)

    def publish(self) -> None:
        if self._progress and self.audit != self._published:
            self._published = self.audit
            self._progress(self.audit)
        self._token.check()


def _consult_oracle(found: _AuditSoFar, context: AuditContext, choice: SuppliedCode | bool) -> Oracle | None:
    """Has the oracle judge the expected values. None where no oracle applies."""
    unchecked = "Expected values, and the repair on new inputs"
    if context.basis is None:
        found.add(f"{unchecked}: {next(iter(context.obstacles.values()), 'the case has no stage to run')}.")
        return None
    oracle = choose_oracle(context, choice)
    if oracle is None:
        found.add(f"{unchecked}: there is no reference solution.")
        return None
    found.add(oracle=(use := oracle.use))
    if not use.applied:
        found.add(f"{unchecked}: the reference solution ({use.name}) was not applied, since {use.reason}.")
        return None
    found.add(*check_expected(context, oracle, context.basis), *oracle.not_checked)
    return oracle


def _check_repairs(found: _AuditSoFar, context: AuditContext, oracle: Oracle) -> set[Stage]:
    """Returns the repairs to which the oracle has a counterexample."""
    refuted = {
        repair.stage: finding
        for repair in context.repairs
        if (finding := check_repair(context, oracle, repair))
    }
    found.add(*refuted.values())
    return set(refuted)


def _repair_to_edit(found: _AuditSoFar, context: AuditContext) -> CallableStage | None:
    """One that passes every fixture, and the reviewer's own for choice."""
    for stage in (Stage.REPAIR, Stage.FIXED):
        if repair := context.callable(stage):
            if not repair.missed:
                return repair
            found.add(f"Edits of {repair.title}: it misses {counted(repair.missed, 'fixture')} itself.")
        elif stage in context.obstacles:
            found.add(f"Edits of {title_of(context.case, stage)}: {context.obstacles[stage]}.")
        elif stage is Stage.FIXED:
            found.add("Edits of the repair, and the repair on new inputs: there is no repair. Write one.")
    return None


def _try_wrong_versions(
    found: _AuditSoFar,
    context: AuditContext,
    oracle: Solver | None,
    refuted: set[Stage],
    of_siblings: Sequence[WrongVersion],
) -> None:
    """Finds the wrong versions that pass every fixture, and inputs on which they differ."""
    repair = _repair_to_edit(found, context)
    basis = repair or context.basis
    if basis is None:
        return
    if context.case.project:
        found.add(*without_new_inputs(context))
    elif untried := len(context.rows) - len(basis.fixtures):
        found.add(f"Wrong versions: {counted(untried, 'fixture')} cannot be run without the harness.")
        return

    versions, reference = list(of_siblings), oracle
    if repair or oracle:
        versions += [*found_by_search(context), *rules_of(context)]
    if not any(version.kind is VersionKind.RULE for version in versions):
        found.add("Plausible wrong rules: none is known to apply to this case.")
    if repair:
        found.add(reference=repair.origin)
        edits, left_out = edits_of(context, repair)
        versions += edits
        if left_out:
            found.add(f"{counted(left_out, 'more edit')} of the repair, past the budget of {len(edits)}.")
        elif not edits:
            found.add(f"Edits of {repair.title}: none applies to its code.")
        reference = UncontradictedRepair(context.runner, repair.solver, oracle) if oracle else repair.solver

    calls = context.inputs.calls if reference else []
    # Only a repair that is right on large inputs can show others wrong on them.
    if oracle and basis.stage not in refuted:
        calls = [*calls, *context.inputs.large]
    texts = [version.program for version in versions]
    fixtures = SuiteSet(context, basis, texts) if context.case.project else FixtureSet(context, basis)
    tester = VersionTester(context, fixtures, reference, oracle, calls)
    trials = context.runner.in_parallel(tester.test, versions)
    groups = by_witness(tester.survivors(versions, trials))
    # The disagreement of the suggested repairs says already what the search's programs would.
    disagree = any(
        finding.code == "candidates-disagree" and finding.is_open for finding in found.audit.findings
    )
    unsaid = [group for group in groups if not (disagree and group[0].version.kind is VersionKind.SEARCH)]
    size = (len(fixtures.tests), "test") if isinstance(fixtures, SuiteSet) else (len(context.rows), "fixture")
    title = repair.title if repair else "the reference solution"
    found.add(*survivor_findings(unsaid, title, *size))
    exposing = (finding.witness for finding in found.audit.findings if finding.code == "bug-unexposed")
    witnesses = [*exposing, *(group[0].witness for group in groups)]
    found.add(trials=tuple(trials), proposals=_as_fixtures(context.case, witnesses))


def _as_fixtures(case: Case, witnesses: Sequence[Witness | None]) -> tuple[Fixture, ...]:
    """One for each input that is like the fixtures, and has an answer."""
    fixtures: dict[str, Fixture] = {}
    for witness in witnesses:
        if witness and witness.has_expected and not witness.departure:
            call, label = witness.call, label_for(case, witness.call)
            fixtures.setdefault(call.key, Fixture(label, call, witness.expected, confirmed=witness.confirmed))
    return tuple(fixtures.values())
