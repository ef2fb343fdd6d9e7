from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from fmgui.casefiles import with_repair
from fmgui.model.case import Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.run import Answer
from fmgui.reviews.store import open_case
from fmgui.ui.controllers.questions import Question
from fmgui.ui.panels.reviews.deciding import DismissalDialog
from fmgui.ui.widgets.document import Document
from fmgui.ui.widgets.question import QuestionDialog
from tests.audit.samples import MATRICES, MOST_WINS, WINNER, WINNER_CONTRACT, case_of
from tests.catalog.helpers import write_lines
from tests.support import make_case, make_record
from tests.ui.driving import facts, right_click, wait
from tests.ui.driving import open_case as open_file

FEE = "def solve(age):\n    return 5 if age < 18 else 9\n"
PATIENCE = 60_000


@pytest.fixture
def panel(window):
    window.tabs.focus(window.findings)
    return window.findings


@pytest.fixture
def audit(panel, qtbot):
    """Opens a case, if given one, and waits for its audit."""

    def wait(case=None):
        if case:
            panel.state.set_case(case)
        qtbot.waitUntil(lambda: bool(panel.state.audit and panel.state.audit.complete), timeout=PATIENCE)
        return panel.state.audit

    return wait


def lines(panel, column=1):
    return [panel.list.topLevelItem(row).text(column) for row in range(panel.list.topLevelItemCount())]


def buttons(panel, row=0):
    """Those at the end of a row, by their text."""
    widget = panel.list.itemWidget(panel.list.topLevelItem(row), 2)
    return {button.text(): button for button in widget.findChildren(QToolButton)} if widget else {}


def more(panel):
    """The items under the More button, by their text."""
    panel.more_button.click()
    menu = QApplication.activePopupWidget()
    menu.hide()
    return {action.text(): action for action in menu.actions() if action.text()}


def click(view, index):
    view.scrollTo(index)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())


def added(state):
    return [row.call.args for row in state.rows if not row.variants]


def asked(panel, qtbot):
    """The dialog that is about to open."""

    def showing():
        return [dialog for dialog in panel.findChildren(QuestionDialog) if dialog.isVisible()]

    qtbot.waitUntil(lambda: bool(showing()), timeout=PATIENCE)
    return showing()[0]


def test_a_click_draws_an_example_and_adding_it_answers_the_finding(window, panel, audit, qtbot):
    state, matrix = panel.state, [[0, 0, 0], [0, 0, 0], [0, 1, 0]]
    first = audit(case_of(WINNER, MATRICES, WINNER_CONTRACT))
    assert "most wins, None if tied" in lines(panel)[0] and str(matrix) in lines(panel)[0]
    assert state.scratch is None
    click(panel.list, panel.list.model().index(0, 1))
    assert (state.scratch.call.args, state.scratch.expected, state.scratch.has_expected) == (
        (matrix,),
        None,
        True,
    )
    assert [answer.value for answer in state.scratch.others.values()] == [2]
    were_open = len(state.open_findings)
    buttons(panel)["Add fixture…"].click()
    asked(panel, qtbot).ok.click()  # the reference solution's answer is chosen already
    wait(qtbot, lambda: lines(panel, 0)[0] == "✓ answered" and state.scratch is None)
    assert (state.row.label, state.row.expected, state.row.variants) == (str(matrix), None, ())
    assert len(state.open_findings) < were_open and not buttons(panel)
    assert state.audit.trials is first.trials
    window.proposals.remove(window.proposals.fixtures)
    wait(qtbot, lambda: len(state.open_findings) == were_open)


def test_a_witness_marked_as_outside_the_contract_is_remembered(window, panel, audit, qtbot):
    case = case_of(FEE, [(4,), (40,)])
    assert audit(case).findings[0].witness.call.args == (18,)
    right_click(panel.list, panel.list.model().index(0, 1))["The example is outside the contract"].trigger()
    assert panel.state.audit is None
    assert [trial.witness.call.args for trial in audit().trials if trial.witness] == [(17,)]
    qtbot.waitUntil(lambda: bool(open_case(panel.context.store, case).requirements.excluded))
    more(panel)["Forget 1 input marked as outside the contract"].trigger()
    assert audit().findings[0].witness.call.args == (18,)


