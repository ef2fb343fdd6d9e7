"""The panel in the real window, with real runs and real mouse events."""

import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from fmgui.model.activity import Activity
from fmgui.model.case import Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Answer
from fmgui.pictures.scene import Symbol
from fmgui.ui.panels.pictures.scratch import InputDialog, KeepDialog
from fmgui.ui.plots.compose import compose
from fmgui.ui.plots.layout import arrange
from fmgui.ui.plots.view import middle_of
from fmgui.ui.state import Scratch
from tests.support import RECORDS, needs_shared, write_record
from tests.ui.driving import fixture_menu, open_case, press, wait

LEFT = Qt.MouseButton.LeftButton
DIAMOND = [[5, 0], [10, 5], [5, 10], [0, 5], [5, 0]]
LOCATE = """def solve(point, ring):
    x, y = point
    odd = False
    for p, q in zip(ring, ring[1:]):
        if {}:
            if x < p[0] + (q[0] - p[0]) * (y - p[1]) / (q[1] - p[1]):
                odd = not odd
    return odd
"""
SHAPES = {
    "broken": LOCATE.format("p[1] != q[1] and (p[1] - y) * (q[1] - y) <= 0"),
    "attempt": LOCATE.format("(p[1] - y) * (q[1] - y) < 0"),
    "fixed": LOCATE.format("(p[1] <= y) != (q[1] <= y)"),
    "checks": f"check('level', solve([2, 5], {DIAMOND}), True)\n",
    "category": "Polygons",
    "contract": "Whether the point is inside the ring.",
}
COUNT = "def solve(x):\n    return len(x)\n"
LENGTHS = {"broken": COUNT, "attempt": COUNT, "fixed": COUNT}


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.state = qtbot, window, window.context.state
        self.panel, self.view = window.pictures, window.pictures.view

    def open(self, path):
        open_case(self.qtbot, self.window, path)
        return self.settle()

    def settle(self):
        def settled():
            latest, scratch = self.panel.pictures.figure, self.state.scratch
            row = latest and latest.fixture.row
            ready = row and row is self.state.row and len(row.checks) == len(self.state.case.runnable)
            return ready and not self.panel.pictures.busy and (not scratch or row.call is scratch.call)

        wait(self.qtbot, settled)
        return self

    def until_shown(self, *texts):
        wait(
            self.qtbot,
            lambda: self.view.figure and all(text in " ".join(self.text.split()) for text in texts),
        )

    @property
    def text(self):
        return self.view.figure.describe()

    @property
    def args(self):
        return self.state.scratch.call.args

    def pixel(self, at):
        plot = self.view.plots[0]
        return (plot.view.to_pixel(at) + plot.pos()).toPoint()

    def pixel_of(self, name):
        return self.pixel(
            middle_of(next(it for it in self.view.plots[0].shared.marks if it.name.startswith(name)))
        )

    def drag(self, start, *stops):
        QTest.mousePress(self.view.viewport(), LEFT, pos=start)
        for stop in stops:
            QTest.mouseMove(self.view.viewport(), stop)
            self.settle()
        QTest.mouseRelease(self.view.viewport(), LEFT, pos=stops[-1])
        self.settle()

    def keys(self, *keys):
        for key in keys:
            QTest.keyClick(self.view, key)
            self.settle()

    def pick(self, text):
        """From the picture's own menu."""
        next(action for action in self.panel.menu.actions() if action.text() == text).trigger()
        self.settle()

    def press(self, keys):
        press(self.window, keys)
        self.settle()


@pytest.fixture
def driver(qtbot, window):
    return Driver(qtbot, window)


@pytest.fixture
def shapes(driver, tmp_path):
    return driver.open(write_record(tmp_path / "case.json", **SHAPES))


def test_with_no_case_it_says_what_to_do(driver):
    assert "Open a case" in driver.view.accessibleDescription()


def test_each_stage_shows_what_its_own_trace_counted(shapes):
    shapes.until_shown("Counted 2 edges at (10, 5)", "Counted no edge", "Counted 1 edge at (10, 5)")
    assert [
        (it.heading, it.answer.text, (it.versus, it.expected.text)) for it in shapes.view.figure.cards
    ] == [
        ("✗ broken", "False", ("expected", "True")),
        ("✗ attempt", "False", ("expected", "True")),
        ("✓ fixed", "True", ("expected", "True")),
    ]
    for mode in ("light", "dark"):
        shapes.window.context.theme.set_mode(mode)
        painted = shapes.view.grab().toImage().pixelColor(shapes.pixel((10, 5)))
        assert painted.name() == shapes.window.context.theme.colours.local


