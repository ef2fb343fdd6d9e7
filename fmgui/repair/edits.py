"""Has a child process make edits of a case's code and try them on its fixtures."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fmgui.casefiles import code_under_study
from fmgui.compare.grid import build_rows
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.prose import counted
from fmgui.model.run import CaseRun, Outcome
from fmgui.model.values import Value
from fmgui.repair.behaviours import loading_request, packed
from fmgui.running import CancelToken, Runner, pack
from fmgui.worker.repair.found import Found

_log = logging.getLogger(__name__)

_MOST_EXAMPLES = 30  # of those that `broken` fails, and again of those that it passes
_LONGEST_CODE = 20_000  # characters
_LONGEST_MODULE = 60_000  # of a project, where only what is edited is compiled
_TIMEOUTS = 40  # the search has a budget of its own, which a short timeout must not cut
_ENDINGS = {
    "work": "The search stopped at its limit of work, with less likely edits left.",
    "found": "The search stopped once it had edits that passed in a quick trial.",
}


class _Example(NamedTuple):
    call: Call
    expected: Value
    passed: bool | None  # by `broken`, where that is known


@dataclass
class TriedEdits:
    """What the child reported."""

    found: list[Found] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)  # of the programs tried, by kind of edit
    steps: int = 0  # the most lines that it let one call run
    obstacle: str = ""  # why it could not start
    ending: str = ""  # why it left edits untried

    @property
    def tried(self) -> int:
        return sum(self.counts.values())

    @property
    def summary(self) -> str:
        """For a search that gave no candidate."""
        return (
            self.obstacle
            or f"None of {counted(self.tried, 'edit')} passes every fixture. {self.extent}".strip()
        )

    @property
    def extent(self) -> str:
        """What was tried, and what was not."""
        tried = ", ".join(f"{kind} ({count:,})" for kind, count in self.counts.items() if count)
        return " ".join(filter(None, [tried and f"Tried: {tried}.", self.ending]))


def try_edits(
    runner: Runner,
    run: CaseRun,
    added: Sequence[Fixture],
    siblings: Sequence[Case],
    token: CancelToken | None,
) -> TriedEdits:
    """Finds programs that pass the fixtures of `run` and the `added` ones, called without their harness."""
    case, examples = run.case, _examples(run, added)
    edits = TriedEdits(obstacle=_obstacle(run, examples))
    if edits.obstacle:
        return edits
    request = {
        **loading_request(case),
        "broken": code_of(case, Stage.BROKEN),
        "attempt": code_of(case, Stage.ATTEMPT),
        "donors": code_by_owner(siblings, Stage.FIXED, Stage.BROKEN, Stage.ATTEMPT),
        "fixtures": [(packed(call), pack(expected), passed) for call, expected, passed in examples],
    }
    if case.project:
        own = [check for broken in run.of(Stage.BROKEN) for check in broken.checks]
        result = runner.screen(case, case.sources[Stage.BROKEN].text, own, request, token)
    else:
        result = runner.run_job("repair", request, token, turns=_TIMEOUTS)
    for message in result.messages:
        match message:
            case ["found", float(cost) | int(cost), str(code), (str() | None) as sibling, str(why)] if (
                cost >= 0
            ):
                edits.found.append(Found(cost, code, sibling, why))
            case ["tried", list(pairs)]:
                edits.counts = dict(filter(_is_count, pairs))
            case ["steps", int(count)]:
                edits.steps = count
    match result.messages[-1:]:
        case [["done", str(ending), str(unreached)]]:
            edits.ending = _ENDINGS.get(ending, "") + (unreached and f" Not reached: {unreached}.")
        case _:
            _log.info("The search for a repair of %s ended early: %s", case.id, result.cause)
            edits.ending = f"The search ended early: {result.cause.message.rstrip('.')}."
    return edits


def _is_count(pair: object) -> bool:
    """Case code shares the child's process, so what comes from there may be anything."""
    return isinstance(pair, list) and list(map(type, pair)) == [str, int]


def code_of(case: Case, stage: Stage) -> str:
    """The code under study of a stage that the case publishes, and otherwise ""."""
    text = code_under_study(case, stage) if case.sources[stage].present else ""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def code_by_owner(cases: Sequence[Case], *stages: Stage) -> dict[str, str]:
    """Each distinct code of these stages, with the id of the first case that has it."""
    owners: dict[str, str] = {}
    for stage in stages:
        for case in cases:
            if 0 < len(code := code_of(case, stage)) <= _LONGEST_CODE:
                owners.setdefault(code, case.id)
    return owners


def _examples(run: CaseRun, added: Sequence[Fixture]) -> list[_Example]:
    """The smallest distinct fixtures."""
    rows = build_rows(broken for broken in run.of(Stage.BROKEN) if broken.variant is not None)
    rows = [] if run.case.project else rows  # there the examples are whole tests
    distinct = {row.call.key: _Example(row.call, row.expected, not row.missed_by) for row in rows if row.call}
    ordered = [distinct[key] for key in sorted(distinct, key=lambda key: (len(key), key))]
    failing = [example for example in ordered if not example.passed][:_MOST_EXAMPLES]
    passing = [example for example in ordered if example.passed][:_MOST_EXAMPLES]
    return [*failing, *passing, *(_Example(fixture.call, fixture.expected, None) for fixture in added)]


def _obstacle(run: CaseRun, examples: Sequence[_Example]) -> str:
    """Why no edit can be tried, if so."""
    runs = [broken for broken in run.of(Stage.BROKEN) if broken.variant is not None]
    if all(broken.outcome is Outcome.PASSED for broken in runs):
        return "The broken stage passes every fixture, so nothing shows what to repair."
    if not any(broken.checks for broken in runs):
        return "The broken stage reports no check, so there is nothing to test an edit on."
    if run.case.project and runs[0].fault:
        return f"The tests do not run, so there is nothing to test an edit on: {runs[0].fault.describe()}"
    if not run.case.project and all(example.passed is not False for example in examples):
        return "The input of no failing fixture could be captured, so there is nothing to test an edit on."
    if len(code_of(run.case, Stage.BROKEN)) > (
        longest := _LONGEST_MODULE if run.case.project else _LONGEST_CODE
    ):
        return f"The code is longer than the {longest:,} characters that the search takes on."
    return ""
