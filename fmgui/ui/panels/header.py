"""The open case's name and one line on how it stands, and what the status bar says of its evidence."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from fmgui.compare.grid import build_rows, totals
from fmgui.model.case import Case, Integrity, Origin, Stage
from fmgui.model.findings import Severity
from fmgui.model.prose import counted, short_title
from fmgui.model.review import ReviewState
from fmgui.model.run import Replay
from fmgui.ui.context import Context
from fmgui.ui.panels.base import Panel
from fmgui.ui.state import State
from fmgui.ui.text import native_keys
from fmgui.ui.theme import GAP, TIGHT, WIDE
from fmgui.ui.widgets.elided_label import ElidedLabel, TwoLineLabel
from fmgui.ui.widgets.layouts import bar, stack

Fact = tuple[str, str, str]  # text, role, tooltip
_NOTHING: Fact = ("", "", "")
# Most runs end sooner, and a button that came and went with each would flicker.
_SLOW_MS = 600


class FactLine(QWidget):
    """Facts about the open case in a row, each shown only where it applies."""

    def __init__(self, state: State, *facts: Callable[[State, Case], Fact]) -> None:
        super().__init__()
        self._state = state
        self.labels = {fact: ElidedLabel() for fact in facts}
        layout = bar(*self.labels.values())
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(WIDE)
        self.setLayout(layout)
        state.results_changed.connect(self._refresh)
        for signal in (state.audit_changed, state.standing_changed, state.searching_changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        for fact, widget in self.labels.items():
            text, role, tip = fact(self._state, self._state.case) if self._state.case else _NOTHING
            widget.say(text, role, tip)
            widget.setVisible(bool(text))


class Header(Panel):
    """The title and Sign off, over the verdict and the stated cause. `evidence` is for the status bar."""

    def __init__(self, context: Context, switcher: QWidget, variants: QWidget) -> None:
        super().__init__(context)
        self.title = ElidedLabel("title")
        self.run_button = QPushButton("Run")
        self.sign_button = QPushButton("Sign off…")
        self.sign_button.setProperty("role", "primary")
        self.facts = FactLine(self.state, _verdict, _review, _repair, _rivals, _findings)
        self.evidence = FactLine(self.state, _hashes, _replay)
        self.cause = TwoLineLabel("muted")
        self.cause.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._slow.timeout.connect(self.run_button.show)
        top = bar(switcher, self.title, self.run_button, variants, self.sign_button, grow=self.title)
        top.setContentsMargins(GAP, TIGHT, GAP, 0)
        facts = bar(self.facts, self.cause, grow=self.cause)
        facts.setContentsMargins(GAP, 2, GAP, TIGHT)
        facts.setSpacing(WIDE)
        self.setLayout(stack(top, facts))
        self.setProperty("role", "header")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.state.results_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state, case = self.state, self.state.case
        self.title.say(f"{case.id}  {short_title(case.title)}" if case else "")
        self.cause.say(*(_cause(state, case) if case else _NOTHING))
        self.sign_button.setEnabled(case is not None)
        self.run_button.setText("Stop" if state.running else "Run")
        self.run_button.setToolTip(native_keys("Ctrl+." if state.running else "Ctrl+R"))
        if not state.running:
            self._slow.stop()
            self.run_button.setVisible(bool(case and case.runnable and not state.result))
        elif not self._slow.isActive():
            self._slow.start()


def _cause(state: State, case: Case) -> Fact:
    """What stands against a case matters more than what it says of itself."""
    if reasons := state.result.verdict.reasons if state.result else ():
        return " ".join(reasons), "bad", "\n".join(reasons)
    stated = f"Stated cause: {case.root_cause}" if case.root_cause else case.abstract or case.contract
    return stated, "muted", ""


def _verdict(state: State, case: Case) -> Fact:
    if state.result is None:
        done = sum(run.variant is not None for run in state.runs)
        count = f"{done} of {len(case.runnable) * len(case.variants)}"
        return (f"Running, {count}…" if state.running else f"– Not finished ({count} runs)"), "muted", ""
    verdict = state.result.verdict
    if not verdict.holds:
        return "✗ Case does not hold", "bad", "\n".join(verdict.reasons)
    rows = build_rows(state.runs)
    counts = [
        "{} passes {} of {}".format(case.stage_name(stage), *totals(rows, stage)) for stage in case.runnable
    ]
    scope = f" on all {len(case.variants)} variants" if len(case.variants) > 1 else ""
    meaning = "The stages fail and pass just as the case says that they do."
    return f"✓ Case holds{scope}", "good", "\n".join([meaning, *counts])


def _review(state: State, case: Case) -> Fact:
    review = state.review_state
    if review is ReviewState.UNSIGNED:
        return _NOTHING
    return f"{review.symbol} {review.caption}", review.tone, "The Reviews tab has its sign-offs."


def _hashes(state: State, case: Case) -> Fact:
    sources = {stage: source for stage, source in case.sources.items() if source.present}
    found = {source.integrity for source in sources.values()}
    tip = "\n".join(f"{stage}: {source.integrity}. {source.note}" for stage, source in sources.items())
    if Integrity.MISMATCH in found:
        return "✗ Hash mismatch", "bad", tip
    if found <= {Integrity.UNHASHED}:
        return _NOTHING
    if Integrity.UNHASHED in found:
        return "– Not all hashed", "muted", tip
    return "✓ Hashes match" + (" (text recovered)" if Integrity.RECOVERED in found else ""), "muted", tip


def _replay(state: State, case: Case) -> Fact:
    if differing := [run for run in state.runs if run.replay is Replay.DIFFERS]:
        return "≠ Replay differs", "bad", "\n".join(f"{run.stage}: {run.replay_note}" for run in differing)
    if state.result is None:
        return _NOTHING
    if any(run.replay is Replay.SAME for run in state.runs):
        versions = (
            f"Recorded on Python {case.recorded_python or '(not stated)'}, run on {state.result.python}."
        )
        return "✓ Replays as recorded", "muted", versions
    return _NOTHING


def _repair(state: State, case: Case) -> Fact:
    if case.local_repair:
        beside = case.repair_stage is Stage.REPAIR
        text = "◆ With a local repair" if beside else "◆ Repair is local"
        return text, "local", case.local_repair.source.note
    if case.sources[Stage.FIXED].origin is Origin.WITHHELD:
        return (
            "Repair withheld",
            "muted",
            native_keys("The archive keeps it for its members. Ctrl+E writes one."),
        )
    return _NOTHING


def _rivals(state: State, case: Case) -> Fact:
    if not state.undecided:
        return _NOTHING
    tip = native_keys(
        "All pass every fixture, so the fixtures leave something open. Ctrl+B asks which is right."
    )
    return f"⚠ {len(state.undecided.answers)} candidates disagree", "warn", tip


def _findings(state: State, case: Case) -> Fact:
    audit = state.audit
    if audit is None or not (audit.findings or audit.complete):
        return _NOTHING
    findings = [finding for finding in audit.findings if not state.dismissal_of(finding)]
    none = "No open findings" if audit.findings else "No findings"
    severities = Counter(finding.severity for finding in findings)
    answered = Counter(
        each.severity for each in findings if all(state.is_answered(it.witness) for it in (each, *each.alike))
    )
    counts = [
        counted(severities[it], it) + (f" ({answered[it]} answered)" if answered[it] else "")
        for it in Severity
        if it in severities
    ]
    text = (f"Audit: {', '.join(counts)}" if counts else none) + ("" if audit.complete else " so far")
    role = "bad" if "error" in severities else "warn" if "warning" in severities else "muted"
    return f"⚠ {text}" if role != "muted" else text, role, "\n".join(each.message for each in findings)
