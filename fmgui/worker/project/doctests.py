"""Shows the watchers each example of a doctest as an assertion."""

from __future__ import annotations

import ast
from contextlib import suppress
from typing import Any

from fmgui.worker.project.assertions import Assertion
from fmgui.worker.project.calls import CallWatcher
from fmgui.worker.project.expectations import AssertionWatcher


def watch_examples(item: Any, calls: CallWatcher, assertions: AssertionWatcher, *, go_on: bool) -> None:
    """Hooks the runner of one of pytest's doctest items, which still judges each example itself."""
    runner, original = item.runner, type(item.runner)
    runner.continue_on_failure = go_on or item.config.getvalue("doctest_continue_on_failure")
    calls_before = 0

    def start(_out: object, test: Any, example: Any) -> None:
        nonlocal calls_before
        calls_before = len(calls.calls)
        if example.want:
            text = f"{example.source.strip()} prints {example.exc_msg or example.want}"
            line = (test.lineno or 0) + example.lineno + 1
            assertions.begin(Assertion(line, " ".join(text.split())[:200]))

    def claim(example: Any, got: str) -> None:
        """The expected value is known where the example is one call, and what it prints is a literal."""
        made = [call for call in calls.calls[calls_before:] if call in calls.unclaimed]
        if len(made) == 1 and f"{made[0].described!r}\n" == got and "..." not in example.want:
            with suppress(SyntaxError, ValueError):
                match ast.parse(example.source).body:
                    case [ast.Expr(ast.Call() as call)] if not any(
                        map(_has_call, (*call.args, *call.keywords))
                    ):
                        assertions.expect(made[0], ast.literal_eval(example.want))

    def success(_out: object, _test: object, example: Any, got: str) -> None:
        if example.want:
            claim(example, got)
            assertions.succeed()

    def failure(out: object, test: object, example: Any, got: str) -> None:
        claim(example, got)
        assertions.fail(None, f"it prints {' '.join(got.split())[:200] or 'nothing'}")
        original.report_failure(runner, out, test, example, got)

    def exception(out: object, test: object, example: Any, information: Any) -> None:
        if isinstance(information[1], Exception):
            assertions.fail(information[1])
        original.report_unexpected_exception(runner, out, test, example, information)

    runner.report_start, runner.report_success = start, success
    runner.report_failure, runner.report_unexpected_exception = failure, exception


def _has_call(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Call) for part in ast.walk(node))
