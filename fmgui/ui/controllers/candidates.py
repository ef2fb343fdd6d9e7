"""Searches for a repair where the open case has none, and shows the chosen candidate as its third stage."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from fmgui.casefiles.suggestions import as_suggestion
from fmgui.model.candidates import Candidate, CandidateSearch, Undecided
from fmgui.model.case import Stage
from fmgui.model.fixture import Fixture
from fmgui.repair import find_candidates, narrow_candidates
from fmgui.ui.context import Context
from fmgui.ui.controllers.library import LibraryController
from fmgui.ui.controllers.proposals import ProposalController
from fmgui.ui.controllers.repair import RepairController
from fmgui.ui.tasks import Task, in_thread


class CandidateController(QObject):
    """Finds the suggested repairs. An answer drops candidates; with none left, it searches anew."""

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
        self.whole_search: CandidateSearch | None = None  # before it was narrowed, so that undo can widen it
        self._runner, self._state = context.runner, context.state
        self._library, self._proposals, self._repairs = library, proposals, repairs
        self._searched_with: object = None  # what the reviewer had settled for the last search
        self._state.case_changed.connect(self._forget)
        self._state.repair_changed.connect(self.changed)

    @property
    def is_wanted(self) -> bool:
        """Whether the open case has neither a published nor a local repair."""
        case = self._state.case
        return bool(case and not (case.sources[Stage.FIXED].present or case.local_repair))

    @property
    def is_due(self) -> bool:
        """Whether `find` has anything to do."""
        return self.is_wanted and self._settled() != self._searched_with

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return self.search.candidates if self.search and self.is_wanted else ()

    @property
    def chosen(self) -> Candidate | None:
        """The candidate that is on show."""
        case = self._state.case
        return next((found for found in self.candidates if case and found.repair == case.candidate), None)

    @property
    def question(self) -> Undecided | None:
        return self._state.undecided

    def choose(self, candidate: Candidate | None) -> None:
        case, repair = self._state.case, candidate.repair if candidate else None
        if case and case.candidate != repair:
            self._state.set_repair(replace(case, candidate=repair))

    def adopt(self) -> None:
        """Makes the candidate on show the local repair."""
        if self.chosen:
            self._repairs.adopt(as_suggestion(self.chosen.repair.code))

    async def recall(self) -> None:
        """Shows what a stored search found, if there is one. The case need not have run."""
        case = self._state.constrained_case
        if case and self.is_wanted and not (self.whole_search or self._decided()):
            stored = await in_thread(lambda task: self._library.stored_audits(case, task).find_search(case))
            self.whole_search = stored
            self._show(stored)

    async def find(self) -> None:
        """Searches, unless the case has a repair or nothing was settled since the last search."""
        run, settled = self._state.constrained_result, self._settled()
        if not (run and self.is_due):
            return
        whole, decided = self.whole_search, self._decided()

        def narrow(task: Task) -> CandidateSearch | None:
            return whole and narrow_candidates(self._runner, run, whole, decided, task.token)

        def search_anew(task: Task) -> CandidateSearch:
            stored = self._library.stored_audits(run.case, task)
            if not (decided or (whole and whole.candidates)) and (found := stored.find_search(run.case)):
                return found
            found = find_candidates(
                self._runner, run, token=task.token, siblings=stored.siblings_of(run.case), decided=decided
            )
            if not decided:
                stored.save_search(run.case, found)
            return found

        self._set_searching(True)
        try:
            search = await in_thread(narrow)
            if not (search and search.candidates):
                search = self.whole_search = await in_thread(search_anew)
            self._searched_with = settled
            self._show(search)
        finally:
            self._set_searching(False)

    def set_due(self, is_due: bool) -> None:
        """Whether `find` is to search, with what the reviewer has settled so far."""
        self._searched_with = None if is_due else self._settled()

    def _show(self, search: CandidateSearch | None) -> None:
        self.search = search
        self.choose(self.chosen or next(iter(self.candidates), None))

    def _decided(self) -> list[Fixture]:
        return [fixture for fixture in self._proposals.fixtures if fixture.confirmed]

    def _settled(self) -> object:
        return [fixture.key for fixture in self._decided()], set(self._state.requirements.excluded)

    def _forget(self) -> None:
        self.search = self.whole_search = self._searched_with = None
        self._set_searching(False)

    def _set_searching(self, searching: bool) -> None:
        undecided = self.search.undecided if self.search and not searching else ()
        self._state.set_searching(searching, next(iter(undecided), None))
        self.changed.emit()
