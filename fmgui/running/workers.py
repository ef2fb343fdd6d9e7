"""Workers, each of which starts one fresh child at a time, and the interpreter that they use."""

import ctypes
import json
import os
import select
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from fmgui.running.spawned_child import SpawnedChild
from fmgui.worker.sandbox.files import REPLY_BYTES, ChildFiles, clear, read, remove_folder
from fmgui.worker.sandbox.limits import Limits
from fmgui.worker.sandbox.packages import Packages

START_SECONDS = 60
CAN_FORK = hasattr(os, "fork")
_OLDEST = (3, 10)
_MFD_CLOEXEC = 1

# fmgui's folder is on the path only for a moment, so that nothing installed beside it can be imported.
_BOOT = (
    "import os, sys; sys.path[:] = [*filter(None, sys.path), sys.argv[1]]; import fmgui; sys.path.pop();"
    "os.environ.pop('LD_LIBRARY_PATH', None); from fmgui.worker.sandbox.{} import main; main(*sys.argv[2:])"
)
# On Windows, a virtual environment's python.exe only starts the real one, as a second process.
_EXECUTABLE = "_base_executable" if sys.platform == "win32" else "executable"
_ASK = f"import sys; print('%d.%d.%d' % sys.version_info[:3]); print(sys.{_EXECUTABLE})"
# Some interpreters cannot start without these.
_KEPT = ("LD_LIBRARY_PATH", "SYSTEMROOT")
# Windows has no time zones that `zoneinfo` can read, and a child sees no installed package.
_TIME_ZONES: dict[str, str] = {}
if sys.platform == "win32":
    import tzdata

    _TIME_ZONES["PYTHONTZPATH"] = str(Path(tzdata.__file__).with_name("zoneinfo"))


class RunnerError(Exception):
    """No child process can be had. The message is for the user."""


class WorkerDied(RunnerError):
    """A worker was ended from outside. Another may serve."""


@dataclass(frozen=True)
class Interpreter:
    """The Python that runs case code."""

    executable: str
    version: str
    packages: Packages = field(default_factory=Packages)  # only a project's tests get any

    def command(self, module: str, *arguments: object) -> list[str]:
        """The command line that calls `main` in a module of `fmgui.worker.sandbox`."""
        arguments = Path(__file__).parents[2], json.dumps(self.packages), *arguments
        return [self.executable, "-S", "-c", _BOOT.format(module), *map(str, arguments)]


def _environment(scratch: str, hash_seed: int) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _KEPT if name in os.environ},
        **dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP", "USERPROFILE"), scratch),
        **_TIME_ZONES,
        "PYTHONHASHSEED": str(hash_seed % 2**32),
        "PYTHONUTF8": "1",
        "TZ": "UTC",
        # Each further arena reserves 64 MiB, and a few threads would use up the memory limit.
        "MALLOC_ARENA_MAX": "1",
        # numpy would start a thread for each core, with a large buffer each, and they do not outlive a fork.
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        # Once in the server, and not again in each child.
        "LD_BIND_NOW": "1",
    }


def find_interpreter(name: str | None) -> Interpreter:
    """The one that `--python` names, or else our own. Raises RunnerError."""
    if not name:
        return Interpreter(getattr(sys, _EXECUTABLE), ".".join(map(str, sys.version_info[:3])))
    # It is asked for its real path, since a launcher such as pyenv's needs the user's environment.
    command = [os.path.expanduser(name), "-S", "-E", "-X", "utf8", "-c", _ASK]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
        version, executable = os.fsdecode(done.stdout).splitlines()
        numbers = tuple(map(int, version.split(".")))
        interpreter = Interpreter(os.path.abspath(executable), version)
    except OSError as error:
        raise RunnerError(f"{name}: cannot start this interpreter: {error.strerror}") from error
    except (ValueError, subprocess.TimeoutExpired) as error:
        raise RunnerError(f"{name}: this is not a working Python interpreter") from error
    if numbers < _OLDEST:
        raise RunnerError(f"{name}: this is Python {version}, and case code needs 3.10 or later")
    return interpreter


