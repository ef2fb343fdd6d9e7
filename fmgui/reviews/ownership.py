"""Which rows of the store are a case's. Each row names a version: an id, a uid and a fingerprint."""

import json
import os
import sqlite3
from functools import partial

from fmgui.casefiles.reviewed.content import Content
from fmgui.casefiles.reviewed.identity import Version, VersionKey, version_of, versions_of
from fmgui.model.case import Case
from fmgui.reviews.database import Database

# A condition on `reviews` or `work`, whose value comes from `owned_by`.
OWNED = (
    "(case_id, uid, fingerprint) IN (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'),"
    " json_extract(value, '$[2]') FROM json_each(?))"
)
_VERSIONS = (
    "SELECT case_id, uid, fingerprint, max(folder) FROM ("
    "SELECT case_id, uid, fingerprint, folder FROM versions"
    " UNION ALL SELECT case_id, uid, fingerprint, x'' FROM reviews"
    " UNION ALL SELECT case_id, uid, fingerprint, x'' FROM work"
    ") WHERE {condition} GROUP BY case_id, uid, fingerprint"
)
# The fingerprint is a hash of the content, so any row that has both will do.
_CONTENT = (
    "SELECT content FROM (SELECT case_id, fingerprint, content FROM versions"
    " UNION ALL SELECT case_id, fingerprint, json_extract(line, '$.content') FROM reviews"
    ") WHERE case_id = ? AND fingerprint = ? AND content IS NOT NULL LIMIT 1"
)
_OLDER_SIGN_OFF = (
    "SELECT 1 FROM reviews WHERE case_id = ? AND fingerprint = ? AND json_extract(line, '$.version') = 1"
)


def owned_by(database: Database, case: Case) -> str:
    """The stored versions of `case`, as the value for OWNED."""
    own = version_of(case)
    case_id, uid, _ = columns(own.key)
    condition, value = ("uid = ?", uid) if case.id_inferred else ("case_id = ?", case_id)
    stored = [_version(database, *row) for row in database.rows(_VERSIONS.format(condition=condition), value)]
    # Contents are read under the one lock that Python 3.11 has for a cached_property, so ours comes first.
    with database.lock:
        return json.dumps([columns(version.key) for version in versions_of(own, stored)])


def remember(connection: sqlite3.Connection, version: Version) -> None:
    """Keep what will tell this version from another case's once the case is edited. It is never exported."""
    row = (*columns(version.key), os.fsencode(version.folder), json.dumps(version.content))
    connection.execute("REPLACE INTO versions VALUES (?, ?, ?, ?, ?)", row)


def columns(key: VersionKey) -> tuple[str, ...]:
    """Escaped, since an id may hold what SQLite's text cannot, such as half a surrogate pair."""
    return tuple(json.dumps(text)[1:-1] for text in key)


def from_column(stored: str) -> str:
    return str(json.loads(f'"{stored}"'))


def _version(database: Database, case_id: str, uid: str, fingerprint: str, folder: bytes) -> Version:
    names = [database.parsed(from_column, text) for text in (case_id, uid)]
    read_content = partial(_content, database, case_id, fingerprint)
    return Version(
        names[0],
        names[1],
        fingerprint,
        read_content,
        os.fsdecode(folder),
        lambda: bool(database.rows(_OLDER_SIGN_OFF, case_id, fingerprint)),
    )


def _content(database: Database, case_id: str, fingerprint: str) -> Content:
    rows = database.rows(_CONTENT, case_id, fingerprint)
    return dict(database.parsed(json.loads, rows[0][0])) if rows else {}
