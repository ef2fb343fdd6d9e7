"""The header badges only exceptions, and whatever reports something shows it when it is clicked."""

from PySide6.QtWidgets import QMessageBox

from fmgui.model.findings import Audit, Finding, Severity
from fmgui.ui.panels.details import OriginDialog
from fmgui.ui.panels.output import OutputDialog
from fmgui.ui.panels.settings import SettingsDialog
from tests.support import FIXED, write_record
from tests.ui.driving import badges, open_case, wait


def in_header(window):
    return [badge.text() for badge in window.header.facts.badges.values() if badge.isVisible()]


def with_findings(qtbot, window, path, *severities):
    state = open_case(qtbot, window, path)
    window.flow.stop()
    findings = [Finding(f"code-{severity}", severity, "Something.") for severity in severities]
    state.set_audit(Audit(0, tuple(findings), complete=True))


def test_a_sound_case_has_no_badge_and_a_note_earns_none(qtbot, window, tmp_path):
    with_findings(qtbot, window, write_record(tmp_path / "case.json"), Severity.NOTE)
    assert in_header(window) == []
    assert "Audit: nothing open" in badges(window)


def test_an_error_opens_the_findings_and_nothing_green_stands_beside_it(qtbot, window, tmp_path):
    with_findings(qtbot, window, write_record(tmp_path / "case.json"), Severity.ERROR, Severity.WARNING)
    assert in_header(window) == ["✗ Audit: 1 error, 1 warning"]
    assert not [
        text for text, badge in badges(window).items() if badge.property("role") == "good" or "✓" in text
    ]
    badges(window)["✗ Audit: 1 error, 1 warning"].click()
    assert window.findings.isVisible()


def test_an_unfixed_bug_gets_no_verdict_and_leads_to_the_repair_tab(qtbot, window, tmp_path):
    open_case(qtbot, window, write_record(tmp_path / "case.json", attempt=None, fixed=None))
    assert not [text for text in in_header(window) if "eproduce" in text]
    badges(window)["Not repaired yet"].click()
    assert window.repair.editor.hasFocus()


def test_each_piece_of_evidence_shows_in_full(qtbot, window, tmp_path):
    state = open_case(qtbot, window, write_record(tmp_path / "case.json", broken=FIXED))
    badges(window)["✗ Does not reproduce"].click()
    assert state.result.verdict.reasons[0] in window.findChild(QMessageBox).text()
    badges(window)["Hashes match"].click()
    assert state.case.lineup["broken"].sha256 in window.findChild(OriginDialog).origin.toPlainText()
    wait(qtbot, window.run_status.python.isVisible)
    window.run_status.python.click()
    assert window.findChild(SettingsDialog).isVisible()


def test_a_replay_that_differs_opens_the_output(qtbot, window, tmp_path):
    seen = [{"check": "control up", "actual": 5, "expected": 1, "passed": False}]
    verification = {"broken": {"exit_code": 1, "observations": seen}}
    open_case(qtbot, window, write_record(tmp_path / "case.json", verification=verification))
    badges(window)["≠ Replay differs"].click()
    assert "≠" in window.findChild(OutputDialog).pages["broken"].toPlainText()
