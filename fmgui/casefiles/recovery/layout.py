"""Every way to lay a program's lines out again, as a graph of choices with the usual ones cheapest."""

import difflib
import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from fmgui.casefiles.recovery.nesting import Blocks, as_indented, guessed
from fmgui.casefiles.recovery.scan import LineRole, ScannedCode, ScannedLine
from fmgui.casefiles.recovery.search import Choice
from fmgui.casefiles.text import plain_spaces

_FOUR = "    "
_DEFINITION = re.compile(r"(?:async +)?def |class |@")
_IMPORT = re.compile(r"import |from ")


class _Blanks(Enum):
    """How a program's blank lines relate to those of the damaged text, or else which style they follow."""

    GIVEN = auto()
    HALVED = auto()  # a blank line was added after every line
    ONE_FEWER = auto()  # or between every two
    WIDENED = auto()  # runs of blank lines were squeezed into one
    NONE = auto()
    ONE = auto()  # around definitions
    PEP8 = auto()


class _Indents(NamedTuple):
    """A style of indentation."""

    unit: str
    first: str = ""  # the outermost level, where it is not `unit`
    harness: str = ""  # the harness's unit, where it is not that of the code
    given: bool = False  # as the text has them, with `unit` for a tab


_INDENTS = {
    _Indents(_FOUR): 0.0,
    _Indents("  "): 2.0,
    _Indents(" "): 2.0,
    _Indents("  ", harness=_FOUR): 2.0,
    _Indents(" ", harness=_FOUR): 2.0,
    _Indents("  ", first=_FOUR): 3.5,
    _Indents(" ", first=_FOUR): 3.5,
    _Indents("\t"): 3.5,
    _Indents("\t", harness=_FOUR): 4.5,
    _Indents("   "): 5.0,
    _Indents(_FOUR * 2): 5.0,
}
_TABS = {_FOUR: 0.0, "\t": 1.0, "  ": 1.0, " ": 2.0, _FOUR * 2: 2.0}
_ENDINGS = ((0.0, b"\n"), (4.0, b""), (5.0, b"\n\n"))


class _State(NamedTuple):
    """How far the laying out has come, and what later lines depend on."""

    indents: _Indents
    blanks: _Blanks
    line: int
    blocks: Blocks = ()  # once `depth` is chosen, those that are open after the statement
    depth_before: int = 0
    depth: int | None = None
    chosen: tuple[str, ...] = ()  # the indents of the statement's lines of code so far


