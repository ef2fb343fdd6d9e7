"""Exporting and importing sign-offs as JSON Lines, which merge cleanly in git and in the store."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import SoftFileLock, Timeout

from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.reviewed.export_file import parse_export
from fmgui.casefiles.reviewed.records import Record, parse_record
from fmgui.files import FileError, replacing
from fmgui.model.case import Case
from fmgui.model.prose import counted, first_few
from fmgui.model.review import Review
from fmgui.reviews.store import Store

log = logging.getLogger(__name__)

_LOCK_WAIT_SECONDS = 60


@dataclass(frozen=True)
class MergeCount:
    """How many entries an import or export added, and how many were there before."""

    new: int
    known: int

    def __str__(self) -> str:
        return f"{self.new} new {'entry' if self.new == 1 else 'entries'}, {self.known} already there"


def import_reviews(store: Store, path: Path, case_id: str | None = None) -> MergeCount:
    """All of the file or none of it."""
    records = [
        record for record in _read(path, "Nothing was imported") if case_id in (None, record.entry.case)
    ]
    new = store.merge(records)
    log.info("imported %d new of %d entries from %s", new, len(records), path)
    return MergeCount(new, len(records) - new)


def import_history(store: Store, case: Case) -> MergeCount:
    """The entries that came with a case from a review export."""
    new = store.merge(map(parse_record, case.history))
    return MergeCount(new, len(case.history) - new)


def export_reviews(path: Path, records: Iterable[Record]) -> MergeCount:
    """Add `records` to the file. It keeps those it has, which may be nowhere else."""
    with _locked(path), replacing(path) as stream:
        kept = _read(path, "It was left as it is") if path.exists() else []
        merged = {record.checksum: record for record in (*kept, *records)}
        ordered = sorted(merged.values(), key=lambda record: (record.entry.case, record.order))
        stream.writelines(record.line + "\n" for record in ordered)
    log.info("exported %d entries to %s", len(merged), path)
    return MergeCount(len(merged) - len(kept), len(kept))


def unattached_repairs(records: Sequence[Record]) -> str:
    """What to tell whoever is about to export `records`, or nothing."""
    entries = (record.entry for record in records)
    older = [entry for entry in entries if isinstance(entry, Review) and entry.has_unattached_repair]
    whose = first_few(list(dict.fromkeys(f"{review.reviewer} on {review.case}" for review in older)))
    return whose and (
        f"This export includes a local repair that was not attached, in {counted(len(older), 'sign-off')} "
        f"from an earlier release, which cannot be changed: {whose}."
    )


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """One export at a time. This kind of lock works on a shared drive, and leaves no file behind."""
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():  # the lock would make it
        raise FileError(f"{path}: cannot be written: there is no folder {target.parent}")
    lock = SoftFileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_WAIT_SECONDS)
    try:
        with lock:
            yield
    except Timeout as error:
        raise FileError(
            f"{path}: another export is writing it. If none is, delete {lock.lock_file}"
        ) from error
    except OSError as error:
        raise FileError(f"{path}: cannot be written: {error.strerror}") from error


def _read(path: Path, consequence: str) -> list[Record]:
    try:
        return parse_export(path.read_bytes())
    except OSError as error:
        raise FileError(f"{path}: cannot be read: {error.strerror}") from error
    except Unreadable as fault:
        raise FileError(f"{path}: {fault}. {consequence}.") from fault
