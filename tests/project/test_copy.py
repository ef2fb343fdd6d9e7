"""What a case holds of its project, and how that travels."""

import json
import os
import shutil
from pathlib import Path

import pytest

from fmgui.casefiles import LoadError, discover, export_case, limits
from fmgui.casefiles.reviewed.content import content_of
from fmgui.casefiles.summary import content_key
from fmgui.model.case import Stage
from fmgui.reviews.changes import describe_changes
from fmgui.running import verify_case
from fmgui.workflows.project.tree import find_interpreters, find_tests, find_top
from tests.project.projects import SEATS_CASE, SEATS_PROJECT, outcomes, real_outcomes, write_files
from tests.support import fmgui, json_lines

SAMPLES = Path(__file__).parents[1] / "casefiles" / "samples"
CLUTTER = {
    ".env": "KEY=1",
    "tests/local.env": "KEY=1",
    ".git/config": "",
    "venv/pyvenv.cfg": "",
    "venv/bin/python": "",
    "tests/notes.txt": "private",
    "data/large.bin": bytes(limits.PROJECT_BYTES + 1),
}
NEEDED = [
    *("pyproject.toml", "src/vote/__init__.py", "src/vote/model.py", "src/vote/seats.py"),
    *("tests/conftest.py", "tests/test_seats.py", "tests/votes.csv"),
]


def test_new_copies_and_lists_what_the_tests_need_and_no_more(top):
    write_files(top, SEATS_PROJECT | CLUTTER)
    made = fmgui("new", "case", "--broken", "src/vote/seats.py", "--tests", "tests", cwd=top)
    assert [line.strip() for line in made.stdout.splitlines() if line.startswith("  ")] == NEEDED
    copy = top / "case/project"
    held = [path.relative_to(copy).as_posix() for path in copy.rglob("*") if path.is_file()]
    assert sorted([*held, "src/vote/seats.py"]) == NEEDED
    (report,) = json_lines(fmgui("verify", "case", "--json", cwd=top))
    failed = {check["test"] for check in report["stages"]["broken"]["checks"] if check["outcome"] != "passed"}
    assert (report["holds"], failed) == (True, {"tests/test_seats.py::test_two_seats"})
    assert len(real_outcomes(top)) == 3  # the project's own pytest does not meet the copies


def test_a_file_that_is_only_looked_for_is_copied_and_a_link_out_is_not(runner, new_case, top, tmp_path):
    write_files(tmp_path, {"secret.txt": "x", "mine/t/flag.txt": ""})
    (top / "t/link.txt").symlink_to(tmp_path / "secret.txt")
    tests = """\
        import os, m
        def test_flag(): assert os.path.exists("t/flag.txt")
        def test_link(): assert open("t/link.txt")
    """
    case = new_case({"m.py": "", "t/test_m.py": tests}, tests="t")
    assert sorted(case.project.files) == ["t/flag.txt", "t/test_m.py"]
    assert list(outcomes(runner, case).values()) == ["passed", "failed"]


@pytest.mark.parametrize("name", ["'large.bin'", "'lar' + 'ge' + '.' + 'bin'"])
def test_a_project_past_the_limit_is_refused(new_case, name):
    tests = f"import m\ndef test(): open('data/' + {name})"
    with pytest.raises(LoadError, match=r"limit of 5 MiB of files \(data/large\.bin"):
        new_case(CLUTTER | {"m.py": "", "test_m.py": tests})


def test_the_copy_is_content_and_goes_into_exports_and_archives(new_case, tmp_path):
    files = SEATS_PROJECT | {"tests/votes.csv": b"R\xc3\xa9d,100\r\nBlue,60\r\n", "tests/x.bin": b"\xff\0"}
    files["tests/test_data.py"] = "def test(): open('tests/x.bin')"
    case = new_case(**SEATS_CASE | {"files": files})
    export_case(case, tmp_path / "case.json")
    for path in (tmp_path / "case.json", shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "case")):
        (again,) = discover([path])
        assert (again.project, content_of(again), content_key(again)) == (
            case.project,
            content_of(case),
            content_key(case),
        )
    (tmp_path / "case/project/tests/votes.csv").write_text("Red,1\n")
    (edited,) = discover([tmp_path / "case"])
    (change,) = describe_changes(content_of(case), content_of(edited))
    assert change.summary == "the project's tests/votes.csv changed"


@pytest.mark.parametrize("name", ["format-3", "format-3.json"])
def test_the_samples_of_format_3_still_open(runner, name):
    (case,) = discover([SAMPLES / name])
    assert outcomes(runner, case, Stage.BROKEN)["checks/check_zones.py::test_homeward"] == "failed"
    assert verify_case(runner, case).verdict.holds


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"files": {"../out.py": ""}}, "not the path of a file"),
        ({"module": "/m.py"}, "not the path of a file"),
        ({"python": "python3"}, "no setting called python"),
        ({"tests": ["gone"]}, "project/gone is missing"),
        ({"files": {"a": 1}}, "neither text nor base64"),
    ],
)
def test_a_record_names_nothing_outside_its_copy(tmp_path, change, cause):
    record = json.loads((SAMPLES / "format-3.json").read_text())
    record["fmgui"]["project"] |= change
    (tmp_path / "case.json").write_text(json.dumps(record))
    (error,) = discover([tmp_path / "case.json"])
    assert cause in error.cause


def test_a_link_in_a_case_folder_is_not_followed(tmp_path):
    shutil.copytree(SAMPLES / "format-3", tmp_path / "case")
    (tmp_path / "secret").write_text("x")
    os.symlink(tmp_path / "secret", tmp_path / "case/project/data.txt")
    (error,) = discover([tmp_path / "case"])
    assert "data.txt is a link" in error.cause


def test_the_tests_the_top_and_the_environment_are_found_from_the_module(top):
    write_files(top, SEATS_PROJECT | CLUTTER)
    module = top / "src/vote/seats.py"
    assert (find_tests(module), find_top(module, top / "tests")) == (top / "tests", top)
    assert find_interpreters(top) == [top / "venv/bin/python"]
