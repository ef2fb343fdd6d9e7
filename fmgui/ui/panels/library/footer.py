"""Under the table: how many cases are listed, what could not be read, and the work in progress."""

from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from fmgui.catalog.query import MY_QUEUE
from fmgui.model.prose import counted
from fmgui.ui.controllers.batch import BatchController
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.text import label
from fmgui.ui.theme import TIGHT
from fmgui.ui.widgets.document import TextDialog
from fmgui.ui.widgets.layouts import bar, button

_STEPS = 1000
_BAR_WIDTH = 200


class LibraryFooter(QWidget):
    """A line of status, with buttons that show only where they apply."""

    def __init__(self, cases: LibraryController, batch: BatchController) -> None:
        super().__init__()
        self._cases, self._batch = cases, batch
        self.status = label(role="muted")
        self.problems = button(
            "Files that could not be read", self._show_problems, "Show each file and the cause"
        )
        self.resume = button("⚠ Read the rest", cases.reload, "Reading was stopped. Go on from there")
        self.bar = QProgressBar(textVisible=False, maximum=_STEPS)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedSize(_BAR_WIDTH, TIGHT)
        self.setLayout(bar(self.status, self.problems, self.resume, None, self.bar))
        self.setProperty("role", "footer")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)

    def refresh(self) -> None:
        cases, listing = self._cases, self._cases.listing
        self.problems.setText(f"⚠ {len(cases.problems):,} could not be read")
        self.problems.setVisible(bool(cases.problems))
        self.resume.setVisible(cases.incomplete and not cases.progress)
        total, listed = len(listing.snapshot), len(listing.entries)
        shown = counted(total, "case") if listed == total else f"{listed:,} of {counted(total, 'case')}"
        if total and not listing.count(MY_QUEUE):
            shown += ". None needs you."
        work = _work(cases, self._batch)
        self.status.setText(work[0] if work else shown)
        self.bar.setValue(round(work[1] * _STEPS) if work else 0)
        self.bar.setVisible(bool(work))

    def _show_problems(self) -> None:
        problems = self._cases.problems
        lead = f"{counted(len(problems), 'problem')}. Everything else was read."
        TextDialog(self, "Files that could not be read", lead, "\n".join(map(str, problems))).open()


def _work(cases: LibraryController, batch: BatchController) -> tuple[str, float] | None:
    """What is being done, and the fraction of it that is over."""
    if reading := cases.progress:
        text = f"Read {counted(reading.read, 'case')}…" if reading.read else "Looking through files…"
        return text, reading.fraction
    if not (progress := batch.progress):
        return None
    if not progress.total:
        return f"{batch.activity}…", 0
    time_left = "" if progress.seconds_left is None else f", about {_roughly(progress.seconds_left)}"
    return f"{batch.activity}: {progress.left:,} left{time_left}", 1 - progress.left / progress.total


def _roughly(seconds: float) -> str:
    if seconds < 55:
        return f"{5 * ceil(seconds / 5)} s"
    return f"{ceil(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
