"""Runs a project's tests on one version of its module, and gives the run of a stage.

1. A child runs the whole suite as pytest would. That is the verdict.
2. If a test kills the child, another takes up the tests that are left.
3. A test that stopped at a failure is run once more, going on past it, for the inputs that it had left.
"""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from fmgui.model.case import Case, Stage
from fmgui.model.project import Project
from fmgui.model.prose import counted, first_few
from fmgui.model.run import Answer, Check, Fault, Outcome, StageRun, outcomes_of
from fmgui.model.values import is_stated
from fmgui.running.cancel import CancelToken
from fmgui.running.direct import parse_trace
from fmgui.running.jobs import ChildJob, ChildResult, as_fault
from fmgui.running.pool import Pool
from fmgui.running.project.checks import ObservedTest
from fmgui.running.project.jobs import project_job
from fmgui.running.project.obstacles import CANNOT_RUN, in_words

_TIMEOUTS = 100  # that one child may last in all
_MOST_CHILDREN = 100
_MOST_CHILDREN_GOING_ON = 12
_NO_TESTS = 5  # pytest's exit status


@dataclass
class SuiteResult:
    """What pytest made of the tests, and what was seen on the way."""

    tests: dict[str, ObservedTest] = field(default_factory=dict)
    uncollected: list[Check] = field(default_factory=list)  # of the files whose tests could not be listed
    fault: Fault | None = None  # of the run as a whole
    was_imported: bool = False  # the module under study
    opened: set[str] = field(default_factory=set)  # of the project's files
    stdout: str = ""
    stderr: str = ""

    @property
    def checks(self) -> list[Check]:
        return [check for test in self.tests.values() for check in test.checks]

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """Of each test: passed, failed or not run."""
        return outcomes_of(self.checks)

    @property
    def notes(self) -> list[str]:
        blocked: dict[str, list[str]] = {}
        for check in self.checks:
            if check.fault and check.fault.message.startswith(CANNOT_RUN):
                blocked.setdefault(check.fault.message, []).append(check.group)
        notes = [f"{first_few(tests, 2)} {why}" for why, tests in blocked.items()]
        if unlisted := [name for name, test in self.tests.items() if test.has_unlisted]:
            notes.append(
                f"Only the first calls of {first_few(unlisted, 2)} are listed, since there are so many."
            )
        return notes


def run_stage(pool: Pool, case: Case, stage: Stage, token: CancelToken | None, hash_seed: int) -> StageRun:
    assert case.project
    result = run_suite(pool, case.project, case.lineup[stage].text, case.entry, token, hash_seed)
    checks, fault = result.checks, result.fault
    missed = [check for check in checks if check.missed]
    outcomes = [*(each.outcome for each in (fault, *missed) if each and each.outcome is not Outcome.FAILED)]
    outcome = next(iter(outcomes), Outcome.FAILED if missed else Outcome.PASSED)
    run = StageRun(stage, case.variant, outcome, tuple(checks), fault=fault, notes=tuple(result.notes))
    return replace(run, stdout=result.stdout, stderr=result.stderr)


def run_suite(
    pool: Pool,
    project: Project,
    text: str,
    entry: str,
    token: CancelToken | None,
    hash_seed: int = 0,
    *,
    go_on: bool = True,
) -> SuiteResult:
    """Without `go_on`, there is only the verdict: no test is taken past its first failure."""
    job = project_job("suite", project, text, entry, _TIMEOUTS)
    result = SuiteResult()
    for _ in range(_MOST_CHILDREN):
        child = pool.run(job.asking(skip=list(result.tests)), token, hash_seed)
        result.stdout = (result.stdout + child.stdout)[: pool.settings.output_bytes]
        result.stderr = (result.stderr + child.stderr)[: pool.settings.output_bytes]
        if not _read(child, result):
            break
    else:
        result.fault = Fault(
            Outcome.ERROR, f"{counted(_MOST_CHILDREN, 'test')} hung or crashed, so the rest were not run"
        )
    result.fault = result.fault or _why_none_ran(result)
    if go_on:
        _go_on(pool, job, result, token, hash_seed)
    return result


