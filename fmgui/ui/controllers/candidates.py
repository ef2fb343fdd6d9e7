"""Searches for a repair where the open case has none, and shows the chosen candidate as its third stage."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from fmgui.model.candidates import Candidate, CandidateSearch, Undecided
from fmgui.model.case import Stage
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.repair import RepairController
from fmgui.ui.jobs import LatestJob, Task, in_thread


class CandidateController(QObject):
    """Searches once the case has run. An answer drops candidates; with none left, it searches anew."""

    changed = Signal()  # `search`, `chosen` or `State.searching`

    def __init__(
        self,
        context: Context,
        library: LibraryController,
        proposals: ProposalController,
        repairs: RepairController,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self.search: CandidateSearch | None = None  # None until one has ended
        self._whole_search: CandidateSearch | None = None  # before it was narrowed, so that undo can widen it
        self._runner, self._state = context.runner, context.state
        self._library, self._proposals, self._repairs = library, proposals, repairs
        self._job = LatestJob(context.jobs)
        self._searched_with: object = None  # what the reviewer had settled when the last search began
        self._state.case_changed.connect(self._forget)
        self._state.repair_changed.connect(self._repair_changed)
        self._state.finished.connect(self._start_if_due)
        self._state.requirements_changed.connect(self._start_if_due)

    @property
    def is_wanted(self) -> bool:
        """Whether the open case has neither a published nor a local repair."""
        case = self._state.case
        return bool(case and not (case.sources[Stage.FIXED].present or case.local_repair))

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return self.search.candidates if self.search and self.is_wanted else ()

    @property
    def chosen(self) -> Candidate | None:
        """The candidate that is on show."""
        case = self._state.case
        return next((each for each in self.candidates if case and each.repair == case.candidate), None)

    @property
    def question(self) -> Undecided | None:
        return self._state.undecided

    def start(self) -> None:
        if (result := self._state.constrained_result) and self.is_wanted:
            self._searched_with = self._settled()
            self._set_searching(True)
            self._job.spawn(self._search(result))

    def stop(self) -> None:
        self._job.cancel()
        self._set_searching(False)

    def choose(self, candidate: Candidate | None) -> None:
        case, repair = self._state.case, candidate.repair if candidate else None
        if case and case.candidate != repair:
            self._state.set_repair(replace(case, candidate=repair))

    def adopt(self) -> None:
        """Makes the candidate on show the local repair."""
        if self.chosen:
            self._repairs.adopt(self.chosen.repair.code)

    def ask(self) -> None:
        """Asks the reviewer which candidate's answer is right."""
        if question := self.question:
            witness = question.as_witness()
            self._state.question_requested.emit(witness.call, witness.answers, witness.caveat.strip())

    async def _search(self, run: CaseRun) -> None:
        decided = self._decided()

        def recall(task: Task) -> CandidateSearch | None:
            return self._library.stored_audits(run.case, task).find_search(run.case)

        def narrow(task: Task) -> CandidateSearch | None:
            from fmgui.repair import narrow_candidates

            return whole and narrow_candidates(self._runner, run, whole, decided, task.token)

        def find(task: Task) -> CandidateSearch:
            from fmgui.repair import find_candidates

            stored = self._library.stored_audits(run.case, task)
            found = find_candidates(
                self._runner, run, token=task.token, siblings=stored.siblings_of(run.case), decided=decided
            )
            if not decided:
                stored.save_search(run.case, found)
            return found

        try:
            recalled = None if self._whole_search else await in_thread(recall)
            whole = self._whole_search = self._whole_search or recalled
            if recalled and not decided:
                self.search = recalled
                self.choose(next(iter(self.candidates), None))
            search = await in_thread(narrow)
            if recalled and not (decided or recalled.candidates):
                search = recalled
            elif not (search and search.candidates):
                search = self._whole_search = await in_thread(find)
        except Exception:
            self._set_searching(False)
            raise
        self.search = search
        self.choose(self.chosen or next(iter(self.candidates), None))
        self._set_searching(False)

    def _decided(self) -> list[Fixture]:
        return [fixture for fixture in self._proposals.fixtures if fixture.confirmed]

    def _settled(self) -> object:
        return [fixture.key for fixture in self._decided()], set(self._state.requirements.excluded)

    def _start_if_due(self) -> None:
        if self._settled() != self._searched_with:
            self.start()

    def _repair_changed(self) -> None:
        if self._state.searching and not self.is_wanted:
            self._searched_with = None
            self.stop()
        self._start_if_due()
        self.changed.emit()

    def _forget(self) -> None:
        self.search = self._whole_search = self._searched_with = None
        self.stop()

    def _set_searching(self, searching: bool) -> None:
        undecided = self.search.undecided if self.search and not searching else ()
        self._state.set_searching(searching, next(iter(undecided), None))
        self.changed.emit()
