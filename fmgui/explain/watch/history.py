"""A variable, iteration by iteration, beside the values that it was computed from."""

from collections.abc import Collection, Iterator, Sequence

from fmgui.explain.loops import handed
from fmgui.explain.matching import Matching
from fmgui.explain.variables import assigned_by
from fmgui.explain.watch.frames import (
    ABSENT,
    CONTAINERS,
    Frame,
    Frames,
    changes_in,
    end_of,
    is_number,
    is_reordered,
    label_of,
    names_in,
    part_of,
    same,
)
from fmgui.model.fixture import Part
from fmgui.model.trace import Scope, Site
from fmgui.model.values import Value
from fmgui.model.watch import BLANK, Cell, Column, Table, Tone, Words, tone_of

_MOST_ROWS, _ROWS_BEFORE = 7, 4
_MOST_CONTEXT, _LONGEST_CONTEXT = 5, 14
_MOST_KEYS = 6
_LONGEST_VALUE = 32  # characters
_GAP = Cell(Words("⋮"), Tone.QUIET)

_Iteration = tuple[Scope | None, ...]  # the same one on each side; None where a side does not have it
_Ends = Sequence[Frame | None]  # its last step on each side


def fits_history(frames: Frames, name: str) -> bool:
    """Whether a row can hold the variable, here and as its call ends. A matrix has a better view."""
    ends = [end_of(frame, frame.step.scope.call) for frame in frames]
    return all(_fits(frame.get(name)) for frame in (*frames, *ends))


def _fits(value: Value) -> bool:
    if isinstance(value, dict) and len(value) > 2 and isinstance(next(iter(value)), tuple):
        return False
    if isinstance(value, dict):
        return len(value) <= _MOST_KEYS and not any(
            isinstance(member, CONTAINERS) for member in value.values()
        )
    if isinstance(value, list) and any(isinstance(member, list | dict | set) for member in value):
        return False
    return not isinstance(value, CONTAINERS) or len(repr(value).replace("'", "")) <= _LONGEST_VALUE


def history_of(
    frames: Frames, anchor: Frame, name: str, matching: Matching | None, earlier: Collection[str]
) -> Table | None:
    """Over the innermost loop around `anchor` that changes the variable, and has two iterations to show.

    `earlier` are the variables that came to differ before it, and so may explain it.
    """
    for scope in anchor.iterations:
        rows = _iterations(frames, anchor.side, scope, matching)
        at = next(index for index, row in enumerate(rows) if row[anchor.side] is scope)
        shown, is_cut_before, is_cut_after = _rows_around(frames, rows, at, name)
        if len(shown) > 1 and any(_changes(frames, row, name) for row in shown):
            columns = _columns(frames, shown, rows[at], name, earlier)
            for index, column in enumerate(columns):
                gap = [BLANK if index else _GAP]
                columns[index] = column._replace(
                    cells=[*gap * is_cut_before, *column.cells, *gap * is_cut_after]
                )
            current = shown.index(rows[at]) + is_cut_before
            return Table(f"{name}, after each iteration", "history", [name], columns, current)
    return None


def _iterations(frames: Frames, side: int, iteration: Scope, matching: Matching | None) -> list[_Iteration]:
    """All those of the same loop in the same call, side by side."""
    assert iteration.site
    twins, twin_sites = (matching.twin_scopes, matching.twins) if matching else ({}, {})
    mine = _of_loop(frames[side], iteration.site, iteration.call, iteration)
    if len(frames) == 1:
        return [(scope,) for scope in mine]
    theirs = _of_loop(frames[1 - side], twin_sites.get(iteration.site), twins.get(iteration.call), iteration)
    known = set(theirs)
    pairs: list[_Iteration] = [(scope, twins[scope] if twins.get(scope) in known else None) for scope in mine]
    known = set(mine)
    pairs += [(None, scope) for scope in theirs if twins.get(scope) not in known]
    pairs.sort(key=lambda pair: [scope.number for scope in next(filter(None, pair)).in_call()][::-1])
    return [pair[::-1] if side else pair for pair in pairs]


def _of_loop(frame: Frame, loop: Site | None, call: Scope | None, kept: Scope) -> list[Scope]:
    """The test that ends a `while` is no iteration."""
    loops, least = frame.loops, 2 if loop and loop.syntax == "While" else 1
    scopes = loops.turns.get(loop, ()) if loop else ()
    return [
        scope
        for scope in scopes
        if scope is kept or (scope.call is call and len(loops.steps[scope]) >= least)
    ]


def _rows_around(
    frames: Frames, rows: Sequence[_Iteration], at: int, name: str
) -> tuple[list[_Iteration], bool, bool]:
    """A few rows around `at`, and whether there are more before and after.

    Of a long loop, they are those that change the variable. They end where one side has left the loop.
    """
    is_short = len(rows) <= _MOST_ROWS

    def nearest(indexes: range, most: int) -> tuple[list[_Iteration], bool]:
        found: list[_Iteration] = []
        for row in (rows[index] for index in indexes):
            if (is_short and all(row)) or _changes(frames, row, name):
                if len(found) >= most or (found and indexes.step > 0 and not all(found[-1])):
                    return found, True
                found.append(row)
        return found, False

    before, is_cut_before = nearest(range(at - 1, -1, -1), _MOST_ROWS if is_short else _ROWS_BEFORE)
    after, is_cut_after = nearest(range(at + 1, len(rows)), _MOST_ROWS - 1 - len(before))
    return [*reversed(before), rows[at], *after], is_cut_before, is_cut_after


