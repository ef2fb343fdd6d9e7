"""The audit of one case, step by step from what is quick to what is slow."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from fmgui.audit import grid
from fmgui.audit.between import find_difference
from fmgui.audit.direct import STEP_BUDGETS, Direct
from fmgui.audit.oracle import Oracle
from fmgui.audit.repeat import unsteady_results
from fmgui.audit.solvers import Code, Remembered, Seconded, Solver
from fmgui.audit.study import Study
from fmgui.audit.survivors import Trials, survivor_findings
from fmgui.audit.suspects import mutant_suspects, rule_suspects
from fmgui.audit.wording import count, listing, title_of
from fmgui.model.case import Origin, Stage
from fmgui.model.findings import Audit, Finding, OracleUse, Severity
from fmgui.model.run import Answer, CaseRun
from fmgui.running import Runner, Ticket

_MOST_FIXTURES_FOR_EVERY_KILLER = 100


def audit_case(
    runner: Runner,
    run: CaseRun,
    ticket: Ticket | None = None,
    *,
    seed: int = 0,
    oracle: Code | bool = True,
    progress: Callable[[Audit], None] | None = None,
) -> Audit:
    """`run` covers all variants. `oracle` is the reviewer's file, or whether to try the kind's own."""
    auditor = _Auditor(Study(runner, run, ticket, seed), oracle)
    for step in auditor.steps:
        auditor.study.lab.stop_if_cancelled()
        before = auditor.audit
        step()
        if progress and auditor.audit != before:
            progress(auditor.audit)
    return replace(auditor.audit, complete=True)


class _Auditor:
    def __init__(self, study: Study, choice: Code | bool) -> None:
        self.study = study
        self.audit = Audit(study.seed)
        self.steps = (
            self._read_grid,
            self._compare_variants,
            self._consult_oracle,
            self._separate_stages,
            self._repeat_runs,
            self._try_wrong_solutions,
        )
        self._choice = choice
        self._oracle: Oracle | None = None
        self._refuted: set[Stage] = set()  # repairs that the oracle found a counterexample to

    def _add(self, results: Iterable[Finding | str]) -> None:
        """A string says what was not checked."""
        findings, not_checked = list(self.audit.findings), list(self.audit.not_checked)
        for result in results:
            if isinstance(result, str):
                not_checked.append(result)
            else:
                findings.append(result)
        findings.sort(key=lambda finding: list(Severity).index(finding.severity))
        self.audit = replace(self.audit, findings=tuple(findings), not_checked=tuple(not_checked))

    def _read_grid(self) -> None:
        study = self.study
        if study.case.sources[Stage.FIXED].origin is Origin.WITHHELD:
            self._add(["The published repair: it is withheld."])
        silent = [
            stage for stage in study.case.runnable if not any(stage in row.checks for row in study.rows)
        ]
        self._add(f"Anything of {title_of(study.case, stage)}: it reports no check." for stage in silent)
        if grid.stages_alike(study.rows):
            message = f"`broken` and `attempt` never differ in {count(len(study.rows), 'fixture')}."
            self._add([Finding("stages-alike", Severity.WARNING, message)])
        self._add(grid.mislabelled(study.case, study.rows))
        self._add(grid.differing_fixtures(study.run))

    def _compare_variants(self) -> None:
        study = self.study
        form = study.domain.normal_form_name if study.domain else ""
        self._add(grid.redundant_variants(study.run, study.normal_form, form))

    def _repeat_runs(self) -> None:
        self._add(unsteady_results(self.study.lab, self.study.run))

    def _separate_stages(self) -> None:
        def searched(finding: Finding) -> Finding:
            found = find_difference(self.study, Stage.BROKEN, Stage.ATTEMPT)
            return replace(finding, message=f"{finding.message} {found.message}", witness=found.witness)

        findings = (searched(each) if each.code == "stages-alike" else each for each in self.audit.findings)
        self.audit = replace(self.audit, findings=tuple(findings))

    def _consult_oracle(self) -> None:
        study = self.study
        if study.basis is None:
            self._add([f"Expected values, and the repair on new inputs: {self._obstacle()}."])
            return
        use = self._choose_oracle()
        self.audit = replace(self.audit, oracle=use)
        if self._oracle is None:
            why = (
                f"the oracle ({use.name}) was not applied, since {use.reason}"
                if use
                else "there is no oracle"
            )
            self._add([f"Expected values, and the repair on new inputs: {why}."])
            return
        self._add(self._oracle.check_expected(study.basis, is_repair=bool(study.repairs)))
        for repair in study.repairs:
            if finding := self._oracle.check_repair(repair, study.inputs, study.bound):
                self._refuted.add(repair.stage)
                self._add([finding])
        if study.bound.limit:
            self._add([f"Numbers from {study.bound.limit:,} up, which the contract seems to rule out."])

    def _choose_oracle(self) -> OracleUse | None:
        study = self.study
        if isinstance(self._choice, Code):
            solver = Remembered(replace(study.program(self._choice), name="oracle"))
            faults = [answer.fault for answer in solver.answers(study.calls)]
            if all(faults) and faults[0]:
                return OracleUse(self._choice.name, False, f"it answers no fixture ({faults[0].message})")
            self._oracle = Oracle(
                study.lab, solver, OracleUse(self._choice.name, True, "the reviewer chose it")
            )
            return self._oracle.use
        fitted = study.kind_oracle
        if fitted is None:
            return None
        if not self._choice:
            return OracleUse(fitted.use.name, False, "the reviewer switched it off")
        if fitted.use.applied:
            usual = not (fitted.unsettled or (fitted.dialect and fitted.dialect.departure))
            self._oracle = Oracle(study.lab, Remembered(fitted), fitted.use, fitted.worded, usual)
            if fitted.unsettled:
                self._add(
                    [f"The answer for {listing(fitted.unsettled, 8)}: too little says that the oracle fits."]
                )
        return fitted.use

    def _obstacle(self) -> str:
        return next(iter(self.study.obstacles.values()), "the case has no stage to run")

    def _passing_repair(self) -> Direct | None:
        """The one to mutate, which is the reviewer's own where it passes."""
        study = self.study
        for stage in (Stage.REPAIR, Stage.FIXED):
            if repair := study.direct(stage):
                if not repair.missed:
                    return repair
                self._add([f"Mutants of {repair.title}: it misses {count(repair.missed, 'fixture')} itself."])
            elif stage in study.obstacles:
                self._add([f"Mutants, and the repair on new inputs: {study.obstacles[stage]}."])
            elif stage is Stage.FIXED:
                self._add(["Mutants, and the repair on new inputs: there is no repair. Supply a local one."])
        return None

    def _try_wrong_solutions(self) -> None:
        study, oracle = self.study, self._oracle
        repair = self._passing_repair()
        basis = repair or study.basis
        if basis is None:
            return
        if untried := len(study.rows) - len(basis.examples):
            why = f"{count(untried, 'fixture')} that might kill them cannot be run without the harness"
            self._add([f"Wrong solutions: {why}."])
            return
        reference: Solver | None = oracle.solver if oracle else None
        suspects = rule_suspects(study)
        if repair:
            reference = Seconded(study.lab, repair.solver, oracle.solver) if oracle else repair.solver
            mutants, left_out = mutant_suspects(study, repair)
            suspects += mutants
            if left_out:
                self._add([f"{count(left_out, 'more mutant')}, past the budget of {len(mutants)}."])
        if reference is None or not any(suspect.line is None for suspect in suspects):
            self._add(["Plausible wrong rules: none is known to apply to this case."])
        if reference is None:
            return
        # Only a repair that is right on large inputs can show others wrong on them.
        extreme = study.inputs.extreme if oracle and oracle.usual and basis.stage not in self._refuted else []
        examples = (
            basis.examples if repair else [replace(e, answer=Answer(e.expected)) for e in basis.examples]
        )
        cheap = study.steps <= STEP_BUDGETS[1] and len(examples) <= _MOST_FIXTURES_FOR_EVERY_KILLER
        trials = Trials(
            study.lab, study.inputs, examples, reference, [*study.inputs.ordinary, *extreme], cheap
        )
        results = study.lab.each(trials.run, suspects)
        wrong = [(suspect, trial) for suspect, trial in zip(suspects, results, strict=True) if trial.witness]
        self._add(survivor_findings(wrong, basis.title, len(study.rows)))
        self.audit = replace(self.audit, trials=tuple(results), proposals=trials.proposals(wrong))
