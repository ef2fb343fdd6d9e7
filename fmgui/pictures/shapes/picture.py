"""The picture of shapes: the input, a stage's work on it, and its answer, and edits to it."""

import math
from collections.abc import Iterator
from fractions import Fraction

from fmgui.model.fixture import Call, Part
from fmgui.model.values import Value, is_stated
from fmgui.pictures.items.chips import answer_label, arguments_in_words
from fmgui.pictures.parts import SEQUENCES, brief, is_real, replaced
from fmgui.pictures.picture import InputEdit, MapProbe, Overlay, Picture, Result
from fmgui.pictures.scene import Bounds, Dot, Label, Line, Mark, Point, Role, Scene, Symbol, bounds_of
from fmgui.pictures.shapes.activity import EdgeActivity
from fmgui.pictures.shapes.answer import ShapeAnswer, ShapeClaims
from fmgui.pictures.shapes.contacts import Contacts
from fmgui.pictures.shapes.edits import Lattice, inserted, moved, removed, twins
from fmgui.pictures.shapes.frame import frame_for, spans_antimeridian
from fmgui.pictures.shapes.geometry import Exact, Form, Storage, coordinates, points_of
from fmgui.pictures.shapes.marks import input_marks
from fmgui.pictures.shapes.outline import Vertex, outlines_of, problems_of
from fmgui.pictures.shapes.points import point_in
from fmgui.pictures.shapes.recognise import answer_shapes, input_shapes
from fmgui.pictures.shapes.wkt import to_wkt
from fmgui.pictures.slots import has_word
from fmgui.pictures.subject import Subject

_LEAST_EXTENT = 1e-9
_DISTANCES = r"tol|tolerance|eps|epsilon|radius|dist|distance"
_MOST_CIRCLES, _CIRCLE_STEPS = 3, 72
# The map has at most this many points a side, and fewer where each call carries a long ring.
_MAP_SIDE, _MAP_LEAST_SIDE, _MAP_VERTICES = 33, 12, 300_000


def draw(subject: Subject, view: str) -> Picture:
    return ShapePicture(subject)


