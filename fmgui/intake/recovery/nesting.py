"""The ways in which a flattened program may have been nested, each with how unlikely it is."""

import heapq
import math
from collections.abc import Mapping

from fmgui.intake.recovery.clues import WEIGHTS, Blocks, Clues
from fmgui.intake.recovery.scan import Scan

# For each statement and the blocks that are open before it: cost, depth, and the blocks open after it.
Nesting = list[dict[Blocks, list[tuple[float, int, Blocks]]]]

_AGAINST_SIBLING = 8.0
_DEEPEST = 20
_MOST_STATES = 8000


def as_indented(scan: Scan) -> Nesting:
    """Indentation that is there is never second-guessed: moving a line to another block is a real edit."""
    return [{(): [(0.0, statement.depth, ())]} for statement in scan.statements]


def guessed(scan: Scan, known: Mapping[int, int], beam: int) -> Nesting:
    """`known` holds the depths that a sibling stage has for the same statements. Empty if nothing parses."""
    clues = Clues(scan)
    beam = max(4, min(beam, _MOST_STATES // len(scan.statements)))
    nesting: Nesting = []
    reached: dict[Blocks, float] = {(): 0.0}
    for number, facts in enumerate(clues.facts):
        nesting.append({})
        following: dict[Blocks, float] = {}
        for blocks, so_far in heapq.nsmallest(beam, reached.items(), key=lambda item: item[1]):
            choices = nesting[number][blocks] = []
            for depth, cost in _costs(clues, scan, number, blocks, known.get(number)).items():
                after = blocks[:depth] + (number,) * bool(facts.kind)
                choices.append((cost, depth, after))
                following[after] = min(so_far + cost, following.get(after, math.inf))
        reached = following
    return _relative_to_best(nesting, dict.fromkeys(reached, 0.0))


def _costs(clues: Clues, scan: Scan, number: int, blocks: Blocks, known: int | None) -> dict[int, float]:
    """Negative log-odds, so that they add up along a program."""
    depths = [depth for depth in clues.depths(number, blocks) if depth < _DEEPEST]
    if scan.head(number).indent:
        depths = [depth for depth in depths if depth]
    if len(depths) < 2:
        return dict.fromkeys(depths, 0.0)
    weights = {
        depth: sum(WEIGHTS.get(clue, 0.0) for clue in clues.against(number, blocks, depth))
        + _AGAINST_SIBLING * (known not in (None, depth))
        for depth in depths
    }
    least = min(weights.values())
    total = math.log(sum(math.exp(least - weight) for weight in weights.values()))
    return {depth: weight - least + total for depth, weight in weights.items()}


def _relative_to_best(nesting: Nesting, to_go: dict[Blocks, float]) -> Nesting:
    """Drops dead ends, and restates each cost as what the choice adds to the best way to finish."""
    for states in reversed(nesting):
        best = {}
        for blocks, choices in states.items():
            live = [(cost + to_go[after], depth, after) for cost, depth, after in choices if after in to_go]
            if live:
                best[blocks] = min(live)[0]
                states[blocks] = [(cost - best[blocks], depth, after) for cost, depth, after in live]
        to_go = best
    return nesting if to_go else []
