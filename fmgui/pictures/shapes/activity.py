"""What a stage's trace did with the edges of the shapes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from fmgui.model.activity import Activity
from fmgui.model.prose import counted
from fmgui.pictures.parts import listed, with_containers
from fmgui.pictures.picture import Note, Result, Span
from fmgui.pictures.scene import Bounds, Dot, Label, Line, Mark, Point, Role, Symbol, between
from fmgui.pictures.shapes.geometry import Form, Storage, coordinates
from fmgui.pictures.shapes.marks import edge_label, outward
from fmgui.pictures.shapes.outline import Edge, Outline, Vertex


class EdgeActivity:
    """The edges that a stage's trace touched, and where they meet the ray from the point."""

    def __init__(self, outlines: Sequence[Outline], result: Result) -> None:
        self._activity = result.activity
        self._outlines = outlines
        self.acted: Counter[Edge] = Counter()
        self.held: set[Edge] = set()
        self._lone: set[Vertex] = set()
        # A box or a text is one part, so touching it says nothing of any one vertex.
        outlines = [
            outline
            for outline in outlines
            if outline.shape.form is not Form.BOX
            and outline.shape.storage not in (Storage.WKT, Storage.INDICES)
        ]
        starting = {edge.start.part: edge for outline in outlines for edge in outline.edges}
        vertices = {vertex.part: vertex for outline in outlines for vertex in outline.vertices}
        for parts, acted in result.touches():
            edges = [starting[part] for part in parts if part in starting]
            edges = [edge for edge in edges if edge.end.part in parts and edge.end.part != edge.start.part]
            if acted:
                self.acted.update(edges)
            self.held.update(edges)
            if acted and not edges:
                self._lone.update(vertices[part] for part in parts if part in vertices)

    def marks(self) -> Iterator[Mark]:
        for outline in self._outlines if self.held else ():
            side = outward(outline)
            for edge in filter(self.held.__contains__, outline.edges):
                ends = [edge.start.at, edge.end.at]
                if edge not in self.acted:
                    yield Line(ends, 6, 0.22, ink=Role.ACTIVE)
                    continue
                yield Line(ends, 3.5, ink=Role.ACTIVE)
                if label := edge_label(edge, side):
                    label.ink, label.bold, label.rank, label.gap = Role.ACTIVE, True, 4, 4
                    yield label
        for vertex in self._lone:
            yield Dot(vertex.at, 7, Symbol.RING, ink=Role.ACTIVE)

    def ray(self, origin: Vertex, bounds: Bounds) -> Iterator[Mark]:
        """It points right, unless every crossing that the stage counted lies to the left."""
        # A step that merely holds an edge has not counted it.
        crossings = {} if self._activity and self._activity.stepping else self._crossings(origin)
        leftward = bool(crossings) and all(x < origin.at[0] for x, _ in crossings)
        end = bounds[0 if leftward else 2], origin.at[1]
        yield Line([origin.at, end], 1.2, dashed=True, arrow=0, name=f"ray from {coordinates(origin.exact)}")
        for at, edges in crossings.items():
            names = listed(f"e{edge.number}" for edge in edges)
            yield Dot(at, 4.5, ink=Role.ACTIVE, name=f"the ray meets {names}")
            if len(edges) > 1:
                yield Dot(at, 7.5, Symbol.RING, ink=Role.ACTIVE)
                yield Label(at, f"×{len(edges)}", (0.4, 1), 8, badge=True, rank=9, ink=Role.ACTIVE)

    def notes(self, origin: Vertex | None) -> list[Note]:
        activity = self._activity
        edges = sorted(self.acted.elements())
        names = listed((f"e{edge.number}" for edge in sorted(self.acted)), 4)
        if activity and activity.stepping:
            at = listed((f"e{edge.number}" for edge in sorted(self.held)), 4)
            return [[Span(f"At edge {at}", Role.ACTIVE, bold=True)]] if at else []
        if not (activity and activity.conditional) or not (
            edges or (origin and self._asked_of_edges(activity))
        ):
            return []
        crossings = self._crossings(origin) if origin else {}
        on_ray = origin is not None and sum(map(len, crossings.values())) == len(edges)
        lead = f"{'Counted' if on_ray else 'Acted on'} {counted(len(edges), 'edge') if edges else 'no edge'}"
        detail = f": {names}" if edges else ""
        if len(crossings) == 1 and on_ray:
            [at_point] = crossings
            corner = next((end for end in (edges[0].start, edges[0].end) if end.at == at_point), None)
            detail = f" at {coordinates(corner.exact)}" if corner else detail
        detail += ", so far" if activity.cut else ""
        return [[Span(lead, Role.ACTIVE, bold=True), Span(detail)]]

    def _asked_of_edges(self, activity: Activity) -> bool:
        """Whether the condition was about edges at all. If not, it says nothing of how many were counted."""
        edges = [edge for outline in self._outlines for edge in outline.edges]
        asked = (with_containers(moment.parts) for moment in activity.moments)
        return not self._lone and any(
            edge.start.part in parts and edge.end.part in parts
            for parts in islice(asked, 3)
            for edge in edges
        )

    def _crossings(self, origin: Vertex) -> dict[Point, list[Edge]]:
        found: dict[Point, list[Edge]] = {}
        y = origin.at[1]
        for edge in sorted(self.acted.elements()):
            a, b = edge.start.at, edge.end.at
            if min(a[1], b[1]) <= y <= max(a[1], b[1]):
                at = a if a[1] == y else b if b[1] == y else between(a, b, (y - a[1]) / (b[1] - a[1]))
                found.setdefault(at, []).append(edge)
        return found
