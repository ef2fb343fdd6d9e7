"""Where a value in a program may have come from: what the reader tracks in place of the value itself."""

from dataclasses import dataclass

from fmgui.model.fixture import Part

_DEEPEST = 7


@dataclass(frozen=True)
class InputPart:
    """A part of the arguments or, with `is_index`, a position in that part."""

    part: Part
    is_index: bool = False


@dataclass(frozen=True)
class BuiltCollection:
    """A list, set or dict that the code built."""

    iterated: "Origins"
    subscripted: "Origins"


@dataclass(frozen=True)
class BuiltTuple:
    """A tuple or list that the code wrote out."""

    members: tuple["Origins", ...]


# All that an expression may be. Empty for a value that owes nothing to the arguments, or that was lost.
Origins = frozenset[InputPart | BuiltCollection | BuiltTuple]
UNKNOWN: Origins = frozenset()


def input_part(part: Part) -> Origins:
    return frozenset({InputPart(part)}) if len(part) <= _DEEPEST else UNKNOWN


def collection_of(members: Origins) -> Origins:
    return frozenset({BuiltCollection(members, members)})


def tuple_of(*members: Origins) -> Origins:
    return frozenset({BuiltTuple(members)})


def parts_among(origins: Origins) -> list[Part]:
    return [origin.part for origin in origins if isinstance(origin, InputPart) and not origin.is_index]


def positions_in(origins: Origins) -> Origins:
    return frozenset(InputPart(part, is_index=True) for part in parts_among(origins))
