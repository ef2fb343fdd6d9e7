"""Audits many cases on every core. Records that differ only in `N` share their runs, search and audit."""

import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

from fmgui.model.case import Case
from fmgui.model.findings import Audit
from fmgui.model.run import CaseRun, Replay, Verdict
from fmgui.running import CancelToken, verify_case
from fmgui.running.verdict import judge
from fmgui.workflows.audits import AuditCallback, StoredAudits

# For each core: programs that may wait their turn behind a slow one, and records that may wait for those.
_PROGRAMS_AHEAD = 8
_RECORDS_AHEAD = 64
_POLL_SECONDS = 0.1


class _Program:
    """The work that is done once for all the records of one program, on the first of them."""

    def __init__(
        self, audits: StoredAudits, case: Case, threads: ThreadPoolExecutor, token: CancelToken
    ) -> None:
        self._audits, self._case, self._token = audits, case, token
        self._run: CaseRun | None = None
        self._running = threading.Lock()
        self.so_far: Audit | None = None
        self.audit = threads.submit(self._make_audit)

    def verdict_of(self, case: Case) -> Verdict:
        """On all variants. A record's own variant is always run from its own text, for its replay."""
        if verdict := self._audits.find_verdict(case):
            return verdict
        if case is self._case:
            verdict = self._shared_run().verdict
        else:
            own = verify_case(self._audits.runner, case, self._token).runs
            shared = (run for run in self._shared_run().runs if run.variant != case.variant)
            runs = [*own, *(replace(run, replay=Replay.UNRECORDED) for run in shared)]
            verdict = judge(case, sorted(runs, key=lambda run: run.variant or 0))
        self._audits.save_verdict(case, verdict)
        return verdict

    def _shared_run(self) -> CaseRun:
        with self._running:
            if self._run is None:
                self._run = verify_case(self._audits.runner, self._case, self._token, all_variants=True)
            return self._run

    def _make_audit(self) -> Audit:
        if stored := self._audits.find(self._case):
            return stored[1]
        return self._audits.audit(self._shared_run(), self._token, self._note_progress)[1]

    def _note_progress(self, so_far: Audit) -> None:
        self.so_far = so_far


@dataclass(frozen=True)
class PendingAudit:
    """One case's verdict and audit, which other threads are working on."""

    case: Case
    verdict: Future[Verdict]
    program: _Program

    @property
    def is_done(self) -> bool:
        return self.verdict.done() and self.program.audit.done()

    def result(self, progress: AuditCallback | None = None) -> Audit:
        """Wait for the audit, and meanwhile give `progress` the findings so far."""
        shown = None
        while not wait([self.program.audit], _POLL_SECONDS).done:
            if progress and (so_far := self.program.so_far) and so_far is not shown:
                progress(shown := so_far)
        return self.program.audit.result()


def audit_many(
    audits: StoredAudits, cases: Iterable[Case], token: CancelToken | None = None
) -> Generator[PendingAudit]:
    """In order, and in bounded memory. Take each result before the next. Closing the generator stops all."""
    token, own, cores = token or CancelToken(), CancelToken(), audits.runner.settings.workers
    # One thread more than cores, since an audit also spends time in this process.
    threads = ThreadPoolExecutor(cores + 1, "fmgui-audit")
    # Verdicts have their own, so that they never wait behind a slow audit.
    judges = ThreadPoolExecutor(1 + cores // 4, "fmgui-verdict")
    waiting: deque[tuple[str, PendingAudit]] = deque()
    programs: dict[str, _Program] = {}

    def is_due() -> bool:
        too_many = len(programs) > _PROGRAMS_AHEAD * cores or len(waiting) > _RECORDS_AHEAD * cores
        return bool(waiting) and (too_many or waiting[0][1].is_done)

    token.watch(own.cancel)
    try:
        for case in cases:
            own.check()
            if (key := audits.search_key(case)) not in programs:
                programs[key] = _Program(audits, case, threads, own)
            verdict = judges.submit(programs[key].verdict_of, case)
            waiting.append((key, PendingAudit(case, verdict, programs[key])))
            while is_due():
                yield waiting[0][1]
                programs.pop(waiting.popleft()[0], None)
        yield from (pending for _, pending in waiting)
    finally:
        token.unwatch(own.cancel)
        own.cancel()
        for each in (threads, judges):
            each.shutdown(cancel_futures=True)
