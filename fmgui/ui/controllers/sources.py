"""Lines the stages' sources up for the code panel, off the GUI thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import study_lines
from fmgui.compare.sources import AlignedRow, align
from fmgui.model.case import UNPROVEN, Case, Origin, Stage
from fmgui.ui.context import Context
from fmgui.ui.tasks import LatestTask, in_thread

_CONTEXT = 40  # unchanged lines of the case's code that stay open around a change


@dataclass(frozen=True)
class AlignedSources:
    """Some stages' sources, row by row."""

    stages: tuple[Stage, ...] = ()
    titles: Sequence[str] = ()
    rows: Sequence[AlignedRow] = ()
    # These are indexes of `rows`.
    changes: Sequence[int] = ()  # the first of each run of changed rows
    essential: frozenset[int] = frozenset()  # never folded
    not_harness: frozenset[int] = frozenset()
    last_line: int = 0  # of the longest source

    def row_of(self, stage: Stage, number: int) -> int | None:
        """The row that holds a stage's line."""
        if stage not in self.stages:
            return None
        lines = (row[self.stages.index(stage)] for row in self.rows)
        return next((index for index, line in enumerate(lines) if line and line.number == number), None)


class SourceController(QObject):
    """Which stages of the open case are compared, and their aligned sources."""

    changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._state = context.state
        self._task = LatestTask(context.tasks)
        self.choices: list[tuple[Stage, ...]] = []  # all the stages, then each pair
        self.chosen = 0
        self.aligned = AlignedSources()
        self._state.case_changed.connect(self._case_changed)
        self._state.repair_changed.connect(self._offer_choices)

    def choose(self, index: int) -> None:
        self.chosen = index
        self._task.cancel()
        if case := self._state.case:
            self._task.spawn(self._align(case, self.choices[index]))

    def _case_changed(self) -> None:
        self.aligned = AlignedSources()
        self._offer_choices()
        self.changed.emit()

    def _offer_choices(self) -> None:
        stages = self._state.case.runnable if self._state.case else ()
        before, self.choices = self.choices, [stages, *(combinations(stages, 2) if len(stages) > 2 else ())]
        self.choose(self.chosen if self.choices == before else 0)

    async def _align(self, case: Case, stages: tuple[Stage, ...]) -> None:
        self.aligned = await in_thread(lambda _: _aligned(case, stages))
        self.changed.emit()


def _aligned(case: Case, stages: tuple[Stage, ...]) -> AlignedSources:
    rows = align([case.lineup[stage].text for stage in stages])
    ranges = [study_lines(case, stage) for stage in stages]
    not_harness = {
        index
        for index, row in enumerate(rows)
        if any(line and line.number in lines for line, lines in zip(row, ranges, strict=True))
    }
    changed = {index for index, row in enumerate(rows) if any(line is None or line.changed for line in row)}
    near = {index + offset for index in changed or not_harness for offset in range(-_CONTEXT, _CONTEXT + 1)}
    # A run of changes also breaks where the first stage's own marks begin.
    own = {index for index, row in enumerate(rows) if row[0] and row[0].changed}
    changes = [at for at in sorted(changed) if at - 1 not in changed or (at in own and at - 1 not in own)]
    titles = [_title(case, stage) for stage in stages]
    essential = changed | (not_harness & near)
    last_line = max((line.number for row in rows for line in row if line), default=0)
    return AlignedSources(
        stages, titles, rows, changes, frozenset(essential), frozenset(not_harness), last_line
    )


def _title(case: Case, stage: Stage) -> str:
    if case.lineup[stage].origin is Origin.CANDIDATE:
        return UNPROVEN
    name = case.stage_name(stage)
    return f"{name} (not the archive's)" if case.lineup[stage].is_ours else name
