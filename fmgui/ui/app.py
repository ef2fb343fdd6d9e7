"""The Qt application, with a display or without."""

import gc
import sys

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from fmgui import __version__
from fmgui.folders import RESOURCES

_COLLECT_MS = 250
# The GUI thread gives up the GIL on every call into Qt, and must get it back from a busy job quickly.
_SWITCH_SECONDS = 0.0001


def headless_app() -> QApplication:
    return application("-platform", "offscreen")


def application(*options: str) -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    app = QApplication(["fmgui", *options])
    app.setApplicationName("fmgui")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("fmgui")
    app.setWindowIcon(QIcon(str(RESOURCES / "fmgui.svg")))
    # A collection that happened to start on a job's thread would free Qt objects there, and crash.
    gc.disable()
    collector = QTimer(app, interval=_COLLECT_MS)
    collector.timeout.connect(collect_garbage)
    collector.start()
    sys.setswitchinterval(_SWITCH_SECONDS)
    return app


def collect_garbage() -> None:
    """What Python would have done by now, but on the GUI thread."""
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else 1 if due[1] else 0)
