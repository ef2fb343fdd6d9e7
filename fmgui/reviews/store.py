"""The review store: `Store.sign` writes a sign-off, and the rest keeps work in progress."""

import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from fmgui.casefiles import load, to_record, with_repair
from fmgui.casefiles.reviewed.content import content_of
from fmgui.casefiles.reviewed.identity import version_key, version_of
from fmgui.casefiles.reviewed.records import Record, entry_from, fixture_text, parse_record, record_of
from fmgui.folders import home
from fmgui.model.case import Case, Location
from fmgui.model.evidence import Evidence
from fmgui.model.fixture import Call, Fixture
from fmgui.model.notes import Note
from fmgui.model.review import Discussion, Dismissal, HistoryEntry, Reply, Review, Standing, Vote
from fmgui.reviews.database import Database, StoreError
from fmgui.reviews.dismissals import Findings
from fmgui.reviews.ownership import OWNED, columns, from_column, owned_by, remember
from fmgui.reviews.sign_off import SignOff, dismissal_problem, name_problem, work_in_use
from fmgui.reviews.standing import standing_of
from fmgui.reviews.work import DRAFTS, OUTSIDE, PROPOSED, REPAIRS, WorkEdit, WorkKind

__all__ = ["Store", "StoreError", "open_case", "with_exclusions"]

T = TypeVar("T")
log = logging.getLogger(__name__)

_WORK = f"SELECT body, position FROM work WHERE {OWNED} AND kind = ? ORDER BY position"


