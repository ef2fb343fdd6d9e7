"""Finds something to explain `broken` against, where the case's repair is another program."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from fmgui.compare.grid import Row, build_rows, telling_first
from fmgui.explain.matching import Matching
from fmgui.explain.recording import record
from fmgui.model.case import Case, Origin, Repair, Source, Stage
from fmgui.model.run import CaseRun
from fmgui.repair import find_candidates, run_candidate
from fmgui.running import CancelToken, Runner


def with_nearby_repair(
    runner: Runner,
    run: CaseRun,
    siblings_of: Callable[[Case], Sequence[Case]],
    token: CancelToken | None = None,
    *,
    seed: int = 0,
) -> CaseRun:
    """`run` with a suggested repair as a fourth stage, if it needs one and one is found."""
    if not needs_nearby_repair(runner, run, token):
        return run
    repair = find_nearby_repair(runner, run, siblings_of(run.case), token, seed=seed)
    if repair is None:
        return run
    tried = run_candidate(runner, _without_repairs(run), repair, token).of(Stage.FIXED)
    runs = (*run.runs, *(replace(each, stage=Stage.REPAIR) for each in tried))
    return replace(run, case=replace(run.case, nearby_repair=repair), runs=runs)


def needs_nearby_repair(runner: Runner, run: CaseRun, token: CancelToken | None = None) -> bool:
    """Whether the case's only repair passes where `broken` fails, but has too little in common with it."""
    case, row = run.case, _failing_row(run)
    has_two = case.local_repair and case.repair_stage is Stage.REPAIR
    if not row or has_two or Stage.FIXED in row.missed_by:
        return False
    is_given = case.lineup[Stage.FIXED].origin in (Origin.PUBLISHED, Origin.LOCAL)
    return is_given and _is_another_program(runner, case, row, token)


def find_nearby_repair(
    runner: Runner, run: CaseRun, siblings: Sequence[Case], token: CancelToken | None = None, *, seed: int = 0
) -> Repair | None:
    """The likeliest suggested repair that is an edit of `broken`, for a run that needs one."""
    bare, row = _without_repairs(run), _failing_row(run)
    assert row
    for candidate in find_candidates(
        runner, bare, seed=seed, token=token, siblings=siblings, ask=False
    ).candidates:
        if not _is_another_program(runner, replace(bare.case, candidate=candidate.repair), row, token):
            return candidate.repair
    return None


def _without_repairs(run: CaseRun) -> CaseRun:
    sources = {**run.case.sources, Stage.FIXED: Source(Origin.ABSENT)}
    case = replace(run.case, sources=sources, local_repair=None, candidate=None, nearby_repair=None)
    return replace(run, case=case, runs=tuple(each for each in run.runs if each.stage in case.runnable))


def _failing_row(run: CaseRun) -> Row | None:
    rows = [row for row in build_rows(run.runs) if row.call and Stage.BROKEN in row.missed_by]
    return next(iter(telling_first(rows)), None)


def _is_another_program(runner: Runner, case: Case, row: Row, token: CancelToken | None) -> bool:
    assert row.call
    traces = [record(runner, case, stage, row.call, token) for stage in (Stage.BROKEN, Stage.FIXED)]
    return all(trace.sites for trace in traces) and not Matching(*traces).related
