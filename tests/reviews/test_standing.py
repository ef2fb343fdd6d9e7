import shutil
import textwrap
from dataclasses import replace

import pytest

from fmgui.casefiles import discover, with_repair
from fmgui.casefiles.reviewed.content import content_of, fingerprint_of
from fmgui.folders import CASES
from fmgui.model.case import Origin, Source, Stage
from fmgui.model.fixture import Call, Comparison, Fixture
from fmgui.reviews.changes import describe_changes
from tests.support import FIXED, RECORDS, fmgui, make_case, needs_shared

CONTRACT = "Return the half-open distance of n from zéro, as `abs` does."
CASE = make_case(contract=CONTRACT, fixtures=(Fixture("a", Call((1,)), 1), Fixture("b", Call((-2,)), 2)))


def changed(before, after):
    changes = [change.summary for change in describe_changes(content_of(before), content_of(after))]
    assert bool(changes) == (fingerprint_of(content_of(before)) != fingerprint_of(content_of(after)))
    return changes


def with_source(stage, **fields):
    return replace(CASE, sources={**CASE.sources, stage: replace(CASE.sources[stage], **fields)})


def load(path):
    (case,) = discover([path])
    return case


@pytest.mark.parametrize(
    "same",
    [
        replace(CASE, title="Another", category="Other", root_cause="Reworded", family="f", digest="d"),
        replace(CASE, contract=textwrap.fill(CONTRACT, 17).replace("\n", " \r\n") + "\n"),
        replace(CASE, contract=CONTRACT.replace(" ", "\xa0").replace("é", "e\u0301").replace("`", "")),
        replace(CASE, contract=CONTRACT.replace("-", "–")),
        replace(CASE, fixtures=CASE.fixtures[::-1]),
        with_source(Stage.BROKEN, text=CASE.sources[Stage.BROKEN].text.replace("\n", "\r\n")),
        with_source(Stage.BROKEN, harness="# a later release's harness\n", note="recovered"),
        with_repair(CASE, FIXED),
    ],
)
def test_what_was_not_reviewed_may_change(same):
    assert changed(CASE, same) == []


@pytest.mark.parametrize(
    ("other", "told"),
    [
        (replace(CASE, contract=CONTRACT.replace("half-open", "closed")), "contract changed"),
        (with_source(Stage.ATTEMPT, text=CASE.sources[Stage.ATTEMPT].text + "# x\n"), "`attempt` line 13"),
        (
            with_source(Stage.FIXED, text=CASE.sources[Stage.FIXED].text.replace("    ", "  ")),
            "`fixed` lines 5, 7",
        ),
        (with_source(Stage.FIXED, text="", origin=Origin.WITHHELD), "`fixed` went missing"),
        (replace(CASE, fixtures=CASE.fixtures[:1]), "1 fixture removed"),
        (
            replace(CASE, fixtures=(Fixture("a", Call((1,)), 1.0), CASE.fixtures[1])),
            "1 expected value changed",
        ),
        (replace(CASE, comparison=Comparison(tolerance=0.5)), "rules changed"),
        (replace(CASE, entry="other"), "rules changed"),
    ],
)
def test_what_was_reviewed_may_not(other, told):
    assert changed(CASE, other) == [told]


def test_a_withheld_repair_appearing_is_a_change_even_if_it_equals_the_local_one():
    withheld = replace(CASE, sources={**CASE.sources, Stage.FIXED: Source(Origin.WITHHELD)})
    assert changed(with_repair(withheld, FIXED), CASE) == ["`fixed` appeared"]


def test_a_folder_survives_a_move_and_windows_line_endings(tmp_path):
    for original in sorted(path.parent for path in CASES.glob("*/case.toml"))[:3]:
        moved = shutil.copytree(original, tmp_path / original.name[::-1])
        for file in filter(lambda path: path.is_file(), moved.iterdir()):
            file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
        assert changed(load(original), load(moved)) == []


@needs_shared
@pytest.mark.parametrize("name", ["FA-12781.txt", "FA-70401.txt"])
def test_a_page_and_its_json_are_one_case(name, tmp_path):
    fmgui("export", RECORDS / name, "-o", tmp_path / "record.json", check=True)
    assert changed(load(RECORDS / name), load(tmp_path / "record.json")) == []


def test_moving_a_fixture_to_another_variant_is_a_change(tmp_path):
    (tmp_path / "broken.py").write_text("def solve(n):\n    return n\n")

    def content(variants):
        checks = f"check('a', solve(1), 1, variants=[1, 2])\ncheck('b', solve(2), 2, variants={variants})\n"
        (tmp_path / "fixtures.py").write_text(checks)
        return content_of(next(discover([tmp_path])))

    assert content([1]) != content([2])
