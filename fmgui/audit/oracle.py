"""Holds the expected values, and the repair itself, against an oracle."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from fmgui.audit.contract import Bound, largest_number
from fmgui.audit.direct import Direct, Example
from fmgui.audit.inputs import Inputs
from fmgui.audit.search import Search
from fmgui.audit.solvers import Lab, Solver
from fmgui.audit.wording import does, listing, sentence
from fmgui.model.findings import Finding, OracleUse, Severity, Witness
from fmgui.model.run import Answer
from fmgui.model.values import show


@dataclass(frozen=True)
class Oracle:
    lab: Lab
    solver: Solver
    use: OracleUse
    # The reviewer or the contract's words vouch for it, so it may overrule a repair and a fixture that agree.
    vouched: bool = True
    usual: bool = True  # the case's contract is the oracle's own, not a look-alike that it was adapted to

    def check_expected(self, basis: Direct, *, is_repair: bool) -> Iterator[Finding | str]:
        # Where the harness catches an exception, the expected value is the harness's and not solve's.
        examples = [each for each in basis.examples if not (each.passed and each.answer.fault)]
        answers = self.solver.answers([example.call for example in examples])
        disputed, unjudged = [], []
        for example, answer in zip(examples, answers, strict=True):
            if answer.fault:
                unjudged.append(example.label)
            elif not self._passes(answer, example):
                overrules = self.vouched or (is_repair and not example.passed)
                if overrules and self.solver.afresh(example.call) == answer:
                    disputed.append((example, answer))
                else:
                    unjudged.append(example.label)
        if disputed:
            lead, *alike = (self._disputed(example, answer) for example, answer in disputed)
            also = f" It also disputes {listing([each.label for each, _ in disputed[1:]])}." if alike else ""
            yield replace(lead, message=lead.message + also, alike=tuple(alike))
        if unjudged:
            yield f"Expected values that the oracle cannot judge: {listing(unjudged)}."

    def _passes(self, answer: Answer, example: Example) -> bool:
        """A harness may compare in a way of its own, so an answer that it has passed is right too."""
        right = [example.expected, example.answer.value] if example.passed else [example.expected]
        return any(self.lab.same(answer.value, value) for value in right)

    def _disputed(self, example: Example, answer: Answer) -> Finding:
        expects = f"{example.label} expects {show(example.expected, 60)}"
        message = f"{expects}, but the oracle ({self.use.name}) {does(answer)}."
        answers = {"expected value": Answer(example.expected), self.solver.name: answer}
        return Finding(
            "expected-disputed", Severity.ERROR, message, Witness(example.call, answer.value, answers)
        )

    def check_repair(self, repair: Direct, inputs: Inputs, bound: Bound) -> Finding | None:
        search = Search(self.lab, inputs, repair.solver, self.solver)
        size = ""
        witness, _ = search.run(inputs.ordinary)
        if witness is None:
            witness, _ = search.run(inputs.extreme)
            if witness is None:
                return None
            if bound.vague or not (self.vouched and self.usual):
                witness = replace(witness, maybe_outside_contract=True)
            size = f" The smallest such input found has numbers up to {largest_number(witness.call):,}"
            size += "." if bound.limit or bound.vague else ", and the contract states no bound."
        if repair.refuses(witness.answers[repair.solver.name]):
            witness = replace(witness, maybe_outside_contract=True)
        message = sentence(
            f"{repair.title}{' is wrong on large inputs: it' if size else ''} "
            f"{does(witness.answers[repair.solver.name])} where the oracle ({self.use.name}) "
            f"gives {show(witness.expected, 60)}.{size}"
        )
        if witness.maybe_outside_contract:
            message += " The input may be outside the contract."
        severity = Severity.WARNING if witness.maybe_outside_contract else Severity.ERROR
        return Finding("repair-counterexample", severity, message, witness)
