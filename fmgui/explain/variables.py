"""Reads a run's variables: which a step changed, which still matter, and which the answer came from."""

from collections import defaultdict
from collections.abc import Sequence

from fmgui.model.trace import Scope, Site, Step, Trace

_CHOOSING = ("max", "min")


def changes(trace: Trace) -> list[frozenset[str]]:
    """For each step, the variables that have another value than at the step before in its call."""
    known: dict[Scope, dict[str, str]] = defaultdict(dict)
    found = []
    for step in trace.steps:
        before = known[step.scope.call]
        found.append(frozenset(name for name, text in step.variables.items() if before.get(name) != text))
        before.update(step.variables)
    return found


def live_variables(trace: Trace) -> list[frozenset[str]]:
    """For each step, the variables whose values can still affect the run: they are read before being set."""
    outliving = _outliving(trace)
    live: dict[Scope, frozenset[str]] = {}
    found = []
    for step in reversed(trace.steps):
        call, site = step.scope.call, step.site
        if call not in live:
            # Nothing is known of what a run reads beyond its trace.
            live[call] = frozenset(step.variables if trace.cut else ())
        found.append(live[call] | outliving.get(call.site, frozenset()))
        is_set = site.kind == "turn" or site.syntax in ("Assign", "AnnAssign")
        live[call] = (live[call] - assigned_by(site) if is_set else live[call]) | site.reads
    return found[::-1]


def assigned_by(site: Site) -> frozenset[str]:
    """The variables that a statement or a loop sets itself, without those of its comprehensions."""
    return frozenset(
        name for child in site.children if child.role in ("target", "targets") for name in child.binds
    )


def _outliving(trace: Trace) -> dict[Site | None, frozenset[str]]:
    """By function, the variables that other calls can see: arguments, and what inner functions share."""
    reads: dict[Site | None, set[str]] = defaultdict(set)
    assigned: dict[Site | None, set[str]] = defaultdict(set)
    arguments: dict[Site | None, set[str]] = defaultdict(set)
    by_syntax = {"Name": reads, "Target": assigned, "arg": arguments}
    shared: set[str] = set()
    for site in trace.sites:
        function = next((outer for outer in site.lineage() if outer.kind == "call"), None)
        if site.syntax == "Nonlocal":
            shared.update(site.detail.split())
        elif site.syntax in by_syntax:
            by_syntax[site.syntax][function].add(site.detail)
    for function, read in reads.items():
        shared |= read - assigned[function] - arguments[function]
    return {function: frozenset(shared | arguments[function] - assigned[function]) for function in reads}


def contributing_steps(trace: Trace, changed: Sequence[frozenset[str]]) -> set[int]:
    """The steps whose values the answer is computed from, found by following it back through the run."""
    found: set[int] = set()
    needed: dict[Scope, frozenset[str]] = defaultdict(frozenset)
    for index in reversed(range(len(trace.steps))):
        step = trace.steps[index]
        site, call, opener = step.site, step.scope.call, step.scope.opener
        replaced = assigned_by(site) - site.reads
        if site.kind == "return":
            contributes = opener is None or opener in found
        elif site.kind == "element":
            contributes = opener in found and site.role != "body" and _is_kept(step, trace.steps[opener])
        elif site.kind == "call" or step.scope.is_expression:
            contributes = False  # a comprehension's turn counts only through its element
        else:
            contributes = bool((changed[index] | replaced) & needed[call])
        if contributes and step.finished:
            found.add(index)
            needed[call] = (needed[call] - assigned_by(site)) | _used(step, site)
    return found


def _is_kept(element: Step, holder: Step) -> bool:
    """Whether a comprehension's element counts in what it is handed to."""
    call = element.site.parent.parent if element.site.parent else None
    if call and _called(call) in _CHOOSING:
        return element.result == holder.value(call)
    return not (call and _called(call) == "sum" and element.result in ("False", "0"))


def _used(step: Step, site: Site) -> set[str]:
    """The variables whose values went into `site`: of `max(a, b)`, only the one that was chosen."""
    operands = [operand for operand in site.operands if operand.role != "test"]
    if _called(site) in _CHOOSING:
        operands = [argument for argument in site.block("args") if step.value(argument) == step.value(site)][
            :1
        ] or operands
    own = {site.detail} if site.syntax == "Name" else assigned_by(site) if site.syntax == "AugAssign" else ()
    return {*own, *(name for operand in operands for name in _used(step, operand))}


def _called(site: Site) -> str:
    return site.children[0].code if site.syntax == "Call" else ""
