"""The picture of a graph: its components and faces, a stage's work on it, and the counts it returned."""

import math
from collections import Counter
from collections.abc import Iterator

from fmgui.model.fixture import Call, Part
from fmgui.model.prose import counted
from fmgui.model.values import Value
from fmgui.pictures.graph.answer import GraphAnswer
from fmgui.pictures.graph.edits import fresh, with_arc, with_node, without_arcs, without_node
from fmgui.pictures.graph.layout import PADDING, Component, lay_out, lay_out_again
from fmgui.pictures.graph.marks import (
    LONGEST_INSIDE,
    NODE_RADIUS,
    arc_marks,
    component_ground,
    face_marks,
    node_marks,
)
from fmgui.pictures.graph.recognise import (
    NODE_ARGUMENTS,
    Graph,
    Storage,
    arcs_of,
    find_graph,
    is_directed,
    nodes_of,
)
from fmgui.pictures.items.activity import ItemActivity
from fmgui.pictures.items.answers import attributes_of
from fmgui.pictures.items.chips import arguments_in_words
from fmgui.pictures.parts import COLLECTIONS, SEQUENCES, brief, is_number, listed
from fmgui.pictures.picture import InputEdit, Note, Overlay, Picture, Result, Span
from fmgui.pictures.scene import Dot, Label, Line, Mark, Point, Role, Scene, Symbol, between, bounds_of
from fmgui.pictures.slots import has_word
from fmgui.pictures.subject import Argument, Subject
from fmgui.pictures.usage import EACH

_MOST_GROUNDS = 40
_MOST_CLASSES = 6
_COUNTS = ("V", "E", "C", "F")


def draw(subject: Subject, view: str) -> Picture:
    graph = find_graph(subject)
    assert graph
    return GraphPicture(subject, graph)


