"""For an edited `key` of `min`, `max` or `sorted`: the call of it that decides the result.

Such a key may give another value for every item, and most of those change nothing.
"""

from collections.abc import Iterator

from fmgui.compare.alignment import first_unequal
from fmgui.explain.matching import Matching
from fmgui.model.trace import UNKNOWN, Scope, Step, Trace, value_of
from fmgui.model.values import Value


def deciding_visits(matching: Matching, steps: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """The visits of the code at `steps` for the items that the runs choose, the reference's choice first."""
    visits = [trace.steps[index] for trace, index in zip(matching.traces, steps, strict=True)]
    results = [
        value_of(_result(trace, step.scope.call)) for trace, step in zip(matching.traces, visits, strict=True)
    ]
    if any(result is UNKNOWN for result in results):
        return
    mine, theirs = results
    chosen = [theirs, mine]
    if isinstance(mine, list) and isinstance(theirs, list):
        parting = first_unequal(mine, theirs, len(mine))
        chosen += [*theirs[parting : parting + 1], *mine[parting : parting + 1]]
    trace, first = matching.traces[0], visits[0]
    items = {step.scope: _item(step) for step in trace.steps if step.site is first.scope.call.site}
    for item in chosen:
        for pair in matching.aligned_steps:
            step = trace.steps[pair[0]]
            is_visit = step.site is first.site and step.scope.call.opener == first.scope.call.opener
            if is_visit and items.get(step.scope.call, UNKNOWN) == item:
                yield pair


def _result(trace: Trace, call: Scope) -> str | None:
    """What the function gave to which this one was handed as `key`; for `items.sort`, the sorted list."""
    if call.opener is None:
        return None
    holder = trace.steps[call.opener]
    keywords = (node for node in holder.site.head if node.syntax == "keyword" and node.detail == "key")
    for keyword in keywords:
        key, chooser = keyword.children[0], keyword.parent
        if chooser and call.site and (key is call.site or key.code == call.site.detail):
            function = chooser.children[0].code
            return holder.variables.get(function.removesuffix(".sort")) or holder.value(chooser)
    return None


def _item(entered: Step) -> Value:
    """The argument of a call of the key."""
    names = (node.detail for node in entered.site.head if node.syntax == "arg")
    return value_of(entered.variables.get(next(names, "")))
