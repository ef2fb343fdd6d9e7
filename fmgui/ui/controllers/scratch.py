"""The scratch input: a copy of a fixture to edit, with undo. Every stage runs on it as it changes."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from fmgui.compare.grid import Row
from fmgui.compare.values import judged
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Answer, Outcome
from fmgui.ui.context import Context
from fmgui.ui.state import Scratch
from fmgui.ui.tasks import LatestTask, in_thread

SCRATCH_KEY = ("scratch",)
_MOST_STEPS = 200
# How long a slow stage may keep the others' answers from being shown.
_WAIT_MS = 300


class ScratchController(QObject):
    """Changes `State.scratch`, and keeps its history."""

    changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._state = context.state
        self._history: list[Scratch] = []
        self._index = -1
        self._in_gesture = False  # all its changes make one step of undo
        self._merging = False
        self.sessions = 0  # counts the inputs that came from elsewhere, such as witnesses
        self._state.scratch_changed.connect(self._follow)
        self._runner = _ScratchRunner(context, self)

    @property
    def active(self) -> bool:
        return self._state.scratch is not None

    @property
    def can_start(self) -> bool:
        return bool(self._state.row and self._state.row.call)

    @property
    def can_undo(self) -> bool:
        return self._index > 0

    @property
    def can_redo(self) -> bool:
        return self._index < len(self._history) - 1

    def start(self) -> None:
        if not self.active and (copy := self._copy()):
            self._record(copy)

    def leave(self) -> None:
        self._state.set_scratch(None)

    def change(self, call: Call) -> None:
        """The old expected value, and a witness's other answers, say nothing of the new input."""
        scratch = self._state.scratch or self._copy()
        if scratch and call.key != scratch.call.key:
            if not self.active:
                # The untouched copy is there to undo to, but need not be run.
                self._history, self._index = [scratch], 0
            elif self._merging:
                self._index -= 1
            self._merging = self._in_gesture
            self._record(Scratch(scratch.label, call))

    def begin_gesture(self) -> None:
        self._in_gesture, self._merging = True, False

    def end_gesture(self) -> None:
        self._in_gesture = self._merging = False

    def undo(self) -> None:
        self._go_to(self._index - 1)

    def redo(self) -> None:
        self._go_to(self._index + 1)

    def _copy(self) -> Scratch | None:
        row = self._state.row
        if row and row.call:
            return Scratch(f"copy of {row.label}", row.call, row.expected, has_expected=True)
        return None

    def _record(self, scratch: Scratch) -> None:
        self._history = [*self._history[: self._index + 1], scratch][-_MOST_STEPS:]
        self._go_to(len(self._history) - 1)

    def _go_to(self, index: int) -> None:
        if index in range(len(self._history)):
            self._index = index
            self._state.set_scratch(self._history[index])

    def _follow(self) -> None:
        """An input that was set from elsewhere starts a new history."""
        scratch = self._state.scratch
        if not (self._history and scratch is self._history[self._index]):
            self._history = [scratch] if scratch else []
            self._index = len(self._history) - 1
            self._merging = False
            self.sessions += 1 if scratch else 0
        self.changed.emit()


class _ScratchRunner(QObject):
    """Runs the stages on the scratch input, and makes their answers the selected row."""

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context, self._state = context, context.state
        self._tasks = {stage: LatestTask(context.tasks) for stage in Stage}
        self._running: Scratch | None = None
        self._answers: dict[Stage, Answer] = {}
        self._wait = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self._wait.timeout.connect(self._show_and_go_on)
        self._state.scratch_changed.connect(self._changed)
        self._state.repair_changed.connect(self._start)

    def _changed(self) -> None:
        # During a drag a quick run is left to finish, or no answer would ever show.
        if self._state.scratch is None or not self._wait.isActive():
            self._start()

    def _start(self) -> None:
        self._wait.stop()
        for task in self._tasks.values():
            task.cancel()
        case, self._running, self._answers = self._state.case, self._state.scratch, {}
        if case and self._running and self._context.consent.allows(case):
            self._wait.start()
            for stage in case.runnable:
                self._tasks[stage].spawn(self._run(case, stage, self._running.call))

    async def _run(self, case: Case, stage: Stage, call: Call) -> None:
        runner, text = self._context.runner, case.lineup[stage].text
        [self._answers[stage]] = await in_thread(
            lambda task: runner.call(text, case.entry, [call], task.token, comparison=case.comparison)
        )
        if not (self._wait.isActive() and any(task.busy for task in self._tasks.values())):
            self._show_and_go_on()

    def _show_and_go_on(self) -> None:
        self._wait.stop()
        if self._state.case and self._running:
            self._state.set_scratch_row(_row(self._state.case, self._running, self._answers))
        if self._state.scratch is not self._running:
            self._start()


def _row(case: Case, scratch: Scratch, answers: dict[Stage, Answer]) -> Row:
    reference = answers.get(Stage.FIXED)
    expected = reference.value if reference and not scratch.has_expected else scratch.expected
    checks = {
        stage: judged(answers[stage], scratch.label, scratch.call, expected, case.comparison)
        for stage in case.runnable
        if stage in answers
    }
    if not scratch.has_expected and (reference is None or reference.fault):
        # There are answers, but nothing to hold them against.
        checks = {
            stage: it if it.fault else replace(it, outcome=Outcome.NOT_RUN) for stage, it in checks.items()
        }
    return Row(SCRATCH_KEY, scratch.label, scratch.call, expected, "", (), checks)
