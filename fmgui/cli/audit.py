"""`fmgui audit`: look for what passing checks can hide."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from fmgui.audit import SuppliedCode, compare_implementations
from fmgui.casefiles import LoadError, read_code, read_fixtures
from fmgui.casefiles.summary import content_key
from fmgui.catalog.connection import CatalogReset
from fmgui.catalog.database import Catalog
from fmgui.catalog.results import result_of
from fmgui.cli import options
from fmgui.cli.audit_output import AuditPrinter, as_json, difference_json, difference_text, proposals_json
from fmgui.cli.progress import progress_bar
from fmgui.cli.status import Status, emit, emit_json, say
from fmgui.files import write_file
from fmgui.model.case import Case, Requirements, Stage
from fmgui.model.findings import Audit, Severity
from fmgui.repair import with_candidate
from fmgui.reviews.store import Store, with_exclusions
from fmgui.running import RunSettings, verify_case
from fmgui.workflows.audit_many import AuditedCase, audit_many
from fmgui.workflows.audits import AuditOptions, StoredAudits
from fmgui.workflows.outputs import Output


def configure(parser: ArgumentParser) -> None:
    options.add_paths(parser)
    options.add_repair(parser)
    oracle = parser.add_mutually_exclusive_group()
    oracle.add_argument(
        "--oracle", metavar="FILE", type=Path, help="take this file's solve as the reference solution"
    )
    oracle.add_argument("--no-oracle", action="store_true", help="apply no built-in reference solution")
    parser.add_argument(
        "--requires",
        metavar="FILE",
        type=Path,
        help="this file's requires says which inputs are in the contract",
    )
    parser.add_argument(
        "--fixtures", metavar="FILE", type=Path, help="added fixtures: a finding that they answer is not open"
    )
    options.add_seed(parser)
    parser.add_argument("--resume", action="store_true", help="take each stored audit that is still current")
    options.add_json(parser)
    parser.add_argument(
        "--details", action="store_true", help="list every note, and what catches each wrong version"
    )
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--propose",
        dest="output",
        metavar="FILE",
        type=Path,
        help="write new fixtures that catch the wrong versions that pass one case",
    )
    instead.add_argument(
        "--between",
        nargs=2,
        metavar=("ONE", "OTHER"),
        help="only search for an input on which two stages (broken, attempt, fixed, repair) or files differ",
    )
    options.add_force(parser)
    options.add_running(parser)


def run(args: Namespace) -> Status:
    inputs = options.Inputs(args)
    status = _compare(args, inputs) if args.between else _audit(args, inputs)
    return max(inputs.status, status)


def _code(path: Path) -> SuppliedCode:
    return SuppliedCode(path.name, read_code(path))


def _with_requirements(cases: Iterable[Case], requires: Path | None) -> Iterator[Case]:
    """Each case with the file of --requires, and the inputs marked as outside its contract in the window."""
    sources = (read_code(requires),) if requires else ()
    with closing(Store()) as store:
        for case in cases:
            requirements = Requirements((*case.requirements.sources, *sources))
            yield with_exclusions(store, replace(case, requirements=requirements))


def _audit(args: Namespace, inputs: options.Inputs) -> Status:
    oracle = _code(args.oracle) if args.oracle else not args.no_oracle
    only = [inputs.only()] if args.output else []
    inputs.check_output(Output.EDITABLE, *only)
    status = Status.OK
    added = read_fixtures(args.fixtures) if args.fixtures else []
    cases = (
        replace(case, added_fixtures=(*case.added_fixtures, *added))
        for case in _with_requirements(only or inputs, args.requires)
    )
    with options.open_runner(args) as runner, closing(Catalog()) as catalog:
        choices = AuditOptions(args.seed, oracle)
        audits = StoredAudits(catalog, runner, choices, inputs.siblings_of, reuse=args.resume)
        show = _Show(args)
        audited = audit_many(audits, cases, progress=None if args.json else show)
        with progress_bar("Auditing") as advance, closing(audited):
            for done in audited:
                if isinstance(done, LoadError):
                    inputs.report(done)
                    continue
                show(done)
                if _has_own_settings(args):
                    result = result_of(done.case, done.verdict, runner, done.audit, audits.setup)
                    with suppress(CatalogReset):
                        catalog.save_results({content_key(done.case): result})
                status = max(status, _conclude(args, done.case, done.audit))
                advance("")
    return status


def _has_own_settings(args: Namespace) -> bool:
    """Whether the audit is of the case as it is. Only then may it change what the list says of the case."""
    one_off = args.repair or args.requires or args.fixtures or args.oracle or args.no_oracle or args.seed
    return not one_off and options.run_settings(args) == RunSettings(max_workers=args.jobs)


class _Show:
    """Prints each case's audit. For people, it takes the findings so far too, and prints the new ones."""

    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._case: Case | None = None

    def __call__(self, done: AuditedCase) -> None:
        if self._args.json:
            emit_json(as_json(done.case, done.audit))
        else:
            if done.case is not self._case:
                self._case = done.case
                self._printer = AuditPrinter(done.case, done.verdict, emit, details=self._args.details)
            self._printer(done.audit)
        sys.stdout.flush()


def _conclude(args: Namespace, case: Case, audit: Audit) -> Status:
    status = (
        Status.NOT_OK if any(finding.severity is Severity.ERROR for finding in audit.findings) else Status.OK
    )
    if args.oracle and audit.oracle and not audit.oracle.applied:
        say(f"{args.oracle}: on {case.id}, {audit.oracle.reason}")
        status = Status.BAD_INPUT
    if audit.requires_fault:
        file = args.requires or f"{case.location}/requires.py"
        say(f"{file}: on {case.id}, {audit.requires_fault}")
        status = Status.BAD_INPUT
    if args.output:
        _propose(args.output, audit)
    return status


def _propose(path: Path, audit: Audit) -> None:
    if not audit.proposals:
        say(f"{path} was not written: no wrong version that still passes differs from the repair")
        return
    lines = (json.dumps(fixture, allow_nan=False) + "\n" for fixture in proposals_json(audit))
    write_file(path, "".join(lines).encode())


def _compare(args: Namespace, inputs: options.Inputs) -> Status:
    one, other = (Stage(word) if word in list(Stage) else _code(Path(word)) for word in args.between)
    status = Status.OK
    with options.open_runner(args) as runner:
        for case in _with_requirements(inputs, args.requires):
            result = verify_case(runner, case, all_variants=True)
            if Stage.FIXED in (one, other):
                result = with_candidate(runner, result, seed=args.seed, siblings=inputs.siblings_of(case))
            found = compare_implementations(runner, result, one, other, seed=args.seed)
            if args.json:
                emit_json(difference_json(case, args.seed, found))
            else:
                emit(difference_text(case, found))
            if found.witness or not found.searched:
                status = max(status, Status.NOT_OK if found.witness else Status.BAD_INPUT)
    return status
