"""Case text stays text: Qt reads labels, tooltips and message boxes as markup unless told not to."""

import html
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget

from fmgui.model.case import Case, Origin, Stage
from fmgui.model.prose import code_spans
from fmgui.model.run import Outcome

SYMBOLS = {
    Outcome.PASSED: "✓",
    Outcome.FAILED: "✗",
    Outcome.ERROR: "⚠",
    Outcome.TIMEOUT: "◷",
    Outcome.LIMIT: "⊘",
    Outcome.NOT_RUN: "–",
}

_KEYS = re.compile(r"(?:(?:Ctrl|Alt|Shift)\+)+(?:\w+|\S)")


def native_keys(hint: str) -> str:
    """`hint` with its keys named as this system names them: "Ctrl+O" is "⌘O" on macOS. Not for case text."""
    return _KEYS.sub(
        lambda keys: QKeySequence(keys[0]).toString(QKeySequence.SequenceFormat.NativeText), hint
    )


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """A plain-text label. The roles are in the theme: title, heading, muted, good, bad, warn."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def one_line(text: str) -> str:
    return " ".join(text.split())


def as_markup(text: str) -> str:
    """`text` for places that always read markup, such as tooltips."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def message_box(parent: QWidget, title: str, text: str) -> QMessageBox:
    """A plain-text box that deletes itself. Show it with `open()`, which does not block."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    return box


def short_stage_name(case: Case, stage: Stage) -> str:
    """A stage's name where the whole of a suggested repair's mark has no room."""
    source = case.lineup[stage]
    name = "suggested" if source.origin is Origin.CANDIDATE else case.stage_name(stage)
    return f"{name}, unproven" if source.is_unproven else name


def in_quotes(name: str) -> str:
    """With its code in quotes, for a place that has one typeface."""
    return "".join(f"“{span}”" if index % 2 else span for index, span in enumerate(code_spans(name)))
