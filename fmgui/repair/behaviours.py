"""Tells programs that pass the fixtures apart by their answers on generated inputs, and ranks them."""

import math
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import cached_property, partial
from itertools import combinations

from fmgui.casefiles import code_under_study
from fmgui.inputs import InputPool, input_pool
from fmgui.model.candidates import Candidate, Undecided
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Call
from fmgui.model.run import Answer, CaseRun
from fmgui.model.values import Value, identity
from fmgui.running import CancelToken, Runner, pack
from fmgui.worker.repair.found import Found

# A program's answer to one input: [value], or [] where it raised or ran past its steps.
_Answer = list[Value]

_INPUTS = 250
_MOST_UNDECIDED = 3
_LEAST_STEPS = 5000
# Two ways of rounding are not two behaviours.
_ROUNDING = 1e-9
# For giving no answer to an input that is like the fixtures, where another program gives one.
_COST_OF_RAISING_ANEW = 1.0
_COST_OF_STILL_RAISING = 0.2  # as `broken` does
_COST_OF_A_CHARACTER = 0.02  # among programs that behave alike
# How fast a program's likelihood falls with its cost.
_STEEPNESS = 3.0
_MOST_GAIN_BY_NUMBERS = 0.2


def loading_request(case: Case) -> dict[str, object]:
    """What a worker job needs to load versions of the case's code."""
    text = case.sources[Stage.BROKEN].text
    return {"text": text, "entry": case.entry, "comparison": astuple(case.comparison)}


def packed(call: Call) -> bytes | str:
    """The call as a worker job takes it. In a project, the function's name goes first."""
    return pack(((call.function, *call.args) if call.function else call.args, dict(call.kwargs)))


def _cost_of_behaviour(programs: Sequence[Found]) -> float:
    """Several edits that arrive at one behaviour make it likelier, but many ways to spoil code do little."""
    least = min(program.cost for program in programs)
    weight = sum(math.exp(_STEEPNESS * (least - program.cost)) for program in programs)
    return least - min(math.log(weight) / _STEEPNESS, _MOST_GAIN_BY_NUMBERS)


