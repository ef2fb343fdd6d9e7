"""Wrong versions: programs that the fixtures ought to catch."""

import re
from collections import Counter
from dataclasses import dataclass
from random import Random

from fmgui.audit.context import AuditContext
from fmgui.audit.solvers import ProgramSolver, Solver
from fmgui.audit.stages import CallableStage
from fmgui.model.candidates import Candidate
from fmgui.model.case import Case, Stage
from fmgui.model.findings import VersionKind
from fmgui.worker.mutants import UNLIKELY_SLIP, Mutant


@dataclass(frozen=True)
class WrongVersion:
    """It may turn out to behave like the repair, or even to be the right one of the two."""

    kind: VersionKind
    solver: Solver
    rank: int = 0  # within its kind; the likeliest mistake is the lowest
    line: tuple[Stage, int] | None = None  # of its edit
    sibling: Case | None = None
    is_far_fetched: bool = False  # a slip that people seldom make, such as 1441 for 1440

    @property
    def name(self) -> str:
        return self.solver.name

    @property
    def program(self) -> str:
        """Empty for a rule, which is fmgui's own code."""
        return self.solver.text if isinstance(self.solver, ProgramSolver) else ""

    @property
    def may_hang(self) -> bool:
        return bool(re.search(r"\bwhile\b|\*\*|<<|>>|\b(count|cycle|pow|sleep)\(", self.program))


def version_solver(context: AuditContext, name: str, text: str) -> ProgramSolver:
    """With so many steps that running past them shows an endless loop."""
    steps = max(stage.budget.generous_steps for stage in (context.basis, *context.repairs) if stage)
    return ProgramSolver(context.runner, name, text, context.case.entry, steps, overrun_counts=True)


def rules_of(context: AuditContext) -> list[WrongVersion]:
    return [WrongVersion(VersionKind.RULE, rule, rank) for rank, rule in enumerate(context.wrong_rules)]


def found_by_search(context: AuditContext) -> list[WrongVersion]:
    """The programs that passed the fixtures in the search, other than the one that stands for the repair."""
    search = context.search
    found, suggested = ((*search.candidates, *search.rejected), len(search.candidates)) if search else ((), 0)
    return [
        WrongVersion(
            VersionKind.SEARCH,
            version_solver(context, f"broken, with {other.edit}", other.repair.source.text),
            rank,
            (Stage.BROKEN, other.line),
            is_far_fetched=rank >= suggested,
        )
        for rank, other in enumerate(found)
        if other is not context.candidate
    ]


def edits_of(context: AuditContext, repair: CallableStage) -> tuple[list[WrongVersion], int]:
    """As many edits of `repair` as its budget allows, and how many more there are."""
    text, runner = repair.program.text, context.runner
    request = {"text": text, "lines": (repair.lines.start, repair.lines.stop)}
    mutants = []
    for message in runner.runner.run_job("mutants", request, runner.token).messages:
        match message:
            case ["mutant", int(slip), int(line), str(name), int(start), int(end), str(code)]:
                mutants.append(Mutant(slip, line, name, start, end, code))
    if candidate := context.candidate:
        mutants = [mutant for mutant in mutants if not _edits_our_guess(mutant, candidate)]
    chosen = Random(context.seed).sample(range(len(mutants)), min(len(mutants), repair.budget.mutants))
    versions = []
    names: Counter[tuple[int, str]] = Counter()
    for mutant in (mutants[index] for index in sorted(chosen)):
        names[mutant.line, mutant.name] += 1
        repeat = names[mutant.line, mutant.name]
        name = mutant.name if repeat == 1 else f"{mutant.name} [{repeat}]"
        solver = version_solver(context, name, mutant.applied_to(text))
        place, is_far_fetched = (repair.stage, mutant.line), mutant.slip >= UNLIKELY_SLIP
        versions.append(WrongVersion(VersionKind.EDIT, solver, mutant.slip, place, None, is_far_fetched))
    return versions, len(mutants) - len(chosen)


def _edits_our_guess(mutant: Mutant, candidate: Candidate) -> bool:
    """That the fixtures do not pin down what the search made up says nothing of the case's own code."""
    return candidate.alters_made_up_part(mutant.applied_to(candidate.repair.source.text))
