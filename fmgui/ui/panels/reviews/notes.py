"""The dialog for one line or one fixture: the notes on it, their answers, and the reviewer's own draft."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from fmgui.model.case import Case
from fmgui.model.notes import Anchor, LineAnchor, Note
from fmgui.model.prose import as_sentence
from fmgui.model.review import Discussion
from fmgui.reviews.sign_off import name_problem
from fmgui.ui.context import Context
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.panels.reviews.dialogs import NoteEdit, ReviewDialog, name_edit
from fmgui.ui.text import label, set_role
from fmgui.ui.theme import GAP, TIGHT, WIDE, code_font
from fmgui.ui.widgets.layouts import open_at


class DiscussionBox(QFrame):
    """One note with its replies, and a line for the next. `send` is told whether to leave it done."""

    def __init__(self, discussion: Discussion, send: Callable[["DiscussionBox", bool], None]) -> None:
        super().__init__()
        self.discussion = discussion
        self.answer = QLineEdit(placeholderText="Your answer")
        self.answer.setAccessibleName(f"Answer to {discussion.review.reviewer}")
        self.answer_button = QPushButton("Answer", autoDefault=False)
        self.answer_button.setEnabled(False)
        self.done_button = QPushButton(autoDefault=False)
        self.status, self.replies = label(), label(wrap=True)
        text = label(discussion.note.text.strip(), wrap=True)
        for selectable in (text, self.replies):
            selectable.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.replies.setIndent(WIDE)
        top, bottom = QHBoxLayout(), QHBoxLayout()
        top.addWidget(label(f"{discussion.review.reviewer}, {discussion.review.when}", "muted", wrap=True), 1)
        top.addWidget(self.status)
        for widget in (self.answer, self.answer_button, self.done_button):
            bottom.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, GAP)
        layout.setSpacing(TIGHT)
        layout.addLayout(top)
        layout.addWidget(text)
        layout.addWidget(self.replies)
        layout.addLayout(bottom)
        self.answer.textChanged.connect(lambda typed: self.answer_button.setEnabled(bool(typed.strip())))
        self.answer.returnPressed.connect(self.answer_button.click)
        self.answer_button.clicked.connect(lambda: send(self, self.discussion.is_done))
        self.done_button.clicked.connect(lambda: send(self, not self.discussion.is_done))
        self.show_discussion(discussion)

    def show_discussion(self, discussion: Discussion) -> None:
        self.discussion = discussion
        self.status.setText("✓ done" if discussion.is_done else "● open")
        set_role(self.status, "muted" if discussion.is_done else "warn")
        self.replies.setText("\n".join(discussion.reply_lines))
        self.replies.setVisible(bool(discussion.replies))
        self.done_button.setText("Reopen" if discussion.is_done else "Mark done")


class NoteDialog(ReviewDialog):
    """An answer goes into the history at once. A new note is a draft until its writer signs."""

    def __init__(
        self,
        parent: QWidget,
        context: Context,
        reviews: ReviewController,
        case: Case,
        draft: Note,
        anchor: Anchor,
    ) -> None:
        super().__init__(parent, "Notes", as_sentence(f"on {anchor}"), "Close", "&Delete my note")
        self._reviews, self._case, self._anchor = reviews, case, anchor
        self._sending: DiscussionBox | None = None
        self._is_closing = False
        self.name = name_edit(context.state.reviewer)
        self.text = NoteEdit(reviews, case, draft)
        self.boxes = [DiscussionBox(found, self._send) for found in reviews.notes.at(anchor).discussions]
        if isinstance(anchor, LineAnchor):
            quote = label(anchor.quote, "muted", wrap=True)
            quote.setFont(code_font())
            self.body.addWidget(quote)
        if self.boxes:
            self._add_discussions()
        self.body.addWidget(self.text, 0 if self.boxes else 1)
        self.cancel_button.clicked.connect(self.text.clear)
        self.text.textChanged.connect(self._show_status)
        reviews.changed.connect(self._show_status)
        reviews.notes.changed.connect(self._show_discussions)
        reviews.entry_written.connect(self._sent)
        self._show_status()
        waiting = [box for box in self.boxes if not box.discussion.is_done]
        (waiting[0].answer if waiting and not draft.text else self.text).setFocus()
        open_at(self, 640, 220 + 100 * min(len(self.boxes), 3))

    def confirm(self) -> None:
        """An answer that was typed and not sent is sent first."""
        if unsent := next((box for box in self.boxes if box.answer.text().strip()), None):
            self._is_closing = True
            unsent.answer_button.click()
        else:
            self.accept()

    def _add_discussions(self) -> None:
        column = QVBoxLayout(inner := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        for box in self.boxes:
            column.addWidget(box)
        column.addStretch()
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(inner)
        self.body.addWidget(scroll, 1)
        if not self._reviews.is_name_known:
            form = QFormLayout()
            form.addRow("Revie&wer", self.name)
            self.body.addLayout(form)
        self.text.setPlaceholderText("A new note of your own")
        self.text.setFixedHeight(self.fontMetrics().lineSpacing() * 3 + WIDE)

    def _send(self, box: DiscussionBox, done: bool) -> None:
        if problem := name_problem(self.name.text()):
            self._is_closing = False
            self.say("", problem)
            self.name.setFocus()
        elif not self._sending:
            self._sending = box
            self._reviews.reply(self._case, box.discussion, self.name.text(), box.answer.text(), done=done)

    def _sent(self, problem: str) -> None:
        box, self._sending = self._sending, None
        if problem:
            self._is_closing = False
            self.say("", f"Not saved. {problem}")
        elif box:
            box.answer.clear()
            if self._is_closing:
                self.confirm()

    def _show_discussions(self) -> None:
        now = {
            (found.review.clock, found.index): found
            for found in self._reviews.notes.at(self._anchor).discussions
        }
        for box in self.boxes:
            box.show_discussion(now.get((box.discussion.review.clock, box.discussion.index), box.discussion))

    def _show_status(self) -> None:
        has_draft = bool(self.text.toPlainText())
        self.cancel_button.setVisible(has_draft)
        if has_draft or not self.boxes:
            self.say("Kept as you type, and added to your next sign-off.", self._reviews.drafts.fault)
        else:
            self.say("Answers travel with your next export.", self._reviews.drafts.fault)
