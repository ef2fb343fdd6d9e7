"""Real crashes, real full disks and real damage."""

import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from fmgui.model.notes import Note
from fmgui.reviews.store import Store, StoreError
from fmgui.reviews.work import DRAFTS, WorkEdit
from tests.reviews.reviewing import POWERLESS, child, output_of, sign
from tests.support import make_case

CASE = make_case()
TRY_TO_SIGN = """
try:
    sign(store, case, "reject", note="x" * 400_000)
except StoreError as error:
    print(error)
print([review.note for review in store.standing(case).history])
"""


@pytest.fixture
def store():
    with closing(Store()) as opened:
        sign(opened, CASE, note="first")
        opened.close()
        yield opened


def notes(store):
    return [review.note for review in store.standing(CASE).history]


def test_every_confirmed_sign_off_survives_kill_9(store):
    confirmed = []
    for turn in range(3):
        code = f"for n in range(10**6): print(sign(store, case, note=f'{turn}-{{n}}').note)"
        with child(code) as process:
            confirmed += [process.stdout.readline().strip() for _ in range(3 + turn)]
            process.kill()
            confirmed += process.stdout.read().split()
        assert set(confirmed) <= set(notes(store))


def test_a_write_that_is_killed_half_way_leaves_no_trace(store):
    code = """
from fmgui.reviews.work import DRAFTS, WorkEdit
from tests.reviews.reviewing import altered
def records(review):
    # More than SQLite's cache holds, so that the file itself is half-written.
    yield from (altered(review, note=str(n) * 500_000) for n in range(9))
    os.kill(os.getpid(), 9)
store.merge(records(store.standing(case).history[0]))
"""
    before = store.path.read_bytes()
    with child(code) as process:
        assert process.wait() == -9
    assert store.path.read_bytes() != before
    assert notes(store) == ["first"]


def test_processes_and_threads_can_all_start_a_store_and_write_at_once():
    code = "print(); input()\nfor n in range(8): sign(store, case, note=f'{os.getpid()}-{n}')"
    processes = [child(code) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    with closing(Store()) as store, ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda n: sign(store, CASE, note=f"thread-{n}"), range(8)))
        for process in processes:
            process.communicate(timeout=120)
            assert process.returncode == 0
        assert len(set(notes(store))) == 32
        assert len({review.clock for review in store.standing(CASE).history}) == 32


def test_a_full_disk_is_named_and_freeing_space_mends_it(home):
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=900k none "$0" && exec "$@"', str(home)]
    if not shutil.which("unshare") or subprocess.run([*mount, "true"], capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted here")
    code = f"""
sign(store, case, note="first")
filler = store.path.with_name("filler")
filler.write_bytes(bytes(700_000))
{TRY_TO_SIGN}
filler.unlink()
sign(store, case, "reject", note="x" * 400_000)
print(store.standing(case).state)
"""
    error, history, state = output_of(code, *mount).splitlines()
    assert "the disk is full" in error and str(home) in error
    assert (history, state) == ("['first']", "rejected")


def test_a_file_size_limit_loses_nothing(store):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))"
    error, history = output_of(limit + TRY_TO_SIGN).splitlines()
    assert "may be full" in error
    assert history == "['first']"


@pytest.mark.parametrize("locked", ["folder", "file"])
def test_a_read_only_store_is_read_but_not_written(store, locked):
    before = store.path.read_bytes()
    path = store.path.parent if locked == "folder" else store.path
    path.chmod(0o500)
    try:
        error, history = output_of(POWERLESS + TRY_TO_SIGN).splitlines()
    finally:
        path.chmod(0o700)
    assert "writable" in error and str(store.path) in error
    assert history == "['first']"
    assert store.path.read_bytes() == before


def test_a_home_that_is_a_file_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match=r"file/reviews\.sqlite3 cannot be reached"):
        sign(Store(tmp_path / "file"), CASE)


def execute(path, statement):
    with closing(sqlite3.connect(path)) as raw:
        raw.execute(statement)


def foreign(path):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name)")


def rewrite(edit):
    return lambda path: path.write_bytes(edit(path.read_bytes()))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (rewrite(lambda data: b"a letter to keep\n" * 500), "damaged"),
        (rewrite(lambda data: data[: len(data) // 2]), "damaged"),
        (rewrite(lambda data: data[:8192] + bytes(4096) + data[12288:]), "damaged"),
        (rewrite(lambda data: data.replace(b"CREATE TABLE", b"CREATE \xff\xfeBLE")), "damaged"),
        (foreign, "not an fmgui store"),
        (lambda path: execute(path, "PRAGMA user_version = 99"), "newer fmgui"),
    ],
)
def test_a_damaged_or_newer_store_is_named_and_left_alone(store, damage, cause):
    damage(store.path)
    before = store.path.read_bytes()
    for use in (
        store.standing,
        lambda case: sign(store, case),
        lambda case: store.edit(WorkEdit(case, DRAFTS, added=[Note("x")])),
    ):
        with pytest.raises(StoreError, match=cause) as caught:
            use(CASE)
        assert str(store.path) in str(caught.value)
    assert store.path.read_bytes() == before


def test_damage_that_sqlite_cannot_see_is_caught_by_the_checksum(store):
    rewrite(lambda data: data.replace(b'"verdict": "accept"', b'"verdict": "reject"'))(store.path)
    with pytest.raises(StoreError, match="checksum"):
        store.standing(CASE)


def test_an_open_store_notices_a_newer_fmgui_and_a_restored_copy(store, tmp_path):
    copy = shutil.copy(store.path, tmp_path / "copy")
    sign(store, CASE, note="second")
    shutil.move(copy, store.path)
    assert notes(store) == ["first"]
    execute(store.path, "PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer"):
        sign(store, CASE)


def test_threads_that_read_an_edited_cases_history_and_work_do_not_wait_for_each_other():
    edited = make_case(attempt="def solve(n):\n    return n * n\n")
    with closing(Store()) as store, ThreadPoolExecutor(2) as threads:
        sign(store, CASE)
        histories = threads.submit(lambda: {len(store.records(edited)) for _ in range(100)})
        drafts = threads.submit(lambda: {len(store.drafts(edited)) for _ in range(100)})
        assert (histories.result(), drafts.result()) == ({1}, {0})
