"""fmgui draw: save the picture of one fixture, with what each stage did."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fmgui.casefiles import read_fixtures
from fmgui.cli import options
from fmgui.cli.fixture_choice import add_fixture_choice, run_and_choose
from fmgui.cli.status import CommandError, Status, say
from fmgui.files import write_file
from fmgui.ui.preflight import MissingLibrary, check_qt
from fmgui.workflows.outputs import Output

_FORMATS = (".png", ".svg")


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser, one=True)
    add_fixture_choice(parser)
    parser.add_argument(
        "--fixtures", metavar="FILE", type=Path, help="choose among this file's fixtures first"
    )
    parser.add_argument(
        "--variable", metavar="NAME", help="draw this variable, in place of the ones that fmgui would pick"
    )
    options.add_output(parser, required=True, help="a .png or .svg file")
    options.add_repair(parser)
    options.add_running(parser)


def run(args: Namespace) -> Status:
    suffix = args.output.suffix.lower()
    if suffix not in _FORMATS:
        raise CommandError(f"{args.output}: a picture's name must end in .png or .svg")
    inputs = options.Inputs(args)
    case = inputs.only()
    inputs.check_output(Output.PICTURE, case)
    fixtures = read_fixtures(args.fixtures) if args.fixtures else []
    try:
        check_qt()
    except MissingLibrary as error:
        raise CommandError(str(error)) from error
    with options.open_runner(args) as runner:
        result, row = run_and_choose(runner, case, args, inputs, fixtures)
        # Not before now, as a missing library must be found by `check_qt`.
        from fmgui.ui.app import headless_app
        from fmgui.ui.plots.export import FigurePage, traced_figure

        figure = traced_figure(runner, result, row, variable=args.variable or "")
    names = figure.fixture.watch.names if figure.fixture.watch else []
    if args.variable is not None and args.variable not in names:
        has = f"it has {', '.join(names)}" if names else "its run could not be traced"
        raise CommandError(f"{case.id} has no variable {args.variable!r} on {row.label!r}: {has}")
    headless_app()
    page = FigurePage(figure)
    write_file(args.output, page.png() if suffix == ".png" else page.svg().encode())
    say(f"drew {row.label!r} of {case.id} in {args.output}")
    return inputs.status
