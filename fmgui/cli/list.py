"""`fmgui list`: list or search cases, through the catalog that the window uses."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from fmgui.casefiles import LoadError
from fmgui.catalog.connection import CatalogReset
from fmgui.catalog.database import Catalog
from fmgui.catalog.entry import Entry
from fmgui.catalog.indexing import index
from fmgui.catalog.library import Library, Listing
from fmgui.catalog.query import MY_QUEUE, CaseFilter, Order, Query, Verified
from fmgui.cli.options import Inputs, add_json, add_paths, positive_int
from fmgui.cli.status import CommandError, emit, emit_json, say
from fmgui.model.findings import Severity
from fmgui.model.prose import counted
from fmgui.reviews.sign_off import name_problem
from fmgui.reviews.store import Store, StoreError
from fmgui.running import CancelToken

_WIDEST_COLUMN = 32


def configure(parser: ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument(
        "--search",
        metavar="TEXT",
        default="",
        help="only cases with all these words in their id, title, contract or root cause",
    )
    parser.add_argument(
        "--worst-first", action="store_true", help="those that do not reproduce first, then by findings"
    )
    parser.add_argument(
        "--for", dest="reviewer", metavar="NAME", help="only cases that still need this reviewer"
    )
    parser.add_argument(
        "--approvals", metavar="N", type=positive_int, help="with --for: not cases that N others have signed"
    )
    add_json(parser)


def run(args: Namespace) -> int:
    inputs = Inputs(args)
    if args.reviewer is not None and (cause := name_problem(args.reviewer)):
        raise CommandError(f"--for: {cause}")
    only = CaseFilter() if args.reviewer is None else MY_QUEUE
    query = Query(args.search, only, Order.WORST if args.worst_first else Order.ID)
    with closing(Catalog()) as catalog, closing(Store()) as store:
        library = Library(catalog, store)
        library.reviewer, library.approvals = args.reviewer or "", args.approvals
        listing, problems = _find(library, inputs.paths, query)
    for problem in problems:
        inputs.report(problem)
    if args.id is not None and args.id not in listing.snapshot.by_id:
        inputs.report(inputs.no_such_id())
    entries = [entry for entry in listing.entries if args.id in (None, entry.id)]
    if args.json:
        for entry in entries:
            emit_json(_as_json(entry, listing))
    elif entries:
        _print_table(entries, listing)
    elif listing.snapshot and args.search:
        say(f"no case matches {args.search!r}")
    return inputs.status


def _find(library: Library, paths: Sequence[Path], query: Query) -> tuple[Listing, Sequence[LoadError]]:
    token = CancelToken()
    while True:
        try:
            entries: Sequence[Entry] = ()
            for progress in index(library.catalog, paths, token):
                entries = entries if progress.entries is None else progress.entries
            snapshot = library.snapshot(entries)
            library.results.confirm(snapshot, snapshot, library.store, token)
            try:
                library.read_reviews(snapshot, token)
            except StoreError as error:
                if query.only.needs_me:
                    raise CommandError(str(error)) from error
                say(f"dismissed findings cannot be left out. {error}")
            return library.find(snapshot, query), progress.problems
        except CatalogReset as reset:
            say(str(reset))


def _as_json(entry: Entry, listing: Listing) -> dict[str, object]:
    location, marks = entry.location, listing.marks[entry.number]
    assert location
    return {
        "id": entry.id,
        "title": entry.title,
        "category": entry.category,
        "path": str(location.path),
        "member": location.member or None,
        "item": location.item,
        "family": entry.family or None,
        "evaluation_group": entry.evaluation_group or None,
        "withheld": bool(entry.withheld),
        "conflict": entry.id in listing.snapshot.conflicts,
        "holds": None if marks.verified is Verified.NOT_YET else marks.verified is Verified.HOLDS,
        "findings": None if marks.findings is None else {each: marks.severities[each] for each in Severity},
    }


def _print_table(entries: Sequence[Entry], listing: Listing) -> None:
    id_width = min(max(len(entry.id) for entry in entries), _WIDEST_COLUMN)
    category_width = min(max(len(entry.category.strip()) for entry in entries), _WIDEST_COLUMN)
    for entry in entries:
        case_id, category, title = (
            " ".join(text.split()) for text in (entry.id, entry.category, entry.title)
        )
        remarks = ", ".join(_remarks(entry, listing))
        line = f"{case_id:<{id_width}}  {category:<{category_width}}  {title}"
        emit(f"{line}  [{remarks}]" if remarks else line.rstrip())


def _remarks(entry: Entry, listing: Listing) -> Iterator[str]:
    marks = listing.marks[entry.number]
    if marks.verified is Verified.FAILS:
        yield "does not reproduce"
    for severity in (Severity.ERROR, Severity.WARNING):
        if count := marks.severities[severity]:
            yield counted(count, severity)
    if entry.id in listing.snapshot.conflicts:
        yield f"another content has this id; this is {entry.location}"
