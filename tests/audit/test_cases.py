import pytest

from fmgui.casefiles import discover
from fmgui.folders import CASES
from tests.audit.samples import accusations, audited, found
from tests.support import needs_shared, repaired_record


@pytest.mark.parametrize("folder", sorted(path.parent.name for path in CASES.glob("*/fixed.py")))
def test_no_wrong_solution_survives_on_a_bundled_case(runner, folder):
    [case] = discover([CASES / folder])
    audit = audited(runner, case)
    assert any(trial.killed_by for trial in audit.trials)
    assert [trial.name for trial in audit.trials if trial.witness] == []
    assert accusations(audit) == []


def record_audit(runner, name):
    audit = audited(runner, repaired_record(name))
    assert sum(finding.severity != "note" for finding in audit.findings) <= 8
    return audit


def survivor(audit, words):
    """Its own finding, and not one grouped under another."""
    leading = (
        each for each in found(audit, "wrong-solution-survives") if words in next(iter(each.witness.answers))
    )
    finding = next(leading)
    assert words in finding.message
    assert not finding.witness.maybe_outside_contract
    return finding.witness


@needs_shared
def test_the_polygon_record(runner):
    audit = record_audit(runner, "FA-70401")
    assert found(audit, "stages-alike")
    assert "#43" in found(audit, "control-fails")[0].message
    assert survivor(audit, "`/` to `//`").expected in ("interior", "exterior")
    assert survivor(audit, "bounding-box").expected in ("interior", "exterior")
    first = audit.findings[0]
    assert (first.code, first.severity) == ("repair-counterexample", "error")
    assert "134,217,728" in first.message


@needs_shared
def test_the_graph_record(runner):
    audit = record_audit(runner, "FA-70736")
    assert "6 of 10" in found(audit, "regression-passes")[0].message
    witness = survivor(audit, "both directions")
    assert (witness.call.args, witness.expected) == (([[1, 2], [[1, 1, 2], [1, 2, 1]]],), [2, 1, 1, 0])
    assert accusations(audit) == []


@needs_shared
def test_the_matrix_record(runner):
    audit = record_audit(runner, "FA-12781")
    assert "6 different" in found(audit, "variants-redundant")[0].message
    witness = survivor(audit, "most wins, None if tied")
    assert (witness.call.args, witness.expected) == (([[0, 0, 0], [0, 0, 0], [0, 1, 0]],), None)
    assert accusations(audit) == []
