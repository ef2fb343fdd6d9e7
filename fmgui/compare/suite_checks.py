"""Lines up the checks that each stage made in a project's tests."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fmgui.model.case import Stage
from fmgui.model.run import Check, Outcome, StageRun
from fmgui.model.values import identity, is_stated

Cells = dict[Stage, Check]


def cells_by_place(runs: Sequence[StageRun]) -> Iterator[tuple[tuple[str, str], Cells]]:
    """Each test and place in it, with the stages' checks there. A test's places stay together."""
    tests: dict[str, dict[str, Cells]] = {}
    for run in runs:
        for check in run.checks:
            if where := check.in_test:
                tests.setdefault(where.test, {}).setdefault(where.place, {})[run.stage] = check
    for test, places in tests.items():
        failing = {stage for cells in places.values() for stage, check in cells.items() if check.missed}
        for stage in failing:
            _clear_innocent_calls(list(places.values()), stage, failing)
        first_stage = next(iter(next(iter(places.values()))))
        for place, cells in places.items():
            is_needed = first_stage in cells or any(
                check.missed or not _is_indirect(check) for check in cells.values()
            )
            if cells and is_needed:
                yield (test, place), cells


def _is_indirect(check: Check) -> bool:
    return bool(check.in_test and check.in_test.indirect)


def _clear_innocent_calls(places: list[Cells], stage: Stage, failing: set[Stage]) -> None:
    """An assertion that states no answer casts doubt on all the calls before it.

    A stage that passes the test tells them apart: a call that it answers alike is not the wrong one.
    """
    missed = [cells for cells in places if stage in cells and cells[stage].missed]
    innocent, unmatched = [], []
    for cells in missed:
        check = cells[stage]
        if check.call and not check.fault and not is_stated(check.expected):
            others = [other for name, other in cells.items() if name not in failing and other.call]
            if any(_is_same(check, other) for other in others):
                innocent.append(cells)
            elif not others and _is_indirect(check):
                unmatched.append(cells)
    if len(innocent) + len(unmatched) < len(missed):
        # These were only made because of a wrong answer, and nothing says whether they are right.
        for cells in unmatched:
            del cells[stage]
    elif not unmatched:
        innocent = innocent[:-1]  # the test still fails, and one row must show that
    for cells in innocent:
        check = cells[stage]
        assert check.in_test
        cells[stage] = replace(check, outcome=Outcome.PASSED, in_test=replace(check.in_test, failure=""))


def _is_same(one: Check, other: Check) -> bool:
    return (
        bool(one.call and other.call)
        and one.key[1] == other.key[1]
        and identity(one.actual) == identity(other.actual)
    )
