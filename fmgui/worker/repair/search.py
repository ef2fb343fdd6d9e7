"""The worker's job that searches for a repair: edits of `broken` and `attempt`, the likeliest first."""

from __future__ import annotations

import ast
import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from typing import Any, NamedTuple

from fmgui.worker.channel import Channel
from fmgui.worker.child import Request
from fmgui.worker.direct import unpack
from fmgui.worker.mutants import Slip, mutants_of
from fmgui.worker.program import Program
from fmgui.worker.repair.code import Code, Edit, tidied, token_changes, tokens_of
from fmgui.worker.repair.expressions import expression_edits
from fmgui.worker.repair.holes import Holes, Later
from fmgui.worker.repair.probe import Version
from fmgui.worker.repair.sites import Sites
from fmgui.worker.repair.splices import fine_splices, is_alike, splices
from fmgui.worker.repair.statements import gap_edits, statement_edits
from fmgui.worker.repair.trials import Example, Trials, prepare_trials

# In the units of `Trials.work`. After the first find, the search goes on a little to look for rivals.
_MOST_WORK = 2_200_000
_WORK_FOR_RIVALS = 200_000
_COST_FOR_RIVALS = 1.5
_WORK_BETWEEN_REPORTS = 250_000
_WORK_OF_AN_EDIT = 25
_WORK_OF_A_PARSED_CHARACTER = 12
_MOST_FOUND = 24
_MOST_STEPS = 300_000
_MOST_PARTIAL_REPAIRS = 6

_COST_OF_ATTEMPT = 0.4
_COST_OF_A_SPLICE = 0.8
_COST_OF_A_FINE_SPLICE = 0.2
_CHEAP = 1.45  # an edit up to this cost gets a second one beside it, even if it mends nothing alone
_COST_OF_A_BLIND_SECOND_EDIT = 1.3
_COST_OF_AN_UNUSED_VARIABLE = 0.7
_MUTATION_COSTS = {Slip.DIVISION: 1, Slip.BOUNDARY: 1, Slip.OPERATOR: 1.4, Slip.OMISSION: 1.6}


def run(request: Request, program: Program, channel: Channel) -> int:
    """Sends ("found", cost, text, sibling) for each program that passes, and now and then ("tried", n)."""
    trials = prepare_trials(request, program)
    examples = _usable_examples(trials, request["broken"], request["fixtures"])
    channel.send("steps", max((example.steps for example in examples), default=0))
    search = Search(trials, examples, request["broken"], request["attempt"])
    for (cost, text), sibling in search.borrow(request["donors"]):
        channel.send("found", cost, text, sibling)
    for cost, text in search.run(lambda: channel.send("tried", trials.tried)):
        channel.send("found", cost, text, None)
    channel.send("tried", trials.tried)
    channel.send("done")
    return 0


def _usable_examples(
    trials: Trials, broken: str, fixtures: Sequence[tuple[bytes, bytes, bool | None]]
) -> list[Example]:
    """The fixtures, less those that a direct call of `broken` passes or fails unlike the harness."""
    entry, examples, endless = trials.load(broken), [], []
    for call, expected, passed in fixtures if entry else ():
        example = Example(call, unpack(expected), _MOST_STEPS)
        if entry and passed in (trials.passes(entry, example), None):
            examples.append(example)
            example.steps = trials.steps_taken
            if example.steps > _MOST_STEPS:
                endless.append(example)
    # A repair may do much more than `broken`, which can stop early.
    longest = max((each.steps for each in examples if each not in endless), default=500)
    for example in examples:
        example.steps = 300 + 2 * longest + 3 * (longest if example in endless else example.steps)
    trials.work = 0
    return examples


class _Start(NamedTuple):
    """A program to make edits of, mostly where it differs from `compared`."""

    cost: float
    text: str
    compared: str


