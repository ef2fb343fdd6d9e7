"""Which numbers are read as shapes, and what is said of them."""

from fractions import Fraction

import pytest
import shapely

from fmgui.casefiles.errors import Unreadable
from fmgui.model.activity import Activity, Moment
from fmgui.model.fixture import Call
from fmgui.model.values import instance_type, typed, unstated
from fmgui.pictures.picture import Result
from fmgui.pictures.scene import Area, Dot, Line, Role
from fmgui.pictures.shapes.recognise import input_shapes
from fmgui.pictures.shapes.wkt import from_wkt
from fmgui.pictures.typed_input import read_input
from tests.pictures.reading import named, notes, picture_of, subject_of, texts, view_of, wrong
from tests.support import make_case

GIS = "GIS polygon topology. "
BEND = [[0, 0], [3, 1], [6, 0]]


def square(x, y, side):
    return [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]


def forms(*args, **kwargs):
    return [str(shape.form) for shape in input_shapes(subject_of(*args, **kwargs)[0])]


def body(parameters, *lines):
    return f"def solve({parameters}):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("lines", "form"),
    [
        (["return [f(pts[i], pts[(i + 1) % len(pts)]) for i in range(len(pts))]"], "polygon"),
        (["return [f(a, b) for a, b in zip(pts, pts[1:] + pts[:1])]"], "polygon"),
        (["for i in range(len(pts)):", "    a, b = pts[i - 1], pts[i]"], "polygon"),
        (["last = pts[-1]", "for p in pts:", "    last = p"], "polygon"),
        (["return [f(a, b) for a, b in zip(pts, pts[1:])]"], "line"),
        (["for i in range(1, len(pts)):", "    a, b = pts[i - 1], pts[i]"], "line"),
        (["return max(x for x, y in pts)"], "points"),
    ],
)
def test_only_a_run_that_the_code_closes_is_a_ring(lines, form):
    assert forms(GIS, body("pts", *lines), (BEND, 1)) == [form]


def test_an_open_line_is_not_filled_nor_warned_of():
    picture = picture_of(GIS + "Simplify an arc.", body("points", "return points"), (BEND, BEND))
    assert not picture.problems
    assert not any(isinstance(mark, Area) for mark in picture.scenes[0].marks)


def test_a_ring_that_lacks_the_last_vertex_of_the_other_fixtures_is_left_open():
    fixtures = (BEND, False), (square(0, 0, 2), True), (square(1, 1, 2), True), (square(2, 2, 2), True)
    picture = picture_of(GIS, body("ring", "return ring[0] == ring[-1]"), *fixtures)
    assert picture.problems == ["Not closed: ring."]
    assert len(named(picture.scenes[0].marks, "edge")) == 2


@pytest.mark.parametrize(
    ("contract", "code"),
    [
        ("", body("arc", "return [dx + dy for dx, dy in arc]")),
        (
            "The arc is delta-encoded.",
            body("arc", "for p in arc:", "    x += p[0]", "    y += p[1]", "return x"),
        ),
        ("", body("offsets", "return [p[0] + p[1] for p in offsets]")),
        ("", body("seeds", "return [r * c for r, c in seeds]")),
    ],
)
def test_deltas_and_cells_are_not_points_and_the_answer_does_not_stand_in(contract, code):
    assert view_of(GIS + contract, code, (square(0, 0, 4), square(1, 1, 3))) not in (
        "Shapes",
        "Answer as shapes",
    )


@pytest.mark.parametrize(
    ("contract", "lines", "found"),
    [
        ("", ["return [f(a, b, p) for p in other for a, b in zip(ring, ring[1:])]"], ["polygon", "points"]),
        ("", ["return sum(each[1] - each[0] for each in other)"], ["polygon"]),
        ("The other are [col, row].", ["return [f(each[0], each[1]) for each in other]"], ["polygon"]),
    ],
)
def test_pairs_beside_a_ring_are_read_by_their_own_use(contract, lines, found):
    assert forms(GIS + contract, body("ring, other", *lines), (square(0, 0, 9), BEND, 0)) == found


