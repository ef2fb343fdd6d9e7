"""A few words that report something, and show it when they are clicked."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from fmgui.ui.text import as_markup, set_role

_NARROWEST = 40  # pixels: it gives way, rather than widening the window


class Badge(QToolButton):
    """Hidden while it has nothing to say. The roles are a label's: muted, good, bad, warn and local."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("badge", True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(_NARROWEST)
        self.hide()

    def say(self, text: str, role: str = "muted", tip: str = "") -> None:
        self.setText(text.replace("&", "&&"))
        self.setAccessibleName(text)
        self.setToolTip(as_markup(tip))
        set_role(self, role)
        self.setVisible(bool(text))
