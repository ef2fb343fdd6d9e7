"""The options that commands share, and the cases and runner that they name."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from fmgui.casefiles import LoadError, check_solver, discover, read_code, with_repair
from fmgui.cli.status import CommandError, Status, report_unreadable
from fmgui.files import FileError
from fmgui.folders import CASES
from fmgui.model.case import Case
from fmgui.running import Runner, RunnerError, RunSettings
from fmgui.workflows.outputs import NeedsForce, Output, check_output

# Imported only where they are used: with the audit, they would add half to the start of `fmgui verify`.
if TYPE_CHECKING:
    from fmgui.catalog.siblings import Siblings
    from fmgui.workflows.audits import StoredAudits


def add_paths(parser: ArgumentParser, *, one: bool = False, default: str = "the bundled cases") -> None:
    """Adds PATH and --id. `default` says in the help what no PATH stands for."""
    where = "a case file, a folder or an archive" + ("" if one else f" (default: {default})")
    parser.add_argument("paths", metavar="PATH", type=Path, nargs=1 if one else "*", help=where)
    parser.add_argument("--id", help="only the case with this id")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one line of strict JSON a case")


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="for generated inputs (default: 0)")


def add_repair(parser: ArgumentParser) -> None:
    parser.add_argument("--repair", metavar="FILE", type=Path, help="run this file's solve as a local repair")


def add_output(parser: ArgumentParser, *flags: str, help: str, required: bool = False) -> None:
    """Adds the flag that names a file to write, -o unless another is given, and --force."""
    flags = flags or ("-o", "--output")
    parser.add_argument(*flags, dest="output", metavar="FILE", type=Path, required=required, help=help)
    add_force(parser)


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace a file that is not fmgui's own output")


def add_reviewer(parser: ArgumentParser, *, note: str) -> None:
    """Adds --reviewer, and --note with this help."""
    parser.add_argument("--reviewer", required=True, metavar="NAME", type=typed_text, help="who you are")
    parser.add_argument("--note", metavar="TEXT", type=typed_text, default="", help=note)


def typed_text(word: str) -> str:
    """An argument that will be stored for good. In an ASCII locale, Python leaves its accents undecoded."""
    try:
        return word.encode("utf-8", "surrogateescape").decode("utf-8")
    except UnicodeError:
        raise ArgumentTypeError("it is not valid text in this locale, or in UTF-8") from None


def add_running(parser: ArgumentParser) -> None:
    """Adds the options that `open_runner` reads."""
    group = parser.add_argument_group("running case code")
    group.add_argument("--python", metavar="EXE", help="the interpreter for case code, 3.10 or later")
    group.add_argument("--timeout", metavar="SECONDS", type=_seconds, help="for each fixture (default: 5)")
    group.add_argument("--memory", metavar="MIB", type=positive_int, help="for each run (default: 1024)")
    group.add_argument("--max-output", metavar="MIB", type=positive_int, help="for each run (default: 8)")
    group.add_argument("--jobs", metavar="N", type=positive_int, help="runs at a time (default: one a core)")
    group.add_argument(
        "--allow-uncontained", action="store_true", help="run even where it cannot be contained"
    )


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= 86_400:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number of seconds above 0 and up to 86400")


def positive_int(text: str) -> int:
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise ArgumentTypeError(f"{text!r} is not a whole number above 0")


def run_settings(args: Namespace, base: RunSettings | None = None) -> RunSettings:
    """`base`, or the defaults, with each setting that the command line gives."""
    base = base or RunSettings()
    return RunSettings(
        timeout=args.timeout or base.timeout,
        memory_mib=args.memory or base.memory_mib,
        output_mib=args.max_output or base.output_mib,
        python=args.python or base.python,
        max_workers=args.jobs or base.max_workers,
        python_for_all=bool(args.python),
    )


@contextmanager
def open_runner(args: Namespace) -> Iterator[Runner]:
    """A runner with the command's settings. Refuses to run uncontained unless that is allowed."""
    try:
        with Runner(run_settings(args)) as runner:
            protections = runner.protections()
            if not (protections.contained or args.allow_uncontained):
                raise CommandError(
                    f"case code cannot be contained here ({protections.summary}). "
                    "If you trust these files, add --allow-uncontained"
                )
            yield runner
    except RunnerError as error:
        raise CommandError(str(error)) from error


