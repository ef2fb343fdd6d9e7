"""The dialog that shows the work that a reviewer attached, before any of it is run or written."""

from PySide6.QtWidgets import QPushButton, QWidget

from fmgui.casefiles import code_under_study
from fmgui.model.case import Case, Stage
from fmgui.model.review import Review
from fmgui.ui.context import Context
from fmgui.ui.controllers.attached import AttachedWorkController
from fmgui.ui.panels.reviews import pages
from fmgui.ui.panels.reviews.dialogs import ReviewDialog
from fmgui.ui.widgets.layouts import open_at


class AttachedWorkDialog(ReviewDialog):
    """Confirming writes into the case's folder where it has one, and otherwise keeps it as local work."""

    def __init__(
        self, parent: QWidget, context: Context, attached: AttachedWorkController, case: Case, review: Review
    ) -> None:
        heading = f"{review.reviewer} attached {review.attached}"
        confirm = "Write into the folder" if attached.edits else "Use"
        super().__init__(parent, "Attached work", heading, confirm, "Close")
        self._consent, self._attached, self._case, self._review = context.consent, attached, case, review
        self._is_forced = False
        self._preview = self._preview_page()
        self.page = pages.RichTextView(context.theme, "What is attached")
        self.run_button = QPushButton("&Run it", autoDefault=False)
        self.keep_button = QPushButton("&Use as my own", autoDefault=False)
        self.body.addWidget(self.page, 1)
        self.body.addWidget(self.message)
        self.buttons.insertWidget(0, self.run_button)
        self.buttons.insertStretch(1)
        self.buttons.insertWidget(3, self.keep_button)
        self.keep_button.setVisible(bool(attached.edits))
        self.run_button.clicked.connect(self._run)
        self.keep_button.clicked.connect(self._keep)
        attached.trial_changed.connect(self._show)
        self.finished.connect(attached.stop)
        context.state.case_changed.connect(self.reject)
        self._show()
        self.page.setFocus()
        open_at(self, 860, 560)

    def confirm(self) -> None:
        if self._attached.edits and self._attached.outdated and not self._is_forced:
            self._is_forced = True
            self.set_confirm("Write it all the same")
            self.say("", f"{self._attached.outdated} Writing replaces newer work.")
        elif self._attached.edits:
            self._attached.write()
            self.accept()
        else:
            self._keep()

    def _run(self) -> None:
        self._attached.run(self._review)

    def _keep(self) -> None:
        self._attached.keep(self._review)
        self.accept()

    def _preview_page(self) -> str:
        review, edits = self._review, self._attached.edits
        page = "".join(pages.paragraph(text, "note") for text in review.remarks)
        page += pages.attached_fixtures(review)
        for edit in edits:
            page += pages.paragraph(f"Will change {edit.path}", "heading") + pages.diff(*edit.texts)
        if review.repair and not any(edit.is_repair for edit in edits):
            base = Stage.FIXED if self._case.sources[Stage.FIXED].present else Stage.BROKEN
            before = code_under_study(self._case, base)
            page += pages.paragraph(f"The repair, against {base}", "heading")
            page += pages.diff(before, review.repair) or pages.paragraph("It is the same.", "muted")
        return page

    def _show(self) -> None:
        attached, protections = self._attached, self._consent.protections
        results = pages.paragraph("Run with it", "heading") + pages.checklist_table(attached.trial)
        self.page.set_markup((results if attached.trial else "") + self._preview)
        self.run_button.setEnabled(not (attached.running or attached.trial))
        hints = ["Running…" if attached.running else "" if attached.trial else "None of it has been run."]
        own = self._case.local_repair
        if self._review.repair and own and own.code != self._review.repair:
            hints.append("Your own repair is kept too, in the Repair tab.")
        uncontained = "Code cannot be contained on this computer: read it before you run or use it."
        self.say(
            " ".join(filter(None, [*hints, attached.outdated, attached.folder_problem])),
            "" if protections and protections.contained else uncontained,
        )
