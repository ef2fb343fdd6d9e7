"""The fixtures that a search works from: the case's own, and those that its siblings lend."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fmgui.casefiles import with_repair
from fmgui.compare.grid import build_rows
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Fixture
from fmgui.model.prose import bare_words
from fmgui.model.run import Outcome, StageRun
from fmgui.running import CancelToken, Runner

_STEPS = 300_000  # lines, for one call
_ENDLESS = 2_000_000  # a call that runs more lines than this is taken never to return


def run_broken(
    runner: Runner, case: Case, token: CancelToken | None = None, known: Sequence[StageRun] = ()
) -> list[StageRun]:
    """`broken` on each variant that is not `known`. A call that never returns costs steps, not a timeout."""
    variants = sorted({case.variant, *case.variants} - {run.variant for run in known})
    runs: list[StageRun] = []
    for variant in variants:
        runs.append(runner.run_stage(case, Stage.BROKEN, variant, token, steps=_STEPS))
        if (
            runs[-1].outcome is Outcome.TIMEOUT
        ):  # it hangs within one line, and each variant would cost as much
            break
    stopped = [check.call for run in runs for check in run.checks if check.outcome is Outcome.LIMIT]
    if call := next(filter(None, stopped), None):
        [answer] = runner.call(
            case.sources[Stage.BROKEN].text, case.entry, [call], token, steps=_ENDLESS, project=case.project
        )
        if not answer.fault:  # it is only slow
            runs = [runner.run_stage(case, Stage.BROKEN, variant, token) for variant in variants]
    return [*known, *runs]


def fixtures_in(runs: Sequence[StageRun]) -> list[Fixture]:
    """One for each distinct input that was captured."""
    rows = build_rows(runs)
    return list(
        {row.call.key: Fixture(row.label, row.call, row.expected) for row in rows if row.call}.values()
    )


def has_same_contract(case: Case, other: Case) -> bool:
    """Whether both state one contract, for one entry function whose answers are compared alike.

    A project's tests cannot be lent, nor can it borrow fixtures.
    """
    mine, theirs = ((bare_words(one.contract), one.entry, one.comparison) for one in (case, other))
    return bool(case.contract.strip()) and not (case.project or other.project) and mine == theirs


class LentFixtures:
    """The fixtures of the siblings that have the case's contract, each with its sibling's id as its group.

    A sibling lends none if it expects another answer than `own` does for some input. Where two siblings
    disagree, that input is left out.
    """

    def __init__(
        self,
        runner: Runner,
        case: Case,
        own: Sequence[Fixture],
        siblings: Sequence[Case],
        token: CancelToken | None,
    ) -> None:
        self._runner, self._case, self._token = runner, case, token
        self._by_lender: dict[str, list[Fixture]] = {}
        self._failed: dict[str, set[str]] = {}  # the keys of the calls that each program fails
        known = {fixture.call.key: fixture for fixture in own}
        for sibling in siblings:
            fixtures = (
                fixtures_in(run_broken(runner, sibling, token)) if has_same_contract(case, sibling) else []
            )
            if not self._disputed(fixtures, known):
                self._by_lender[sibling.id] = [replace(fixture, group=sibling.id) for fixture in fixtures]
        lent = [fixture for fixtures in self._by_lender.values() for fixture in fixtures]
        by_call = {fixture.call.key: fixture for fixture in lent}
        left_out = known.keys() | self._disputed(lent, by_call)
        self._new = [fixture for key, fixture in by_call.items() if key not in left_out]

    def missed_by(self, code: str) -> list[Fixture]:
        """Those that a program fails, given that it passes the case's own."""
        failed = self._failed_by(code)
        return [
            fixture for lent in self._by_lender.values() for fixture in lent if fixture.call.key in failed
        ]

    def drop_unrelated(self, codes: Sequence[str]) -> None:
        """Drops each sibling of which all these programs fail most fixtures, whatever its contract says."""
        for lender, fixtures in list(self._by_lender.items()):
            keys = {fixture.call.key for fixture in fixtures}
            fewest = min(len(keys & self._failed_by(code)) for code in codes)
            if fewest > max(len(keys) / 2, 1):
                del self._by_lender[lender]

    def _disputed(self, fixtures: Sequence[Fixture], others: Mapping[str, Fixture]) -> set[str]:
        """The keys of the calls for which `others` expect something else."""
        return {
            key
            for fixture in fixtures
            if (key := fixture.call.key) in others
            and not self._case.comparison.matches(fixture.expected, others[key].expected)
        }

    def _failed_by(self, code: str) -> set[str]:
        if self._new and code not in self._failed:
            case = with_repair(self._case, code)
            text, calls = case.lineup[case.repair_stage].text, [fixture.call for fixture in self._new]
            answers = self._runner.call(
                text, case.entry, calls, self._token, comparison=case.comparison, steps=_ENDLESS
            )
            self._failed[code] = {
                fixture.call.key
                for fixture, answer in zip(self._new, answers, strict=True)
                if answer.fault or not case.comparison.matches(answer.value, fixture.expected)
            }
        return self._failed.get(code, set())
