"""The catalog's SQLite file. Nothing in it is precious, so it is replaced when it fails."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fmgui.sqlite_errors import Trouble, trouble_of

# In the file's name too, so that two releases never rebuild each other's catalog.
FORMAT = 5

_SCHEMA = (
    """CREATE TABLE files (path BLOB PRIMARY KEY, stamp INTEGER NOT NULL, cases INTEGER NOT NULL,
        problems TEXT NOT NULL) WITHOUT ROWID""",
    # Numbers are never used twice, since another window may still hold an old one.
    """CREATE TABLE contents (number INTEGER PRIMARY KEY AUTOINCREMENT, signature TEXT NOT NULL UNIQUE,
        sort_key TEXT, key TEXT, id TEXT, title TEXT, category TEXT, family TEXT, evaluation_group TEXT,
        withheld INTEGER)""",
    """CREATE TABLE locations (number INTEGER NOT NULL, file BLOB, position INTEGER, stamp INTEGER,
        path BLOB, member BLOB, item INTEGER, offset INTEGER, PRIMARY KEY (file, position)) WITHOUT ROWID""",
    "CREATE INDEX locations_by_number ON locations (number)",
    """CREATE VIRTUAL TABLE words USING fts5 (id, title, contract, root_cause, columnsize = 0, prefix = 1,
        tokenize = 'unicode61 remove_diacritics 2')""",
    "INSERT INTO words (words, rank) VALUES ('automerge', 16)",
    """CREATE TABLE results (key TEXT PRIMARY KEY, holds INTEGER, reason TEXT, run_with TEXT, basis TEXT,
        stamp INTEGER, additions TEXT, audited_with TEXT, findings TEXT, finding_keys TEXT,
        variants INTEGER) WITHOUT ROWID""",
    "CREATE TABLE audits (key TEXT PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE TABLE identities (key TEXT PRIMARY KEY, uid TEXT, fingerprint TEXT, id_inferred) WITHOUT ROWID",
    f"PRAGMA user_version = {FORMAT}",
)
_LOCK_WAIT_SECONDS = 15

_log = logging.getLogger(__name__)


class CatalogReset(Exception):
    """The catalog failed and an empty one took its place: index again. The message is for the user."""


class CatalogConnection:
    """Opens on first use, and serves one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / f"catalog-{FORMAT}.sqlite"
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._rebuilt = False
        self._in_memory = False

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Raises CatalogReset once a damaged file is deleted, or an unusable one is given up for memory."""
        with self._lock:
            opening = self._db is None
            try:
                with self._db or self._open() as db:
                    opening = False
                    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield db
            except (sqlite3.DatabaseError, OSError) as error:
                # Any query may fail on a file whose tables are not ours.
                trouble = trouble_of(error) or (Trouble.DAMAGED if opening else None)
                if self._in_memory or not trouble:
                    raise
                message = self._replace(error, damaged=trouble is Trouble.DAMAGED)
                _log.warning(message)
                raise CatalogReset(message) from error

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def _open(self) -> sqlite3.Connection:
        if not self._in_memory:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        name = ":memory:" if self._in_memory else self.path
        db = sqlite3.connect(name, _LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        self._db = db
        # Not WAL, which does not work where the home folder is on a network.
        db.execute("PRAGMA journal_mode = TRUNCATE")
        db.execute("PRAGMA synchronous = OFF")  # at worst a power cut costs a rebuild
        db.execute("PRAGMA cache_size = -32768")
        db.execute("CREATE TEMP TABLE ranges (low BLOB, high BLOB)")
        if _version(db) != FORMAT:
            with db:
                db.execute("BEGIN IMMEDIATE")
                if _version(db) != FORMAT:  # or another window has just done it
                    for statement in _SCHEMA:
                        db.execute(statement)
        return db

    def _replace(self, error: Exception, *, damaged: bool) -> str:
        self.close()
        if damaged and not self._rebuilt:
            self._rebuilt = True
            with suppress(OSError):
                for suffix in ("-journal", ""):
                    Path(f"{self.path}{suffix}").unlink(missing_ok=True)
                return f"The catalog was damaged ({error}), so it is built anew. Reviews are not affected."
        self._in_memory = True
        return f"The catalog {self.path} cannot be used ({error}), so this index will not be kept."


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])
