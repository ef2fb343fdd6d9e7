"""A child's time, as measured from outside."""

import os
from itertools import count

import pytest

from fmgui.running import meter


@pytest.mark.parametrize(
    ("is_linux", "cpu_share", "is_runnable", "seconds"),
    [
        (False, 0.001, False, 10),  # a loop that sleeps, on a fine CPU clock
        (True, 0.2, False, 10),
        (False, 0.5, False, 5),  # it shares a core
        (True, 0.1, True, 1),
    ],
)
def test_sleeping_counts_and_waiting_for_a_core_does_not(
    monkeypatch, is_linux, cpu_share, is_runnable, seconds
):
    samples = ((second * cpu_share, is_runnable) for second in count())
    monkeypatch.setattr(meter.ProcessMeter, "_sample", lambda _: next(samples))
    monkeypatch.setattr(meter, "monotonic", count().__next__)
    monkeypatch.setattr(meter.psutil, "LINUX", is_linux)
    watched = meter.ProcessMeter(os.getpid())
    assert [watched.seconds() for _ in range(10)][-1] == pytest.approx(seconds)
