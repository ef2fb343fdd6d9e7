import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from fmgui.model.case import Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.run import Outcome
from fmgui.running import RunSettings
from fmgui.ui.context import open_settings, stored_run_settings
from fmgui.ui.state import Scratch
from tests.support import descendants, write_record
from tests.ui.driving import cells, change_settings, facts, fixture_menu, open_case, wait

SLEEPS = "def solve(n):\n    import time\n    time.sleep(600)\n"


def start_hanging(qtbot, window, tmp_path):
    state = window.context.state
    window.files.open([write_record(tmp_path / "hangs.json", broken=SLEEPS, id="T-hangs")])
    wait(qtbot, lambda: len([run for run in state.runs if run.stage is not Stage.BROKEN]) == 10)
    return state


def test_results_arrive_while_one_stage_hangs_and_cancel_stops_it(qtbot, window, tmp_path):
    state = start_hanging(qtbot, window, tmp_path)
    assert cells(window)[0][3:] == ["…", "✗ -1", "✓ 1"]
    wait(qtbot, window.header.run_button.isVisible)
    qtbot.mouseClick(window.header.run_button, Qt.MouseButton.LeftButton)
    assert (state.running, state.result) == (False, None)
    assert "Not finished (10 of 15 runs)" in facts(window)
    wait(qtbot, lambda: window.context.tasks.idle)


def test_a_late_result_never_lands_on_another_case(qtbot, window, tmp_path):
    slow = "def solve(n):\n    import time\n    time.sleep(0.1)\n    return 'late'\n"
    state = window.context.state
    window.files.open([write_record(tmp_path / "slow.json", broken=slow, id="T-slow")])
    wait(qtbot, lambda: state.running)
    open_case(qtbot, window, write_record(tmp_path / "quick.json"))
    wait(qtbot, lambda: window.context.tasks.idle)
    assert {type(check.actual) for run in state.runs for check in run.checks} == {int}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_closing_mid_run_leaves_no_process(qtbot, window, tmp_path):
    before = descendants()
    start_hanging(qtbot, window, tmp_path)
    started = descendants().keys() - before.keys()
    assert started
    assert window.close()
    assert not [pid for pid in started if Path(f"/proc/{pid}").exists()]


def test_the_time_limit_is_a_setting_that_is_kept(qtbot, window, tmp_path):
    state = start_hanging(qtbot, window, tmp_path)
    change_settings(window, timeout=0.2)
    wait(qtbot, lambda: state.result)
    assert {check.outcome for run in state.result.of(Stage.BROKEN) for check in run.checks} == {
        Outcome.TIMEOUT
    }
    assert stored_run_settings(open_settings()) == RunSettings(timeout=0.2)


def test_a_missing_interpreter_is_named_and_can_be_mended(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    change_settings(window, python="no-such-python")
    wait(qtbot, lambda: "no-such-python" in window.banner.message.text())
    with qtbot.waitSignal(state.finished, timeout=30_000):
        change_settings(window, python="")
    assert state.result.verdict.holds


def test_a_scratch_input_runs_on_every_stage_and_the_last_edit_wins(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    for number in range(-1, -30, -1):
        state.set_scratch(Scratch("scratch", Call((number,))))
    wait(qtbot, lambda: state.row.call == Call((-29,)) and len(state.row.checks) == 3)
    assert (state.row.expected, state.row.missed_by) == (29, [Stage.BROKEN])
    state.set_scratch(None)
    assert state.row.label == "regression down"


def test_proposed_fixtures_run_are_kept_apart_and_can_be_removed(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    file = tmp_path / "more.json"
    file.write_text('{"fixtures": [{"label": "wrong", "input": 2, "expected": 3}]}')
    window.proposals.add_file(file)
    wait(qtbot, lambda: state.result and len(state.rows) == 3)
    window.proposals.keep([Fixture("mine", Call((-4,)), 4)])
    wait(qtbot, lambda: state.result and len(state.rows) == 4)
    assert cells(window)[2:] == [
        ["+ wrong", "2", "3", "✗ 2", "✗ -2", "✗ 2"],
        ["+ mine", "-4", "4", "✗ -4", "✓ 4", "✓ 4"],
    ]
    assert state.result.verdict.holds
    assert "Remove this added fixture" not in fixture_menu(window, 0)
    fixture_menu(window, 2)["Remove this added fixture"].trigger()
    wait(qtbot, lambda: state.result and len(state.rows) == 3)
    assert [fixture.label for fixture in window.context.store.proposed(state.case)] == ["mine"]
