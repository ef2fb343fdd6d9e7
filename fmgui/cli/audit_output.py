"""An audit as `fmgui audit` prints it, for people and as JSON."""

from collections.abc import Iterator
from typing import Any

from fmgui.audit import Difference, summarise_trials, write_call
from fmgui.model.case import Case
from fmgui.model.findings import Audit, Finding, Trial, Witness
from fmgui.model.fixture import Call
from fmgui.model.run import CaseRun
from fmgui.model.values import encode, show


def as_json(case: Case, audit: Audit) -> dict[str, Any]:
    return {
        "id": case.id,
        "seed": audit.seed,
        "findings": [_finding_json(finding) for finding in audit.findings],
        "not_checked": list(audit.not_checked),
        "oracle": audit.oracle and vars(audit.oracle),
        "trials": [_trial_json(trial) for trial in audit.trials],
        "proposals": proposals_json(audit),
    }


def proposals_json(audit: Audit) -> list[dict[str, Any]]:
    return [
        {"label": fixture.label, **_call_json(fixture.call), "expected": encode(fixture.expected)}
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
        "alike": [_finding_json(each) for each in finding.alike],
    }


def _trial_json(trial: Trial) -> dict[str, Any]:
    return {"name": trial.name, "line": trial.line, "fate": trial.fate, "killed_by": list(trial.killed_by)}


def _call_json(call: Call) -> dict[str, Any]:
    return {"args": encode(list(call.args)), "kwargs": encode(dict(call.kwargs))}


def _witness_json(witness: Witness | None) -> dict[str, Any] | None:
    if witness is None:
        return None
    answers = {
        name: {"error": answer.fault.message} if answer.fault else {"value": encode(answer.value)}
        for name, answer in witness.answers.items()
    }
    return {
        **_call_json(witness.call),
        **({"expected": encode(witness.expected)} if witness.has_expected else {}),
        "answers": answers,
        "maybe_outside_contract": witness.maybe_outside_contract,
    }


def as_text(run: CaseRun, audit: Audit, *, details: bool) -> str:
    case = run.case
    lines = [f"{case.id}  {case.title}".rstrip()]
    for finding in audit.findings:
        lines.append(f"  {finding.severity}: {finding.code}")
        for each in (finding, *finding.alike) if details else (finding,):
            lines += [f"    {each.message}", *_witness_lines(case, each.witness)]
    if not audit.findings:
        lines.append("  No findings.")
    if not run.verdict.holds:
        lines.append(f"  The case does not hold: {' '.join(run.verdict.reasons)}")
    if audit.oracle and audit.oracle.applied:
        lines.append(f"  Oracle: {audit.oracle.name}. Applied because {audit.oracle.reason}.")
    if audit.trials:
        lines.append(f"  {summarise_trials(audit.trials)}")
    for trial in audit.trials if details else ():
        place = "rule" if trial.line is None else f"line {trial.line}"
        killers = f" by {', '.join(trial.killed_by)}" if trial.killed_by else ""
        lines.append(f"    {place}: {trial.name}: {trial.fate}{killers}")
    if audit.proposals:
        lines.append("  New fixtures that would kill every wrong survivor:")
        lines += [f"    {write_call(case, each.call)} == {show(each.expected)}" for each in audit.proposals]
    for sentence in audit.not_checked:
        lines.append(f"  Not checked: {sentence}")
    return "\n".join([*lines, ""])


def difference_text(case: Case, found: Difference) -> str:
    return "\n".join([f"{case.id}  {found.message}", *_witness_lines(case, found.witness)])


def _witness_lines(case: Case, witness: Witness | None) -> Iterator[str]:
    if witness:
        yield f"      {write_call(case, witness.call)}"
