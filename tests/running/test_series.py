"""Many jobs that one worker goes through without a pause."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from fmgui.model.case import Stage
from fmgui.model.run import Outcome
from fmgui.running import Cancelled, CancelToken, Runner, RunSettings, verify_case, verify_many
from fmgui.running.programs import stage_job
from tests.running.helpers import (
    LEAVES_STATE,
    LOOKS_FOR_STATE,
    as_solve,
    eventually,
    kill_once_started,
    needs_proc,
    started_in,
)
from tests.support import descendants, make_case

QUICK = {
    "a wrong answer": "return -1",
    "stray prints": "import sys\nprint('é'), print('!', file=sys.stderr)\nreturn x",
    "an exception on one fixture": "return 1 // (x - 1)",
    "an early exit": "import os\nos._exit(0)",
    "a crash": "import os\nos.kill(os.getpid(), 11)",
    "a huge allocation": "return len(bytes(2**40))",
    "reading standard input": "return input()",
    "closing its output": "import os\nos.close(1)",
    "the depth that it can reach": "def down(n):\n    try:\n        return down(n + 1)\n"
    "    except RecursionError:\n        return n\nreturn down(0)",
    "a refused call": "import os\nreturn os.fork() or os._exit(0)",
}
WATCHED = {
    "a slow answer": ("import time\ntime.sleep(0.25)\nreturn x", Outcome.FAILED),
    "a hang": ("import time\ntime.sleep(600 * (x == 1))", Outcome.TIMEOUT),
    "much output": ("print('x' * 300_000 * (x == 1))", Outcome.FAILED),
    "endless output": ("while True:\n    print('x' * 100_000)", Outcome.LIMIT),
}
# Well within the time that a series allows, and long enough for a test to meet it under way.
DAWDLES = as_solve("import time\nopen('started', 'w').close()\ntime.sleep(0.005)")

pytestmark = pytest.mark.usefixtures("contained")


def stages(*bodies):
    return [(make_case(as_solve(body)), Stage.BROKEN, 1) for body in bodies]


def among_others(body):
    return stages(*(f"return {k}" for k in range(4)), body, *(f"return {k}" for k in range(4, 8)))


def series(runner, wanted):
    results = runner.run_series([stage_job(*each) for each in wanted], CancelToken())
    return [runner.run_stage(*each, result=result) for each, result in zip(wanted, results, strict=False)]


def whole_series(runner, wanted):
    """On a busy machine any child may be too slow, and end its series."""
    return eventually(lambda: len(runs := series(runner, wanted)) == len(wanted) and runs)


@pytest.mark.parametrize("body", QUICK.values(), ids=QUICK)
def test_a_run_in_a_series_is_the_same_as_one_alone(runner, body):
    wanted = among_others(body)
    assert whole_series(runner, wanted) == [runner.run_stage(*each) for each in wanted]


@pytest.mark.parametrize(("body", "outcome"), WATCHED.values(), ids=WATCHED)
def test_a_run_that_needs_watching_ends_the_series_and_gets_it(hasty, body, outcome):
    runs = eventually(lambda: len(runs := series(hasty, among_others(body))) > 4 and runs)
    assert runs.pop().outcome is outcome
    assert [run.checks[0].actual for run in runs] == list(range(4))


def test_no_run_in_a_series_sees_another(runner):
    runs = whole_series(runner, stages(*[LEAVES_STATE, LOOKS_FOR_STATE] * 4))
    assert all("left over" in run.stdout for run in runs[::2])
    assert [run.checks[0].actual for run in runs[1::2]] == [(4, False, [], False, 0, True)] * 4


@needs_proc
def test_a_worker_never_holds_a_case_in_its_memory():
    with Runner(RunSettings(jobs=1)) as runner:
        body = "import os\nprint('OUT' + 'PUT'.lower() * 9)\nreturn os.getppid(), 'TEXT-of-a-case'"
        server = whole_series(runner, stages(*[body] * 8))[0].checks[0].actual[0]
        assert server in descendants()
        try:
            with open(f"/proc/{server}/maps") as maps, open(f"/proc/{server}/mem", "rb") as memory:
                spans = [[int(end, 16) for end in m.split()[0].split("-")] for m in maps if " rw" in m]
                held = b"".join(os.pread(memory.fileno(), end - start, start) for start, end in spans)
        except PermissionError:
            pytest.skip("only root may read a worker's memory")
    assert b"fmgui.worker.sandbox.server" in held
    assert b"TEXT-of-a-case" not in held and b"OUTputputput" not in held


def test_uncontained_jobs_run_one_at_a_time(plain):
    assert len(series(plain, among_others("return 0"))) == 1


def test_many_cases_keep_their_order_around_slow_ones(runner):
    bodies = [f"import time\ntime.sleep({0.03 * (k % 19 == 18)})\nreturn {k}" for k in range(60)]
    results = verify_many(runner, [make_case(as_solve(body)) for body in bodies])
    assert [result.runs[0].checks[0].actual for result in results] == list(range(60))


@pytest.fixture
def under_way(tmp_path, monkeypatch):
    """A series that would take over ten seconds, once it has started."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    jobs, token = [stage_job(make_case(DAWDLES), Stage.BROKEN, 1)] * 2000, CancelToken()

    def again_and_again():
        while True:
            runner.run_series(jobs, token)

    with ThreadPoolExecutor(1) as threads, Runner(RunSettings(jobs=1)) as runner:
        series = threads.submit(again_and_again)
        eventually(lambda: started_in(tmp_path))
        yield runner, token, series


def test_cancelling_ends_a_series_and_leaves_its_worker_fit(under_way, tmp_path):
    runner, token, series = under_way
    token.cancel()
    assert isinstance(series.exception(60), Cancelled)
    assert not started_in(tmp_path)
    assert verify_case(runner, make_case()).verdict.holds


@needs_proc
def test_a_worker_that_dies_in_a_series_costs_no_result(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before = descendants()
    with Runner(RunSettings(jobs=1)) as runner, ThreadPoolExecutor(1) as threads:
        wanted = [(make_case(f"{DAWDLES}    return {k}\n"), Stage.BROKEN, 1) for k in range(100)]
        running = threads.submit(series, runner, wanted)
        eventually(lambda: started_in(tmp_path) or running.done())
        [server] = [
            pid for pid, parent in descendants().items() if parent == os.getpid() and pid not in before
        ]
        os.kill(server, signal.SIGKILL)
        answers = [run.checks[0].actual for run in running.result()]
        assert answers and answers == list(range(len(answers)))


@needs_proc
def test_no_series_outlives_a_killed_fmgui(tmp_path):
    script = (
        "from fmgui.running import *\nfrom fmgui.running.programs import *\n"
        "from tests.support import make_case\nrunner = Runner()\n"
        f"job = stage_job(make_case({DAWDLES!r}), Stage.BROKEN, 1)\n"
        "while True: runner.run_series([job] * 20_000, CancelToken())"
    )
    kill_once_started(script, tmp_path)
    assert list(tmp_path.iterdir()) == []
