"""The worker's job that calls several candidates on many inputs, so that they can be told apart."""

from __future__ import annotations

from fmgui.model.fixture import Comparison
from fmgui.worker.channel import Channel
from fmgui.worker.child import Request
from fmgui.worker.program import Program
from fmgui.worker.project.layout import ProjectCopy
from fmgui.worker.project.versions import ModuleTrials
from fmgui.worker.repair.trials import NO_ANSWER, Example, Trials, prepare_trials, quieten

# An endless loop costs a whole step budget, so a program that is often endless is not asked further.
_MOST_WORK_OF_A_PROGRAM = 150_000
_SECONDS_IN_A_PROJECT = 0.5  # for one call, which may be the first to import a package


def run(request: Request, program: Program, channel: Channel) -> int:
    """Sends ("answers", list) for each of the request's programs. An answer is [value], or [] for none."""
    trials: Trials
    if "project" in request:
        quieten()
        trials = ModuleTrials(ProjectCopy.from_request(request), Comparison(*request["comparison"]))
        trials.cpu_seconds = _SECONDS_IN_A_PROJECT
    else:
        trials = prepare_trials(request, program)
    examples = [Example(call, None, request["steps"]) for call in request["calls"]]
    for text in request["programs"]:
        trials.work = 0
        entry, answers = trials.load(text), []
        for example in examples:
            if not entry or trials.work > _MOST_WORK_OF_A_PROGRAM:
                break
            answer = trials.answer(entry, example)
            answers.append([] if answer is NO_ANSWER else [channel.pack_or_describe(answer)])
        channel.send("answers", answers)
    channel.send("done")
    return 0
