"""Finds a graph in a call, in any of the usual forms, and adds or removes arcs and nodes in that form."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from typing import NamedTuple

from fmgui.model.fixture import Call, Part
from fmgui.model.values import Value
from fmgui.pictures.parts import SEQUENCES, is_name, is_number, members, replaced, value_at
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

_GRAPH = r"(di)?graphs?\b|arcs?\b|nodes\b|edge list|(un)?directed|adjacency|spanning|topological"
_GRAPH += r"|dependenc|dag\b"
_END_KEYS = (("from", "to"), ("source", "target"), ("src", "dst"), ("u", "v"), ("from_node", "to_node"))
_NODE_COUNT = r"n|count|size|nodes|vertices|(n|num)_?[a-z]+s|[a-z]+_count"
_MOST_NUMBERED = 500
_DIRECTED = r"directed|digraph|dag\b|topological|dependenc|prerequisite|one.way|flow\b"


class Storage(Enum):
    """How the input holds its arcs."""

    ROWS = auto()  # [[tail, head], ...], or dicts
    NEIGHBOURS = auto()  # {tail: [head, ...]}, or a list with the heads of node i at index i
    PAIRS = auto()  # {(tail, head): weight}


class Columns(NamedTuple):
    """The keys under which a listed arc keeps its fields."""

    tail: Value
    head: Value
    id: Value = None
    weight: Value = None


_ENDS_ONLY = Columns(0, 1)


class ListedArc(NamedTuple):
    """One mention of an arc."""

    part: Part
    tail: Value
    head: Value
    id: Value = None
    weight: Value = None


@dataclass(frozen=True)
class Graph:
    """A graph as the input has it."""

    part: Part  # of the arcs
    storage: Storage
    listings: list[ListedArc]
    fit: float
    nodes: Sequence[tuple[Part | None, Value]] = ()  # those listed apart from the arcs
    nodes_part: Part | None = None  # of a list of nothing but nodes
    columns: Columns = _ENDS_ONLY


def views(subject: Subject) -> dict[str, float]:
    graph = find_graph(subject)
    return {"Graph": graph.fit} if graph else {}


def find_graph(subject: Subject) -> Graph | None:
    """The likeliest graph in the arguments or, failing that, in the expected value."""
    for containers in (subject.containers, subject.expected_containers):
        readings = (
            graph
            for part, value in containers
            for graph in (
                _neighbours(part, value, subject),
                _pairs(part, value, subject),
                _rows(part, value, containers, subject),
            )
        )
        if found := [graph for graph in readings if graph]:
            # With nothing to tell two empty lists apart, the arcs are the later one.
            best = max(found, key=lambda graph: (graph.fit, bool(graph.listings)))
            return best if best.listings else max(reversed(found), key=lambda graph: graph.fit)
    return None


def is_directed(graph: Graph, subject: Subject) -> bool:
    """By the case's words, else by whether the data or the code goes both ways along an arc."""
    if subject.mentions(_DIRECTED) or subject.mentions("undirected|two.way"):
        return not subject.mentions("undirected|two.way")
    if graph.storage is Storage.ROWS:
        tail, head = (subject.usage.of(*graph.part, EACH, key) for key in graph.columns[:2])
        return tail.groups != head.groups
    pairs = {(listing.tail, listing.head) for listing in graph.listings}
    return any((head, tail) not in pairs for tail, head in pairs)


def nodes_of(graph: Graph) -> dict[Value, Part | None]:
    """Every node, with its part of the input where it is listed by itself."""
    nodes = {node: part for part, node in graph.nodes}
    return nodes | {
        end: None for listing in graph.listings for end in (listing.tail, listing.head) if end not in nodes
    }


def arcs_of(graph: Graph, *, directed: bool) -> list[list[ListedArc]]:
    """Mentions of one id between the same nodes are one arc, as are both ends' entries in a map."""
    arcs: dict[object, list[ListedArc]] = {}
    for listing in graph.listings:
        ends = frozenset((listing.tail, listing.head))
        if listing.id is not None:
            arcs.setdefault((listing.id, ends), []).append(listing)
        else:
            arcs.setdefault(listing.part if graph.storage is Storage.ROWS or directed else ends, []).append(
                listing
            )
    return list(arcs.values())


def _listings(part: Part, rows: Value, columns: Columns) -> list[ListedArc] | None:
    try:
        found = [
            ListedArc((*part, index), *(None if key is None else row[key] for key in columns))
            for index, row in enumerate(rows)
            if isinstance(row, (*SEQUENCES, dict))
        ]
    except (LookupError, TypeError):
        return None
    sound = all(
        is_name(listing.tail) and is_name(listing.head) and (listing.id is None or is_name(listing.id))
        for listing in found
    )
    return found if sound and len(found) == len(rows) else None


