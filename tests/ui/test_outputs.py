import json

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from tests.support import write_record
from tests.ui.driving import open_case, wait


@pytest.fixture
def export_to(qtbot, window, tmp_path):
    open_case(qtbot, window, write_record(tmp_path / "case.json"))

    def export_to(path):
        (command,) = (
            command for command in window.files.commands() if command.text.startswith("Export case")
        )
        command.perform()
        (dialog,) = (dialog for dialog in window.findChildren(QFileDialog) if dialog.isVisible())
        dialog.selectFile(str(path))
        dialog.accept()

    return export_to


def test_a_file_of_the_users_is_replaced_only_after_a_question(qtbot, window, export_to, tmp_path):
    (path := tmp_path / "mine.json").write_text("{}")
    export_to(path)
    wait(qtbot, lambda: window.findChild(QMessageBox))
    assert path.read_text() == "{}"
    (replace,) = (button for button in window.findChild(QMessageBox).buttons() if button.text() == "&Replace")
    with qtbot.waitSignal(window.context.state.announced):
        replace.click()
    assert json.loads(path.read_text())["id"] == "T-1"
    with qtbot.waitSignal(window.context.state.announced):
        export_to(path)


def test_the_open_case_is_never_replaced(qtbot, window, export_to, tmp_path):
    before = (tmp_path / "case.json").read_bytes()
    with qtbot.waitSignal(window.context.state.problem_reported) as problem:
        export_to(tmp_path / "case.json")
    assert "was read from" in problem.args[0] and (tmp_path / "case.json").read_bytes() == before
