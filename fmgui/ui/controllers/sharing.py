"""Writing reports, and exporting and importing sign-offs, in the background."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import LoadError
from fmgui.casefiles.reviewed.identity import histories
from fmgui.casefiles.reviewed.records import Record
from fmgui.compare.grid import Row
from fmgui.model.case import Case, Location
from fmgui.model.run import CaseRun
from fmgui.reviews.exchange import MergeCount, export_reviews, import_history, import_reviews
from fmgui.reviews.store import open_case
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.tasks import LatestTask, Task, in_thread, writing

if TYPE_CHECKING:
    from fmgui.reports.writer import ReportWriter


class ExportScope(StrEnum):
    """Whose reviews are exported. Each value is its caption."""

    OPEN = "The open cases"
    CASE = "This case"
    STORE = "Every case in the store"


class SharingController(QObject):
    """Everything that takes reviews out of the window, or brings them in."""

    changed = Signal()  # `status`, `reporting` or `written`
    report_started = Signal()
    export_previewed = Signal(object)  # a list of histories, each a list of Records

    def __init__(self, context: Context, cases: LibraryController, parent: QObject) -> None:
        super().__init__(parent)
        self.status = ""  # of the report
        self.written: Path | None = None  # the last report
        self._context, self._state, self._cases = context, context.state, cases
        self._report_task, self._preview_task = LatestTask(context.tasks), LatestTask(context.tasks)

    @property
    def reporting(self) -> bool:
        return self._report_task.busy

    def report_on_case(self, path: Path) -> None:
        """With the results on screen, added fixtures included."""
        result, audit = self._state.result, self._state.audit
        if result:
            run = replace(result, case=replace(result.case, added_fixtures=self._state.added_fixtures))
            self._start_report(path, 1, lambda writer, problems: writer.write_runs(path, [run], (), audit))
        else:
            self._state.report_problem("No report was written: the case is running again.")

    def report_on_listed(self, path: Path) -> None:
        listed = self._state.listed()

        def write(writer: ReportWriter, problems: list[str]) -> None:
            writer.write(path, self._opened(listed, problems), problems)

        self._start_report(path, len(listed), write)

    def stop_report(self) -> None:
        self._report_task.cancel()
        self._set_status("")
        self._state.announce("The report was stopped.")

    def preview_export(self, scope: ExportScope) -> None:
        self._preview_task.spawn(self._cases.guarded(self._preview_export(scope, self._state.case)))

    def export_to(self, records: Sequence[Record], path: Path) -> None:
        export = partial(export_reviews, path, records)
        self._context.tasks.spawn(self._exchange(export, f"Exported to {path}"))

    def import_from(self, path: Path) -> None:
        merge = partial(import_reviews, self._context.store, path)
        self._context.tasks.spawn(self._exchange(merge, f"Imported {path}"))

    def import_open_case(self) -> None:
        """Its entries in the review export that it was opened from."""
        if case := self._state.case:
            merge = partial(import_history, self._context.store, case)
            self._context.tasks.spawn(self._exchange(merge, f"Imported the reviews of {case.id}"))

    async def _preview_export(self, scope: ExportScope, case: Case | None) -> None:
        self.export_previewed.emit(await in_thread(partial(self._histories, scope, case)))

    def _histories(self, scope: ExportScope, open_case: Case | None, task: Task) -> list[list[Record]]:
        store, snapshot = self._context.store, self._cases.snapshot
        cases = [open_case] if open_case else []
        if scope is ExportScope.OPEN:
            standings = self._cases.library.standings.of(snapshot, task.token)
            loaded = snapshot.load_many(
                [entry for entry, standing in standings if standing.history], task.token
            )
            cases += [case for _, case in loaded if isinstance(case, Case)]
        records = store.all_records() if scope is ExportScope.STORE else []
        records += [record for case in cases for record in store.records(case)]
        return histories({record.checksum: record for record in records}.values())

    async def _exchange(self, exchange: Callable[[], MergeCount], done: str) -> None:
        self._state.announce(f"{done}: {await writing(exchange)}")
        self._state.reviews_changed.emit()

    def _start_report(self, path: Path, size: int, write: Callable[[ReportWriter, list[str]], None]) -> None:
        self._report_task.spawn(self._report(path, size, write))
        self._set_status("Starting the report…")
        self.report_started.emit()

    async def _report(self, path: Path, size: int, write: Callable[[ReportWriter, list[str]], None]) -> None:
        problems: list[str] = []
        try:
            await in_thread(
                lambda task: write(self._writer(task, size), problems), self._set_status, urgent=False
            )
        except Exception:
            self._set_status("")
            raise
        self.written = path
        self._set_status(f"Report written to {path}")
        self._state.announce(self.status)
        if problems:
            self._state.report_problem(f"The report leaves out {len(problems)} unreadable: {problems[0]}")

    def _writer(self, task: Task, size: int) -> ReportWriter:
        # Imported late, for a quick start.
        from fmgui.reports.writer import ReportWriter
        from fmgui.ui.plots.export import FigurePage, traced_figure

        def draw(run: CaseRun, row: Row) -> str | None:
            figure = traced_figure(self._context.runner, run, row, task.token)
            return task.on_gui_thread(lambda: FigurePage(figure).svg()) if figure.has_picture else None

        return ReportWriter(
            self._context.runner,
            self._context.store,
            draw,
            progress=lambda number, case: task.report(f"Reporting on {case.id} ({number} of {size})…"),
            audits=self._cases.stored_audits(None, task),
            token=task.token,
        )

    def _opened(self, listed: Sequence[Location | Case], problems: list[str]) -> Iterator[Case]:
        for location in listed:
            try:
                yield open_case(self._context.store, location)
            except LoadError as error:
                problems.append(str(error))

    def _set_status(self, status: str) -> None:
        self.status = status
        self.changed.emit()
