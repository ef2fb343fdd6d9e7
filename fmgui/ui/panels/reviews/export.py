"""The dialog that shows what a review export will hold, before it is written."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QWidget

from fmgui.casefiles.reviewed.records import Record
from fmgui.model.prose import counted
from fmgui.model.review import Review
from fmgui.reviews.exchange import unattached_repairs
from fmgui.ui.controllers.sharing import ExportScope, SharingController
from fmgui.ui.panels.reviews.dialogs import PreviewTable, ReviewDialog
from fmgui.ui.text import label
from fmgui.ui.widgets.layouts import open_at

_SHOWN_ROWS = 2000
_CONTENTS = (
    "The file holds each case itself, with its reviews and attached work. It opens like any case file."
)


class ExportDialog(ReviewDialog):
    """Lists the cases of the chosen scope, and hands their entries to `then`."""

    def __init__(
        self, parent: QWidget, sharing: SharingController, then: Callable[[list[Record]], None]
    ) -> None:
        super().__init__(parent, "Export reviews", "Export the reviews of", "Export…")
        self._sharing, self._then = sharing, then
        self._records: list[Record] = []
        self.scope = QComboBox()
        self.scope.setAccessibleName("What to export")
        self.scope.addItems(list(ExportScope))
        self.table = PreviewTable("What will leave", {"Case": 130, "Title": 240, "By": 170, "Attached": 160})
        self.warning = label(role="warn", wrap=True)
        self.body.addWidget(self.scope)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(label(_CONTENTS, wrap=True))
        self.body.addWidget(self.warning)
        sharing.export_previewed.connect(self._fill)
        self.scope.currentIndexChanged.connect(self._preview)
        self._preview()
        self.scope.setFocus()
        open_at(self, 780, 420)

    def confirm(self) -> None:
        self.accept()
        self._then(self._records)

    def _preview(self) -> None:
        self._fill([])
        self.say("Reading the reviews…")
        self._sharing.preview_export(ExportScope(self.scope.currentText()))

    def _fill(self, histories: list[list[Record]]) -> None:
        self._records = [record for history in histories for record in history]
        self.table.clear()
        for history in histories[:_SHOWN_ROWS]:
            entries = [record.entry for record in history]
            reviewers = dict.fromkeys(entry.reviewer for entry in entries)
            attached = (entry.attached for entry in entries if isinstance(entry, Review) and entry.attached)
            self.table.add(entries[-1].case, entries[-1].title, ", ".join(reviewers), "; ".join(attached))
        self.warning.setText(unattached_repairs(self._records))
        self.warning.setVisible(bool(self.warning.text()))
        cut = f" The first {_SHOWN_ROWS:,} are listed." if len(histories) > _SHOWN_ROWS else ""
        self.say(
            f"{counted(len(histories), 'case')} will leave.{cut}" if histories else "None of these is signed."
        )
        self.set_confirm("Export…", bool(histories))