class Layouts:
    """The graph that `search` walks for one text. `sibling` is another stage that is known to be whole."""

    def __init__(self, scan: ScannedCode, sibling: ScannedCode | None, beam: int) -> None:
        self._scan = scan
        self._sibling = sibling or ScannedCode()
        self._matching_lines = _matching_lines(scan, self._sibling)
        self._spacing = _Spacing(scan)
        depths = {
            scan.lines[number].statement: self._sibling.statements[match.statement].depth
            for number, match in self._matching_lines.items()
            if match.role is LineRole.FIRST
        }
        self._nesting = guessed(scan, depths, beam) if scan.flattened else as_indented(scan)
        harness = (n for n, one in enumerate(scan.statements) if one.code.startswith("def check("))
        self._harness_from = max(harness, default=len(scan.statements))

    def starts(self) -> Iterator[tuple[float, _State]]:
        styles = dict(_INDENTS)
        if not self._scan.flattened:
            tabbed = any("\t" in line.indent for line in self._scan.lines)
            styles = {indents: cost + 7 for indents, cost in styles.items()}
            styles |= {_Indents(tab, given=True): _TABS[tab] for tab in (_TABS if tabbed else ["\t"])}
        for indents, cost in styles.items() if self._nesting else ():
            for blanks, more in self._spacing.styles().items():
                yield cost + more, _State(indents, blanks, 0)

    def steps(self, state: _State) -> list[Choice[_State]]:
        if state.line == len(self._scan.lines):
            return [(cost, ending, None) for cost, ending in _ENDINGS]
        line = self._scan.lines[state.line]
        if state.depth is None:
            choices = self._nesting[line.statement][state.blocks]
            return [(cost, b"", state._replace(depth=depth, blocks=after)) for cost, depth, after in choices]
        match = self._matching_lines.get(state.line)
        gaps = self._spacing.gaps(state.line, state.blanks, state.depth, state.depth_before, match)
        steps: list[Choice[_State]] = []
        for indent, indent_cost in self._indents(state, line, state.depth, match).items():
            after = self._after(state, line, state.depth, indent)
            for text, text_cost in _spellings(line.text).items():
                data = (indent + text).encode("utf-8", "surrogatepass")
                start = b"\n" if state.line else b""
                steps += [
                    (indent_cost + text_cost + cost, start + b"\n" * gap + data, after) for gap, cost in gaps
                ]
        return steps

    def _after(self, state: _State, line: ScannedLine, depth: int, indent: str) -> _State:
        following = self._scan.lines[state.line + 1 : state.line + 2]
        if following and following[0].statement == line.statement:
            chosen = state.chosen if line.role is LineRole.COMMENT else (*state.chosen, indent)
            return state._replace(line=state.line + 1, chosen=chosen)
        return _State(state.indents, state.blanks, state.line + 1, state.blocks, depth)

    def _level(self, indents: _Indents, statement: int, depth: int) -> str:
        if indents.harness and statement >= self._harness_from:
            return indents.harness * depth
        return (indents.first or indents.unit) + indents.unit * (depth - 1) if depth else ""

    def _indents(
        self, state: _State, line: ScannedLine, depth: int, match: ScannedLine | None
    ) -> dict[str, float]:
        if state.indents.given or (line.role is LineRole.QUOTED and not self._scan.flattened):
            return {line.indent.replace("\t", state.indents.unit): 0.0}
        own = self._level(state.indents, line.statement, depth)
        if line.role is LineRole.FIRST:
            guesses = [(own, 0.0)]
        elif line.role is LineRole.COMMENT:
            guesses = [
                (own, 0.0),
                (self._level(state.indents, line.statement, state.depth_before), 3.0),
                ("", 6.0),
            ]
        else:
            guesses = list(self._continued(state, line))
        # A sibling's indent on one line and a style's on the next could move a statement to another block.
        borrows = self._scan.flattened or line.role is not LineRole.FIRST
        if match and borrows and self._sibling.statements[match.statement].depth == depth:
            guesses = [(match.indent, 0.0), *((indent, cost + 6) for indent, cost in guesses)]
        least = min(cost for _, cost in guesses)
        return {indent: cost - least for indent, cost in sorted(guesses, key=lambda guess: -guess[1])}

    def _continued(self, state: _State, line: ScannedLine) -> Iterator[tuple[str, float]]:
        """Where a line that goes on with a statement may start."""
        unit, base = state.indents.unit, state.chosen[0]
        head = self._scan.statements[line.statement].head
        above = self._scan.lines[head + 1 : state.line]
        alike = [n for n, one in enumerate(above, 1) if (one.bracket, one.role) == (line.bracket, line.role)]
        closes = line.role is LineRole.CONTINUED and line.text[0] in ")]}"
        if alike:
            yield state.chosen[alike[-1]], 2.5 if closes else 0.0
        doubt = 4.0 if alike and not closes else 0.0
        if line.role is LineRole.QUOTED:
            is_docstring = self._scan.statements[line.statement].code.lstrip("r") == '""'
            ends = line.text.rstrip() in ('"""', "'''")
            yield base, 1.0 if ends or not is_docstring else doubt
            yield "", doubt + 3 if is_docstring else doubt
            yield from ((base + more, doubt + 2) for more in (unit, "   ", "  "))
            return
        row, column = line.bracket or (head, _after_first_word(self._scan.lines[head].text))
        start, opener = state.chosen[row - head], self._scan.lines[row].text
        hangs = not line.bracket or not opener[column + 1 :].partition("#")[0].strip()
        if closes:
            yield start, 0.0
        aligned = 2.0 if not line.bracket else 5.0 if hangs else 0.0
        yield start + " " * (column + 1), doubt + aligned + (1 if closes else 0)
        yield start + unit, doubt + (2 if closes else 0) + (0.0 if hangs else 2.0)
        yield from ((start + more, doubt + 3) for more in (unit * 2, _FOUR))
        yield from ((other, doubt + 3.5) for other in (base + unit, state.chosen[-1]))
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


