"""Background work, and the one bridge that brings its results back to the GUI thread.

A task is a coroutine that reads in order. Its body runs on the GUI thread, and what it awaits on another:

    async def _load(self, path):
        try:
            self.text = await in_thread(lambda task: path.read_text())
        except OSError as error:
            self.problem = str(error)
        self.changed.emit()

    self._task.spawn(self._load(path))

`spawn` is the one way to start one. A cancelled task ends at its `await`, where its `finally` clauses run,
so a late result cannot land on another case.
"""

from __future__ import annotations

import inspect
import threading
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal, SignalInstance

from fmgui.casefiles import LoadError
from fmgui.files import FileError
from fmgui.running import Cancelled, CancelToken, RunnerError
from fmgui.ui.garbage import GarbageCollector

T = TypeVar("T")
Flow = Coroutine[Any, Any, None]

# These threads mostly wait on child processes, so there can be more of them than cores.
_THREADS = 32
_CANCEL_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class ThreadStep(Generic[T]):
    """What a task awaits: a function to call on a thread. Made by `in_thread` and `writing`."""

    work: Callable[[Task], T]
    progress: Callable[[Any], None] | None = None
    urgent: bool = True
    is_write: bool = False

    def __await__(self) -> Generator[ThreadStep[T], T, T]:
        return (yield self)


def in_thread(
    work: Callable[[Task], T], progress: Callable[[Any], None] | None = None, *, urgent: bool = True
) -> ThreadStep[T]:
    """Await this for the result of `work`, which must not touch Qt objects. `progress` gets its reports.

    The children of work that is not `urgent` wait for a free core.
    """
    return ThreadStep(work, progress, urgent)


def pause(seconds: float) -> ThreadStep[None]:
    return in_thread(lambda task: task.token.wait(threading.Event(), seconds))


async def until(signal: SignalInstance, condition: Callable[[], object]) -> None:
    """Returns once `condition` is true. It is asked at once, and again whenever `signal` is emitted."""
    while not condition():
        await _next_emission(signal)


def _next_emission(signal: SignalInstance) -> ThreadStep[None]:
    emitted = threading.Event()
    signal.connect(lambda *_: emitted.set(), Qt.ConnectionType.SingleShotConnection)
    return in_thread(lambda task: task.token.wait(emitted))


def writing(work: Callable[[], T]) -> ThreadStep[T]:
    """Like `in_thread`, for the user's data: cancelling does not stop it, and closing waits for it."""
    return ThreadStep(lambda task: work(), is_write=True)


class Task:
    """A running coroutine, as its work sees it from a thread."""

    def __init__(self, tasks: Tasks, flow: Flow) -> None:
        self.token = CancelToken()
        self.flow = flow
        self.progress: Callable[[Any], None] | None = None
        self._tasks = tasks

    @property
    def is_executing(self) -> bool:
        """Whether the caller is the task's own body, or a slot that it has set off."""
        return inspect.getcoroutinestate(self.flow) == inspect.CORO_RUNNING

    def cancel(self) -> None:
        self.token.cancel()
        if not self.is_executing:
            self.flow.close()

    def report(self, value: Any) -> None:
        """Pass `value` to the `progress` callback, on the GUI thread."""
        if self.progress:
            self._post(partial(self.progress, value))

    def on_gui_thread(self, function: Callable[[], T]) -> T:
        """Wait for `function` to be called where it may use Qt."""
        results: list[T] = []
        called = threading.Event()

        def call() -> None:
            try:
                results.append(function())
            finally:
                called.set()

        self._post(call)
        while not called.wait(_CANCEL_POLL_SECONDS):
            self.token.check()
        if not results:
            raise RuntimeError("a call on the GUI thread failed")
        return results[0]

    def _post(self, callback: Callable[[], None]) -> None:
        # Checked on the GUI thread, where cancelling happens.
        self._tasks.arrived.emit(lambda: None if self.token.cancelled else callback())


class Tasks(QObject):
    """The window's threads, and the tasks that are waiting on them."""

    # One long-lived queued signal: per-task signal objects lose results and crash.
    arrived = Signal(object)
    failed = Signal(str)  # a task let out an error whose message is for the user

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(_THREADS, "fmgui-task")
        self._waiting: set[Task] = set()
        self._writes: set[Future[Any]] = set()
        self._closed = False
        self._collector = GarbageCollector(lambda: self.idle, self)
        self.arrived.connect(self._run_callback, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._waiting

    def holds(self, task: Task) -> bool:
        """Whether `task` is waiting at an `await`."""
        return task in self._waiting

    def spawn(self, flow: Flow) -> Task:
        """Run `flow` up to its first `await`. An unforeseen exception reaches the crash dialog."""
        task = Task(self, flow)
        self.advance(task)
        return task

    def finish_writes(self) -> list[BaseException]:
        """Block until every write has ended. Returns the failures that no task has heard of yet."""
        return [error for write in self._writes if (error := write.exception())]

    def close(self) -> None:
        """Finish the writes, stop all other work, and refuse more."""
        self._closed = True
        self._collector.timer.stop()
        self.finish_writes()
        for task in list(self._waiting):
            task.cancel()
        self._executor.shutdown(cancel_futures=True)
        self._waiting.clear()

    def advance(self, task: Task, finished: Future[Any] | None = None) -> None:
        """Hand `task` the outcome of the step that it awaited, and start its next one."""
        self._waiting.discard(task)
        self._writes -= {finished}
        if self._closed or task.token.cancelled:
            task.flow.close()
            return
        try:
            error = finished.exception() if finished else None
            step = task.flow.throw(error) if error else task.flow.send(finished and finished.result())
        except (StopIteration, Cancelled):
            return
        except RunnerError as failure:
            self.failed.emit(f"Case code cannot run: {failure}")
            return
        except (FileError, LoadError) as failure:
            self.failed.emit(str(failure))
            return
        task.progress, task.token.urgent = step.progress, step.urgent
        future = self._executor.submit(_perform, step, task)
        self._waiting.add(task)
        if step.is_write:
            self._writes.add(future)
        # Naming `future` here would make a cycle, and keep every result until the next full collection.
        future.add_done_callback(lambda done: self.arrived.emit(partial(self.advance, task, done)))

    def _run_callback(self, callback: Callable[[], None]) -> None:
        callback()


class LatestTask:
    """Work of which only the newest matters: starting a task cancels the one that it replaces."""

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._task: Task | None = None

    @property
    def busy(self) -> bool:
        """Whether its task is waiting at an `await`, and so False within the task's own body."""
        return self._task is not None and self._tasks.holds(self._task)

    @property
    def is_executing(self) -> bool:
        return self._task is not None and self._task.is_executing

    def spawn(self, flow: Flow) -> None:
        self.cancel()
        self._task = Task(self._tasks, flow)
        self._tasks.advance(self._task)

    def cancel(self) -> None:
        if self._task:
            task, self._task = self._task, None
            task.cancel()


def _perform(step: ThreadStep[T], task: Task) -> T:
    if not step.is_write:
        task.token.check()
    return step.work(task)