class Behaviours:
    """Compares versions of one case's code on a pool of generated inputs."""

    def __init__(
        self,
        runner: Runner,
        run: CaseRun,
        steps: int,
        seed: int,
        token: CancelToken | None,
    ) -> None:
        self._runner = runner
        self._run = run
        self._steps = max(steps, _LEAST_STEPS)
        self._seed = seed
        self._token = token
        comparison = run.case.comparison
        self._comparison = replace(comparison, tolerance=max(comparison.tolerance, _ROUNDING))
        self._answers: dict[str, list[_Answer]] = {}

    def ranked(self, found: Sequence[Found]) -> list[list[Found]]:
        """The programs by behaviour, the likeliest first. In each, a sibling's leads, then the plainest."""

        def plainness(program: Found) -> tuple[bool, bool, float]:
            return (
                not program.sibling,
                bool(program.why_contrived),
                program.cost + _COST_OF_A_CHARACTER * len(program.code),
            )

        groups = self._groups(found) if len(found) > 1 else [[program] for program in found]
        return [sorted(group, key=plainness) for group in groups]

    def first_of_each(self, codes: Sequence[str]) -> list[str]:
        """`codes` in their order, less those that behave like an earlier one."""
        groups = self._groups([Found(0, code) for code in codes]) if len(codes) > 1 else []
        later = {
            code
            for group in groups
            for code in sorted((program.code for program in group), key=codes.index)[1:]
        }
        return [code for code in codes if code not in later]

    def undecided(self, candidates: Sequence[Candidate]) -> list[Undecided]:
        """Small inputs that together tell the candidates apart, each run again to be sure."""
        codes = [candidate.repair.code for candidate in candidates]
        questions: list[Undecided] = []
        for one, other in combinations(range(len(codes)), 2):
            if len(questions) == _MOST_UNDECIDED or any(self._tells(each, one, other) for each in questions):
                continue
            pair = [codes[one], codes[other]]
            call = self._first_difference(self._pool.calls, *(self._answers[code] for code in pair))
            if call:
                call = self._pool.shrink(call, partial(self._first_differing, pair))
                answers = tuple(self._afresh(candidate, call) for candidate in candidates)
                question = Undecided(call, answers, self._pool.departure(call))
                questions += [question] if self._tells(question, one, other) else []
        return sorted(questions, key=lambda each: (bool(each.departure), len(each.call.key)))

    @cached_property
    def _pool(self) -> InputPool:
        return input_pool(self._runner, self._run, seed=self._seed, count=_INPUTS, token=self._token)

    def _groups(self, found: Sequence[Found]) -> list[list[Found]]:
        calls, broken = self._pool.calls, code_under_study(self._run.case, Stage.BROKEN)
        codes = list(dict.fromkeys([*(program.code for program in found), broken]))
        self._answers = dict(zip(codes, self._ask(codes, calls), strict=True))
        usual = {index for index, call in enumerate(calls) if self._pool.is_like_fixtures(call)}
        answered = {
            code: usual & {index for index, answer in enumerate(row) if answer}
            for code, row in self._answers.items()
        }
        answerable = {index for program in found for index in answered[program.code]}
        groups: list[list[Found]] = []
        for program in sorted(found, key=lambda program: program[:2]):
            answers = self._answers[program.code]
            if unanswered := {index for index in answerable - answered[program.code] if index < len(answers)}:
                extra = _COST_OF_RAISING_ANEW if unanswered & answered[broken] else _COST_OF_STILL_RAISING
                program = program._replace(cost=program.cost + extra)
            alike = (
                group
                for group in groups
                if not self._first_difference(calls, self._answers[group[0].code], answers)
            )
            if group := next(alike, None):
                group.append(program)
            else:
                groups.append([program])
        return sorted(groups, key=_cost_of_behaviour)

    def _ask(self, codes: Sequence[str], calls: Sequence[Call]) -> list[list[_Answer]]:
        """Each program's answers, which may stop short of the last input."""
        request = {
            **loading_request(self._run.case),
            "programs": list(codes),
            "calls": list(map(packed, calls)),
            "steps": self._steps,
        }
        rows: list[list[_Answer]] = []
        for message in self._runner.run_job(
            "compare", request, self._token, turns=2, project=self._run.case.project
        ).messages:
            match message:
                case ["answers", list(answers)] if all(isinstance(answer, list) for answer in answers):
                    rows.append(answers)
        return [*rows, *([] for _ in codes)][: len(codes)]

    def _first_differing(self, pair: Sequence[str], calls: Sequence[Call]) -> Call | None:
        return self._first_difference(calls, *self._ask(pair, calls))

    def _first_difference(
        self, calls: Sequence[Call], ones: list[_Answer], others: list[_Answer]
    ) -> Call | None:
        for call, one, other in zip(calls, ones, others, strict=False):
            # To raise on an input that is unlike every fixture may well be right.
            if not self._same(one, other) and ((one and other) or self._pool.is_like_fixtures(call)):
                return call
        return None

    def _same(self, one: Value, other: Value) -> bool:
        return self._comparison.matches(one, other) or identity(one) == identity(other)

    def _tells(self, question: Undecided, one: int, other: int) -> bool:
        first, second = (
            [] if each.fault else [each.value] for each in (question.answers[one], question.answers[other])
        )
        return not self._same(first, second)

    def _afresh(self, candidate: Candidate, call: Call) -> Answer:
        case, text = self._run.case, candidate.repair.source.text
        return self._runner.call(
            text,
            case.entry,
            [call],
            self._token,
            comparison=case.comparison,
            steps=self._steps,
            project=case.project,
        )[0]
