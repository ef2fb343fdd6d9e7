"""Small programs with one fault each, written `«wrong¦right»`, and what is drawn of them."""

import re
from typing import NamedTuple

from fmgui.explain.explanation import explain
from fmgui.explain.watch.watcher import watch_of
from fmgui.model.fixture import Call
from fmgui.pictures import Examples, best_view, views_of
from tests.explain.helpers import row_of
from tests.support import make_case


class Program(NamedTuple):
    code: str
    args: tuple
    category: str = "Voting"

    def side(self, index):
        return re.sub("«(.*?)¦(.*?)»", lambda found: found[index + 1], self.code.lstrip("\n"))


RUNOFF = Program(
    """
def count(ballots, standing):
    votes = dict.fromkeys(standing, 0)
    for ballot in ballots:
        for name in ballot:
            if name in votes:
                votes[name] += 1
                break
    return votes

def solve(ballots):
    standing = ["Ann", "Bo", "Cy"]
    while True:
        votes = count(ballots, standing)
        top = max(standing, key=votes.get)
        if 2 * votes[top] > «len(ballots)¦sum(votes.values())»:
            return {"winner": top, "votes": votes}
        standing.remove(min(standing, key=votes.get))
""",
    ([["Ann"], ["Ann"], ["Ann"], ["Bo", "Ann"], ["Bo"], ["Cy"]],),
)
TIE = Program(
    """
def solve(votes, earlier):
    last = min(votes, key=lambda name: (votes[name], «name¦earlier[name]»))
    return last
""",
    ({"Ann": 4, "Bo": 2, "Cy": 2}, {"Ann": 3, "Bo": 2, "Cy": 1}),
)
PATHS = Program(
    """
def solve(wins):
    n = len(wins)
    best = [[wins[i][j] if wins[i][j] > wins[j][i] else 0 for j in range(n)] for i in range(n)]
    for k in range(n):
        for i in range(n):
            for j in range(n):
                if len({i, j, k}) == 3:
                    best[i][j] = max(best[i][j], «max¦min»(best[i][k], best[k][j]))
    return best[1][2]
""",
    ([[0, 1, 5], [8, 0, 3], [4, 2, 0]],),
)
PERIMETER = Program(
    """
def solve(ring):
    total = 0
    for i in range(«len(ring) - 1¦len(ring)»):
        x0, y0 = ring[i]
        x1, y1 = ring[(i + 1) % len(ring)]
        total += abs(x1 - x0) + abs(y1 - y0)
    return total
""",
    ([[1, 1], [5, 1], [5, 4], [1, 4]],),
    "GIS polygons",
)
SPLIT = Program(
    """
def solve(line):
    spans, kept = [(0, len(line) - 1)], []
    while spans:
        low, high = spans.pop()
        width = line[high][0] - line[low][0]
        if high - low > 1:
            middle = (low + high) // 2
            kept.append(line[middle][1] + width)
            spans += «[(low, middle)]¦[(low, middle), (middle, high)]»
    return sum(kept)
""",
    ([[0, 2], [2, 4], [4, 1], [6, 5], [8, 2]],),
    "GIS polylines",
)
LOCKING = Program(
    """
def leads(locked, start, goal):
    return start == goal or any(leads(locked, head, goal) for tail, head in locked if tail == start)

def solve(pairs):
    locked = []
    for winner, loser in pairs:
        if not leads(locked, «winner, loser¦loser, winner»):
            locked.append((winner, loser))
    return len(locked)
""",
    ([["A", "B"], ["B", "C"], ["C", "A"]],),
)


def watched(runner, program):
    """The watch of `broken` beside `fixed`, and the picture of the input."""
    case = make_case(program.side(0), None, program.side(1), category=program.category)
    call = Call(program.args)
    (answer,) = runner.call(program.side(1), "solve", [call])
    row = row_of(runner, case, call, answer.value)
    examples = Examples(case, row.checks.values())
    subject = examples.subject(call, row.expected)
    view = best_view(views_of(subject), examples.usual)
    explanation = explain(runner, case, row)
    return watch_of(case, explanation), explanation, view.draw(subject) if view else None
