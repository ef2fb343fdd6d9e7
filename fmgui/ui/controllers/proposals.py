"""The open case's added fixtures, which are kept in the store, apart from its own."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import read_fixtures
from fmgui.model.case import Case
from fmgui.model.fixture import Fixture, naming_functions
from fmgui.model.prose import counted
from fmgui.model.values import identity
from fmgui.reviews.work import PROPOSED
from fmgui.ui.context import Context
from fmgui.ui.controllers.saved_items import SavedItems
from fmgui.ui.tasks import in_thread


class ProposalController(QObject):
    """Adds and removes the reviewer's fixtures, each time as a step that can be undone."""

    changed = Signal(object)  # list[Fixture]
    preview_needed = Signal(object)  # list[Fixture] that the user has asked to keep, but has not seen

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks, self._state = context.tasks, context.state
        self._saved = SavedItems(context, PROPOSED, self)
        self._undo = context.undo
        self._saved.changed.connect(self._announce)

    @property
    def fixtures(self) -> list[Fixture]:
        return self._saved.items

    @property
    def selected(self) -> Fixture | None:
        """The added fixture that is on show: as a row of the grid, or as the input that was just kept."""
        row, scratch = self._state.row, self._state.scratch
        if scratch:
            return next(
                (fixture for fixture in reversed(self.fixtures) if fixture.call.key == scratch.call.key), None
            )
        if row is None or row.variants or row.call is None:
            return None
        key = row.label, row.call.key, identity(row.expected)
        return next((fixture for fixture in self.fixtures if fixture.key == key), None)

    def doubtful_inputs(self) -> set[str]:
        """The keys of the calls that the audit takes to be perhaps outside the contract."""
        audit = self._state.audit
        if audit is None:
            return set()
        witnesses = [finding.witness for finding in audit.findings] + [
            trial.witness for trial in audit.trials
        ]
        return {witness.call.key for witness in witnesses if witness and witness.maybe_outside_contract}

    def keep(self, fixtures: Sequence[Fixture]) -> None:
        self._change([], list(fixtures))
        self._state.announce(f"Added {counted(len(fixtures), 'fixture')}, marked + at the end of the grid.")

    def remove(self, fixtures: Sequence[Fixture]) -> None:
        self._change(list(fixtures), [])
        self._state.announce(
            f"Removed {counted(len(fixtures), 'added fixture')}. Edit ▸ Undo takes that back."
        )

    def add_file(self, path: Path) -> None:
        if self._state.case:
            self._tasks.spawn(self._add_file(self._state.case, path))

    async def _add_file(self, case: Case, path: Path) -> None:
        fixtures = await in_thread(lambda task: read_fixtures(path))
        if case.project:
            fixtures = naming_functions(fixtures, case.entry)
        if self._state.case and self._state.case.key == case.key:
            self.keep(fixtures)
        else:
            self._saved.edit(added=fixtures, case=case)

    def _change(self, removed: list[Fixture], added: list[Fixture]) -> None:
        keys = {fixture.key for fixture in (*removed, *added)}
        before = [fixture for fixture in self.fixtures if fixture.key in keys]
        change = partial(self._saved.edit, removed, added)
        change()
        self._undo.record("the change of fixtures", partial(self._saved.edit, added, before), change)

    def propose(self, fixtures: list[Fixture]) -> None:
        """Keeps them at once if they are on show, and otherwise after a preview."""
        shown = self._state.scratch or self._state.row
        if shown and shown.call and all(fixture.call.key == shown.call.key for fixture in fixtures):
            self.keep(fixtures)
        else:
            self.preview_needed.emit(fixtures)

    def _announce(self) -> None:
        self.changed.emit(self.fixtures)
