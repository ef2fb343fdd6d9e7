"""When a case holds, and when a run replays."""

from dataclasses import replace

import pytest

from fmgui.casefiles import with_repair
from fmgui.model.case import Integrity, Observation, Origin, Recording, Source, Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.run import Outcome, Replay
from fmgui.running import judge, verify_case
from tests.support import BROKEN, FIXED, make_case

RAISES = "def solve(n):\n    return n // (n > 0)\n"
UP, DOWN = Observation("control up", 1, 1, True), Observation("regression down", -1, 1, False)


def with_source(case, stage=Stage.BROKEN, **changes):
    return replace(case, sources={**case.sources, stage: replace(case.sources[stage], **changes)})


def recorded(case, *observations, **details):
    return with_source(case, recording=Recording(observations, **details))


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        (make_case(), None),
        (make_case(attempt=None, fixed=None), None),
        (make_case(RAISES), None),
        (make_case(None), "no broken stage"),
        (make_case(FIXED), "broken stage passes every check"),
        (make_case(attempt=FIXED), "attempt stage passes every check"),
        (make_case(fixed=BROKEN), "fixed stage misses 1 of its 2 checks"),
        (make_case(fixed=RAISES), "fixed stage misses"),
        (make_case("def solve(n:\n"), "SyntaxError"),
        (make_case("import absent_module\n"), "ModuleNotFoundError"),
        (make_case(checks=""), "no checks"),
        (with_source(make_case(), integrity=Integrity.MISMATCH), "SHA-256"),
        (with_source(make_case(), integrity=Integrity.RECOVERED), None),
        (recorded(make_case(), UP, DOWN, exit_code=1), None),
        (recorded(make_case(), UP, replace(DOWN, actual=-2)), "does not replay"),
        (recorded(make_case(RAISES), UP, DOWN), "does not replay"),
        (recorded(make_case(attempt=RAISES), UP, DOWN), "not recorded"),
        (recorded(make_case(RAISES), exit_code=1, stderr="Traceback:\nZeroDivisionError: by zero\n"), None),
        (
            recorded(make_case(RAISES), exit_code=1, stderr="Traceback:\nKeyError: 1\n"),
            "KeyError was recorded",
        ),
        (recorded(make_case(), exit_code=1, stderr="KeyError: 1\n"), "a crash was recorded"),
    ],
)
def test_holding(runner, case, reason):
    verdict = verify_case(runner, case).verdict
    assert verdict.holds == (reason is None), verdict.reasons
    assert reason is None or reason in " ".join(verdict.reasons)


def test_every_variant_that_was_run_counts(runner):
    case = make_case("def solve(n):\n    return abs(n) if N in (3, 4) else n\n")
    assert verify_case(runner, case).verdict.holds
    [reason] = verify_case(runner, case, all_variants=True).verdict.reasons
    assert reason.startswith("In variants 3, 4, the broken stage passes")


def test_local_repairs_and_added_fixtures_do_not_count(runner):
    withheld = replace(make_case(), sources={**make_case().sources, Stage.FIXED: Source(Origin.WITHHELD)})
    for case in (withheld, make_case()):
        result = verify_case(runner, with_repair(case, BROKEN), fixtures=[Fixture("odd", Call((1,)), 7)])
        assert result.verdict.holds
        assert [run.outcome for run in result.of(case.repair_stage)] == [Outcome.FAILED] * 2
    assert not verify_case(runner, make_case(FIXED), fixtures=[Fixture("odd", Call((1,)), 7)]).verdict.holds


def test_a_stage_that_was_not_run_does_not_hold(runner):
    result = verify_case(runner, make_case())
    assert judge(result.case, result.runs[:2]).reasons == ("The fixed stage was not run.",)


def test_only_the_records_own_variant_is_replayed(runner):
    result = verify_case(runner, recorded(make_case(), UP, DOWN), all_variants=True)
    assert [run.replay for run in result.of(Stage.BROKEN)] == [Replay.SAME] + [Replay.UNRECORDED] * 4


def test_a_difference_is_marked_and_another_python_named(runner):
    other = replace(DOWN, actual=-1.5)
    for python, named in (("3.0.1", True), (runner.python_version(), False)):
        case = recorded(make_case(provenance={"python": python}), UP, other)
        done = runner.run_stage(case, Stage.BROKEN, 1)
        assert [check.differs_from for check in done.checks] == [None, other]
        assert "gave -1 against 1 (failed), where -1.5 against 1 (failed) was recorded" in done.replay_note
        assert (f"recorded on Python {python}" in done.replay_note) == named


