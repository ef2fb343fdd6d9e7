"""A child that is started afresh for one job, with limits but no containment."""

from __future__ import annotations

import _thread
import os
import signal

from fmgui.worker import child, scratch
from fmgui.worker.limits import limit_self

_BINARY = getattr(os, "O_BINARY", 0)


def main(request_path: str, report_path: str, *limits: str) -> None:
    # Standard input is a pipe that closes when fmgui ends. The program gets an empty one instead.
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _thread.start_new_thread(_die_with_fmgui, (lifeline, os.path.dirname(request_path)))
    child.prepare()
    request = os.open(request_path, os.O_RDONLY | _BINARY)
    report = os.open(report_path, os.O_WRONLY | os.O_APPEND | _BINARY)
    child.perform(request, report, lambda: limit_self(map(int, limits)))


def _die_with_fmgui(lifeline: int, folder: str) -> None:
    os.read(lifeline, 1)
    scratch.remove(folder)
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
