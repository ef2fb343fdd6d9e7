"""`fmgui adopt`: show what a reviewer attached and, only when asked, run it or use it."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from fmgui.casefiles.reviewed.records import attached_fixtures
from fmgui.cli.options import Inputs, add_paths, add_running, open_runner, typed_text
from fmgui.cli.status import CommandError, Status, emit, say
from fmgui.files import FileError
from fmgui.model.case import Case
from fmgui.model.prose import visible
from fmgui.model.review import Review
from fmgui.reviews.store import Store
from fmgui.reviews.work import PROPOSED, REPAIRS, WorkEdit
from fmgui.workflows.attached import fixture_lines, try_out
from fmgui.workflows.folder_edits import folder_edits, write_edits


def configure(parser: ArgumentParser) -> None:
    add_paths(parser, one=True)
    parser.add_argument(
        "--from", dest="giver", metavar="NAME", type=typed_text, help="whose (default: the latest)"
    )
    parser.add_argument("--run", action="store_true", help="run the case with it")
    parser.add_argument(
        "--into",
        choices=["folder", "local"],
        help="write it into the case folder, or keep it as your local repair and added fixtures",
    )
    parser.add_argument("--force", action="store_true", help="write it though the case has changed since")
    add_running(parser)


def run(args: Namespace) -> Status:
    inputs = Inputs(args)
    case = inputs.only()
    with closing(Store()) as store:
        standing = store.standing(case)
        if not (review := standing.latest_attached(args.giver)):
            raise CommandError(f"{case.id} has nothing that {args.giver or 'a reviewer'} attached")
        status = standing.status_of(review)
        emit(f"{case.id}: {review.attached} from {review.reviewer}, {review.when} ({status})")
        _preview(case, review)
        if args.run:
            with open_runner(args) as runner:
                for item in try_out(runner, case, review):
                    emit(f"{item.mark.symbol} {item.topic:<14} {item.text}")
        if args.into == "folder":
            _write(case, review, force=args.force)
        elif args.into == "local":
            store.queue(WorkEdit(case, PROPOSED, added=attached_fixtures(review)))
            store.edit(WorkEdit(case, REPAIRS, added=[review.repair] if review.repair else []))
            say("kept, for the window")
        else:
            say("nothing was changed: add --into folder or --into local to use it")
    return inputs.status


def _preview(case: Case, review: Review) -> None:
    for line in fixture_lines(review):
        emit(f"  {visible(line)}")
    try:
        texts = [edit.patch for edit in folder_edits(case, review).files]
    except FileError:
        texts = [review.repair]
    emit(visible("\n".join(texts)))


def _write(case: Case, review: Review, *, force: bool) -> None:
    edits = folder_edits(case, review)
    if edits.files and edits.outdated and not force:
        raise CommandError(f"nothing was written. {edits.outdated} To use it all the same, add --force")
    say(write_edits(edits.files) if edits.files else "the folder has it all already")
