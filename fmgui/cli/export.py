"""`fmgui export`: one case as a JSON record, a repair to it as a patch, or fixtures as a pytest file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fmgui.casefiles import export_case, export_patch, export_tests, read_fixtures
from fmgui.cli.options import Inputs, add_output, add_paths
from fmgui.cli.status import CommandError, Status, say
from fmgui.workflows.outputs import Output


def configure(parser: ArgumentParser) -> None:
    add_paths(parser, one=True)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--repair", metavar="FILE", type=Path, help="write this repair as a patch")
    instead.add_argument("--fixtures", metavar="FILE", type=Path, help="write these as a pytest file")
    add_output(parser, required=True, help="where to write")


def run(args: Namespace) -> Status:
    inputs = Inputs(args)
    if args.repair and args.output.suffix.lower() in (".json", ".py"):
        raise CommandError(f"--repair writes a patch: name it {args.output.with_suffix('.patch')}")
    if args.fixtures and args.output.suffix.lower() != ".py":
        raise CommandError("--fixtures writes a pytest file: give it a name such as test_more.py")
    case = inputs.only()
    inputs.check_output(
        Output.PATCH if args.repair else Output.EDITABLE if args.fixtures else Output.RECORD, case
    )
    if args.repair:
        say(export_patch(case, args.output))
    elif args.fixtures:
        say(export_tests(case, read_fixtures(args.fixtures), args.output))
    else:
        export_case(case, args.output)
    return inputs.status
