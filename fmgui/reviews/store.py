"""The review store: `Store.sign` writes a sign-off, and the rest keeps work in progress."""

import json
import logging
import os
import sqlite3
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from fmgui.casefiles import load, with_repair
from fmgui.casefiles.folder import SETTINGS_FILE
from fmgui.folders import home
from fmgui.model.case import Case, Location, sha256_of
from fmgui.model.fixture import Call, Fixture
from fmgui.model.review import Decision, Dismissal, Evidence, HistoryEntry, Note, Review, Standing, Vote
from fmgui.reviews.database import Database, StoreError
from fmgui.reviews.records import Record, RecordError, entry_from, fixture_text, parse_record, record_of
from fmgui.reviews.standing import content_of, fingerprint_of, standing_of
from fmgui.reviews.work import DRAFTS, OUTSIDE, PROPOSED, REPAIRS, WorkEdit, WorkKind

__all__ = ["SignOff", "Store", "StoreError", "dismissal_problem", "name_problem", "open_case"]

T = TypeVar("T")
log = logging.getLogger(__name__)

_OWNED = "(case_id = ? OR fingerprint = nullif(?, ''))"
_WORK = f"SELECT body, position FROM work WHERE {_OWNED} AND kind = ? ORDER BY position"


@dataclass(frozen=True)
class SignOff:
    """What a reviewer says in signing. `Store.sign` makes a `Review` of it for each case."""

    reviewer: str
    verdict: Decision
    note: str = ""  # on the case as a whole
    notes: Sequence[Note] = ()  # each on a fixture or a line
    proposed: Sequence[Fixture] = ()  # handed back to the case's author, as is `repair`
    repair: str = ""

    def objection(self, evidence: Evidence) -> str:
        """Why it cannot be taken for a case with this evidence, or nothing."""
        if problem := name_problem(self.reviewer):
            return problem
        if self.accepts_without_reason and not evidence.holds:
            fault = "has not been run" if evidence.holds is None else "does not hold"
            return f"This case {fault}, so accepting it needs a written reason."
        return ""

    @property
    def accepts_without_reason(self) -> bool:
        return self.verdict is Decision.ACCEPT and not self.note.strip()


def dismissal_problem(reviewer: str, reason: str) -> str:
    """Why a dismissal cannot be taken, or nothing."""
    return name_problem(reviewer) or ("" if reason.strip() else "This needs a written reason.")


def name_problem(name: str) -> str:
    """Why `name` cannot go into the history, where it would stay for good; or nothing."""
    if not name.strip():
        return "This needs the reviewer's name."
    if any(letter == "\ufffd" or unicodedata.category(letter) == "Cs" for letter in name):
        return "The reviewer's name has a garbled letter. Type it again."
    return ""


