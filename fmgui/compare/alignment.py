"""Lines two sequences up, item by item, so that what differs can be marked."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import compress, count, zip_longest
from operator import ne

from fmgui.model.values import Value


def first_unequal(one: Iterable[Value], other: Iterable[Value], default: int) -> int:
    """The index of the first pair of unequal items, found without a Python call for each."""
    try:
        return next(compress(count(), map(ne, one, other)), default)
    except ArithmeticError:  # a signalling NaN
        return 0


def paired(one: Sequence[Hashable], other: Sequence[Hashable]) -> Iterator[tuple[int | None, int | None]]:
    """The indexes of items that go together, with None for the partner of one that is extra.

    Sequences of one length are paired by position, unless a shift explains their difference better.
    """
    blocks = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    unequal = (block[1:] for block in blocks if block[0] != "equal")
    edits = sum(max(end - start, other_end - other_start) for start, end, other_start, other_end in unequal)
    if len(one) == len(other) and sum(map(ne, one, other)) <= edits:
        yield from zip(range(len(one)), count())
        return
    for _, start, end, other_start, other_end in blocks:
        yield from zip_longest(range(start, end), range(other_start, other_end))
