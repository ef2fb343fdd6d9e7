"""Says how the search for a repair stands, for a case that has none."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from fmgui.model.candidates import Candidate
from fmgui.model.case import UNPROVEN
from fmgui.ui.context import Context
from fmgui.ui.controllers.candidates import CandidateController
from fmgui.ui.controllers.case_flow import CaseFlow
from fmgui.ui.controllers.questions import Question, QuestionController
from fmgui.ui.panels.base import Panel
from fmgui.ui.text import as_markup, message_box
from fmgui.ui.widgets.elided_label import ElidedLabel
from fmgui.ui.widgets.layouts import button, tools


class CandidateBar(Panel):
    """Sits above a suggested repair's code, and offers to use it, to see another, or to decide."""

    def __init__(
        self, context: Context, controller: CandidateController, flow: CaseFlow, questions: QuestionController
    ) -> None:
        super().__init__(context)
        self._controller, self._flow, self._questions = controller, flow, questions
        self.message = ElidedLabel("muted")
        self.chooser = QComboBox()
        self.chooser.setAccessibleName("Which suggested repair to show")
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.chooser.activated.connect(lambda index: controller.choose(controller.candidates[index]))
        self.decide = button("Which is right?…", self._ask, "The suggested repairs disagree on an input")
        self.adopt = button("Use", self._adopt, "Make it your local repair, to attach or export")
        self.why_none = button("Why?…", self._explain, "What the search tried")
        self.search = button("Stop", self._start_or_stop)
        self.setLayout(tools(self.message, self.chooser, self.decide, self.adopt, self.why_none, self.search))
        controller.changed.connect(self._refresh)
        flow.busy_changed.connect(self._refresh)
        self.state.results_changed.connect(self._refresh)
        self._refresh()

    def _start_or_stop(self) -> None:
        self._flow.set_searching(not self.state.searching)

    def _ask(self) -> None:
        if undecided := self._controller.question:
            self._questions.ask([Question.about(undecided.as_witness())])

    def _adopt(self) -> None:
        self._controller.adopt()
        self.state.announce("The suggested repair is your local repair now. The Repair tab has it.")

    def _explain(self) -> None:
        if search := self._controller.search:
            advice = "You can write one of your own in the Repair tab."
            message_box(self, "No suggested repair", f"{search.why_none}\n\n{advice}").open()

    def _refresh(self) -> None:
        controller, searching = self._controller, self.state.searching
        candidates, chosen = controller.candidates, controller.chosen
        found_none = bool(controller.search and not (candidates or searching))
        was_stopped = bool(
            self.state.result and not (controller.search or (controller.is_due and self._flow.busy))
        )
        self.setVisible(controller.is_wanted)
        if searching:
            self.message.say("Searching for a repair…")
        elif found_none or was_stopped:
            self.message.say("No suggested repair" if found_none else "The search for a repair was stopped")
        else:
            self.message.say(
                "Suggested repair, unproven" if chosen else "",
                tip=f"{UNPROVEN}\n{_edit(chosen)}" if chosen else "",
            )
        self.chooser.clear()
        for index, candidate in enumerate(candidates):
            self.chooser.addItem(f"{index + 1} of {len(candidates)}")
            self.chooser.setItemData(index, as_markup(_edit(candidate)), Qt.ItemDataRole.ToolTipRole)
        self.chooser.setCurrentIndex(candidates.index(chosen) if chosen else -1)
        self.chooser.setVisible(len(candidates) > 1 and not searching)
        self.decide.setVisible(controller.question is not None)
        self.adopt.setVisible(chosen is not None and not searching)
        self.why_none.setVisible(found_none)
        self.search.setText("Stop" if searching else "Search again")
        self.search.setAccessibleName(self.search.text())
        self.search.setVisible(searching or was_stopped)


def _edit(candidate: Candidate) -> str:
    return f"Line {candidate.line}: {candidate.edit}".replace("`", "")
