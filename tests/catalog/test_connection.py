import sqlite3
from contextlib import closing

import pytest

from fmgui.catalog.connection import FORMAT, CatalogReset
from fmgui.catalog.database import Catalog
from fmgui.catalog.library import Library
from tests.catalog.helpers import ids, numbered, read, write_lines


def foreign(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


def notice_of_reset(library, path):
    with pytest.raises(CatalogReset) as reset:
        read(library, path)
    read(library, path)
    return str(reset.value)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"not a database" * 500),
        lambda path: path.write_bytes(path.read_bytes()[:6000]),
        lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff")),
        foreign,
    ],
    ids=["overwritten", "cut short", "scrambled", "another version"],
)
def test_a_damaged_catalog_is_rebuilt_and_the_reviews_are_left_alone(library, later, home, tmp_path, damage):
    path = write_lines(tmp_path / "all.jsonl", numbered(3))
    read(library, path)
    library.catalog.close()
    (home / "reviews.sqlite3").write_bytes(b"precious")
    damage(home / f"catalog-{FORMAT}.sqlite")

    notice = notice_of_reset(later, path)
    assert "built anew" in notice
    assert (home / "reviews.sqlite3").read_bytes() == b"precious"
    snapshot, report = read(library, path)
    assert (ids(library, snapshot, "T-2"), report.read) == (["T-2"], 0)


@pytest.mark.parametrize("obstacle", ["home is a file", "catalog is a folder"])
def test_where_nothing_can_be_stored_the_index_is_kept_in_memory(store, tmp_path, obstacle):
    path = write_lines(tmp_path / "all.jsonl", numbered(3))
    if obstacle == "home is a file":
        (tmp_path / "home").touch()
    else:
        (tmp_path / "home" / f"catalog-{FORMAT}.sqlite").mkdir(parents=True)
    with closing(Catalog(tmp_path / "home")) as catalog:
        library = Library(catalog, store)
        notice = notice_of_reset(library, path)
        assert "will not be kept" in notice
        assert ids(library, read(library, path)[0], "T-3") == ["T-3"]


@pytest.mark.parametrize("pragma", ["query_only = ON", "max_page_count = 1"], ids=["read-only", "full"])
def test_a_catalog_that_takes_no_more_is_left_as_it_is(library, later, tmp_path, pragma):
    first = write_lines(tmp_path / "first.jsonl", numbered(2))
    read(library, first)
    with library.catalog._connection.transaction() as db:
        db.execute(f"PRAGMA {pragma}")
    more = write_lines(tmp_path / "more.jsonl", numbered(200))
    notice = notice_of_reset(library, more)
    assert "will not be kept" in notice
    assert len(read(library, more)[0]) == 200
    assert read(later, first)[1].read == 0


def test_a_bug_in_a_query_is_raised_and_costs_no_catalog(library, later, tmp_path):
    path = write_lines(tmp_path / "all.jsonl", numbered(2))
    read(library, path)
    with pytest.raises(sqlite3.OperationalError), library.catalog._connection.transaction() as db:
        db.execute("SELECT no_such_column FROM files")
    assert read(later, path)[1].read == 0


def test_there_is_no_write_ahead_log_since_the_home_folder_may_be_on_a_network(library, home, tmp_path):
    read(library, write_lines(tmp_path / "all.jsonl", numbered(2)))
    with closing(sqlite3.connect(home / f"catalog-{FORMAT}.sqlite")) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("delete",)
