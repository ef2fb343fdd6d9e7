from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from fmgui.casefiles import load
from fmgui.catalog.connection import FORMAT
from fmgui.folders import CASES
from fmgui.ui.context import Context
from fmgui.ui.panels.library.model import Column
from fmgui.ui.widgets.document import TextDialog
from tests.catalog.helpers import LARGE, numbered, write_lines
from tests.support import make_case, write_record
from tests.ui.driving import open_case, press, wait


def test_several_cases_are_listed_and_none_is_run_unasked(ui, folder):
    ui.open(folder)
    assert (ui.ids, ui.state.case, ui.complaints) == (["A-1", "A-2", "B-1", "B-2"], None, [])
    assert [each.path.name for each in ui.state.listed()] == ["a1.json", "a2.json", "b1.json", "b2.json"]


def test_opening_adds_to_the_list_clears_the_search_and_shows_a_single_case(ui, folder):
    ui.open(folder / "b1.json")
    ui.panel.search.field.setText("waggle")
    ui.open(folder / "a2.json")
    assert (ui.ids, ui.state.case.id, ui.panel.search.field.text()) == (["A-2", "B-1"], "A-2", "")
    ui.open(folder)
    assert (len(ui.ids), ui.state.case) == (4, None)


def test_a_closed_case_stays_closed_until_its_file_is_opened_again(ui, folder):
    ui.open(folder)
    ui.click("A-2", Column.CLOSE)
    ui.click("B-1")
    ui.do("Close case")
    ui.reload()
    assert (ui.ids, ui.state.case) == (["A-1", "B-2"], None)
    ui.open(folder / "a2.json")
    assert ui.ids == ["A-1", "A-2", "B-2"]


def test_a_file_is_forgotten_with_its_last_case_or_closed_whole(ui, folder):
    lines = write_lines(folder / "many.jsonl", numbered(3))
    ui.open(lines, folder / "a1.json", folder / "b1.json")
    ui.choose("A-1", "Close")
    assert ui.cases.files.paths == (lines, folder / "b1.json")
    ui.choose("T-2", "Close all from “many.jsonl”")
    assert ui.ids == ["B-1"]
    ui.choose("B-1", "Close all")
    assert (ui.ids, ui.panel.nothing.text()[:18]) == ([], "No cases are open.")


def test_the_list_and_its_order_come_back_after_a_restart(ui, new_ui, folder):
    ui.open(folder)
    ui.click("B-2", Column.CLOSE)
    ui.click_heading(Column.ID)
    ui.click_heading(Column.ID)
    ui.click("A-2")
    ui.context.settings.sync()
    again = new_ui(Context.open())
    again.cases.reopen_last()
    again.settle()
    assert (again.ids, again.panel.table.current_entry.id) == (["B-1", "A-2", "A-1"], "A-2")


def test_the_first_launch_lists_the_bundled_cases(ui):
    ui.cases.reopen_last()
    ui.settle()
    assert len(ui.ids) > 1
    assert all(origin.path.is_relative_to(CASES) for origin in ui.state.listed())


def test_the_search_has_a_clear_button_only_while_it_has_text(ui, folder):
    ui.open(folder)
    field = ui.panel.search.field
    [clear] = field.actions()
    assert not clear.isVisible()
    field.setText("waggle")
    assert clear.isVisible()
    clear.trigger()
    assert (field.text(), ui.cases.query.text, clear.isVisible()) == ("", "", False)


def test_paths_with_no_case_leave_what_was_there(ui, folder):
    ui.open(folder)
    ui.open(folder / "missing.json")
    assert (len(ui.ids), ui.cases.files.paths) == (4, (folder,))
    assert ui.complaints == [f"{folder / 'missing.json'}: no such file or directory"]


def test_a_folder_with_no_case_is_named(ui, tmp_path):
    ui.open(tmp_path)
    assert ui.complaints == [f"{tmp_path}: there is no case in this folder"]
    assert ui.panel.footer.problems.isVisible()


