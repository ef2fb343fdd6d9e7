"""Previewing, running and using a sign-off's attached work. Each step waits until the user asks for it."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles.reviewed.records import attached_fixtures
from fmgui.files import FileError
from fmgui.model.case import Case
from fmgui.model.evidence import ChecklistItem
from fmgui.model.review import Review
from fmgui.ui.context import Context
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.repair import RepairController
from fmgui.ui.tasks import LatestTask, in_thread, writing
from fmgui.workflows.attached import try_out
from fmgui.workflows.folder_edits import FileEdit, folder_edits, write_edits


class AttachedWorkController(QObject):
    """Works on one sign-off's fixtures and repair at a time, for the open case."""

    previewed = Signal(object)  # the Review, once `edits` and `folder_problem` are known
    trial_changed = Signal()  # `running` or `trial`

    def __init__(
        self, context: Context, proposals: ProposalController, repairs: RepairController, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.edits: list[FileEdit] = []  # what adopting would write into the case's folder
        self.outdated = ""  # what has changed in the folder since the work was attached
        self.folder_problem = ""  # why it cannot be written there
        self.trial: list[ChecklistItem] = []  # how the case did with it
        self._context, self._state = context, context.state
        self._proposals, self._repairs = proposals, repairs
        self._task = LatestTask(context.tasks)
        self._state.case_changed.connect(self.stop)

    @property
    def running(self) -> bool:
        return self._task.busy

    def preview(self, review: Review) -> None:
        if self._state.case:
            self._task.spawn(self._preview(self._state.case, review))

    def run(self, review: Review) -> None:
        if case := self._state.case:
            self._context.consent.ask(case, partial(self._start_trial, case, review))

    def stop(self) -> None:
        self._task.cancel()

    def keep(self, review: Review) -> None:
        """As the local repair and proposed fixtures."""
        if review.proposed:
            self._proposals.keep(attached_fixtures(review))
        if review.repair:
            self._repairs.adopt(review.repair)
        self._state.announce(f"Using {review.attached} from {review.reviewer}.")

    def write(self) -> None:
        """Exactly what was previewed."""
        self._context.tasks.spawn(self._write(self.edits))

    async def _preview(self, case: Case, review: Review) -> None:
        self.edits, self.outdated, self.folder_problem, self.trial = [], "", "", []
        if case.location and case.location.path.is_dir():
            try:
                edits = await in_thread(lambda task: folder_edits(case, review))
                self.edits, self.outdated = list(edits.files), edits.outdated
                self.folder_problem = "" if self.edits else "The folder has it all already."
            except FileError as error:
                self.folder_problem = f"{error}."
        self.previewed.emit(review)

    def _start_trial(self, case: Case, review: Review) -> None:
        self._task.spawn(self._try(case, review))
        self.trial_changed.emit()

    async def _try(self, case: Case, review: Review) -> None:
        try:
            self.trial = await in_thread(lambda task: try_out(self._context.runner, case, review, task.token))
        finally:
            self.trial_changed.emit()

    async def _write(self, edits: list[FileEdit]) -> None:
        self._state.announce(await writing(partial(write_edits, edits)))
