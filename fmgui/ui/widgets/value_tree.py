"""Any values as a tree that opens lazily, with the wrong elements marked and opened."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTreeWidget, QTreeWidgetItem, QTreeWidgetItemIterator

from fmgui.model.fixture import Part
from fmgui.model.values import Value, show
from fmgui.ui.colours import Colours
from fmgui.ui.text import as_markup
from fmgui.ui.theme import code_font

_PAGE = 200
_LONGEST, _LONGEST_TIP = 300, 2000
_WIDEST_NAME = 220
_CONTAINERS = (list, tuple, dict, set, frozenset)


@dataclass(frozen=True)
class Entry:
    """A row at the top of the tree."""

    name: str
    value: Value = None
    text: str = ""  # shown in place of a value
    ink: str = ""
    ground: str = ""
    wrong: Mapping[Part, str] = field(default_factory=dict)  # subscripts, and what is wrong there
    remarks: Sequence[tuple[str, str]] = ()


class _Node(QTreeWidgetItem):
    def __init__(self, entry: Entry, path: Part, value: Value, start: int = 0) -> None:
        super().__init__()
        self.entry, self.path, self.value, self.start = entry, path, value, start
        self.filled = False


class ValueTree(QTreeWidget):
    def __init__(self, colours: Colours) -> None:
        super().__init__()
        self._colours = colours
        self._font = code_font()
        self._first: Sequence[Entry] = ()
        self._reopen: set[tuple[str, Part, int]] = set()
        self.setAccessibleName("Values of the selected fixture")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.itemExpanded.connect(self._opened)

    def show_entries(self, entries: Sequence[Entry], colours: Colours) -> None:
        """What the user opened stays open where the same values are shown again."""
        self._colours, scroll = colours, self.verticalScrollBar().value()
        kept = {(it.entry.name, it.path, it.start) for it in self._nodes() if it.isExpanded()}
        same = bool(entries and self._first) and entries[0].value is self._first[0].value
        self._reopen, self._first = kept if same else set(), entries[:1]
        self.clear()
        for entry in entries:
            node = self._node(entry, (), entry.name, None if entry.text else entry.value)
            self.addTopLevelItem(node)
            self._style_top(node, entry)
            for name, text in entry.remarks:
                node.addChild(self._remark(name, text))
            if entry.remarks:
                node.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            # What fits on its line is read best there.
            long = len(node.text(1)) > 56 and not entry.ground
            node.setExpanded(bool(entry.remarks or long or (entry.name, (), 0) in self._reopen))
        self._size_names()
        self.verticalScrollBar().setValue(scroll if same else 0)

    def _nodes(self) -> Iterator[_Node]:
        items = QTreeWidgetItemIterator(self)
        while item := items.value():
            if isinstance(item, _Node):
                yield item
            items += 1

    def _style_top(self, node: _Node, entry: Entry) -> None:
        bold = node.font(0)
        bold.setBold(bool(entry.ground))
        node.setFont(0, bold)
        node.setForeground(0, QColor(entry.ink or self._colours.muted))
        node.setForeground(1, QColor(self._colours.text))
        if entry.text:
            node.setText(1, entry.text)
            node.setToolTip(1, as_markup(entry.text))
            node.setFont(1, self.font())
        for column in (0, 1) if entry.ground else ():
            node.setBackground(column, QColor(entry.ground))

    def _remark(self, name: str, text: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem([name, text[:_LONGEST]])
        item.setForeground(0, QColor(self._colours.muted))
        item.setToolTip(1, as_markup(text[:_LONGEST_TIP]))
        return item

    def _node(self, entry: Entry, path: Part, name: str, value: Value) -> _Node:
        node = _Node(entry, path, value)
        text = show(value, _LONGEST_TIP)
        wrong = bool(path) and any(place[: len(path)] == path for place in entry.wrong)
        node.setText(0, f"✗ {name}" if wrong else name)
        node.setText(1, text[:_LONGEST])
        node.setFont(1, self._font)
        node.setToolTip(0, as_markup(name))
        node.setToolTip(1, as_markup(entry.wrong.get(path) or f"{type(value).__name__}: {text}"))
        node.setForeground(0, QColor(self._colours.bad if wrong else self._colours.muted))
        if wrong:
            node.setForeground(1, QColor(self._colours.bad))
        if isinstance(value, _CONTAINERS) and value:
            node.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        return node

    def _opened(self, item: QTreeWidgetItem) -> None:
        if not isinstance(item, _Node) or item.filled or not isinstance(item.value, _CONTAINERS):
            return
        item.filled = True
        value, end = item.value, item.start + _PAGE
        unordered = isinstance(value, set | frozenset)
        pairs = (
            value.items()
            if isinstance(value, dict)
            else enumerate(sorted(value, key=show) if unordered else value)
        )
        key: Hashable
        for key, member in islice(pairs, item.start, end):
            path = (*item.path, key)
            child = self._node(item.entry, path, "•" if unordered else f"[{show(key, 40)}]", member)
            item.addChild(child)
            holds_wrong = any(place[: len(path)] == path and place != path for place in item.entry.wrong)
            child.setExpanded(holds_wrong or (item.entry.name, path, 0) in self._reopen)
        if end < len(value):
            rest = _Node(item.entry, item.path, value, end)
            rest.setText(0, f"{len(value) - end:,} more")
            rest.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            item.addChild(rest)
            rest.setExpanded((item.entry.name, item.path, end) in self._reopen)
        self._size_names()

    def _size_names(self) -> None:
        self.setColumnWidth(0, min(_WIDEST_NAME, self.sizeHintForColumn(0) + 12))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if item and event.matches(QKeySequence.StandardKey.Copy):
            whole = show(item.value, 10**8) if isinstance(item, _Node) and not item.entry.text else None
            QApplication.clipboard().setText(whole or item.text(1))
        else:
            super().keyPressEvent(event)
