"""Finds the observations that a program printed, among whatever else it printed."""

import json
import re

from fmgui.model.case import Observation
from fmgui.worker.events import is_observation, label_of

_OBJECT_START = re.compile(r'\{\s*"(?:observations|passed)"|^\{', re.MULTILINE)
_MAX_TRIES = 20
_decoder = json.JSONDecoder()


def printed_observations(stdout: str) -> list[Observation] | None:
    """From the last JSON object that has any. It may be indented, or follow a print with no newline."""
    last = stdout.rfind('"observations"')
    if last < 0:
        return None
    if last == 1:
        return _observations_at(stdout, 0)
    starts = [found.start() for found in _OBJECT_START.finditer(stdout, 0, last + len('"observations"'))]
    found, end = None, 0
    for start in starts[-_MAX_TRIES:]:
        # An object inside the one just read is one of its values.
        if start >= end and (read := _observations_at(stdout, start)) is not None:
            found, end = read, _decoder.raw_decode(stdout, start)[1]
    return found


def _observations_at(stdout: str, start: int) -> list[Observation] | None:
    try:
        data, _ = _decoder.raw_decode(stdout, start)
        match data:
            case {"observations": list(items)} if all(map(is_observation, items)):
                return [
                    Observation(
                        label_of(item), item.get("actual"), item.get("expected"), bool(item["passed"])
                    )
                    for item in items
                ]
    except (ValueError, RecursionError):
        pass
    return None
