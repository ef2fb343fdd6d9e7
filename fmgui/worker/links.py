"""Works out which call each check is about. Where that is in doubt, the check gets no input."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from fmgui.worker.events import Link, SeenCall, SeenCheck, Site, parting
from fmgui.worker.flow import Flow, Reach
from fmgui.worker.missing import Missing

_OWN_OBJECTS = (list, dict, set, bytearray, float, Missing)


def link_checks(text: str, calls: list[SeenCall], checks: list[SeenCheck]) -> None:
    flow = Flow(text)
    by_site: defaultdict[Site, list[SeenCall]] = defaultdict(list)
    batches: defaultdict[tuple[SeenCall, ...], list[SeenCheck]] = defaultdict(list)
    taken = 0
    for place, check in enumerate(checks):
        for call in calls[taken : check.calls_before]:
            by_site[call.site].append(call)
        taken = check.calls_before
        if check.link is None:
            suspects = _suspects(flow, by_site, check, place) if check.site else calls[:taken]
            batches[tuple(suspects)].append(check)
    for batch, group in batches.items():
        in_step = _in_step(flow, batch, group, text.count("\n") + 1)
        for place, check in enumerate(group):
            check.link = _link(batch[place : place + 1] if in_step else batch, check)


def _suspects(
    flow: Flow, by_site: dict[Site, list[SeenCall]], check: SeenCheck, place: int
) -> list[SeenCall]:
    """The calls whose results can have reached this check."""
    found: list[SeenCall] = []
    looped: list[SeenCall] = []
    for site, calls in by_site.items():
        last = calls[-1]
        reach = flow.reach(*parting(site, check.site), last.raised and not last.faulted)
        if reach is Reach.GATHERED:
            found += calls
        elif reach is Reach.LATEST:
            found += _since(calls, last.checks_before)
        elif reach is Reach.THIS_TURN:
            looped += _since(calls, last.checks_before)
        elif reach is Reach.STATEMENT:
            found += _since(calls, place)
    # Of the branches of a loop's body, only the one that ran in this turn counts.
    turn = max((call.checks_before for call in looped), default=0)
    found += [call for call in looped if call.checks_before == turn]
    return sorted(found, key=lambda call: call.index)


def _since(calls: list[SeenCall], checks_before: int) -> list[SeenCall]:
    start = len(calls)
    while start and calls[start - 1].checks_before >= checks_before:
        start -= 1
    return calls[start:]


def _in_step(flow: Flow, calls: tuple[SeenCall, ...], checks: list[SeenCheck], last_line: int) -> bool:
    """Results computed first, then checked one by one in the same order by one loop."""
    if not calls or len(calls) != len(checks) or len({check.site for check in checks}) > 1:
        return False
    if any(call.result is not check.actual for call, check in zip(calls, checks, strict=True)):
        return False
    if len({id(call.result) for call in calls}) == len(calls):
        return True
    site = checks[0].site
    lines = parting(calls[0].site, site) if site else (min(line for _, line in calls[0].site), last_line)
    return not flow.reorders(*lines)


def _link(suspects: tuple[SeenCall, ...], check: SeenCheck) -> Link:
    sources = [call for call in suspects if call.result is check.actual]
    if len(sources) == 1 and (len(suspects) == 1 or _is_own_object(check.actual)):
        return sources[0].index, sources[0].index if sources[0].faulted else None
    faulted = next((call.index for call in suspects if call.faulted), None)
    if check.site and suspects and all(repr(call.input) == repr(suspects[0].input) for call in suspects[1:]):
        return suspects[0].index, faulted
    return None, None if sources else faulted


def _is_own_object(value: Any) -> bool:
    """Could only have come from the call that made it, unlike a small number or a constant string."""
    return isinstance(value, _OWN_OBJECTS) or (isinstance(value, tuple) and len(value) > 0)
