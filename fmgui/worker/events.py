"""What a harness was seen to do: call the entry function, and record checks."""

from __future__ import annotations

from typing import Any

# The program's frames from the outermost in, each as the first line of its function and its current line.
Site = tuple[tuple[int, int], ...]
# For one check: the call that is its input, and the faulted call that cost it its answer.
Link = tuple["int | None", "int | None"]

_LABEL_KEYS = ("check", "label", "name")


class SeenCall:
    __slots__ = ("checks_before", "faulted", "index", "input", "raised", "result", "site")

    def __init__(self, index: int, site: Site, packed_input: Any, checks_before: int) -> None:
        self.index = index
        self.site = site
        self.input = packed_input  # None where it is not known
        self.checks_before = checks_before
        self.result: Any = self  # until there is one: no check can hold this object
        self.raised = False
        self.faulted = False  # its result is a stand-in


class SeenCheck:
    __slots__ = ("actual", "calls_before", "expected", "link", "message", "observation", "site")

    def __init__(self, observation: dict[str, Any], site: Site, calls_before: int) -> None:
        self.observation = observation
        self.actual = observation.get("actual")
        self.expected = observation.get("expected")
        self.site = site  # empty where the observation was first seen when printed
        self.calls_before = calls_before
        self.link: Link | None = None
        self.message: tuple[Any, ...] = ()


def is_observation(value: Any) -> bool:
    return isinstance(value, dict) and "passed" in value


def label_of(observation: dict[str, Any]) -> str:
    for key in _LABEL_KEYS:
        if key in observation:
            return str(observation[key])
    return ""


def parting(call: Site, check: Site) -> tuple[int, int]:
    """The lines of a call and of a check, in the innermost function that both were made under."""
    lines = 0, 0
    for (function, call_line), (other, check_line) in zip(call, check, strict=False):
        if function != other:
            break
        lines = call_line, check_line
        if call_line != check_line:
            break
    return lines
