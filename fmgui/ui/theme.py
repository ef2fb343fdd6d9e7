"""Spacing, type and the two colour schemes, which follow the system unless told otherwise."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette, QTextCharFormat
from PySide6.QtWidgets import QApplication

from fmgui.folders import RESOURCES
from fmgui.model.run import Outcome
from fmgui.ui.app import application

TIGHT, GAP, WIDE = 4, 8, 16
MODES = ("system", "light", "dark")


@dataclass(frozen=True)
class Colours:
    """A colour scheme: grounds go behind text, and inks have a contrast of 4.5:1 on every ground."""

    dark: bool
    # Grounds
    window: str
    base: str
    selection: str
    good_ground: str
    bad_ground: str
    warn_ground: str
    border: str
    # Inks
    text: str
    muted: str
    accent: str
    good: str
    bad: str
    warn: str
    local: str  # marks what is the user's and not the archive's
    series: tuple[str, ...]  # for things that only need telling apart

    def of(self, outcome: Outcome) -> str:
        inks = {Outcome.PASSED: self.good, Outcome.FAILED: self.bad, Outcome.NOT_RUN: self.muted}
        return inks.get(outcome, self.warn)

    def ground_of(self, outcome: Outcome | None) -> str:
        grounds = {None: self.window, Outcome.PASSED: self.good_ground, Outcome.FAILED: self.bad_ground}
        return grounds.get(outcome, self.warn_ground)


LIGHT = Colours(
    dark=False,
    window="#f3f4f6",
    base="#ffffff",
    selection="#dbe7fb",
    good_ground="#e3f4e8",
    bad_ground="#fdeaea",
    warn_ground="#fdf1cf",
    border="#d3d7de",
    text="#1b2028",
    muted="#565f6c",
    accent="#1a5bc4",
    good="#146c36",
    bad="#b8212b",
    warn="#855400",
    local="#7638b8",
    series=("#1a5bc4", "#9c4a00", "#0b6d6a", "#7638b8", "#a82468", "#566600"),
)

DARK = Colours(
    dark=True,
    window="#22262e",
    base="#181b21",
    selection="#253957",
    good_ground="#183424",
    bad_ground="#3f2024",
    warn_ground="#3b3117",
    border="#3a414d",
    text="#e4e7ec",
    muted="#a3acba",
    accent="#7db1ff",
    good="#63d18c",
    bad="#ff8f92",
    warn="#ecbc55",
    local="#c9a2ff",
    series=("#7db1ff", "#f5a65b", "#55d0c8", "#c9a2ff", "#f791c3", "#bccd5a"),
)


def code_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPointSizeF(QApplication.font().pointSizeF())
    return font


class Theme(QObject):
    """Applies the light or dark colours to the whole application."""

    changed = Signal()  # whatever paints with `colours` repaints on this

    def __init__(self, mode: str = "system", parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.mode = mode
        self.colours = LIGHT
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def set_mode(self, mode: str) -> None:
        self.mode = mode
        self._apply()

    @contextmanager
    def without_style_sheet(self) -> Iterator[None]:
        """For building a window: under a style sheet, Qt restyles a widget for each new parent above it."""
        app = application()
        sheet = app.styleSheet()
        app.setStyleSheet("")
        try:
            yield
        finally:
            app.setStyleSheet(sheet)

    def quoted_code(self) -> QTextCharFormat:
        """For code within a sentence, where a lone `/` must not read as punctuation."""
        style = QTextCharFormat()
        style.setFont(code_font())
        ground = QColor(self.colours.muted)
        ground.setAlphaF(0.14)
        style.setBackground(ground)
        return style

    def _apply(self) -> None:
        system_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if self.mode == "dark" or (self.mode == "system" and system_dark) else LIGHT
        app = application()
        sheet = _style_sheet(self.colours)
        if not app.styleSheet():
            app.setStyle("Fusion")
        if sheet != app.styleSheet():
            # An explicit palette, because `setColorScheme` does nothing on some platforms.
            app.setPalette(_palette(self.colours))
            app.setStyleSheet(sheet)
        self.changed.emit()


def _style_sheet(colours: Colours) -> str:
    template = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    size = QApplication.font().pointSizeF()
    return template.substitute(
        asdict(colours), title_size=f"{size * 1.3:.1f}pt", resources=RESOURCES.as_posix()
    )


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.window), QColor(colours.window))
    for colour, roles in (
        (colours.base, (role.Base, role.ToolTipBase)),
        (colours.window, (role.AlternateBase, role.Button)),
        (colours.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.selection, (role.Highlight,)),
        (colours.accent, (role.Link, role.Accent)),
        (colours.border, (role.Mid,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(
            QPalette.ColorGroup.Disabled, each, QColor(colours.muted).lighter(75 if colours.dark else 150)
        )
    return palette
