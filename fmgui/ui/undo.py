"""The window's one history of changes to the open case. Text fields keep their own."""

from collections.abc import Callable

from PySide6.QtGui import QUndoCommand, QUndoStack

from fmgui.ui.state import State

_MOST_STEPS = 200


class UndoHistory(QUndoStack):
    """What Edit ▸ Undo takes back. It starts anew with each case."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.setUndoLimit(_MOST_STEPS)
        self._state = state
        self._case_key: object = None
        state.case_changed.connect(self._case_changed)

    def record(self, text: str, undo: Callable[[], object], redo: Callable[[], object]) -> None:
        """Notes a change that has just been made. `text` follows "Undo" in the menu."""
        self.push(_Step(text, undo, redo))

    def _case_changed(self) -> None:
        key = self._state.case.key if self._state.case else None
        if key != self._case_key:
            self._case_key = key
            self.clear()


class _Step(QUndoCommand):
    def __init__(self, text: str, undo: Callable[[], object], redo: Callable[[], object]) -> None:
        super().__init__(text)
        self._undo, self._redo = undo, redo
        self._is_undone = False

    def undo(self) -> None:
        self._is_undone = True
        self._undo()

    def redo(self) -> None:
        # Qt also calls this when the step is pushed, by which time the change has been made.
        if self._is_undone:
            self._redo()
