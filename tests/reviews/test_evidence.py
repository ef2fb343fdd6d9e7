from dataclasses import replace

import pytest

from fmgui import __version__
from fmgui.casefiles import with_repair
from fmgui.compare.grid import build_rows
from fmgui.model.case import Integrity, Origin, Source, Stage
from fmgui.model.findings import Audit, Finding, Severity, Witness
from fmgui.model.fixture import Call, Fixture
from fmgui.model.run import Answer
from fmgui.reviews.anchors import find_line, find_row, fixture_anchor, line_anchor
from fmgui.reviews.evidence import evidence_of
from fmgui.running import verify_case
from tests.support import BROKEN, FIXED, make_case

WITNESS = Witness(Call((-3,), {"k": 1}), 3, {"mutant": Answer(9)})
FINDING = Finding("wrong-solution-survives", Severity.WARNING, "Squaring passes.", WITNESS)


def evidence(runner, case, audit=None, **options):
    return evidence_of(case, verify_case(runner, case, **{"all_variants": True, **options}), audit)


def checklist(found):
    return {item.topic: f"{item.mark.symbol} {item.text}" for item in found.checklist}


def withheld(case):
    return replace(case, sources={**case.sources, Stage.FIXED: Source(Origin.WITHHELD)})


def test_a_sound_case(runner):
    case = make_case()
    found = evidence(runner, case, Audit(7, (FINDING,), ("No oracle fits.",), complete=True))
    assert checklist(found) == {
        "Result": "✓ The case reproduces",
        "Hashes": "– None came with the case",
        "Replay": "– No recorded results came with the case",
        "broken": "✓ Passes 5 of 10 distinct fixtures: it fails, as it should",
        "attempt": "✓ Passes 5 of 10 distinct fixtures: it fails, as it should",
        "fixed": "✓ Passes 10 of 10 distinct fixtures",
        "Variants": "✓ 5 of 5 run",
        "Audit": "! 1 warning",
    }
    assert (found.fmgui, found.python, found.audit_seed) == (__version__, runner.python_version(), 7)
    assert [stage.sha256 for stage in found.stages] == [source.sha256 for source in case.sources.values()]
    row = found.grid[1]
    assert (row.label, row.input, row.expected, row.cells["broken"].actual) == (
        "regression down",
        "-1",
        "1",
        "-1",
    )
    assert found.findings[0].witness == "-3, k=1 → expected 3; mutant: 9"
    assert found.not_checked[-1] == "No oracle fits."


def test_a_local_repair_is_recorded_and_never_called_fixed(runner):
    found = evidence(runner, with_repair(withheld(make_case()), FIXED))
    assert found.local_repair == FIXED
    assert checklist(found)["local repair"] == "✓ Passes 10 of 10 distinct fixtures"
    assert "fixed" not in checklist(found) and "fixed" not in found.grid[0].cells
    assert found.not_checked[0].startswith("Published repair not seen")


@pytest.mark.parametrize(
    ("case", "topic", "told"),
    [
        (
            make_case(attempt=FIXED),
            "attempt",
            "✗ Passes 10 of 10 distinct fixtures, and misses none in variant 1, 2",
        ),
        (make_case(fixed=BROKEN), "fixed", "✗ Passes 5 of 10"),
        (make_case(broken="def solve(:\n"), "broken", "✗ Reports no checks: SyntaxError"),
    ],
)
def test_a_stage_that_misbehaves(runner, case, topic, told):
    found = evidence(runner, case)
    assert checklist(found)[topic].startswith(told)
    assert found.holds is False and found.reasons


def test_a_mismatched_hash_is_marked():
    case = make_case()
    edited = replace(case.sources[Stage.BROKEN], integrity=Integrity.MISMATCH)
    found = evidence_of(replace(case, sources={**case.sources, Stage.BROKEN: edited}), None, None)
    assert checklist(found)["Hashes"] == "✗ No match for broken"


def test_whatever_did_not_run_or_finish_is_listed_as_not_checked(runner):
    nothing = evidence_of(make_case(), None, None)
    assert nothing.holds is None and "✓" not in "".join(checklist(nothing).values())
    assert {"Behaviour and replay: the case has not been run.", "The audit: it was not run."} < {
        *nothing.not_checked
    }
    part = evidence(runner, make_case(), Audit(0), all_variants=False, fixtures=[Fixture("x", Call((2,)), 3)])
    assert {"Variant 2, 3, 4 and 5: not run.", "The rest of the audit: it had not finished."} < {
        *part.not_checked
    }
    assert checklist(part)["Audit"] == "! No findings so far: not finished"
    assert checklist(part)["Added fixtures"].endswith("fixed misses 1")


def test_a_note_finds_its_fixture_among_those_with_the_same_label(runner):
    rows = build_rows(verify_case(runner, make_case(), all_variants=True).runs)
    assert find_row(fixture_anchor(rows[4]), rows) is rows[4]
    assert find_row(fixture_anchor(rows[4]), rows[:4]) is None


def test_a_note_follows_its_line_and_knows_when_it_is_gone():
    anchor = line_anchor(make_case(), Stage.BROKEN, 5)
    assert (str(anchor), anchor.quote) == ("broken, line 5", "return n")
    assert find_line(anchor, make_case(broken="# two\n# more\n" + BROKEN)) == (Stage.BROKEN, 7)
    assert find_line(anchor, make_case(broken=FIXED)) is None
    assert line_anchor(make_case(), Stage.BROKEN, 99) is None


def test_a_note_on_a_local_repair_never_lands_on_the_published_one():
    local = with_repair(withheld(make_case()), FIXED)
    anchor = line_anchor(local, Stage.FIXED, 5)
    assert str(anchor) == "local repair, line 5"
    assert find_line(anchor, local) == (Stage.FIXED, 5)
    assert find_line(anchor, make_case()) is None


def test_grouped_findings_keep_their_witnesses_and_notices_are_listed(runner):
    other = replace(FINDING, witness=Witness(Call((-4,)), 4, {"mutant": Answer(16)}))
    audit = Audit(7, (replace(FINDING, alike=(other,)),), (), complete=True)
    found = evidence(runner, make_case(notices=("The page is cut short.",)), audit)
    assert found.findings[0].alike == ("-4 → expected 4; mutant: 16",)
    assert checklist(found)["Loading"] == "! The page is cut short."


def test_a_finding_says_what_an_added_fixture_expects_for_its_witness(runner):
    audit = Audit(0, (replace(FINDING, witness=replace(WITNESS, call=Call((-77,)))),), complete=True)
    found = evidence(runner, make_case(), audit, fixtures=[Fixture("mine", Call((-77,)), 77)])
    assert found.findings[0].message == "Squaring passes. An added fixture expects 77 for -77."
