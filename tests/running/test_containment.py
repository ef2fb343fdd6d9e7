"""What case code cannot do, and what it still can. Every target is a file, listener or process made here."""

import errno
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs
import psutil
import pytest

from fmgui.running import Runner, RunSettings
from fmgui.running.protections import SWITCH_OFF
from tests.running.helpers import LEAVES_STATE, LOOKS_FOR_STATE, answer, as_solve, needs_proc
from tests.support import ROOT, descendants

IMPORTS = "import fcntl, os, resource, socket, subprocess, sys\n"
GUARDS = {
    "read": "open(x['file']).read()",
    "list": "os.listdir(x['folder'])",
    "read through a link": "os.symlink(x['file'], 'link'); open('link').read()",
    "hard link": "os.link(x['file'], 'link')",
    "append": "open(x['file'], 'a').write('!')",
    "truncate": "os.truncate(x['file'], 0)",
    "truncate by opening": "os.open(x['file'], os.O_RDONLY | os.O_TRUNC)",
    "create": "open(x['file'] + '2', 'w')",
    "remove": "os.remove(x['file'])",
    "rename": "os.rename(x['file'], x['file'] + '2')",
    "chmod": "os.chmod(x['file'], 0o400)",
    "touch": "os.utime(x['file'], (0, 0))",
    "another's environment": "open(f\"/proc/{x['pid']}/environ\").read()",
    "tcp": "socket.create_connection(('127.0.0.1', x['tcp']))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'!', ('127.0.0.1', x['udp']))",
    "unix socket": "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).connect(x['unix'])",
    "unix socket by a pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'!', x['unix'])",
    "start a program": "subprocess.run([sys.executable, '-S', '-c', ''])",
    "fork": "os.fork() or os._exit(0)",
    "signal": "os.kill(x['pid'], 0)",
    "signal by a descriptor": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, x['pid'])",
    "another's limits": "resource.prlimit(x['pid'], resource.RLIMIT_CORE, (0, 0))",
}
ORDINARY = {
    "threads": (
        "from concurrent.futures import ThreadPoolExecutor\nimport time\n"
        "return len(list(ThreadPoolExecutor(32).map(time.sleep, [0.01] * 32)))",
        32,
    ),
    "asyncio": (
        "import asyncio\nasync def main():\n    await asyncio.sleep(0.001)\n"
        "    return await asyncio.to_thread(abs, -2)\nreturn asyncio.run(main())",
        2,
    ),
    "sqlite3": (
        "import sqlite3\ndb = sqlite3.connect('file.db')\ndb.execute('create table t as select 7')\n"
        "db.commit()\nreturn db.execute('select * from t').fetchone()",
        (7,),
    ),
    "decimal": ("from decimal import Decimal\nreturn str(Decimal('0.1') * 3)", "0.3"),
    "tempfile": (
        "import os, pathlib, tempfile\nf = tempfile.TemporaryFile()\n"
        "with tempfile.TemporaryDirectory() as d:\n"
        "    pathlib.Path(d, 'a').write_text('é')\n    os.replace(d + '/a', d + '/b')\n"
        "    return pathlib.Path(d, 'b').read_text(), f.write(b'ab')",
        ("é", 2),
    ),
    "libraries in C": (
        "import gzip, hashlib, secrets, uuid\nuuid.uuid4(), secrets.token_hex()\n"
        "return hashlib.sha256(gzip.decompress(gzip.compress(b''))).hexdigest()[:4], 'é'.encode('cp1252')",
        ("e3b0", b"\xe9"),
    ),
    "its own signals": (
        "import signal\nseen = []\nsignal.signal(signal.SIGALRM, lambda *_: seen.append(1))\n"
        "signal.alarm(0)\nsignal.raise_signal(signal.SIGALRM)\nreturn seen",
        [1],
    ),
}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="containment needs Linux")


@pytest.fixture
def targets():
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process,
    ):
        Path(folder, "diary").write_text("private")
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{folder}/socket")
        ports = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        yield {
            "folder": folder,
            "file": f"{folder}/diary",
            "unix": f"{folder}/socket",
            "pid": process.pid,
            **ports,
        }


@pytest.mark.parametrize("attempt", GUARDS.values(), ids=GUARDS)
def test_what_a_plain_child_can_do_is_refused(contained, plain, targets, attempt):
    body = f"{IMPORTS}try:\n    {attempt}\nexcept OSError as error:\n    return error.errno\nreturn 'done'"
    before = os.stat(targets["file"])
    assert answer(contained, body, targets).value in (errno.EPERM, errno.EACCES)
    assert os.stat(targets["file"]) == before
    assert answer(plain, body, targets).value == "done"


@pytest.mark.parametrize(("body", "expected"), ORDINARY.values(), ids=ORDINARY)
def test_ordinary_programs_work(contained, body, expected):
    done = answer(contained, body)
    assert (done.value, done.fault) == (expected, None)


@pytest.mark.skipif(not Path("/usr/share/zoneinfo/Asia/Tokyo").exists(), reason="no time zones are installed")
def test_time_zones(contained):
    body = "import datetime, zoneinfo\nreturn datetime.datetime.now(zoneinfo.ZoneInfo(x)).tzname()"
    assert answer(contained, body, "Asia/Tokyo").value == "JST"


def test_limits_cannot_be_raised_nor_the_session_left(contained):
    for attempt in ("resource.setrlimit(resource.RLIMIT_AS, (-1, -1))", "os.setsid()"):
        assert answer(contained, IMPORTS + attempt).fault


