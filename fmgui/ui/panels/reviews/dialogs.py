"""The small dialogs of reviewing, and the frame that they share with the sign-off dialog."""

from collections.abc import Callable, Collection, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from fmgui.model.case import Case
from fmgui.model.fixture import Fixture
from fmgui.model.notes import Note
from fmgui.model.values import show
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.text import as_markup, label, one_line, set_role
from fmgui.ui.theme import GAP, WIDE
from fmgui.ui.widgets.layouts import open_at


class ReviewDialog(QDialog):
    """A heading, a `body`, and a `message` beside the buttons. Ctrl+Return confirms; Return never does."""

    def __init__(
        self, parent: QWidget, title: str, heading: str, confirm: str, cancel: str = "Cancel"
    ) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.message = label(role="muted", wrap=True)
        self.cancel_button = QPushButton(cancel, autoDefault=False)
        self.confirm_button = QPushButton(autoDefault=False)
        self.confirm_button.setProperty("role", "primary")
        self.set_confirm(confirm)
        self.body, self.buttons = QVBoxLayout(), QHBoxLayout()
        self.body.addWidget(label(heading[:160], "heading", wrap=True))
        self.buttons.addWidget(self.message, 1)
        self.buttons.addWidget(self.cancel_button)
        self.buttons.addWidget(self.confirm_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(WIDE, WIDE, WIDE, WIDE)
        layout.setSpacing(GAP)
        layout.addLayout(self.body, 1)
        layout.addLayout(self.buttons)
        self.cancel_button.clicked.connect(self.reject)
        self.confirm_button.clicked.connect(self.confirm)
        bind_keys(self, "Ctrl+Return; Ctrl+Enter", self.confirm_button.click)

    def confirm(self) -> None:
        self.accept()

    def set_confirm(self, text: str, enabled: bool = True) -> None:
        self.confirm_button.setText(f"{text} (Ctrl+Return)")
        self.confirm_button.setEnabled(enabled)

    def say(self, hint: str, problem: str = "") -> None:
        self.message.setText(problem or hint)
        set_role(self.message, "bad" if problem else "muted")


def bind_keys(owner: QWidget, keys: str, slot: Callable[[], None]) -> None:
    shortcut = QShortcut(owner)
    shortcut.setAutoRepeat(False)
    shortcut.setKeys(QKeySequence.listFromString(keys))
    shortcut.activated.connect(slot)


def name_edit(name: str) -> QLineEdit:
    edit = QLineEdit(name, placeholderText="Your name")
    edit.setAccessibleName("Reviewer")
    edit.setToolTip("The name that you last signed with, or else git's user.name")
    return edit


class NoteEdit(QPlainTextEdit):
    """Edits one draft note, and saves it as it is typed."""

    def __init__(self, reviews: ReviewController, case: Case, draft: Note) -> None:
        super().__init__(tabChangesFocus=True)
        self._reviews, self._case, self._draft = reviews, case, draft
        self.setAccessibleName("Note")
        self.setPlainText(draft.text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.textChanged.connect(self._save)

    def _save(self) -> None:
        self._draft = self._reviews.save_draft(self._case, self._draft, self.toPlainText())


class PreviewTable(QTreeWidget):
    """Rows of plain text, each cut to its column, with the whole in a tooltip."""

    def __init__(self, name: str, widths: Mapping[str, int]) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setAccessibleName(name)
        self.setHeaderLabels(list(widths))
        for column, width in enumerate(widths.values()):
            self.setColumnWidth(column, width)

    def add(self, *texts: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self, [one_line(text) for text in texts])
        for column, text in enumerate(texts):
            item.setToolTip(column, as_markup(text))
        return item


class FixtureChooser(ReviewDialog):
    """Lists fixtures to tick, and hands the ticked ones to `then`. Doubtful inputs start unticked."""

    def __init__(
        self,
        parent: QWidget,
        verb: str,
        fixtures: Sequence[Fixture],
        then: Callable[[list[Fixture]], None],
        doubtful: Collection[str] = (),
    ) -> None:
        super().__init__(parent, f"{verb} fixtures", f"{verb} these fixtures?", verb)
        self._verb, self._fixtures, self._then = verb, fixtures, then
        self.table = PreviewTable("Fixtures", {"Fixture": 240, "Input": 280, "Expected": 120, "": 140})
        self._items = []
        for fixture in fixtures:
            doubt = "outside the contract?" if fixture.call.key in doubtful else ""
            remark = doubt or ("" if fixture.confirmed else "unconfirmed")
            item = self.table.add(
                fixture.label, fixture.call.written("")[1:-1], show(fixture.expected), remark
            )
            item.setCheckState(0, Qt.CheckState.Unchecked if doubt else Qt.CheckState.Checked)
            self._items.append(item)
        self.table.setCurrentItem(self._items[0])
        self.body.addWidget(self.table, 1)
        self.say("Space ticks a fixture, and Ctrl+A all or none.")
        self.table.itemChanged.connect(self._count)
        bind_keys(self, "Ctrl+A", self._toggle_all)
        self._count()
        self.table.setFocus()
        open_at(self, 860, 420)

    def confirm(self) -> None:
        self._then(self._ticked())
        self.accept()

    def _ticked(self) -> list[Fixture]:
        pairs = zip(self._fixtures, self._items, strict=True)
        return [fixture for fixture, item in pairs if item.checkState(0) is Qt.CheckState.Checked]

    def _toggle_all(self) -> None:
        state = Qt.CheckState.Unchecked if self._ticked() else Qt.CheckState.Checked
        self.table.blockSignals(True)
        for item in self._items:
            item.setCheckState(0, state)
        self.table.blockSignals(False)
        self._count()

    def _count(self) -> None:
        count = len(self._ticked())
        self.set_confirm(f"{self._verb} {count}", count > 0)
