"""A project's case in the window."""

from fmgui.model.case import Stage
from fmgui.model.run import outcomes_of
from fmgui.workflows.project.starting import start_project_case
from tests.project.projects import write_files
from tests.ui.driving import open_case, wait

TESTS = "from m import size\ndef test_down(): assert size(-2) == 2\n"


def node_ids(state):
    return state.result and list(outcomes_of(state.result.of(Stage.BROKEN)[0].checks))


def test_a_change_in_the_project_is_offered_and_taken(qtbot, window, runner, tmp_path):
    write_files(top := tmp_path / "mine", {"m.py": "def size(n):\n    return n\n", "test_m.py": TESTS})
    start_project_case(runner, tmp_path / "case", {Stage.BROKEN: top / "m.py"}, top / "test_m.py")
    state, bar = open_case(qtbot, window, tmp_path / "case"), window.project_bar
    assert window.grid.model.heading(0) == "test_m.py::test_down" and not bar.isVisible()

    (top / "test_m.py").write_text(TESTS + "def test_up(): assert size(3) == 3\n")
    wait(qtbot, bar.refresh_button.isVisible)
    assert "test_m.py changed" in bar.message.text()
    bar.refresh_button.click()
    wait(qtbot, lambda: node_ids(state) == ["test_m.py::test_down", "test_m.py::test_up"])
    wait(qtbot, lambda: not bar.isVisible())
