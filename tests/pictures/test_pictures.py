from dataclasses import replace
from itertools import combinations

import pytest
import shapely

from fmgui.model.activity import Activity, Moment
from fmgui.model.run import Answer
from fmgui.pictures import views_of
from fmgui.pictures.picture import Result
from fmgui.pictures.scene import Area, Dot, Grip, Label, Line, Role, bounds_of
from tests.pictures.oddities import BIG, GRAPH, ODDITIES, POLYGON, SQUARE, VOTING, located, subject

DIAMOND = [[5, 0], [10, 5], [5, 10], [0, 5], [5, 0]]
ISLANDS = [[1, 2, 3, 8, 9], [[10, 1, 2], [11, 2, 3], [12, 3, 1]]]
TIED = [[0, 1, 2], [1, 0, 2], [0, 0, 0]]


def draw(it):
    return views_of(it)[0].draw(it)


def words(overlay):
    return [" ".join("".join(span.text for span in note).split()) for note in overlay.notes]


def named(picture, start):
    return [mark for scene in picture.scenes for mark in scene.marks if mark.name.startswith(start)]


def labels(marks):
    return [mark.text for mark in marks if isinstance(mark, Label)]


def on_edges(*acted, held=()):
    def moment(edge):
        return Moment(frozenset({(0, 1, 0, edge, 1), (0, 1, 0, edge + 1)}), edge in acted)

    return Result(activity=Activity(tuple(map(moment, (*acted, *held))), conditional=True))


def edited(picture, mark, text, at=(0, 0)):
    return next(edit.call.args for edit in picture.edits(mark, at) if edit.text == text)


@pytest.mark.parametrize("name", ODDITIES)
def test_odd_input_is_drawn_or_explained(name):
    it, view, explanation = ODDITIES[name]
    picture = draw(it)
    scene = picture.scenes[0]
    assert views_of(it)[0].title == view
    assert scene.marks or scene.message
    assert explanation in " ".join([*picture.problems, picture.legend, scene.message])


@pytest.mark.parametrize(("name", "count"), [("K4", 3), ("cube", 5), ("petals", 6)])
def test_each_bounded_face_is_shaded(name, count):
    assert len(named(draw(ODDITIES[name].subject), "bounded face")) == count


def test_sound_input_has_no_problems():
    sound = [located([2, 5], DIAMOND), subject(ISLANDS, hint=GRAPH), ODDITIES["named"].subject]
    assert [draw(it).problems for it in sound] == [[], [], []]


@pytest.mark.parametrize(
    ("result", "note", "doubled"),
    [
        (on_edges(0, 1, held=(2, 3)), "Counted 2 edges at (10, 5)", True),
        (on_edges(1, held=(2,)), "Counted 1 edge at (10, 5)", False),
        (on_edges(held=(2,)), "Counted no edge", False),
    ],
)
def test_counted_edges_come_from_the_activity(result, note, doubled):
    overlay = draw(located([2, 5], DIAMOND)).overlay(result)
    strong = [
        it for it in overlay.marks[0] if isinstance(it, Line) and it.ink is Role.ACTIVE and it.opacity == 1
    ]
    assert words(overlay) == [note]
    assert len(strong) == sum(moment.acted for moment in result.activity.moments)
    assert ("×2" in labels(overlay.marks[0])) is doubled


def test_without_a_trace_nothing_is_said_of_a_stage():
    overlay = draw(located([2, 5], DIAMOND)).overlay(Result(Answer("exterior"), passed=False))
    assert (words(overlay), [mark.name for mark in overlay.marks[0] if mark.name]) == (
        [],
        ["ray from (2, 5)"],
    )
    assert labels(overlay.marks[0]) == ["✗ 'exterior'"]


def test_the_ray_points_where_the_stage_looked():
    [ray] = (
        it for it in draw(located([2, 5], DIAMOND)).overlay(on_edges(2)).marks[0] if it.name.startswith("ray")
    )
    assert ray.points[1][0] < 0


