"""Cancelling work that is queued or running."""

import threading
from collections.abc import Callable


class Cancelled(Exception):
    """The token was cancelled, or the runner closed."""


class CancelToken:
    """Is passed to blocking work, so that another thread can stop it."""

    def __init__(self, urgent: bool = False) -> None:
        self.urgent = urgent  # someone is watching, so it does not wait behind bulk work
        self.cancelled = False
        self._lock = threading.Lock()
        self._callbacks: list[Callable[[], None]] = []

    def cancel(self) -> None:
        """From any thread, without waiting: the work's own thread raises Cancelled."""
        with self._lock:
            self.cancelled = True
            for callback in self._callbacks:
                callback()

    def check(self) -> None:
        """Raises Cancelled if it has been."""
        if self.cancelled:
            raise Cancelled

    def wait(self, event: threading.Event, seconds: float | None = None) -> None:
        """Blocks until `event` is set or the time is up. Raises Cancelled as soon as it is."""
        self.watch(event.set)
        event.wait(seconds)
        self.unwatch(event.set)
        self.check()

    def watch(self, callback: Callable[[], None]) -> None:
        """Call `callback` on cancelling, but never after `unwatch` has returned. It must not block."""
        with self._lock:
            self._callbacks.append(callback)
            if self.cancelled:
                callback()

    def unwatch(self, callback: Callable[[], None]) -> None:
        with self._lock:
            self._callbacks.remove(callback)
