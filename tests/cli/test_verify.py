"""`fmgui verify`, as a script or a person would call it."""

import json
import os
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from fmgui.running.protections import SWITCH_OFF
from tests.running.helpers import eventually, is_alive, needs_proc
from tests.support import (
    BROKEN,
    FIXED,
    FIXTURES,
    RECORDS,
    descendants,
    fmgui,
    json_lines,
    make_record,
    needs_shared,
    program,
    repair_file,
    write_record,
)

HANGS = "import time\ndef solve(n):\n    open('started', 'w').close()\n    time.sleep(600)\n"


def passes(stage, variant):
    return sum(check["outcome"] == "passed" for check in stage["checks"] if check["variant"] == variant)


def test_the_json_of_a_case(tmp_path):
    done = fmgui("verify", write_record(tmp_path / "a.json", attempt=None), "--json")
    [case] = json_lines(done)
    assert (done.returncode, done.stderr) == (0, "")
    assert (case["id"], case["holds"]) == ("T-1", True)
    broken, attempt, _ = case["stages"].values()
    assert broken["checks"].pop() == {
        "label": "regression down", "variant": 1, "args": [-1], "kwargs": {},
        "expected": 1, "actual": -1, "outcome": "failed",
    }  # fmt: skip
    assert broken["sha256"] == make_record()["implementations"]["broken"]["sha256"]
    fields = "origin", "integrity", "replay", "outcome"
    assert [broken[field] for field in fields] == ["published", "exact", "unrecorded", "failed"]
    assert [attempt[field] for field in fields] == ["absent", "unhashed", "unrecorded", "not_run"]
    assert (attempt["sha256"], attempt["checks"]) == (None, [])


def test_json_is_strict_whatever_the_values(tmp_path):
    checks = "check('odd', solve((float('nan'), '\\ud800')), 1)\ncheck('none', 1, 2)\n"
    done = fmgui(
        "verify", write_record(tmp_path / "a.json", checks=checks, attempt=None, fixed=None), "--json"
    )
    odd, none = json.loads(done.stdout, parse_constant=pytest.fail)["stages"]["broken"]["checks"]
    assert odd["actual"] == {"$type": "tuple", "value": [{"$type": "float", "value": "nan"}, "\ud800"]}
    assert (none["args"], none["kwargs"]) == (None, None)


def test_a_repair_and_added_fixtures_are_reported_and_change_no_verdict(tmp_path):
    (tmp_path / "repair.py").write_text(BROKEN)
    (tmp_path / "more.json").write_text(
        json.dumps({"fixtures": [{"label": "x", "input": -2, "expected": 3}]})
    )
    write_record(tmp_path / "a.json")
    words = "verify", "a.json", "--repair", "repair.py", "--fixtures", "more.json"
    [case] = json_lines(fmgui(*words, "--json", cwd=tmp_path))
    stages = case["stages"]
    assert (case["holds"], list(stages)) == (True, ["broken", "attempt", "fixed", "repair"])
    assert (stages["repair"]["origin"], stages["repair"]["outcome"]) == ("local", "failed")
    added = stages["fixed"]["checks"][-1]
    assert (stages["fixed"]["outcome"], added["variant"], added["outcome"]) == ("passed", None, "failed")
    text = fmgui(*words, cwd=tmp_path).stdout
    assert "local repair  1/2  0/1" in text
    assert "fixed, x: gave 2, expected 3" in text


