"""`fmgui dismiss`: dismiss a finding or a reviewer's verdict, with a reason."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from fmgui.cli.options import (
    Inputs,
    add_paths,
    add_repair,
    add_reviewer,
    add_running,
    open_audits,
    typed_text,
)
from fmgui.cli.status import CommandError, Status, emit
from fmgui.model.case import Case
from fmgui.model.review import Standing, Vote
from fmgui.reviews.dismissals import Findings, finding_key
from fmgui.reviews.sign_off import dismissal_problem
from fmgui.reviews.store import Store, with_exclusions
from fmgui.running import verify_case


def configure(parser: ArgumentParser) -> None:
    add_paths(parser, one=True)
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--finding", metavar="CODE", help="the findings that the case now has with this code")
    target.add_argument("--verdict-of", metavar="NAME", type=typed_text, help="whose verdict to dismiss")
    add_reviewer(parser, note="the reason, which is needed")
    parser.add_argument("--undo", action="store_true", help="restore the finding or the verdict")
    add_repair(parser)
    add_running(parser)


def run(args: Namespace) -> Status:
    if problem := dismissal_problem(args.reviewer, args.note):
        raise CommandError(f"{problem} Give --reviewer and --note.")
    inputs = Inputs(args)
    case = inputs.only()
    with closing(Store()) as store:
        standing = store.standing(case)
        if args.finding is None:
            target: Findings | Vote = _verdict(args, case, standing)
        else:
            target = _findings(args, inputs, with_exclusions(store, case), standing)
        entry = store.dismiss(case, target, args.reviewer, args.note, args.undo)
        emit(f"{case.id}: {entry.caption} by {entry.reviewer}. The case is {store.standing(case).state}.")
    return inputs.status


def _verdict(args: Namespace, case: Case, standing: Standing) -> Vote:
    votes = standing.set_aside if args.undo else standing.counted
    for vote in votes:
        if vote.is_by(args.verdict_of):
            return vote
    kind = "is dismissed" if args.undo else "counts"
    others = f" Those of {', '.join(vote.reviewer for vote in votes)} do." if votes and not args.undo else ""
    raise CommandError(f"{case.id} has no verdict of {args.verdict_of} that {kind}.{others}")


def _findings(args: Namespace, inputs: Inputs, case: Case, standing: Standing) -> Findings:
    """Those that the audit gives now or, if it gives none with this code, that a current sign-off lists."""
    code: str = args.finding
    if args.undo:
        if code not in standing.dismissed_codes:
            raise CommandError(f"{case.id} has no dismissed finding {code}")
        return Findings(
            code, tuple(key for key, entry in standing.dismissed.items() if entry.finding == code)
        )
    with open_audits(args, inputs) as audits:
        _, audit = audits.audit(verify_case(audits.runner, case, all_variants=True))
    current = (review for review in standing.reviews if review.fingerprint == standing.fingerprint)
    signed = {found.key: found.code for review in current for found in review.evidence.findings if found.key}
    audited = {finding_key(finding): finding.code for finding in audit.findings}
    for codes in (audited, signed):
        if keys := tuple(key for key in codes if codes[key] == code):
            return Findings(code, keys)
    others = ", ".join(sorted({*audited.values(), *signed.values()}))
    raise CommandError(f"{case.id} has no finding {code}. It has {others or 'none'}.")
