from fmgui.cli import main


def test_commands_can_follow_one_another_in_one_process(capsys):
    assert [main(["list", "--id", "FG-001"]) for _ in range(2)] == [0, 0]
    assert capsys.readouterr().out.count("FG-001") == 2
