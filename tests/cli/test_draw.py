import json
import os
import re
from xml.etree import ElementTree

import pytest

from tests.explain.watched import PATHS
from tests.support import ROOT, fmgui, write_record

NO_DISPLAY = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def draw(*words):
    return fmgui(
        "draw", *words, env={key: value for key, value in os.environ.items() if key not in NO_DISPLAY}
    )


def text_of(path):
    return " ".join(" ".join(ElementTree.parse(path).getroot().itertext()).split())


@pytest.fixture
def record(tmp_path):
    return write_record(tmp_path / "case.json")


def test_the_smallest_failing_fixture_is_drawn_with_what_each_stage_did(tmp_path):
    done = draw(ROOT / "cases" / "01-point-in-polygon", "-o", tmp_path / "out.svg")
    assert (done.returncode, done.stdout) == (0, "")
    assert all(
        words in text_of(tmp_path / "out.svg")
        for words in ("left of a sliver", "✗ broken", "×2", "Counted 3 edges")
    )


def test_a_fixture_and_variant_can_be_named(record, tmp_path):
    draw(record, "--fixture", "regression down", "--variant", 4, "-o", tmp_path / "out.svg")
    assert "n -4" in text_of(tmp_path / "out.svg")


def test_added_fixtures_come_first_and_a_png_is_a_png(record, tmp_path):
    added = tmp_path / "more.json"
    added.write_text(json.dumps({"fixtures": [{"label": "far down", "input": -90, "expected": 90}]}))
    done = draw(record, "--fixtures", added, "-o", tmp_path / "out.PNG")
    assert "'far down'" in done.stderr
    assert (tmp_path / "out.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "name", "message"),
    [
        ((), "out.jpg", "must end in .png or .svg"),
        (("--fixture", "control"), "out.png", "no fixture 'control'. The nearest: 'control up'"),
        (("--variant", 9), "out.png", "no variant 9"),
        ((), "missing/out.png", "No such file or directory"),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(record, tmp_path, words, name, message):
    done = draw(record, *words, "-o", tmp_path / name)
    assert (done.returncode, (tmp_path / name).exists()) == (2, False)
    assert message in done.stderr


def test_an_svg_names_only_fonts_that_every_browser_has(record, tmp_path):
    draw(record, "-o", tmp_path / "out.svg")
    families = set(re.findall('font-family="(.*?)"', (tmp_path / "out.svg").read_text()))
    assert {family.rpartition(", ")[2] for family in families} == {"sans-serif", "monospace"}


def test_a_program_that_does_not_compile_has_nothing_to_draw(tmp_path):
    record = write_record(tmp_path / "case.json", broken="def solve(:\n", attempt=None, fixed=None)
    done = draw(record, "-o", tmp_path / "out.png")
    assert done.returncode == 2
    assert "no fixture to show: broken:" in done.stderr


def test_a_named_variable_is_drawn_in_place_of_those_picked(tmp_path):
    checks = f"check('a', solve({PATHS.args[0]}), 5)\n"
    path = write_record(
        tmp_path / "a.json",
        broken=PATHS.side(0),
        fixed=PATHS.side(1),
        attempt=None,
        checks=checks,
        category="Voting",
    )
    draw(path, "-o", tmp_path / "picked.svg")
    draw(path, "--variable", "k", "-o", tmp_path / "named.svg")
    assert "best in broken" in text_of(tmp_path / "picked.svg")
    assert "k, after each iteration" in text_of(tmp_path / "named.svg")
    assert "best in broken" not in text_of(tmp_path / "named.svg")
    drawn = json.loads(fmgui("explain", path, "--json").stdout)["drawn"]
    assert drawn[0] == {"variable": "best", "view": "matrix"}
    assert {"variable": "k", "view": "mark"} in drawn
    done = draw(path, "--variable", "bets", "-o", tmp_path / "none.svg")
    assert (done.returncode, (tmp_path / "none.svg").exists()) == (2, False)
    assert "no variable 'bets' on 'a': it has best, " in done.stderr