def _rows(part: Part, rows: Value, containers: list[tuple[Part, Value]], subject: Subject) -> Graph | None:
    if isinstance(rows, dict) or (rows and not _is_row(rows[0])):
        return None
    if rows and not isinstance(rows[0], dict) and any(_width(row) != len(rows[0]) for row in rows):
        return None
    readings = [
        (columns, listings)
        for columns in _possible_columns(part, rows, subject)
        if (listings := _listings(part, rows, columns)) is not None
    ]
    beside = [
        (sibling, value)
        for sibling, value in containers
        if sibling != part and sibling[:-1] == part[:-1] and _is_names(value)
    ]
    if not readings or not (rows or beside):
        return None
    nodes_part, nodes = max(beside, key=lambda candidate: len(candidate[1]), default=(None, ()))
    columns, listings = max(readings, key=lambda reading: _share_known(reading[1], set(nodes)))
    known = _share_known(listings, set(nodes))
    if nodes_part and rows and known < 1 and not _lists_nodes(nodes_part, known, subject):
        nodes_part = None
    hinted = subject.mentions(_GRAPH)
    tail, head = (subject.usage.of(*part, EACH, key) for key in columns[:2])
    if not rows:
        fit = 0.72 if hinted else 0.1
    elif isinstance(rows[0], dict):
        fit = 0.9 if hinted or tail.groups or head.groups else 0.6
    elif subject.usage.of(*part, EACH).indices or any(use.summed and not use.key_of for use in (tail, head)):
        fit = 0.1  # the code reads a board, or does sums with what would be the nodes
    elif known == 1:
        fit = 0.95 if hinted else 0.65
    elif set(tail.key_of) & set(head.key_of):
        # Both ends are looked up in one place, so they are the same sort of thing.
        fit = 0.85 if hinted else 0.66
    else:
        fit = 0.75 if hinted else 0.2
    named = [((*nodes_part, index), node) for index, node in enumerate(nodes)] if nodes_part else []
    implied = named or _numbered(listings, subject) or _keyed(part, listings, subject)
    return Graph(part, Storage.ROWS, listings, fit, implied, nodes_part, columns)


def _keyed(part: Part, listings: list[ListedArc], subject: Subject) -> list[tuple[None, Value]]:
    """The nodes, where another argument is a dict that says something of each."""
    ends = {end for listing in listings for end in (listing.tail, listing.head)}
    for argument in subject.arguments_beside([part]):
        if (
            isinstance(argument.value, dict)
            and ends <= argument.value.keys()
            and all(map(is_name, argument.value))
        ):
            return [(None, node) for node in argument.value]
    return []


def _numbered(listings: list[ListedArc], subject: Subject) -> list[tuple[None, int]]:
    """The nodes, where another argument says how many there are. Some may have no arc."""
    ends = {end for listing in listings for end in (listing.tail, listing.head)}
    for _, name, size in subject.arguments:
        if re.fullmatch(_NODE_COUNT, name.lower()) and type(size) is int and size <= _MOST_NUMBERED:
            first = 1 if size in ends or subject.mentions(r"1 ?(\.\.|to |through )") else 0
            nodes = range(first, first + size)
            return [(None, node) for node in nodes] if all(end in nodes for end in ends) else []
    return []


def _lists_nodes(part: Part, known: float, subject: Subject) -> bool:
    """Whether a list that lacks some of the arcs' ends is still meant to hold them all, and is no path."""
    names = [part[-1]] if isinstance(part[-1], str) else subject.usage.of(*part).names
    return names[0].lower() in ("nodes", "vertices") if names else known >= 0.5


def _width(row: Value) -> int:
    return len(row) if isinstance(row, SEQUENCES) else 0


def _is_row(row: Value) -> bool:
    return isinstance(row, dict) or (_width(row) in (2, 3) and is_name(row[0]) and is_name(row[1]))


def _is_names(value: Value) -> bool:
    return isinstance(value, SEQUENCES) and all(map(is_name, value))


def _share_known(listings: list[ListedArc], known: set[Value]) -> float:
    return sum((listing.tail in known) + (listing.head in known) for listing in listings) / (
        2 * len(listings) or 1
    )


def _possible_columns(part: Part, rows: Value, subject: Subject) -> list[Columns]:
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
    uses = [subject.usage.of(*part, EACH, column) for column in range(3)]
    amounts = [(use.summed or use.ordered) and not use.key_of for use in uses]
    if amounts in ([True, False, False], [False, False, True]):
        return [Columns(1, 2, weight=0) if amounts[0] else with_weight]
    if type(first[1]) is not type(first[2]) or subject.mentions("weight|cost|capacit|distance"):
        return [with_weight]
    return [with_id, with_weight] if is_number(first[2]) else [with_id]


def _pairs(part: Part, value: Value, subject: Subject) -> Graph | None:
    if not (isinstance(value, dict) and value and all(_width(key) == 2 and _is_names(key) for key in value)):
        return None
    if not all(map(is_number, value.values())):
        return None
    listings = [ListedArc((*part, key), key[0], key[1], weight=weight) for key, weight in value.items()]
    return Graph(part, Storage.PAIRS, listings, 0.85 if subject.mentions(_GRAPH) else 0.3)


