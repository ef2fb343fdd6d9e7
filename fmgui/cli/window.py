"""`fmgui [PATH...]`: open the window."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fmgui.cli.options import add_paths, add_repair, add_running, run_settings
from fmgui.cli.status import CommandError
from fmgui.ui.preflight import MissingLibrary, check_display


def configure(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_repair(parser)
    parser.add_argument(
        "--fixtures", metavar="FILE", type=Path, help="add these to the first case as proposed"
    )
    add_running(parser)


def run(args: Namespace) -> int:
    try:
        check_display()
    except MissingLibrary as error:
        raise CommandError(str(error)) from error
    from fmgui.ui.app import application
    from fmgui.ui.context import Context
    from fmgui.ui.preferences import open_settings, stored_run_settings

    application()
    settings = run_settings(args, stored_run_settings(open_settings()))
    context = Context.open(settings, allow_uncontained=args.allow_uncontained)
    # Imported last, so that the workers start and test themselves meanwhile.
    from fmgui.ui.launch import Request, run_window

    return run_window(context, Request(tuple(args.paths), args.repair, args.fixtures, args.id))
