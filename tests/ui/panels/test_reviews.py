import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from fmgui.casefiles import with_repair
from fmgui.model.case import Location, Stage
from fmgui.model.findings import Audit, Finding, Severity
from fmgui.model.fixture import Call, Fixture
from fmgui.model.notes import Note
from fmgui.reviews.anchors import fixture_anchor, line_anchor
from fmgui.reviews.store import Store, StoreError
from fmgui.running import verify_case
from fmgui.ui.actions import FIXTURE_MENU, LINE_MENU
from tests.reviews.reviewing import HOSTILE, child, sign
from tests.support import BROKEN, FIXED, make_case, write_record
from tests.ui.driving import open_case, right_click
from tests.ui.panels.reviewer import CASE, Reviewer, press

OTHER = make_case(id="T-2")
EDITED = make_case(broken="def solve(n):\n    return n + 0\n")
JUNK = b"not a database, whatever its name says"


@pytest.fixture
def user(context, qtbot, runner):
    context.settings.setValue("reviews/reviewer", "reviewer-a")
    user = Reviewer(context, qtbot, runner)
    yield user
    context.tasks.close()
    user.cases.close()
    user.window.close()
    user.window.deleteLater()


def test_three_keys_sign_and_then_the_next_case_is_asked_for(user):
    user.open(CASE)
    user.press("Ctrl+Return", "A", "Ctrl+Return")
    assert user.heard == []
    (review,) = user.history()
    assert (review.reviewer, review.verdict, review.evidence.holds) == ("reviewer-a", "accept", True)
    assert len(review.evidence.grid) == 10
    assert (user.heard, user.dialog) == (["changed", "next"], None)
    assert user.panel.headline.text() == "✓ Accepted by reviewer-a."


def test_no_slip_of_a_key_signs_or_signs_twice(user):
    user.open(CASE)
    user.press("Ctrl+Return", "Ctrl+Return", "Return", "Right")
    assert user.history() == () and user.dialog.verdict is None
    user.press("R")
    user.type("a car")
    user.press("Alt+C", "Return")
    assert user.history() == ()
    QTest.keySequence(user.dialog, QKeySequence("Ctrl+Return, Alt+A, Ctrl+Return"))
    assert [(review.verdict, review.note) for review in user.history()] == [("changes", "a car\n")]


@pytest.mark.parametrize(("config", "guess"), [("[user]\nname = reviewer-g\n", "reviewer-g"), ("", "")])
def test_the_name_is_first_gits_and_then_remembered(context, qtbot, runner, monkeypatch, home, config, guess):
    (home / "gitconfig").write_text(config)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("HOME", str(home))
    user = Reviewer(context, qtbot, runner)
    user.open(CASE)
    user.press("Ctrl+Return")
    assert user.dialog.name.text() == guess
    user.press("Alt+W", "Ctrl+A")
    user.type("reviewer-b, again")
    user.press("Return", "R", "Ctrl+Return")
    assert user.history()[0].reviewer == "reviewer-b, again"
    user.press("Ctrl+Return")
    assert user.dialog.name.text() == "reviewer-b, again"
    user.press("Esc")
    user.window.deleteLater()


def test_accepting_a_case_that_does_not_hold_needs_a_reason(user):
    user.open(case := make_case(fixed=BROKEN))
    user.press("Ctrl+Return", "A", "Ctrl+Return")
    assert "needs a written reason" in user.dialog.message.text() and user.history(case) == ()
    user.type("known")
    user.press("Ctrl+Return")
    assert user.history(case)[0].evidence.holds is False


def test_a_case_that_could_not_be_run_can_be_rejected(user):
    user.open(CASE, run=False)
    user.press("Ctrl+Return", "R", "Ctrl+Return")
    assert user.history()[0].evidence.holds is None


def test_the_checklist_fills_in_while_the_dialog_is_open(user):
    user.open(CASE, run=False)
    user.state.set_runs([], running=True)
    user.press("Ctrl+Return", "A", "Ctrl+Return")
    assert "still running" in user.dialog.message.text()
    user.finish_run()
    user.state.set_audit(Audit(0, (Finding("stages-alike", Severity.WARNING, HOSTILE),)))
    shown = user.dialog.page.toPlainText()
    assert (
        "The case reproduces" in shown and HOSTILE.replace("`", "") in shown and "had not finished" in shown
    )
    user.press("Ctrl+Return")
    evidence = user.history()[0].evidence
    assert evidence.findings[0].code == "stages-alike" and "had not finished" in evidence.not_checked[-1]


