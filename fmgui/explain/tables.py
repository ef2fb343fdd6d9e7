"""Loop tables: a row for each turn, a column for each variable that changes, two stages side by side.

A function has one too, with a row for each call. Where it calls itself, the rows' depths make a call tree.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from fmgui.explain.loops import Loops, handed
from fmgui.explain.matching import Matching
from fmgui.model.case import Stage
from fmgui.model.trace import Scope, Site

RETURNS = "returns"

_Key = str | Site  # what a column shows: a variable, RETURNS, or an expression of the first stage's


@dataclass(frozen=True)
class TableColumn:
    """A variable, a condition or what is returned."""

    title: str
    stage: Stage | None  # None where the stages agree in every row, so that one column does for both


@dataclass(frozen=True)
class TableRow:
    """One turn or call."""

    label: str  # "3", or "2.3" for the third turn within the outer loop's second
    depth: int  # how many calls of the same function are under way
    scopes: Mapping[Stage, Scope]  # of the stages that have this turn
    cells: tuple[str | None, ...]  # one for each column; None where there is no value
    differing: frozenset[int]  # the columns in which the stages differ
    notes: Mapping[Stage, str]  # how a run goes wrong here: "raises" or "repeats"


@dataclass(frozen=True, eq=False)
class LoopTable:
    """The turns of one loop, or the calls of one function."""

    site: Site
    stages: tuple[Stage, ...]  # those whose code has it
    columns: tuple[TableColumn, ...]
    rows: tuple[TableRow, ...]

    @property
    def title(self) -> str:
        word = {"While": "while ", "For": "for ", "comprehension": "… for "}.get(self.site.syntax, "")
        return word + self.site.code

    @cached_property
    def row_of(self) -> Mapping[Scope, int]:
        return {scope: index for index, row in enumerate(self.rows) for scope in row.scopes.values()}

    @cached_property
    def first_difference(self) -> tuple[int, int] | None:
        """The row and the column."""
        return next(((n, min(row.differing)) for n, row in enumerate(self.rows) if row.differing), None)


def loop_tables(runs: Mapping[Stage, Loops], matching: Matching | None) -> tuple[LoopTable, ...]:
    """For one or two stages. Without a `matching` they are different programs, and share no table."""
    twins = matching.twins if matching else {}
    tables: list[LoopTable] = []
    for stage, loops in runs.items():
        for site in sorted(loops.turns, key=lambda site: (len(loops.turns[site]) == 1, site.start)):
            if all(table.site is not twins.get(site) for table in tables):
                sites = {
                    side: site if side is stage else twins[site]
                    for side in runs
                    if side is stage or site in twins
                }
                first = next(iter(sites.values()))
                readers = {side: _RowReader(runs[side], own, first, matching) for side, own in sites.items()}
                tables.append(_table(first, readers, matching))
    return tuple(table for table in tables if table.columns)


def _table(site: Site, readers: Mapping[Stage, "_RowReader"], matching: Matching | None) -> LoopTable:
    turns = list(_side_by_side({stage: reader.turns for stage, reader in readers.items()}, matching))
    values = [{stage: readers[stage].values(scope) for stage, scope in turn.items()} for turn in turns]
    columns: list[tuple[_Key, TableColumn]] = []
    keys = dict.fromkeys(key for reader in readers.values() for key in reader.titles)
    for key in sorted(keys, key=lambda key: key == RETURNS):
        having = {stage for row in values for stage in row if key in row[stage]}
        owners = [stage for stage, reader in readers.items() if stage in having or key in reader.titles]
        titles = {stage: readers[stage].titles.get(key, str(key)) for stage in owners}
        # A variable that one stage has not set yet is no difference, but a value that it does not give is.
        unset = {None} if isinstance(key, str) and key != RETURNS else set()
        texts = [{row[stage].get(key) for stage in row if stage in owners} - unset for row in values]
        if not having:
            continue
        if site.kind == "call" and key in handed(site) and len(set().union(*texts)) == 1:
            continue  # an argument that is only handed on
        if (
            len(owners) == len(readers)
            and len(set(titles.values())) == 1
            and all(len(shown) < 2 for shown in texts)
        ):
            columns.append((key, TableColumn(titles[owners[0]], None)))
        else:
            columns += [(key, TableColumn(title, stage)) for stage, title in titles.items()]
    pairs = [n for n in range(len(columns) - 1) if columns[n][0] == columns[n + 1][0]]
    rows = []
    for turn, row in zip(turns, values, strict=True):
        stage = next(iter(turn))
        either = {key: text for own in row.values() for key, text in own.items()}
        cells = tuple(
            (row.get(column.stage, {}) if column.stage else either).get(key) for key, column in columns
        )
        differing = [at for n in pairs if cells[n] != cells[n + 1] for at in (n, n + 1)]
        notes = {side: note for side, scope in turn.items() if (note := readers[side].note(scope))}
        label, depth = readers[stage].position(turn[stage])
        marked = frozenset(differing if len(turn) == len(readers) else range(len(columns)))
        rows.append(TableRow(label, depth, turn, cells, marked, notes))
    return LoopTable(site, tuple(readers), tuple(column for _, column in columns), tuple(rows))


def _side_by_side(
    turns: Mapping[Stage, Sequence[Scope]], matching: Matching | None
) -> Iterator[dict[Stage, Scope]]:
    (stage, mine), *others = turns.items()
    other, theirs = others[0] if others else (stage, [])
    indexes = {scope: index for index, scope in enumerate(theirs)}
    done = 0
    for scope in mine:
        twin = matching.twin_scopes.get(scope) if matching else None
        if twin in indexes and indexes[twin] >= done:
            yield from ({other: skipped} for skipped in theirs[done : indexes[twin]])
            yield {stage: scope, other: twin}
            done = indexes[twin] + 1
        else:
            yield {stage: scope}
    yield from ({other: rest} for rest in theirs[done:])


class _RowReader:
    """What one stage puts in the table of one loop."""

    def __init__(self, loops: Loops, site: Site, first: Site, matching: Matching | None) -> None:
        self._loops, self._site = loops, site
        self.turns = loops.turns.get(site, [])
        if (cycle := loops.cycle) and cycle.scopes[0].site is site:
            # Twice round shows it, where thousands of rows would hide it.
            self.turns = self.turns[: self.turns.index(cycle.scopes[-1]) + 1 + len(cycle.scopes)]
        self._calls = {
            call: n for n, call in enumerate(dict.fromkeys(iteration.call for iteration in self.turns), 1)
        }
        self._depths: dict[Scope | None, int] = {None: 0}
        for scope in loops.trace.scopes if site.kind == "call" else ():
            self._depths[scope] = self._depths[scope.parent] + (1 if scope.site is site else 0)
        # An expression has a column where it is all that a turn does, or is the edit.
        self._keys: dict[Site, _Key] = {}
        self.titles: dict[_Key, str] = {name: name for name in handed(site)}
        own = set(self.turns)
        for visited in dict.fromkeys(step.site for step in loops.trace.steps if step.scope in own):
            twin = matching.twins.get(visited) if matching else None
            is_edit = matching and (twin is None or matching.is_edited(visited))
            if visited.kind == "element" or (visited.kind == "test" and (is_edit or visited.parent is site)):
                self._keys[visited] = twin if twin and site is not first else visited
                self.titles[self._keys[visited]] = (
                    visited.code if visited.kind == "test" else f"→ {visited.code}"
                )
        self.titles |= {name: name for name in loops.changing(site)}
        if site.syntax == "FunctionDef":
            self.titles[RETURNS] = RETURNS

    def values(self, scope: Scope) -> dict[_Key, str]:
        loops = self._loops
        values: dict[_Key, str] = {}
        if len(loops.steps[scope]) > 1 or self._site.syntax != "While":
            values.update((*loops.at_end(scope).items(), *loops.at_start(scope).items()))
        for step in (loops.trace.steps[index] for index in loops.steps[scope]):
            if step.result is not None and (step.site in self._keys or step.site.kind == "return"):
                values[self._keys.get(step.site, RETURNS)] = step.result
        return values

    def position(self, scope: Scope) -> tuple[str, int]:
        """A row's label and depth."""
        if not scope.is_turn:
            return str(self._calls[scope]), self._depths[scope] - 1
        numbers = ".".join(reversed([str(outer.number) for outer in scope.in_call() if outer.is_turn]))
        return (f"call {self._calls[scope.call]}: {numbers}" if len(self._calls) > 1 else numbers), 0

    def note(self, scope: Scope) -> str:
        loops, cycle = self._loops, self._loops.cycle
        if cycle and cycle.scopes[0].site is self._site:
            return "repeats" if scope in self.turns[-len(cycle.scopes) :] else ""
        return "raises" if loops.raising_step in loops.steps[scope] else ""
