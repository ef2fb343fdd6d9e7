"""Finds out, by trying, what case code is kept from doing here."""

import logging
import os
import sys
import tempfile
from dataclasses import dataclass

from fmgui.running.cancel import CancelToken
from fmgui.running.jobs import MIB, ChildJob, RunSettings
from fmgui.running.supervise import parse_output, supervise
from fmgui.running.workers import ForkingWorker, Interpreter, RunnerError

log = logging.getLogger(__name__)

# It only leads to uncontained runs, which fmgui asks about first.
SWITCH_OFF = "FMGUI_NO_CONTAINMENT"

_PROBES = {
    "read": "read your files",
    "change": "change your files",
    "network": "open a network or unix socket",
    "start": "start a program",
    "signal": "signal another process",
    "memory": "pass the memory limit",
}


@dataclass(frozen=True)
class Protections:
    """Whether case code is contained, and what to tell the user about it."""

    contained: bool
    summary: str  # a few words
    details: str  # some lines


def self_test(interpreter: Interpreter) -> tuple[Protections, ForkingWorker | None]:
    """Has a contained child try what it must not do. If all is refused, its worker is given back for use."""
    if os.environ.get(SWITCH_OFF):
        return _uncontained(f"switched off by {SWITCH_OFF}"), None
    if sys.platform != "linux":
        return _uncontained("containment needs Linux"), None
    try:
        worker = ForkingWorker(interpreter, 0, contained=True)
    except RunnerError as reason:
        return _uncontained(str(reason)), None
    refused: list[object] = []
    try:
        refused = _refused(worker)
    except RunnerError as error:
        return _uncontained(str(error)), None
    finally:
        if gaps := [action for name, action in _PROBES.items() if name not in refused]:
            worker.close()
    if gaps:
        return _uncontained(f"the self-test could {' and '.join(gaps)}"), None
    lines = [
        f"Each run is a fresh process under Landlock (ABI {worker.landlock_version}), seccomp and limits.",
        "A self-test has just shown that case code cannot:",
        *(f"  • {action}" for action in _PROBES.values()),
        "It gets none of your environment variables. It can tell whether a path exists, and its size.",
    ]
    return Protections(True, "contained", "\n".join(lines)), worker


def _refused(worker: ForkingWorker) -> list[object]:
    settings = RunSettings()
    with tempfile.NamedTemporaryFile(prefix="fmgui-") as canary:
        job = ChildJob("selftest", {"canary": canary.name, "memory": settings.memory_mib * MIB})
        match parse_output(supervise(worker, job, settings, CancelToken()), settings).messages:
            case [["refused", list(names)]]:
                return names
    raise RunnerError("the self-test did not finish")


def _uncontained(reason: str) -> Protections:
    log.info("case code cannot be contained: %s", reason)
    lines = [
        f"Case code cannot be contained here: {reason}.",
        "It runs in a process of its own, with limits on time, memory and output.",
        "It can read and change your files, reach the network and start programs, as any script can.",
    ]
    return Protections(False, reason, "\n".join(lines))