@pytest.mark.parametrize(("arrival", "cause"), [(OTHER, "another case"), (EDITED, "changed on disk")])
def test_a_sign_off_never_lands_on_what_arrived_meanwhile(user, arrival, cause):
    user.open(CASE)
    user.press("Ctrl+Return", "A")
    user.type("half a thou")
    user.open(arrival)
    assert user.dialog is None and cause in user.heard[0]
    assert user.store.all_records() == []
    user.open(CASE)
    user.press("Ctrl+Return")
    assert (user.dialog.note.toPlainText(), user.dialog.verdict) == ("half a thou", None)


def test_a_reload_that_changes_nothing_leaves_the_dialog_open(user):
    user.open(CASE)
    user.press("Ctrl+Return", "A")
    user.open(replace(CASE, title="Reworded"))
    user.press("Ctrl+Return")
    assert user.history()[0].title == "Reworded"


def test_a_slow_store_blocks_nothing_and_the_sign_off_stays_on_its_case(user):
    sign(user.store, make_case(id="T-3"))
    user.open(CASE)
    with closing(sqlite3.connect(user.store.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        user.press("Ctrl+Return", "A", "Ctrl+Return")
        assert user.dialog.message.text() == "Saving…"
        user.state.set_case(OTHER)
    assert (len(user.history(CASE)), user.history(OTHER), user.heard) == (1, (), ["changed"])


def test_a_store_that_fails_keeps_the_text_until_it_works_again(user):
    user.store.path.write_bytes(JUNK)
    user.open(CASE)
    assert "damaged" in user.panel.page.toPlainText()
    user.press("Ctrl+Return", "C")
    user.type("precious")
    user.press("Ctrl+Return")
    user.settle()
    assert user.dialog.message.text().startswith("Not signed.") and "changed" not in user.heard
    user.press("Esc")
    user.open(OTHER)
    user.open(CASE)
    with pytest.raises(StoreError):
        user.store.flush()
    assert user.store.path.read_bytes() == JUNK
    user.store.path.unlink()
    user.press("Ctrl+Return", "C", "Ctrl+Return")
    assert user.history()[0].note == "precious"
    assert user.store.drafts(CASE) == user.reviews.drafts.items == []


def test_a_half_written_note_survives_kill_9():
    code = """
import signal; signal.alarm(100)
from PySide6.QtTest import QTest
from fmgui.running import verify_case
from fmgui.ui.app import headless_app
from fmgui.running import verify_case
from fmgui.ui.context import Context
from tests.ui.panels.reviewer import Reviewer
app, context = headless_app(), Context.open()
user = Reviewer(context, None, None)
panel = user.panel
context.state.set_case(case)
panel.sign_off()
while not panel.dialog:
    QTest.qWait(5)
QTest.keyClicks(panel.dialog.note, "half a thou")
while not context.tasks.idle:
    QTest.qWait(5)
os.kill(os.getpid(), 9)
"""
    with child(code) as process, closing(Store()) as store:
        assert process.wait(120) == -9
        assert store.drafts(CASE) == [Note("half a thou")]


def test_notes_go_with_the_sign_off_and_lead_back_to_their_anchors(user, qtbot):
    user.open(CASE)
    user.state.set_variant(3)
    noted = user.state.rows[1].key
    user.state.select(noted)
    user.state.code_cursor = Stage.ATTEMPT, 5
    for menu, text in ((FIXTURE_MENU, "odd input"), (LINE_MENU, "wrong sign")):
        user.actions.of_menu(menu)[0].perform()
        user.type(text)
        user.press("Ctrl+Return")
    user.press("Ctrl+Return", "C", "Ctrl+Return")
    assert [f"{note.anchor}: {note.text}" for note in user.history()[0].notes] == [
        "fixture “regression down”: odd input",
        "attempt, line 5: wrong sign",
    ]
    user.open(OTHER)
    user.open(CASE)
    user.panel.history.setFocus()
    user.press("Down", "Return")
    assert user.state.row.key == noted
    with qtbot.waitSignal(user.state.line_picked) as request:
        user.press("Down", "Return")
    assert request.args == [Stage.ATTEMPT, 5]


def test_a_draft_can_be_edited_and_deleted(user):
    user.open(CASE)
    user.reviews.notes.open_row(user.state.row)
    user.type("one")
    user.press("Esc")
    user.panel.row_buttons["Edit…"].click()
    user.type(" two")
    user.settle()
    assert [note.text for note in user.store.drafts(CASE)] == ["one two"]
    user.press("Alt+D")
    user.qtbot.waitUntil(lambda: not user.store.drafts(CASE))


def test_a_note_follows_its_line_and_is_answered_and_marked_done(user, tmp_path):
    on_line = Note(HOSTILE, line=line_anchor(CASE, Stage.BROKEN, 5))
    sign(user.store, CASE, "changes", "reviewer-b", notes=[on_line])
    user.open(moved := make_case(broken="# moved\n" + BROKEN))
    notes = user.reviews.notes
    assert {number: mark.is_open for number, mark in notes.on_lines(Stage.BROKEN).items()} == {6: True}
    assert notes.on_lines(Stage.ATTEMPT) == {} and user.panel.headline.text().endswith("1 open note.")
    user.press("Ctrl+Return")
    assert "1 open note" in user.dialog.page.toPlainText()
    user.press("Esc")

    notes.open_line(Stage.BROKEN, 6)
    user.type("Why?")
    user.press("Return")
    user.settle()
    (box,) = QApplication.activeModalWidget().boxes
    assert (box.replies.text(), box.answer.text()) == ("Answered by reviewer-a: Why?", "")
    box.done_button.click()
    user.settle()
    assert not notes.on_lines(Stage.BROKEN)[6].is_open and box.done_button.text() == "Reopen"
    user.type("Typed, and then closed.")
    user.press("Ctrl+Return")
    user.settle()
    assert QApplication.activeModalWidget() is None

    with closing(Store(tmp_path)) as theirs:
        theirs.merge(reversed(user.store.records(moved)))
        standing = theirs.standing(CASE)
    assert (standing.open_notes, len(standing.replies)) == (0, 3) and standing.needs("reviewer-b", None)


def test_a_note_marks_its_fixture_and_is_closed_from_its_row(user):
    user.open(CASE)
    noted, other = user.state.rows[:2]
    sign(user.store, CASE, "changes", "reviewer-b", notes=[Note("odd", fixture=fixture_anchor(noted))])
    user.state.reviews_changed.emit()
    user.settle()
    notes, history = user.reviews.notes, user.panel.history
    assert (notes.on_row(noted).tooltip, notes.on_row(other)) == ("reviewer-b: odd", None)
    menu = right_click(history, history.indexFromItem(history.topLevelItem(0).child(0)))
    assert list(menu) == ["Go there", "Answer…", "Mark done"]
    menu["Mark done"].trigger()
    user.settle()
    assert not notes.on_row(noted).is_open and user.panel.row_buttons["Reopen"].isVisible()


@pytest.mark.parametrize(("code", "is_attached"), [(FIXED, True), (BROKEN, False), ("def solve(:", False)])
def test_only_a_repair_that_passes_is_attached_by_default_and_no_other_leaves(user, code, is_attached):
    user.open(with_repair(CASE, f"{code}  # private\n"))
    user.press("Ctrl+Return", "C")
    assert user.dialog.extras.repair.isChecked() is is_attached
    user.press("Ctrl+Return")
    user.settle()
    assert ("# private" in user.store.records(CASE)[0].line) is is_attached


def test_an_added_fixture_is_unconfirmed_until_the_reviewer_confirms_it(user):
    guess = Fixture("guess", Call((0,)), 0, confirmed=False)
    user.open(CASE, run=False)
    user.proposals.keep([guess])
    result = verify_case(user.runner, CASE, all_variants=True, fixtures=[guess])
    user.state.set_runs(result.runs, running=False, result=result)
    user.state.select(user.state.rows[-1].key)
    user.press("Ctrl+Return")
    assert user.dialog.evidence.grid[-1].expected == "0 (unconfirmed)"
    user.press("Esc")
    confirm = user.actions.of_menu(FIXTURE_MENU)[1]
    confirm.perform()
    user.settle()
    assert [fixture.confirmed for fixture in user.store.proposed(CASE)] == [True] and not confirm.enabled()


def test_a_stale_case_shows_what_changed_and_notes_stay_text(user):
    sign(user.store, CASE, reviewer="<b>a</b>", note=HOSTILE)
    user.open(EDITED, run=False)
    assert user.panel.headline.text() == "↻ Stale. Since it was signed: broken line 5."
    shown = user.panel.page.toPlainText()
    assert "return n\n" in shown and "return n + 0" in shown
    assert HOSTILE in shown and "<b>a</b>" in shown


def test_a_sign_off_made_elsewhere_shows_on_coming_back(user, qapp):
    user.open(CASE, run=False)
    with closing(Store()) as elsewhere:
        sign(elsewhere, CASE, "reject", "reviewer-b")
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    user.settle()
    assert (user.panel.headline.text(), user.heard) == ("✗ Rejected by reviewer-b.", ["changed"])


def test_export_and_import(user, tmp_path):
    sign(user.store, CASE)
    user.sharing.export_to(user.store.records(CASE), path := tmp_path / "reviews.jsonl")
    user.settle()
    user.store.path.unlink()
    user.open(CASE, run=False)
    user.sharing.import_from(tmp_path / "missing.jsonl")
    user.settle()
    assert "missing.jsonl: cannot be read" in user.heard[-1]
    user.sharing.import_from(path)
    user.settle()
    assert user.panel.headline.text() == "✓ Accepted by reviewer-a."


def test_a_report_on_the_listed_cases_names_what_it_left_out(user, tmp_path):
    listed = [Location(write_record(tmp_path / "a.json")), Location(tmp_path / "gone.json"), OTHER]
    user.state.listed = lambda: listed
    user.sharing.report_on_listed(path := tmp_path / "report.md")
    user.settle()
    text = path.read_text()
    assert "## T-1" in text and "## T-2" in text and "gone.json" in text
    assert "gone.json" in user.heard[-1] and user.sharing.written == path


def test_a_report_on_the_open_case_has_its_pictures_and_its_audit(user, tmp_path):
    checks = "check('flat', solve([[0, 0], [4, 0], [4, N], [0, 0]]), 4)\n"
    user.open(make_case("def solve(r):\n    return 0\n", None, "def solve(r):\n    return len(r)\n", checks))
    user.state.set_audit(Audit(0, (Finding("stages-alike", Severity.WARNING, "On screen."),), complete=True))
    user.sharing.report_on_case(path := tmp_path / "report.html")
    user.settle()
    assert "On screen." in path.read_text() and path.read_text().count("<img") == 5


def test_a_stopped_report_leaves_the_old_file(user, tmp_path):
    (path := tmp_path / "report.csv").write_text("old")
    user.state.listed = lambda: [make_case(broken="def solve(n):\n    while True: pass\n")]
    user.sharing.report_on_listed(path)
    user.qtbot.waitUntil(lambda: len(list(tmp_path.iterdir())) == 2, timeout=60_000)
    user.panel.strip.button.click()
    user.settle()
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_queue_is_signed_in_the_real_window_without_the_mouse(window, context, qtbot, tmp_path):
    context.settings.setValue("reviews/reviewer", "reviewer-a")
    verdicts = {"T-0": "A", "T-1": "C", "T-2": "R"}
    for name in verdicts:
        write_record(tmp_path / f"{name}.json", id=name)
    state = context.state
    open_case(qtbot, window, tmp_path)
    for name, key in verdicts.items():
        qtbot.waitUntil(lambda name=name: bool(state.result) and state.case.id == name, timeout=60_000)
        window.commands.refresh()
        press(qtbot, window, "Ctrl+Return")
        qtbot.waitUntil(lambda: window.reviews.dialog is not None, timeout=60_000)
        press(qtbot, window, key, "Ctrl+Return")
        qtbot.waitUntil(lambda: window.reviews.dialog is None, timeout=60_000)
    states = [context.store.briefs()[name][-1].verdict.state for name in verdicts]
    assert states == ["accepted", "changes", "rejected"]