class Search:
    """A queue of edits by cost. A program that passes more fixtures than before is edited again."""

    def __init__(self, trials: Trials, examples: list[Example], broken: str, attempt: str) -> None:
        self._trials = trials
        self._examples = examples
        self._broken = broken
        self._queue: list[tuple[float, int, Edit | Later | _Start, Version | None]] = []
        self._order = count()
        self._seen: set[str] = set()
        self._has_borrowed = False
        self._partial_repairs: set[tuple[bool, ...]] = set()
        self._stages = [Code(broken)]
        with suppress(SyntaxError, ValueError):
            self._stages += [Code(attempt)] if attempt and attempt != broken else []
        starts = [_Start(0, broken, self._stages[-1].text)]
        if len(self._stages) > 1:
            starts.append(_Start(_COST_OF_ATTEMPT, attempt, broken))
            starts += [
                _Start(_COST_OF_A_SPLICE, text, broken) for text in islice(splices(broken, attempt), 14)
            ]
        self._add(0, starts, None)

    def borrow(self, donors: dict[str, str]) -> Iterator[tuple[Edit, str]]:
        """For each donor, the programs that pass with the least of its code, and the id of its case."""
        verdicts = {self._broken: False}
        for donor, sibling in donors.items():
            if self._trials.work > _MOST_WORK / 2 or not is_alike(self._broken, donor):
                continue
            for cost, make in ((0, splices), (_COST_OF_A_FINE_SPLICE, fine_splices)):
                texts = list(dict.fromkeys(make(self._broken, donor)))
                for text in texts:
                    if text not in verdicts:
                        self._trials.tried += 1
                        verdicts[text] = self._passes(text)
                if passing := [text for text in texts if verdicts[text]]:
                    self._has_borrowed = True
                    yield Edit(cost, min(passing, key=lambda text: _distance(self._broken, text))), sibling

    def run(self, report_progress: Callable[[], None]) -> Iterator[Edit]:
        """The programs that pass every example."""
        most_work, most_cost, found, next_report = float(_MOST_WORK), math.inf, 0, 0.0
        if self._has_borrowed:
            most_work, most_cost = self._trials.work + _WORK_FOR_RIVALS, _COST_FOR_RIVALS + 1
        while self._queue and self._trials.work < most_work and found < _MOST_FOUND:
            cost, _, item, version = heapq.heappop(self._queue)
            if cost > most_cost:
                break
            if self._trials.work >= next_report:
                next_report += _WORK_BETWEEN_REPORTS
                report_progress()
            if text := self._passing_text(cost, item, version):
                found += 1
                most_work = min(most_work, self._trials.work + _WORK_FOR_RIVALS)
                most_cost = min(most_cost, cost + _COST_FOR_RIVALS)
                for each in (text, *filter(self._passes, _plainer(text, self._broken))):
                    yield Edit(cost + _COST_OF_AN_UNUSED_VARIABLE * _unused(each), tidied(each, self._broken))

    def _passes(self, text: str) -> bool:
        entry = None if text in self._seen else self._trials.load(text)
        self._seen.add(text)
        return entry is not None and self._trials.passes_all(entry, self._examples)

    def _passing_text(self, cost: float, item: Edit | Later | _Start, version: Version | None) -> str | None:
        # The case's values can misbehave in any way, and then only these edits are lost.
        with suppress(Exception):
            if isinstance(item, Later):
                self._add(cost, item.make(), version)
            elif isinstance(item, _Start):
                return item.text if self._start(cost, item) else None
            elif version and self._try(cost, item.text, version):
                return item.text
        return None

    def _add(self, cost: float, items: Iterable[Edit | Later | _Start], version: Version | None) -> None:
        for item in items:
            self._trials.work += _WORK_OF_AN_EDIT
            if item.cost < math.inf:
                heapq.heappush(self._queue, (cost + item.cost, next(self._order), item, version))

    def _start(self, cost: float, start: _Start) -> bool:
        """Queues the edits of a program, or says that it passes as it is."""
        self._seen.add(start.text)
        self._trials.work += _WORK_OF_A_PARSED_CHARACTER * len(start.text)
        if not (entry := self._trials.load(start.text)):
            return False
        runs: dict[Example, tuple[bool, set[int]]] = {}
        for example in self._examples:
            lines: set[int] = set()
            runs[example] = self._trials.passes(entry, example, lines), lines
        passing = [example for example, (passed, _) in runs.items() if passed]
        failing = [example for example in runs if example not in passing]
        if failing:
            version = Version(Code(start.text), failing, passing, self._stages)
            sites = Sites(version.code, start.compared, list(runs.values()))
            self._add(cost, _edits(version.code, sites, Holes(self._trials, version)), version)
        return not failing and start.text != self._broken

    def _try(self, cost: float, text: str, version: Version) -> bool:
        if text in self._seen:
            return False
        self._seen.add(text)
        self._trials.tried += 1
        if not (entry := self._trials.load(text)):
            return False
        # The smallest and the largest failing fixture: a partial repair seldom mends neither.
        ends = [*version.failing[:1], *version.failing[1:][-1:]]
        mends = any(self._trials.passes(entry, example) for example in ends)
        if mends and self._trials.passes_all(entry, version.passing):
            mended = tuple(self._trials.passes(entry, example) for example in version.failing)
            if all(mended):
                return True
            if mended not in self._partial_repairs and len(self._partial_repairs) < _MOST_PARTIAL_REPAIRS:
                self._partial_repairs.add(mended)
                self._add(cost, [_Start(0, text, version.code.text)], None)
        elif cost <= _CHEAP:
            self._add(cost, [_Start(_COST_OF_A_BLIND_SECOND_EDIT, text, version.code.text)], None)
        return False


