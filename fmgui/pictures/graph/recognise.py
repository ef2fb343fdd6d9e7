"""Finds a graph in a call, in any of the usual forms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.parts import CONTAINERS, SEQUENCES, holds, is_name, is_number, members
from fmgui.pictures.slots import Slot, has_word
from fmgui.pictures.subject import Subject
from fmgui.pictures.usage import EACH

_GRAPH = r"(di)?graphs?\b|arcs?\b|nodes\b|edge list|(un)?directed|adjacency|spanning|topological"
_GRAPH += r"|dependenc|dag\b|tournament"
_END_NAMES = (
    ("from|frm|fr|f|fnode", "to|t|tnode"),
    ("source|src", "target|dst|dest"),
    ("u", "v"),
    ("tail", "head"),
    ("winner", "loser"),
)
_WEAK_END_NAMES = (("start", "end"), ("a", "b"))  # intervals and sums have these too
_ID_NAMES, _WEIGHT_NAMES = (
    r"id|[a-z]id|arc|edge",
    r"weight|w|cost|length|capacity|cap|margin|strength|distance|dist",
)
_MOST_COLUMNS = 8
_NODE_COUNT = r"n|count|size|nodes|vertices|(n|num)_?[a-z]+s|[a-z]+_count"
NODE_ARGUMENTS = r"start|source|src|origin|root|goal|target|end|dst|dest|sink|node|s|t"
_MOST_NUMBERED = 500
_DIRECTED = r"directed|digraph|dag\b|topological|dependenc|prerequisite|one.way|flow\b"
_DIRECTED += r"|winner, ?loser|beats|defeat|prefer|left[ _]face|left, ?right"


class Storage(Enum):
    """How the input holds its arcs."""

    ROWS = auto()  # [[tail, head], ...], or dicts
    NEIGHBOURS = auto()  # {tail: [head, ...]}, or a list with the heads of node i at index i
    PAIRS = auto()  # {(tail, head): weight}
    SUCCESSOR = auto()  # {tail: head}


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
    extras: tuple[Value, ...] = ()  # its other fields, such as a class or the faces beside it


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
    titles: Sequence[str] = ()  # of an arc's id, weight and extras, where it has them


def views(subject: Subject) -> dict[str, float]:
    graph = find_graph(subject)
    return {"Graph": graph.fit} if graph else {}


def find_graph(subject: Subject) -> Graph | None:
    """The likeliest graph in the arguments."""
    found = [
        graph
        for part, value in subject.containers
        for graph in (
            _neighbours(part, value, subject),
            _pairs(part, value, subject),
            _rows(part, value, subject),
            _successors(part, value, subject),
        )
        if graph
    ]
    best = max(found, key=lambda graph: (graph.fit, bool(graph.listings)), default=None)
    # With nothing to tell two empty lists apart, the arcs are the later one.
    return best if not best or best.listings else max(reversed(found), key=lambda graph: graph.fit)


def is_directed(graph: Graph, subject: Subject) -> bool:
    """By the case's words, else by whether the data or the code goes both ways along an arc."""
    if graph.storage is Storage.SUCCESSOR:
        return True
    if subject.mentions(_DIRECTED) or subject.mentions("undirected|two.way"):
        return not subject.mentions("undirected|two.way")
    if graph.storage is Storage.ROWS:
        tail, head = (subject.usage.of(*graph.part, EACH, key) for key in graph.columns[:2])
        return tail.groups != head.groups
    pairs = {(listing.tail, listing.head) for listing in graph.listings}
    return any((head, tail) not in pairs for tail, head in pairs)


def nodes_of(graph: Graph, subject: Subject) -> dict[Value, Part | None]:
    """Every node, with its part of the input where it is listed by itself."""
    nodes = {node: part for part, node in graph.nodes}
    ends = [end for listing in graph.listings for end in (listing.tail, listing.head)]
    # A start may have no arc.
    ends += [
        value
        for _, name, value in subject.arguments
        if isinstance(value, str) and has_word(name, NODE_ARGUMENTS) and not graph.nodes_part
    ]
    return nodes | {end: None for end in ends if end not in nodes}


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
            ListedArc(
                (*part, index),
                row[columns.tail],
                row[columns.head],
                None if columns.id is None else row[columns.id],
                None if columns.weight is None else row[columns.weight],
                tuple(field for key, field in members(row) if key not in columns),
            )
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


def _rows(part: Part, rows: Value, subject: Subject) -> Graph | None:
    # An empty list holds what the other fixtures have there.
    like = next(iter(subject.slot(part).field(EACH).values), None)
    if isinstance(rows, dict) or ((rows or like is not None) and not _is_row(like)):
        return None
    if subject.usage and subject.slot(part).is_record:
        return None
    if rows and not isinstance(rows[0], dict) and any(_width(row) != _width(like) for row in rows):
        return None
    if _are_runs(subject.slot(part).field(EACH)):
        return None
    readings = [
        (columns, listings)
        for columns in _possible_columns(part, like, subject)
        if (listings := _listings(part, rows, columns)) is not None
    ]
    beside = [
        (sibling, value)
        for sibling, value in subject.containers
        if sibling != part
        and sibling[:-1] == part[:-1]
        and _is_names(value)
        and _may_list_nodes(sibling, subject)
    ]
    if not readings or not (like or beside):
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
    elif holds(rows[0], CONTAINERS):
        fit = 0.65 if hinted else 0.2  # an arc with its own coordinates is better drawn where it lies
    elif isinstance(rows[0], dict) or (len(rows[0]) > 3 and hinted):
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
    names = _column_names(part, like, subject)
    keys = [key for key in columns[2:] if key is not None] + [key for key in names if key not in columns]
    titles = [names.get(key) or ("id" if key == columns.id else f"[{key}]") for key in keys] if rows else []
    return Graph(part, Storage.ROWS, listings, fit, implied, nodes_part, columns, titles)


