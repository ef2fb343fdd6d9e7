"""A list of wrapped messages, which keeps its selection while it is filled in."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QTextLayout
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeView,
    QTreeWidget,
    QTreeWidgetItem,
)

from fmgui.model.findings import Finding, Witness
from fmgui.model.prose import code_spans
from fmgui.ui.theme import GAP, TIGHT, Theme
from fmgui.ui.widgets import Index

_LONGEST = 240


@dataclass(frozen=True)
class ListedMessage:
    """One row of the list, with what to show when it is selected."""

    mark: str  # a symbol and a word or two
    ink: str  # names one of the theme's colours
    summary: str
    heading: str
    text: str
    witness: Witness | None = None
    aside: str = ""  # a few words at the end of the line
    children: tuple["ListedMessage", ...] = ()
    finding: Finding | None = None  # that the row is of, or is grouped under


class _MessageItem(QTreeWidgetItem):
    def __init__(self, message: ListedMessage, theme: Theme) -> None:
        super().__init__([message.mark, _brief(message.summary), message.aside])
        self.message = message
        self.setTextAlignment(0, Qt.AlignmentFlag.AlignTop)
        self.setTextAlignment(2, Qt.AlignmentFlag.AlignTop)
        self.setForeground(0, QColor(getattr(theme.colours, message.ink)))
        self.setForeground(2, QColor(theme.colours.muted))
        self.addChildren([_MessageItem(child, theme) for child in message.children])


class MessageList(QTreeWidget):
    """Shows ListedMessages, with their children folded beneath them."""

    picked = Signal()  # by a click or a key, and never by filling the list

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setAccessibleName("Audit results")
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.setItemDelegateForColumn(1, _MessageDelegate(self, theme))
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setAllColumnsShowFocus(True)
        self.setIndentation(14)
        self.setMinimumSize(120, 40)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setProperty("role", "messages")
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.header().sectionResized.connect(self._wrap_again)
        self.itemSelectionChanged.connect(self.picked)
        self.itemClicked.connect(self._pick)
        self.itemActivated.connect(self._pick)

    @property
    def message(self) -> ListedMessage | None:
        item = self.currentItem()
        return item.message if isinstance(item, _MessageItem) else None

    def fill(self, messages: Sequence[ListedMessage]) -> None:
        chosen = self.message if self.selectedItems() else None
        with QSignalBlocker(self):
            self.clear()
            tops = [_MessageItem(message, self._theme) for message in messages]
            self.addTopLevelItems(tops)
            items = [*tops, *(top.child(row) for top in tops for row in range(top.childCount()))]
            again = (item for item in items if isinstance(item, _MessageItem) and item.message == chosen)
            if item := next(again, None):
                self.setCurrentItem(item)
            elif tops:
                self.setCurrentItem(tops[0], 0, self.selectionModel().SelectionFlag.NoUpdate)

    def _wrap_again(self) -> None:
        self.scheduleDelayedItemsLayout()

    def _pick(self, item: QTreeWidgetItem) -> None:
        if item.isSelected():
            self.picked.emit()
        else:
            item.setSelected(True)


def _brief(text: str) -> str:
    if len(text) > _LONGEST:
        is_in_code = text.count("`", 0, _LONGEST) % 2
        text = text[:_LONGEST] + ("…`" if is_in_code else "…")
    return " ".join(text.split())


class _MessageDelegate(QStyledItemDelegate):
    """Paints a message wrapped, with the code that it quotes set as code."""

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
        for number, span in enumerate(spans):
            length = len(span.encode("utf-16-le", "renumber")) // 2  # as Qt counts
            if number % 2:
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
