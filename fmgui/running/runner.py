"""The Runner, and the path from a case to the run of one of its stages.

`Runner.run_stage` has the steps, in order:

1. `programs.stage_job` picks the variant, and makes a job of the program.
2. `Pool.run` waits for a worker, whose fresh child runs the job. `supervise.py` enforces the timeout.
3. `ObservedCalls` reads the checks that the program printed, and the inputs that the child captured.
4. If the program died, `_salvage` runs it again around the calls that killed it.
5. `replayed` holds the result against the recorded one.

A case made from a project has pytest in the place of a harness: see `project/suite.py`.

`verify.py` does that for every stage, and `verdict.judge` says whether the case holds.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, replace
from typing import Any, Self

from fmgui.model.case import CASE_STAGES, Case, Stage
from fmgui.model.fixture import Call, Comparison, Fixture
from fmgui.model.project import Project
from fmgui.model.run import Answer, Check, Fault, Outcome, StageRun, outcomes_of
from fmgui.model.values import Value
from fmgui.running.cancel import CancelToken
from fmgui.running.direct import call_all, matches
from fmgui.running.jobs import ChildJob, ChildResult, RunSettings
from fmgui.running.observed import ObservedCalls
from fmgui.running.pool import Pool
from fmgui.running.programs import stage_job, whole_program_job
from fmgui.running.project import suite
from fmgui.running.project.jobs import project_job
from fmgui.running.protections import Protections
from fmgui.running.replay import replayed

# A stage that dies is run again at most this often, so that its time stays in proportion to its checks.
_MAX_RERUNS = 100
_SCREENING_TIMEOUTS = 60
_DEFAULTS = RunSettings()
_EQUALITY = Comparison()


class Runner:
    """Runs case code, always in a child process.

    It is safe to share between threads. Its methods block, and raise only Cancelled or RunnerError: whatever
    case code does is a result.
    """

    def __init__(self, settings: RunSettings = _DEFAULTS) -> None:
        self._pool = Pool(settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancels what is running, and returns when no process is left."""
        self._pool.close()

    @property
    def settings(self) -> RunSettings:
        return self._pool.settings

    def configure(self, settings: RunSettings) -> None:
        """Jobs that have started finish under the settings that they started with."""
        self._pool.configure(settings)

    def protections(self) -> Protections:
        """What case code is kept from doing here. The first call runs the self-test."""
        return self._pool.system(self.settings.python)[1]

    def python_version(self, project: Project | None = None) -> str:
        """Of the interpreter that runs case code, or a project's tests."""
        return self._pool.interpreter_for(project).version

    def warm_up(self, token: CancelToken) -> None:
        """Starts a worker for each stage, so that the first case need not wait for them."""
        self._pool.warm_up(len(CASE_STAGES), whole_program_job("", "solve"), token)

    def run_stage(
        self,
        case: Case,
        stage: Stage,
        variant: int,
        token: CancelToken | None = None,
        *,
        hash_seed: int = 0,
        steps: int | None = None,
    ) -> StageRun:
        """Runs a stage's whole program, harness and all. `steps` is a budget of lines for each call."""
        if stage not in case.runnable:
            return StageRun(stage, variant, Outcome.NOT_RUN)
        if case.project:
            return suite.run_stage(self._pool, case, stage, token, hash_seed)
        job = stage_job(case, stage, variant).asking(steps=steps)

        def run_child(skip: list[int], catch: list[str]) -> ObservedCalls:
            return ObservedCalls(
                self._pool.run(job.asking(skip=skip, catch=catch), token, hash_seed), variant
            )

        first = run_child([], [])
        if first.printed is None:
            checks, fault = _salvage(first, run_child)
        else:
            checks, fault = first.printed_checks(), _fault_after_printing(first)
        run = StageRun(
            stage,
            variant,
            fault.outcome if fault else _outcome(checks),
            _with_groups(checks, case),
            fault=fault,
            stdout=first.child.stdout,
            stderr=first.child.stderr,
            exit_code=first.child.status,
        )
        recording = case.lineup[stage].recording
        if recording is None or variant != case.variant:
            return run
        return replayed(run, first.printed, recording, case.recorded_python, self.python_version())

    def run_tests(
        self, project: Project, text: str, entry: str, token: CancelToken | None = None, *, go_on: bool = True
    ) -> suite.SuiteResult:
        """Runs a project's tests with `text` as its module. `go_on` takes each past its first failure."""
        return suite.run_suite(self._pool, project, text, entry, token, go_on=go_on)

    def screen(
        self,
        case: Case,
        text: str,
        checks: Sequence[Check],
        request: Mapping[str, Any],
        token: CancelToken | None,
    ) -> ChildResult:
        """Runs `fmgui.worker.project.screening` on versions of the module `text`, whose run gave `checks`."""
        outcomes = outcomes_of(checks).items()
        tests = {
            test: outcome is Outcome.PASSED for test, outcome in outcomes if outcome is not Outcome.NOT_RUN
        }
        more: dict[str, Any] = {"text": text, "entry": case.entry, "comparison": astuple(case.comparison)}
        more |= {"tests": tests, "timeout": self.settings.timeout}
        return self.run_job(
            "screening", {**request, **more}, token, turns=_SCREENING_TIMEOUTS, project=case.project
        )

    def run_fixtures(
        self, case: Case, stage: Stage, fixtures: Sequence[Fixture], token: CancelToken | None = None
    ) -> StageRun:
        """Checks a stage on fixtures that its harness does not have, by calling its entry function."""
        if not fixtures or stage not in case.runnable:
            return StageRun(stage, None, Outcome.NOT_RUN)
        calls = [fixture.call for fixture in fixtures]
        text = case.lineup[stage].text
        batch = call_all(self._pool, text, case.entry, calls, token, case.comparison, project=case.project)
        checks = [_check(*pair, case.comparison) for pair in zip(fixtures, batch.answers, strict=True)]
        fault = None if batch.loaded else batch.answers[-1].fault
        return StageRun(
            stage,
            None,
            _outcome(checks),
            tuple(checks),
            fault=fault,
            stdout=batch.stdout,
            stderr=batch.stderr,
        )

    def call(
        self,
        program: str,
        entry: str,
        calls: Sequence[Call],
        token: CancelToken | None = None,
        *,
        comparison: Comparison = _EQUALITY,
        steps: int | None = None,
        expected: Sequence[Value] | None = None,
        project: Project | None = None,
    ) -> list[Answer]:
        """Calls the entry function on each input, without the harness.

        `steps` is a budget of lines for each call. With `expected`, the first miss is the last answer.
        With a `project`, `program` is its module, and each call may name another function of that.
        """
        return call_all(
            self._pool,
            program,
            entry,
            calls,
            token,
            comparison,
            steps=steps,
            expected=expected,
            project=project,
        ).answers

    def trace(
        self,
        program: str,
        entry: str,
        call: Call,
        token: CancelToken | None = None,
        *,
        comparison: Comparison = _EQUALITY,
        earlier: Sequence[Call] = (),
        project: Project | None = None,
    ) -> tuple[Answer, dict[str, Any]]:
        """The answer, and the recorder's export: empty if the child did not live to send it.

        The call ends where its trace is cut, at half the timeout at the latest, so that a hang is traced too.
        The `earlier` calls are made first, in the same process, and are not traced.
        """
        seconds = self.settings.timeout / 2
        batch = call_all(
            self._pool,
            program,
            entry,
            [*earlier, call],
            token,
            comparison,
            trace_seconds=seconds,
            project=project,
        )
        return batch.answers[-1], batch.trace

    def trace_in_test(
        self,
        case: Case,
        stage: Stage,
        check: Check,
        token: CancelToken | None = None,
        *,
        from_start: bool = False,
        alone: bool = True,
    ) -> tuple[Answer, dict[str, Any]]:
        """Like `trace`, but the call is made by running its test again: `alone`, or after those before it.

        With `from_start`, the test's earlier calls into the module are traced too.
        """
        return suite.trace_in_test(self._pool, case, stage, check, token, from_start=from_start, alone=alone)

    def run_job(
        self,
        name: str,
        request: Mapping[str, Any],
        token: CancelToken | None = None,
        *,
        turns: int = 1,
        project: Project | None = None,
    ) -> ChildResult:
        """Runs one of `fmgui.worker.child.JOBS` in a fresh child, and gives the messages that it sent.

        `request` holds only what `marshal` can write; its "text" is the program that tracebacks quote.
        Each message restarts the timeout, and the job may take `turns` timeouts in all.
        """
        if project:
            job = project_job(name, project, request["text"], request["entry"], turns)
            return self._pool.run(replace(job, request={**request, **job.request}), token)
        return self._pool.run(ChildJob(name, dict(request), turns=turns), token)


