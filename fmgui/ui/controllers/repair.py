"""The open case's local repair: saved and run as it is typed, or taken from a file that is followed."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from fmgui.casefiles import (
    code_under_study,
    export_patch,
    read_code,
    with_repair,
)
from fmgui.casefiles.suggestions import as_suggestion, code_digest, is_suggestion, without_mark
from fmgui.model.case import Case, Origin, Stage
from fmgui.reviews.work import REPAIRS
from fmgui.ui.context import Context
from fmgui.ui.controllers.saved_items import SavedItems
from fmgui.ui.tasks import LatestTask, in_thread, writing
from fmgui.ui.watcher import Watcher

_PAUSE_MS = 250


class RepairController(QObject):
    """Holds the code that the Repair tab edits.

    The editor never shows the comment that marks a suggested repair. Code that is one gets it as it is saved.
    """

    opened = Signal(str)  # the code to start from: of another case, the same one reloaded, or a suggestion
    replaced = Signal(str)  # other code for the same case, which the editor can undo
    versions_changed = Signal()  # `other_versions`

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self.linked: Path | None = None  # the file that is followed
        self.other_versions: list[str] = []  # saved by other windows, or before other code took their place
        self._has_read_linked = False
        self._tasks, self._state, self._undo = context.tasks, context.state, context.undo
        self._saved = SavedItems(context, REPAIRS, self)
        self._case: Case | None = None
        self._code: str | None = None  # this window's version, as it was last saved or opened
        self._typed: str | None = None  # waiting for a pause in the typing
        self._suggestions: set[str] = set()  # digests of the suggested repairs that the editor has shown
        self._applying, self._reading = LatestTask(context.tasks), LatestTask(context.tasks)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._watcher = Watcher(self)
        self._pause.timeout.connect(self._apply_typed)
        self._watcher.changed.connect(self._linked_file_changed)
        self._saved.changed.connect(self._find_other_versions)
        self._state.case_changed.connect(self._case_changed)
        self._state.repair_changed.connect(self._follow_suggestion)

    def type(self, code: str) -> None:
        self._typed = code
        self._pause.start()

    def save_typed(self) -> None:
        """Without waiting for the pause: the case or the window is closing."""
        if self._typed is not None:
            self._save(self._marked(self._typed))

    def adopt(self, code: str) -> None:
        """Make `code` the local repair. What the reviewer had written is kept, as another version."""
        self.link(None)
        self._keep_version()
        self._replace(code)

    def start_from(self, stage: Stage) -> None:
        if self._case:
            self.link(None)
            self._replace(code_under_study(self._case, stage))

    def link(self, path: Path | None) -> None:
        """Take the repair from `path`, now and whenever it is saved. The one before is kept."""
        self.linked, self._has_read_linked = path, False
        self._watcher.watch([path] if path else [])
        self._linked_file_changed()

    def switch_version(self) -> None:
        """To the oldest of the other versions. This one stays in the store."""
        self.save_typed()
        self.link(None)
        self._code = self.other_versions[0]
        self._replace(self._code)

    def discard(self) -> None:
        self.save_typed()
        if (code := self._code) is not None:
            self._discard()
            self._undo.record("discarding the repair", partial(self.adopt, code), self._discard)

    def _discard(self) -> None:
        if self._case:
            self.link(None)
            self._applying.cancel()
            self._save(None)
            bare = replace(self._state.case or self._case, local_repair=None)
            self._state.set_repair(bare)

    def export_patch(self, path: Path) -> None:
        if self._state.case and self._state.case.local_repair:
            self._tasks.spawn(self._export_patch(self._state.case, path))

    async def _export_patch(self, case: Case, path: Path) -> None:
        self._state.announce(await writing(lambda: export_patch(case, path)))

    async def _read_linked(self, path: Path) -> None:
        code = await in_thread(lambda task: read_code(path))
        if not self._has_read_linked:
            self._has_read_linked = True
            self._keep_version()
        self._replace(code)

    async def _run(self, case: Case, code: str) -> None:
        repaired = await in_thread(lambda task: with_repair(case, code))
        self._state.set_repair(replace(self._state.case or case, local_repair=repaired.local_repair))

    def _linked_file_changed(self) -> None:
        self._reading.cancel()
        if self.linked:
            self._reading.spawn(self._read_linked(self.linked))

    def _keep_version(self) -> None:
        """The next save will not remove this version, unless the search can give it again."""
        self.save_typed()
        if self._code and not is_suggestion(self._code):
            self._code = None

    def _replace(self, code: str) -> None:
        self.replaced.emit(self._unmarked(code))
        self._typed = code
        self._apply_typed()

    def _apply_typed(self) -> None:
        if self._case and self._typed is not None:
            self._save(code := self._marked(self._typed))
            self._applying.spawn(self._run(self._case, code))

    def _unmarked(self, code: str) -> str:
        if is_suggestion(code):
            self._suggestions.add(code_digest(code))
        return without_mark(code)

    def _marked(self, code: str) -> str:
        return as_suggestion(code) if self._suggestions and code_digest(code) in self._suggestions else code

    def _save(self, code: str | None) -> None:
        old, self._code, self._typed = self._code, code, None
        self._saved.edit([] if old is None else [old], [] if code is None else [code], self._case)

    def _case_changed(self) -> None:
        typed, before, case = self._typed, self._case, self._state.case
        self.save_typed()
        self._applying.cancel()
        reloaded = before and case and before.key == case.key
        mine = self._code if reloaded and (typed is not None or self._code in self._saved.items) else None
        if not reloaded:
            self._suggestions = set()
            self.link(None)
        self._case = case
        self._code = case.local_repair.code if case and case.local_repair else None
        self.opened.emit(self._unmarked(_starting_code(case)) if case else "")
        # The reload was read before the last keystrokes, or took another window's version.
        if mine is not None and mine != self._code:
            self._code = mine
            self._replace(mine)
        self._find_other_versions()

    def _follow_suggestion(self) -> None:
        """Never over what the user has begun to type."""
        case = self._state.case
        if case and not case.local_repair and self._code is None and self._typed is None:
            self.opened.emit(self._unmarked(_starting_code(case)))

    def _find_other_versions(self) -> None:
        others = [code for code in self._saved.items if code != self._code]
        if others and not self.other_versions:
            self._state.report_problem(
                "This case has another version of your local repair. Both are kept: see the Repair tab."
            )
        self.other_versions = others
        self.versions_changed.emit()


def starting_stage(case: Case) -> Stage:
    """What the Repair tab shows while there is no local repair: the suggested one, or else `broken`."""
    return Stage.FIXED if case.lineup[Stage.FIXED].origin is Origin.CANDIDATE else Stage.BROKEN


def _starting_code(case: Case) -> str:
    if case.local_repair:
        return case.local_repair.code
    if case.candidate and starting_stage(case) is Stage.FIXED:
        return as_suggestion(case.candidate.code)
    return code_under_study(case, Stage.BROKEN)
