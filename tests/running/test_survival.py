"""Whatever one fixture does, it gets a named outcome and the others keep their results."""

import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Outcome
from fmgui.model.values import Opaque
from fmgui.running import ChildResult, Runner, RunSettings, workers
from tests.running.helpers import answer, run, whole
from tests.support import make_case

PASSED, FAILED, ERROR, TIMEOUT, LIMIT, _ = Outcome
THREE = "for n in (1, 2, 3):\n    check(str(n), solve(n), n)"
SEGFAULT = ", or overflowed its stack (SIGSEGV)"

# What line 7 does on the second fixture, the outcome, words of the message, and whether the line is known.
TROUBLES = {
    "endless loop": ("while True: pass", TIMEOUT, "within 1 s", True),
    "sleep": ("time.sleep(600)", TIMEOUT, "within 1 s", True),
    "endless loop in C": ("sum(range(10**15))", TIMEOUT, "within 1 s", False),
    "endless output": ("while True: print('x' * 999)", LIMIT, "1 MiB of output", True),
    "huge allocation": ("bytearray(10**9)", LIMIT, "memory", sys.platform == "linux"),
    "deep recursion": ("solve(2)", ERROR, "RecursionError", True),
    "segfault": (
        # On Windows, ctypes makes an exception of it.
        "__import__('faulthandler')._read_null()" if os.name == "nt" else "__import__('ctypes').string_at(0)",
        ERROR,
        "crashed: it touched memory that is not its own" + ("" if os.name == "nt" else SEGFAULT),
        False,
    ),
    "os._exit": ("os._exit(0)", ERROR, "status 0", False),
    "sys.exit": ("sys.exit(0)", ERROR, "SystemExit", True),
    "standard input": ("input()", ERROR, "EOFError", True),
    "exception": ("1 / 0", ERROR, "ZeroDivisionError: division by zero", True),
}
troubles = pytest.mark.parametrize(("trouble", "outcome", "words", "placed"), TROUBLES.values(), ids=TROUBLES)


def troubled(trouble):
    return f"import os, sys, time\ndef solve(n):\n    if n == 2:\n        {trouble}\n    return n\n"


def outcomes(done):
    return [check.outcome for check in done.checks]


@troubles
def test_in_a_stage(hasty, trouble, outcome, words, placed):
    done = run(hasty, troubled(trouble), THREE)
    assert (outcomes(done), done.outcome, done.fault) == ([PASSED, outcome, PASSED], outcome, None)
    check = done.checks[1]
    assert (check.call, check.expected, check.actual) == (Call((2,)), 2, None)
    assert words in check.fault.message
    if placed:
        assert check.fault.line == 7
        assert trouble in check.fault.traceback
        assert "fmgui" not in check.fault.traceback
    assert len(done.stdout) <= 2**20


@troubles
def test_in_direct_calls(hasty, trouble, outcome, words, placed):
    first, second, third = hasty.call(troubled(trouble), "solve", [Call((n,)) for n in (1, 2, 3)])
    assert (first.value, second.fault.outcome, third.value) == (1, outcome, 3)
    assert words in second.fault.message
    assert second.fault.line == 4 or not placed


@pytest.mark.parametrize(
    "name", ["endless loop", "endless output", "huge allocation", "segfault", "standard input"]
)
@pytest.mark.parametrize("which", ["plain", "spawned"])
def test_in_a_plain_child(request, which, name):
    plain = request.getfixturevalue(which)
    trouble, outcome, *_ = TROUBLES[name]
    assert outcomes(run(plain, troubled(trouble), THREE)) == [PASSED, outcome, PASSED]


def test_output_and_status_are_those_of_the_run_that_died(runner):
    done = run(runner, "def solve(n):\n    print(n)\n    return n // (n != 2)", THREE)
    assert (done.stdout, done.exit_code) == ("1\n2\n", 1)
    assert done.stderr.endswith("ZeroDivisionError: integer division or modulo by zero\n")


def test_an_exception_that_the_harness_catches_is_left_to_it(runner):
    harness = """
        for n in (0, 'a', 0):
            try:
                got = solve(n)
            except ZeroDivisionError:
                got = 'refused'
            check('a', got, 'refused')
    """
    assert outcomes(run(runner, "def solve(n):\n    return 1 / n", harness)) == [PASSED, ERROR, PASSED]


def test_many_fixtures_that_all_raise(runner):
    done = run(
        runner, "def solve(n):\n    raise KeyError(n)", "for n in range(300):\n    check('a', solve(n), 0)"
    )
    assert [check.fault.message for check in done.checks] == [f"KeyError: {n}" for n in range(300)]


