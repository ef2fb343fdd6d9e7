"""Whether a case holds. The window and every command ask here."""

import re
from collections.abc import Iterable, Sequence

from fmgui.model.case import Case, Integrity, Origin, Source, Stage
from fmgui.model.run import Outcome, Replay, StageRun, Verdict, outcomes_of
from fmgui.running.replay import is_recorded_crash

_LOOKUP = re.compile(r"\[ *N *(?:- *1 *)?\]")


def judge(case: Case, runs: Iterable[StageRun]) -> Verdict:
    """A case holds if its hashes and replays match, `fixed` passes, and the other stages fail a check.

    Only published stages count, and only on the case's own fixtures.
    """
    published = {stage: source for stage, source in case.sources.items() if source.origin is Origin.PUBLISHED}
    own = [run for run in runs if run.variant is not None]
    missing = missing_variants(case, own)
    recorded = any(_has_results(source) for source in published.values())
    reasons = [] if Stage.BROKEN in published else ["The case has no broken stage."]
    for stage, source in published.items():
        if source.integrity is Integrity.MISMATCH:
            reasons.append(f"The {stage} source does not match its SHA-256.")
        stage_runs = [run for run in own if run.stage is stage and run.outcome is not Outcome.NOT_RUN]
        if not stage_runs:
            reasons.append(f"The {stage} stage was not run.")
        faults_count = not recorded or bool(source.recording and is_recorded_crash(source.recording))
        variants: dict[str, list[str]] = {}
        for run in (run for run in stage_runs if run.variant not in missing):
            if run.replay is Replay.DIFFERS:
                reasons.append(f"The {stage} stage does not replay as recorded. {run.replay_note}")
            if objection := _objection(run, faults_count):
                variants.setdefault(objection, []).append(str(run.variant))
        for objection, numbers in variants.items():
            noun = "variants" if len(numbers) > 1 else "variant"
            where = f"In {noun} {', '.join(numbers)}, the" if len(stage_runs) > 1 else "The"
            reasons.append(f"{where} {stage} stage {objection}.")
    reasons += _unmended_tests(own) if Stage.FIXED in published else []
    judged = sorted({run.variant for run in own if run.variant is not None})
    return Verdict(not reasons, tuple(reasons), tuple(judged))


def missing_variants(case: Case, runs: Sequence[StageRun]) -> list[int]:
    """Those that every stage fails to find in its table. The size of a computed table is only a guess."""

    def fails_to_find(run: StageRun) -> bool:
        if run.checks or not (run.fault and run.fault.line):
            return False
        line = case.sources[run.stage].text.split("\n")[run.fault.line - 1 : run.fault.line]
        return run.fault.message.startswith(("IndexError", "KeyError")) and bool(
            _LOOKUP.search("".join(line))
        )

    published = [run for run in runs if case.lineup[run.stage].origin is Origin.PUBLISHED]
    others = {run.variant for run in published if run.variant is not None} - {case.variant}
    return sorted(others - {run.variant for run in published if not fails_to_find(run)})


def _unmended_tests(runs: list[StageRun]) -> list[str]:
    """A test that is not run counts neither way, so it cannot show that `fixed` mends anything."""
    outcomes = {run.stage: outcomes_of(run.checks) for run in runs if not run.fault}
    failing = [test for test, outcome in outcomes.get(Stage.BROKEN, {}).items() if outcome is Outcome.FAILED]
    fixed = outcomes.get(Stage.FIXED)
    if not (fixed and failing) or any(
        fixed.get(test, Outcome.NOT_RUN) is not Outcome.NOT_RUN for test in failing
    ):
        return []
    # A file that `broken` cannot even import has its tests only in `fixed`.
    if any(test.startswith(f"{file}::") for file in failing for test in fixed):
        return []
    return [f"The fixed stage runs none of the tests that broken fails, such as {failing[0]}."]


def _has_results(source: Source) -> bool:
    return bool(source.recording and (source.recording.observations or is_recorded_crash(source.recording)))


def _objection(run: StageRun, faults_count: bool) -> str:
    """Why this run keeps its case from holding, or nothing."""
    if run.fault:
        return f"did not run through: {run.fault.describe()}"
    if not run.checks:
        return "reported no checks"
    missed = [check for check in run.checks if check.missed]
    tests = list(outcomes_of(run.checks).values())
    if run.stage is Stage.FIXED and tests and missed:
        return f"fails {tests.count(Outcome.FAILED)} of its {len(tests)} tests, first {missed[0].group}"
    if run.stage is Stage.FIXED:
        return (
            f"misses {len(missed)} of its {len(run.checks)} checks, first {missed[0].label!r}"
            if missed
            else ""
        )
    if not missed:
        return f"passes every {'test that is run' if tests else 'check'}, so it shows no failure"
    for check in missed:
        if check.fault and not faults_count:
            return f"ends in a way that was not recorded, on {check.label!r}: {check.fault.message}"
    return ""
