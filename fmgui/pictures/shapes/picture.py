"""The picture of shapes: the input, a stage's work on it, and its answer, and edits to it."""

import math
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import groupby, islice

from fmgui.model.fixture import Call, Part
from fmgui.model.values import Value
from fmgui.pictures.items.chips import answer_label, arguments_in_words
from fmgui.pictures.parts import EXPECTED, listed, replaced, spliced, value_at
from fmgui.pictures.picture import InputEdit, MapProbe, Note, Overlay, Picture, Result, Span
from fmgui.pictures.scene import (
    Bounds,
    Dot,
    Line,
    Mark,
    Point,
    Role,
    Scene,
    Symbol,
    between,
    bounds_of,
    signed_area,
)
from fmgui.pictures.shapes.marks import EdgeActivity, answer_marks, input_marks
from fmgui.pictures.shapes.outline import (
    Outline,
    Vertex,
    coordinates,
    crossings_of,
    frame_for,
    magnitude,
    outlines_of,
    problems_of,
)
from fmgui.pictures.shapes.recognise import (
    Exact,
    Form,
    PlaneShape,
    axes_of,
    drawable,
    input_shapes,
    point_in,
    shapes_in,
)
from fmgui.pictures.shapes.wkt import to_wkt
from fmgui.pictures.subject import Subject

_MEASURES = r"area|length|perimeter|width|count|number of|numerator"
_POSITIONS = r"centroid|cent(er|re)|points?\b|midpoint|intersection|position|location|\[x, ?y\]"
_MOST_CROSSINGS = 50
_LEAST_EXTENT = 1e-9
# The map has at most this many points a side, and fewer where each call carries a long ring.
_MAP_SIDE, _MAP_LEAST_SIDE, _MAP_VERTICES = 33, 12, 300_000


def draw(subject: Subject, view: str) -> Picture:
    return ShapePicture(subject)


def _points(shapes: Sequence[PlaneShape]) -> list[Exact]:
    return [
        point
        for shape in shapes
        for chain in shape.chains
        for point in chain.points
        if point and drawable(point)
    ]


def _expected_shapes(subject: Subject) -> list[PlaneShape]:
    """Two numbers are no point where the case speaks of measures, and of nothing that has a position."""
    shapes = list(shapes_in(subject.expected, EXPECTED, subject))
    bare_pair = [(shape.form, shape.named) for shape in shapes] == [(Form.POINT, False)]
    measures = bare_pair and subject.mentions(_MEASURES) and not subject.mentions(_POSITIONS)
    return [] if measures and input_shapes(subject) else shapes