class Store:
    """Every case's history and work in progress. Safe to share between threads and processes.

    Every method but `queue` and `queued` may block, and may raise StoreError. `ownership` says which rows
    are a case's.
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
                repairs = [sign_off.repair, self.repair(case) or ""]
                fixtures = [*sign_off.proposed, *self.proposed(case)]
                review = Review(
                    **self._begin_entry(connection, case, sign_off.reviewer, sign_off.note),
                    verdict=sign_off.verdict,
                    used=work_in_use(self.standing(case), sign_off.reviewer, case, repairs, fixtures),
                    notes=sign_off.shared_notes(),
                    evidence=sign_off.shared_evidence(evidence),
                    content=content_of(case),
                    proposed=tuple(fixture_text(replace(added, variants=())) for added in sign_off.proposed),
                    repair=sign_off.repair,
                    record=json.dumps(to_record(case)),
                    fixtures=tuple(map(fixture_text, case.fixtures)),
                    requires=case.requirements.sources,
                )
                _insert(connection, record_of(review))
                self._apply(connection, WorkEdit(case, DRAFTS, removed=[Note(review.note), *sign_off.notes]))
                reviews.append(review)
        log.info("signed %s: %s", [review.case for review in reviews], sign_off.verdict)
        return reviews

    def dismiss(
        self, case: Case, target: Findings | Vote, reviewer: str, reason: str, undo: bool = False
    ) -> Dismissal:
        """Dismiss these findings, or set this verdict aside. Raises ValueError with no name or reason."""
        if problem := dismissal_problem(reviewer, reason):
            raise ValueError(problem)
        with self._writing() as connection:
            fields = self._begin_entry(connection, case, reviewer, reason)
            entry = Dismissal(**fields, undo=undo, content=content_of(case))
            if isinstance(target, Vote):
                entry = replace(entry, verdict_of=target.reviewer, verdict_clock=target.clock)
            else:
                entry = replace(entry, finding=target.code, keys=target.keys)
            _insert(connection, record_of(entry))
        log.info("%r: %s", case.id, entry.caption)
        return entry

    def reply(self, case: Case, to: Discussion, reviewer: str, text: str, *, done: bool) -> Reply:
        """Answer a note, and leave it done or open. Raises ValueError with no name."""
        if problem := name_problem(reviewer):
            raise ValueError(problem)
        review = to.review
        with self._writing() as connection:
            fields = self._begin_entry(connection, case, reviewer, text)
            fields |= {"case": review.case, "fingerprint": review.fingerprint}
            entry = Reply(
                **fields, note_of=review.reviewer, note_clock=review.clock, note_index=to.index, done=done
            )
            _insert(connection, record_of(entry))
        return entry

    def merge(self, records: Iterable[Record]) -> int:
        """Add all of `records` or, on any error, none. Returns how many were new."""
        with self._writing() as connection:
            return sum(_insert(connection, record) for record in records)

    def records(self, case: Case) -> list[Record]:
        """Its history, oldest first, with what the review export that it came from has of it."""
        query = f"SELECT line FROM reviews WHERE {OWNED}"
        lines = {line for (line,) in self._database.rows(query, owned_by(self._database, case))}
        return self._parsed_records(lines.union(case.history))

    def all_records(self) -> list[Record]:
        return self._parsed_records(line for (line,) in self._database.rows("SELECT line FROM reviews"))

    def briefs(self) -> dict[str, list[HistoryEntry]]:
        """The entries under each id, oldest first, without the parts that are slow to read."""
        brief = "json_remove(line, '$.evidence', '$.content', '$.record')"
        entries: dict[str, list[HistoryEntry]] = {}
        for (line,) in self._database.rows(f"SELECT {brief} FROM reviews ORDER BY clock, checksum"):
            entry = self._database.parsed(lambda text: entry_from(json.loads(text), Vote), line)
            entries.setdefault(entry.case, []).append(entry)
        return entries

    def standing(self, case: Case) -> Standing:
        return standing_of([record.entry for record in self.records(case)], content_of(case))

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
            rows = self._database.rows(_WORK, owned_by(self._database, case), kind.name)
            return self.queued(kind, case, [self._item(kind, body) for body, _ in rows])

    def queued(self, kind: WorkKind[T], case: Case, stored: Sequence[T] = ()) -> list[T]:
        """What the queued edits make of `stored`."""
        for edit in self._queue.copy():
            if edit.kind is kind and edit.case.key == case.key:
                stored = edit.applied_to(stored)
        return list(stored)

    def drafts(self, case: Case) -> list[Note]:
        return self.items(DRAFTS, case)

    def repair(self, case: Case) -> str | None:
        """The local repair that was saved last."""
        return next(reversed(self.items(REPAIRS, case)), None)

    def proposed(self, case: Case) -> list[Fixture]:
        return self.items(PROPOSED, case)

    def worked_on(self) -> set[str]:
        """The ids under which there is a local repair, an added fixture or a marked input."""
        rows = self._database.rows(
            "SELECT case_id FROM work WHERE kind IN (?, ?, ?)", REPAIRS.name, OUTSIDE.name, PROPOSED.name
        )
        return {self._database.parsed(from_column, case_id) for (case_id,) in rows}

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

    def _begin_entry(
        self, connection: sqlite3.Connection, case: Case, reviewer: str, note: str
    ) -> dict[str, Any]:
        """The fields of `HistoryEntry`, for one that is made now.

        What it answers must be in the store too, so the history that came with the case is taken in.
        """
        history, version, now = self.records(case), version_of(case), datetime.now(UTC)
        for record in history:
            _insert(connection, record)
        remember(connection, version)
        return {
            "case": case.id,
            "uid": case.uid,
            "title": case.title,
            "fingerprint": version.fingerprint,
            "reviewer": " ".join(reviewer.split()),
            "note": note,
            "time": now.strftime("%Y-%m-%dT%H:%M:%SZ"),
            "clock": max([int(now.timestamp() * 1000), *(record.entry.clock + 1 for record in history)]),
        }

    def _apply(self, connection: sqlite3.Connection, edit: WorkEdit[T]) -> None:
        kind, version, owned = edit.kind, version_of(edit.case), owned_by(self._database, edit.case)
        gone = {kind.key(item) for item in (*edit.removed, *edit.added)}
        for body, position in connection.execute(_WORK, (owned, kind.name)).fetchall():
            if kind.key(self._item(kind, body)) in gone:
                connection.execute("DELETE FROM work WHERE position = ?", (position,))
        remember(connection, version)
        owner = columns(version.key)
        connection.executemany(
            "INSERT INTO work (case_id, uid, fingerprint, kind, body) VALUES (?, ?, ?, ?, ?)",
            [(*owner, kind.name, json.dumps(kind.to_json(item))) for item in edit.applied_to(())],
        )

    def _parsed_records(self, lines: Iterable[str]) -> list[Record]:
        records = (self._database.parsed(parse_record, line) for line in lines)
        return sorted(records, key=lambda record: record.order)

    def _item(self, kind: WorkKind[T], body: str) -> T:
        return self._database.parsed(lambda text: kind.from_json(json.loads(text)), body)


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
    """`case` with what the reviewer said of inputs: that they are outside the contract, or what they give."""
    with suppress(StoreError):
        requirements = case.requirements.excluding(store.outside_contract(case))
        return replace(case, requirements=requirements, added_fixtures=tuple(store.items(PROPOSED, case)))
    return case


def _insert(connection: sqlite3.Connection, record: Record) -> int:
    statement = "INSERT OR IGNORE INTO reviews (case_id, uid, fingerprint, clock, checksum, line)"
    row = (*columns(version_key(record.entry)), *record.order, record.line)
    return connection.execute(f"{statement} VALUES (?, ?, ?, ?, ?, ?)", row).rowcount
