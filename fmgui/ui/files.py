"""Ways in and out for cases: open, drop, paste, recent, new, export, and reloading on a change."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from fmgui.casefiles import export_case, from_text, watched_files
from fmgui.folders import CASES
from fmgui.model.case import Case, Location
from fmgui.reviews.store import open_case
from fmgui.ui.actions import Command
from fmgui.ui.context import Context, store_paths, stored_paths
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.controllers.new_case import NewCaseController
from fmgui.ui.controllers.open_case import OpenCaseController
from fmgui.ui.file_dialogs import ask_files, ask_folder, ask_output
from fmgui.ui.panels.new_case import NewCaseDialog
from fmgui.ui.tasks import LatestTask, in_thread, writing
from fmgui.ui.watcher import Watcher
from fmgui.ui.widgets.document import TextDialog
from fmgui.workflows.outputs import Output
from fmgui.workflows.project.importing import ImportedProject

_RECENT = 10


class FileCommands(QObject):
    """The window's commands that open, paste, reload, start and export a case."""

    def __init__(
        self, context: Context, cases: LibraryController, open_case: OpenCaseController, window: QWidget
    ) -> None:
        super().__init__(window)
        self._context = context
        self._cases, self._open_case, self._window = cases, open_case, window
        self._state = context.state
        self._reloading = LatestTask(context.tasks)
        self._watcher = Watcher(self)
        self.new_case = NewCaseController(context, self)
        self.new_case.created.connect(self._started)
        self.recent_menu = QMenu("Open recent", window)
        self.recent_menu.menuAction().setMenuRole(QAction.MenuRole.NoRole)
        self.recent_menu.aboutToShow.connect(self._list_recent)
        self.recent_menu.triggered.connect(self._open_recent)
        self._watcher.changed.connect(self.reload)
        self._state.case_changed.connect(self._watch)

    def commands(self) -> list[Command]:
        return [
            Command("File", "New case…", self._ask_new, "Ctrl+N", section=1),
            Command(
                "File",
                "Open file…",
                lambda: ask_files(self._window, "Open cases", self.open),
                "Ctrl+O",
                section=1,
            ),
            Command(
                "File",
                "Open folder…",
                lambda: ask_folder(self._window, "Open a folder", self.open),
                section=1,
            ),
            Command("File", "Open the bundled cases", lambda: self.open([CASES]), section=1),
            Command("File", "Export case…", self._ask_export, "", lambda: self._state.case is not None),
            Command("Edit", "Paste a case", self.paste, "Ctrl+V", section=3),
        ]

    def open(self, paths: list[Path]) -> None:
        paths = [path.absolute() for path in paths]
        recent = dict.fromkeys([*paths, *stored_paths(self._context.settings, "recent")])
        store_paths(self._context.settings, "recent", [path for path in recent if path != CASES][:_RECENT])
        self._cases.open(paths)

    def paste(self) -> None:
        if not self.take(QApplication.clipboard().mimeData()):
            self._state.announce("The clipboard holds no text or file to open.")

    def can_take(self, data: QMimeData | None) -> bool:
        """Whether `take` could open what is being dragged or pasted."""
        return data is not None and (bool(_local_paths(data)) or data.hasText())

    def take(self, data: QMimeData | None) -> bool:
        """Open what was dropped or pasted. A link is only text: nothing is ever fetched."""
        if data is None or not self.can_take(data):
            return False
        if paths := _local_paths(data):
            self.open(paths)
        else:
            self._context.tasks.spawn(self._open_text(data.text()))
        return True

    def reload(self) -> None:
        if self._state.case and (location := self._state.case.location):
            self._reloading.spawn(self._reload(location))

    def export(self, path: Path) -> None:
        if case := self._state.case:
            self._context.tasks.spawn(self._export(case, path))

    async def _open_text(self, text: str) -> None:
        for case in await in_thread(lambda _: from_text(text, "the pasted text")):
            self._open_case.open_pasted(case)

    async def _reload(self, location: Location) -> None:
        case = await in_thread(lambda _: open_case(self._context.store, location))
        self._state.set_case(case)
        self._state.announce(f"Reloaded {case.id}.")

    async def _export(self, case: Case, path: Path) -> None:
        await writing(lambda: export_case(case, path))
        self._state.announce(f"Wrote {path}.")

    def _ask_new(self) -> None:
        NewCaseDialog(self._window, self.new_case).open()

    def _ask_export(self) -> None:
        if self._state.case:
            ask_output(
                self._window,
                self._context,
                Output.RECORD,
                "Export the case",
                f"{self._state.case.id}.json",
                "JSON (*.json)",
                self.export,
            )

    def _started(self, folder: Path, imported: ImportedProject | None) -> None:
        self.open([folder])
        advice = f"Edit the files in {folder}: the case runs again whenever you save one."
        self._state.announce(f"{imported.summary()} {advice}" if imported else advice)
        if imported:
            lead = f"{imported.summary()} These files were copied, and go wherever the case goes:"
            text = "\n\n".join(["\n".join(imported.copied()), *imported.notes])
            TextDialog(self._window, "What the case holds", lead, text).open()

    def _watch(self) -> None:
        self._reloading.cancel()
        self._watcher.watch(watched_files(self._state.case) if self._state.case else [])

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in stored_paths(self._context.settings, "recent"):
            self.recent_menu.addAction(str(path).replace("&", "&&")).setData(str(path))
        if self.recent_menu.isEmpty():
            self.recent_menu.addAction("Nothing opened yet").setEnabled(False)

    def _open_recent(self, action: QAction) -> None:
        self.open([Path(action.data())])


def _local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