def test_a_step_lights_its_edge_and_leaves_the_ray_alone():
    step = Activity(on_edges(2).activity.moments, stepping=True)
    overlay = draw(located([2, 5], DIAMOND)).overlay(Result(activity=step))
    [ray] = (mark for mark in overlay.marks[0] if mark.name)
    assert (words(overlay), ray.points[1][0] > 10) == (["At edge e2"], True)


def test_an_edge_off_the_ray_is_not_called_counted():
    assert words(draw(located([5, 2], DIAMOND)).overlay(on_edges(1))) == ["Acted on 1 edge: e1"]


def test_a_distance_gets_no_ray():
    assert draw(subject([2, 5], DIAMOND, expected=1.4, hint=POLYGON)).overlay(Result()).marks[0] == []


def test_a_shape_answer_is_laid_over_the_expected_one():
    picture = draw(subject(DIAMOND, expected=SQUARE))
    overlay = picture.overlay(Result(Answer([[0, 0], [4, 0], [4, 9], [0, 4], [0, 0]]), passed=False))
    assert words(overlay) == ["(4, 9) in place of (4, 4)"]
    assert {it.name: it.dashed for it in overlay.marks[0] if isinstance(it, Line) and it.name} == {
        "the answer": False,
        "expected": True,
    }


def test_a_dragged_vertex_snaps_and_its_ring_stays_closed():
    picture = draw(located([2, 5], DIAMOND))
    call = picture.dragged(*named(picture, "vertex (5, 0)"), (6.4, -0.7), None)
    assert repr(call.args[0][1]) == repr([[[6, -1], *DIAMOND[1:4], [6, -1]]])
    assert picture.subject.call.args[0][1][0][0] == [5, 0]


def test_dragging_keeps_the_form_of_the_data():
    picture = draw(
        subject(at={"lon": 2.5, "lat": 1.0, "name": "well"}, area=[(0, 0), (4, 0), (4, 4), (0, 0)])
    )
    assert picture.dragged(*named(picture, "point"), (1.2345, 3.0), None).kwargs["at"] == {
        "lon": 1.23,
        "lat": 3.0,
        "name": "well",
    }
    assert picture.nudged(*named(picture, "vertex (4, 4)"), 0, 1).kwargs["area"][2] == (4, 4.01)


def test_dragging_is_exact_past_the_reach_of_floats():
    picture = draw(ODDITIES["past 2^53"].subject)
    [point] = named(picture, "point")
    assert picture.dragged(point, (point.at[0] + 1.2, point.at[1]), None).args[0][0] == [BIG + 2, BIG + 2]


def test_vertices_can_be_added_and_removed():
    picture = draw(located([2, 5], DIAMOND))
    [[_, [longer]]] = edited(picture, *named(picture, "edge e3"), "Add a vertex here", (2.2, 1.9))
    [[_, [shorter]]] = edited(picture, *named(picture, "vertex (5, 0)"), "Remove this vertex")
    assert longer == [*DIAMOND[:4], [2, 2], [5, 0]]
    assert shorter == [*DIAMOND[1:4], DIAMOND[1]]


def test_a_coarse_lattice_still_has_the_rows_of_the_vertices():
    ring = [[0, 0], [1000, 337], [500, 911], [0, 0]]
    points = [probe.call.args[0][0] for probe in draw(located([1, 1], ring)).probes()]
    assert {337, 911} < {y for _, y in points}
    assert len(points) <= 33 * 33


@pytest.mark.parametrize(
    ("it", "text"),
    [
        (located([1, 2], SQUARE[:3]), "GEOMETRYCOLLECTION (POINT (1 2), POLYGON ((0 0, 4 0, 4 4, 0 0)))"),
        (subject([[0, 1.5], [2, 3]], hint="polyline"), "LINESTRING (0 1.5, 2 3)"),
        (subject([[0, 1], [2, 3]], hint="convex hull"), "MULTIPOINT ((0 1), (2 3))"),
        (subject({"x": 1, "y": 2}, {"x": 3, "y": 4}), "MULTIPOINT ((1 2), (3 4))"),
    ],
)
def test_shapes_as_wkt(it, text):
    assert draw(it).wkt() == text


