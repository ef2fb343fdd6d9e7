"""Lines the stages' sources up for the code panel, off the GUI thread."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles import study_lines
from fmgui.compare.sources import AlignedRow, SourceLine, align
from fmgui.model.case import UNPROVEN, Case, Origin, Stage
from fmgui.ui.context import Context
from fmgui.ui.tasks import LatestTask, in_thread

_CONTEXT = 40  # unchanged lines of the case's code that stay open around a change

# One line of code, as each of the stages that share it has it. Empty where a column has no line.
Cell = Mapping[Stage, SourceLine]


class Arrangement(NamedTuple):
    """Which stages are shown, and whether each has a column of its own."""

    stages: tuple[Stage, ...] = ()
    side_by_side: bool = False


@dataclass(frozen=True)
class AlignedSources:
    """Some stages' sources, row by row."""

    stages: tuple[Stage, ...] = ()
    titles: Sequence[str] = ("",)  # of the columns
    rows: Sequence[Sequence[Cell]] = ()
    # These are indexes of `rows`.
    changes: Sequence[int] = ()  # the first of each run of changed rows
    essential: frozenset[int] = frozenset()  # never folded
    not_harness: frozenset[int] = frozenset()
    last_line: int = 0  # of the longest source
    tags: Mapping[int, str] = field(default_factory=dict)  # in one column: whose each changed row is

    def place_of(self, stage: Stage, number: int) -> tuple[int, int] | None:
        """The row and the column that hold a stage's line."""
        for index, row in enumerate(self.rows):
            for column, cell in enumerate(row):
                if stage in cell and cell[stage].number == number:
                    return index, column
        return None


class SourceController(QObject):
    """How the open case's stages are compared, and their aligned sources."""

    changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._state = context.state
        self._task = LatestTask(context.tasks)
        self.choices: list[Arrangement] = []  # the first has all the stages in one column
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
        groups = dict.fromkeys([stages, *combinations(stages, 2)] if len(stages) > 1 else [])
        before = self.choices
        self.choices = [Arrangement(stages), *(Arrangement(group, side_by_side=True) for group in groups)]
        self.choose(self.chosen if self.choices == before else 0)

    async def _align(self, case: Case, arrangement: Arrangement) -> None:
        self.aligned = await in_thread(lambda _: _aligned(case, arrangement))
        self.changed.emit()


def _aligned(case: Case, arrangement: Arrangement) -> AlignedSources:
    stages = arrangement.stages
    rows: list[Sequence[Cell]] = []
    changed: set[int] = set()
    changes: list[int] = []
    for is_changed, group in groupby(align([case.lineup[stage].text for stage in stages]), _is_changed):
        first, run = len(rows), list(group)
        if arrangement.side_by_side:
            rows += (
                [{stage: line} if line else {} for stage, line in zip(stages, row, strict=True)]
                for row in run
            )
        else:
            rows += ([cell] for cell in _in_one_column(stages, run))
        if is_changed:
            changes.append(first)
            changed.update(range(first, len(rows)))
    ranges = {stage: study_lines(case, stage) for stage in stages}
    lines = [(index, *pair) for index, row in enumerate(rows) for cell in row for pair in cell.items()]
    not_harness = {index for index, stage, line in lines if line.number in ranges[stage]}
    near = {index + offset for index in changed or not_harness for offset in range(-_CONTEXT, _CONTEXT + 1)}
    tagged = () if arrangement.side_by_side else changed
    return AlignedSources(
        stages,
        [_title(case, stage) for stage in stages] if arrangement.side_by_side else [""],
        rows,
        changes,
        frozenset(changed | (not_harness & near)),
        frozenset(not_harness),
        max((line.number for _, _, line in lines), default=0),
        {index: ", ".join(map(case.stage_name, rows[index][0])) for index in tagged},
    )


def _is_changed(row: AlignedRow) -> bool:
    return any(line is None or line.changed for line in row)


def _in_one_column(stages: Sequence[Stage], run: Sequence[AlignedRow]) -> Iterator[Cell]:
    """Each version of a run of lines once, one under another."""
    versions: dict[tuple[str, ...], dict[Stage, list[SourceLine]]] = {}
    for stage, column in zip(stages, zip(*run, strict=True), strict=True):
        lines = [line for line in column if line]
        versions.setdefault(tuple(line.text for line in lines), {})[stage] = lines
    for version in versions.values():
        for alike in zip(*version.values(), strict=True):
            yield dict(zip(version, alike, strict=True))


def _title(case: Case, stage: Stage) -> str:
    if case.lineup[stage].origin is Origin.CANDIDATE:
        return UNPROVEN
    name = case.stage_name(stage)
    return f"{name} (not the archive's)" if case.lineup[stage].is_ours else name
