"""One variable at one step, beside the other side's."""

from collections.abc import Sequence

from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frames, cells_beside, part_of, same
from fmgui.explain.watch.marks import read_parts
from fmgui.model.values import Value
from fmgui.model.watch import BLANK, Cell, Column, Place, Table, Tone, Variable, Words

_MOST_ROWS = 12
GAP = Cell(Words("⋮"), Tone.QUIET)


def variable_at(frames: Frames, name: str, when: str = "") -> Variable:
    """`when` says which moment this is, where it is not the step on show."""
    read = read_parts(frames[0], name) if not when else []
    values, places = [frame.get(name) for frame in frames], [frame.place(name) for frame in frames]
    return variable_of(name, when or f"after line {frames[0].step.site.line}", values, places, read)


def variable_of(
    name: str,
    when: str,
    values: Sequence[Value],
    places: Sequence[Place],
    read: Sequence[tuple[str, Value]] = (),
) -> Variable:
    keys = _keys(values)
    if keys is None:
        cells = cells_beside(values, places)
        columns = [Column("", [cell], side=side) for side, cell in enumerate(cells)]
        return Variable(name, when, values, places, Table(f"{name}, {when}", "values", [name], columns))
    differing = [key for key in keys if not same(part_of(values[0], (key,)), part_of(values[-1], (key,)))]
    wanted = set([*differing, *(key for key in keys if key not in differing)][:_MOST_ROWS])
    shown = [key for key in keys if key in wanted]
    rows = [
        cells_beside(
            [part_of(value, (key,)) for value in values], [place._replace(keys=(key,)) for place in places]
        )
        for key in shown
    ]
    more = [Cell(Words(f"{len(keys) - len(shown):,} more"), Tone.QUIET)] if len(keys) > len(shown) else []
    columns = [Column("", [*(Cell(key, Tone.QUIET) for key in shown), *more])]
    columns += [
        Column("", [*(row[side] for row in rows), *[BLANK] * len(more)], side=side)
        for side in range(len(values))
    ]
    if all(isinstance(value, set | frozenset) for value in values) and not more:
        del columns[0]  # a member is its own key
    return Variable(name, when, values, places, Table(f"{name}, {when}", "table", [name], columns), read)


def _keys(values: Sequence[Value]) -> list[Value] | None:
    """The keys, indexes or members on either side. None unless the values are containers of one kind."""
    present = [value for value in values if value is not ABSENT]
    if not (any(present) if all(isinstance(value, CONTAINERS) for value in present) else False):
        return None
    if all(isinstance(value, dict) for value in present):
        return list(dict.fromkeys(key for value in present for key in value))
    if all(isinstance(value, set | frozenset) for value in present):
        return sorted(set().union(*present), key=lambda member: (len(repr(member)), repr(member)))
    if all(isinstance(value, list) for value in present):
        return list(range(max(map(len, present))))
    return None
