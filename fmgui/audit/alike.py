"""Findings for two stages that no fixture tells apart, each with a search for an input that does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fmgui.audit.context import AuditContext
from fmgui.audit.search import WitnessSearch, find_difference
from fmgui.audit.solvers import Solver, describe
from fmgui.compare.grid import Row
from fmgui.model.case import Stage
from fmgui.model.findings import Finding, Severity
from fmgui.model.prose import counted
from fmgui.model.run import Answer, Outcome
from fmgui.model.values import identity

# The case says that there is a bug, so a search that misses it is worth a longer one.
_LONGER_SEARCH = 5


def alike_stages(context: AuditContext) -> Iterator[Finding]:
    """`broken` and `attempt`."""
    if _never_differ(context.rows, Stage.BROKEN, Stage.ATTEMPT):
        difference = find_difference(context, Stage.BROKEN, Stage.ATTEMPT)
        message = f"`broken` and `attempt` never differ in {counted(len(context.rows), 'fixture')}."
        witness = difference.witness
        if witness and witness.departure:
            said, witness = "They differ only on inputs that may be outside the contract.", None
        else:
            said = difference.message
        programs = _programs(context, Stage.BROKEN, Stage.ATTEMPT)
        message, line = f"{message} {said}", (Stage.ATTEMPT, _first_other_line(*programs))
        yield Finding("stages-alike", Severity.WARNING, message, witness, line=line, programs=programs)


def unexposed_bug(context: AuditContext, oracle: Solver | None) -> Iterator[Finding | str]:
    """`broken` and the repair. A string says what was not checked."""
    rows, repair = context.rows, context.trusted_repair
    passes = bool(rows) and all(
        Stage.BROKEN in row.checks and Stage.BROKEN not in row.missed_by for row in rows
    )
    if repair is None:
        if passes and (difference := find_difference(context, Stage.BROKEN, Stage.ATTEMPT)).witness:
            message = "No fixture shows the bug of `broken`. With no repair, it is compared with `attempt`."
            severity = difference.witness.severity(Severity.WARNING)
            message, programs = f"{message} {difference.message}", _programs(context, Stage.BROKEN)
            yield Finding("bug-unexposed", severity, message, difference.witness, programs=programs)
        return
    alike = (passes and not repair.missed) or _never_differ(rows, Stage.BROKEN, repair.stage)
    if not (alike and (broken := context.callable(Stage.BROKEN))):
        return
    # The bug may be an endless loop.
    steps = max(broken.budget.generous_steps, repair.budget.generous_steps)
    suspect = replace(broken.program, steps=steps, overrun_counts=True)
    search = WitnessSearch(context.runner, context.inputs, suspect, repair.solver, oracle)
    witness, searched = search.run([*context.inputs.calls, *context.inputs.large])
    if witness is None or witness.departure:
        more = context.typed_inputs(context.seed + 1, _LONGER_SEARCH)
        second, compared = replace(search, inputs=more).run(more.calls)
        witness, searched = second or witness, max(searched, compared)
    if witness is None:
        yield f"The bug: no fixture tells `broken` from {repair.title}, nor do {searched:,} more inputs."
        return
    answer, right = witness.answers[suspect.name], Answer(witness.expected)
    message = (
        f"No fixture tells `broken` from {repair.title}. On this input `broken` {describe(answer, right)} "
        f"and the repair {describe(right, answer)}.{witness.caveat}"
    )
    severity, programs = witness.severity(Severity.WARNING), _programs(context, Stage.BROKEN)
    yield Finding("bug-unexposed", severity, message, witness, programs=programs)


def _first_other_line(one: str, other: str) -> int:
    pairs = enumerate(zip(one.split("\n"), other.split("\n"), strict=False), 1)
    return next((number for number, (mine, theirs) in pairs if mine != theirs), 1)


def _programs(context: AuditContext, *stages: Stage) -> tuple[str, ...]:
    return tuple(context.case.lineup[stage].text for stage in stages)


def _never_differ(rows: Sequence[Row], first: Stage, second: Stage) -> bool:
    """Whether two stages both answer every fixture, and the same."""

    def alike(row: Row) -> bool:
        one, other = row.checks.get(first), row.checks.get(second)
        if one is None or other is None or one.outcome is not other.outcome:
            return False
        if one.fault and other.fault:
            return one.outcome is Outcome.ERROR and one.fault.message == other.fault.message
        return identity(one.actual) == identity(other.actual)

    return bool(rows) and all(map(alike, rows))
