from tests.support import fmgui, json_lines


def test_a_new_case_holds_as_it_is_and_is_never_written_over(tmp_path):
    folder = tmp_path / 'my "first" case'
    assert fmgui("new", folder).returncode == 0
    (result,) = json_lines(fmgui("verify", folder, "--json"))
    assert (result["id"], result["holds"]) == (folder.name, True)
    (folder / "broken.py").write_text("mine")
    again = fmgui("new", folder)
    assert (again.returncode, "already holds" in again.stderr) == (2, True)
    assert (folder / "broken.py").read_text() == "mine"


def test_new_takes_a_bug_as_a_collection_has_it(tmp_path):
    code = "def halves(a, b):\n    yield a / {}\n    yield b / 2\n"
    for name, text in {
        "bad.py": code.format(3),
        "good.py": code.format(2),
        "t.json": "[[1, 2], [0.501, 1]]",
    }.items():
        (tmp_path / name).write_text(text)
    words = [
        "new",
        "bug",
        "--broken",
        "bad.py",
        "--fixed",
        "good.py",
        "--fixtures",
        "t.json",
        "--tolerance",
        "0.01",
    ]
    refused = fmgui(*words, "--entry", "thirds", cwd=tmp_path)
    assert (refused.returncode, "does not define thirds" in refused.stderr) == (2, True)
    assert not (tmp_path / "bug").exists()
    assert fmgui(*words, cwd=tmp_path).returncode == 0
    assert fmgui("verify", tmp_path / "bug").returncode == 0


def test_new_takes_the_tests_that_came_with_a_bug_and_lists_what_it_copied(tmp_path):
    (tmp_path / "bad.py").write_text("def first(xs):\n    return xs[0]\n")
    (tmp_path / "good.py").write_text("def first(xs):\n    return min(xs[:1])\n")
    tests = (
        "import pytest\nassert first([2]) == 2\nassert first([3]) > 0\npytest.raises(ValueError, first, [])\n"
    )
    (tmp_path / "t.py").write_text(tests)
    done = fmgui("new", "bug", "--broken", "bad.py", "--fixed", "good.py", "--tests", "t.py", cwd=tmp_path)
    assert done.returncode == 0
    assert "  bad.py\n  t.py\npytest has 1 test for bad.py: 1 failed.\n" in done.stdout
    assert "format = 3" in (tmp_path / "bug/case.toml").read_text()
    assert fmgui("verify", tmp_path / "bug").returncode == 0
