"""The Qt application, with a display or without."""

import gc
import os
import sys

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from fmgui import __version__
from fmgui.folders import RESOURCES

# The GUI thread gives up the GIL between events and in some calls, and must get it back from a task quickly.
_SWITCH_SECONDS = 0.0001


def headless_app() -> QApplication:
    """For drawing with no window. Offscreen, Qt finds no fonts on Windows, which always has a desktop."""
    return application("-platform", "windows" if sys.platform == "win32" else "offscreen")


def application(*options: str) -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    app = QApplication(["fmgui", *options])
    app.setApplicationName("fmgui")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("fmgui")
    app.setWindowIcon(QIcon(str(RESOURCES / "fmgui.svg")))
    # A collection that happened to start on a task's thread would free Qt objects there, and crash.
    # `fmgui.ui.garbage` collects instead.
    gc.disable()
    sys.setswitchinterval(_SWITCH_SECONDS)
    # NumPy would keep a core spinning as it is imported, for matrix sums that are not done here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    return app
