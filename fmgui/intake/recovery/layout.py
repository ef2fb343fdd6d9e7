"""Every way to lay a program's lines out again, as a graph of choices with the usual ones cheapest."""

import difflib
import re
from collections.abc import Iterator
from typing import NamedTuple

from fmgui.intake.recovery.clues import Blocks
from fmgui.intake.recovery.nesting import as_indented, guessed
from fmgui.intake.recovery.scan import Line, Role, Scan
from fmgui.intake.recovery.search import Step
from fmgui.intake.recovery.spacing import Habit, Spacing
from fmgui.intake.text import plain_spaces

_FOUR = "    "


class Indents(NamedTuple):
    unit: str
    first: str = ""  # the outermost level, where it is not `unit`
    harness: str = ""  # the harness's unit, where it is not that of the code
    given: bool = False  # as the text has them, with `unit` for a tab


_INDENTS = {
    Indents(_FOUR): 0.0,
    Indents("  "): 2.0,
    Indents(" "): 2.0,
    Indents("  ", harness=_FOUR): 2.0,
    Indents(" ", harness=_FOUR): 2.0,
    Indents("  ", first=_FOUR): 3.5,
    Indents(" ", first=_FOUR): 3.5,
    Indents("\t"): 3.5,
    Indents("\t", harness=_FOUR): 4.5,
    Indents("   "): 5.0,
    Indents(_FOUR * 2): 5.0,
}
_TABS = {_FOUR: 0.0, "\t": 1.0, "  ": 1.0, " ": 2.0, _FOUR * 2: 2.0}
_ENDINGS = ((0.0, b"\n"), (4.0, b""), (5.0, b"\n\n"))


class Place(NamedTuple):
    """How far the laying out has come, and what later lines depend on."""

    indents: Indents
    habit: Habit
    line: int
    blocks: Blocks = ()  # once `depth` is chosen, those that are open after the statement
    depth_before: int = 0
    depth: int | None = None
    chosen: tuple[str, ...] = ()  # the indents of the statement's lines of code so far


