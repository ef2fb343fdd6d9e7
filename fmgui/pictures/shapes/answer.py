"""An answer on a picture of shapes: a shape itself, or a statement about the input's shapes or vertices."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from fmgui.model.fixture import Comparison, Part
from fmgui.pictures.items.answers import INDEX, Agreement, AnswerForm, Item, find_readings, judge
from fmgui.pictures.items.picture import claim_badge, claim_ink
from fmgui.pictures.parts import listed
from fmgui.pictures.picture import Note, Result, Span
from fmgui.pictures.scene import Area, Dot, Label, Line, Mark, Role, Symbol
from fmgui.pictures.shapes.geometry import Exact, Form, PlaneShape, coordinates
from fmgui.pictures.shapes.marks import FILLED, arrow_marks, title_place
from fmgui.pictures.shapes.outline import Edge, Outline, Vertex
from fmgui.pictures.shapes.recognise import input_shapes
from fmgui.pictures.subject import Subject

_MOST_MATCHED = 100  # vertices that are each compared with all the others, within the case's tolerance
_MOST_ITEMS = 300
_MOST_ARROWS = 60


class ShapeAnswer:
    """A shape beside the expected one. Only what differs is red, and what it lacks is dashed."""

    def __init__(self, actual: Sequence[Outline], wanted: Sequence[Outline], comparison: Comparison) -> None:
        self._actual, self._wanted = actual, wanted
        got, right = (
            {vertex.exact: vertex for outline in side for vertex in outline.vertices}
            for side in (actual, wanted)
        )
        self._same: dict[Exact, Exact] = {}
        if max(len(got), len(right)) <= _MOST_MATCHED:
            self._same = {a: b for a in got.keys() - right.keys() for b in right if comparison.matches(a, b)}
        self.extra = [vertex for point, vertex in got.items() if self._key(vertex) not in right]
        found = set(map(self._key, got.values()))
        self.missing = [vertex for point, vertex in right.items() if point not in found]

    def _key(self, vertex: Vertex) -> Exact:
        return self._same.get(vertex.exact, vertex.exact)

    def _ends(self, edge: Edge) -> tuple[Exact, Exact]:
        return self._key(edge.start), self._key(edge.end)

    def _edges(self, outlines: Sequence[Outline]) -> set[tuple[Exact, Exact]]:
        return {self._ends(edge) for outline in outlines for edge in outline.edges}

    def marks(self, ink: Role) -> Iterator[Mark]:
        """`ink` is for all that is as expected."""
        got, right = self._edges(self._actual), self._edges(self._wanted)
        extra = {vertex.exact for vertex in self.extra}
        for _, group in groupby(self._actual, lambda outline: id(outline.shape)):
            rings = list(group)
            if rings[0].shape.form in FILLED:
                yield Area(
                    [ring.points for ring in rings],
                    0.13,
                    ink=ink,
                    name="the answer",
                    part=rings[0].shape.part,
                )
        for edge in (edge for outline in self._wanted for edge in outline.edges):
            if got.isdisjoint([ends := self._ends(edge), ends[::-1]]):
                yield Line([edge.start.at, edge.end.at], 2, dashed=True, ink=Role.GOOD, name="expected")
        for outline in self._actual:
            directed = outline.shape.form is not Form.BOX and len(outline.edges) <= _MOST_ARROWS
            for edge in outline.edges:
                ends = self._ends(edge)
                own = Role.BAD if right.isdisjoint([ends, ends[::-1]]) else ink
                yield Line(
                    [edge.start.at, edge.end.at], 2.4, ink=own, name="the answer", part=edge.start.part
                )
                if directed:
                    yield from arrow_marks([edge], ink if ends in right else Role.BAD)
            room = (
                max((math.dist(edge.start.at, edge.end.at) for edge in outline.edges), default=0) or math.inf
            )
            for vertex in outline.vertices:
                wrong, name = vertex.exact in extra, f"the answer: {coordinates(vertex.exact, 40)}"
                radius = 4.5 if wrong or not outline.edges else 3.2
                yield Dot(
                    vertex.at, radius, room=room, ink=Role.BAD if wrong else ink, name=name, part=vertex.part
                )
        for vertex in self.missing:
            yield Dot(
                vertex.at, 6, Symbol.RING, ink=Role.GOOD, name=f"expected: {coordinates(vertex.exact, 40)}"
            )
        for vertices, sign, own in ((self.extra, "✗", Role.BAD), (self.missing, "expected", Role.GOOD)):
            for vertex in vertices if len(vertices) <= 3 else ():
                yield Label(
                    vertex.at, f"{sign} {coordinates(vertex.exact)}", (0.5, 1), 8, bold=True, rank=7, ink=own
                )

    def notes(self) -> Iterator[Note]:
        if len(self.extra) == len(self.missing) == 1:
            got, right = (coordinates(vertex.exact) for vertex in (*self.extra, *self.missing))
            yield [Span(got, Role.BAD, bold=True), Span(f" in place of {right}")]
            return
        for lead, vertices in (("Missing: ", self.missing), ("Extra: ", self.extra)):
            if vertices:
                yield [
                    Span(lead, Role.BAD, bold=True),
                    Span(listed((coordinates(vertex.exact) for vertex in vertices), 2)),
                ]
        if not (self.missing or self.extra) and (difference := self._other_difference()):
            yield [Span("The same points, ", Role.BAD, bold=True), Span(difference)]

    def _other_difference(self) -> str:
        got, right = (
            [self._key(vertex) for outline in side for vertex in outline.vertices]
            for side in (self._actual, self._wanted)
        )
        ours, theirs = self._edges(self._actual), self._edges(self._wanted)
        if got == right:
            return ""
        rotated = bool(ours) and ours == theirs and len(got) == len(right)
        if not rotated and (uneven := Counter(got) - Counter(right) or Counter(right) - Counter(got)):
            point = next(iter(uneven))
            return f"but {coordinates(point)} is there {got.count(point)}×, not {right.count(point)}×"
        if rotated:
            return (
                f"starting at {coordinates(got[0])}, not {coordinates(right[0])}"
                if got[0] != right[0]
                else "in another order"
            )
        return (
            "in the opposite direction"
            if ours and {ends[::-1] for ends in ours} == theirs
            else "in another order"
        )


class ShapeClaims:
    """Answers that name shapes or vertices by index or id, or that have a value for each shape."""

    def __init__(self, subject: Subject, outlines: Sequence[Outline]) -> None:
        self._subject, self._outlines = subject, outlines
        self._groups = _groups(list({id(outline.shape): outline.shape for outline in outlines}.values()))
        examples: dict[int, dict[Part, list[Item]]] = {id(subject): self._groups}

        def items_in(holder: Part) -> Callable[[Subject], Sequence[Item]]:
            def items_of(example: Subject) -> Sequence[Item]:
                if id(example) not in examples:
                    examples[id(example)] = _groups(input_shapes(example))
                return examples[id(example)].get(holder, [])

            return items_of

        found = [
            (holder, reading)
            for holder, items in list(self._groups.items())[:3]
            if len(items) <= _MOST_ITEMS and isinstance(subject.expected, list | tuple | dict | set)
            for reading in find_readings(subject, items_in(holder))
            if all(isinstance(key, str) for key in reading.component)
            # Numbers that are merely as many as the vertices may be anything.
            if reading.form is not AnswerForm.BY_POSITION or subject.returns(r"each|every|per\b")
        ]
        # "The shell of each hole" is about the holes, though its numbers are indices of shells.
        found.sort(key=lambda entry: entry[1].form is not AnswerForm.BY_POSITION)
        self._readings = [reading for holder, reading in found if holder == found[0][0]]
        self._holder = found[0][0] if found else ()
        if (
            not self._readings
            or len({holder for holder, reading in found if reading.form is found[0][1].form}) > 1
        ):
            self._readings = []  # it could be about either of two lists

    def marks(self, result: Result) -> Iterator[Mark]:
        items = self._groups.get(self._holder, [])
        owners: dict[Part | None, Outline] = {
            outline.chain.title.member: outline for outline in reversed(self._outlines)
        }
        vertices = (
            {vertex.part: vertex for outline in self._outlines for vertex in outline.vertices}
            if items
            else {}
        )
        for reading in self._readings:
            for index, claim in judge(reading, items, result, self._subject).claims.items():
                part, ink = items[index].part, claim_ink(claim, result)
                if (outline := owners.get(part)) and outline.vertices:
                    at = title_place(outline, self._outlines)[0]
                    if outline.edges and (reading.picks or claim.status is not Agreement.RIGHT):
                        points = [outline.edges[0].start.at, *(edge.end.at for edge in outline.edges)]
                        yield Line(points, 3, dashed=claim.status is Agreement.MISSING, ink=ink)
                elif part in vertices:
                    at = vertices[part].at
                    yield Dot(at, 7, Symbol.RING, ink=ink)
                else:
                    continue
                if text := claim_badge(reading, claim):
                    rank = 6 if claim.status is Agreement.RIGHT else 10
                    yield Label(
                        at,
                        text,
                        (0, -1),
                        6,
                        size=9,
                        badge=True,
                        rank=rank,
                        ink=ink,
                        name=text,
                        part=claim.part,
                    )


def _groups(shapes: Sequence[PlaneShape]) -> dict[Part, list[Item]]:
    """The members of each collection of shapes, by its part. Loose points, or a lone run, are one too."""
    groups: dict[Part, dict[Part, Item]] = defaultdict(dict)
    chains = [(shape.form, chain) for shape in shapes for chain in shape.chains]
    for _, chain in chains:
        if member := chain.title.member:
            names = {} if chain.title.id is None else {"id": chain.title.id}
            names |= {INDEX: member[-1]} if isinstance(member[-1], int) else {}
            groups[member[:-1]].setdefault(member, Item(member, chain.title.text, names))
    alone = not groups
    for form, chain in chains:
        wanted = form is Form.POINTS or (alone and form is not Form.POINT)
        for index in range(len(chain.points[: _MOST_ITEMS + 1])) if wanted else ():
            part = chain.vertex_part(index)
            groups[chain.part][part] = Item(part, f"vertex {index}", {INDEX: index})
    return {holder: list(items.values()) for holder, items in groups.items()}
