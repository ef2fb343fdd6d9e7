"""Makes the thumbnails of the grid's rows, off the GUI thread and only for the rows that come into view."""

import logging

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QGuiApplication, QImage

from fmgui.compare.grid import Row, RowKey
from fmgui.pictures import Examples
from fmgui.ui.context import Context
from fmgui.ui.plots.figure import examples_of
from fmgui.ui.plots.thumbnail import thumbnail
from fmgui.ui.tasks import LatestTask, Task, in_thread, pause
from fmgui.ui.theme import Colours

_log = logging.getLogger(__name__)
SIZE = QSize(56, 34)
_MOST_KEPT = 1000
_MOST_WAITING = 40
# Threads share one interpreter, so the selected fixture's own picture goes first.
_AFTER_SECONDS = 0.1


class Thumbnails(QObject):
    """The open case's thumbnails, by row."""

    changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self.made: dict[RowKey, QImage | None] = {}  # None where the input has none
        self.has_any = False
        self._state, self._theme = context.state, context.theme
        self._waiting: dict[RowKey, Row] = {}
        self._examples: Examples | None = None
        self._task = LatestTask(context.tasks)
        self._state.case_changed.connect(self._forget)
        self._theme.changed.connect(self._forget_images)

    def want(self, row: Row) -> None:
        if row.key not in self.made:
            self._waiting[row.key] = row
            if not self._task.busy:
                self._task.spawn(self._make_waiting())

    async def _make_waiting(self) -> None:
        await pause(_AFTER_SECONDS)
        case = self._state.case
        assert case
        examples = self._examples = self._examples or examples_of(case, self._state.runs)
        # Rows that were only scrolled past are left out. Those in view ask again as they are painted.
        rows = list(self._waiting.values())[-_MOST_WAITING:]
        colours, ratio = self._theme.colours, QGuiApplication.primaryScreen().devicePixelRatio()
        made = await in_thread(lambda task: _thumbnails(examples, rows, colours, ratio, task))
        self._waiting = {}
        self.made = dict([*self.made.items(), *made.items()][-_MOST_KEPT:])
        self.has_any = self.has_any or any(image is not None for image in made.values())
        self.changed.emit()

    def _forget(self) -> None:
        self.has_any, self._examples = False, None
        self._forget_images()

    def _forget_images(self) -> None:
        self._task.cancel()
        self.made, self._waiting = {}, {}


def _thumbnails(
    examples: Examples, rows: list[Row], colours: Colours, ratio: float, task: Task
) -> dict[RowKey, QImage | None]:
    made: dict[RowKey, QImage | None] = dict.fromkeys(row.key for row in rows)
    for row in rows:
        task.token.check()
        try:
            if row.call:
                made[row.key] = thumbnail(examples, row.call, row.expected, SIZE, colours, ratio)
        except Exception:
            # The row then shows its input as text. The fault is reported if its full picture is asked for.
            _log.exception("no thumbnail")
    return made
