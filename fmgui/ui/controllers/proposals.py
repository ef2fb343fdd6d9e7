"""The open case's proposed fixtures, which are kept in the store, apart from the published ones."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import read_fixtures
from fmgui.model.case import Case
from fmgui.model.fixture import Fixture
from fmgui.model.prose import counted
from fmgui.model.values import identity
from fmgui.reviews.work import PROPOSED
from fmgui.ui.context import Context
from fmgui.ui.controllers.saved_items import SavedItems
from fmgui.ui.tasks import in_thread


class ProposalController(QObject):
    """Keeps and removes proposed fixtures, and can undo that."""

    changed = Signal(object)  # list[Fixture]
    preview_needed = Signal(object)  # list[Fixture] that the user has asked to keep, but has not seen

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks, self._state = context.tasks, context.state
        self._saved = SavedItems(context, PROPOSED, self)
        self._undo: list[tuple[list[Fixture], list[Fixture]]] = []  # what to remove and to add
        self._saved.changed.connect(self._announce)
        self._state.case_changed.connect(self._forget_undo)

    @property
    def fixtures(self) -> list[Fixture]:
        return self._saved.items

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def selected(self) -> Fixture | None:
        """The proposed fixture that is on show: as a row of the grid, or as the input that was just kept."""
        row, scratch = self._state.row, self._state.scratch
        if scratch:
            return next((each for each in reversed(self.fixtures) if each.call.key == scratch.call.key), None)
        if row is None or row.variants or row.call is None:
            return None
        key = row.label, row.call.key, identity(row.expected)
        return next((each for each in self.fixtures if each.key == key), None)

    def doubtful_inputs(self) -> set[str]:
        """The keys of the calls that the audit takes to be perhaps outside the contract."""
        audit = self._state.audit
        if audit is None:
            return set()
        witnesses = [each.witness for each in audit.findings] + [each.witness for each in audit.trials]
        return {each.call.key for each in witnesses if each and each.maybe_outside_contract}

    def keep(self, fixtures: Sequence[Fixture]) -> None:
        self._change([], list(fixtures))
        kept = counted(len(fixtures), "proposed fixture")
        self._state.announce(f"Kept {kept}, marked + at the end of the grid. Ctrl+Alt+Z undoes it.")

    def remove(self, fixtures: Sequence[Fixture]) -> None:
        self._change(list(fixtures), [])
        removed = counted(len(fixtures), "proposed fixture")
        self._state.announce(f"Removed {removed}. Ctrl+Alt+Z undoes it.")

    def undo(self) -> None:
        self._saved.edit(*self._undo.pop())
        self._state.announce("The last change to the proposed fixtures is undone.")

    def add_file(self, path: Path) -> None:
        if self._state.case:
            self._tasks.spawn(self._add_file(self._state.case, path))

    async def _add_file(self, case: Case, path: Path) -> None:
        fixtures = await in_thread(lambda task: read_fixtures(path))
        if self._state.case and self._state.case.key == case.key:
            self.keep(fixtures)
        else:
            self._saved.edit(added=fixtures, case=case)

    def _change(self, removed: list[Fixture], added: list[Fixture]) -> None:
        keys = {each.key for each in (*removed, *added)}
        self._undo.append((added, [each for each in self.fixtures if each.key in keys]))
        self._saved.edit(removed, added)

    def propose(self, fixtures: list[Fixture]) -> None:
        """Keeps them at once if they are on show, and otherwise after a preview."""
        shown = self._state.scratch or self._state.row
        if shown and shown.call and all(each.call.key == shown.call.key for each in fixtures):
            self.keep(fixtures)
        else:
            self.preview_needed.emit(fixtures)

    def _announce(self) -> None:
        self.changed.emit(self.fixtures)

    def _forget_undo(self) -> None:
        self._undo.clear()
