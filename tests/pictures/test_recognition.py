import subprocess
import sys
import textwrap

import pytest

from fmgui import pictures
from fmgui.model.run import Check, Outcome
from fmgui.pictures import Examples, Kind, best_view, views_of
from fmgui.pictures.graph.recognise import Columns, find_graph
from fmgui.pictures.shapes.recognise import input_shapes
from tests.pictures.oddities import GRAPH, POLYGON, SQUARE, VOTING, subject
from tests.support import make_case

INNER = [[1, 1], [2, 1], [2, 2], [1, 1]]


def title(it, usual="values"):
    view = best_view(views_of(it), usual)
    return view and view.title


def checks(*inputs):
    return [Check("one", 1, subject(given).call, None, None, Outcome.PASSED) for given in inputs]


@pytest.mark.parametrize(
    ("hint", "view"),
    [
        (VOTING, "Head to head"),
        ("gis polygon topology", "Shapes"),
        ("matrix algebra", "Matrix"),
        ("graphs", "Graph"),
        ("text", "Table"),
    ],
)
def test_the_cases_words_settle_a_doubtful_shape(hint, view):
    doubtful = subject([[0, 1], [4, 0]], hint=hint)
    assert title(doubtful) == view
    assert {view.title for view in views_of(doubtful)} >= {"Head to head", "Shapes", "Matrix"}


@pytest.mark.parametrize(
    ("value", "view"),
    [
        (5, None),
        ("text", "Text"),
        ([], "Sequence"),
        ([3, 1, 2], "Sequence"),
        ([3, 4], "Sequence"),
        ([[1, 3], [2, 6], [8, 10]], "Intervals"),
        ({"a": 1}, "Scores"),
        ([["a", 1], ["b", 2]], "Scores"),
        ([[1, 2, 3], [4]], "Table"),
        ([[True] * 3] * 3, "Table"),
    ],
)
def test_ordinary_values_get_a_picture_that_assumes_little(value, view):
    assert title(subject(value, hint="scheduling: merge the ranges")) == view


@pytest.mark.parametrize(
    ("value", "hint", "body"),
    [
        ([[0, 1], [0, 1], [0, 1], [0, 1]], "", "return [cost for when, cost in rows]"),
        ([[0, 1], [0, 1], [0, 1], [0, 1]], "", "this does not parse"),
        ([[0, 1], [4, 2], [5, 5], [0, 1]], "spatial", "return [width * height for width, height in rows]"),
        ([[1, 2, 3], [2, 3, 1]], "a graph of cells", "return [rows[r][c] for r in (0, 1) for c in (0, 1)]"),
        ([[0, 1, 5], [1, 2, 3], [0, 2, 9]], "", "return sum(length for a, b, length in rows)"),
    ],
)
def test_a_reading_that_the_code_contradicts_is_not_drawn(value, hint, body):
    it = subject(value, hint=hint, code=f"def solve(rows):\n    {body}")
    assert title(it) not in ("Shapes", "Graph", "Matrix")


def test_a_helpers_parameters_do_not_rename_coordinates():
    code = """
        def solve(ring):
            return [bigger(p[0], p[1]) for p in ring]
        def bigger(one, other):
            return max(one, other)
    """
    assert [shape.form for shape in input_shapes(subject(SQUARE, code=code))] == ["polygon"]


def test_the_code_alone_can_show_that_rows_are_arcs():
    code = """
        def solve(roads):
            near = {}
            for toll, a, b in roads:
                near.setdefault(a, []).append((b, toll + 1))
            return [near[other] for other, _ in near[0]], sum(toll for toll, _, _ in roads)
    """
    it = subject([[5, 0, 1], [3, 1, 2], [9, 0, 2]], code=code)
    assert (title(it), find_graph(it).columns) == ("Graph", Columns(1, 2, weight=0))


def test_a_graph_in_a_polygon_category_is_a_graph():
    triangle = [[1, 2, 3], [[10, 1, 2], [11, 2, 3], [12, 3, 1]]]
    assert Examples(make_case(category="GIS polygon topology"), checks(triangle)).usual == "graph"


def test_a_case_with_no_captured_input_is_of_no_kind():
    assert Examples(make_case(), [Check("lost", 1, None, 1, 1, Outcome.PASSED)]).usual == "values"


