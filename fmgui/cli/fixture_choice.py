"""Runs a case and picks the one fixture that `draw` and `explain` are about."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from difflib import get_close_matches

from fmgui.cli import options
from fmgui.cli.status import CommandError
from fmgui.compare.grid import Row, build_rows, telling_first
from fmgui.model.case import Case
from fmgui.model.fixture import Fixture
from fmgui.model.run import CaseRun
from fmgui.repair import with_candidate
from fmgui.running import Runner, verify_case
from fmgui.workflows.explaining import with_nearby_repair


def add_fixture_choice(parser: ArgumentParser) -> None:
    parser.add_argument("--fixture", metavar="LABEL", help="default: the smallest that broken fails")
    parser.add_argument("--variant", metavar="N", type=int, help="default: the case's own")
    options.add_seed(parser)


def run_and_choose(
    runner: Runner, case: Case, args: Namespace, inputs: options.Inputs, added: Sequence[Fixture] = ()
) -> tuple[CaseRun, Row]:
    """A case that has no repair gets a candidate. Raises CommandError where there is no such fixture."""
    if args.variant not in (None, *case.variants):
        raise CommandError(
            f"{case.id} has no variant {args.variant}: it has {', '.join(map(str, case.variants))}"
        )
    result = verify_case(runner, case, all_variants=True, fixtures=added)
    result = with_candidate(runner, result, seed=args.seed, siblings=inputs.siblings_of(case))
    result = with_nearby_repair(runner, result, inputs.siblings_of, seed=args.seed)
    return result, _choose(result, args.fixture, args.variant)


def _choose(result: CaseRun, label: str | None, variant: int | None) -> Row:
    """Added fixtures come first, then the variant asked for; with none asked for, a label may be in any."""
    case = result.case
    wanted = [None, case.variant, *case.variants] if variant is None else [None, variant]
    groups = [build_rows(run for run in result.runs if run.variant == each) for each in dict.fromkeys(wanted)]
    for rows in groups:
        if rows := [row for row in rows if label in (None, *_names_of(case, row))]:
            return telling_first(rows)[0]
    labels = list(dict.fromkeys(row.label for rows in groups for row in rows))
    if label is None or not labels:
        raise CommandError(f"{case.id} has no fixture to show: {_why_empty(case, result)}")
    near = get_close_matches(label, labels, n=5, cutoff=0)
    where = "" if variant is None else f" in variant {variant}"
    raise CommandError(
        f"{case.id} has no fixture {label!r}{where}. The nearest: {', '.join(map(repr, near))}"
    )


def _names_of(case: Case, row: Row) -> list[str]:
    """A test also goes by pytest's node id, with or without its file."""
    return [row.label, row.group, row.group.partition("::")[2]] if case.project else [row.label]


def _why_empty(case: Case, result: CaseRun) -> str:
    faults = (f"{case.stage_name(run.stage)}: {run.fault.message}" for run in result.runs if run.fault)
    return next(faults, "its programs report no check")
