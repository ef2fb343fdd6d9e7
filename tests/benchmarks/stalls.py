"""How long the whole window stands still during "Check all": `python -m tests.benchmarks.stalls [ROUNDS]`.

Each round checks 1,000 cases of the archive's size anew, and stops once they are run and the audits have gone
on for five seconds. It gives the longest gap between the ticks of a 2 ms timer on the GUI thread.
With no display it runs offscreen.
"""

import gc
import os
import sys
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from fmgui.ui.app import application, headless_app
from fmgui.ui.context import Context
from fmgui.ui.launch import Request, open_window
from tests.benchmarks.soak import pause
from tests.benchmarks.verify import write_cases


def settle(window):
    pause(2000)
    while not window.context.tasks.idle:
        pause(200)


def longest_stall(window):
    ticks = [time.perf_counter()]
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    settings = window.context.runner.settings
    window.context.runner.configure(replace(settings, timeout=settings.timeout + 1))  # so the results lapse
    window.batch.check_all()
    pause(2000)
    while window.batch.activity != "Auditing":
        pause(200)
    pause(5000)
    window.batch.cancel()
    timer.stop()
    settle(window)
    return max(later - earlier for earlier, later in pairwise(ticks)), ticks[-1] - ticks[0]


def main(rounds=5):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FMGUI_HOME"] = folder
        write_cases(Path(folder), 1000)
        application() if os.environ.get("DISPLAY") else headless_app()
        window = open_window(Context.open(), Request((Path(folder, "records"),)))
        gc.freeze()  # as the application does
        settle(window)
        for _ in range(rounds):
            stall, seconds = longest_stall(window)
            print(f"longest stall {stall * 1000:.0f} ms in {seconds:.1f} s", flush=True)
        window.close()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