def _fault_after_printing(seen: ObservedCalls) -> Fault | None:
    """What is wrong with a program as a whole, though it printed its observations."""
    if seen.ended_badly:
        return seen.child.cause
    if not seen.printed:
        return Fault(Outcome.ERROR, "the program reported no checks")
    if seen.child.status and all(observation.passed for observation in seen.printed):
        return Fault(Outcome.ERROR, f"every check passed, yet the exit status is {seen.child.status}")
    return None


def _salvage(
    seen: ObservedCalls, run_child: Callable[[list[int], list[str]], ObservedCalls]
) -> tuple[list[Check], Fault | None]:
    """Gets the results of the other checks of a program that died on one.

    Each new run catches the kind of exception, or skips the call, that ended the run before it. The program
    as a whole has a fault unless it then gets to its end, with each such call blamed on a check.
    """
    first_cause = _cause_of_death(seen)
    skipped: dict[int, Fault] = {}
    catch: list[str] = []
    finished = False
    for _ in range(_MAX_RERUNS):
        skip = dict(skipped)
        if seen.exception_kind and seen.exception_kind not in catch and not seen.child.stopped:
            catch.append(seen.exception_kind)
        elif seen.pending is not None and seen.pending not in skip and seen.pending not in seen.faults:
            skip[seen.pending] = seen.child.cause
        else:
            break
        again = run_child(list(skip), catch)
        if again.progress <= seen.progress:
            break  # so the call was not at fault
        seen, skipped = again, skip
        # It cannot always print its observations, since a stand-in result is no JSON.
        if finished := seen.printing or seen.printed is not None:
            break
    checks = seen.checks(skipped)
    faults = {*skipped.values(), *seen.faults.values()}
    if not finished:
        return checks, _cause_of_death(seen) if faults else first_cause
    return checks, None if faults <= {check.fault for check in checks} else first_cause


