"""The panel itself, with what can be done to a finding and to the audit."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedWidget

from fmgui.compare.grid import build_rows
from fmgui.model.case import Origin, Stage
from fmgui.model.findings import Audit, Finding, Witness, summarise_trials
from fmgui.model.prose import counted
from fmgui.ui.actions import Command, add_context_menu
from fmgui.ui.context import Context
from fmgui.ui.controllers.audit import AuditController
from fmgui.ui.controllers.case_flow import CaseFlow
from fmgui.ui.controllers.open_case import OpenCaseController
from fmgui.ui.controllers.questions import Question, QuestionController
from fmgui.ui.controllers.reviews import ReviewController
from fmgui.ui.file_dialogs import ask_file
from fmgui.ui.panels.base import Panel
from fmgui.ui.panels.findings import rows
from fmgui.ui.panels.findings.message_list import ListedMessage, MessageList
from fmgui.ui.panels.findings.siblings import SiblingTable, fault_rows
from fmgui.ui.panels.reviews.deciding import DismissalDialog
from fmgui.ui.plots.canvas import FigureCanvas
from fmgui.ui.widgets.elided_label import ElidedLabel
from fmgui.ui.widgets.layouts import bar, button, stack, tools
from fmgui.ui.widgets.question import QuestionDialog

_VIEWS = ("Findings", "Siblings", "Wrong versions", "Not checked")
_FINDINGS, _SIBLINGS, _WRONG_VERSIONS, _NOT_CHECKED = range(4)
_PYTHON = "Python (*.py)"


class FindingsPanel(Panel):
    """Shows the audit. A click on a row makes its example the input that every panel shows."""

    def __init__(
        self,
        context: Context,
        flow: CaseFlow,
        auditing: AuditController,
        questions: QuestionController,
        reviews: ReviewController,
        open_case: OpenCaseController,
    ) -> None:
        super().__init__(context)
        self.auditing, self.questions = auditing, questions
        self._flow, self._reviews, self._open_case = flow, reviews, open_case
        self.view = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.view.addItems(_VIEWS)
        self.view.setAccessibleName("What to list")
        self.run_button = button("Audit again", self.start_or_stop)
        self.more_button = button("More", self._show_more, "Reference solution, and comparing two versions")
        self.tools.setLayout(tools(self.view, self.run_button, self.more_button))
        self.list = MessageList(context.theme, self._buttons_of)
        self.siblings = SiblingTable(context.theme)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.list)
        self._pages.addWidget(self.siblings)
        self.status = ElidedLabel("muted")
        self.add_all_button = button("Add fixtures…", lambda: self._add(*auditing.missing_fixtures))
        footer = bar(self.status, self.add_all_button, grow=self.status)
        self.setLayout(stack(self._pages, footer, grow=self._pages))
        for signal in (
            self.state.audit_changed,
            self.state.standing_changed,
            self.state.finished,
            self.view.currentIndexChanged,
            context.theme.changed,
            auditing.changed,
            flow.busy_changed,
        ):
            signal.connect(self._fill)
        auditing.compared.connect(self._show_difference)
        questions.question_ready.connect(self._show_question)
        self.list.picked.connect(self._show_example)
        self.list.itemClicked.connect(lambda item: self._follow(has_example_shown=True))
        self.list.itemActivated.connect(lambda item: self._follow(has_example_shown=False))
        self.siblings.opened.connect(open_case.open)
        self.siblings.fixture_picked.connect(lambda row: auditing.show_fixture(row.key))
        add_context_menu(self.list, self._row_commands)
        add_context_menu(self.more_button, self._audit_commands)
        self._fill()

    def start_or_stop(self) -> None:
        if self._is_busy:
            self._flow.stop()
        else:
            self._flow.audit_again()

    def come_forward(self) -> None:
        self.view.setCurrentIndex(_FINDINGS)
        super().come_forward()

    def showEvent(self, event: QShowEvent) -> None:
        self._fill()

    @property
    def _is_busy(self) -> bool:
        return self._flow.busy or self.auditing.comparing

    def _buttons_of(self, row: ListedMessage) -> list[Command]:
        """What settles a finding. These are in the row's context menu too."""
        commands, finding, witness = [], row.finding, row.witness
        is_dismissed = bool(finding and self.state.dismissal_of(finding))
        if finding and finding.answered and not is_dismissed:
            return []
        if witness and not is_dismissed and self.auditing.is_new(witness):
            commands.append(Command("", "Add fixture…", partial(self._add, witness)))
        if finding:
            text = "Restore…" if is_dismissed else "Dismiss…"
            commands.append(Command("", text, partial(self._dismiss, finding)))
        return commands

    def _row_commands(self) -> Iterator[Command]:
        if not (row := self.list.message):
            return
        if row.witness:
            yield Command("", "Show the example", self._show_example, section=1)
        if row.line:
            yield Command("", f"Show line {row.line[1]}", partial(self.state.pick_line, *row.line), section=1)
        if row.finding and (entry := self.auditing.sibling_named(row.finding.sibling)):
            yield Command("", "Open this sibling", partial(self._open_case.open, entry), section=1)
        yield from self._buttons_of(row)
        if row.witness and self.auditing.is_new(row.witness):
            rule_out = partial(self.questions.rule_out, row.witness.call)
            yield Command("", "The example is outside the contract", rule_out)

    def _audit_commands(self) -> Iterator[Command]:
        auditing, result = self.auditing, self.state.result
        if result is None:
            return
        case, use = result.case, self.state.audit.oracle if self.state.audit else None
        if auditing.oracle is not True or (use and use.applied):
            is_file, is_on = isinstance(auditing.oracle, Path), auditing.oracle is True
            text = (
                "Stop using the reference solution's file"
                if is_file
                else "Use the built-in reference solution"
            )
            toggle = partial(auditing.set_oracle, not is_on)
            yield Command("", text, toggle, checked=None if is_file else lambda: is_on, section=1)
        choose = partial(ask_file, self, "Use a file as the reference solution", _PYTHON, auditing.set_oracle)
        yield Command("", "Use a file as the reference solution…", choose, section=1)
        for one, other in combinations(case.runnable, 2):
            text = f"Compare {case.stage_name(one)} with {case.stage_name(other)}"
            yield Command("", text, partial(auditing.compare, one, other), section=2)
        if case.reference_stage:
            compare = partial(auditing.compare, Stage.FIXED)
            choose = partial(ask_file, self, "Compare the repair with a file", _PYTHON, compare)
            yield Command("", "Compare the repair with a file…", choose, section=2)
        if marked := len(self.state.requirements.excluded):
            text = f"Forget {counted(marked, 'input')} marked as outside the contract"
            yield Command("", text, self.questions.forget_ruled_out, section=3)

    def _show_more(self) -> None:
        self.more_button.customContextMenuRequested.emit(self.more_button.rect().bottomLeft())

    def _add(self, *witnesses: Witness) -> None:
        self.questions.ask(list(map(Question.about, witnesses)))

    def _dismiss(self, finding: Finding) -> None:
        if self.state.case:
            DismissalDialog(self, self.context, self._reviews, self.state.case, finding).open()

    def _show_question(self, question: Question) -> None:
        assert self.state.case
        theme, picture = self.context.theme, None
        if question.figure:
            picture = FigureCanvas(theme.colours)
            picture.show_figure(question.figure)
        dialog = QuestionDialog(
            self, theme, self.state.case, question.call, question.answers, picture, question.note
        )
        if question.right:
            dialog.choose(question.right.value)
        dialog.answered.connect(partial(self.questions.answer, question.call))
        dialog.outside_contract.connect(partial(self.questions.rule_out, question.call))
        self.state.case_changed.connect(dialog.reject)
        dialog.open()

    def _show_difference(self) -> None:
        self.come_forward()
        self.list.clearSelection()
        self._fill()
        self._show_example()

    def _show_example(self) -> None:
        if (row := self.list.message) and row.witness:
            self.auditing.show_witness(row.witness)

    def _follow(self, *, has_example_shown: bool) -> None:
        """Goes to what a row is about besides its example. A single click does so only where it has none."""
        item, row = self.list.currentItem(), self.list.message
        if not (item and row) or (has_example_shown and row.witness):
            return
        if row.line:
            self.state.pick_line(*row.line)
        elif row.finding and row.finding.sibling:
            self.view.setCurrentIndex(_SIBLINGS)
        elif row.finding and row.finding.code == "variants-redundant":
            self.state.set_variant(None)
        else:
            item.setExpanded(not item.isExpanded())

    def _fill(self) -> None:
        state, view, audit = self.state, self.view.currentIndex(), self.state.audit or Audit(0)
        sizes = (
            len(state.open_findings),
            len(self.auditing.siblings),
            len(audit.trials),
            len(audit.not_checked),
        )
        for index, (title, size) in enumerate(zip(_VIEWS, sizes, strict=True)):
            self.view.setItemText(index, f"{title} ({size})" if size else title)
        self._pages.setCurrentWidget(page := self.siblings if view == _SIBLINGS else self.list)
        self.focus_target = page
        if view != _SIBLINGS:
            self.list.fill(self._rows(audit))
        elif state.case and self.auditing.siblings:
            fixtures = build_rows(run for run in state.runs if run.variant is not None)
            self.siblings.fill(fault_rows(state.case, fixtures, audit, self.auditing.siblings), fixtures)
        else:
            self.siblings.fill([], [])
        missing = len(self.auditing.missing_fixtures)
        self.add_all_button.setText(f"Add {missing} fixtures…")
        self.add_all_button.setVisible(missing > 1)
        self.run_button.setText("Stop" if self._is_busy else "Audit again")
        self.run_button.setEnabled(state.result is not None or self._is_busy)
        self.more_button.setEnabled(state.result is not None)
        for widget in (self.run_button, self.add_all_button):
            widget.setAccessibleName(widget.text())
        self.status.say(self._status(), "bad" if self.auditing.problem else "muted")

    def _rows(self, audit: Audit) -> list[ListedMessage]:
        case, view, difference = self.state.case, self.view.currentIndex(), self.auditing.difference
        if case is None:
            return []
        if view == _WRONG_VERSIONS:
            return rows.trial_rows(case, audit)
        if view == _NOT_CHECKED:
            return rows.unchecked_rows(audit)
        listed = rows.finding_rows(case, audit, self.state.dismissal_of)
        if audit.complete and not any(row.finding for row in listed):
            listed.insert(0, ListedMessage("✓ none", "good", "The audit found no error, and has no warning."))
        return [rows.difference_row(case, difference), *listed] if difference else listed

    def _status(self) -> str:
        audit, view = self.state.audit, self.view.currentIndex()
        if self.auditing.problem:
            return f"✗ The audit could not go on: {self.auditing.problem}"
        if self._is_busy:
            return "Comparing…" if self.auditing.comparing else "Auditing…"
        if not self.state.case:
            return "Open a case to audit it."
        if not (audit and audit.complete):
            return (
                "The audit was stopped." if self.state.result else "The audit starts once the case has run."
            )
        if view == _SIBLINGS:
            return self.siblings.summary()
        use = audit.oracle
        if use and (use.applied or self.auditing.oracle is not True) and view != _WRONG_VERSIONS:
            verb = "applied because" if use.applied else "not applied, since"
            return f"Reference solution: {use.name}, {verb} {use.reason}."
        if not audit.trials:
            return "No wrong version was tried: see “Not checked”."
        reference = "Compared with an unproven suggested repair. " * (audit.reference is Origin.CANDIDATE)
        return reference + summarise_trials(audit.trials)