def _changes(frames: Frames, row: _Iteration, name: str) -> bool:
    return any(scope and changes_in(frame, scope, name) for frame, scope in zip(frames, row, strict=True))


def _columns(
    frames: Frames, rows: Sequence[_Iteration], current: _Iteration, name: str, earlier: Collection[str]
) -> list[Column]:
    """What both sides agree on comes once. Then each side has what differs, and the variable."""
    ends = [
        [end_of(frame, scope) if scope else None for frame, scope in zip(frames, row, strict=True)]
        for row in rows
    ]
    labels = [Cell(Words(label_of(next(filter(None, row)))), Tone.QUIET) for row in rows]
    shared, differing = [], []
    for other in _context(frames, [current, *rows], name):
        present = [[value for value in row if value is not ABSENT] for row in _values(ends, other)]
        if not any(present) or not all(_is_short(value) for row in present for value in row):
            continue
        if all(same(row[0], row[-1]) for row in present if row):
            places = (next(filter(None, row)).place(other) for row in ends)
            cells = [
                Cell(row[0], place=place) if row else BLANK
                for row, place in zip(present, places, strict=True)
            ]
            shared.append(Column(Words(other), cells))
        elif other in earlier:
            differing.append(other)
    varying = [column for column in shared if len({repr(cell.value) for cell in column.cells}) > 1]
    columns = [
        Column(Words("#"), labels),
        *(shared if len(shared) <= _MOST_CONTEXT else varying[-_MOST_CONTEXT:]),
    ]
    for side in range(len(frames)):
        columns += [_side_column(ends, other, (), side) for other in differing[:1]]
        columns += [_side_column(ends, name, keys, side) for keys in _parts(ends, name)]
    return columns


def _is_short(value: Value) -> bool:
    return is_number(value) or len(repr(value)) <= _LONGEST_CONTEXT


def _context(frames: Frames, rows: Sequence[_Iteration], name: str) -> list[str]:
    """The loops' own variables, and those that an iteration sets and then tests or computes `name` from."""
    scope = next(filter(None, rows[0]))
    loops = [outer.site for outer in scope.in_call() if outer.is_turn and outer.site][::-1]
    sites = list(dict.fromkeys(site for row in rows for site in _sites_of(frames, row)))
    setters = [site for site in sites if site.kind == "statement" and name in names_in(site)]
    guards = [around.child("test") for site in setters for around in site.lineage() if around.syntax == "If"]
    used = [site for site in sites if site in setters or site in guards]
    names = [target for loop in loops for target in handed(loop)]
    read = {other for site in used for other in names_in(site)}
    names += [
        other for site in sites for other in names_in(site) if other in read and other in assigned_by(site)
    ]
    return [other for other in dict.fromkeys(names) if other != name]


def _sites_of(frames: Frames, row: _Iteration) -> Iterator[Site]:
    """The statements and conditions that run in the iteration itself, on either side."""
    for frame, scope in zip(frames, row, strict=True):
        steps = (frame.loops.trace.steps[index] for index in (frame.loops.steps[scope] if scope else ()))
        yield from (step.site for step in steps if step.scope is scope)


def _values(ends: Sequence[_Ends], name: str, keys: Part = ()) -> list[list[Value]]:
    """By row, then by side."""
    return [[part_of(end.get(name), keys) if end else ABSENT for end in row] for row in ends]


def _parts(ends: Sequence[_Ends], name: str) -> list[Part]:
    """A small dict has a column for each of its keys."""
    values = [value for row in _values(ends, name) for value in row if value is not ABSENT]
    is_by_key = all(isinstance(value, dict) for value in values)
    is_by_key = is_by_key and not any(is_reordered(row[0], row[-1]) for row in _values(ends, name))
    keys = list(dict.fromkeys(key for value in values for key in value)) if is_by_key else []
    return [(key,) for key in keys] if 0 < len(keys) <= _MOST_KEYS else [()]


def _side_column(ends: Sequence[_Ends], name: str, keys: Part, side: int) -> Column:
    """A difference is marked in full where it is new."""
    cells: list[Cell] = []
    before: list[Value] = []
    for row, values in zip(ends, _values(ends, name, keys), strict=True):
        end, value = row[side], values[side]
        tone = Tone.QUIET if cells and same(cells[-1].value, value) else Tone.PLAIN
        differs = not same(values[0], values[-1]) or is_reordered(values[0], values[-1])
        if end:
            is_old = differs and (
                same(before, values) or bool(cells and not all(row) and same(cells[-1].value, value))
            )
            cells.append(Cell(value, tone_of(side) if differs else tone, end.place(name, keys), is_old))
        else:
            cells.append(Cell(Words("not run"), tone_of(side)))
        before = values
    return Column(keys[0] if keys else Words(name), cells, side)
