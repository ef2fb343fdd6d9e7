"""The dialogs for dismissing a finding or a verdict, and for how many reviewers a case needs."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from fmgui.model.case import Case
from fmgui.model.findings import Finding
from fmgui.model.review import Vote
from fmgui.reviews.sign_off import dismissal_problem, name_problem
from fmgui.ui.context import Context
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.panels.reviews.dialogs import ReviewDialog, name_edit
from fmgui.ui.text import label
from fmgui.ui.widgets.layouts import open_at

_MOST_APPROVALS = 20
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


class TeamDialog(ReviewDialog):
    """Sets the two things that the queue depends on."""

    def __init__(self, parent: QWidget, context: Context, reviews: ReviewController) -> None:
        super().__init__(parent, "Name and approvals", "Who reviews", "Save")
        self._reviews = reviews
        self.name = name_edit(context.state.reviewer)
        self.approvals = QSpinBox(maximum=_MOST_APPROVALS)
        self.approvals.setSpecialValueText("not set")
        self.approvals.setValue(context.state.approvals or 0)
        form = QFormLayout()
        form.addRow("Revie&wer", self.name)
        form.addRow("&Approvals needed", self.approvals)
        self.body.addLayout(form)
        hint = "With a number, a case that so many others have signed stays out of your queue."
        self.body.addWidget(label(hint, "muted", wrap=True))
        (self.approvals if self.name.text() else self.name).setFocus()
        self.approvals.selectAll()
        open_at(self, 560, 180)

    def confirm(self) -> None:
        self.say("", problem := name_problem(self.name.text()))
        if not problem:
            self._reviews.set_team(self.name.text(), self.approvals.value() or None)
            self.accept()
