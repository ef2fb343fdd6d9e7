"""`fmgui [PATH...]`: open the window."""

import os
from argparse import ArgumentParser, Namespace
from difflib import get_close_matches
from pathlib import Path

from fmgui.cli import COMMANDS
from fmgui.cli.options import add_paths, add_repair, add_running, run_settings
from fmgui.cli.status import CommandError
from fmgui.ui.preflight import MissingLibrary, check_display


def configure(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_repair(parser)
    parser.add_argument("--fixtures", metavar="FILE", type=Path, help="add these fixtures to the first case")
    add_running(parser)


def run(args: Namespace) -> int:
    first = str(args.paths[0]) if args.paths else ""
    if not os.path.exists(first) and (near := get_close_matches(first, COMMANDS, 1, 0.75)):
        raise CommandError(
            f"{first}: no such file or directory. For the command, start with: fmgui {near[0]}"
        )
    try:
        check_display()
    except MissingLibrary as error:
        raise CommandError(str(error)) from error
    # Only now, since importing Qt without its system libraries gives no useful message.
    from fmgui.ui.app import application
    from fmgui.ui.context import Context, open_settings, stored_run_settings
    from fmgui.ui.launch import Request, run_window

    application()
    settings = run_settings(args, stored_run_settings(open_settings()))
    context = Context.open(settings, allow_uncontained=args.allow_uncontained)
    return run_window(context, Request(tuple(args.paths), args.repair, args.fixtures, args.id))