class ShapePicture(Picture):
    """Shapes on equal axes."""

    how_to_edit = "Drag the point or a vertex. Double-click an edge to add a vertex; right-click for more."

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self._shapes = shapes = input_shapes(subject)
        wanted = answer_shapes(subject, subject.expected, shapes)
        self._frame, extent = frame_for(shapes if points_of(shapes) else wanted, subject)
        self._lattice = Lattice(points_of(shapes), extent)
        self._outlines = outlines = outlines_of(shapes, self._frame)
        self._wanted = outlines_of(wanted, self._frame)
        self._vertices = {
            vertex.part: (outline, vertex)
            for outline in outlines
            if outline.shape.form is not Form.BOX
            and outline.shape.storage not in (Storage.WKT, Storage.INDICES)
            for vertex in outline.vertices
        }
        self._given = set(points_of(shapes))
        self._has_links = any(
            shape.storage is Storage.INDICES and shape.chains[0].title.member for shape in shapes
        )
        self._query = self._query_point()
        self._bounds = left, bottom, right, top = self._find_bounds()
        self._claims = None if self._wanted or self._query else ShapeClaims(subject, outlines)
        forms = [outline.shape.form for outline in outlines if outline.vertices]
        lone = [outline for outline, _ in self._vertices.values() if outline.shape.form is Form.POINT]
        self.has_wkt = bool(shapes)
        self.shows_condition = self._query is not None
        self.mappable = (
            len(lone) == forms.count(Form.POINT) == 1 and len(forms) > 1 and self._frame.seam is None
        )
        contacts = Contacts(outlines, max(right - left, top - bottom))
        self.problems = list(self._problems(crosses=bool(contacts.crossings)))
        self._beside = subject.arguments_beside([*(shape.part for shape in shapes), *self._number_parts()])
        self.legend = arguments_in_words(self._beside) + "    ".join([*self._keys(), *contacts.keys])
        placed = any(outline.vertices for outline in (*outlines, *self._wanted))
        marks = [
            *input_marks(outlines, numbers_edges=self._query is not None),
            *contacts.marks,
            *self._picked_vertices(),
        ]
        self.scenes = [
            Scene(
                marks,
                self._bounds,
                axes=placed,
                whole=self._lattice.whole and not self._frame.power,
                longitudes=self._frame.seam is not None,
                message="" if placed else "No point here can be drawn.",
                margin=14 if self._query else 20,
            )
        ]

    def _number_parts(self) -> list[Part]:
        return [
            part
            for shape in self._shapes
            for chain in shape.chains
            for pair in chain.numbers
            for part in pair
        ]

    def _problems(self, *, crosses: bool) -> Iterator[str]:
        declared = any(shape.storage in (Storage.GEOJSON, Storage.WKT) for shape in self._shapes)
        may_be_open = self.subject.mentions(r"(not|un)\W*closed|not repeat|implicit|optional|open\b")
        must_close = declared or (self.subject.mentions("closed|geojson") and not may_be_open)
        yield from problems_of(self._outlines, must_close=must_close)
        if crosses:
            yield "Edges cross at each ✕."
        if self._frame.seam is None and spans_antimeridian(self._shapes, self._frame, self.subject):
            yield "An edge spans over 180° of longitude. It is drawn straight, not across the antimeridian."
        yield from filter(None, [self._frame.describe()])

    def _keys(self) -> Iterator[str]:
        if self._query:
            yield "◆ the point and its ray    e0, e1: edges"
        if not self._shapes:
            yield "only the answer is drawn"
        if any(edge.implied for outline in self._outlines for edge in outline.edges[-1:]):
            yield "dashed edge: from the last vertex back to the first"
        if self._frame.latitude_first:
            yield "points are (lat, lon), with longitude across"
        if self._frame.seam is not None:
            yield "drawn across the antimeridian, 180°"

    def _query_point(self) -> Vertex | None:
        """Only one point, some polygon and a verdict for an answer make this point location."""
        lone = [outline for outline in self._outlines if outline.shape.form is Form.POINT]
        subject = self.subject
        locates = subject.mentions(r"inside|interior|winding|crossing.number|point.in.|contain|\bray\b")
        verdict = (isinstance(subject.expected, bool | str) and (locates or not subject.usage)) or (
            isinstance(subject.expected, int | None) and locates and not subject.returns("distance|index")
        )
        has_polygon = any(shape.form is Form.POLYGON or shape.left_open for shape in self._shapes)
        return (
            lone[0].vertices[0] if verdict and has_polygon and len(lone) == 1 and lone[0].vertices else None
        )

    def _find_bounds(self) -> Bounds:
        outlines = (*self._outlines, *self._wanted)
        left, bottom, right, top = bounds_of(point for outline in outlines for point in outline.points)
        extent = max(right - left, top - bottom)
        if extent < _LEAST_EXTENT:
            return left - 1, bottom - 1, right + 1, top + 1
        # Room for the ray to be seen leaving the shape.
        return left, bottom, right + extent * 0.14 if self._query else right, top

    def _picked_vertices(self) -> Iterator[Mark]:
        """The vertices that another argument lists by index, where there is one line or ring."""
        if len(self._outlines) != 1 or not self.subject.takes("ind(ex|ices)"):
            return
        vertices = {vertex.position: vertex for vertex in self._outlines[0].vertices}
        for part, name, indices in self._beside:
            if isinstance(indices, SEQUENCES) and all(
                type(index) is int and index in vertices for index in indices
            ):
                for at in (vertices[index].at for index in indices):
                    yield Dot(at, 6.5, Symbol.RING, name=f"listed in {name}")
                    yield Label(at, name, (0, -1), 9, size=9, bold=True, rank=4, part=part)

    def overlay(self, result: Result) -> Overlay:
        activity = EdgeActivity(self._outlines, result)
        marks, notes = list(activity.marks()), activity.notes(self._query)
        legend = (
            "pale band: met the condition, but not counted"
            if activity.held - set(activity.acted) and not result.stepping
            else ""
        )
        centres = [
            outline.points[0]
            for outline in self._outlines
            if outline.shape.form is Form.POINT and outline.vertices
        ]
        if self._query:
            left, bottom, right, top = self._bounds
            marks += activity.ray(self._query, (left - (right - left) / 20, bottom, right, top))
            marks += answer_label(result, self._query.at, (0, -1))
        if self._claims:
            marks += self._claims.marks(result)
        shapes = answer_shapes(self.subject, result.answered.value, self._shapes) if result.answered else []
        # Two numbers are a point only beside an expected shape.
        if self._wanted or any(shape.form is not Form.POINT for shape in shapes):
            actual = outlines_of(shapes, self._frame)
            compared = not result.answered or (result.passed is False and is_stated(self.subject.expected))
            answer = ShapeAnswer(actual, self._wanted if compared else actual, self.subject.comparison)
            marks += answer.marks(Role.GOOD if result.passed else Role.TEXT)
            notes = [*answer.notes(), *notes] if result.answered else notes
            legend += "    heavy: the answer" + (
                "    red: not expected    dashed green: lacking" if compared else ""
            )
            centres = [vertex.at for vertex in (*answer.extra, *answer.missing)] or centres
        circles = list(self._circles(centres))
        room = bounds_of(point for circle in circles if isinstance(circle, Line) for point in circle.points)
        return Overlay({0: [*circles, *marks]}, notes, {0: room} if circles else {}, legend)

    def _circles(self, centres: list[Point]) -> Iterator[Mark]:
        """A distance that is an argument, such as a tolerance, around the points in question."""
        distances = [
            argument
            for argument in self._beside
            if is_real(argument.value) and has_word(argument.name, _DISTANCES)
        ]
        in_other_units = self.subject.mentions(
            r"area|squared|angle|degree|lat|lon|metre|meter|manhattan|chebyshev"
        )
        left, bottom, right, top = self._bounds
        if len(distances) != 1 or len(centres) > _MOST_CIRCLES or in_other_units or self._frame.power:
            return
        _, name, radius = distances[0]
        for x, y in centres if 0 < radius <= max(right - left, top - bottom) else ():
            angles = (math.tau * step / _CIRCLE_STEPS for step in range(_CIRCLE_STEPS + 1))
            circle = [
                (x + float(radius) * math.cos(angle), y + float(radius) * math.sin(angle)) for angle in angles
            ]
            text = f"{name} = {brief(radius)}"
            yield Line(circle, 1, dashed=True, ink=Role.MUTED, name=text)
            yield Label(circle[_CIRCLE_STEPS * 3 // 8], text, (-1, 1), 3, size=9, rank=4, ink=Role.MUTED)

    def point_of(self, value: Value) -> Point | None:
        point = point_in(value)
        if self._has_links and point and set(map(type, point)) == {int} and point not in self._given:
            return None  # likelier a pair of indices
        return self._frame.point(point)

    def close_up(self, at: Point) -> Bounds | None:
        points = {point for outline in (*self._outlines, *self._wanted) for point in outline.points}
        if len(points) < 2:
            return None
        x, y = nearest = min(points, key=lambda point: math.dist(point, at))
        reach = 2 * min(math.dist(nearest, point) for point in points - {nearest})
        left, bottom, right, top = self._bounds
        reach = min(reach, max(right - left, top - bottom) / 8)
        return x - reach, y - reach, x + reach, y + reach

    def _snapped(self, at: Point) -> Exact:
        return self._lattice.snap(*self._frame.value(at))

    def _with_vertex_at(self, part: Part, to: Exact) -> Call:
        outline, vertex = self._vertices[part]
        return moved(self.subject.call, outline.chain, vertex.position, to)

    def dragged(self, mark: Mark, to: Point, onto: Mark | None) -> Call | None:
        return self._with_vertex_at(mark.part, self._snapped(to)) if mark.part in self._vertices else None

    def nudged(self, mark: Mark, right: int, up: int) -> Call | None:
        if mark.part not in self._vertices:
            return None
        point = self._vertices[mark.part][1].exact
        steps = (up, right) if self._frame.latitude_first else (right, up)
        x, y = self._lattice.snap(
            *(Fraction(point[axis]) + steps[axis] * self._lattice.step for axis in (0, 1))
        )
        return self._with_vertex_at(mark.part, (x if steps[0] else point[0], y if steps[1] else point[1]))

    def retyped(self, part: Part, value: Value) -> Call:
        if part not in self._vertices:
            return super().retyped(part, value)
        call, (outline, vertex) = self.subject.call, self._vertices[part]
        for twin in twins(outline.chain, vertex.position):
            call = replaced(call, outline.chain.vertex_part(twin), value)
        return call

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        call, here = self.subject.call, self._snapped(at)
        edits = []
        if mark and mark.part in self._vertices:
            outline, vertex = self._vertices[mark.part]
            chain = outline.chain
            if chain.parts:
                return []
            if isinstance(mark, Line):
                edits.append(InputEdit("Add a vertex here", inserted(call, chain, vertex.position, here)))
            elif len(chain.points) > (2 if chain.closed else 1):
                return [InputEdit("Remove this vertex", removed(call, chain, vertex.position), removes=True)]
        if self._query and self._query.part in self._vertices:
            edits.append(
                InputEdit(
                    f"Move the point to {coordinates(here)}", self._with_vertex_at(self._query.part, here)
                )
            )
        return edits

    def probes(self) -> Iterator[MapProbe]:
        corners = points_of([shape for shape in self._shapes if shape.form is not Form.POINT])
        [lone] = (part for part, (outline, _) in self._vertices.items() if outline.shape.form is Form.POINT)
        side = max(_MAP_LEAST_SIDE, min(_MAP_SIDE, math.isqrt(_MAP_VERTICES // len(corners))))
        xs, ys = (self._lattice.spread(axis, side) for axis in zip(*corners, strict=True))
        lattice = ((x, y) for y in ys for x in xs)
        return (
            MapProbe(at, coordinates(point), self._with_vertex_at(lone, point))
            for point in lattice
            if (at := self._frame.point(point))
        )

    def wkt(self) -> str:
        return to_wkt(self._shapes, self.subject.call)
