"""fmgui explain: say where and why `broken` goes wrong on one fixture."""

from argparse import ArgumentParser, Namespace
from typing import Any

from fmgui.casefiles.arguments import named_arguments
from fmgui.cli import options
from fmgui.cli.fixture_choice import add_fixture_choice, run_and_choose
from fmgui.cli.status import CommandError, Status, emit, emit_json, say
from fmgui.compare.grid import Row
from fmgui.compare.sources import split_lines
from fmgui.explain.divergence import Cause, Divergence
from fmgui.explain.explanation import Explanation, explain
from fmgui.explain.smallest import smallest_failing
from fmgui.explain.summary import reference_name
from fmgui.explain.watch.watcher import watch_of
from fmgui.model.case import UNPROVEN, Case, Origin, Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.prose import visible_code
from fmgui.model.run import CaseRun
from fmgui.model.values import encode, show
from fmgui.pictures import Examples, best_view, picture_name, views_of
from fmgui.pictures.watch.step import draw_step

_LONGEST_ARGUMENT = 400


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    add_fixture_choice(parser)
    options.add_repair(parser)
    options.add_json(parser)
    options.add_running(parser)


def run(args: Namespace) -> Status:
    inputs, status = options.Inputs(args), Status.OK
    with options.open_runner(args) as runner:
        for case in inputs:
            try:
                result, row = run_and_choose(runner, case, args, inputs)
            except CommandError as error:
                say(str(error))
                if args.json:
                    emit_json({"id": case.id, "path": str(case.location), "error": str(error)})
                status = Status.BAD_INPUT
                continue
            explanation, smallest = explain(runner, result.case, row), smallest_failing(runner, result, row)
            if args.json:
                emit_json(_as_json(result, row, explanation, smallest, args.variant or case.variant))
            else:
                emit(_as_text(result.case, row, explanation, smallest))
    return max(inputs.status, status)


def _summary(row: Row, explanation: Explanation) -> str:
    if Stage.BROKEN in row.missed_by:
        return explanation.summary
    return (
        f"broken passes this fixture.\n{explanation.summary}"
        if row.missed_by
        else "Every stage passes this fixture."
    )


def _as_json(
    result: CaseRun, row: Row, explanation: Explanation, smallest: Fixture | None, variant: int
) -> dict[str, Any]:
    """`divergence` and `smallest` are those of `broken`, even where only another stage misses."""
    case, fails, divergence = result.case, Stage.BROKEN in row.missed_by, explanation.divergence
    checks = [check for stage_run in result.runs for check in stage_run.checks]
    check = next((check for check in row.checks.values() if check.call), next(iter(row.checks.values())))
    shrunk = None
    if fails and smallest:
        call = smallest.call
        shrunk = {"args": encode(list(call.args)), "kwargs": encode(dict(call.kwargs))}
        shrunk["expected"] = encode(smallest.expected)
    return {
        "id": case.id,
        "fixture": {"label": row.label, "variant": variant if variant in row.variants else row.variants[0]},
        "picture": picture_name(case, check, checks),
        "drawn": _drawn(result, row, explanation),
        "against": _against(case, explanation.against),
        "summary": _summary(row, explanation),
        "divergence": _divergence_json(divergence) if fails and divergence else None,
        "smallest": shrunk,
    }


def _drawn(result: CaseRun, row: Row, explanation: Explanation) -> list[dict[str, str]]:
    """The variables in the picture that `fmgui draw` gives."""
    watch = watch_of(result.case, explanation)
    if not (watch and row.call):
        return []
    examples = Examples(result.case, (check for stage_run in result.runs for check in stage_run.checks))
    subject = examples.subject(row.call, row.expected)
    view = best_view(views_of(subject), examples.usual_for(subject.call))
    step = draw_step(watch.at(), view.draw(subject) if view else None)
    views = step.views if step and step.details else {}
    return [{"variable": variable, "view": name} for variable, name in views.items()]


def _against(case: Case, stage: Stage | None) -> str | None:
    if stage is None or stage is Stage.BROKEN:
        return None
    return {Origin.LOCAL: "repair", Origin.CANDIDATE: "candidate"}.get(case.lineup[stage].origin, stage.value)


def _divergence_json(divergence: Divergence) -> dict[str, Any]:
    blanks = {
        Cause.MISSING: ("not run", "run"),
        Cause.EXTRA: ("run", "not run"),
        Cause.REACHED: ("not run", "run") if divergence.side else ("run", "not run"),
        Cause.TURNS: ("ended", "ended"),
    }
    lines = tuple(f"on line {site.line}" for site in divergence.code)
    mine, theirs = (
        text or word
        for text, word in zip(divergence.values, blanks.get(divergence.cause, lines), strict=True)
    )
    return {
        "line": divergence.line,
        "expression": divergence.expression,
        "turn": divergence.turn,
        "values": {"broken": mine, "against": theirs},
        "cause": divergence.cause.name.lower(),
    }


def _as_text(case: Case, row: Row, explanation: Explanation, smallest: Fixture | None) -> str:
    lines = [("input", _arguments(case, row.call))] if row.call else []
    lines.append(("why", _summary(row, explanation)))
    if divergence := explanation.divergence:
        source = case.lineup[divergence.stages[0]].text
        lines.append(
            (f"line {divergence.line}", visible_code(split_lines(source)[divergence.line - 1].strip()[:200]))
        )
    if smallest and row.call and smallest.call.key != row.call.key and case.reference_stage:
        says = f"{reference_name(case, case.reference_stage)} gives {show(smallest.expected)}"
        lines.append(("smallest", f"{_arguments(case, smallest.call)}\nfor which {says}"))
    if case.lineup[Stage.FIXED].origin is Origin.CANDIDATE:
        lines.append(("note", UNPROVEN))
    lines += [("note", caution) for caution in explanation.cautions]
    entries = (f"  {name:<9} {text}".replace("\n", "\n" + " " * 12) for name, text in lines)
    return "\n".join([f"{case.id}  {row.label}", *entries])


def _arguments(case: Case, call: Call) -> str:
    lines = (f"{name} = {show(value, _LONGEST_ARGUMENT)}" for name, value in named_arguments(case, call))
    return "\n".join(lines) or "no arguments"
