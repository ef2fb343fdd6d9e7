"""Shrinks a failing fixture until a person can follow it by eye."""

from collections.abc import Sequence
from dataclasses import replace

from fmgui.compare.grid import Row
from fmgui.compare.values import judged
from fmgui.inputs import input_pool
from fmgui.model.case import Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.run import Answer, CaseRun, Outcome
from fmgui.running import CancelToken, Runner

_STEPS = 20_000  # lines for one call, so that an input that makes it hang costs little
_ROUNDING = 1e-6
_ENDLESS = (Outcome.TIMEOUT, Outcome.LIMIT)


def smallest_failing(
    runner: Runner, run: CaseRun, row: Row, token: CancelToken | None = None, *, first: Stage | None = None
) -> Fixture | None:
    """The smallest input found from `row`'s that `first`, or else the first to miss it, misses alike.

    Its expected value is the repair's answer, which nobody has confirmed. Without a repair that passes `row`
    there is none: `attempt` is known to be wrong, so it cannot say what a new input should give.
    """
    case, reference = run.case, run.case.reference_stage
    if (
        not (row.call and row.missed_by and reference and reference in row.checks)
        or reference in row.missed_by
    ):
        return None
    faulty = first or row.missed_by[0]
    outcome = row.checks[faulty].outcome
    ways = _ENDLESS if outcome in _ENDLESS else (outcome,)
    expected, comparison = {row.call.key: row.expected}, case.comparison
    if row.checks[faulty].in_test:
        if row.call.locked or row.checks[faulty].key[1] != row.checks[reference].key[1]:
            return None
        # The test's own way of comparing is not at hand, and it may well allow for rounding.
        expected = {row.call.key: row.checks[reference].actual}
        comparison = replace(comparison, tolerance=max(comparison.tolerance, _ROUNDING))

    def answers(stage: Stage, calls: Sequence[Call]) -> list[Answer]:
        text = case.lineup[stage].text
        return runner.call(
            text, case.entry, calls, token, comparison=comparison, steps=_STEPS, project=case.project
        )

    def first_failing(calls: list[Call]) -> Call | None:
        answered = [
            (call, right)
            for call, right in zip(calls, answers(reference, calls), strict=True)
            if not right.fault
        ]
        for (call, right), answer in zip(
            answered, answers(faulty, [call for call, _ in answered]), strict=True
        ):
            if judged(answer, "", call, right.value, comparison).outcome in ways:
                expected[call.key] = right.value
                return call
        return None

    call = input_pool(runner, run, token=token).shrink(row.call, first_failing)
    return Fixture(
        f"smallest from {row.label}",
        call,
        expected[call.key],
        confirmed=call.key == row.call.key and not case.project,
    )
