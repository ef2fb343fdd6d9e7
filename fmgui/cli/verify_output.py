"""What `fmgui verify` says of one case, for people and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from fmgui.compare.contrast import contrast
from fmgui.compare.grid import passed_of
from fmgui.model.case import Integrity, Origin, Source, Stage
from fmgui.model.fixture import Comparison
from fmgui.model.run import CaseRun, Check, Fault, Outcome, Replay, StageRun
from fmgui.model.values import encode, is_stated
from fmgui.running.verdict import missing_variants

_HASHES = {
    Integrity.EXACT: "hash matches",
    Integrity.RECOVERED: "hash matches (text recovered)",
    Integrity.MISMATCH: "HASH MISMATCH",
    Integrity.UNHASHED: "no hash",
}
_REPLAYS = {
    Replay.SAME: "replay same",
    Replay.DIFFERS: "REPLAY DIFFERS",
    Replay.UNRECORDED: "nothing recorded",
}
_MAX_LISTED = 5


def as_json(result: CaseRun) -> dict[str, Any]:
    case = result.case
    return {
        "id": case.id,
        "holds": result.verdict.holds,
        "stages": {stage: _stage_json(source, result.of(stage)) for stage, source in case.lineup.items()},
        "reasons": result.verdict.reasons,
        "variants": {"run": result.verdict.variants, "all": case.all_variants},
        "path": str(case.location) if case.location else None,
        "python": result.python,
        "recorded_python": case.recorded_python or None,
    }


def _stage_json(source: Source, runs: Sequence[StageRun]) -> dict[str, Any]:
    replayed = _replayed(runs)
    data: dict[str, Any] = {
        "origin": source.origin,
        "integrity": source.integrity,
        "sha256": source.sha256 if source.present else source.claimed_sha256,
        "replay": replayed.replay if replayed else Replay.UNRECORDED,
        "outcome": _outcome([run.outcome for run in runs if run.variant is not None]),
        "checks": [_check_json(check) for run in runs for check in run.checks],
    }
    if replayed and replayed.replay_note:
        data["replay_note"] = replayed.replay_note
    if notes := [note for run in runs for note in run.notes]:
        data["notes"] = notes
    if fault := next((run.fault for run in runs if run.fault), None):
        data["fault"] = _fault_json(fault)
    return data


def _check_json(check: Check) -> dict[str, Any]:
    call = check.call
    data = {
        "label": check.label,
        "variant": check.variant,
        "args": call and encode(list(call.args)),
        "kwargs": call and encode(dict(call.kwargs)),
        "expected": encode(check.expected),
        "actual": encode(check.actual),
        "outcome": check.outcome,
    }
    if where := check.in_test:
        data |= {"test": where.test, "function": call and call.function, "assertion": where.assertion or None}
    if check.fault:
        data["fault"] = _fault_json(check.fault)
    return data


def _fault_json(fault: Fault) -> dict[str, Any]:
    return {"message": fault.message, "line": fault.line}


def _replayed(runs: Sequence[StageRun]) -> StageRun | None:
    return next((run for run in runs if run.replay is not Replay.UNRECORDED), None)


def _outcome(outcomes: list[Outcome]) -> Outcome:
    """The worst over the variants."""
    worst_first = Outcome.ERROR, Outcome.TIMEOUT, Outcome.LIMIT, Outcome.FAILED, Outcome.PASSED
    return next((outcome for outcome in worst_first if outcome in outcomes), Outcome.NOT_RUN)


def as_text(result: CaseRun) -> str:
    case = result.case
    verdict = "reproduces" if result.verdict.holds else "DOES NOT REPRODUCE"
    if scope := result.verdict.scope(case):
        verdict += f" ({scope})"
    lines = [_one_line(f"{case.id}  {verdict}  {case.title}").rstrip()]
    lines += _table(result)
    notes = [*result.verdict.reasons, *_notes(result), *case.notices]
    if not result.verdict.holds and case.location:
        notes.append(f"From {case.location}")
    return "\n".join([*lines, *(f"  - {_one_line(note)}" for note in notes), ""])


def _one_line(text: str) -> str:
    """Case text must not pass for a line of ours."""
    return text.replace("\n", " ")


def _table(result: CaseRun) -> list[str]:
    case = result.case
    variants = list(dict.fromkeys(run.variant for run in result.runs))
    names = {None: "added", 1: "tests" if case.project else "N=1"}
    rows = [["", *(names.get(variant, f"N={variant}") for variant in variants), ""]]
    for stage, source in case.lineup.items():
        runs = result.of(stage)
        counts = [_count(run) for run in runs] or ["-"] * len(variants)
        rows.append([case.stage_name(stage), *counts, _standing(result, stage, source)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [("  " + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]


def _count(run: StageRun) -> str:
    count = "{}/{}".format(*passed_of(run.checks))
    if run.outcome in (Outcome.PASSED, Outcome.FAILED):
        return count
    return f"{count} {run.outcome}" if run.checks else run.outcome


def _standing(result: CaseRun, stage: Stage, source: Source) -> str:
    if source.origin is Origin.LOCAL:
        withheld = result.case.sources[Stage.FIXED].origin is Origin.WITHHELD
        return "not part of the case or its verdict" + (
            "; the published repair is withheld" if withheld else ""
        )
    if not source.present:
        return source.origin
    replayed = _replayed(result.of(stage))
    return f"{_HASHES[source.integrity]}, {_REPLAYS[replayed.replay if replayed else Replay.UNRECORDED]}"


def _notes(result: CaseRun) -> Iterator[str]:
    """What the counts leave unsaid: faults, and the checks that a repair misses."""
    if missing := missing_variants(result.case, result.runs):
        yield f"The programs have no variant {', '.join(map(str, missing))}, so those errors do not count."
    yield from dict.fromkeys(note for run in result.runs if not run.fault for note in run.notes)
    for stage, source in result.case.lineup.items():
        name, runs = result.case.stage_name(stage), result.of(stage)
        if source.integrity is Integrity.MISMATCH and source.note:
            yield f"{name}: {source.note}"
        faults = [run.fault for run in runs if run.fault]
        if faults and source.origin is Origin.LOCAL:
            yield f"{name}: {faults[0].describe()}"
        should_pass = stage in (Stage.FIXED, Stage.REPAIR)
        misses = {
            f"{name}, {check.label}: {_miss(check, result.case.comparison)}": None
            for run in runs
            if not run.fault
            for check in run.checks
            if check.missed and (check.fault or should_pass)
        }
        yield from list(misses)[:_MAX_LISTED]
        if len(misses) > _MAX_LISTED:
            yield f"{name}: and {len(misses) - _MAX_LISTED} more"


def _miss(check: Check, comparison: Comparison) -> str:
    if check.fault:
        return check.fault.describe()
    if check.in_test and not is_stated(check.expected):
        return check.in_test.failure
    actual = contrast(check.actual, check.expected, comparison, 60)
    return f"gave {actual.text}, expected {contrast(check.expected, check.actual, comparison, 60).text}"
