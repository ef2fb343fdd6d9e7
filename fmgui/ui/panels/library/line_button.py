"""A button that fits a narrow panel whatever its text."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QStyle, QStyleOptionToolButton, QStylePainter, QToolButton

from fmgui.ui.text import as_markup
from fmgui.ui.theme import TIGHT


class LineButton(QToolButton):
    """A line of plain text that can be pressed: flat, flush left, and cut short to fit."""

    def __init__(self, name: str, hint: str, *, sign: str = "›") -> None:
        super().__init__()
        self._sign = sign
        self.setAutoRaise(True)
        self.setAccessibleName(name)
        self.setToolTip(as_markup(hint))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def say(self, text: str) -> None:
        """With no text it is hidden."""
        self.setAccessibleDescription(text)
        self.setVisible(bool(text))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + TIGHT + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionToolButton()
        self.initStyleOption(option)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ToolButton, option)
            box, metrics = self.rect().adjusted(TIGHT, 0, -TIGHT, 0), self.fontMetrics()
            palette = self.palette()
            painter.setPen((palette.buttonText() if self.isEnabled() else palette.placeholderText()).color())
            room = box.width() - metrics.horizontalAdvance(f" {self._sign}")
            text = metrics.elidedText(self.accessibleDescription(), Qt.TextElideMode.ElideRight, room)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
            if self.isEnabled():
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, self._sign)
