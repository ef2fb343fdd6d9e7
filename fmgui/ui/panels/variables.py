"""The list of a run's variables at the step on show. A click on one draws it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTreeWidget, QTreeWidgetItem

from fmgui.model.values import Value, show
from fmgui.model.watch import Listed, Words
from fmgui.pictures.watch.sheet import plain_text
from fmgui.ui.actions import Command, add_context_menu
from fmgui.ui.controllers.trace import TraceController
from fmgui.ui.text import as_markup
from fmgui.ui.theme import Theme, code_font

_LONGEST_SHOWN, _LONGEST_TIP, _LONGEST_COPIED = 80, 600, 1_000_000


class VariableList(QTreeWidget):
    """A row for each variable and a column for each stage. The rows keep their places while stepping."""

    def __init__(self, theme: Theme, controller: TraceController) -> None:
        super().__init__()
        self._theme, self._controller = theme, controller
        self._listed: list[Listed] = []
        self.setAccessibleName("Variables at this step")
        self.setHeaderLabels(["variable"])
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)
        self.itemClicked.connect(self._toggle)
        add_context_menu(self, self._commands)

    def show_variables(self) -> None:
        """Those of the controller's step."""
        watch = self._controller.watch
        listed = watch.listing(self._controller.position) if watch else []
        if [row.name for row in listed] != [row.name for row in self._listed]:
            self.clear()
            self.addTopLevelItems([QTreeWidgetItem() for _ in listed])
        self._listed = listed
        titles = ["variable", *(watch.sides if watch else ())]
        self.setColumnCount(len(titles))
        self.setHeaderLabels(titles)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        for index, row in enumerate(listed):
            if item := self.topLevelItem(index):
                self._fill(item, row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if item and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._toggle(item)
        elif event.key() == Qt.Key.Key_Escape:
            self._controller.draw_variable("")
        else:
            super().keyPressEvent(event)

    def _fill(self, item: QTreeWidgetItem, row: Listed) -> None:
        """What the step changed is bold. Values that differ have a sign as well as a colour."""
        colours, is_drawn = self._theme.colours, row.name == self._controller.variable
        is_set = not all(isinstance(value, Words) for value in row.values)
        font = code_font()
        font.setBold(row.changed)
        texts = [
            row.name + (" ≠" if row.differs else ""),
            *(plain_text(value, _LONGEST_SHOWN) for value in row.values),
        ]
        plain = colours.text if is_set else colours.muted
        inks = [plain, colours.bad, colours.good] if row.differs else [plain] * len(texts)
        tips = ["Click to stop drawing it" if is_drawn else "Click to draw it"]
        tips += [as_markup(_text(value, _LONGEST_TIP)) for value in row.values]
        for column, (text, ink, tip) in enumerate(zip(texts, inks, tips, strict=True)):
            item.setText(column, text)
            item.setFont(column, font)
            item.setToolTip(column, tip)
            item.setForeground(column, QColor(ink))
            item.setBackground(column, QColor(colours.selection if is_drawn else colours.base))

    def _toggle(self, item: QTreeWidgetItem) -> None:
        name = self._listed[self.indexOfTopLevelItem(item)].name
        self._controller.draw_variable("" if name == self._controller.variable else name)

    def _commands(self) -> list[Command]:
        controller, item = self._controller, self.currentItem()
        if not (item and controller.watch):
            return []
        row, watch = self._listed[self.indexOfTopLevelItem(item)], controller.watch
        targets = {
            "Go to its previous change": watch.change_of(row.name, controller.position, forward=False),
            "Go to its next change": watch.change_of(row.name, controller.position, forward=True),
            "Go to where it first differs": watch.first_difference_of(row.name),
        }
        copy = partial(QApplication.clipboard().setText, _text(row.values[0], _LONGEST_COPIED))
        return [
            Command(
                "",
                "Stop drawing it" if row.name == controller.variable else "Draw it",
                partial(self._toggle, item),
            ),
            *(
                Command("", text, partial(controller.move_to, position), section=6)
                for text, position in targets.items()
                if position is not None
            ),
            Command("", f"Copy its value in {watch.sides[0]}", copy, section=7),
        ]


def _text(value: Value, limit: int) -> str:
    return str(value) if isinstance(value, Words) else show(value, limit)
