"""Audits many cases on every core. Records that differ only in `N` share their runs, search and audit."""

import logging
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

from fmgui.audit import with_answers
from fmgui.casefiles import LoadError
from fmgui.model.case import Case
from fmgui.model.findings import Audit
from fmgui.model.run import CaseRun, Replay, Verdict
from fmgui.running import Cancelled, CancelToken, RunnerError, verify_case
from fmgui.running.in_order import in_order
from fmgui.running.verdict import judge
from fmgui.workflows.audits import AuditCallback, StoredAudits

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AuditedCase:
    """A case with its verdict on all variants, and its audit."""

    case: Case
    verdict: Verdict
    audit: Audit


class _Program:
    """The work that is done once for all the records of one program, on the first of them."""

    def __init__(self, audits: StoredAudits, first: Case) -> None:
        self.first = first
        self.audit: Audit | None = None
        self._audits = audits
        self._run: CaseRun | None = None
        self._running = threading.Lock()

    def verdict_of(self, case: Case, token: CancelToken) -> Verdict:
        """On all variants. A record's own variant is always run from its own text, for its replay."""
        if verdict := self._audits.find_verdict(case):
            return verdict
        if case is self.first:
            verdict = self._shared_run(token).verdict
        else:
            own = [self._audits.runner.run_stage(case, stage, case.variant, token) for stage in case.runnable]
            shared = (run for run in self._shared_run(token).runs if run.variant != case.variant)
            runs = [*own, *(replace(run, replay=Replay.UNRECORDED) for run in shared)]
            verdict = judge(case, sorted(runs, key=lambda run: run.variant or 0))
        self._audits.save_verdict(case, verdict)
        return verdict

    def make_audit(self, token: CancelToken, progress: AuditCallback) -> None:
        if stored := self._audits.find(self.first):
            case = replace(self.first, candidate=stored[0])
            self.audit = with_answers(self._audits.runner, case, stored[1], token)
        else:
            self.audit = self._audits.audit(self._shared_run(token), token, progress)[1]

    def _shared_run(self, token: CancelToken) -> CaseRun:
        with self._running:
            if self._run is None:
                self._run = verify_case(self._audits.runner, self.first, token, all_variants=True)
            return self._run


def audit_many(
    audits: StoredAudits,
    cases: Iterable[Case],
    token: CancelToken | None = None,
    progress: Callable[[AuditedCase], None] | None = None,
) -> Generator[AuditedCase | LoadError]:
    """One result a case, in order. `cases` is read as needed. Closing the generator stops all.

    `progress` is given the findings so far of the case that comes next, on another thread.
    """
    programs: WeakValueDictionary[str, _Program] = WeakValueDictionary()
    taken = 0

    def numbered() -> Iterator[tuple[int, Case, _Program]]:
        for number, case in enumerate(cases):
            yield number, case, programs.setdefault(audits.sharing_key(case), _Program(audits, case))

    def tell(number: int, case: Case, verdict: Verdict, so_far: Audit) -> None:
        if progress and number == taken and not so_far.complete:
            progress(AuditedCase(case, verdict, so_far))

    def work(item: tuple[int, Case, _Program], token: CancelToken) -> tuple[Case, Verdict | None, _Program]:
        number, case, program = item
        try:
            verdict = program.verdict_of(case, token)
            if case is program.first:
                program.make_audit(token, partial(tell, number, case, verdict))
        except (Cancelled, RunnerError):
            raise
        except Exception:  # or one odd case would stop every resumed run at the same point
            _log.exception("the audit of %s failed", case.id)
            return case, None, program
        return case, verdict, program

    # One thread more than cores, since an audit also spends time in this process.
    with closing(in_order(work, numbered(), token, audits.runner.settings.workers + 1)) as finished:
        for case, verdict, program in finished:
            if verdict and program.audit:  # the program's first record has come before, or is this one
                yield AuditedCase(case, verdict, program.audit)
            else:
                yield LoadError(
                    str(case.location or case.id), "its audit met a fault in fmgui; the log has more"
                )
            taken += 1
