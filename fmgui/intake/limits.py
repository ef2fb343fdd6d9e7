"""How large an input may be. Each limit is far above real use; docs/cases.md states them."""

from collections.abc import Iterable

from fmgui.intake.errors import Unreadable
from fmgui.model.values import Value

MIB = 2**20
RECORD_BYTES = 8 * MIB  # one record, page, program or fixtures file
NESTING = 64
FIXTURE_VALUES = 2_000_000  # in one fixtures file, once its names are written out
VARIANTS = 100
# Compressed data may always grow to the first size, and beyond it by the ratio, up to the last.
FREE_EXPANSION = 256 * MIB
EXPANSION_RATIO = 1000
MOST_EXPANSION = 16 * 1024 * MIB
ARCHIVE_MEMBERS = 500_000
ARCHIVE_DEPTH = 2
INNER_ARCHIVE_BYTES = 64 * MIB

TOO_LARGE = f"larger than the limit of {RECORD_BYTES // MIB} MiB for one case"
TOO_DEEP = f"values are nested deeper than the limit of {NESTING} levels"

_CONTAINERS = (list, dict, tuple, set, frozenset)


def check_nesting(values: Iterable[Value]) -> None:
    level = values
    for _ in range(NESTING):
        level = [
            item
            for value in level
            if type(value) in _CONTAINERS
            for item in (value.values() if type(value) is dict else value)
        ]
        if not level:
            return
    raise Unreadable(TOO_DEEP)
