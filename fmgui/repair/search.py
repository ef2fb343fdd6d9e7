"""The search for candidate repairs, from a case's run to programs that pass its real harness."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from fmgui.casefiles import code_under_study, study_lines, with_repair
from fmgui.compare.grid import build_rows
from fmgui.model.candidates import Candidate, CandidateSearch
from fmgui.model.case import UNPROVEN, Case, Origin, Repair, Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.prose import counted
from fmgui.model.run import CaseRun, Outcome, StageRun
from fmgui.model.values import Value
from fmgui.repair.behaviours import Behaviours, Found, loading_request, packed
from fmgui.repair.describe import describe_edit
from fmgui.running import CancelToken, Runner, pack

_log = logging.getLogger(__name__)

_MOST_EXAMPLES = 30  # of those that `broken` fails, and again of those that it passes
_LONGEST_CODE = 20_000  # characters
_TURNS = 40  # timeouts in all: the search has a budget of its own, which a short timeout must not cut
_TRIED = "operators, names and constants; pieces of the attempt; statements, guards and small new expressions"
_MOST_OF_A_GROUP = 8


class Siblings:
    """Cases are siblings where they share a family or an evaluation group. They are read on first need."""

    def __init__(self, read_cases: Callable[[], Iterable[Case]] = tuple) -> None:
        self._read_cases = read_cases

    def repairs_for(self, case: Case) -> dict[str, str]:
        """The code of each published repair, with the id of its case."""
        groups = (self._repairs.get(group, {}) for group in _groups_of(case))
        return {code: owner for group in groups for code, owner in group.items() if owner != case.id}

    @cached_property
    def _repairs(self) -> dict[tuple[str, str], dict[str, str]]:
        repairs: dict[tuple[str, str], dict[str, str]] = {}
        for case in self._read_cases():
            for group in _groups_of(case) if case.sources[Stage.FIXED].present else ():
                if len(known := repairs.setdefault(group, {})) < _MOST_OF_A_GROUP:
                    known.setdefault(code_under_study(case, Stage.FIXED), case.id)
        return repairs


def _groups_of(case: Case) -> list[tuple[str, str]]:
    named = {"family": case.family, "evaluation group": case.evaluation_group}
    return [(kind, name) for kind, name in named.items() if name]


def with_candidate(
    runner: Runner,
    run: CaseRun,
    *,
    seed: int = 0,
    token: CancelToken | None = None,
    siblings: Siblings | None = None,
) -> CaseRun:
    """`run` with the likeliest candidate as its third stage. Unchanged if it has a repair, or gets none."""
    if run.case.reference_stage:
        return run
    search = find_candidates(runner, run, seed=seed, token=token, siblings=siblings, ask=False)
    return run_candidate(runner, run, search.candidates[0].repair, token) if search.candidates else run


def run_candidate(runner: Runner, run: CaseRun, repair: Repair, token: CancelToken | None = None) -> CaseRun:
    """`run` with a candidate's `repair` run on all that `broken` was run on."""
    case = replace(run.case, candidate=repair)
    runs = [each for each in run.runs if each.stage is not Stage.FIXED]
    for broken in run.of(Stage.BROKEN):
        if broken.variant is None:
            added = [Fixture(c.label, c.call, c.expected, c.group) for c in broken.checks if c.call]
            runs.append(runner.run_fixtures(case, Stage.FIXED, added, token))
        else:
            runs.append(runner.run_stage(case, Stage.FIXED, broken.variant, token))
    return replace(run, case=case, runs=tuple(runs))


def find_candidates(
    runner: Runner,
    run: CaseRun,
    *,
    seed: int = 0,
    token: CancelToken | None = None,
    siblings: Siblings | None = None,
    decided: Sequence[Fixture] = (),
    ask: bool = True,
) -> CandidateSearch:
    """Searches from `broken`, `attempt` and the fixtures, and tries the repairs that `siblings` publish.

    A candidate must also pass the `decided` fixtures. With `ask`, finds inputs on which they differ.
    """
    case = run.case
    if Stage.BROKEN not in case.runnable:
        return CandidateSearch(seed, why_none="The case has no broken stage to start from.")
    run = replace(run, runs=(*run.runs, *_missing_variants(runner, run, token)))
    borrowed = siblings.repairs_for(case) if siblings else {}
    edits = _try_edits(runner, run, decided, token)
    found, tried = [*(Found(0, code) for code in borrowed), *edits.found], len(borrowed) + edits.tried

    behaviours = Behaviours(runner, run, edits.steps, seed, token)
    codes = behaviours.one_of_each(found, lambda code: _passes(runner, case, code, decided, token))
    if not codes:
        in_vain = f"None of {counted(tried, 'edit')} passes every fixture. Tried: {_TRIED}."
        return CandidateSearch(seed, tried, why_none=edits.obstacle or in_vain)
    candidates = tuple(_candidate(case, code, borrowed.get(code)) for code in codes)
    return CandidateSearch(seed, tried, candidates, tuple(behaviours.undecided(candidates) if ask else ()))


def narrow_candidates(
    runner: Runner,
    run: CaseRun,
    search: CandidateSearch,
    decided: Sequence[Fixture],
    token: CancelToken | None = None,
) -> CandidateSearch:
    """`search` less the candidates that miss a `decided` fixture, or differ only outside the contract."""
    by_code = {each.repair.code: each for each in search.candidates}
    passing = [code for code in by_code if _passes_decided(runner, run.case, code, decided, token)]
    behaviours = Behaviours(runner, run, 0, search.seed, token)
    candidates = tuple(by_code[code] for code in behaviours.first_of_each(passing))
    return replace(search, candidates=candidates, undecided=tuple(behaviours.undecided(candidates)))


