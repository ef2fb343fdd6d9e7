"""A list of wrapped messages, which keeps its selection while it is filled in."""

from collections.abc import Callable, Iterator, Sequence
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
    QWidget,
)

from fmgui.model.case import Stage
from fmgui.model.findings import Finding, Witness
from fmgui.model.prose import code_spans
from fmgui.ui.actions import Command
from fmgui.ui.theme import GAP, TIGHT, Theme
from fmgui.ui.widgets import Index
from fmgui.ui.widgets.layouts import bar, button, stack

_LONGEST = 700


@dataclass(frozen=True)
class ListedMessage:
    """One row of the list, with what it is about."""

    mark: str  # a symbol and a word or two
    ink: str  # names one of the theme's colours
    text: str  # it quotes code between backticks
    witness: Witness | None = None
    line: tuple[Stage, int] | None = None
    finding: Finding | None = None  # none for a row that is grouped under one
    children: tuple["ListedMessage", ...] = ()


class _MessageItem(QTreeWidgetItem):
    def __init__(self, message: ListedMessage, theme: Theme) -> None:
        super().__init__([message.mark, _brief(message.text)])
        self.message = message
        self.setTextAlignment(0, Qt.AlignmentFlag.AlignTop)
        self.setForeground(0, QColor(getattr(theme.colours, message.ink)))
        self.addChildren([_MessageItem(child, theme) for child in message.children])


class MessageList(QTreeWidget):
    """Shows ListedMessages, with their children folded beneath them, and buttons at the end of a row."""

    picked = Signal()  # by a click or a key, and never by filling the list

    def __init__(self, theme: Theme, commands_of: Callable[[ListedMessage], Sequence[Command]]) -> None:
        super().__init__()
        self._theme, self._commands_of = theme, commands_of
        self._shown: object = None
        self.setAccessibleName("Audit results")
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.setItemDelegateForColumn(1, _MessageDelegate(self, theme))
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setAllColumnsShowFocus(True)
        self.setExpandsOnDoubleClick(False)
        self.setIndentation(14)
        self.setMinimumSize(120, 40)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setProperty("role", "messages")
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(0)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.header().sectionResized.connect(self._wrap_again)
        self.itemSelectionChanged.connect(self.picked)
        self.itemClicked.connect(self._pick)

    @property
    def message(self) -> ListedMessage | None:
        item = self.currentItem()
        return item.message if isinstance(item, _MessageItem) else None

    def fill(self, messages: Sequence[ListedMessage]) -> None:
        """What is selected, unfolded and scrolled to stays so."""
        buttons = [[command.text for command in self._commands_of(message)] for message in messages]
        if self._shown == (shown := (list(messages), buttons, self._theme.colours)):
            return
        self._shown, scrolled = shown, self.verticalScrollBar().value()
        chosen = _subject(self.message) if self.message and self.selectedItems() else None
        unfolded = [_subject(item.message) for item in self._items() if item.isExpanded()]
        with QSignalBlocker(self):
            self.clear()
            self.addTopLevelItems([_MessageItem(message, self._theme) for message in messages])
            if first := self.topLevelItem(0):
                self.setCurrentItem(first, 0, self.selectionModel().SelectionFlag.NoUpdate)
            widths = [self._add_buttons(item) for item in self._items()]
            self.setColumnWidth(2, max(widths, default=0))
            for item in self._items():
                item.setExpanded(_subject(item.message) in unfolded)
                if _subject(item.message) == chosen:
                    self.setCurrentItem(item)
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _items(self, parent: QTreeWidgetItem | None = None) -> Iterator[_MessageItem]:
        parent = parent or self.invisibleRootItem()
        for item in map(parent.child, range(parent.childCount())):
            if isinstance(item, _MessageItem):
                yield item
                yield from self._items(item)

    def _add_buttons(self, item: _MessageItem) -> int:
        """Returns the width that they need."""
        if not (commands := self._commands_of(item.message)):
            return 0
        row = QWidget()
        row.setLayout(
            stack(bar(None, *(button(command.text, command.perform) for command in commands)), None)
        )
        self.setItemWidget(item, 2, row)
        return row.sizeHint().width()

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
    return "\u2028".join(" ".join(line.split()) for line in text.split("\n"))


def _subject(message: ListedMessage) -> str:
    """The same after a finding is answered or dismissed."""
    return message.text.partition("\n")[0]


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
