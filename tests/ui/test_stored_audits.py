"""The window's searches and audits draw on the library: on siblings, and on what is stored."""

from fmgui.catalog.query import NOT_AUDITED, CaseFilter
from fmgui.model.case import Origin
from fmgui.running import RunSettings
from fmgui.workflows import audits
from tests.catalog.helpers import needing_a_sibling, write_lines
from tests.support import make_record
from tests.ui.driving import PATIENCE_MS, open_case, press, wait

COUNT = "def solve(xs, limit):\n    return len([x for x in xs if x {} limit])\n".format
# No item equals the limit, so the suggested repairs `>` and `>=` both pass.
WITHHELD = {
    "broken": COUNT("<"),
    "attempt": COUNT("!="),
    "fixed": None,
    "checks": "check('some', solve([1, 9, 7], 5), 2)\ncheck('none', solve([2, 0], 4), 0)\n"
    "check('all', solve([8, 3, 6], 1), 3)\ncheck('one', solve([3, 12, 4, 6], 9), 1)\n",
    "member_only": {"stages": ["fixed"]},
}


def choose(window, case_id):
    window.open_case.open(window.cases.snapshot.by_id[case_id])


def test_the_search_tries_the_repair_that_a_sibling_publishes(qtbot, window, tmp_path):
    open_case(qtbot, window, write_lines(tmp_path / "all.jsonl", needing_a_sibling()))
    choose(window, "T-1")
    wait(qtbot, lambda: window.candidates.chosen)
    assert "the repair that S-1 publishes" in window.candidates.chosen.edit


def test_the_open_cases_audit_reaches_its_row(qtbot, window, tmp_path):
    open_case(qtbot, window, write_lines(tmp_path / "all.jsonl", [make_record()]))
    wait(
        qtbot,
        lambda: (
            window.cases.listing.tally and not window.cases.listing.count(CaseFilter(finding=NOT_AUDITED))
        ),
    )
    [marks] = window.cases.listing.tally
    assert {code for _, code in marks.findings} == {
        finding.code for finding in window.context.state.audit.findings
    }


def test_an_audited_case_opens_with_its_findings_and_candidates(qtbot, window, tmp_path, monkeypatch):
    records = [make_record(id="A-1"), make_record(id="B-1", **WITHHELD)]
    state = open_case(qtbot, window, write_lines(tmp_path / "all.jsonl", records))
    window.batch.check_all()
    wait(qtbot, lambda: window.context.tasks.idle and not window.flow.busy)
    monkeypatch.setattr(audits, "audit_case", None)
    monkeypatch.setattr("fmgui.ui.controllers.candidates.find_candidates", None)
    shown = []
    state.audit_changed.connect(lambda: shown.append(state.audit))

    choose(window, "B-1")
    wait(qtbot, lambda: window.candidates.question and state.result and not window.flow.busy)
    assert state.audit.complete
    assert state.audit.reference is Origin.CANDIDATE
    assert [each for each in shown if each] == [state.audit]

    monkeypatch.undo()
    before = state.audit
    window.candidates.choose(window.candidates.candidates[1])
    wait(qtbot, lambda: state.audit and state.audit.complete and state.audit is not before)


def test_a_one_off_oracle_or_a_tight_limit_changes_no_stored_result(qtbot, window, tmp_path):
    def settled():
        wait(qtbot, lambda: state.audit and state.audit.complete and window.context.tasks.idle)
        return window.cases.library.catalog.results()

    state = open_case(qtbot, window, write_lines(tmp_path / "all.jsonl", [make_record()]))
    before = settled()
    (oracle := tmp_path / "wrong.py").write_text("def solve(n):\n    return abs(n) + 1\n")
    window.auditing.set_oracle(oracle)
    assert settled() == before and "expected-disputed" in {finding.code for finding in state.audit.findings}

    with qtbot.waitSignal(window.context.consent.checked, timeout=PATIENCE_MS):
        window.context.consent.check(RunSettings(memory_mib=1))
    with qtbot.waitSignal(state.finished, timeout=PATIENCE_MS):
        press(window, "Ctrl+R")
    assert settled() == before
    assert all(" 1 and 8 MiB" in result.run_with for result in window.cases.library.results.by_key.values())
