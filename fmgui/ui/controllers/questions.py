"""Asks the reviewer which answer is right on an input, and keeps the reply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Qt, Signal

from fmgui.casefiles.arguments import label_for
from fmgui.compare.grid import Row
from fmgui.model.case import Case
from fmgui.model.findings import Witness
from fmgui.model.fixture import Call, Fixture
from fmgui.model.prose import counted
from fmgui.model.run import Answer, StageRun
from fmgui.model.values import Value
from fmgui.reviews.work import OUTSIDE
from fmgui.ui.context import Context
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.saved_items import SavedItems
from fmgui.ui.plots.figure import Figure, FixtureView, draw_input, examples_of, input_alone
from fmgui.ui.state import Scratch
from fmgui.ui.tasks import LatestTask, in_thread


@dataclass(frozen=True)
class Question:
    """An input on which implementations differ, with the answer of each by its name."""

    call: Call
    answers: Mapping[str, Answer]
    note: str = ""  # about the input
    figure: Figure | None = None  # of the input alone, so that it favours no answer
    right: Answer | None = None  # where a reference solution or a sibling's fixture has settled it

    @classmethod
    def about(cls, witness: Witness) -> "Question":
        answers, right = dict(witness.answers), Answer(witness.expected) if witness.is_settled else None
        if right and right not in answers.values():
            answers["the audit"] = right
        return cls(witness.call, answers, witness.caveat.strip(), right=right)


class QuestionController(QObject):
    """An answer becomes an added fixture. "Outside the contract" goes to the store and the State."""

    question_ready = Signal(object)  # a Question to show

    def __init__(self, context: Context, proposals: ProposalController, parent: QObject) -> None:
        super().__init__(parent)
        self._state, self._proposals = context.state, proposals
        self._task = LatestTask(context.tasks)
        self._waiting: list[Question] = []
        self._kept: Fixture | None = None  # on show as a scratch input until it has a row
        self._state.results_changed.connect(self._select_kept, Qt.ConnectionType.QueuedConnection)
        self._outside = SavedItems(context, OUTSIDE, self)
        self._outside.changed.connect(self._outside_changed)
        self._state.case_changed.connect(lambda: self.ask([]))

    def ask(self, questions: Sequence[Question]) -> None:
        """Asks the first, and each of the others once the one before is answered."""
        self._task.cancel()
        self._waiting = list(questions[1:])
        if questions and self._state.case:
            self._task.spawn(self._draw(questions[0], self._state.case, self._state.runs))

    def answer(self, call: Call, expected: Value) -> None:
        assert self._state.case
        fixture = Fixture(label_for(self._state.case, call), call, expected)
        self._state.set_scratch(Scratch(fixture.label, call, expected, has_expected=True))
        self._kept = fixture
        self._proposals.propose([fixture])
        self.ask(self._waiting)

    def rule_out(self, call: Call) -> None:
        """Marks `call` as outside the contract. The audit starts again."""
        self.ask(self._waiting)
        self._state.set_scratch(None)
        self._outside.edit(added=[call])
        self._state.announce("Ruled out: the audit starts again without it. “More” in Findings undoes that.")

    def forget_ruled_out(self) -> None:
        marks = self._outside.items
        self._outside.edit(removed=marks)
        self._state.announce(f"Forgot {counted(len(marks), 'input')} marked as outside the contract.")

    async def _draw(self, question: Question, case: Case, runs: Sequence[StageRun]) -> None:
        likely = next((answer.value for answer in question.answers.values() if not answer.fault), None)
        fixture = FixtureView(case, Row((), "", question.call, likely, "", (), {}), examples_of(case, runs))
        drawing = await in_thread(lambda task: draw_input(fixture)[1])
        figure = input_alone(fixture, drawing) if drawing else None
        self.question_ready.emit(replace(question, figure=figure))

    def _select_kept(self) -> None:
        kept, state = self._kept, self._state
        row = next((row for row in state.rows if kept and not row.variants and row.call == kept.call), None)
        if kept and row and state.scratch and state.scratch.call is kept.call:
            self._kept = None
            state.select(row.key)

    def _outside_changed(self) -> None:
        if self._outside.ready:
            self._state.set_requirements(self._state.requirements.excluding(self._outside.items))