class ShapePicture(Picture):
    """Shapes on equal axes, with their edges numbered."""

    how_to_edit = "Drag the point or a vertex. Double-click an edge to add a vertex; right-click for more."

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self._shapes = input_shapes(subject)
        wanted = _expected_shapes(subject)
        given = _points(self._shapes)
        self._frame, extent = frame_for(given or _points(wanted))
        self._lattice = Lattice(given, extent)
        self._outlines = outlines_of(self._shapes, self._frame)
        self._wanted = outlines_of(wanted, self._frame)
        self._vertices = {v.part: (outline, v) for outline in self._outlines for v in outline.vertices}
        self._query = self._query_point()
        self.shows_condition = self._query is not None
        self._bounds = self._find_bounds()
        forms = [outline.shape.form for outline in self._outlines if outline.vertices]
        self.has_wkt = bool(self._shapes)
        self.mappable = forms.count(Form.POINT) == 1 and len(forms) > 1
        crossings = list(islice(self._crossing_marks(), _MOST_CROSSINGS))
        self.problems = [
            *problems_of(self._outlines, must_close=subject.mentions("closed|geojson|rings?\\b")),
            *(["Edges cross at each ✕."] if crossings else []),
            *filter(None, [self._frame.describe()]),
        ]
        if self._query:
            self.legend = (
                "◆ the point and its ray    e0, e1: edges    pale band: met the condition, but not counted"
            )
        elif self._wanted:
            self.legend = "dashed, with rings: expected    solid, with dots: the answer"
        elif rings := [ring for ring in self._outlines if ring.shape.form is Form.POLYGON and ring.edges]:
            self.legend = "e0, e1: edges, in the order of the input"
            if len(rings) == 1 and not crossings and (area := signed_area(rings[0].points)):
                self.legend += f"    the ring runs {'anticlockwise' if area > 0 else 'clockwise'}"
        beside = subject.arguments_beside([shape.part for shape in self._shapes])
        self.legend = arguments_in_words(beside) + self.legend
        placed = any(outline.vertices for outline in (*self._outlines, *self._wanted))
        marks = [*input_marks(self._outlines), *crossings]
        whole = self._lattice.whole and not self._frame.power
        message = "" if placed else "No point here can be drawn."
        self.scenes = [Scene(marks, self._bounds, axes=placed, whole=whole, message=message)]

    def _query_point(self) -> Vertex | None:
        """Only one point, some polygon and a verdict for an answer make this point location."""
        lone = [outline for outline in self._outlines if outline.shape.form is Form.POINT]
        verdict = isinstance(self.subject.expected, bool | str) or (
            isinstance(self.subject.expected, int | None)
            and self.subject.mentions(r"inside|interior|winding number|crossing.number|point.in.polygon")
        )
        has_polygon = any(shape.form is Form.POLYGON for shape in self._shapes)
        return (
            lone[0].vertices[0] if verdict and has_polygon and len(lone) == 1 and lone[0].vertices else None
        )

    def _find_bounds(self) -> Bounds:
        left, bottom, right, top = bounds_of(
            p for outline in (*self._outlines, *self._wanted) for p in outline.points
        )
        extent = max(right - left, top - bottom)
        if extent < _LEAST_EXTENT:
            return left - 1, bottom - 1, right + 1, top + 1
        # Room for the ray to be seen leaving the shape.
        return left, bottom, right + extent * 0.14 if self._query else right, top

    def _crossing_marks(self) -> Iterator[Mark]:
        rings = (outline for outline in self._outlines if outline.shape.form is Form.POLYGON)
        for _, group in groupby(rings, lambda ring: ring.shape.part):
            for at, one, other in crossings_of([edge for ring in group for edge in ring.edges]):
                yield Dot(at, 4.5, Symbol.CROSS, ink=Role.WARN, name=f"e{one.number} crosses e{other.number}")

    def overlay(self, result: Result) -> Overlay:
        activity = EdgeActivity(self._outlines, result)
        marks = list(activity.marks())
        notes = activity.notes(self._query)
        if self._query:
            left, bottom, right, top = self._bounds
            marks += activity.ray(self._query, (left - (right - left) / 20, bottom, right, top))
        if result.answered:
            shapes = list(shapes_in(result.answered.value, EXPECTED, self.subject))
            # Two numbers are a point only beside an expected shape.
            if self._wanted or any(shape.form is not Form.POINT for shape in shapes):
                actual = outlines_of(shapes, self._frame)
                marks += answer_marks(actual, result.ink, "the answer", dashed=False)
                notes = [*self._compare(actual), *notes] if result.passed is False else notes
            if not self._wanted or (
                result.passed is False and not any(note[0].ink is Role.BAD for note in notes)
            ):
                marks += answer_label(self.subject, result, self._answer_point(), (0, -1))
        marks += answer_marks(self._wanted, Role.TEXT, "expected", dashed=True)
        return Overlay({0: marks}, notes)

    def point_of(self, value: Value) -> Point | None:
        return self._frame.point(point_in(value))

    def _answer_point(self) -> Point:
        """Where an answer that is no shape goes: at the point that was asked about, or in the middle."""
        return self._query.at if self._query else between(self._bounds[:2], self._bounds[2:])

    def _compare(self, actual: Sequence[Outline]) -> Iterator[Note]:
        got, wanted = (
            dict.fromkeys(vertex.exact for outline in outlines for vertex in outline.vertices)
            for outlines in (actual, self._wanted)
        )
        for lead, these, those in (("Missing: ", wanted, got), ("Extra: ", got, wanted)):
            if odd := [coordinates(point) for point in these if point not in those]:
                yield [Span(lead, Role.BAD, bold=True), Span(listed(odd, 2))]

    def _snapped(self, at: Point) -> Exact:
        return self._lattice.snap(*self._frame.value(at))

    def _with_vertex_at(self, vertex: Vertex, to: Exact) -> Call:
        call = self.subject.call
        for twin in _twins(self._vertices[vertex.part][0], vertex.part):
            call = replaced(call, twin, _with_coordinates(value_at(call, twin), to))
        return call

    def dragged(self, mark: Mark, to: Point, onto: Mark | None) -> Call | None:
        return self._with_vertex_at(self._vertices[mark.part][1], self._snapped(to)) if mark.part else None

    def nudged(self, mark: Mark, right: int, up: int) -> Call | None:
        if mark.part not in self._vertices:
            return None
        _, vertex = self._vertices[mark.part]
        x, y = map(Fraction, vertex.exact)
        snapped = self._lattice.snap(x + right * self._lattice.step, y + up * self._lattice.step)
        return self._with_vertex_at(
            vertex, (snapped[0] if right else vertex.exact[0], snapped[1] if up else vertex.exact[1])
        )

    def retyped(self, part: Part, value: Value) -> Call:
        call = self.subject.call
        for twin in _twins(self._vertices[part][0], part) if part in self._vertices else [part]:
            call = replaced(call, twin, value)
        return call

    def edits(self, mark: Mark | None, at: Point) -> list[InputEdit]:
        call, here = self.subject.call, self._snapped(at)
        edits = []
        if mark and mark.part in self._vertices:
            outline, vertex = self._vertices[mark.part]
            if outline.shape.form in (Form.POINT, Form.BOX):
                return []
            if isinstance(mark, Line):
                edits.append(InputEdit("Add a vertex here", _inserted(call, vertex.part, here)))
            elif len(outline.chain.points) > (2 if outline.chain.closed else 1):
                return [InputEdit("Remove this vertex", _removed(call, outline, vertex.part), removes=True)]
        if self._query:
            edits.append(
                InputEdit(f"Move the point to {coordinates(here)}", self._with_vertex_at(self._query, here))
            )
        return edits

    def probes(self) -> Iterator[MapProbe]:
        corners = _points([shape for shape in self._shapes if shape.form is not Form.POINT])
        [lone] = (vertex for outline, vertex in self._vertices.values() if outline.shape.form is Form.POINT)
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


