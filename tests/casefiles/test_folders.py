import json
import subprocess
import sys
from pathlib import Path

import pytest

from fmgui.casefiles import from_text, to_record, watched_files, with_repair
from fmgui.casefiles.summary import content_key
from fmgui.model.case import Integrity, Origin, Stage
from fmgui.model.fixture import Call, Comparison, Fixture
from fmgui.model.run import Outcome
from fmgui.repair import with_candidate
from fmgui.running import verify_case
from tests.casefiles.pages import only_case, only_error, saved
from tests.support import BROKEN, FIXED

SAMPLE = Path(__file__).parent / "samples" / "format-1"
LINES = "[[1], 1]\n[[-1], 1]\n"


def folder(tmp_path, **files):
    files = {"broken_py": BROKEN, "fixed_py": FIXED, "fixtures_jsonl": LINES, **files}
    for name, content in files.items():
        if content is not None:
            saved(tmp_path / "mine", content, name.replace("_", "."))
    return tmp_path / "mine"


def grid(runner, case):
    result = verify_case(runner, case, all_variants=True)
    return {
        (run.stage.value, run.variant): [check.outcome.value[0] for check in run.checks]
        for run in result.runs
    }


def test_the_sample_of_format_1_loads_whole(runner):
    case = only_case(SAMPLE)
    assert (case.id, case.entry, case.variants, case.notices) == ("S-1", "means", (1, 2), ())
    assert (case.family, case.evaluation_group, case.related) == ("windows", "sliding", "FA-1")
    assert (case.repair_text, case.limitations) == ("Stop after the last full window.", "Small inputs only.")
    assert (case.provenance, case.extra) == ({"written": "2026-01-02"}, {"tags": ["off by one"]})
    assert case.comparison == Comparison(1e-6, sequences_alike=True)
    assert case.sources[Stage.FIXED].text == (SAMPLE / "fixed.py").read_text()
    assert case.fixtures[2:] == (
        Fixture("triples", Call(([1, 2, 3, 5],), {"size": 3}), (2, 3.3333333), variants=(2,)),
        Fixture("one window", Call(([2, -2],)), [0], "scaled", (2,)),
    )
    assert verify_case(runner, case, all_variants=True).verdict.holds
    assert set(watched_files(case)) > {*SAMPLE.glob("*.py"), SAMPLE / "case.toml"}


def test_the_sample_of_format_2_expects_exceptions_in_every_way_that_it_is_run(runner, tmp_path):
    case = only_case(SAMPLE.with_name("format-2"))
    assert (case.comparison.exceptions, case.notices, case.extra) == (("LookupError", "ValueError"), (), {})
    outcomes = {("broken", 1): ["p", "e", "f", "p"], ("fixed", 1): ["p"] * 4}
    record = to_record(case)
    (again,) = from_text(json.dumps(record), "paste")
    assert (record["fmgui"]["format"], again.comparison) == (3, case.comparison)
    assert grid(runner, case) == grid(runner, again) == outcomes
    for run in verify_case(runner, case).runs:
        assert [check.call for check in run.checks] == [fixture.call for fixture in case.fixtures]
        direct = runner.run_fixtures(case, run.stage, case.fixtures)
        assert [check.outcome for check in direct.checks] == [check.outcome for check in run.checks]
    script = saved(tmp_path, again.sources[Stage.FIXED].text, "alone.py")
    assert subprocess.run([sys.executable, "-I", "-S", script], capture_output=True).returncode == 0


def test_a_candidate_is_found_for_a_case_that_expects_an_exception(runner, tmp_path):
    files = {
        "broken_py": "def solve(n):\n    if n < 0:\n        raise ValueError\n    return n\n",
        "fixtures_jsonl": '[[0], "raises ValueError"]\n[[-2], "raises ValueError"]\n[[1], 1]',
        "case_toml": "format = 2\nexceptions = ['ValueError']",
    }
    case = only_case(folder(tmp_path, fixed_py=None, **files))
    assert "n <= 0" in with_candidate(runner, verify_case(runner, case)).case.candidate.code


def test_in_format_1_exceptions_is_a_field_like_any_other(tmp_path):
    case = only_case(folder(tmp_path, case_toml="exceptions = 'none'"))
    assert (case.comparison.exceptions, case.extra) == ((), {"exceptions": "none"})
    assert "need format = 2" in case.notices[0]


