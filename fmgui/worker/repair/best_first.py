"""The search for a repair: edits of `broken` and `attempt`, the likeliest first."""

from __future__ import annotations

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count, islice, takewhile
from typing import NamedTuple

from fmgui.worker.editing.code import Code
from fmgui.worker.editing.operators import OPERATORS
from fmgui.worker.editing.tokens import token_changes, tokens_of
from fmgui.worker.repair.edits import Edit, Edits, Later
from fmgui.worker.repair.found import Found
from fmgui.worker.repair.oddities import Oddness
from fmgui.worker.repair.probe import Version
from fmgui.worker.repair.simplify import simplified, smaller_edits
from fmgui.worker.repair.sites import Sites
from fmgui.worker.repair.splices import fine_splices, is_alike, splices
from fmgui.worker.repair.trials import Example, Trials

# In the units of `Trials.work`. After a plain find, the search goes on a little to look for rivals.
_MOST_WORK = 2_600_000
_WORK_FOR_SMALL_EDITS = 400_000
_WORK_FOR_RIVALS = 200_000
_COST_FOR_RIVALS = 1.5
_WORK_BETWEEN_REPORTS = 100_000
_WORK_OF_A_QUEUED_ITEM = 6
_WORK_OF_A_PARSED_CHARACTER = 12
_WORK_OF_A_SIMPLIFIED_CHARACTER = 15
_MOST_FOUND = 40
_MOST_PARTIAL_REPAIRS = 6
_MOST_SPLICES = 14

_COST_OF_ATTEMPT = 0.4
_COST_OF_A_SPLICE = 0.8
_COST_OF_A_FINE_SPLICE = 0.2
_CHEAP = 1.4  # an edit up to this cost gets a second one beside it, even if it mends nothing alone
_COST_OF_A_BLIND_SECOND_EDIT = 1.3
_CONTRIVED = 1.0  # a program whose oddities cost this much is not worth suggesting

_SIBLINGS, _PAIRS = "pieces of siblings", "pairs of edits"  # beside the kinds of OPERATORS


class _Start(NamedTuple):
    """A program to make edits of, mostly where it differs from `compared`."""

    cost: float
    kind: str  # of the edits that are made of it, if not their own
    text: str
    compared: str


