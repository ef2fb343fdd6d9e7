"""The list of a case's draft notes, sign-offs and their notes."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from fmgui.model.notes import Note
from fmgui.model.review import HistoryEntry, Review, ReviewState, Standing
from fmgui.ui.theme import GAP, TIGHT, WIDE, Theme


@dataclass(frozen=True)
class HistoryItem:
    """An entry of the history, a note of a sign-off, or (with no entry) a draft."""

    entry: HistoryEntry | None = None
    note: Note | None = None
    index: int = 0  # of the note, among its sign-off's

    @property
    def review(self) -> Review | None:
        return self.entry if isinstance(self.entry, Review) else None


class HistoryList(QTreeWidget):
    """Drafts first, and then the history, newest first, with their notes below them."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._items: list[HistoryItem] = []
        self.setAccessibleName("Sign-offs and notes")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setIndentation(WIDE)
        self.setViewportMargins(TIGHT, 0, TIGHT, 0)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

    @property
    def item(self) -> HistoryItem | None:
        item = self.currentItem()
        return self._items[item.data(0, Qt.ItemDataRole.UserRole)] if item else None

    @property
    def draft(self) -> Note | None:
        return self.item.note if self.item and not self.item.entry else None

    def fill(self, standing: Standing, drafts: Sequence[Note]) -> None:
        """What was selected stays so."""
        before = self.item
        self.blockSignals(True)
        self.clear()
        self._items = []
        items = [
            self._add(self, HistoryItem(note=note), _note_line(note), "draft", "local") for note in drafts
        ]
        for entry in reversed(standing.history):
            status = standing.status_of(entry)
            text = f"{entry.symbol} {entry.caption} by {entry.reviewer}"
            aside, ink = ("", entry.tone) if status == "current" else (status, "muted")
            items.append(parent := self._add(self, HistoryItem(entry), text, aside, ink))
            for discussion in standing.discussions_of(entry) if isinstance(entry, Review) else ():
                aside, ink = ("done", "muted") if discussion.is_done else ("open", "text")
                note = HistoryItem(entry, discussion.note, discussion.index)
                items.append(self._add(parent, note, _note_line(discussion.note), aside, ink))
        self.expandAll()
        if items:
            # A stale case opens on its last sign-off, which shows what changed.
            first = len(drafts) if standing.state is ReviewState.STALE else 0
            self.setCurrentItem(items[self._items.index(before) if before in self._items else first])
        self.blockSignals(False)

    def _add(
        self, parent: QTreeWidget | QTreeWidgetItem, entry: HistoryItem, text: str, aside: str, ink: str
    ) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, [" ".join(text[:300].split()), aside])
        item.setData(0, Qt.ItemDataRole.UserRole, len(self._items))
        item.setForeground(0, QColor(getattr(self._theme.colours, ink)))
        item.setForeground(1, QColor(self._theme.colours.muted))
        item.setSizeHint(0, QSize(0, self.fontMetrics().height() + GAP))
        item.setFirstColumnSpanned(not aside)
        self._items.append(entry)
        return item


def _note_line(note: Note) -> str:
    return f"{note.anchor or 'Note'}: {note.text}"
