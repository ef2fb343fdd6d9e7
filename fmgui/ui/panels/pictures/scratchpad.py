"""The scratch input's history: starting a copy, changing it, and undo."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from fmgui.model.fixture import Call
from fmgui.ui.state import Scratch, State

_MOST_STEPS = 200


class Scratchpad(QObject):
    changed = Signal()

    def __init__(self, state: State, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._history: list[Scratch] = []
        self._place = -1
        self._gesture = False  # its changes make one step
        self._merging = False
        self.sessions = 0  # counts the inputs that came from elsewhere, such as witnesses
        state.scratch_changed.connect(self._follow)

    @property
    def can_start(self) -> bool:
        row = self._state.row
        return bool(row and row.call)

    @property
    def can_undo(self) -> bool:
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        return self._place < len(self._history) - 1

    def start(self) -> None:
        if not self._state.scratch and (copy := self._copy()):
            self._record(copy)

    def leave(self) -> None:
        self._state.set_scratch(None)

    def change(self, call: Call) -> None:
        """The old expected value, and a witness's other answers, say nothing of the new input."""
        scratch = self._state.scratch or self._copy()
        if scratch and call.key != scratch.call.key:
            if not self._state.scratch:
                # The untouched copy is there to undo to, but need not be run.
                self._history, self._place = [scratch], 0
            elif self._merging:
                self._place -= 1
            self._merging = self._gesture
            self._record(replace(scratch, call=call, expected=None, has_expected=False, others={}))

    def _copy(self) -> Scratch | None:
        row = self._state.row
        if row and row.call:
            return Scratch(f"copy of {row.label}", row.call, row.expected, has_expected=True)
        return None

    def begin_gesture(self) -> None:
        self._gesture, self._merging = True, False

    def end_gesture(self) -> None:
        self._gesture = self._merging = False

    def undo(self) -> None:
        self._go(self._place - 1)

    def redo(self) -> None:
        self._go(self._place + 1)

    def _record(self, scratch: Scratch) -> None:
        self._history = [*self._history[: self._place + 1], scratch][-_MOST_STEPS:]
        self._go(len(self._history) - 1)

    def _go(self, place: int) -> None:
        if place in range(len(self._history)):
            self._place = place
            self._state.set_scratch(self._history[place])

    def _follow(self) -> None:
        scratch = self._state.scratch
        if not (self._history and scratch is self._history[self._place]):
            self._history = [scratch] if scratch else []
            self._place = len(self._history) - 1
            self._merging = False
            self.sessions += bool(scratch)
        self.changed.emit()