@pytest.mark.parametrize(
    "returned",
    ["[vertex count, area] rows", "the spans [x0, x1]", "cells [col, row]", "lists of ring positions"],
)
def test_other_pairs_in_an_answer_are_no_points(returned):
    picture = picture_of(f"{GIS}Return {returned}.", body("rings", "pass"), ([square(0, 0, 2)], [[4, 8]]))
    assert not wrong(picture, [[5, 8]]).marks[0]


def test_two_indices_are_no_point_where_other_fixtures_have_more_or_fewer():
    code = body("line, pinned", "return set(pinned)")
    fixtures = (BEND, [1, 2], 0), (BEND, [], 0), (BEND, [0], 0)
    assert forms(GIS, code, *fixtures) == ["line"]
    assert (
        texts(picture_of(GIS + "pinned has indices.", code, *fixtures).scenes[0].marks).count("pinned") == 2
    )


def test_rows_of_indices_are_drawn_on_the_points_that_they_name():
    code = body("nodes, edges", "return [f(nodes[i], nodes[j]) for i, j in edges]")
    picture = picture_of(GIS, code, (BEND, [[0, 2], [2, 1]], [[0, 2]]))
    assert [mark.points for mark in named(picture.scenes[0].marks, "edge")] == [
        [(0, 0), (6, 0)],
        [(6, 0), (3, 1)],
    ]
    assert not named(wrong(picture, [[2, 1]]).marks[0], "the answer")


@pytest.mark.parametrize(
    ("code", "value", "found"),
    [
        (body("rows", "return [x for name, x, y in rows]"), [["a", 0, 1], ["b", 2, 3]], ["point"] * 2),
        (body("rows", "return [x1 for x1, y1, x2, y2 in rows]"), [[0, 0, 1, 2]], ["line"]),
        (body("boxes", "return [x1 for x1, y1, x2, y2 in boxes]"), [[0, 0, 1, 2]], ["box"]),
        (body("rows", "return [x for x, y, w, h in rows]"), [[0, 0, 1, 2]], ["box"]),
        (body("track", "return [z for x, y, z in track]"), [[0, 0, 5], [1, 2, 6]], ["line"]),
        (body("area", "pass"), {"west": 0, "south": 1, "east": 2, "north": 3}, ["box"]),
        (body("arcs", "pass"), [BEND, BEND[:2]], ["line"] * 2),
        (
            body("text", "pass"),
            "multipolygon (((0 0, 1 0, 1 1, 0 0)), ((5 5, 6 5, 6 6, 5 5)))",
            ["polygon"] * 2,
        ),
        (
            body("track", "pass"),
            [instance_type("Fix")(lon=1, lat=2), instance_type("Fix")(lon=3, lat=4)],
            ["line"],
        ),
        (body("path", "pass"), typed("array float64", list)(BEND), ["line"]),
        (
            body("parcel", "pass"),
            typed("shapely", dict)(shapely.box(0, 0, 1, 1).__geo_interface__),
            ["polygon"],
        ),
    ],
)
def test_the_usual_forms_of_shapes_are_read(code, value, found):
    assert (forms(GIS, code, (value, 0)), view_of(GIS, code, (value, 0))) == (found, "Shapes")


def test_a_projects_function_is_read_by_its_own_names():
    code = (
        "def other(a):\n    pass\ndef distance_to_segment(point, start, end):\n    return point[0] - start[0]"
    )
    fixture = (1, 5), (0, 0), (4, 0), unstated("assert total < 9")
    assert forms("", code, fixture, function="distance_to_segment") == ["point", "point", "point", "line"]


def test_nested_shells_are_not_a_polygon_with_a_hole_and_each_has_its_name():
    code = body("shells, holes", "return [[f(shell, hole) for shell in shells] for hole in holes]")
    fixture = [square(0, 0, 20), square(4, 4, 12)], [square(8, 8, 2)], [1]
    picture = picture_of(GIS + "Return the shell index for each hole.", code, fixture)
    assert {"shells[0]", "shells[1]", "holes[0]"} <= set(texts(picture.scenes[0].marks))
    assert [len(mark.rings) for mark in picture.scenes[0].marks if isinstance(mark, Area)] == [1, 1, 1]
    assert texts(wrong(picture, [0]).marks[0]) == ["✗ 0, not 1"]