class Worker(ABC):
    """Runs one child at a time. Only `kill` may be called from another thread."""

    files: ChildFiles
    scratch: str
    pid: int  # of the child, or of the server that forked it

    def __init__(self, interpreter: Interpreter, hash_seed: int) -> None:
        self.interpreter = interpreter
        self.hash_seed = hash_seed

    @abstractmethod
    def start(self, request: bytes, limits: Limits, modules: Sequence[str]) -> None:
        """Start a child on `request`. `modules` are worth importing beforehand, the job's own first."""

    @abstractmethod
    def wait(self, seconds: float) -> int | None:
        """The child's exit status, or None while it runs."""

    @abstractmethod
    def ask_where(self) -> None:
        """Have the child report its stack and leave, if it still can."""

    @abstractmethod
    def kill(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...


def new_worker(interpreter: Interpreter, hash_seed: int, *, contained: bool) -> Worker:
    """The quickest kind that this system has."""
    if CAN_FORK:
        return ForkingWorker(interpreter, hash_seed, contained=contained)
    return SpawningWorker(interpreter, hash_seed)


class ForkingWorker(Worker):
    """Has a warm server fork each child. Raises RunnerError if the server cannot start, or cannot contain."""

    def __init__(self, interpreter: Interpreter, hash_seed: int, *, contained: bool) -> None:
        super().__init__(interpreter, hash_seed)
        self.scratch = tempfile.mkdtemp(prefix="fmgui-")
        self.files = ChildFiles(*(_unnamed_file() for _ in ChildFiles._fields))
        their_orders, self._orders = os.pipe()
        self._replies, their_replies = os.pipe()
        self._events = select.poll()
        self._events.register(self._replies, select.POLLIN)
        self._server: subprocess.Popen[bytes] | None = None
        try:
            self._start_server("contained" if contained else "uncontained", their_orders, their_replies)
            self.landlock_version = self._greeting()
        except BaseException:
            self.close()
            raise

    def _start_server(self, mode: str, orders: int, replies: int) -> None:
        shared = orders, replies, self.files.request, self.files.report
        try:
            self._server = subprocess.Popen(
                self.interpreter.command("server", mode, *shared),
                stdin=subprocess.DEVNULL,
                stdout=self.files.stdout,
                stderr=self.files.stderr,
                pass_fds=shared,
                cwd=self.scratch,
                env=_environment(self.scratch, self.hash_seed),
                start_new_session=True,
            )
            self.pid = self._server.pid
        finally:
            os.close(orders)
            os.close(replies)

    def _greeting(self) -> int:
        line = os.read(self._replies, 4096) if self._events.poll(START_SECONDS * 1000) else b""
        word, _, rest = line.decode(errors="replace").strip().partition(" ")
        if word == "ready":
            return int(rest)
        complaint = read(self.files.stderr, 65536).decode(errors="replace").strip().rpartition("\n")[2]
        raise RunnerError(rest or complaint or "the worker did not start")

    def start(self, request: bytes, limits: Limits, modules: Sequence[str]) -> None:
        clear(self.files)
        os.pwrite(self.files.request, request, 0)
        self._order(" ".join(("run", *map(str, limits), *modules)).encode() + b"\n")

    def wait(self, seconds: float) -> int | None:
        if not self._events.poll(seconds * 1000):
            return None
        if reply := os.read(self._replies, REPLY_BYTES):
            return int.from_bytes(reply, "little", signed=True)
        raise WorkerDied("a worker process was ended from outside")

    def ask_where(self) -> None:
        self._order(b"where\n")

    def kill(self) -> None:
        self._order(b"kill\n")

    def _order(self, line: bytes) -> None:
        with suppress(BrokenPipeError):  # `wait` finds out
            os.write(self._orders, line)

    def close(self) -> None:
        os.close(self._orders)
        if self._server:
            # The pipe closes as the server ends, which is sooner than `Popen.wait` would look again.
            while self._events.poll(2000) and os.read(self._replies, 4096):
                pass
            self._server.kill()
            self._server.wait()
        for descriptor in (self._replies, *self.files):
            os.close(descriptor)
        remove_folder(self.scratch)


def _unnamed_file() -> int:
    """In memory if it can be. The C library is asked, since some builds of Python lack `os.memfd_create`."""
    create = getattr(ctypes.CDLL(None), "memfd_create", None)
    if create and (descriptor := int(create(b"fmgui", _MFD_CLOEXEC))) >= 0:
        return descriptor
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


class SpawningWorker(Worker):
    """Starts a new interpreter for each child, uncontained. It is for Windows, which has no `fork`.

    The next one is started a job ahead, so that nobody waits for it.
    """

    def __init__(self, interpreter: Interpreter, hash_seed: int) -> None:
        super().__init__(interpreter, hash_seed)
        self._child: SpawnedChild | None = None
        self._spare: SpawnedChild | None = None

    def start(self, request: bytes, limits: Limits, modules: Sequence[str]) -> None:
        if self._spare and self._spare.process.poll() is not None:  # it was ended from outside
            self.close()
        last, child = self._child, self._spare or self._spawn(modules[0])
        self._child, self._spare = child, None
        self.files, self.scratch, self.pid = child.files, child.scratch, child.process.pid
        try:
            child.begin(request, limits)
        finally:
            if last:
                last.close()
        with suppress(OSError):  # the next job starts its own, or says why it cannot
            self._spare = self._spawn(modules[0])

    def _spawn(self, job: str) -> SpawnedChild:
        command = self.interpreter.command("spawned", job)
        return SpawnedChild(command, lambda scratch: _environment(scratch, self.hash_seed))

    def wait(self, seconds: float) -> int | None:
        return self._child.wait(seconds) if self._child else None

    def ask_where(self) -> None:
        if self._child:
            self._child.order("where")

    def kill(self) -> None:
        if self._child:
            self._child.process.kill()

    def close(self) -> None:
        for child in filter(None, (self._child, self._spare)):
            child.close()
        self._child = self._spare = None