def _cause_of_death(seen: ObservedCalls) -> Fault:
    if seen.ended_badly or seen.pending is not None:
        return seen.child.cause
    return Fault(Outcome.ERROR, f"the program printed no line of checks (exit status {seen.child.status})")


def _outcome(checks: list[Check]) -> Outcome:
    for check in checks:
        if check.fault:
            return check.outcome
    return Outcome.PASSED if all(check.outcome is Outcome.PASSED for check in checks) else Outcome.FAILED


def _with_groups(checks: list[Check], case: Case) -> tuple[Check, ...]:
    """A case folder knows its fixtures' groups. Labels repeat, so the input decides among them."""
    if not any(fixture.group for fixture in case.fixtures):
        return tuple(checks)
    groups: dict[str, dict[str, str]] = {}
    for fixture in case.fixtures:
        groups.setdefault(fixture.label, {}).setdefault(fixture.call.key, fixture.group)

    def group_of(check: Check) -> str:
        by_input = groups.get(check.label, {})
        if len(set(by_input.values())) == 1:
            return next(iter(by_input.values()))
        return by_input.get(check.call.key, "") if check.call else ""

    return tuple(replace(check, group=group_of(check)) for check in checks)


def _check(fixture: Fixture, answer: Answer, comparison: Comparison) -> Check:
    if answer.fault:
        outcome = answer.fault.outcome
    else:
        outcome = Outcome.PASSED if matches(comparison, answer, fixture.expected) else Outcome.FAILED
    label, call, expected = fixture.label, fixture.call, fixture.expected
    return Check(label, None, call, expected, answer.value, outcome, answer.fault, group=fixture.group)
