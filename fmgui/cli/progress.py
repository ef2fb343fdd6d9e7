"""A progress bar on standard error, where that is a terminal."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

# Short work shows no bar, and does not pay for importing one.
_DELAY = 0.3
_REDRAW = 0.1


class Progress:
    """`count` gives the total, or None. It is called on another thread, and only if the bar is shown."""

    def __init__(self, title: str, count: Callable[[], int | None] = lambda: None) -> None:
        self._title = title
        self._count = count
        self._total: int | None = None
        self._done = 0
        self._note = ""
        self._started = time.monotonic()
        self._finished = threading.Event()
        self._terminal = threading.RLock()
        self._drawn = False
        self._painter = threading.Thread(target=self._paint, name="fmgui-progress", daemon=True)

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._painter.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._finished.set()
        with self.aside():
            pass

    def advance(self, note: str = "") -> None:
        self._done += 1
        self._note = note

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Takes the bar off the screen while something else is printed."""
        with self._terminal:
            if self._drawn:
                self._draw("")
            yield

    def _paint(self) -> None:
        if self._finished.wait(_DELAY):
            return
        from rich.console import Console
        from rich.progress_bar import ProgressBar

        console = Console(stderr=True, highlight=False)
        if console.is_dumb_terminal:
            return
        threading.Thread(target=self._find_total, name="fmgui-count", daemon=True).start()
        while True:
            total = self._total and max(self._total, self._done)
            seconds = int(time.monotonic() - self._started)
            text = f" {self._done:,}{f'/{total:,}' if total else ''}  {seconds // 60}:{seconds % 60:02}"
            with console.capture() as line:
                bar = ProgressBar(total, self._done, width=max(5, min(30, console.width - 50)))
                console.print(f"{self._title} ", bar, f"{text}  {self._note}", end="", markup=False)
            with self._terminal:
                if self._finished.is_set():
                    return
                self._draw(line.get().replace("\n", ""))
            self._finished.wait(_REDRAW)

    def _find_total(self) -> None:
        self._total = self._count()

    def _draw(self, line: str) -> None:
        # Wrapping is off while it is written, so that a narrow terminal still has one line to erase.
        sys.stderr.write(f"\r\x1b[2K\x1b[?7l{line}\x1b[?7h")
        sys.stderr.flush()
        self._drawn = bool(line)
