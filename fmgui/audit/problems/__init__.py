"""The three problems that fmgui can solve itself. The rest of the audit sees only `KnownProblem`."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from random import Random

from fmgui.audit.problems.arcnode import ArcNodeProblem
from fmgui.audit.problems.fit import ProblemOracle
from fmgui.audit.problems.pairwise import PairwiseProblem
from fmgui.audit.problems.polygon import PolygonProblem
from fmgui.audit.problems.problem import ArgumentLayout, Problem
from fmgui.audit.solvers import AuditRunner, CachedSolver, Oracle, Solver
from fmgui.audit.stages import CallableStage
from fmgui.inputs import ContractFilter, InputPool, distinct
from fmgui.model.case import Case
from fmgui.model.fixture import Call

__all__ = ["KnownProblem", "known_problem"]

PROBLEMS: tuple[type[Problem], ...] = (PolygonProblem, ArcNodeProblem, PairwiseProblem)


@dataclass(frozen=True)
class NormalForm:
    """Says which inputs test the same thing. By default, only equal ones do."""

    of: Callable[[Call], Hashable] = lambda call: call.key
    name: str = ""  # completes "no input is new ..."


@dataclass(frozen=True)
class KnownProblem:
    """All that fmgui knows of the problem that a case poses. The default is to know nothing."""

    oracle: Oracle | None = None  # its `use` says whether it fits the case
    inputs: InputPool | None = None
    wrong_rules: Sequence[Solver] = ()  # the likeliest first
    normal_form: NormalForm = NormalForm()


def known_problem(
    runner: AuditRunner,
    case: Case,
    basis: CallableStage,
    repair: CallableStage | None,
    contract: ContractFilter,
    seed: int,
) -> KnownProblem:
    """Judges by the expected values that `basis` ran, and by what `repair` gives for new inputs."""
    problem = recognise(case, list(distinct(fixture.call for fixture in basis.fixtures)))
    if problem is None:
        return KnownProblem()
    inputs = InputPool(problem, seed, basis.budget.inputs, contract)
    fitted = ProblemOracle(runner, problem, basis, repair, inputs)
    oracle = Oracle(fitted.use, CachedSolver(fitted), fitted.described, tuple(fitted.not_checked()))
    same = NormalForm(problem.normal_form_of, problem.normal_form_name) if fitted.resembles else NormalForm()
    if not fitted.use.applied:
        return KnownProblem(oracle, normal_form=same)
    # Agreement on small inputs says nothing of large ones in a look-alike, such as one in degrees.
    if fitted.described and fitted.fits_wholly:
        inputs.add_large(problem.large_calls(Random(seed)))
    return KnownProblem(oracle, inputs, fitted.wrong_rules(), same)


def recognise(case: Case, calls: Sequence[Call]) -> Problem | None:
    """The problem of which most fixtures are valid inputs. Their answers may still be to another question."""
    for kind in PROBLEMS:
        if layout := ArgumentLayout.find(calls, kind.roles):
            problem = kind(layout, calls, case)
            if 2 * sum(problem.read(call) is not None for call in calls) > len(calls):
                return problem
    return None
