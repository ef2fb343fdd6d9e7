"""How large an input may be. Each limit is far above real use; docs/cases.md states them."""

from collections.abc import Iterable

from fmgui.casefiles.errors import Unreadable
from fmgui.model.values import Value

MIB = 2**20
RECORD_BYTES = 8 * MIB  # one record, page, program or fixtures file
IN_MEMORY_BYTES = 64 * MIB  # a pipe, an archive inside another, or text in UTF-16 or UTF-32
NESTING = 64
FIXTURE_VALUES = 2_000_000  # in one fixtures file, once its names are written out
HARNESS_CHARACTERS = 32 * MIB
VARIANTS = 100
# Of the copy of a project. In base64, with its stages, it still fits in one record.
PROJECT_BYTES = 5 * MIB
PROJECT_FILES = 2000
PAGE_LINES = 200_000
NON_RECORDS = 1000  # lines or items in a row that are no record
SKIPPED_BYTES = 64 * MIB  # of one line that is too long
# Compressed data may always grow to the first size, and beyond it by the ratio, up to the last.
FREE_EXPANSION = 256 * MIB
EXPANSION_RATIO = 500
MOST_EXPANSION = 16 * 1024 * MIB
ARCHIVE_MEMBERS = 500_000
ARCHIVE_DEPTH = 2

TOO_LARGE = f"larger than the limit of {RECORD_BYTES // MIB} MiB for one case"
TOO_DEEP = f"values are nested deeper than the limit of {NESTING} levels"

_CONTAINERS = (list, dict, tuple, set, frozenset)


def check_nesting(values: Iterable[Value]) -> None:
    """Raises Unreadable if any of `values` is nested deeper than the limit."""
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
