"""The open case's work in progress, kept in step with the review store."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from fmgui.model.case import Case
from fmgui.reviews.store import StoreError
from fmgui.reviews.work import WorkEdit, WorkKind
from fmgui.ui.context import Context
from fmgui.ui.tasks import LatestTask, in_thread

T = TypeVar("T")


class SavedItems(QObject, Generic[T]):
    """The open case's items of one kind: its draft notes, say, or its proposed fixtures.

    An edit shows at once and is written with no delay, so that a crash loses only the last keystrokes.
    """

    changed = Signal()  # `items`, `ready` or `fault`
    window_activated = Signal()  # another window or a command may have written to the store meanwhile

    def __init__(self, context: Context, kind: WorkKind[T], parent: QObject) -> None:
        super().__init__(parent)
        self.items: list[T] = []
        self.ready = False  # the items have been read
        self.fault = ""  # why the last edits are not saved
        self._state, self._store, self._kind = context.state, context.store, kind
        self._case_key: object = None
        self._task = LatestTask(context.tasks)
        self._state.case_changed.connect(self._case_changed)
        self.window_activated.connect(self.refresh)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.applicationStateChanged.connect(self._application_state_changed)

    def edit(self, removed: Sequence[T] = (), added: Sequence[T] = (), case: Case | None = None) -> None:
        """Change the items of `case`, which is the open one by default."""
        if case := case or self._state.case:
            edit = WorkEdit(case, self._kind, removed, added)
            self._store.queue(edit)
            self.refresh()
            if case.key == self._case_key:
                self.items = edit.applied_to(self.items)
                self.changed.emit()

    def refresh(self) -> None:
        self._task.spawn(self._write_and_read(self._state.case))

    async def _write_and_read(self, case: Case | None) -> None:
        fault = ""
        try:
            await in_thread(lambda task: self._store.flush())
        except StoreError as error:
            fault = f"Your edits are kept in this window, but are not saved. {error}"
        if fault and fault != self.fault:
            self._state.report_problem(fault)
        items = await in_thread(lambda task: self._read(case))
        if (items, fault, True) != (self.items, self.fault, self.ready):
            self.items, self.fault, self.ready = items, fault, True
            self.changed.emit()

    def _read(self, case: Case | None) -> list[T]:
        if case is None:
            return []
        try:
            return self._store.items(self._kind, case)
        except StoreError:
            # The reviews panel says what is wrong with the store.
            return self._store.queued(self._kind, case, self.items)

    def _case_changed(self) -> None:
        key = self._state.case.key if self._state.case else None
        # A reload keeps the items, since an editor may be open on them.
        if key != self._case_key:
            self._case_key, self.items, self.ready = key, [], False
        self.refresh()
        self.changed.emit()

    def _application_state_changed(self, state: Qt.ApplicationState) -> None:
        if state is Qt.ApplicationState.ApplicationActive and self.ready:
            self.window_activated.emit()
