"""The dialogs for dismissing a finding or a verdict, and for how many reviewers a case needs."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from fmgui.model.case import Case
from fmgui.model.findings import Finding
from fmgui.model.review import Vote
from fmgui.reviews.sign_off import dismissal_problem
from fmgui.ui.context import Context
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.panels.reviews.dialogs import ReviewDialog, name_edit
from fmgui.ui.text import label
from fmgui.ui.widgets.layouts import open_at

_QUOTED = 400


class DismissalDialog(ReviewDialog):
    """Takes the reason for dismissing a finding or a verdict, or for undoing that."""

    def __init__(
        self, parent: QWidget, context: Context, reviews: ReviewController, case: Case, target: Finding | Vote
    ) -> None:
        self._undo = reviews.is_dismissed(target)
        if isinstance(target, Vote):
            verb = "Restore" if self._undo else "Dismiss"
            heading, quotes = f"{verb} the verdict of {target.reviewer}", [target.caption, *target.remarks]
        else:
            verb = "Restore" if self._undo else "Dismiss"
            alike = f", with the {len(target.alike)} like it" if target.alike else ""
            heading, quotes = f"{verb} this finding{alike}", [target.message.replace("`", "")]
        super().__init__(parent, verb, heading, verb)
        self._reviews, self._case, self._target = reviews, case, target
        self.name: QLineEdit = name_edit(context.state.reviewer)
        self.reason = QPlainTextEdit(tabChangesFocus=True)
        self.reason.setAccessibleName("Reason")
        quote = "\n".join(quotes)
        self.body.addWidget(label(quote[:_QUOTED] + "…" * (len(quote) > _QUOTED), "muted", wrap=True))
        form = QFormLayout()
        form.addRow("Revie&wer", self.name)
        form.addRow("&Reason", self.reason)
        self.body.addLayout(form, 1)
        self.say("It goes into the history, and holds until the case changes.")
        reviews.entry_written.connect(self._entry_written)
        (self.reason if self.name.text() else self.name).setFocus()
        open_at(self, 680, 300)

    def confirm(self) -> None:
        name, reason = self.name.text(), self.reason.toPlainText()
        problem = dismissal_problem(name, reason)
        self.say("Saving…", problem)
        if not problem:
            self.confirm_button.setEnabled(False)
            self._reviews.dismiss(self._case, self._target, name, reason, self._undo)

    def _entry_written(self, problem: str) -> None:
        if problem:
            self.say("", f"Not saved. {problem}")
            self.confirm_button.setEnabled(True)
        else:
            self.accept()