MANY = 1500
STYLES = {
    "a loop": f"for n in range({MANY}):\n    check('a', list(solve(n)), 0)",
    "a line each": "".join(f"check('a', list(solve({n})), 0)\n" for n in range(MANY)),
    "named": "".join(f"got = solve({n})\ncheck('a', list(got), 0)\n" for n in range(MANY)),
    "each under a handler": "".join(
        f"try:\n    check('a', list(solve({n})), 0)\nexcept OSError:\n    print({n})\n" for n in range(MANY)
    ),
}


@pytest.mark.parametrize("harness", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize("more", ["", "\n    yield"], ids=["function", "generator"])
def test_checks_that_all_raise_need_only_a_few_runs(runner, monkeypatch, harness, more):
    runs, start = [], runner._pool.run
    monkeypatch.setattr(runner._pool, "run", lambda *job: runs.append(job) or start(*job))
    done = run(runner, f"def solve(n):\n    raise KeyError(n){more}", harness)
    assert [(check.call.args, check.fault.message) for check in done.checks] == [
        ((n,), f"KeyError: {n}") for n in range(MANY)
    ]
    assert done.fault is None and len(runs) <= 3


@pytest.mark.parametrize(("trouble", "outcome"), [("1 / 0", ERROR), ("while True: pass", TIMEOUT)])
def test_a_generator_that_fails_as_the_harness_reads_it(hasty, trouble, outcome):
    code = troubled(trouble).replace("return", "yield")
    done = run(hasty, code, "for n in (1, 2, 3):\n    check('a', list(solve(n)), [n])")
    assert (outcomes(done), done.checks[1].fault.line) == ([PASSED, outcome, PASSED], 7)


@pytest.mark.parametrize(
    "harness",
    [
        "for n in (1, 2, 3):\n    check('a', round(abs(solve(n)) * 1.0, 2), n)",
        "for n in (1, 2, 3):\n    got = solve(n)\n    check('a', got, n)",
        "for n in (1, 2, 3):\n    check('a', (solve(n) + solve(0)), n)",
        "rs = [solve(n) for n in (1, 2, 3)]\nfor n, r in zip((1, 2, 3), rs):\n    check('a', r, n)",
    ],
)
def test_salvage_in_other_harnesses(runner, harness):
    done = run(runner, troubled("1 / 0"), harness)
    assert (outcomes(done), done.fault) == ([PASSED, ERROR, PASSED], None)


def test_a_result_that_the_harness_unpacks(runner):
    code = "def solve(n):\n    return n, n // (n != 2)"
    done = run(runner, code, "for n in (1, 2, 3):\n    a, b = solve(n)\n    check('a', b, n)")
    assert (outcomes(done), done.fault) == ([PASSED, ERROR, PASSED], None)
    assert "ZeroDivisionError" in done.checks[1].fault.message


def test_a_result_that_breaks_the_harness(runner):
    code = "def solve(n):\n    return None if n == 2 else [n]"
    done = run(runner, code, "for n in (1, 2, 3):\n    check('a', sorted(solve(n)), [n])")
    assert outcomes(done) == [PASSED, ERROR, PASSED]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs to pin processes to a core")
@pytest.mark.parametrize("work", ["burn()", "ThreadPoolExecutor().submit(burn).result()"])
def test_waiting_for_a_busy_core_is_not_counted(contained, work):
    code = f"""
        import time
        from concurrent.futures import ThreadPoolExecutor
        def burn():
            start = time.process_time()
            while time.process_time() - start < 0.15:
                pass
        def solve(n):
            {work}
            return n
    """
    core = {min(os.sched_getaffinity(0))}
    with Runner(RunSettings(timeout=0.3, max_workers=1)) as runner, ExitStack() as stack:
        server = answer(runner, "import os\nreturn os.getppid()").value
        os.sched_setaffinity(server, core)
        answer(runner, "return 'uses up the child that was forked before'")
        for _ in range(4):
            rival = stack.enter_context(subprocess.Popen([sys.executable, "-S", "-c", "while True: pass"]))
            stack.callback(rival.kill)
            os.sched_setaffinity(rival.pid, core)
        assert run(runner, code, "check('a', solve(1), 1)").outcome is PASSED


def test_the_time_limit_is_for_each_fixture(hasty):
    code = "import time\ndef solve(n):\n    time.sleep(0.1)\n    return n"
    assert run(hasty, code, "for n in range(13):\n    check('a', solve(n), n)").outcome is PASSED


@pytest.mark.parametrize(
    ("harness", "outcome", "words", "checks"),
    [
        ("check('a', solve(1), 1)\ncheck('b', solve(2), unknown)", ERROR, "NameError", 1),
        ("check('a', solve(1), 1)\nwhile True: pass", TIMEOUT, "within", 1),
        ("while True: solve(1)", TIMEOUT, "within", 0),
        ("check('a', solve(1), 1)\nraise SystemExit(0)", ERROR, "no line of checks", 1),
        ("import os\nos._exit(0)", ERROR, "no line of checks", 0),
        ("pass", ERROR, "no checks", 0),
        ("check('a', solve({1}), {1})", ERROR, "not JSON serializable", 1),
        ("loop = []\nloop.append(loop)\ncheck('a', solve(loop), 1)", ERROR, "Circular", 1),
        ("check('a', solve('x') * 10**7, 1)", LIMIT, "output", 1),
    ],
)
def test_a_fault_of_the_program_as_a_whole(hasty, harness, outcome, words, checks):
    done = run(hasty, "def solve(n):\n    return n", harness)
    assert (done.outcome, done.fault.outcome, len(done.checks)) == (outcome, outcome, checks)
    assert words in done.fault.message


@pytest.mark.parametrize(("code", "line"), [("def solve(n):\n    return (n", 5), ("x = 1\0", None)])
def test_code_that_does_not_compile(runner, code, line):
    done = run(runner, code, THREE)
    assert (done.outcome, done.checks) == (ERROR, ())
    assert line in (None, done.fault.line)


@pytest.mark.parametrize(
    "stray",
    [
        "print('hello')",
        "print('{', end='')",
        "print('{\"observations\": []}')",
        "sys.stdout.buffer.write(b'\\xff')",
    ],
)
def test_stray_prints(runner, stray):
    assert outcomes(run(runner, troubled(stray), THREE)) == [PASSED] * 3


def test_a_print_after_the_line(runner):
    code = "import atexit\natexit.register(print, '\"observations\" are done')\ndef solve(n):\n    return n"
    done = run(runner, code, THREE)
    assert done.outcome is PASSED
    assert done.stdout.endswith("are done\n")


def test_odd_results_of_direct_calls(hasty):
    assert answer(hasty, "x = [1]\nx.append(x)\nreturn x").value == [1, Opaque("cycle", "...")]
    assert answer(hasty, "return object()").value == Opaque("object", "<object>")
    assert answer(hasty, "return 10**5000").value == 10**5000
    assert answer(hasty, "return 'x' * 10**7").fault.outcome is LIMIT
    assert answer(hasty, "x = []\nfor _ in range(60):\n    x = [x, x]\nreturn x").fault.outcome in (
        LIMIT,
        TIMEOUT,
    )


@pytest.mark.parametrize(
    "garbage",
    [
        b"\xff\x00 not json\n",
        b"[" * 100_000 + b"\n",
        b'["check", 1]\n["call", 5]\n["links", 3]\n["fault", 0, {}]\n7\nnull\n',
        b'["check", "a", 1, 1, true, [99, [0]]]\n["died", [], ""]\n',
        b'["answer", {"$type": "fraction", "value": [{"$type": "decimal", "value": "1e999999999"}, 1]}]\n',
    ],
    ids=range(5),
)
@pytest.mark.skipif(os.name == "nt", reason="writing to the pipe that the child reads from blocks there")
def test_a_child_that_garbles_its_report(runner, garbage):
    scribble = f"for fd in range(3, 20):\n    with contextlib.suppress(OSError): os.write(fd, {garbage!r})\n"
    code = f"import contextlib, os\n{scribble}def solve(n):\n    return n\n"
    assert outcomes(run(runner, code, THREE)) == [PASSED] * 3
    assert len(runner.call(code, "solve", [Call((1,)), Call((2,))])) == 2
    assert runner.run_stage(make_case(), Stage.FIXED, 1).outcome is PASSED


def test_memory_is_watched_where_the_system_sets_no_limit(monkeypatch):
    start = workers.ForkingWorker.start
    monkeypatch.setattr(
        workers.ForkingWorker,
        "start",
        lambda self, job, limits, modules: start(self, job, (2**30, *limits[1:]), modules),
    )
    with Runner(RunSettings(memory_mib=60, timeout=60)) as small:
        fault = answer(small, "import time\nheld = b'x' * 80 * 2**20\ntime.sleep(60)").fault
    assert (fault.outcome, fault.message) == (LIMIT, "used over 60 MiB of memory")


def test_a_crash_on_windows_is_named():
    assert "overflowed its stack" in ChildResult(0xC00000FD, []).cause.message
    assert "exited early, with status 3" in ChildResult(3, []).cause.message


def test_filling_the_disk_is_stopped():
    body = "import time\nfor n in range(5):\n    open(str(n), 'wb').truncate(30 * 2**20)\ntime.sleep(60)"
    with Runner(RunSettings(memory_mib=100, timeout=60)) as small:
        assert answer(small, body).fault.message == "wrote over 100 MiB of files"


def test_a_passing_line_with_a_failing_status_is_no_pass(runner):
    case = whole("""
        print('{"observations": [{"check": "a", "actual": 1, "expected": 1, "passed": true}]}')
        raise SystemExit(3)
    """)
    done = runner.run_stage(case, Stage.BROKEN, 1)
    assert (done.outcome, done.exit_code, done.checks[0].call) == (ERROR, 3, None)
