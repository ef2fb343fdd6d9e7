"""The scratch input: a copy of a fixture to edit, with undo. Every stage runs on it as it changes."""

from dataclasses import dataclass, replace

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
# How long a slow stage may keep the others' answers from being shown.
_WAIT_MS = 300


@dataclass
class _Edit:
    """One step of undo."""

    before: Scratch
    after: Scratch


class ScratchController(QObject):
    """Changes `State.scratch`, each time as a step that can be undone."""

    changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._state, self._undo = context.state, context.undo
        self._own: Scratch | None = None  # the input that was last set from here
        self._in_gesture = False  # all its changes make one step of undo
        self._gesture_edit: _Edit | None = None
        self.is_edited = False  # since it was copied, or came from elsewhere
        self.sessions = 0  # counts the inputs that came from elsewhere, such as a finding's example
        self._state.scratch_changed.connect(self._follow)
        self._runner = _ScratchRunner(context, self)

    @property
    def active(self) -> bool:
        return self._state.scratch is not None

    @property
    def can_start(self) -> bool:
        row = self._state.row
        return bool(row and row.call and not row.call.locked)

    def start(self) -> None:
        if not self.active and (copy := self._copy()):
            self._show(copy, is_edited=False)

    def leave(self) -> None:
        self._state.set_scratch(None)

    def change(self, call: Call) -> None:
        """The old expected value, and an example's other answers, say nothing of the new input."""
        before = self._state.scratch or self._copy()
        if before is None:
            return
        call = replace(call, function=before.call.function)
        if call.key == before.call.key:
            return
        after = Scratch(before.label, call)
        if self._gesture_edit:
            self._gesture_edit.after = after
        else:
            edit, was_edited = _Edit(before, after), self.is_edited
            self._gesture_edit = edit if self._in_gesture else None
            self._undo.record(
                "the edit of the input",
                lambda: self._show(edit.before, is_edited=was_edited),
                lambda: self._show(edit.after, is_edited=True),
            )
        self._show(after, is_edited=True)

    def begin_gesture(self) -> None:
        self._in_gesture, self._gesture_edit = True, None

    def end_gesture(self) -> None:
        self._in_gesture, self._gesture_edit = False, None

    def _copy(self) -> Scratch | None:
        row = self._state.row
        if row and row.call and self.can_start:
            # A project's test compares in its own way, so its expected value does not come along.
            return Scratch(f"copy of {row.label}", row.call, row.expected, has_expected=not row.call.function)
        return None

    def _show(self, scratch: Scratch, *, is_edited: bool) -> None:
        self._own, self.is_edited = scratch, is_edited
        self._state.set_scratch(scratch)

    def _follow(self) -> None:
        scratch = self._state.scratch
        if scratch is not self._own:
            self._own, self._gesture_edit, self.is_edited = None, None, False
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
            lambda task: runner.call(
                text, case.entry, [call], task.token, comparison=case.comparison, project=case.project
            )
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
            stage: check if check.fault else replace(check, outcome=Outcome.NOT_RUN)
            for stage, check in checks.items()
        }
    return Row(SCRATCH_KEY, scratch.label, scratch.call, expected, "", (), checks)
