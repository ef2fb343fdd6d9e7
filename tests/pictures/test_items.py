"""The pictures of items, on the sample programs and on arbitrary data."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fmgui.casefiles import discover
from fmgui.compare.grid import build_rows, telling_first
from fmgui.explain.explanation import explain
from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Answer, Check, Outcome
from fmgui.pictures import Examples, best_view, picture_name, views_of
from fmgui.pictures.picture import Result
from fmgui.pictures.scene import Area, Dot, Grip, Label, Line, Role, Text
from fmgui.running import verify_case
from tests.explain.helpers import explained
from tests.pictures.oddities import subject
from tests.pictures.samples import SAMPLES
from tests.support import ROOT, make_case


def checks_of(sample):
    return [
        Check("one", 1, Call(args), sample.answer(sample.fixed, args), None, Outcome.PASSED)
        for args in sample.inputs
    ]


def picture_for(case, check, checks):
    examples = Examples(case, checks)
    it = examples.subject(check.call, check.expected)
    view = best_view(views_of(it), examples.usual)
    return view and view.draw(it)


def drawn(name):
    checks = checks_of(SAMPLES[name])
    return picture_for(SAMPLES[name].case(), checks[0], checks)


def broken(name):
    sample = SAMPLES[name]
    return drawn(name).overlay(Result(Answer(sample.answer(sample.broken, sample.inputs[0])), passed=False))


def notes(overlay):
    return ["".join(span.text for span in note) for note in overlay.notes]


def texts(marks):
    return [mark.text for mark in marks if isinstance(mark, Text | Label) and mark.text]


def lane(overlay, title):
    """The entries of the column or row that has `title`, in order."""
    marks = [mark for mark in overlay.marks[0] if isinstance(mark, Text)]
    [head] = (mark for mark in marks if mark.text == title)
    axis = 1 if head.anchor == 1 else 0
    inline = (mark for mark in marks if mark is not head and abs(mark.at[axis] - head.at[axis]) < 0.01)
    return [mark.text for mark in sorted(inline, key=lambda mark: (mark.at[0], -mark.at[1]))]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_gets_its_picture(name):
    checks = checks_of(SAMPLES[name])
    assert picture_name(SAMPLES[name].case(), checks[0], checks) == SAMPLES[name].picture


@pytest.mark.parametrize("name", [name for name, sample in SAMPLES.items() if sample.picture != "values"])
def test_a_sample_is_still_drawn_where_its_code_cannot_be_read(name):
    case = make_case("def solve(x): t'{", None, None, contract=SAMPLES[name].contract)
    checks = checks_of(SAMPLES[name])
    assert picture_name(case, checks[0], checks) in (
        SAMPLES[name].picture,
        "table",
        "sequence",
        "tree",
        "matrix",
    )


def assert_only_wrong_answers_are_red(case, checks, rows):
    for row in rows:
        if row[0].call and (picture := picture_for(case, row[0], checks)):
            for check in (check for check in row if not check.fault):
                passed = check.outcome is Outcome.PASSED
                overlay = picture.overlay(Result(Answer(check.actual), passed))
                inks = {mark.ink for marks in overlay.marks.values() for mark in marks}
                assert not (passed and Role.BAD in inks), check.label
                assert (
                    passed
                    or Role.BAD in inks
                    or Role.GOOD not in inks
                    or "✗" in str(overlay.notes)
                    or lacks(overlay)
                ), check.actual


def lacks(overlay):
    return any(
        getattr(mark, "dashed", False) or mark.name.startswith("expected")
        for marks in overlay.marks.values()
        for mark in marks
    )


@pytest.mark.parametrize("name", SAMPLES)
def test_a_samples_wrong_answer_never_looks_right(name):
    sample = SAMPLES[name]
    checks = checks_of(sample)
    wrong = sample.answer(sample.broken, sample.inputs[0])
    call, expected = checks[0].call, checks[0].expected
    answers = [
        expected,
        wrong,
        "nonsense",
        [wrong, wrong],
        *([expected * 2] if isinstance(expected, list) else []),
    ]
    row = [
        Check(name, 1, call, expected, answer, Outcome.PASSED if answer is expected else Outcome.FAILED)
        for answer in answers
    ]
    assert wrong != expected
    assert_only_wrong_answers_are_red(sample.case(), checks, [row])


@pytest.mark.parametrize("folder", sorted((ROOT / "cases").iterdir()), ids=lambda sample: sample.name)
def test_a_bundled_cases_wrong_answer_never_looks_right(runner, folder):
    [case] = discover([folder])
    run = verify_case(runner, case)
    checks = [check for stage_run in run.runs for check in stage_run.checks]
    assert_only_wrong_answers_are_red(
        case, checks, [list(row.checks.values()) for row in build_rows(run.runs)]
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("dedupe", ["Extra: index 2 (red)"]),
        ("search", ["Missing (dashed): index 6"]),
        ("stays", ["Missing (dashed): Ona"]),
        ("flatten", ["Missing (dashed): 3, 4"]),
        ("triage", ["For 72: 1st, not 2nd, and 1 more"]),
        ("ranks", ["For Ada: 2, not 3, and 1 more"]),
        ("debounce", ["For row 2: False, not True"]),
        ("hops", ["For node 4: 3, not 2"]),
        ("route", ["Missing (dashed): node 1, node 2"]),
        ("life", ["2 wrong cells: [1][0] is 1, not 0; [1][2] is 1, not 0"]),
        ("downhill", ["Missing (dashed): [1, 1], [1, 2], [2, 2]", "Extra: [2, 0]"]),
    ],
)
def test_what_is_wrong_is_named_in_terms_of_the_input(name, expected):
    assert notes(broken(name)) == expected


def test_a_value_for_each_node_follows_the_index_and_not_the_outline():
    picture = drawn("depths")
    assert [item.label for item in picture.items] == ["0", "1", "3", "4", "2"]
    assert lane(picture.overlay(Result(Answer([0, 1, 1, 2, 3]), passed=True)), "got") == [
        "0",
        "1",
        "2",
        "3",
        "1",
    ]


def test_wrong_spans_lie_on_the_axis_of_the_input():
    [given] = (mark for mark in drawn("busy").scenes[0].marks if mark.name == "3 to 5")
    spans = {mark.name: mark for mark in broken("busy").marks[0] if isinstance(mark, Line) and mark.name}
    assert {name: (span.ink, span.dashed) for name, span in spans.items()} == {
        "1 to 3": (Role.BAD, False),
        "3 to 5": (Role.BAD, False),
        "8 to 10": (Role.GOOD, False),
        "1 to 5": (Role.GOOD, True),
    }
    assert [x for x, _ in spans["3 to 5"].points] == [x for x, _ in given.points]


@pytest.mark.parametrize(
    ("contract", "symbols"),
    [("half-open ranges", ["DISC", "RING"]), ("inclusive ranges", ["DISC", "DISC"]), ("ranges", [])],
)
def test_ends_are_open_or_closed_only_where_the_contract_says(contract, symbols):
    it = subject([[2, 7]], hint=contract)
    marks = views_of(it)[0].draw(it).scenes[0].marks
    assert [mark.symbol.name for mark in marks if isinstance(mark, Dot) and mark.radius > 2] == symbols


def test_a_length_that_matches_by_chance_is_no_value_for_each_item():
    case = make_case("def solve(xs): pass", None, None, contract="Return the least, the mean and the most.")
    checks = [
        Check("one", 1, Call((xs,)), answer, None, Outcome.PASSED)
        for xs, answer in (([4, 9, 2], [2, 5.0, 9]), ([1, 3], [1, 2.0, 3]))
    ]
    assert picture_for(case, checks[0], checks).reading is None


def test_a_count_is_not_taken_for_an_index():
    assert drawn("window").reading is None


def test_white_space_is_visible():
    assert {"␣", "↵", "⇥"} <= set(texts(drawn("indent").scenes[0].marks))


def test_equal_scores_are_marked_and_none_is_ranked():
    picture = drawn("podium")
    assert texts(picture.scenes[0].marks).count("=") == 2
    assert "rank" not in [*texts(picture.scenes[0].marks), *picture.legend.split(":")]


@pytest.mark.parametrize(
    ("name", "shown"),
    [("peaks", "alarm"), ("maze", "goal"), ("route", "start"), ("chain", "◆"), ("invoice", "bulk")],
)
def test_the_other_arguments_are_shown(name, shown):
    assert shown in texts(drawn(name).scenes[0].marks)


def traced(runner, name):
    """The overlay of `broken`, with its real trace."""
    case = SAMPLES[name].case()
    row = telling_first(build_rows(verify_case(runner, case).runs))[0]
    activity = explain(runner, case, row).activities[Stage.BROKEN]
    return drawn(name).overlay(Result(Answer(row.checks[Stage.BROKEN].actual), False, activity))


def test_events_show_the_state_after_each_and_light_the_divergence(runner):
    overlay = traced(runner, "ledger")
    [lit] = (mark for mark in overlay.marks[0] if isinstance(mark, Area) and mark.ink is Role.ACTIVE)
    assert lane(overlay, "balance") == ["50", "50", "55"]
    assert lane(overlay, "if") == ["F"]
    assert len(lane(overlay, "used")) == 2
    assert -2 < lit.rings[0][0][1] < -1


def test_a_sequence_shows_the_indices_at_the_divergence(runner):
    assert {"▲left", "▲right"} <= set(texts(traced(runner, "window").marks[0]))


def mark_named(picture, start):
    return next(mark for mark in picture.scenes[0].marks if mark.name.startswith(start))


def test_items_are_edited_in_their_own_form():
    table, spans, text = drawn("invoice"), drawn("busy"), drawn("runs")
    [_, removal] = table.edits(mark_named(table, "'bolt'"), (0, 0))
    assert removal.call.args[0]["lines"] == [["nut", 10, 4], ["pin", 30, 1]]
    assert table.nudged(mark_named(table, "15\n"), 0, 1).args[0]["lines"][1] == ["bolt", 2, 16]
    end, further = mark_named(spans, "5\n"), mark_named(spans, "8\n")
    assert spans.dragged(end, further.at, None).args[0][2] == [3, 8]
    letter = mark_named(text, "'b'")
    assert [edit.call.args[0] for edit in text.edits(letter, letter.rings[0][2])] == ["aaabb  cc", "aaa  cc"]


@pytest.mark.parametrize(
    ("value", "summary"),
    [
        (list(range(20_000)), "Only the first 120 of 20,000 items are drawn. They run from 0 to 19999."),
        (list(range(5000)), "Only the first 600 of 5,000 items are drawn. They run from 0 to 4999."),
        ("ab " * 5000, "Only the first 120 of 15,000 characters are drawn."),
        ([{"a": n, "b": "x"} for n in range(3000)], "Only the first 200 of 3,000 rows are drawn."),
    ],
    ids=["very long sequence", "sequence", "text", "table"],
)
def test_a_large_input_is_cut_and_says_so(value, summary):
    it = subject(value, expected=value)
    picture = views_of(it)[0].draw(it)
    assert picture.problems == [summary]
    assert len(picture.overlay(Result(Answer(value[:-1]), passed=False)).marks[0]) < 2000


PLAIN = st.one_of(
    st.integers(-2, 4),
    st.sampled_from(
        [None, True, 2.5, float("nan"), float("inf"), 10**400, "", "a", "b/c", "09:30", "2031-02-30"]
    ),
)
KEYS = st.sampled_from(["start", "end", "time", "name", "children", "parent", "id", "left", 0, 1, (0, 1)])
VALUES = st.recursive(
    PLAIN,
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3) | st.tuples(inner, inner)
    ),
    max_leaves=14,
)
ROWS = st.lists(
    st.lists(PLAIN, min_size=2, max_size=3) | st.dictionaries(KEYS, PLAIN, max_size=3), max_size=4
)
HINTS = st.sampled_from(
    ["", "a tree of parents", "ranges; return the index", "a grid", "graph: return the path", "voting scores"]
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(VALUES | ROWS, min_size=1, max_size=2), VALUES | ROWS, VALUES | ROWS, HINTS)
def test_any_view_on_offer_draws_any_answer_and_makes_its_edits(args, expected, answer, hint):
    it = subject(*args, expected=expected, hint=hint)
    for view in views_of(it):
        picture = view.draw(it)
        overlay = picture.overlay(Result(Answer(answer), passed=False))
        assert set(overlay.marks) <= set(range(len(picture.scenes) + 1))
        for mark in picture.scenes[0].marks:
            assert (
                all(isinstance(edit.call, Call) for edit in picture.edits(mark, (0.5, -0.5)))
                if mark.name
                else True
            )
            if mark.grip is Grip.TYPE:
                assert isinstance(picture.retyped(mark.part, 0), Call)


@pytest.mark.parametrize(("count", "has_variables"), [(4, True), (24, False)])
def test_the_legend_names_variables_only_where_their_lanes_fit(runner, count, has_variables):
    code = "def solve(xs):\n    total = 0\n    for x in xs:\n        total += x{}\n    return total\n".format
    numbers = [1, 0] * (count // 2)
    activity = explained(runner, code(" + 1"), code(""), numbers).activities[Stage.BROKEN]
    it = subject(numbers, expected=sum(numbers), code=code(""))
    picture = next(view for view in views_of(it) if view.title == "Sequence").draw(it)
    assert ("variables" in picture.overlay(Result(activity=activity)).legend) == has_variables


def test_the_signs_under_a_list_have_a_legend():
    it = subject([3, 9, 4, 8], expected=[9, 8])
    picture = next(view for view in views_of(it) if view.title == "Sequence").draw(it)
    assert picture.overlay(Result(Answer([9, 8]), True)).legend == "● picked"
    assert picture.overlay(Result(Answer([3, 9]), False)).legend == "● picked    ✗ extra    ○ missing"
    assert picture.overlay(Result()).legend == ""
