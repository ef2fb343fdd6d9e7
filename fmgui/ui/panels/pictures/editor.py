"""Turns gestures on a picture into changes of the scratch input."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.literals import as_python, parse_value
from fmgui.model.fixture import Call, Part
from fmgui.pictures.parts import name_of, value_at
from fmgui.pictures.picture import InputEdit, Picture
from fmgui.pictures.scene import Grip, Mark
from fmgui.ui.controllers.scratch import ScratchController
from fmgui.ui.plots.view import Hit, PictureView
from fmgui.ui.theme import code_font


class _ValueField(QLineEdit):
    """Floats over the mark whose value it holds."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFont(code_font())
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)
        # Or the view would take the same Enter as a wish to edit again.
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.hide()

    def dismiss(self) -> None:
        if parent := self.parentWidget():
            parent.setFocus()
        self.hide()


class PictureEditor(QObject):
    """Asks the picture what a drag, a key or a menu item means, and applies that."""

    error_reported = Signal(str)  # an empty message takes the last one back

    def __init__(self, view: PictureView, scratch: ScratchController, shared_actions: list[QAction]) -> None:
        """`shared_actions` end every context menu."""
        super().__init__(view)
        self._view, self._scratch, self._shared_actions = view, scratch, shared_actions
        self._gripped: Picture | None = None
        self._typing: tuple[Call, Part] | None = None
        self._offered: list[InputEdit] = []
        self._hit: Hit | None = None
        self.field = _ValueField(view)
        self.field.returnPressed.connect(self._typed)
        self.menu = QMenu(view)
        self.menu.triggered.connect(self._picked)
        view.drag_started.connect(self._drag_started)
        view.dragged.connect(self._dragged)
        view.drag_ended.connect(scratch.end_gesture)
        view.activated.connect(self._activated)
        view.menu_requested.connect(self._show_menu)
        view.nudged.connect(self._nudged)
        view.removal_requested.connect(self._remove)

    @property
    def _picture(self) -> Picture | None:
        figure = self._view.figure
        return figure.drawing.picture if figure and figure.drawing else None

    def _apply(self, call: Call | None) -> None:
        if call:
            self._scratch.change(call)

    def _make(self, edit: InputEdit) -> None:
        if edit.removes:
            # Or the selection would pass to whatever takes the removed part's place.
            self._view.clear_selection()
        self._scratch.change(edit.call)

    def _drag_started(self) -> None:
        # The whole drag is read against the picture that it began on.
        self._gripped = self._picture
        self._scratch.begin_gesture()

    def _dragged(self, mark: Mark, hit: Hit) -> None:
        if self._gripped:
            self._apply(self._gripped.dragged(mark, hit.at, hit.mark))

    def _nudged(self, mark: Mark, right: int, up: int) -> None:
        if self._picture:
            self._apply(self._picture.nudged(mark, right, up))

    def _edits(self, hit: Hit) -> list[InputEdit]:
        return self._picture.edits(hit.mark, hit.at) if self._picture and hit.scene_index >= 0 else []

    def _activated(self, hit: Hit) -> None:
        if hit.mark and hit.mark.grip in (Grip.TYPE, Grip.MOVE):
            self._type(hit)
        elif edits := self._edits(hit):
            self._make(edits[0])

    def _remove(self, hit: Hit) -> None:
        if edit := next((edit for edit in self._edits(hit) if edit.removes), None):
            self._make(edit)

    def _show_menu(self, hit: Hit) -> None:
        self._hit, self._offered = hit, self._edits(hit)
        self.menu.clear()
        for index, edit in enumerate(self._offered):
            self.menu.addAction(edit.text.replace("&", "&&")).setData(index)
        if hit.mark and hit.mark.grip in (Grip.TYPE, Grip.MOVE):
            self.menu.addAction("Type its value").setData(len(self._offered))
        if self._picture and hit.scene_index == 0 and (close_up := self._picture.close_up(hit.at)):
            self.menu.addAction("Zoom to the nearest point", lambda: self._view.zoom_to(0, close_up))
        self.menu.addSeparator()
        self.menu.addActions(self._shared_actions)
        self.menu.popup(self._view.mapToGlobal(hit.pixel))

    def _picked(self, action: QAction) -> None:
        if action.data() is None or action in self._shared_actions or not self._hit:
            return
        if action.data() < len(self._offered):
            self._make(self._offered[action.data()])
        else:
            self._type(self._hit)

    def _type(self, hit: Hit) -> None:
        part = hit.mark.part if hit.mark else None
        if not (part and self._picture):
            return
        self._typing = self._picture.subject.call, part
        editor = self.field
        editor.setAccessibleName(f"Value of {name_of(part)}")
        editor.setText(as_python(value_at(*self._typing)))
        width = min(self._view.width(), editor.fontMetrics().horizontalAdvance(editor.text()) + 44)
        height = editor.sizeHint().height()
        left = max(0, min(hit.pixel.x() - width // 2, self._view.width() - width))
        editor.setGeometry(left, hit.pixel.y() - height // 2, width, height)
        editor.show()
        editor.selectAll()
        editor.setFocus()

    def _typed(self) -> None:
        try:
            value = parse_value(self.field.text())
        except Unreadable as error:
            self.error_reported.emit(str(error))
            return
        self.error_reported.emit("")
        self.field.dismiss()
        if self._typing and self._picture:
            self._apply(self._picture.retyped(self._typing[1], value))
