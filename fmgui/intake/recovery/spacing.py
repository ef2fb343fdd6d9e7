"""How many blank lines may have stood before each line."""

import re
from enum import Enum, auto

from fmgui.intake.recovery.scan import Line, Role, Scan

_DEFINITION = re.compile(r"(?:async +)?def |class |@")
_IMPORT = re.compile(r"import |from ")


class Habit(Enum):
    GIVEN = auto()
    HALVED = auto()  # a blank line was added after every line
    ONE_FEWER = auto()  # or between every two
    WIDENED = auto()  # runs of blank lines were squeezed into one
    NONE = auto()
    ONE = auto()  # around definitions
    PEP8 = auto()


class Spacing:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._share = sum(bool(line.gap) for line in scan.lines[1:]) / max(1, len(scan.lines) - 1)

    def habits(self) -> dict[Habit, float]:
        fresh = {Habit.NONE: 0.0, Habit.PEP8: 1.5, Habit.ONE: 2.5}
        if self._share > 0.9:
            return {Habit.HALVED: 0.0, Habit.ONE_FEWER: 1.0, **fresh, Habit.GIVEN: 4.0}
        if self._share:
            return {
                Habit.GIVEN: 0.0,
                Habit.WIDENED: 2.0,
                **{habit: cost + 1 for habit, cost in fresh.items()},
            }
        return fresh

    def gaps(
        self, number: int, habit: Habit, depth: int, depth_before: int, twin: Line | None
    ) -> list[tuple[int, float]]:
        """Each number of blank lines, with its cost."""
        line = self._scan.lines[number]
        if not number:
            return [(0, 0.0), (1, 6.0)]
        styled, doubt = self._by_convention(number, depth, depth_before)
        usual = {
            Habit.GIVEN: line.gap,
            Habit.HALVED: line.gap // 2,
            Habit.ONE_FEWER: max(0, line.gap - 1),
            Habit.WIDENED: line.gap and max(line.gap, styled),
            Habit.NONE: 0,
            Habit.ONE: min(styled, 1),
            Habit.PEP8: styled,
        }[habit]
        if twin:
            costs = {0: 9.0, 1: 9.0, 2: 9.0, usual: 5.0, twin.gap: 0.0}
        elif usual:
            costs = {0: 2.0, 1: 2.0, 2: 2.0 + 3 * bool(depth), 3: 7.0, usual: 0.0}
        else:
            costs = {1: doubt, 2: doubt + (4 if depth else 1.5), 0: 0.0}
            if line.gap and self._share <= 0.9:
                costs[1] = min(doubt, 1.5)
        return list(costs.items())

    def _by_convention(self, number: int, depth: int, depth_before: int) -> tuple[int, float]:
        """The blank lines that PEP 8 has here, and the cost of one in a program that has them nowhere."""
        line, above = self._scan.lines[number], self._scan.lines[number - 1]
        statement = self._scan.statements[line.statement]
        if line.role is Role.QUOTED:
            summary_above = above.role is Role.FIRST and above.text.rstrip().endswith(".")
            return int(summary_above), 2.0 if above.text.rstrip().endswith((".", ":")) else 4.0
        if number != statement.start:
            return 0, 7.0 if line.role is Role.CONTINUED else 4.5
        before = self._scan.statements[line.statement - 1].code
        if before.endswith(":") or before.startswith("@"):
            return 0, 6.0
        defines = bool(_DEFINITION.match(statement.code))
        after_imports = bool(_IMPORT.match(before)) and not _IMPORT.match(statement.code)
        if depth:
            doubt = 3.0 if defines or after_imports or line.role is Role.COMMENT else 4.5
            return int(defines), doubt + (depth >= depth_before and not defines)
        if defines or (depth_before and self._ends_a_definition(line.statement)):
            return 2, 0.5 if after_imports else 2.5
        if after_imports or before == '""':
            return 1, 0.5 if after_imports else 2.5
        return 0, 3.5 if depth_before or line.role is Role.COMMENT else 4.5

    def _ends_a_definition(self, statement: int) -> bool:
        """Whether the block that ends here is likely a function's rather than a top-level loop's."""
        heads = (one.code for one in reversed(self._scan.statements[:statement]) if one.code.endswith(":"))
        return " in fixtures" not in next(heads, "")
