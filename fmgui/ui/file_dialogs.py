"""File dialogs that do not block, and that start where the last one ended."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from fmgui.ui.context import Context, stored_paths
from fmgui.ui.tasks import in_thread
from fmgui.ui.text import message_box
from fmgui.workflows.outputs import NeedsForce, Output, check_output


def _dialog(parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    return dialog


def ask_files(parent: QWidget, title: str, then: Callable[[list[Path]], object]) -> None:
    dialog = _dialog(parent, title, "", then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.open()


def ask_folder(parent: QWidget, title: str, then: Callable[[list[Path]], object]) -> None:
    dialog = _dialog(parent, title, "", then)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def ask_file(parent: QWidget, title: str, kinds: str, then: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, title, f"{kinds};;All files (*)", lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_target(
    parent: QWidget, title: str, name: str, kinds: str, then: Callable[[Path], object], *, adds: bool = False
) -> None:
    """For a folder to make or a file to add to. `name` may come from a case, so it is made safe."""
    dialog = _dialog(parent, title, kinds, lambda paths: then(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, adds)
    dialog.setDefaultSuffix(Path(name).suffix.lstrip("."))
    dialog.selectFile("".join(sign if sign.isalnum() or sign in "-_." else "-" for sign in name)[-100:])
    dialog.open()


def ask_output(
    parent: QWidget,
    context: Context,
    kind: Output,
    title: str,
    name: str,
    kinds: str,
    then: Callable[[Path], object],
) -> None:
    """Asks for a file to write, and calls `then` only with one that may be written."""

    async def check(path: Path) -> None:
        reading = stored_paths(context.settings, "open")
        cases = [context.state.case] if context.state.case else []
        try:
            await in_thread(lambda _: check_output(path, kind, reading=reading, cases=cases))
        except NeedsForce as doubt:
            _ask_to_replace(parent, f"{doubt}. Replace it?", lambda: then(path))
        else:
            then(path)

    ask_target(parent, title, name, kinds, lambda path: context.tasks.spawn(check(path)), adds=True)


def _ask_to_replace(parent: QWidget, question: str, then: Callable[[], object]) -> None:
    box = message_box(parent, "Replace the file?", question)
    box.setIcon(QMessageBox.Icon.Warning)
    box.addButton("&Replace", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()
