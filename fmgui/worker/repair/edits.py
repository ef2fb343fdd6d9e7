"""Applies the edit operators to one version of the code, and fills the holes of their templates."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from fmgui.worker.editing.code import Change, Gap, Located
from fmgui.worker.editing.operators import (
    COST_OF_A_BARE_CONSTANT,
    COST_OF_A_TERM,
    OPERATORS,
    Operator,
    operators_for,
)
from fmgui.worker.editing.slots import HOLE, Slot, slots_at
from fmgui.worker.editing.templates import CONDITION, Template
from fmgui.worker.repair.probe import Probe, Version
from fmgui.worker.repair.sites import Sites
from fmgui.worker.repair.terms import Term
from fmgui.worker.repair.trials import Trials

_MOST_TERMS = 150  # tried for one template and size
_MOST_FILLS = 3
_COST_OF_A_LATER_FILL = 0.05
_LEAST_COST = min(operator.cost for operators in OPERATORS.values() for operator in operators)
_LEAST_COST_OF_WATCHING = 1.75


class Edit(NamedTuple):
    """A change to try. The lower its cost, the likelier it is the repair."""

    cost: float
    kind: str  # a key of OPERATORS
    change: Change


class Later(NamedTuple):
    """Edits that are made only if the search gets as far as this cost. None of them costs less."""

    cost: float
    kind: str
    make: Callable[[], Iterable[Edit | Later]]


class Edits:
    """Every edit of a version, each put off until it is due. Costs add to `base`, the version's own."""

    def __init__(self, trials: Trials, version: Version, sites: Sites, base: float) -> None:
        self._trials = trials
        self._version = version
        self._code = version.code
        self._sites = sites
        self._base = base
        self._places: list[Located | Gap] = [*self._code.nodes, *self._code.gaps]

    def __iter__(self) -> Iterator[Later]:
        for place in self._places:
            site = self._base + self._sites.cost_of(place)
            yield Later(site + _LEAST_COST, "", partial(self._operators, site, place, None))
            yield Later(site + _LEAST_COST_OF_WATCHING, "", partial(self._watch, site, place))

    def without_new_code(self) -> Iterator[Edit]:
        """Those that fill no template, wherever a failing fixture runs, the cheapest first."""
        sites = ((self._base + self._sites.cost_of(place), place) for place in self._places)
        due = (
            later for site, place in sites if site < math.inf for later in self._operators(site, place, None)
        )
        for later in sorted(due, key=lambda later: later.cost):
            yield from (edit for edit in later.make() if isinstance(edit, Edit))

    def _watch(self, site: float, place: Located | Gap) -> Iterator[Later]:
        for slot in slots_at(self._code, place):
            probe = Probe(self._trials, self._version, slot)
            yield from self._operators(site, slot, probe) if probe.is_reached else ()

    def _operators(self, site: float, place: Located | Gap | Slot, probe: Probe | None) -> Iterator[Later]:
        for kind, operator in operators_for(place):
            cost = site + operator.cost
            yield Later(cost, kind, partial(self._apply, cost, kind, operator, place, probe))

    def _apply(
        self, cost: float, kind: str, operator: Operator, place: Located | Gap | Slot, probe: Probe | None
    ) -> Iterator[Edit | Later]:
        for edit in operator.edits(self._code, place):
            if isinstance(edit, Change):
                yield Edit(cost, kind, edit)
            elif probe:
                # A condition's size counts the test of its truth, which is not written.
                for size in range(2 if edit.sorts == CONDITION else 1, edit.largest + 1):
                    total = cost + COST_OF_A_TERM[size]
                    yield Later(total, kind, partial(self._fills, total, kind, probe, edit, size))

    def _fills(self, cost: float, kind: str, probe: Probe, template: Template, size: int) -> Iterator[Edit]:
        """The template with the first few terms of this size that make it pass."""
        is_condition = template.sorts == CONDITION
        terms = probe.terms.conditions(size) if is_condition else probe.terms.of_sort(size, template.sorts)
        terms = probe.promising(terms, template.neutral)[:_MOST_TERMS]
        if not terms:
            return
        # One program holds them all, since compiling costs far more than running.
        chosen, found = [0], 0
        text = _filled(template, _choice(terms, 0)).applied_to(self._code.text)
        entry = self._trials.load(text, __chosen__=chosen)
        examples = [*self._version.failing, *self._version.passing]
        for chosen[0], term in enumerate(terms):
            if not entry or found == _MOST_FILLS:
                return
            if self._trials.passes_all(entry, examples):
                is_bare = term.is_constant and template.change == probe.slot.opening
                extra = _COST_OF_A_LATER_FILL * found + COST_OF_A_BARE_CONSTANT * is_bare
                yield Edit(cost + extra, kind, _filled(template, f"({term.text})"))
                found += 1
            else:
                self._trials.tried += 1


def _filled(template: Template, text: str) -> Change:
    return template.change._replace(new=template.change.new.replace(HOLE, text))


def _choice(terms: Sequence[Term], first: int) -> str:
    """An expression that gives the term whose index is in `__chosen__`."""
    if len(terms) == 1:
        return f"({terms[0].text})"
    half = len(terms) // 2
    low, high = _choice(terms[:half], first), _choice(terms[half:], first + half)
    return f"({low} if __chosen__[0] < {first + half} else {high})"
