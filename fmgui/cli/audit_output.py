"""An audit as `fmgui audit` prints it, for people and as JSON."""

from collections.abc import Callable, Iterator
from typing import Any

from fmgui.model.case import SUGGESTED_REPAIR, Case, Origin
from fmgui.model.findings import (
    Audit,
    Difference,
    Finding,
    Severity,
    Trial,
    Witness,
    summarise_notes,
    summarise_trials,
)
from fmgui.model.fixture import Call
from fmgui.model.run import Verdict
from fmgui.model.values import encode, show


def as_json(case: Case, audit: Audit) -> dict[str, Any]:
    """The line of `audit --json` for one case."""
    return {
        "id": case.id,
        "seed": audit.seed,
        "findings": [_finding_json(finding) for finding in audit.findings],
        "not_checked": list(audit.not_checked),
        "reference": audit.reference,
        "oracle": audit.oracle and vars(audit.oracle),
        "trials": [_trial_json(trial) for trial in audit.trials],
        "proposals": proposals_json(audit),
    }


def proposals_json(audit: Audit) -> list[dict[str, Any]]:
    return [
        {
            "label": fixture.label,
            **_call_json(fixture.call),
            "expected": encode(fixture.expected),
            "confirmed": fixture.confirmed,
        }
        for fixture in audit.proposals
    ]


def difference_json(case: Case, seed: int, found: Difference) -> dict[str, Any]:
    witness = _witness_json(found.witness)
    return {
        "id": case.id,
        "seed": seed,
        "message": found.message,
        "searched": found.searched,
        "witness": witness,
    }


def _finding_json(finding: Finding) -> dict[str, Any]:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "message": finding.message,
        "witness": _witness_json(finding.witness),
        "alike": [_finding_json(other) for other in finding.alike],
        "from": finding.sibling or None,
        "answered": finding.answered,
    }


def _trial_json(trial: Trial) -> dict[str, Any]:
    return {
        "name": trial.name,
        "kind": trial.kind,
        "line": trial.line,
        "fate": trial.fate,
        "killed_by": list(trial.killed_by),
    }


def _call_json(call: Call) -> dict[str, Any]:
    return {"args": encode(list(call.args)), "kwargs": encode(dict(call.kwargs))}


def _witness_json(witness: Witness | None) -> dict[str, Any] | None:
    if witness is None:
        return None
    # JSON has its own name for a suggested repair.
    names: dict[str, str] = {SUGGESTED_REPAIR: Origin.CANDIDATE}
    answers = {
        names.get(name, name): {"error": answer.fault.message}
        if answer.fault
        else {"value": encode(answer.value)}
        for name, answer in witness.answers.items()
    }
    return {
        **_call_json(witness.call),
        **(
            {"expected": encode(witness.expected), "confirmed": witness.confirmed}
            if witness.has_expected
            else {}
        ),
        "answers": answers,
        "maybe_outside_contract": witness.maybe_outside_contract,
        "unlike_fixtures": witness.departure or None,
    }


class AuditPrinter:
    """Prints each error as soon as it is found, and the rest once their order is known."""

    def __init__(self, case: Case, verdict: Verdict, write: Callable[[str], None], *, details: bool) -> None:
        self._case, self._verdict = case, verdict
        self._write = write
        self._details = details
        self._printed: list[Finding] = []
        write(f"{case.id}  {case.title}".rstrip())

    def __call__(self, audit: Audit) -> None:
        due = [finding for finding in audit.findings if audit.complete or finding.severity is Severity.ERROR]
        notes = [finding for finding in due if finding.severity is Severity.NOTE and not self._details]
        new = [finding for finding in due if finding not in (*self._printed, *notes)]
        lines = [line for finding in new for line in self._finding(finding)]
        if audit.complete:
            lines += [*self._ending(audit, notes), ""]
        if lines:
            self._write("\n".join(lines))

    def _finding(self, finding: Finding) -> Iterator[str]:
        self._printed.append(finding)
        yield f"  {'answered' if finding.answered else finding.severity}: {finding.code}"
        for member in (finding, *finding.alike) if self._details else (finding,):
            yield f"    {member.message}"
            yield from _witness_lines(self._case, member.witness)

    def _ending(self, audit: Audit, notes: list[Finding]) -> Iterator[str]:
        if not any(finding.is_open for finding in audit.findings):
            yield "  No open findings." if audit.findings else "  No findings."
        if notes:
            yield f"  {summarise_notes([note.code for note in notes])} (--details shows more)."
        if not self._verdict.holds:
            yield f"  The case does not reproduce. {' '.join(self._verdict.reasons)}"
        if audit.reference is Origin.CANDIDATE:
            yield "  The case has no repair, so a suggested one stands in for it, unproven."
        if audit.oracle and audit.oracle.applied:
            yield f"  Reference solution: {audit.oracle.name}. Applied because {audit.oracle.reason}."
        if audit.trials:
            yield f"  {summarise_trials(audit.trials)}"
        for trial in audit.trials if self._details else ():
            yield f"    {trial.title}: {trial.result}"
        if audit.proposals:
            yield "  New fixtures that would close these gaps:"
        for fixture in audit.proposals:
            doubt = "" if fixture.confirmed else "  # unconfirmed"
            yield f"    {fixture.call.written(self._case.entry)} == {show(fixture.expected)}{doubt}"
        yield from (f"  Not checked: {sentence}" for sentence in audit.not_checked)


def difference_text(case: Case, found: Difference) -> str:
    return "\n".join([f"{case.id}  {found.message}", *_witness_lines(case, found.witness)])


def _witness_lines(case: Case, witness: Witness | None) -> Iterator[str]:
    if witness:
        yield f"      {witness.call.written(case.entry)}"
