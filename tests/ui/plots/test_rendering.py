from dataclasses import replace
from decimal import Decimal
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from fmgui.compare.grid import Row
from fmgui.model.case import Stage
from fmgui.model.run import Check, Outcome
from fmgui.pictures import views_of
from fmgui.pictures.picture import Picture, Span
from fmgui.pictures.scene import Label, Scene, Text
from fmgui.ui.plots.compose import compose
from fmgui.ui.plots.export import FigurePage
from fmgui.ui.plots.figure import Drawing, FixtureView, draw_input
from fmgui.ui.plots.labels import place_labels
from fmgui.ui.plots.layer import Layer, Viewport, mark_at
from fmgui.ui.plots.layout import arrange, fitted_bounds
from fmgui.ui.plots.renderer import Renderer
from fmgui.ui.plots.style import line_width, wrap
from fmgui.ui.theme import DARK, LIGHT
from tests.pictures.oddities import GRAPH, ODDITIES, POLYGON, VOTING, arcs, located, subject
from tests.support import make_case

OUTER = [[0, 0], [12, 0], [12, 12], [0, 12], [0, 0]]
HOLE = [[3, 3], [9, 3], [9, 9], [3, 9], [3, 3]]


def row_of(it, actual=None, label="one"):
    check = Check(label, 1, it.call, it.expected, actual, Outcome.FAILED)
    return Row((label,), label, it.call, it.expected, "", (1,), {Stage.BROKEN: check})


def drawing_of(it):
    return Drawing.of(views_of(it)[0], it)


def fitted(drawing, side=200):
    figure = compose(FixtureView(make_case(), row_of(drawing.picture.subject)), drawing)
    return Viewport(side, side, fitted_bounds(figure.input_panes(0)[0], QRectF(0, 0, side, side)))


def page_of(case, row):
    fixture = FixtureView(case, row)
    return FigurePage(compose(fixture, draw_input(fixture)[1]))


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()].astype(int)


@pytest.mark.parametrize("colours", [LIGHT, DARK])
@pytest.mark.parametrize("hole", [HOLE, HOLE[::-1]])
def test_a_hole_is_empty_in_either_winding(hole, colours):
    drawing = drawing_of(located([1, 1], OUTER, hole))
    view = fitted(drawing)
    image = QImage(200, 200, QImage.Format.Format_RGB32)
    image.fill(QColor(colours.base))
    with QPainter(image) as painter:
        Renderer(painter, view, colours).backdrop(drawing.layers[0])
    inside, land = (image.pixelColor(view.to_pixel(at).toPoint()).name() for at in ((6.5, 6.5), (1.5, 6.5)))
    assert inside == colours.base != land


def test_the_pointer_finds_the_smallest_thing_under_it():
    drawing = drawing_of(located([1, 6], OUTER, HOLE))
    view = fitted(drawing)
    found = [
        mark_at(drawing.layers, view.to_pixel(at) + QPointF(1, 1), view)
        for at in ((3, 3), (6, 0), (10.5, 6), (6, 6))
    ]
    assert [mark and mark.name.splitlines()[0] for mark in found] == [
        "vertex (3, 3)",
        "edge e0: (0, 0) → (12, 0)",
        "polygon with 1 hole",
        None,
    ]


def test_labels_thin_out_and_never_overlap():
    side = 14
    across = [(node, node + 1) for node in range(side * side) if (node + 1) % side]
    drawing = drawing_of(
        arcs(range(side * side), [*across, *((n, n + side) for n in range(side * side - side))])
    )
    [layer], small = drawing.layers, fitted(drawing)
    centre = np.array(small.to_scene(small.rect.center()))
    counts = []
    for zoom in (1, 2, 4):
        reach = 450 / (small.scale * zoom)
        view = Viewport(900, 900, (*(centre - reach), *(centre + reach)))
        placed = place_labels(layer.labels_in(view), (), layer.segments_in(view), view.rect)
        assert not any(one.intersects(other) for (_, one), (_, other) in combinations(placed, 2))
        counts.append(len(placed))
    assert counts[0] == 0 < counts[1] < counts[2]


def test_an_answer_badge_is_shown_beside_an_equal_label_and_at_the_edge():
    given = Label((0, 0), "1", (0, -1), 12, rank=9)
    right, wrong = (Label((0, 0), text, (1, 1), 10, badge=True, rank=8) for text in ("1", "✗ 0, not 1"))
    room = QRectF(0, 0, 200, 100)
    placed = dict(
        place_labels([(given, 30, 50), (right, 30, 50), (wrong, 188, 50)], (), np.zeros((0, 4)), room)
    )
    assert placed.keys() == {given, right, wrong}
    assert room.contains(placed[wrong]) and placed[wrong].left() < 188 < placed[wrong].right()


