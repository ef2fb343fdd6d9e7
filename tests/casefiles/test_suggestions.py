import pytest

from fmgui.casefiles import discover, export_patch, with_repair
from fmgui.casefiles.suggestions import as_suggestion
from fmgui.model.case import Stage
from fmgui.workflows.new_case import start_case
from tests.support import FIXED, make_case

MARKED = as_suggestion(FIXED)


@pytest.mark.parametrize(
    ("code", "is_unproven"),
    [
        (MARKED, True),
        (as_suggestion(MARKED), True),
        ("# mine\n\n" + MARKED.replace("\n", "\r\n"), True),
        (MARKED.replace("abs(n)", "max(n, -n)"), False),
        (FIXED, False),
    ],
)
def test_a_saved_suggestion_is_unproven_until_its_code_is_edited(code, is_unproven):
    source = with_repair(make_case(), code).local_repair.source
    assert source.is_unproven is is_unproven and "fmgui" not in source.text


def test_it_is_still_unproven_in_a_patch_and_as_fixed(tmp_path):
    export_patch(with_repair(make_case(), MARKED), tmp_path / "a.patch")
    assert "unproven" in (tmp_path / "a.patch").read_text()
    start_case(tmp_path / "case")
    (tmp_path / "case/fixed.py").write_text(MARKED)
    (case,) = discover([tmp_path / "case"])
    assert case.sources[Stage.FIXED].is_unproven
