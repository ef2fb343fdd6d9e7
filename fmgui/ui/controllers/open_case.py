"""Which case is open: load the chosen one, follow it in the list, and remember it for the next start."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import LoadError, code_under_study
from fmgui.casefiles.summary import content_key
from fmgui.catalog.entry import Entry
from fmgui.catalog.query import CaseFilter
from fmgui.model.case import Case, Location
from fmgui.reviews.store import StoreError, open_case
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.tasks import LatestTask, in_thread

_LAST_KEY, _LAST_ID = "library/last_key", "library/last_id"


class OpenCaseController(QObject):
    """Opens one of the library's cases in the State, and knows which entry that is."""

    changed = Signal()  # another case has been chosen

    def __init__(self, context: Context, cases: LibraryController, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._state, self._cases = context, context.state, cases
        self._key = str(context.settings.value(_LAST_KEY, ""))
        self._id = str(context.settings.value(_LAST_ID, ""))
        self._loaded: Case | None = None
        self._is_required = False  # no other case may open in place of `_id`
        self._task = LatestTask(context.tasks)
        cases.opened.connect(self._open_first)
        cases.reading_ended.connect(self._fill_empty_window)
        self._state.case_changed.connect(self._case_changed)

    @property
    def entry(self) -> Entry | None:
        """The chosen case, among those that the listing was made from."""
        return self._cases.listing.snapshot.locate(self._key, self._id)

    def start_on(self, case_id: str) -> None:
        """Open this case once it has been read, or else say that there is none."""
        self._key, self._id, self._is_required = "", case_id, True

    def open(self, entry: Entry) -> None:
        self._is_required = False
        self._mark(entry.key, entry.id)
        self._task.spawn(self._load(self._cases.snapshot.origin(entry)))

    def step(self, by: int) -> None:
        """Open the listed case after or before this one, in a folded group too."""
        entries, current = self._cases.listing.entries, self.entry
        index = entries.index(current) + by if current and current in entries else 0
        if 0 <= index < len(entries):
            self.open(entries[index])

    def open_next_in_queue(self, lead: str = "") -> None:
        self._task.spawn(self._cases.guarded(self._find_in_queue(lead)))

    async def _find_in_queue(self, lead: str) -> None:
        library, listing, current = self._cases.library, self._cases.listing, self.entry
        try:
            entry = await in_thread(lambda _: library.next_in_queue(listing, current))
        except StoreError as error:
            self._state.report_problem(str(error))
            return
        scope = "listed case" if listing.query.may_hide_queue else "case"
        if entry is None:
            advice = " Clear the search or the filter for the rest." if listing.query.may_hide_queue else ""
            self._state.announce(f"{lead}No {scope} needs you.{advice}")
        elif entry == current and self._state.case:
            self._state.announce(f"{lead}This is the only {scope} left in your queue.")
        else:
            self.open(entry)

    def _open_first(self) -> None:
        self._task.spawn(self._find_first())

    async def _find_first(self) -> None:
        """Open the case that was open last if it is among these files, else the first of them."""
        snapshot, query = self._cases.snapshot, replace(self._cases.query, text="", only=CaseFilter())
        entry = snapshot.locate(self._key, self._id)
        if not (entry and entry.file) and not self._is_required:
            listing = await in_thread(lambda _: self._cases.library.find(snapshot, query))
            entry = next((listed for listed in listing.entries if listed.file), None)
        if entry:
            self.open(entry)

    def _fill_empty_window(self) -> None:
        """Once all is read. A required case may have come late, and a chosen one's file may have gone."""
        is_required, self._is_required = self._is_required, False
        if self._state.case or self._task.busy:
            return
        entry = self._cases.snapshot.locate(self._key, self._id)
        if is_required and entry:
            self.open(entry)
        elif is_required:
            self._state.report_problem(f"None of the listed cases has the id {self._id}.")
        elif not entry:
            self._open_first()

    def open_pasted(self, case: Case) -> None:
        self._cases.add_pasted(case)
        self._task.spawn(self._load(case))

    async def _load(self, origin: Location | Case) -> None:
        try:
            case = await in_thread(lambda _: _outlined(open_case(self._context.store, origin)))
        except LoadError as error:
            self._state.report_problem(str(error))
            await self._follow(self._state.case, files_changed=True)
        else:
            self._loaded = case
            self._state.set_case(case)
            await self._follow(case, files_changed=False)

    def _case_changed(self) -> None:
        """The window reloads the open case by itself when its files change."""
        if self._state.case is not self._loaded and not self._task.busy:
            self._task.spawn(self._follow(self._state.case, files_changed=True))

    async def _follow(self, case: Case | None, *, files_changed: bool) -> None:
        """Mark `case` in the list, and have the files read again if the list is behind them."""
        if case:
            self._mark(await in_thread(lambda _: content_key(case)), case.id)
        is_listed = self._key in self._cases.snapshot.by_key
        if (files_changed or not is_listed) and not self._cases.progress:
            self._cases.reload()

    def _mark(self, key: str, case_id: str) -> None:
        if (key, case_id) != (self._key, self._id):
            self._key, self._id = key, case_id
            self._context.settings.setValue(_LAST_KEY, key)
            self._context.settings.setValue(_LAST_ID, case_id)
        self.changed.emit()


def _outlined(case: Case) -> Case:
    """Caches each stage's outline now, on the task's thread: a long source takes a while to parse."""
    for stage in case.runnable:
        code_under_study(case, stage)
    return case
