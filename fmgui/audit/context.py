"""What the audit works out about a case before it reports anything that needs more runs."""

import re
from collections.abc import Sequence

from fmgui.audit.problems import KnownProblem, known_problem
from fmgui.audit.solvers import AuditRunner, PartialSolver, ProgramSolver, Solver, SuppliedCode
from fmgui.audit.stages import BUDGETS, CallableStage, NotCallable
from fmgui.casefiles.syntax import IMPORTS, bound_names, statements
from fmgui.compare.grid import Row
from fmgui.inputs import ContractFilter, InputPool, distinct, input_pool
from fmgui.model.candidates import CandidateSearch
from fmgui.model.case import Origin, Stage
from fmgui.model.run import CaseRun


class AuditContext:
    """The stages that can be called, the known problem that the case poses, if any, and the inputs to try."""

    def __init__(
        self,
        runner: AuditRunner,
        run: CaseRun,
        rows: Sequence[Row],
        seed: int,
        search: CandidateSearch | None = None,
    ) -> None:
        self.runner, self.case, self.rows, self.seed = runner, run.case, rows, seed
        self.run = run
        # The search counts only while one of its programs stands for the repair, or nothing does.
        fixed = self.case.lineup[Stage.FIXED]
        self.search = search if fixed.origin is Origin.CANDIDATE or not fixed.present else None
        in_use = self.case.candidate and self.case.candidate.code
        found = self.search.candidates if self.search else ()
        self.candidate = next((candidate for candidate in found if candidate.repair.code == in_use), None)
        self.calls = list(distinct(row.call for row in rows if row.call))

        self.obstacles: dict[Stage, str] = {}  # why a stage cannot be called
        self._stages: dict[Stage, CallableStage] = {}
        self.repairs = [repair for stage in (Stage.FIXED, Stage.REPAIR) if (repair := self.callable(stage))]
        # A stage which shows that the expected values are the entry function's own.
        self.basis = self.repairs[0] if self.repairs else self.callable(Stage.BROKEN)
        self.budget = self.basis.budget if self.basis else BUDGETS[0]
        # A candidate is our own guess, so it is no evidence of what the case asks.
        self.trusted_repair = next(
            (repair for repair in self.repairs if repair.origin is not Origin.CANDIDATE), None
        )

        self.contract = ContractFilter(runner.runner, self.case, runner.token)
        known = KnownProblem()
        if self.basis and not self.case.project:
            known = known_problem(runner, self.case, self.basis, self.trusted_repair, self.contract, seed)
        self.built_in_oracle, self.wrong_rules = known.oracle, known.wrong_rules
        self.normal_form = known.normal_form
        self.inputs = known.inputs or self.typed_inputs(seed, 1)

    def typed_inputs(self, seed: int, times: int) -> InputPool:
        """Inputs from the fixtures' types, `times` as many as the budget gives."""
        count = times * self.budget.inputs
        return input_pool(self.runner.runner, self.run, seed=seed, count=count, token=self.runner.token)

    def callable(self, stage: Stage) -> CallableStage | None:
        """None where the case lacks `stage`, or `obstacles` says why it cannot be called."""
        if stage in self.case.runnable and stage not in self._stages and stage not in self.obstacles:
            try:
                self._stages[stage] = CallableStage(self.runner, self.case, stage, self.rows)
            except NotCallable as reason:
                self.obstacles[stage] = str(reason)
        return self._stages.get(stage)

    def solver_of(self, code: SuppliedCode) -> Solver:
        """The reviewer's file may define `solve`, whatever the case calls its entry function."""
        own = re.search(rf"^(def )?{re.escape(self.case.entry)}\b", code.text, re.M)
        steps = max(self.budget.generous_steps, BUDGETS[2].steps)
        if self.case.project:
            # The project may import any name of the module's, so the file only takes the place of its own.
            text = code.text + ("" if own or "." in self.case.entry else f"\n{self.case.entry} = solve\n")
            whole = f"{self.case.sources[Stage.BROKEN].text}\n{re.sub(r'(?m)^from __future__ .*', '', text)}"
            definitions = (node for node in statements(text) or () if not isinstance(node, IMPORTS))
            return PartialSolver(
                ProgramSolver(self.runner, code.name, whole, self.case.entry, steps), bound_names(definitions)
            )
        return ProgramSolver(self.runner, code.name, code.text, self.case.entry if own else "solve", steps)

    def why_unusable(self, solver: Solver) -> str:
        """Completes "it ...". Empty for a solver that answers any fixture at all."""
        faults = [answer.fault for answer in solver.answers(self.calls)]
        return f"answers no fixture ({faults[0].message})" if faults and all(faults) and faults[0] else ""