class Search:
    """A queue of edits by cost. A program that passes more fixtures than before is edited again."""

    def __init__(self, trials: Trials, examples: list[Example], broken: str, attempt: str) -> None:
        self.tried = Counter(dict.fromkeys(OPERATORS, 0))  # programs, by kind of edit
        self._trials = trials
        self._examples = examples
        self._broken = broken
        self._queue: list[tuple[float, int, Edit | Later | _Start, Version | None]] = []
        self._order = count()
        self._verdicts = {broken: False}  # whether each program that was tried passes
        self._least_cost = math.inf  # of a plain program that passes
        self._work_at_find = math.inf
        self._partial_repairs: set[tuple[bool, ...]] = set()
        self._edits_of_broken: tuple[Edits, Version] | None = None
        self._stages = [Code(broken)]
        with suppress(SyntaxError, ValueError):
            self._stages += [Code(attempt)] if attempt and attempt != broken else []
        entry = trials.load(broken)
        passing = [example for example in examples if entry and trials.passes(entry, example)]
        failing = [example for example in examples if example not in passing]
        self._oddness = Oddness(self._stages, failing, passing)
        starts = [_Start(0, "", broken, self._stages[-1].text)]
        if len(self._stages) > 1:
            mixtures = islice(splices(broken, attempt), _MOST_SPLICES)
            starts.append(_Start(_COST_OF_ATTEMPT, "", attempt, broken))
            starts += [_Start(_COST_OF_A_SPLICE, "", text, broken) for text in mixtures if text != attempt]
        self._add(starts, None)

    @property
    def ending(self) -> str:
        """Why some edits are left untried: "work" if it has done all that it may, "found", or else ""."""
        return "" if not self._queue else "work" if self._trials.work >= _MOST_WORK else "found"

    def unreached(self) -> list[str]:
        """The kinds of edit of which it has tried none, and has some still to come."""
        waiting = {item.kind for _, _, item, _ in self._queue}
        cost = self._queue[0][0] if self._queue else math.inf
        not_due = {kind for kind, rows in OPERATORS.items() if min(row.cost for row in rows) >= cost}
        return [kind for kind in OPERATORS if kind in waiting | not_due and not self.tried[kind]]

    def borrow(self, donors: dict[str, str]) -> Iterator[Found]:
        """For each donor, the programs that pass with the least of its code. `donors` gives its case's id."""
        for donor, sibling in donors.items():
            if self._trials.work > _MOST_WORK / 2 or not is_alike(self._broken, donor):
                continue
            for cost, make in ((0, splices), (_COST_OF_A_FINE_SPLICE, fine_splices)):
                texts = list(dict.fromkeys(make(self._broken, donor)))
                self.tried[_SIBLINGS] += sum(text not in self._verdicts for text in texts)
                if passing := list(filter(self._passes, texts)):
                    self._note_plain_find(1)
                    yield Found(cost, min(passing, key=lambda text: _distance(self._broken, text)), sibling)

    def run(self, report_progress: Callable[[], None]) -> Iterator[Found]:
        """The programs that pass every example."""
        found: set[str] = set()
        next_report = 0.0
        for item, version in takewhile(lambda _: len(found) < _MOST_FOUND, self._due()):
            if self._trials.work >= next_report:
                next_report = self._trials.work + _WORK_BETWEEN_REPORTS
                report_progress()
            before, programs = self._trials.tried, []
            # The case's values can misbehave in any way, and then only these edits are lost.
            with suppress(Exception):
                if text := self._passing_text(item, version):
                    programs = list(self._finished(item.cost, text))
            if self._trials.tried > before:
                self.tried[_PAIRS if version and version.is_edited else item.kind] += (
                    self._trials.tried - before
                )
            yield from (program for program in programs if program.code not in found)
            found.update(program.code for program in programs)

    def _due(self) -> Iterator[tuple[Edit | Later | _Start, Version | None]]:
        while self._queue and self._goes_on_to(self._queue[0][0]):
            yield heapq.heappop(self._queue)[2:]
        # New code near a misplaced attempt can use up the work, while the small edits elsewhere are few.
        if self._edits_of_broken and self._least_cost == math.inf:
            edits, version = self._edits_of_broken
            for edit in edits.without_new_code():
                if edit.cost < self._least_cost and self._trials.work < _MOST_WORK + _WORK_FOR_SMALL_EDITS:
                    yield edit, version

    def _goes_on_to(self, cost: float) -> bool:
        """Whatever could be likelier than the best find is tried, and then some of its rivals."""
        work = self._trials.work
        is_rival = (
            cost <= self._least_cost + _COST_FOR_RIVALS and work < self._work_at_find + _WORK_FOR_RIVALS
        )
        return work < _MOST_WORK and (cost < self._least_cost or is_rival)

    def _note_plain_find(self, cost: float) -> None:
        self._least_cost = min(self._least_cost, cost)
        self._work_at_find = min(self._work_at_find, self._trials.work)

    def _finished(self, cost: float, text: str) -> Iterator[Found]:
        """The program in its plainest form, and those that pass with only a part of its edit."""
        for passing in (text, *filter(self._passes, smaller_edits(text, self._broken))):
            self._trials.work += _WORK_OF_A_SIMPLIFIED_CHARACTER * len(passing)
            plain = simplified(passing, self._broken, self._passes)
            oddities = self._oddness.of(Code(plain))
            oddness = sum(extra for extra, _ in oddities)
            if oddness < _CONTRIVED:
                self._note_plain_find(cost + oddness)
            yield Found(
                max(cost + oddness, 0), plain, None, max(oddities)[1] if oddness >= _CONTRIVED else ""
            )

    def _passes(self, text: str) -> bool:
        if text not in self._verdicts:
            entry = self._trials.load(text)
            self._verdicts[text] = entry is not None and self._trials.passes_all(entry, self._examples)
        return self._verdicts[text]

    def _passing_text(self, item: Edit | Later | _Start, version: Version | None) -> str | None:
        if isinstance(item, Later):
            self._add(item.make(), version)
        elif isinstance(item, _Start):
            return item.text if self._start(item) else None
        elif version and self._try(item.cost, text := item.change.applied_to(version.code.text), version):
            return text
        return None

    def _add(self, items: Iterable[Edit | Later | _Start], version: Version | None) -> None:
        for item in items:
            self._trials.work += _WORK_OF_A_QUEUED_ITEM
            if item.cost < math.inf:
                heapq.heappush(self._queue, (item.cost, next(self._order), item, version))

    def _start(self, start: _Start) -> bool:
        """Queues the edits of a program, or says that it passes as it is."""
        self._trials.work += _WORK_OF_A_PARSED_CHARACTER * len(start.text)
        if not (entry := self._trials.load(start.text)):
            return False
        runs: dict[Example, tuple[bool, set[int]]] = {}
        for example in self._examples:
            lines: set[int] = set()
            runs[example] = self._trials.passes(entry, example, lines), lines
        passing = [example for example, (passed, _) in runs.items() if passed]
        failing = [example for example in runs if example not in passing]
        self._verdicts.setdefault(start.text, not failing)
        if failing:
            version = Version(
                Code(start.text), failing, passing, self._stages, is_edited=start.kind == _PAIRS
            )
            sites = Sites(version.code, start.compared, list(runs.values()))
            self._add(edits := Edits(self._trials, version, sites, start.cost), version)
            if start.text == self._broken:
                self._edits_of_broken = edits, version
        return self._verdicts[start.text]

    def _try(self, cost: float, text: str, version: Version) -> bool:
        """Whether a program that is new to the search passes."""
        if text in self._verdicts:
            return False
        self._verdicts[text] = False
        if not (entry := self._trials.load(text)):
            return False
        self._trials.tried += 1
        # The smallest and the largest failing fixture: a partial repair seldom mends neither.
        ends = [*version.failing[:1], *version.failing[1:][-1:]]
        mends = any(self._trials.passes(entry, example) for example in ends)
        if mends and self._trials.passes_all(entry, version.passing):
            mended = tuple(self._trials.passes(entry, example) for example in version.failing)
            self._verdicts[text] = all(mended)
            is_new = not all(mended) and mended not in self._partial_repairs
            if is_new and len(self._partial_repairs) < _MOST_PARTIAL_REPAIRS:
                self._partial_repairs.add(mended)
                self._add([_Start(cost, _PAIRS, text, version.code.text)], None)
        elif cost <= _CHEAP:
            self._add([_Start(cost + _COST_OF_A_BLIND_SECOND_EDIT, _PAIRS, text, version.code.text)], None)
        return self._verdicts[text]


def _distance(old: str, new: str) -> int:
    """How many tokens differ."""
    changes = token_changes(tokens_of(old), tokens_of(new))
    return sum(run.stop - run.start for change in changes for run in change)
