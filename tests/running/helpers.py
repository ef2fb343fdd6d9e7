"""What the tests of running share."""

import os
import subprocess
import sys
import textwrap
import time

import psutil
import pytest

from fmgui.model.case import Case, Origin, Source, Stage
from fmgui.model.fixture import Call
from tests.support import ROOT, descendants, make_case

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")

LEAVES_STATE = """
    import fcntl, json, os
    json.mark = 1
    print('left over', flush=True)
    open('litter', 'w').close()
    os.lseek(2, 4242, os.SEEK_SET)
    fcntl.fcntl(2, fcntl.F_SETFL, os.O_NONBLOCK)
"""
LOOKS_FOR_STATE = """
    import json, os
    held = {}
    for file in range(128):
        try:
            held[file] = os.pread(file, 2**20, 0)
        except OSError as error:
            assert error.errno == 9, 'a pipe is open'
    found = b'left' + b' over' in b''.join(held.values())
    return len(held), found, os.listdir(), 'mark' in dir(json), os.lseek(2, 0, 1), os.get_blocking(2)
"""


def run(runner, code, checks, **options):
    case = make_case(textwrap.dedent(code).strip() + "\n", checks=textwrap.dedent(checks).strip() + "\n")
    return runner.run_stage(case, Stage.BROKEN, 1, **options)


def whole(text):
    """A case whose broken stage is exactly `text`."""
    absent = Source(Origin.ABSENT)
    broken = Source(Origin.PUBLISHED, textwrap.dedent(text).lstrip())
    return Case("T-2", {Stage.BROKEN: broken, Stage.ATTEMPT: absent, Stage.FIXED: absent})


def as_solve(body):
    return "def solve(x=None):\n" + textwrap.indent(textwrap.dedent(body).strip(), "    ") + "\n"


def answer(runner, body, argument=None):
    return runner.call(as_solve(body), "solve", [Call((argument,))])[0]


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def started_in(folder):
    """How many children have left a file called `started` in their scratch folders."""
    return sum("started" in files for _, _, files in os.walk(folder))


def kill_once_started(script, folder):
    """Kills `script` outright while a child of it runs, and waits until all its processes have gone."""
    environment = {**os.environ, "TMPDIR": str(folder)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, cwd=ROOT) as parent:
        try:
            eventually(lambda: started_in(folder))
            family = descendants(parent.pid)
        finally:
            parent.kill()
    assert family
    eventually(lambda: not any(map(is_alive, family)))
