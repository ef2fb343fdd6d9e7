"""How soon the real window, offscreen at 1280×720, has repainted its pictures.

    python -m tests.benchmarks.pictures [--fixtures FILE] [CASE ...]

For each case (by default the three bundled ones that relate to records), once its runs and audit are over:

- next fixture: from selecting a row to the end of the paint that shows it, over all rows, three times;
- drag: from a mouse move to the end of the paint that shows every stage's new answer, where there is a
  point to drag, over 60 moves.

Then a large graph is set as the scratch input, and timed from its row to its paint, with the longest stall of
the GUI thread meanwhile. It is the largest input of FILE, or else a brick wall of about 9,900 arcs.
"""

import argparse
import gc
import os
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from fmgui.casefiles import read_fixtures
from fmgui.folders import CASES
from fmgui.model.fixture import Call
from fmgui.pictures.scene import Grip
from fmgui.ui.app import headless_app
from fmgui.ui.context import Context
from fmgui.ui.main_window import MainWindow
from fmgui.ui.state import Scratch

GRAPH_CASE = CASES / "02-arc-node-faces"


def until(condition):
    """Sleeps between events, as the real loop does: polling would fight the tasks for the GIL."""
    deadline = time.monotonic() + 120
    pulse = QTimer(interval=20)
    pulse.start()
    while not condition():
        assert time.monotonic() < deadline, "the window did not get there"
        headless_app().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def painted(window, start):
    """Milliseconds from `start` until the selected input and all its answers are on screen."""
    state, panel = window.context.state, window.pictures

    def shown():
        row = panel.pictures.figure and panel.pictures.figure.fixture.row
        whole = row and row is state.row and len(row.checks) == len(state.case.runnable)
        return whole and (not state.scratch or row.call is state.scratch.call)

    until(shown)
    panel.view.viewport().repaint()
    return (time.perf_counter() - start) * 1000


def open_case(window, path):
    state = window.context.state
    window.files.open([path])
    until(lambda: state.result and state.case.location.path.is_relative_to(path) and state.audit)
    until(lambda: window.context.tasks.idle)
    return state


def next_fixture(window):
    state = window.context.state
    for row in state.rows * 3:
        start = time.perf_counter()
        state.select(row.key)
        yield painted(window, start)
        QTest.qWait(100)


def drag(window):
    state, view = window.context.state, window.pictures.view
    state.select(state.rows[0].key)
    painted(window, 0)
    plot = view.plots[0]
    point = next((mark for mark in plot.shared.marks if mark.grip is Grip.MOVE), None)
    if point is None:
        return

    def pixel(right):
        return (plot.view.to_pixel((point.at[0] + right, point.at[1])) + plot.pos()).toPoint()

    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=pixel(0))
    for right in (1, 2, 3) * 20:
        before, start = state.scratch, time.perf_counter()
        QTest.mouseMove(view.viewport(), pixel(right))
        assert state.scratch is not before, "the move was too short to change the input"
        yield painted(window, start)
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=pixel(0))


def brick_wall(side=82):
    along = [(node, node + 1) for node in range(side * side) if (node + 1) % side]
    up = [(node, node + side) for node in range(side * side - side) if sum(divmod(node, side)) % 2]
    return Call(([list(range(side * side)), [[index, *arc] for index, arc in enumerate(along + up)]],))


def large_graph(window, call):
    state = open_case(window, GRAPH_CASE)
    state.set_scratch(Scratch("large", call))
    until(lambda: state.row.call is call)
    ticks = [start := time.perf_counter()]
    timer = QTimer(interval=10, timeout=lambda: ticks.append(time.perf_counter()))
    timer.start()
    total = painted(window, start)
    ticks.append(time.perf_counter())
    stall = max(later - earlier for earlier, later in pairwise(ticks)) * 1000
    print(window.pictures.view.figure.drawing.picture.legend)
    print(f"  drawn in {total:.0f} ms; longest stall {stall:.0f} ms")


def report(name, times):
    if times := sorted(times):
        high = times[int(len(times) * 0.95)]
        median = statistics.median(times)
        print(f"  {name:<13} median {median:5.1f} ms, 95% {high:5.1f} ms, worst {times[-1]:5.1f} ms")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", metavar="CASE", type=Path, nargs="*", default=sorted(CASES.glob("0[123]-*")))
    parser.add_argument("--fixtures", metavar="FILE", type=Path)
    args = parser.parse_args()
    calls = [fixture.call for fixture in read_fixtures(args.fixtures)] if args.fixtures else [brick_wall()]
    with tempfile.TemporaryDirectory() as home:
        os.environ["FMGUI_HOME"] = home
        headless_app()
        context = Context.open()
        window = MainWindow(context)
        window.showNormal()
        window.resize(1280, 720)
        window.reset_layout()
        gc.freeze()  # as the application does
        for path in args.cases:
            case, view = open_case(window, path.resolve()).case, window.pictures.view
            print(f"{case.id}, in {view.width()}×{view.height()} pixels")
            report("next fixture", next_fixture(window))
            report("drag", drag(window))
        large_graph(window, max(calls, key=lambda call: len(call.key)))
        window.close()
        context.close()


if __name__ == "__main__":
    main()
