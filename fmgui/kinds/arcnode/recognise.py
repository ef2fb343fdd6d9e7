"""Finds a graph in a call: arcs with ids, edge lists, lists of dicts, or an adjacency map."""

from dataclasses import dataclass
from typing import NamedTuple

from fmgui.kinds.parts import SEQUENCES, is_name, is_number, members
from fmgui.kinds.subject import Subject
from fmgui.model.fixture import Part
from fmgui.model.values import Value

_GRAPH = r"graphs?\b|digraph|arcs?\b|nodes\b|edge list|adjacen|spanning|topological|dependenc|dag\b"
_END_KEYS = (("from", "to"), ("source", "target"), ("src", "dst"), ("u", "v"), ("from_node", "to_node"))


class Columns(NamedTuple):
    """The keys under which a listed arc keeps its fields."""

    tail: Value
    head: Value
    id: Value = None
    weight: Value = None


class Listing(NamedTuple):
    """One mention of an arc."""

    part: Part
    tail: Value
    head: Value
    id: Value = None
    weight: Value = None


@dataclass(frozen=True)
class Graph:
    part: Part  # of the arcs
    listings: list[Listing]
    nodes: list[tuple[Part, Value]]  # those listed apart from the arcs
    nodes_part: Part | None
    columns: Columns | None  # None for an adjacency map
    fit: float


def views(subject: Subject) -> dict[str, float]:
    graph = find_graph(subject)
    return {"Graph": graph.fit} if graph else {}


def find_graph(subject: Subject) -> Graph | None:
    for places in (subject.places, subject.result_places):
        found = [
            graph
            for part, value in places
            if (graph := _adjacency(part, value, subject) or _edge_list(part, value, places, subject))
        ]
        if found:
            # With nothing to tell two empty lists apart, the arcs are the later one.
            best = max(found, key=lambda graph: (graph.fit, bool(graph.listings)))
            return best if best.listings else max(reversed(found), key=lambda graph: graph.fit)
    return None


def listings_of(part: Part, rows: Value, columns: Columns) -> list[Listing] | None:
    try:
        found = [
            Listing((*part, index), *(None if key is None else row[key] for key in columns))
            for index, row in enumerate(rows)
            if isinstance(row, (*SEQUENCES, dict))
        ]
    except (LookupError, TypeError):
        return None
    sound = all(is_name(it.tail) and is_name(it.head) and (it.id is None or is_name(it.id)) for it in found)
    return found if sound and len(found) == len(rows) else None


def _edge_list(part: Part, rows: Value, places: list[tuple[Part, Value]], subject: Subject) -> Graph | None:
    if isinstance(rows, dict) or (rows and not _is_row(rows[0])):
        return None
    if rows and not isinstance(rows[0], dict) and any(_width(row) != len(rows[0]) for row in rows):
        return None
    nodes_part, nodes = next(
        (
            (place, value)
            for place, value in places
            if place != part and place[:-1] == part[:-1] and _is_node_list(value)
        ),
        (None, ()),
    )
    hinted = subject.mentions(_GRAPH)
    readings = [
        (columns, listings)
        for columns in _possible_columns(rows, subject)
        if (listings := listings_of(part, rows, columns)) is not None
    ]
    if not readings or not (rows or nodes_part):
        return None
    known = set(nodes)
    columns, listings = max(readings, key=lambda reading: _share_known(reading[1], known))
    if not rows:
        fit = 0.72 if hinted else 0.1
    elif isinstance(rows[0], dict):
        fit = 0.9
    elif _share_known(listings, known) == 1:
        fit = 0.95 if hinted else 0.65
    else:
        fit = 0.75 if hinted else 0.2
    named = [((*nodes_part, index), node) for index, node in enumerate(nodes)] if nodes_part else []
    return Graph(part, listings, named, nodes_part, columns, fit)


def _width(row: Value) -> int:
    return len(row) if isinstance(row, SEQUENCES) else 0


def _is_row(row: Value) -> bool:
    return isinstance(row, dict) or (_width(row) in (2, 3) and is_name(row[0]) and is_name(row[1]))


def _is_node_list(value: Value) -> bool:
    return isinstance(value, SEQUENCES) and all(map(is_name, value))


def _share_known(listings: list[Listing], known: set[Value]) -> float:
    return sum((it.tail in known) + (it.head in known) for it in listings) / (2 * len(listings) or 1)


def _possible_columns(rows: Value, subject: Subject) -> list[Columns]:
    """The likeliest first. Three columns may be (id, from, to) or (from, to, weight)."""
    says_ids = subject.mentions(r"(arc|edge)[ _]?ids?\b|ids?, ?(from|u|tail|start)")
    with_id, with_weight = Columns(1, 2, id=0), Columns(0, 1, weight=2)
    if not rows:
        return [with_id if says_ids else Columns(0, 1)]
    first = rows[0]
    if isinstance(first, dict):
        id_key = next((key for key in ("id", "arc_id") if key in first), None)
        weight_key = next((key for key in ("weight", "cost", "length", "capacity") if key in first), None)
        return [Columns(*ends, id_key, weight_key) for ends in _END_KEYS if ends[0] in first]
    if len(first) == 2:
        return [Columns(0, 1)]
    if says_ids:
        return [with_id]
    if type(first[1]) is not type(first[2]) or subject.mentions("weight|cost|capacit|distance"):
        return [with_weight]
    return [with_id, with_weight] if is_number(first[2]) else [with_id]


def _adjacency(part: Part, value: Value, subject: Subject) -> Graph | None:
    if not (isinstance(value, dict) and value and all(map(is_name, value))):
        return None
    listings = []
    for tail, heads in value.items():
        if not isinstance(heads, (*SEQUENCES, dict)):
            return None
        for key, item in members(heads):
            pair = _width(item) == 2 and is_number(item[1])
            head, weight = (key, item) if isinstance(heads, dict) else item if pair else (item, None)
            if not is_name(head) or not (weight is None or is_number(weight)):
                return None
            listings.append(Listing((*part, tail, key), tail, head, weight=weight))
    inside = sum(listing.head in value for listing in listings)
    if listings and not inside:
        fit = 0.52 if subject.mentions(_GRAPH) else 0.1
    else:
        fit = 0.85 if subject.mentions(_GRAPH) else 0.65 if listings and inside == len(listings) else 0.3
    return Graph(part, listings, [((*part, node), node) for node in value], None, None, fit)
