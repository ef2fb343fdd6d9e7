"""What really happened when a case's stages ran."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from fmgui.model.case import Case, Observation, Stage
from fmgui.model.fixture import Call
from fmgui.model.values import Value, identity


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    TIMEOUT = "timeout"
    LIMIT = "limit"
    NOT_RUN = "not_run"


class Replay(StrEnum):
    SAME = "same"
    DIFFERS = "differs"
    UNRECORDED = "unrecorded"


@dataclass(frozen=True)
class Fault:
    """Why there is no answer."""

    outcome: Outcome  # ERROR, TIMEOUT, LIMIT or NOT_RUN
    message: str  # one line
    traceback: str = ""
    line: int | None = None  # in the stage's text

    def describe(self) -> str:
        return f"{self.message} (line {self.line})" if self.line else self.message


@dataclass(frozen=True)
class Answer:
    """What one direct call of the entry function gave."""

    value: Value = None
    fault: Fault | None = None


@dataclass(frozen=True)
class InTest:
    """Where in a project's test a check was made."""

    test: str  # pytest's node id, from the project's top
    place: str = ""  # tells it from the test's other checks, and is the same in every stage
    call_number: int | None = None  # among the calls that the test makes into the module, from 0
    indirect: bool = False  # the test reached the function only through other code
    assertion: str = ""  # the source of the assertion that judged it
    failure: str = ""  # what pytest says of it, where it failed


@dataclass(frozen=True)
class Check:
    label: str
    variant: int | None  # None for a fixture that is not the case's own
    call: Call | None  # None where it could not be captured
    expected: Value
    actual: Value
    outcome: Outcome
    fault: Fault | None = None
    differs_from: Observation | None = None  # the recorded observation, only where this result is not it
    group: str = ""
    in_test: InTest | None = None

    @property
    def missed(self) -> bool:
        """A test that pytest skips is neither passed nor missed."""
        return self.outcome is not Outcome.PASSED and not (self.in_test and self.outcome is Outcome.NOT_RUN)

    @cached_property
    def key(self) -> tuple[str, str, str]:
        """Labels repeat, so a fixture is its label, arguments and expected value together."""
        return self.label, self.call.key if self.call else "", identity(self.expected)


def outcomes_of(checks: Iterable[Check]) -> dict[str, Outcome]:
    """Of each test that the checks are from: passed, failed or not run."""
    outcomes: dict[str, Outcome] = {}
    for check in checks:
        if check.in_test and outcomes.get(check.in_test.test) is not Outcome.FAILED:
            outcomes[check.in_test.test] = Outcome.FAILED if check.missed else check.outcome
    return outcomes


@dataclass(frozen=True)
class StageRun:
    """One stage on one variant, or (variant None) on added fixtures."""

    stage: Stage
    variant: int | None
    outcome: Outcome
    checks: tuple[Check, ...] = ()
    replay: Replay = Replay.UNRECORDED
    replay_note: str = ""  # what differs, and a possible cause
    fault: Fault | None = None  # of the program as a whole
    stdout: str = ""
    stderr: str = ""
    exit_code: int | None = None
    notes: tuple[str, ...] = ()  # sentences on the tests that could not run here, and on calls left unlisted


@dataclass(frozen=True)
class Verdict:
    holds: bool
    reasons: tuple[str, ...] = ()  # why not, a sentence each
    variants: tuple[int, ...] = ()  # those that it rests on

    def scope(self, case: Case) -> str:
        """Such as "variant 1 of 5". Empty where it rests on all the case's variants."""
        if len(self.variants) in (0, len(case.all_variants)):
            return ""
        return f"variant {', '.join(map(str, self.variants))} of {len(case.all_variants)}"


@dataclass(frozen=True)
class CaseRun:
    case: Case
    runs: tuple[StageRun, ...]
    verdict: Verdict
    python: str  # version of the interpreter that ran the stages

    def of(self, stage: Stage) -> tuple[StageRun, ...]:
        return tuple(run for run in self.runs if run.stage is stage)

    def without_nearby_repair(self) -> "CaseRun":
        """That is only for explaining: an audit or a search must come out the same with it and without."""
        case = replace(self.case, nearby_repair=None)
        return replace(self, case=case, runs=tuple(run for run in self.runs if run.stage in case.runnable))