def test_an_export_is_self_contained_and_is_the_same_case(runner, tmp_path):
    case = only_case(SAMPLE)
    (again,) = from_text(json.dumps(to_record(case)), "paste")
    assert {source.integrity for source in again.sources.values()} == {Integrity.EXACT}
    assert content_key(again) == content_key(case)
    assert (again.entry, again.comparison, again.variants) == (case.entry, case.comparison, case.variants)
    assert grid(runner, again) == grid(runner, case)
    for stage, status in ((Stage.BROKEN, 1), (Stage.FIXED, 0)):
        script = saved(tmp_path, again.sources[stage].text, "alone.py")
        done = subprocess.run([sys.executable, "-I", "-S", script], capture_output=True)
        assert (done.returncode, json.loads(done.stdout)["passed"]) == (status, not status)


def test_a_bug_from_a_public_collection_needs_no_settings(runner, tmp_path):
    code = "def step(a, b):\n    return {}\n\ndef gcd(a, b):\n    return (a,) if b == 0 else gcd(*step(a, b))"
    tail = '\n"""\nThe greatest common divisor.\n"""\nif __name__ == "__main__":\n    print(gcd(*input()))'
    lines = "[[17, 0], [17]]\n[[12, 18], [6]]\n"
    path = folder(
        tmp_path,
        broken_py=code.format("a % b, b"),
        fixed_py=code.format("b, a % b") + tail,
        fixtures_jsonl=lines,
    )
    case = only_case(path / "fixed.py")
    assert (case.id, case.entry, case.sources[Stage.ATTEMPT].origin) == ("mine", "gcd", Origin.ABSENT)
    assert grid(runner, case) == {("broken", 1): ["p", "e"], ("fixed", 1): ["p", "p"]}


def test_code_may_use_the_names_that_the_harness_does(runner, tmp_path):
    code = (
        "N = 10\njson = observations = fixtures = label = args = 0\n"
        "def check(n):\n    return n + N + json + observations + fixtures + label + args\n"
        "def solve(n):\n    return check({})\n"
    )
    files = {"fixtures_py": "check('a', solve(-N), N + 10, variants=[1, 2])", "fixtures_jsonl": None}
    case = only_case(folder(tmp_path, broken_py=code.format("n"), fixed_py=code.format("abs(n)"), **files))
    repaired = with_repair(case, "missed = agrees = 10\ndef solve(n):\n    return agrees - n\n")
    for one in (repaired, *from_text(json.dumps(to_record(case)), "paste")):
        runs = verify_case(runner, one, all_variants=True).runs
        assert [run.checks[0].actual for run in runs if run.stage is Stage.BROKEN] == [9, 8]
        assert {run.outcome for run in runs if run.stage is not Stage.BROKEN} == {Outcome.PASSED}


def test_an_entry_may_be_called_check(runner, tmp_path):
    files = {"broken_py": BROKEN.replace("solve", "check"), "fixed_py": FIXED.replace("solve", "check")}
    assert grid(runner, only_case(folder(tmp_path, **files))) == {
        ("broken", 1): ["p", "f"],
        ("fixed", 1): ["p", "p"],
    }


@pytest.mark.parametrize("settings", ["", "tolerance = 0.01", "sequences_alike = true"])
def test_the_harness_compares_as_the_comparison_does(runner, tmp_path, settings):
    pairs = {
        "1.001": "1",
        "(1, [2])": "[1, (2,)]",
        "{'a': 1.001}": "{'a': 1}",
        "{1}": "{1}",
        "'1'": "1.0",
        "10**400": "1.0",
        "float('nan')": "float('nan')",
        "{(1,): b'x'}": "{(1,): b'x'}",
        "Fraction(1, 2)": "Decimal('0.5')",
    }
    checks = "".join(f"check('', solve({given}), {expected})\n" for given, expected in pairs.items())
    case = only_case(folder(tmp_path, case_toml=settings, fixtures_py=checks, fixtures_jsonl=None))
    expected = [
        "p" if case.comparison.matches(one.call.args[0], one.expected) else "f" for one in case.fixtures
    ]
    assert grid(runner, case)["broken", 1] == expected


