"""The finding that several suggested repairs pass every fixture, and yet answer some input differently."""

from collections.abc import Iterator
from dataclasses import replace

from fmgui.audit.context import AuditContext
from fmgui.audit.solvers import Solver, describe
from fmgui.model.candidates import CandidateSearch, Undecided
from fmgui.model.case import Stage
from fmgui.model.findings import Finding, Severity


def disagreement(context: AuditContext, oracle: Solver | None) -> Iterator[Finding]:
    """One finding at most. Its witness is the smallest input, and other inputs come with it."""
    search = context.search
    if not search:
        return
    inside = {call.key for call in context.contract.inside([question.call for question in search.undecided])}
    findings = [
        finding
        for question in search.undecided
        if question.call.key in inside and (finding := _finding(context, search, question, oracle))
    ]
    if findings:
        lead, *others = findings
        yield replace(lead, alike=tuple(other for other in others if other.severity is lead.severity))


def _finding(
    context: AuditContext, search: CandidateSearch, question: Undecided, oracle: Solver | None
) -> Finding | None:
    (first, one), *rest = zip(search.candidates, question.answers, strict=True)
    differing = (
        (candidate, answer)
        for candidate, answer in rest
        if bool(one.fault) != bool(answer.fault) or not context.runner.same(one.value, answer.value)
    )
    if not (pair := next(differing, None)):
        return None
    second, other = pair
    witness, ending = question.as_witness(), "Which is right?"
    if oracle and not (truth := oracle.answer_alone(question.call)).fault:
        witness = replace(witness, expected=truth.value, has_expected=True)
        ending = f"The reference solution {describe(truth)}."
    message = (
        f"{len(search.candidates)} suggested repairs pass every fixture, yet disagree. One ({first.edit}) "
        f"{describe(one, other)}; another ({second.edit}) {describe(other, one)}. {ending}{witness.caveat}"
    )
    programs = tuple(candidate.repair.source.text for candidate in search.candidates)
    severity, line = witness.severity(Severity.WARNING), (Stage.BROKEN, second.line)
    return Finding("candidates-disagree", severity, message, witness, line=line, programs=programs)
