"""What goes to a child and what comes back: a job, the limits on it, and its result.

Case code can write anything in a child's report, so nothing read from one is taken on trust.
"""

import json
import os
import signal
from dataclasses import dataclass, replace
from typing import Any

from fmgui.model.project import Project
from fmgui.model.run import Fault, Outcome
from fmgui.model.values import untag

MIB = 1024 * 1024

_MAX_MESSAGE = 1000
_MAX_TRACEBACK = 50_000
_CRASHES = {
    "SIGSEGV": "it touched memory that is not its own, or overflowed its stack",
    "SIGBUS": "it touched memory that is not there",
    "SIGABRT": "it aborted",
    "SIGFPE": "an arithmetic fault",
    "SIGILL": "an illegal instruction",
    "SIGKILL": "it was killed, perhaps by the system for lack of memory",
    "STATUS_ACCESS_VIOLATION": "it touched memory that is not its own",
    "STATUS_STACK_OVERFLOW": "it overflowed its stack",
    "STATUS_STACK_BUFFER_OVERRUN": "it aborted",
    "STATUS_NO_MEMORY": "it ran out of memory",
}
# By exit status: a signal's number, negated, or one of Windows's error codes.
_CRASH_NAMES = {-number: number.name for number in signal.Signals} | {
    0xC0000005: "STATUS_ACCESS_VIOLATION",
    0xC00000FD: "STATUS_STACK_OVERFLOW",
    0xC0000409: "STATUS_STACK_BUFFER_OVERRUN",
    0xC0000017: "STATUS_NO_MEMORY",
}
_decode = json.JSONDecoder(object_hook=untag).decode


@dataclass(frozen=True)
class RunSettings:
    """What the user may choose about running."""

    timeout: float = 5.0  # seconds for each fixture
    memory_mib: int = 1024
    output_mib: int = 8
    python: str | None = None  # None: the interpreter that runs fmgui
    max_workers: int | None = None  # None: one a core
    python_for_all: bool = False  # `python` takes the place of the one remembered for a project too

    @property
    def workers(self) -> int:
        """How many children do bulk work at once."""
        if self.max_workers:
            return self.max_workers
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    @property
    def output_bytes(self) -> int:
        return self.output_mib * MIB

    @property
    def file_bytes(self) -> int:
        """For any one file. The child's report is one, and holds inputs as well as results."""
        return 4 * self.output_bytes


@dataclass(frozen=True)
class ChildJob:
    """The work for one child."""

    name: str  # one of `fmgui.worker.child.JOBS`
    request: dict[str, Any]
    modules: tuple[str, ...] = ()  # that the child is going to import
    turns: int = 1  # it may take this many timeouts in all, however often it reports progress
    project: Project | None = None  # then it has the packages of the interpreter chosen for that

    def asking(self, **more: Any) -> "ChildJob":
        """The same job, with more in its request."""
        return replace(self, request=self.request | more)


@dataclass(frozen=True)
class ChildResult:
    """A child's exit status, the messages that it sent, and its output."""

    status: int
    messages: list[Any]
    stdout: str = ""
    stderr: str = ""
    stopped: Fault | None = None  # the limit that it passed
    flooded: bool = False  # that limit was on what it wrote

    @property
    def crashed(self) -> bool:
        return self.status < 0 or 0xC0000000 <= self.status < 0xD0000000

    @property
    def cause(self) -> Fault:
        """Why it ended early, for a child that did."""
        if self.stopped:
            return self.stopped
        for message in self.messages:
            match message:
                case ["died", data, _]:
                    return as_fault(data)
        if not self.crashed:
            return Fault(Outcome.ERROR, f"the program exited early, with status {self.status}")
        name = _CRASH_NAMES.get(self.status, f"status {self.status:#x}")
        return Fault(Outcome.ERROR, f"the interpreter crashed: {_CRASHES.get(name, 'it was ended')} ({name})")


def parse_messages(report: bytes) -> list[Any]:
    """The JSON lines of a child's report, up to the first that is cut short or malformed."""
    text = report.decode("ascii", "replace").rpartition("\n")[0]
    messages = []
    for line in text.split("\n"):
        try:
            messages.append(_decode(line))
        except (ValueError, RecursionError):
            break
    return messages


def as_fault(data: Any) -> Fault:
    """What `fmgui.worker.faults` sent, as a Fault."""
    match data:
        case ["error" | "timeout" | "limit" as outcome, str(message), str(traceback), int() | None as line]:
            line = line if line and 0 < line < 2**31 else None
            return Fault(Outcome(outcome), message[:_MAX_MESSAGE], traceback[:_MAX_TRACEBACK], line)
    return Fault(Outcome.ERROR, "the program garbled its own report")
