"""Any value that a program holds, in the view that fits it, with the parts marked that are unlike another's.

A value and the other one get the same layout whichever is drawn, so the two can be read side by side.
"""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.values import Value, show
from fmgui.pictures.cells import Cells, frame, text_scene, tint, words
from fmgui.pictures.links import Link, circle_points, link_scene
from fmgui.pictures.parts import (
    COLLECTIONS,
    SEQUENCES,
    brief,
    frozen,
    is_name,
    is_plain,
    is_real,
    members,
    name_of,
    written,
)
from fmgui.pictures.picture import Picture
from fmgui.pictures.scene import Bounds, Mark, Point, Role, Scene, Text

_MOST_READ = 2000  # members of a value, and of each of its rows
_MOST_ROWS, _MOST_CELLS, _MOST_NODES = 24, 60, 40
_LONGEST, _LINE, _BAR = 10, 40, 16


class ValueScene(NamedTuple):
    """A drawn value. The part of each mark is the value's name, and then the keys that lead into it."""

    view: str  # "graph", "matrix", "scores" or "sequence"
    scene: Scene


class _Entry(NamedTuple):
    """A plain value inside the one that is drawn."""

    value: Value
    part: Part


_Entries = dict[Value, _Entry]  # by a name, an index, or a pair of them


def draw_value(
    name: str, value: Value, other: Value, picture: Picture | None = None, ink: Role = Role.BAD
) -> ValueScene | None:
    """`value` with `ink` on all that is unlike `other`. None where text would show it as well.

    `picture` is the input's. Its nodes tell pairs of them from other pairs, and keep their places.
    """
    nodes = picture.node_points if picture else {}
    given = (value, other if isinstance(other, (*COLLECTIONS, dict)) else [])
    if not isinstance(value, (*COLLECTIONS, dict)) or not any(given):
        return None
    ours, theirs = (_arcs(name, version, nodes) for version in given)
    if ours is not None and theirs is not None and (points := _places([*ours, *theirs], nodes)):
        return ValueScene("graph", _graph(ours, theirs, points, ink))
    for view, read, draw in (("matrix", _cells, _matrix), ("scores", _amounts, _bars)):
        ours, theirs = (read(name, version) if version else {} for version in given)
        if ours is not None and theirs is not None and (ours or theirs):
            return ValueScene(view, draw(ours, theirs, ink))
    if all(not isinstance(version, dict) and all(map(is_plain, _head(version))) for version in given):
        return ValueScene("sequence", _sequence(name, *given, ink))
    return None


def _head(value: Value) -> list[Value]:
    """The first members, in an order that does not change from run to run."""
    first = list(islice(value, _MOST_READ))
    return sorted(first, key=show) if isinstance(value, set | frozenset) else first


def _arcs(name: str, value: Value, nodes: Mapping[Value, Point]) -> _Entries | None:
    """From a dict of each node's successors, or from pairs of nodes, each perhaps with a weight."""
    if isinstance(value, dict):
        successors = list(islice(value.items(), _MOST_READ))
        if not all(isinstance(heads, COLLECTIONS) and all(map(is_name, heads)) for _, heads in successors):
            return None
        if nodes and not value.keys() <= nodes.keys():
            return None
        return {
            (tail, head): _Entry(None, (name, tail)) for tail, heads in successors for head in _head(heads)
        }
    rows = _head(value)
    if not all(isinstance(row, SEQUENCES) and len(row) in (2, 3) for row in rows):
        return None
    starts = [
        start
        for start in (0, 1)
        if all(
            len(row) > start + 1 and all(_may_be_node(end, nodes) for end in row[start:][:2]) for row in rows
        )
    ]
    if rows and len(starts) != 1:
        return None
    arcs = {}
    for index, row in enumerate(rows):
        fields = list(row)
        tail, head = fields.pop(starts[0]), fields.pop(starts[0])
        arcs[tail, head] = _Entry(fields[0] if fields else None, (name, index))
    return arcs if len(arcs) == len(rows) else None


def _may_be_node(value: Value, nodes: Mapping[Value, Point]) -> bool:
    return is_name(value) and (value in nodes if nodes else isinstance(value, str))


def _places(arcs: Sequence[tuple[Value, Value]], nodes: Mapping[Value, Point]) -> Mapping[Value, Point]:
    """Where the nodes go. Empty unless tails and heads are plainly the same sort of thing."""
    tails, heads = {tail for tail, _ in arcs}, {head for _, head in arcs}
    if not arcs or max(len(nodes), len(tails | heads)) > _MOST_NODES:
        return {}
    if nodes:
        return nodes if tails | heads <= nodes.keys() else {}
    named = all(isinstance(node, str) for node in tails | heads)
    return circle_points(sorted(tails | heads)) if named and tails & heads else {}


