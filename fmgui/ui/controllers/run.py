"""Runs the open case: every stage at once, on every variant and on the fixtures added to it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer

from fmgui.compare.values import marked_answer
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun, StageRun
from fmgui.running import RunnerError, judge
from fmgui.ui.context import Context
from fmgui.ui.jobs import LatestJob, Task, in_thread

# Results that come close together are shown together, or the panels would redraw for each.
_GATHER_MS = 80
_LARGE = 10_000  # characters


class RunController(QObject):
    """Runs the open case whenever it or its repair changes, and puts the results in the State."""

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._state = context.state
        self._own = {stage: LatestJob(context.jobs) for stage in Stage}
        self._added = {stage: LatestJob(context.jobs) for stage in Stage}
        self._jobs = [*self._own.values(), *self._added.values()]
        self._fixtures: Sequence[Fixture] = ()
        self._runs: dict[tuple[Stage, int | None], StageRun] = {}
        self._gather = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._gather.timeout.connect(self._publish)
        self._state.case_changed.connect(self._case_changed)
        self._state.repair_changed.connect(self._repair_changed)

    def run(self) -> None:
        if case := self._state.case:
            self._context.consent.ask(case, partial(self._run_allowed, case))

    def cancel(self) -> None:
        self._stop()
        self._publish()

    def run_or_cancel(self) -> None:
        if self._state.running:
            self.cancel()
        else:
            self.run()

    def set_added(self, fixtures: Sequence[Fixture]) -> None:
        """Run these fixtures too, in place of those that were added before."""
        self._fixtures = fixtures
        case, had_any = self._state.case, any(variant is None for _, variant in self._runs)
        if case and self._context.consent.allows(case) and (fixtures or had_any):
            for stage in case.runnable:
                self._start_added(case, stage)
            self._publish()

    def _stop(self) -> None:
        self._gather.stop()
        for job in self._jobs:
            job.cancel()

    def _case_changed(self) -> None:
        self._stop()
        self._runs, self._fixtures = {}, ()
        self.run()

    def _repair_changed(self) -> None:
        case = self._state.case
        assert case
        stage = case.repair_stage
        self._own[stage].cancel()
        self._added[stage].cancel()
        self._runs = {key: run for key, run in self._runs.items() if run.stage is not stage}
        if stage in case.runnable and self._context.consent.allows(case):
            self._start(case, stage)
        self._publish()

    def _run_allowed(self, asked_about: Case) -> None:
        case = self._state.case
        if case and case.sources is asked_about.sources:
            self._runs = {}
            for stage in case.runnable:
                self._start(case, stage)
            self._publish()

    def _start(self, case: Case, stage: Stage) -> None:
        def work(task: Task) -> None:
            for variant in sorted(case.variants, key=lambda variant: variant != case.variant):
                task.report(_prepared(case, self._context.runner.run_stage(case, stage, variant, task.token)))

        self._own[stage].spawn(self._collect(work))
        self._start_added(case, stage)

    def _start_added(self, case: Case, stage: Stage) -> None:
        def work(task: Task) -> None:
            task.report(_prepared(case, self._context.runner.run_fixtures(case, stage, fixtures, task.token)))

        self._added[stage].cancel()
        self._runs.pop((stage, None), None)
        if fixtures := self._fixtures:
            self._added[stage].spawn(self._collect(work))

    async def _collect(self, work: Callable[[Task], None]) -> None:
        try:
            await in_thread(work, self._arrived)
        except RunnerError as error:
            self._stop()
            self._state.error_reported.emit(f"The case could not be run: {error}")
        if not any(job.busy for job in self._jobs):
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
            sorted(self._runs.values(), key=lambda r: (order.index(r.stage), r.variant is None, r.variant))
        )
        running = any(job.busy for job in self._jobs)
        complete = all((stage, variant) in self._runs for stage in case.runnable for variant in case.variants)
        python = self._context.consent.python
        result = CaseRun(case, runs, judge(case, runs), python) if complete and not running else None
        self._state.set_runs(runs, running=running, result=result)


def _prepared(case: Case, run: StageRun) -> StageRun:
    """Caches each check's key and text now, on the job's thread: those of a large value take a while."""
    for check in run.checks:
        if sum(map(len, check.key)) > _LARGE:
            marked_answer(check, case.comparison)
    return run
