"""Which of a project's tests catch each wrong version of its module."""

from collections.abc import Iterator, Sequence

from fmgui.audit.context import AuditContext
from fmgui.audit.stages import CallableStage
from fmgui.model.prose import first_few
from fmgui.model.run import Outcome, outcomes_of

_DID_NOT_END = "a crash or a hang of the tests"
_MOST_RESTARTS = 10


class SuiteSet:
    """A project's tests, as `basis` ran them, in the place of a case's fixtures."""

    def __init__(self, context: AuditContext, basis: CallableStage, texts: Sequence[str]) -> None:
        """Screens the versions with these `texts`, all in one session of pytest."""
        self._context, self._basis = context, basis
        self._checks = [check for run in context.run.of(basis.stage) for check in run.checks]
        self.tests = [
            test for test, outcome in outcomes_of(self._checks).items() if outcome is Outcome.PASSED
        ]
        self._screened = dict(zip(texts, self._screen(texts), strict=False))

    def catching(self, text: str) -> tuple[str, ...]:
        """The first few tests that a version fails. That there is none, only pytest itself can say."""
        if caught := self._screened.get(text):
            return caught
        case, runner = self._context.case, self._context.runner
        assert case.project
        result = runner.runner.run_tests(case.project, text, case.entry, runner.token, go_on=False)
        outcomes = result.outcomes
        return tuple(test for test in self.tests if outcomes.get(test) is not Outcome.PASSED)

    def _screen(self, texts: Sequence[str]) -> list[tuple[str, ...]]:
        runner, case = self._context.runner, self._context.case
        caught: list[tuple[str, ...]] = []
        for _ in range(_MOST_RESTARTS):
            if len(caught) >= len(texts):
                break
            request = {"versions": list(texts[len(caught) :])}
            child = runner.runner.screen(case, self._basis.program.text, self._checks, request, runner.token)
            if not any(message[:1] == ["steps"] for message in child.messages if isinstance(message, list)):
                break  # it did not get as far as any version
            for message in child.messages:
                match message:
                    case ["missed", list(tests)]:
                        caught.append(tuple(map(str, tests)))
            caught.append((_DID_NOT_END,))
        return caught


def without_new_inputs(context: AuditContext) -> Iterator[str]:
    """Says which of the functions that the tests call can get no generated input, and why."""
    free = {call.function for call in context.calls if not call.locked}
    locked = {call.function: call.locked for call in context.calls if call.function not in free}
    for reason in dict.fromkeys(locked.values()):
        functions = [f"`{function}`" for function, why in locked.items() if why == reason]
        yield f"New inputs for {first_few(functions)}: {reason}."
