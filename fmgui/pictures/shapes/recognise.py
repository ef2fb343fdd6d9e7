"""The shapes in a subject's input and in its answers, and how sure we are that they are shapes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from fmgui.model.fixture import Part
from fmgui.model.values import Value
from fmgui.pictures.parts import EXPECTED, SEQUENCES, brief, is_name, is_number, members
from fmgui.pictures.shapes.finder import ShapeFinder
from fmgui.pictures.shapes.geometry import Chain, Form, PlaneShape, Storage, Title, points_of
from fmgui.pictures.shapes.points import MEASURES, coordinate_pairs
from fmgui.pictures.slots import has_word
from fmgui.pictures.subject import Argument, Subject
from fmgui.pictures.usage import EACH

SHAPES, ANSWER_ALONE = "Shapes", "Answer as shapes"
_GEOMETRY = r"gis\b|polygon|geometr|geojson|geospatial|polyline|linestring|coordinates\b|spatial|convex"
_GEOMETRY += r"|geodes|longitude|lat, ?lon|lon, ?lat|segment\b|in the plane"
_SEGMENT_ENDS = {
    ("start", "end"),
    ("a", "b"),
    ("c", "d"),
    ("p1", "p2"),
    ("q1", "q2"),
    ("p3", "p4"),
    ("a1", "a2"),
    ("b1", "b2"),
}
_NO_VERTEX = r"id|[a-z]id|weight|w|cost|length|class|kind|left|right"


def views(subject: Subject) -> dict[str, float]:
    shapes = input_shapes(subject)
    if not shapes:
        # It is offered, but never stands in for an input that was not understood.
        answered = any(shape.form is not Form.POINT for shape in answer_shapes(subject, subject.expected, []))
        return {ANSWER_ALONE: 0.0} if answered else {}
    storages = {shape.storage for shape in shapes}
    hinted, named = subject.mentions(_GEOMETRY), any(shape.named for shape in shapes)
    if storages & {Storage.GEOJSON, Storage.WKT, Storage.INDICES}:
        fit = 0.98
    elif [shape.form for shape in shapes] == [Form.POINT]:
        fit = 0.3  # one dot says no more than its two numbers
    elif any(chain.closed and len(set(chain.points)) > 2 for shape in shapes for chain in shape.chains):
        fit = 0.9 if hinted else 0.7 if named else 0.55
    elif named or (hinted and len(shapes) > 1):
        fit = 0.89 if hinted else 0.7
    else:
        fit = 0.7 if hinted else 0.3
    return {SHAPES: fit}


def input_shapes(subject: Subject) -> list[PlaneShape]:
    finder = ShapeFinder(subject)
    shapes: list[PlaneShape] = []
    for part, value in subject.roots:
        slot = subject.slot(part)
        shapes += finder.find(value, part, slot, Title(slot.name))
    shapes += _separate_numbers(subject, shapes)
    return _with_links(subject, _with_segments(subject, shapes))


def answer_shapes(subject: Subject, answer: Value, given: Sequence[PlaneShape]) -> list[PlaneShape]:
    """Every stage's answer is read as the expected values are. `given` are the input's shapes."""
    linked = any(shape.storage is Storage.INDICES and shape.chains[0].title.member for shape in given)
    if linked and not subject.returns("point|coordinates|centroid|position"):
        return []  # where the input has pairs of indices, so has the answer
    finder = ShapeFinder(subject, {shape.form for shape in given})
    shapes = list(finder.find(answer, EXPECTED, subject.slot(EXPECTED), Title()))
    if subject.returns(MEASURES) and not subject.returns(r"centroid|cent(er|re)|coordinates|x, ?y\]"):
        # Such pairs are a count and an area, say, unless the answer should have points of the input.
        wanted = finder.find(subject.expected, EXPECTED, subject.slot(EXPECTED), Title())
        if set(points_of(given)).isdisjoint(points_of(wanted)):
            return [shape for shape in shapes if shape.named or any(chain.closed for chain in shape.chains)]
    return shapes


def _separate_numbers(subject: Subject, shapes: Sequence[PlaneShape]) -> Iterator[PlaneShape]:
    """Points whose x and y are arguments of their own."""
    numbers = [argument for argument in subject.arguments if is_number(argument.value)]
    whole = {shape.part for shape in shapes}
    for first, second in coordinate_pairs(tuple(argument.name for argument in numbers)):
        x, y = numbers[first], numbers[second]
        swapped = second < first and "lat" in y.name.lower()
        x, y = (y, x) if swapped else (x, y)
        if x.part[:-1] not in whole:
            chain = Chain(
                x.part,
                [(x.value, y.value)],
                Title(f"{x.name}, {y.name}"),
                parts=[x.part],
                numbers=[(x.part, y.part)],
            )
            yield PlaneShape(
                Form.POINT, x.part, (chain,), Storage.NUMBERS, named=True, latitude_first=swapped
            )


def _with_segments(subject: Subject, shapes: list[PlaneShape]) -> list[PlaneShape]:
    """Where the case speaks of a segment, arguments such as `start` and `end` are its ends."""
    points = [shape.chains[0] for shape in shapes[:12] if shape.form is Form.POINT]
    segments = [
        PlaneShape(
            Form.LINE, a.part, (Chain(a.part, a.points + b.points, parts=[a.part, b.part]),), Storage.INDICES
        )
        for a, b in pairwise(points)
        if (a.title.text, b.title.text) in _SEGMENT_ENDS and subject.mentions("segment|edge|chord")
    ]
    return [*shapes, *segments]


def _with_links(subject: Subject, shapes: list[PlaneShape]) -> list[PlaneShape]:
    """Rows that name points of another argument are edges, lines or faces on those points."""
    for holder in subject.arguments if shapes and len(subject.arguments) > 1 else ():
        own = [shape for shape in shapes if shape.part[: len(holder.part)] == holder.part]
        vertices = _vertices_by_key(own)
        for argument in subject.arguments if vertices else ():
            if argument is not holder and (links := _links(subject, argument, holder.part, vertices)):
                loose = [
                    replace(shape, form=Form.POINTS) if shape.form is not Form.POINT else shape
                    for shape in own
                ]
                taken = holder.part, argument.part
                others = [shape for shape in shapes if all(shape.part[: len(part)] != part for part in taken)]
                return [*links, *loose, *others]
    return shapes


def _vertices_by_key(shapes: Sequence[PlaneShape]) -> dict[Value, tuple[Chain, int]]:
    """The points of one list by index, or several points by id."""
    if len(shapes) == 1 and shapes[0].form is not Form.POINT and shapes[0].storage is Storage.POINTS:
        chain = shapes[0].chains[0]
        return {index: (chain, index) for index in range(len(chain.points))} if not chain.title.member else {}
    named = all(shape.form is Form.POINT and shape.chains[0].title.id is not None for shape in shapes)
    return (
        {shape.chains[0].title.id: (shape.chains[0], 0) for shape in shapes if shape.chains[0].points}
        if named
        else {}
    )


def _links(
    subject: Subject, argument: Argument, holder: Part, vertices: Mapping[Value, tuple[Chain, int]]
) -> list[PlaneShape]:
    part, name, rows = argument
    if not (
        isinstance(rows, SEQUENCES) and rows and all(isinstance(row, (*SEQUENCES, dict)) for row in rows)
    ):
        return []
    slot = subject.slot(part).field(EACH)
    titles = subject.field_names(slot.pattern, len(rows[0])) if not isinstance(rows[0], dict) else []
    keys = [key for key, _ in members(rows[0])]
    indexing = [key for key in keys if holder in slot.field(key).use.indexes]
    by_words = subject.takes(r"ind(ex|ices)") and subject.slot(part).is_called(
        r"edges|triangles|faces|links|arcs|rings"
    )
    by_id = next(iter(vertices.values()))[0].title.id is not None
    if not (indexing or holder in slot.field(EACH).use.indexes or by_words or by_id):
        return []
    names = dict(zip(keys, titles or map(str, keys), strict=True))
    skipped = [
        key for key in keys if (key not in indexing if indexing[1:] else has_word(names[key], _NO_VERTEX))
    ]
    links = []
    for index, row in enumerate(rows):
        ends = [field for key, field in members(row) if key not in skipped]
        if len(ends) < 2 or not all(is_name(end) and end in vertices for end in ends):
            return []
        ids = [field for key, field in members(row) if key in skipped and has_word(names[key], "id|[a-z]id")]
        text = " · ".join(brief(field) for key, field in members(row) if key in skipped) or f"{name}[{index}]"
        found = [vertices[end] for end in ends]
        points = [chain.points[position] for chain, position in found]
        parts = [chain.vertex_part(position) for chain, position in found]
        chain = Chain((*part, index), points, Title(text, (*part, index), next(iter(ids), None)), parts=parts)
        filled = len(ends) > 2 and has_word(name, "triangles|faces|rings|polygons|cells")
        links.append(PlaneShape(Form.POLYGON if filled else Form.LINE, chain.part, (chain,), Storage.INDICES))
    return links
