"""What the search reports of a program, in the child and in the parent alike."""

from __future__ import annotations

from typing import NamedTuple


class Found(NamedTuple):
    """A program that passes every example. The lower its cost, the likelier it is the repair."""

    cost: float
    code: str
    sibling: str | None = None  # the id of the case whose code it took
    why_contrived: str = ""  # words that follow "it", or none if the program is plain
