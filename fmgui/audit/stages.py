"""Calls a stage's entry function without its harness, once that is shown to give the harness's results."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fmgui.audit.solvers import AuditRunner, CachedSolver, ProgramSolver
from fmgui.casefiles import study_lines
from fmgui.compare.grid import Row
from fmgui.model.case import Case, Origin, Stage
from fmgui.model.fixture import Call, Comparison
from fmgui.model.prose import first_few
from fmgui.model.run import Answer, Check, Outcome
from fmgui.model.values import Value, identity, is_stated

# A harness may report through JSON, which makes lists of tuples.
_AS_REPORTED = Comparison(sequences_alike=True)
_Captured = tuple[str, Call, Check]


@dataclass(frozen=True)
class AuditBudget:
    """How much the audit tries. Costly code gets fewer inputs and mutants."""

    steps: int  # executed lines for one call
    inputs: int
    mutants: int

    @property
    def generous_steps(self) -> int:
        """For code that has not been timed on the fixtures, such as a mutant."""
        return 10 * self.steps


# A stage gets the first with which it answers its fixtures.
BUDGETS = (
    AuditBudget(5_000, 600, 300),
    AuditBudget(50_000, 300, 150),
    AuditBudget(500_000, 60, 40),
    AuditBudget(5_000_000, 20, 10),
)


class NotCallable(Exception):
    """Says why direct calls cannot stand for a stage's checks."""


@dataclass(frozen=True)
class CalledFixture:
    """A fixture, with what a direct call of one stage gives for it."""

    label: str  # unique in the case
    call: Call
    expected: Value
    answer: Answer
    passed: bool

    @property
    def expects_exception(self) -> bool:
        """The harness caught an exception, so the expected value is its own and not the entry function's."""
        return self.passed and self.answer.fault is not None


class CallableStage:
    """One stage of a case, which can be called on any input. Raises NotCallable."""

    def __init__(self, runner: AuditRunner, case: Case, stage: Stage, rows: Sequence[Row]) -> None:
        self.stage = stage
        self.origin = case.lineup[stage].origin
        self.title = title_of(case, stage)
        self.lines = study_lines(case, stage)
        self.missed = sum(stage in row.missed_by or stage not in row.checks for row in rows)
        if not any(stage in row.checks for row in rows):
            raise NotCallable(f"{self.title} reports no check")
        if case.project:
            self._take_from_tests(runner, case, rows)
            return
        if not (captured := _captured(rows, stage)):
            raise NotCallable("no fixture's input could be captured")
        source = case.lineup[stage]
        # Leaving out the harness, with its long line of fixtures, halves the cost of a mutant.
        bare = "\n".join(source.text.split("\n")[: self.lines.stop - 1]) + "\n"
        catches = bool(re.search(r"\b(except|suppress)\b", source.program[len(bare) :]))
        for text in (bare, source.program):
            self.program = ProgramSolver(runner, case.stage_name(stage), text, case.entry, 0)
            self.budget, answers = _answer_within_budget(self.program, captured)
            pairs = list(zip(captured, answers, strict=True))
            altered = [name for (name, _, check), answer in pairs if not _reproduces(answer, check, catches)]
            if not altered:
                break
        else:
            raise NotCallable(
                f"calling `{case.entry}` of {self.title} directly does not give what its harness "
                f"reports for {first_few(altered, 2)}"
            )
        self.solver = CachedSolver(self.program)
        self.fixtures = [
            CalledFixture(label, call, check.expected, answer, check.outcome is Outcome.PASSED)
            for (label, call, check), answer in pairs
        ]

    def _take_from_tests(self, runner: AuditRunner, case: Case, rows: Sequence[Row]) -> None:
        """The tests themselves judge a project's versions, so a call that needs its test is only left out."""
        checks = [row.checks[self.stage] for row in rows if self.stage in row.checks]
        self.missed = len({check.group for check in checks if check.missed})
        ended = (check for check in checks if not (check.fault and check.outcome is not Outcome.ERROR))
        captured = [
            (check.label, check.call, check) for check in ended if check.call and not check.call.locked
        ]
        text = case.lineup[self.stage].text
        self.program = ProgramSolver(runner, case.stage_name(self.stage), text, case.entry, 0)
        self.budget, answers = _answer_within_budget(self.program, captured)
        self.budget = replace(self.budget, inputs=self.budget.inputs // 2, mutants=self.budget.mutants // 2)
        self.solver = CachedSolver(self.program)
        self.fixtures = [
            CalledFixture(label, call, check.expected, answer, not check.missed)
            for (label, call, check), answer in zip(captured, answers, strict=True)
            if is_stated(check.expected) and _reproduces(answer, check, harness_catches=False)
        ]

    def refuses(self, answer: Answer) -> bool:
        """Whether the code raised on purpose, which is its way to say that an input is not for it."""
        line = answer.fault.line if answer.fault else None
        text = self.program.text.split("\n")[line - 1 : line] if line else []
        return any(re.search(r"\b(raise|assert)\b", code) for code in text)


def title_of(case: Case, stage: Stage) -> str:
    """A stage as the subject of a sentence."""
    if case.lineup[stage].is_ours:
        return "the local repair" if case.lineup[stage].origin is Origin.LOCAL else "the suggested repair"
    return "the published repair" if stage is Stage.FIXED else f"`{stage.value}`"


def _captured(rows: Sequence[Row], stage: Stage) -> list[_Captured]:
    """Smallest input first. Those that hung or crashed the stage are not run again."""
    labels = Counter(row.label for row in rows)
    seen: Counter[str] = Counter()
    captured = []
    for row in rows:
        name = row.label if labels[row.label] == 1 else f"{row.label} (N={row.variants[0]})"
        seen[name] += 1
        check = row.checks.get(stage)
        if row.call and check and check.outcome in (Outcome.PASSED, Outcome.FAILED, Outcome.ERROR):
            captured.append((name if seen[name] == 1 else f"{name} [{seen[name]}]", row.call, check))
    return sorted(captured, key=lambda fixture: len(fixture[1].key))


def _answer_within_budget(
    program: ProgramSolver, captured: list[_Captured]
) -> tuple[AuditBudget, list[Answer]]:
    """Raises the steps of `program` until it answers all that its harness got an answer for."""
    for budget in BUDGETS:
        program.steps = budget.steps
        answers = program.answers([call for _, call, _ in captured])
        overran = (answer.fault and answer.fault.outcome is Outcome.LIMIT for answer in answers)
        if not any(over and not check.fault for over, (*_, check) in zip(overran, captured, strict=True)):
            break
    return budget, answers


def _reproduces(answer: Answer, check: Check, harness_catches: bool) -> bool:
    if answer.fault:
        # A NameError may only mean that the call needs something that the harness defines.
        caught = harness_catches and not answer.fault.message.startswith("NameError")
        return answer.fault.outcome is Outcome.ERROR and (check.fault is not None or caught)
    same = identity(answer.value) == identity(check.actual)
    return not check.fault and (same or _AS_REPORTED.matches(answer.value, check.actual))
