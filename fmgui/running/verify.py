"""Runs every stage of a case, or of very many, and judges it."""

from collections.abc import Generator, Iterable, Sequence
from functools import partial

from fmgui.model.case import Case
from fmgui.model.fixture import Fixture, naming_functions
from fmgui.model.run import CaseRun
from fmgui.running.cancel import CancelToken
from fmgui.running.in_order import in_order
from fmgui.running.runner import Runner
from fmgui.running.verdict import judge

_STAGES_AT_ONCE = 24


def verify_case(
    runner: Runner,
    case: Case,
    token: CancelToken | None = None,
    *,
    all_variants: bool = False,
    fixtures: Sequence[Fixture] = (),
) -> CaseRun:
    """Runs each stage on each variant, and on any added `fixtures`.

    An archive's record answers only for its own variant, unless `all_variants` is set.
    """
    variants = case.all_variants if all_variants or case.is_own else [case.variant]
    steps = [
        partial(runner.run_stage, case, stage, variant) for variant in variants for stage in case.runnable
    ]
    if case.project:
        fixtures = naming_functions(fixtures, case.entry)
    if fixtures:
        steps += [partial(runner.run_fixtures, case, stage, fixtures) for stage in case.runnable]
    # Side by side, so that stages which hang wait out their timeouts together.
    runs = tuple(in_order(lambda step, token: step(token), steps, token, _STAGES_AT_ONCE))
    return CaseRun(case, runs, judge(case, runs), runner.python_version(case.project))


def verify_many(
    runner: Runner,
    cases: Iterable[Case],
    token: CancelToken | None = None,
    *,
    all_variants: bool = False,
    fixtures: Sequence[Fixture] = (),
) -> Generator[CaseRun, None, None]:
    """`verify_case` for each, in order. `cases` is read as needed. Closing the generator stops all."""

    def verify(case: Case, token: CancelToken) -> CaseRun:
        return verify_case(runner, case, token, all_variants=all_variants, fixtures=fixtures)

    # One more than there are workers, so that a worker has its next job while the last report is read.
    return in_order(verify, cases, token, runner.settings.workers + 1)
