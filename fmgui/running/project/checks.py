"""Makes checks of what a child saw one test do.

Each call into the module is a check. The assertion that compares its answer gives it an expected value. Any
other assertion speaks for the calls inside it or, with none, for those since the last. Whatever they say,
a test has a check that misses exactly where pytest fails it.
"""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from fmgui.model.case import sha256_of
from fmgui.model.fixture import Call
from fmgui.model.run import Check, Fault, InTest, Outcome
from fmgui.model.values import Value, unstated
from fmgui.running.jobs import as_fault

UNCHECKED = unstated("(not checked)")
_NO_ANSWER = object()


@dataclass(eq=False)
class _Seen:
    """One call, and what has been learnt of it so far."""

    number: int
    call: Call
    place: str
    indirect: bool
    answer: Value = _NO_ANSWER
    raised: Fault | None = None
    expected: Value = UNCHECKED
    assertion: str = ""
    failure: str = ""
    fault: Fault | None = None  # where the call itself ended the test


class ObservedTest:
    """One test, or one file that could not be collected, from the messages of `fmgui.worker.project`."""

    def __init__(self, test: str, variant: int) -> None:
        self.test = test
        self.checks: list[Check] = []  # once it has ended
        self.has_more = False  # it stopped at a failure, and may have more to check
        self.has_unlisted = False
        self.fatal_call: int | None = None  # the call in which the child died
        self._variant = variant
        self._calls: list[_Seen] = []
        self._rows: list[_Seen] = []  # the calls, and one again for each further assertion about it
        self._places: Counter[str] = Counter()
        self._pending: list[_Seen] = []
        self._last_judged: list[_Seen] = []
        self._failure = ""
        self._open_assertion(0, "", [])

    def take(self, message: Any) -> None:
        calls = range(len(self._calls))
        match message:
            case ["call", str(function), given, int() | None as line, str(locked)]:
                self._add_call(_call(function, given, locked), line)
            case ["answer", int(number), value] if number in calls:
                self._calls[number].answer = value
            case ["raised", int(number), data] if number in calls:
                self._calls[number].raised = as_fault(data)
            case ["assertion", int(line), str(text), list(expected)]:
                self._open_assertion(line, text, expected)
            case ["expects", int(number), value] if number in calls:
                self._calls[number].expected = value
                self._claimed.append(self._calls[number])
            case ["passed"]:
                self._judge("", None)
            case ["failed", str(failure), int() | None as number, bool(raised), bool(more)]:
                blamed = self._calls[number] if number is not None and number in calls else None
                if blamed and raised:
                    blamed.fault = blamed.raised
                self.has_more |= more
                self._judge(failure or "it failed", blamed)
            case ["unlisted"]:
                self.has_unlisted, self._pending, self._last_judged = True, self._pending[-200:], []

    def end(self, outcome: str, fault: Fault | None) -> None:
        """With pytest's own outcome."""
        if outcome == "passed":
            for seen in self._rows:
                seen.failure, seen.fault = "", None
        self.checks = [self._check(seen) for seen in self._rows]
        if outcome == "passed":
            self.checks = self.checks or [self._whole(Outcome.PASSED)]
        elif not any(check.missed for check in self.checks):
            is_assertion = fault is None or fault.message.startswith(("AssertionError", "Failed", "DocTest"))
            failure = self._failure or (fault.message if fault else "it failed")
            self.checks.append(
                self._whole(Outcome.FAILED, failure=failure)
                if is_assertion or not fault
                else self._whole(fault.outcome, fault, failure)
            )

    def end_without_running(self, why: str) -> None:
        """A test that is skipped, or is expected to fail, lends no input."""
        self.has_more = False
        self.checks = [self._whole(Outcome.NOT_RUN, Fault(Outcome.NOT_RUN, why))]

    def end_with_child(self, cause: Fault) -> None:
        """For the test in which the child hung or crashed."""
        last = self._calls[-1] if self._calls else None
        if last and last.answer is _NO_ANSWER and not last.raised:
            last.fault, self.fatal_call, self.has_more = cause, last.number, True
            self._judge(cause.message, last)
        self.end("failed", cause)

    def _add_call(self, call: Call, line: int | None) -> None:
        # Other code may make other calls in each stage, so only their arguments say which are the same.
        place = self._place(f"{line} {call.function}" if line is not None else sha256_of(call.key)[:16])
        seen = _Seen(len(self._calls), call, place, line is None)
        for group in (self._calls, self._rows, self._pending, self._inside):
            group.append(seen)

    def _place(self, name: str) -> str:
        self._places[name] += 1
        return f"{name} {self._places[name]}"

    def _open_assertion(self, line: int, text: str, expected: list[Value]) -> None:
        self._line, self._text, self._known_expected = line, text, expected
        self._inside: list[_Seen] = []
        self._claimed: list[_Seen] = []

    def _judge(self, failure: str, blamed: _Seen | None) -> None:
        """Ends the open assertion. With none open, something else in the test has failed."""
        self._failure = self._failure or failure
        claimed, inside = self._claimed, self._inside if self._text else []
        if blamed and blamed.fault and inside == [blamed] and self._known_expected and not blamed.indirect:
            blamed.expected, claimed = self._known_expected[0], [blamed]
        if blamed:
            subjects = claimed if blamed in claimed else [*claimed, blamed]
        else:
            unclaimed = [seen for seen in inside if seen not in claimed] if failure or not claimed else []
            subjects = [*claimed, *unclaimed] or self._pending or self._about_earlier_calls(failure)
        for seen in subjects:
            seen.assertion = self._text
            if seen not in claimed:
                seen.expected = unstated(self._text or "(the test goes on)")
            seen.failure = failure if blamed in (seen, None) else ""
        latest = max((seen.number for seen in subjects), default=-1)
        self._pending = [seen for seen in self._pending if seen.number > latest]
        self._last_judged = subjects or self._last_judged
        self._open_assertion(0, "", [])

    def _about_earlier_calls(self, failure: str) -> list[_Seen]:
        """For a second assertion about one answer."""
        if not (self._last_judged and self._text):
            return []
        if (last := self._last_judged[-1]).indirect:
            return self._last_judged if failure else []
        self._rows.append(again := replace(last, place=self._place(f"{self._line} assertion"), fault=None))
        return [again]

    def _check(self, seen: _Seen) -> Check:
        outcome = seen.fault.outcome if seen.fault else Outcome.FAILED if seen.failure else Outcome.PASSED
        actual = None if seen.answer is _NO_ANSWER else seen.answer
        if seen.raised and not seen.fault:
            actual = as_answer(seen.raised)
        where = InTest(self.test, seen.place, seen.number, seen.indirect, seen.assertion, seen.failure)
        check = Check(self._label, self._variant, seen.call, seen.expected, actual, outcome, seen.fault)
        return replace(check, group=self.test, in_test=where)

    def _whole(self, outcome: Outcome, fault: Fault | None = None, failure: str = "") -> Check:
        """A check of the test as a whole, where no call stands for it."""
        actual = None if fault else unstated(failure or "it passes")
        check = Check(self._label, self._variant, None, unstated("the test passes"), actual, outcome, fault)
        return replace(check, group=self.test, in_test=InTest(self.test, failure=failure))

    @property
    def _label(self) -> str:
        """`corners[thin]` for `tests/test_hull.py::test_corners[thin]`."""
        return self.test.partition("::")[2].removeprefix("test_") or self.test


def as_answer(raised: Fault) -> str:
    """What a call is said to give where it raises, and its test catches that."""
    return f"raises {raised.message}"


def _call(function: str, given: Any, locked: str) -> Call:
    match given:
        case [list(args), dict(kwargs)] if all(isinstance(name, str) for name in kwargs):
            return Call(tuple(args), kwargs, function, locked[:200])
    return Call((given,), {}, function, "its arguments are too large to copy")
