"""Deciding together, in the real window."""

from contextlib import closing

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from fmgui.casefiles import load
from fmgui.model.case import Location
from fmgui.model.findings import Audit, Finding, Severity
from fmgui.model.fixture import Call, Fixture
from fmgui.reviews.exchange import export_reviews
from fmgui.reviews.store import Store
from tests.catalog.helpers import variants, write_lines
from tests.reviews.reviewing import COUNT, FILES, sign, write_folder
from tests.ui.driving import open_case, press, wait

HANDED = {"proposed": [Fixture("at the limit", Call(([3], 3)), 1)], "repair": COUNT.format("x >= limit")}


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "case")


@pytest.fixture
def opened(qtbot, window):
    def opened(path):
        window.reviewing.set_team("reviewer-a", 2)
        state = open_case(qtbot, window, path)
        wait(qtbot, lambda: window.reviewing.standing and state.audit and state.audit.complete)
        return state

    return opened


def dialog(qtbot):
    wait(qtbot, QApplication.activeModalWidget)
    top = QApplication.activeModalWidget()
    top.activateWindow()
    wait(qtbot, top.isActiveWindow)
    return top


def keys(top, *sequences):
    for sequence in sequences:
        QTest.keySequence(top.focusWidget(), QKeySequence(sequence))


def test_the_dialog_shows_the_others_verdicts_and_hands_work_back(qtbot, window, opened, folder):
    store = window.context.store
    sign(store, load(Location(folder)), "accept", "reviewer-b", "Reads well.")
    state = opened(folder)
    window.proposals.keep(HANDED["proposed"])
    window.repairs.adopt(HANDED["repair"])
    wait(qtbot, lambda: state.case.local_repair and state.result and window.proposals.fixtures)
    press(window, "Ctrl+Return")
    top = dialog(qtbot)
    assert "Accepted by reviewer-b" in top.page.toPlainText() and "Reads well." in top.page.toPlainText()
    keys(top, "C")
    for says_so in (True, False):
        top.extras.fixtures.click()
        assert ("will not be attached" in top.message.text()) == says_so
    keys(top, "Ctrl+Return")
    wait(qtbot, lambda: state.standing.latest_attached())
    assert (state.standing.latest_attached().repair, window.reviewing.standing.state) == (
        HANDED["repair"],
        "disputed",
    )
    assert len(state.standing.latest_attached().proposed) == 1


def test_accepting_over_an_error_needs_a_note_unless_it_is_dismissed(qtbot, window, opened, folder):
    state = opened(folder)
    window.flow.stop()
    error = Finding("expected-disputed", Severity.ERROR, "The oracle gives 3.")
    state.set_audit(Audit(0, (error,), complete=True))
    press(window, "Ctrl+Return")
    keys(top := dialog(qtbot), "A", "Ctrl+Return")
    assert "expected-disputed needs a note" in top.message.text()
    top.reject()

    window.tabs.focus(window.findings)
    next(
        button for button in window.findings.findChildren(QToolButton) if button.text() == "Dismiss…"
    ).click()
    keys(top := dialog(qtbot), "Ctrl+Return")
    assert "needs a written reason" in top.message.text()
    QTest.keyClicks(top.reason, "The oracle is for another contract.")
    keys(top, "Ctrl+Return")
    wait(qtbot, lambda: state.dismissal_of(error) and not QApplication.activeModalWidget())

    window.reviews.sign_off()
    keys(dialog(qtbot), "A", "Ctrl+Return")
    wait(qtbot, lambda: window.reviews.headline.text().endswith("It has 1 of 2 approvals."))


def test_a_dispute_is_settled_by_setting_a_verdict_aside(qtbot, window, opened, folder):
    for verdict, name in (("accept", "reviewer-a"), ("reject", "reviewer-b")):
        vote = sign(window.context.store, load(Location(folder)), verdict, name)
    opened(folder)
    window.tabs.bring_forward(window.reviews)
    assert window.reviews.history.item.review == vote
    window.reviews.row_buttons["Dismiss…"].click()
    QTest.keyClicks((top := dialog(qtbot)).reason, "Withdrawn.")
    keys(top, "Ctrl+Return")
    wait(qtbot, lambda: window.reviewing.standing.state == "accepted")


def test_what_is_handed_back_is_neither_run_nor_written_unasked(qtbot, window, opened, folder):
    sign(window.context.store, load(Location(folder)), "changes", "reviewer-b", **HANDED)
    state = opened(folder)
    assert not state.case.local_repair and not window.proposals.fixtures
    window.reviews.attached_button.click()
    top = dialog(qtbot)
    assert "None of it has been run." in top.message.text() and "at the limit" in top.page.toPlainText()
    top.run_button.click()
    wait(qtbot, lambda: "fixed misses 1" in top.page.toPlainText())
    assert (folder / "fixed.py").read_text() == FILES["fixed.py"]
    top.confirm_button.click()
    wait(qtbot, lambda: len(state.case.fixtures) == 3 and window.reviewing.standing)
    assert (folder / "fixed.py").read_text() == HANDED["repair"]
    assert "1 fixture added, fixed line 2" in window.reviews.headline.text()


def test_variants_are_signed_with_one_tick(qtbot, window, opened, tmp_path):
    records = variants(3)
    opened(write_lines(tmp_path / "all.jsonl", records))
    press(window, "Ctrl+Return")
    top = dialog(qtbot)
    wait(qtbot, top.extras.variants.isVisible)
    top.extras.variants.click()
    top.choose(next(iter(top.choices)))
    keys(top, "Ctrl+Return")
    wait(qtbot, lambda: window.context.store.briefs().keys() == {record["id"] for record in records})


def test_a_colleagues_export_is_opened_used_and_accepted(qtbot, window, opened, folder, tmp_path):
    own, store = load(Location(folder)), window.context.store
    with closing(Store(tmp_path / "theirs")) as theirs:
        sign(theirs, own, "changes", "reviewer-b", **HANDED)
        export_reviews(path := tmp_path / "reviews.jsonl", theirs.all_records())
    state = opened(path)
    assert (state.standing.state, state.case.local_repair, store.all_records()) == ("changes", None, [])
    window.reviews.import_button.click()
    wait(qtbot, lambda: store.standing(own).state == "changes")

    window.reviews.attached_button.click()
    dialog(qtbot).confirm_button.click()
    wait(qtbot, lambda: state.case.local_repair and state.result and window.proposals.fixtures)
    window.reviews.sign_off()
    keys(dialog(qtbot), "A", "Ctrl+Return")
    wait(qtbot, lambda: "reviewer-b, please look again." in window.reviews.headline.text())


def test_work_for_an_older_content_is_written_only_when_confirmed_twice(qtbot, window, opened, folder):
    sign(window.context.store, load(Location(folder)), "changes", "reviewer-b", **HANDED)
    (folder / "fixed.py").write_text(later := COUNT.format("not x < limit"))
    opened(folder)
    window.reviews.attached_button.click()
    (top := dialog(qtbot)).confirm_button.click()
    assert "fixed line 2" in top.message.text() and window.save_work() == []
    assert (folder / "fixed.py").read_text() == later
    top.confirm_button.click()
    wait(qtbot, lambda: (folder / "fixed.py").read_text() == HANDED["repair"])
