"""Opening a case says why it fails, with no click."""

import pytest
from PySide6.QtCore import Qt

from fmgui.model.case import UNPROVEN, Stage
from fmgui.model.findings import DISPUTED, Witness
from fmgui.model.fixture import Call
from fmgui.model.run import Answer
from fmgui.repair import with_candidate
from fmgui.ui.panels.pictures.scratch import KeepDialog
from fmgui.ui.plots.export import FigurePage
from fmgui.ui.state import Scratch
from fmgui.ui.widgets.code_table import Fold
from tests.support import write_record
from tests.ui.driving import cells, code_rows, open_case, titles, wait

PADDING = "    limit = limit + 0\n" * 60
KEEP = (
    "def solve(xs, limit):\n    kept = []\n    for x in xs:\n        if x {} limit:\n"
    f"            kept.append(x)\n{PADDING}    return kept\n"
).format
CHECKS = """check('long', solve([1, 5, 9, 5, 7, 3], 5), [5, 9, 5, 7])
check('above', solve([8], 5), [8])
check('below', solve([4], 5), [])
check('short', solve([2, 5, 8], 5), [5, 8])
"""
STAGES = {"broken": KEEP(">"), "attempt": KEEP("!="), "fixed": KEEP(">="), "checks": CHECKS}
WITHHELD = {**STAGES, "fixed": None, "member_only": {"stages": ["fixed"]}}


@pytest.fixture
def opened(qtbot, window, tmp_path):
    def open_record(**fields):
        state = open_case(qtbot, window, write_record(tmp_path / "case.json", **fields))
        wait(qtbot, lambda: window.tracing.explanation and code_rows(window.code.table))
        return state

    return open_record


def lit(window):
    """For each box in the code panel: its row, and the code in it."""
    rows = enumerate(code_rows(window.code.table))
    lines = [(number, line) for number, row in rows if not isinstance(row, Fold) for line in row if line]
    return [(number, line.text[slice(*line.lit)]) for number, line in lines if line.lit]


def test_the_first_screen_has_the_input_the_answers_the_place_and_a_sentence(qtbot, window, opened):
    opened(**STAGES, contract="Keeps the values of at least `limit`.")
    lines = window.summary.values.lines
    assert [(line.name, line.value.text) for line in lines] == [
        ("xs", "[2, 5, 8]"),
        ("limit", "5"),
        ("expected", "[5, 8]"),
        ("✗ broken", "[8]"),
    ]
    assert [line.value.spans for line in lines[2:]] == [((1, 2),), ((1, 1),)]
    assert "x > limit" in window.summary.sentence.toPlainText()
    assert [text for _, text in lit(window)] == ["x > limit", "x >= limit"]
    table = window.code.table
    assert table.viewport().rect().contains(table.visualRect(table.code.index(lit(window)[0][0], 0)))
    assert [row[1] for row in cells(window)][-2:] == ["[4], 5", "[2, 5, 8], 5"]
    assert window.details.isVisible()
    assert "at least" in window.details.prose.toPlainText()


def test_clicking_the_attempts_cross_explains_the_attempt(qtbot, window, opened):
    state = opened(**STAGES)
    table, row = window.grid.table, state.rows.index(state.row)
    for column, name, code in ((4, "attempt", "x != limit"), (2, "broken", "x > limit")):
        cell = table.visualRect(window.grid.model.index(row, column))
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
        wait(qtbot, lambda code=code: code in window.summary.sentence.toPlainText())
        assert window.summary.values.lines[-1].name == f"✗ {name}"
        assert [text for _, text in lit(window)] == [code, "x >= limit"]


