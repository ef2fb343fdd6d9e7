"""Has one worker go through many quick jobs, a fresh child for each, without a word to fmgui in between."""

from collections.abc import Sequence

from fmgui.running.settings import RunSettings
from fmgui.running.supervise import Job, Remains
from fmgui.running.ticket import Ticket
from fmgui.running.workers import ForkingWorker, Worker


def run_series(worker: Worker, jobs: Sequence[Job], settings: RunSettings, ticket: Ticket) -> list[Remains]:
    """Up to the first job that is slow or writes much. That one needs supervising, and has to start again."""
    if not isinstance(worker, ForkingWorker):
        return []  # uncontained code may have effects, and must not be cut short and repeated
    modules = list(dict.fromkeys(name for job in jobs for name in job.imports))
    limits = max(job.limits(settings) for job in jobs)
    worker.start_series([job.packed(settings) for job in jobs], limits, modules)
    ticket.watch(worker.kill)
    try:
        return [Remains(status, None, *written) for status, written in worker.finish_series()]
    finally:
        ticket.unwatch(worker.kill)
