"""Queueing, cancelling, closing, and the processes that must not be left."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from fmgui.model.case import Stage
from fmgui.model.run import Outcome
from fmgui.running import (
    Cancelled,
    CancelToken,
    Runner,
    RunnerError,
    RunSettings,
    verify_case,
    verify_many,
    workers,
)
from fmgui.running.protections import SWITCH_OFF
from tests.running.helpers import (
    answer,
    as_solve,
    eventually,
    is_alive,
    kill_once_started,
    needs_proc,
    run,
    started_in,
)
from tests.support import descendants, make_case

HANGS = "import time\ndef solve(n):\n    open('started', 'w').close()\n    time.sleep(600)\n"
PATIENT = RunSettings(timeout=600, max_workers=1)


@pytest.fixture(params=["contained", "plain", "spawned"])
def path(request, monkeypatch):
    """Each way of getting a child."""
    monkeypatch.setenv(SWITCH_OFF, "" if request.param == "contained" else "1")
    monkeypatch.setattr(workers, "CAN_FORK", workers.CAN_FORK and request.param != "spawned")


@pytest.fixture
def temp(tmp_path, monkeypatch):
    """Where the scratch folders go, so that a test can see which children have started."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path


@pytest.fixture
def threads():
    with ThreadPoolExecutor(16) as executor:
        yield executor


def hang(threads, runner, token=None):
    return threads.submit(runner.run_stage, make_case(HANGS), Stage.BROKEN, 1, token)


def test_cancelling_ends_a_running_and_a_queued_job(temp, threads, path):
    with Runner(PATIENT) as runner:
        first, second = CancelToken(), CancelToken()
        running = hang(threads, runner, first)
        eventually(lambda: started_in(temp))
        queued = hang(threads, runner, second)
        second.cancel()
        assert isinstance(queued.exception(60), Cancelled)
        assert started_in(temp) == 1
        first.cancel()
        assert isinstance(running.exception(60), Cancelled)
        assert verify_case(runner, make_case()).verdict.holds


def test_urgent_work_passes_bulk_work_and_its_own_hanging_stages(temp, threads):
    with Runner(PATIENT) as runner:
        for _ in range(3):
            hang(threads, runner)
        for _ in range(5):
            hang(threads, runner, CancelToken(urgent=True))
        eventually(lambda: started_in(temp) == 1 + 5)
        assert (
            runner.run_stage(make_case(), Stage.FIXED, 1, CancelToken(urgent=True)).outcome is Outcome.PASSED
        )
        assert started_in(temp) == 1 + 5


@needs_proc
def test_closing_mid_run_leaves_nothing(temp, threads, path):
    before, files = descendants(), len(os.listdir("/proc/self/fd"))
    with Runner(PATIENT) as runner:
        hanging = [hang(threads, runner) for _ in range(2)]
        eventually(lambda: started_in(temp))
    assert all(isinstance(future.exception(60), Cancelled) for future in hanging)
    assert descendants().keys() <= before.keys()
    assert len(os.listdir("/proc/self/fd")) <= files
    assert list(temp.iterdir()) == []
    with pytest.raises(Cancelled):
        answer(runner, "return 1")


def test_nothing_outlives_a_killed_fmgui(tmp_path, path):
    script = (
        "from fmgui.running import *\nfrom fmgui.model.fixture import Call\n"
        f"from fmgui.running import workers\nworkers.CAN_FORK = {workers.CAN_FORK}\n"
        f"Runner(RunSettings(timeout=600)).call({HANGS!r}, 'solve', [Call((1,))])"
    )
    kill_once_started(script, tmp_path)
    # Windows ends the child before it can remove its folder.
    assert sys.platform == "win32" or not started_in(tmp_path)


@pytest.mark.parametrize("which", ["plain", "spawned"])
def test_what_uncontained_code_starts_ends_with_it(request, which):
    command = "[sys.executable, '-c', 'import time; time.sleep(600)']"
    body = f"import subprocess, sys\nreturn subprocess.Popen({command}).pid"
    started = answer(request.getfixturevalue(which), body).value
    eventually(lambda: not is_alive(started))