def test_a_shared_border_has_a_band_and_an_arrow_each_way():
    parcels = {"A": square(0, 0, 2), "B": square(2, 0, 2)}
    marks = picture_of(GIS, body("parcels", "return list(parcels)"), (parcels, 1)).scenes[0].marks
    [band] = named(marks, "2 edges overlap here: A and B")
    arrows = [mark.points for mark in marks if isinstance(mark, Line) and mark.arrow is not None]
    assert band.points == [(2, 0), (2, 2)]
    assert {start[1] < end[1] for start, end in arrows if start[0] == end[0] == 2} == {True, False}


@pytest.mark.parametrize(
    ("arcs", "name", "where"),
    [
        ([[[0, 0], [8, 0]], [[2, 0], [6, 0]]], "2 edges overlap", [(2, 0), (6, 0)]),
        ([[[0, 0], [8, 0]], [[2, 0], [6, 3]]], "(2, 0) lies on an edge of arcs[0]", (2, 0)),
        ([[[0, 0], [3, 3], [3, 3], [8, 0]]], "in one place: arcs[0][1], arcs[0][2]", (3, 3)),
        ([[[0, 0], [8, 0]], [[8, 1e-9], [6, 3]]], "two points: (8, 0) and (8, 1e-09)", (8, 0)),
    ],
)
def test_what_lines_would_hide_is_marked(arcs, name, where):
    [mark] = named(picture_of(GIS, body("arcs", "pass"), (arcs, 0)).scenes[0].marks, name)
    assert (mark.at if isinstance(mark, Dot) else mark.points) == where


def test_a_close_up_parts_a_point_from_the_vertex_beside_it():
    picture = picture_of(GIS, body("point, ring", "pass"), ([4, 1e-9], square(0, 0, 4), 0.5))
    _, bottom, _, top = picture.close_up((3.9, 0.1))
    assert bottom < 0 < 1e-9 < top < 1e-8


def test_only_the_part_of_an_answer_that_differs_is_red():
    line = [*BEND, [9, 0]]
    picture = picture_of(GIS, body("line", "pass"), (line, [[0, 0], [6, 0], [9, 0]]))
    overlay = wrong(picture, line)
    red = [mark for mark in named(overlay.marks[0], "the answer") if mark.ink is Role.BAD]
    assert [mark.at if isinstance(mark, Dot) else mark.points for mark in red] == [
        [(0, 0), (3, 1)],
        [(3, 1), (6, 0)],
        (3, 1),
    ]
    assert notes(overlay) == ["Extra: (3, 1)"]


@pytest.mark.parametrize(
    ("answer", "difference"),
    [
        (square(0, 0, 2)[::-1], "in the opposite direction"),
        ([[2, 0], [2, 2], [0, 2], [0, 0], [2, 0]], "starting at (2, 0), not (0, 0)"),
        ([[0, 0], [2, 0], [2, 0], [2, 2], [0, 2], [0, 0]], "but (2, 0) is there 2×, not 1×"),
    ],
)
def test_the_same_points_are_not_called_missing_or_extra(answer, difference):
    picture = picture_of(GIS, body("ring", "pass"), (square(0, 0, 2), square(0, 0, 2)))
    assert notes(wrong(picture, answer)) == [f"The same points, {difference}"]


def test_fractions_are_written_exactly():
    picture = picture_of(
        GIS + "Return the centroid.", body("ring", "pass"), (square(0, 0, 1), [Fraction(1, 3), 1])
    )
    assert "expected (1/3, 1)" in texts(wrong(picture, [0, 0]).marks[0])


def test_a_condition_that_is_not_about_edges_counts_none():
    picture = picture_of(
        GIS + "Is the point inside?", body("point, ring", "pass"), ([1, 1], square(0, 0, 2), True)
    )
    activity = Activity((Moment(frozenset({(0, 0)}), acted=False, held=False),), conditional=True)
    assert notes(picture.overlay(Result(activity=activity))) == []


