"""Finds what earlier calls left behind, for a call that answers otherwise in its harness than on its own."""

from fmgui.compare.grid import Row
from fmgui.explain.divergence import Cause, Divergence
from fmgui.explain.matching import Matching
from fmgui.model.case import Case, Stage
from fmgui.model.fixture import Call
from fmgui.model.trace import Step, Trace
from fmgui.running import CancelToken, Runner


def calls_before(runner: Runner, case: Case, stage: Stage, row: Row, token: CancelToken | None) -> list[Call]:
    """The calls that the stage's harness makes before the one of `row`."""
    check = row.checks[stage]
    if check.variant is None:
        return []
    checks = runner.run_stage(case, stage, check.variant, token).checks
    # A fixture can be there twice, and pass the first time.
    keys = [(other.key, other.outcome) for other in checks]
    place = keys.index((check.key, check.outcome)) if (check.key, check.outcome) in keys else 0
    return [earlier.call for earlier in checks[:place] if earlier.call]


def leftover_state(stages: tuple[Stage, Stage], matching: Matching, alone: Trace) -> Divergence | None:
    """The first value that differs between the faulty stage's run after earlier calls and its run `alone`."""
    trace, reference = matching.traces
    for index, (step, fresh) in enumerate(zip(trace.steps, alone.steps, strict=False)):
        if step.site.offset != fresh.site.offset:
            break
        fresh_values = _values_read(fresh)
        for name, value in _values_read(step).items():
            if fresh_values.get(name, value) != value:
                beside = dict(reversed(matching.side_by_side())).get(index, 0)
                code, values = (step.site, reference.steps[beside].site), (value, fresh_values[name])
                return Divergence(stages, Cause.STATE, (index, beside), code, values, step.scope, name)
    return None


def _values_read(step: Step) -> dict[str, str]:
    """By their code, in the order of evaluation: globals show only where they are read."""
    return {site.code: value for site, value in step.values.items()} | {
        name: value for name, value in step.variables.items() if name not in step.site.reads
    }
