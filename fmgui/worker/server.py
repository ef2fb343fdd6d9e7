"""A warm interpreter that forks one fresh, contained child a job. It never reads a case's text itself."""

from __future__ import annotations

import fcntl
import os
import select
import signal

from fmgui.worker import child, kernel, scratch
from fmgui.worker.landlock import Ruleset
from fmgui.worker.limits import limit_child
from fmgui.worker.seccomp import Filter
from fmgui.worker.warmth import warm_up

_SIGNALS = {b"where": signal.SIGXCPU, b"kill": signal.SIGKILL}


def main(*descriptors: str) -> None:
    folder = os.getcwd()
    orders, replies, request, report = map(int, descriptors)
    try:
        Server(orders, replies, request, report, folder).serve()
    except Unavailable as reason:
        os.write(replies, f"unavailable {reason}\n".encode())
    finally:
        scratch.remove(folder)
    os._exit(0)


class Unavailable(Exception):
    """This system cannot contain a child."""


class Server:
    """Orders are lines: `run LIMIT LIMIT LIMIT MODULE...`, `where` and `kill`.

    Each run is answered with its exit status.
    """

    def __init__(self, orders: int, replies: int, request: int, report: int, folder: str) -> None:
        self._orders, self._replies, self._request, self._report = orders, replies, request, report
        self._folder = folder
        self._pid = os.getpid()
        self._loaded: set[bytes] = set()
        # A confined child that waits for a job, and the pipe that lets it go.
        self._spare: tuple[int, int] | None = None
        self._events = select.poll()
        self._events.register(orders, select.POLLIN)
        try:
            self._ruleset = Ruleset(folder)
        except OSError as error:
            raise Unavailable(f"the kernel offers no Landlock ({error.strerror})") from error
        try:
            self._filter = Filter()
            kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
            # A crash must not start the system's crash reporter.
            kernel.prctl(kernel.PR_SET_DUMPABLE, 0)
            os.close(os.pidfd_open(self._pid))
        except (OSError, AttributeError) as error:
            raise Unavailable(str(error)) from error

    def serve(self) -> None:
        """Until fmgui closes its end, or dies."""
        child.prepare()
        os.write(self._replies, b"ready %d\n" % self._ruleset.version)
        while orders := os.read(self._orders, 4096):
            # A late `kill` for the child before may come first, and one for this child right after.
            _, run, rest = orders.partition(b"run ")
            if not run:
                continue
            order, _, early = rest.partition(b"\n")
            words = order.split()
            self._preload(words[3:])
            status = self._wait(self._release([*map(int, words[:3])]), early)
            if os.listdir(self._folder):
                scratch.empty(self._folder)
            os.write(self._replies, b"%d\n" % status)
            # While fmgui reads that result, this core would otherwise stand idle.
            self._spare = self._fork()
        self._drop_spare()

    def _fork(self) -> tuple[int, int]:
        waiting, gate = os.pipe()
        pid = os.fork()
        if pid == 0:
            for descriptor in (gate, self._orders, self._replies):
                os.close(descriptor)
            child.perform(self._request, self._report, lambda: self._get_ready(waiting))
        os.close(waiting)
        return pid, gate

    def _get_ready(self, waiting: int) -> None:
        """In the child. Even a failure waits for its job, which then reports it."""
        try:
            self._confine()
        finally:
            if not os.read(waiting, 1):
                os._exit(0)
            os.close(waiting)

    def _release(self, limits: list[int]) -> int:
        while True:
            (pid, gate), self._spare = self._spare or self._fork(), None
            try:
                limit_child(pid, limits)
                os.write(gate, b"!")
                return pid
            except (BrokenPipeError, ProcessLookupError):  # it was ended from outside
                os.waitpid(pid, 0)
            finally:
                os.close(gate)

    def _drop_spare(self) -> None:
        if self._spare:
            (pid, gate), self._spare = self._spare, None
            os.close(gate)
            os.waitpid(pid, 0)

    def _preload(self, modules: list[bytes]) -> None:
        for name in modules:
            if name not in self._loaded:
                self._loaded.add(name)
                self._drop_spare()
                warm_up(name.decode())

    def _confine(self) -> None:
        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != self._pid:
            os._exit(1)
        # These files outlive a run, and the flags that one child set must not.
        for descriptor in (0, 1, 2, self._report):
            fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_APPEND)
        self._ruleset.apply()
        self._filter.apply()

    def _wait(self, pid: int, orders: bytes) -> int:
        ended = os.pidfd_open(pid)
        self._events.register(ended, select.POLLIN)
        while True:
            for order in orders.split():
                os.kill(pid, _SIGNALS[order])
            if ended in dict(self._events.poll()):
                self._events.unregister(ended)
                os.close(ended)
                return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            orders = os.read(self._orders, 4096) or b"kill"
