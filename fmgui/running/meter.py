"""Measures a child's time and memory from outside."""

from contextlib import suppress
from time import monotonic

import psutil

# Where the system does not say who wants a core, a process that got this share of one is taken to.
_BUSY_SHARE = 0.25


class ProcessMeter:
    """Samples a process and its descendants. Call `seconds` often."""

    def __init__(self, pid: int) -> None:
        self._processes = []
        with suppress(psutil.Error, OSError):
            self._processes.append(root := psutil.Process(pid))
            self._processes += root.children(recursive=True)
        self.memory = 0  # bytes that the largest of them held at the last sample
        self._seconds = 0.0
        self._wall, self._cpu = monotonic(), self._sample()[0]

    def seconds(self) -> float:
        """Their CPU time since the meter was made, plus the time for which all of them slept or blocked.

        Waiting for a core is not counted, so the figure does not depend on how busy the machine is.
        """
        wall, (cpu, runnable) = monotonic(), self._sample()
        worked, passed = max(cpu - self._cpu, 0), wall - self._wall
        wants_a_core = runnable if psutil.LINUX else worked >= _BUSY_SHARE * passed
        self._seconds += worked if wants_a_core else passed
        self._wall, self._cpu = wall, cpu
        return self._seconds

    def _sample(self) -> tuple[float, bool]:
        """CPU seconds so far, and whether any thread wants a core. Only Linux tells the latter."""
        cpu, runnable, self.memory = 0.0, False, 0
        for process in self._processes:
            try:
                cpu += sum(process.cpu_times()[:2])
                self.memory = max(self.memory, process.memory_info().rss)
                if psutil.LINUX:
                    states = {psutil.Process(thread.id).status() for thread in process.threads()}
                    runnable |= bool(states & {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP})
            except (psutil.Error, OSError):  # it has just ended, or is hidden from us
                continue
        return cpu, runnable
