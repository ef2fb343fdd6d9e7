import bz2
import gzip
import io
import json
import lzma
import os
import pickle
import tarfile
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fmgui.casefiles import (
    LoadError,
    discover,
    from_text,
    limits,
    load,
    summaries,
    to_record,
    walk,
    watched_files,
)
from fmgui.casefiles.summary import CLASH, content_key
from fmgui.model.case import Case
from tests.casefiles.pages import PROGRAMS, markdown, only_case, only_error, outcomes, page, saved, web_page
from tests.support import BROKEN, FIXED, make_record, program


def record(id, **fields):
    return json.dumps(make_record(id=id, **fields))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            info = tarfile.TarInfo(f"./{name}")
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


LINES = "".join(record(f"L-{number}") + "\n" for number in (1, 2, 3))
MIXED = {
    "README.md": "# Downloads\n",
    "a/bare/broken.py": program(BROKEN),
    "a/lines.jsonl.gz": gzip.compress(LINES.encode(), mtime=0),
    "a/bare/fixed.py": program(FIXED),
    "b/page.html": web_page(),
    "b/photo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "b/settings.json": '{"id": 3, "title": "unrelated"}',
    "b/log.jsonl": '{"a": 1}\nnot json\n{"a": 2}\n',
    "c/broken.py": "print('a script that happens to have this name')\n",
    "c/inner.zip": zipped({"x/array.json": f"[{record('A-1')},\n{record('A-2')}]"}),
    "__MACOSX/._page.html": record("hidden"),
}
MIXED_IDS = ["bare", "L-1", "L-2", "L-3", "XY-7", "A-1", "A-2"]


def as_folder(folder):
    for name, content in MIXED.items():
        saved(folder / "all", content, name)
    return folder / "all"


@pytest.mark.parametrize(
    "pack",
    [
        as_folder,
        lambda folder: saved(folder, zipped(MIXED)),
        lambda folder: saved(folder, tarred(MIXED)),
        lambda folder: saved(folder, gzip.compress(tarred(MIXED))),
        lambda folder: saved(folder, bz2.compress(tarred(MIXED))),
        lambda folder: saved(folder, lzma.compress(tarred(MIXED), preset=0)),
    ],
    ids=["folder", "zip", "tar", "tar.gz", "tar.bz2", "tar.xz"],
)
def test_a_collection_gives_its_cases_and_each_can_be_loaded_again(tmp_path, pack):
    root = pack(tmp_path)
    assert outcomes(root) == MIXED_IDS
    cases = list(discover([root]))
    listed = [summary for path in walk(root) for summary in summaries(path, named=False)]
    assert [(one.location, one.content_key) for one in listed] == [
        (c.location, content_key(c)) for c in cases
    ]
    assert [load(summary.location) for summary in pickle.loads(pickle.dumps(listed))] == cases


@pytest.mark.parametrize("encode", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))])
@pytest.mark.parametrize("bad", [1, 2, 4])
def test_a_bad_line_is_reported_by_number_and_the_rest_load(tmp_path, encode, bad):
    lines = LINES.splitlines()
    lines.insert(bad - 1, "oops" if bad == 1 else lines[0][:300])
    path = saved(tmp_path, encode("\r\n".join(lines)))
    found = list(discover([tmp_path]))
    error = pickle.loads(pickle.dumps(found.pop(bad - 1)))
    assert error.path == f"{path}:{bad}"
    assert [load(case.location).id for case in found] == ["L-1", "L-2", "L-3"]


def test_an_array_is_read_across_chunks_and_up_to_where_it_is_cut(tmp_path):
    text = json.dumps([make_record(id=f"A-{n}", abstract="é" * 60_000) for n in range(9)], ensure_ascii=False)
    *ids, error = outcomes(saved(tmp_path, text[:-500]))
    assert ids == [f"A-{n}" for n in range(8)]
    assert error.endswith("case.txt:9: the JSON is cut short")


