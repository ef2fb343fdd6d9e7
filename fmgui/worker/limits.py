"""Caps on what one child may use, where the system has them."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator

# Bytes of memory, bytes in one file, and seconds of processor time for when nobody watches the clock.
Limits = tuple[int, int, int]

_MAX_OPEN_FILES = 128
_UNBOUNDED = 2**63 - 1

if sys.platform == "win32":

    def limit_self(limits: Iterable[int]) -> None:
        """Windows has none. fmgui still watches the time and the output from outside."""

else:
    import resource
    from contextlib import suppress

    _KINDS = (
        *(resource.RLIMIT_AS, resource.RLIMIT_FSIZE, resource.RLIMIT_CPU),
        *(resource.RLIMIT_NOFILE, resource.RLIMIT_CORE),
    )
    # What is in force already cannot be raised.
    _CEILINGS = [hard if hard >= 0 else _UNBOUNDED for _, hard in map(resource.getrlimit, _KINDS)]

    def limit_self(limits: Iterable[int]) -> None:
        for kind, cap in _caps(limits):
            with suppress(ValueError):  # macOS does not keep them all
                resource.setrlimit(kind, (cap, cap))

    def limit_child(pid: int, limits: Iterable[int]) -> None:
        """From outside, since a contained child may not change its own."""
        for kind, cap in _caps(limits):
            resource.prlimit(pid, kind, (cap, cap))

    def _caps(limits: Iterable[int]) -> Iterator[tuple[int, int]]:
        return zip(_KINDS, map(min, (*limits, _MAX_OPEN_FILES, 0), _CEILINGS), strict=True)