class Layouts:
    def __init__(self, scan: Scan, sibling: Scan | None, beam: int) -> None:
        self._scan = scan
        self._sibling = sibling or Scan()
        self._twins = _twins(scan, self._sibling)
        self._spacing = Spacing(scan)
        depths = {
            scan.lines[number].statement: self._sibling.statements[twin.statement].depth
            for number, twin in self._twins.items()
            if twin.role is Role.FIRST
        }
        self._nesting = guessed(scan, depths, beam) if scan.flattened else as_indented(scan)
        harness = (n for n, one in enumerate(scan.statements) if one.code.startswith("def check("))
        self._harness_from = max(harness, default=len(scan.statements))

    def starts(self) -> Iterator[tuple[float, Place]]:
        styles = dict(_INDENTS)
        if not self._scan.flattened:
            tabbed = any("\t" in line.indent for line in self._scan.lines)
            styles = {indents: cost + 7 for indents, cost in styles.items()}
            styles |= {Indents(tab, given=True): _TABS[tab] for tab in (_TABS if tabbed else ["\t"])}
        for indents, cost in styles.items() if self._nesting else ():
            for habit, more in self._spacing.habits().items():
                yield cost + more, Place(indents, habit, 0)

    def steps(self, place: Place) -> list[Step[Place]]:
        if place.line == len(self._scan.lines):
            return [(cost, ending, None) for cost, ending in _ENDINGS]
        line = self._scan.lines[place.line]
        if place.depth is None:
            choices = self._nesting[line.statement][place.blocks]
            return [(cost, b"", place._replace(depth=depth, blocks=after)) for cost, depth, after in choices]
        twin = self._twins.get(place.line)
        gaps = self._spacing.gaps(place.line, place.habit, place.depth, place.depth_before, twin)
        steps: list[Step[Place]] = []
        for indent, indent_cost in self._indents(place, line, place.depth, twin).items():
            after = self._after(place, line, place.depth, indent)
            for text, text_cost in _spellings(line.text).items():
                data = (indent + text).encode("utf-8", "surrogatepass")
                start = b"\n" * bool(place.line)
                steps += [
                    (indent_cost + text_cost + cost, start + b"\n" * gap + data, after) for gap, cost in gaps
                ]
        return steps

    def _after(self, place: Place, line: Line, depth: int, indent: str) -> Place:
        following = self._scan.lines[place.line + 1 : place.line + 2]
        if following and following[0].statement == line.statement:
            chosen = place.chosen if line.role is Role.COMMENT else (*place.chosen, indent)
            return place._replace(line=place.line + 1, chosen=chosen)
        return Place(place.indents, place.habit, place.line + 1, place.blocks, depth)

    def _level(self, indents: Indents, statement: int, depth: int) -> str:
        if indents.harness and statement >= self._harness_from:
            return indents.harness * depth
        return (indents.first or indents.unit) + indents.unit * (depth - 1) if depth else ""

    def _indents(self, place: Place, line: Line, depth: int, twin: Line | None) -> dict[str, float]:
        if place.indents.given or (line.role is Role.QUOTED and not self._scan.flattened):
            return {line.indent.replace("\t", place.indents.unit): 0.0}
        own = self._level(place.indents, line.statement, depth)
        if line.role is Role.FIRST:
            guesses = [(own, 0.0)]
        elif line.role is Role.COMMENT:
            guesses = [
                (own, 0.0),
                (self._level(place.indents, line.statement, place.depth_before), 3.0),
                ("", 6.0),
            ]
        else:
            guesses = list(self._continued(place, line))
        # A sibling's indent on one line and a style's on the next could move a statement to another block.
        borrows = self._scan.flattened or line.role is not Role.FIRST
        if twin and borrows and self._sibling.statements[twin.statement].depth == depth:
            guesses = [(twin.indent, 0.0), *((indent, cost + 6) for indent, cost in guesses)]
        least = min(cost for _, cost in guesses)
        return {indent: cost - least for indent, cost in sorted(guesses, key=lambda guess: -guess[1])}

    def _continued(self, place: Place, line: Line) -> Iterator[tuple[str, float]]:
        """Where a line that goes on with a statement may start."""
        unit, base = place.indents.unit, place.chosen[0]
        head = self._scan.statements[line.statement].head
        above = self._scan.lines[head + 1 : place.line]
        fellows = [
            n for n, one in enumerate(above, 1) if (one.bracket, one.role) == (line.bracket, line.role)
        ]
        closes = line.role is Role.CONTINUED and line.text[0] in ")]}"
        if fellows:
            yield place.chosen[fellows[-1]], 2.5 * closes
        doubt = 4.0 * (bool(fellows) and not closes)
        if line.role is Role.QUOTED:
            is_docstring = self._scan.statements[line.statement].code.lstrip("r") == '""'
            ends = line.text.rstrip() in ('"""', "'''")
            yield base, 1.0 if ends or not is_docstring else doubt
            yield "", doubt + 3 * is_docstring
            yield from ((base + more, doubt + 2) for more in (unit, "   ", "  "))
            return
        row, column = line.bracket or (head, _after_first_word(self._scan.lines[head].text))
        start, opener = place.chosen[row - head], self._scan.lines[row].text
        hangs = not line.bracket or not opener[column + 1 :].partition("#")[0].strip()
        if closes:
            yield start, 0.0
        aligned = 2.0 if not line.bracket else 5.0 if hangs else 0.0
        yield start + " " * (column + 1), doubt + closes + aligned
        yield start + unit, doubt + 2 * closes + (0.0 if hangs else 2.0)
        yield from ((start + more, doubt + 3) for more in (unit * 2, _FOUR))
        yield from ((other, doubt + 3.5) for other in (base + unit, place.chosen[-1]))
        yield from ((start + " " * width, doubt + 5.5) for width in (0, 1, 2, column, column + 2))
        yield "", doubt + 5


def _after_first_word(text: str) -> int:
    """The column before the one that a line ending in a backslash is usually continued at."""
    found = re.match(r".*? [-+|]?= |\w+ ", text[:100])
    return found.end() - 1 if found else 3


def _spellings(text: str) -> dict[str, float]:
    """Trailing and no-break spaces are usually damage, and HTML squeezes the two before a comment."""
    plain = plain_spaces(text).rstrip()
    return {text: 6.0, text.rstrip(): 3.0, re.sub(r"(?<=\S) # ", "  # ", plain, count=1): 3.0, plain: 0.0}


def _twins(scan: Scan, sibling: Scan) -> dict[int, Line]:
    """The sibling's line for each line that the two share."""
    texts = ([plain_spaces(line.text).rstrip() for line in one.lines] for one in (scan, sibling))
    matcher = difflib.SequenceMatcher(None, next(texts), next(texts))
    return {
        ours + offset: sibling.lines[theirs + offset]
        for ours, theirs, size in matcher.get_matching_blocks()
        for offset in range(size)
    }
