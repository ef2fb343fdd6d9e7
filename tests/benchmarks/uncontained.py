"""Commands without containment, against the same with it: `python -m tests.benchmarks.uncontained`.

`verify` takes 200 generated cases and `audit` one bundled case, through the real command. The ways take turns
for three rounds, and the medians count. "Spawned" starts an interpreter for each job, as on Windows.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from fmgui.running.protections import SWITCH_OFF
from tests.benchmarks.verify import ENVIRONMENT, write_cases

MAIN = "import sys, fmgui.cli, fmgui.running.workers as w; w.CAN_FORK = {}; fmgui.cli.main(sys.argv[1:])"
WAYS = {"contained": ("", True), "forked": ("1", True), "spawned": ("1", False)}


def seconds(words, switch, can_fork):
    with tempfile.TemporaryDirectory() as home:
        environment = {**ENVIRONMENT, "FMGUI_HOME": home, SWITCH_OFF: switch}
        command = [sys.executable, "-c", MAIN.format(can_fork), *words, "--allow-uncontained"]
        start = time.perf_counter()
        subprocess.run(command, env=environment, capture_output=True, check=True)
        return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_cases(Path(folder), 200)
        for words in (["verify", f"{folder}/records"], ["audit", "--id", "FG-004"]):
            rounds = [[seconds(words, *way) for way in WAYS.values()] for _ in range(3)]
            medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
            told = (
                f"{way} {median:.1f} s ({median / medians[0]:.2f})"
                for way, median in zip(WAYS, medians, strict=True)
            )
            print(words[0], *told, sep="   ")


if __name__ == "__main__":
    main()