def test_only_the_wrong_count_is_marked():
    picture = draw(subject(ISLANDS, expected=[5, 3, 3, 1]))
    assert words(picture.overlay(Result(Answer([5, 3, 3, -1]), passed=False))) == [
        "V 5 E 3 C 3 ✗ F -1, not 1"
    ]
    assert len({mark.ink for mark in named(picture, "component")}) == 3
    assert len(named(picture, "bounded face")) == 1


def test_four_numbers_are_not_called_counts_unless_they_are():
    picture = draw(subject(ISLANDS, expected=[5, 3, 3, 2]))
    assert words(picture.overlay(Result(Answer([5, 3, 3, 1]), passed=False))) == []
    assert "F:" not in picture.legend


def test_an_arc_listed_twice_is_drawn_once_and_says_so():
    picture = draw(subject([[1, 2], [[7, 1, 2], [7, 2, 1]]], hint=GRAPH))
    assert len(named(picture, "arc")) == 1
    assert "7 ×2" in labels(picture.scenes[0].marks)
    assert edited(picture, *named(picture, "arc"), "Remove this arc") == ([[1, 2], []],)


def test_an_answer_that_picks_edges_is_marked_on_them():
    edges = [["a", "b"], ["b", "c"], ["c", "d"]]
    picture = draw(subject(edges, expected=edges[:2], hint="graph"))
    assert words(picture.overlay(Result(Answer([["b", "a"], ["c", "d"]]), passed=False))) == [
        "Missing (dashed): b–c",
        "Extra: c–d",
    ]


@pytest.mark.parametrize(
    ("value", "joined", "without_b"),
    [
        ([["a", "b"], [[5, "a", "b"]]], [["a", "b"], [[5, "a", "b"], [6, "b", "a"]]], [["a"], []]),
        ([("a", "b")], [("a", "b"), ("b", "a")], []),
        ([{"from": "a", "to": "b"}], [{"from": "a", "to": "b"}, {"from": "b", "to": "a"}], []),
        ({"a": ["b"], "b": []}, {"a": ["b"], "b": ["a"]}, {"a": []}),
        ({("a", "b"): 4}, {("a", "b"): 4, ("b", "a"): 1}, {}),
        ({"a": {"b": 4}}, {"a": {"b": 4}, "b": {"a": 1}}, {"a": {}}),
    ],
)
def test_graphs_are_edited_in_their_own_form(value, joined, without_b):
    picture = draw(subject(value, hint="graph"))
    [a], [b] = named(picture, "node a"), named(picture, "node b")
    assert picture.dragged(b, a.at, a).args == (joined,)
    assert edited(picture, b, "Remove this node and its arcs") == (without_b,)


def test_the_cell_that_disqualifies_is_named_and_framed():
    picture = draw(subject(TIED, hint=VOTING))
    overlay = picture.overlay(Result(Answer(0), passed=False))
    [tie] = named(picture, "0 ties with 1 (1–1)\nargs")
    [frame] = (it for it in overlay.marks[0] if isinstance(it, Line) and it.width > 2)
    assert words(overlay) == ["Returned 0", "✗ 0 ties with 1 (1–1)"]
    assert (tie.part, tie.grip) == ((0, 0, 1), Grip.TYPE)
    assert frame.points[0] == pytest.approx(tie.rings[0][0], abs=0.101)


def test_row_0_is_on_top():
    cells = [mark for mark in draw(subject(TIED, hint=VOTING)).scenes[0].marks if isinstance(mark, Area)]
    assert max(cells, key=lambda cell: cell.rings[0][0][1]).part[1] == 0


def test_a_cycle_is_marked_and_under_another_rule_disqualifies_nobody():
    picture = draw(subject([[0, 3, 2], [2, 0, 4], [3, 1, 0]], expected=0, hint=VOTING))
    assert words(picture.overlay(Result(Answer(0), passed=True))) == ["Returned 0"]
    assert sum(mark.name.endswith("part of a cycle") for mark in picture.scenes[1].marks) == 3


