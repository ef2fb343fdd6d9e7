"""Decides which numbers in a slot are coordinates. Indices, deltas and sizes are not."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

from fmgui.model.values import NamedFields, Value
from fmgui.pictures.parts import EXPECTED, SEQUENCES, follow, is_number
from fmgui.pictures.shapes.geometry import Axes, Exact
from fmgui.pictures.slots import Slot
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

# A name is an x if another name is the same but for one of these changes.
_X_TO_Y = (
    ("x", "y"),
    ("longitude", "latitude"),
    ("lon", "lat"),
    ("lng", "lat"),
    ("long", "lat"),
    ("west", "south"),
    ("east", "north"),
    ("left", "bottom"),
    ("right", "top"),
)
_DELTA = re.compile(r"d_?(x|y|lon|lng|lat)\d*|.*(delta|off|scale|step|size|res).*")
_NO_COORDINATE = re.compile(
    r"lo|hi|[hijrctuvw]\d?|d[rc]|(?!east|north|west|south|left|right|top|bottom)\w{3,}"
)
RING_NAMES = r"(ring|polygon|poly|shell|hole|hull|exterior|interior|outer|parcel|triangle|face)s?"
GEOMETRY_NAMES = rf"{RING_NAMES}|polylines?|linestring|points?|pts|coords|coordinates|vertices|xy"
_NO_POINT = r"(delta|offset|step|move|size|range|dim|tile|cell|pixel|span|interval|measure|id|pair|link)s?"
_NO_POINT += r"|scale|translate|transform"
_NO_POINT += r"|shape|resolution|spacing|index|indices|refs|counts|weights|areas|lengths"
_INDICES = r"ind(ex|ices)|[iu], ?[jv]\]|ids\b|pairs\b|counts\b|row, ?col"
_DELTAS = r"deltas?\b|offsets\b|dx, ?dy"
MEASURES = r"area|length|perimeter|width|count|number of|numerator"
_POSITIONS = r"centroid|cent(er|re)|points?\b|midpoint|intersection|position|location|vertex|x, ?y[\])]"
_BOX_ORDER = r"x_?min, ?y_?min|min_?x, ?min_?y|left, bottom|west, south|x0, ?y0, ?x1"
_MOST_FIELDS = 12


class Corners(NamedTuple):
    """Where the rows of one slot keep their coordinates."""

    axes: tuple[Axes, ...] = ()  # one for a point, and two for a segment or a box
    names: Sequence[str] = ()  # of all the fields, where known
    latitude_first: bool = False


@lru_cache(maxsize=256)
def coordinate_pairs(names: tuple[str, ...]) -> tuple[tuple[int, int], ...]:
    """The positions of each x and its y, among names such as `id, x0, y0, x1, y1`."""
    lowered = [name.lower() for name in names]
    pairs = {}
    for index, name in enumerate(lowered):
        for x, y in _X_TO_Y if not _DELTA.fullmatch(name) else ():
            for found in re.finditer(x, name):
                if (twin := name[: found.start()] + y + name[found.end() :]) in lowered:
                    pairs[index] = lowered.index(twin)
    return tuple(pairs.items())


def point_at(value: Value, axes: Axes) -> Exact | None:
    if not isinstance(value, (*SEQUENCES, dict)):
        return None
    x, y = follow(value, axes[:1]), follow(value, axes[1:])
    return (x, y) if is_number(x) and is_number(y) else None


def point_in(value: Value) -> Exact | None:
    """Any value as a point, by its form alone. It may have a height too."""
    if isinstance(value, dict):
        axes = _keyed(value).axes
        if value.get("type") == "Point":
            return point_in(value.get("coordinates"))
        return point_at(value, axes[0]) if len(axes) == 1 else None
    return point_at(value, (0, 1)) if isinstance(value, SEQUENCES) and len(value) <= 3 else None


def corners_of(row: Value, slot: Slot, subject: Subject) -> Corners:
    """For `row` and, as the answer is the same, for every other row of its length in `slot`."""
    if isinstance(row, dict):
        return _keyed(row)
    if not (isinstance(row, SEQUENCES) and 2 <= len(row) <= _MOST_FIELDS and sum(map(is_number, row)) > 1):
        return Corners()
    names = (
        row._fields
        if isinstance(row, NamedFields)
        else tuple(slot.field(index).name for index in range(len(row)))
    )
    names = names if any(names) else _described(slot, len(row), subject) or names
    if slot.pattern[:1] == EXPECTED and all(names) and not coordinate_pairs(names):
        return Corners()
    if (found := _positional(names)) is not None:
        return found
    if len(row) == 2:
        latitude_first = subject.mentions(r"lat\w*, ?(lon|lng)") and not subject.mentions(
            r"(lon|lng)\w*, ?lat"
        )
        return Corners(((0, 1),), (), latitude_first) if _may_be_point(names, slot, subject) else Corners()
    if all(names) or not _is_of_length(slot, len(row)):
        return Corners()
    listed = next(filter(None, map(_positional, subject.listed_fields(len(row)))), None)
    if not listed and len(row) == 4 and subject.mentions(_BOX_ORDER):
        listed = _positional(("xmin", "ymin", "xmax", "ymax"))
    return listed if listed and not slot.is_called(_NO_POINT) else Corners()


def _holder(slot: Slot, subject: Subject) -> Slot:
    """The collection of which `slot` is the members, or else `slot` itself."""
    pattern = slot.pattern[:-1] if slot.pattern[-1] is EACH else ()
    return subject.slot(tuple(0 if key is EACH else key for key in pattern)) if pattern else slot


def _described(slot: Slot, count: int, subject: Subject) -> tuple[str, ...]:
    if slot.pattern in (EXPECTED, (*EXPECTED, EACH)) and (listed := subject.returned_fields(count)):
        return max(listed, key=coordinate_pairs)
    return subject.described_fields(_holder(slot, subject).name, count)


def _keyed(row: dict[Hashable, Value]) -> Corners:
    keys = tuple(key for key in row if isinstance(key, str)) if len(row) <= _MOST_FIELDS else ()
    return Corners(tuple((keys[x], keys[y]) for x, y in coordinate_pairs(keys)), keys)


def _positional(names: tuple[str, ...]) -> Corners | None:
    """A point keeps the order of its numbers, so that it is written as the input has it."""
    pairs = coordinate_pairs(names)
    if pairs[1:] and any(map(_DELTA.fullmatch, names)):
        return Corners()  # a transform, say, and no segment
    swapped = any(x > y and "lat" in names[y].lower() for x, y in pairs)
    return Corners(tuple((y, x) if swapped else (x, y) for x, y in pairs), names, swapped) if pairs else None


def _is_of_length(slot: Slot, *lengths: int) -> bool:
    """Most rows are, since a fixture may hold a damaged one. A list that varies in length is no row."""
    rows = [
        len(row) in lengths for row in slot.values if isinstance(row, SEQUENCES) and all(map(is_number, row))
    ]
    return rows.count(False) * 8 <= len(rows)


def _may_be_point(names: tuple[str, ...], slot: Slot, subject: Subject) -> bool:
    """Whether two numbers may be a point, when they are not named as coordinates."""
    lengths = (2, 3) if subject.mentions(r"z\b|3d|height|elevation|altitude") else (2,)
    if not _is_of_length(slot, *lengths) or slot.is_called(_NO_POINT):
        return False
    if slot.pattern[:1] == EXPECTED:
        return _may_be_answered_point(slot, subject)
    if all(_NO_COORDINATE.fullmatch(name.lower()) or _DELTA.fullmatch(name.lower()) for name in names):
        return False
    if any(slot.field(key).use.indexes for key in (0, 1, EACH)):
        return False
    if slot.pattern[-1] is EACH:
        holder = _holder(slot, subject)
        # An x is measured against other xs, but the end of an interval against its start.
        spans = subject.usage.relates((*slot.pattern, 0), (*slot.pattern, 1))
        if spans and not (
            holder.is_called(GEOMETRY_NAMES)
            or any(len(run) > 2 and run[0] == run[-1] for run in holder.values if isinstance(run, SEQUENCES))
        ):
            return False
        summed_up = subject.takes(_DELTAS) and subject.usage.has_code(
            r"\+= \w+(\[[01]\])?\n|accumulate|cumsum"
        )
        return not (holder.is_called(f"{_NO_POINT}|edges|faces|triangles") or summed_up)
    return True


def _may_be_answered_point(slot: Slot, subject: Subject) -> bool:
    if slot.is_called(_POSITIONS):
        return True
    rows = [row for row in slot.values if isinstance(row, SEQUENCES)]
    whole = all(type(number) is int for row in rows for number in row)
    if subject.returns(_DELTAS) and not subject.returns("decod|absolute"):
        return False
    if whole and subject.returns(_INDICES) and not subject.returns(r"x, ?y[\])]|coordinates"):
        return False
    if slot.pattern[-1] is EACH:
        return not (whole and subject.returns(r"positions|numbers of|groups"))
    return not slot.name and (
        subject.returns(f"{_POSITIONS}|coordinates|projection") or not subject.hint.strip()
    )
