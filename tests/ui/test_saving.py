"""Nothing that is typed or kept in the real window is lost, and nothing leaves it unseen."""

import sqlite3
import threading
from contextlib import closing

import pytest
from PySide6.QtWidgets import QFileDialog

from fmgui.model.findings import Audit, Trial, Witness
from fmgui.model.fixture import Call, Fixture
from fmgui.model.notes import Note
from fmgui.model.review import Decision
from fmgui.reviews.anchors import fixture_anchor
from fmgui.reviews.evidence import evidence_of
from fmgui.reviews.sign_off import SignOff
from fmgui.reviews.store import Store
from fmgui.reviews.work import REPAIRS
from fmgui.ui.context import Context
from fmgui.ui.main_window import MainWindow
from fmgui.ui.panels.reviews.dialogs import FixtureChooser
from fmgui.ui.panels.reviews.export import ExportDialog
from fmgui.ui.panels.reviews.notes import NoteDialog
from fmgui.ui.state import Scratch
from tests.reviews.reviewing import sign
from tests.support import make_case, write_record
from tests.ui.driving import facts, open_case, wait

FIXTURES = [Fixture(f"mine {n}", Call((-n,)), n) for n in range(10, 30)]


@pytest.fixture
def state(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "a.json"))
    wait(qtbot, lambda: window.reviewing.drafts.ready)
    return state


@pytest.fixture
def other_window(qtbot, state, tmp_path):
    other = MainWindow(Context.open())
    open_case(qtbot, other, tmp_path / "a.json")
    yield other
    other.close()
    other.deleteLater()


def test_the_header_says_how_the_case_was_signed(qtbot, window, state):
    assert "✓ Accepted" not in facts(window)
    sign(window.context.store, state.case)
    state.reviews_changed.emit()
    wait(qtbot, lambda: "✓ Accepted" in facts(window))


def dialog_of(qtbot, window, kind):
    wait(qtbot, lambda: [each for each in window.findChildren(kind) if each.isVisible()])
    return next(each for each in window.findChildren(kind) if each.isVisible())


def test_two_windows_keep_both_repairs_and_say_so(qtbot, window, state, other_window):
    first, second = "def solve(n):\n    return 1\n", "def solve(n):\n    return 2\n"
    window.repair.editor.replace_text(first)
    assert window.save_work() == []
    other_window.repair.editor.replace_text(second)
    wait(qtbot, lambda: other_window.repairs.other_versions and other_window.context.tasks.idle)
    assert "another version of your local repair" in other_window.banner.message.text()
    other_window.repair.switch_button.click()
    assert (other_window.repair.editor.toPlainText(), other_window.repairs.other_versions) == (
        first,
        [second],
    )
    assert other_window.save_work() == []
    assert window.context.store.items(REPAIRS, state.case) == [second, first]


def test_code_from_elsewhere_never_erases_the_reviewers_own_repair(qtbot, window, state, tmp_path):
    mine, theirs, edited, attached = (f"def solve(n):\n    return {number}\n" for number in range(4))
    window.repair.editor.replace_text(mine)
    for code in (theirs, edited):
        (tmp_path / "theirs.py").write_text(code)
        if not window.repairs.linked:
            window.repairs.link(tmp_path / "theirs.py")
        wait(qtbot, lambda code=code: window.repair.editor.toPlainText() == code)
    window.repairs.adopt(attached)
    assert window.save_work() == []
    assert window.context.store.items(REPAIRS, state.case) == [mine, edited, attached]


def test_two_windows_keep_both_notes_and_say_so(qtbot, window, state, other_window):
    for each in (window, other_window):
        each.reviews.sign_off()
    for each, text in ((window, "one"), (other_window, "two")):
        qtbot.keyClicks(dialog_of(qtbot, each, type(each.reviews.dialog)).note, text)
        assert each.save_work() == []
    wait(qtbot, lambda: "Two windows wrote a note" in other_window.banner.message.text())
    assert window.context.store.drafts(state.case) == [Note("one"), Note("two")]
    assert other_window.reviews.history.topLevelItemCount() == 2