def test_a_matrix_answer_names_its_wrong_cells():
    picture = draw(subject([[0, 5], [4, 0]], expected=[[0, 5], [0, 0]], hint=VOTING))
    assert words(picture.overlay(Result(Answer([[0, 5], [4, 0]]), passed=False))) == [
        "1 wrong cell: [1][0] is 4, not 0"
    ]


def test_ballots_show_their_weights_and_no_total():
    picture = draw(subject([[5, ["A", "B"]], [3, ["B", "A"]]], hint="ranked ballots"))
    [scene] = picture.scenes
    assert [mark.text for mark in scene.marks if "×" in getattr(mark, "text", "")] == ["×5", "×3"]
    assert edited(picture, *named(picture, "2nd choice: B"), "Rank this one higher") == (
        [[5, ["B", "A"]], [3, ["B", "A"]]],
    )


def test_a_step_lights_the_node_that_it_holds():
    activity = Activity((Moment(frozenset({(0, 0, 3)})),), stepping=True)
    picture = draw(subject(ISLANDS, hint=GRAPH))
    [ring] = picture.overlay(Result(activity=activity)).marks[0]
    assert isinstance(ring, Dot)
    assert ring.at == named(picture, "node 8")[0].at


@pytest.mark.parametrize(
    ("contract", "right"),
    [("return the area and the perimeter", 4), ("return the centroid of the area", 16), ("", 16)],
)
def test_a_pair_of_measures_is_not_drawn_as_a_point(contract, right):
    square = [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]]
    assert draw(subject(square, expected=[16, 16], hint=contract)).scenes[0].bounds == (0, 0, right, right)


def test_a_corner_says_whether_the_condition_held_for_the_cell_that_it_asked_about():
    def visit(i, j):
        held = TIED[i][j] > TIED[j][i]
        return Moment(frozenset({(0, i, j), (0, j, i)}), held, held, about=(0, i, j))

    picture = draw(subject(TIED, hint=VOTING))
    activity = Activity((visit(0, 1), visit(0, 2)), conditional=True)
    cells = {mark.part: bounds_of(mark.rings[0]) for mark in picture.scenes[0].marks if mark.part}
    corners = {
        part: "solid" if isinstance(mark, Area) else "hollow"
        for mark in picture.overlay(Result(activity=activity)).marks[0]
        for x, y in [mark.rings[0][0] if isinstance(mark, Area) else mark.points[0]]
        for part, (left, bottom, right, top) in cells.items()
        if left < x < right and bottom < y < top
    }
    assert corners == {(0, 0, 1): "hollow", (0, 0, 2): "solid"}


@pytest.mark.parametrize(
    "ballots",
    [[[["X", "Y"], ["Z"]], [["Z"], ["Y"], ["X"]], [["X"], ["Z", "Y"]]], ["X=Y>Z", "Z>Y>X", "X > Z = Y"]],
)
def test_tied_names_share_a_rank(ballots):
    picture = draw(subject(ballots, hint="ranked ballots"))
    assert [mark.part[1] for mark in named(picture, "1st choice")] == [0, 0, 1, 2]


SUMS_COLUMNS = "def solve(cards):\n    return max(sum(marks) for marks in zip(*cards))"


@pytest.mark.parametrize(("hint", "code"), [("voting", SUMS_COLUMNS), ("voters give a score", "")])
def test_scores_on_ballots_are_shown_with_the_wrong_winner_framed(hint, code):
    picture = draw(subject([[1, 9, 4], [2, 0, 7]], expected=2, hint=hint, code=code))
    frames = picture.overlay(Result(Answer(1), passed=False)).marks[0]
    assert [mark.ink for mark in sorted(frames, key=lambda mark: mark.points[0])] == [Role.BAD, Role.GOOD]
    assert "11" not in [getattr(mark, "text", "") for mark in picture.scenes[0].marks]


def test_numbers_that_are_looked_up_are_candidates_whatever_the_contract_scores():
    code = """
        def solve(ballots):
            points = [0, 0, 0]
            for ballot in ballots:
                for rank, candidate in enumerate(ballot):
                    points[candidate] += 2 - rank
    """
    assert (
        views_of(subject([[1, 0, 2], [2, 0, 1]], hint="ballots: the score", code=code))[0].title == "Ballots"
    )


