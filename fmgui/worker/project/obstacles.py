"""Tells a test that cannot run here from one that fails: it lacks a package, or meets the containment."""

from __future__ import annotations

import errno
import os
import re
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from fmgui.worker.project.layout import ProjectCopy

# Its kind, as `fmgui.running.project.obstacles` knows them, and the name of what is missing.
Obstacle = tuple[str, str]

_EVENTS = {
    **dict.fromkeys(("socket.__new__", "socket.getaddrinfo", "socket.gethostbyname"), "network"),
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.fork", "os.exec", "os.posix_spawn"), "process"),
}
# These try such things on their own account, and do without.
_TOLERANT = ("importlib._bootstrap", "platform", "ctypes.util", "uuid", "asyncio.selector_events")
_PLUGINS = {
    "mocker": "pytest-mock",
    "benchmark": "pytest-benchmark",
    "freezer": "pytest-freezer",
    "requests_mock": "requests-mock",
    "httpserver": "pytest-httpserver",
    "subtests": "pytest-subtests",
    "snapshot": "syrupy",
    "datadir": "pytest-datadir",
}


class Obstacles:
    """Listens to what the tests try, and notes which of the project's files they open."""

    def __init__(self, copy: ProjectCopy, *, contained: bool) -> None:
        self.opened: set[str] = set()
        self.tried = ""  # the kind of forbidden thing that the present test has tried
        self._copy, self._contained = copy, contained
        sys.addaudithook(self._on_event)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "sqlite3.connect"):
            if isinstance(arguments[0], (str, os.PathLike)):
                self.opened.add(self._copy.relative(os.path.abspath(arguments[0])))
        elif event in _EVENTS and self._contained:
            callers = [frame.f_globals.get("__name__") for frame in _stack(sys._getframe(1))]
            is_pair = event == "socket.__new__" and sys._getframe(2).f_code.co_name == "socketpair"
            if not is_pair and not any(name in _TOLERANT for name in callers):
                self.tried = _EVENTS[event]

    def behind(self, error: BaseException) -> Obstacle | None:
        """What kept a test from running, if that is why it failed with `error`."""
        for cause in _causes(error):
            if found := self._missing_package(cause):
                return found
        if self.tried:
            return self.tried, ""
        return next(filter(None, map(self._forbidden, _causes(error))), None)

    def _missing_package(self, error: BaseException) -> Obstacle | None:
        if (
            isinstance(error, ModuleNotFoundError)
            and error.name
            and error.name.partition(".")[0] == error.name
        ):
            return "package", error.name
        if (
            type(error).__name__ == "FixtureLookupError"
            and (name := getattr(error, "argname", "")) in _PLUGINS
        ):
            return "package", _PLUGINS[name]
        if type(error).__name__ == "Failed" and "not natively supported" in str(error):
            return "package", "pytest-asyncio"
        return None

    def _forbidden(self, error: BaseException) -> Obstacle | None:
        if not isinstance(error, OSError):
            return None
        path = os.path.abspath(error.filename) if isinstance(error.filename, (str, os.PathLike)) else ""
        relative = self._copy.relative(path)
        if error.errno == errno.ENOENT and re.search(r"(^|/)\.|\.env$", relative):
            return "hidden file", relative
        if self._contained and error.errno in (errno.EACCES, errno.EPERM):
            if not path:
                modules = [frame.f_globals.get("__name__", "") for frame in _frames_of(error)]
                is_pool = any(name.startswith("multiprocessing") for name in modules)
                return (
                    ("process", "")
                    if is_pool
                    else ("system call", "")
                    if error.errno == errno.EPERM
                    else None
                )
            is_outside = not path.startswith(str(self._copy.scratch))
            if is_outside and os.path.exists(os.path.dirname(path)):
                return "outside file", path
            return None if is_outside else ("system call", "")
        return None


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    """Down to the nearest frame of pytest's, since a test file is itself imported."""
    while frame and not str(frame.f_globals.get("__name__")).startswith(("_pytest", "fmgui")):
        yield frame
        frame = frame.f_back


def _frames_of(error: BaseException) -> Iterator[FrameType]:
    entry = error.__traceback__
    while entry:
        yield entry.tb_frame
        entry = entry.tb_next


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """`error`, and those that led to it. pytest's own exceptions keep theirs as attributes."""
    for _ in range(20):
        if error is None:
            return
        yield error
        kept = getattr(error, "exc_info", None) if type(error).__name__ == "UnexpectedException" else None
        error = kept[1] if kept else error.__cause__ or error.__context__
