from fmgui.compare.grid import build_rows, telling_first, totals
from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Check, Outcome, StageRun


def check(label, argument, actual=0):
    call = None if argument is None else Call((argument,))
    return Check(label, 1, call, 0, actual, Outcome.FAILED if actual else Outcome.PASSED)


def run(stage, variant, *checks):
    return StageRun(stage, variant, Outcome.FAILED, checks)


def test_two_checks_with_one_label_are_two_rows():
    rows = build_rows([run(Stage.BROKEN, 1, check("a", 1), check("a", 2), check("a", 2))])
    assert [row.call.args for row in rows] == [(1,), (2,), (2,)]


def test_variants_merge_into_distinct_fixtures_and_keep_the_worse_result():
    rows = build_rows(
        [run(Stage.BROKEN, 2, check("a", 1, 9), check("b", 1)), run(Stage.BROKEN, 1, check("a", 1))]
    )
    assert [(row.label, row.variants, row.missed_by) for row in rows] == [
        ("a", (1, 2), [Stage.BROKEN]),
        ("b", (2,), []),
    ]


def test_a_check_whose_input_one_stage_lost_shares_the_row():
    (row,) = build_rows([run(Stage.BROKEN, 1, check("a", None, 5)), run(Stage.FIXED, 1, check("a", 1))])
    assert row.call == Call((1,))
    assert row.disputed


def test_added_fixtures_come_last_and_do_not_count():
    rows = build_rows([run(Stage.BROKEN, None, check("a", 1)), run(Stage.BROKEN, 1, check("a", 1))])
    assert [row.variants for row in rows] == [(1,), ()]
    assert totals(rows, Stage.BROKEN) == (1, 1)


def test_the_smallest_fixture_that_broken_fails_comes_first():
    inputs = {"fine": 1, "attempt's": 2, "long": 33333, "short": 444}
    broken = [check(label, value, value > 100) for label, value in inputs.items()]
    attempt = [check(label, value, value in (2, 33333)) for label, value in inputs.items()]
    rows = build_rows([run(Stage.BROKEN, 1, *broken), run(Stage.ATTEMPT, 1, *attempt)])
    assert [row.label for row in telling_first(rows)] == ["short", "long", "attempt's", "fine"]
