"""A case with no repair gets a candidate in its third column."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from fmgui.casefiles.suggestions import as_suggestion
from fmgui.model.case import UNPROVEN, Origin, Stage
from fmgui.ui.widgets.question import QuestionDialog
from tests.support import write_record
from tests.ui.driving import facts, open_case, titles, wait

COUNT = "def solve(xs, limit):\n    return len([x for x in xs if x {}])\n".format
# No fixture has an item that equals the limit, so `>` and `>=` both pass.
CHECKS = """check('some', solve([1, 9, 7], 5), 2)
check('none', solve([2, 0], 4), 0)
check('all', solve([8, 3, 6], 1), 3)
check('one', solve([3, 12, 4, 6], 9), 1)
"""
WITHHELD = {
    "broken": COUNT("< limit"),
    "attempt": COUNT("!= limit"),
    "fixed": None,
    "checks": CHECKS,
    "member_only": {"stages": ["fixed"]},
}


@pytest.fixture
def opened(qtbot, window, tmp_path):
    def open_record(**fields):
        state = open_case(qtbot, window, write_record(tmp_path / "case.json", **{**WITHHELD, **fields}))
        wait(qtbot, lambda: window.candidates.search and state.result)
        return state

    return open_record


def codes(window):
    return [each.repair.code for each in window.candidates.candidates]


def asked(qtbot, window):
    window.candidate_bar.decide.click()
    wait(qtbot, lambda: any(each.isVisible() for each in window.findChildren(QuestionDialog)))
    return next(each for each in window.findChildren(QuestionDialog) if each.isVisible())


def test_the_candidate_fills_the_third_column_and_grounds_the_audit(qtbot, window, opened):
    state = opened()
    assert state.case.lineup[Stage.FIXED].origin is Origin.CANDIDATE
    assert any("suggested" in title and "unproven" in title for title in titles(window.grid.model))
    assert UNPROVEN in window.candidate_bar.message.toolTip()
    assert window.candidate_bar.adopt.isVisible()
    assert state.result.verdict.holds
    wait(qtbot, lambda: state.audit and state.audit.complete)
    assert state.audit.reference is Origin.CANDIDATE


def test_one_click_uses_it_as_the_local_repair(qtbot, window, opened):
    state = opened()
    code = window.candidates.chosen.repair.code
    window.candidate_bar.adopt.click()
    wait(qtbot, lambda: state.case.local_repair and state.result)
    assert state.case.local_repair.code == as_suggestion(code)
    assert "◆ Local repair, unproven" in facts(window)
    assert state.case.lineup[Stage.FIXED].origin is Origin.LOCAL
    assert not window.candidate_bar.isVisible()


def open_codes(state):
    return [finding.code for finding in state.open_findings]


def test_an_answer_drops_the_wrong_candidates_and_undo_brings_them_back(qtbot, window, opened):
    state = opened()
    before, question = codes(window), window.candidates.question
    assert {COUNT("> limit"), COUNT(">= limit")} <= set(before)
    wait(qtbot, lambda: "candidates-disagree" in open_codes(state) and "warning" in facts(window)[0])
    right = question.answers[-1].value
    dialog = asked(qtbot, window)
    next(choice for choice, value in dialog.choices.items() if value == right).click()
    dialog.ok.click()

    wait(qtbot, lambda: codes(window) != before and state.result and not state.searching)
    assert codes(window) == [
        code for code, answer in zip(before, question.answers, strict=True) if answer.value == right
    ]
    assert state.case.candidate.code in codes(window)
    assert [(each.call, each.expected) for each in window.proposals.fixtures] == [(question.call, right)]
    wait(qtbot, lambda: state.audit and state.audit.complete and not window.flow.busy)
    assert ("candidates-disagree" in open_codes(state)) == (len(codes(window)) > 1)

    window.context.undo.undo()
    wait(qtbot, lambda: codes(window) == before)


def test_the_findings_list_the_input_on_which_the_candidates_disagree(qtbot, window, opened):
    state = opened()
    window.tabs.bring_forward(window.findings)
    wait(qtbot, lambda: state.audit and state.audit.complete)
    row = window.findings.list.message
    assert (row.finding.code, row.witness.call) == ("candidates-disagree", state.undecided.call)
    window.findings.list.picked.emit()
    wait(
        qtbot, lambda: "where the suggested repair (unproven) gives" in window.summary.sentence.toPlainText()
    )
    others = list(window.pictures.pictures.fixture.other_checks())
    assert len(others) == len({answer.value for answer in state.undecided.answers}) - 1
    window.candidate_bar.adopt.click()
    wait(qtbot, lambda: state.case.local_repair and state.result)
    assert state.undecided is None


def test_an_input_outside_the_contract_is_not_asked_about_again(qtbot, window, opened):
    state = opened()
    call = window.candidates.question.call
    dialog = asked(qtbot, window)
    dialog.outside.click()
    dialog.ok.click()
    wait(qtbot, lambda: state.requirements.excluded and not window.flow.busy)
    assert call not in [each.call for each in window.candidates.search.undecided]
    assert window.proposals.fixtures == []


def test_the_search_can_be_stopped_and_started_again(qtbot, window, tmp_path):
    state = window.context.state

    def stop_the_first_search():
        if state.searching:
            state.searching_changed.disconnect(stop_the_first_search)
            QTimer.singleShot(0, window.candidate_bar.search.click)

    state.searching_changed.connect(stop_the_first_search)
    open_case(qtbot, window, write_record(tmp_path / "case.json", **WITHHELD))
    wait(qtbot, lambda: state.audit and state.audit.complete)
    assert (state.case.candidate, state.audit.reference) == (None, None)
    assert "stopped" in window.candidate_bar.message.text()
    window.candidate_bar.search.click()
    wait(qtbot, lambda: state.case.candidate)


def test_where_none_is_found_the_bar_says_why(window, opened):
    state = opened(broken=COUNT("> limit"))
    assert state.case.candidate is None
    assert window.candidate_bar.message.text() == "No suggested repair"
    window.candidate_bar.why_none.click()
    assert "passes every fixture" in window.findChild(QMessageBox).text()


def test_a_case_with_a_repair_is_not_searched(qtbot, window, tmp_path):
    fields = {**WITHHELD, "fixed": COUNT("> limit"), "member_only": None}
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", **fields))
    assert not (state.searching or window.candidates.search or window.candidate_bar.isVisible())


def test_its_buttons_leave_room_for_every_tab(qtbot, window, opened):
    opened()
    window.resize(1100, 720)
    wait(qtbot, window.candidate_bar.decide.isVisible)
    qtbot.wait(50)
    tabs = window.tabs.bar
    assert tabs.rect().contains(tabs.tabRect(tabs.count() - 1))
