"""What only a suggested repair vouches for keeps its mark in the window."""

import pytest

from fmgui.casefiles.suggestions import as_suggestion
from fmgui.model.fixture import Call
from fmgui.ui.panels.pictures.scratch import KeepDialog
from fmgui.ui.state import Scratch
from tests.support import FIXED, write_record
from tests.ui.driving import open_case, press, wait


@pytest.mark.parametrize("is_checked", [False, True])
def test_its_answer_is_added_as_unconfirmed_unless_the_reviewer_checked_it(
    qtbot, window, tmp_path, is_checked
):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", fixed=None))
    window.repairs.adopt(as_suggestion(FIXED))
    wait(qtbot, lambda: state.case.local_repair and state.result)
    state.set_scratch(Scratch("typed", call := Call((-7,))))
    wait(qtbot, lambda: (shown := window.pictures.pictures.fixture) and shown.row.expected == 7)
    press(window, "Ctrl+K")
    dialog = window.findChild(KeepDialog)
    if is_checked:
        dialog.confirmed.click()
    dialog.accept()
    assert [(added.call, added.confirmed) for added in window.proposals.fixtures] == [(call, is_checked)]

    wait(qtbot, lambda: state.result and state.rows[-1].call == call)
    window.sharing.report_on_case(report := tmp_path / "report.md")
    wait(qtbot, lambda: window.sharing.written)
    assert ("7 (unconfirmed)" in report.read_text("utf-8")) is not is_checked
    assert "found by search, and is unproven" in report.read_text("utf-8")
