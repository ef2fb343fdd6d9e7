"""Adds or removes arcs and nodes, in the form in which the input holds its graph."""

from collections.abc import Callable, Collection
from itertools import count

from fmgui.model.fixture import Call, Part
from fmgui.model.values import Value
from fmgui.pictures.graph.recognise import Graph, ListedArc, Storage
from fmgui.pictures.parts import SEQUENCES, members, replaced, value_at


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
    if graph.storage is Storage.SUCCESSOR:
        return replaced(call, (*graph.part, tail), head)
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
    fields = dict(members(like)) | fields
    row = type(like)(fields if isinstance(like, dict) else (fields[key] for key in sorted(fields)))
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
