"""Tries wrong versions on the fixtures, and looks for an input that shows each one that still passes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from fmgui.audit.catching import FixtureSet
from fmgui.audit.context import AuditContext
from fmgui.audit.search import WitnessSearch, differs
from fmgui.audit.siblings import lent_witness
from fmgui.audit.solvers import NO_OPINION, AuditRunner, Solver
from fmgui.audit.suite import SuiteSet
from fmgui.audit.versions import WrongVersion
from fmgui.model.findings import Trial, Witness
from fmgui.model.fixture import Call
from fmgui.model.run import Answer
from fmgui.model.values import Value

_SAMPLE = 150  # inputs on which to see how often a far-fetched version differs
_OFTEN = 0.05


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


@dataclass(frozen=True)
class Survivor:
    """A wrong version that passes every fixture, and differs from the reference on `witness`."""

    version: WrongVersion
    witness: Witness
    caught_on: frozenset[str]  # the keys of the calls, among all survivors' witnesses, that show it
    is_minor: bool  # it is far-fetched, and such slips on its line seldom change the answer


@dataclass(frozen=True)
class VersionTester:
    """Tries versions on `fixtures`, and those that pass on `calls` against `reference`."""

    context: AuditContext
    fixtures: FixtureSet | SuiteSet
    reference: Solver | None
    oracle: Solver | None
    calls: Sequence[Call]

    def test(self, version: WrongVersion) -> Trial:
        context, line = self.context, version.line
        if isinstance(self.fixtures, SuiteSet):
            missed = self.fixtures.catching(version.program)
        else:
            fixtures = self.fixtures.missed_by(version.solver, may_hang=version.may_hang)
            missed = tuple(fixture.label for fixture in fixtures)
        if missed:
            return Trial(version.name, line, missed, kind=version.kind)
        witness, searched = lent_witness(context, version, self.reference), 0
        if self.reference and not witness:
            search = WitnessSearch(
                context.runner, context.inputs, version.solver, self.reference, self.oracle
            )
            witness, searched = search.run(self.calls)
        return Trial(version.name, line, (), witness, searched, version.kind)

    def survivors(self, versions: Sequence[WrongVersion], trials: Sequence[Trial]) -> list[Survivor]:
        shown = [
            (version, trial.witness) for version, trial in zip(versions, trials, strict=True) if trial.witness
        ]
        examples = {witness.call.key: (witness.call, witness.expected) for _, witness in shown}
        sample = self._sample() if any(version.is_far_fetched for version, _ in shown) else []

        def differing(version: WrongVersion) -> tuple[frozenset[str], frozenset[str]]:
            on_sample = self._differing(version, sample if version.is_far_fetched else [])
            return self._differing(version, list(examples.values())), on_sample

        results = self.context.runner.in_parallel(differing, [version for version, _ in shown])
        # A table of constants that no fixture reaches is a wide gap, though each entry seldom matters.
        by_line: dict[object, set[str]] = defaultdict(set)
        for (version, _), (_, on_sample) in zip(shown, results, strict=True):
            by_line[version.line] |= on_sample
        return [
            Survivor(
                version,
                witness,
                caught_on | {witness.call.key},
                version.is_far_fetched and len(by_line[version.line]) < _OFTEN * len(sample),
            )
            for (version, witness), (caught_on, _) in zip(shown, results, strict=True)
        ]

    def _sample(self) -> list[tuple[Call, Value]]:
        """Inputs of all sizes that are like the fixtures, each with the reference's answer."""
        assert self.reference
        calls = list(filter(self.context.inputs.is_like_fixtures, self.context.inputs.calls))
        calls = calls[:: len(calls) // _SAMPLE + 1]
        answered = zip(calls, self.reference.answers(calls), strict=True)
        return [(call, answer.value) for call, answer in answered if not answer.fault]

    def _differing(self, version: WrongVersion, examples: Sequence[tuple[Call, Value]]) -> frozenset[str]:
        answers = version.solver.answers([call for call, _ in examples])
        return frozenset(
            call.key
            for (call, right), answer in zip(examples, answers, strict=True)
            if differs(self.context.runner, version.solver, answer, right)
        )