class GraphPicture(Picture):
    """Nodes and arcs, with a tint for each component and, in a planar map, its faces."""

    how_to_edit = "Drag from a node to add an arc. Double-click to add a node or remove an arc."
    node_scene = 0

    def __init__(self, subject: Subject, graph: Graph) -> None:
        super().__init__(subject)
        self._graph = graph
        self._directed = is_directed(graph, subject)
        self._arcs = arcs_of(graph, directed=self._directed)
        self._node_parts = nodes_of(graph, subject)
        self._names = list(self._node_parts)
        index_of = {node: index for index, node in enumerate(self._names)}
        self._ends = tuple(
            (index_of[mentions[0].tail], index_of[mentions[0].head]) for mentions in self._arcs
        )
        components = self._lay_out()
        self._curves = {index: curve for component in components for index, curve in component.curves.items()}
        self.node_points = {
            self._names[node]: at for component in components for node, at in component.nodes.items()
        }
        self._arc_at = {
            listing.part: index for index, mentions in enumerate(self._arcs) for listing in mentions
        }
        self._node_at = {at: node for node, at in self.node_points.items()}
        planar = all(component.planar for component in components)
        facts = [
            len(index_of),
            len(self._arcs),
            len(components),
            len(self._arcs) - len(index_of) + len(components),
        ]
        self._has_counts = isinstance(subject.expected, SEQUENCES) and list(subject.expected) == facts
        about_faces = self._has_counts or subject.mentions(r"faces?\b|planar")
        # Arcs may name the faces on their left and right, which our layout knows nothing of.
        has_faces = (
            planar
            and about_faces
            and not (any(listing.extras for listing in graph.listings) or subject.mentions("left"))
        )
        nouns = ["node", "arc", "component", *(["bounded face"] if has_faces else [])]
        counts = zip(_COUNTS, facts, nouns, strict=False) if self._has_counts else ()
        self.legend = "    ".join(f"{letter}: {counted(fact, noun)}" for letter, fact, noun in counts)
        self.legend += (
            f"    on each arc: {' · '.join(graph.titles)}" if graph.titles and not self._has_counts else ""
        )
        self.problems = list(self._problems(lacks_faces=about_faces and not planar))
        if has_faces and sum(len(component.faces) for component in components) < facts[3]:
            self.problems.append("Arcs cross, so some faces are not shaded. View ▸ Graph lays it out anew.")
        self._rooms = self._find_rooms()
        self._short = all(len(brief(name)) <= LONGEST_INSIDE for name in self._names)
        self._answer = GraphAnswer(subject, graph, self._curves, self.node_points, self._ring)
        drawn = [graph.part, *filter(None, [graph.nodes_part])]
        attributes = list(self._node_attributes(drawn))
        others = subject.arguments_beside(
            [
                *drawn,
                *(
                    argument.part
                    for argument, said in attributes
                    if not isinstance(argument.value, COLLECTIONS) or len(said) == len(argument.value)
                ),
            ]
        )
        keys = [
            f"{argument.name} under each node    "
            for argument, _ in attributes
            if isinstance(argument.value, dict)
        ]
        self.legend = "".join(keys) + arguments_in_words(others) + self.legend
        left, bottom, right, top = bounds_of(
            p for component in components for p in (component.bounds[:2], component.bounds[2:])
        )
        self.scenes = [
            Scene(
                [*self._marks(components, has_faces), *self._attribute_labels(attributes)],
                (left - PADDING, bottom - PADDING, right + PADDING, top + PADDING),
                message="" if index_of else "The graph is empty: no nodes and no arcs.",
                margin=5,
                largest=160,
            )
        ]

    def _lay_out(self) -> list[Component]:
        """One edit adds or removes at most one node. After a greater change, nothing is kept."""
        before = self.subject.node_points
        kept = [before.get(name) for name in self._names]
        if any(kept) and len(before.keys() ^ set(self._names)) <= 1:
            return lay_out_again(kept, self._ends)
        return lay_out(len(self._names), self._ends)

    def _node_attributes(self, drawn: list[Part]) -> Iterator[tuple[Argument, dict[int, Value]]]:
        """The other arguments that are about nodes. A number is a node only if its name says so."""
        nodes = self._answer.nodes
        yield from attributes_of(self.subject, nodes, drawn)
        index_of = {item.names["node"]: index for index, item in enumerate(nodes)}
        usage = self.subject.usage
        searched = {
            name for key in self._graph.columns[:2] for name in usage.of(*self._graph.part, EACH, key).key_of
        }
        for argument in self.subject.arguments_beside(drawn):
            if isinstance(argument.value, COLLECTIONS) and argument.name in searched:
                numbers = [node for node in argument.value if type(node) is int]
                # The code only asks whether it holds a node.
                if numbers and not usage.of(*argument.part).indices:
                    yield argument, {index_of[node]: None for node in numbers if node in index_of}
            elif (
                type(argument.value) is int
                and argument.value in index_of
                and has_word(argument.name, NODE_ARGUMENTS)
            ):
                yield argument, {index_of[argument.value]: None}

    def _attribute_labels(self, attributes: list[tuple[Argument, dict[int, Value]]]) -> Iterator[Mark]:
        for index, item in enumerate(self._answer.nodes if attributes else ()):
            texts = [
                argument.name[:10] if said[index] is None else brief(said[index])
                for argument, said in attributes
                if index in said
            ]
            if texts:
                at, gap = self.node_points[item.names["node"]], NODE_RADIUS + 4 if self._short else 8
                yield Label(at, ", ".join(texts), (0, -1), gap, size=9, bold=True, rank=9, ink=Role.WARN)

    def _problems(self, *, lacks_faces: bool) -> Iterator[str]:
        if lacks_faces:
            yield "Not planar: some arcs must cross, and there are no faces to shade."
        uses = Counter(mentions[0].id for mentions in self._arcs)
        if clashes := [brief(arc_id) for arc_id, count in uses.items() if count > 1 and arc_id is not None]:
            yield f"One id joins different nodes, and each is drawn: arc {listed(clashes, 3)}."
        unlisted = [brief(node) for node, part in self._node_parts.items() if part is None]
        if self._graph.nodes_part and unlisted:
            yield f"Used by an arc but not in the list of nodes: {listed(unlisted, 3)}."

    def _find_rooms(self) -> dict[Value, float]:
        rooms = dict.fromkeys(self._names, 2 * PADDING + 0.3)
        for index, (a, b) in enumerate(self._ends):
            curve = self._curves[index]
            length = math.dist(curve[0], curve[len(curve) // 2 if a == b else -1])
            for node in (self._names[a], self._names[b]):
                rooms[node] = min(rooms[node], length * (1.3 if a == b else 1))
        return rooms

    def _marks(self, components: list[Component], has_faces: bool) -> Iterator[Mark]:
        degrees = Counter(node for ends in self._ends for node in ends)
        faces = 0
        # Where arcs have one field more, and it is a class, that gives them their colour.
        extras = [mentions[0].extras for mentions in self._arcs]
        classed = all(len(fields) == 1 and isinstance(fields[0], str) for fields in extras)
        classes = sorted(set(extras)) if classed and len(set(extras)) <= _MOST_CLASSES else []
        for ink, component in enumerate(components):
            if 1 < len(components) <= _MOST_GROUNDS:
                yield from component_ground(component, ink)
            for face in component.faces if has_faces else ():
                faces += 1
                yield from face_marks(face, faces, ink)
            centre = between(component.bounds[:2], component.bounds[2:])
            for index, curve in component.curves.items():
                mentions = self._arcs[index] if self._graph.storage is Storage.ROWS else self._arcs[index][:1]
                own = classes.index(extras[index]) if classes else ink
                yield from arc_marks(mentions, curve, centre, own, directed=self._directed)
            for index, at in component.nodes.items():
                node = self._names[index]
                yield from node_marks(
                    node,
                    self._node_parts[node],
                    at,
                    self._rooms[node],
                    Role.MUTED if classes else ink,
                    degrees[index],
                    short=self._short,
                )

    def overlay(self, result: Result) -> Overlay:
        marks = list(self._activity_marks(result))
        value = result.answered.value if result.answered else None
        if self._has_counts and isinstance(value, SEQUENCES) and len(value) == len(_COUNTS):
            return Overlay({0: marks}, [self._counts_note(value)])
        answer_marks, notes = self._answer.marks(result)
        return Overlay({0: marks + answer_marks}, notes)

    def marks_showing(self, value: Value) -> list[tuple[int, Mark]]:
        return (
            [(0, self._ring(value, Role.MUTED))]
            if isinstance(value, str) and value in self.node_points
            else []
        )

    def _counts_note(self, counts: Value) -> Note:
        spans = []
        for letter, got, wanted in zip(_COUNTS, counts, self.subject.expected, strict=True):
            if got == wanted:
                spans += [Span(f"{letter}\u00a0", Role.MUTED), Span(f"{brief(got)}  ")]
            else:
                spans.append(
                    Span(f"✗\u00a0{letter}\u00a0{brief(got)},\u00a0not\u00a0{wanted}  ", Role.BAD, bold=True)
                )
        return spans

    def _activity_marks(self, result: Result) -> Iterator[Mark]:
        arcs: dict[int, bool] = {}
        nodes = set()
        node_at = dict(self._graph.nodes)
        for parts, acted in result.touches():
            for part in parts:
                if part in self._arc_at:
                    arcs[self._arc_at[part]] = acted or arcs.get(self._arc_at[part], False)
                elif part in node_at and acted:
                    nodes.add(node_at[part])
        # Without a condition to show, the arcs that went into a number; and always those in focus.
        on_arcs, on_nodes = (
            ItemActivity(items, result.activity) for items in (self._answer.arcs, self._answer.nodes)
        )
        if not arcs and is_number(self.subject.expected) and len(on_arcs.counted) < len(self._arcs):
            arcs = dict.fromkeys(on_arcs.counted, True)
        for index in on_arcs.focused:
            yield Line(self._curves[index], 12, 0.3, ink=Role.ACTIVE)
        nodes.update(self._answer.nodes[index].names["node"] for index in on_nodes.focused)
        for index, acted in arcs.items():
            strong = acted and not self._answer.drawn  # or it would hide the answer
            yield Line(self._curves[index], 3.5 if strong else 6, 1 if strong else 0.22, ink=Role.ACTIVE)
        for node in nodes:
            yield self._ring(node, Role.ACTIVE)

    def _ring(self, node: Value, ink: Role) -> Dot:
        radius = NODE_RADIUS + 3.5 if self._short else 7.5
        return Dot(self.node_points[node], radius, Symbol.RING, room=self._rooms[node] * 1.4, ink=ink)

    def _node_of(self, mark: Mark | None) -> Value:
        return self._node_at.get(mark.at) if isinstance(mark, Dot) else None

    def dragged(self, mark: Mark, to: Point, onto: Mark | None) -> Call | None:
        call, head = self.subject.call, self._node_of(onto)
        if head is None:
            head = fresh(self.node_points)
            call = with_node(call, self._graph, head)
        return with_arc(call, self._graph, self._node_of(mark), head)

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        call, graph = self.subject.call, self._graph
        if (node := self._node_of(mark)) is not None:
            nearest = sorted(
                self.node_points, key=lambda other: math.dist(self.node_points[other], self.node_points[node])
            )
            return [
                InputEdit("Add a loop", with_arc(call, graph, node, node)),
                *(
                    InputEdit(f"Add an arc to {brief(neighbour)}", with_arc(call, graph, node, neighbour))
                    for neighbour in nearest[1:9]
                ),
                InputEdit("Remove this node and its arcs", without_node(call, graph, node), removes=True),
            ]
        if mark and mark.part in self._arc_at:
            mentions = self._arcs[self._arc_at[mark.part]]
            parallel = with_arc(call, graph, mentions[0].tail, mentions[0].head)
            return [
                InputEdit("Remove this arc", without_arcs(call, mentions), removes=True),
                InputEdit("Add a parallel arc", parallel),
            ]
        added = with_node(call, graph, fresh(self.node_points))
        return [] if added is call else [InputEdit("Add a node", added)]
