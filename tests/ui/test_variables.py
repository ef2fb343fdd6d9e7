from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from fmgui.model.case import Stage
from fmgui.ui.plots.view import middle_of
from tests.explain.watched import RUNOFF
from tests.support import write_record
from tests.ui.driving import open_case, press, right_click, wait

LEFT = Qt.MouseButton.LeftButton


def open_runoff(qtbot, window, tmp_path):
    checks = f"check('a', solve({RUNOFF.args[0]}), {{'winner': 'Ann', 'votes': {{'Ann': 3, 'Bo': 2}}}})\n"
    codes = {"broken": RUNOFF.side(0), "attempt": None, "fixed": RUNOFF.side(1)}
    open_case(qtbot, window, write_record(tmp_path / "case.json", checks=checks, category="Voting", **codes))
    until_drawn(qtbot, window, "votes in broken, and a line at len(ballots) / 2")
    return window.pictures.view


def until_drawn(qtbot, window, text):
    view = window.pictures.view
    wait(qtbot, lambda: view.figure and not window.pictures.pictures.busy and text in view.figure.describe())


def index_of(window, name):
    press(window, "Ctrl+2")
    return window.trace.variables.model().index(window.tracing.watch.names.index(name), 0)


def click_variable(window, name):
    variables, index = window.trace.variables, index_of(window, name)
    variables.scrollTo(index)
    QTest.mouseClick(variables.viewport(), LEFT, pos=variables.visualRect(index).center())


def code_on_show(window):
    return window.tracing.highlights[Stage.BROKEN].code


def test_a_clicked_variable_is_drawn_and_stays_while_stepping(qtbot, window, tmp_path):
    view = open_runoff(qtbot, window, tmp_path)
    click_variable(window, "standing")
    until_drawn(qtbot, window, "standing")
    press(window, "Alt+Right")
    wait(qtbot, lambda: view.figure.fixture.position == window.tracing.position)
    assert [panes[0].describe().split(",")[0].split()[0] for panes in view.figure.details] == ["standing"]
    assert "The first difference is at line" in window.summary.sentence.toPlainText()
    click_variable(window, "standing")
    until_drawn(qtbot, window, "votes in broken")


def test_a_click_on_a_bar_goes_to_the_step_that_last_changed_it(qtbot, window, tmp_path):
    view = open_runoff(qtbot, window, tmp_path)
    plot = next(plot for plot in view.plots if view.pane_of(plot).places)
    bar = next(mark for mark in view.pane_of(plot).places if mark.name == "'Cy': 1")
    QTest.mouseClick(view.viewport(), LEFT, pos=(plot.view.to_pixel(middle_of(bar)) + plot.pos()).toPoint())
    assert (code_on_show(window), window.trace.isVisible()) == ("votes[name] += 1", True)
    listed = {row.name: row.values[0] for row in window.tracing.watch.listing(window.tracing.position)}
    assert listed["name"] == "Cy"


def test_a_click_on_the_wrong_answer_goes_to_where_its_wrong_part_was_set(qtbot, window, tmp_path):
    view = open_runoff(qtbot, window, tmp_path)
    heading = view.rects.cards[0].heading
    QTest.mouseClick(view.viewport(), LEFT, pos=heading.adjusted(0, 5, -15, 0).topRight().toPoint())
    assert code_on_show(window) == "votes[name] += 1"


def test_a_variables_menu_goes_from_change_to_change(qtbot, window, tmp_path):
    open_runoff(qtbot, window, tmp_path)
    right_click(window.trace.variables, index_of(window, "standing"))["Go to its next change"].trigger()
    assert code_on_show(window).startswith("standing.remove")


def test_a_line_is_run_to_from_visit_to_visit(qtbot, window, tmp_path):
    open_runoff(qtbot, window, tmp_path)
    press(window, "Ctrl+2")
    code, positions = window.trace.code, []
    row = RUNOFF.side(0).splitlines().index("        top = max(standing, key=votes.get)")
    for _ in range(4):
        right_click(code, code.model().index(row, 0))["Run to this line"].trigger()
        assert code_on_show(window).startswith("top = max")
        positions.append(window.tracing.position)
    assert positions[0] < positions[1] < positions[2] and positions[3] == positions[0]