class Store:
    """Every case's history and work in progress. Safe to share between threads and processes.

    Every method but `queue` and `queued` may block, and may raise StoreError. Things belong to a case by its
    id and never by its path, so they follow it when it moves.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.path = (folder or home()) / "reviews.sqlite3"
        self._database = Database(self.path)
        self._queue: list[WorkEdit[Any]] = []

    def close(self) -> None:
        self._database.close()

    # History

    def sign(self, sign_off: SignOff, cases: Sequence[tuple[Case, Evidence]]) -> list[Review]:
        """Sign all of `cases` or none, and drop the drafts that are used up. An objection is a ValueError."""
        reviews = []
        with self._writing() as connection:
            for case, evidence in cases:
                if objection := sign_off.objection(evidence):
                    raise ValueError(objection)
                review = Review(
                    **_entry_fields(connection, case, sign_off.reviewer, sign_off.note),
                    verdict=sign_off.verdict,
                    notes=tuple(sign_off.notes),
                    evidence=evidence,
                    content=content_of(case),
                    proposed=tuple(map(fixture_text, sign_off.proposed)),
                    repair=sign_off.repair,
                )
                _insert(connection, record_of(review))
                self._apply(connection, WorkEdit(case, DRAFTS, removed=[Note(review.note), *review.notes]))
                reviews.append(review)
        log.info("signed %s: %s", [review.case for review in reviews], sign_off.verdict)
        return reviews

    def dismiss(
        self, case: Case, target: str | Vote, reviewer: str, reason: str, undo: bool = False
    ) -> Dismissal:
        """Dismiss the finding with this code, or set this verdict aside. Raises ValueError with no reason."""
        if problem := dismissal_problem(reviewer, reason):
            raise ValueError(problem)
        with self._writing() as connection:
            entry = Dismissal(**_entry_fields(connection, case, reviewer, reason), undo=undo)
            if isinstance(target, Vote):
                entry = replace(entry, verdict_of=target.reviewer, verdict_clock=target.clock)
            else:
                entry = replace(entry, finding=target)
            _insert(connection, record_of(entry))
        log.info("%r: %s", case.id, entry.caption)
        return entry

    def merge(self, records: Iterable[Record]) -> int:
        """Add all of `records` or, on any error, none. Returns how many were new."""
        with self._writing() as connection:
            return sum(_insert(connection, record) for record in records)

    def reviewed_ids(self) -> set[str]:
        rows = self._database.rows("SELECT DISTINCT case_id FROM reviews")
        return {self._parsed(_id_of, key) for (key,) in rows}

    def briefs(self) -> dict[str, list[HistoryEntry]]:
        """Every history by its case's id, oldest first, without the evidence, which is slow to read."""
        query = "SELECT json_remove(line, '$.evidence', '$.content') FROM reviews ORDER BY clock, checksum"
        histories: dict[str, list[HistoryEntry]] = {}
        for (line,) in self._database.rows(query):
            entry = self._parsed(lambda text: entry_from(json.loads(text), Vote), line)
            histories.setdefault(entry.case, []).append(entry)
        return histories

    def records(self, case_id: str) -> list[Record]:
        """Oldest first, and in the same order in every store that holds them."""
        return self._records((_key(case_id), ""))

    def standing(self, case: Case) -> Standing:
        return standing_of([record.entry for record in self._records(_owner(case))], content_of(case))

    def last_standing(self, case_id: str) -> Standing:
        """With no case at hand, the content that was signed last stands in for it."""
        history = [record.entry for record in self.records(case_id)]
        reviews = [entry for entry in history if isinstance(entry, Review)]
        return standing_of(history, reviews[-1].content if reviews else {})

    # Work in progress

    def queue(self, edit: WorkEdit[T]) -> None:
        """Hold `edit` in memory until the next write, which takes all that are queued."""
        self._queue.append(edit)

    def flush(self) -> None:
        """Write the queued edits. If that fails, they stay queued."""
        if self._queue:
            with self._writing():
                pass

    def edit(self, edit: WorkEdit[T]) -> None:
        self.queue(edit)
        self.flush()

    def items(self, kind: WorkKind[T], case: Case) -> list[T]:
        """Oldest first, with the queued edits made."""
        with self._database.lock:
            rows = self._database.rows(_WORK, *_owner(case), kind.name)
            return self.queued(kind, case, [self._item(kind, body) for body, _ in rows])

    def queued(self, kind: WorkKind[T], case: Case, stored: Sequence[T] = ()) -> list[T]:
        """What the queued edits make of `stored`."""
        for edit in self._queue.copy():
            if edit.kind is kind and edit.case.id == case.id:
                stored = edit.applied_to(stored)
        return list(stored)

    def drafts(self, case: Case) -> list[Note]:
        return self.items(DRAFTS, case)

    def repair(self, case: Case) -> str | None:
        """The local repair that was saved last."""
        return next(reversed(self.items(REPAIRS, case)), None)

    def proposed(self, case: Case) -> list[Fixture]:
        return self.items(PROPOSED, case)

    def work_digests(self) -> dict[str, str]:
        """By id, for each case that has any: a digest of its local repairs and its marked inputs."""
        query = "SELECT case_id, body FROM work WHERE kind IN (?, ?) ORDER BY position"
        digests: dict[str, str] = {}
        for key, body in self._database.rows(query, REPAIRS.name, OUTSIDE.name):
            digests[key] = sha256_of(digests.get(key, "") + body)
        return {self._parsed(_id_of, key): digest for key, digest in digests.items()}

    def outside_contract(self, case: Case) -> list[Call]:
        return self.items(OUTSIDE, case)

    def mark_outside_contract(self, case: Case, call: Call, outside: bool = True) -> None:
        self.edit(WorkEdit(case, OUTSIDE, removed=[call], added=[call] if outside else []))

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that begins with the queued edits."""
        with self._database.lock:
            edits = self._queue.copy()
            with self._database.writing() as connection:
                for edit in edits:
                    self._apply(connection, edit)
                yield connection
            del self._queue[: len(edits)]

    def _apply(self, connection: sqlite3.Connection, edit: WorkEdit[T]) -> None:
        kind, owner = edit.kind, _owner(edit.case)
        gone = {kind.key(item) for item in (*edit.removed, *edit.added)}
        for body, position in connection.execute(_WORK, (*owner, kind.name)).fetchall():
            if kind.key(self._item(kind, body)) in gone:
                connection.execute("DELETE FROM work WHERE position = ?", (position,))
        rows = [(*owner, kind.name, json.dumps(kind.to_json(item))) for item in edit.applied_to(())]
        connection.executemany("INSERT INTO work VALUES (NULL, ?, ?, ?, ?)", rows)

    def _records(self, owner: tuple[str, str]) -> list[Record]:
        query = f"SELECT line FROM reviews WHERE {_OWNED} ORDER BY clock, checksum"
        return [self._parsed(parse_record, line) for (line,) in self._database.rows(query, *owner)]

    def _item(self, kind: WorkKind[T], body: str) -> T:
        return self._parsed(lambda text: kind.from_json(json.loads(text)), body)

    def _parsed(self, parse: Callable[[str], T], stored: str) -> T:
        try:
            return parse(stored)
        except RecordError as error:
            raise self._database.damaged(f"an entry: {error}") from error
        except (ValueError, LookupError, TypeError) as error:
            raise self._database.damaged("an entry cannot be read") from error


def open_case(store: Store, location: Location | Case) -> Case:
    """Load a case with the reviewer's own repair. Blocks, and may raise LoadError."""
    case = location if isinstance(location, Case) else load(location)
    try:
        versions = store.items(REPAIRS, case)
        case = with_exclusions(store, case)
    except StoreError:
        # The case is still worth seeing, and the reviews panel says what is wrong.
        versions = store.queued(REPAIRS, case)
    return with_repair(case, versions[-1]) if versions else case


