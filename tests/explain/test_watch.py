from fractions import Fraction

import pytest

from fmgui.compare.grid import build_rows
from fmgui.explain.explanation import explain
from fmgui.explain.watch.watcher import watch_of
from fmgui.model.case import Stage
from fmgui.model.watch import Tone
from fmgui.pictures.scene import Label, Line, Role
from fmgui.pictures.watch.step import draw_step
from fmgui.running import verify_case
from tests.explain.watched import LOCKING, PATHS, PERIMETER, RUNOFF, SPLIT, TIE, Program, watched
from tests.support import make_case


def columns(table):
    return [(column.title, [cell.value for cell in column.cells]) for column in table.columns]


def marks(step, kind):
    return [mark for marks in step.names.marks.values() for mark in marks if isinstance(mark, kind)]


def step_at(explanation, position):
    index = explanation.walkthroughs[0].timeline[position][Stage.BROKEN]
    return explanation.traces[Stage.BROKEN].steps[index]


def test_a_tally_is_drawn_by_iteration_with_the_number_that_it_must_pass(runner):
    watch, _, picture = watched(runner, RUNOFF)
    tallies = watch.at().details[0]
    assert tallies.limits == ["len(ballots) / 2", "sum(votes.values()) / 2"]
    broken, fixed = (next(one for one in rounds if one.current) for rounds in tallies.rounds)
    assert broken.tally == fixed.tally == {"Ann": 3, "Bo": 2}
    assert [(one.limit, one.held) for one in (broken, fixed)] == [(3, False), (Fraction(5, 2), True)]
    assert draw_step(watch.at(), picture).views["votes"] == "history"


def test_a_choice_has_its_contenders_and_the_key_that_parts_them(runner):
    (choice,) = watched(runner, TIE)[0].at().details
    assert columns(choice) == [
        ("", ["Ann", "Bo", "Cy"]),
        ("votes[name]", [4, 2, 2]),
        ("name", ["Ann", "Bo", "Cy"]),
        ("min", ["", "chosen", ""]),
        ("earlier[name]", [3, 2, 1]),
        ("min", ["", "", "chosen"]),
    ]


def test_of_two_keys_only_the_values_that_differ_are_marked(runner):
    code = "def solve(votes):\n    return max(votes, key=lambda name: «votes[name] // 2¦votes[name] / 2»)\n"
    (choice,) = watched(runner, Program(code, ({"Ann": 4, "Bo": 5},)))[0].at().details
    assert [cell.tone for cell in choice.columns[1].cells] == [Tone.PLAIN, Tone.WRONG]


def test_an_invisible_character_is_written_out_in_the_picture_too(runner):
    program = Program("def solve(who):\n    return who == '«n\u200bo¦no»'\n", ("no",))
    table = watched(runner, program)[0].at().details[-1]
    assert r"who == 'n\u200bo'" in [cell.value for column in table.columns for cell in column.cells]


def test_what_an_earlier_call_left_is_drawn_beside_what_a_first_call_has(runner):
    body = "    got.append(n)\n    return sum(got)\n"
    stages = "def solve(n, got=[]):\n" + body, None, "def solve(n):\n    got = []\n" + body
    case = make_case(*stages, "check('a', solve(3), 3)\ncheck('b', solve(4), 4)\n")
    explanation = explain(runner, case, build_rows(verify_case(runner, case).runs)[1])
    assert columns(watch_of(case, explanation).at().details[-1]) == [
        ("", ["left by an earlier call", "on a first call"]),
        ("", ["[3]", "[]"]),
    ]


def test_a_matrix_is_drawn_beside_the_repairs_at_the_step_that_the_sentence_names(runner):
    watch, explanation, picture = watched(runner, PATHS)
    matrix = watch.at().details[0]
    assert [value[1][2] for value in matrix.values] == [8, 5]
    assert matrix.when == f"after line {explanation.divergence.line}"
    step = draw_step(watch.at(), picture)
    assert next(iter(step.views.items())) == ("best", "matrix")
    assert {"best[i][k] = 8", "best[k][j] = 5"} <= {label.text for label in marks(step, Label)}


def test_an_iteration_that_broken_lacks_is_a_red_edge_and_a_row_of_the_history(runner):
    watch, _, picture = watched(runner, PERIMETER)
    assert columns(watch.at().details[0])[-2:] == [
        ("total", [4, 7, 11, "not run"]),
        ("total", [4, 7, 11, 14]),
    ]
    (edge,) = marks(draw_step(watch.at(), picture), Line)
    assert (edge.ink, list(edge.points)) == (Role.BAD, [picture.point_of(end) for end in ([1, 4], [1, 1])])


def test_a_pair_of_indexes_is_a_chord_and_never_the_point_that_it_equals(runner):
    watch, _, picture = watched(runner, SPLIT)
    (chord,) = (line for line in marks(draw_step(watch.at(), picture), Line) if line.ink is Role.GOOD)
    ends = [picture.point_of(end) for end in ([4, 1], [8, 2])]
    assert list(chord.points) == [pytest.approx(end, abs=0.3) for end in ends]
    assert not any(mark.thing.value in ((0, 2), (2, 4)) for mark in watch.at().marks)


def test_harmless_calls_with_other_arguments_do_not_hide_the_one_that_decides(runner):
    watch, explanation, _ = watched(runner, LOCKING)
    assert explanation.divergence.turn == 3
    assert watch.at().wrong == ["locked"]


def test_a_part_of_the_answer_leads_to_its_last_change_inside_a_helper(runner):
    watch, explanation, _ = watched(runner, RUNOFF)
    step = step_at(explanation, watch.position_of(watch.answer_place(Stage.BROKEN, ("votes", "Ann"))))
    assert (step.site.code, step.variables["ballot"]) == ("votes[name] += 1", "['Bo', 'Ann']")


def test_a_cell_leads_to_its_own_last_change_and_not_its_variables(runner):
    watch, explanation, _ = watched(runner, PATHS)
    last = len(explanation.walkthroughs[0].timeline) - 1
    place = watch.at(last, "best").details[0].places[0]._replace(keys=(1, 2))
    assert watch.position_of(place) == explanation.walkthroughs[0].start


def test_the_order_of_a_dict_is_a_difference_where_it_is_the_fault(runner):
    code = """
def solve(keys):
    seen = {}
    for key in keys:
        «pass¦seen.pop(key, 0)»
        seen[key] = 1
    return list(seen)[0]
"""
    watch, _, _ = watched(runner, Program(code, (["a", "b", "a"],), "Caches"))
    history = watch.at(None, "seen").details[0]
    assert [cell.tone for cell in history.columns[-1].cells] == [Tone.PLAIN, Tone.PLAIN, Tone.RIGHT]


def test_a_long_loop_shows_a_few_rows_around_the_step(runner):
    code = "def solve(n):\n    s = 0\n    for k in range(n):\n        s += k «>=¦>» 250\n    return s\n"
    history = watched(runner, Program(code, (500,), "Sums"))[0].at().details[0]
    assert len(history.columns[0].cells) <= 9
    assert columns(history)[1][1][history.current] == 250


@pytest.mark.parametrize("program", [RUNOFF, TIE, PATHS, PERIMETER, SPLIT, LOCKING], ids=range(6))
def test_every_variable_can_be_drawn_at_any_step(runner, program):
    watch, explanation, picture = watched(runner, program)
    for position in [None, *range(0, len(explanation.walkthroughs[0].timeline), 7)]:
        assert draw_step(watch.at(position), picture)
        for name in watch.names:
            assert name in draw_step(watch.at(position, name), picture).views
