"""`fmgui sign`: run a case and record a verdict on it."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from fmgui.casefiles import read_fixtures
from fmgui.cli.options import Inputs, add_paths, add_repair, add_reviewer, add_running, open_audits
from fmgui.cli.status import CommandError, Status, emit, say
from fmgui.model.evidence import Evidence
from fmgui.model.findings import Severity
from fmgui.model.fixture import naming_functions
from fmgui.model.prose import counted
from fmgui.model.review import Decision
from fmgui.reviews.evidence import with_notes_folded
from fmgui.reviews.sign_off import SignOff, name_problem
from fmgui.reviews.store import Store, StoreError, with_exclusions
from fmgui.reviews.work import DRAFTS, WorkEdit
from fmgui.workflows.signing import gather_evidence


def configure(parser: ArgumentParser) -> None:
    add_paths(parser, one=True)
    parser.add_argument("--verdict", required=True, choices=[verdict.value for verdict in Decision])
    add_reviewer(parser, note="needed to accept a case that does not reproduce")
    parser.add_argument("--with-drafts", action="store_true", help="include the notes drafted in the window")
    parser.add_argument("--fixtures", metavar="FILE", type=Path, help="run these too, and attach them")
    add_repair(parser)
    parser.add_argument("--variants", action="store_true", help="also sign the records that differ only in N")
    parser.add_argument("--no-audit", action="store_true", help="skip the audit, and record that")
    add_running(parser)


def run(args: Namespace) -> Status:
    if problem := name_problem(args.reviewer):
        raise CommandError(problem)
    inputs = Inputs(args)
    case = inputs.only()
    cases = [case, *(inputs.variants_of(case) if args.variants else ())]
    proposed = read_fixtures(args.fixtures) if args.fixtures else []
    if case.project:
        proposed = naming_functions(proposed, case.entry)
    with closing(Store()) as store:
        try:
            drafts = store.drafts(case)
            used = drafts if args.with_drafts else []
            sign_off = SignOff(
                args.reviewer,
                Decision(args.verdict),
                "\n\n".join(filter(None, [args.note, *(note.text for note in used if not note.anchor)])),
                [note for note in used if note.anchor],
                proposed,
                case.local_repair.code if args.repair and case.local_repair else "",
            )
            cases = [with_exclusions(store, variant) for variant in cases]
            with open_audits(args, inputs) as audits:
                checked = gather_evidence(audits, store, cases, proposed, audited=not args.no_audit)
            for signed, evidence in checked:
                if objection := sign_off.objection(evidence):
                    reasons = " ".join(evidence.reasons)
                    raise CommandError(
                        f"{signed.id} was not signed. {objection} Give it with --note. {reasons}"
                    )
            store.queue(WorkEdit(case, DRAFTS, removed=used))
            reviews = store.sign(sign_off, checked)
        except StoreError as error:
            raise CommandError(f"{case.id} was not signed. {error}") from error
    _show(reviews[0].evidence)
    for review in reviews:
        attached = review.attached and f", with {review.attached} attached"
        unsound = "" if review.evidence.holds else " (it does not reproduce)"
        emit(
            f"{review.case}: {review.caption.lower()} by {review.reviewer}, {review.when}{attached}{unsound}"
        )
    if sign_off.verdict is Decision.ACCEPT and (errors := reviews[0].evidence.open_errors):
        say(f"warning: accepted over the audit's error {', '.join(errors)}")
    if sign_off.repair and reviews[0].evidence.local_repair_passes is False:
        say(f"warning: {args.repair} does not pass every fixture, and is attached as a repair that fails")
    if args.variants and len(cases) == 1:
        say(f"no other record in {args.paths[0]} differs from {case.id} only in N")
    if drafts and not used:
        say(f"{counted(len(drafts), 'draft note')} from the window stayed out: --with-drafts includes them")
    return inputs.status


def _show(evidence: Evidence) -> None:
    for item in evidence.checklist:
        emit(f"{item.mark.symbol} {item.topic:<13} {item.text}")
    for finding in with_notes_folded(evidence.findings):
        lead = "" if finding.severity is Severity.NOTE else f"{finding.level} {finding.code}: "
        emit(f"  {lead}{finding.message}")
    if evidence.not_checked:
        emit("\n  ".join(("Not checked:", *evidence.not_checked)))