@dataclass
class _TriedEdits:
    """What the worker's search reported."""

    found: list[Found] = field(default_factory=list)
    tried: int = 0
    steps: int = 0  # the most lines that it let one call run
    obstacle: str = ""  # why it could not start, or ended early


def _try_edits(
    runner: Runner, run: CaseRun, decided: Sequence[Fixture], token: CancelToken | None
) -> _TriedEdits:
    case, examples = run.case, _examples(run, decided)
    request = {
        **loading_request(case),
        "broken": _code(case, Stage.BROKEN),
        "attempt": _code(case, Stage.ATTEMPT),
        "fixtures": [(packed(call), pack(expected), passed) for call, expected, passed in examples],
    }
    edits = _TriedEdits(obstacle=_obstacle(run, examples))
    if edits.obstacle:
        return edits
    result = runner.run_job("repair", request, token, turns=_TURNS)
    for message in result.messages:
        match message:
            case ["found", float(cost) | int(cost), str(code)] if cost >= 0:
                edits.found.append(Found(cost, code))
            case ["tried", int(count)]:
                edits.tried = count
            case ["steps", int(count)]:
                edits.steps = count
    if ["done"] not in result.messages[-1:]:
        _log.info("The search for a repair of %s ended early: %s", case.id, result.cause)
        edits.obstacle = (
            f"The search ended early, after {counted(edits.tried, 'edit')}: {result.cause.message}"
        )
    return edits


def _candidate(case: Case, code: str, sibling: str | None) -> Candidate:
    broken = _code(case, Stage.BROKEN)
    edit, line = describe_edit(broken, _code(case, Stage.ATTEMPT), code)
    edit += f", as in the repair that {sibling} publishes" if sibling else ""
    lines_above = study_lines(case, Stage.BROKEN).stop - 1 - len(broken.splitlines())
    return Candidate(_as_repair(case, code, edit), edit, lines_above + line)


def _code(case: Case, stage: Stage) -> str:
    text = code_under_study(case, stage) if case.sources[stage].present else ""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _missing_variants(runner: Runner, run: CaseRun, token: CancelToken | None) -> list[StageRun]:
    missing = set(run.case.variants) - {each.variant for each in run.of(Stage.BROKEN)}
    return [runner.run_stage(run.case, Stage.BROKEN, variant, token) for variant in sorted(missing)]


def _examples(run: CaseRun, decided: Sequence[Fixture]) -> list[tuple[Call, Value, bool | None]]:
    """The smallest distinct fixtures, each with whether `broken` passed it, where that is known."""
    rows = build_rows(each for each in run.of(Stage.BROKEN) if each.variant is not None)
    distinct = {row.call.key: (row.call, row.expected, not row.missed_by) for row in rows if row.call}
    ordered = [distinct[key] for key in sorted(distinct, key=lambda key: (len(key), key))]
    failing = [example for example in ordered if not example[2]][:_MOST_EXAMPLES]
    passing = [example for example in ordered if example[2]][:_MOST_EXAMPLES]
    return [*failing, *passing, *((fixture.call, fixture.expected, None) for fixture in decided)]


def _obstacle(run: CaseRun, examples: Sequence[tuple[Call, Value, bool | None]]) -> str:
    """Why no edit can be tried, if so."""
    runs = [each for each in run.of(Stage.BROKEN) if each.variant is not None]
    if all(each.outcome is Outcome.PASSED for each in runs):
        return "The broken stage passes every fixture, so nothing shows what to repair."
    if not any(each.checks for each in runs):
        return "The broken stage reports no check, so there is nothing to test an edit on."
    if all(passed is not False for *_, passed in examples):
        return "The input of no failing fixture could be captured, so there is nothing to test an edit on."
    if len(_code(run.case, Stage.BROKEN)) > _LONGEST_CODE:
        return f"The code is longer than the {_LONGEST_CODE:,} characters that the search takes on."
    return ""


def _as_repair(case: Case, code: str, edit: str = "") -> Repair:
    repair = with_repair(case, code).local_repair
    assert repair
    note = f"A {UNPROVEN}. It is fmgui's, not the archive's: {edit}."
    return replace(repair, source=replace(repair.source, origin=Origin.CANDIDATE, note=note))


def _passes(
    runner: Runner, case: Case, code: str, decided: Sequence[Fixture], token: CancelToken | None
) -> bool:
    """In the case's real harness, on every variant."""
    if not _passes_decided(runner, case, code, decided, token):
        return False
    case = replace(case, local_repair=_as_repair(case, code))
    stage = case.repair_stage
    variants = sorted({case.variant, *case.variants})
    return all(
        runner.run_stage(case, stage, variant, token).outcome is Outcome.PASSED for variant in variants
    )


def _passes_decided(
    runner: Runner, case: Case, code: str, decided: Sequence[Fixture], token: CancelToken | None
) -> bool:
    if not decided:
        return True
    case = replace(case, local_repair=_as_repair(case, code))
    return runner.run_fixtures(case, case.repair_stage, decided, token).outcome is Outcome.PASSED