def test_hover_names_a_mark_and_the_views_are_linked(shapes):
    view = shapes.view
    QTest.mouseMove(view.viewport(), shapes.pixel((5, 10)))
    assert view.hovered.mark.name == "vertex (5, 10)\nargs[1][2]"
    fitted, at = view.plots[0].view.bounds, QPointF(shapes.pixel((5, 10)))
    turn = QWheelEvent(
        at,
        view.mapToGlobal(at),
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(view.viewport(), turn)
    zoomed = view.plots[0].view.bounds
    assert [plot.view.bounds for plot in view.plots] == [pytest.approx(zoomed)] * 3
    assert zoomed[2] - zoomed[0] < fitted[2] - fitted[0]
    assert (shapes.pixel((5, 10)) - at.toPoint()).manhattanLength() <= 2
    shapes.pick("Fit the picture")
    assert view.plots[2].view.bounds == pytest.approx(fitted)


def test_a_drag_reruns_the_stages_in_a_still_view_and_is_one_step_of_undo(shapes):
    before = shapes.view.plots[0].view.bounds
    shapes.drag(shapes.pixel((2, 5)), shapes.pixel((3, 6)), shapes.pixel((5.2, 6.8)))
    assert shapes.args == ([5, 7], DIAMOND)
    assert shapes.view.plots[0].view.bounds == pytest.approx(before)
    shapes.until_shown("= broken: True fixed says True", "fixed: True stands in for expected")
    shapes.press("Ctrl+Z")
    assert (shapes.args[0], shapes.window.context.undo.canUndo()) == ([2, 5], False)
    shapes.until_shown("✗ broken: False expected True")
    shapes.press("Ctrl+Shift+Z")
    assert shapes.args[0] == [5, 7]
    shapes.press("Ctrl+T")
    assert (shapes.state.scratch, shapes.state.row.call.args[0]) == (None, [2, 5])


def test_a_shape_can_be_edited_by_keyboard_alone(shapes):
    shapes.keys(
        Qt.Key.Key_BracketRight, Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_BracketRight, Qt.Key.Key_Delete
    )
    assert shapes.args == ([3, 6], [*DIAMOND[1:4], DIAMOND[1]])


def test_the_map_marks_the_row_of_the_vertex(shapes):
    shapes.panel.map_button.click()
    shapes.settle()
    shapes.until_shown("Differs at 10 of 225 points")
    marks = shapes.view.figure.cards[0].layers[0].marks
    crosses = [mark.at for mark in marks if getattr(mark, "symbol", None) is Symbol.CROSS]
    assert crosses == [(x, 5) for x in range(10)]
    shapes.panel.map_button.click()
    shapes.settle()
    assert "Differs" not in shapes.text


def test_typed_input_runs_and_bad_text_is_kept_with_a_reason(shapes):
    shapes.press("Ctrl+T")
    field, problem = shapes.panel.scratch_bar.field, shapes.panel.problem
    field.setPlainText("[20, 5], [[0, 0]")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert (problem.text(), field.toPlainText()) == ("A '[' is never closed.", "[20, 5], [[0, 0]")
    field.setPlainText(f"[20], {DIAMOND}")
    QTest.keyClick(field, Qt.Key.Key_Return)
    shapes.until_shown("⚠ broken: error", "not enough values to unpack")
    assert not problem.isVisible()
    fixture_menu(shapes.window, 0)["Type the input…"].trigger()
    dialog = shapes.panel.findChild(InputDialog)
    dialog.text.setPlainText(f"solve([4, 4],\n{DIAMOND})")
    dialog.accept()
    assert shapes.args[0] == [4, 4]


def test_a_typed_no_break_space_reaches_the_stages(shapes):
    shapes.press("Ctrl+T")
    field = shapes.panel.scratch_bar.field
    field.setPlainText("'a\xa0b', []")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert shapes.args[0] == "a\xa0b"
    fixture_menu(shapes.window, 0)["Type the input…"].trigger()
    dialog = shapes.panel.findChild(InputDialog)
    dialog.text.setPlainText("'c\xa0d',\n[]")
    dialog.accept()
    assert shapes.args[0] == "c\xa0d"


def test_a_scratch_input_is_kept_as_a_proposed_fixture(shapes):
    shapes.drag(shapes.pixel((2, 5)), shapes.pixel((7, 5)))
    shapes.press("Ctrl+K")
    dialog = shapes.panel.findChild(KeepDialog)
    assert dialog.expected.text() == "True"
    dialog.name.setText("further in")
    dialog.expected.setText("yes")
    dialog.accept()
    assert (dialog.isVisible(), dialog.problem.text()) == (True, "yes is not a value. Put text in quotes.")
    dialog.expected.setText("true")
    dialog.accept()
    wait(shapes.qtbot, lambda: shapes.state.rows and shapes.state.rows[-1].label == "further in")
    [kept] = shapes.window.context.store.proposed(shapes.state.case)
    assert (kept.call.args[0], kept.expected) == ([7, 5], True)


def test_a_witness_shows_its_other_answers_until_it_is_changed(shapes):
    others = {"a box test": Answer(True), "fixed": Answer(False)}
    shapes.state.set_scratch(Scratch("witness", Call(([1, 1], DIAMOND)), False, True, others))
    shapes.settle()
    assert [card.heading for card in shapes.view.figure.cards] == [
        "✗ a box test",
        "✓ broken",
        "✓ attempt",
        "✓ fixed",
    ]
    shapes.keys(Qt.Key.Key_BracketRight, Qt.Key.Key_Up)
    assert len(shapes.view.figure.cards) == 3


def test_a_heading_enlarges_its_stage(shapes):
    for count in (1, 3):
        QTest.mouseClick(shapes.view.viewport(), LEFT, pos=QPoint(shapes.view.width() // 2, 10))
        assert len(shapes.view.plots) == count


def test_pictures_and_inputs_leave_the_window(shapes, tmp_path):
    clipboard, copied = QApplication.clipboard(), {}
    for form in ("JSON", "Python", "WKT"):
        fixture_menu(shapes.window)[f"Copy the input as {form}"].trigger()
        copied[form] = clipboard.text()
    assert json.loads(copied["JSON"])["args"] == [[2, 5], DIAMOND]
    assert copied["Python"] == f"solve([2, 5], {DIAMOND})"
    assert copied["WKT"] == "GEOMETRYCOLLECTION (POINT (2 5), POLYGON ((5 0, 10 5, 5 10, 0 5, 5 0)))"
    shapes.pick("Copy the picture")
    width = clipboard.image().width()
    clipboard.clear()
    shapes.pick("Export as PNG…")
    dialog = shapes.panel.findChild(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(tmp_path / "out.png"))
    dialog.accept()
    wait(shapes.qtbot, lambda: QImage(str(tmp_path / "out.png")).width() == width > 1000)


def test_arcs_are_added_by_dragging_and_removed_by_a_double_click(driver, tmp_path):
    checks = "check('path', solve([['a', 'b'], ['b', 'c']]), 2)\n"
    driver.open(write_record(tmp_path / "case.json", **LENGTHS, checks=checks, category="Graphs"))
    driver.drag(driver.pixel_of("node a"), driver.pixel_of("node c"))
    assert driver.args == ([["a", "b"], ["b", "c"], ["a", "c"]],)
    driver.until_shown("broken: 3")
    QTest.mouseDClick(driver.view.viewport(), LEFT, pos=driver.pixel_of("arc: b – c"))
    assert driver.args == ([["a", "b"], ["a", "c"]],)


def test_a_cell_is_typed_in_and_another_view_can_be_chosen(driver, tmp_path):
    checks = "check('pair', solve([[0, 1], [4, 0]]), 1)\n"
    driver.open(write_record(tmp_path / "case.json", **LENGTHS, checks=checks, category="Voting"))
    QTest.mouseDClick(driver.view.viewport(), LEFT, pos=driver.pixel_of("0 loses to 1"))
    QTest.keyClicks(driver.panel.editor.field, "9\r")
    assert driver.args == ([[0, 9], [4, 0]],)
    assert not driver.panel.editor.field.isVisible()
    menu = driver.settle().panel.menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "Shapes").trigger()
    assert driver.settle().view.figure.drawing.view.kind.name == "shapes"


def test_a_value_with_no_picture_is_a_tree_opened_at_what_is_wrong(driver, tmp_path):
    code = "def solve(n):\n    return {'kept': list(range(450)), 'last': [1, n]}\n"
    checks = "check('deep', solve(2), {'kept': list(range(450)), 'last': [1, 3]})\n"
    driver.open(write_record(tmp_path / "case.json", broken=code, attempt=None, fixed=None, checks=checks))
    tree = driver.panel.tree

    def item(name):
        return tree.findItems(name, Qt.MatchFlag.MatchRecursive)[-1]

    assert tree.isVisible()
    assert (item("✗ ['last']").isExpanded(), item("✗ [1]").text(1), item("['kept']").childCount()) == (
        True,
        "2",
        0,
    )
    item("['kept']").setExpanded(True)
    driver.window.context.theme.set_mode("dark")
    item("250 more").setExpanded(True)
    assert item("[399]").text(1) == "399"


def test_data_that_defeats_a_picture_is_reported_and_shown_as_values(driver, tmp_path, monkeypatch):
    monkeypatch.setattr("fmgui.pictures.shapes.picture.draw", lambda subject, view: 1 / 0)
    with driver.qtbot.captureExceptions() as caught:
        driver.open(write_record(tmp_path / "case.json", **SHAPES))
    assert {kind for kind, _, _ in caught} == {ZeroDivisionError}
    assert driver.panel.tree.isVisible()


def test_a_withheld_stage_takes_no_room(driver, tmp_path):
    fields = {**SHAPES, "fixed": None, "member_only": {"stages": ["fixed"]}}
    driver.open(write_record(tmp_path / "case.json", **fields))
    assert [card.title for card in driver.view.figure.cards] == ["broken", "attempt"]
    driver.drag(driver.pixel((2, 5)), driver.pixel((5, 7)))
    driver.until_shown("broken: True no expected value")
    assert Stage.FIXED not in driver.state.row.checks


@needs_shared
@pytest.mark.parametrize(
    ("name", "label", "texts"),
    [
        (
            "FA-70401",
            "regression #38",
            ["Counted 2 edges at (10, 5)", "Counted no edge", "Counted 1 edge at (10, 5)"],
        ),
        ("FA-70736", "regression #6", ["V 5 E 3 C 3 ✗ F -1, not 1", "E - V + 1 -1", "✓ suggested"]),
        ("FA-12781", "head to head tie disqualifies", ["Returned 0 ✗ 0 ties with 1"]),
    ],
)
def test_the_real_records_tell_their_cause(driver, name, label, texts):
    state = driver.open(RECORDS / f"{name}.txt").state
    state.select(next(row.key for row in state.rows if row.label == label))
    driver.settle().until_shown(*texts)


def test_a_condition_that_the_run_never_came_to_is_not_called_false(shapes):
    activity = Activity(conditional=True, reached=False, expression="n > 5")
    figure = shapes.view.figure
    fixture = replace(figure.fixture, watch=None, activities={Stage.BROKEN: activity})
    assert "not reached: n > 5" in compose(fixture, figure.drawing).describe()


def test_the_middle_stage_gives_up_its_picture_where_text_would_be_too_small(qtbot, window, tmp_path):
    code = "def solve(rows):\n    return sum(row['price'] for row in rows) + {}\n".format
    rows = [
        {"name": f"item number {n}", "price": n, "shelf": "top left", "maker": "unknown"} for n in range(7)
    ]
    checks = f"check('sum', solve({rows}), 21)\n"
    path = write_record(tmp_path / "a.json", broken=code(1), attempt=code(2), fixed=code(0), checks=checks)
    ui = Driver(qtbot, window).open(path)
    wait(qtbot, lambda: ui.state.activities)
    shown = ui.settle().view.figure
    figure = replace(compose(replace(shown.fixture, watch=None), shown.drawing), sole_card=None)

    def pictures(height):
        rects = arrange(figure, figure.cards, QRectF(0, 0, 650, height), 4, 1, may_fold=True)
        return [len(card.plots) for card in rects.cards]

    assert [1, 0, 1] in map(pictures, range(200, 400, 20))
    assert pictures(700) == [1, 1, 1]