def test_a_damaged_case_in_a_folder_is_an_error_and_stops_nothing(tmp_path):
    saved(tmp_path, record("T-1")[:-40], "a.json")
    saved(tmp_path, gzip.compress(LINES.encode())[:-12], "b.gz")
    saved(tmp_path, zipped(MIXED)[:-30], "c.zip")
    saved(tmp_path, record("T-2"), "d.json")
    found = list(discover([tmp_path]))
    assert [Path(item.path).name for item in found if isinstance(item, LoadError)] == [
        "a.json",
        "b.gz",
        "c.zip",
    ]
    assert found[-1].id == "T-2"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("Dear reader", "not a case"),
        ('{"name": "x"}', "not a case record"),
        (b"\0\1\2\3", "binary file"),
        (zipped({"a.txt": "text"}), "no case in this archive"),
    ],
)
def test_a_named_file_that_is_no_case_is_an_error_but_skipped_in_a_folder(tmp_path, content, cause):
    assert cause in only_error(saved(tmp_path, content)).cause
    assert only_error(tmp_path).cause == "there is no case in this folder"


def test_missing_paths_pipes_and_looping_links_do_no_harm(tmp_path):
    saved(tmp_path, record("T-1"))
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "dangling").symlink_to("nowhere")
    assert outcomes(tmp_path / "gone", tmp_path) == [f"{tmp_path / 'gone'}: no such file or directory", "T-1"]


def test_one_case_seen_twice_is_one_entry_whatever_its_form(tmp_path):
    (case,) = from_text(page(), "paste")
    for name, content in {"a": markdown(), "b": page(), "c": json.dumps(to_record(case))}.items():
        saved(tmp_path, content, name)
    assert outcomes(tmp_path, tmp_path / "b") == ["XY-7"]


@pytest.mark.parametrize("pack", [lambda files: files, lambda files: {"bundle.zip": zipped(files)}])
def test_bare_programs_beside_their_page_are_that_case(tmp_path, pack):
    for name, content in pack(
        {"page.txt": page(), **{f"{s}.py": text for s, text in PROGRAMS.items()}}
    ).items():
        saved(tmp_path, content, name)
    assert only_case(tmp_path).title


def test_two_contents_under_one_id_are_both_kept_and_other_ids_never_merge(tmp_path):
    def recorded(actual):
        seen = {"check": "a", "actual": actual, "expected": 0, "passed": False}
        return record("T-1", verification={"broken": {"observations": [seen]}})

    lines = [
        recorded(1),
        recorded(2),
        record("T-1", fixed=None),
        record("T-1", contract="Other."),
        record("T-2"),
    ]
    cases = list(discover([saved(tmp_path, "\n".join(lines * 2))]))
    assert [(case.id, case.notices) for case in cases] == [("T-1", ()), *[("T-1", (CLASH,))] * 3, ("T-2", ())]


def test_recorded_results_tell_contents_apart_in_pages_and_in_a_catalog(tmp_path):
    other_value, other_outcome = (
        page().replace("-1\t1\tFailed", row, 1) for row in ("-2\t1\tFailed", "1\t1\tPassed")
    )
    path = saved(tmp_path, page() + other_value + other_outcome + page())
    assert outcomes(path) == ["XY-7"] * 3
    exports = saved(tmp_path, json.dumps([to_record(case) for case in discover([path])]), "exports")
    keys = [summary.content_key for summary in summaries(exports, named=True)]
    assert len(set(keys)) == 3
    assert keys == [summary.content_key for summary in summaries(path, named=True)][:3]


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_a_record_is_kept_in_place_of_its_page_in_either_order(tmp_path, names):
    (case,) = from_text(page(), "paste")
    typed = to_record(case) | {"family": "sets"}
    for result in typed["verification"].values():
        del result["rendered"]
    for name, content in zip(names, (page(), json.dumps(typed)), strict=True):
        saved(tmp_path, content, name)
    assert only_case(tmp_path).family == "sets"