def test_notes_wrap_within_their_width_and_say_when_they_are_cut():
    lines = wrap([[Span("x" * 60), Span(" some more words" * 9, bold=True)]], 120, 5)
    assert len(lines) == 5
    assert max(map(line_width, lines)) < 126
    assert lines[-1][-1].text.endswith("…")


@pytest.mark.parametrize("name", ODDITIES)
def test_odd_input_paints(name):
    it = ODDITIES[name].subject
    page = FigurePage(compose(FixtureView(make_case(), row_of(it)), drawing_of(it)))
    body = pixels(page.image())[140:-120, 10:590]
    assert (body < 200).sum() > 100


def test_the_svg_shows_what_the_png_shows():
    case, row = make_case(category="GIS polygons"), row_of(located([1, 6], OUTER, HOLE), "exterior")
    png = QImage.fromData(page_of(case, row).png())
    drawn = QImage(png.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(page_of(case, row).svg().encode()).render(painter, QRectF(drawn.rect()))
    assert (abs(pixels(png) - pixels(drawn)) > 60).mean() < 0.01


def test_case_text_stays_text_in_an_svg():
    text = "<script>a</script> & \x01"
    row = row_of(subject([text], expected=text), "]]>", label=text)
    root = ElementTree.fromstring(page_of(make_case(id="<b>"), row).svg())
    assert not [node for node in root.iter() if node.tag.endswith(("script", "}b"))]
    assert "<b> · <script>a</script> &" in "".join(root.itertext())


numbers = st.integers(-3, 6) | st.sampled_from([10**400, Decimal("NaN"), Decimal("1e999999"), 2**53 + 1])
numbers |= st.floats() | st.fractions(max_denominator=5)
leaves = st.integers(0, 4) | numbers | st.sampled_from([None, True, "a", "b", "", "a>b", "Point", "Polygon"])
keys = st.sampled_from(["x", "y", "a", "b", "type", "coordinates", "from", "to", "id", 0, 1, ("a", "b")])
rows = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.lists(leaves, min_size=width, max_size=width), max_size=5)
)
values = st.recursive(
    leaves | rows | st.lists(st.tuples(numbers, numbers), max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=150)
@given(values, values, values, st.sampled_from(["", POLYGON, GRAPH, VOTING, "ballots", "matrix", "hull"]))
def test_any_value_can_be_shown_and_edited_in_every_view_on_offer(value, expected, actual, hint):
    it = subject(value, expected=expected, hint=hint)
    for view in [None, *views_of(it)]:
        drawing = view and Drawing.of(view, it)
        assert FigurePage(compose(FixtureView(make_case(fixed=None), row_of(it, actual)), drawing)).svg()
        for scene in drawing.picture.scenes if drawing else ():
            for mark in [None, *(mark for mark in scene.marks if mark.name)][:12]:
                assert all(edit.call.key for edit in drawing.picture.edits(mark, (1.0, 1.0)))
                if mark and mark.grip:
                    drawing.picture.dragged(mark, (1.0, 1.0), None)
                    drawing.picture.nudged(mark, 0, 1)
        if drawing and drawing.picture.mappable:
            assert drawing.picture.wkt()
            next(drawing.picture.probes(), None)


class Strip(Picture):
    """A row of characters over a timeline."""

    def __init__(self, count, **options):
        marks = [Text((index + 0.5, 0), "é") for index in range(count)]
        self.scenes = [Scene(marks, (0, -1, count, 1), geometry=False, largest=8, tallest=16, **options)]


def strip_figure(count, **options):
    picture = Strip(count, **options)
    drawing = Drawing(None, picture, [Layer(picture.scenes[0].marks)], None)
    return replace(compose(FixtureView(make_case(), row_of(subject([]))), drawing), sole_card=None)


@pytest.mark.parametrize(("count", "stacked"), [(3, False), (50, True)])
def test_the_stages_of_a_wide_scene_are_stacked(count, stacked):
    figure = strip_figure(count)
    cards = arrange(figure, figure.cards, QRectF(0, 0, 700, 300), 3, 1).cards
    assert (len({card.whole.left() for card in cards}) == 1) == stacked
    assert FigurePage(figure).svg().count(">é<") == 3 * count


def test_a_scene_too_long_to_read_starts_at_its_left_end():
    left, _, right, _ = fitted_bounds(strip_figure(1000).input_panes(0)[0], QRectF(0, 0, 420, 80))
    assert left < 0
    assert right - left == pytest.approx(100)


def test_ticks_are_exact_numbers_or_plain_names():
    named = FigurePage(strip_figure(40, axes=True, ticks={10: "<b>9:00", 30: "noon"})).svg()
    assert named.count(">&lt;b&gt;9:00<") == named.count(">noon<") == 3
    far = [[x + 10**7, y] for x, y in OUTER]
    assert ">10000010<" in page_of(make_case(category="GIS polygons"), row_of(located([10**7, 6], far))).svg()
