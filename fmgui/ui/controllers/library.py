"""Which files are open, and the background work that turns them into a listing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from fmgui.audit import SuppliedCode
from fmgui.casefiles import LoadError
from fmgui.casefiles.summary import content_key
from fmgui.catalog.connection import CatalogReset
from fmgui.catalog.database import Catalog
from fmgui.catalog.entry import Entry
from fmgui.catalog.indexing import IndexProgress, index
from fmgui.catalog.library import Library, ListedOrigins, Listing
from fmgui.catalog.open_files import OpenFiles, entries_in
from fmgui.catalog.query import CaseFilter, Order, Query
from fmgui.catalog.results import result_of
from fmgui.catalog.siblings import Siblings
from fmgui.catalog.snapshot import CatalogSnapshot
from fmgui.folders import CASES
from fmgui.model.case import Case
from fmgui.model.findings import Audit
from fmgui.model.run import CaseRun
from fmgui.reviews.store import StoreError
from fmgui.running import RunSettings
from fmgui.ui.context import Context, store_paths, stored_paths, stored_run_settings
from fmgui.ui.tasks import Flow, LatestTask, Task, in_thread
from fmgui.workflows.audits import AuditOptions, StoredAudits

_PROBLEMS_SHOWN = 3


class LibraryController(QObject):
    """Reads the open `files` into a `snapshot`, and keeps a `listing` of it that answers the `query`."""

    opening = Signal()  # more files are about to be read
    opened = Signal(list)  # their entries, which are in `snapshot`; once there are two, maybe not all of them
    listed = Signal()  # there is a new `listing`
    query_changed = Signal()
    progressed = Signal()  # `progress`, `incomplete` or `problems` has changed
    reading_ended = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._state = context, context.state
        self.library = Library(Catalog(), context.store)
        self.files = OpenFiles()
        self.snapshot = CatalogSnapshot()
        # Filters do not come back after a restart: they would hide what was opened.
        order = Order.__members__.get(str(context.settings.value("cases/order")), Query.order)
        self.query = Query(order=order, reverse=bool(context.settings.value("cases/reverse", type=bool)))
        self.listing = Listing(query=self.query)
        self.progress: IndexProgress | None = None  # while files are being read
        self.incomplete = False  # reading was cancelled, so cases may be missing
        self.problems: list[LoadError] = []
        self._awaits_cases = False  # `opened` is yet to be emitted for the files that were added last
        self._pasted: tuple[Case, ...] = ()
        self._reading, self._finding, self._updating = (LatestTask(context.tasks) for _ in range(3))
        self._state.listed = lambda: ListedOrigins(self.listing)
        self._state.reviews_changed.connect(self.update_marks)
        self._state.finished.connect(self._save_open_case)
        self._state.audit_changed.connect(self._save_open_audit)
        context.consent.checked.connect(self._note_run_settings)  # it follows every change to them
        self._note_run_settings()

    def open(self, paths: Sequence[Path]) -> None:
        """Add the cases in `paths` to the list."""
        self.opening.emit()
        self.files, self._awaits_cases = self.files.adding(paths), True
        self.reload()

    def reopen_last(self) -> None:
        """Open what was open when fmgui last closed, or else the bundled cases."""
        settings = self._context.settings
        paths = tuple(path for path in stored_paths(settings, "open") if path.exists())
        self.files = OpenFiles(paths or (CASES,), frozenset(str(settings.value("cases/closed", "")).split()))
        self._awaits_cases = True
        self.reload()

    def close_case(self, entry: Entry) -> None:
        self._pasted = tuple(case for case in self._pasted if content_key(case) != entry.key)
        self.files = self.files.closing([entry])
        self.reload()

    def close_path(self, path: Path) -> None:
        self.files = self.files.without([path])
        self.reload()

    def close_all(self) -> None:
        self.files, self._pasted = OpenFiles(), ()
        self.reload()

    def reload(self) -> None:
        """Read whichever of the open files have changed."""
        self._reading.spawn(self.guarded(self._read()))

    def cancel(self) -> None:
        if self.progress:
            self._reading.cancel()
            self._end_reading()

    def add_pasted(self, case: Case) -> None:
        """It has no file to come back from after a restart."""
        self._pasted += (case,)
        self.show_only(CaseFilter())
        self.reload()

    def add_problems(self, problems: Sequence[LoadError]) -> None:
        self.problems = [*self.problems, *self._report_new(problems)]
        self.progressed.emit()

    def set_query(self, query: Query) -> None:
        if (query.order, query.reverse) != (self.query.order, self.query.reverse):  # a write takes time
            self._context.settings.setValue("cases/order", query.order.name)
            self._context.settings.setValue("cases/reverse", query.reverse)
        self.query = query
        self.query_changed.emit()
        self.relist()

    def show_only(self, only: CaseFilter) -> None:
        """Clear the search, and replace the filters."""
        self.set_query(replace(self.query, text="", only=only))

    def relist(self) -> None:
        self._finding.spawn(self.guarded(self._find(self.snapshot, self.query)))

    def update_marks(self) -> None:
        """Read the review states again, and see which stored results still count."""
        self._updating.spawn(self.guarded(self._update_marks(self.snapshot)))

    def stored_audits(
        self, case: Case | None, task: Task, oracle: SuppliedCode | bool = True, *, reuse: bool = True
    ) -> StoredAudits:
        """For one case, or any that is open. For a task's thread."""
        siblings, consent = Siblings(self.snapshot, task.token), self._context.consent

        def siblings_of(case: Case) -> list[Case]:
            """Their code is run too, so where it cannot be contained they need the user's consent."""
            return list(filter(consent.allows, siblings.of(case)))

        options = AuditOptions(oracle=oracle)
        return StoredAudits(self.library.catalog, self._context.runner, options, siblings_of, reuse=reuse)

    def close(self) -> None:
        self.library.catalog.close()

    async def guarded(self, flow: Flow) -> None:
        """Run a task that uses the catalog. If the catalog is replaced under it, the files are read again."""
        try:
            await flow
        except CatalogReset as reset:
            self._state.announce(str(reset))
            self.reload()

    def _note_run_settings(self) -> None:
        """Results under the flags of one start, or under a tighter limit, must not rank a case for good."""
        now, saved = self._context.runner.settings, stored_run_settings(self._context.settings)
        usual = RunSettings()
        limits = ("timeout", "memory_mib", "output_mib")
        is_tight = any(getattr(now, limit) < getattr(usual, limit) for limit in limits)
        self.library.results.is_one_off = is_tight or now != replace(saved, max_workers=now.max_workers)

    def _save_open_case(self) -> None:
        """Keep the open case's verdict, and the findings of a finished audit, for its row to show."""
        audit = self._state.audit if self._state.audit and self._state.audit.complete else None
        if run := self._state.constrained_result:
            self._context.tasks.spawn(self.guarded(self._save_result(run, audit)))

    def _save_open_audit(self) -> None:
        if self._state.audit and self._state.audit.complete:
            self._save_open_case()

    async def _read(self) -> None:
        library, files, pasted = self.library, self.files, self._pasted

        def work(task: Task) -> tuple[OpenFiles, Sequence[LoadError], list[Entry]]:
            entries: Sequence[Entry] = ()
            arrived: list[Entry] = []
            for progress in index(library.catalog, files.paths, task.token):
                snapshot = None
                if progress.entries is not None:
                    entries, shown = progress.entries, files.shown(progress.entries)
                    snapshot = library.snapshot(shown, pasted)
                    arrived = _each_once(entries_in(files.added, entries) if files.added else shown)
                task.report((progress, snapshot, arrived))
            return files.after_reading(entries), progress.problems, arrived

        self.progress = IndexProgress()
        self.progressed.emit()
        try:
            outcome = await in_thread(work, lambda report: self._show_progress(*report))
        except Exception:
            self.progress = None
            self.progressed.emit()
            raise
        self.files, problems, arrived = outcome
        self._report_new(problems)
        self.problems, self.incomplete = list(problems), False
        self._announce_cases(arrived)
        store_paths(self._context.settings, "open", list(self.files.paths))
        self._context.settings.setValue("cases/closed", " ".join(self.files.closed))
        self._end_reading()

    def _show_progress(
        self, progress: IndexProgress, snapshot: CatalogSnapshot | None, arrived: list[Entry]
    ) -> None:
        self.progress = replace(progress, entries=None)
        if snapshot is not None:
            self.snapshot, self.incomplete = snapshot, True
            if len(arrived) > 1:
                self._announce_cases(arrived)
            self.relist()
            self.update_marks()
        self.progressed.emit()

    def _announce_cases(self, arrived: list[Entry]) -> None:
        awaited, self._awaits_cases = self._awaits_cases, False
        if awaited and arrived:
            self.show_only(CaseFilter())
            self.opened.emit(arrived)

    def _end_reading(self) -> None:
        self.progress = None
        self.progressed.emit()
        self.reading_ended.emit()

    def _report_new(self, problems: Sequence[LoadError]) -> list[LoadError]:
        """Tell the user of the problems that are not yet among `self.problems`, and return those."""
        known = set(map(str, self.problems))
        new = [problem for problem in problems if str(problem) not in known]
        if len(new) > _PROBLEMS_SHOWN:
            rest = f"{len(new) - 1:,} more are listed under the table of cases"
            self._state.report_problem(f"{new[0]} ({rest})")
        else:
            for problem in new:
                self._state.report_problem(str(problem))
        return new

    async def _find(self, snapshot: CatalogSnapshot, query: Query) -> None:
        self.listing = await in_thread(lambda _: self.library.find(snapshot, query))
        self.listed.emit()

    async def _update_marks(self, snapshot: CatalogSnapshot) -> None:
        library, case = self.library, self._state.case
        library.reviewer, library.approvals = self._state.reviewer, self._state.approvals
        try:
            if case:  # first, since it is the one that has most likely just been signed
                await in_thread(lambda _: library.read_review(case))
                self.relist()
            await in_thread(lambda task: library.read_reviews(snapshot, task.token))
        except StoreError as error:
            self._state.announce(f"The library cannot show review states. {error}")
        await self._confirm(snapshot, snapshot)

    async def _save_result(self, run: CaseRun, audit: Audit | None) -> None:
        key, runner = await in_thread(lambda _: content_key(run.case)), self._context.runner
        result = await in_thread(lambda _: result_of(run.case, run.verdict, runner, audit))
        await in_thread(lambda _: self.library.results.save({key: result}))
        if entry := self.snapshot.by_key.get(key):  # its file may have changed since it was loaded
            await self._confirm(self.snapshot, [entry])

    async def _confirm(self, snapshot: CatalogSnapshot, entries: Iterable[Entry]) -> None:
        library = self.library
        await in_thread(lambda task: library.results.confirm(snapshot, entries, library.store, task.token))
        self.relist()


def _each_once(entries: Sequence[Entry]) -> list[Entry]:
    """One case may be in several files, or be there as a page and as a record."""
    return list(CatalogSnapshot(entries))
