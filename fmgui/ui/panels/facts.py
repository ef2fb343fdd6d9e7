"""The open case in a few words: its exceptions for the header, and the rest for the status bar."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from fmgui.compare.grid import build_rows, totals
from fmgui.model.case import Case, Integrity, Origin, Stage
from fmgui.model.findings import Severity
from fmgui.model.prose import counted
from fmgui.model.review import ReviewState
from fmgui.model.run import Replay
from fmgui.ui.state import State
from fmgui.ui.widgets.badge import Badge
from fmgui.ui.widgets.layouts import tools


class Topic(Enum):
    """What a click on a fact shows."""

    VERDICT = auto()
    ORIGIN = auto()
    OUTPUT = auto()
    FINDINGS = auto()
    REPAIR = auto()
    REVIEWS = auto()


class Fact(NamedTuple):
    """A few words, or none where there is nothing to say."""

    text: str = ""
    role: str = "muted"
    tip: str = ""


Facts = Sequence[tuple[Callable[[State, Case], Fact], Topic]]


class FactLine(QWidget):
    """Facts about the open case in a row, each shown only where it applies."""

    clicked = Signal(Topic)

    def __init__(self, state: State, facts: Facts) -> None:
        super().__init__()
        self._state = state
        self.badges = {fact: Badge() for fact, _ in facts}
        for fact, topic in facts:
            self.badges[fact].clicked.connect(partial(self._report_click, topic))
        layout = tools(*self.badges.values())
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        for signal in (
            state.results_changed,
            state.audit_changed,
            state.standing_changed,
        ):
            signal.connect(self._refresh)

    def _report_click(self, topic: Topic, _checked: bool = False) -> None:
        self.clicked.emit(topic)

    def _refresh(self) -> None:
        for fact, badge in self.badges.items():
            badge.say(*(fact(self._state, self._state.case) if self._state.case else Fact()))


def verdict_in_full(state: State, case: Case) -> str:
    """Whether the case reproduces, what that means, and how each stage fares."""
    if state.result is None:
        return "Not every stage has run yet."
    rows, verdict = build_rows(state.runs), state.result.verdict
    meaning = "The stages fail and pass as the case says that they do. It may still have findings."
    counts = [
        "{} passes {} of {}".format(case.stage_name(stage), *totals(rows, stage)) for stage in case.runnable
    ]
    return "\n".join([*([meaning] if verdict.holds else verdict.reasons), "", *counts])


def _failure(state: State, case: Case) -> Fact:
    if state.result is None or state.result.verdict.holds:
        return Fact()
    return Fact("✗ Does not reproduce", "bad", verdict_in_full(state, case))


def _progress(state: State, case: Case) -> Fact:
    if state.result is None:
        done = sum(run.variant is not None for run in state.runs)
        count = f"{done} of {len(case.runnable) * len(case.variants)}"
        return Fact(f"Running, {count}…" if state.running else f"Not finished ({count} runs)")
    scope = f" on all {len(case.variants)} variants" if len(case.variants) > 1 else ""
    return (
        Fact(f"Reproduces{scope}", tip=verdict_in_full(state, case)) if state.result.verdict.holds else Fact()
    )


def _review(state: State, case: Case) -> Fact:
    review = state.review_state
    if review is ReviewState.UNSIGNED:
        return Fact()
    # An acceptance is no exception, and says nothing against an error that stands beside it.
    return Fact(f"{review.symbol} {review.caption}", "muted" if review.tone == "good" else review.tone)


def _integrities(case: Case) -> set[Integrity]:
    return {source.integrity for source in case.sources.values() if source.present}


def _mismatch(state: State, case: Case) -> Fact:
    return Fact("✗ Hash mismatch", "bad") if Integrity.MISMATCH in _integrities(case) else Fact()


def _hashes(state: State, case: Case) -> Fact:
    found = _integrities(case)
    if Integrity.MISMATCH in found or found <= {Integrity.UNHASHED}:
        return Fact()
    if Integrity.UNHASHED in found:
        return Fact("Not all hashed")
    return Fact("Hashes match" + (" (text recovered)" if Integrity.RECOVERED in found else ""))


def _replay_differs(state: State, case: Case) -> Fact:
    notes = [f"{run.stage}: {run.replay_note}" for run in state.runs if run.replay is Replay.DIFFERS]
    return Fact("≠ Replay differs", "bad", "\n".join(notes)) if notes else Fact()


def _replay(state: State, case: Case) -> Fact:
    replays = {run.replay for run in state.runs}
    if state.result is None or Replay.DIFFERS in replays or Replay.SAME not in replays:
        return Fact()
    versions = f"Recorded on Python {case.recorded_python or '(not stated)'}, run on {state.result.python}."
    return Fact("Replays as recorded", tip=versions)


def _local_repair(state: State, case: Case) -> Fact:
    if not case.local_repair:
        return Fact()
    source = case.local_repair.source
    return Fact("◆ Local repair" + ", unproven" * source.is_unproven, "local", source.note)


def _missing_repair(state: State, case: Case) -> Fact:
    if case.sources[Stage.FIXED].origin is Origin.WITHHELD:
        return Fact("Repair withheld", tip="The archive keeps it for its members. Click to write your own.")
    is_missing = not (case.sources[Stage.FIXED].present or case.local_repair)
    return Fact("Not repaired yet", tip="Click to write a repair.") if is_missing else Fact()


def _open_findings(state: State, case: Case) -> Fact:
    findings = state.open_findings
    if not findings:
        return Fact()
    counts = Counter(finding.severity for finding in findings)
    text = ", ".join(counted(counts[severity], severity) for severity in Severity if severity in counts)
    sign, role = ("✗", "bad") if Severity.ERROR in counts else ("⚠", "warn")
    return Fact(
        f"{sign} Audit: {text}", role, "\n".join(finding.message for finding in findings).replace("`", "")
    )


def _clean_audit(state: State, case: Case) -> Fact:
    is_clean = state.audit and state.audit.complete and not state.open_findings
    return Fact("Audit: nothing open") if is_clean else Fact()


EXCEPTIONS: Facts = (
    (_failure, Topic.VERDICT),
    (_mismatch, Topic.ORIGIN),
    (_replay_differs, Topic.OUTPUT),
    (_open_findings, Topic.FINDINGS),
    (_local_repair, Topic.REPAIR),
    (_review, Topic.REVIEWS),
)
EVIDENCE: Facts = (
    (_clean_audit, Topic.FINDINGS),
    (_progress, Topic.VERDICT),
    (_replay, Topic.OUTPUT),
    (_hashes, Topic.ORIGIN),
    (_missing_repair, Topic.REPAIR),
)
