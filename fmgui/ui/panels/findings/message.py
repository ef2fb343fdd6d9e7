"""Paints an entry's message wrapped, with the code that it quotes set as code."""

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QTextLayout
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from fmgui.reports.text import code_spans
from fmgui.ui.theme import GAP, TIGHT, Theme
from fmgui.ui.widgets.index import Index


class MessagePainter(QStyledItemDelegate):
    def __init__(self, view: QTreeView, theme: Theme) -> None:
        super().__init__(view)
        self._view, self._theme = view, theme

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""  # the style paints the ground only

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, round(self._layout(index).boundingRect().height()) + 2 * TIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        painter.setPen(option.palette.text().color())
        self._layout(index).draw(painter, QPointF(option.rect.topLeft()) + QPointF(TIGHT, TIGHT))

    def _layout(self, index: Index) -> QTextLayout:
        spans = code_spans(index.data())
        code = self._theme.quoted_code()
        quoted, start = [], 0
        for place, span in enumerate(spans):
            length = len(span.encode("utf-16-le", "replace")) // 2  # as Qt counts
            if place % 2:
                quoted.append(styled := QTextLayout.FormatRange())
                styled.start, styled.length, styled.format = start, length, code
            start += length
        layout = QTextLayout("".join(spans), self._view.font())
        layout.setFormats(quoted)
        layout.beginLayout()
        top = 0.0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(self._view.columnWidth(index.column()) - GAP)
            line.setPosition(QPointF(0, top))
            top += line.height()
        layout.endLayout()
        return layout