ZONE = [[172, -22], [-174, -20], [-171, -10], [175, -8], [172, -22]]


@pytest.mark.parametrize("order", ["lon, lat", "lat, lon"])
def test_a_ring_across_the_antimeridian_is_drawn_whole(order):
    step = 1 if order == "lon, lat" else -1
    code = body("point, ring", f"return [lon % 360 for {order} in ring]")
    picture = picture_of(GIS, code, ([-178, -15][::step], [point[::step] for point in ZONE], 0.5))
    [point] = named(picture.scenes[0].marks, "point")
    assert (picture.scenes[0].bounds, point.at) == ((172, -22, 189, -8), (182, -15))
    assert picture.dragged(point, (185, -12), None).args[0] == [-175, -12][::step]


def test_a_long_edge_that_nothing_wraps_is_drawn_straight_and_said_to_be():
    picture = picture_of(GIS + "Points are [lon, lat].", body("ring", "pass"), (ZONE, 0))
    assert picture.scenes[0].bounds[0] == -174
    assert "over 180°" in picture.problems[-1]


@pytest.mark.parametrize(
    "text",
    [
        "POINT (1 -2.5)",
        "point z(1 2 3)",
        "LINESTRING(0 0,1e3 2)",
        "MULTIPOINT (1 2, 3 4)",
        "MULTIPOINT ((1 2), (3 4))",
        "POLYGON ((0 0, 9 0, 9 9, 0 0), (5 1, 7 1, 7 3, 5 1))",
        "GEOMETRYCOLLECTION (POINT (1 2), MULTILINESTRING ((0 0, 1 1), (2 2, 3 3)))",
        "POLYGON EMPTY",
    ],
)
def test_wkt_is_read_as_shapely_reads_it(text):
    assert shapely.geometry.shape(from_wkt(text)) == shapely.from_wkt(text)


@pytest.mark.parametrize(
    "text",
    ["POINT (1)", "POINT (1 2", "POINT (1 2) x", "POINT (a b)", "POLYGON " + "(" * 5000, "Point taken"],
)
def test_unsound_wkt_is_not_read(text):
    assert from_wkt(text) is None


TRIANGLE = "POLYGON ((0 0, 5 0, 0 5, 0 0))"
CORNERS = [[0, 0], [5, 0], [0, 5], [0, 0]]


def typed_over(text, *args):
    return read_input(
        text, make_case(body("point, rings", "pass"), None, None, contract=GIS), Call(args)
    ).args


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        (TRIANGLE, [square(0, 0, 2)], ([1, 1], [CORNERS])),
        (TRIANGLE, [tuple(corner) for corner in square(0, 0, 2)[:4]], ([1, 1], [(0, 0), (5, 0), (0, 5)])),
        (f"GEOMETRYCOLLECTION ({TRIANGLE}, POINT (7 8))", square(0, 0, 2), ([7, 8], CORNERS)),
        (TRIANGLE, "POLYGON ((0 0, 1 0, 1 1, 0 0))", ([1, 1], TRIANGLE)),
        (
            TRIANGLE,
            {"type": "Polygon", "coordinates": [square(0, 0, 2)]},
            ([1, 1], {"type": "Polygon", "coordinates": [CORNERS]}),
        ),
        ("[2, 2], []", square(0, 0, 2), ([2, 2], [])),
    ],
)
def test_typed_wkt_takes_the_form_of_the_input(text, before, after):
    assert typed_over(text, [1, 1], before) == after


@pytest.mark.parametrize(
    ("text", "args", "message"),
    [
        ("POLYGON ((0 0, 5 0)", ([1, 1], CORNERS), "not sound WKT"),
        (TRIANGLE, (3, "text"), "no shapes"),
        (TRIANGLE, ([1, 1], 0), "no place for this polygon"),
        ("POLYGON ((0 0, 9 0, 9 9, 0 0), (5 1, 7 1, 7 3, 5 1))", ([1, 1], CORNERS), "no place for holes"),
    ],
)
def test_wkt_that_does_not_fit_says_why(text, args, message):
    with pytest.raises(Unreadable, match=message):
        typed_over(text, *args)
