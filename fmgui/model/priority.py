"""Lets a long computation pause while the GUI thread is busy. With no window, nothing ever pauses.

Python's lock knows no priority. The GUI thread gives it up hundreds of times in one paint, and each time it
waits behind every thread that is computing.
"""

import math
from _thread import get_ident  # the worker imports this module, and `threading` would slow its forks
from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from time import monotonic, sleep  # by name, since in the worker a case may put a clock of its own in `time`
from typing import Any, TypeVar

T = TypeVar("T")

TICK_MS = 5
_BUSY_AFTER = 0.008  # seconds without a tick
_LONGEST_PAUSE = 0.1  # the GUI thread may be waiting for the very thread that pauses
_POLL_SECONDS = 0.003

_gui_thread = 0
_last_tick = -math.inf


def note_gui_tick() -> None:
    """The GUI thread calls this every TICK_MS from its event loop, for as long as any job runs."""
    global _gui_thread, _last_tick
    _gui_thread, _last_tick = get_ident(), monotonic()


def pause_for_gui() -> None:
    """Call this between the steps of work that grows with a case. It is quick unless a tick is late."""
    while _BUSY_AFTER < monotonic() - _last_tick < _LONGEST_PAUSE and get_ident() != _gui_thread:
        sleep(_POLL_SECONDS)


def cached_without_lock(method: Callable[[Any], T]) -> "cached_property[T]":
    """For a property that may pause. Before Python 3.12, that would hold up every other object's too."""
    cached = cached_property(method)
    vars(cached)["lock"] = nullcontext()
    return cached
