"""Finds out whether case code is contained and, where it is not, has the user asked before any runs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from fmgui.folders import CASES
from fmgui.model.case import Case
from fmgui.running import Protections, Runner, RunnerError, RunSettings
from fmgui.ui.tasks import LatestTask, Task, Tasks, in_thread


class Consent(QObject):
    """The result of the containment self-test, and what the user has allowed to run without containment."""

    checked = Signal()  # the self-test has ended
    question_asked = Signal(str, object)  # the question for the user, and what to call on a yes

    def __init__(self, tasks: Tasks, runner: Runner, *, allow_all: bool = False) -> None:
        super().__init__(tasks)
        self.protections: Protections | None = None  # None until the self-test has ended
        self.python = ""
        self.problem = ""  # why nothing can run
        self._runner = runner
        self._self_test = LatestTask(tasks)
        self._all_allowed = allow_all
        self._allowed: set[object] = set()
        self._waiting: dict[str, Callable[[], object]] = {}  # for the self-test: the last request of a kind
        self.check()

    def check(self, settings: RunSettings | None = None) -> None:
        """Run the self-test, after changing to `settings`: another interpreter may be less contained."""
        self.protections, self.python, self.problem = None, "", ""
        self._self_test.spawn(self._test(settings))

    def allows(self, case: Case) -> bool:
        bundled = case.location is not None and case.location.path.is_relative_to(CASES)
        return self._allows_all() or bool(self.protections and (bundled or _key(case) in self._allowed))

    def ask(self, case: Case, then: Callable[[], object]) -> None:
        """Call `then` once this case's code may run, which may be at once, or never."""
        if self.protections is None:
            self._waiting["one"] = partial(self.ask, case, then)
        elif self.allows(case):
            then()
        else:
            where = case.location.path if case.location else "the pasted text"
            self._ask(f"the code in {where}", _key(case), then)

    def ask_for_all(self, then: Callable[[], object]) -> None:
        """Call `then` once any case's code may run."""
        if self.protections is None:
            self._waiting["all"] = partial(self.ask_for_all, then)
            if self.problem:
                self.checked.emit()  # so that the user is told again why nothing happens
        elif self._allows_all():
            then()
        else:
            self._ask("the code of every case that you open, until fmgui is closed", None, then)

    def _allows_all(self) -> bool:
        return self.protections is not None and (self.protections.contained or self._all_allowed)

    def _ask(self, what: str, key: object, then: Callable[[], object]) -> None:
        def grant() -> None:
            self._all_allowed = self._all_allowed or key is None
            self._allowed.add(key)
            then()

        assert self.protections
        question = (
            f"Run {what}?\n\nIt cannot be contained on this computer ({self.protections.summary}), "
            "so it could do anything that you can: read or change your files, or use the network."
        )
        self.question_asked.emit(question, grant)

    async def _test(self, settings: RunSettings | None) -> None:
        def work(_: Task) -> tuple[Protections, str]:
            if settings:
                self._runner.configure(settings)
            return self._runner.protections(), self._runner.python_version()

        try:
            self.protections, self.python = await in_thread(work)
        except RunnerError as error:
            self.problem = str(error)
        self.checked.emit()
        while self.protections and self._waiting:
            self._waiting.popitem()[1]()


def _key(case: Case) -> object:
    return case.location.path if case.location else tuple(source.sha256 for source in case.sources.values())