def test_statuses_and_junit(tmp_path):
    good = write_record(tmp_path / "good.json")
    bad = write_record(tmp_path / "bad.json", broken=FIXED, id='T-<2>"\x1b', title="\x1b[2J\nT-3  reproduces")
    (tmp_path / "junk.json").write_text("{")
    done = fmgui("verify", bad, good, "--all-variants")
    assert done.returncode == 1
    assert "In variants 1, 2, 3, 4, 5, the broken stage passes every check" in done.stdout
    assert "\x1b" not in done.stdout and "\nT-3" not in done.stdout
    done = fmgui("verify", bad, tmp_path / "junk.json", good, "--json", "--junit", tmp_path / "out/junit.xml")
    assert done.returncode == 2
    assert sorted(str(line.get("holds")) for line in json_lines(done)) == ["False", "None", "True"]
    [suite] = ElementTree.parse(tmp_path / "out/junit.xml").getroot()
    assert [suite.get(total) for total in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert "passes every check" in suite.find("testcase/failure").get("message")


@pytest.mark.parametrize("option", ["--junit", "--fixtures", "--repair", "--python"])
def test_an_unusable_file_is_named(tmp_path, option):
    path = write_record(tmp_path / "a.json")
    done = fmgui("verify", path, option, path / "below")
    assert (done.returncode, done.stdout) == (2, "")
    assert "below" in done.stderr and "Traceback" not in done.stderr


def test_uncontained_code_runs_only_when_allowed(tmp_path):
    mark = tmp_path / "ran"
    path = write_record(tmp_path / "a.json", broken=f"open({str(mark)!r}, 'w').close()\n{BROKEN}")
    environment = {**os.environ, SWITCH_OFF: "1"}
    done = fmgui("verify", path, env=environment)
    assert (done.returncode, mark.exists()) == (2, False)
    assert "--allow-uncontained" in done.stderr
    assert (fmgui("verify", path, "--allow-uncontained", env=environment).returncode, mark.exists()) == (
        0,
        True,
    )


def test_a_case_folder(tmp_path):
    files = {
        "case.toml": 'format = 1\nid = "own"\nentry = "evens"\nsequences_alike = true\n',
        "broken.py": "N = 2\ndef evens(n):\n    while n == 3: pass\n    yield from range(0, 8 // n, N)\n",
        "fixed.py": "def evens(n):\n    return (0,)\n",
        "fixtures.jsonl": "[[0], [0]]\n[[3], [0]]\n[[4], [0]]\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    [case] = json_lines(fmgui("verify", tmp_path, "--json", "--timeout", "1"))
    checks = case["stages"]["broken"]["checks"]
    assert [(check["args"], check["outcome"]) for check in checks] == [
        ([0], "error"),
        ([3], "timeout"),
        ([4], "passed"),
    ]
    assert case["holds"]


def test_the_bundled_cases_hold_without_qt():
    done = fmgui("verify", "--all-variants", "--json", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    cases = json_lines(done)
    assert done.returncode == 0 and cases
    checks = [check for case in cases for check in case["stages"]["broken"]["checks"]]
    assert all(check["args"] is not None or "test" in check for check in checks)
    assert not any(heavy in done.stderr for heavy in ("PySide6", "numpy", "rich"))


@needs_proc
def test_a_bar_on_a_terminal_and_a_clean_stop(tmp_path):
    write_record(tmp_path / "a.json")
    write_record(tmp_path / "b.json", broken=HANGS, id="T-2")
    (scratch := tmp_path / "scratch").mkdir()
    terminal, theirs = os.openpty()
    command = [
        sys.executable,
        "-m",
        "fmgui",
        "verify",
        "a.json",
        "b.json",
        "--timeout=100",
        "--junit=out.xml",
    ]
    environment = {**os.environ, "TMPDIR": str(scratch), "TERM": "xterm"}
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, stderr=theirs, text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:  # fmt: skip
        os.close(theirs)
        try:
            eventually(lambda: b"1/2" in os.read(terminal, 65536))
            eventually(lambda: list(scratch.rglob("started")))
            family = descendants(child.pid)
        finally:
            child.send_signal(signal.SIGINT)
        assert child.stdout.read().startswith("T-1  reproduces")
    assert os.read(terminal, 65536).endswith(b"fmgui: interrupted\r\n")
    os.close(terminal)
    assert child.returncode == 130
    assert not any(map(is_alive, family)) and not any(scratch.iterdir())
    assert "stopped before its end" in (tmp_path / "out.xml").read_text()


@needs_shared
def test_the_real_records():
    done = fmgui("verify", RECORDS, "--all-variants", "--json")
    cases = {case["id"]: case for case in json_lines(done)}
    assert done.returncode == 0
    for name, distinct, broken, attempt, fixed in [
        ("FA-70736", 16, [6, 5, 6, 6, 7], [1, 2, 1, 1, 1], [0] * 5),
        ("FA-70401", 23, [6] * 5, [6] * 5, [8] * 5),
        ("FA-12781", 26, [3] * 5, [4] * 5, [0] * 5),
    ]:
        stages = list(cases[name]["stages"].values())
        assert [[passes(stage, n) for n in range(1, 6)] for stage in stages] == [broken, attempt, fixed]
        assert [stage["replay"] for stage in stages[:2]] == ["same", "same"]
        assert len({str(check["args"]) for check in stages[0]["checks"]}) == distinct


@needs_shared
@pytest.mark.parametrize(
    ("record", "file", "misses"),
    [
        ("70401", "point-in-polygon", [3, 3, 1]),
        ("70736", "arc-node", [10, 11, 0]),
        ("12781", "pairwise", [17, 1, 0]),
    ],
)
def test_the_outside_fixtures(record, file, misses):
    repair = [] if record == "70401" else ["--repair", repair_file(f"FA-{record}")]
    words = [RECORDS / f"FA-{record}.txt", "--fixtures", FIXTURES / f"{file}.json", *repair]
    [case] = json_lines(fmgui("verify", *words, "--json"))
    added = [
        [c["outcome"] for c in stage["checks"] if c["variant"] is None] for stage in case["stages"].values()
    ]
    assert [len(outcomes) - outcomes.count("passed") for outcomes in added] == misses


def test_cases_that_share_an_id_get_distinct_junit_names(tmp_path):
    for name, fields in {"a": {}, "b": {"broken": FIXED}, "c": {"id": "T-1 (2)", "attempt": None}}.items():
        write_record(tmp_path / f"{name}.json", **fields)
    fmgui("verify", tmp_path, "--junit", tmp_path / "out.xml")
    tests = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    assert [(test.get("name"), test.find("failure") is None) for test in tests] == [
        ("T-1", True),
        ("T-1 (2)", False),
        ("T-1 (2) (2)", True),
    ]


@pytest.mark.parametrize("form", ["bare code", "whole programs"])
def test_a_case_of_ones_own_is_judged_on_all_its_variants(tmp_path, form):
    (folder := tmp_path / "case").mkdir()
    codes = {"broken.py": BROKEN, "fixed.py": "def solve(n):\n    return 0 if n == -2 else abs(n)\n"}
    for name, code in codes.items():
        (folder / name).write_text(code if form == "bare code" else program(code))
    if form == "bare code":
        (folder / "fixtures.py").write_text("check('down', solve(-N), N)\n")
    fmgui("export", folder, "-o", tmp_path / "case.json")
    for path in (folder, tmp_path / "case.json"):
        done = fmgui("verify", path, "--junit", tmp_path / "out.xml")
        assert done.returncode == 1 and "In variant 2, the fixed stage misses" in done.stdout
        assert ElementTree.parse(tmp_path / "out.xml").getroot().get("failures") == "1"


def test_an_archives_record_answers_for_its_own_variant_and_says_so(tmp_path):
    record = write_record(tmp_path / "record.json")
    fmgui("export", record, "-o", tmp_path / "copy.json")
    assert "reproduces (variant 1 of 5)" in fmgui("verify", tmp_path / "copy.json").stdout
    assert json_lines(fmgui("verify", record, "--json"))[0]["variants"] == {
        "run": [1],
        "all": [1, 2, 3, 4, 5],
    }
