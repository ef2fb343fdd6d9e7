import json
import subprocess
import sys

import pytest

from fmgui.cli import main
from tests.support import fmgui, json_lines, write_record


def test_commands_can_follow_one_another_in_one_process(capsys):
    assert [main(["list", "--id", "FG-001"]) for _ in range(2)] == [0, 0]
    assert capsys.readouterr().out.count("FG-001") == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["verify", ""], "the name is empty"),
        (["verify", "-"], "use /dev/stdin"),
        (["verify", "--id", ""], "no case has the id ''"),
        (["verfy"], "start with: fmgui verify"),
        (["verify", "--junit", "case.json", "case.json"], "was read from"),
        (["verify", "case.json", "--repair", "helper.py"], "helper.py: it defines no function named solve"),
    ],
)
def test_a_slip_is_named_and_harms_nothing(tmp_path, words, message):
    before = write_record(tmp_path / "case.json").read_bytes()
    (tmp_path / "helper.py").write_text("def other(n):\n    return n\n")
    done = fmgui(*words, cwd=tmp_path)
    assert (done.returncode, (tmp_path / "case.json").read_bytes()) == (2, before)
    assert message in done.stderr


def test_an_unreadable_file_of_a_flag_is_a_json_line_too(tmp_path):
    done = fmgui("verify", "--json", "--fixtures", tmp_path / "gone")
    assert json_lines(done) == [{"path": str(tmp_path / "gone"), "error": "no such file or directory"}]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/stdout")
def test_output_to_a_redirected_stdout_is_added_to_what_is_there(tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as stream:
        case = write_record(tmp_path / "case.json")
        command = [sys.executable, "-m", "fmgui", "export", case, "-o", "/dev/stdout"]
        subprocess.run(command, stdout=stream, check=True)
    earlier, record = log.read_text().split("\n", 1)
    assert (earlier, json.loads(record)["id"]) == ("earlier", "T-1")
