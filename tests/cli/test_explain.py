from tests.explain.programs import FAULTS
from tests.support import fmgui, json_lines, write_record

FAULT = FAULTS["condition"]
CHECKS = """check('apart', solve([[0, 1], [5, 6]]), [[0, 1], [5, 6]])
check('three', solve([[1, 3], [3, 5], [8, 9]]), [[1, 5], [8, 9]])
check('four', solve([[1, 3], [3, 5], [8, 9], [11, 12]]), [[1, 5], [8, 9], [11, 12]])
"""


def record(tmp_path, fixed):
    return write_record(
        tmp_path / "case.json", broken=FAULT.side(0), attempt=None, fixed=fixed, checks=CHECKS
    )


def test_the_smallest_fixture_that_broken_fails_is_explained(tmp_path):
    done = fmgui("explain", record(tmp_path, FAULT.side(1)), "--json")
    (found,) = json_lines(done)
    assert (done.returncode, found["against"], found["fixture"]) == (
        0,
        "fixed",
        {"label": "three", "variant": 1},
    )
    assert found["divergence"] == {
        "line": FAULT.line,
        "expression": "start < joined[-1][1]",
        "turn": 2,
        "values": {"broken": "False", "against": "True"},
        "cause": "value",
    }
    assert len(found["smallest"]["args"][0]) == 2


def test_a_candidate_is_said_to_be_unproven(tmp_path):
    done = fmgui("explain", record(tmp_path, None))
    assert "the suggested repair (unproven) finds" in done.stdout


def test_a_fixture_that_passes_has_no_divergence_and_an_unknown_one_is_refused(tmp_path):
    path = record(tmp_path, FAULT.side(1))
    (found,) = json_lines(fmgui("explain", path, "--fixture", "apart", "--json"))
    assert (found["divergence"], found["smallest"]) == (None, None)
    done = fmgui("explain", path, "--fixture", "thre")
    assert (done.returncode, "The nearest: 'three'" in done.stderr) == (2, True)


REWRITE = """def solve(spans):
    starts = sorted({a for a, _ in spans if not any(c < a <= d for c, d in spans)})
    ends = sorted({b for _, b in spans if not any(c <= b < d for c, d in spans)})
    return list(map(list, zip(starts, ends)))
"""


def test_a_repair_that_is_another_program_does_not_make_the_explanation_worse(tmp_path):
    (alone,) = json_lines(fmgui("explain", record(tmp_path, None), "--json"))
    (tmp_path / "mine.py").write_text(REWRITE)
    (local,) = json_lines(
        fmgui("explain", record(tmp_path, None), "--repair", tmp_path / "mine.py", "--json")
    )
    (published,) = json_lines(fmgui("explain", record(tmp_path, REWRITE), "--json"))
    for found in (local, published):
        assert (found["against"], found["divergence"]["line"]) == ("candidate", FAULT.line)
        assert found["summary"] == alone["summary"]
