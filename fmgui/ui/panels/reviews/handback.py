"""The dialog that shows what a reviewer handed back, before any of it is run or written."""

from PySide6.QtWidgets import QPushButton, QWidget

from fmgui.casefiles import code_under_study
from fmgui.model.case import Case, Stage
from fmgui.model.review import Review
from fmgui.ui.context import Context
from fmgui.ui.controllers.handback import HandbackController
from fmgui.ui.panels.reviews import pages
from fmgui.ui.panels.reviews.dialogs import ReviewDialog
from fmgui.ui.widgets.layouts import open_at


class HandbackDialog(ReviewDialog):
    """Confirming writes into the case's folder where it has one, and otherwise keeps it as local work."""

    def __init__(
        self, parent: QWidget, context: Context, handback: HandbackController, case: Case, review: Review
    ) -> None:
        heading = f"{review.reviewer} hands back {review.handed_back}"
        confirm = "Write into the folder" if handback.edits else "Keep as mine"
        super().__init__(parent, "Handed back", heading, confirm, "Close")
        self._consent, self._handback, self._case, self._review = context.consent, handback, case, review
        self._preview = self._preview_page()
        self.page = pages.RichTextView(context.theme, "What is handed back")
        self.run_button = QPushButton("&Run it", autoDefault=False)
        self.keep_button = QPushButton("&Keep as mine", autoDefault=False)
        self.body.addWidget(self.page, 1)
        self.body.addWidget(self.message)
        self.buttons.insertWidget(0, self.run_button)
        self.buttons.insertStretch(1)
        self.buttons.insertWidget(3, self.keep_button)
        self.keep_button.setVisible(bool(handback.edits))
        self.run_button.clicked.connect(self._run)
        self.keep_button.clicked.connect(self._keep)
        handback.trial_changed.connect(self._show)
        self.finished.connect(handback.stop)
        context.state.case_changed.connect(self.reject)
        self._show()
        self.page.setFocus()
        open_at(self, 860, 560)

    def confirm(self) -> None:
        if self._handback.edits:
            self._handback.write()
            self.accept()
        else:
            self._keep()

    def _run(self) -> None:
        self._handback.run(self._review)

    def _keep(self) -> None:
        self._handback.keep(self._review)
        self.accept()

    def _preview_page(self) -> str:
        review, edits = self._review, self._handback.edits
        page = "".join(pages.paragraph(text, "note") for text in review.remarks)
        page += pages.handed_fixtures(review)
        for edit in edits:
            page += pages.paragraph(f"Will change {edit.path}", "heading") + pages.diff(*edit.texts)
        if review.repair and not any(edit.is_repair for edit in edits):
            base = Stage.FIXED if self._case.sources[Stage.FIXED].present else Stage.BROKEN
            before = code_under_study(self._case, base)
            page += pages.paragraph(f"The repair, against {base}", "heading")
            page += pages.diff(before, review.repair) or pages.paragraph("It is the same.", "muted")
        return page

    def _show(self) -> None:
        handback, protections = self._handback, self._consent.protections
        results = pages.paragraph("Run with it", "heading") + pages.checklist_table(handback.trial)
        self.page.set_markup((results if handback.trial else "") + self._preview)
        self.run_button.setEnabled(not (handback.running or handback.trial))
        hints = ["Running…" if handback.running else "" if handback.trial else "None of it has been run."]
        own = self._case.local_repair
        if self._review.repair and own and own.code != self._review.repair:
            hints.append("Keeping it replaces your local repair, which Undo in the Repair tab brings back.")
        uncontained = "Code cannot be contained on this computer: read it before you run or keep it."
        self.say(
            " ".join([*hints, handback.folder_problem]).strip(),
            "" if protections and protections.contained else uncontained,
        )
