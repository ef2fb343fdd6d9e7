"""Runs every stage of a case, or of very many, and judges it."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, repeat

from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun, StageRun
from fmgui.running.cancel import CancelToken
from fmgui.running.jobs import ChildJob, ChildResult
from fmgui.running.pool import URGENT_AT_MOST
from fmgui.running.programs import stage_job
from fmgui.running.runner import Runner
from fmgui.running.verdict import judge

_StartedCase = tuple[Case, list[Future[StageRun]]]

# Larger batches gain no speed, and the window stands still while their results are searched for garbage.
_LARGEST_BATCH = 16
# For fewer programs, compiling and running them together costs more than it saves.
_FEWEST_TOGETHER = 8
# A longer text may be slow to compile, and must not keep the others waiting.
_LONGEST_PRECOMPILED = 20_000


def verify_case(
    runner: Runner,
    case: Case,
    token: CancelToken | None = None,
    *,
    all_variants: bool = False,
    fixtures: Sequence[Fixture] = (),
) -> CaseRun:
    """Runs each stage on the case's own variant, or on all, and also on any added `fixtures`."""
    [run] = verify_many(runner, [case], token, all_variants=all_variants, fixtures=fixtures)
    return run


def verify_many(
    runner: Runner,
    cases: Iterable[Case],
    token: CancelToken | None = None,
    *,
    all_variants: bool = False,
    fixtures: Sequence[Fixture] = (),
) -> Generator[CaseRun, None, None]:
    """`verify_case` for each, in order. `cases` is read as needed. Closing the generator stops all."""
    token = token or CancelToken()
    own = CancelToken(token.urgent)
    workers = runner.settings.workers
    # More threads than workers, so that a worker has its next job while the last one's report is read.
    batch_threads = ThreadPoolExecutor(workers + 1, "fmgui-batch")
    stage_threads = ThreadPoolExecutor(URGENT_AT_MOST if own.urgent else workers + 1, "fmgui-stage")
    started: deque[Future[list[_StartedCase]]] = deque()

    def stages_of(case: Case) -> list[tuple[Stage, int]]:
        variants = sorted({case.variant, *case.variants}) if all_variants else [case.variant]
        return [(stage, variant) for variant in variants for stage in case.runnable]

    def start(batch: list[Case]) -> list[_StartedCase]:
        jobs = [stage_job(case, *each) for case in batch for each in stages_of(case)]
        prepared = _prepared(runner, jobs, own)
        cases = []
        for case in batch:
            futures = [
                stage_threads.submit(runner.run_stage, case, *each, own, job=job, result=result)
                for each, (job, result) in zip(stages_of(case), prepared, strict=False)
            ]
            for stage in case.runnable if fixtures else ():
                futures.append(stage_threads.submit(runner.run_fixtures, case, stage, fixtures, own))
            cases.append((case, futures))
        return cases

    def is_done(batch: Future[list[_StartedCase]]) -> bool:
        return batch.done() and all(each.done() for _, futures in batch.result() for each in futures)

    def finish() -> Iterator[CaseRun]:
        for case, futures in started.popleft().result():
            runs = tuple(future.result() for future in futures)
            own.check()
            yield CaseRun(case, runs, judge(case, runs), runner.python_version())

    token.watch(own.cancel)
    try:
        for batch in _batches(cases, own):
            started.append(batch_threads.submit(start, batch))
            while started and (len(started) > workers or is_done(started[0])):
                yield from finish()
        while started:
            yield from finish()
    finally:
        token.unwatch(own.cancel)
        own.cancel()
        batch_threads.shutdown(cancel_futures=True)
        stage_threads.shutdown(cancel_futures=True)


def _prepared(
    runner: Runner, jobs: list[ChildJob], token: CancelToken
) -> Iterator[tuple[ChildJob, ChildResult | None]]:
    """Each job, compiled, with its result if it could be run in a series: that saves a fifth of the time."""
    jobs = precompiled(runner, jobs, token)
    # The stages of the case on screen run side by side, in case one hangs.
    in_series = len(jobs) >= _FEWEST_TOGETHER and not token.urgent and runner.protections().contained
    results = runner.run_series(jobs, token) if in_series else []
    return zip(jobs, chain(results, repeat(None)), strict=False)


def _batches(cases: Iterable[Case], token: CancelToken) -> Iterator[list[Case]]:
    """The first are small, so that the first results come at once."""
    batch, size = [], 1
    for case in cases:
        token.check()
        batch.append(case)
        if len(batch) == size:
            yield batch
            batch, size = [], min(2 * size, _LARGEST_BATCH)
    if batch:
        yield batch


def precompiled(runner: Runner, jobs: Sequence[ChildJob], token: CancelToken) -> list[ChildJob]:
    """The same jobs with bytecode, made in one child: in a fresh one, compiling takes three times as long.

    A job that gets none compiles in its own child.
    """
    ready = list(jobs)
    short = [index for index, job in enumerate(jobs) if len(job.request["text"]) <= _LONGEST_PRECOMPILED]
    if len(short) >= _FEWEST_TOGETHER:
        result = runner.run_job("compile", {"texts": [jobs[index].request["text"] for index in short]}, token)
        for index, message in zip(short, result.messages, strict=False):
            match message:
                case ["bytecode", str(digits)]:
                    with suppress(ValueError):
                        ready[index] = jobs[index].asking(bytecode=bytes.fromhex(digits))
    return ready
