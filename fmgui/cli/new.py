"""`fmgui new`: start a case folder, from an example or from a bug that you already have."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fmgui.cli.options import add_running, open_runner
from fmgui.cli.status import CommandError, Status, emit
from fmgui.model.case import CASE_STAGES, Stage
from fmgui.workflows.new_case import start_case
from fmgui.workflows.project.starting import start_project_case


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="where to put the case")
    group = parser.add_argument_group("your own bug (default: a small example to write over)")
    group.add_argument(
        "--broken", "--buggy", metavar="FILE", type=Path, help="the code or module with the bug"
    )
    group.add_argument("--attempt", metavar="FILE", type=Path, help="a fix that does not work")
    group.add_argument("--fixed", metavar="FILE", type=Path, help="the repaired code")
    checks = group.add_mutually_exclusive_group()
    checks.add_argument(
        "--tests", metavar="PATH", type=Path, help="a file or folder of pytest, unittest, doctests or asserts"
    )
    checks.add_argument(
        "--fixtures", metavar="FILE", type=Path, help="such as JSON Lines of [[args], expected]"
    )
    group.add_argument(
        "--project",
        metavar="DIR",
        type=Path,
        help="the top of the project that has the tests (default: found)",
    )
    group.add_argument("--entry", metavar="NAME", help="the function to call (default: found in the code)")
    group.add_argument("--tolerance", metavar="X", type=float, help="how far a float may be off in a fixture")
    add_running(parser)


def run(args: Namespace) -> Status:
    stages = {stage: path for stage in CASE_STAGES if (path := getattr(args, stage))}
    if (stages or args.fixtures or args.tests) and not args.broken:
        raise CommandError("a case of your own needs --broken FILE")
    if args.project and not args.tests:
        raise CommandError("--project needs --tests PATH")
    if args.tests:
        _start_from_tests(args, stages)
    else:
        start_case(
            args.folder, stages=stages, fixtures=args.fixtures, entry=args.entry, tolerance=args.tolerance
        )
    emit(f"Started a case in {args.folder}. Open it with: fmgui {shlex.quote(str(args.folder))}")
    return Status.OK


def _start_from_tests(args: Namespace, stages: dict[Stage, Path]) -> None:
    choices = {"top": args.project, "python": args.python, "entry": args.entry, "tolerance": args.tolerance}
    with open_runner(args) as runner:
        imported = start_project_case(runner, args.folder, stages, args.tests, **choices)
    emit(f"Copied from {imported.top}, and so part of the case wherever it goes:")
    for path in imported.copied():
        emit(f"  {path}")
    for line in (imported.summary(), *imported.notes):
        emit(line)
