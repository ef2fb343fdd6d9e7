import threading

import pytest

from fmgui.model import priority
from fmgui.model.fixture import Call


@pytest.fixture
def late_tick(monkeypatch):
    """This thread is the GUI's, and counts as busy from its tick on."""
    monkeypatch.setattr(priority, "_last_tick", priority._last_tick)
    monkeypatch.setattr(priority, "_BUSY_AFTER", -1)
    monkeypatch.setattr(priority, "_LONGEST_PAUSE", 3600)
    priority.note_gui_tick()


@pytest.mark.parametrize(("name", "seconds"), [("_BUSY_AFTER", 3600), ("_LONGEST_PAUSE", 0)])
def test_a_job_pauses_until_the_tick_is_on_time_or_far_too_late(late_tick, monkeypatch, name, seconds):
    job = threading.Thread(target=priority.pause_for_gui, daemon=True)
    job.start()
    job.join(0.05)
    assert job.is_alive()
    monkeypatch.setattr(priority, name, seconds)
    job.join(30)
    assert not job.is_alive()


def test_a_paused_job_does_not_hold_up_the_key_of_another_call(late_tick, monkeypatch):
    paused, resumed = threading.Event(), threading.Event()

    def sleep(seconds):
        paused.set()
        resumed.wait(30)
        monkeypatch.setattr(priority, "_LONGEST_PAUSE", 0)

    monkeypatch.setattr(priority, "sleep", sleep)
    job = threading.Thread(target=lambda: Call((1,)).key, daemon=True)
    job.start()
    assert paused.wait(30)
    assert Call((2,)).key == "[[2],{}]"
    assert priority._LONGEST_PAUSE, "the job is still paused"
    resumed.set()
    job.join(30)


def test_the_gui_thread_never_pauses_for_itself(late_tick, monkeypatch):
    naps = []
    monkeypatch.setattr(priority, "sleep", lambda seconds: naps.append(seconds) or 1 / 0)
    priority.pause_for_gui()
    assert naps == []
