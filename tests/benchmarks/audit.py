"""How long `fmgui audit` takes: python -m tests.benchmarks.audit [PATH...]

Each case is audited by the real command in a new process, three times, and the medians are shown: the time
from launch to the first finding on standard output, the time to the end, and the CPU time of the command
with all its workers and their children. With no PATH it takes the real records where they lie beside the
checkout, and otherwise the bundled cases.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from fmgui.casefiles import LoadError, discover
from fmgui.folders import CASES
from tests.support import RECORDS

ROUNDS = 3


def cpu_of_children():
    times = os.times()
    return times.children_user + times.children_system


def measure(case):
    command = [sys.executable, "-m", "fmgui", "audit", str(case.location.path), "--id", case.id]
    first, cpu, start = None, cpu_of_children(), time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            if first is None and line.startswith(("  error:", "  warning:", "  note:", "  No findings")):
                first = time.perf_counter() - start
    if process.returncode not in (0, 1):
        raise SystemExit(f"the audit of {case.id} ended with status {process.returncode}")
    return first, time.perf_counter() - start, cpu_of_children() - cpu


def main():
    paths = [Path(word) for word in sys.argv[1:]] or [RECORDS if RECORDS.is_dir() else CASES]
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}")
    print(f"{'case':<12}{'first finding':>15}{'whole audit':>15}{'CPU':>15}")
    with tempfile.TemporaryDirectory() as home:
        os.environ["FMGUI_HOME"] = home
        for case in discover(paths):
            if isinstance(case, LoadError):
                raise SystemExit(str(case))
            columns = zip(*(measure(case) for _ in range(ROUNDS)), strict=True)
            print(f"{case.id:<12}" + "".join(f"{median(column):>13.2f} s" for column in columns))


if __name__ == "__main__":
    main()