@contextmanager
def open_audits(args: Namespace, inputs: "Inputs") -> Iterator["StoredAudits"]:
    """A runner, with the audits that earlier commands and the window have stored."""
    from fmgui.catalog.database import Catalog
    from fmgui.workflows.audits import StoredAudits

    with open_runner(args) as runner, closing(Catalog()) as catalog:
        yield StoredAudits(catalog, runner, siblings_of=inputs.siblings_of)


class Inputs:
    """The cases that a command was given. A bad input is reported, and does not stop the others."""

    def __init__(self, args: Namespace) -> None:
        self.paths: list[Path] = args.paths or [CASES]
        self.status = Status.OK
        self.problems: list[str] = []  # why each bad input could not be read
        self._args = args
        self._repair = read_code(args.repair) if getattr(args, "repair", None) else None

    def __iter__(self) -> Iterator[Case]:
        wanted, found = self._args.id, False
        for item in discover(self.paths):
            if isinstance(item, LoadError):
                self.report(item)
            elif wanted in (None, item.id):
                found = True
                yield self._with_repair(item)
        if not found and wanted is not None:
            self.report(self.no_such_id())

    def siblings_of(self, case: Case) -> list[Case]:
        """Among all the cases in the paths, whatever --id says."""
        return self._siblings.of(case) if case.family or case.evaluation_group else []

    @cached_property
    def _siblings(self) -> "Siblings":
        from fmgui.catalog.siblings import Siblings

        return Siblings.among(self._paths_to_read_again())

    def variants_of(self, case: Case) -> list[Case]:
        """The other records in the paths that differ from `case` only in `N`."""
        from fmgui.catalog.digests import program_key

        key = program_key(case)
        others = {other.id: other for other in self._read_again() if program_key(other) == key}
        return [self._with_repair(other) for other in others.values() if other.id != case.id]

    def check_output(self, kind: Output, *cases: Case) -> None:
        """Raises FileError unless the command's output, if it has one, may be written."""
        args = self._args
        if args.output is None:
            return
        others = (value for name, value in vars(args).items() if isinstance(value, Path) and name != "output")
        try:
            check_output(args.output, kind, reading=[*self.paths, *others], cases=cases, force=args.force)
        except NeedsForce as error:
            raise FileError(f"{error}. Add --force to replace it") from error

    def no_such_id(self) -> LoadError:
        return LoadError(", ".join(map(str, self.paths)), f"no case has the id {self._args.id!r}")

    def only(self) -> Case:
        """The one case that the command was given. Raises CommandError if there are more or none."""
        match list(islice(self, 2)):
            case [only]:
                return only
            case [one, other] if one.id == other.id:
                places = f"{one.location} and {other.location}"
                raise CommandError(f"{places} differ, but both have the id {one.id}: name one file")
            case []:
                raise CommandError("there is no case to work on")
        raise CommandError(f"{self.paths[0]} holds more than one case: name one file, or add --id")

    def report(self, error: LoadError) -> None:
        """Tells the user of a bad input, and sets the exit status."""
        self.status = Status.BAD_INPUT
        self.problems.append(str(error))
        report_unreadable(error, self._args)

    def _read_again(self) -> Iterator[Case]:
        """All the cases in the paths, whatever --id says."""
        return (item for item in discover(self._paths_to_read_again()) if isinstance(item, Case))

    def _paths_to_read_again(self) -> list[Path]:
        """A pipe cannot be read a second time."""
        return [path for path in self.paths if path.is_file() or path.is_dir()]

    def _with_repair(self, case: Case) -> Case:
        if self._repair is None:
            return case
        # Another interpreter may know syntax that this one does not.
        if not getattr(self._args, "python", None):
            check_solver(self._args.repair, self._repair, case.entry)
        return with_repair(case, self._repair)
