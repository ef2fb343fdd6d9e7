"""Traces a call that a project's test makes."""

from collections.abc import Iterator
from dataclasses import replace

from fmgui.compare.grid import Row
from fmgui.explain.recording import record, trace_of
from fmgui.model.case import Case, Stage
from fmgui.model.run import Answer
from fmgui.model.trace import Trace
from fmgui.running import CancelToken, Runner
from fmgui.running.project.checks import as_answer


def traces_in_test(
    runner: Runner, case: Case, stage: Stage, row: Row, token: CancelToken | None
) -> Iterator[Trace]:
    """Of the call on its own, then within its test, then after the tests before that: ever slower and truer.

    Where the stages give the call different arguments, they parted earlier, so the whole test is traced.
    """
    check = row.checks[stage]
    if not check.call:
        return
    parted = len({other.call.key for other in row.checks.values() if other.call}) > 1

    def with_caught_exception(trace: Trace) -> Trace:
        raised = trace.answer.fault
        return replace(trace, answer=Answer(as_answer(raised))) if raised and not check.fault else trace

    if not (parted or check.call.locked):
        yield with_caught_exception(record(runner, case, stage, check.call, token))
    for alone in (True, False):
        traced = runner.trace_in_test(case, stage, check, token, from_start=parted, alone=alone)
        yield with_caught_exception(trace_of(case, stage, *traced))
