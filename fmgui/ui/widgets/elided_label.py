"""A plain-text label that gives way, rather than widening the window."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from fmgui.ui.text import as_markup, set_role

_LONGEST = 1000


class ElidedLabel(QLabel):
    """Ends in an ellipsis where it is short of room, and has its whole text as its tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def say(self, text: str, role: str | None = None, tip: str = "") -> None:
        self.setText(" ".join(text[:_LONGEST].split("\n")))
        self.setToolTip(as_markup(tip or text[:_LONGEST]))
        if role is not None:
            set_role(self, role)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(box, self.alignment(), text)


def in_lines(text: str, metrics: QFontMetrics, width: int, most: int) -> list[str]:
    """`text` parted at the last spaces that fit in `width`. The last of `most` lines takes all the rest."""
    fitting = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    end = 0 if fitting == text or most <= 1 else text.rfind(" ", 0, len(fitting))
    return [text[:end], *in_lines(text[end + 1 :], metrics, width, most - 1)] if end > 0 else [text]
