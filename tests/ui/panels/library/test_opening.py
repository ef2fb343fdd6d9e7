from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from fmgui.casefiles import load
from fmgui.folders import CASES
from fmgui.ui.context import Context
from fmgui.ui.widgets.document import TextDialog
from tests.catalog.helpers import LARGE, numbered, write_lines
from tests.support import make_case, write_record
from tests.ui.driving import open_case, press, wait


def test_opening_lists_the_cases_and_opens_the_first(ui, folder):
    ui.open(folder)
    assert ui.lines == ["[Ants]", "A-1", "A-2", "[Bees]", "B-1", "B-2"]
    assert (ui.state.case.id, ui.cases.paths, ui.complaints) == ("A-1", [folder], [])
    assert [each.path.name for each in ui.state.listed()] == ["a1.json", "a2.json", "b1.json", "b2.json"]


def test_the_last_case_and_the_arrangement_come_back_after_a_restart(ui, new_ui, folder):
    ui.open(folder)
    ui.do("Next case")
    ui.do("No groups")
    ui.context.settings.sync()
    again = new_ui(Context.open())
    again.open(folder)
    assert (again.state.case.id, again.lines) == ("A-2", ["A-1", "A-2", "B-1", "B-2"])


def test_opening_something_else_replaces_the_list_and_clears_the_search(ui, folder):
    ui.open(folder)
    ui.panel.search.field.setText("waggle")
    ui.open(folder / "a2.json")
    assert (ui.ids, ui.state.case.id, ui.panel.search.field.text()) == (["A-2"], "A-2", "")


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
    assert (len(ui.ids), ui.state.case.id, ui.cases.paths) == (4, "A-1", [folder])
    assert ui.complaints == [f"{folder / 'missing.json'}: no such file or directory"]


def test_with_nothing_to_keep_it_falls_back_to_the_bundled_cases(ui, tmp_path):
    ui.open(tmp_path)
    assert ui.state.case.location.path.is_relative_to(CASES)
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
    assert (ui.state.case.id, ui.lines[-2:]) == ("P-1", ["[No category]", "P-1"])
    assert "&lt;b&gt;bold" in ui.panel.view.currentIndex().data(Qt.ItemDataRole.ToolTipRole)
    ui.open(folder / "b2.json")
    assert (ui.state.case.id, ui.ids, ui.state.listed()[-1]) == ("B-2", ["B-2", "P-1"], pasted)


def test_a_case_whose_file_has_gone_is_reported_and_leaves_the_list(ui, folder):
    ui.open(folder)
    (folder / "a2.json").unlink()
    ui.do("Next case")
    assert (ui.state.case.id, ui.open_case.entry.id) == ("A-1", "A-1")
    assert ui.ids == ["A-1", "B-1", "B-2"]
    assert "a2.json" in ui.complaints[0]


def test_a_reloaded_case_changes_its_row(ui, folder):
    ui.open(folder)
    write_record(folder / "a1.json", id="A-9", category="Cicadas")
    ui.state.set_case(load(ui.state.case.location))
    ui.settle()
    assert ui.lines[-2:] == ["[Cicadas]", "A-9"]
    assert (len(ui.ids), ui.open_case.entry.id) == (4, "A-9")


def test_of_quick_choices_the_last_one_stays(ui, folder):
    ui.open(folder)
    for _ in range(3):
        ui.open_case.step(1)
    ui.settle()
    assert ui.state.case.id == "B-2"


def test_reading_can_be_cancelled_and_taken_up_again(ui, tmp_path):
    path, footer = write_lines(tmp_path / "all.jsonl", numbered(LARGE)), ui.panel.footer

    def cancel_at_the_first_rows():
        if ui.cases.paths and footer.cancel.isVisible() and not cancelled:
            cancelled.append(True)
            footer.cancel.click()

    cancelled = []
    ui.cases.progressed.connect(cancel_at_the_first_rows)
    ui.open(path)
    assert 0 < len(ui.ids) < LARGE
    assert (ui.state.case.id, footer.resume.isVisible(), footer.bar.isVisible()) == ("T-1", True, False)
    footer.resume.click()
    ui.settle()
    assert (len(ui.ids), footer.resume.isVisible()) == (LARGE, False)


def test_a_catalog_that_fails_under_a_search_is_rebuilt(ui, folder, home):
    ui.open(folder)
    ui.cases.library.catalog.close()
    (home / "catalog-3.sqlite").write_bytes(b"not a database" * 500)
    ui.panel.search.field.setText("waggle")
    ui.settle()
    assert ui.ids == ["B-1"]
    assert "built anew" in ui.said[0]


def test_in_the_real_window_the_open_case_gets_its_result(window, qtbot, folder):
    window.files.open([folder / "a2.json"])
    cases = window.library.view
    wait(qtbot, lambda: "does not hold" in str(cases.currentIndex().data(Qt.ItemDataRole.AccessibleTextRole)))
    assert not window.context.state.result.verdict.holds


def test_one_key_reloads_both_the_open_case_and_the_list(window, qtbot, folder):
    state = open_case(qtbot, window, folder)
    before = state.case
    write_record(folder / "c.json", id="C-1")
    press(window, "Ctrl+R")
    wait(qtbot, lambda: state.case is not before and len(window.cases.listing.entries) == 5)
