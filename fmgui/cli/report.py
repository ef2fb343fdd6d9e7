"""`fmgui report`: run cases and write up their results, findings and sign-offs."""

import gc
from argparse import ArgumentParser, Namespace
from contextlib import closing
from functools import cache, partial

from fmgui.cli.options import Inputs, add_output, add_paths, add_repair, add_running, open_audits
from fmgui.cli.progress import progress_bar
from fmgui.cli.status import Status, say
from fmgui.compare.grid import Row
from fmgui.model.run import CaseRun
from fmgui.reports.writer import ReportWriter
from fmgui.reviews.store import Store, with_exclusions
from fmgui.running import Runner
from fmgui.ui.preflight import MissingLibrary, check_qt
from fmgui.workflows.outputs import Output

_CASES_A_FULL_COLLECTION = 20


def configure(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_output(parser, required=True, help="ending in .html, .md or .csv")
    parser.add_argument("--no-audit", action="store_true", help="skip the audit, which takes seconds a case")
    add_repair(parser)
    add_running(parser)


def run(args: Namespace) -> Status:
    inputs = Inputs(args)
    inputs.check_output(Output.REPORT)
    with progress_bar("Reporting") as advance, open_audits(args, inputs) as audits, closing(Store()) as store:

        def progress(number: int, _: object) -> None:
            advance("")
            if not gc.isenabled():  # Qt has started, and there is no event loop to collect garbage
                gc.collect(1 if number % _CASES_A_FULL_COLLECTION else 2)

        draw = partial(_draw, audits.runner)
        writer = ReportWriter(audits.runner, store, draw, progress, None if args.no_audit else audits)
        writer.write(args.output, map(partial(with_exclusions, store), inputs), inputs.problems)
    say(f"wrote {args.output}")
    return inputs.status


def _draw(runner: Runner, run: CaseRun, row: Row) -> str | None:
    if not _start_qt():
        return None
    from fmgui.ui.plots.export import FigurePage, traced_figure

    figure = traced_figure(runner, run, row)
    return FigurePage(figure).svg() if figure.has_picture else None


@cache
def _start_qt() -> bool:
    try:
        check_qt()
    except MissingLibrary as error:
        say(f"the report will have no pictures: {error}")
        return False
    from fmgui.ui.app import headless_app

    headless_app()
    return True