def test_closing_at_once_waits_for_a_slow_store(window, state):
    sign(window.context.store, make_case(id="T-9"))
    other = sqlite3.connect(window.context.store.path, isolation_level=None, check_same_thread=False)
    other.execute("BEGIN EXCLUSIVE")
    for fixture in FIXTURES:
        window.proposals.keep([fixture])
    window.reviewing.sign(
        state.case, SignOff("reviewer-a", Decision.REJECT), evidence_of(state.case, None, None)
    )
    threading.Timer(0.2, other.close).start()
    assert window.close()
    with closing(Store()) as store:
        assert (store.proposed(state.case), store.standing(state.case).state) == (FIXTURES, "rejected")


def test_closing_says_so_if_a_write_fails_and_tries_again(window, state):
    window.context.store.path.write_text("not a database, whatever its name says")
    window.proposals.keep(FIXTURES)
    assert not window.close()
    assert "not saved" in window.banner.message.text() and "damaged" in window.banner.problems[-1]
    window.context.store.path.unlink()
    assert window.close()
    with closing(Store()) as store:
        assert store.proposed(state.case) == FIXTURES


def test_an_export_shows_what_will_leave_and_leaves_other_cases_out(qtbot, window, state, tmp_path):
    for case in (state.case, make_case(id="PRIVATE")):
        sign(window.context.store, case)
    window.commands.find("Export reviews…").trigger()
    dialog = dialog_of(qtbot, window, ExportDialog)
    dialog.scope.setCurrentIndex(2)
    wait(qtbot, lambda: dialog.message.text() == "2 cases will leave.")
    dialog.scope.setCurrentIndex(0)
    wait(qtbot, dialog.confirm_button.isEnabled)
    assert (dialog.table.topLevelItemCount(), dialog.table.topLevelItem(0).text(0)) == (1, "T-1")
    dialog.confirm()
    target = dialog_of(qtbot, window, QFileDialog)
    target.setDirectory(str(tmp_path))
    target.accept()
    wait(qtbot, (tmp_path / "reviews.jsonl").exists)
    assert [line[:14] for line in (tmp_path / "reviews.jsonl").read_text().splitlines()] == ['{"case": "T-1"']


def test_unseen_fixtures_are_previewed(qtbot, window, state):
    witness = Witness(FIXTURES[0].call, 10, {}, departure="`n` is negative")
    state.set_audit(Audit(0, trials=(Trial("a mutant", 1, witness=witness),)))
    window.proposals.propose(FIXTURES)
    dialog = dialog_of(qtbot, window, FixtureChooser)
    assert window.proposals.fixtures == [] and "outside" in dialog.table.topLevelItem(0).text(3)
    dialog.confirm()
    assert window.proposals.fixtures == FIXTURES[1:]


def test_a_fixture_that_was_just_kept_takes_a_note(qtbot, window, state):
    fixture = FIXTURES[0]
    state.set_scratch(Scratch("typed", fixture.call))
    window.proposals.propose([fixture])
    wait(qtbot, lambda: state.result and state.rows[-1].label == fixture.label)
    window.reviewing.notes.open_row(state.rows[-1])
    dialog = dialog_of(qtbot, window, NoteDialog)
    qtbot.keyClicks(dialog.text, "why")
    dialog.accept()
    window.reviewing.notes.go_to(window.context.store.drafts(state.case)[0])
    assert (state.scratch, state.row.label) == (None, fixture.label)


def test_a_note_on_someone_elses_proposed_fixture_brings_the_fixture(qtbot, window, state):
    notes = [Note("see this", fixture=fixture_anchor(fixture)) for fixture in FIXTURES[:2]]
    sign(window.context.store, state.case, notes=notes, proposed=FIXTURES[:1])
    (review,) = window.context.store.standing(state.case).history
    assert review.notes[1].fixture.proposal == ""  # it was not attached
    window.reviewing.notes.go_to(review.notes[0])
    wait(qtbot, lambda: state.row.call == FIXTURES[0].call)
    assert state.row.expected == 10 and window.proposals.fixtures == []
