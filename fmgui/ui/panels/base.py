"""What the window expects of a panel, and the tabs that hold the lower ones."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from fmgui.ui.actions import Command
from fmgui.ui.context import Context
from fmgui.ui.text import native_keys
from fmgui.ui.theme import WIDE
from fmgui.ui.widgets.layouts import bar, stack


class Panel(QWidget):
    """A part of the main window, which may add commands to its menus."""

    # Changes of the shared state refresh the menus anyway; this is for the panel's own.
    commands_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.state = context.state
        # For a panel in a tab: small controls, shown in the tab bar while it is in front.
        self.tools = QWidget(self)
        self.tools.hide()
        # What takes the focus that the panel is given. As Qt's focus proxy, it would make Tab skip
        # every control that comes before it.
        self.focus_target: QWidget | None = None

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.focus_target and self.focus_target.isVisible():
            self.focus_target.setFocus()

    def commands(self) -> list[Command]:
        return []

    def come_forward(self) -> None:
        """Brings its tab to the front, if it is in one."""
        ancestor = self.parent()
        while ancestor and not isinstance(ancestor, Tabs):
            ancestor = ancestor.parent()
        if isinstance(ancestor, Tabs):
            ancestor.bring_forward(self)


class Tabs(QWidget):
    """The panels below the pictures: one in front, with its `tools` in the tab bar."""

    def __init__(self, panels: Mapping[str, Panel]) -> None:
        super().__init__()
        self.panels = list(panels.values())
        self.bar = QTabBar()
        self.bar.setAccessibleName("Panels")
        self.bar.setDrawBase(False)
        self.bar.setExpanding(False)
        self.bar.setUsesScrollButtons(False)  # a panel's tools give way, and no tab is hidden
        self._pages = QStackedWidget()
        for number, (title, panel) in enumerate(panels.items(), 1):
            self.bar.setTabToolTip(self.bar.addTab(title), native_keys(f"Ctrl+{number}"))
            self._pages.addWidget(panel)
        strip = QWidget()
        strip.setProperty("role", "header")
        strip.setLayout(bar(self.bar, None, *(panel.tools for panel in self.panels)))
        strip.layout().setContentsMargins(0, 0, 0, 1)  # type: ignore[union-attr]
        # One height for every tab's tools, or the tabs would move as they are clicked.
        strip.setFixedHeight(self.fontMetrics().height() + WIDE)
        self.setLayout(stack(strip, self._pages, grow=self._pages))
        self.bar.currentChanged.connect(self._show_panel)
        self._show_panel(0)

    def commands(self) -> list[Command]:
        return [
            Command(
                "View",
                self.bar.tabText(index),
                partial(self.focus, panel),
                f"Ctrl+{index + 1}",
                self.isVisible,
            )
            for index, panel in enumerate(self.panels)
        ]

    def bring_forward(self, panel: Panel) -> None:
        if panel in self.panels:
            self.bar.setCurrentIndex(self.panels.index(panel))

    def focus(self, panel: Panel) -> None:
        self.bring_forward(panel)
        panel.setFocus()

    def _show_panel(self, index: int) -> None:
        for panel in self.panels:
            panel.tools.hide()
        self.panels[index].tools.show()
        self._pages.setCurrentIndex(index)
