"""Opens the window on what the command line named, and reports the exceptions that nothing caught."""

import gc
import logging
import signal
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QTimer, Signal, qVersion

from fmgui.log import notices_shown
from fmgui.ui.app import application
from fmgui.ui.context import Context
from fmgui.ui.main_window import MainWindow
from fmgui.ui.tasks import in_thread

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """What the command line asks the window to open. With no paths, it opens what was open last."""

    paths: tuple[Path, ...] = ()
    repair: Path | None = None
    fixtures: Path | None = None
    id: str | None = None


def open_window(context: Context, request: Request) -> MainWindow:
    with context.theme.without_style_sheet():
        window = MainWindow(context)
    if request.id or request.repair or request.fixtures:
        window.open_case.start_on(request.id or "")

    def equip_first_case() -> None:
        case = context.state.case
        if case is None or (request.id and case.id != request.id):
            return
        context.state.case_changed.disconnect(equip_first_case)
        if request.repair:
            window.repairs.link(request.repair.absolute())
        if request.fixtures:
            window.proposals.add_file(request.fixtures)

    context.state.case_changed.connect(equip_first_case)
    if request.paths:
        window.files.open(list(request.paths))
    else:
        window.cases.reopen_last()
    window.show()
    return window


def run_window(context: Context, request: Request) -> int:
    """Show the window until it is closed, and return the exit status."""
    _log.info("Qt %s on %s", qVersion(), application().platformName())
    context.tasks.spawn(_warm_up(context))
    window = open_window(context, request)
    sys.excepthook = CrashReporter(window).hook
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window.close))
    # What start-up made lives to the end; leaving it out keeps a full collection short.
    gc.freeze()
    with notices_shown(context.state.report_problem):
        return application().exec()


async def _warm_up(context: Context) -> None:
    await in_thread(lambda task: context.runner.warm_up(task.token))


class CrashReporter(QObject):
    """Logs an unexpected exception with its traceback, saves the user's work, and says so in one line."""

    # Queued: the exception may come from a paint event or another thread, where no widget may change.
    _caught = Signal(str)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[str] = set()
        self._caught.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def hook(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """For `sys.excepthook`. Each fault is reported once, as one in painting comes with every repaint."""
        details = "".join(traceback.format_exception(kind, error, trace))
        if details not in self._seen:
            self._seen.add(details)
            _log.error("unexpected error\n%s", details)
            self._caught.emit(kind.__name__)

    def _report(self, name: str) -> None:
        unsaved = self._window.save_work()
        work = f"Some work could not be saved: {unsaved[0]}." if unsaved else "Your work is saved."
        self._window.context.state.report_problem(
            f"A fault in fmgui, not in the case ({name}). {work} For a bug report: Help ▸ Show the log."
        )