def test_notes_are_one_row_and_badge_nothing(window, panel, audit, qtbot):
    checks = "check('control', solve(-1), 1)\ncheck('regression', solve(2), 2)\n"
    audit(make_case(checks=checks, variants=(1,)))
    assert lines(panel)[-1] == "2 notes: controls fail; regression fixtures pass."
    assert not any("note" in fact or "warning" in fact for fact in facts(window))
    notes = panel.list.model().index(1, 0)
    click(panel.list, notes)
    assert panel.list.isExpanded(notes)
    click(panel.list, panel.list.model().index(1, 0, notes))
    assert (panel.state.row.label, panel.state.scratch) == ("regression", None)


def test_a_finding_leads_to_its_line_and_is_dismissed_on_its_row(window, panel, audit, qtbot):
    audit(case_of(FEE, [(4,), (40,)]))
    line = panel.state.case.sources[Stage.FIXED].text.split("\n").index("    return 5 if age < 18 else 9") + 1
    buttons(panel)["Dismiss…"].click()
    dialog = window.findChild(DismissalDialog)
    dialog.name.setText("Ada")
    dialog.reason.setPlainText("Nobody is 18.")
    dialog.confirm()
    wait(qtbot, lambda: list(buttons(panel)) == ["Restore…"])
    assert lines(panel)[0].endswith("Dismissed by Ada: Nobody is 18.") and not panel.state.open_findings
    right_click(panel.list, panel.list.model().index(0, 1))[f"Show line {line}"].trigger()
    assert panel.state.code_cursor == (Stage.FIXED, line)


def test_the_siblings_table_shows_what_catches_each_fault_and_opens_any(
    window, panel, audit, qtbot, tmp_path
):
    right = "def solve(n):\n    n = abs(n)\n    n = min(n, 50)\n    return n\n"
    faults = [
        right.replace("abs(n)", "n"),
        right.replace("min(n, 50)", "n"),
        "def solve(n):\n    return []\n",
    ]
    records = [
        make_record(broken, None, right, id=f"T-{number}", evaluation_group="sizes")
        for number, broken in enumerate(faults, 1)
    ]
    state = open_file(qtbot, window, write_lines(tmp_path / "all.jsonl", records))
    assert audit().findings[0].sibling == "T-2"
    panel.view.setCurrentIndex(1)
    model = panel.siblings.model()
    wait(qtbot, lambda: model.rowCount() == 3)
    assert [[model.index(row, column).data() for column in (0, 2, 3, 4)] for row in range(3)] == [
        ["T-1", "✓ 5 catch it", "·", "●"],
        ["T-2", "⚠ none catches it", "·", "·"],
        ["T-3", "another program", None, None],
    ]
    click(panel.siblings, model.index(1, 5))
    assert state.row.variants == (2,)
    click(panel.siblings, model.index(2, 0))
    wait(qtbot, lambda: state.case.id == "T-3")


def test_a_typed_answer_must_be_a_value(window, panel, audit, qtbot):
    audit(case_of(FEE, [(4,), (40,)]))
    panel.questions.ask([Question(Call((7,)), {"one": Answer(1), "same": Answer(1), "other": Answer("a&b")})])
    dialog = asked(panel, qtbot)
    assert (list(dialog.choices.values()), dialog.ok.isEnabled()) == ([1, "a&b"], False)
    qtbot.keyClicks(dialog.typed, "[3")
    dialog.ok.click()
    assert dialog.isVisible() and dialog.problem.text()
    qtbot.keyClicks(dialog.typed, "]")
    with qtbot.waitSignal(window.proposals.changed) as request:
        dialog.ok.click()
    assert [(each.call.args, each.expected, each.confirmed) for each in request.args[0]] == [
        ((7,), [3], True)
    ]


def test_with_no_oracle_each_missing_fixture_is_a_question(panel, audit, qtbot):
    code = "def solve(a, b):\n    v = a\n    t = v < 18\n    v = b\n    return [t, v < 18]\n"
    audit(case_of(code, [(4, 40), (40, 4)], "Who is a child?"))
    assert "Use the built-in reference solution" not in more(panel)
    assert panel.add_all_button.text() == "Add 2 fixtures…"
    panel.add_all_button.click()
    for _ in range(2):
        dialog = asked(panel, qtbot)
        assert "Who is a child?" in dialog.text.toPlainText() and not dialog.ok.isEnabled()
        list(dialog.choices)[-1].click()
        dialog.ok.click()
    wait(qtbot, lambda: len(added(panel.state)) == 2 and not panel.state.open_findings)
    assert not panel.add_all_button.isVisible()
    panel.view.setCurrentIndex(2)
    assert any("`<` to `>`" in line and "Caught by f" in line for line in lines(panel))
    panel.view.setCurrentIndex(3)
    assert any("there is no reference solution" in line for line in lines(panel))


