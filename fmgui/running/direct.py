"""Calls the code under study on given inputs. A call that kills the child costs only its own answer."""

import json
import marshal
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from typing import Any

from fmgui.model.fixture import Call, Comparison
from fmgui.model.project import Project
from fmgui.model.run import Answer
from fmgui.model.values import Value, encode
from fmgui.running.cancel import CancelToken
from fmgui.running.jobs import ChildResult, as_fault
from fmgui.running.pool import Pool
from fmgui.running.programs import program_job
from fmgui.running.project.jobs import project_job


@dataclass
class CallResults:
    """The answers to a list of calls, and what the children that gave them printed."""

    answers: list[Answer] = field(default_factory=list)
    trace: dict[str, Any] = field(default_factory=dict)
    stdout: str = ""
    stderr: str = ""
    loaded: bool = True  # the code compiled, and defined the entry function


def call_all(
    pool: Pool,
    program: str,
    entry: str,
    calls: Sequence[Call],
    token: CancelToken | None,
    comparison: Comparison,
    *,
    steps: int | None = None,
    expected: Sequence[Value] | None = None,
    trace_seconds: float = 0,
    project: Project | None = None,
) -> CallResults:
    """Starts as many children as it takes to get an answer or a fault for each call. See `Runner.call`."""
    if project:
        job = project_job("project_direct", project, program, entry, len(calls) + 2)
        inputs = [pack(((call.function or entry, *call.args), dict(call.kwargs))) for call in calls]
    else:
        job = program_job("direct", program, entry, len(calls) + 2)
        inputs = [pack((call.args, dict(call.kwargs))) for call in calls]
    job = job.asking(steps=steps, trace_seconds=trace_seconds, comparison=astuple(comparison))
    wanted = [pack(value) for value in expected or ()]
    batch = CallResults()
    count = len(calls)
    while (done := len(batch.answers)) < len(calls):
        sent = inputs[done : done + count]
        child = pool.run(job.asking(calls=sent, expected=wanted[done : done + count]), token)
        batch.stdout = (batch.stdout + child.stdout)[: pool.settings.output_bytes]
        batch.stderr = (batch.stderr + child.stderr)[: pool.settings.output_bytes]
        answers = _answers(child, batch)[: len(sent)]
        # Were each child sent all that is left, many deaths would take time by their square.
        count = 100 + 4 * len(answers)
        if not batch.loaded:
            answers = [Answer(fault=child.cause)] * (len(calls) - done)
        elif not answers or (len(answers) < len(sent) and _died_in_a_call(child)):
            answers.append(Answer(fault=child.cause))
        for index, answer in enumerate(answers, done):
            batch.answers.append(answer)
            if expected and not matches(comparison, answer, expected[index]):
                return batch
    return batch


def matches(comparison: Comparison, answer: Answer, expected: Value) -> bool:
    return answer.fault is None and comparison.matches(answer.value, expected)


def pack(value: Value) -> bytes | str:
    """A value for a request, which `fmgui.worker.direct.unpack` makes a fresh copy of.

    `marshal` is safe in this direction. Its second version shares no parts, so each copy is a full one.
    """
    try:
        return marshal.dumps(value, 2)
    except ValueError:
        return json.dumps(encode(value))


def _answers(child: ChildResult, batch: CallResults) -> list[Answer]:
    answers = []
    batch.loaded = False
    for message in child.messages:
        match message:
            case ["answer", value]:
                answers.append(Answer(value))
            case ["failed", data]:
                answers.append(Answer(fault=as_fault(data)))
            case ["loaded"]:
                batch.loaded = True
            case ["trace", str(text)]:
                batch.trace = parse_trace(text)
    return answers


def _died_in_a_call(child: ChildResult) -> bool:
    """Output adds up over a batch, so the call that passed that limit gets a child of its own first."""
    return not child.flooded and ["done"] not in child.messages[-1:]


def parse_trace(text: str) -> dict[str, Any]:
    """The recorder's export, or nothing where it is garbled."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}
