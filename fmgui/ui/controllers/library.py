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
from fmgui.catalog.query import CaseFilter, Grouping, Order, Query
from fmgui.catalog.results import result_of
from fmgui.catalog.siblings import Siblings
from fmgui.catalog.snapshot import CatalogSnapshot
from fmgui.folders import CASES
from fmgui.model.case import Case
from fmgui.model.findings import Audit
from fmgui.model.run import CaseRun
from fmgui.reviews.store import StoreError
from fmgui.ui.context import Context
from fmgui.ui.tasks import Flow, LatestTask, Task, in_thread
from fmgui.workflows.audits import AuditOptions, StoredAudits

_PROBLEMS_SHOWN = 3


class LibraryController(QObject):
    """Reads the open paths into a `snapshot`, and keeps a `listing` of it that answers the `query`."""

    opening = Signal()  # other paths are about to be read
    opened = Signal()  # `snapshot` is the first one of newly opened paths
    listed = Signal()  # there is a new `listing`
    query_changed = Signal()
    progressed = Signal()  # `progress`, `incomplete` or `problems` has changed
    reading_ended = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._state = context, context.state
        self.library = Library(Catalog(), context.store)
        self.paths: list[Path] = []
        self.snapshot = CatalogSnapshot()
        # Filters do not come back after a restart: they would hide what was opened.
        self.query = Query(
            grouping=Grouping.__members__.get(
                str(context.settings.value("library/grouping")), Query.grouping
            ),
            order=Order.__members__.get(str(context.settings.value("library/order")), Query.order),
        )
        self.listing = Listing(query=self.query)
        self.progress: IndexProgress | None = None  # while files are being read
        self.incomplete = False  # reading was cancelled, so cases may be missing
        self.problems: list[LoadError] = []
        self._requested = self.paths  # what is being read, which becomes `paths` with its first case
        self._pasted: tuple[Case, ...] = ()
        self._reading, self._finding, self._updating = (LatestTask(context.tasks) for _ in range(3))
        self._state.listed = lambda: ListedOrigins(self.listing)
        self._state.library_ids = lambda: set(self.snapshot.by_id)
        self._state.reviews_changed.connect(self.update_marks)
        self._state.finished.connect(self._save_open_case)
        self._state.audit_changed.connect(self._save_open_audit)

    def open(self, paths: Sequence[Path]) -> None:
        """Replace the list with the cases in `paths`, unless they hold none."""
        self.opening.emit()
        self._requested = [path.absolute() for path in paths]
        self.reload()

    def reload(self) -> None:
        """Read whichever of the open files have changed."""
        self._reading.spawn(self.guarded(self._read()))

    def cancel(self) -> None:
        if self.progress:
            self._reading.cancel()
            self._end_reading()

    def add_pasted(self, case: Case) -> None:
        """A pasted case has no file to come back from, so it stays listed whatever else is opened."""
        self._pasted += (case,)
        self.show_only(CaseFilter())
        self.reload()

    def add_problems(self, problems: Sequence[LoadError]) -> None:
        self.problems = [*self.problems, *self._report_new(problems)]
        self.progressed.emit()

    def set_query(self, query: Query) -> None:
        if (query.grouping, query.order) != (self.query.grouping, self.query.order):  # a write takes time
            self._context.settings.setValue("library/grouping", query.grouping.name)
            self._context.settings.setValue("library/order", query.order.name)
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
        siblings_of = Siblings(self.snapshot, task.token).of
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

    def _save_open_case(self) -> None:
        """Keep the open case's verdict, and the findings of a finished audit, for its row to show."""
        audit = self._state.audit if self._state.audit and self._state.audit.complete else None
        if run := self._state.constrained_result:
            self._context.tasks.spawn(self.guarded(self._save_result(run, audit)))

    def _save_open_audit(self) -> None:
        if self._state.audit and self._state.audit.complete:
            self._save_open_case()

    async def _read(self) -> None:
        problems = await self._index(self._requested)
        new = self._report_new(problems)
        if self._requested is self.paths:
            self.problems, self.incomplete = problems, False
        elif self.snapshot or self._requested == [CASES]:
            self.problems = self.problems + new
        else:
            self._requested = [CASES]  # anything is better than an empty window
            self.problems = problems + await self._index(self._requested)
            self.incomplete = False
        self._end_reading()

    async def _index(self, paths: list[Path]) -> list[LoadError]:
        library, pasted = self.library, self._pasted

        def work(task: Task) -> list[LoadError]:
            for progress in index(library.catalog, paths, task.token):
                snapshot = None if progress.entries is None else library.snapshot(progress.entries, pasted)
                task.report((progress, snapshot))
            return list(progress.problems)

        self.progress = IndexProgress()
        self.progressed.emit()
        try:
            problems = await in_thread(work, lambda report: self._show_progress(*report))
        except Exception:
            self.progress = None
            self.progressed.emit()
            raise
        return problems

    def _show_progress(self, progress: IndexProgress, snapshot: CatalogSnapshot | None) -> None:
        self.progress = replace(progress, entries=None)
        is_first = bool(progress.entries) and self._requested is not self.paths
        if is_first:
            self.paths = self._requested
        if snapshot is not None and self._requested is self.paths:
            self.snapshot, self.incomplete = snapshot, True
            if is_first:
                self.problems = []
                self.show_only(CaseFilter())
                self.opened.emit()
            else:
                self.relist()
            self.update_marks()
        self.progressed.emit()

    def _end_reading(self) -> None:
        self.progress, self._requested = None, self.paths
        self.progressed.emit()
        self.reading_ended.emit()

    def _report_new(self, problems: Sequence[LoadError]) -> list[LoadError]:
        """Tell the user of the problems that are not yet among `self.problems`, and return those."""
        known = set(map(str, self.problems))
        new = [problem for problem in problems if str(problem) not in known]
        if len(new) > _PROBLEMS_SHOWN:
            rest = f"{len(new) - 1:,} more are under File ▸ Files that could not be read"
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
