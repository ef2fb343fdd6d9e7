"""How long a large input or source holds the GUI thread: `python -m tests.benchmarks.large [WORD]`.

Each case is opened in the real window, offscreen, with its repair withheld. While the search for one and
then the audit run, another fixture is selected and each tab is visited. The figures are the longest gap
between the ticks of a 2 ms timer, and the GUI thread's most CPU time in one gap. WORD picks cases by name.
"""

import gc
import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from fmgui.ui.app import headless_app
from fmgui.ui.context import Context
from fmgui.ui.main_window import MainWindow
from tests.benchmarks.soak import pause
from tests.support import write_record

SORT = "def solve(xs):\n    return sorted(xs){}\n".format
WITHHELD = {"fixed": None, "member_only": {"stages": ["fixed"]}}


def long_source(answer, name="n"):
    steps = "".join(f"    {name} = {name} + {k} - {k}\n" for k in range(3000))
    return f"def solve({name}):\n{steps}    return {answer}\n"


CASES = {
    "a small case, to warm up": {},
    "a small case": {"broken": "def solve(n):\n    return +n\n"},
    "a list of 100,000 integers": {
        "broken": SORT("[:-1]"),
        "attempt": SORT("[1:]"),
        "checks": "".join(
            f"check('{n}', solve(list(range({n}, {n} + 100_000))), list(range({n}, {n} + 100_000)))\n"
            for n in (0, 1)
        ),
    },
    "a source of 3,000 lines": {"broken": long_source("n"), "attempt": long_source("-n")},
    "3,000 lines that all differ": {"broken": long_source("n"), "attempt": long_source("-m", "m")},
}


def until(condition):
    while not condition():
        pause(20)


def use(window, path):
    state = window.context.state

    def shown():
        return state.result and not (window.tracing.busy or window.pictures.pictures.busy)

    window.files.open([path])
    until(lambda: state.case and state.case.location.path == path and shown())
    for is_working in (lambda: state.searching, lambda: window.flow.busy):
        state.select(next(row.key for row in state.rows if row.key != state.row.key))
        for panel in reversed(window.tabs.panels):
            until(shown)
            pause(50)
            window.tabs.bring_forward(panel)
        until(lambda: not is_working())  # noqa: B023


def longest_stall(window, path):
    ticks = []
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
    timer.start()
    use(window, path)
    timer.stop()
    return [1000 * max(after[clock] - before[clock] for before, after in pairwise(ticks)) for clock in (0, 1)]


def main(word=""):
    with tempfile.TemporaryDirectory() as home:
        os.environ["FMGUI_HOME"] = home
        headless_app()
        window = MainWindow(Context.open())
        window.showNormal()
        window.resize(1280, 720)
        window.reset_layout()
        gc.freeze()  # as the application does
        for index, (name, fields) in enumerate(CASES.items()):
            if word in name or not index:
                path = write_record(Path(home, f"{index}.json"), id=f"T-{index}", **fields, **WITHHELD)
                wall, cpu = longest_stall(window, path)
                print(f"{name}: longest stall {wall:.0f} ms; most CPU in one {cpu:.0f} ms", flush=True)
        window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
