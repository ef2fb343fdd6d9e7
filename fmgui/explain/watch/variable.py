"""One variable at one step, beside the other side's."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frames, cells_beside, keys_of, part_of, same
from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.model.watch import BLANK, Cell, Column, Place, Table, Tone, Variable, Words

_MOST_ROWS = 12


def variable_at(frames: Frames, name: str, when: str = "") -> Variable:
    """`when` says which moment this is, where it is not the step on show."""
    items = (keys_of(frames[0], site) for site in frames[0].step.site.head if not when)
    read = [
        keys
        for owner, keys in items
        if owner == name and keys and not isinstance(part_of(frames[0].get(name), keys), CONTAINERS)
    ]
    values, places = [frame.get(name) for frame in frames], [frame.place(name) for frame in frames]
    return variable_of(name, when or f"after line {frames[0].step.site.line}", values, places, read)


def variable_of(
    name: str,
    when: str,
    values: Sequence[Value],
    places: Sequence[Place],
    read: Sequence[Part] = (),
) -> Variable:
    rows = _rows(values)
    if rows is None:
        columns = [Column("", [cell], side) for side, cell in enumerate(cells_beside(values, places))]
        return Variable(name, when, values, places, Table(f"{name}, {when}", "values", [name], columns))
    members = [
        [part_of(value, keys) if keys else ABSENT for value, keys in zip(values, row, strict=True)]
        for row in rows
    ]
    shown = sorted(
        sorted(range(len(rows)), key=lambda index: same(members[index][0], members[index][-1]))[:_MOST_ROWS]
    )
    cells = [
        cells_beside(
            members[index],
            [place._replace(keys=keys) for place, keys in zip(places, rows[index], strict=True)],
        )
        for index in shown
    ]
    more = [Cell(Words(f"{len(rows) - len(shown):,} more"), Tone.QUIET)] if len(rows) > len(shown) else []
    labels = [Cell(next(filter(None, rows[index]))[0], Tone.QUIET) for index in shown]
    if isinstance(values[0], list):
        labels = [label if rows[index][0] else BLANK for label, index in zip(labels, shown, strict=True)]
    columns = [Column("", [*labels, *more])]
    columns += [
        Column("", [*(row[side] for row in cells), *[BLANK] * len(more)], side) for side in range(len(values))
    ]
    if all(isinstance(value, set | frozenset) for value in values) and not more:
        del columns[0]  # a member is its own key
    return Variable(name, when, values, places, Table(f"{name}, {when}", "table", [name], columns), read)


def _rows(values: Sequence[Value]) -> list[list[Part]] | None:
    """For each row, the key on each side. None unless the values are containers of one kind."""
    present = [value for value in values if value is not ABSENT]
    keys: Iterable[Value]
    if not (all(isinstance(value, CONTAINERS) for value in present) and any(present)):
        return None
    if all(isinstance(value, dict) for value in present):
        keys = dict.fromkeys(key for value in present for key in value)
    elif all(isinstance(value, set | frozenset) for value in present):
        keys = sorted(set().union(*present), key=lambda member: (len(repr(member)), repr(member)))
    elif not all(isinstance(value, list) for value in present):
        return None
    elif len(present[0]) == len(present[-1]):
        keys = range(len(present[0]))
    else:
        return list(_aligned(*present))
    return [[(key,)] * len(values) for key in keys]


def _aligned(mine: list[Value], theirs: list[Value]) -> Iterator[list[Part]]:
    """So that one member more does not make all those after it differ."""
    matcher = SequenceMatcher(None, list(map(repr, mine)), list(map(repr, theirs)))
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        for pair in zip_longest(range(start, end), range(other_start, other_end)):
            yield [() if index is None else (index,) for index in pair]
