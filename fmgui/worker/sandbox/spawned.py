"""A newly started interpreter as the child for one job, where there is no `fork`. It is not contained.

It starts before its job is known, and obeys fmgui on standard input: first its limits, then perhaps `where`.
"""

from __future__ import annotations

import _thread
import os
import signal
import sys

from fmgui.worker import child
from fmgui.worker.sandbox.files import remove_folder
from fmgui.worker.sandbox.limits import set_limits
from fmgui.worker.sandbox.packages import Packages

_BINARY = getattr(os, "O_BINARY", 0)


def main(packages_json: str, likely_job: str) -> None:
    """`likely_job` is a module to import while waiting. The job's files lie beside the working folder."""
    folder = os.path.dirname(os.getcwd())
    request = os.open(os.path.join(folder, "request"), os.O_RDONLY | _BINARY)
    report = os.open(os.path.join(folder, "report"), os.O_WRONLY | os.O_APPEND | _BINARY)
    orders = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    # Output is compared with a record's, whose lines end in a line feed alone.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(newline="\n")  # type: ignore[union-attr]
    child.prepare()
    Packages.from_json(packages_json).make_importable()
    __import__(likely_job)
    if not (limits := os.read(orders, 4096)):
        _leave_with_fmgui(folder)
    _thread.start_new_thread(_obey, (orders, _thread.get_ident(), folder))
    child.perform(request, report, lambda: set_limits(map(int, limits.split())))


def _obey(orders: int, main_thread: int, folder: str) -> None:
    if os.read(orders, 1):  # or the pipe has closed, as it does when fmgui ends
        child.say_where(sys._current_frames()[main_thread])
    _leave_with_fmgui(folder)


def _leave_with_fmgui(folder: str) -> None:
    remove_folder(folder)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)