def test_loading_runs_no_code(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n{BROKEN}"
    with_repair(only_case(folder(tmp_path, broken_py=trap)), trap)
    assert not (tmp_path / "ran").exists()


def test_stage_files_load_however_they_were_saved(tmp_path):
    code = "def solve(n):\n    return 'é'\n"
    latin = "# coding: iso8859-2\n" + code.replace("é", "ő")
    path = folder(
        tmp_path, broken_py=code.replace("\n", "\r\n").encode("utf-16"), fixed_py=latin.encode("iso8859-2")
    )
    saved(path, code.replace("    ", "\xa0" * 4).encode("cp1252"), "attempt.py")
    assert [source.text for source in only_case(path).sources.values()] == [code, code, latin]


def test_no_break_spaces_are_kept_only_inside_strings(tmp_path):
    code = 'def solve(n):  # it\'s\n    return \'a\xa0b\', """\n\xa0""", n\n'
    pasted = code.replace(" ", "\xa0").replace("#\xa0", "# ")
    case = only_case(folder(tmp_path, broken_py=pasted, case_toml="title\xa0= 'a\xa0b'"))
    assert (case.sources[Stage.BROKEN].text, case.title) == (code, "a\xa0b")


def test_a_generator_that_raises_costs_only_its_own_fixture(runner, tmp_path):
    code = "def solve(n):\n    yield n\n    yield 1 // n\n"
    case = only_case(folder(tmp_path, broken_py=code, fixtures_jsonl="[[0], [0, 0]]\n[[1], [1, 1]]"))
    assert grid(runner, case)["broken", 1] == ["e", "p"]


def test_a_misspelt_setting_is_pointed_out(tmp_path):
    (notice,) = only_case(folder(tmp_path, case_toml="tolerence = 0.1")).notices
    assert "Is tolerance meant?" in notice


@pytest.mark.parametrize(
    ("files", "file", "cause"),
    [
        ({"case_toml": "format = 4"}, "case.toml", "newer fmgui"),
        ({"case_toml": "format = 2\nexceptions = 'KeyError'"}, "case.toml", "list of class names"),
        ({"case_toml": "title = "}, "case.toml", "not valid TOML"),
        ({"case_toml": "title = 3"}, "case.toml", "title must be text"),
        ({"case_toml": "tolerance = -1"}, "case.toml", "tolerance must be"),
        ({"case_toml": "entry = 'a()'"}, "case.toml", "entry must be"),
        ({"case_toml": "entry = 'other'"}, "broken.py", "does not define other"),
        ({"case_toml": "", "broken_py": None}, "mine", "broken.py is missing"),
        ({"fixtures_jsonl": None}, "mine", "nothing to check"),
        ({"fixtures_json": "[]"}, "mine", "keep one"),
        ({"fixtures_jsonl": "[[1], 1]\n{"}, "fixtures.jsonl", "line 2"),
        ({"broken_py": "def a(): pass\ndef b(): pass", "fixed_py": None}, "mine", "(a, b) as entry"),
    ],
)
def test_a_damaged_folder_names_the_file_and_the_cause(tmp_path, files, file, cause):
    error = only_error(folder(tmp_path, **files).parent)
    assert (Path(error.path).name, cause in error.cause) == (file, True), error


@pytest.mark.parametrize(
    ("names", "entry", "notices"), [("half", "half", 0), ("f", "solve", 0), ("solve half", "solve", 1)]
)
def test_the_function_that_the_checks_name_is_the_one_that_is_called(tmp_path, names, entry, notices):
    (tmp_path / "broken.py").write_text(
        "def half(n):\n    return n // 2\ndef solve(n):\n    return half(n) + 1\n"
    )
    (tmp_path / "fixtures.py").write_text(
        "".join(f"check('{name}', {name}(4), 2)\n" for name in names.split())
    )
    case = only_case(tmp_path)
    assert (case.entry, len(case.notices)) == (entry, notices)


def test_an_export_keeps_what_the_folder_requires(tmp_path):
    code = "def requires(n):\n    return n != 0\n"
    [exported] = from_text(json.dumps(to_record(only_case(folder(tmp_path, requires_py=code)))), "export")
    assert exported.requirements.sources == (code,)
