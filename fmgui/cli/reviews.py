"""`fmgui reviews`: where cases stand, and sign-offs in and out. It runs no case code."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from fmgui.casefiles import LoadError
from fmgui.casefiles.fixtures import fixture_json
from fmgui.casefiles.reviewed.content import Content, content_of
from fmgui.casefiles.reviewed.identity import histories
from fmgui.casefiles.reviewed.records import Record, attached_fixtures
from fmgui.cli.options import Inputs, add_json, add_paths, positive_int
from fmgui.cli.status import Status, emit, emit_json, say
from fmgui.files import FileError
from fmgui.model.prose import counted
from fmgui.model.review import Discussion, Dismissal, HistoryEntry, Review, ReviewState, Standing
from fmgui.reviews.changes import changed_parts
from fmgui.reviews.exchange import export_reviews, import_reviews, unattached_repairs
from fmgui.reviews.standing import stale_changes, standing_of
from fmgui.reviews.store import Store, StoreError


def configure(parser: ArgumentParser) -> None:
    add_paths(parser, default="every case in the store, as it was last signed")
    add_json(parser)
    parser.add_argument(
        "--approvals", metavar="N", type=positive_int, default=1, help="reviewers who must accept each case"
    )
    parser.add_argument("--export", metavar="FILE", type=Path, help="add these cases' sign-offs to this file")
    parser.add_argument(
        "--import",
        dest="imports",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="first merge this file's sign-offs into the store (may be repeated)",
    )


def run(args: Namespace) -> Status:
    with closing(Store()) as store:
        return _run(store, args)


def _run(store: Store, args: Namespace) -> Status:
    inputs = Inputs(args)
    for path in args.imports:
        try:
            say(f"imported {path}: {import_reviews(store, path, args.id)}")
        except StoreError:
            raise
        except FileError as error:
            inputs.report(LoadError(str(path), str(error).removeprefix(f"{path}: ")))
    leaving: list[Record] = []
    total = accepted = 0
    for case_id, records, content in _histories(store, inputs, args):
        standing = standing_of([record.entry for record in records], content)
        leaving += records if args.export else ()
        total += 1
        if standing.is_approved(args.approvals):
            accepted += 1
        if args.json:
            emit_json(_as_json(case_id, standing, args.approvals))
        else:
            emit("\n".join(_as_lines(case_id, standing, args.approvals)))
    if args.export:
        if notice := unattached_repairs(leaving):
            say(notice)
        say(f"exported to {args.export}: {export_reviews(args.export, leaving)}")
    if not (total or args.paths or inputs.status):
        say("nothing has been signed yet")
    elif total and not args.json:
        caveat = "" if args.paths else " as last signed; name the cases to check that they have not changed"
        by = f" by {args.approvals} reviewers" if args.approvals > 1 else ""
        say(f"{accepted} of {total} accepted{by}{caveat}")
    return max(inputs.status, Status.NOT_OK if accepted < total else Status.OK)


def _histories(store: Store, inputs: Inputs, args: Namespace) -> Iterator[tuple[str, list[Record], Content]]:
    """With no case at hand, the content that was signed last stands in for it."""
    if args.paths:
        yield from ((case.id, store.records(case), content_of(case)) for case in inputs)
        return
    records = [record for record in store.all_records() if args.id in (None, record.entry.case)]
    if args.id is not None and not records:
        yield args.id, [], {}
    for history in histories(records):
        contents = [record.entry.content for record in history if isinstance(record.entry, Review)]
        yield history[0].entry.case, history, contents[-1] if contents else {}


def _as_json(case_id: str, standing: Standing, approvals: int) -> dict[str, Any]:
    is_stale = standing.state is ReviewState.STALE
    return {
        "id": case_id,
        "state": standing.state.code,
        "acceptances": standing.acceptances,
        "approved": standing.is_approved(approvals),
        "dismissed": standing.dismissed_codes,
        "open_notes": standing.open_notes,
        "look_again": [request.reviewer for request, _ in standing.taken],
        "history": [_entry_json(entry, standing) for entry in standing.history],
        "changed": changed_parts(standing.reviews[-1].content, standing.content) if is_stale else [],
        "changes": [change.summary for change in stale_changes(standing)],
    }


def _entry_json(entry: HistoryEntry, standing: Standing) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "reviewer": entry.reviewer,
        "verdict": None,
        "note": entry.note,
        "time": entry.time,
        "status": "set aside" if entry in standing.set_aside else standing.status_of(entry),
        "notes": [],
        "fingerprint": entry.fingerprint,
    }
    if isinstance(entry, Review):
        fields["verdict"] = entry.verdict
        fields["notes"] = list(map(_note_json, standing.discussions_of(entry)))
        fields["proposed"] = [fixture_json(fixture) for fixture in attached_fixtures(entry)]
        fields["repair"] = entry.repair or None
    elif isinstance(entry, Dismissal):
        fields |= {
            "finding": entry.finding or None,
            "verdict_of": entry.verdict_of or None,
            "undo": entry.undo,
        }
    return fields


def _note_json(discussion: Discussion) -> dict[str, Any]:
    return {
        "on": str(discussion.note.anchor),
        "text": discussion.note.text,
        "done": discussion.is_done,
        "replies": [
            {"reviewer": reply.reviewer, "text": reply.note, "time": reply.time, "done": reply.done}
            for reply in discussion.replies
        ],
    }


def _as_lines(case_id: str, standing: Standing, approvals: int) -> Iterator[str]:
    asides = [change.summary for change in stale_changes(standing)]
    if standing.state is ReviewState.ACCEPTED and not standing.is_approved(approvals):
        asides.append(f"by {standing.acceptances} of the {approvals} reviewers that are needed")
    if standing.open_notes:
        asides.append(counted(standing.open_notes, "open note"))
    yield f"{case_id}  {standing.state}" + (f" ({', '.join(asides)})" if asides else "")
    if standing.look_again:
        yield f"  {standing.look_again}"
    for entry in standing.history:
        status = standing.status_of(entry)
        deed = entry.verdict if isinstance(entry, Review) else f"{entry.caption} by"
        line = f"  {entry.when}  {deed:<7}  {' '.join(entry.reviewer.split())}"
        yield line if status == "current" else f"{line} ({status})"
        yield from (f"    | {line}" for text in standing.remarks_of(entry) for line in text.splitlines())
        if isinstance(entry, Review) and entry.attached:
            yield f"    attaches {entry.attached}: see fmgui adopt"
