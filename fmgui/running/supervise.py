"""Sees a worker through a job. This is where the timeout and the other limits are enforced."""

import logging
import marshal
import time
from dataclasses import replace
from typing import NamedTuple

from fmgui.model.run import Fault, Outcome
from fmgui.running.cancel import CancelToken
from fmgui.running.jobs import MIB, ChildJob, ChildResult, RunSettings, as_fault, parse_messages
from fmgui.running.meter import ProcessMeter
from fmgui.running.workers import START_SECONDS, Worker
from fmgui.worker.child import JOBS
from fmgui.worker.sandbox.files import folder_size, read, size

log = logging.getLogger(__name__)

_TICK = 0.05
_SECONDS_TO_SAY_WHERE = 0.5


class RawChildOutput(NamedTuple):
    """A child's exit status and raw output. It is parsed once the worker is free for the next job."""

    status: int
    stopped: Fault | None  # the limit that it passed
    report: bytes
    stdout: bytes
    stderr: bytes


def supervise(worker: Worker, job: ChildJob, settings: RunSettings, token: CancelToken) -> RawChildOutput:
    """Has `worker` run `job` in a fresh child, and watches that child until it ends."""
    common = {"text": "", "literals": [], "value_budget": settings.output_bytes}
    request = marshal.dumps({**common, **job.request, "job": job.name}, 4)
    # The system's own limits on memory, a file's size and CPU time back up those that are enforced below.
    seconds = int(settings.timeout * job.turns) + START_SECONDS
    limits = settings.memory_mib * MIB, settings.file_bytes, seconds
    worker.start(request, limits, [JOBS[job.name], *job.modules])
    token.watch(worker.kill)
    try:
        status, stopped = _enforce_limits(worker, job, settings)
    finally:
        token.unwatch(worker.kill)
    files, cap = worker.files, settings.output_bytes + 1
    written = read(files.report, settings.file_bytes), read(files.stdout, cap), read(files.stderr, cap)
    return RawChildOutput(status, stopped, *written)


def _enforce_limits(worker: Worker, job: ChildJob, settings: RunSettings) -> tuple[int, Fault | None]:
    """Waits for the child's exit status, and stops it at the first limit that it passes.

    Time is that on a core, asleep or blocked, and not that spent waiting for a core. Each message from the
    child restarts the timeout, up to `job.turns` timeouts in all.
    """
    # Until its first message no case code has run, so a child that stalls is the system's fault.
    deadline = time.monotonic() + START_SECONDS
    while (status := worker.wait(_TICK)) is None and not size(worker.files.report):
        if time.monotonic() > deadline:
            worker.kill()
    if status is not None:
        return status, None

    meter = ProcessMeter(worker.pid)
    reported, progressed = size(worker.files.report), 0.0
    while (status := worker.wait(_TICK)) is None:
        now = meter.seconds()
        if (length := size(worker.files.report)) > reported:
            reported, progressed = length, now
        printed = size(worker.files.stdout) + size(worker.files.stderr)
        if printed > settings.output_bytes or length > settings.file_bytes:
            fault = _too_much_output(settings)
        elif folder_size(worker.scratch) > settings.memory_mib * MIB:  # temporary files often lie in memory
            fault = Fault(Outcome.LIMIT, f"wrote over {settings.memory_mib} MiB of files")
        elif meter.memory > settings.memory_mib * MIB:
            fault = Fault(Outcome.LIMIT, f"used over {settings.memory_mib} MiB of memory")
        elif now - progressed > settings.timeout:
            fault = Fault(Outcome.TIMEOUT, f"no answer within {settings.timeout:g} s")
        elif now > settings.timeout * job.turns:
            fault = Fault(Outcome.TIMEOUT, f"still running after {settings.timeout * job.turns:g} s")
        else:
            continue
        log.debug("stopping a %s job: %s", job.name, fault.message)
        worker.ask_where()
        while (status := worker.wait(_TICK)) is None:
            if meter.seconds() > now + _SECONDS_TO_SAY_WHERE:
                worker.kill()
        return status, fault
    return status, None


def _too_much_output(settings: RunSettings) -> Fault:
    return Fault(Outcome.LIMIT, f"over {settings.output_mib} MiB of output")


def parse_output(output: RawChildOutput, settings: RunSettings) -> ChildResult:
    """Reads the messages and, for a child that was stopped, the line that it was on."""
    status, stopped, report, stdout, stderr = output
    if not report and status >= 0 and stderr:
        log.warning("a child could not be set up: %r", stderr[-2000:])
        complaint = stderr.decode(errors="replace").strip().rpartition("\n")[2]
        stopped = Fault(Outcome.ERROR, f"the child process could not be set up: {complaint[:200]}")
    messages = parse_messages(report)[1:]  # the first only says that the child has started
    flooded = len(stdout) + len(stderr) > settings.output_bytes or len(report) >= settings.file_bytes
    if flooded:
        stopped = _too_much_output(settings)
    if stopped:
        for message in messages:
            match message:
                case ["stopped" | "died", data, *_]:
                    where = as_fault(data)
                    stack = where.traceback.removesuffix(f"{where.message}\n")
                    stopped = replace(stopped, traceback=f"{stack}{stopped.message}\n", line=where.line)
    printed, complained = (
        data[: settings.output_bytes].decode(errors="replace") for data in (stdout, stderr)
    )
    return ChildResult(status, messages, printed, complained, stopped, flooded)
