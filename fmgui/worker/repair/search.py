"""The worker's job that searches for a repair."""

from __future__ import annotations

from collections.abc import Sequence

from fmgui.worker.channel import Channel
from fmgui.worker.child import Request
from fmgui.worker.direct import unpack
from fmgui.worker.program import Program
from fmgui.worker.repair.best_first import Search
from fmgui.worker.repair.trials import Example, Trials, prepare_trials

_MOST_STEPS = 300_000
_LEAST_STEPS = 1000


def run(request: Request, program: Program, channel: Channel) -> int:
    trials = prepare_trials(request, program)
    examples = _usable_examples(trials, request["broken"], request["fixtures"])
    channel.send("steps", max((example.steps for example in examples), default=0))
    report_search(Search(trials, examples, request["broken"], request["attempt"]), request["donors"], channel)
    return 0


def report_search(search: Search, donors: dict[str, str], channel: Channel) -> None:
    """Runs the search, and sends what it finds.

    Each program that passes is ("found", cost, text, sibling, why contrived). Now and then comes
    ("tried", [[kind of edit, count], ...]), and at the end ("done", its ending, the kinds not reached).
    """

    def report_progress() -> None:
        channel.send("tried", [list(pair) for pair in search.tried.items()])

    for found in search.borrow(donors):
        channel.send("found", *found)
    for found in search.run(report_progress):
        channel.send("found", *found)
    report_progress()
    channel.send("done", search.ending, ", ".join(search.unreached()))


def _usable_examples(
    trials: Trials, broken: str, fixtures: Sequence[tuple[bytes, bytes, bool | None]]
) -> list[Example]:
    """The fixtures, less those that a direct call of `broken` passes or fails unlike the harness."""
    entry, examples, endless = trials.load(broken), [], []
    for call, expected, passed in fixtures if entry else ():
        example = Example(call, unpack(expected), _MOST_STEPS)
        if entry and passed in (trials.passes(entry, example), None):
            examples.append(example)
            example.steps = trials.steps_taken
            if example.steps > _MOST_STEPS:
                endless.append(example)
    # A repair may do much more than `broken`, which can stop early.
    longest = max((example.steps for example in examples if example not in endless), default=500)
    for example in examples:
        example.steps = _LEAST_STEPS + 2 * longest + 3 * (longest if example in endless else example.steps)
    trials.work = 0
    return examples