def _graph(ours: _Entries, theirs: _Entries, points: Mapping[Value, Point], ink: Role) -> Scene:
    links = []
    for (tail, head), (weight, part) in (theirs | ours).items():
        text = "" if weight is None else brief(weight, _LONGEST)
        link = Link(tail, head, text, name=f"{brief(tail)} → {brief(head)} {text}".strip(), part=part)
        if (tail, head) not in ours:
            link = Link(tail, head, ink=Role.MUTED, width=1, dashed=True, name=f"lacks {link.name}")
        elif _differs((tail, head), ours, theirs):
            link = link._replace(ink=ink, width=2.8)
        links.append(link)
    return link_scene(points, links)


def _differs(key: Hashable, ours: _Entries, theirs: _Entries) -> bool:
    return key not in theirs or frozen(ours[key].value) != frozen(theirs[key].value)


def _cells(name: str, value: Value) -> _Entries | None:
    """By row and column: from a dict keyed by pairs, or from rows that are lists or dicts."""
    if not isinstance(value, (*SEQUENCES, deque, dict)):
        return None
    rows = list(islice(members(value), _MOST_READ))
    if all(isinstance(key, tuple) and len(key) == 2 and all(map(is_name, key)) for key, _ in rows):
        cells = {key: _Entry(cell, (name, key)) for key, cell in rows}
    elif all(is_name(key) and isinstance(row, (*SEQUENCES, dict)) for key, row in rows):
        cells = {
            (key, column): _Entry(cell, (name, key, column))
            for key, row in rows[:200]
            for column, cell in islice(members(row), 200)
        }
    else:
        return None
    return cells if all(is_plain(cell.value) for cell in cells.values()) else None


def _shown(keys: Sequence[Value], differing: set[Value]) -> list[Value]:
    """The distinct keys that there is room for, in their order. Those that differ are the last to go."""
    distinct = list(dict.fromkeys(keys))
    kept = set(sorted(distinct, key=lambda key: key not in differing)[:_MOST_ROWS])
    return [key for key in distinct if key in kept]


def _in_order(ours: _Entries, theirs: _Entries) -> tuple[list[Value], set[Value]]:
    """The keys of both, in an order that is the same with the two swapped, and those that differ."""
    first, second = sorted((ours, theirs), key=lambda entries: (-len(entries), show(list(entries), 2000)))
    keys = list(first | second)
    return keys, {key for key in keys if key not in ours or _differs(key, ours, theirs)}


def _matrix(ours: _Entries, theirs: _Entries, ink: Role) -> Scene:
    keys, differing = _in_order(ours, theirs)
    all_rows, all_columns = (list(dict.fromkeys(key[axis] for key in keys)) for axis in (0, 1))
    if set(all_rows) & set(all_columns) and isinstance(all_rows[0], str):
        all_rows = all_columns = list(dict.fromkeys([*all_rows, *all_columns]))
    elif all(type(key) is int for key in (*all_rows, *all_columns)):
        all_rows, all_columns = sorted(all_rows), sorted(all_columns)
    rows = _shown(all_rows, {row for row, _ in differing})
    columns = _shown(all_columns, {column for _, column in differing})
    titles = [brief(column, _LONGEST) for column in columns]
    texts = (written(entry.value, _LONGEST) for entry in (*ours.values(), *theirs.values()))
    width = max(map(len, [*texts, *titles])) + 1.6
    cells = Cells([width] * len(columns), [brief(row, _LONGEST) for row in rows], titles)
    marks = list(cells.headers())
    for i, row in enumerate(rows):
        for j, column in enumerate(columns):
            if (row, column) in ours:
                marks += _cell(
                    cells.box(i, j), ours[row, column], ink if (row, column) in differing else None
                )
            elif (row, column) in theirs:
                marks.append(frame(cells.box(i, j), ink, 1, dashed=True))
    cut = len(rows) < len(all_rows) or len(columns) < len(all_columns)
    return _scene(marks, cells.bounds, "some rows or columns are left out" if cut else "")


def _cell(box: Bounds, entry: _Entry, ink: Role | None) -> Iterator[Mark]:
    """`ink` is None for a cell that is like the other value's."""
    ground = tint(box, ink or Role.MUTED, 0.2 if ink else 0.1, _hover(entry), entry.part)
    ground.grip = None
    yield ground
    yield words(box, written(entry.value, _LONGEST), ink or Role.TEXT, bold=bool(ink))
    if ink:
        yield frame(box, ink)