def _read(child: ChildResult, result: SuiteResult) -> bool:
    """Adds a child's report to `result`, and says whether it died in a test and so left others to run."""
    test: ObservedTest | None = None
    is_collecting = False
    for message in child.messages:
        match message:
            case ["begin" | "collecting" as word, str(name)]:
                test, is_collecting = ObservedTest(name, 1), word == "collecting"
            case ["end", str(outcome), fault, str(why_skipped), obstacle] if test:
                if why := in_words(obstacle) or (outcome == "skipped" and why_skipped):
                    test.end_without_running(why)
                else:
                    test.end(outcome, as_fault(fault) if fault else None)
                if is_collecting and outcome == "failed" and test.test not in result.tests:
                    result.uncollected += test.checks
                result.tests[test.test], test = test, None
            case ["done", int(status)]:
                if status not in (0, 1, _NO_TESTS) and not result.uncollected:
                    result.fault = Fault(Outcome.ERROR, _complaint(child, status))
                return False
            case ["opened", list(opened), bool(was_imported)]:
                result.was_imported |= was_imported
                result.opened.update(path for path in opened if isinstance(path, str))
            case _ if test:
                test.take(message)
    if test is None or is_collecting:
        result.fault = child.cause
        return False
    test.end_with_child(child.cause)
    result.tests[test.test] = test
    result.was_imported |= test.fatal_call is not None
    return True


def _complaint(child: ChildResult, status: int) -> str:
    lines = [line.strip() for line in (child.stdout + child.stderr).splitlines() if line.strip()]
    errors = [line for line in lines if re.search(r"(?i)error:|^INTERNALERROR|^!+ ", line)]
    said = re.sub(r".*(error: |INTERNALERROR> )", "", [f"status {status}", *lines, *errors][-1], flags=re.I)
    lacks_plugin = re.search("unrecognized arguments|required plugins|Unknown config option", said)
    advice = ". The interpreter may lack a plugin of pytest's: choose one that has it" if lacks_plugin else ""
    return f"pytest stopped: {said[:300]}{advice}"


def _why_none_ran(result: SuiteResult) -> Fault | None:
    if any(
        check.outcome is not Outcome.NOT_RUN for check in result.checks if check not in result.uncollected
    ):
        return None
    faults = [(check.group, check.fault) for check in (*result.uncollected, *result.checks) if check.fault]
    if not faults:
        return Fault(Outcome.ERROR, "pytest finds no test")
    name, fault = faults[0]
    if fault.outcome is not Outcome.NOT_RUN:
        return fault
    is_blocked = fault.message.startswith(CANNOT_RUN)
    return Fault(Outcome.ERROR, f"{name} {fault.message}" if is_blocked else "pytest skips every test")


def _go_on(pool: Pool, job: ChildJob, result: SuiteResult, token: CancelToken | None, hash_seed: int) -> None:
    """Adds the checks that follow each failure."""
    waiting = {name: test for name, test in result.tests.items() if test.has_more}
    fatal = {name: [test.fatal_call] for name, test in waiting.items() if test.fatal_call is not None}
    for _ in range(_MOST_CHILDREN_GOING_ON):
        if not waiting:
            return
        again = SuiteResult()
        child = pool.run(job.asking(only=list(waiting), go_on=list(waiting), fatal=fatal), token, hash_seed)
        died = _read(child, again)
        result.opened |= again.opened
        for name, test in again.tests.items():
            if first := waiting.get(name):
                first.checks = _joined(first.checks, test.checks)
                if test.fatal_call is None:
                    del waiting[name]
                else:
                    fatal.setdefault(name, []).append(test.fatal_call)
        if not died:
            return


def _joined(first: list[Check], again: list[Check]) -> list[Check]:
    """The first run's checks, with those that only the second reached if it failed in the same places."""

    def place(check: Check) -> str:
        return check.in_test.place if check.in_test else ""

    later = {place(check): check for check in again if check.call}
    if not all(
        place(check) in later and later[place(check)].missed for check in first if check.missed and check.call
    ):
        return first
    joined = []
    for check in first:
        other = later.pop(place(check), check)
        joined.append(check if check.missed or is_stated(check.expected) else other)
    return [*joined, *later.values()]


def trace_in_test(
    pool: Pool,
    case: Case,
    stage: Stage,
    check: Check,
    token: CancelToken | None,
    *,
    from_start: bool,
    alone: bool,
) -> tuple[Answer, dict[str, Any]]:
    """See `Runner.trace_in_test`."""
    assert case.project and check.in_test and check.call
    test, number = check.in_test.test, check.in_test.call_number
    job = project_job("suite", case.project, case.lineup[stage].text, case.entry, _TIMEOUTS).asking(
        only=[test] if alone else None,
        go_on=[test],
        trace=(test, number, from_start, pool.settings.timeout / 2, check.call.function),
    )
    child = pool.run(job, token)
    answer, is_in_test = Answer(fault=Fault(Outcome.LIMIT, "stopped at the end of its trace")), False
    for message in child.messages:
        match message:
            case ["begin", name]:
                is_in_test = name == test
            case ["answer", called, value] if is_in_test and called == number:
                answer = Answer(value)
            case ["raised", called, data] if is_in_test and called == number:
                answer = Answer(fault=as_fault(data))
            case ["trace", str(text)]:
                return answer, parse_trace(text)
    return Answer(fault=child.cause), {}
