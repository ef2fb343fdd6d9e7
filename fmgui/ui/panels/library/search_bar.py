"""The search field, and the commands that filter, group and sort the library."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QIcon, QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QToolButton, QWidget

from fmgui.catalog.query import NOT_AUDITED, CaseFilter, Grouping, Order, Verified
from fmgui.folders import RESOURCES
from fmgui.model.findings import Severity
from fmgui.model.review import ReviewState
from fmgui.ui.actions import Command
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.panels.library.footer import LineButton
from fmgui.ui.panels.library.rows import group_title
from fmgui.ui.text import one_line
from fmgui.ui.theme import GAP, TIGHT

FILTER_MENU, GROUP_MENU, SORT_MENU = "View/Filter cases", "View/Group cases", "View/Sort cases"
SECTION = 7

# For each field of a CaseFilter that the menus offer, its values and their captions.
_FILTERS: dict[str, dict[Any, str]] = {
    "needs_me": {True: "My queue"},
    "verified": {each: each.value for each in Verified},
    "finding": {Severity.ERROR: "With errors", Severity.WARNING: "With warnings", NOT_AUDITED: "Not audited"},
    "review": {each: each.caption for each in ReviewState},
    "withheld": {True: "Repair withheld", False: "Repair not withheld"},
    "conflicting": {True: "Ids with two contents"},
}
_SUBMENUS = {"verified": "Result", "finding": "Finding", "review": "Review"}


class SearchField(QLineEdit):
    """A line edit that Esc or its button clears, and Down leaves."""

    left = Signal()  # downwards, for the list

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
    """The search field, the Filter button, and a line that names the filters in force."""

    def __init__(self, cases: LibraryController) -> None:
        super().__init__()
        self._cases = cases
        self._commands: list[tuple[Command, QAction]] = []
        self.field = SearchField()
        self.field.setAccessibleName("Search cases")
        self.field.setPlaceholderText("Search cases")
        self.field.setToolTip("Finds words in the id, title, contract and root cause")
        self.field.setMaxLength(300)
        self.options = QToolButton()
        self.options.setAccessibleName("Filter, group and sort")
        self.options.setToolTip("Filter, group and sort the cases")
        self.options.setText("Filter ▾")
        self.options.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.options.setMenu(self._menu())
        self.in_force = LineButton("Clear the filters", "Clear the filters", sign="✕")

        layout = QGridLayout(self)
        layout.setContentsMargins(GAP, GAP, GAP, GAP)
        layout.setSpacing(TIGHT)
        layout.addWidget(self.field, 0, 0)
        layout.addWidget(self.options, 0, 1)
        layout.addWidget(self.in_force, 1, 0, 1, 2)

        self.field.textChanged.connect(self._search)
        self.in_force.clicked.connect(self._clear_filters)
        cases.query_changed.connect(self._show_query)
        self._show_query()

    def commands(self) -> list[Command]:
        """The Filter button's items, for the menu bar too."""
        return [command for command, _ in self._commands]

    def begin(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def begin_with(self, text: str) -> None:
        self.field.setFocus()
        self.field.setText(text)

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        for title, path, field, values in (
            ("Group", GROUP_MENU, "grouping", list(Grouping)),
            ("Sort", SORT_MENU, "order", list(Order)),
        ):
            submenu = menu.addMenu(title)
            for each in values:
                arrange, chosen = partial(self._change, field, each), partial(self._is_changed, field, each)
                self._add(submenu, Command(path, each.value, arrange, checked=chosen, section=SECTION))
        menu.addSeparator()
        submenus = {}
        for field, captions in _FILTERS.items():
            submenus[field] = menu.addMenu(_SUBMENUS[field]) if field in _SUBMENUS else menu
            for value, text in captions.items():
                toggle, chosen = partial(self._toggle, field, value), partial(self._filters_by, field, value)
                self._add(
                    submenus[field], Command(FILTER_MENU, text, toggle, checked=chosen, section=SECTION)
                )
        self.finding_menu = submenus["finding"]
        self.finding_menu.addSeparator()
        self.finding_menu.aboutToShow.connect(self._offer_codes)
        return menu

    def _offer_codes(self) -> None:
        """Below the severities: each code that the open cases have, with how many have it."""
        for action in self.finding_menu.actions()[len(_FILTERS["finding"]) + 1 :]:
            self.finding_menu.removeAction(action)
            action.deleteLater()
        listing = self._cases.listing
        for code in sorted({code for marks in listing.tally for _, code in marks.findings or ()}):
            action = self.finding_menu.addAction(f"{code} ({listing.count(CaseFilter(finding=code)):,})")
            action.setCheckable(True)
            action.setChecked(self._filters_by("finding", code))
            action.triggered.connect(lambda _=False, code=code: self._toggle("finding", code))

    def _add(self, menu: QMenu, command: Command) -> None:
        action = menu.addAction(command.text)
        action.setCheckable(True)
        action.triggered.connect(self._perform)
        self._commands.append((command, action))

    def _change(self, field: str, value: Any) -> None:
        query = replace(self._cases.query, **{field: value})
        # In groups, the worst case of all might be far down the list.
        self._cases.set_query(replace(query, grouping=Grouping.NONE) if value is Order.WORST else query)

    def _is_changed(self, field: str, value: object) -> bool:
        return getattr(self._cases.query, field) is value

    def _toggle(self, field: str, value: object) -> None:
        """Choosing the value that is in force switches its filter off."""
        change: dict[str, Any] = {field: None if self._filters_by(field, value) else value}
        self._change("only", replace(self._cases.query.only, **change))

    def _filters_by(self, field: str, value: object) -> bool:
        return bool(getattr(self._cases.query.only, field) == value)

    def _perform(self) -> None:
        next(command for command, action in self._commands if action is self.sender()).perform()

    def _search(self, text: str) -> None:
        if text != self._cases.query.text:
            self._cases.set_query(replace(self._cases.query, text=text))

    def _clear_filters(self) -> None:
        self._cases.set_query(replace(self._cases.query, only=CaseFilter()))

    def _show_query(self) -> None:
        query = self._cases.query
        if query.text != self.field.text():
            self.field.setText(query.text)
        self.in_force.say(" · ".join(_captions(query.only)))
        for command, action in self._commands:
            action.setChecked(bool(command.checked and command.checked()))


def _captions(only: CaseFilter) -> list[str]:
    """The filters that are in force."""
    captions = [f"Siblings of {one_line(only.siblings_of.id)}"] if only.siblings_of else []
    if only.category is not None:
        captions.append(group_title(only.category, Grouping.CATEGORY))
    chosen = ((values, getattr(only, field)) for field, values in _FILTERS.items())
    return captions + [values.get(value, value) for values, value in chosen if value is not None]
