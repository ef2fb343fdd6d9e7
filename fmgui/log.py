"""The log file that a bug report can attach. Modules write to it through `logging.getLogger(__name__)`."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from logging.handlers import RotatingFileHandler
from pathlib import Path

from fmgui import __version__
from fmgui.folders import home

_LARGEST_FILE = 1 << 20
_notices = logging.getLogger("fmgui.notices")


def log_path() -> Path:
    return home() / "fmgui.log"


def notify(*notices: str) -> None:
    """Tells the user something about a file that was read all the same, and that belongs to no one case."""
    for notice in notices:
        _notices.warning("%s", notice)


@contextmanager
def notices_shown(show: Callable[[str], object]) -> Iterator[None]:
    """Gives `show` each notice once, on the thread that read the file."""
    handler = CallingHandler(cache(show))
    _notices.addHandler(handler)
    try:
        yield
    finally:
        _notices.removeHandler(handler)


class CallingHandler(logging.Handler):
    """Gives each message to a function."""

    def __init__(self, show: Callable[[str], object]) -> None:
        super().__init__()
        self._show = show

    def emit(self, record: logging.LogRecord) -> None:
        self._show(self.format(record))


@contextmanager
def logging_on(command: str, terminal: logging.Handler | None = None) -> Iterator[None]:
    """Send fmgui's log to its file, and with a `terminal` to that as well, with the debug messages too."""
    with suppress(OSError):
        home().mkdir(parents=True, exist_ok=True)
    file = _LogFile(
        log_path(), "a", _LARGEST_FILE, backupCount=1, encoding="utf-8", errors="backslashreplace", delay=True
    )
    file.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(levelname)s %(name)s: %(message)s"))
    handlers = [file, terminal] if terminal else [file]
    logger = logging.getLogger("fmgui")
    logger.setLevel(logging.DEBUG if terminal else logging.INFO)
    for handler in handlers:
        logger.addHandler(handler)
    logger.info("fmgui %s, command %s, Python %s on %s", __version__, command, sys.version, sys.platform)
    try:
        yield
    except Exception:
        logger.exception("unexpected error")
        raise
    finally:
        for handler in handlers:
            logger.removeHandler(handler)
            with suppress(OSError):
                handler.close()


class _LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk or a read-only folder must not disturb the work, or add to its output."""
        if not isinstance(sys.exception(), OSError):
            super().handleError(record)