def _matching_lines(scan: ScannedCode, sibling: ScannedCode) -> dict[int, ScannedLine]:
    """The sibling's line for each line that the two share."""
    texts = ([plain_spaces(line.text).rstrip() for line in one.lines] for one in (scan, sibling))
    matcher = difflib.SequenceMatcher(None, next(texts), next(texts))
    return {
        ours + offset: sibling.lines[theirs + offset]
        for ours, theirs, size in matcher.get_matching_blocks()
        for offset in range(size)
    }


class _Spacing:
    """How many blank lines may have stood before each line."""

    def __init__(self, scan: ScannedCode) -> None:
        self._scan = scan
        self._share = sum(bool(line.gap) for line in scan.lines[1:]) / max(1, len(scan.lines) - 1)

    def styles(self) -> dict[_Blanks, float]:
        fresh = {_Blanks.NONE: 0.0, _Blanks.PEP8: 1.5, _Blanks.ONE: 2.5}
        if self._share > 0.9:
            return {_Blanks.HALVED: 0.0, _Blanks.ONE_FEWER: 1.0, **fresh, _Blanks.GIVEN: 4.0}
        if self._share:
            return {
                _Blanks.GIVEN: 0.0,
                _Blanks.WIDENED: 2.0,
                **{blanks: cost + 1 for blanks, cost in fresh.items()},
            }
        return fresh

    def gaps(
        self, number: int, blanks: _Blanks, depth: int, depth_before: int, match: ScannedLine | None
    ) -> list[tuple[int, float]]:
        """Each number of blank lines, with its cost."""
        line = self._scan.lines[number]
        if not number:
            return [(0, 0.0), (1, 6.0)]
        styled, doubt = self._by_convention(number, depth, depth_before)
        usual = {
            _Blanks.GIVEN: line.gap,
            _Blanks.HALVED: line.gap // 2,
            _Blanks.ONE_FEWER: max(0, line.gap - 1),
            _Blanks.WIDENED: line.gap and max(line.gap, styled),
            _Blanks.NONE: 0,
            _Blanks.ONE: min(styled, 1),
            _Blanks.PEP8: styled,
        }[blanks]
        if match:
            costs = {0: 9.0, 1: 9.0, 2: 9.0, usual: 5.0, match.gap: 0.0}
        elif usual:
            costs = {0: 2.0, 1: 2.0, 2: 5.0 if depth else 2.0, 3: 7.0, usual: 0.0}
        else:
            costs = {1: doubt, 2: doubt + (4 if depth else 1.5), 0: 0.0}
            if line.gap and self._share <= 0.9:
                costs[1] = min(doubt, 1.5)
        return list(costs.items())

    def _by_convention(self, number: int, depth: int, depth_before: int) -> tuple[int, float]:
        """The blank lines that PEP 8 has here, and the cost of one in a program that has them nowhere."""
        line, above = self._scan.lines[number], self._scan.lines[number - 1]
        statement = self._scan.statements[line.statement]
        if line.role is LineRole.QUOTED:
            summary_above = above.role is LineRole.FIRST and above.text.rstrip().endswith(".")
            return 1 if summary_above else 0, 2.0 if above.text.rstrip().endswith((".", ":")) else 4.0
        if number != statement.start:
            return 0, 7.0 if line.role is LineRole.CONTINUED else 4.5
        before = self._scan.statements[line.statement - 1].code
        if before.endswith(":") or before.startswith("@"):
            return 0, 6.0
        defines = bool(_DEFINITION.match(statement.code))
        after_imports = bool(_IMPORT.match(before)) and not _IMPORT.match(statement.code)
        if depth:
            doubt = 3.0 if defines or after_imports or line.role is LineRole.COMMENT else 4.5
            return (1, doubt) if defines else (0, doubt + 1 if depth >= depth_before else doubt)
        if defines or (depth_before and self._ends_a_definition(line.statement)):
            return 2, 0.5 if after_imports else 2.5
        if after_imports or before == '""':
            return 1, 0.5 if after_imports else 2.5
        return 0, 3.5 if depth_before or line.role is LineRole.COMMENT else 4.5

    def _ends_a_definition(self, statement: int) -> bool:
        """Whether the block that ends here is likely a function's rather than a top-level loop's."""
        heads = (one.code for one in reversed(self._scan.statements[:statement]) if one.code.endswith(":"))
        return " in fixtures" not in next(heads, "")
