"""An answer drawn on a graph: a path, an order, groups or values on its nodes, or a choice of its arcs."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from fmgui.model.values import Value
from fmgui.pictures.graph.marks import NODE_RADIUS
from fmgui.pictures.graph.recognise import Graph, Storage, arcs_of, find_graph, is_directed, nodes_of
from fmgui.pictures.items.answers import (
    INDEX,
    VALUE,
    Agreement,
    AnswerForm,
    AnyOf,
    Item,
    Judgement,
    Reading,
    find_reading,
    find_readings,
    judge,
    notes_on,
)
from fmgui.pictures.items.picture import claim_badge, claim_ink, claim_text
from fmgui.pictures.parts import brief, value_at
from fmgui.pictures.picture import Note, Result
from fmgui.pictures.scene import Label, Line, Mark, Point, Role, between
from fmgui.pictures.subject import Subject


class GraphAnswer:
    """Reads answers as about the arcs or else the nodes, whichever fits the expected values."""

    def __init__(
        self,
        subject: Subject,
        graph: Graph,
        curves: Mapping[int, list[Point]],
        points: Mapping[Value, Point],
        ring: Callable[[Value, Role], Mark],
    ) -> None:
        """`curves` are by the index of their arc, and `ring` draws a ring around a node."""
        self._subject, self._curves, self._points, self._ring = subject, curves, points, ring
        self.arcs, self.nodes = _arc_items(subject, graph), _node_items(subject, graph)
        self._on_arcs = find_reading(
            subject, lambda example: _arc_items(example, graph if example is subject else find_graph(example))
        )
        self._node_readings = list(
            find_readings(
                subject,
                lambda example: _node_items(example, graph if example is subject else find_graph(example)),
            )
        )
        self._on_nodes = next(iter(self._node_readings), None)
        if self._on_arcs and self._on_nodes:
            # Pairs may be arcs or groups of two nodes, and numbers the ids of either.
            paired = self._on_nodes.form in (AnswerForm.GROUPS, AnswerForm.BY_NAME)
            about_arcs = paired or subject.returns(r"(arc|edge)s\b|ids\b|each (arc|edge)")
            self._on_arcs = self._on_arcs if about_arcs and not subject.returns("component|group") else None
        self.drawn = bool(self._on_arcs or self._on_nodes)

    def marks(self, result: Result) -> tuple[list[Mark], list[Note]]:
        if self._on_arcs:
            judgement = judge(self._on_arcs, self.arcs, result, self._subject)
            return list(self._arc_marks(judgement, result)), notes_on(judgement, self._on_arcs, self.arcs)
        marks: list[Mark] = []
        notes = []
        for reading in self._node_readings:
            judgement = judge(reading, self.nodes, result, self._subject)
            marks += self._node_marks(reading, judgement, result)
            notes += notes_on(judgement, reading, self.nodes)
            walks = reading.form is AnswerForm.CHOICE and self._subject.returns("path|route|cycle|walk|tour")
            if walks and result.answered and judgement.claims:
                got, wanted = (
                    list(reading.read(answer, self.nodes)[0])
                    for answer in (result.answered.value, self._subject.expected)
                )
                marks += self._path(got, wanted if result.passed is False else got, result)
        return marks, notes

    def _arc_marks(self, judgement: Judgement, result: Result) -> Iterator[Mark]:
        for index, claim in judgement.claims.items():
            curve, ink, missing = (
                self._curves[index],
                claim_ink(claim, result),
                claim.status is Agreement.MISSING,
            )
            if self._on_arcs and self._on_arcs.picks:
                yield Line(
                    curve,
                    3 if missing else 4,
                    dashed=missing,
                    ink=ink,
                    name=self.arcs[index].label,
                    part=claim.part,
                )
            if claim.status in (Agreement.WRONG, Agreement.EXTRA) or (claim.text and not missing):
                # Off the middle, where the arc has its weight.
                at = curve[len(curve) // 4] if curve[2:] else between(curve[0], curve[1], 0.27)
                yield Label(at, claim_text(claim).removesuffix(" extra"), size=9, badge=True, rank=6, ink=ink)

    def _node_marks(self, reading: Reading, judgement: Judgement, result: Result) -> Iterator[Mark]:
        for index, claim in judgement.claims.items():
            node, ink = self.nodes[index].names["node"], claim_ink(claim, result)
            if reading.picks and claim.status is not Agreement.MISSING:
                yield self._ring(node, ink)
            if text := claim_badge(reading, claim):
                # Short of room, a graph with only its right badges would look right.
                at, rank = self._points[node], 8 if claim.status is Agreement.RIGHT else 10
                yield Label(
                    at,
                    text,
                    (1, 1),
                    NODE_RADIUS + 2,
                    size=9,
                    badge=True,
                    rank=rank,
                    ink=ink,
                    name=text,
                    part=claim.part,
                )

    def _path(self, got: list[int], wanted: list[int], result: Result) -> Iterator[Mark]:
        """Only the arcs that leave the expected path are red, and those that it lacks are dashed."""
        ours, theirs = self._arcs_along(got), self._arcs_along(wanted)
        right = Role.ACCENT if result.passed is None else Role.GOOD
        yield from (
            Line(self._curves[arc], 3, dashed=True, ink=Role.GOOD) for arc in theirs if arc not in ours
        )
        yield from (Line(self._curves[arc], 4, ink=right if arc in theirs else Role.BAD) for arc in ours)

    def _arcs_along(self, nodes: list[int]) -> list[int]:
        arc_between = {
            frozenset(ends): index
            for index, arc in reversed(list(enumerate(self.arcs)))
            for ends in [arc.names["ends"][0]]
        } | {tuple(arc.names["ends"][0]): index for index, arc in enumerate(self.arcs)}
        steps = pairwise(self.nodes[index].names["node"] for index in nodes)
        arcs = (arc_between.get(step, arc_between.get(frozenset(step))) for step in steps)
        return [arc for arc in arcs if arc is not None]


def _node_items(subject: Subject, graph: Graph | None) -> list[Item]:
    """Numbered nodes come in their order, so that item i of an answer can be about node i."""
    nodes = nodes_of(graph, subject) if graph else {}
    numbered = graph and not graph.nodes_part and all(isinstance(node, int) for node in nodes)
    items = []
    for index, node in enumerate(sorted(nodes) if numbered else nodes):
        label = f"node {node}" if isinstance(node, int) else brief(node)
        items.append(Item(nodes[node] or ("node", node), label, {"node": node, INDEX: index}))
    return items


def _arc_items(subject: Subject, graph: Graph | None) -> list[Item]:
    if not graph:
        return []
    directed = is_directed(graph, subject)
    items = []
    for arc, *_ in arcs_of(graph, directed=directed):
        ends = [[arc.tail, arc.head]] if directed else [[arc.tail, arc.head], [arc.head, arc.tail]]
        names: dict[str, Value] = {"ends": AnyOf(ends)}
        if arc.weight is not None:
            names |= {"weighted": AnyOf([*pair, arc.weight] for pair in ends)}
        if graph.storage is Storage.ROWS:
            names |= {VALUE: value_at(subject.call, arc.part), INDEX: arc.part[-1]}
        if arc.id is not None:
            names |= {"id": arc.id}
        label = f"{brief(arc.tail)}–{brief(arc.head)}" if arc.id is None else f"arc {brief(arc.id)}"
        items.append(Item(arc.part, label, names))
    return items
