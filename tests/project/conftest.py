import pytest

from fmgui.casefiles import discover
from fmgui.model.case import Stage
from fmgui.workflows.project.starting import start_project_case
from tests.project.projects import write_files


@pytest.fixture
def top(tmp_path):
    return tmp_path / "mine"


@pytest.fixture
def new_case(runner, tmp_path, top):
    """Writes a project, makes a case of it and loads that. `fixed` is the text of the mended module."""

    def make(files, broken="m.py", tests="test_m.py", fixed=None, runner=runner, **options):
        write_files(top, files)
        stages = {Stage.BROKEN: top / broken}
        if fixed:
            write_files(tmp_path, {"mended/fixed.py": fixed})
            stages[Stage.FIXED] = tmp_path / "mended/fixed.py"
        start_project_case(runner, tmp_path / "case", stages, top / tests, **options)
        (case,) = discover([tmp_path / "case"])
        return case

    return make
