"""An unexpected exception saves the user's work, is logged, and is shown with a log to copy."""

import contextlib
import platform
import sys
import traceback
from collections.abc import Callable
from datetime import UTC, datetime
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QWidget

from fmgui import __version__
from fmgui.folders import home
from fmgui.ui.widgets.text_dialog import TextDialog

_LONGEST_LOG = 1 << 20


class CrashReporter(QObject):
    # Queued: the exception may come from a paint event or another thread, where no dialog can open.
    _caught = Signal(str)

    def __init__(self, window: QWidget, save_work: Callable[[], list[str]]) -> None:
        super().__init__(window)
        self._window = window
        self._save_work = save_work
        self._dialog: TextDialog | None = None
        self._seen: set[str] = set()
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def hook(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """For `sys.excepthook`."""
        self._caught.emit("".join(traceback.format_exception(kind, error, trace)))

    def _show(self, details: str) -> None:
        unsaved = self._save_work()
        # A fault in painting comes back with every repaint.
        if details in self._seen:
            return
        self._seen.add(details)
        versions = (
            f"fmgui {__version__}, Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
        )
        log = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, {versions}\n{details}"
        print(log, file=sys.stderr)
        path = home() / "crash.log"
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            full = path.exists() and path.stat().st_size > _LONGEST_LOG
            with path.open("w" if full else "a", encoding="utf-8", errors="replace") as file:
                file.write(f"{log}\n")
        if self._dialog:
            self._dialog.text.appendPlainText(log)
            return
        work = f"Some work could not be saved: {unsaved[0]}." if unsaved else "Your work is saved."
        lead = f"This is a fault in fmgui, not in the case. {work} Please send this log with a bug report."
        self._dialog = TextDialog(self._window, "Unexpected error", lead, log)
        self._dialog.finished.connect(self._forget)
        self._dialog.open()

    def _forget(self) -> None:
        self._dialog = None
