import gc
import threading
import weakref

import pytest
from PySide6.QtCore import QTimer

from fmgui.running import RunnerError
from fmgui.ui.tasks import LatestTask, Tasks, in_thread, until, writing
from tests.ui.driving import wait


@pytest.fixture
def tasks(qapp):
    tasks = Tasks()
    yield tasks
    tasks.close()


def test_a_task_reads_in_order_and_only_its_steps_leave_the_gui_thread(tasks, qtbot):
    seen, gui = [], threading.get_ident()

    async def flow():
        seen.append(await in_thread(lambda task: threading.get_ident() == gui))
        seen.append(await in_thread(lambda task: task.on_gui_thread(threading.get_ident) == gui))
        try:
            await in_thread(lambda task: task.report("half") or 1 / 0, seen.append)
        except ZeroDivisionError:
            seen.append(threading.get_ident() == gui)

    tasks.spawn(flow())
    wait(qtbot, lambda: tasks.idle)
    assert seen == [False, True, "half", True]


def test_a_result_that_nobody_keeps_is_freed_without_a_collection(tasks, qtbot, request):
    if gc.isenabled():
        gc.disable()
        request.addfinalizer(gc.enable)
    kept, started = [], threading.Event()

    async def flow():
        kept.append(weakref.ref(await in_thread(lambda task: {started.wait()})))

    tasks.spawn(flow())
    started.set()
    tasks.findChild(QTimer).stop()  # the collector's
    wait(qtbot, lambda: kept and kept[0]() is None)


def test_a_replaced_task_never_gets_past_its_await_but_its_write_is_made(tasks, qtbot):
    written, landed, task = [], [], LatestTask(tasks)

    async def flow(number):
        await writing(lambda: written.append(number))
        landed.append(number)

    for number in range(3):
        task.spawn(flow(number))
    wait(qtbot, lambda: tasks.idle)
    assert (sorted(written), landed) == ([0, 1, 2], [2])


def test_a_task_waits_for_a_condition_and_tidies_up_as_it_is_cancelled(tasks, qtbot):
    seen, latest, timer = [], LatestTask(tasks), QTimer(interval=1)

    async def flow():
        try:
            await until(timer.timeout, lambda: seen)
            seen.append("went on")
            await until(timer.timeout, lambda: False)
        finally:
            seen.append("ended")

    latest.spawn(flow())
    seen.append("ready")
    timer.start()
    wait(qtbot, lambda: len(seen) == 2)
    timer.stop()
    latest.cancel()
    assert seen == ["ready", "went on", "ended"]
    wait(qtbot, lambda: tasks.idle)


def test_closing_waits_for_every_write_and_names_those_that_failed(tasks):
    written = []

    async def flow(number):
        await writing(lambda: written.append(1 // number))

    for number in range(100):
        tasks.spawn(flow(number))
    assert [type(error) for error in tasks.finish_writes()] == [ZeroDivisionError]
    assert len(written) == 99
    tasks.close()


def test_a_runner_that_cannot_start_is_a_message_and_no_crash(tasks, qtbot):
    async def flow():
        raise RunnerError("no interpreter")

    with qtbot.waitSignal(tasks.failed, timeout=30_000) as heard:
        tasks.spawn(flow())
    assert "no interpreter" in heard.args[0]
