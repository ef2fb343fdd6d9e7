"""Reads what a child reported. Case code can write anything there, so nothing is taken on trust."""

import json
from typing import Any

from fmgui.model.run import Fault, Outcome
from fmgui.model.values import untag

Message = Any

_MAX_MESSAGE = 1000
_MAX_TRACEBACK = 50_000
_decode = json.JSONDecoder(object_hook=untag).decode


def parse_messages(report: bytes) -> list[Message]:
    """Up to the first line that is cut short or malformed."""
    text = report.decode("ascii", "replace").rpartition("\n")[0]
    try:
        return list(_decode("[" + text.replace("\n", ",") + "]"))
    except (ValueError, RecursionError):
        pass
    messages = []
    for line in text.split("\n"):
        try:
            messages.append(_decode(line))
        except (ValueError, RecursionError):
            break
    return messages


def as_fault(data: Any) -> Fault:
    match data:
        case ["error" | "timeout" | "limit" as outcome, str(message), str(traceback), int() | None as line]:
            line = line if line and 0 < line < 2**31 else None
            return Fault(Outcome(outcome), message[:_MAX_MESSAGE], traceback[:_MAX_TRACEBACK], line)
    return Fault(Outcome.ERROR, "the program garbled its own report")
