"""Holds the expected values, and the repair itself, against an oracle: a solver that is taken to be right."""

from collections.abc import Iterator
from dataclasses import replace

from fmgui.audit.context import AuditContext
from fmgui.audit.search import WitnessSearch
from fmgui.audit.solvers import CachedSolver, Oracle, SuppliedCode, describe
from fmgui.audit.stages import CallableStage, CalledFixture
from fmgui.inputs import largest_number
from fmgui.model.case import Origin
from fmgui.model.findings import DISPUTED, Finding, OracleUse, Severity, Witness
from fmgui.model.prose import as_sentence, first_few
from fmgui.model.run import Answer
from fmgui.model.values import show


def choose_oracle(context: AuditContext, choice: SuppliedCode | bool) -> Oracle | None:
    """The reviewer's file, or else the built-in oracle, if there is one. Its `use` says if it applies."""
    if isinstance(choice, SuppliedCode):
        solver = CachedSolver(context.solver_of(replace(choice, name="oracle")))
        fault = context.why_unusable(solver)
        return Oracle(OracleUse(choice.name, not fault, f"it {fault}" if fault else "you chose it"), solver)
    oracle = context.built_in_oracle
    if oracle and not choice:
        return replace(oracle, use=OracleUse(oracle.use.name, False, "you switched it off"))
    return oracle


def check_expected(context: AuditContext, oracle: Oracle, basis: CallableStage) -> Iterator[Finding | str]:
    """A finding for the disputed expected values, and a sentence for those that the oracle cannot judge."""
    fixtures = [fixture for fixture in basis.fixtures if not fixture.expects_exception]
    answers = oracle.solver.answers([fixture.call for fixture in fixtures])
    disputed, unjudged = [], []
    for fixture, answer in zip(fixtures, answers, strict=True):
        # A harness may compare in a way of its own, so an answer that it has passed is right too.
        right = [fixture.expected, fixture.answer.value] if fixture.passed else [fixture.expected]
        if answer.fault:
            unjudged.append(fixture.label)
        elif not any(context.runner.same(answer.value, value) for value in right):
            overrules = oracle.vouched or (bool(context.repairs) and not fixture.passed)
            if overrules and oracle.solver.answer_alone(fixture.call) == answer:
                disputed.append((fixture, answer))
            else:
                unjudged.append(fixture.label)
    if disputed:
        lead, *alike = (_disputed(oracle, fixture, answer) for fixture, answer in disputed)
        others = first_few([fixture.label for fixture, _ in disputed[1:]])
        message = f"{lead.message} It also disputes {others}." if alike else lead.message
        yield replace(lead, message=message, alike=tuple(alike))
    if unjudged:
        yield f"Expected values that the reference solution cannot judge: {first_few(unjudged)}."


def _disputed(oracle: Oracle, fixture: CalledFixture, answer: Answer) -> Finding:
    expected = Answer(fixture.expected)
    message = (
        f"{fixture.label} expects {show(fixture.expected, 60)}, "
        f"but the reference solution ({oracle.use.name}) {describe(answer, expected)}."
    )
    witness = Witness(fixture.call, answer.value, {DISPUTED: expected, oracle.solver.name: answer})
    return Finding("expected-disputed", Severity.ERROR, message, witness)


def check_repair(context: AuditContext, oracle: Oracle, repair: CallableStage) -> Finding | None:
    """Searches for an input on which `repair` is wrong: among small ones, then among large ones."""
    inputs = context.inputs
    search = WitnessSearch(context.runner, inputs, repair.solver, oracle.solver, oracle.solver)
    small = search.run(inputs.calls)[0]
    if not (witness := small or search.run(inputs.large)[0]):
        return None
    answer, right = witness.answers[repair.solver.name], Answer(witness.expected)
    if repair.refuses(answer):
        witness = replace(witness, departure=witness.departure or "the repair refuses it")
    subject, size = repair.title, ""
    if not small:
        subject += " differs on large inputs: it" if witness.departure else " is wrong on large inputs: it"
        size = f" The smallest such input found has numbers up to {largest_number(witness.call):,}"
        size += "." if witness.departure else ", which the contract does not rule out."
    message = as_sentence(
        f"{subject} {describe(answer, right)} where the reference solution ({oracle.use.name}) "
        f"{describe(right, answer)}.{size}{witness.caveat}"
    )
    # Only an input that is known to be inside the contract can put the case's own repair in the wrong.
    is_proof = inputs.keeps_contract and repair.origin is not Origin.CANDIDATE
    severity = witness.severity(Severity.ERROR if is_proof else Severity.WARNING)
    return Finding("repair-counterexample", severity, message, witness)
