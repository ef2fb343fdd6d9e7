"""Collects cyclic garbage on the GUI thread, at times when the user will not feel it."""

import gc
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

_TICK_MS = 25
# Counted in young collections since the last full one.
_DUE, _OVERDUE = 20, 1000
_QUIET_SECONDS = 3


class GarbageCollector(QObject):
    """New objects are looked at often, so a few at a time. All of them only in a pause, or when overdue."""

    def __init__(self, is_idle: Callable[[], bool], parent: QObject) -> None:
        super().__init__(parent)
        self._is_idle = is_idle
        self._last_busy = time.monotonic()
        self.timer = QTimer(self, interval=_TICK_MS)
        self.timer.timeout.connect(self._tick)
        self.timer.start()

    def _tick(self) -> None:
        is_young_due = gc.get_count()[0] > gc.get_threshold()[0]
        if is_young_due or not self._is_idle():
            self._last_busy = time.monotonic()
        is_quiet = time.monotonic() - self._last_busy > _QUIET_SECONDS
        if gc.get_count()[2] > (_DUE if is_quiet else _OVERDUE):
            gc.collect()
        elif is_young_due:
            gc.collect(1)
