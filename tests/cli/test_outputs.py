"""What a command's output may replace, and what it may not."""

import pytest

from fmgui.cli import main
from tests.support import allowed, write_record

REPORT = ("report", "--no-audit", "-o")
REMADE = [
    ("export", "-o", "out.json"),
    ("export", "--repair", "case/fixed.py", "-o", "out.patch"),
    (*REPORT, "out.html"),
    (*REPORT, "out.md"),
    (*REPORT, "out.csv"),
    ("draw", "-o", "out.png"),
    ("draw", "-o", "out.svg"),
    ("verify", "--junit", "out.xml"),
]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, qapp):
    monkeypatch.chdir(tmp_path)
    assert main(allowed("new", "case")) == 0

    def run(command, *words, path="case"):
        capsys.readouterr()
        return main(allowed(command, path, *words)), capsys.readouterr().err

    return run


@pytest.mark.parametrize("words", REMADE, ids=lambda words: words[-1])
def test_only_its_own_earlier_output_is_replaced_unforced(run, tmp_path, words):
    (file := tmp_path / words[-1]).write_text("mine")
    status, said = run(*words)
    assert (status, file.read_text()) == (2, "mine") and "--force" in said
    assert run(*words, "--force")[0] == 0 and file.read_bytes() != b"mine"
    assert run(*words)[0] == 0


def test_python_source_always_takes_force(run, tmp_path):
    path = write_record(tmp_path / "record.json")
    forces = [(), (), ("--force",)]
    assert [run("suggest", "-o", "repair.py", *force, path=path)[0] for force in forces] == [0, 2, 0]


def test_output_of_another_kind_is_kept_and_an_empty_file_is_not(run, tmp_path):
    (tmp_path / "out").touch()
    assert [run("export", "-o", "out")[0], run("verify", "--junit", "out")[0]] == [0, 2]


@pytest.mark.parametrize("name", ["reviews.sqlite3", "reviews.sqlite3-wal", "reviews.version-2.sqlite3"])
def test_the_store_is_never_written(run, home, name):
    status, said = run("export", "-o", home / name, "--force")
    assert status == 2 and "review store" in said and not (home / name).exists()


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("case", "case/broken.py"),
        ("case/broken.py", "case/fixed.py"),
        (".", "case/case.toml"),
        (".", "exported.json"),
        ("case", "link"),
        ("case", "more.jsonl"),
    ],
)
def test_what_is_being_read_is_never_replaced(run, tmp_path, path, target):
    run("export", "-o", "exported.json")
    (tmp_path / "link").symlink_to("case/broken.py")
    (tmp_path / "more.jsonl").write_text("[[[1]], 1]\n")
    before = (tmp_path / target).read_bytes()
    status, said = run("verify", "--fixtures", "more.jsonl", "--junit", target, "--force", path=path)
    assert (status, (tmp_path / target).read_bytes()) == (2, before) and "was read from" in said


def test_a_report_among_the_cases_is_made_again(run):
    assert [run(*REPORT, "report.md", path=".")[0] for _ in range(2)] == [0, 0]
