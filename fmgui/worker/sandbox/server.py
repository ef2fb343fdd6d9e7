"""A warm interpreter that forks one fresh child for each job. It never reads a case's text itself."""

from __future__ import annotations

import fcntl
import gc
import os
import select
import signal
import sys
from contextlib import suppress

from fmgui.worker import child
from fmgui.worker.channel import Channel
from fmgui.worker.sandbox import files
from fmgui.worker.sandbox.limits import set_limits
from fmgui.worker.sandbox.packages import Packages

_SIGNALS = {b"where": signal.SIGXCPU, b"kill": signal.SIGKILL}
_REHEARSALS = 10


def main(packages_json: str, mode: str, *descriptors: str) -> None:
    """Greets fmgui with `ready` and the version of Landlock (0 for none), or with `unavailable` and why."""
    scratch = os.getcwd()
    orders, replies, request, report = map(int, descriptors)
    shared = files.ChildFiles(request, report, 1, 2)
    packages = Packages.from_json(packages_json)
    packages.make_importable()
    try:
        try:
            confinement = Confinement(scratch, packages) if mode == "contained" else None
        except OSError as error:
            os.write(replies, f"unavailable {error.strerror}\n".encode())
        else:
            os.write(replies, b"ready %d\n" % (confinement.ruleset.version if confinement else 0))
            Server(orders, replies, shared, scratch, confinement).serve()
    finally:
        files.remove_folder(scratch)
    os._exit(0)


class Confinement:
    """Landlock and seccomp, built once for each child to apply. Raises OSError if the system lacks one."""

    def __init__(self, scratch: str, packages: Packages) -> None:
        # These load only on Linux.
        from fmgui.worker.sandbox import landlock, seccomp, syscalls

        try:
            self.ruleset = landlock.Ruleset(scratch, packages.paths)
        except OSError as error:
            raise OSError(error.errno, f"the kernel offers no Landlock ({error.strerror})") from error
        self.filter = seccomp.SyscallFilter()
        self.die_with_parent = syscalls.die_with_parent
        syscalls.give_up_privileges()


class Server:
    """Obeys fmgui's orders, a line each: `run LIMITS... MODULES...`, `where` and `kill`.

    It answers each `run` with the child's exit status.
    """

    def __init__(
        self,
        orders: int,
        replies: int,
        shared: files.ChildFiles,
        scratch: str,
        confinement: Confinement | None,
    ) -> None:
        self._orders, self._replies, self._files = orders, replies, shared
        self._scratch = scratch
        self._confinement = confinement
        self._pid = os.getpid()
        self._loaded: set[str] = set()
        # A child that waits for its job, and the pipe that sets it going.
        self._spare: tuple[int, int] | None = None
        # A child's end is heard of on a pipe, so that one `poll` waits for it and for orders.
        self._signals, self._signals_in = os.pipe()
        os.set_blocking(self._signals_in, False)
        signal.set_wakeup_fd(self._signals_in)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self._events = select.poll()
        self._events.register(orders, select.POLLIN)
        self._events.register(self._signals, select.POLLIN)

    def serve(self) -> None:
        """Until fmgui closes its end, or dies."""
        child.prepare()
        while orders := os.read(self._orders, 4096):
            # A late `kill` for the child before may come first, and one for this child right after.
            _, run, rest = orders.partition(b"run ")
            if not run:
                continue
            order, _, early = rest.partition(b"\n")
            *limits, modules = order.split(b" ", 3)
            for module in modules.decode().split():
                self._preload(module)
            status = self._wait(self._start(b" ".join(limits)), early)
            os.write(self._replies, status.to_bytes(files.REPLY_BYTES, "little", signed=True))
            # While fmgui reads that result, this core would otherwise stand idle.
            self._spare = self._fork()
        self._drop_spare()

    def _preload(self, module: str) -> None:
        """Most of a child's time goes to copying the pages that it writes to, so first uses are made here."""
        if module in self._loaded:
            return
        self._loaded.add(module)
        self._drop_spare()
        try:
            __import__(module)
        except ImportError:
            return  # this interpreter was built without it, as the child will find
        if rehearse := getattr(sys.modules[module], "rehearse", None):
            with open(os.devnull, "wb") as nowhere:
                for _ in range(_REHEARSALS):
                    rehearse(Channel(nowhere.fileno(), 1000))
        gc.collect()
        # Or a child's first collection would write to every object of ours.
        gc.freeze()

    def _start(self, limits: bytes) -> int:
        """Sets a child to work on the request file, and gives its process id."""
        while True:
            (pid, gate), self._spare = self._spare or self._fork(), None
            try:
                os.write(gate, limits)
                return pid
            except BrokenPipeError:  # it was ended from outside
                os.waitpid(pid, 0)
            finally:
                os.close(gate)

    def _wait(self, pid: int, orders: bytes) -> int:
        """Passes orders on to the child until it has ended, and gives its exit status."""
        while True:
            for order in orders.split():
                os.kill(pid, _SIGNALS[order])
            ready = dict(self._events.poll())
            orders = (os.read(self._orders, 4096) or b"kill") if self._orders in ready else b""
            if self._signals in ready and (status := self._reap(pid)) is not None:
                return status

    def _reap(self, pid: int) -> int | None:
        """After a signal: if the child has ended, clears up after it and gives its exit status."""
        os.read(self._signals, 4096)
        ended, status = os.waitpid(pid, os.WNOHANG)
        if not ended:
            return None
        if not self._confinement:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)  # whatever it started
        files.empty_folder(self._scratch)
        return os.waitstatus_to_exitcode(status)

    def _drop_spare(self) -> None:
        if self._spare:
            (pid, gate), self._spare = self._spare, None
            os.close(gate)
            os.waitpid(pid, 0)

    def _fork(self) -> tuple[int, int]:
        waiting, gate = os.pipe()
        pid = os.fork()
        if pid == 0:
            signal.set_wakeup_fd(-1)
            for descriptor in (gate, self._orders, self._replies, self._signals, self._signals_in):
                os.close(descriptor)
            child.perform(self._files.request, self._files.report, lambda: self._set_up_child(waiting))
        os.close(waiting)
        return pid, gate

    def _set_up_child(self, waiting: int) -> None:
        """In the child, before it reads its request."""
        try:
            # These files outlive a run, and the flags that one child set must not.
            for descriptor in (0, 1, 2, self._files.report):
                fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_APPEND)
            if self._confinement:
                self._confinement.die_with_parent(self._pid)
                self._confinement.ruleset.apply()
            else:
                os.setpgid(0, 0)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        finally:
            # Even a failure waits for its job, which then reports it.
            if not (limits := os.read(waiting, 4096)):
                os._exit(0)
            os.close(waiting)
        set_limits(map(int, limits.split()))
        if self._confinement:
            self._confinement.filter.apply()  # last, since it forbids setting limits
