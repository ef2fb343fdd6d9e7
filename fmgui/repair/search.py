"""The search for candidate repairs, from a case's run to programs that pass its real harness."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from fmgui.casefiles import with_repair
from fmgui.model.candidates import Candidate, CandidateSearch
from fmgui.model.case import Case, Repair, Stage
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun, Outcome, outcomes_of
from fmgui.repair.behaviours import Behaviours
from fmgui.repair.describe import as_candidate
from fmgui.repair.edits import TriedEdits, code_by_owner, try_edits
from fmgui.repair.fixtures import LentFixtures, fixtures_in, run_broken
from fmgui.running import CancelToken, Runner
from fmgui.worker.repair.found import Found

_MOST_CANDIDATES = 5
_MOST_REJECTED = 5
_MOST_CONFIRMED = 2  # programs of one behaviour that get a run in the real harness


def with_candidate(
    runner: Runner,
    run: CaseRun,
    *,
    seed: int = 0,
    token: CancelToken | None = None,
    siblings: Sequence[Case] = (),
) -> CaseRun:
    """`run` with the likeliest candidate as its third stage. Unchanged if it has a repair, or gets none."""
    if run.case.reference_stage:
        return run
    search = find_candidates(runner, run, seed=seed, token=token, siblings=siblings, ask=False)
    return run_candidate(runner, run, search.candidates[0].repair, token) if search.candidates else run


def run_candidate(runner: Runner, run: CaseRun, repair: Repair, token: CancelToken | None = None) -> CaseRun:
    """`run` with a candidate's `repair` run on all that `broken` was run on."""
    case = replace(run.case, candidate=repair)
    runs = [other for other in run.runs if other.stage is not Stage.FIXED]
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
    siblings: Sequence[Case] = (),
    decided: Sequence[Fixture] = (),
    ask: bool = True,
) -> CandidateSearch:
    """Searches from `broken`, `attempt`, the fixtures and the code of `siblings`. `run` may have no runs.

    A candidate must also pass the `decided` fixtures, and those of the siblings that have the case's
    contract. With `ask`, finds inputs on which the candidates differ.
    """
    case = run.case
    if Stage.BROKEN not in case.runnable:
        return CandidateSearch(seed, why_none="The case has no broken stage to start from.")
    others = (other for other in run.runs if other.stage is not Stage.BROKEN)
    run = replace(run, runs=(*run_broken(runner, case, token, run.of(Stage.BROKEN)), *others))

    outcomes = outcomes_of(check for broken in run.of(Stage.BROKEN) for check in broken.checks)
    tests = [test for test, outcome in outcomes.items() if outcome is not Outcome.NOT_RUN]

    @cache
    def passes(code: str) -> bool:
        return _passes(runner, case, code, decided, tests, token)

    edits = try_edits(runner, run, decided, siblings, token)
    published = code_by_owner(siblings, Stage.FIXED)
    found = [*(Found(0, code, owner) for code, owner in published.items() if passes(code)), *edits.found]
    tried = len(published) + edits.tried

    own = [*fixtures_in(run.of(Stage.BROKEN)), *decided]
    lent = LentFixtures(runner, case, own, siblings if found else (), token)
    if found and all(lent.missed_by(program.code) for program in found):
        again = try_edits(runner, run, [*decided, *lent.missed_by(found[0].code)], siblings, token)
        found, tried = [*found, *again.found], tried + again.tried
        lent.drop_unrelated([program.code for program in found])

    behaviours = Behaviours(runner, run, edits.steps, seed, token)
    suggested: list[Found] = []
    rejected: list[Found] = []
    for alike in behaviours.ranked(found):
        eligible = (
            program for program in alike if not (program.why_contrived or lent.missed_by(program.code))
        )
        if len(suggested) < _MOST_CANDIDATES and (first_few := list(islice(eligible, _MOST_CONFIRMED))):
            suggested += islice((program for program in first_few if passes(program.code)), 1)
        else:
            rejected.append(alike[0])
    candidates = tuple(as_candidate(case, program, siblings) for program in suggested)
    others_found = tuple(as_candidate(case, program, siblings) for program in rejected[:_MOST_REJECTED])
    if not candidates:
        is_near = rejected and passes(rejected[0].code)
        why_none = _why_rejected(rejected[0], others_found[0], lent, edits) if is_near else edits.summary
        return CandidateSearch(seed, tried, why_none=why_none, rejected=others_found)
    undecided = tuple(behaviours.undecided(candidates)) if ask else ()
    return CandidateSearch(seed, tried, candidates, undecided, rejected=others_found)


def narrow_candidates(
    runner: Runner,
    run: CaseRun,
    search: CandidateSearch,
    decided: Sequence[Fixture],
    token: CancelToken | None = None,
) -> CandidateSearch:
    """`search` less the candidates that miss a `decided` fixture, or differ only outside the contract."""
    by_code = {candidate.repair.code: candidate for candidate in search.candidates}
    passing = [code for code in by_code if _passes_decided(runner, run.case, code, decided, token)]
    behaviours = Behaviours(runner, run, 0, search.seed, token)
    candidates = tuple(by_code[code] for code in behaviours.first_of_each(passing))
    return replace(search, candidates=candidates, undecided=tuple(behaviours.undecided(candidates)))


def _why_rejected(program: Found, likeliest: Candidate, lent: LentFixtures, edits: TriedEdits) -> str:
    reason = f"is contrived: it {program.why_contrived}"
    if missed := lent.missed_by(likeliest.repair.code):
        reason = f"fails “{missed[0].label}” of {missed[0].group}, which has the same contract"
    return (
        f"No edit that passes this case's fixtures is worth suggesting. The likeliest, {likeliest.edit} on "
        f"line {likeliest.line}, {reason}. {edits.extent}"
    )


def _passes(
    runner: Runner,
    case: Case,
    code: str,
    decided: Sequence[Fixture],
    tests: Sequence[str],
    token: CancelToken | None,
) -> bool:
    """In the case's real harness, on every variant; or under pytest, with all of a project's `tests`."""
    if not _passes_decided(runner, case, code, decided, token):
        return False
    case = with_repair(case, code)
    if case.project:
        # It must not get past a test by having it skipped.
        mended = runner.run_tests(
            case.project, case.lineup[case.repair_stage].text, case.entry, token, go_on=False
        )
        outcomes = mended.outcomes
        return (
            not mended.fault
            and Outcome.FAILED not in outcomes.values()
            and all(outcomes.get(test) is Outcome.PASSED for test in tests)
        )
    runs = (
        runner.run_stage(case, case.repair_stage, variant, token)
        for variant in sorted({case.variant, *case.variants})
    )
    return all(run.outcome is Outcome.PASSED for run in runs)


def _passes_decided(
    runner: Runner, case: Case, code: str, decided: Sequence[Fixture], token: CancelToken | None
) -> bool:
    if not decided:
        return True
    case = with_repair(case, code)
    return runner.run_fixtures(case, case.repair_stage, decided, token).outcome is Outcome.PASSED
