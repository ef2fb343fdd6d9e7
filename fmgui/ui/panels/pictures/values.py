"""A fixture's input and answers as a tree, for data that has no picture."""

from collections.abc import Iterator, Mapping
from itertools import islice

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QTreeWidgetItemIterator,
)

from fmgui.compare.contrast import preview
from fmgui.model.fixture import Part
from fmgui.model.values import Value, show
from fmgui.ui.plots.figure import Figure, StageCard
from fmgui.ui.text import as_markup
from fmgui.ui.theme import LIGHT, Colours, code_font
from fmgui.ui.widgets import Index
from fmgui.ui.widgets.marked_text import paint_marked

_PAGE = 200  # members that are listed at a time
_LINE, _LONGEST_TIP = 60, 2000
_WIDEST_NAME = 220
_CONTAINERS = (list, tuple, dict, set, frozenset)


class _Node(QTreeWidgetItem):
    """A value, whose members from `start` on are listed when it is first opened."""

    def __init__(self, path: Part, value: Value, wrong: Mapping[Part, str], start: int = 0) -> None:
        """`path` is the name at the top of the tree, then subscripts. `wrong` says what is wrong at which."""
        super().__init__()
        self.path, self.value, self.wrong, self.start = path, value, wrong, start
        self.filled = not (isinstance(value, _CONTAINERS) and value)
        if not self.filled:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)

    @property
    def holds_wrong(self) -> bool:
        return any(path[: len(self.path)] == self.path and path != self.path for path in self.wrong)


class _AnswerPainter(QStyledItemDelegate):
    """Paints the `MarkedText` of an item that has one."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.data(Qt.ItemDataRole.UserRole):
            option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if marked := index.data(Qt.ItemDataRole.UserRole):
            painter.setFont(index.data(Qt.ItemDataRole.FontRole))
            ink = index.data(Qt.ItemDataRole.ForegroundRole).color()
            paint_marked(painter, QRectF(option.rect.adjusted(3, 0, -3, 0)), marked, ink)


class ValueTree(QTreeWidget):
    """Opens lazily. A long answer starts opened at its wrong elements."""

    def __init__(self) -> None:
        super().__init__()
        self._colours = LIGHT
        self._font = code_font()
        self._shown_call: object = None
        self._reopen: set[tuple[Part, int]] = set()
        self.setAccessibleName("Values of the selected fixture")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setItemDelegateForColumn(1, _AnswerPainter(self))
        self.setUniformRowHeights(True)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.itemExpanded.connect(self._list_members)

    def show_figure(self, figure: Figure, colours: Colours) -> None:
        """What the user opened stays open where the same input is shown again."""
        fixture, call = figure.fixture, figure.fixture.row.call
        same, scroll = call is self._shown_call, self.verticalScrollBar().value()
        self._reopen = (
            {(node.path, node.start) for node in self._nodes() if node.isExpanded()} if same else set()
        )
        self._colours, self._shown_call = colours, call
        self.clear()
        # The summary above has the input and the expected value, but no names, and no room for a long one.
        values = list(figure.arguments)
        if len(values) < 2 and len(preview(values)) <= _LINE:
            values = []
        versus, has_value = fixture.versus()
        if has_value and len(preview(fixture.row.expected)) > _LINE:
            values.append((versus, fixture.row.expected))
        for name, value in values:
            self._add_top(self._node((name,), name, value, {}), opened=False)
        for card in figure.cards:
            self._add_answer(card)
        self._size_names()
        self.verticalScrollBar().setValue(scroll if same else 0)

    def _add_answer(self, card: StageCard) -> None:
        check, colours = card.check, self._colours
        wrong = {(card.title, *mismatch.path): mismatch.message for mismatch in card.wrong}
        node = self._node((card.title,), card.heading, check and check.actual, wrong)
        node.setText(1, card.answer.text)
        node.setData(1, Qt.ItemDataRole.UserRole, card.answer)
        node.setForeground(0, QColor(colours.of(card.outcome) if card.outcome else colours.text))
        for column in (0, 1):
            node.setBackground(column, QColor(colours.ground_of(card.outcome)))
        self._add_top(node, opened=node.holds_wrong and len(card.answer.text) > _LINE)
        for note in card.notes:
            self.addTopLevelItem(self._remark("".join(span.text for span in note)))

    def _add_top(self, node: _Node, *, opened: bool) -> None:
        self.addTopLevelItem(node)
        node.setExpanded(opened or (node.path, 0) in self._reopen)

    def _nodes(self) -> Iterator[_Node]:
        items = QTreeWidgetItemIterator(self)
        while item := items.value():
            if isinstance(item, _Node):
                yield item
            items += 1

    def _remark(self, text: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(["", text[:_LONGEST_TIP]])
        item.setToolTip(1, as_markup(text[:_LONGEST_TIP]))
        item.setFont(1, self._font)
        item.setForeground(1, QColor(self._colours.muted))
        return item

    def _node(self, path: Part, name: str, value: Value, wrong: Mapping[Part, str]) -> _Node:
        node, text = _Node(path, value, wrong), preview(value, 600)
        is_wrong = len(path) > 1 and (path in wrong or node.holds_wrong)
        node.setText(0, f"✗ {name}" if is_wrong else name)
        node.setText(1, text)
        node.setFont(1, self._font)
        node.setToolTip(0, as_markup(name))
        node.setToolTip(1, as_markup(wrong.get(path) or f"{type(value).__name__}: {text}"))
        node.setForeground(0, QColor(self._colours.bad if is_wrong else self._colours.muted))
        node.setForeground(1, QColor(self._colours.bad if is_wrong else self._colours.text))
        return node

    def _list_members(self, item: QTreeWidgetItem) -> None:
        if not isinstance(item, _Node) or item.filled:
            return
        item.filled = True
        value, end = item.value, item.start + _PAGE
        unordered = isinstance(value, set | frozenset)
        pairs = (
            value.items()
            if isinstance(value, dict)
            else enumerate(sorted(value, key=show) if unordered else value)
        )
        for key, member in islice(pairs, item.start, end):
            child = self._node(
                (*item.path, key), "•" if unordered else f"[{show(key, 40)}]", member, item.wrong
            )
            item.addChild(child)
            child.setExpanded(child.holds_wrong or (child.path, 0) in self._reopen)
        if end < len(value):
            rest = _Node(item.path, value, item.wrong, end)
            rest.setText(0, f"{len(value) - end:,} more")
            item.addChild(rest)
            rest.setExpanded((item.path, end) in self._reopen)
        self._size_names()

    def _size_names(self) -> None:
        self.setColumnWidth(0, min(_WIDEST_NAME, self.sizeHintForColumn(0) + 12))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if item and event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(
                show(item.value, 10**8) if isinstance(item, _Node) else item.text(1)
            )
        else:
            super().keyPressEvent(event)
