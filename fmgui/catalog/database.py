"""The catalog's queries: files as last read, the cases in them, their words, their results and audits."""

import json
import os
import re
import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fmgui.casefiles import LoadError
from fmgui.casefiles.text import storable
from fmgui.catalog.connection import CatalogConnection
from fmgui.catalog.entry import Entry, Identity, StoredResult, encode_name
from fmgui.catalog.scan import ScanBatch, ScannedContent, ScannedFile
from fmgui.folders import home

_WORD = re.compile(r"[^\W_]")
# Chinese, Japanese and Thai put no spaces between words, so the index cannot find one inside a phrase.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u2e80-\u9fff]")
_MOST_WORDS = 200  # SQLite limits the depth of an expression
_FILES_IN_RANGES = "ranges CROSS JOIN files ON path BETWEEN low AND high"


class Catalog:
    """The index on disk. It is thread-safe, and any method may raise CatalogReset.

    Each write is idempotent, so two windows may index the same files at once.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._connection = CatalogConnection(folder or home())

    def close(self) -> None:
        self._connection.close()

    def entries(self, roots: Sequence[Path]) -> list[Entry]:
        """The cases under `roots`, in order of id."""
        query = f"""SELECT {", ".join(Entry._fields)} FROM ranges
            CROSS JOIN locations ON file BETWEEN low AND high CROSS JOIN contents USING (number)
            ORDER BY sort_key, file, position"""
        return list(map(Entry._make, self._under(roots, query)))

    def stamps(self, roots: Sequence[Path]) -> dict[bytes, int]:
        """The stamp of each file under `roots` when it was last read, or 0 where it must be read again."""
        # A file with no case is an error if it is named, and may be none inside a folder.
        trusted = "cases OR (problems = '[]' AND path != low)"
        return dict(self._under(roots, f"SELECT path, iif({trusted}, stamp, 0) FROM {_FILES_IN_RANGES}"))

    def problems(self, roots: Sequence[Path]) -> dict[bytes, list[LoadError]]:
        """What could not be read, for each file under `roots` that has any such thing."""
        query = f"SELECT path, problems FROM {_FILES_IN_RANGES} WHERE problems != '[]' ORDER BY path"
        rows = self._under(roots, query)
        return {file: [LoadError(*problem) for problem in json.loads(found)] for file, found in rows}

    def add(self, batch: ScanBatch) -> list[Entry]:
        """Returns the entries of the batch's cases, in its order."""
        # A file gets its stamp only once it is read to its end, so a cancelled one is read again.
        files = {where.file: ScannedFile(0, 0, []) for _, where in batch.cases} | batch.finished
        ends = [(name, file.end, file.stamp) for name, file in batch.finished.items()]
        with self._connection.transaction(write=True) as db:
            numbers = _store_contents(db, [content for content, _ in batch.cases])
            db.executemany(
                "REPLACE INTO locations VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [(numbers[content.signature], *where) for content, where in batch.cases],
            )
            db.executemany(
                "REPLACE INTO files VALUES (?, ?, ?, ?)",
                [(name, file.stamp, file.end, json.dumps(file.problems)) for name, file in files.items()],
            )
            db.executemany(
                "DELETE FROM locations WHERE file = ? AND (position >= ? OR stamp != ?)",
                ends + [(name, 0, 0) for name in batch.gone],
            )
            db.executemany("DELETE FROM files WHERE path = ?", [(name,) for name in batch.gone])
        return [
            Entry._make((numbers[content.signature], *content.shown, *where))
            for content, where in batch.cases
        ]

    def add_pasted(self, content: ScannedContent, stamp: int) -> Entry:
        """Make a case that has no file searchable."""
        with self._connection.transaction(write=True) as db:
            number = _store_contents(db, [content])[content.signature]
        return Entry(number, *content.shown)._replace(stamp=stamp)

    def prune(self, numbers: Sequence[int]) -> None:
        """Forget those of these contents that no file holds any more. Their results stay."""
        unused = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT number FROM locations)"
        with self._connection.transaction(write=True) as db:
            for table in ("words", "contents"):
                db.execute(f"DELETE FROM {table} WHERE rowid IN ({unused})", [json.dumps(numbers)])

    def search(self, text: str) -> set[int]:
        """The contents in which every word of `text` begins some word. There is no query syntax."""
        words = list(dict.fromkeys(storable(text).replace("\0", " ").split()))[:_MOST_WORDS]
        # Signs only part words, unless they are all there is to look for.
        words = [word for word in words if _WORD.search(word)] or words
        literals = [word for word in words if _UNSPACED.search(word) or not _WORD.search(word)]
        phrases = " ".join('"' + word.replace('"', " ") + '"*' for word in words if word not in literals)
        if literals:
            # The index's own copy of the text, which is far quicker to scan than the index.
            anywhere = "(instr(c0, ?) OR instr(c1, ?) OR instr(c2, ?) OR instr(c3, ?))"
            tests = " AND ".join([anywhere] * len(literals))
            found = self._numbers(
                f"words_content WHERE {tests}", [literal for literal in literals for _ in range(4)]
            )
            return found & self._numbers("words(?)", [phrases]) if phrases else found
        return self._numbers("words(?)", [phrases]) if phrases else self._numbers("contents", [])

    def results(self) -> dict[str, StoredResult]:
        """By content key, so that a result follows a case that moves."""
        with self._connection.transaction() as db:
            return {key: StoredResult(*result) for key, *result in db.execute("SELECT * FROM results")}

    def save_results(self, results: Mapping[str, StoredResult]) -> None:
        with self._connection.transaction(write=True) as db:
            for key, result in results.items():
                # Another window or command may have stored a failure that this one has not read.
                row = db.execute("SELECT * FROM results WHERE key = ?", [key]).fetchone()
                kept = result._replace(reason=storable(result.reason)).after(row and StoredResult(*row[1:]))
                db.execute(f"REPLACE INTO results VALUES (?{', ?' * len(kept)})", (key, *kept))

    def stored(self, key: str) -> bytes | None:
        """An audit or a candidate repair, as `fmgui.workflows.audits` stored it."""
        with self._connection.transaction() as db:
            row = db.execute("SELECT data FROM audits WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def store(self, key: str, data: bytes) -> None:
        with self._connection.transaction(write=True) as db:
            db.execute("REPLACE INTO audits VALUES (?, ?)", (key, data))

    def identities(self) -> dict[str, Identity]:
        """Of the cases that may have been reviewed, by their content keys."""
        with self._connection.transaction() as db:
            return {key: Identity(*fields) for key, *fields in db.execute("SELECT * FROM identities")}

    def save_identities(self, identities: Mapping[str, Identity]) -> None:
        if rows := [(key, *identity) for key, identity in identities.items()]:
            with self._connection.transaction(write=True) as db:
                db.executemany("REPLACE INTO identities VALUES (?, ?, ?, ?)", rows)

    def _numbers(self, source: str, values: Sequence[str]) -> set[int]:
        # One row of JSON takes the interpreter lock once; 100,000 rows would take it once each.
        with self._connection.transaction() as db:
            (found,) = db.execute(f"SELECT json_group_array(rowid) FROM {source}", values).fetchone()
        return set(json.loads(found))

    def _under(self, roots: Sequence[Path], query: str) -> list[Any]:
        """Run `query` with the table `ranges` covering the name of each root and all names under it."""
        folders = [encode_name(os.path.join(root, "")) for root in roots]
        ranges = [(folder, folder + b"\xff") for folder in folders]  # UTF-8 never holds that byte
        ranges += [(name, name) for name in map(encode_name, roots)]
        with self._connection.transaction() as db:
            db.execute("DELETE FROM ranges")
            db.executemany("INSERT INTO ranges VALUES (?, ?)", ranges)
            return db.execute(query).fetchall()


def _store_contents(db: sqlite3.Connection, contents: Sequence[ScannedContent]) -> dict[str, int]:
    """Store and index those contents that are new. Returns the number of each, by signature."""
    distinct = {content.signature: content for content in contents}
    known = "SELECT signature, number FROM contents WHERE signature IN (SELECT value FROM json_each(?))"
    numbers: dict[str, int] = dict(db.execute(known, [json.dumps(list(distinct))]))
    (last,) = db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()
    new = list(
        enumerate((content for content in distinct.values() if content.signature not in numbers), last + 1)
    )
    db.executemany(
        "INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(number, content.signature, content.sort_key, *content.shown) for number, content in new],
    )
    db.executemany(
        "INSERT INTO words (rowid, id, title, contract, root_cause) VALUES (?, ?, ?, ?, ?)",
        [(number, *content.words) for number, content in new],
    )
    return numbers | {content.signature: number for number, content in new}
