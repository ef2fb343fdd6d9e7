"""The Findings tab: what the audit found, what kills each mutant, and what was not checked."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox

from fmgui.model.candidates import Undecided
from fmgui.model.case import UNPROVEN, Origin, Stage
from fmgui.model.findings import (
    LIKEWISE,
    Audit,
    Difference,
    Finding,
    Severity,
    Trial,
    Witness,
    summarise_trials,
)
from fmgui.model.prose import as_sentence
from fmgui.model.review import Dismissal
from fmgui.model.values import show
from fmgui.ui.actions import Command
from fmgui.ui.context import Context
from fmgui.ui.controllers.audit import AuditController
from fmgui.ui.controllers.case_flow import CaseFlow
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.questions import Question, QuestionController
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.file_dialogs import ask_file
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.reviews.deciding import DismissalDialog
from fmgui.ui.plots.canvas import FigureCanvas
from fmgui.ui.text import as_markup
from fmgui.ui.widgets.document import Document
from fmgui.ui.widgets.elided_label import ElidedLabel
from fmgui.ui.widgets.layouts import bar, button, split, stack, tools
from fmgui.ui.widgets.message_list import ListedMessage, MessageList
from fmgui.ui.widgets.question import QuestionDialog

_VIEWS = ("Findings", "Mutants", "Not checked")
_FINDINGS, _MUTANTS, _NOT_CHECKED = range(3)
_EMPTY = ("No findings.", "No mutant was tried: see “Not checked”.", "Nothing was left out.")
_BUILT_IN, _OFF, _FROM_FILE = range(3)
_ANSWERED = "You have kept a fixture for this. The finding stays until the case itself has one."
_MARKS = {Severity.ERROR: ("✗", "bad"), Severity.WARNING: ("⚠", "warn"), Severity.NOTE: ("•", "muted")}
_PYTHON = "Python (*.py)"
_LABEL_LENGTH = 24


class FindingsPanel(Panel):
    """Shows the audit as a list, with the selected row in full beside it, and puts its questions."""

    def __init__(
        self,
        context: Context,
        flow: CaseFlow,
        auditing: AuditController,
        questions: QuestionController,
        proposals: ProposalController,
        reviews: ReviewController,
    ) -> None:
        super().__init__(context)
        self.auditing, self.questions = auditing, questions
        self._flow, self._proposals, self._reviews = flow, proposals, reviews
        self.view, self.oracle = QComboBox(), QComboBox()
        self.view.addItems(_VIEWS)
        self.view.setAccessibleName("What to list")
        self.view.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.oracle.addItems(["Built-in oracle", "No oracle", "Oracle file…"])
        self.oracle.setAccessibleName("Oracle")
        self.run_button = button("Audit again", self.start_or_stop, "Stop or repeat the audit (Ctrl+Shift+A)")
        self.tools.setLayout(tools(self.view, self.oracle, self.run_button))
        self.list = MessageList(context.theme)
        self.detail = Document(context.theme, "The selected result")
        self.status = ElidedLabel("muted")
        self.keep_button = button("Keep witness", self.keep_witness, "Make it a proposed fixture (Ctrl+K)")
        self.keep_all_button = button("Keep fixtures", self.keep_proposals)
        self.dismiss_button = button(
            "Dismiss…", self.dismiss, "With a reason, for this content (Ctrl+Shift+X)"
        )
        columns = split(Qt.Orientation.Horizontal, self.list, self.detail)
        columns.setSizes([1300, 700])
        footer = bar(
            self.status, self.dismiss_button, self.keep_button, self.keep_all_button, grow=self.status
        )
        self.setLayout(stack(columns, footer, grow=columns))
        self.setFocusProxy(self.list)
        for signal in (
            self.state.audit_changed,
            self.state.standing_changed,
            self.state.finished,
            self.state.searching_changed,
            self.view.currentIndexChanged,
            context.theme.changed,
            auditing.changed,
            flow.busy_changed,
        ):
            signal.connect(self._fill)
        self.state.results_changed.connect(self._refresh)
        auditing.compared.connect(self._show_difference)
        questions.question_ready.connect(self._show_question)
        self.list.picked.connect(self._show_witness)
        self.oracle.activated.connect(self._choose_oracle)

    def commands(self) -> list[Command]:
        auditing = self.auditing

        def has_run(*stages: Stage) -> Callable[[], bool]:
            return lambda: bool(self.state.result and set(stages) <= set(self.state.result.case.runnable))

        def between(text: str, one: Stage, other: Stage) -> Command:
            return search(text, partial(auditing.compare, one, other), "", has_run(one, other))

        audit = partial(Command, "Run", section=7)
        search = partial(Command, "Debug/Search for a difference", section=8)
        return [
            audit("Stop or repeat the audit", self.start_or_stop, "Ctrl+Shift+A", has_run()),
            audit(
                "Use the built-in oracle",
                lambda: auditing.set_oracle(auditing.oracle is not True),
                enabled=self._has_oracle,
                checked=lambda: self._has_oracle() and auditing.oracle is True,
            ),
            audit("Use an oracle file…", self._ask_oracle, "", has_run()),
            audit("Keep the finding's witness", self.keep_witness, "Ctrl+K", self._can_keep),
            audit("Mark the witness as outside the contract", self._rule_out, "", self._can_rule_out),
            audit(
                "Forget those marks",
                self.questions.forget_ruled_out,
                "",
                lambda: bool(self.state.requirements.excluded),
            ),
            audit(
                "Keep fixtures that kill the survivors",
                self.keep_proposals,
                "",
                lambda: bool(auditing.proposals or auditing.open_witnesses),
            ),
            Command(
                "Review",
                "Dismiss or restore the finding…",
                self.dismiss,
                "Ctrl+Shift+X",
                lambda: bool(self._finding),
                section=3,
            ),
            between("Broken and attempt", Stage.BROKEN, Stage.ATTEMPT),
            between("Broken and the repair", Stage.BROKEN, Stage.FIXED),
            between("Attempt and the repair", Stage.ATTEMPT, Stage.FIXED),
            between("The published and the local repair", Stage.FIXED, Stage.REPAIR),
            search("The repair and a file…", self._ask_file_to_compare, "", has_run(Stage.FIXED)),
        ]

    def start_or_stop(self) -> None:
        if self._is_busy:
            self._flow.stop()
        else:
            self._flow.audit_again()

    def keep_witness(self) -> None:
        """Asks for its answer first, where no oracle has given one."""
        if self._witness and not self._witness.is_settled:
            self.questions.ask([Question.about(self._witness)])
        elif fixtures := self.auditing.fixtures_from(self._witness):
            self._proposals.propose(fixtures)

    def keep_proposals(self) -> None:
        if self.auditing.proposals:
            self._proposals.propose(self.auditing.proposals)
        else:
            self.questions.ask(list(map(Question.about, self.auditing.open_witnesses)))

    def dismiss(self) -> None:
        if self.state.case and self._finding:
            DismissalDialog(self, self.context, self._reviews, self.state.case, self._finding).open()

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    @property
    def _is_busy(self) -> bool:
        return self._flow.busy or self.auditing.comparing

    @property
    def _witness(self) -> Witness | None:
        return self.list.message.witness if self.list.message else None

    @property
    def _finding(self) -> Finding | None:
        return self.list.message.finding if self.list.message else None

    def _can_keep(self) -> bool:
        witness = self._witness
        return bool(witness and (not witness.is_settled or self.auditing.fixtures_from(witness)))

    def _can_rule_out(self) -> bool:
        """A fixture's own input is inside the contract."""
        own = (check.call for run in self.state.runs if run.variant is not None for check in run.checks)
        witness = self._witness
        return bool(witness and not any(call and call.key == witness.call.key for call in own))

    def _rule_out(self) -> None:
        if self._witness:
            self.questions.rule_out(self._witness.call)

    def _show_question(self, question: Question) -> None:
        assert self.state.case
        theme, picture = self.context.theme, None
        if question.figure:
            picture = FigureCanvas(theme.colours)
            picture.show_figure(question.figure)
        dialog = QuestionDialog(
            self, theme, self.state.case, question.call, question.answers, picture, question.note
        )
        dialog.answered.connect(partial(self.questions.answer, question.call))
        dialog.outside_contract.connect(partial(self.questions.rule_out, question.call))
        self.state.case_changed.connect(dialog.reject)
        dialog.open()

    def _has_oracle(self) -> bool:
        """Whether there is one to switch off, or a choice to take back."""
        use = self.state.audit.oracle if self.state.audit else None
        return self.auditing.oracle is not True or bool(use and use.applied)

    def _ask_oracle(self) -> None:
        ask_file(self, "Use a file's solve as the oracle", _PYTHON, self.auditing.set_oracle)

    def _ask_file_to_compare(self) -> None:
        ask_file(self, "Compare the repair with a file", _PYTHON, partial(self.auditing.compare, Stage.FIXED))

    def _choose_oracle(self, choice: int) -> None:
        if choice == _FROM_FILE:
            self._refresh()  # the choice stays as it was if the dialog is cancelled
            self._ask_oracle()
        else:
            self.auditing.set_oracle(choice == _BUILT_IN)

    def _show_difference(self) -> None:
        self.view.setCurrentIndex(_FINDINGS)
        self.come_forward()
        self.list.clearSelection()
        self._fill()
        self._show_witness()

    def _show_witness(self) -> None:
        self._refresh()
        if self._witness:
            self.auditing.show_witness(self._witness)

    def _fill(self) -> None:
        audit, difference = self.state.audit or Audit(0), self.auditing.difference
        sizes = len(audit.findings) + bool(self.state.undecided), len(audit.trials), len(audit.not_checked)
        for index, (title, size) in enumerate(zip(_VIEWS, sizes, strict=True)):
            self.view.setItemText(index, f"{title} ({size})" if self.state.audit else title)
        if self.view.currentIndex() == _FINDINGS:
            rows = [_difference_row(difference)] if difference else []
            rows += [_undecided_row(self.state.undecided)] if self.state.undecided else []
            findings = sorted(audit.findings, key=lambda finding: bool(self.state.dismissal_of(finding)))
            answered = self.state.is_answered
            rows += (
                _finding_row(found, found, self.state.dismissal_of(found), answered) for found in findings
            )
        elif self.view.currentIndex() == _MUTANTS:
            # Survivors that differ first, then the others, then those that the fewest fixtures kill.
            trials = sorted(audit.trials, key=lambda trial: (trial.witness is None, len(trial.killed_by)))
            rows = list(map(_trial_row, trials))
        else:
            rows = [
                ListedMessage("– not checked", "muted", text, "Not checked", text)
                for text in audit.not_checked
            ]
        self.list.fill(rows)
        self._refresh()

    def _refresh(self) -> None:
        self.commands_changed.emit()
        if not self.isVisible():
            return
        choice, offered = self.auditing.oracle, self.auditing.proposals
        self.oracle.setCurrentIndex(_FROM_FILE if isinstance(choice, Path) else _BUILT_IN if choice else _OFF)
        self.oracle.setVisible(self._has_oracle())
        self.run_button.setText("Stop" if self._is_busy else "Audit again")
        self.run_button.setEnabled(self.state.result is not None or self._is_busy)
        settled = self._witness is None or self._witness.is_settled
        self.keep_button.setText("Keep witness" if settled else "Which is right?…")
        self.keep_button.setVisible(self._witness is not None)
        self.keep_button.setEnabled(self._can_keep())
        unanswered = len(self.auditing.open_witnesses)
        self.keep_all_button.setVisible(bool(offered) or unanswered > 1)
        self.keep_all_button.setText(
            f"Keep {len(offered)} to kill all survivors" if offered else f"Answer all {unanswered}…"
        )
        self.keep_all_button.setToolTip(as_markup("\n".join(fixture.label for fixture in offered)))
        is_dismissed = self._finding and self.state.dismissal_of(self._finding)
        self.dismiss_button.setText("Restore…" if is_dismissed else "Dismiss…")
        self.dismiss_button.setVisible(bool(self._finding))
        for each in (self.run_button, self.dismiss_button, self.keep_button, self.keep_all_button):
            each.setAccessibleName(each.text())
        self.status.say(self._status(), "bad" if self.auditing.problem else "muted")
        self._describe(self.list.message)

    def _status(self) -> str:
        audit = self.state.audit
        if self.auditing.problem:
            return f"✗ The audit could not go on: {self.auditing.problem}"
        if self._is_busy:
            return "Searching…" if self.auditing.comparing else "Auditing…"
        if not self.state.case:
            return "Open a case to audit it."
        if not (audit and audit.complete):
            return (
                "The audit was stopped." if self.state.result else "The audit starts once the case has run."
            )
        if audit.oracle and self._has_oracle() and self.view.currentIndex() != _MUTANTS:
            verb = "applied because" if audit.oracle.applied else "not applied, since"
            return f"Oracle: {audit.oracle.name}, {verb} {audit.oracle.reason}."
        reference = f"Compared with a {UNPROVEN}. " if audit.reference is Origin.CANDIDATE else ""
        return reference + summarise_trials(audit.trials) if audit.trials else ""

    def _describe(self, row: ListedMessage | None) -> None:
        self.detail.clear()
        audit, case = self.state.audit, self.state.case
        if row is None or case is None:
            done = audit and audit.complete
            self.detail.paragraph(_EMPTY[self.view.currentIndex()] if done else self._status(), "muted")
            return
        self.detail.heading(row.heading, row.ink)
        if row.finding and (dismissal := self.state.dismissal_of(row.finding)):
            self.detail.paragraph(f"Dismissed by {dismissal.reviewer}: {dismissal.note.strip()}", "muted")
        self.detail.message(row.text)
        if witness := row.witness:
            self.detail.heading("Witness")
            self.detail.paragraph(witness.call.written(case.entry), code=True)
            if witness.is_settled:
                self.detail.paragraph(f"should give {show(witness.expected)}", "muted")
            else:  # which is what the reviewer has to decide by
                self.detail.section("Contract", case.contract)


