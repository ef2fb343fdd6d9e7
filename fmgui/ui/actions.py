"""One table of commands gives the menus, the keys, their enablement and the Help list."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

MENUS = ("&File", "&Edit", "&View", "&Go", "&Run", "&Debug", "Rev&iew", "&Help")


@dataclass(frozen=True)
class Command:
    menu: str  # "File", or "File/Export picture" for a submenu
    text: str
    perform: Callable[[], object]
    keys: str | QKeySequence.StandardKey = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None  # makes it a toggle
    section: int = 5  # a menu is ordered by section, with a line between sections


class Actions(QObject):
    def __init__(self, bar: QMenuBar, commands: Iterable[Command]) -> None:
        super().__init__(bar)
        self.menus = {title.replace("&", ""): bar.addMenu(title) for title in MENUS}
        self.table: list[tuple[Command, QAction]] = []
        sections: dict[str, int] = {}
        for command in sorted(commands, key=lambda command: command.section):
            top = command.menu.partition("/")[0]
            if sections.setdefault(top, command.section) != command.section:
                sections[top] = command.section
                self.menus[top].addSeparator()
            self._add(command)
        for menu in self.menus.values():
            menu.aboutToShow.connect(self.refresh)
            _assign_letters(menu)

    def find(self, text: str) -> QAction:
        return next(action for command, action in self.table if command.text == text)

    def refresh(self) -> None:
        for command, action in self.table:
            if command.enabled:
                action.setEnabled(command.enabled())
            if command.checked:
                action.setChecked(command.checked())

    def _menu(self, path: str) -> QMenu:
        if path not in self.menus:
            top, _, name = path.partition("/")
            self.menus[path] = self.menus[top].addMenu(name)
        return self.menus[path]

    def _add(self, command: Command) -> None:
        action = self._menu(command.menu).addAction(command.text)
        action.setCheckable(command.checked is not None)
        action.setShortcut(QKeySequence(command.keys))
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
