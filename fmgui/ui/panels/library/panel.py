"""The home screen: its parts, wired together, and its commands."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QStackedLayout, QWidget

from fmgui.catalog.entry import Entry
from fmgui.catalog.query import CaseFilter, Order
from fmgui.model.findings import Severity
from fmgui.ui.actions import Command, add_context_menu
from fmgui.ui.context import Context
from fmgui.ui.controllers.batch import BatchController
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.controllers.open_case import OpenCaseController
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.library.footer import LibraryFooter
from fmgui.ui.panels.library.model import ORDERS, Column
from fmgui.ui.panels.library.search_bar import SearchBar
from fmgui.ui.panels.library.table import CaseTable
from fmgui.ui.text import label, one_line
from fmgui.ui.theme import GAP, WIDE
from fmgui.ui.widgets.layouts import bar, stack


class LibraryPanel(Panel):
    """A search bar and Check all, over the table of cases and a footer. It shows while no case is open."""

    case_chosen = Signal(object)  # the Column on which the case that is now opening was clicked

    def __init__(
        self,
        context: Context,
        cases: LibraryController,
        open_case: OpenCaseController,
        batch: BatchController,
    ) -> None:
        super().__init__(context)
        self.setAccessibleName("All cases")
        self._cases, self._open_case, self._batch = cases, open_case, batch
        self._open_when_listed = False
        self.search = SearchBar(cases)
        self.check_button = QPushButton()
        self.table = CaseTable(cases.library, context.theme)
        self.nothing = label(role="muted", wrap=True)
        self.footer = LibraryFooter(cases, batch)
        self._lay_out()
        self._connect()
        self._show_status()

    def commands(self) -> list[Command]:
        go, open_case = partial(Command, "Go", section=1), self._open_case
        return [
            Command("File", "Close case", self._close_case, "Ctrl+W", lambda: bool(self._entry()), section=2),
            Command("View", "All cases", open_case.leave, "Ctrl+L", lambda: bool(self.state.case), section=1),
            Command("Edit", "Find a case", self._begin_search, "Ctrl+F", section=3),
            go("Previous case", partial(open_case.step, -1), "Alt+Up", partial(open_case.can_step, -1)),
            go("Next case", partial(open_case.step, 1), "Alt+Down", partial(open_case.can_step, 1)),
            go("Next case that needs me", open_case.open_next_in_queue, "Ctrl+J", self._lists_any),
        ]

    def _row_commands(self) -> Iterator[Command]:
        """The context menu of the current cell."""
        entry, column, cases = self.table.current_entry, self.table.currentIndex().column(), self._cases
        if entry is None:
            return
        show, close = partial(Command, "", section=2), partial(Command, "", section=3)
        yield Command("", "Open", partial(self._choose, entry, Column.TITLE), section=1)
        if column in ORDERS:
            yield show(f"Sort by {Column(column).name.lower()}", partial(self.table.sort_by, column))
        if entry.family or entry.evaluation_group:
            yield show("List its siblings", partial(cases.show_only, CaseFilter(siblings_of=entry)))
        if entry.category:
            only = CaseFilter(category=entry.category)
            yield show(f"List “{one_line(entry.category)[:60]}”", partial(cases.show_only, only))
        for severity, code in dict.fromkeys(cases.listing.marks[entry.number].findings or ()):
            if severity is not Severity.NOTE:
                yield show(f"List the cases with {code}", partial(cases.show_only, CaseFilter(finding=code)))
        yield close("Close", partial(self._open_case.close, entry))
        if path := cases.files.path_of(entry):
            yield close(f"Close all from “{path.name}”", partial(cases.close_path, path))
        yield close("Close all", cases.close_all)

    def _lay_out(self) -> None:
        self.focus_target = self.table
        self.check_button.setProperty("role", "primary")
        self.check_button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Check all") + 2 * WIDE)
        self.check_button.setToolTip("Run and audit every case that has no current result")
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        # Laid over the empty table, which stays where the keyboard can find it.
        QStackedLayout(self.table.viewport()).addWidget(self.nothing)
        top = QWidget()
        top.setProperty("role", "header")
        row = bar(self.search, self.check_button, grow=self.search)
        row.setContentsMargins(GAP, GAP, GAP, GAP)
        top.setLayout(row)
        self.setLayout(stack(top, self.table, self.footer, grow=self.table))

    def _connect(self) -> None:
        self._cases.listed.connect(self._show_listing)
        self._cases.progressed.connect(self._show_status)
        self._batch.progressed.connect(self._show_status)
        self._open_case.changed.connect(self.commands_changed)
        self.state.case_changed.connect(lambda: self.table.reveal(self._open_case.entry))
        self.check_button.clicked.connect(self._check_or_stop)
        self.table.chosen.connect(self._choose)
        self.table.sorted.connect(self._sort)
        self.table.typed.connect(self.search.begin_with)
        add_context_menu(self.table, self._row_commands)
        self.search.field.left.connect(self.table.setFocus)
        self.search.field.returnPressed.connect(self._open_first_match)

    def _entry(self) -> Entry | None:
        """The case that a command is about: the open one, or else the table's selected one."""
        return self._open_case.entry if self.state.case else self.table.current_entry

    def _lists_any(self) -> bool:
        return bool(self._cases.listing.entries)

    def _is_working(self) -> bool:
        return bool(self._cases.progress or self._batch.progress)

    def _check_or_stop(self) -> None:
        if self._is_working():
            self._batch.cancel()
            self._cases.cancel()
        else:
            self._batch.check_all()

    def _choose(self, entry: Entry, column: Column) -> None:
        if column is Column.CLOSE:
            self._open_case.close(entry)
        else:
            self._open_case.open(entry)
            self.case_chosen.emit(column)

    def _close_case(self) -> None:
        if entry := self._entry():
            self._open_case.close(entry)

    def _sort(self, order: Order, reverse: bool) -> None:
        self._cases.set_query(replace(self._cases.query, order=order, reverse=reverse))

    def _show_listing(self) -> None:
        is_first = not self.table.current_entry
        self.table.set_listing(self._cases.listing)
        if is_first and not self._cases.query.text:
            self.table.reveal(self._open_case.entry)
        self._show_status()
        if self._open_when_listed:
            self._open_first_match()

    def _show_status(self) -> None:
        self.footer.refresh()
        self.check_button.setText("Stop" if self._is_working() else "Check all")
        self.check_button.setEnabled(self._is_working() or bool(self._cases.snapshot))
        if self._cases.listing.snapshot:
            self.nothing.setText("No case matches. Change the search or the filter.")
        elif self._cases.progress:
            self.nothing.setText("Looking for cases…")
        else:
            self.nothing.setText("No cases are open.\nDrop a file or a folder here, or use the File menu.")
        self.nothing.setVisible(not self._lists_any())
        self.commands_changed.emit()

    def _begin_search(self) -> None:
        self._open_case.leave()
        self.search.begin()

    def _open_first_match(self) -> None:
        """Return may come before the listing for the last letter does."""
        self._open_when_listed = self._cases.listing.query != self._cases.query
        if not self._open_when_listed and self._lists_any():
            self._choose(self._cases.listing.entries[0], Column.TITLE)
