import gc
import threading
import weakref

import pytest
from PySide6.QtCore import QTimer

from fmgui.running import RunnerError
from fmgui.ui.jobs import Jobs, LatestJob, in_thread, writing
from tests.ui.driving import wait


@pytest.fixture
def jobs(qapp):
    jobs = Jobs()
    yield jobs
    jobs.close()


def test_a_task_reads_in_order_and_only_its_steps_leave_the_gui_thread(jobs, qtbot):
    seen, gui = [], threading.get_ident()

    async def flow():
        seen.append(await in_thread(lambda task: threading.get_ident() == gui))
        seen.append(await in_thread(lambda task: task.on_gui_thread(threading.get_ident) == gui))
        try:
            await in_thread(lambda task: task.report("half") or 1 / 0, seen.append)
        except ZeroDivisionError:
            seen.append(threading.get_ident() == gui)

    jobs.spawn(flow())
    wait(qtbot, lambda: jobs.idle)
    assert seen == [False, True, "half", True]


def test_a_result_that_nobody_keeps_is_freed_without_a_collection(jobs, qtbot, request):
    if gc.isenabled():
        gc.disable()
        request.addfinalizer(gc.enable)
    kept, started = [], threading.Event()
    jobs.start(lambda task: {started.wait()}, lambda result: kept.append(weakref.ref(result)))
    started.set()
    jobs.findChild(QTimer).stop()  # the collector's
    wait(qtbot, lambda: kept and kept[0]() is None)


def test_a_replaced_task_never_gets_past_its_await_but_its_write_is_made(jobs, qtbot):
    written, landed, job = [], [], LatestJob(jobs)

    async def flow(number):
        await writing(lambda: written.append(number))
        landed.append(number)

    for number in range(3):
        job.spawn(flow(number))
    wait(qtbot, lambda: jobs.idle)
    assert (sorted(written), landed) == ([0, 1, 2], [2])


def test_closing_waits_for_every_write_and_names_those_that_failed(jobs):
    written = []

    async def flow(number):
        await writing(lambda: written.append(1 // number))

    for number in range(100):
        jobs.spawn(flow(number))
    assert [type(error) for error in jobs.finish_writes()] == [ZeroDivisionError]
    assert len(written) == 99
    jobs.close()


def test_a_runner_that_cannot_start_is_a_message_and_no_crash(jobs, qtbot):
    def work(task):
        raise RunnerError("no interpreter")

    with qtbot.waitSignal(jobs.cannot_run, timeout=30_000) as heard:
        jobs.start(work)
    assert "no interpreter" in heard.args[0]
