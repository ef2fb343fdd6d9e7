"""Tries mutants and wrong rules on the fixtures, and looks for an input on which each survivor differs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from fmgui.audit.context import AuditContext
from fmgui.audit.search import WitnessSearch
from fmgui.audit.solvers import NO_OPINION, AuditRunner, ProgramSolver, Solver, describe
from fmgui.audit.stages import BUDGETS, CallableStage, CalledFixture
from fmgui.inputs import distinct, simplicity
from fmgui.model.findings import LIKEWISE, Finding, Severity, Trial, Witness
from fmgui.model.fixture import Call, Fixture
from fmgui.model.prose import counted, first_few
from fmgui.model.run import Answer, Outcome
from fmgui.model.values import Value
from fmgui.worker.mutants import Mutant

_MUTANT_FINDINGS, _RULE_FINDINGS = 3, 2
_MANY_FIXTURES = 100


@dataclass(frozen=True)
class Suspect:
    """A solution that the fixtures ought to reject: a mutant of the repair, or a wrong rule."""

    solver: Solver
    rank: int  # among mutants or among rules; the likeliest slip is the lowest
    line: int | None = None  # None for a rule
    may_hang: bool = False


def mutate(context: AuditContext, repair: CallableStage) -> tuple[list[Suspect], int]:
    """As many mutants of `repair` as its budget allows, and how many more there are."""
    original, runner = repair.program, context.runner
    request = {"text": original.text, "lines": (repair.lines.start, repair.lines.stop)}
    mutants = []
    for message in runner.runner.run_job("mutants", request, runner.token).messages:
        match message:
            case ["mutant", int(slip), int(line), str(name), int(start), int(end), str(code)]:
                mutants.append(Mutant(slip, line, name, start, end, code))
    chosen = Random(context.seed).sample(range(len(mutants)), min(len(mutants), repair.budget.mutants))
    may_hang = bool(re.search(r"\bwhile\b|\*\*|<<|>>|\b(count|cycle|pow|sleep)\(", original.text))
    suspects = []
    names: Counter[tuple[int, str]] = Counter()
    for mutant in (mutants[index] for index in sorted(chosen)):
        names[mutant.line, mutant.name] += 1
        repeat = names[mutant.line, mutant.name]
        name = mutant.name if repeat == 1 else f"{mutant.name} [{repeat}]"
        text, steps = mutant.applied_to(original.text), repair.budget.generous_steps
        solver = ProgramSolver(runner, name, text, original.entry, steps, overrun_counts=True)
        suspects.append(Suspect(solver, mutant.slip, mutant.line, may_hang))
    return suspects, len(mutants) - len(chosen)


class UncontradictedRepair(Solver):
    """The repair, but with no opinion wherever the oracle contradicts it."""

    def __init__(self, runner: AuditRunner, repair: Solver, oracle: Solver) -> None:
        self.name = repair.name
        self._runner, self._repair, self._oracle = runner, repair, oracle

    def answers(self, calls: Sequence[Call], expected: list[Value] | None = None) -> list[Answer]:
        return list(map(self._unless_contradicted, self._repair.answers(calls), self._oracle.answers(calls)))

    def answer_alone(self, call: Call) -> Answer:
        return self._unless_contradicted(self._repair.answer_alone(call), self._oracle.answer_alone(call))

    def _unless_contradicted(self, answer: Answer, truth: Answer) -> Answer:
        return answer if truth.fault or self._runner.same(answer.value, truth.value) else NO_OPINION


Survivor = tuple[Suspect, Witness]


class SuspectTester:
    """Tries suspects on the fixtures that `basis` ran, and the survivors on `calls` against `reference`."""

    def __init__(
        self,
        context: AuditContext,
        basis: CallableStage,
        reference: Solver,
        oracle: Solver | None,
        calls: Sequence[Call],
    ) -> None:
        self._runner, self._calls = context.runner, calls
        self._search = partial(
            WitnessSearch, context.runner, context.inputs, reference=reference, oracle=oracle
        )
        fixtures = map(self._with_passing_answer, basis.fixtures)
        self._fixtures = sorted(fixtures, key=lambda each: each.answer.fault is not None)
        self._cheap = context.budget in BUDGETS[:2] and len(basis.fixtures) <= _MANY_FIXTURES

    def _with_passing_answer(self, fixture: CalledFixture) -> CalledFixture:
        """The expected value, unless the harness has passed something else, such as an exception."""
        expected = replace(fixture, answer=Answer(fixture.expected))
        return fixture if fixture.passed and not self._passes(fixture.answer, expected) else expected

    def test(self, suspect: Suspect) -> Trial:
        name = suspect.solver.name
        if killers := self._killers(suspect):
            return Trial(name, suspect.line, killers)
        witness, searched = self._search(suspect.solver).run(self._calls)
        return Trial(name, suspect.line, (), witness, searched)

    def _killers(self, suspect: Suspect) -> tuple[str, ...]:
        """The labels of the fixtures that it misses: just the first, where the rest cost too much."""
        solver, fixtures = suspect.solver, self._fixtures
        answers = []
        if suspect.may_hang or not self._cheap:
            plain = [fixture for fixture in fixtures if not fixture.answer.fault]
            answers = solver.answers([each.call for each in plain], [each.answer.value for each in plain])
        hung = any(answer.fault and answer.fault.outcome is not Outcome.ERROR for answer in answers)
        if (self._cheap and not hung) or all(map(self._passes, answers, fixtures)):
            answers += solver.answers([each.call for each in fixtures[len(answers) :]])
        pairs = zip(answers, fixtures, strict=False)
        return tuple(fixture.label for answer, fixture in pairs if not self._passes(answer, fixture))

    def _passes(self, answer: Answer, fixture: CalledFixture) -> bool:
        if answer.fault or fixture.answer.fault:
            return _exception_name(answer) == _exception_name(fixture.answer)
        return self._runner.comparison.matches(answer.value, fixture.answer.value)

    def proposals(self, survivors: Sequence[Survivor]) -> tuple[Fixture, ...]:
        """A small set of the witnesses that tells the survivors from the reference, chosen greedily.

        A survivor that differs only on inputs unlike the fixtures gets none.
        """
        survivors = [(suspect, witness) for suspect, witness in survivors if not witness.departure]
        witnesses = {witness.call.key: witness for _, witness in survivors}
        calls = sorted(distinct(witness.call for witness in witnesses.values()), key=simplicity)

        def telling(survivor: Survivor) -> tuple[str, set[str]]:
            suspect, own = survivor
            differs = self._search(suspect.solver).differs
            answered = zip(calls, suspect.solver.answers(calls), strict=True)
            keys = {call.key for call, answer in answered if differs(answer, witnesses[call.key].expected)}
            return suspect.solver.name, keys | {own.call.key}

        left = self._runner.in_parallel(telling, survivors)
        chosen = []
        while left:
            best = witnesses[max(calls, key=lambda call: sum(call.key in keys for _, keys in left)).key]
            names = first_few([name for name, keys in left if best.call.key in keys], 1)
            label = f"kills {names}" if best.confirmed else f"decides on {names}"
            chosen.append(Fixture(label, best.call, best.expected, confirmed=best.confirmed))
            left = [(name, keys) for name, keys in left if best.call.key not in keys]
        return tuple(chosen)


def _exception_name(answer: Answer) -> str | None:
    return answer.fault.message.partition(":")[0] if answer.fault else None


def survivor_findings(survivors: Sequence[Survivor], reference: str, fixtures: int) -> list[Finding]:
    """The likeliest rules one by one and the mutants by line, with the rest under the last of each."""
    rules, by_line = [], dict[int, list[Survivor]]()
    for suspect, witness in sorted(survivors, key=lambda pair: (bool(pair[1].departure), pair[0].rank)):
        if suspect.line is None:
            rules.append([(suspect, witness)])
        else:
            by_line.setdefault(suspect.line, []).append((suspect, witness))
    findings = []
    for group in [*_at_most(_RULE_FINDINGS, rules), *_at_most(_MUTANT_FINDINGS, list(by_line.values()))]:
        lead, *alike = (_finding(*survivor, reference, fixtures) for survivor in group)
        if alike:
            others = counted(len(alike), "other rule" if group[0][0].line is None else "other edit")
            names = first_few([suspect.solver.name for suspect, _ in group[1:]], 2, "; ")
            lead = replace(lead, message=f"{lead.message}{LIKEWISE}{others}: {names}.", alike=tuple(alike))
        findings.append(lead)
    return findings


def _at_most(limit: int, groups: list[list[Survivor]]) -> list[list[Survivor]]:
    rest = [survivor for group in groups[limit - 1 :] for survivor in group]
    return [*groups[: limit - 1], rest] if rest else groups


def _finding(suspect: Suspect, witness: Witness, reference: str, fixtures: int) -> Finding:
    name = suspect.solver.name
    lead = "With" if "` left out" in name else "If you change"
    what = f"The rule “{name}”" if suspect.line is None else f"{lead} {name} (line {suspect.line}), the code"
    passes = "passes the one fixture" if fixtures == 1 else f"passes all {fixtures:,} fixtures"
    answer, right = witness.answers[name], Answer(witness.expected)
    differs = f"{describe(answer, right)} where {reference} {describe(right, answer)}"
    if witness.confirmed:
        message = f"{what} {passes}, yet {differs}."
    else:
        message = f"{what} {passes} too, and {differs}. Which is right?"
    severity = witness.severity(Severity.WARNING)
    return Finding("wrong-solution-survives", severity, message + witness.caveat, witness)
