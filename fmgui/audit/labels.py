"""Notes on how the fixtures are labelled and spread over the variants.

A model's records share one pool of fixtures, so these seldom show anything that is wrong with a case.
"""

import re
from collections.abc import Hashable, Iterator, Sequence

from fmgui.audit.context import AuditContext
from fmgui.audit.results import witness_of
from fmgui.compare.grid import Row
from fmgui.model.case import Stage
from fmgui.model.findings import Finding, Severity, SiblingFault
from fmgui.model.prose import counted, first_few
from fmgui.model.run import Outcome
from fmgui.model.values import identity


def mislabelled(context: AuditContext, siblings: Sequence[SiblingFault]) -> Iterator[Finding]:
    """A label that is true of some sibling's `broken` was written for that one, and is no finding."""
    rows = [row for row in context.rows if Stage.BROKEN in row.checks]
    regressions = [row for row in rows if re.match(r"\W*regression(?![a-z])", row.label, re.I)]
    # "control characters are kept" names no control, unless the case sorts its labels in this way.
    pattern = r"\W*control(?![a-z])" + ("" if regressions else r"(?! [a-z])")
    controls = [row for row in rows if re.match(pattern, row.label, re.I)]
    faults = [fault for fault in siblings if fault.stage is Stage.BROKEN]
    tried = {fixture.call.key for fixture in context.basis.fixtures} if context.basis else set()

    def unexplained(among: list[Row], *, should_pass: bool) -> list[Row]:
        def is_true_of_sibling(key: str) -> bool:
            return key in tried and any((key not in fault.caught_on) == should_pass for fault in faults)

        return [
            row
            for row in among
            if (outcome := row.checks[Stage.BROKEN].outcome) is not Outcome.NOT_RUN
            and (outcome is Outcome.PASSED) != should_pass
            and not (row.call and is_true_of_sibling(row.call.key))
        ]

    def note(code: str, wrong: list[Row], verb: str, among: str, claim: str) -> Finding:
        labels = first_few(list(dict.fromkeys(row.label for row in wrong)), 8)
        message = f"`broken` {verb} {len(wrong)} of {among}, which {claim}: {labels}."
        return Finding(code, Severity.NOTE, message, witness_of(context.case, wrong[0].checks.items()))

    if failing := unexplained(controls, should_pass=True):
        among = counted(len(controls), "control")
        yield note("control-fails", failing, "fails", among, "the fault should leave alone")
    if passing := unexplained(regressions, should_pass=False):
        among = counted(len(regressions), "regression fixture")
        yield note("regression-passes", passing, "passes", among, "should show the fault")


def redundant_variants(context: AuditContext) -> Iterator[Finding]:
    """Names the variants that add no new input."""
    normal_form = context.normal_form
    seen: set[Hashable] = set()
    redundant = []
    for run in sorted(context.run.of(Stage.BROKEN), key=lambda run: run.variant or 0):
        forms = {(normal_form.of(check.call), identity(check.expected)) for check in run.checks if check.call}
        if forms and forms <= seen and not run.fault and all(check.call for check in run.checks):
            redundant.append(str(run.variant))
        seen |= forms
    if redundant:
        which = (
            f"Variant {redundant[0]} adds" if len(redundant) == 1 else f"Variants {', '.join(redundant)} add"
        )
        new = f"new {normal_form.name}".strip()
        message = (
            f"{which} no input that is {new}: all the variants together hold {len(seen)} different ones."
        )
        yield Finding("variants-redundant", Severity.NOTE, message)