def _finding_row(
    finding: Finding,
    lead: Finding,
    dismissal: Dismissal | None,
    is_answered: Callable[[Witness | None], bool],
) -> ListedMessage:
    symbol, ink = _MARKS[finding.severity]
    mark, ink = ("– dismissed", "muted") if dismissal else (f"{symbol} {finding.severity}", ink)
    heading = as_sentence(finding.code.replace("-", " "))
    if finding.code == "wrong-solution-survives" and finding.witness and not finding.witness.confirmed:
        heading = "The fixtures leave this open"
    children = tuple(_finding_row(each, lead, dismissal, is_answered) for each in finding.alike)
    aside = f"+{len(children)} alike" if children else ""
    # The list shows the findings that are alike beneath this one, so it need not name them too.
    summary = finding.message.partition(LIKEWISE)[0] if children else finding.message
    text = f"{_ANSWERED} {summary}" if is_answered(finding.witness) else summary
    if children:
        text += f" Unfold it in the list for {len(children)} more of its kind."
    if answers := sum(is_answered(each.witness) for each in (finding, *finding.alike)):
        aside = f"{answers} of {len(children) + 1} answered" if answers <= len(children) else "✓ answered"
    return ListedMessage(mark, ink, summary, heading, text, finding.witness, aside, children, lead)


