"""Stages' checks lined up into one row a fixture."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from fmgui.compare.suite_checks import cells_by_place
from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Check, Outcome, StageRun, outcomes_of
from fmgui.model.values import Value, identity, is_stated

RowKey = tuple[object, ...]


@dataclass(frozen=True)
class Row:
    """One fixture, with each stage's check of it."""

    key: RowKey  # the same from one run to the next
    label: str
    call: Call | None
    expected: Value
    group: str
    variants: tuple[int, ...]  # empty for an added fixture
    checks: Mapping[Stage, Check]

    @property
    def missed_by(self) -> list[Stage]:
        return [stage for stage, check in self.checks.items() if check.missed]

    @property
    def disputed(self) -> bool:
        """The stages do not all give the same answer."""
        return len({(check.outcome, identity(check.actual)) for check in self.checks.values()}) > 1


def build_rows(runs: Iterable[StageRun]) -> list[Row]:
    """One row for each distinct fixture of `runs`, in order of variant, with added fixtures last."""
    stages = list(Stage)
    ordered = sorted(runs, key=lambda run: (run.variant is None, run.variant or 0, stages.index(run.stage)))
    in_tests = [_row(key, checks, (1,)) for key, checks in cells_by_place(ordered)]
    ordered = [run for run in ordered if not (run.checks and run.checks[0].in_test)]
    calls = _captured_calls(ordered)
    cells: dict[RowKey, dict[Stage, Check]] = {}
    variants: dict[RowKey, dict[int, None]] = {}
    for run in ordered:
        repeats: Counter[RowKey] = Counter()
        for index, check in enumerate(run.checks):
            label, call, expected = check.key
            fixture = (
                label,
                call or calls.get((run.variant, index, label), ""),
                expected,
                run.variant is None,
            )
            repeats[fixture] += 1
            key = (*fixture, repeats[fixture])
            row = cells.setdefault(key, {})
            if run.stage not in row or _concern(check) > _concern(row[run.stage]):
                row[run.stage] = check
            if run.variant is not None:
                variants.setdefault(key, {})[run.variant] = None
    return [*in_tests, *(_row(key, checks, tuple(variants.get(key, ()))) for key, checks in cells.items())]


def telling_first(rows: Iterable[Row]) -> list[Row]:
    """The rows in the order in which they best show the bug: the smallest that `broken` fails comes first.

    Then come those that only other stages fail, and last those that all pass, in their own order.
    """

    def rank(row: Row) -> tuple[int, bool, bool, tuple[bool, ...], int]:
        failing = [stage for stage in row.missed_by if row.checks[stage].outcome is not Outcome.NOT_RUN]
        if not failing:
            return 2, False, False, (), 0
        size = len(row.call.key) if row.call else 0
        return 0 if Stage.BROKEN in failing else 1, row.call is None, not row.variants, _obscurity(row), size

    return sorted(rows, key=rank)


def _obscurity(row: Row) -> tuple[bool, ...]:
    """A test's call says most where the stages answer the same input differently."""
    checks = [check for check in row.checks.values() if check.in_test and check.call]
    if not checks:
        return ()
    inputs, answers = {check.key[1] for check in checks}, {identity(check.actual) for check in checks}
    return len(answers) < 2, len(inputs) > 1, bool(row.call and row.call.locked), not is_stated(row.expected)


def _captured_calls(runs: list[StageRun]) -> dict[tuple[int | None, int, str], str]:
    """Lets a check whose input one stage lost share the row of a stage that captured it."""
    return {
        (run.variant, index, check.label): check.call.key
        for run in runs
        for index, check in enumerate(run.checks)
        if check.call
    }


def _concern(check: Check) -> tuple[bool, bool]:
    """Where variants disagree about one fixture, the merged row shows the worse result."""
    return check.differs_from is not None, check.outcome is not Outcome.PASSED


def _row(key: RowKey, checks: dict[Stage, Check], variants: tuple[int, ...]) -> Row:
    first = next(iter(checks.values()))
    call = next((check.call for check in checks.values() if check.call), None)
    # A stage whose call raised may not have come as far as what the test expects of it.
    expected = next(
        (check.expected for check in checks.values() if is_stated(check.expected)), first.expected
    )
    return Row(key, first.label, call, expected, first.group, variants, checks)


def totals(rows: Iterable[Row], stage: Stage) -> tuple[int, int]:
    """How many of the case's own fixtures `stage` passed, and how many it ran. A test counts as one."""
    return passed_of(row.checks[stage] for row in rows if row.variants and stage in row.checks)


def passed_of(checks: Iterable[Check]) -> tuple[int, int]:
    """How many passed, and how many were run. A test's checks count as one."""
    checks = list(checks)
    tests = [outcome for outcome in outcomes_of(checks).values() if outcome is not Outcome.NOT_RUN]
    outcomes = [*tests, *(check.outcome for check in checks if not check.in_test)]
    return outcomes.count(Outcome.PASSED), len(outcomes)
