import json

from tests.support import fmgui, make_record, write_record


def test_export_writes_the_record_that_was_read(tmp_path):
    source = write_record(tmp_path / "in.txt", remarks="kept \ud800 é")
    assert fmgui("export", source, "-o", tmp_path / "out.json").returncode == 0
    assert json.loads((tmp_path / "out.json").read_bytes()) == make_record(remarks="kept \ud800 é")


def test_export_needs_exactly_one_case(tmp_path):
    for name in ("A-1", "A-2"):
        write_record(tmp_path / name, id=name)
    assert "more than one case" in fmgui("export", tmp_path, "-o", tmp_path / "out.json").stderr
    assert json.loads(fmgui("export", tmp_path, "--id", "A-2", "-o", "/dev/stdout").stdout)["id"] == "A-2"


def test_export_neither_writes_over_its_input_nor_hides_a_failure(tmp_path):
    source = write_record(tmp_path / "in.json")
    before = source.read_bytes()
    for output, cause in (
        (source, "choose another name"),
        (tmp_path / "gone" / "out.json", "cannot be written"),
    ):
        done = fmgui("export", source, "-o", output)
        assert (done.returncode, cause in done.stderr) == (2, True)
    assert source.read_bytes() == before
