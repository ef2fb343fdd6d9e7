import pytest

from tests.catalog.helpers import needing_a_sibling, write_lines
from tests.support import fmgui, json_lines, write_record

FEE = "def solve(age):\n    return 5 if age < 18 else 9\n"
CHECKS = "check('control child', solve(4 + 0 * N), 5)\ncheck('regression adult', solve(40), 9)\n"


@pytest.fixture
def record(tmp_path):
    flat = "def solve(age):\n    return 5\n"
    return write_record(tmp_path / "fee.json", broken=flat, attempt=flat + "\n", fixed=FEE, checks=CHECKS)


def test_json_has_the_findings_with_their_witnesses(record):
    done = fmgui("audit", record, "--json", "--seed", 3)
    [audit] = json_lines(done)
    assert (done.returncode, audit["id"], audit["seed"]) == (0, "T-1", 3)
    codes = [(finding["code"], finding["severity"]) for finding in audit["findings"]]
    assert codes == [
        ("stages-alike", "warning"),
        ("wrong-solution-survives", "warning"),
        ("variants-redundant", "note"),
        ("wrong-solution-survives", "note"),
    ]
    witness = audit["findings"][1]["witness"]
    assert (witness["args"], witness["expected"], witness["maybe_outside_contract"]) == ([18], 9, False)
    assert ["control child"] in [trial["killed_by"] for trial in audit["trials"]]
    assert audit["not_checked"]
    assert fmgui("audit", record, "--json", "--seed", 3).stdout == done.stdout


def test_text_shows_what_catches_each_version_and_proposed_fixtures_can_be_verified(record, tmp_path):
    proposed = tmp_path / "proposed.jsonl"
    text = fmgui("audit", record, "--details", "--propose", proposed).stdout
    for words in (
        "`<` to `<=`",
        "solve(18)",
        "caught by control child",
        "No difference found in",
        "Not checked",
    ):
        assert words in text
    [verified] = json_lines(fmgui("verify", record, "--fixtures", proposed, "--json"))
    added = [check for check in verified["stages"]["fixed"]["checks"] if check["variant"] is None]
    assert sorted((check["args"], check["outcome"]) for check in added) == [
        ([17], "passed"),
        ([18], "passed"),
    ]
    again = fmgui("audit", record, "--propose", proposed)
    assert (again.returncode, "exists already" in again.stderr) == (2, True)


def test_an_error_gives_status_1_and_a_bad_input_outranks_it(record, tmp_path):
    oracle = tmp_path / "oracle.py"
    oracle.write_text(FEE.replace("9", "8"))
    done = fmgui("audit", record, "--oracle", oracle, "--json")
    assert (done.returncode, json_lines(done)[0]["findings"][0]["code"]) == (1, "expected-disputed")
    done = fmgui("audit", tmp_path / "gone.json", record, "--oracle", oracle, "--json")
    assert (done.returncode, ["error" in line for line in json_lines(done)]) == (2, [True, False])


@pytest.mark.parametrize("text", [None, "def solve(:\n"])
def test_an_unusable_oracle_is_named(record, tmp_path, text):
    oracle = tmp_path / "oracle.py"
    if text:
        oracle.write_text(text)
    done = fmgui("audit", record, "--oracle", oracle)
    assert (done.returncode, "oracle.py" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_any_two_implementations_can_be_compared(record, tmp_path):
    mine = tmp_path / "mine.py"
    mine.write_text("def solve(age):\n    assert age != 17\n    return 5 if age < 18 else 9\n")
    done = fmgui("audit", record, "--between", "fixed", mine, "--json")
    assert (done.returncode, json_lines(done)[0]["witness"]["args"]) == (1, [17])
    alike = fmgui("audit", record, "--between", "broken", "attempt")
    assert (alike.returncode, "No difference found in" in alike.stdout) == (0, True)
    assert fmgui("audit", record, "--between", "broken", "repair").returncode == 2


def test_resume_takes_a_current_audit_and_list_counts_its_findings(record):
    def audited(*flags):
        done = fmgui("audit", record, "--json", "--verbose", *flags)
        return done.stdout, "audited T-1" in done.stderr

    assert json_lines(fmgui("list", record, "--json"))[0]["findings"] is None
    output, was_made = audited("--resume")
    assert was_made
    assert audited("--resume") == (output, False)
    assert json_lines(fmgui("list", record, "--json"))[0]["findings"] == {"error": 0, "warning": 2, "note": 2}
    assert audited() == (output, True)
    assert audited("--resume", "--seed", 1)[1]


def test_audit_and_suggest_try_the_repair_that_a_sibling_publishes(tmp_path):
    path = write_lines(tmp_path / "all.jsonl", needing_a_sibling())
    assert json_lines(fmgui("audit", path, "--id", "T-1", "--json"))[0]["reference"] == "candidate"
    [found] = json_lines(fmgui("suggest", path, "--id", "T-1", "--json"))
    assert "the repair that S-1 publishes" in found["candidates"][0]["edit"]


def test_only_an_audit_under_the_cases_own_settings_ranks_it(tmp_path):
    record, oracle = write_record(tmp_path / "case.json"), tmp_path / "wrong.py"
    oracle.write_text("def solve(n):\n    return abs(n) + 1\n")
    fmgui("audit", record)
    listed = json_lines(fmgui("list", record, "--json"))
    assert listed[0]["holds"] and listed[0]["findings"]["error"] == 0
    for flags in (["--oracle", oracle], ["--memory", "1"]):
        fmgui("audit", record, *flags)
        assert json_lines(fmgui("list", record, "--json")) == listed


def test_notes_take_one_line_and_added_fixtures_answer_findings(record, tmp_path):
    added = tmp_path / "added.jsonl"
    text = fmgui("audit", record, "--propose", added).stdout
    assert "  2 notes: variants repeat inputs; another version still passes (--details shows more).\n" in text
    assert "note:" not in text
    [audit] = json_lines(fmgui("audit", record, "--fixtures", added, "--json"))
    answered = {finding["code"] for finding in audit["findings"] if finding["answered"]}
    assert answered == {"wrong-solution-survives"}
    signed = fmgui("sign", record, "--fixtures", added, "--verdict", "accept", "--reviewer", "Ada").stdout
    assert "1 warning, 1 note and 2 answered" in signed and "  2 notes: " in signed
