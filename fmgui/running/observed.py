"""Reads the run of a whole program: the observations that it printed, and the calls that its child saw."""

import json
import re
from collections.abc import Mapping
from typing import Any

from fmgui.model.case import Observation
from fmgui.model.fixture import Call
from fmgui.model.run import Check, Fault, Outcome
from fmgui.running.jobs import ChildResult, as_fault
from fmgui.worker.harness.events import is_observation, label_of

_OBJECT_START = re.compile(r'\{\s*"(?:observations|passed)"|^\{', re.MULTILINE)
_MAX_TRIES = 20
_decoder = json.JSONDecoder()


class ObservedCalls:
    """The calls and checks of one run of a harness, from the messages of `fmgui.worker.harness.recorder`."""

    def __init__(self, child: ChildResult, variant: int) -> None:
        self.child = child
        self.faults: dict[int, Fault] = {}  # of calls whose exceptions were caught for the harness
        self.pending: int | None = None  # the last call, if no check followed it
        self.exception_kind = ""  # of an exception from the entry function that ended the program
        self.printing = False  # it came as far as printing its observations
        self.ended_badly = bool(child.stopped) or child.crashed  # or by an exception
        self._variant = variant
        self._calls: list[Call | None] = []
        self._observations: list[Observation] = []
        self._links: list[Any] = []
        for message in child.messages:
            self._take(message)
        self.printed = _printed_observations(child.stdout)
        if (
            self.printed is None
            and self.printing
            and not self.ended_badly
            and '"observations"' in child.stdout
        ):
            self.printed = self._observations  # the line is nested too deeply to be read back

    def _take(self, message: Any) -> None:
        match message:
            case ["call", data]:
                self.pending = len(self._calls)
                self._calls.append(_call(data))
            case ["check", str(label), actual, expected, bool(passed), link]:
                self.pending = None
                self._observations.append(Observation(label, actual, expected, passed))
                self._links.append(link)
            case ["printing"]:
                self.pending, self.printing = None, True
            case ["restart"]:
                self._observations, self._links = [], []
            case ["links", list(links)] if len(links) == len(self._links):
                self._links = links
            case ["fault", int(index), data]:
                self.faults[index] = as_fault(data)
            case ["died", _, str(kind)]:
                self.ended_badly, self.exception_kind = True, kind

    @property
    def progress(self) -> int:
        """How far the harness got, to compare with another run."""
        return len(self._calls) + len(self._observations)

    def printed_checks(self) -> list[Check]:
        """The printed line is the program's own verdict. What was seen only adds inputs and types to it."""
        printed = self.printed or []
        if [(o.label, o.passed) for o in printed] == [(o.label, o.passed) for o in self._observations]:
            return self.checks({})
        return [_check(observation, self._variant, None) for observation in printed]

    def checks(self, skipped: Mapping[int, Fault]) -> list[Check]:
        """Those seen being made, with their inputs. `skipped` has the faults of the calls left out."""
        faults = {**self.faults, **skipped}
        checks = []
        for seen, link in zip(self._observations, self._links, strict=True):
            source, faulted = link if isinstance(link, list) and len(link) == 2 else (None, None)
            call = self._calls[source] if type(source) is int and 0 <= source < len(self._calls) else None
            if type(faulted) is int and (fault := faults.get(faulted)):
                checks.append(
                    Check(seen.label, self._variant, call, seen.expected, None, fault.outcome, fault)
                )
            else:
                checks.append(_check(seen, self._variant, call))
        return checks


def _check(seen: Observation, variant: int, call: Call | None) -> Check:
    outcome = Outcome.PASSED if seen.passed else Outcome.FAILED
    return Check(seen.label, variant, call, seen.expected, seen.actual, outcome)


def _call(data: Any) -> Call | None:
    match data:
        case [list(args), dict(kwargs)] if all(isinstance(name, str) for name in kwargs):
            return Call(tuple(args), kwargs)
    return None


def _printed_observations(stdout: str) -> list[Observation] | None:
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
