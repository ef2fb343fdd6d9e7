"""The worker's job that runs a project's tests and reports them.

["begin", test]                 then the messages of `calls.py` and `expectations.py`
["end", pytest's outcome, fault, why it is skipped, obstacle]
["collecting", file]            which is followed by "end" only if that fails or is skipped
["opened", the project's files that were opened since the last such message, whether the module was]
["done", pytest's exit status]
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

import pytest

from fmgui.worker import faults
from fmgui.worker.channel import Channel
from fmgui.worker.child import Request, leave
from fmgui.worker.program import Program
from fmgui.worker.project.calls import CallWatcher, SeenCall
from fmgui.worker.project.doctests import watch_examples
from fmgui.worker.project.expectations import AssertionWatcher
from fmgui.worker.project.layout import ProjectCopy
from fmgui.worker.project.obstacles import Obstacle, Obstacles
from fmgui.worker.project.session import Session, import_plugins
from fmgui.worker.project.tracing import recorder_for

_DOCTEST_FAILURES = ("DocTestFailure", "UnexpectedException", "MultipleDoctestFailures")


def run(request: Request, program: Program, channel: Channel) -> int:
    copy = ProjectCopy.from_request(request)
    suite = (TracedSuite if request.get("trace") else Suite)(copy, request, program, channel)
    status = suite.start()
    suite.send_opened()
    channel.send("done", status)
    return 0


def rehearse(_channel: Channel) -> None:
    import_plugins()


class Suite(Session):
    """Runs the tests under the watchers.

    The request may name the `only` tests to run, those to `skip`, those that `go_on` after a failed
    assertion, and in each of those the `fatal` calls not to make.
    """

    def __init__(self, copy: ProjectCopy, request: Mapping[str, Any], program: Program, channel: Channel):
        super().__init__(copy, request)
        self.obstacles = Obstacles(copy, contained=request["contained"])
        self._channel = channel
        self._calls = CallWatcher(copy, program, channel)
        self._assertions = AssertionWatcher(copy, self._calls, channel)
        self._start_test()

    def _start_test(self) -> None:
        self._outcome, self._why_skipped, self.obstacles.tried = "passed", "", ""
        self._fault: faults.FaultData | None = None
        self._obstacle: Obstacle | None = None
        self._error: BaseException | None = None  # of the report that is being made

    def run_tests(self, session: pytest.Session) -> None:
        only, skip = self.request.get("only"), self.request.get("skip", ())
        items = [item for item in session.items if only is None or self.id_of(item) in only]
        items = [item for item in items if self.id_of(item) not in skip]
        for item, following in zip(items, [*items[1:], None], strict=False):
            self.run_test(item, following)

    def run_test(self, item: pytest.Item, following: pytest.Item | None) -> None:
        test = self.id_of(item)
        go_on = test in self.request.get("go_on", ())
        self._start_test()
        self.send_opened()
        self._channel.send("begin", test)
        self._calls.fatal_calls = self.request.get("fatal", {}).get(test, ())
        self._calls.begin_test(getattr(item, "fixturenames", ()))
        self._assertions.begin_test(go_on=go_on)
        if hasattr(item, "dtest"):
            watch_examples(item, self._calls, self._assertions, go_on=go_on)
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        self._calls.end_test()
        if go_on and self._assertions.has_failed:
            self._outcome = "failed"
        self._send_end()

    def send_opened(self) -> None:
        self._channel.send("opened", sorted(self.obstacles.opened), self.copy.was_imported)
        self.obstacles.opened.clear()

    def _send_end(self) -> None:
        self._channel.send("end", self._outcome, self._fault, self._why_skipped, self._obstacle)

    def _note_failure(self, error: BaseException | None) -> None:
        if self._outcome != "failed" and error is not None:
            self._fault, self._obstacle = self._calls.fault_of(error), self.obstacles.behind(error)
        self._outcome = "failed"

    def on_start_failed(self, error: BaseException) -> None:
        self._channel.send("collecting", self.copy.relative(getattr(error, "path", "")) or "conftest.py")
        self._note_failure(error.__cause__ or error)
        self._send_end()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Any:
        self._start_test()
        self._channel.send("collecting", self.id_of(collector))
        report = (yield).get_result()
        if report.failed:
            caught = getattr(getattr(report, "call", None), "excinfo", None)
            error = caught.value if caught else None
            self._note_failure(error.__cause__ if isinstance(error, collector.CollectError) else error)
            self._fault = self._fault or ("error", report.longreprtext.strip()[:500], "", None)
        elif report.skipped:
            self._outcome, self._why_skipped = "skipped", _skip_reason(report)
        else:
            return
        self._channel.send("collecting", self.id_of(collector))
        self._send_end()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Any:
        yield
        # Not before now, since pytest moves a unittest's exception here as it makes the report.
        self._error = call.excinfo.value if call.excinfo else None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        error, self._error = self._error, None
        if report.failed:
            self._note_failure(error)
            if error is None:  # such as a strict xfail that passed
                self._assertions.fail(None, " ".join(report.longreprtext.split())[:500] or "it failed")
            elif type(error).__name__ not in _DOCTEST_FAILURES:
                self._assertions.fail(error)
        elif report.skipped and self._outcome == "passed" and not hasattr(report, "context"):
            self._outcome, self._why_skipped = "skipped", _skip_reason(report)


def _skip_reason(report: Any) -> str:
    if hasattr(report, "wasxfail"):
        return f"expected to fail: {report.wasxfail.removeprefix('reason: ')}".removesuffix(": ")
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
    return f"skipped: {reason.removeprefix('Skipped: ')}".removesuffix(": ")


class TracedSuite(Suite):
    """Traces one call of one test, or that test's calls up to it, and then ends the process."""

    def __init__(self, copy: ProjectCopy, request: Mapping[str, Any], program: Program, channel: Channel):
        super().__init__(copy, request, program, channel)
        self._test, self._number, self._from_start, self._seconds, function = request["trace"]
        self._recorder = recorder_for(copy, "" if self._from_start else function, self._send_trace)

    def run_test(self, item: pytest.Item, following: pytest.Item | None) -> None:
        if self.id_of(item) == self._test:
            self._calls.before_call, self._calls.after_call = self._before_call, self._after_call
        super().run_test(item, following)
        if self.id_of(item) == self._test:
            leave(0)

    def _before_call(self, call: SeenCall, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        watch = partial(self._recorder.watch, seconds=self._seconds)
        if call.number == self._number:
            watch(args, kwargs)
        elif call.number == 0 and self._from_start:
            watch((), {})

    def _after_call(self, call: SeenCall) -> None:
        if call.number == self._number:
            self._send_trace(self._recorder.export())

    def _send_trace(self, trace: dict[str, Any]) -> None:
        self._channel.send("trace", json.dumps(trace))
        leave(0)
