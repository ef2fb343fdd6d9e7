"""Writing reports, and exporting and importing sign-offs, in the background."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import LoadError
from fmgui.compare.grid import Row
from fmgui.model.case import Case, Location
from fmgui.model.run import CaseRun
from fmgui.reviews.exchange import MergeCount, export_reviews, import_reviews, preview_export
from fmgui.reviews.store import open_case
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.tasks import LatestTask, Task, in_thread, writing

if TYPE_CHECKING:
    from fmgui.reports.writer import ReportWriter

_AUDIT_SETTING = "reviews/audit_in_reports"


class SharingController(QObject):
    """Everything that takes reviews out of the window, or brings them in."""

    changed = Signal()  # `status`, `reporting` or `written`
    report_started = Signal()
    export_previewed = Signal(object)  # list[ExportedCase], for the whole store

    def __init__(self, context: Context, cases: LibraryController, parent: QObject) -> None:
        super().__init__(parent)
        self.status = ""  # of the report
        self.written: Path | None = None  # the last report
        self._context, self._state, self._cases = context, context.state, cases
        self._report_task = LatestTask(context.tasks)

    @property
    def reporting(self) -> bool:
        return self._report_task.busy

    @property
    def audits(self) -> bool:
        """Whether a report audits its cases."""
        return bool(self._context.settings.value(_AUDIT_SETTING, True, bool))

    def toggle_audits(self) -> None:
        self._context.settings.setValue(_AUDIT_SETTING, not self.audits)

    def report_on_case(self, path: Path) -> None:
        """With the results on screen, added fixtures included."""
        result, audit = self._state.result, self._state.audit
        if result:
            self._start_report(path, 1, lambda writer, problems: writer.write_runs(path, [result], (), audit))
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

    def preview_export(self) -> None:
        self._context.tasks.spawn(self._preview_export())

    def export_to(self, case_ids: Sequence[str], path: Path) -> None:
        export = partial(export_reviews, self._context.store, path, case_ids)
        self._context.tasks.spawn(self._exchange(export, f"Exported to {path}"))

    def import_from(self, path: Path) -> None:
        merge = partial(import_reviews, self._context.store, path)
        self._context.tasks.spawn(self._exchange(merge, f"Imported {path}"))

    async def _preview_export(self) -> None:
        self.export_previewed.emit(await in_thread(lambda task: preview_export(self._context.store)))

    async def _exchange(self, exchange: Callable[[], MergeCount], done: str) -> None:
        self._state.announce(f"{done}: {await writing(exchange)}")
        self._state.reviews_changed.emit()

    def _start_report(self, path: Path, size: int, write: Callable[[ReportWriter, list[str]], None]) -> None:
        self._report_task.spawn(self._report(path, size, write))
        self._set_status("Starting the report…")
        self.report_started.emit()

    async def _report(self, path: Path, size: int, write: Callable[[ReportWriter, list[str]], None]) -> None:
        problems: list[str] = []
        audits = self.audits
        try:
            await in_thread(
                lambda task: write(self._writer(task, size, audits), problems), self._set_status, urgent=False
            )
        except Exception:
            self._set_status("")
            raise
        self.written = path
        self._set_status(f"Report written to {path}")
        self._state.announce(self.status)
        if problems:
            self._state.report_problem(f"The report leaves out {len(problems)} unreadable: {problems[0]}")

    def _writer(self, task: Task, size: int, audits: bool) -> ReportWriter:
        # Imported late, for a quick start.
        from fmgui.reports.writer import ReportWriter
        from fmgui.ui.plots.export import FigurePage, traced_figure

        def draw(run: CaseRun, row: Row) -> str | None:
            figure = traced_figure(self._context.runner, run, row, task.token)
            return task.on_gui_thread(lambda: FigurePage(figure).svg()) if figure.drawing else None

        return ReportWriter(
            self._context.runner,
            self._context.store,
            draw,
            progress=lambda number, case: task.report(f"Reporting on {case.id} ({number} of {size})…"),
            audits=self._cases.stored_audits(None, task) if audits else None,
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
