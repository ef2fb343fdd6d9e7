"""Above the table: the search field, and the filters with the number of cases that each would leave."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from fmgui.catalog.query import ERROR_OR_WARNING, MY_QUEUE, NOT_AUDITED, CaseFilter, Verified
from fmgui.folders import RESOURCES
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.text import one_line
from fmgui.ui.theme import TIGHT
from fmgui.ui.widgets.layouts import bar, button

FILTERS = {
    "All": CaseFilter(),
    "Need me": MY_QUEUE,
    "Do not reproduce": CaseFilter(verified=Verified.FAILS),
    "With findings": CaseFilter(finding=ERROR_OR_WARNING),
    "Not audited": CaseFilter(finding=NOT_AUDITED),
}
_LONGEST_CAPTION = 30


class SearchField(QLineEdit):
    """A line edit that Esc or its button clears, and Down leaves."""

    left = Signal()  # downwards, for the table

    def __init__(self) -> None:
        super().__init__()
        # Qt's own clear button searches the icon themes, which is a twentieth of the whole launch.
        icon = QIcon(str(RESOURCES / "clear.svg"))
        clear = self.addAction(icon, QLineEdit.ActionPosition.TrailingPosition)
        clear.setText("Clear the search")
        clear.setVisible(False)
        clear.triggered.connect(self.clear)
        self.textChanged.connect(lambda text: clear.setVisible(bool(text)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text():
            self.clear()
        elif event.key() == Qt.Key.Key_Down:
            self.left.emit()
        else:
            super().keyPressEvent(event)


class SearchBar(QWidget):
    """The search field, a button for each of FILTERS, and one that clears a filter from a case's menu."""

    def __init__(self, cases: LibraryController) -> None:
        super().__init__()
        self._cases = cases
        self.field = SearchField()
        self.field.setAccessibleName("Search cases")
        self.field.setPlaceholderText("Search id, title, contract and cause")
        self.field.setMaxLength(300)
        self.filters = {name: button(name, partial(self._filter_by, only)) for name, only in FILTERS.items()}
        self.other_filter = button("Clear the filter", partial(self._filter_by, CaseFilter()))
        buttons = [*self.filters.values(), self.other_filter]
        for each in buttons:
            each.setCheckable(True)
            each.setAutoRaise(True)
        layout = bar(self.field, *buttons, grow=self.field)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(TIGHT)
        self.setLayout(layout)
        self.field.textChanged.connect(self._search)
        cases.query_changed.connect(self._refresh)
        cases.listed.connect(self._refresh)
        self._refresh()

    def begin(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def begin_with(self, text: str) -> None:
        self.field.setFocus()
        self.field.setText(text)

    def _search(self, text: str) -> None:
        if text != self._cases.query.text:
            self._cases.set_query(replace(self._cases.query, text=text))

    def _filter_by(self, only: CaseFilter) -> None:
        self._cases.set_query(replace(self._cases.query, only=only))

    def _refresh(self) -> None:
        query, listing = self._cases.query, self._cases.listing
        if query.text != self.field.text():
            self.field.setText(query.text)
        for name, only in FILTERS.items():
            count, chosen = listing.count(only), only == query.only
            self.filters[name].setText(f"{name}  {count:,}")
            self.filters[name].setChecked(chosen)
            self.filters[name].setEnabled(chosen or count > 0)
        caption = one_line(_caption(query.only))[:_LONGEST_CAPTION].replace("&", "&&")
        self.other_filter.setText(f"{caption}  ✕")
        self.other_filter.setChecked(True)
        self.other_filter.setVisible(query.only not in FILTERS.values())


def _caption(only: CaseFilter) -> str:
    if only.siblings_of:
        return f"Siblings of {only.siblings_of.id}"
    return only.category or only.finding or ""
