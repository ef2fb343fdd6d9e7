"""Tries mutants and wrong rules on the fixtures, and looks for an input that shows each survivor wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fmgui.audit.direct import Example
from fmgui.audit.inputs import Inputs, distinct, simplicity
from fmgui.audit.search import Search
from fmgui.audit.solvers import Lab, Solver
from fmgui.audit.wording import count, does, listing
from fmgui.model.findings import Finding, Severity, Trial, Witness
from fmgui.model.fixture import Call, Fixture
from fmgui.model.run import Answer, Outcome
from fmgui.model.values import show

_MUTANT_FINDINGS, _RULE_FINDINGS = 3, 2


@dataclass(frozen=True)
class Suspect:
    solver: Solver
    rank: int  # among mutants or among rules; the likeliest slip is the lowest
    line: int | None = None  # None for a rule
    may_hang: bool = False


@dataclass(frozen=True)
class Trials:
    lab: Lab
    inputs: Inputs
    examples: Sequence[Example]  # each with the answer that passes it
    reference: Solver
    calls: Sequence[Call]
    every_killer: bool  # or just the first, where fixtures are costly

    def run(self, suspect: Suspect) -> Trial:
        solver = suspect.solver
        if killers := self._killers(suspect):
            return Trial(solver.name, suspect.line, killers)
        witness, searched = Search(self.lab, self.inputs, solver, self.reference).run(self.calls)
        return Trial(solver.name, suspect.line, (), witness, searched)

    def _killers(self, suspect: Suspect) -> tuple[str, ...]:
        solver = suspect.solver
        plain = [example for example in self.examples if not example.answer.fault]
        examples = [*plain, *(example for example in self.examples if example.answer.fault)]
        cautious = suspect.may_hang or not self.every_killer
        first = plain if cautious else []
        answers = solver.answers([each.call for each in first], [each.answer.value for each in first])
        killed = not all(map(self._passes, answers, examples))
        # One that loops would use up its whole budget on every other fixture too.
        hung = any(
            answer.fault and answer.fault.outcome in (Outcome.LIMIT, Outcome.TIMEOUT) for answer in answers
        )
        if not killed or (self.every_killer and not hung):
            answers += solver.answers([each.call for each in examples[len(answers) :]])
        pairs = zip(answers, examples, strict=False)
        return tuple(example.label for answer, example in pairs if not self._passes(answer, example))

    def _passes(self, answer: Answer, example: Example) -> bool:
        if answer.fault or example.answer.fault:
            return _exception(answer) == _exception(example.answer)
        return self.lab.comparison.matches(answer.value, example.answer.value)

    def proposals(self, wrong: Sequence[tuple[Suspect, Trial]]) -> tuple[Fixture, ...]:
        """A small set of the witnesses that kills every wrong survivor, chosen greedily."""
        witnesses = {trial.witness.call.key: trial.witness for _, trial in wrong if trial.witness}
        calls = sorted(distinct(witness.call for witness in witnesses.values()), key=simplicity)

        def killing(pair: tuple[Suspect, Trial]) -> set[str]:
            suspect, trial = pair
            search = Search(self.lab, self.inputs, suspect.solver, self.reference)
            answered = zip(calls, suspect.solver.answers(calls), strict=True)
            keys = {
                call.key for call, answer in answered if search.differs(answer, witnesses[call.key].expected)
            }
            return keys | ({trial.witness.call.key} if trial.witness else set())

        alive = list(zip(wrong, self.lab.each(killing, wrong), strict=True))
        chosen = []
        while alive:
            best = max(calls, key=lambda call: sum(call.key in keys for _, keys in alive))
            names = [trial.name for (_, trial), keys in alive if best.key in keys]
            chosen.append(Fixture(f"kills {listing(names, 1)}", best, witnesses[best.key].expected))
            alive = [(pair, keys) for pair, keys in alive if best.key not in keys]
        return tuple(chosen)


def _exception(answer: Answer) -> str | None:
    return answer.fault.message.partition(":")[0] if answer.fault else None


def survivor_findings(wrong: Sequence[tuple[Suspect, Trial]], repair: str, fixtures: int) -> list[Finding]:
    """The likeliest rules one by one and the mutants by line, with the rest under the last of each."""
    rules, by_line = [], dict[int, list[Trial]]()
    for _, trial in sorted(wrong, key=lambda pair: pair[0].rank):
        if trial.line is None:
            rules.append([trial])
        else:
            by_line.setdefault(trial.line, []).append(trial)
    groups = [*_at_most(_RULE_FINDINGS, rules), *_at_most(_MUTANT_FINDINGS, list(by_line.values()))]
    findings = []
    for group in groups:
        lead, *alike = (_finding(trial, trial.witness, repair, fixtures) for trial in group if trial.witness)
        if alike:
            others = count(len(alike), "other rule" if group[0].line is None else "other edit")
            names = listing([trial.name for trial in group[1:]], 2, "; ")
            lead = replace(lead, message=f"{lead.message} Likewise {others}: {names}.", alike=tuple(alike))
        findings.append(lead)
    return findings


def _at_most(limit: int, groups: list[list[Trial]]) -> list[list[Trial]]:
    rest = [trial for group in groups[limit - 1 :] for trial in group]
    return [*groups[: limit - 1], rest] if rest else groups


def _finding(trial: Trial, witness: Witness, repair: str, fixtures: int) -> Finding:
    what = (
        f"The rule “{trial.name}”"
        if trial.line is None
        else f"The edit {trial.name} (line {trial.line} of {repair})"
    )
    message = (
        f"{what} passes {'all ' if fixtures > 1 else ''}{count(fixtures, 'fixture')}, yet "
        f"{does(witness.answers[trial.name])} where the answer is {show(witness.expected, 60)}."
    )
    if witness.maybe_outside_contract:
        message += " The input may be outside the contract."
    return Finding("wrong-solution-survives", Severity.WARNING, message, witness)
