"""One history takes back edits of the input and changes to the added fixtures, in order."""

from fmgui.model.fixture import Call, Fixture
from tests.support import write_record
from tests.ui.driving import open_case, press, wait


def test_undo_and_redo_go_through_every_kind_of_change_in_order(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    mine = Fixture("mine", Call((8,)), 8)

    def now():
        return state.scratch.call.args[0], len(window.proposals.fixtures)

    window.scratch.change(Call((7,)))
    window.proposals.keep([mine])
    window.scratch.change(Call((9,)))
    window.proposals.remove([mine])
    seen = []
    for keys in ["Ctrl+Z"] * 5 + ["Ctrl+Shift+Z"] * 2:
        press(window, keys)
        seen.append(now())
    assert seen == [(9, 1), (7, 1), (7, 0), (-1, 0), (-1, 0), (7, 0), (7, 1)]


def test_a_reload_keeps_the_history_and_another_case_does_not(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    window.proposals.keep([Fixture("mine", Call((8,)), 8)])
    with qtbot.waitSignal(state.case_changed, timeout=30_000):
        press(window, "Ctrl+R")
    assert window.context.undo.canUndo()
    open_case(qtbot, window, write_record(tmp_path / "other.json", id="T-2"))
    wait(qtbot, lambda: state.case.id == "T-2")
    assert not window.context.undo.canUndo()
