"""Degenerate and unusual inputs: each with its view, and words that must explain it."""

import textwrap
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from math import inf, nan
from typing import NamedTuple

from fmgui.model.fixture import Call
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage.reader import read_usage

POLYGON = "gis polygon: is the point inside the rings, holes aside?"
GRAPH = "a planar graph of nodes and arcs, as [arc_id, from, to]"
VOTING = "voting: a matrix of head-to-head counts"
SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]]
BIG = 2**60


def subject(*args, expected=None, hint="", code="", **kwargs):
    return Subject(Call(args, kwargs), expected, hint, read_usage((textwrap.dedent(code),), "solve"))


class Oddity(NamedTuple):
    subject: Subject
    view: str
    words: str = ""


def located(point, *rings):
    return subject([point, list(rings)], expected="interior", hint=POLYGON)


def arcs(nodes, pairs):
    return subject([list(nodes), [[100 + index, *pair] for index, pair in enumerate(pairs)]], hint=GRAPH)


CUBE = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]
FEATURE = {
    "type": "Feature",
    "geometry": {"type": "LineString", "coordinates": [[0, 0, 9], [1, 2, 9], [3, 1, 9]]},
}

ODDITIES = {
    "unclosed ring": Oddity(located([1, 1], SQUARE[:-1]), "Shapes", "dashed edge"),
    "collapsed ring": Oddity(located([1, 1], [[0, 0], [2, 2], [4, 4], [0, 0]]), "Shapes", "Collapsed"),
    "one place": Oddity(located([3, 3], [[3, 3]] * 4), "Shapes", "Collapsed"),
    "empty hole": Oddity(located([1, 1], SQUARE, []), "Shapes", "Empty"),
    "bow tie": Oddity(located([1, 2], [[0, 0], [4, 4], [4, 0], [0, 4], [0, 0]]), "Shapes", "Edges cross"),
    "NaN vertex": Oddity(located([1, 1], [*SQUARE[:2], [nan, inf], *SQUARE[2:]]), "Shapes", "not a finite"),
    "nothing finite": Oddity(located([nan, 1], [[nan, nan]] * 4), "Shapes", "No point here"),
    "past 2^53": Oddity(
        located([BIG + 1, BIG + 2], [[BIG + x, BIG + y] for x, y in SQUARE]), "Shapes", "2^53"
    ),
    "past floats": Oddity(
        located([1, 1], [[x * 10**400, y * 10**400] for x, y in SQUARE]), "Shapes", "1e400"
    ),
    "tiny": Oddity(located([1e-20, 1e-20], [[x * 1e-20, y * 1e-20] for x, y in SQUARE]), "Shapes", "1e-20"),
    "mixed numbers": Oddity(located([Fraction(1, 3), Decimal("1.5")], [[0.0, 0], *SQUARE[1:]]), "Shapes"),
    "GeoJSON": Oddity(subject({"features": [FEATURE]}, near={"lon": 2, "lat": 0.5}), "Shapes"),
    "hull": Oddity(subject([*SQUARE[:4], [2, 1]], expected=SQUARE[:4], hint="convex hull"), "Shapes"),
    "empty graph": Oddity(arcs([], []), "Graph", "The graph is empty"),
    "K5": Oddity(arcs(range(5), combinations(range(5), 2)), "Graph", "Not planar"),
    "K4": Oddity(arcs(range(4), combinations(range(4), 2)), "Graph"),
    "cube": Oddity(arcs(range(8), CUBE), "Graph"),
    "petals": Oddity(arcs([1, 2], [(1, 1)] * 3 + [(1, 2)] * 4), "Graph"),
    "star": Oddity(arcs(range(9), [(0, leaf) for leaf in range(1, 9)]), "Graph"),
    "unlisted node": Oddity(arcs([1], [(1, 2)]), "Graph", "not in the list of nodes: 2"),
    "one id twice": Oddity(subject([[1, 2, 3], [[7, 1, 2], [7, 2, 3]]], hint=GRAPH), "Graph", "One id"),
    "adjacency": Oddity(
        subject({"shirt": ["tie", "belt"], "tie": ["coat"], "belt": ["coat"], "coat": []}), "Graph"
    ),
    "weighted": Oddity(
        subject([("a", "b", 2.5), ("b", "c", 1), ("c", "a", 4)], hint="directed graph"), "Graph"
    ),
    "ragged": Oddity(subject([[0, 2, 1], [1, 0], [3, 1, 0]], hint=VOTING), "Head to head", "ragged"),
    "NaN count": Oddity(subject([[0, nan], [1, 0]], hint=VOTING), "Head to head", "NaN"),
    "huge count": Oddity(subject([[0, 10**30], [10**30 + 1, 0]], expected=1, hint=VOTING), "Head to head"),
    "one candidate": Oddity(subject([[0]], expected=0, hint=VOTING), "Head to head"),
    "named": Oddity(
        subject({"ash": {"elm": 3}, "elm": {"ash": 2}}, expected="ash", hint=VOTING), "Head to head"
    ),
    "oblong": Oddity(subject([[1, 2, 3], [4, -5, 6.5]], hint="matrix"), "Matrix", "not square"),
    "weighted ballots": Oddity(
        subject([[5, ["A", "B"]], [3, ["B", "B"]], [1, []]], hint="ballots"), "Ballots", "repeated"
    ),
    "ballots as text": Oddity(subject({"A>B>C": 4, "C>B>A": 2.5}, expected="A", hint="ballots"), "Ballots"),
}
