from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from fmgui.casefiles import with_repair
from fmgui.model.case import Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.run import Answer
from fmgui.reviews.store import open_case
from fmgui.ui.controllers.questions import Question
from fmgui.ui.widgets.question import QuestionDialog
from tests.audit.samples import MATRICES, MOST_WINS, WINNER, WINNER_CONTRACT, case_of
from tests.ui.driving import facts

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


def lines(panel):
    return [panel.list.topLevelItem(row).text(1) for row in range(panel.list.topLevelItemCount())]


def added(state):
    return [row.call.args for row in state.rows if not row.variants]


def test_one_click_draws_a_witness_and_one_more_keeps_it(window, panel, audit, qtbot):
    state = panel.state
    first = audit(case_of(WINNER, MATRICES, WINNER_CONTRACT))
    assert "most wins, None if tied" in lines(panel)[0]
    assert state.scratch is None
    spot = panel.list.visualItemRect(panel.list.topLevelItem(0)).center()
    qtbot.mouseClick(panel.list.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    matrix = [[0, 0, 0], [0, 0, 0], [0, 1, 0]]
    assert (state.scratch.call.args, state.scratch.expected, state.scratch.has_expected) == (
        (matrix,),
        None,
        True,
    )
    assert [answer.value for answer in state.scratch.others.values()] == [2]
    assert str(matrix) in panel.detail.toPlainText()
    qtbot.mouseClick(panel.keep_button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: added(state) == [(matrix,)] and state.result is not None, timeout=PATIENCE)
    assert not panel.keep_button.isEnabled()
    qtbot.waitUntil(lambda: not window.flow.busy, timeout=PATIENCE)
    assert state.audit is first


def asked(panel, qtbot):
    """The dialog that is about to open."""

    def showing():
        return [each for each in panel.findChildren(QuestionDialog) if each.isVisible()]

    qtbot.waitUntil(lambda: bool(showing()), timeout=PATIENCE)
    return showing()[0]


def test_fixtures_that_an_oracle_confirms_are_offered_for_keeping(window, panel, audit, qtbot):
    proposals = audit(case_of(WINNER, MATRICES, WINNER_CONTRACT)).proposals
    assert panel.keep_all_button.text().startswith(f"Keep {len(proposals)}")
    with qtbot.waitSignal(window.proposals.preview_needed) as request:
        panel.keep_all_button.click()
    assert request.args == [list(proposals)]


def test_a_witness_marked_as_outside_the_contract_is_remembered(window, panel, audit, qtbot):
    case = case_of(FEE, [(4,), (40,)])
    assert audit(case).findings[0].witness.call.args == (18,)
    panel.keep_button.click()
    dialog = asked(panel, qtbot)
    dialog.outside.click()
    dialog.ok.click()
    assert panel.state.audit is None
    assert [trial.witness.call.args for trial in audit().trials if trial.witness] == [(17,)]
    qtbot.waitUntil(lambda: bool(open_case(panel.context.store, case).requirements.excluded))
    window.commands.refresh()
    window.commands.find("Forget those marks").trigger()
    assert audit().findings[0].witness.call.args == (18,)


def test_an_answer_becomes_the_selected_row_and_the_header_counts_it(window, panel, audit, qtbot):
    audit(case_of(FEE, [(4,), (40,)], "Under 18 pays 5."))
    assert "Under 18 pays 5." in panel.detail.toPlainText()
    lead = panel.state.audit.findings[0]
    for witness in {each.witness.call.key: each.witness for each in (lead, *lead.alike)}.values():
        panel.questions.answer(witness.call, witness.expected)
        qtbot.waitUntil(lambda: panel.state.scratch is None, timeout=PATIENCE)
        assert (panel.state.row.call.key, panel.state.row.variants) == (witness.call.key, ())
    assert "Audit: nothing open" in facts(window)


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


def test_with_no_oracle_each_proposed_fixture_is_a_question(panel, audit, qtbot):
    audit(case_of(FEE, [(4,), (40,)], "Children pay 5."))
    assert panel.oracle.isHidden()
    assert panel.keep_all_button.text() == "Answer all 2…"
    panel.keep_all_button.click()
    for _ in range(2):
        dialog = asked(panel, qtbot)
        assert "Children pay 5." in dialog.text.toPlainText()
        next(choice for choice, value in dialog.choices.items() if value == 5).click()
        dialog.ok.click()
    qtbot.waitUntil(lambda: sorted(added(panel.state)) == [(17,), (18,)], timeout=PATIENCE)
    assert [row.expected for row in panel.state.rows if not row.variants] == [5, 5]
    assert not panel.keep_all_button.isVisible()
    qtbot.waitUntil(lambda: "answered" in panel.list.topLevelItem(0).text(2), timeout=PATIENCE)
    panel.view.setCurrentIndex(1)
    [item] = panel.list.findItems("`5` to `6`", Qt.MatchFlag.MatchContains, 1)
    assert item.text(2) == "by f0"
    panel.view.setCurrentIndex(2)
    assert any("there is no reference solution" in line for line in lines(panel))


def test_the_oracle_is_named_and_can_be_switched_off_or_replaced(window, panel, audit, qtbot, tmp_path):
    assert audit(case_of(MOST_WINS, MATRICES, WINNER_CONTRACT)).findings[0].code == "repair-counterexample"
    assert "Condorcet winner, applied because" in panel.status.text()
    assert panel.oracle.isVisible()
    window.commands.refresh()
    window.commands.find("Use the built-in oracle").trigger()
    assert "repair-counterexample" not in [finding.code for finding in audit().findings]
    assert panel.oracle.currentText() == "No oracle"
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
    window.tabs.focus(window.code)
    with qtbot.waitSignal(panel.auditing.compared, timeout=PATIENCE):
        panel.auditing.compare(Stage.BROKEN, Stage.FIXED)
    assert panel.isVisible()
    assert lines(panel)[0].startswith("They differ")
    assert (panel.state.scratch.call.args, panel.state.scratch.has_expected) == ((0,), False)


def test_a_message_wraps_when_the_list_narrows(panel, audit, qtbot):
    audit(case_of(WINNER, MATRICES, WINNER_CONTRACT))

    def height():
        return panel.list.visualItemRect(panel.list.topLevelItem(0)).height()

    wide = height()
    panel.list.setMaximumWidth(300)
    qtbot.waitUntil(lambda: height() >= wide + panel.fontMetrics().height())


def test_quoted_code_in_a_message_loses_its_backticks_and_stays_text(panel):
    panel.detail.clear()
    panel.detail.message("The edit `<b>` to `&lt;` in <i>x</i>, and a lone ` too.")
    assert panel.detail.toPlainText() == "The edit <b> to &lt; in <i>x</i>, and a lone ` too."


def test_a_witness_that_is_changed_and_kept_answers_its_finding(window, panel, audit, qtbot):
    witness = audit(case_of(FEE, [(4,), (40,)])).findings[0].witness
    panel.auditing.show_witness(witness)
    assert not panel.state.is_answered(witness)
    window.proposals.keep([Fixture(panel.state.scratch.label, Call((19,)), 9)])
    qtbot.waitUntil(lambda: panel.state.is_answered(witness), timeout=PATIENCE)


def test_a_kept_witness_does_not_answer_the_same_edit_on_another_line(window, panel, audit, qtbot):
    code = "def solve(a, b):\n    v = a\n    t = v < 18\n    v = b\n    return [t, v < 18]\n"
    findings = audit(case_of(code, [(4, 40), (40, 4)])).findings
    one, other = (it.witness for it in findings if "`<` to `<=`" in it.message)
    window.proposals.keep([Fixture(one.label, one.call, one.expected)])
    qtbot.waitUntil(lambda: panel.state.is_answered(one), timeout=PATIENCE)
    assert one.label == other.label and not panel.state.is_answered(other)


def test_ruling_one_input_out_goes_on_to_the_next_question(panel, audit, qtbot):
    audit(case_of(FEE, [(4,), (40,)]))
    panel.questions.ask([Question(Call((age,)), {"a": Answer(5), "b": Answer(9)}) for age in (-1, 18)])
    first = asked(panel, qtbot)
    first.outside.click()
    assert first.ok.text() == "Rule this input out"
    first.ok.click()
    assert "solve(18)" in asked(panel, qtbot).text.toPlainText()
