"""One job in one fresh process: read the request, run it, and leave without returning."""

from __future__ import annotations

import marshal
import os
import signal
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, NoReturn

from fmgui.worker import faults
from fmgui.worker.channel import Channel
from fmgui.worker.program import Program

Request = dict[str, Any]

# Each has `run(request, program, channel)`, which gives the exit status, and may have `rehearse(channel)`.
JOBS = {
    "stage": "fmgui.worker.harness.stage",
    "direct": "fmgui.worker.direct",
    "selftest": "fmgui.worker.sandbox.selftest",
    "mutants": "fmgui.worker.mutants",
    "repair": "fmgui.worker.repair.search",
    "compare": "fmgui.worker.repair.compare",
    "suite": "fmgui.worker.project.suite",
    "screening": "fmgui.worker.project.screening",
    "project_direct": "fmgui.worker.project.direct",
    "hints": "fmgui.worker.hints",
}

_exit = os._exit
_running: tuple[Program, Channel] | None = None


def prepare() -> None:
    """Does what is the same for every job, and so can be done before forking."""
    import site

    site.setquit()
    if sys.platform != "win32":
        signal.signal(signal.SIGXCPU, lambda _number, frame: say_where(frame))


def perform(request_file: int, report_file: int, get_ready: Callable[[], None]) -> NoReturn:
    """Calls `get_ready`, runs the job that the request file names, and ends the process."""
    global _running
    status = 1
    try:
        get_ready()
        os.lseek(request_file, 0, os.SEEK_SET)
        request = marshal.loads(os.read(request_file, os.fstat(request_file).st_size))
        os.close(request_file)
        __import__(JOBS[request["job"]])
        job = sys.modules[JOBS[request["job"]]]
        channel = Channel(report_file, request["value_budget"])
        channel.send("ready")
        program = Program(request["text"], request["literals"])
        _running = program, channel
        status = job.run(request, program, channel)
    except BaseException:
        sys.__excepthook__(*sys.exc_info())
    finally:
        leave(status)


def leave(status: int) -> NoReturn:
    """Ends the process at once: tearing the interpreter down would take longer than most programs run."""
    try:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            if stream:
                stream.flush()
    finally:
        _exit(status & 0xFF)


def say_where(frame: FrameType | None) -> NoReturn:
    """Reports the line that `frame` is on, and ends a process that was about to be killed."""
    if _running:
        program, channel = _running
        channel.send("stopped", faults.of_stack("timeout", "stopped here", frame, program))
    leave(1)
