"""Sets the open case's code beside a sibling's."""

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import LoadError, study_lines
from fmgui.catalog.entry import Entry
from fmgui.catalog.snapshot import CatalogSnapshot
from fmgui.compare.sources import AlignedRow, align, split_lines
from fmgui.model.case import CASE_STAGES, Case, Stage
from fmgui.model.prose import short_title
from fmgui.ui.context import Context
from fmgui.ui.tasks import LatestTask, in_thread

_MOST_LISTED = 500


class SiblingComparison(QObject):
    """The siblings of one case, and the chosen one's stages lined up with its own."""

    changed = Signal()

    def __init__(self, context: Context, snapshot: CatalogSnapshot, case: Case, entry: Entry) -> None:
        super().__init__()
        self.case = case
        # One with the same title is likely the same program with another N, and has the least to tell.
        title = short_title(entry.title)
        self.siblings = sorted(
            snapshot.siblings(entry)[:_MOST_LISTED], key=lambda it: short_title(it.title) == title
        )
        self.other: Case | LoadError | None = None
        self.rows: dict[Stage, list[AlignedRow]] = {}  # for each stage that either of the two publishes
        self._snapshot = snapshot
        self._task = LatestTask(context.tasks)

    def choose(self, entry: Entry) -> None:
        self._task.spawn(self._compare(entry))

    def cancel(self) -> None:
        self._task.cancel()

    async def _compare(self, entry: Entry) -> None:
        other = await in_thread(lambda _: self._snapshot.load(entry))
        rows = await in_thread(lambda _: _aligned(self.case, other)) if isinstance(other, Case) else {}
        self.other, self.rows = other, rows
        self.changed.emit()


def _aligned(*cases: Case) -> dict[Stage, list[AlignedRow]]:
    """Only the code under study, but with the line numbers of each whole source."""

    def is_studied(row: AlignedRow, lines: list[range]) -> bool:
        return any(line and line.number in wanted for line, wanted in zip(row, lines, strict=True))

    aligned = {}
    for stage in CASE_STAGES:
        lines = [study_lines(case, stage) if case.sources[stage].present else range(0) for case in cases]
        texts = [
            "\n".join(split_lines(case.sources[stage].text)[: max(wanted.stop - 1, 0)])
            for case, wanted in zip(cases, lines, strict=True)
        ]
        if any(lines):
            aligned[stage] = [row for row in align(texts) if is_studied(row, lines)]
    return aligned
