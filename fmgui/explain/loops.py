"""Reads one run by its loops and functions: their turns or calls, and the variables after each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from fmgui.explain.variables import assigned_by, changes, contributing_steps
from fmgui.model.activity import Turn
from fmgui.model.fixture import Part
from fmgui.model.trace import Scope, Site, Trace

_LONGEST_CYCLE = 50
_FEWEST_REPEATS = 5


@dataclass(frozen=True)
class Cycle:
    """The turns or calls that a run went through again and again, until its trace ends."""

    scopes: Sequence[Scope]  # the first time round
    variables: Mapping[str, str]  # those that come back, as the first of them found them


class Loops:
    """A function counts as a loop here, and each of its calls as a turn."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.changes = changes(trace)
        # The steps of each turn, with those of the loops in it, but not of the calls that it makes.
        self.steps: dict[Scope, list[int]] = defaultdict(list)
        for index, step in enumerate(trace.steps):
            for scope in step.scope.in_call():
                self.steps[scope].append(index)
        self.turns: dict[Site, list[Scope]] = defaultdict(list)
        for scope in trace.scopes:
            if scope.site and scope in self.steps:
                self.turns[scope.site].append(scope)

    def at_start(self, scope: Scope) -> Mapping[str, str]:
        """The arguments of a call, or the targets of a `for`, as they were handed over."""
        first = self.trace.steps[self.steps[scope][0]]
        return {name: first.variables[name] for name in handed(first.site) if name in first.variables}

    def telling(self, scope: Scope) -> Mapping[str, str]:
        """What tells a turn or call from the others. For a `while`: the changing variables that it tests."""
        site = scope.site
        if not (site and site.syntax == "While"):
            return self.at_start(scope)
        before, changing = self.trace.steps[self.steps[scope][0]].variables, self.changing(site)
        if site.binds:  # the test itself has set them
            return {}
        return {name: text for name, text in before.items() if name in site.reads and name in changing}

    def at_end(self, scope: Scope) -> Mapping[str, str]:
        steps = (self.trace.steps[index] for index in reversed(self.steps[scope]))
        # An inner comprehension's step may see only some of the variables.
        own = (
            step for step in steps if step.finished and (step.scope is scope or not step.scope.is_expression)
        )
        return next((step.variables for step in own), {})

    def changing(self, site: Site) -> list[str]:
        """The variables that the turns change, in the order in which they first do."""
        names: dict[str, None] = {}
        for scope in self.turns.get(site, ()):
            for index in self.steps[scope]:
                step = self.trace.steps[index]
                if step.site.kind not in ("turn", "call") and not step.scope.is_expression:
                    names.update(dict.fromkeys(sorted(self.changes[index])))
        return list(names)

    def parts(self, scope: Scope) -> frozenset[Part]:
        return frozenset().union(*(self.trace.steps[index].parts for index in self.steps[scope]))

    def main_loop(self, around: Scope | None) -> Site | None:
        """Of the loops that run just once, the one that goes over the input: that `around`, if it does."""
        once = [
            site
            for site, turns in self.turns.items()
            if site.kind == "turn" and turns[-1].number == len(turns)
        ]
        holding = {scope.site for scope in around.lineage()} if around else set()

        def rank(site: Site) -> tuple[bool, int, bool, int]:
            spread = len(set(map(self.parts, self.turns[site])) - {frozenset()})
            return site in holding and spread > 0, spread, site in holding, len(self.turns[site])

        return max(once, key=rank, default=None)

    def as_turns(self, site: Site, reference: Mapping[Scope, Mapping[str, str]]) -> tuple[Turn, ...]:
        """A loop for the pictures. `reference` has another stage's variables after the same turns."""
        names, counted = [*handed(site), *self.changing(site)], contributing_steps(self.trace, self.changes)
        turns = []
        for scope in self.turns[site]:
            steps, after, theirs = self.steps[scope], self.at_end(scope), reference.get(scope, {})
            if site.syntax == "While" and len(steps) == 1:
                continue  # the test that ended the loop
            variables = {name: after[name] for name in names if name in after}
            changed = frozenset(variables).intersection(name for n in steps for name in self.changes[n])
            differing = frozenset(
                name for name, value in variables.items() if theirs.get(name, value) != value
            )
            turns.append(
                Turn(self.parts(scope), variables, changed, differing, not counted.isdisjoint(steps))
            )
        return tuple(turns)

    @cached_property
    def raising_step(self) -> int | None:
        """The step that raised the exception which ended the run."""
        steps, fault = self.trace.steps, self.trace.answer.fault
        if not (fault and steps) or self.trace.cut:
            return None
        index = len(steps) - 1
        while index and not steps[index].finished and not steps[index - 1].finished:
            index -= 1
        return index if not steps[index].finished or steps[index].site.statement.syntax == "Assert" else None

    @cached_property
    def cycle(self) -> Cycle | None:
        """For a run without an answer: the loop or recursion that was going round when its trace ended."""
        if not (self.trace.answer.fault and self.trace.scopes):
            return None
        running = list(self.trace.scopes[-1].lineage())
        for site in dict.fromkeys(scope.site for scope in reversed(running)):
            scopes = [scope for scope in reversed(running) if scope.site is site and scope in self.steps]
            if site and site.kind == "call" and (cycle := _cycle(scopes, list(map(self.at_start, scopes)))):
                return cycle
            if site and site.syntax == "While" and scopes:
                turns = [scope for scope in self.turns[site] if scope.parent is scopes[-1].parent][:-1]
                states = [self.trace.steps[self.steps[turn][0]].variables for turn in turns]
                # What the test reads can stand still while a counter goes on.
                tested = [{name: state[name] for name in state if name in site.reads} for state in states]
                if cycle := _cycle(turns, tested) or _cycle(turns, states):
                    return cycle
        return None


def handed(site: Site) -> list[str]:
    """The names of a function's arguments, or of a loop's targets."""
    if site.kind == "call":
        return [
            node.detail
            for arguments in site.block("args")
            for node in arguments.children
            if node.syntax == "arg"
        ]
    names = assigned_by(site) if site.kind == "turn" else ()
    return list(dict.fromkeys(node.detail for node in site.head if node.detail in names))


def _cycle(scopes: Sequence[Scope], states: Sequence[Mapping[str, str]]) -> Cycle | None:
    # Two values that are shown only in part may differ in the rest.
    if not (states and states[-1]) or any("…" in text or text[0] == "<" for text in states[-1].values()):
        return None
    for length in range(1, min(_LONGEST_CYCLE, len(states) // _FEWEST_REPEATS) + 1):
        start = len(states) - length
        while start and states[start - 1] == states[start - 1 + length]:
            start -= 1
        if len(states) - start >= max(_FEWEST_REPEATS * length, len(states) // 2):
            return Cycle(scopes[start : start + length], states[start])
    return None
