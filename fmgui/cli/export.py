"""`fmgui export`: one case as a record in the archive's JSON form, or a repair to it as a patch."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fmgui.casefiles import export_case, export_patch
from fmgui.cli.options import Inputs, add_paths
from fmgui.cli.status import CommandError, Status, say


def configure(parser: ArgumentParser) -> None:
    add_paths(parser, one=True)
    parser.add_argument(
        "--repair", metavar="FILE", type=Path, help="write this repair as a patch to broken.py"
    )
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True, help="where to write")


def run(args: Namespace) -> Status:
    inputs = Inputs(args)
    if not args.repair:
        export_case(inputs.only(), args.output)
    elif args.output.suffix.lower() in (".json", ".py"):
        raise CommandError(f"--repair writes a patch: name it {args.output.with_suffix('.patch')}")
    else:
        say(export_patch(inputs.only(), args.output))
    return inputs.status
