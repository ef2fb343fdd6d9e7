"""Opens the window on what the command line named, or on what was open last."""

import gc
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from fmgui.folders import CASES
from fmgui.ui.app import application
from fmgui.ui.context import Context
from fmgui.ui.crash import CrashReporter
from fmgui.ui.main_window import MainWindow
from fmgui.ui.panels.library.chooser import prefer
from fmgui.ui.preferences import stored_paths


@dataclass(frozen=True)
class Request:
    paths: tuple[Path, ...] = ()
    repair: Path | None = None
    fixtures: Path | None = None
    id: str | None = None


def open_window(context: Context, request: Request) -> MainWindow:
    if request.id:
        prefer(context.settings, request.id)
    window = MainWindow(context)
    _FirstCase(window, request)
    if request.paths:
        window.files.open(list(request.paths))
    else:
        last = [path for path in stored_paths(context.settings, "open") if path.exists()]
        context.state.open_requested.emit(last or [CASES])
    window.show()
    return window


def run_window(context: Context, request: Request) -> int:
    window = open_window(context, request)
    sys.excepthook = CrashReporter(window, window.save_work).hook
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window.close))
    # What start-up made lives to the end; leaving it out keeps a full collection short.
    gc.freeze()
    return application().exec()


class _FirstCase(QObject):
    """Gives the first case that opens the repair and fixtures from the command line."""

    def __init__(self, window: MainWindow, request: Request) -> None:
        super().__init__(window)
        self._window = window
        self._request = request
        window.context.state.case_changed.connect(self._opened)

    def _opened(self) -> None:
        if self._window.context.state.case:
            request, self._request = self._request, Request()
            if request.repair:
                self._window.repair.link(request.repair.absolute())
            if request.fixtures:
                self._window.proposals.add_file(request.fixtures)
