"""Runs every stage of a case, or of very many, and judges it."""

from collections import deque
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from fmgui.model.case import Case
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun, StageRun
from fmgui.running.pool import URGENT_AT_MOST
from fmgui.running.runner import Runner
from fmgui.running.ticket import Ticket
from fmgui.running.verdict import judge

# Cases started ahead of the one that is due, for each worker: the others go on while one is slow.
_AHEAD = 16


def verify_case(
    runner: Runner,
    case: Case,
    ticket: Ticket | None = None,
    *,
    all_variants: bool = False,
    fixtures: Sequence[Fixture] = (),
) -> CaseRun:
    [run] = verify_many(runner, [case], ticket, all_variants=all_variants, fixtures=fixtures)
    return run


def verify_many(
    runner: Runner,
    cases: Iterable[Case],
    ticket: Ticket | None = None,
    *,
    all_variants: bool = False,
    fixtures: Sequence[Fixture] = (),
) -> Generator[CaseRun, None, None]:
    """In the order of `cases`, which is read as needed. Closing the generator stops what is running."""
    ticket = ticket or Ticket()
    own = Ticket(ticket.urgent)
    workers = runner.settings.workers
    # More threads than workers, so that a worker has its next job while the last one's report is read.
    threads = ThreadPoolExecutor(URGENT_AT_MOST if own.urgent else workers + 1, "fmgui-verify")
    started: deque[tuple[Case, list[Future[StageRun]]]] = deque()

    def start(case: Case) -> list[Future[StageRun]]:
        variants = sorted({case.variant, *case.variants}) if all_variants else [case.variant]
        stages = case.runnable
        futures = [threads.submit(runner.run_stage, case, s, n, own) for n in variants for s in stages]
        if fixtures:
            futures += [threads.submit(runner.run_fixtures, case, s, fixtures, own) for s in stages]
        return futures

    def finish() -> CaseRun:
        case, futures = started.popleft()
        runs = tuple(future.result() for future in futures)
        own.check()
        return CaseRun(case, runs, judge(case, runs), runner.python_version())

    ticket.watch(own.cancel)
    try:
        for case in cases:
            own.check()
            started.append((case, start(case)))
            while started and (len(started) > _AHEAD * workers or all(f.done() for f in started[0][1])):
                yield finish()
        while started:
            yield finish()
    finally:
        ticket.unwatch(own.cancel)
        own.cancel()
        threads.shutdown(cancel_futures=True)
