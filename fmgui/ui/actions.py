"""Commands as data, and the menu bar, context menus, keys and Help list that are made from them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QMenu,
    QMenuBar,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from fmgui.ui.text import label
from fmgui.ui.widgets.layouts import open_at

MENUS = ("&File", "&Edit", "&View", "&Go", "&Run", "Rev&iew", "&Help")
# Context menus that any panel may add to. They act on `State.row` and on `State.code_cursor`.
FIXTURE_MENU, LINE_MENU = "Fixture", "Line"
_CONTEXT_MENUS = (
    "All else is on the thing that it acts on: right-click a case, fixture, line, picture, variable, finding "
    "or note. By keyboard, reach it with Tab and press the Menu key or Shift+F10."
)


@dataclass(frozen=True)
class Command:
    """A menu item, as data. A panel lists its own in `commands()`."""

    menu: str  # one of MENUS, FIXTURE_MENU or LINE_MENU; empty in a widget's own context menu
    text: str
    perform: Callable[[], object]
    keys: str = ""  # only in the menu bar
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None  # makes it a toggle
    section: int = 5  # a menu is ordered by section, with a line between sections
    # macOS moves an item with a role to the application's menu. Qt's default would guess one from the text.
    role: QAction.MenuRole = QAction.MenuRole.NoRole


class Actions(QObject):
    """Fills the menu bar with a QAction for each command."""

    def __init__(self, bar: QMenuBar, commands: Iterable[Command]) -> None:
        super().__init__(bar)
        self.menus = {title.replace("&", ""): bar.addMenu(title) for title in MENUS}
        self.table: list[tuple[Command, QAction]] = []
        self._commands = sorted(commands, key=lambda command: command.section)
        sections: dict[str, int] = {}
        for command in self._commands:
            if command.menu in (FIXTURE_MENU, LINE_MENU):
                continue
            if sections.setdefault(command.menu, command.section) != command.section:
                sections[command.menu] = command.section
                self.menus[command.menu].addSeparator()
            self._add(command)
        for menu in self.menus.values():
            menu.aboutToShow.connect(self.refresh)
            _assign_letters(menu)

    def find(self, text: str) -> QAction:
        return next(action for command, action in self.table if command.text == text)

    def of_menu(self, menu: str) -> list[Command]:
        return [command for command in self._commands if command.menu == menu]

    def refresh(self) -> None:
        """Ask each command again whether it is enabled and checked."""
        for command, action in self.table:
            if command.enabled:
                action.setEnabled(command.enabled())
            if command.checked:
                action.setChecked(command.checked())

    def _add(self, command: Command) -> None:
        action = self.menus[command.menu].addAction(command.text)
        action.setCheckable(command.checked is not None)
        action.setShortcut(QKeySequence(command.keys))
        action.setMenuRole(command.role)
        action.setData(len(self.table))
        action.triggered.connect(self._perform)
        self.table.append((command, action))

    def _perform(self) -> None:
        action = self.sender()
        assert isinstance(action, QAction)
        command, _ = self.table[action.data()]
        if command.enabled is None or command.enabled():
            command.perform()
        self.refresh()


def add_context_menu(widget: QWidget, commands: Callable[[], Iterable[Command]]) -> None:
    """A right click or the Menu key then offers those of `commands` that are enabled at that moment."""

    def show(position: QPoint) -> None:
        menu = QMenu(widget)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        offered = [command for command in commands() if command.enabled is None or command.enabled()]
        for _, section in groupby(offered, lambda command: command.section):
            menu.addSeparator()
            for command in section:
                action = menu.addAction(command.text.replace("&", "&&"))
                action.setCheckable(command.checked is not None)
                action.setChecked(bool(command.checked and command.checked()))
                action.triggered.connect(lambda _=False, perform=command.perform: perform())
        if offered:
            surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
            menu.popup(surface.mapToGlobal(position))
        else:
            menu.deleteLater()

    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(show)


class KeysDialog(QDialog):
    """Lists every command that has a key, in the order of the menus."""

    def __init__(self, parent: QWidget, bar: QMenuBar) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName("Commands and their keys")
        self.tree.setHeaderLabels(["Command", "Key"])
        self.tree.setRootIsDecorated(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        for menu in bar.findChildren(QMenu):
            for action in menu.actions():
                if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
                    QTreeWidgetItem(self.tree, [action.iconText().rstrip("…") + "    ", keys])
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(self.tree)
        layout.addWidget(label(_CONTEXT_MENUS, "muted", wrap=True))
        layout.addWidget(buttons)
        open_at(self, 480, 660)


def _assign_letters(menu: QMenu) -> None:
    """Gives each item its own underlined letter: its first, a word's first, or any that is free."""
    taken: set[str] = set()
    for pattern in ("^[a-z]", r"\b[a-z]", "[a-z]"):
        for action in menu.actions():
            text = action.text()
            free = (found for found in re.finditer(pattern, text.lower()) if found[0] not in taken)
            if "&" not in text and (letter := next(free, None)):
                taken.add(letter[0])
                action.setText(f"{text[: letter.start()]}&{text[letter.start() :]}")
