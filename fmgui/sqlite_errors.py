"""Tells the SQLite errors that come from outside fmgui from those that are bugs in a query."""

import sqlite3
from enum import Enum


class Trouble(Enum):
    """What is wrong with a database's file or its surroundings."""

    DAMAGED = "damaged"
    FULL = "full"
    DISK_ERROR = "disk error"
    BUSY = "busy"
    READ_ONLY = "read-only"
    UNREACHABLE = "unreachable"


_BY_CODE = {
    sqlite3.SQLITE_CORRUPT: Trouble.DAMAGED,
    sqlite3.SQLITE_NOTADB: Trouble.DAMAGED,
    sqlite3.SQLITE_FULL: Trouble.FULL,
    sqlite3.SQLITE_IOERR: Trouble.DISK_ERROR,
    sqlite3.SQLITE_BUSY: Trouble.BUSY,
    sqlite3.SQLITE_PERM: Trouble.READ_ONLY,
    sqlite3.SQLITE_READONLY: Trouble.READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: Trouble.UNREACHABLE,
}


def trouble_of(error: sqlite3.Error | OSError) -> Trouble | None:
    """None where the query does not fit the database: a bug, unless the tables themselves were altered."""
    if isinstance(error, OSError):
        return Trouble.UNREACHABLE
    return _BY_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
