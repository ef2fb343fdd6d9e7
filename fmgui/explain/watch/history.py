"""A variable, iteration by iteration, beside the values that it was computed from."""

from collections.abc import Iterator, Sequence

from fmgui.explain.loops import handed
from fmgui.explain.watch.frames import ABSENT, Frame, Frames, is_number, is_tally, names_in, part_of, same
from fmgui.explain.watch.variable import GAP
from fmgui.model.fixture import Part
from fmgui.model.trace import Scope, Site
from fmgui.model.values import Value
from fmgui.model.watch import BLANK, Cell, Column, Table, Tone, Words, tone_of

_MOST_ROWS, _ROWS_BEFORE = 7, 3
_MOST_CONTEXT, _LONGEST_CONTEXT = 5, 14
_MOST_KEYS = 6

Iteration = Sequence[Scope | None]  # the same one on each side; None where a side does not have it
_Ends = Sequence[Frame | None]


def history_table(
    frames: Frames, name: str, iterations: Sequence[Iteration], current: Iteration
) -> Table | None:
    """`iterations` are all those of one loop. None where just one of them changes the variable."""
    rows = [row for row in iterations if row is current or _changes(frames, row, name)]
    rows = list(iterations) if len(iterations) <= _MOST_ROWS else rows
    if len(rows) < 2:
        return None
    at = next(index for index, row in enumerate(rows) if row is current)
    first = max(0, min(at - _ROWS_BEFORE, len(rows) - _MOST_ROWS))
    shown = rows[first : first + _MOST_ROWS]
    ends = [[_end(frame, scope) for frame, scope in zip(frames, row, strict=True)] for row in shown]
    labels = [Cell(Words(label_of(next(filter(None, row)))), Tone.QUIET) for row in shown]
    context = [
        column for other in _context(frames, current, name) for column in _context_columns(ends, other)
    ]
    columns = [Column("#", labels), *context[:_MOST_CONTEXT], *_variable_columns(ends, name)]
    before, after = [GAP] * bool(first), [GAP] * (first + _MOST_ROWS < len(rows))
    columns = [
        column._replace(
            cells=[
                *(before if not n else [BLANK] * len(before)),
                *column.cells,
                *(after if not n else [BLANK] * len(after)),
            ]
        )
        for n, column in enumerate(columns)
    ]
    return Table(f"{name}, after each iteration", "history", [name], columns, at - first + len(before))


def label_of(iteration: Scope) -> str:
    """ "3", or "2.3" for the third iteration within the outer loop's second."""
    return ".".join(reversed([str(scope.number) for scope in iteration.in_call() if scope.is_turn]))


def changes_in(frame: Frame, iteration: Scope, name: str) -> bool:
    """Whether a statement of that iteration of the frame's run changes the variable."""
    loops, owner = frame.loops, name.partition(".")[0]
    steps = loops.trace.steps
    return any(owner in loops.changes[n] and steps[n].site.kind != "turn" for n in loops.steps[iteration])


def end_of(frame: Frame, iteration: Scope) -> Frame:
    return frame.at(frame.loops.steps[iteration][-1])


def _end(frame: Frame, iteration: Scope | None) -> Frame | None:
    return end_of(frame, iteration) if iteration else None


def _changes(frames: Frames, row: Iteration, name: str) -> bool:
    return any(scope and changes_in(frame, scope, name) for frame, scope in zip(frames, row, strict=True))


def _context(frames: Frames, current: Iteration, name: str) -> list[str]:
    """The loops' own variables, and those that the iteration sets and then tests or computes `name` from."""
    frame, scope = next((frame, scope) for frame, scope in zip(frames, current, strict=True) if scope)
    loops = [outer.site for outer in scope.in_call() if outer.is_turn and outer.site][::-1]
    sites = _sites_of(frames, current)
    used = [site for site in sites if site.kind == "test" or name in names_in(site)]
    assigned = {bound for site in sites for bound in site.binds}
    names = [*(target for loop in loops for target in handed(loop))]
    names += [other for site in used for other in names_in(site) if other in assigned]
    return [
        other for other in dict.fromkeys(names) if other != name and other in end_of(frame, scope).variables
    ]


def _sites_of(frames: Frames, row: Iteration) -> list[Site]:
    """The statements and conditions that run in the iteration itself, on either side."""
    steps = (
        frame.loops.trace.steps[index]
        for frame, scope in zip(frames, row, strict=True)
        if scope
        for index in frame.loops.steps[scope]
    )
    return list(dict.fromkeys(step.site for step in steps if step.scope in row))


def _values(ends: Sequence[_Ends], name: str, keys: Part = ()) -> list[list[Value]]:
    """By row, then by side."""
    return [[part_of(end.get(name), keys) if end else ABSENT for end in row] for row in ends]


def _context_columns(ends: Sequence[_Ends], name: str) -> Iterator[Column]:
    """One column does for both sides where they agree. A long value has none."""
    rows = [[value for value in row if value is not ABSENT] for row in _values(ends, name)]
    if any(len(repr(value)) > _LONGEST_CONTEXT and not is_number(value) for row in rows for value in row):
        return
    if all(same(row[0], row[-1]) for row in rows if row):
        places = [next(filter(None, row)).place(name) for row in ends]
        cells = [Cell(row[0], place=place) if row else BLANK for row, place in zip(rows, places, strict=True)]
        yield Column(name, cells)
    else:
        yield from (_side_column(ends, name, (), side) for side in range(len(ends[0])))


def _variable_columns(ends: Sequence[_Ends], name: str) -> list[Column]:
    """A small tally has a column for each of its names."""
    values = [value for row in _values(ends, name) for value in row if value is not ABSENT]
    is_by_name = all(is_tally(value) or value == {} for value in values)
    keys = list(dict.fromkeys(key for value in values for key in value)) if is_by_name else []
    parts = [(key,) for key in keys] if 0 < len(keys) <= _MOST_KEYS else [()]
    return [_side_column(ends, name, part, side) for side in range(len(ends[0])) for part in parts]


def _side_column(ends: Sequence[_Ends], name: str, keys: Part, side: int) -> Column:
    cells: list[Cell] = []
    for row, values in zip(ends, _values(ends, name, keys), strict=True):
        end, value = row[side], values[side]
        tone = Tone.QUIET if cells and same(cells[-1].value, value) else Tone.PLAIN
        tone = tone if same(values[0], values[-1]) else tone_of(side)
        cells.append(
            Cell(value, tone, end.place(name, keys)) if end else Cell(Words("not run"), tone_of(side))
        )
    return Column(str(keys[0]) if keys else "", cells, name, side)