class Lattice:
    """The coordinates that a dragged point may take: integers where the data is integer."""

    def __init__(self, points: Sequence[Exact], extent: Fraction) -> None:
        types = {type(number) for point in points for number in point}
        self._type = next((kind for kind in (float, Decimal, Fraction) if kind in types), int)
        self.whole = self._type is int
        self.step = Fraction(1) if self.whole else Fraction(10) ** (magnitude(extent) - 2)

    def snap(self, x: Value, y: Value) -> Exact:
        return self._snap(x), self._snap(y)

    def _snap(self, number: Value) -> Value:
        snapped = round(Fraction(number) / self.step) * self.step
        if self._type is Decimal:
            return Decimal(snapped.numerator) / snapped.denominator
        return round(snapped) if abs(snapped) > sys.float_info.max else self._type(snapped)

    def spread(self, taken: Sequence[Value], most: int) -> list[Value]:
        """At most `most` values around `taken`, always with (a fair sample of) `taken` itself."""
        levels = sorted(set(taken))
        low, high = Fraction(levels[0]), Fraction(levels[-1])
        if self.whole and high - low + 5 <= most:
            return list(range(int(low) - 2, int(high) + 3))
        kept = levels[:: math.ceil(len(levels) / (most // 2))]
        count = most - len(kept)
        stride = (high - low or 1) / Fraction(count - 3)
        return sorted({*kept, *(self._snap(low + stride * index) for index in range(-1, count - 1))})


def _with_coordinates(point: Value, to: Exact) -> Value:
    """`point` moved, keeping its type and anything else that it holds."""
    if isinstance(point, dict):
        return {**point, **dict(zip(axes_of(point), to, strict=True))}
    return type(point)([*to, *point[2:]])


def _twins(outline: Outline, part: Part) -> list[Part]:
    """The parts that must change together for a closed ring to stay closed."""
    chain = outline.chain
    ends: list[Part] = [(*chain.part, 0), (*chain.part, len(chain.points) - 1)]
    return ends if chain.closed and part in ends else [part]


def _inserted(call: Call, after: Part, at: Exact) -> Call:
    index = after[-1]
    assert isinstance(index, int)
    return spliced(call, after[:-1], index + 1, index + 1, _with_coordinates(value_at(call, after), at))


def _removed(call: Call, outline: Outline, part: Part) -> Call:
    chain, index = outline.chain, part[-1]
    assert isinstance(index, int)
    last = len(chain.points) - 1
    if chain.closed and index in (0, last):
        call = replaced(call, (*chain.part, last), value_at(call, (*chain.part, 1)))
        index = 0
    return spliced(call, chain.part, index, index + 1)
