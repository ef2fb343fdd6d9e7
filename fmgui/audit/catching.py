"""Which of a case's fixtures catch a program that is called without the harness."""

from dataclasses import replace

from fmgui.audit.context import AuditContext
from fmgui.audit.solvers import Solver
from fmgui.audit.stages import BUDGETS, CallableStage, CalledFixture
from fmgui.model.run import Answer, Outcome

_MANY_FIXTURES = 100


class FixtureSet:
    """The fixtures that `basis` ran, each with the answer that passes it."""

    def __init__(self, context: AuditContext, basis: CallableStage) -> None:
        self._comparison = context.runner.comparison
        fixtures = map(self._with_passing_answer, basis.fixtures)
        self.fixtures = sorted(fixtures, key=lambda fixture: fixture.answer.fault is not None)
        self._is_cheap = context.budget in BUDGETS[:2] and len(basis.fixtures) <= _MANY_FIXTURES

    def all_missed_by(self, solver: Solver) -> list[CalledFixture]:
        return self._missed(solver.answers([fixture.call for fixture in self.fixtures]))

    def missed_by(self, solver: Solver, *, may_hang: bool) -> list[CalledFixture]:
        """Just the first, where the rest cost too much."""
        answers = []
        if may_hang or not self._is_cheap:
            plain = [fixture for fixture in self.fixtures if not fixture.answer.fault]
            calls, values = [fixture.call for fixture in plain], [fixture.answer.value for fixture in plain]
            answers = solver.answers(calls, values)
        hung = any(answer.fault and answer.fault.outcome is not Outcome.ERROR for answer in answers)
        if (self._is_cheap and not hung) or not self._missed(answers):
            answers += solver.answers([fixture.call for fixture in self.fixtures[len(answers) :]])
        return self._missed(answers)

    def _missed(self, answers: list[Answer]) -> list[CalledFixture]:
        pairs = zip(answers, self.fixtures, strict=False)
        return [fixture for answer, fixture in pairs if not self._passes(answer, fixture)]

    def _with_passing_answer(self, fixture: CalledFixture) -> CalledFixture:
        """The expected value, unless the harness has passed something else, such as an exception."""
        expected = replace(fixture, answer=Answer(fixture.expected))
        return fixture if fixture.passed and not self._passes(fixture.answer, expected) else expected

    def _passes(self, answer: Answer, fixture: CalledFixture) -> bool:
        if answer.fault or fixture.answer.fault:
            return _exception_name(answer) == _exception_name(fixture.answer)
        return self._comparison.matches(answer.value, fixture.answer.value)


def _exception_name(answer: Answer) -> str | None:
    return answer.fault.message.partition(":")[0] if answer.fault else None
