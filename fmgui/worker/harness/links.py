"""Works out which call each check is about. Where that is in doubt, the check gets no input."""

from __future__ import annotations

from collections import defaultdict
from itertools import islice
from typing import Any

from fmgui.worker.channel import Channel
from fmgui.worker.harness.events import NoResult, SeenCall, SeenCheck, Stack, lines_in_shared_frame
from fmgui.worker.harness.flow import Flow, Reach

_OWN_OBJECTS = (list, dict, set, bytearray, float, NoResult)
# How far back each check looks, so that the time stays in proportion to the number of checks.
_RECENT_STACKS = 20
_RECENT_CALLS = 100


def link_checks(flow: Flow, calls: list[SeenCall], checks: list[SeenCheck], channel: Channel) -> None:
    """Sets the `link` of each check that has none."""
    by_stack: dict[Stack, list[SeenCall]] = {}  # the stack that called last comes last
    groups: defaultdict[tuple[SeenCall, ...], list[SeenCheck]] = defaultdict(list)
    # Until the next call, checks from one stack have the same suspects.
    settled: dict[Stack, list[SeenCheck]] = {}
    taken = 0
    for index, check in enumerate(checks):
        if index % 100 == 99:
            channel.send("linking")  # or our own work would count against the timeout
        if new_calls := calls[taken : check.calls_before]:
            settled.clear()
        for call in new_calls:
            by_stack[call.stack] = by_stack.pop(call.stack, [])
            by_stack[call.stack].append(call)
        taken = check.calls_before
        if check.link is None:
            group = settled.get(check.stack)
            if group is None:
                suspects = _suspects(flow, by_stack, check, index) if check.stack else calls[:taken]
                group = groups[tuple(suspects)]
            if not new_calls:
                settled[check.stack] = group
            group.append(check)
    for batch, group in groups.items():
        if _in_step(flow, batch, group):
            for call, check in zip(batch, group, strict=True):
                _link((call,), [check])
        else:
            _link(batch, group)


def _suspects(
    flow: Flow, by_stack: dict[Stack, list[SeenCall]], check: SeenCheck, index: int
) -> list[SeenCall]:
    """The calls whose results can have reached this check."""
    found: list[SeenCall] = []
    looped: list[SeenCall] = []
    for stack, calls in islice(reversed(by_stack.items()), _RECENT_STACKS):
        last = calls[-1]
        reach = flow.reach(*lines_in_shared_frame(stack, check.stack), last.raised and not last.faulted)
        if reach is Reach.GATHERED:
            latest = _since(calls, last.checks_before)
            found += calls[-len(latest) - _RECENT_CALLS :]
        elif reach is Reach.LATEST:
            found += _since(calls, last.checks_before)
        elif reach is Reach.THIS_ITERATION:
            looped += _since(calls, last.checks_before)
        elif reach is Reach.STATEMENT:
            found += _since(calls, index)
    # Of the branches of a loop's body, only the one that ran in this iteration counts.
    last_iteration = max((call.checks_before for call in looped), default=0)
    found += [call for call in looped if call.checks_before == last_iteration]
    return sorted(found, key=lambda call: call.index)


def _since(calls: list[SeenCall], checks_before: int) -> list[SeenCall]:
    start = len(calls)
    while start and calls[start - 1].checks_before >= checks_before:
        start -= 1
    return calls[start:]


def _in_step(flow: Flow, calls: tuple[SeenCall, ...], checks: list[SeenCheck]) -> bool:
    """Results computed first, then checked one by one in the same order by one loop."""
    if not calls or len(calls) != len(checks) or len({check.stack for check in checks}) > 1:
        return False
    if any(call.result is not check.actual for call, check in zip(calls, checks, strict=True)):
        return False
    if len({id(call.result) for call in calls}) == len(calls):
        return True
    stack = checks[0].stack
    lines = (
        lines_in_shared_frame(calls[0].stack, stack)
        if stack
        else (min(line for _, line in calls[0].stack), flow.last_line)
    )
    return not flow.reorders(*lines)


def _link(suspects: tuple[SeenCall, ...], checks: list[SeenCheck]) -> None:
    """Links each check to the one call whose result it holds, or else to an input that all suspects share."""
    by_result = defaultdict(list)
    for call in suspects:
        by_result[id(call.result)].append(call)
    faulted = next((call.index for call in suspects if call.faulted), None)
    one_input = all(repr(call.input) == repr(suspects[0].input) for call in suspects[1:])
    for check in checks:
        sources = by_result[id(check.actual)]
        if len(sources) == 1 and (len(suspects) == 1 or _is_own_object(check.actual)):
            check.link = sources[0].index, sources[0].index if sources[0].faulted else None
        elif check.stack and suspects and one_input:
            check.link = suspects[0].index, faulted
        else:
            check.link = None, None if sources else faulted


def _is_own_object(value: Any) -> bool:
    """Could only have come from the call that made it, unlike a small number or a constant string."""
    return isinstance(value, _OWN_OBJECTS) or (isinstance(value, tuple) and len(value) > 0)
