"""Decides where a known problem's oracle speaks for a case, from its expected values and its repair.

Look-alike contracts differ in a few known *situations*, such as a point on the boundary or a tie for the
lead. The oracle has no opinion in a situation until the case's behaviour backs it there.
"""

import inspect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fmgui.audit.problems.problem import AnswerMapping, AnswerSample, Instance, Problem
from fmgui.audit.solvers import NO_OPINION, AuditRunner, ProgramSolver, Solver
from fmgui.audit.stages import BUDGETS, CallableStage
from fmgui.inputs import InputPool
from fmgui.model.case import Origin
from fmgui.model.findings import OracleUse
from fmgui.model.fixture import Call
from fmgui.model.prose import counted, first_few
from fmgui.model.run import Answer, Outcome
from fmgui.model.values import Value, identity

# All that the repair does outweighs one expected value, but not two.
_REPAIR_WEIGHT = 1.5
_FEW_ANSWERS = 3
_FEWEST_AGREEING = 3
_MOST_DISPUTED = 0.2


@dataclass(frozen=True)
class _CaseAnswer:
    """An expected value, or the repair's answer on a generated input, beside the oracle's."""

    truth: Value
    situations: frozenset[str]
    answer: Answer
    is_fixture: bool


class ProblemOracle(Solver):
    """A known problem's oracle, answering in the case's words and only in the situations where it fits."""

    name = "oracle"

    def __init__(
        self,
        runner: AuditRunner,
        problem: Problem,
        basis: CallableStage,
        repair: CallableStage | None,
        inputs: InputPool,
    ) -> None:
        self._runner, self.problem = runner, problem
        self._published = repair is not None and repair.origin is Origin.PUBLISHED
        self.described = problem.described
        evidence = self._expected_values(basis)
        if repair:
            evidence += self._behaviour(repair, inputs.calls)
        self._mapping = self._learn_mapping(evidence)
        agreeing, disputed = self._tally(evidence, fixtures=True)
        self.resembles = agreeing > disputed

        self._unsettled: list[str] = []
        while doubtful := self._most_doubtful(evidence):
            self._unsettled.append(doubtful)
            if self._tally([each for each in evidence if doubtful in each.situations], fixtures=True)[1]:
                self.described = False  # the fixtures show another contract, whatever its words
            evidence = [each for each in evidence if doubtful not in each.situations]
        self._settled = {name for each in evidence for name in each.situations}
        self.fits_wholly = not (self._unsettled or (self._mapping and self._mapping.departure))
        self.use = self._decide(evidence, repair)

    def answers(self, calls: Sequence[Call], expected: list[Value] | None = None) -> list[Answer]:
        return [self._answer(self.problem.read(call)) for call in calls]

    def in_case_words(self, truth: Value) -> Answer:
        """One of the problem's answers, as the case would give it."""
        try:
            return Answer(self._mapping.translate(truth)) if self._mapping else NO_OPINION
        except LookupError:
            return NO_OPINION

    def wrong_rules(self) -> list[Solver]:
        """The likeliest first."""
        text = inspect.getsource(self.problem.rules)
        return [
            _WrongRule(ProgramSolver(self._runner, name, text, rule.__name__, BUDGETS[-1].steps), self)
            for name, rule in self.problem.rules.RULES.items()
        ]

    def not_checked(self) -> Iterator[str]:
        if self._unsettled:
            yield f"The answer for {first_few(self._unsettled, 8)}: the oracle may not fit there."
        if limit := self.problem.bound.limit:
            yield f"Numbers from {limit:,} up, which the contract seems to rule out."

    def _answer(self, instance: Instance | None) -> Answer:
        self._runner.token.check()
        if instance is None or self.problem.situations(instance) - self._settled:
            return NO_OPINION
        return self.in_case_words(self.problem.truth(instance))

    def _observe(self, instance: Instance, answer: Answer, *, is_fixture: bool) -> _CaseAnswer:
        self._runner.token.check()
        return _CaseAnswer(
            self.problem.truth(instance), self.problem.situations(instance), answer, is_fixture
        )

    def _expected_values(self, basis: CallableStage) -> list[_CaseAnswer]:
        """One for each normal form, so that a slip repeated in every variant counts once."""
        found = {}
        for fixture in basis.fixtures:
            instance = self.problem.read(fixture.call)
            if instance is not None and not fixture.expects_exception:
                key = self.problem.normal_form(instance), identity(fixture.expected)
                found[key] = self._observe(instance, Answer(fixture.expected), is_fixture=True)
        return list(found.values())

    def _behaviour(self, repair: CallableStage, calls: Sequence[Call]) -> list[_CaseAnswer]:
        return [
            self._observe(instance, answer, is_fixture=False)
            for call, answer in zip(calls, repair.solver.answers(calls), strict=True)
            if answer.fault is None or answer.fault.outcome is Outcome.ERROR
            if (instance := self.problem.read(call)) is not None
        ]

    def _learn_mapping(self, evidence: Sequence[_CaseAnswer]) -> AnswerMapping | None:
        samples = [AnswerSample(each.truth, each.answer.value, 1.0) for each in evidence if each.is_fixture]
        by_truth = defaultdict(list)
        for each in evidence:
            if not (each.is_fixture or each.answer.fault):
                by_truth[repr(each.truth)].append(each)
        # With a few possible answers, each gets the repair's whole weight. With many, they share it.
        weight = _REPAIR_WEIGHT * min(1, _FEW_ANSWERS / max(len(by_truth), 1))
        for group in by_truth.values():
            samples += [AnswerSample(each.truth, each.answer.value, weight / len(group)) for each in group]
        return self.problem.answer_mapping(samples)

    def _agrees(self, evidence: _CaseAnswer) -> bool:
        said = self.in_case_words(evidence.truth)
        return not (said.fault or evidence.answer.fault) and self._runner.same(
            evidence.answer.value, said.value
        )

    def _tally(self, evidence: Sequence[_CaseAnswer], *, fixtures: bool) -> tuple[int, int]:
        """How many expected values, or answers of the repair, agree with the oracle, and how many not."""
        verdicts = [self._agrees(each) for each in evidence if each.is_fixture == fixtures]
        return verdicts.count(True), verdicts.count(False)

    def _most_doubtful(self, evidence: Sequence[_CaseAnswer]) -> str | None:
        """An input is in several situations at once, so the one that disagrees most takes the blame."""
        doubts = {}
        for situation in sorted({name for each in evidence for name in each.situations}):
            within = [each for each in evidence if situation in each.situations]
            if not self._is_settled(situation, within):
                doubts[situation] = sum(not self._agrees(each) for each in within) / len(within)
        return max(doubts, key=doubts.__getitem__, default=None)

    def _is_settled(self, situation: str, evidence: Sequence[_CaseAnswer]) -> bool:
        agreeing, disputed = self._tally(evidence, fixtures=True)
        same, different = self._tally(evidence, fixtures=False)
        if not (disputed or different):
            return True
        described = self.described and not (self._mapping and situation in self._mapping.unusual)
        if same and not different:
            # A local repair may be someone's first reading of the contract, so alone it overrules nothing.
            return (self._published or described) and disputed < agreeing + _REPAIR_WEIGHT
        return described and agreeing > disputed and not (different and disputed and self._published)

    def _decide(self, evidence: Sequence[_CaseAnswer], repair: CallableStage | None) -> OracleUse:
        name = self.problem.oracle_name
        if self._mapping is None:
            return OracleUse(name, False, "the expected values do not look like its answers")
        agreeing, disputed = self._tally(evidence, fixtures=True)
        values = {identity(each.answer.value) for each in evidence if each.is_fixture}
        if len(values) < 2 or agreeing < _FEWEST_AGREEING or disputed > max(1, _MOST_DISPUTED * agreeing):
            return OracleUse(name, False, "too little of the case's behaviour agrees with it")
        reason = f"it gives {agreeing} of {agreeing + disputed} distinct expected values"
        if repair:
            same, different = self._tally(evidence, fixtures=False)
            reason += f"; {repair.title} agrees on {same} of {counted(same + different, 'small input')}"
        if self._mapping.departure:
            name += f", with {self._mapping.departure}"
        return OracleUse(name, True, reason)


class _WrongRule(Solver):
    """Gives a wrong rule the case's inputs in the problem's form, and its answers in the case's words."""

    def __init__(self, program: ProgramSolver, oracle: ProblemOracle) -> None:
        self.name = program.name
        self._program, self._oracle = program, oracle

    def answers(self, calls: Sequence[Call], expected: list[Value] | None = None) -> list[Answer]:
        # An input of another shape becomes a call with no arguments, which the rule cannot answer.
        instances = [Call(tuple(self._oracle.problem.instance_of(call) or ())) for call in calls]
        answers = self._program.answers(instances)
        return [
            NO_OPINION if answer.fault else self._oracle.in_case_words(answer.value) for answer in answers
        ]
