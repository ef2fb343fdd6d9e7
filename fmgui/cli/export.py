"""`fmgui export`: one case as a record in the archive's JSON form, or a repair to it as a patch."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fmgui.casefiles import export_case, export_patch
from fmgui.cli.options import Inputs, add_output, add_paths
from fmgui.cli.status import CommandError, Status, say
from fmgui.workflows.outputs import Output


def configure(parser: ArgumentParser) -> None:
    add_paths(parser, one=True)
    parser.add_argument(
        "--repair", metavar="FILE", type=Path, help="write this repair as a patch to broken.py"
    )
    add_output(parser, required=True, help="where to write")


def run(args: Namespace) -> Status:
    inputs = Inputs(args)
    if args.repair and args.output.suffix.lower() in (".json", ".py"):
        raise CommandError(f"--repair writes a patch: name it {args.output.with_suffix('.patch')}")
    case = inputs.only()
    inputs.check_output(Output.PATCH if args.repair else Output.RECORD, case)
    if args.repair:
        say(export_patch(case, args.output))
    else:
        export_case(case, args.output)
    return inputs.status
