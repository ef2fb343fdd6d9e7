"""What holds and what is signed."""

from PySide6.QtCore import Qt

from fmgui.catalog.query import MY_QUEUE
from fmgui.running import RunSettings
from fmgui.ui.panels.library.overview import Overview
from tests.catalog.helpers import sign
from tests.support import CHECKS, write_record
from tests.ui.driving import press, wait


def sign_open_case(ui):
    sign(ui.context.store, ui.cases.listing.snapshot, ui.state.case.id)
    ui.state.reviewer = "reviewer-a"
    ui.state.reviews_changed.emit()
    ui.open_case.open_next_in_queue("Signed. ")
    ui.settle()


def test_verify_all_marks_each_case_and_does_not_repeat_itself(ui, folder):
    ui.open(folder)
    press(ui.window, "Ctrl+Shift+R")
    ui.settle()
    ui.do("Does not hold")
    assert ui.ids == ["A-2"]
    ui.do("Verify all")
    ui.context.consent.check(RunSettings(timeout=9))
    ui.do("Verify all")
    assert ui.said == [
        "Verified 4 cases: 3 of 4 hold.",
        "Nothing new to verify: 3 of 4 hold.",
        "Verified 4 cases: 3 of 4 hold.",
    ]


def test_verify_all_waits_for_the_self_test_and_for_the_index(ui, folder):
    ui.context.consent.check()
    ui.cases.open([folder])
    ui.batch.verify_all()
    ui.settle()
    assert ui.said == ["Verified 4 cases: 3 of 4 hold."]


def test_verify_all_shows_progress_and_can_be_cancelled(ui, qtbot, folder):
    write_record(folder / "c.json", id="C-1", category="Cats", broken="def solve(n):\n    while True: pass\n")
    ui.open(folder)
    footer = ui.panel.footer
    footer.verify.click()
    wait(qtbot, lambda: footer.bar.value() > 0)
    assert (footer.status.accessibleDescription()[:10], footer.verify.isVisible()) == ("Verifying:", False)
    footer.cancel.click()
    ui.settle()
    assert (footer.verify.isVisible(), footer.bar.isVisible()) == (True, False)
    ui.do("Not verified")
    assert "C-1" in ui.ids
    assert "A-1" not in ui.ids


def test_signing_works_through_the_queue_and_says_when_it_is_done(ui, folder):
    ui.open(folder)
    ui.do("My queue")
    ui.do("Next case")
    left = ui.panel.footer.queue
    seen = []
    for _ in range(3):
        sign_open_case(ui)
        seen.append((ui.state.case.id, left.accessibleDescription()))
    assert seen == [
        ("B-1", "3 in my queue"),
        ("B-2", "2 in my queue"),
        ("A-1", "1 in my queue"),
    ]
    ui.do("Next case in my queue")
    sign_open_case(ui)
    assert ui.said == ["This is the only case left in your queue.", "Signed. No case needs you."]
    assert (ui.ids, left.accessibleDescription()) == ([], "✓ My queue is empty")


def test_a_changed_case_is_stale_and_left_to_sign_again(ui, folder):
    ui.open(folder)
    sign_open_case(ui)
    write_record(folder / "a1.json", id="A-1", category="Ants", contract="Reworded.")
    ui.reload()
    ui.do("Stale")
    assert (ui.ids, ui.cases.listing.count(MY_QUEUE)) == (["A-1"], 4)


def test_a_damaged_review_store_leaves_the_library_usable(ui, folder):
    ui.context.store.path.write_bytes(b"not a database" * 500)
    ui.open(folder)
    assert (ui.state.case.id, len(ui.ids)) == ("A-1", 4)
    assert "cannot show review states" in ui.said[0]


def shown(table):
    """The rows of one of the overview's tables, each by the titles of the columns that are not hidden."""
    model = table.model()
    columns = [column for column in range(model.columnCount()) if not table.isColumnHidden(column)]
    names = [model.headerData(column, Qt.Orientation.Horizontal) for column in columns]
    return [
        names,
        *([model.index(row, column).data() for column in columns] for row in range(model.rowCount())),
    ]


def test_the_overview_counts_by_category_and_reviewer_and_leads_to_the_cases(ui, qtbot, folder):
    ui.open(folder)
    ui.do("Verify all")
    sign_open_case(ui)
    ui.do("Overview…")
    overview = ui.panel.findChild(Overview)
    assert shown(overview.table) == [
        ["Category", "Cases", "✓ Hold", "✗ Fail", "Not audited", "✓ Accepted", "○ Unsigned", "Progress"],
        ["All cases", "4", "3", "1", "4", "1", "3", "25%"],
        ["Ants", "2", "1", "1", "2", "1", "1", "50%"],
        ["Bees", "2", "2", "–", "2", "–", "2", "0%"],
    ]
    assert shown(overview.team)[1:] == [["reviewer-a", "1", "1", "25%"]]
    overview.table.setCurrentIndex(overview.table.model().index(1, 3))
    qtbot.keyClick(overview.table, Qt.Key.Key_Return)
    ui.settle()
    assert ui.ids == ["A-2"]


def test_audit_all_sorts_worst_first_filters_by_finding_and_fills_the_overview(ui, folder):
    write_record(
        folder / "b2.json", id="B-2", category="Bees", checks=CHECKS + "check('control down', solve(-1), 1)\n"
    )
    ui.open(folder)
    ui.panel.footer.audit.click()
    ui.settle()
    ui.do("Audit all")
    assert [said.partition(":")[0] for said in ui.said] == ["Audited 4 cases", "Nothing new to audit"]
    ui.do("Worst first")
    assert ui.lines == ["A-2", "B-2", "A-1", "B-1"]

    menu = ui.panel.search.finding_menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "control-fails (1)").trigger()
    ui.settle()
    assert (ui.ids, ui.panel.search.in_force.accessibleDescription()) == (["B-2"], "control-fails")

    ui.do("Overview…")
    titles, everything, *_ = shown(ui.panel.findChild(Overview).table)
    warnings = sum(ui.cases.listing.marks[it.number].severities["warning"] for it in ui.cases.snapshot)
    assert ("Not audited" in titles, everything[titles.index("⚠ Warnings")]) == (False, str(warnings))
