"""The line above the open case: its name, its exceptions, and Sign off."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from fmgui.model.prose import short_title
from fmgui.ui.context import Context
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.facts import EVIDENCE, EXCEPTIONS, FactLine
from fmgui.ui.text import native_keys
from fmgui.ui.widgets.elided_label import ElidedLabel
from fmgui.ui.widgets.layouts import bar

# Most runs end sooner, and a button that came and went with each would flicker.
_SLOW_MS = 600
_LEAST_TITLE = 160  # pixels


class Header(Panel):
    """Badges only what is wrong or unusual. `evidence` has the rest, for the status bar."""

    def __init__(self, context: Context, switcher: QWidget, variants: QWidget) -> None:
        super().__init__(context)
        self.title = ElidedLabel("title")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title.setMinimumWidth(_LEAST_TITLE)
        self.run_button = QPushButton("Run")
        self.sign_button = QPushButton("Sign off…")
        self.sign_button.setProperty("role", "primary")
        self.facts = FactLine(self.state, EXCEPTIONS)
        self.evidence = FactLine(self.state, EVIDENCE)
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._slow.timeout.connect(self.run_button.show)
        self.setLayout(
            bar(
                switcher, self.title, self.run_button, self.facts, variants, self.sign_button, grow=self.title
            )
        )
        self.setProperty("role", "header")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.state.results_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state, case = self.state, self.state.case
        self.title.say(f"{case.id}  {short_title(case.title)}" if case else "")
        self.sign_button.setEnabled(case is not None)
        self.run_button.setText("Stop" if state.running else "Run")
        self.run_button.setToolTip(native_keys("Ctrl+." if state.running else "Ctrl+R"))
        if not state.running:
            self._slow.stop()
            self.run_button.setVisible(bool(case and case.runnable and not state.result))
        elif not self._slow.isActive():
            self._slow.start()
