"""Random use of the real window: `python -m tests.benchmarks.soak [ACTIONS [SEED]]`.

Each action is one of: any enabled menu command (a dialog that it opens is dismissed), switching case,
cancelling, changing theme, a click or drag on the pictures, typing a repair, or closing the window and
opening a new one. Most come before the last one's work has ended. The cases are the bundled ones, one that
hangs and one that crashes. It fails on any exception or leftover process, and prints resident memory, the
number of blocks that Python has allocated, live widgets and open files at each tenth of the way, measured on
a freshly opened window, after the full collection that the window makes in a pause.
"""

import gc
import os
import random
import sys
import tempfile
import traceback
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QGraphicsView

from fmgui.folders import CASES
from fmgui.ui.app import application, headless_app
from fmgui.ui.context import Context
from fmgui.ui.launch import Request, open_window
from tests.support import descendants, write_record

HANGS = "def solve(n):\n    while True:\n        pass\n"
CRASHES = "def solve(n):\n    import os\n    os.abort()\n"


def pause(milliseconds):
    """Unlike QTest.qWait, this lets the tasks' threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Soak:
    def __init__(self, folder, seed):
        write_record(folder / "hangs.json", broken=HANGS, id="T-hangs")
        write_record(folder / "crashes.json", attempt=CRASHES, id="T-crashes")
        self.request = Request((CASES, folder))
        self.chance = random.Random(seed)
        self.others = descendants()
        self.window = open_window(Context.open(), self.request)

    def act(self):
        actions = {self.command: 45, self.switch: 20, self.cancel: 6, self.theme: 3, self.drag: 15}
        actions |= {self.type: 10, self.reopen: 1}
        self.chance.choices(list(actions), list(actions.values()))[0]()
        pause(self.chance.choice((0, 0, 5, 20, 120)))
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()

    def command(self):
        self.window.commands.refresh()
        table = self.window.commands.table
        self.chance.choice(
            [action for command, action in table if action.isEnabled() and command.text != "Quit"]
        ).trigger()

    def switch(self):
        self.window.commands.find("All cases").trigger()
        self.window.commands.find(self.chance.choice(("Next case", "Next case", "Previous case"))).trigger()

    def cancel(self):
        self.window.header.run_button.click()

    def theme(self):
        self.window.context.theme.set_mode(self.chance.choice(("light", "dark")))

    def drag(self):
        for view in [view for view in self.window.findChildren(QGraphicsView) if view.isVisible()][:1]:
            area = view.viewport()
            start, end = (
                QPoint(self.chance.randrange(area.width()), self.chance.randrange(area.height()))
                for _ in "ab"
            )
            QTest.mousePress(area, Qt.MouseButton.LeftButton, pos=start)
            QTest.mouseMove(area, end)
            QTest.mouseRelease(area, Qt.MouseButton.LeftButton, pos=end)

    def type(self):
        QTest.keyClicks(self.window.repair.editor, self.chance.choice(("#", " ", "(", "x = 1")))

    def close(self):
        assert self.window.close()
        self.window.deleteLater()
        pause(0)
        gc.collect()  # the application has one window, so closed ones never pile up in it
        assert descendants().keys() <= self.others.keys(), "a process outlived the window"

    def reopen(self):
        self.close()
        self.window = open_window(Context.open(), self.request)

    def measure(self):
        self.reopen()
        pause(800)
        gc.collect()
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20
        files = len(os.listdir("/proc/self/fd"))
        blocks, widgets = sys.getallocatedblocks(), len(QApplication.allWidgets())
        return f"{resident} MiB, {blocks:,} blocks, {widgets} widgets, {files} files"


def main(actions=2000, seed=0):
    faults = []
    sys.excepthook = lambda *error: faults.append("".join(traceback.format_exception(*error)))
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        os.environ["FMGUI_HOME"] = home
        application() if os.environ.get("DISPLAY") else headless_app()
        soak = Soak(Path(folder), seed)
        for done in range(1, actions + 1):
            soak.act()
            if done % max(1, actions // 10) == 0:
                print(f"{done:5} actions: {soak.measure()}", flush=True)
        soak.close()
    print(*dict.fromkeys(faults), f"{len(faults)} exceptions, no process left", sep="\n")
    return len(faults)


if __name__ == "__main__":
    try:
        sys.exit(bool(main(*map(int, sys.argv[1:]))))
    finally:
        sys.excepthook = sys.__excepthook__