@needs_proc
def test_a_worker_that_dies_is_replaced(contained, temp, threads):
    with Runner(PATIENT) as runner:
        server = answer(runner, "import os\nreturn os.getppid()").value
        assert server in descendants()
        os.kill(server, signal.SIGKILL)
        before = descendants()
        future = hang(threads, runner)
        eventually(lambda: started_in(temp))
        [(child, server)] = [pair for pair in descendants().items() if pair[1] not in (os.getpid(), *before)]
        os.kill(server, signal.SIGKILL)
        eventually(lambda: not is_alive(child))
        eventually(lambda: len(descendants().keys() - before.keys()) == 2)
        assert not future.done()


@needs_proc
def test_a_waiting_child_that_dies_costs_no_run(contained):
    with Runner(PATIENT) as runner:
        server = answer(runner, "import os\nreturn os.getppid()").value
        [spare] = eventually(lambda: descendants(server))
        os.kill(spare, signal.SIGKILL)
        eventually(lambda: not is_alive(spare))
        assert answer(runner, "import os\nreturn os.getppid()").value == server


def test_the_hash_seed_is_pinned_and_can_be_chosen(runner, plain):
    def hashed(one, **options):
        return (
            run(one, "def solve(s):\n    return hash(s)", "check('a', solve('a'), 0)", **options)
            .checks[0]
            .actual
        )

    assert hashed(runner) == hashed(plain) == hashed(runner, hash_seed=0) != hashed(runner, hash_seed=1)


def test_settings_can_change():
    greedy = "import time\nheld = b'x' * (300 * 2**20)\ntime.sleep(0.5)"
    with Runner() as runner:
        assert answer(runner, greedy).fault is None
        runner.configure(RunSettings(memory_mib=200, python=sys.executable))
        assert answer(runner, greedy).fault.outcome is Outcome.LIMIT
        assert runner.python_version() == ".".join(map(str, sys.version_info[:3]))


@pytest.mark.skipif(os.name != "posix", reason="needs shell scripts")
@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "cannot start"),
        ("echo hello", "not a working Python"),
        ("echo 3.9.1; echo /x", "3.10 or later"),
    ],
)
def test_an_interpreter_that_cannot_serve(tmp_path, script, words):
    path = tmp_path / "python"
    if script:
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
    with Runner(RunSettings(python=str(path))) as runner, pytest.raises(RunnerError, match=words):
        runner.protections()


def test_many_cases_come_in_order_and_are_read_as_needed(runner):
    numbers = count()
    results = verify_many(runner, (make_case(id=str(number)) for number in numbers))
    assert [result.case.id for result in islice(results, 40)] == [str(n) for n in range(40)]
    results.close()
    assert next(numbers) < 42 + 16 * (runner.settings.workers + 1)


def test_cancelling_many(temp, threads):
    with Runner(PATIENT) as runner:
        token = CancelToken()
        future = threads.submit(list, verify_many(runner, (make_case(HANGS) for _ in count()), token))
        eventually(lambda: started_in(temp))
        token.cancel()
        assert isinstance(future.exception(60), Cancelled)
        assert not started_in(temp)


@needs_proc
def test_warming_up_starts_the_workers_that_a_case_then_uses():
    before = descendants()
    with Runner() as runner:
        runner.warm_up(CancelToken())
        workers = {pid for pid, parent in descendants().items() if parent == os.getpid()} - set(before)
        run = verify_case(runner, make_case(as_solve("import os\nreturn os.getppid()")), CancelToken(True))
    assert len(workers) == 3
    assert run.runs[0].checks[0].actual in workers


def test_warming_up_leaves_a_bad_interpreter_for_a_real_job_to_report():
    with Runner(RunSettings(python="no-such-python")) as runner:
        runner.warm_up(CancelToken())
        with pytest.raises(RunnerError, match="no-such-python"):
            verify_case(runner, make_case())
