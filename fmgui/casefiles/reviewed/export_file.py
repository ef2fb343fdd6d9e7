"""Reads a review export: entries as JSON Lines, or however a JSON tool has laid them out."""

import json
import re
from collections.abc import Iterator
from typing import Any

from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.reviewed.records import DECODER, Record, RecordError, record_from

_CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_MOST_FAULTS = 5
# Files that were joined end to end have byte-order marks in the middle too.
_NEXT_VALUE = re.compile(r"[^\s\ufeff].*")
# An entry, with its fields in our order or sorted. It may be in an array, or after a git conflict marker.
_EXPORT_START = re.compile(
    r'[\s\ufeff\[]*+(?:<<<<<<<.*\s*)?\{\s*"case"\s*:\s*"(?:[^"\\]|\\.)*+"\s*,\s*"(?:reviewer|checksum)"\s*:'
)


def is_export(head: bytes) -> bool:
    """Whether a file that starts like this was meant as a review export."""
    return bool(_EXPORT_START.match(_decoded(head)))


def parse_export(data: bytes, case_id: str | None = None) -> list[Record]:
    """The distinct records. Raises Unreadable unless all are sound: a skipped one could be the rejection.

    With a `case_id`, the entries of other ids are neither checked nor given.
    """
    records: dict[str, Record] = {}
    faults: list[str] = []
    for where, value in _values(_decoded(data)):
        if case_id is not None and isinstance(value, dict) and value.get("case") != case_id:
            continue
        try:
            if isinstance(value, RecordError):
                raise value
            record = record_from(value)
            records[record.checksum] = record
        except RecordError as error:
            faults.append(f"{where}: {error}")
        if len(faults) > _MOST_FAULTS:
            faults[-1] = "and more"
            break
    if faults:
        raise Unreadable("; ".join(faults))
    return list(records.values())


def _decoded(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace")


def _values(text: str) -> Iterator[tuple[str, Any]]:
    """Each JSON value or item of an array, however it is laid out; an error for a line that is not JSON."""
    line, start, end = 1, 0, 0
    while found := _NEXT_VALUE.search(text, end):
        line += text.count("\n", start, found.start())
        start, end = found.span()
        try:
            value, end = DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            conflict = "a git conflict marker (delete it, and keep the lines of both sides)"
            value = RecordError(
                conflict if found[0].startswith(_CONFLICT_MARKERS) else "not a whole JSON object"
            )
        if isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value