def _hover(entry: _Entry) -> str:
    return f"{show(entry.value, 60)}\n{name_of(entry.part)}"


def _amounts(name: str, value: Value) -> _Entries | None:
    """From a dict of a number for each name."""
    entries = list(islice(value.items(), _MOST_READ)) if isinstance(value, dict) else []
    if not (entries and all(is_name(key) and is_real(amount) for key, amount in entries)):
        return None
    return {key: _Entry(amount, (name, key)) for key, amount in entries}


def _bars(ours: _Entries, theirs: _Entries, ink: Role) -> Scene:
    keys, differing = _in_order(ours, theirs)
    rows = _shown(keys, differing)
    entries = [*ours.values(), *theirs.values()]
    levels = [Fraction(0), *(Fraction(entry.value) for entry in entries)]
    low, span = min(levels), max(levels) - min(levels) or 1
    marks: list[Mark] = []
    for row, key in enumerate(rows):
        marks.append(Text((-0.5, -row - 0.5), written(key, _LONGEST), 1, bold=key in differing))
        if key not in ours:
            marks.append(Text((0.2, -row - 0.5), "absent", 0, ink=ink))
            continue
        start, end = sorted(_BAR * float((level - low) / span) for level in (0, Fraction(ours[key].value)))
        box = start, -row - 0.92, max(end, start + 0.35), -row - 0.08
        bar = tint(box, ink if key in differing else Role.ACCENT, 0.45, _hover(ours[key]), ours[key].part)
        bar.grip = None
        text = brief(ours[key].value, _LONGEST)
        amount = Text(
            (box[2] + 0.4, -row - 0.5), text, 0, bold=True, ink=ink if key in differing else Role.TEXT
        )
        marks += [bar, amount]
    left = -1 - max(len(written(key, _LONGEST)) for key in rows)
    right = _BAR + 1 + max(len(brief(entry.value, _LONGEST)) for entry in entries)
    return _scene(marks, (left, -len(rows), right, 0), "some are left out" if len(rows) < len(keys) else "")


def _sequence(name: str, value: Value, other: Value, ink: Role) -> Scene:
    """Cells under their indices, with a dashed one wherever only the other has a member."""
    ours, theirs = _head(value), _head(other)
    ordered = not isinstance(value, set | frozenset)
    slots = list(_slots(ours, theirs, ordered=ordered))
    first = next((place for place, (_, alike) in enumerate(slots) if not alike), 0)
    start = max(0, min(first - _MOST_CELLS // 4, len(slots) - _MOST_CELLS))
    shown = slots[start : start + _MOST_CELLS]
    width = max(len(written(member, _LONGEST)) for member in (*ours, *theirs)) + 2
    across, height = max(1, _LINE // width), 2.1 if ordered else 1.1
    marks: list[Mark] = []
    for place, (index, alike) in enumerate(shown):
        left, top = place % across * width, -(place // across + 1) * height + 1
        box = left, top - 1, left + width, top
        if index is None:
            marks.append(frame(box, ink, 1, dashed=True))
            continue
        marks += _cell(
            box, _Entry(ours[index], (name, index) if ordered else (name,)), None if alike else ink
        )
        if ordered:
            marks.append(words((left, top, left + width, top + 1), str(index), Role.MUTED))
    bounds = 0, -((len(shown) - 1) // across + 1) * height, min(len(shown), across) * width, 0
    cut = len(shown) < len(slots) or len(value) > len(ours)
    return _scene(marks, bounds, f"{len(value):,} in all" if cut else "" if ours else "empty")


def _slots(ours: list[Value], theirs: list[Value], *, ordered: bool) -> Iterator[tuple[int | None, bool]]:
    """The index of each of `ours`, or None for one that it lacks, and whether `theirs` has the like there."""
    first, second = list(map(frozen, ours)), list(map(frozen, theirs))
    if ordered and len(first) == len(second):
        yield from enumerate(one == other for one, other in zip(first, second, strict=True))
        return
    for change, start, end, other_start, other_end in SequenceMatcher(None, first, second).get_opcodes():
        yield from ((index, change == "equal") for index in range(start, end))
        yield from [(None, False)] * (other_end - other_start - (end - start))


def _scene(marks: list[Mark], bounds: Bounds, footnote: str) -> Scene:
    left, bottom, right, top = bounds
    if footnote:
        marks.append(Text((left, bottom - 0.6), footnote, 0, ink=Role.MUTED))
        bounds = left, bottom - 1.1, max(right, left + len(footnote)), top
    return text_scene(marks, bounds)
