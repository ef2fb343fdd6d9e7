"""Which case is open: load the chosen one, follow it in the list, and go on to the next."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import LoadError, code_under_study
from fmgui.casefiles.summary import content_key
from fmgui.catalog.entry import Entry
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
        self._wanted_id: str | None = None  # to open once the files are read; "" stands for the first case
        # The list as it was when a case was taken from it. Checking that case may move it in the live one.
        self._order: Sequence[Entry] = ()
        self._position = 0
        self._task = LatestTask(context.tasks)
        cases.opened.connect(self._show_opened)
        cases.reading_ended.connect(self._open_wanted)
        self._state.case_changed.connect(self._case_changed)

    @property
    def entry(self) -> Entry | None:
        """The case that is open, or was last, among those that the listing was made from."""
        return self._cases.listing.snapshot.locate(self._key, self._id)

    def start_on(self, case_id: str) -> None:
        """Open this case, or with no id the first, once the files are read; or say that there is none."""
        self._wanted_id = case_id

    def open(self, entry: Entry) -> None:
        listed = self._cases.listing.entries
        self._order, self._position = (listed, listed.index(entry)) if entry in listed else ((), 0)
        self._open(entry)

    def leave(self) -> None:
        """Back to the table of cases."""
        self._task.cancel()
        self._order = ()
        if self._state.case:
            self._state.set_case(None)

    def close(self, entry: Entry) -> None:
        """Take a case off the list. Its files, results and reviews stay."""
        if entry == self.entry:
            self.leave()
        self._cases.close_case(entry)

    def can_step(self, by: int) -> bool:
        order, position = self._place()
        return 0 <= position + by < len(order)

    def step(self, by: int) -> None:
        """Open the case after or before this one, of those that are still listed."""
        order, start = self._place()
        for position in range(start + by, len(order) if by > 0 else -1, by):
            if entry := self._cases.snapshot.locate(order[position].key, order[position].id):
                self._order, self._position = order, position
                self._open(entry)
                return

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
            self._state.announce(f"{lead}This is the only {scope} left that needs you.")
        else:
            self.open(entry)

    def _place(self) -> tuple[Sequence[Entry], int]:
        """The list to step through, and where in it the open case is. With none, that is before the first."""
        if self._order:
            return self._order, self._position
        listed, current = self._cases.listing.entries, self.entry if self._state.case else None
        return listed, listed.index(current) if current and current in listed else -1

    def _open(self, entry: Entry) -> None:
        self._wanted_id = None
        self._mark(entry.key, entry.id)
        self._task.spawn(self._load(self._cases.snapshot.origin(entry)))

    def _show_opened(self, entries: list[Entry]) -> None:
        """One case is shown at once. Of several, the user picks one from the table."""
        if self._wanted_id is None and len(entries) > 1:
            self.leave()
        elif not self._wanted_id:
            self._order = ()
            self._open(entries[0])

    def _open_wanted(self) -> None:
        wanted, self._wanted_id = self._wanted_id, None
        if wanted and (entry := self._cases.snapshot.by_id.get(wanted)):
            self._open(entry)
        elif wanted:
            self._state.report_problem(f"None of the listed cases has the id {wanted}.")

    def open_pasted(self, case: Case) -> None:
        self._order = ()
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
        if self._state.case and self._state.case is not self._loaded and not self._task.busy:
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
