"""Verify or audit all the open cases, saving each result so that the work resumes where it stopped."""

import logging
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain

from fmgui.casefiles import LoadError
from fmgui.casefiles.summary import content_key
from fmgui.catalog.digests import run_with
from fmgui.catalog.entry import Entry, StoredResult
from fmgui.catalog.library import Library, Listing
from fmgui.catalog.results import result_of
from fmgui.catalog.siblings import Siblings
from fmgui.model.case import Case
from fmgui.reviews.store import open_case
from fmgui.running import CancelToken, Runner, verify_many
from fmgui.workflows.audit_many import audit_many
from fmgui.workflows.audits import StoredAudits

_SAVE_SECONDS = 0.25
_ESTIMATE_AFTER_SECONDS = 3

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BatchProgress:
    """How far a run over all the open cases has come."""

    left: int = 0
    total: int = 0  # 0 until it has begun
    seconds_left: float | None = None  # None until it can be estimated


@dataclass
class BatchOutcome:
    """How a run over all the open cases ended."""

    done: int = 0  # cases, in this run
    problems: list[LoadError] = field(default_factory=list)


Report = Callable[[BatchProgress], None]
# Gives each case back in order, with its result or else what went wrong.
_Work = Callable[[Iterator[Case]], Generator[tuple[Case, StoredResult] | LoadError]]


def verify_all(
    library: Library, listing: Listing, runner: Runner, token: CancelToken, report: Report
) -> BatchOutcome:
    """Run each open case that has no current result, as `fmgui verify` does."""
    current = run_with(runner)

    def work(cases: Iterator[Case]) -> Generator[tuple[Case, StoredResult]]:
        with closing(verify_many(runner, cases, token)) as runs:
            for run in runs:
                yield run.case, result_of(run.case, run.verdict, runner)._replace(additions=None)

    return _work_through(library, listing, work, lambda result: result.run_with == current, token, report)


def audit_all(
    library: Library, listing: Listing, runner: Runner, token: CancelToken, report: Report
) -> BatchOutcome:
    """Run on all its variants, and audit, each open case that has no current audit."""
    audits = StoredAudits(library.catalog, runner, siblings_of=Siblings(listing.snapshot, token).of)

    def work(cases: Iterator[Case]) -> Generator[tuple[Case, StoredResult] | LoadError]:
        opened = (open_case(library.store, case) for case in cases)
        with closing(audit_many(audits, opened, token)) as finished:
            for done in finished:
                if isinstance(done, LoadError):
                    yield done
                else:
                    yield done.case, result_of(done.case, done.verdict, runner, done.audit, audits.setup)

    def is_current(result: StoredResult) -> bool:
        return result.audited_with == audits.setup

    return _work_through(library, listing, work, is_current, token, report)


def _work_through(
    library: Library,
    listing: Listing,
    work: _Work,
    is_current: Callable[[StoredResult], bool],
    token: CancelToken,
    report: Report,
) -> BatchOutcome:
    """Give `work` each open case whose result is not current, the listed ones first, and save the results."""
    snapshot, results, outcome = listing.snapshot, library.results, BatchOutcome()
    results.confirm(snapshot, snapshot, library.store, token)

    def is_due(entry: Entry) -> bool:
        result = results.get(entry)
        return not (result and is_current(result))

    due = list({entry.key: entry for entry in chain(listing.entries, snapshot) if is_due(entry)}.values())
    started: deque[Entry] = deque()

    def cases() -> Iterator[Case]:
        for entry, case in snapshot.load_many(due, token):
            if isinstance(case, LoadError):
                outcome.problems.append(case)
            else:
                started.append(entry)
                yield case

    unsaved: dict[str, StoredResult] = {}
    start, save_at = time.monotonic(), 0.0
    report(BatchProgress(len(due), len(snapshot)))
    try:
        with closing(work(cases())) as finished:
            for done in finished:
                entry, now = started.popleft(), time.monotonic()
                if isinstance(done, LoadError):
                    outcome.problems.append(done)
                    continue
                case, result = done
                outcome.done += 1
                if is_due(entry):  # or the window has since run it, on all its variants
                    unsaved[content_key(case)] = result._replace(stamp=entry.stamp)
                if now > save_at:
                    results.save(unsaved)
                    unsaved, save_at = {}, now + _SAVE_SECONDS
                    left = len(due) - outcome.done - len(outcome.problems)
                    estimate = left * (now - start) / outcome.done
                    is_early = now - start < _ESTIMATE_AFTER_SECONDS
                    report(BatchProgress(left, len(snapshot), None if is_early else estimate))
                token.check()
    finally:
        results.save(unsaved)
    _log.info("%d of %d due cases done in %.1f s", outcome.done, len(due), time.monotonic() - start)
    return outcome
