"""The SQLite file behind the store: its schema, its transactions, and what can go wrong with it."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from fmgui.casefiles.reviewed.records import RecordError
from fmgui.files import FileError
from fmgui.sqlite_errors import Trouble, trouble_of

T = TypeVar("T")
log = logging.getLogger(__name__)

_APPLICATION_ID = int.from_bytes(b"fmgr")
_BUSY_SECONDS = 20
_VERSION_1_TABLES = ("drafts", "repairs", "proposed")
_VERSION_1_WORK = " UNION ALL ".join(
    f"SELECT rowid AS position, case_id, fingerprint, '{table}' AS kind, body FROM {table}"
    for table in _VERSION_1_TABLES
)
# The statements that lead to each version from the one before. A new store goes through them all.
_MIGRATIONS = (
    (
        "CREATE TABLE reviews (checksum TEXT PRIMARY KEY, case_id TEXT NOT NULL, fingerprint TEXT NOT NULL,"
        " clock INTEGER NOT NULL, line TEXT NOT NULL)",
        "CREATE INDEX reviews_by_case ON reviews (case_id, clock, checksum)",
        "CREATE INDEX reviews_by_fingerprint ON reviews (fingerprint)",
        *(
            f"CREATE TRIGGER reviews_no_{verb.lower()} BEFORE {verb} ON reviews"
            " BEGIN SELECT RAISE(ABORT, 'reviews are append-only'); END"
            for verb in ("UPDATE", "DELETE")
        ),
        *(f"CREATE TABLE {table} (case_id, fingerprint, slot, body)" for table in _VERSION_1_TABLES),
        f"PRAGMA application_id = {_APPLICATION_ID}",
    ),
    (
        "CREATE TABLE work (position INTEGER PRIMARY KEY, case_id TEXT NOT NULL, fingerprint TEXT NOT NULL,"
        " kind TEXT NOT NULL, body TEXT NOT NULL)",
        "CREATE INDEX work_by_case ON work (case_id)",
        "CREATE INDEX work_by_fingerprint ON work (fingerprint)",
        f"INSERT INTO work SELECT NULL, case_id, fingerprint, kind, body FROM ({_VERSION_1_WORK})"
        " ORDER BY position",
        *(f"DROP TABLE {table}" for table in _VERSION_1_TABLES),
    ),
    (
        *(f"ALTER TABLE {table} ADD COLUMN uid TEXT NOT NULL DEFAULT ''" for table in ("reviews", "work")),
        "CREATE TABLE versions (case_id TEXT NOT NULL, uid TEXT NOT NULL, fingerprint TEXT NOT NULL,"
        " folder BLOB NOT NULL, content TEXT NOT NULL, PRIMARY KEY (case_id, uid, fingerprint))",
    ),
)
SCHEMA_VERSION = len(_MIGRATIONS)
# Put before a query, these show an older store as if it had been migrated.
_OLD_TABLES = (
    "WITH reviews AS (SELECT *, '' AS uid FROM main.reviews), work AS (SELECT *, '' AS uid FROM {work}),"
    " versions (case_id, uid, fingerprint, folder, content) AS (SELECT '', '', '', '', '' WHERE 0)"
)
_AS_MIGRATED = {1: _OLD_TABLES.format(work=f"({_VERSION_1_WORK})"), 2: _OLD_TABLES.format(work="main.work")}

_DAMAGED = "is damaged ({}). It was left as it is: restore a copy, or move it aside to start a new one"
_CAUSES = {
    Trouble.DAMAGED: _DAMAGED,
    Trouble.FULL: "cannot grow, because the disk is full ({}). Free some space and try again",
    Trouble.DISK_ERROR: "met a disk error ({}). The disk may be full: free some space and try again",
    Trouble.BUSY: "is being held by another program ({}). Try again",
    Trouble.READ_ONLY: "cannot be written ({}). Make it and its folder writable, or set FMGUI_HOME elsewhere",
    Trouble.UNREACHABLE: "cannot be reached ({}). Set FMGUI_HOME to a folder that is writable and has space",
}


class StoreError(FileError):
    """The store cannot be used. The message names the file and the cause, and is for the user."""


class Database:
    """One connection, opened when first needed and shared by all threads, one at a time.

    It keeps SQLite's rollback journal rather than WAL: the store stays one file that can be copied,
    read in a read-only folder, and kept in a home folder on the network.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None

    def rows(self, query: str, *values: str) -> list[Any]:
        """Reading never creates the store, and never migrates it. It may be part of a write."""
        with self._guard():
            if self._connection and self._connection.in_transaction:
                return self._connection.execute(query, values).fetchall()
            if self._inode_on_disk() is None:
                return []
            with self._transaction("BEGIN") as connection:
                if not (version := self._version(connection)):
                    return []
                return connection.execute(f"{_AS_MIGRATED.get(version, '')} {query}", values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on the disk by the time the block is left."""
        with self._guard():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self._transaction("BEGIN IMMEDIATE") as connection:
                if (version := self._version(connection)) < SCHEMA_VERSION:
                    self._migrate(connection, version)
                yield connection

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def damaged(self, cause: object) -> StoreError:
        return self._error(_DAMAGED.format(cause))

    def parsed(self, parse: Callable[[str], T], stored: str) -> T:
        """Text that cannot be parsed is damage."""
        try:
            return parse(stored)
        except RecordError as error:
            raise self.damaged(f"an entry: {error}") from error
        except (ValueError, LookupError, TypeError) as error:
            raise self.damaged("an entry cannot be read") from error

    def _error(self, cause: str) -> StoreError:
        log.warning("the review store %s %s", self.path, cause)
        return StoreError(f"The review store {self.path} {cause}.")

    @contextmanager
    def _guard(self) -> Iterator[None]:
        with self.lock:
            try:
                try:
                    yield
                except BaseException:
                    # This rolls back, and the next call starts afresh in case the user has mended things.
                    self.close()
                    raise
            except (sqlite3.Error, OSError) as error:
                # A query that does not fit means that the tables were altered from outside.
                cause = _CAUSES[trouble_of(error) or Trouble.DAMAGED]
                raise self._error(cause.format(getattr(error, "strerror", error))) from error
            except UnicodeDecodeError as error:
                raise self.damaged("its schema is not text") from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        if self._inode != self._inode_on_disk():
            self.close()
        connection = self._connection or self._open()
        connection.execute(begin)
        yield connection
        connection.execute("COMMIT")

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._connection, self._inode = connection, self._inode_on_disk()
        connection.execute("PRAGMA synchronous = EXTRA")
        # On macOS a plain fsync leaves the data in the drive's cache.
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute("BEGIN")
        self._version(connection)
        # Writing into a damaged file can destroy what could still be rescued from it.
        (result,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if result != "ok":
            raise self.damaged(result.splitlines()[-1])
        connection.execute("COMMIT")
        return connection

    def _migrate(self, connection: sqlite3.Connection, version: int) -> None:
        if version:
            backup = self.path.with_suffix(f".version-{version}.sqlite3")
            log.info("migrating the review store from version %d, with a backup in %s", version, backup)
            with closing(sqlite3.connect(self.path)) as source, closing(sqlite3.connect(backup)) as copy:
                source.backup(copy)
        for statements in _MIGRATIONS[version:]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")

    def _inode_on_disk(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except FileNotFoundError:
            return None

    def _version(self, connection: sqlite3.Connection) -> int:
        """0 for an empty file. Asked each time, since a newer fmgui may take the store over."""
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise self._error(
                f"is from a newer fmgui (schema {version}, and this one reads {SCHEMA_VERSION}). "
                "It was left as it is: upgrade fmgui"
            )
        if application == _APPLICATION_ID and version > 0:
            return int(version)
        if application or version or connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise self.damaged("it is not an fmgui store")
        return 0