def _difference_row(difference: Difference) -> ListedMessage:
    mark, ink = ("≠ search", "accent") if difference.witness else ("– search", "muted")
    message = difference.message
    return ListedMessage(mark, ink, message, "Search for a difference", message, difference.witness)


def _undecided_row(undecided: Undecided) -> ListedMessage:
    witness = undecided.as_witness()
    message = (
        f"{len(witness.answers)} candidates pass every fixture, yet disagree on another input. "
        f"Which is right?{witness.caveat}"
    )
    return ListedMessage("⚠ open", "warn", message, "The candidates disagree", message, witness)


def _trial_row(trial: Trial) -> ListedMessage:
    name = f"Rule: {trial.name}" if trial.line is None else f"Line {trial.line}: {trial.name}"
    if trial.killed_by:
        first, *others = trial.killed_by
        brief = first if len(first) <= _LABEL_LENGTH else f"{first[:_LABEL_LENGTH]}…"
        aside = f"by {brief}" + (f" +{len(others)}" if others else "")
        return ListedMessage(
            "✓ killed", "good", name, name, f"Killed by {', '.join(trial.killed_by)}.", aside=aside
        )
    if trial.witness is None:
        return ListedMessage("? survives", "muted", name, name, f"No fixture kills it: {trial.fate}.")
    mark, fate = (
        ("⚠ wrong", "is wrong") if trial.witness.confirmed else ("⚠ differs", "differs from the repair")
    )
    return ListedMessage(mark, "warn", name, name, f"No fixture kills it, and it {fate}.", trial.witness)
