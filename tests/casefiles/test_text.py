import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fmgui.casefiles import LoadError, decode, discover, read_code, read_text
from fmgui.log import notices_shown
from tests.casefiles.pages import saved
from tests.support import make_record


@settings(max_examples=60)
@given(
    st.text().filter(lambda text: text[:1] not in ("\ufeff", "\0")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_unicode_is_read_rightly_however_little_it_looks_like_prose(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ['x="ÀÉÎõü"', "# “q” – x\n", "é", "charset=utf-8 ±"])
def test_windows_1252_is_read_rightly(text):
    assert decode(text.encode("cp1252")) == text


def test_bytes_in_no_known_encoding_are_refused_by_name(tmp_path):
    with pytest.raises(LoadError, match=r"case\.txt: this is not text in"):
        read_text(saved(tmp_path, b"a\x81\x8d"))


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("import re\n# encoding: run-length\n", "utf-8"),
        ("import re\n# transcoding: latin-1 is not wanted\n", "utf-8"),
        ("\n\n# coding: latin-1\n", "utf-8"),
        ("#!/usr/bin/python\n# coding: koi8-r\n", "koi8-r"),
        ("# Ж -*- coding: cp1251 -*-\n", "cp1251"),
    ],
)
def test_a_coding_comment_counts_where_python_counts_it(tmp_path, head, encoding):
    code, notices = f"{head}name = 'Ж'\n", []
    with notices_shown(notices.append):
        assert (read_code(saved(tmp_path, code.encode(encoding))), notices) == (code, [])


def test_an_unknown_declared_encoding_is_refused_by_name(tmp_path):
    with pytest.raises(LoadError, match="unknown encoding: klingon"):
        read_code(saved(tmp_path, b"# coding: klingon\n"))


def test_a_legacy_encoding_that_was_not_declared_is_named(tmp_path):
    notices = []
    with notices_shown(notices.append):
        read_code(path := saved(tmp_path, "a = 'café'\n".encode() + b"b = 'na\xefve'\n"))
    assert [notice.partition(". ")[0] for notice in notices] == [
        f"{path} is not UTF-8, so it was read as Windows-1252"
    ]


def test_a_case_folder_names_its_legacy_files_and_unused_keys(tmp_path):
    (tmp_path / "broken.py").write_bytes(b"def solve(x):\n    return x  # na\xefve\n")
    (tmp_path / "fixed.py").write_bytes(b"# coding: latin-1\ndef solve(x):\n    return x  # na\xefve\n")
    (tmp_path / "fixtures.jsonl").write_bytes(b'# encoding: RLE\n{"input": "\xe9", "expected": 1, "why": 2}')
    (case,) = discover([tmp_path])
    assert [notice.split(",")[0] for notice in case.notices] == [
        "broken.py is not UTF-8",
        "fixtures.jsonl is not UTF-8",
        "fixtures.jsonl has the key 'why'",
    ]


@pytest.mark.parametrize("copies", [1, 3])
def test_records_in_a_legacy_encoding_are_named_once(tmp_path, copies):
    records = (make_record(id=f"T-{number}", title="naïve") for number in range(copies))
    lines = "\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    (tmp_path / "cases.json").write_text(lines, "cp1252")
    (tmp_path / "other.json").write_text('{"no case": "naïve"}', "cp1252")
    notices = []
    with notices_shown(notices.append):
        assert [case.title for case in discover([tmp_path])] == ["naïve"] * copies
    assert len(notices) == 1 and "cases.json is not UTF-8" in notices[0]
