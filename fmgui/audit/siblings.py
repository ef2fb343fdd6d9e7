"""The faults of a model's other records, held against this case's fixtures.

Records of one group need have nothing in common, so a sibling counts only if it is plainly a version of
the same program.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher

from fmgui.audit.catching import FixtureSet
from fmgui.audit.context import AuditContext
from fmgui.audit.solvers import Solver
from fmgui.audit.versions import WrongVersion, version_solver
from fmgui.casefiles import code_under_study
from fmgui.compare.grid import build_rows
from fmgui.inputs import simplicity
from fmgui.model.case import Case, Origin, Stage
from fmgui.model.findings import SiblingFault, VersionKind, Witness
from fmgui.model.prose import short_title
from fmgui.model.run import Answer, Outcome
from fmgui.repair import has_same_contract, run_broken

_SHARED_LINES = 0.6  # the share of their lines that two versions of one program have in common


class SiblingFaults:
    """Runs each sibling's `broken` and `attempt` on the case's fixtures."""

    def __init__(self, context: AuditContext, siblings: Sequence[Case]) -> None:
        self._context = context
        self._fixtures = FixtureSet(context, context.basis) if context.basis else None
        tried = context.runner.in_parallel(self._try, siblings) if self._fixtures else []
        self.versions = [version for faults in tried for version, _ in faults]
        self.faults = tuple(fault for faults in tried for _, fault in faults)
        self.unrelated = tuple(
            sibling.id for sibling, faults in zip(siblings, tried, strict=False) if not faults
        )

    def _try(self, sibling: Case) -> list[tuple[WrongVersion, SiblingFault]]:
        """Nothing for a sibling that is another program."""
        assert self._fixtures
        case, tried = self._context.case, list[tuple[WrongVersion, SiblingFault]]()
        signs = has_same_contract(case, sibling) + _shares_code(case, sibling)
        for rank, stage in enumerate((Stage.BROKEN, Stage.ATTEMPT)):
            source = sibling.sources[stage]
            if not signs or sibling.entry != case.entry or source.origin is not Origin.PUBLISHED:
                break
            solver = version_solver(self._context, f"{sibling.id}'s {stage}", source.text)
            missed = self._fixtures.all_missed_by(solver)
            # With only its contract or its code in common, it must also get most answers right.
            if stage is Stage.BROKEN and signs < 2 and 2 * len(missed) >= len(self._fixtures.fixtures):
                break
            caught_on = frozenset(fixture.call.key for fixture in missed)
            version = WrongVersion(VersionKind.SIBLING, solver, rank, sibling=sibling)
            tried.append((version, SiblingFault(sibling.id, short_title(sibling.title), stage, caught_on)))
        return tried


def _shares_code(case: Case, sibling: Case) -> bool:
    if not (case.sources[Stage.BROKEN].present and sibling.sources[Stage.BROKEN].present):
        return False
    mine, theirs = (
        [line.strip() for line in code_under_study(one, Stage.BROKEN).splitlines() if line.strip()]
        for one in (case, sibling)
    )
    return SequenceMatcher(None, mine, theirs).ratio() >= _SHARED_LINES


def lent_witness(context: AuditContext, version: WrongVersion, reference: Solver | None) -> Witness | None:
    """The smallest of the sibling's own fixtures that catches its fault, where it has the case's contract.

    Its author has vouched for the answer. One that `reference` misses is passed over.
    """
    runner, sibling = context.runner, version.sibling
    if not (sibling and has_same_contract(context.case, sibling)):
        return None
    rows = build_rows(run_broken(runner.runner, sibling, runner.token))
    expected = {row.call.key: row.expected for row in rows if row.call}
    calls = context.contract.inside(sorted((row.call for row in rows if row.call), key=simplicity))
    for call, answer in zip(calls, version.solver.answers(calls), strict=True):
        right = expected[call.key]
        timed_out = answer.fault and answer.fault.outcome not in (Outcome.ERROR, Outcome.LIMIT)
        if timed_out or (not answer.fault and runner.same(answer.value, right)):
            continue
        answers: dict[str, Answer] = {version.name: answer}
        if reference:
            answers[reference.name] = given = reference.answer_alone(call)
            if given.fault or not runner.same(given.value, right):
                continue
        if version.solver.answer_alone(call) == answer:
            return Witness(call, right, answers)
    return None