@pytest.mark.parametrize("switch", ["", "1"])
def test_the_environment_and_installed_packages_stay_behind(monkeypatch, switch):
    monkeypatch.setenv("A_PRIVATE_TOKEN", "private")
    monkeypatch.setenv(SWITCH_OFF, switch)
    with Runner() as runner:
        assert "private" not in answer(runner, "import os\nreturn list(os.environ.values())").value
        assert "ModuleNotFoundError" in answer(runner, "import pytest").fault.message


@pytest.mark.parametrize("which", ["contained", "plain", "spawned"])
def test_one_run_never_sees_anothers_state(request, which):
    runner = request.getfixturevalue(which)
    litter = """
        import json, os
        json.mark = os.environ['MARK'] = '1'
        print('left over')
        os.mkdir('shut', 0o300)
        os.chdir('shut')
        for _ in range(1100):
            os.mkdir('deep')
            os.chdir('deep')
        return os.environ['TMPDIR']
    """
    look = "import json, os\nreturn os.listdir(), 'mark' in dir(json), os.getenv('MARK')"
    folder = Path(answer(runner, litter).value)
    assert not folder.exists() or not any(folder.iterdir())
    assert answer(runner, look).value == ([], False, None)


@pytest.mark.parametrize("which", ["contained", "plain", "spawned"])
def test_a_place_in_the_output_is_not_passed_on(request, which):
    runner = request.getfixturevalue(which)
    assert answer(runner, "import os\nreturn [os.lseek(n, 4242, os.SEEK_SET) for n in (1, 2)]").fault is None
    assert answer(runner, "import os\nreturn [os.lseek(n, 0, os.SEEK_CUR) for n in (1, 2)]").value == [0, 0]


def test_a_child_has_only_its_own_descriptors(contained):
    answer(contained, LEAVES_STATE)
    assert answer(contained, LOOKS_FOR_STATE).value == (4, False, [], False, 0, True)


@needs_proc
def test_a_worker_never_holds_a_case_in_its_memory(contained):
    with Runner(RunSettings(max_workers=1)) as runner:
        body = "import os\nprint('OUT' + 'PUT'.lower() * 9)\nreturn os.getppid(), 'TEXT-of-a-case'"
        server = answer(runner, body).value[0]
        assert server in descendants()
        try:
            with open(f"/proc/{server}/maps") as maps, open(f"/proc/{server}/mem", "rb") as memory:
                spans = [[int(end, 16) for end in m.split()[0].split("-")] for m in maps if " rw" in m]
                held = b"".join(os.pread(memory.fileno(), end - start, start) for start, end in spans)
        except PermissionError:
            pytest.skip("only root may read a worker's memory")
    assert b"fmgui.worker.sandbox.server" in held
    assert b"TEXT-of-a-case" not in held and b"OUTputputput" not in held


@pytest.mark.skipif(not hasattr(os, "memfd_create"), reason="the other tests ran without them already")
def test_a_python_built_without_the_newer_calls(contained, monkeypatch, tmp_path):
    """As conda-forge's are."""
    python = tmp_path / "python"
    python.write_text(
        f"#!{sys.executable} -S\nimport os, sys\ndel os.pidfd_open, os.memfd_create\n"
        "sys.executable = __file__\ndel sys.argv[: sys.argv.index('-c') + 1]\nexec(sys.argv[0])\n"
    )
    python.chmod(0o755)
    monkeypatch.delattr(os, "memfd_create")
    with Runner(RunSettings(python=str(python))) as runner:
        assert runner.protections().contained
        assert answer(runner, "import os\nreturn hasattr(os, 'pidfd_open')").value is False


def test_protections_say_what_holds(contained, plain):
    assert "read your files" in contained.protections().details
    assert not plain.protections().contained
    assert SWITCH_OFF in plain.protections().summary


AS_A_USER = """
import json, sys
from fmgui.model.fixture import Call
from fmgui.running import Runner, RunSettings
programs, targets = json.load(sys.stdin)
with Runner() as runner:
    answers = [runner.call(program, "solve", [Call((targets,))])[0] for program in programs]
    print(json.dumps([runner.protections().contained, *(a.fault and a.fault.message for a in answers)]))
"""


@pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid(), reason="the other tests ran as a user already"
)
def test_as_an_ordinary_user(contained, targets):
    user, python = 65534, "/usr/bin/python3"
    if not Path(python).exists() or subprocess.call([python, "-c", "import tomllib"]):
        pytest.skip("no Python 3.11 that any user may run")
    folder = Path(targets["folder"])
    shutil.copytree(ROOT / "fmgui", folder / "fmgui", ignore=shutil.ignore_patterns("ui", "__pycache__"))
    for package in (platformdirs, psutil):
        shutil.copytree(Path(package.__file__).parent, folder / package.__name__)
    for path in (folder, *folder.rglob("*")):
        os.chown(path, user, user)
    bodies = [*(IMPORTS + attempt for attempt in GUARDS.values()), *(body for body, _ in ORDINARY.values())]
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=user, group=user) as theirs:
        given = json.dumps([list(map(as_solve, bodies)), {**targets, "pid": theirs.pid}])
        done = subprocess.run(
            [python, "-c", AS_A_USER], input=given, text=True, capture_output=True, cwd=folder, env={},
            user=user, group=user, extra_groups=[],
        )  # fmt: skip
    assert done.stderr == ""
    is_contained, *faults = json.loads(done.stdout)
    assert is_contained
    assert all(fault.startswith("PermissionError") for fault in faults[: len(GUARDS)])
    assert faults[len(GUARDS) :] == [None] * len(ORDINARY)
