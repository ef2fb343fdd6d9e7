"""The colours and type that marks are drawn in."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPen
from PySide6.QtWidgets import QApplication

from fmgui.kinds.scene import Ink, Role
from fmgui.ui.colours import Colours
from fmgui.ui.theme import code_font


def colour(colours: Colours, ink: Ink, opacity: float = 1.0) -> QColor:
    if isinstance(ink, Role):
        name = getattr(colours, ink.value)
    else:
        # One colour is kept for what a stage did, and for nothing else.
        series = [each for each in colours.series if each != colours.local]
        name = series[ink % len(series)]
    result = QColor(name)
    result.setAlphaF(opacity)
    return result


def pen(ink: QColor, width: float = 1.0, *, dashed: bool = False) -> QPen:
    result = QPen(ink, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
    if dashed:
        result.setDashPattern([3.5 / width + 1, 3 / width + 1])
        result.setCapStyle(Qt.PenCapStyle.FlatCap)
    return result


@lru_cache(maxsize=32)
def font(size: int, bold: bool = False, code: bool = False) -> QFont:
    """Sized in pixels, so that a screen, a PNG and an SVG all lay text out alike."""
    result = code_font() if code else QApplication.font()
    result.setPixelSize(size)
    result.setBold(bold)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result


@lru_cache(maxsize=4096)
def width_of(text: str, size: int, bold: bool = False, code: bool = False) -> float:
    return QFontMetricsF(font(size, bold, code)).horizontalAdvance(text)


def elided(text: str, width: float, size: int, bold: bool = False, *, middle: bool = False) -> str:
    mode = Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight
    return QFontMetricsF(font(size, bold)).elidedText(text, mode, width)
