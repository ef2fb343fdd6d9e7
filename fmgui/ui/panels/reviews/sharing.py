"""The commands for reports, exports and imports, and the strip that shows how a report is getting on."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from fmgui.casefiles.reviewed.records import Record
from fmgui.ui.actions import Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.sharing import SharingController
from fmgui.ui.file_dialogs import ask_file, ask_output, ask_target
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.reviews.export import ExportDialog
from fmgui.ui.widgets.elided_label import ElidedLabel
from fmgui.ui.widgets.layouts import bar, button
from fmgui.workflows.outputs import Output

_REPORTS = "Reports: HTML, Markdown or CSV (*.html *.md *.csv)"
_REVIEWS = "Reviews (*.jsonl *.json)"


class SharingStrip(Panel):
    """Shows a `SharingController`. It is hidden until there is a report."""

    def __init__(self, context: Context, sharing: SharingController) -> None:
        super().__init__(context)
        self._sharing = sharing
        self._status = ElidedLabel("muted")
        self.button = button("Stop", self._stop_or_open)
        self.setLayout(bar(self._status, self.button, grow=self._status))
        self.hide()
        sharing.changed.connect(self._show)

    def commands(self) -> list[Command]:
        sharing, review = self._sharing, partial(Command, "Review", section=6)
        return [
            review("Report on this case…", self.ask_report, enabled=self.can_report),
            review("Report on all listed cases…", self._ask_all, enabled=lambda: not sharing.reporting),
            review("Export reviews…", self.ask_export, section=7),
            review("Import reviews…", self._ask_import, section=7),
        ]

    def can_report(self) -> bool:
        return self.state.result is not None and not self._sharing.reporting

    def ask_report(self) -> None:
        if case := self.state.case:
            ask_output(
                self,
                self.context,
                Output.REPORT,
                "Report on this case",
                f"{case.id}.html",
                _REPORTS,
                self._sharing.report_on_case,
            )

    def _ask_all(self) -> None:
        title = "Report on all listed cases"
        if self.state.listed():
            ask = partial(
                ask_output,
                self,
                self.context,
                Output.REPORT,
                title,
                "report.html",
                _REPORTS,
                self._sharing.report_on_listed,
            )
            self.context.consent.ask_for_all(ask)
        else:
            self.state.announce("No cases are listed to report on.")

    def ask_export(self) -> None:
        ExportDialog(self, self._sharing, self._ask_export_file).open()

    def _ask_export_file(self, records: list[Record]) -> None:
        title = "Export reviews (a file that exists is added to)"
        ask_target(
            self, title, "reviews.jsonl", _REVIEWS, partial(self._sharing.export_to, records), adds=True
        )

    def _ask_import(self) -> None:
        ask_file(self, "Import reviews", _REVIEWS, self._sharing.import_from)

    def _show(self) -> None:
        self._status.say(self._sharing.status)
        self.button.setText("Stop" if self._sharing.reporting else "Open the report")
        self.setVisible(bool(self._sharing.status))
        self.commands_changed.emit()

    def _stop_or_open(self) -> None:
        if self._sharing.reporting:
            self._sharing.stop_report()
        else:
            self._open()

    def _open(self) -> None:
        path = self._sharing.written
        if path and not QDesktopServices.openUrl(QUrl.fromLocalFile(path.absolute())):
            self.state.report_problem(f"No program here opens {path}.")
