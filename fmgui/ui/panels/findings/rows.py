"""Findings, wrong versions and other results of an audit, as rows of the list."""

from collections.abc import Callable

from fmgui.casefiles.arguments import named_arguments
from fmgui.model.case import Case
from fmgui.model.findings import Audit, Difference, Finding, Severity, Trial, Witness, summarise_notes
from fmgui.model.prose import as_sentence, first_few
from fmgui.model.review import Dismissal
from fmgui.model.values import show
from fmgui.ui.panels.findings.message_list import ListedMessage

_MARKS = {Severity.ERROR: ("✗", "bad"), Severity.WARNING: ("⚠", "warn"), Severity.NOTE: ("•", "muted")}
_LONGEST_EXAMPLE = 60


def finding_rows(
    case: Case, audit: Audit, dismissal_of: Callable[[Finding], Dismissal | None]
) -> list[ListedMessage]:
    """The errors and warnings, and then one row that holds the notes. None moves when it is settled."""
    notes = [finding for finding in audit.findings if finding.severity is Severity.NOTE]
    others = [finding for finding in audit.findings if finding.severity is not Severity.NOTE]
    rows = [_finding_row(case, finding, dismissal_of(finding)) for finding in others]
    if notes:
        children = tuple(_finding_row(case, note, dismissal_of(note)) for note in notes)
        summary = summarise_notes([note.code for note in notes])
        rows.append(ListedMessage("• notes", "muted", f"{summary}.", children=children))
    return rows


def _finding_row(case: Case, finding: Finding, dismissal: Dismissal | None) -> ListedMessage:
    def row(member: Finding, *children: ListedMessage) -> ListedMessage:
        symbol, ink = _MARKS[member.severity]
        mark, text = f"{symbol} {member.severity}", member.message + _example(case, member.witness)
        if dismissal:
            mark, ink = "– dismissed", "muted"
            text += f"\nDismissed by {dismissal.reviewer}: {dismissal.note}" if member is finding else ""
        elif member.answered:
            mark, ink = "✓ answered", "good"
        own = finding if member is finding else None
        return ListedMessage(mark, ink, text, member.witness, member.line, own, children)

    return row(finding, *map(row, finding.alike))


def _example(case: Case, witness: Witness | None) -> str:
    """A long one is better read from its picture, which a click on the row shows."""
    named = named_arguments(case, witness.call) if witness else []
    written = ", ".join(f"{name} = {show(value)}" for name, value in named)
    return f"\nExample: `{written}`" if 0 < len(written) <= _LONGEST_EXAMPLE and "`" not in written else ""


def difference_row(case: Case, difference: Difference) -> ListedMessage:
    mark, ink = ("≠ compared", "accent") if difference.witness else ("– compared", "muted")
    text = difference.message + _example(case, difference.witness)
    return ListedMessage(mark, ink, text, difference.witness)


def trial_rows(case: Case, audit: Audit) -> list[ListedMessage]:
    """Those that still pass and differ come first, and then those that the fewest fixtures catch."""
    trials = sorted(audit.trials, key=lambda trial: (trial.witness is None, len(trial.killed_by)))
    return [_trial_row(case, trial) for trial in trials]


def _trial_row(case: Case, trial: Trial) -> ListedMessage:
    if trial.killed_by:
        text = f"{trial.title}. Caught by {first_few(trial.killed_by, 3)}."
        return ListedMessage("✓ caught", "good", text, line=trial.place)
    mark, ink = ("⚠ still passes", "warn") if trial.witness else ("? still passes", "muted")
    text = f"{trial.title}. {as_sentence(trial.result)}.{_example(case, trial.witness)}"
    return ListedMessage(mark, ink, text, trial.witness, trial.place)


def unchecked_rows(audit: Audit) -> list[ListedMessage]:
    return [ListedMessage("– not checked", "muted", sentence) for sentence in audit.not_checked]