def test_many_problems_make_one_complaint_and_a_full_list(ui, folder):
    for number in range(6):
        (folder / f"cut{number}.json").write_text((folder / "a1.json").read_text()[:-40])
    ui.open(folder)
    ui.reload()
    assert len(ui.ids) == 4
    (complaint,) = ui.complaints
    assert complaint.startswith(f"{folder / 'cut0.json'}: ")
    assert "5 more" in complaint
    ui.panel.footer.problems.click()
    dialog = ui.panel.findChild(TextDialog)
    dialog.copy()
    assert QApplication.clipboard().text().count(f"{folder}/cut") == dialog.text.blockCount() == 6
    dialog.reject()


def test_a_pasted_case_is_listed_opened_and_kept(ui, folder):
    pasted = make_case(id="P-1", title="<b>bold</b> & more")
    ui.open(folder)
    ui.open_case.open_pasted(pasted)
    ui.settle()
    assert (ui.state.case.id, ui.ids[-1]) == ("P-1", "P-1")
    assert "&lt;b&gt;bold" in ui.index("P-1").data(Qt.ItemDataRole.ToolTipRole)
    ui.open(folder / "b2.json")
    assert (ui.state.case.id, ui.state.listed()[-1]) == ("B-2", pasted)
    ui.choose("P-1", "Close")
    assert len(ui.ids) == 4


def test_a_case_whose_file_has_gone_is_reported_and_leaves_the_list(ui, folder):
    ui.open(folder)
    ui.click("A-1")
    (folder / "a2.json").unlink()
    ui.do("Next case")
    assert (ui.state.case.id, ui.open_case.entry.id) == ("A-1", "A-1")
    assert ui.ids == ["A-1", "B-1", "B-2"]
    assert "a2.json" in ui.complaints[0]


def test_a_reloaded_case_changes_its_row(ui, folder):
    ui.open(folder)
    ui.click("A-1")
    write_record(folder / "a1.json", id="A-9", category="Cicadas")
    ui.state.set_case(load(ui.state.case.location))
    ui.settle()
    assert ui.index("A-9", Column.CATEGORY).data() == "Cicadas"
    assert (len(ui.ids), ui.open_case.entry.id) == (4, "A-9")


def test_of_quick_choices_the_last_one_stays(ui, folder):
    ui.open(folder)
    ui.click("A-1")
    for _ in range(3):
        ui.open_case.step(1)
    ui.settle()
    assert ui.state.case.id == "B-2"


def test_reading_can_be_cancelled_and_taken_up_again(ui, tmp_path):
    path, footer = write_lines(tmp_path / "all.jsonl", numbered(LARGE)), ui.panel.footer

    def cancel_at_the_first_rows():
        if ui.cases.snapshot and ui.cases.progress and not cancelled:
            cancelled.append(True)
            ui.panel.check_button.click()

    cancelled = []
    ui.cases.progressed.connect(cancel_at_the_first_rows)
    ui.open(path)
    assert 0 < len(ui.ids) < LARGE
    assert (footer.resume.isVisible(), footer.bar.isVisible()) == (True, False)
    footer.resume.click()
    ui.settle()
    assert (len(ui.ids), footer.resume.isVisible()) == (LARGE, False)


def test_a_catalog_that_fails_under_a_search_is_rebuilt(ui, folder, home):
    ui.open(folder)
    ui.cases.library.catalog.close()
    (home / f"catalog-{FORMAT}.sqlite").write_bytes(b"not a database" * 500)
    ui.panel.search.field.setText("waggle")
    ui.settle()
    assert ui.ids == ["B-1"]
    assert "built anew" in ui.said[0]


def test_in_the_real_window_the_open_case_gets_its_result(window, qtbot, folder):
    window.files.open([folder / "a2.json"])
    cases = window.library.table.cases
    wait(qtbot, lambda: cases.index(0, Column.RESULT).data() == "✗ Does not reproduce")
    assert not window.context.state.result.verdict.holds


def test_one_key_reloads_both_the_open_case_and_the_list(window, qtbot, folder):
    state = open_case(qtbot, window, folder)
    before = state.case
    write_record(folder / "c.json", id="C-1")
    press(window, "Ctrl+R")
    wait(qtbot, lambda: state.case is not before and len(window.cases.listing.entries) == 5)
