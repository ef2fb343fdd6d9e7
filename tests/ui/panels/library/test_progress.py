"""What holds and what is signed."""

from fmgui.catalog.query import MY_QUEUE
from fmgui.ui.panels.library.model import Column
from tests.catalog.helpers import sign
from tests.support import BROKEN, write_record
from tests.ui.driving import wait


def sign_open_case(ui):
    sign(ui.context.store, ui.cases.listing.snapshot, ui.state.case.id)
    ui.state.reviewer = "reviewer-a"
    ui.state.reviews_changed.emit()
    ui.open_case.open_next_in_queue("Signed. ")
    ui.settle()


def test_check_all_puts_the_worst_first_and_counts_for_the_filters(ui, folder):
    write_record(
        folder / "b2.json", id="B-2", category="Bees", attempt=BROKEN.replace("return n", "return +n")
    )
    ui.open(folder)
    assert ui.column(Column.RESULT) == ["Not checked"] * 4
    ui.check_all()
    assert ui.ids[0] == "A-2"
    assert ui.column(Column.RESULT) == ["✗ Does not reproduce", *["Reproduces"] * 3]
    assert ui.said[0].startswith("Checked 4 cases: 3 reproducing")
    filters = ui.panel.search.filters
    assert (filters["Do not reproduce"].text(), filters["Not audited"].isEnabled()) == (
        "Do not reproduce  1",
        False,
    )
    ui.choose("A-2", "List “Ants”")
    ui.filter_by("Do not reproduce")
    assert ui.ids == ["A-2"]
    ui.filter_by("With findings")
    assert all(text.startswith("⚠") for text in ui.column(Column.FINDINGS))
    ui.choose("B-2", "List the cases with stages-alike")
    assert ui.ids == ["B-2"]


def test_check_all_waits_for_the_self_test_and_for_the_index(ui, folder):
    ui.context.consent.check()
    ui.cases.open([folder / "a1.json", folder / "a2.json"])
    ui.batch.check_all()
    ui.settle()
    assert ui.said[0].startswith("Checked 2 cases: 1 reproducing")


def test_check_all_shows_progress_and_can_be_stopped(ui, qtbot, folder):
    write_record(folder / "c.json", id="C-1", category="Cats", broken="def solve(n):\n    while True: pass\n")
    ui.open(folder)
    footer, button = ui.panel.footer, ui.panel.check_button
    button.click()
    wait(qtbot, lambda: footer.bar.value() > 0)
    assert (footer.status.text()[:8], button.text()) == ("Running:", "Stop")
    button.click()
    ui.settle()
    assert (button.text(), footer.bar.isVisible()) == ("Check all", False)
    results = dict(zip(ui.ids, ui.column(Column.RESULT), strict=True))
    assert (results["A-1"], results["C-1"]) == ("Reproduces", "Not checked")


def test_signing_works_through_the_queue_and_says_when_it_is_done(ui, folder):
    ui.open(folder)
    ui.click_heading(Column.ID)
    ui.filter_by("Need me")
    ui.click("A-2")
    seen = []
    for _ in range(3):
        sign_open_case(ui)
        seen.append((ui.state.case.id, ui.panel.search.filters["Need me"].text()))
    assert seen == [("B-1", "Need me  3"), ("B-2", "Need me  2"), ("A-1", "Need me  1")]
    ui.do("Next case that needs me")
    sign_open_case(ui)
    assert ui.said == ["This is the only case left that needs you.", "Signed. No case needs you."]
    assert (ui.ids, ui.panel.footer.status.text()) == ([], "0 of 4 cases. None needs you.")


def test_a_changed_case_is_stale_and_left_to_sign_again(ui, folder):
    ui.open(folder)
    ui.click("A-1")
    sign_open_case(ui)
    write_record(folder / "a1.json", id="A-1", category="Ants", contract="Reworded.")
    ui.reload()
    assert (ui.index("A-1", Column.REVIEW).data(), ui.cases.listing.count(MY_QUEUE)) == ("↻ Stale", 4)


def test_a_damaged_review_store_leaves_the_library_usable(ui, folder):
    ui.context.store.path.write_bytes(b"not a database" * 500)
    ui.open(folder)
    assert len(ui.ids) == 4
    assert "cannot show review states" in ui.said[0]