def test_the_usual_kind_draws_what_alone_would_say_nothing():
    assert title(subject([[], []])) != "Graph"
    assert title(subject([[], []]), "graph") == "Graph"


@pytest.mark.parametrize(
    ("it", "found"),
    [
        (subject([[1, 1], [SQUARE, INNER]]), [("point", (0, 0), 1), ("polygon", (0, 1), 2)]),
        (subject([[SQUARE, INNER], [SQUARE]]), [("polygon", (0, 0), 2), ("polygon", (0, 1), 1)]),
        (subject([SQUARE, INNER], hint="clip a polygon"), [("polygon", (0, 0), 1), ("polygon", (0, 1), 1)]),
        (subject([INNER, SQUARE]), [("polygon", (0, 0), 1), ("polygon", (0, 1), 1)]),
        (subject(route=SQUARE[:3], hint="a polyline"), [("line", ("route",), 1)]),
        (subject({"at": [{"x": 1, "y": 2}, {"x": 3, "y": 4}]}), [("points", (0, "at"), 1)]),
        (
            subject({"type": "MultiPolygon", "coordinates": [[SQUARE, INNER]]}),
            [("polygon", (0, "coordinates", 0), 2)],
        ),
        (subject([0, 0, 2, 3], hint=f"{POLYGON} [xmin, ymin, xmax, ymax]"), [("box", (0,), 1)]),
    ],
)
def test_shapes_are_found_wherever_they_sit(it, found):
    assert [(shape.form, shape.part, len(shape.chains)) for shape in input_shapes(it)] == found


@pytest.mark.parametrize(
    ("it", "columns"),
    [
        (subject([[1, 2], [[1, 1, 2], [1, 2, 1]]], hint=GRAPH), Columns(1, 2, id=0)),
        (subject([1, 2], [[1, 2, 50]]), Columns(0, 1, weight=2)),
        (subject(3, [[0, 1, 2], [1, 2, 1]], hint="a weighted graph"), Columns(0, 1, weight=2)),
        (subject({"links": [{"source": "a", "target": "b", "id": 4}]}), Columns("source", "target", "id")),
        (subject([[], []], hint=GRAPH), Columns(1, 2, id=0)),
    ],
)
def test_the_columns_of_an_edge_list_are_told_apart(it, columns):
    assert find_graph(it).columns == columns


def test_recognising_imports_nothing_heavy():
    code = """
        import sys
        from fmgui.pictures import views_of
        from fmgui.pictures.subject import Subject
        from fmgui.model.fixture import Call
        assert views_of(Subject(Call(([[0, 1], [4, 0]],))))
        print(sorted({"numpy", "networkx", "PySide6"} & set(sys.modules)))
    """
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")


def test_a_new_picture_is_one_module_and_one_line(qapp, runner, tmp_path, monkeypatch):
    """The module is the example in the manual, so that stays true too."""
    from fmgui.compare.grid import build_rows
    from fmgui.running import verify_case
    from fmgui.ui.plots.export import FigurePage, traced_figure
    from tests.support import ROOT

    manual = (ROOT / "docs" / "pictures.md").read_text(encoding="utf-8")
    (tmp_path / "bars.py").write_text(manual.split("# bars.py\n")[1].partition("```")[0], encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(pictures, "KINDS", [*pictures.KINDS, Kind("bars", "bars")])

    case = make_case(
        *["def solve(xs):\n    return max(xs)\n"] * 3, checks="check('a', solve([31, 47, 15]), 47)\n"
    )
    [row] = build_rows(verify_case(runner, case).runs)
    assert Examples(case, row.checks.values()).usual == "bars"
    assert FigurePage(traced_figure(runner, verify_case(runner, case), row)).svg().count(">31<") == 1


@pytest.mark.parametrize(("last", "arrows"), [([8, 10], 0), ([10, 8], 1)])
def test_a_span_that_ends_before_it_starts_gets_an_arrow_and_a_warning(last, arrows):
    code = "def solve(spans):\n    return [start < end for start, end in spans]"
    given = subject([[1, 3], [2, 6], last], hint="merge the ranges", code=code)
    picture = next(view for view in views_of(given) if view.title == "Intervals").draw(given)
    assert sum(getattr(mark, "arrow", None) is not None for mark in picture.scenes[0].marks) == arrows
    assert sum("ends before it starts" in text for text in picture.problems) == arrows
