"""`fmgui reviews`: where cases stand, and sign-offs in and out. It runs no case code."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from fmgui.casefiles import LoadError
from fmgui.cli.options import Inputs, add_json, add_paths, positive_int
from fmgui.cli.status import Status, emit, emit_json, say
from fmgui.files import FileError
from fmgui.model.review import Dismissal, HistoryEntry, Review, ReviewState, Standing
from fmgui.reviews.exchange import export_reviews, import_reviews
from fmgui.reviews.records import fixture_json
from fmgui.reviews.standing import changed_parts, stale_changes
from fmgui.reviews.store import Store, StoreError
from fmgui.workflows.handback import handed_fixtures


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
    signed: set[str] = set()
    total = accepted = 0
    for case_id, standing in _standings(store, inputs, args):
        signed |= {entry.case for entry in standing.history}
        total += 1
        if standing.is_approved(args.approvals):
            accepted += 1
        if args.json:
            emit_json(_as_json(case_id, standing, args.approvals))
        else:
            emit("\n".join(_as_lines(case_id, standing, args.approvals)))
    if args.export:
        say(f"exported to {args.export}: {export_reviews(store, args.export, signed)}")
    if not (total or args.paths or inputs.status):
        say("nothing has been signed yet")
    elif total and not args.json:
        caveat = "" if args.paths else " as last signed; name the cases to check that they have not changed"
        by = f" by {args.approvals} reviewers" if args.approvals > 1 else ""
        say(f"{accepted} of {total} accepted{by}{caveat}")
    return max(inputs.status, Status.NOT_OK if accepted < total else Status.OK)


def _standings(store: Store, inputs: Inputs, args: Namespace) -> Iterator[tuple[str, Standing]]:
    if args.paths:
        return ((case.id, store.standing(case)) for case in inputs)
    ids = sorted(store.reviewed_ids()) if args.id is None else [args.id]
    return ((case_id, store.last_standing(case_id)) for case_id in ids)


def _as_json(case_id: str, standing: Standing, approvals: int) -> dict[str, Any]:
    is_stale = standing.state is ReviewState.STALE
    return {
        "id": case_id,
        "state": standing.state,
        "acceptances": standing.acceptances,
        "approved": standing.is_approved(approvals),
        "dismissed": list(standing.dismissed),
        "history": [_entry_json(entry, standing.status_of(entry)) for entry in standing.history],
        "changed": changed_parts(standing.reviews[-1].content, standing.content) if is_stale else [],
        "changes": [change.summary for change in stale_changes(standing)],
    }


def _entry_json(entry: HistoryEntry, status: str) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "reviewer": entry.reviewer,
        "verdict": None,
        "note": entry.note,
        "time": entry.time,
        "status": status,
        "notes": [],
        "fingerprint": entry.fingerprint,
    }
    if isinstance(entry, Review):
        fields["verdict"] = entry.verdict
        fields["notes"] = [{"on": str(note.anchor), "text": note.text} for note in entry.notes]
        fields["proposed"] = [fixture_json(fixture) for fixture in handed_fixtures(entry)]
        fields["repair"] = entry.repair or None
    elif isinstance(entry, Dismissal):
        fields |= {
            "finding": entry.finding or None,
            "verdict_of": entry.verdict_of or None,
            "undo": entry.undo,
        }
    return fields


def _as_lines(case_id: str, standing: Standing, approvals: int) -> Iterator[str]:
    remark = ", ".join(change.summary for change in stale_changes(standing))
    if standing.state is ReviewState.ACCEPTED and not standing.is_approved(approvals):
        remark = f"by {standing.acceptances} of the {approvals} reviewers that are needed"
    yield f"{case_id}  {standing.state} ({remark})" if remark else f"{case_id}  {standing.state}"
    for entry in standing.history:
        status = standing.status_of(entry)
        deed = entry.verdict if isinstance(entry, Review) else f"{entry.caption} by"
        line = f"  {entry.when}  {deed:<7}  {' '.join(entry.reviewer.split())}"
        yield line if status == "current" else f"{line} ({status})"
        yield from (f"    | {line}" for text in entry.remarks for line in text.splitlines())
        if isinstance(entry, Review) and entry.handed_back:
            yield f"    hands back {entry.handed_back}: see fmgui adopt"
