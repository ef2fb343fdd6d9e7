import json
import os

import pytest

from fmgui.casefiles import discover
from fmgui.folders import CASES
from tests.support import BROKEN, RECORDS, fmgui, json_lines, make_record, needs_shared, write_record


def listed(*words):
    done = fmgui("list", "--json", *words)
    return done.returncode, json_lines(done)


def test_with_no_path_it_lists_the_bundled_cases():
    done = fmgui("list", "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert {line["id"] for line in json_lines(done)} == {case.id for case in discover([CASES])}


def test_json_has_the_promised_fields(tmp_path):
    path = write_record(tmp_path / "a.json", family="signs")
    assert listed(path) == (
        0,
        [
            {
                "id": "T-1",
                "title": "Magnitude keeps its sign",
                "category": "Arithmetic",
                "path": str(path),
                "member": None,
                "item": None,
                "family": "signs",
                "evaluation_group": None,
                "withheld": False,
                "conflict": False,
                "holds": None,
                "findings": None,
            }
        ],
    )


@needs_shared
@pytest.mark.parametrize(("text", "found"), [("FA-704", ["FA-70401"]), ("euler", ["FA-70736"]), ("zzz", [])])
def test_search_on_the_real_records(text, found):
    status, lines = listed(RECORDS, "--search", text)
    assert (status, [line["id"] for line in lines]) == (0, found)


def test_it_lists_only_the_paths_given_whatever_else_the_catalog_holds(tmp_path):
    listed(write_record(tmp_path / "a.json"))
    _, lines = listed(write_record(tmp_path / "b.json", id="T-2"), "--search", "magnitude")
    assert [line["id"] for line in lines] == ["T-2"]


def test_a_bad_input_is_reported_and_the_rest_are_listed(tmp_path):
    status, (error, case) = listed(tmp_path / "missing", write_record(tmp_path / "a.json"))
    assert (status, error["path"], case["id"]) == (2, str(tmp_path / "missing"), "T-1")


def test_id_narrows_and_an_unknown_one_is_an_error(tmp_path):
    for name in ("T-1", "T-10"):
        write_record(tmp_path / f"{name}.json", id=name)
    assert [line["id"] for line in listed(tmp_path, "--id", "T-1")[1]] == ["T-1"]
    assert listed(tmp_path, "--id", "T-2") == (
        2,
        [{"path": str(tmp_path), "error": "no case has the id 'T-2'"}],
    )


def test_the_table_has_one_line_a_case_and_flags_a_shared_id(tmp_path):
    write_record(tmp_path / "a.json", title="Two\nlines \x1b[31m")
    write_record(tmp_path / "b.json")
    first, second = fmgui("list", tmp_path).stdout.splitlines()
    assert first.startswith("T-1  Arithmetic  Two lines \\x1b[31m  [another content has this id")
    assert second.endswith("b.json]")


@pytest.mark.skipif(not os.path.exists("/dev/stdin"), reason="there is no name for standard input")
def test_a_pipe_is_read_anew_each_time():
    for name in ("T-1", "T-2"):
        done = fmgui("list", "/dev/stdin", "--json", input=json.dumps(make_record(id=name)))
        assert [line["id"] for line in json_lines(done)] == [name]


def test_findings_come_from_the_stored_audit_and_put_the_worst_first(tmp_path):
    write_record(tmp_path / "a.json")
    write_record(tmp_path / "b.json", id="T-2", attempt=BROKEN.replace("return n", "return +n"))
    write_record(tmp_path / "c.json", id="T-3", fixed=BROKEN)
    audits = json_lines(fmgui("audit", tmp_path, "--json"))
    write_record(tmp_path / "d.json", id="T-4")
    _, lines = listed(tmp_path, "--worst-first")
    assert [(line["id"], line["holds"]) for line in lines] == [
        ("T-3", False),
        ("T-2", True),
        ("T-1", True),
        ("T-4", None),
    ]
    severities = [finding["severity"] for finding in audits[1]["findings"]]
    assert lines[1]["findings"] == {name: severities.count(name) for name in ("error", "warning", "note")}
    assert lines[3]["findings"] is None

    words = (
        "--id",
        "T-2",
        "--finding",
        "stages-alike",
        "--reviewer",
        "reviewer-a",
        "--note",
        "It is meant.",
    )
    assert fmgui("dismiss", tmp_path, *words).returncode == 0
    assert listed(tmp_path, "--id", "T-2")[1][0]["findings"]["warning"] == severities.count("warning") - 1


def test_for_lists_what_still_needs_that_reviewer(tmp_path):
    write_record(tmp_path / "b.json", id="T-2")
    fmgui("sign", write_record(tmp_path / "a.json"), "--reviewer", "Ann", "--verdict", "accept", "--no-audit")
    assert [line["id"] for line in listed(tmp_path, "--for", "ann")[1]] == ["T-2"]
    assert [line["id"] for line in listed(tmp_path, "--for", "Bo")[1]] == ["T-1", "T-2"]
    assert [line["id"] for line in listed(tmp_path, "--for", "Bo", "--approvals", "1")[1]] == ["T-2"]
    assert [line["id"] for line in listed(tmp_path, "--for", "Bo", "--approvals", "2")[1]] == ["T-1", "T-2"]
