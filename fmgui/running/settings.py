"""What the user may choose about running."""

import os
from dataclasses import dataclass

MIB = 1024 * 1024


@dataclass(frozen=True)
class RunSettings:
    timeout: float = 5.0  # seconds for each fixture
    memory_mib: int = 1024
    output_mib: int = 8
    python: str | None = None  # None: the interpreter that runs fmgui
    jobs: int | None = None  # None: one a core

    @property
    def workers(self) -> int:
        if self.jobs:
            return self.jobs
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    @property
    def output_bytes(self) -> int:
        return self.output_mib * MIB

    @property
    def file_bytes(self) -> int:
        """For any one file. The child's report is one, and holds inputs as well as results."""
        return 4 * self.output_bytes
