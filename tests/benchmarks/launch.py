"""Launch time against a bare window: `python -m tests.benchmarks.launch [ROUNDS]`.

Both sides are timed from outside, from starting the process until it says that it has painted. The baseline
imports PySide6 and pyqtgraph and shows a window with one plot. fmgui goes through its real command, with an
empty FMGUI_HOME, on the first bundled case, until it has run and its grid and pictures are painted.
A second launch finds that case indexed. They take turns after one unmeasured round, and the medians
count. With no display, all run offscreen.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

BARE = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
import pyqtgraph
app = QApplication([])
window = QMainWindow()
window.setCentralWidget(pyqtgraph.plot([1, 3, 2]))
window.resize(1280, 720)
window.show()
while not window.windowHandle().isExposed():
    app.processEvents()
window.repaint()
print("painted", flush=True)
os._exit(0)
"""

FMGUI = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from fmgui.cli import main
from fmgui.folders import CASES
from fmgui.ui.app import application

def look():
    for window in QApplication.topLevelWidgets():
        state = hasattr(window, "pictures") and window.context.state
        if state and state.result and window.grid.model.rows and window.pictures.view.plots:
            timer.stop()
            window.repaint()
            print("painted", flush=True)
            window.close()

timer = QTimer(application(), interval=5, timeout=look)
timer.start()
main([str(min(CASES.iterdir()))])
"""


def seconds_to_paint(code, home):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    environment["FMGUI_HOME"] = home
    if not environment.get("DISPLAY"):
        environment["QT_QPA_PLATFORM"] = "offscreen"
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, env=environment) as child:
        assert child.stdout.readline().strip() == b"painted"
        return time.perf_counter() - start


def one_round():
    with tempfile.TemporaryDirectory() as home:
        return [seconds_to_paint(code, home) for code in (BARE, FMGUI, FMGUI)]


def main(rounds=11):
    times = [one_round() for _ in range(rounds + 1)][1:]
    bare, first, second = map(statistics.median, zip(*times, strict=True))
    print(f"bare window   {bare:.2f} s")
    print(f"first launch  {first:.2f} s: {first / bare:.2f} times")
    print(f"second launch {second:.2f} s: {second / bare:.2f} times")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
