"""An audit as the lines of the panel's three lists."""

from dataclasses import dataclass

from fmgui.model.findings import LIKEWISE, Audit, Difference, Finding, Severity, Trial, Witness

_MARKS = {Severity.ERROR: ("✗", "bad"), Severity.WARNING: ("⚠", "warn"), Severity.NOTE: ("•", "muted")}
_LABEL_LENGTH = 24


@dataclass(frozen=True)
class Entry:
    mark: str  # a symbol and a word or two
    ink: str  # names one of the theme's colours
    summary: str
    heading: str
    text: str
    witness: Witness | None = None
    aside: str = ""  # a few words at the end of the line
    children: tuple["Entry", ...] = ()


def of_findings(audit: Audit) -> list[Entry]:
    return [_of_finding(finding) for finding in audit.findings]


def _of_finding(finding: Finding) -> Entry:
    symbol, ink = _MARKS[finding.severity]
    heading = finding.code.replace("-", " ").capitalize()
    children = tuple(map(_of_finding, finding.alike))
    mark, aside = f"{symbol} {finding.severity}", f"+{len(children)} alike" if children else ""
    # The list shows the findings that are alike beneath this one, so it need not name them too.
    summary = finding.message.partition(LIKEWISE)[0] if children else finding.message
    return Entry(mark, ink, summary, heading, finding.message, finding.witness, aside, children)


def of_difference(difference: Difference) -> Entry:
    mark, ink = ("≠ search", "accent") if difference.witness else ("– search", "muted")
    message = difference.message
    return Entry(mark, ink, message, "Search for a difference", message, difference.witness)


def of_trials(audit: Audit) -> list[Entry]:
    """Wrong survivors first, then the other survivors, then those that the fewest fixtures kill."""
    ordered = sorted(audit.trials, key=lambda trial: (trial.witness is None, len(trial.killed_by)))
    return [_of_trial(trial) for trial in ordered]


def _of_trial(trial: Trial) -> Entry:
    name = f"Rule: {trial.name}" if trial.line is None else f"Line {trial.line}: {trial.name}"
    if trial.killed_by:
        first, *others = trial.killed_by
        brief = first if len(first) <= _LABEL_LENGTH else f"{first[:_LABEL_LENGTH]}…"
        aside = f"by {brief}" + (f" +{len(others)}" if others else "")
        return Entry("✓ killed", "good", name, name, f"Killed by {', '.join(trial.killed_by)}.", aside=aside)
    if trial.witness:
        return Entry("⚠ wrong", "warn", name, name, "No fixture kills it, and it is wrong.", trial.witness)
    return Entry("? survives", "muted", name, name, f"No fixture kills it: {trial.fate}.")


def of_limits(audit: Audit) -> list[Entry]:
    entries = [Entry("– not checked", "muted", text, "Not checked", text) for text in audit.not_checked]
    if audit.oracle and audit.oracle.applied:
        text = f"{audit.oracle.name}. Applied because {audit.oracle.reason}."
        entries.insert(0, Entry("✓ oracle", "good", text[:1].upper() + text[1:], "Oracle", text))
    return entries
