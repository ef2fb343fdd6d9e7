"""Marks the findings that the reviewer's added fixtures answer, by running on them what each is about.

The audit itself judges only the case's own fixtures, so adding one does not make it start again.
"""

from dataclasses import replace
from functools import cached_property

from fmgui.audit.context import AuditContext
from fmgui.audit.solvers import AuditRunner, ProgramSolver, Solver
from fmgui.audit.stages import BUDGETS
from fmgui.compare.grid import build_rows
from fmgui.model.case import Case, Stage
from fmgui.model.findings import Audit, Finding
from fmgui.model.run import Answer, Outcome
from fmgui.running import CancelToken, Runner, verify_case

# These say that a fixture is missing. An added one does not mend what the other codes are about.
_GAPS = {"wrong-solution-survives", "candidates-disagree", "bug-unexposed", "stages-alike"}


def with_answers(runner: Runner, case: Case, audit: Audit, token: CancelToken | None = None) -> Audit:
    """`audit` with each finding's `answered` as `case.added_fixtures` have it now."""
    added = _AddedFixtures(
        AuditRunner(runner, token or CancelToken(), case.comparison, case.project), case, audit.seed
    )
    return replace(audit, findings=tuple(map(added.marked, audit.findings)))


class _AddedFixtures:
    """Says whether they catch a program, or tell programs apart."""

    def __init__(self, runner: AuditRunner, case: Case, seed: int) -> None:
        self._runner, self._case, self._seed = runner, case, seed
        self._fixtures = case.added_fixtures
        self._calls = [fixture.call for fixture in self._fixtures]
        self._answers: dict[str, list[Answer]] = {}

    def marked(self, finding: Finding) -> Finding:
        lead, *alike = (
            replace(member, alike=(), answered=self._is_answered(member))
            for member in (finding, *finding.alike)
        )
        return replace(lead, alike=tuple(alike))

    def _is_answered(self, finding: Finding) -> bool:
        if not self._fixtures or finding.code not in _GAPS:
            return False
        if finding.code == "candidates-disagree":
            # An unconfirmed answer is only what one of them gave.
            settled = {index for index, fixture in enumerate(self._fixtures) if fixture.confirmed}
            return sum(not settled & self._missed(self._of(text)) for text in finding.programs) < 2
        witness = finding.witness
        if witness and any(call.key == witness.call.key for call in self._calls):
            return True
        if finding.code == "stages-alike":
            return any(map(self._differ, *map(self._of, finding.programs)))
        if finding.programs:
            answers = self._of(finding.programs[0])
        elif witness and (rule := self._rules.get(next(iter(witness.answers)))):
            answers = rule.answers(self._calls)
        else:
            return False
        return bool(self._missed(answers) - self._missed_by_repair)

    @cached_property
    def _missed_by_repair(self) -> set[int]:
        """Such a fixture catches the repair's own fault, in every edit of it."""
        case = self._case
        repair = case.lineup.get(Stage.REPAIR, case.lineup[Stage.FIXED])
        return self._missed(self._of(repair.text)) if repair.present else set()

    @cached_property
    def _rules(self) -> dict[str, Solver]:
        run = verify_case(self._runner.runner, self._case, self._runner.token, all_variants=True)
        own = replace(run, runs=tuple(done for done in run.runs if done.variant is not None))
        context = AuditContext(self._runner, own, build_rows(own.runs), self._seed)
        return {rule.name: rule for rule in context.wrong_rules}

    def _of(self, program: str) -> list[Answer]:
        if program not in self._answers:
            solver = ProgramSolver(self._runner, "", program, self._case.entry, BUDGETS[2].steps)
            self._answers[program] = solver.answers(self._calls)
        return self._answers[program]

    def _missed(self, answers: list[Answer]) -> set[int]:
        """By their places. To have no opinion, or to run out of time, is no miss."""
        return {
            index
            for index, (answer, fixture) in enumerate(zip(answers, self._fixtures, strict=True))
            if self._differ(answer, Answer(fixture.expected))
        }

    def _differ(self, one: Answer, other: Answer) -> bool:
        faults = [answer.fault.outcome for answer in (one, other) if answer.fault]
        if faults:
            return faults in ([Outcome.ERROR], [Outcome.LIMIT])
        return not self._runner.comparison.matches(one.value, other.value)
