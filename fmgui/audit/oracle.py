"""Holds the expected values, and the repair itself, against an oracle: a solver that is taken to be right."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from fmgui.audit.context import AuditContext
from fmgui.audit.problems import NumberBound, largest_number
from fmgui.audit.search import WitnessSearch
from fmgui.audit.solvers import CachedSolver, Solver, SuppliedCode, describe
from fmgui.audit.stages import CallableStage, CalledFixture
from fmgui.model.case import Origin
from fmgui.model.findings import DISPUTED, Finding, OracleUse, Severity, Witness
from fmgui.model.prose import as_sentence, first_few
from fmgui.model.run import Answer
from fmgui.model.values import show


def choose_oracle(context: AuditContext, choice: SuppliedCode | bool) -> "Oracle | OracleUse | None":
    """An oracle to apply, or why one is not applied, or None where there is none."""
    if isinstance(choice, SuppliedCode):
        solver = CachedSolver(replace(context.solver_of(choice), name="oracle"))
        if reason := context.why_unusable(solver):
            return OracleUse(choice.name, False, f"it {reason}")
        return Oracle(context, solver, OracleUse(choice.name, True, "the reviewer chose it"))
    built_in = context.built_in
    if built_in is None:
        return None
    if not choice:
        return OracleUse(built_in.use.name, False, "the reviewer switched it off")
    if not built_in.use.applied:
        return built_in.use
    return Oracle(context, CachedSolver(built_in), built_in.use, built_in.described, built_in.fits_wholly)


@dataclass(frozen=True)
class Oracle:
    """An oracle that applies to the case, and how far it is trusted there."""

    context: AuditContext
    solver: Solver
    use: OracleUse
    # The reviewer or the contract's words vouch for it, so it may overrule a repair and a fixture that agree.
    vouched: bool = True
    fits_wholly: bool = True  # the case poses the oracle's own problem, not a look-alike

    def check_expected(self, basis: CallableStage) -> Iterator[Finding | str]:
        """A finding for the disputed expected values, and a sentence for those that it cannot judge."""
        fixtures = [each for each in basis.fixtures if not each.expects_exception]
        disputed, unjudged = [], []
        for fixture, answer in zip(
            fixtures, self.solver.answers([each.call for each in fixtures]), strict=True
        ):
            if answer.fault:
                unjudged.append(fixture.label)
            elif not self._passes(answer, fixture):
                overrules = self.vouched or (bool(self.context.repairs) and not fixture.passed)
                if overrules and self.solver.answer_alone(fixture.call) == answer:
                    disputed.append((fixture, answer))
                else:
                    unjudged.append(fixture.label)
        if disputed:
            lead, *alike = (self._disputed(fixture, answer) for fixture, answer in disputed)
            others = first_few([fixture.label for fixture, _ in disputed[1:]])
            message = f"{lead.message} It also disputes {others}." if alike else lead.message
            yield replace(lead, message=message, alike=tuple(alike))
        if unjudged:
            yield f"Expected values that the oracle cannot judge: {first_few(unjudged)}."

    def _passes(self, answer: Answer, fixture: CalledFixture) -> bool:
        """A harness may compare in a way of its own, so an answer that it has passed is right too."""
        right = [fixture.expected, fixture.answer.value] if fixture.passed else [fixture.expected]
        return any(self.context.runner.same(answer.value, value) for value in right)

    def _disputed(self, fixture: CalledFixture, answer: Answer) -> Finding:
        expected = Answer(fixture.expected)
        message = (
            f"{fixture.label} expects {show(fixture.expected, 60)}, "
            f"but the oracle ({self.use.name}) {describe(answer, expected)}."
        )
        witness = Witness(fixture.call, answer.value, {DISPUTED: expected, self.solver.name: answer})
        return Finding("expected-disputed", Severity.ERROR, message, witness)

    def check_repair(self, repair: CallableStage) -> Finding | None:
        """Searches for an input on which `repair` is wrong: among small ones, then among large ones."""
        inputs, built_in = self.context.inputs, self.context.built_in
        search = WitnessSearch(self.context.runner, inputs, repair.solver, self.solver, self.solver)
        subject, size = repair.title, ""
        witness, _ = search.run(inputs.calls)
        if witness is None:
            witness, _ = search.run(inputs.extreme)
            if witness is None:
                return None
            bound = built_in.problem.bound if built_in else NumberBound()
            if bound.vague or not (self.vouched and self.fits_wholly):
                witness = replace(witness, maybe_outside_contract=True)
            subject += " is wrong on large inputs: it"
            size = f" The smallest such input found has numbers up to {largest_number(witness.call):,}"
            size += "." if bound.limit or bound.vague else ", and the contract states no bound."
        answer, right = witness.answers[repair.solver.name], Answer(witness.expected)
        if repair.refuses(answer):
            witness = replace(witness, maybe_outside_contract=True)
        message = as_sentence(
            f"{subject} {describe(answer, right)} where the oracle ({self.use.name}) "
            f"{describe(right, answer)}.{size}{witness.caveat}"
        )
        if witness.maybe_outside_contract and not witness.caveat:
            message += " The input may be outside the contract."
        doubtful = witness.maybe_outside_contract or repair.origin is Origin.CANDIDATE
        severity = Severity.WARNING if doubtful else Severity.ERROR
        return Finding("repair-counterexample", severity, message, witness)