@pytest.mark.parametrize(
    ("value", "saved", "cause"),
    [
        ("[4, {'a': -1}]", [4.0, {"a": -1.0}], None),
        ("[4.0, float('nan')]", [4, float("nan")], None),
        ("2**60 + 1", float(2**60), "JSON tool"),
        ("2**60", 1152921504606847000, "JSON tool"),
        ("[float('inf')]", [None], "JSON tool"),
        ("True", 1.0, "Python 3.0.1"),
        ("4", 4.5, "Python 3.0.1"),
    ],
)
def test_a_record_that_a_json_tool_saved_again(runner, value, saved, cause):
    code, checks = f"def solve(n):\n    return {value}\n", "check(1, solve(1), 7)\n"
    case = make_case(code, checks=checks, provenance={"python": "3.0.1"})
    done = runner.run_stage(recorded(case, Observation("1.0", saved, 7.0, False)), Stage.BROKEN, 1)
    assert done.replay is (Replay.DIFFERS if cause else Replay.SAME)
    assert [words for words in ("JSON tool", "Python 3.0.1") if words in done.replay_note] == (
        [cause] if cause else []
    )


@pytest.mark.parametrize(
    ("recording", "replay"),
    [
        (Recording((UP,)), Replay.DIFFERS),
        (Recording((UP, DOWN, UP)), Replay.DIFFERS),
        (Recording((DOWN, UP)), Replay.DIFFERS),
        (Recording((UP, DOWN), exit_code=0), Replay.DIFFERS),
        (Recording((UP, replace(DOWN, passed=True))), Replay.DIFFERS),
        (Recording((Observation("control up", "1", "1", True),), rendered=True), Replay.SAME),
        (Recording((), rendered=True, exit_code=1), Replay.UNRECORDED),
    ],
)
def test_replay_as_a_whole(runner, recording, replay):
    assert runner.run_stage(with_source(make_case(), recording=recording), Stage.BROKEN, 1).replay is replay


@pytest.mark.parametrize(
    ("value", "cell", "same"),
    [
        ("'a b'", "a b", True),
        ("'a b'", "'a b'", True),
        ("'a\\nb'", '"a\\nb"', True),
        ("'a\\n  b'", "a\xa0b", True),
        ("'a|b'", "a\\|b", True),
        ("''", "", True),
        ("None", "None", True),
        ("None", "null", True),
        ("(1, 'é')", "[1, 'é']", True),
        ("(1, 'é')", "(1, 'é')", True),
        ("(1, 'é')", '[1,"é"]', True),
        ("{'b': 1, 'a': True}", "{'a': True, 'b': 1}", True),
        ("list(range(99))", "[0, 1, 2, …", True),
        ("list(range(99))", "[0, 1, 3, …", False),
        ("list(range(99))", "…", False),
        ("[1, 23]", "[12, 3]", False),
        ("'ab'", "a b", False),
        ("'a b'", "ab", False),
        ("0", "None", False),
        ("1", "True", False),
        ("12", "1", False),
    ],
)
def test_a_page_replays_by_its_text(runner, value, cell, same):
    case = make_case(f"def solve(n):\n    return {value}\n", checks="check('a', solve(1), 7)\n")
    case = recorded(case, Observation("a", cell, "7", False), rendered=True)
    assert (runner.run_stage(case, Stage.BROKEN, 1).replay is Replay.SAME) == same


def test_a_variant_that_the_programs_turn_out_not_to_have_does_not_count(runner):
    checks = "rows = [-n for n in (1, 2, 3) if n]\nrow = rows[N - 1]\ncheck('down', solve(row), -row)\n"
    assert verify_case(runner, make_case(attempt=None, checks=checks), all_variants=True).verdict.holds
    wrong_later = "def solve(n):\n    return [1, 2][-n - 1]\n"
    case = make_case(attempt=None, fixed=wrong_later, checks=checks)
    assert (
        verify_case(runner, case, all_variants=True).verdict.reasons[0].startswith("In variant 3, the fixed")
    )