def _edits(code: Code, sites: Sites, holes: Holes) -> Iterator[Later]:
    """Every family of edits at every site, each put off until its cheapest edit would be due."""

    def family(
        site: float, least: float, make: Callable[..., Iterable[Edit | Later]], *arguments: Any
    ) -> Later:
        return Later(
            site + least, lambda: (item._replace(cost=item.cost - least) for item in make(*arguments))
        )

    gaps = list(code.gaps())
    yield family(0, 1, _mutations, code, sites)
    for node in code.nodes:
        if isinstance(node, ast.expr):
            yield family(sites.of_node(node), 1.6, expression_edits, code, node)
            yield family(sites.of_node(node), 1.7, holes.at_expression, node)
    for statement in code.statements:
        yield family(sites.of_node(statement), 1.7, statement_edits, code, statement, gaps)
    for gap in gaps:
        yield family(sites.of_gap(gap), 1.8, gap_edits, code, gap)
        yield family(sites.of_gap(gap), 2.3, holes.at_gap, gap)


def _mutations(code: Code, sites: Sites) -> Iterator[Edit]:
    encoded = code.text.encode()
    for mutant in mutants_of(code.text, range(1, code.text.count("\n") + 2)):
        start, end = (len(encoded[:offset].decode()) for offset in (mutant.start, mutant.end))
        cost = _MUTATION_COSTS.get(Slip(mutant.slip), 1.5) + sites.of_span(mutant.line, start, end)
        yield Edit(cost, mutant.applied_to(code.text))


def _distance(old: str, new: str) -> int:
    """How many tokens differ."""
    changes = token_changes(tokens_of(old), tokens_of(new))
    return sum(run.stop - run.start for change in changes for run in change)


def _plainer(text: str, broken: str) -> Iterator[str]:
    """`text` without one call that `broken` lacks. An edit of `attempt` may have left it with no purpose."""
    code = Code(text)
    for node in code.nodes:
        match node:
            case ast.Call(func=ast.Name(id=name), args=[inner], keywords=[]) if f"{name}(" not in broken:
                yield code.replaced(node, code.operand(inner))


def _unused(text: str) -> int:
    """How many variables are set and never read. An author's code seldom has one."""
    names = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)]
    return len({name.id for name in names} - {name.id for name in names if isinstance(name.ctx, ast.Load)})
