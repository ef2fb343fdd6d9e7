"""Looks for an input on which two solvers differ, shrinks it, and runs it again to be sure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fmgui.audit.context import AuditContext
from fmgui.audit.solvers import NO_OPINION, AuditRunner, CachedSolver, Solver, SuppliedCode, describe
from fmgui.inputs import InputPool
from fmgui.model.case import Stage
from fmgui.model.findings import Difference, Witness
from fmgui.model.fixture import Call
from fmgui.model.prose import counted
from fmgui.model.run import Answer, Outcome
from fmgui.model.values import Value

_FIRST_BATCH = 100  # most differences show among the simplest inputs
# Each costs a child process: answers that stop a batch though they show nothing, such as rounding.
_FALSE_ALARMS = 8


def differs(runner: AuditRunner, solver: Solver, answer: Answer, right: Value) -> bool:
    """Whether the `answer` of `solver` is another one. Running out of time is no evidence."""
    if answer.fault is None:
        return not runner.same(answer.value, right)
    outcome = answer.fault.outcome
    return outcome is Outcome.ERROR or (outcome is Outcome.LIMIT and solver.overrun_counts)


@dataclass(frozen=True)
class WitnessSearch:
    """Compares `suspect` with `reference`, on the inputs that the reference answers."""

    runner: AuditRunner
    inputs: InputPool
    suspect: Solver
    reference: Solver
    oracle: Solver | None = None  # confirms the reference's answer on a witness

    def run(self, calls: Sequence[Call]) -> tuple[Witness | None, int]:
        """A witness if there is one, and how many inputs were compared."""
        compared = 0
        for batch in (calls[:_FIRST_BATCH], calls[_FIRST_BATCH:]):
            found, number = self._first_difference(batch)
            compared += number
            if found:
                smallest = self.inputs.shrink(found, lambda tried: self._first_difference(tried)[0])
                return self._witness(smallest) or self._witness(found), compared
        return None, compared

    def _differs(self, answer: Answer, right: Value) -> bool:
        return differs(self.runner, self.suspect, answer, right)

    def _first_difference(self, calls: Sequence[Call]) -> tuple[Call | None, int]:
        self.runner.token.check()
        answered = zip(calls, self.reference.answers(calls), strict=True)
        waiting = [(call, answer.value) for call, answer in answered if not answer.fault]
        compared = 0
        for alarms in range(_FALSE_ALARMS + 1):
            expected = [right for _, right in waiting] if alarms < _FALSE_ALARMS else None
            answers = self.suspect.answers([call for call, _ in waiting], expected)
            for (call, right), answer in zip(waiting, answers, strict=False):
                if self._differs(answer, right):
                    return call, compared + 1
                if answer.fault is None:
                    compared += 1
            waiting = waiting[len(answers) :]
            if not waiting or (answers[-1].fault and answers[-1].fault.outcome is Outcome.TIMEOUT):
                break
        return None, compared

    def _witness(self, call: Call) -> Witness | None:
        right, answer = self.reference.answer_alone(call), self.suspect.answer_alone(call)
        if (
            right.fault
            or right != self.reference.answers([call])[0]
            or not self._differs(answer, right.value)
        ):
            return None
        truth = self.oracle.answers([call])[0] if self.oracle else NO_OPINION
        return Witness(
            call,
            right.value,
            {self.suspect.name: answer, self.reference.name: right},
            confirmed=not truth.fault and self.runner.same(truth.value, right.value),
            departure=self.inputs.departure(call),
        )


def find_difference(
    context: AuditContext, one: Stage | SuppliedCode, other: Stage | SuppliedCode
) -> Difference:
    """Searches for an input on which two implementations differ. Neither is taken to be right."""
    solvers: list[Solver] = []
    for each in (one, other):
        if isinstance(each, SuppliedCode):
            solvers.append(CachedSolver(context.solver_of(each)))
        elif stage := context.callable(each):
            solvers.append(stage.solver)
        else:
            reason = context.obstacles.get(each, f"the case has no `{each}`")
            return Difference(f"No search was made: {reason}.")
    if not context.calls:
        return Difference("No search was made: no fixture's input could be captured.")
    first, second = solvers
    if first is not second and first.name == second.name:
        second.name = f"the other {first.name}"
    for solver in solvers:
        if reason := context.why_unusable(solver):
            return Difference(f"No search was made: {solver.name} {reason}.")
    calls = [*context.inputs.calls, *context.calls, *context.inputs.large]
    # Both ways round, since a search passes over the inputs on which its reference raises.
    for suspect, reference in ((first, second), (second, first)):
        witness, searched = WitnessSearch(context.runner, context.inputs, suspect, reference).run(calls)
        if witness:
            ones, others = witness.answers[first.name], witness.answers[second.name]
            said = f"{first.name} {describe(ones, others)} and {second.name} {describe(others, ones)}"
            message = f"They differ on an input for which {said}.{witness.caveat}"
            return Difference(message, replace(witness, expected=None, has_expected=False), searched)
    return Difference(f"No difference found in {counted(searched, 'input')}.", None, searched)