def _are_runs(slot: Slot) -> bool:
    """Whether the rows are lists of any length, such as the arcs of a ring, and so are no arcs themselves."""
    widths = [len(row) for row in slot.values if isinstance(row, SEQUENCES)]
    return slot.use.iterated and not slot.use.has_fields and set(widths) != {2}


def _may_list_nodes(part: Part, subject: Subject) -> bool:
    """Not where the code has another name for the list, such as `exempt`, and only asks what is in it."""
    slot = subject.slot(part)
    return not slot.name or slot.use.iterated or slot.is_called("nodes?|vertices|vs?|names|ids|candidates")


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
    return isinstance(row, dict) or (
        2 <= _width(row) <= _MOST_COLUMNS and is_name(row[0]) and is_name(row[1])
    )


def _is_names(value: Value) -> bool:
    return isinstance(value, SEQUENCES) and all(map(is_name, value))


def _share_known(listings: list[ListedArc], known: set[Value]) -> float:
    return sum((listing.tail in known) + (listing.head in known) for listing in listings) / (
        2 * len(listings) or 1
    )


def _column_names(part: Part, row: Value, subject: Subject) -> dict[Value, str]:
    if isinstance(row, dict):
        return {key: str(key) for key in row}
    return dict(enumerate(subject.field_names((*part, EACH), _width(row))))


def _named_columns(names: Mapping[Value, str], end_names: Sequence[tuple[str, str]]) -> Columns | None:
    def column(words: str, *taken: Value) -> Value:
        return next((key for key, name in names.items() if key not in taken and has_word(name, words)), None)

    for tails, heads in end_names:
        tail = column(tails)
        if tail is not None and (head := column(heads, tail)) is not None:
            weight = column(_WEIGHT_NAMES, tail, head)
            return Columns(tail, head, column(_ID_NAMES, tail, head, weight), weight)
    return None


def _possible_columns(part: Part, first: Value, subject: Subject) -> list[Columns]:
    """For rows like `first`, the likeliest first. Three may be (id, from, to) or (from, to, weight)."""
    says_ids = subject.mentions(r"(arc|edge)[ _]?ids?\b|ids?, ?(from|u|tail|start)")
    with_id, with_weight = Columns(1, 2, id=0), Columns(0, 1, weight=2)
    if first is None:
        return [with_id if says_ids else Columns(0, 1)]
    if _width(first) == 2:
        return [Columns(0, 1)]
    end_names = (*_END_NAMES, *(_WEAK_END_NAMES if subject.mentions(_GRAPH) else ()))
    listed = (dict(enumerate(names)) for names in subject.listed_fields(_width(first)))
    namings = (_named_columns(names, end_names) for names in (_column_names(part, first, subject), *listed))
    named = next((columns for columns in namings if columns), None)
    if isinstance(first, dict) or len(first) > 3:
        if named and named.id is None and named.tail == 1 and named.weight != 0:
            named = named._replace(id=0)
        return [named] if named else [with_id] if says_ids and _width(first) else []
    if named and (named.id, named.weight) != (None, None):
        return [named]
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


def _successors(part: Part, value: Value, subject: Subject) -> Graph | None:
    """A dict that leads from each name to another, of which some lead on."""
    if not (
        isinstance(value, dict)
        and value
        and all(isinstance(end, str) for arc in value.items() for end in arc)
    ):
        return None
    maps = (entries for entries in subject.slot(part).values if isinstance(entries, dict))
    if not any(isinstance(head, str) and head in entries for entries in maps for head in entries.values()):
        return None
    listings = [ListedArc((*part, tail), tail, head) for tail, head in value.items()]
    return Graph(part, Storage.SUCCESSOR, listings, 0.62)


def _neighbours(part: Part, value: Value, subject: Subject) -> Graph | None:
    if not (
        value
        and all(is_name(tail) and isinstance(heads, (*SEQUENCES, dict)) for tail, heads in members(value))
    ):
        return None
    if subject.usage and subject.slot(part).is_record:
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
        # Unless some fixture leads on from a head, the lists may hold anything.
        maps = (entries for entries in subject.slot(part).values if isinstance(entries, dict))
        leads_on = any(
            is_name(head) and head in entries
            for entries in maps
            for heads in entries.values()
            if isinstance(heads, CONTAINERS)
            for head in heads
        )
        fit = (
            0.7
            if hinted and (leads_on or subject.mentions("graph|adjacen|depend|neighbo|successor"))
            else 0.1
        )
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
