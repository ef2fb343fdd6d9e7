import json

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from fmgui.casefiles import discover
from fmgui.ui.panels.new_case import NewCaseDialog
from fmgui.ui.widgets.document import TextDialog
from tests.support import make_record, write_record
from tests.ui.driving import open_case, press, wait


def test_a_dropped_file_opens_and_becomes_recent(qtbot, window, tmp_path):
    path = write_record(tmp_path / "dropped.json")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(5, 5), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(5, 5), *how))
    wait(qtbot, lambda: window.context.state.result)
    window.files.recent_menu.aboutToShow.emit()
    assert [action.text() for action in window.files.recent_menu.actions()] == [str(path)]


def test_a_pasted_record_opens_and_other_text_is_explained(qtbot, window):
    QApplication.clipboard().setText("just words")
    press(window, "Ctrl+V")
    wait(qtbot, lambda: "the pasted text" in window.banner.message.text())
    QApplication.clipboard().setText(json.dumps(make_record(id="T-pasted")))
    press(window, "Ctrl+V")
    wait(qtbot, lambda: window.context.state.result)
    assert window.context.state.case.id == "T-pasted"


def test_a_file_that_is_no_case_is_named_and_the_rest_load(qtbot, window, tmp_path):
    (tmp_path / "notes.txt").write_text("shopping")
    window.files.open([tmp_path / "notes.txt", write_record(tmp_path / "case.json")])
    wait(qtbot, lambda: window.context.state.result and "notes.txt" in window.banner.message.text())
    window.banner.close_button.click()
    assert not window.banner.isVisible()


def test_a_new_case_runs_again_when_a_file_is_saved(qtbot, window, tmp_path):
    state, folder = window.context.state, tmp_path / "mine"
    window.files.new_case.create(folder, {}, None, None)
    wait(qtbot, lambda: state.result)
    assert state.result.verdict.holds
    settings = (folder / "case.toml").read_text()
    (folder / "case.toml").write_text("not = = toml")
    wait(qtbot, lambda: "case.toml" in window.banner.message.text())
    assert state.result
    (folder / "case.toml").write_text(settings)
    (folder / "fixed.py").write_text((folder / "broken.py").read_text())
    wait(qtbot, lambda: state.result and not state.result.verdict.holds)
    assert not window.banner.isVisible()


def test_new_case_takes_tests_and_stays_open_on_a_refusal(qtbot, window, tmp_path):
    (tmp_path / "twice.py").write_text("def twice(n):\n    return n + 2\n")
    (tests := tmp_path / "test_twice.py").write_text("import nobodys_package\n")
    press(window, "Ctrl+N")
    dialog = window.findChild(NewCaseDialog)
    dialog.broken.setText(str(tmp_path / "twice.py"))
    wait(qtbot, lambda: dialog.checks.text() == str(tests))
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    wait(qtbot, lambda: "package nobodys_package" in dialog.problem.toPlainText())
    tests.write_text("assert twice(0) < 1\nassert twice(2) == 4\nassert twice(3) == 6\n")
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    state = window.context.state
    wait(qtbot, lambda: state.result)
    assert state.case.location.path == tmp_path / "twice-case"
    assert [check.outcome.value for check in state.result.runs[0].checks] == ["failed", "passed", "failed"]
    assert window.findChild(TextDialog).text.toPlainText() == "test_twice.py\ntwice.py"


def test_export_writes_a_record_that_loads(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    with qtbot.waitSignal(state.announced, timeout=30_000, check_params_cb=lambda text: "Wrote" in text):
        window.files.export(tmp_path / "out.json")
    (case,) = discover([tmp_path / "out.json"])
    assert case.sources == state.case.sources
