"""`fmgui verify`: run cases and say whether they reproduce."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from pathlib import Path

from fmgui.casefiles import LoadError, read_fixtures, summaries, walk
from fmgui.cli import options
from fmgui.cli.progress import progress_bar
from fmgui.cli.status import Status, emit, emit_json
from fmgui.cli.verify_output import as_json, as_text
from fmgui.model.fixture import Fixture
from fmgui.reports.junit import JUnitFile
from fmgui.running import verify_many
from fmgui.workflows.outputs import Output


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    parser.add_argument("--all-variants", action="store_true", help="run every N of an archive's record too")
    options.add_repair(parser)
    parser.add_argument(
        "--fixtures", metavar="FILE", type=Path, help="also run this file's fixtures; they change no verdict"
    )
    options.add_json(parser)
    options.add_output(parser, "--junit", help="also write JUnit XML, one test a case")
    options.add_running(parser)


def run(args: Namespace) -> Status:
    inputs = _CountedInputs(args)
    inputs.check_output(Output.JUNIT)
    return _verify(args, inputs, read_fixtures(args.fixtures) if args.fixtures else [])


class _CountedInputs(options.Inputs):
    """Also tells the JUnit file of what cannot be read."""

    def __init__(self, args: Namespace) -> None:
        super().__init__(args)
        self.junit: JUnitFile | None = None
        self.unreadable = 0

    def report(self, error: LoadError) -> None:
        self.unreadable += 1
        super().report(error)
        if self.junit:
            self.junit.add_unreadable(error.path, error.cause)

    def count(self) -> int:
        files = ((file, file == path) for path in self.paths for file in walk(path))
        found = (item for file, named in files for item in summaries(file, named=named))
        return sum(not isinstance(item, LoadError) for item in found)


def _verify(args: Namespace, inputs: _CountedInputs, fixtures: list[Fixture]) -> Status:
    reproduced = failed = 0
    with ExitStack() as stack:
        runner = stack.enter_context(options.open_runner(args))
        python = runner.python_version()
        if args.output:
            inputs.junit = stack.enter_context(JUnitFile(args.output))
        results = verify_many(runner, inputs, all_variants=args.all_variants, fixtures=fixtures)
        stack.enter_context(closing(results))
        advance = stack.enter_context(progress_bar("Verifying", None if args.id else inputs.count))
        for result in results:
            if result.verdict.holds:
                reproduced += 1
            else:
                failed += 1
            if inputs.junit:
                inputs.junit.add(result)
            if args.json:
                emit_json(as_json(result) | {"notices": result.case.notices})
            else:
                emit(as_text(result))
            advance(f"{failed:,} do not reproduce" if failed else "")
    if not args.json:
        unreadable = f"; {inputs.unreadable:,} unreadable" if inputs.unreadable else ""
        emit(f"{reproduced:,} of {reproduced + failed:,} reproduced on Python {python}{unreadable}.")
    return max(inputs.status, Status.NOT_OK if failed else Status.OK)
