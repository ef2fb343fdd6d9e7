"""What the window expects of a panel."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from fmgui.ui.actions import Command
from fmgui.ui.context import Context


class Panel(QWidget):
    # Changes of the shared state refresh the menus anyway; this is for the panel's own.
    commands_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.state = context.state
        # For a panel in a tab: small controls, shown in the tab bar while it is in front.
        self.tools = QWidget(self)
        self.tools.hide()

    def commands(self) -> list[Command]:
        return []

    def save_work(self) -> None:
        """Write unsaved work now: the window is closing, or has met an unexpected error."""

    def shut_down(self) -> None:
        """Release files and processes. Background jobs have already ended."""