def test_the_oracle_is_named_and_can_be_switched_off_or_replaced(window, panel, audit, qtbot, tmp_path):
    assert audit(case_of(MOST_WINS, MATRICES, WINNER_CONTRACT)).findings[0].code == "repair-counterexample"
    wait(qtbot, lambda: "Condorcet winner, applied because" in panel.status.text())
    more(panel)["Use the built-in reference solution"].trigger()
    assert "repair-counterexample" not in [finding.code for finding in audit().findings]
    assert not more(panel)["Use the built-in reference solution"].isChecked()
    oracle = tmp_path / "truth.py"
    panel.auditing.set_oracle(oracle)
    qtbot.waitUntil(lambda: "truth.py" in panel.status.text(), timeout=PATIENCE)
    oracle.write_text(WINNER)
    panel.run_button.click()
    assert audit().oracle.name == "truth.py"


def test_a_stopped_audit_stays_stopped_until_it_is_asked_for(window, panel, audit, qtbot):
    with qtbot.waitSignal(panel.state.finished, timeout=PATIENCE):
        panel.state.set_case(case_of(FEE, [(4,), (40,)]))
    window.flow.audit_again()
    assert panel.run_button.text() == "Stop"
    panel.run_button.click()
    with qtbot.waitSignal(panel.state.finished, timeout=PATIENCE):
        window.proposals.keep([Fixture("mine", Call((1,)), 5)])
    qtbot.waitUntil(lambda: not window.flow.busy, timeout=PATIENCE)
    assert panel.state.audit is None
    assert "stopped" in panel.status.text()
    panel.run_button.click()
    assert audit().findings


def test_an_audit_never_outlives_its_case_or_repair(panel, audit):
    case = case_of(FEE, [(4,), (40,)], published=False)
    assert audit(case).trials == ()
    panel.state.set_repair(with_repair(case, FEE))
    assert panel.state.audit is None
    assert "local repair" in audit().findings[0].message
    panel.state.set_repair(case)
    assert audit().trials == ()
    panel.state.set_case(replace(case, id="T-2"))
    assert (panel.state.audit, lines(panel)) == (None, [])


def test_a_difference_between_two_stages_is_listed_and_drawn(window, panel, audit, qtbot):
    audit(case_of(FEE, [(4,), (40,)]))
    with qtbot.waitSignal(panel.auditing.compared, timeout=PATIENCE):
        more(panel)["Compare broken with fixed"].trigger()
        window.tabs.focus(window.code)
    assert panel.isVisible()
    assert lines(panel)[0].startswith("They differ")
    assert (panel.state.scratch.call.args, panel.state.scratch.has_expected) == ((0,), False)


def test_a_message_wraps_when_the_list_narrows(panel, audit, qtbot):
    audit(case_of(WINNER, MATRICES, WINNER_CONTRACT))

    def height():
        return panel.list.visualItemRect(panel.list.topLevelItem(0)).height()

    wide = height()
    panel.list.setMaximumWidth(480)
    qtbot.waitUntil(lambda: height() >= wide + panel.fontMetrics().height())


def test_quoted_code_in_a_message_loses_its_backticks_and_stays_text(panel):
    text = Document(panel.context.theme, "A message")
    text.message("The edit `<b>` to `&lt;` in <i>x</i>, and a lone ` too.")
    assert text.toPlainText() == "The edit <b> to &lt; in <i>x</i>, and a lone ` too."


def test_ruling_one_input_out_goes_on_to_the_next_question(panel, audit, qtbot):
    audit(case_of(FEE, [(4,), (40,)]))
    panel.questions.ask([Question(Call((age,)), {"a": Answer(5), "b": Answer(9)}) for age in (-1, 18)])
    first = asked(panel, qtbot)
    first.outside.click()
    assert first.ok.text() == "Rule this input out"
    first.ok.click()
    assert "solve(18)" in asked(panel, qtbot).text.toPlainText()
