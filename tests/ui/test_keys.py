"""The keys and menus, and what macOS makes of them. Qt's Ctrl is its ⌘."""

import re
import sys
from collections import Counter

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QAction, QKeySequence

from fmgui.folders import DOCS
from fmgui.ui.actions import KeysDialog
from fmgui.ui.main_window import MainWindow
from fmgui.ui.text import native_keys
from tests.support import write_record
from tests.ui.driving import open_case, press, wait

# What macOS or all of its applications use.
TAKEN = [
    *(f"Ctrl+{key}" for key in ("H", "M", "`", "?", "Tab", "Space", "F5")),
    *(f"Ctrl+Shift+{key}" for key in ("Q", "W", "3", "4", "5", "/")),
    *(f"Ctrl+Alt+{key}" for key in ("D", "H", "M", "W", "8", "Esc", "Space")),
]


def keys_by_command(window):
    return {
        command.text: action.shortcut().toString()
        for command, action in window.commands.table
        if command.keys
    }


def test_the_window_stays_small_to_learn(window):
    assert len(window.commands.table) <= 50
    assert len(keys_by_command(window)) <= 30
    assert window.tabs.bar.count() <= 5


def test_keys_and_menu_letters_are_unique_and_help_lists_the_keys(window):
    commands = keys_by_command(window)
    keys = Counter(commands.values())
    assert [key for key, count in keys.items() if count > 1 or not key] == []
    for menu in (window.menuBar(), *window.commands.menus.values()):
        letters = Counter(re.findall(r"&(\w)", " ".join(action.text() for action in menu.actions()).lower()))
        assert [(menu.actions()[0].text(), letter) for letter, count in letters.items() if count > 1] == []
    window.commands.find("Keys").trigger()
    tree = window.findChild(KeysDialog).tree
    assert tree.topLevelItemCount() == len(commands)


def test_no_key_is_the_systems_and_only_the_guide_needs_a_function_key(window):
    commands = keys_by_command(window)
    taken = {QKeySequence(key).toString() for key in TAKEN} - (
        {"Ctrl+M"} if sys.platform == "darwin" else set()
    )
    assert [text for text, keys in commands.items() if keys in taken] == []
    assert [text for text, keys in commands.items() if re.search(r"F\d", keys)] == ["Guide"]


def test_on_macos_the_usual_key_minimises_the_window(context, qtbot, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("fmgui.ui.main_window.sys", type("sys", (), {"platform": "darwin"}))
        window = MainWindow(context)
    qtbot.addWidget(window)
    with qtbot.waitActive(window):
        window.show()
    assert keys_by_command(window)["Minimise"] == "Ctrl+M"


def test_only_about_settings_and_quit_move_to_the_application_menu(window):
    role = QAction.MenuRole
    roles = {
        action.text().replace("&", ""): action.menuRole()
        for menu in window.commands.menus.values()
        for action in menu.actions()
        if action.text() and action.menuRole() is not role.NoRole
    }
    assert roles == {"About fmgui": role.AboutRole, "Settings…": role.PreferencesRole, "Quit": role.QuitRole}


def test_a_hint_names_its_keys_as_the_system_does(monkeypatch):
    class MacKeys(QKeySequence):
        def toString(self, form):
            assert form is QKeySequence.SequenceFormat.NativeText
            return super().toString().replace("Ctrl+", "⌘").replace("Shift+", "⇧")

    monkeypatch.setattr("fmgui.ui.text.QKeySequence", MacKeys)
    assert native_keys("Ctrl+Shift+Z redoes; stop (Ctrl+.) or press Ctrl+Return.") == (
        "⌘⇧Z redoes; stop (⌘.) or press ⌘Return."
    )


def test_one_command_runs_the_case_again_whether_it_has_a_file_or_not(qtbot, window, tmp_path):
    path = write_record(tmp_path / "case.json")
    state = open_case(qtbot, window, path)
    with qtbot.waitSignals([state.case_changed, state.finished], timeout=30_000):
        press(window, "Ctrl+R")
    window.files.take(mime_text(path.read_text().replace("T-1", "T-pasted")))
    wait(qtbot, lambda: state.result and state.case.location is None)
    with qtbot.waitSignal(state.finished, timeout=30_000):
        press(window, "Ctrl+R")


def mime_text(text):
    data = QMimeData()
    data.setText(text)
    return data


def test_the_manuals_table_has_every_key_of_the_menus(window):
    cells = re.findall(r"(?m)^\|[^|]*\| ([^|]*) \|", (DOCS / "keys.md").read_text(encoding="utf-8"))
    assert set(keys_by_command(window).values()) <= {key for cell in cells for key in cell.split(", ")}