def _neighbours(part: Part, value: Value, subject: Subject) -> Graph | None:
    if not (
        value
        and all(is_name(tail) and isinstance(heads, (*SEQUENCES, dict)) for tail, heads in members(value))
    ):
        return None
    nodes = dict(members(value))
    listings = []
    for tail, heads in nodes.items():
        for key, item in members(heads):
            pair = _width(item) == 2 and is_number(item[1])
            head, weight = (key, item) if isinstance(heads, dict) else item if pair else (item, None)
            if not is_name(head) or not (weight is None or is_number(weight)):
                return None
            listings.append(ListedArc((*part, tail, key), tail, head, weight=weight))
    inside, hinted = sum(listing.head in nodes for listing in listings), subject.mentions(_GRAPH)
    if not isinstance(value, dict):
        if inside < len(listings) or not _is_adjacency_list(part, value, subject):
            return None
        fit = 0.87 if hinted else 0.66
    elif listings and not inside:
        fit = 0.7 if hinted else 0.1
    else:
        fit = 0.85 if hinted else 0.65 if listings and inside == len(listings) else 0.3
    return Graph(part, Storage.NEIGHBOURS, listings, fit, [((*part, node), node) for node in nodes])


def _is_adjacency_list(part: Part, rows: Value, subject: Subject) -> bool:
    """Rows of numbers may as well be arcs or a board, so it takes the code or the contract to say so."""
    whole, row = subject.usage.of(*part), subject.usage.of(*part, EACH)
    if row.has_fields or row.indices or any(argument.part[:-1] == part for argument in subject.arguments):
        return False
    head = subject.usage.of(*part, EACH, EACH)
    if whole.indices and (head.key_of or subject.usage.of(*part, EACH, EACH, 0).key_of):
        return True
    if subject.mentions("matri[xc]") or not subject.mentions(_GRAPH):
        return False
    return (
        bool(whole.indices) or len(set(map(len, rows))) > 1 or subject.mentions("adjacency list|successors")
    )


def fresh(taken: Collection[Value]) -> Value:
    """A name like those in `taken` that is not among them."""
    if any(isinstance(name, str) for name in taken):
        return next(name for number in count(1) if (name := f"n{number}") not in taken)
    return max(taken, default=0) + 1


def _appended(call: Call, part: Part, item: Value) -> Call:
    old = value_at(call, part)
    return replaced(call, part, type(old)([*old, item]))


def _filtered(call: Call, part: Part, keep: Callable[[Value, Value], bool]) -> Call:
    old = value_at(call, part)
    kept = {key: item for key, item in members(old) if keep(key, item)}
    return replaced(call, part, kept if isinstance(old, dict) else type(old)(kept.values()))


def with_node(call: Call, graph: Graph, node: Value) -> Call:
    """Unchanged where nodes are known only by their arcs."""
    if graph.storage is not Storage.NEIGHBOURS:
        return _appended(call, graph.nodes_part, node) if graph.nodes_part else call
    adjacency = value_at(call, graph.part)
    empty = type(adjacency[graph.nodes[0][1]])()
    if isinstance(adjacency, dict):
        return replaced(call, graph.part, {**adjacency, node: empty})
    return _appended(call, graph.part, empty)


def with_arc(call: Call, graph: Graph, tail: Value, head: Value) -> Call:
    if graph.storage is Storage.PAIRS:
        return replaced(call, graph.part, {**value_at(call, graph.part), (tail, head): 1})
    if graph.storage is Storage.NEIGHBOURS:
        if value_at(call, (*graph.part, tail)) is None:
            call = with_node(call, graph, tail)
        if isinstance(value_at(call, (*graph.part, tail)), dict):
            return replaced(call, (*graph.part, tail, head), 1)
        like = value_at(call, graph.listings[0].part) if graph.listings else None
        return _appended(
            call, (*graph.part, tail), type(like)([head, 1]) if isinstance(like, SEQUENCES) else head
        )
    arc_id = fresh({listing.id for listing in graph.listings} - {None})
    fields = dict(zip(graph.columns, (tail, head, arc_id, 1), strict=True))
    fields.pop(None, None)
    like = value_at(call, graph.listings[-1].part) if graph.listings else []
    row = {**like, **fields} if isinstance(like, dict) else type(like)(fields[i] for i in sorted(fields))
    return _appended(call, graph.part, row)


def without_arcs(call: Call, listings: Collection[ListedArc]) -> Call:
    doomed: dict[Part, set[Value]] = {}
    for listing in listings:
        doomed.setdefault(listing.part[:-1], set()).add(listing.part[-1])
    for holder, keys in doomed.items():
        call = _without_keys(call, holder, keys)
    return call


def _without_keys(call: Call, part: Part, keys: set[Value]) -> Call:
    return _filtered(call, part, lambda key, _: key not in keys)


def without_node(call: Call, graph: Graph, node: Value) -> Call:
    """A node that is an index of a list only loses its arcs, as the others would change their names."""
    call = without_arcs(call, [listing for listing in graph.listings if node in (listing.tail, listing.head)])
    if graph.storage is Storage.NEIGHBOURS and isinstance(value_at(call, graph.part), dict):
        return _without_keys(call, graph.part, {node})
    return _filtered(call, graph.nodes_part, lambda _, item: item != node) if graph.nodes_part else call
