"""`fmgui new`: start a case folder, from an example or from a bug that you already have."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fmgui.cli.options import add_running, open_runner
from fmgui.cli.status import CommandError, Status, emit
from fmgui.model.case import CASE_STAGES
from fmgui.workflows.from_tests import import_tests
from fmgui.workflows.new_case import start_case


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="where to put the case")
    group = parser.add_argument_group("your own bug (default: a small example to write over)")
    group.add_argument("--broken", "--buggy", metavar="FILE", type=Path, help="the code with the bug")
    group.add_argument("--attempt", metavar="FILE", type=Path, help="a fix that does not work")
    group.add_argument("--fixed", metavar="FILE", type=Path, help="the repaired code")
    checks = group.add_mutually_exclusive_group()
    checks.add_argument("--tests", metavar="FILE", type=Path, help="asserts, pytest, unittest or doctests")
    checks.add_argument(
        "--fixtures", metavar="FILE", type=Path, help="such as JSON Lines of [[args], expected]"
    )
    group.add_argument("--entry", metavar="NAME", help="the function to call (default: found in the code)")
    group.add_argument("--tolerance", metavar="X", type=float, help="how far a float may be off")
    add_running(parser)


def run(args: Namespace) -> Status:
    stages = {stage: path for stage in CASE_STAGES if (path := getattr(args, stage))}
    if (stages or args.fixtures or args.tests) and not args.broken:
        raise CommandError("a case of your own needs --broken FILE")
    imported = None
    if args.tests:
        with open_runner(args) as runner:
            imported = import_tests(runner, args.tests, stages, args.entry)
    fixtures = imported or args.fixtures
    start_case(args.folder, stages=stages, fixtures=fixtures, entry=args.entry, tolerance=args.tolerance)
    if imported:
        for line in imported.left_out_lines():
            emit(f"Left out: {line}")
        emit(imported.summary())
    emit(f"Started a case in {args.folder}. Open it with: fmgui {shlex.quote(str(args.folder))}")
    return Status.OK
