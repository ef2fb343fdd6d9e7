from tests.support import fmgui, json_lines, write_record


def test_the_written_candidate_is_taken_as_a_repair(tmp_path):
    record, repair = write_record(tmp_path / "case.json", fixed=None), tmp_path / "repair.py"
    done = fmgui("suggest", record, "--json", "--seed", 4, "-o", repair)
    [result] = json_lines(done)
    assert (done.returncode, result["id"], result["seed"]) == (0, "T-1", 4)
    source, mark = repair.read_text().split("# fmgui")
    assert "unproven" in mark
    assert result["candidates"][0] == {
        "source": source,
        "edit": "`n` to `abs(n)`",
        "line": 5,
        "from": None,
    }
    assert all(len(each["answers"]) == len(result["candidates"]) for each in result["undecided"])
    [verified] = json_lines(fmgui("verify", record, "--repair", repair, "--all-variants", "--json"))
    assert verified["stages"]["fixed"]["outcome"] == "passed"


def test_people_are_told_that_a_candidate_is_unproven(tmp_path):
    done = fmgui("suggest", write_record(tmp_path / "case.json", fixed=None))
    assert "line 5: `n` to `abs(n)` (suggested repair: passes the fixtures, unproven)" in done.stdout
    assert "+    return abs(n)" in done.stdout


def test_no_candidate_exits_1_and_writes_nothing(tmp_path):
    record = write_record(tmp_path / "case.json", fixed=None, checks="check('up', solve(N), N)\n")
    done = fmgui("suggest", record, "-o", tmp_path / "repair.py")
    assert done.returncode == 1
    assert "no suggested repair. The broken stage passes every fixture" in done.stdout
    assert not (tmp_path / "repair.py").exists()


def test_a_sibling_in_the_paths_counts_whatever_the_id(tmp_path):
    fixed, checks = "def solve(n):\n    return f'{n:03b}'\n", "check('a', solve(5), '101')\n"
    write_record(tmp_path / "a.json", fixed=None, checks=checks, evaluation_group="bits")
    write_record(tmp_path / "b.json", fixed=fixed, checks=checks, evaluation_group="bits", id="T-2")
    [result] = json_lines(fmgui("suggest", tmp_path, "--id", "T-1", "--json"))
    assert result["candidates"][0]["source"] == fixed
    assert result["candidates"][0]["from"] == "T-2"


def test_a_program_that_never_returns_is_stopped_by_steps_and_not_by_the_timeout(tmp_path):
    broken = "def solve(n):\n    while n != 0:\n        n -= 2\n    return n\n"
    checks = "check('even', solve(2 * N), 0)\ncheck('odd', solve(2 * N + 1), -1)\n"
    record = write_record(tmp_path / "case.json", broken=broken, attempt=None, fixed=None, checks=checks)
    [result] = json_lines(fmgui("suggest", record, "--json", "--timeout", 3600))
    assert "while n > 0" in result["candidates"][0]["source"]
