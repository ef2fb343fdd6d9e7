"""Makes the server's fresh, contained children."""

from __future__ import annotations

import fcntl
import os
import signal
from collections.abc import Sequence

from fmgui.worker import child, kernel
from fmgui.worker.files import Files
from fmgui.worker.landlock import Ruleset
from fmgui.worker.limits import limit_child
from fmgui.worker.seccomp import Filter


class Unavailable(Exception):
    """This system cannot contain a child."""


class Forker:
    """`private` are the server's own descriptors, which no child keeps. Raises Unavailable."""

    def __init__(self, files: Files, private: Sequence[int], folder: str) -> None:
        self._files = files
        self._private = private
        self._pid = os.getpid()
        # A confined child that waits for a job, and the pipe that lets it go.
        self._spare: tuple[int, int] | None = None
        try:
            self.ruleset = Ruleset(folder)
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

    def release(self, limits: list[int]) -> int:
        """Sets a child to work on the request file, and gives its process id."""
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

    def make_spare(self) -> None:
        self._spare = self._spare or self._fork()

    def drop_spare(self) -> None:
        if self._spare:
            (pid, gate), self._spare = self._spare, None
            os.close(gate)
            os.waitpid(pid, 0)

    def _fork(self) -> tuple[int, int]:
        waiting, gate = os.pipe()
        pid = os.fork()
        if pid == 0:
            for descriptor in (gate, *self._private):
                os.close(descriptor)
            child.perform(self._files.request, self._files.report, lambda: self._get_ready(waiting))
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

    def _confine(self) -> None:
        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != self._pid:
            os._exit(1)
        # These files outlive a run, and the flags that one child set must not.
        for descriptor in (0, 1, 2, self._files.report):
            fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_APPEND)
        self.ruleset.apply()
        self._filter.apply()