def with_exclusions(store: Store, case: Case) -> Case:
    """`case` with the inputs that were marked as outside its contract, if the store can be read."""
    with suppress(StoreError):
        return replace(case, requirements=case.requirements.excluding(store.outside_contract(case)))
    return case


def _owner(case: Case) -> tuple[str, str]:
    """Bare programs have no id but their folder's name, so after a renaming they are known by content."""
    folder = case.location.path if case.location else None
    bare = folder and os.path.isdir(folder) and not os.path.exists(folder / SETTINGS_FILE)
    return _key(case.id), fingerprint_of(content_of(case)) if bare else ""


def _key(case_id: str) -> str:
    """An id may hold what SQLite's text cannot, such as half a surrogate pair."""
    return json.dumps(case_id)[1:-1]


def _id_of(key: str) -> str:
    return str(json.loads(f'"{key}"'))


def _entry_fields(connection: sqlite3.Connection, case: Case, reviewer: str, note: str) -> dict[str, Any]:
    """Those of `HistoryEntry`, for one that is made now."""
    now = datetime.now(UTC)
    query = f"SELECT coalesce(max(clock), 0) FROM reviews WHERE {_OWNED}"
    (last_clock,) = connection.execute(query, _owner(case)).fetchone()
    return {
        "case": case.id,
        "title": case.title,
        "fingerprint": fingerprint_of(content_of(case)),
        "reviewer": " ".join(reviewer.split()),
        "note": note,
        "time": now.strftime("%Y-%m-%dT%H:%M:%SZ"),
        "clock": max(int(now.timestamp() * 1000), last_clock + 1),
    }


def _insert(connection: sqlite3.Connection, record: Record) -> int:
    entry = record.entry
    row = (record.checksum, _key(entry.case), entry.fingerprint, entry.clock, record.line)
    return connection.execute("INSERT OR IGNORE INTO reviews VALUES (?, ?, ?, ?, ?)", row).rowcount