@pytest.mark.parametrize(
    ("value", "code", "arcs"),
    [
        ([[1, 2], [0, 2], [0, 1]], "def solve(g):\n    return [n for i in range(3) for n in g[i]]", 6),
        ([[1, 2], [0, 2], [0, 1]], "def solve(g):\n    return [(b, a) for a, b in g]", 3),
        ([[1, 2], [], [0]], "", 3),
        ({("p", "q"): 1, ("q", "r"): 2.5}, "", 2),
    ],
)
def test_a_graph_is_read_as_the_code_reads_it(value, code, arcs):
    picture = draw(subject(value, hint="a directed graph", code=code))
    assert (len(named(picture, "node")), len(named(picture, "arc"))) == (3, arcs)
    assert not picture.problems


def test_sound_data_gets_no_warning_that_rests_on_a_guess():
    code = "def solve(x):\n    edges, route = x"
    sound = [
        subject([[[1, 2], [2, 3], [3, 4]], [1, 2, 3]], hint="a graph", code=code),
        subject(list(combinations(range(5), 2)), hint="a graph"),
        subject(SQUARE[:4], hint="a polygon as its vertices"),
        ODDITIES["oblong"].subject,
    ]
    assert [draw(it).problems for it in sound] == [[]] * 4


def geojson(kind, coordinates):
    return {"type": kind, "coordinates": coordinates}


def test_only_the_geometry_of_a_feature_is_drawn():
    feature = {"type": "Feature", "properties": {"at": [900, 700]}, "geometry": geojson("Polygon", [SQUARE])}
    assert draw(subject({"type": "FeatureCollection", "features": [feature]})).scenes[0].bounds == (
        0,
        0,
        4,
        4,
    )


RAISED = [[x, y, x + 1] for x, y in SQUARE]
APART = [[x + 9, y] for x, y in SQUARE]


@pytest.mark.parametrize(
    ("values", "kind", "heights"),
    [
        ([geojson("Polygon", [RAISED])], "Polygon", [1, 5, 5, 1, 1]),
        ([geojson("MultiPolygon", [[SQUARE], [APART]])], "MultiPolygon", []),
        ([geojson("MultiPolygon", [[RAISED], [APART]])], "MultiPolygon", []),
        ([SQUARE, DIAMOND], "GeometryCollection", []),
        ([geojson("LineString", [[1, 2, 3]])], "Point", [3]),
        ([geojson("MultiLineString", [[[1, 2]], SQUARE[:2]])], "GeometryCollection", []),
        ([geojson("Polygon", [SQUARE, [[1, 1], [2, 2], [1, 1]], []])], "Polygon", []),
        ([geojson("Point", [1, 2, 8]), geojson("LineString", RAISED[:2])], "GeometryCollection", [8, 1, 5]),
    ],
)
def test_shapely_finds_the_wkt_valid(values, kind, heights):
    read = shapely.from_wkt(draw(subject(*values)).wkt())
    assert (read.geom_type, read.is_valid) == (kind, True)
    assert (shapely.get_coordinates(read, include_z=True)[:, 2].tolist() if read.has_z else []) == heights


@pytest.mark.parametrize(
    ("contract", "is_joined"),
    [("return the lowest cells in row-major order", False), ("return the cheapest path", True)],
)
def test_picked_cells_are_joined_only_where_they_are_a_path(contract, is_joined):
    cells = [[0, 0], [1, 1]]
    it = replace(subject([[1, 5, 5], [5, 1, 5], [5, 5, 5]]), expected=cells, hint=f"a grid. {contract}")
    picture = next(view for view in views_of(it) if view.title == "Grid").draw(it)
    overlay = picture.overlay(Result(Answer(cells), True))
    assert any(isinstance(mark, Line) and mark.arrow for mark in overlay.marks[0]) == is_joined
    assert ("arrow" in overlay.legend) == is_joined
