"""Runs the open case: every stage at once, on every variant and on the fixtures added to it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QTimer

from fmgui.compare.values import marked_answer
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun, StageRun
from fmgui.running import Cancelled, RunnerError, judge
from fmgui.ui.context import Context
from fmgui.ui.tasks import LatestTask, Task, in_thread, until

# Results that come close together are shown together, or the panels would redraw for each.
_GATHER_MS = 80
_LARGE = 10_000  # characters


class RunController(QObject):
    """Holds the open case's runs, starts those that are missing, and puts the results in the State."""

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._state = context.state
        # A task for each, so that one which hangs neither holds the others up nor restarts with them.
        self._own = {stage: LatestTask(context.tasks) for stage in Stage}
        self._added = {stage: LatestTask(context.tasks) for stage in Stage}
        self._tasks = [*self._own.values(), *self._added.values()]
        self._fixtures: Sequence[Fixture] = ()
        self._runs: dict[tuple[Stage, int | None], StageRun] = {}  # by variant; None for the added fixtures
        self._gather = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._gather.timeout.connect(self._publish)
        self._state.case_changed.connect(self._case_changed)
        self._state.repair_changed.connect(self._forget_repair)

    def start_missing(self) -> None:
        case = self._state.case
        assert case
        for stage in case.runnable:
            variants = [variant for variant in case.variants if (stage, variant) not in self._runs]
            if variants and not self._own[stage].busy:
                self._own[stage].spawn(self._run_variants(case, stage, variants))
            if self._fixtures and (stage, None) not in self._runs and not self._added[stage].busy:
                self._added[stage].spawn(self._run_added(case, stage, self._fixtures))
        if self._is_running or self._state.result is None:
            self._publish()

    async def complete(self) -> None:
        """Returns once every stage has all its results. Raises Cancelled if they cannot be had."""
        self.start_missing()
        await until(self._state.results_changed, lambda: not self._state.running)
        if self._state.result is None:
            raise Cancelled

    def stop(self) -> None:
        if self._is_running:
            self._cancel_tasks()
            self._publish()

    def forget(self) -> None:
        self._cancel_tasks()
        self._runs = {}

    def set_added(self, fixtures: Sequence[Fixture]) -> bool:
        """These replace the fixtures that were added before. Returns whether that is a change."""
        if fixtures is self._fixtures or not (fixtures or self._fixtures):
            return False
        self._fixtures = fixtures
        for stage in Stage:
            self._added[stage].cancel()
            self._runs.pop((stage, None), None)
        if not fixtures:
            self._publish()
        return True

    @property
    def _is_running(self) -> bool:
        return any(task.busy for task in self._tasks)

    def _cancel_tasks(self) -> None:
        self._gather.stop()
        for task in self._tasks:
            task.cancel()

    def _case_changed(self) -> None:
        self._fixtures = ()
        self.forget()

    def _forget_repair(self) -> None:
        assert self._state.case
        ours = self._state.case.stages_for_our_repairs
        for stage in ours:
            self._own[stage].cancel()
            self._added[stage].cancel()
        self._runs = {key: run for key, run in self._runs.items() if run.stage not in ours}

    async def _run_variants(self, case: Case, stage: Stage, variants: list[int]) -> None:
        def work(task: Task) -> None:
            for variant in sorted(variants, key=lambda variant: variant != case.variant):
                task.report(_prepared(case, self._context.runner.run_stage(case, stage, variant, task.token)))

        await self._collect(work)

    async def _run_added(self, case: Case, stage: Stage, fixtures: Sequence[Fixture]) -> None:
        runner = self._context.runner
        await self._collect(
            lambda task: task.report(_prepared(case, runner.run_fixtures(case, stage, fixtures, task.token)))
        )

    async def _collect(self, work: Callable[[Task], None]) -> None:
        try:
            await in_thread(work, self._arrived)
        except RunnerError as error:
            self._cancel_tasks()
            self._state.report_problem(f"The case could not be run: {error}")
        if not self._is_running:
            self._publish()

    def _arrived(self, run: StageRun) -> None:
        self._runs[run.stage, run.variant] = run
        if not self._gather.isActive():
            self._gather.start()

    def _publish(self) -> None:
        self._gather.stop()
        case = self._state.case
        if case is None:
            return
        order = list(Stage)
        runs = tuple(
            sorted(
                self._runs.values(),
                key=lambda run: (order.index(run.stage), run.variant is None, run.variant),
            )
        )
        running = self._is_running
        complete = all((stage, variant) in self._runs for stage in case.runnable for variant in case.variants)
        result = None
        if complete and not running:
            # A project's interpreter has just run its tests, so asking for its version does not block.
            runner, consent = self._context.runner, self._context.consent
            python = runner.python_version(case.project) if case.project and runs else consent.python
            result = CaseRun(case, runs, judge(case, runs), python)
        self._state.set_runs(runs, running=running, result=result)


def _prepared(case: Case, run: StageRun) -> StageRun:
    """Caches each check's key and text now, on the task's thread: those of a large value take a while."""
    for check in run.checks:
        if sum(map(len, check.key)) > _LARGE:
            marked_answer(check, case.comparison)
    return run
