"""The worker's job that runs a project's tests on many versions of its module, in one pytest session.

With "versions" in its request, it sends ("missed", [tests]) for each. Otherwise it searches for a repair.
"""

from __future__ import annotations

import marshal
import math
import shutil
import time
import warnings
from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

import pytest
from _pytest.runner import runtestprotocol

from fmgui.model.fixture import Comparison
from fmgui.worker.channel import Channel
from fmgui.worker.child import Request, leave
from fmgui.worker.direct import unpack
from fmgui.worker.program import Program
from fmgui.worker.project.layout import ProjectCopy
from fmgui.worker.project.session import Session, import_plugins
from fmgui.worker.project.versions import ModuleTrials
from fmgui.worker.repair.best_first import Search
from fmgui.worker.repair.search import report_search
from fmgui.worker.repair.trials import Example, quieten

_MOST_STEPS, _LEAST_STEPS = 300_000, 1000
_MOST_TESTS = 60  # of those that fail, and again of those that pass: the quickest
# A test costs far more than a call, so it is counted at a fraction, and the search may take longer.
_WORK_OF_A_SECOND = 150_000
_QUICKEST = 0.002  # seconds that any test is taken to last
_MOST_MISSED = 3


class _Test(NamedTuple):
    """How one test does on the module as it is given."""

    passes: bool
    seconds: float
    steps: int  # lines of the module
    number: int
    name: str
    example: Example


def run(request: Request, _program: Program, channel: Channel) -> int:
    Screening(ProjectCopy.from_request(request), request, channel).start()
    return 1  # pytest did not get as far as running tests


def rehearse(_channel: Channel) -> None:
    import_plugins()


class Screening(Session):
    """Its request's "tests" say which ones pass on the module as it is given."""

    def __init__(self, copy: ProjectCopy, request: Mapping[str, Any], channel: Channel) -> None:
        super().__init__(copy, request)
        self._channel = channel
        self._items: list[pytest.Item] = []
        self._work: dict[int, float] = {}  # of each test
        self._part_failed = False

    def run_tests(self, session: pytest.Session) -> None:
        request = self.request
        self._items = [item for item in session.items if self.id_of(item) in request["tests"]]
        self._trials = ModuleTrials(self.copy, Comparison(*request["comparison"]))
        self._trials.run_test = self._passes
        # Hooks that only keep reports would take most of the time.
        for name in (
            "terminalreporter",
            "lfplugin",
            "unraisableexception",
            "threadexception",
            "faulthandler",
        ):
            if plugin := session.config.pluginmanager.get_plugin(name):
                session.config.pluginmanager.unregister(plugin)
        quieten()
        tests = self._usable_tests()
        self._channel.send("steps", max((test.example.steps for test in tests), default=0))
        if "versions" not in request:
            self._search(tests)
        for text in request.get("versions", ()):
            self._channel.send("missed", self._screen(tests, text))
        leave(0)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._part_failed |= report.failed

    def _usable_tests(self) -> list[_Test]:
        """Those that end here as they do under pytest, each time. The failing and the quick come first."""
        trials, tests = self._trials, []
        entry = trials.load(self.copy.text)
        assert entry
        trials.cpu_seconds = self.request["timeout"] / 2
        for number, item in enumerate(self._items):
            example = Example(marshal.dumps(((number,), {})), True, _MOST_STEPS, is_test=True)
            name = self.id_of(item)
            passes = self.request["tests"][name]
            self._channel.send("trying", name)
            first, started = trials.passes(entry, example), time.process_time()
            if first == trials.passes(entry, example) == passes:
                seconds = max(time.process_time() - started, _QUICKEST)
                # In powers of four, so that the count of work seldom depends on the machine.
                seconds = _QUICKEST * 4 ** int(math.log(seconds / _QUICKEST, 4))
                tests.append(_Test(passes, seconds, trials.steps_taken, number, name, example))
        ending = [test for test in tests if test.steps <= _MOST_STEPS]
        longest = max((test.steps for test in ending), default=500)
        for test in tests:
            test.example.steps = _LEAST_STEPS + 2 * longest + 3 * min(test.steps, longest)
            self._work[test.number] = test.seconds * _WORK_OF_A_SECOND
        trials.cpu_seconds, trials.work = 0.1 + 10 * max((test.seconds for test in ending), default=0), 0
        return sorted(tests)

    def _search(self, tests: list[_Test]) -> None:
        failing = [test.example for test in tests if not test.passes][:_MOST_TESTS]
        passing = [test.example for test in tests if test.passes and test.steps][:_MOST_TESTS]
        added = [
            Example(call, unpack(expected), _MOST_STEPS) for call, expected, _ in self.request["fixtures"]
        ]
        search = Search(self._trials, [*failing, *passing, *added], self.copy.text, self.request["attempt"])
        report_search(search, {}, self._channel)

    def _screen(self, tests: list[_Test], text: str) -> list[str]:
        """The first few tests that a version fails."""
        entry = self._trials.load(text)
        missed = (test.name for test in tests if entry and not self._trials.passes(entry, test.example))
        return list(islice(missed, _MOST_MISSED))

    def _passes(self, number: int) -> bool:
        item = self._items[number]
        self._trials.work += self._work.get(number, 0)
        self._part_failed = False
        # Writing out a failure takes longer than most tests.
        vars(item).update(dict.fromkeys(("repr_failure", "_repr_failure_py"), lambda *_args, **_options: ""))
        doctest = getattr(item, "dtest", None)
        names = dict(doctest.globs) if doctest else {}
        try:
            with warnings.catch_warnings():
                reports = runtestprotocol(item, log=False, nextitem=None)
        except BaseException:  # it was stopped, perhaps with its fixtures half set up
            item.session._setupstate.teardown_exact(None)
            raise
        finally:
            if doctest:
                doctest.globs.update(names)
            item._report_sections.clear()
            if "tmp_path" in getattr(item, "fixturenames", ()):
                for folder in (self.copy.scratch / "tmp").iterdir():
                    shutil.rmtree(folder, ignore_errors=True)
        return all(report.passed for report in reports) and not self._part_failed
