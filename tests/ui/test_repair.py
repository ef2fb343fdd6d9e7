import os

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fmgui.casefiles.suggestions import is_suggestion
from fmgui.model.case import Origin, Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.reviews.store import Store
from fmgui.ui.state import Scratch
from fmgui.ui.theme import LIGHT
from tests.support import FIXED, write_record
from tests.ui.driving import cells, code_lines, facts, open_case, press, titles, wait


def repaired(state, text):
    return state.result and state.case.local_repair and text in state.case.local_repair.code


def test_a_typed_repair_runs_as_local_beside_the_published_one(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    press(window, "Ctrl+4")
    editor = window.repair.editor
    editor.selectAll()
    qtbot.keyClicks(editor, "def solve(n):")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.keyClicks(editor, "return max(n, -n)")
    wait(qtbot, lambda: repaired(state, "max(n, -n)") and Stage.REPAIR in state.activities)
    assert titles(window.grid.model)[-2:] == ["fixed\n2/2", "local repair\n2/2"]
    assert "◆ Local repair" in facts(window)
    assert window.repair.status.text().startswith("✓ Passes 10 of 10")
    wait(qtbot, lambda: "local repair" in [line.tag for line in code_lines(window)])
    assert state.case.sources[Stage.FIXED].origin is Origin.PUBLISHED


def test_a_fault_has_one_line_number_in_the_editor_and_the_program(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", fixed=None))
    window.repair.editor.replace_text("import json\ndef solve(n):\n    return nothing\n")
    wait(qtbot, lambda: repaired(state, "nothing"))
    editor, line = (
        window.repair.editor,
        state.case.local_repair.source.text.split("\n").index("    return nothing") + 1,
    )
    assert window.repair.status.text().startswith(f"⚠ Line {line}: NameError")
    assert editor.fault_line == editor.number_of(2) == line > 3


def test_every_line_has_its_number_in_the_program_though_the_harness_parts_them(qtbot, window, tmp_path):
    code = "import math\ndef half(n):\n    return n / 2\ndef solve(n):\n    return math.fabs(2 * half(n))\n"
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    editor = window.repair.editor
    editor.replace_text(code)
    wait(qtbot, lambda: repaired(state, "fabs"))
    program = state.case.local_repair.source.text.split("\n")
    assert [program[editor.number_of(index) - 1] for index in range(5)] == code.splitlines()


def test_the_tab_starts_from_the_suggested_repair_which_is_unproven_until_it_is_edited(
    qtbot, window, tmp_path
):
    broken = "def solve(n):\n    return n if n > 0 else n\n"
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", broken=broken, fixed=None))
    editor = window.repair.editor
    wait(qtbot, lambda: state.case.candidate and state.result)
    assert (editor.code(), state.case.local_repair) == (state.case.candidate.code, None)
    assert "suggested repair, unproven" in window.repair.status.text()
    editor.appendPlainText("# only a comment")
    wait(qtbot, lambda: repaired(state, "only a comment"))
    assert is_suggestion(state.case.local_repair.code)
    editor.appendPlainText("LIMIT = 1")
    wait(qtbot, lambda: repaired(state, "LIMIT"))
    assert "fmgui suggested" not in state.case.local_repair.code
    window.repairs.discard()
    assert editor.code() == state.case.candidate.code


def test_an_invisible_character_is_shown_and_survives_an_edit(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    press(window, "Ctrl+4")
    editor = window.repair.editor

    def has_red():
        image = editor.viewport().grab().toImage()
        return any(image.pixelColor(x, 10) == QColor(LIGHT.bad) for x in range(image.width()))

    editor.replace_text("SPACE = ' '\n")
    assert not has_red()
    editor.replace_text("SPACE = '\xa0'\n")
    assert has_red()
    wait(qtbot, lambda: repaired(state, "'\xa0'"))


def test_a_repair_survives_leaving_at_once_and_closing_at_once(qtbot, window, tmp_path):
    first = write_record(tmp_path / "first.json", fixed=None)
    open_case(qtbot, window, first)
    window.repair.editor.replace_text(FIXED)
    state = open_case(qtbot, window, write_record(tmp_path / "second.json", id="T-2"))
    assert state.case.local_repair is None
    open_case(qtbot, window, first)
    wait(qtbot, lambda: repaired(state, "abs"))
    window.repair.editor.replace_text(FIXED + "# last words\n")
    window.close()
    store = Store()
    assert store.repair(state.case).endswith("# last words\n")
    store.close()


def test_a_linked_file_is_followed_through_a_save_by_rename(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", fixed=None))
    file = tmp_path / "mine.py"
    file.write_text("def solve(n):\n    return 7\n")
    window.repairs.link(file)
    wait(qtbot, lambda: repaired(state, "return 7"))
    assert cells(window)[0][-1] == "✗ 7"
    (tmp_path / "mine.tmp").write_text(FIXED)
    os.replace(tmp_path / "mine.tmp", file)
    wait(qtbot, lambda: repaired(state, "abs"))
    assert cells(window)[0][-1] == "✓ 1"


def test_export_and_discard(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    window.repairs.start_from(Stage.ATTEMPT)
    wait(qtbot, lambda: repaired(state, "-n"))
    with qtbot.waitSignal(state.announced, timeout=30_000, check_params_cb=lambda text: "Wrote" in text):
        window.repairs.export_patch(tmp_path / "mine.patch")
    assert "-    return n\n+    return -n\n" in (tmp_path / "mine.patch").read_text()
    window.repairs.discard()
    wait(qtbot, lambda: state.result and window.context.tasks.idle)
    assert (state.case.local_repair, window.context.store.repair(state.case)) == (None, None)
    assert len(titles(window.grid.model)) == 6
    press(window, "Ctrl+Z")
    wait(qtbot, lambda: repaired(state, "-n"))


def test_a_repair_that_misses_an_added_fixture_gets_no_tick(qtbot, window, tmp_path):
    open_case(qtbot, window, write_record(tmp_path / "case.json"))
    window.proposals.keep([Fixture("mine", Call((77,)), 0)])
    window.repair.editor.replace_text("def solve(n):\n    return max(n, -n)\n")
    wait(qtbot, lambda: "and misses 1 that you added" in window.repair.status.text())
    assert window.repair.status.text().startswith("✗ Passes 10 of 10")


def test_a_discarded_repair_leaves_no_answer_on_the_scratch_input(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json"))
    window.repair.editor.replace_text("def solve(n):\n    return 0\n")
    wait(qtbot, lambda: repaired(state, "return 0"))
    state.set_scratch(Scratch("mine", Call((-5,))))
    wait(qtbot, lambda: state.row.label == "mine" and Stage.REPAIR in state.row.checks)
    window.repairs.discard()
    assert list(state.row.checks) == [Stage.BROKEN, Stage.ATTEMPT, Stage.FIXED]