def test_a_witness_is_about_its_finding_even_where_broken_misses_it(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    state.set_scratch(Scratch("witness", Call((-4,)), 4, True, {"a rule": Answer(7)}))
    wait(qtbot, lambda: state.scratch.call is state.row.call and window.tracing.explanation)
    assert window.summary.sentence.toPlainText() == "“a rule” gives 7, where 4 is expected."
    assert window.summary.values.lines[-1].name == "✗ a rule"


def test_a_witness_is_not_about_a_stage_that_was_clicked_earlier(qtbot, window, opened):
    state = opened(**STAGES)
    state.pick_stage(Stage.ATTEMPT)
    window.auditing.show_witness(Witness(Call(([1, 5], 5)), [5], {"broken": Answer([])}))
    wait(qtbot, lambda: state.scratch.call is state.row.call and window.tracing.explanation)
    assert window.summary.values.lines[-1].name == "✗ broken"


def test_a_disputed_fixture_is_set_against_the_oracle(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    window.auditing.show_witness(Witness(Call((-1,)), 7, {DISPUTED: Answer(1), "oracle": Answer(7)}))
    wait(qtbot, lambda: state.scratch.call is state.row.call and window.tracing.explanation)
    assert (
        window.summary.sentence.toPlainText()
        == "The fixture expects 1, where the reference solution gives 7."
    )


def test_the_smallest_input_is_the_clicked_stages(qtbot, window, opened):
    state = opened(**STAGES)
    wait(qtbot, lambda: window.tracing.smallest)
    state.pick_stage(Stage.ATTEMPT)
    assert window.tracing.smallest is None
    wait(qtbot, lambda: window.tracing.smallest)
    window.summary.smallest.click()
    wait(qtbot, lambda: state.scratch.call is state.row.call and window.tracing.explanation)
    assert window.summary.values.lines[-1].name == "≠ attempt"


def test_a_long_scratch_input_gets_a_second_line(qtbot, window, opened):
    state, field = opened(**STAGES), window.pictures.scratch_bar.field
    for count, lines in ((18, 2), (2, 1)):
        state.set_scratch(Scratch("typed", Call((list(range(count)), 5))))
        wait(qtbot, lambda lines=lines: field.height() // field.fontMetrics().lineSpacing() == lines)
        wait(qtbot, lambda: field.verticalScrollBar().maximum() == 0)
    values = window.summary.values
    wait(qtbot, lambda: len(values.lines) == 2 and values.height() >= 2 * values.line_height)


def test_a_long_argument_takes_the_spare_lines_and_many_share_the_last(qtbot, window, opened, tmp_path):
    numbers = list(range(5, 25))
    opened(**{**STAGES, "checks": f"check('a', solve({numbers}, 5), {numbers})\n"})
    painted = window.summary.values.painted_lines()
    assert [line.name for line in painted] == ["xs", "", "limit", "expected", "✗ broken"]
    assert " ".join(line.value.text for line in painted[:2]) == str(numbers)
    code = "def solve(x):\n    a, b, c, d, e, f = x\n    return a\n"
    checks = "check('six', solve([1, 2, 3, 4, 5, 6]), 0)\n"
    path = write_record(tmp_path / "six.json", id="T-6", broken=code, attempt=None, fixed=code, checks=checks)
    open_case(qtbot, window, path)
    values = window.summary.values
    painted = [(line.name, line.value.text) for line in values.painted_lines()]
    assert painted[3:] == [("d", "4"), ("e", "5,  f = 6"), ("expected", "0"), ("✗ broken", "1")]
    wait(qtbot, lambda: values.height() >= len(painted) * values.line_height)


def test_nothing_moves_when_a_fixture_is_clicked_or_edited(qtbot, window, opened):
    numbers = list(range(5, 95))
    state = opened(**{**STAGES, "checks": f"{CHECKS}check('a', solve({numbers}, 5), {numbers})\n"})
    table, seen = window.grid.table, set()
    wait(qtbot, lambda: len(table.thumbnails.made) == len(state.rows))
    for row in range(len(state.rows)):
        cell = table.visualRect(window.grid.model.index(row, 3))
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
        if row % 2:
            window.scratch.start()
        wait(qtbot, lambda: window.tracing.explanation and not window.pictures.pictures.busy)
        corners = [
            widget.mapTo(window, widget.rect().topLeft()) for widget in (table, window.pictures, window.tabs)
        ]
        seen.add((*corners, table.visualRect(window.grid.model.index(0, 3))))
    assert len(seen) == 1


def test_a_fixture_that_all_pass_lights_nothing(qtbot, window, opened):
    state = opened(**STAGES)
    state.select(next(row.key for row in state.rows if row.label == "above"))
    wait(qtbot, lambda: window.summary.sentence.toPlainText() == "Every stage that ran passes.")
    assert lit(window) == []


def test_picking_a_turn_lights_the_code_and_the_picture(qtbot, window, opened):
    state = opened(**STAGES)
    window.tracing.pick_row(2)
    assert "x > limit" in [text for _, text in lit(window)]
    assert state.activities[Stage.BROKEN].focus.variables["x"] == "8"
    wait(qtbot, lambda: window.pictures.pictures.figure.fixture.activities is state.activities)


def test_the_smallest_input_is_one_click_away_and_can_be_kept(qtbot, window, opened):
    state = opened(**STAGES)
    wait(qtbot, window.summary.smallest.isVisible)
    window.summary.smallest.click()
    wait(qtbot, lambda: window.pictures.pictures.figure.fixture.row.call is state.scratch.call)
    [[only], limit] = state.scratch.call.args
    assert only == limit
    wait(qtbot, lambda: [line.name for line in window.summary.values.lines] == ["fixed says", "≠ broken"])
    window.commands.refresh()
    window.commands.find("Add fixture…").trigger()
    window.pictures.findChild(KeepDialog).accept()
    wait(qtbot, lambda: state.rows and not state.rows[-1].variants)
    assert state.rows[-1].expected == [only]


def test_the_step_that_raised_is_lit(window, opened):
    opened(**{**STAGES, "broken": KEEP(">=").replace("append(x)", "append(xs[x])")})
    assert "IndexError" in window.summary.values.lines[-1].value.text
    assert any("xs[x]" in text for _, text in lit(window))


def test_a_candidate_is_marked_wherever_it_shows(qtbot, window, opened):
    state = opened(**WITHHELD)
    if not state.case.candidate:
        state.set_repair(with_candidate(window.context.runner, state.result).case)
    wait(qtbot, lambda: state.case.candidate and state.result and len(state.activities) == 3)
    window.code.chooser.menu().aboutToShow.emit()
    window.code.choices.actions()[1].trigger()
    wait(qtbot, lambda: titles(window.code.table.code)[-1] == UNPROVEN)
    assert titles(window.grid.model)[-1] == "suggested\n(unproven)"
    assert window.grid.model.headerData(5, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole) == UNPROVEN
    wait(qtbot, lambda: len(window.pictures.pictures.figure.cards) == 3)
    figure = window.pictures.pictures.figure
    assert figure.cards[-1].heading == "✓ suggested, unproven"
    assert UNPROVEN in FigurePage(figure).svg()


def test_a_mutant_that_only_differs_from_the_repair_is_not_marked_wrong(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    state.set_scratch(Scratch("witness", Call((0,)), None, False, {"a `mutant`": Answer(7)}))
    wait(
        qtbot,
        lambda: window.summary.sentence.toPlainText() == "“a mutant” gives 7, where the repair gives 0.",
    )
    assert window.summary.values.lines[-1].name == "≠ a “mutant”"
    wait(qtbot, lambda: window.pictures.pictures.figure.cards[0].title == "a “mutant”")
    assert window.pictures.pictures.figure.cards[0].outcome is None