def test_loading_a_case_whose_file_has_changed_says_so(tmp_path):
    path = saved(tmp_path, f"[{record('A-1')}, {record('A-2')}]")
    _, second = discover([path])
    assert watched_files(second) == [path]
    saved(tmp_path, f"[{record('A-1')}]")
    with pytest.raises(LoadError, match="no longer there"):
        load(second.location)


def test_discovery_is_lazy_and_its_memory_flat(tmp_path):
    path = saved(tmp_path, "".join(record(f"L-{n}", abstract="x" * 20_000) + "\n" for n in range(400)))
    tracemalloc.start()
    try:
        assert sum(isinstance(case, Case) for case in discover([path])) == 400
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 8
    finally:
        tracemalloc.stop()


def test_an_oversized_line_is_refused_and_the_next_loads(tmp_path):
    text = f"{record('L-1')}\n{record('L-2', abstract='x' * limits.RECORD_BYTES)}\n{record('L-3')}"
    first, error, last = outcomes(saved(tmp_path, text))
    assert (first, last) == ("L-1", "L-3")
    assert error.endswith(":2: larger than the limit of 8 MiB for one case")


def nested_zip(depth):
    return zipped({"inner": nested_zip(depth - 1)}) if depth else record("T-1")


def huge_tar_member(kind):
    info = tarfile.TarInfo("huge")
    info.size, info.type = 2**32 if kind == tarfile.REGTYPE else 2**27, kind
    return gzip.compress(info.tobuf() + bytes(2048))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: record("T-1", abstract="x" * limits.RECORD_BYTES), "limit of 8 MiB"),
        (lambda: page() + "x" * limits.RECORD_BYTES, "limit of 8 MiB"),
        (lambda: page() + "\n" * limits.PAGE_LINES, "limit of 200,000 lines"),
        (lambda: record("T-1")[:-1] + ', "a": ' + "[" * 200_000, "limit of 64 levels"),
        (lambda: record("T-1")[:-1] + ', "a": ' + "1" * 5000 + "}", "too many digits"),
        (lambda: gzip.compress(LINES.encode() + b"\n" * 10**6), "distance to the next record"),
        (lambda: LINES + "0\n" * 5000, "1,000 items in a row"),
        (lambda: gzip.compress(gzip.compress(gzip.compress(LINES.encode()))), "more than twice"),
        (lambda: nested_zip(3), "nested deeper"),
        (lambda: zipped({"a": LINES}, zipfile.ZIP_BZIP2), "another method than deflate"),
        (lambda: huge_tar_member(tarfile.REGTYPE), "unpacks to more than the limit"),
        (lambda: huge_tar_member(tarfile.GNUTYPE_LONGNAME), "header is far too large"),
    ],
)
def test_past_a_limit_there_is_a_clear_refusal(tmp_path, make, cause):
    assert cause in outcomes(saved(tmp_path, make()))[-1]


SOUND = [
    *(text.encode() for text in (page(), markdown(), web_page(), LINES, f"[{record('A-1')}]")),
    *(pack({"a": LINES, "d/broken.py": program(BROKEN)}) for pack in (zipped, tarred)),
    gzip.compress(tarred({"a": LINES}), mtime=0),
    lzma.compress(LINES.encode(), preset=0),
]


@settings(max_examples=150)
@given(st.sampled_from(SOUND), st.floats(0, 1), st.sampled_from([0, 1, 30, 10**6]), st.binary(max_size=4))
def test_damaged_input_gives_cases_or_named_errors_and_never_a_traceback(
    tmp_path_factory, data, at, lost, added
):
    place = int(at * len(data))
    path = saved(tmp_path_factory.getbasetemp(), data[:place] + added + data[place + lost :], "damaged")
    found = list(discover([path]))
    assert found
    assert all(isinstance(item, Case) or (item.path.startswith(str(path)) and item.cause) for item in found)
