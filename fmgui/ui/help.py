"""The Help menu."""

from PySide6.QtGui import QAction, QTextCursor
from PySide6.QtWidgets import QMainWindow

from fmgui import __version__
from fmgui.folders import home
from fmgui.log import log_path
from fmgui.ui.actions import Command, KeysDialog
from fmgui.ui.panels.guide import GuideDialog
from fmgui.ui.text import message_box
from fmgui.ui.widgets.document import TextDialog


def help_commands(window: QMainWindow) -> list[Command]:
    return [
        Command("Help", "Guide", lambda: _show_guide(window), "F1"),
        Command("Help", "Keys", lambda: KeysDialog(window, window.menuBar()).open()),
        Command("Help", "Show the log", lambda: _show_log(window), section=9),
        Command("Help", "About fmgui", lambda: _about(window), section=9, role=QAction.MenuRole.AboutRole),
    ]


def _show_guide(window: QMainWindow) -> None:
    guide = window.findChild(GuideDialog) or GuideDialog(window)
    guide.show()
    guide.raise_()
    guide.activateWindow()


def _show_log(window: QMainWindow) -> None:
    try:
        text = log_path().read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        text = f"It cannot be read: {error.strerror}."
    dialog = TextDialog(window, "Log", f"Attach {log_path()} to a bug report.", text)
    dialog.open()
    dialog.text.moveCursor(QTextCursor.MoveOperation.End)


def _about(window: QMainWindow) -> None:
    text = f"fmgui {__version__}, an inspector for Failure Map cases.\n\nYour work is kept in {home()}"
    message_box(window, "About fmgui", text).open()
