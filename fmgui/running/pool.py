"""Hands jobs to workers: one a core for bulk work, and more at once for the case on screen."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fmgui.model.project import Project
from fmgui.model.run import Fault, Outcome
from fmgui.running.cancel import Cancelled, CancelToken
from fmgui.running.jobs import ChildJob, ChildResult, RunSettings
from fmgui.running.project.choices import choices_for
from fmgui.running.project.packages import with_packages
from fmgui.running.protections import Protections, self_test
from fmgui.running.supervise import RawChildOutput, parse_output, supervise
from fmgui.running.workers import Interpreter, RunnerError, Worker, WorkerDied, find_interpreter, new_worker

log = logging.getLogger(__name__)

# Urgent jobs have slots of their own: one for each stage, and after a wait more, in case those hang.
URGENT_AT_ONCE = 4
URGENT_AT_MOST = 24
_SECONDS_BEFORE_MORE = 0.25
_WORKER_DIED = ChildResult(1, [], stopped=Fault(Outcome.ERROR, "its worker process died, twice"))


class Pool:
    """Queues jobs, and keeps workers warm between them. Safe to share between threads."""

    def __init__(self, settings: RunSettings) -> None:
        self._changed = threading.Condition()
        self._setting_up = threading.Lock()
        self._systems: dict[str | None, tuple[Interpreter, Protections]] = {}
        self._with_packages: dict[str | None, Interpreter] = {}
        self._idle: list[Worker] = []
        # Both by whether the token is urgent.
        self._running: dict[bool, list[CancelToken]] = {True: [], False: []}
        self._queues: dict[bool, deque[CancelToken]] = {True: deque(), False: deque()}
        self._closed = False
        self.configure(settings)

    def configure(self, settings: RunSettings) -> None:
        with self._changed:
            self.settings = settings
            self._cores = settings.workers
            self._changed.notify_all()

    def system(self, python: str | None) -> tuple[Interpreter, Protections]:
        """The interpreter that `python` names, and how far it contains code. Each is tested once."""
        with self._setting_up:
            if self._closed:
                raise Cancelled
            if python not in self._systems:
                interpreter = find_interpreter(python)
                try:
                    protections, worker = self_test(interpreter)
                except OSError as error:
                    raise _cannot_start(error) from error
                log.info("case code runs on %s: %s", interpreter, protections.summary)
                self._systems[python] = interpreter, protections
                if worker:
                    self._give_back(worker)
            return self._systems[python]

    def interpreter_for(self, project: Project | None) -> Interpreter:
        """The one that runs a project's tests or, for None, any other case."""
        settings = self.settings
        if project is None:
            return self.system(settings.python)[0]
        python = (not settings.python_for_all and choices_for(project.key).python) or settings.python
        with self._setting_up:
            if python not in self._with_packages:
                self._with_packages[python] = with_packages(python)
            return self._with_packages[python]

    def run(self, job: ChildJob, token: CancelToken | None, hash_seed: int = 0) -> ChildResult:
        """Waits for a slot, then for a fresh child to run `job`."""
        try:
            with self._slot(token) as own:
                settings = self.settings
                output = self._run_on_a_worker(job, settings, own, hash_seed)
        except WorkerDied:
            return _WORKER_DIED
        return parse_output(output, settings)

    def warm_up(self, count: int, job: ChildJob, token: CancelToken) -> None:
        """Has `count` workers each run `job`, so that they are ready for the next of its kind."""
        warm: list[Worker] = []
        with suppress(OSError, RunnerError), self._slot(token) as own:  # a real job will report it
            interpreter, protections = self.system(self.settings.python)
            try:
                while len(warm) < count:
                    worker = self._take(interpreter, 0)
                    warm.append(worker or new_worker(interpreter, 0, contained=protections.contained))
                    supervise(warm[-1], job, self.settings, own)
            finally:
                for worker in warm:
                    self._give_back(worker)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            tokens = [*self._running[True], *self._running[False]]
            self._changed.notify_all()
        for token in tokens:
            token.cancel()
        with self._changed:
            self._changed.wait_for(lambda: not any(self._running.values()))
        with self._setting_up:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.close()

    @contextmanager
    def _slot(self, token: CancelToken | None) -> Iterator[CancelToken]:
        """Waits for a free slot, and gives the token to run under."""
        own = CancelToken(bool(token and token.urgent))  # closing cancels this one, and not the caller's
        own.watch(self._wake)
        if token:
            token.watch(own.cancel)
        try:
            self._enter(own)
            try:
                yield own
            finally:
                self._leave(own)
        finally:
            if token:
                token.unwatch(own.cancel)
        own.check()

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _enter(self, token: CancelToken) -> None:
        queue, running = self._queues[token.urgent], self._running[token.urgent]
        more_at = time.monotonic() + _SECONDS_BEFORE_MORE
        with self._changed:
            queue.append(token)
            try:
                while not (self._closed or token.cancelled):
                    slots, wait = self._cores, None
                    if token.urgent and (left := more_at - time.monotonic()) > 0:
                        slots, wait = max(slots, URGENT_AT_ONCE), left
                    elif token.urgent:
                        slots = max(slots, URGENT_AT_MOST)
                    if queue[0] is token and len(running) < slots:
                        running.append(token)
                        return
                    self._changed.wait(wait)
                raise Cancelled
            finally:
                queue.remove(token)
                if queue:
                    self._changed.notify_all()

    def _leave(self, token: CancelToken) -> None:
        with self._changed:
            self._running[token.urgent].remove(token)
            self._changed.notify_all()

    def _run_on_a_worker(
        self, job: ChildJob, settings: RunSettings, token: CancelToken, hash_seed: int
    ) -> RawChildOutput:
        """Idle workers may have been killed meanwhile. Only new ones' deaths are put down to the job."""
        interpreter, protections = self.system(settings.python)
        if job.project:
            interpreter = self.interpreter_for(job.project)
            job = job.asking(contained=protections.contained)
        new_workers = 0
        while True:
            token.check()
            worker = self._take(interpreter, hash_seed)
            try:
                if worker is None:
                    new_workers += 1
                    worker = new_worker(interpreter, hash_seed, contained=protections.contained)
                try:
                    output = supervise(worker, job, settings, token)
                except BaseException:
                    worker.close()
                    raise
            except WorkerDied:
                log.warning("a worker died during a %s job", job.name)
                if new_workers > 1:
                    token.check()
                    raise
            except OSError as error:
                raise _cannot_start(error) from error
            else:
                self._give_back(worker)
                return output

    def _take(self, interpreter: Interpreter, hash_seed: int) -> Worker | None:
        with self._changed:
            for worker in reversed(self._idle):
                if worker.interpreter is interpreter and worker.hash_seed == hash_seed:
                    self._idle.remove(worker)
                    return worker
        return None

    def _give_back(self, worker: Worker) -> None:
        with self._changed:
            self._idle.append(worker)
            spare = self._idle.pop(0) if len(self._idle) > self._cores + URGENT_AT_ONCE else None
        if spare:
            spare.close()


def _cannot_start(error: OSError) -> RunnerError:
    return RunnerError(f"cannot start a process for case code: {error}")
