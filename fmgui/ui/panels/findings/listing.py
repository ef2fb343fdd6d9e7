"""The list of entries, which keeps its place while the audit fills it in."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from fmgui.ui.panels.findings.entries import Entry
from fmgui.ui.panels.findings.message import MessagePainter
from fmgui.ui.theme import Theme

_LONGEST = 240


class _Item(QTreeWidgetItem):
    def __init__(self, entry: Entry, theme: Theme) -> None:
        super().__init__([entry.mark, _brief(entry.summary), entry.aside])
        self.entry = entry
        self.setTextAlignment(0, Qt.AlignmentFlag.AlignTop)
        self.setTextAlignment(2, Qt.AlignmentFlag.AlignTop)
        self.setForeground(0, QColor(getattr(theme.colours, entry.ink)))
        self.setForeground(2, QColor(theme.colours.muted))
        self.addChildren([_Item(child, theme) for child in entry.children])


class EntryList(QTreeWidget):
    picked = Signal()  # by a click or a key, and never by filling the list

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setAccessibleName("Audit results")
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.setItemDelegateForColumn(1, MessagePainter(self, theme))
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
    def entry(self) -> Entry | None:
        item = self.currentItem()
        return item.entry if isinstance(item, _Item) else None

    def fill(self, entries: Sequence[Entry]) -> None:
        chosen = self.entry if self.selectedItems() else None
        with QSignalBlocker(self):
            self.clear()
            tops = [_Item(entry, self._theme) for entry in entries]
            self.addTopLevelItems(tops)
            items = [*tops, *(top.child(row) for top in tops for row in range(top.childCount()))]
            again = (item for item in items if isinstance(item, _Item) and _continues(item.entry, chosen))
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
    return " ".join(text[:_LONGEST].split()) + "…" * (len(text) > _LONGEST)


def _continues(entry: Entry, earlier: Entry | None) -> bool:
    """A finding's message may grow as the audit learns more."""
    return earlier is not None and entry.summary.startswith(earlier.summary)
