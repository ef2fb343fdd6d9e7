"""Findings in the stages' own results: those of the first run, and of running them again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from fmgui.audit.solvers import AuditRunner
from fmgui.audit.stages import title_of
from fmgui.casefiles import study_lines
from fmgui.compare.grid import Row
from fmgui.model.case import Case, Origin, Stage
from fmgui.model.findings import WITHHELD, Finding, Severity, Witness
from fmgui.model.prose import as_sentence, counted, first_few
from fmgui.model.run import Answer, CaseRun, Check, Outcome, StageRun, outcomes_of
from fmgui.model.values import identity

_HASH_SEEDS = (0, 1, 2, 3)  # the first run had the first
_OUT_OF_RESOURCES = (Outcome.TIMEOUT, Outcome.LIMIT)


def read_grid(run: CaseRun, rows: Sequence[Row]) -> Iterator[Finding | str]:
    """What can be told with nothing more to run. A string says what was not checked."""
    case = run.case
    if case.sources[Stage.FIXED].origin is Origin.WITHHELD:
        yield WITHHELD
    for stage in case.runnable:
        if not any(stage in row.checks for row in rows):
            yield f"Anything of {title_of(case, stage)}: it reports no check."
    yield from _differing_fixtures(run)


def _answer_of(check: Check) -> Answer:
    return Answer(check.actual, check.fault)


def witness_of(case: Case, checks: Iterable[tuple[Stage, Check]]) -> Witness | None:
    answers = {case.stage_name(stage): check for stage, check in checks}
    first = next((check for check in answers.values() if check.call), None)
    if first is None or first.call is None:
        return None
    return Witness(first.call, first.expected, {name: _answer_of(check) for name, check in answers.items()})


def _differing_fixtures(run: CaseRun) -> Iterator[Finding | str]:
    """At most one finding, or else a sentence on what could not be compared."""
    case = run.case
    published = [stage for stage in case.runnable if case.lineup[stage].origin is Origin.PUBLISHED]
    harness = {stage: _harness(case, stage) for stage in published}
    runs = [done for done in run.runs if done.stage in harness]
    cut_short = False
    for one, other in combinations(runs, 2):
        # One harness gives different inputs or expected values only by deriving them from solve's answers.
        if one.variant != other.variant or harness[one.stage] == harness[other.stage]:
            continue
        if not (_is_whole(one) and _is_whole(other)):
            cut_short = True
        elif finding := _unshared(case, one, other) or _unshared(case, other, one):
            yield finding
            return
    if cut_short:
        yield "Whether the stages share their fixtures: a stage did not finish them."


def _harness(case: Case, stage: Stage) -> list[str]:
    studied = study_lines(case, stage)
    lines = enumerate(case.lineup[stage].program.split("\n"), 1)
    return [line.strip() for number, line in lines if number not in studied and line.strip()]


def _is_whole(run: StageRun) -> bool:
    return bool(run.checks) and not run.fault and not any(check.fault for check in run.checks)


def _unshared(case: Case, one: StageRun, other: StageRun) -> Finding | None:
    uncaptured = {check.label for check in (*one.checks, *other.checks) if check.call is None}

    def key(check: Check) -> tuple[str, ...]:
        label, call, expected = check.key
        return label, "" if label in uncaptured else call, expected

    surplus = Counter(map(key, one.checks)) - Counter(map(key, other.checks))
    extra = [check for check in one.checks if key(check) in surplus]
    if not extra:
        return None
    message = (
        f"In variant {one.variant}, `{one.stage}` has {counted(surplus.total(), 'fixture')} that "
        f"`{other.stage}` lacks, or has with another input or expected value: "
        f"{first_few([check.label for check in extra])}."
    )
    return Finding("fixtures-differ", Severity.ERROR, message, witness_of(case, [(one.stage, extra[0])]))


def unsteady_results(runner: AuditRunner, run: CaseRun) -> Iterator[Finding | str]:
    """Runs the stages again, with the same hash seed and with others, to see whether results change."""
    case = run.case
    runs = [done for done in run.runs if done.checks and _is_comparable(done)]
    # A candidate is our own guess, so its faults are not the case's.
    runs = [done for done in runs if case.lineup[done.stage].origin is not Origin.CANDIDATE]

    def repeat(seed: int) -> list[StageRun]:
        # One seed a thread, since each needs a worker started for it.
        stages = ((done.stage, done.variant or case.variant) for done in runs)
        return [runner.runner.run_stage(case, *stage, runner.token, hash_seed=seed) for stage in stages]

    findings: dict[str, Finding] = {}
    for seed, repeated in zip(_HASH_SEEDS, runner.in_parallel(repeat, _HASH_SEEDS), strict=True):
        for first, second in zip(runs, repeated, strict=True):
            who = title_of(case, first.stage)
            if (
                who not in findings
                and _is_comparable(second)
                and (found := _change(who, first, second, seed))
            ):
                findings[who] = found
    if findings:
        lead, *others = findings.values()
        also = f" So do those of {' and '.join(list(findings)[1:])}." if others else ""
        yield Finding(lead.code, lead.severity, lead.message + also, lead.witness, tuple(others))
    if slow := list(
        dict.fromkeys(title_of(case, done.stage) for done in run.runs if not _is_comparable(done))
    ):
        yield f"Whether results repeat, where {' and '.join(slow)} ran out of time or memory."


def _is_comparable(run: StageRun) -> bool:
    """Where a limit strikes depends on the machine's load, not on the code alone."""
    outcomes = (run.outcome, *(check.outcome for check in run.checks))
    return not any(outcome in _OUT_OF_RESOURCES for outcome in outcomes)


def _result(check: Check) -> tuple[str, ...]:
    return *check.key, check.outcome, identity(check.actual)


def _change(who: str, first: StageRun, second: StageRun, seed: int) -> Finding | None:
    when = f"with the hash seed (0 against {seed})" if seed else "from one run to the next"
    # A test may allow for any order, or make up its inputs, so only its outcome has to be steady.
    if tests := outcomes_of(first.checks):
        again = outcomes_of(second.checks)
        unsteady = first_few([test for test, outcome in tests.items() if again.get(test) is not outcome])
        message = as_sentence(f"the results of {who} change {when}: {unsteady}.")
        return Finding("nondeterministic", Severity.ERROR, message) if unsteady else None
    before, after = Counter(map(_result, first.checks)), Counter(map(_result, second.checks))
    if before == after:
        return None
    changed = [
        check for check in (*first.checks, *second.checks) if before[_result(check)] != after[_result(check)]
    ]
    labels = first_few(list(dict.fromkeys(check.label for check in changed)))
    message = as_sentence(f"the results of {who} change {when}: {labels}.")
    old = changed[0]
    new = next((check for check in changed if check.key == old.key and _result(check) != _result(old)), None)
    if old.call is None or new is None:
        return Finding("nondeterministic", Severity.ERROR, message)
    answers = {"first run": _answer_of(old), f"hash seed {seed}" if seed else "second run": _answer_of(new)}
    return Finding("nondeterministic", Severity.ERROR, message, Witness(old.call, old.expected, answers))
