from dataclasses import replace
from textwrap import dedent

import pytest

from fmgui.casefiles import discover
from fmgui.model.case import Origin, Stage
from fmgui.model.fixture import Call, Fixture
from fmgui.model.run import Outcome
from fmgui.repair import with_candidate
from fmgui.repair.describe import describe_edit
from fmgui.running import verify_case
from tests.repair.helpers import lists, search, solver, withheld
from tests.support import RECORDS, make_case, needs_shared, program

RUNS = """\
def solve(items):
    runs, last, count = [], None, 0
    for item in items:
        if item != last:
            if count:
                runs.append([last, count])
            last, count = item, 0
        count += 1
    if count:
        runs.append([last, count])
    return runs
"""
RISES = """\
def solve(items):
    best = streak = 0
    for before, after in zip(items, items[1:]):
        if after > before:
            streak += 1
            best = max(best, streak)
        else:
            streak = 0
    return best
"""
HALVES = """\
def solve(items):
    total = 0
    for item in items:
        if item < 0:
            continue
        total += item // 2
    return total
"""
RANKED = """\
def solve(items):
    return sorted(enumerate(items), key=lambda pair: (-pair[1], -pair[0]))[:2]
"""
DIGITS = """\
def solve(items):
    left, count = abs(sum(items)), 0
    while left > 0:
        left //= 2
        count += 1
    return count
"""
COMPACT = "def solve(items):\n    n=0\n    for é in items:\n        if é>=1: n+=é; n*=2\n    return n\n"


@pytest.mark.parametrize(
    ("right", "piece", "broken", "attempt"),
    [
        pytest.param(RISES, "after > before", "after >= before", "after != before", id="operator"),
        pytest.param(RISES, "max(best, streak)", "streak", "best + 1", id="new expression"),
        pytest.param(RISES, "        else:\n            streak = 0\n", "", None, id="statement, no attempt"),
        pytest.param(
            RUNS, "    if count:\n        runs.append([last, count])\n    r", "    r", None, id="copy"
        ),
        pytest.param(HALVES, "        if item < 0:\n            continue\n", "", None, id="guard"),
        pytest.param(RANKED, "(-pair[1], -pair[0])", "-pair[1]", "(-pair[1], pair[0])", id="sort key"),
        pytest.param(DIGITS, "while left > 0", "if left > 0", "while left > 1", id="endless edits nearby"),
        pytest.param(COMPACT, "n+=é; n*=2", "n*=2; n+=é", "n+=2*é", id="reordering on one line"),
    ],
)
def test_the_first_candidate_behaves_as_the_true_repair(runner, right, piece, broken, attempt):
    inputs = [
        *lists([-2, 1, 3], 2),
        [[0, 1, 2, 0, 1]],
        [[3, 3, 4, 2, 5, 6]],
        [[2, -1, 7, 7, 0]],
        [[5, 6, 1, 8]],
    ]
    case = withheld(right, right.replace(piece, broken), attempt and right.replace(piece, attempt), inputs)
    candidate = solver(search(runner, case).candidates[0].repair.code)
    for args in lists([-3, 0, 1, 2], 4):
        assert candidate(*args) == solver(right)(*args)


FIRST_SEEN = """\
def solve(pairs):
    seen, kept = set(), []
    for number, name in pairs:
        if KEY not in seen:
            seen.add(KEY)
            kept.append(name)
    return kept
"""
SEGMENT = """\
def solve(x):
    marks = [0, 10, 25]
    if x < marks[0]:
        return marks[0]
OTHER_END    return x
"""


@pytest.mark.parametrize(
    ("code", "piece", "right", "inputs"),
    [
        pytest.param(
            "def solve(n):\n    return f'{n // 60}:{n % 60}'\n", "% 60}", "% 60:02d}",
            [[5], [75], [600]], id="format",
        ),
        pytest.param(
            "def solve(s):\n    return s.replace('a', 'b').replace('b', 'cc')\n",
            ".replace('a', 'b').replace('b', 'cc')", ".replace('b', 'cc').replace('a', 'b')",
            [["a"], ["b"], ["abca"]], id="order of methods",
        ),
        pytest.param(
            FIRST_SEEN.replace("KEY", "(number)"), "(number)", "((number, name))",
            lists([[1, "a"], [1, "b"], [2, "a"]], 3), id="a key written twice",
        ),
        pytest.param(
            SEGMENT.replace("OTHER_END", ""), "    return x",
            "    if x > marks[-1]:\n        return marks[-1]\n    return x",
            [[-4], [3], [25], [26], [90]], id="a guard for the other end",
        ),
    ],
)  # fmt: skip
def test_a_repair_beyond_one_small_expression_is_found(runner, code, piece, right, inputs):
    repair = code.replace(piece, right)
    candidate = solver(search(runner, withheld(repair, code, None, inputs)).candidates[0].repair.code)
    assert [candidate(*args) for args in inputs] == [solver(repair)(*args) for args in inputs]


def test_a_candidate_is_marked_as_ours_and_has_no_say_in_the_verdict(runner):
    run = verify_case(runner, make_case(fixed=None), all_variants=True)
    found = with_candidate(runner, run)
    assert found.case.lineup[Stage.FIXED].origin is Origin.CANDIDATE
    assert found.case.stage_name(Stage.FIXED) == "suggested repair"
    assert "unproven" in found.case.lineup[Stage.FIXED].note
    assert [each.outcome for each in found.of(Stage.FIXED)] == [Outcome.PASSED] * 5
    assert found.verdict == run.verdict == verify_case(runner, found.case, all_variants=True).verdict


def test_a_case_with_a_repair_gets_no_candidate(runner):
    run = verify_case(runner, make_case())
    assert with_candidate(runner, run) is run


def test_a_candidate_passes_the_variants_that_were_not_run(runner):
    checks = "check('one', solve(N), 2 * N)\n"
    case = make_case("def solve(n):\n    return n\n", "def solve(n):\n    return n + 2\n", None, checks)
    assert solver(search(runner, case).candidates[0].repair.code)(21) == 42


FEE = "def solve(age):\n    if age < 10:\n        return 0\n    return age * 2\n"


def open_case():
    """No fixture lies between 5 and 10, where the limit may be."""
    broken, attempt = FEE.replace("< 10", "< 5"), FEE.replace("< 10", "< 4")
    return withheld(FEE, broken, attempt, [[1], [5], [10], [11], [14], [20]])


def test_candidates_that_differ_come_with_an_input_that_tells_them_apart(runner):
    result = search(runner, open_case())
    assert len(result.candidates) > 1
    for question in result.undecided:
        really = [solver(each.repair.code)(*question.call.args) for each in result.candidates]
        assert [answer.value for answer in question.answers] == really
        assert len(set(really)) > 1
    assert result.undecided


def test_a_decided_fixture_drops_the_candidates_that_fail_it(runner):
    result = search(runner, open_case(), decided=[Fixture("nine", Call((9,)), 0)])
    assert {solver(each.repair.code)(9) for each in result.candidates} == {0}


def test_the_same_seed_gives_the_same_result(runner):
    assert search(runner, open_case(), seed=3) == search(runner, open_case(), seed=3)


def test_an_edit_that_the_real_harness_fails_is_no_candidate(runner):
    checks = "check('down', solve(-2), 2)\ncheck('up', solve(3), 3)\ncheck('impossible', 1, 2)\n"
    result = search(runner, make_case(fixed=None, checks=checks, variants=(1,)))
    assert not result.candidates
    assert f"None of {result.tried:,} edits passes" in result.why_none


def test_nothing_is_searched_where_broken_passes(runner):
    result = search(runner, make_case(fixed=None, checks="check('up', solve(3), 3)\n"))
    assert (result.tried, result.candidates) == (0, ())
    assert "passes every fixture" in result.why_none


def test_code_that_prints_and_catches_everything_is_still_searched(runner):
    right = dedent("""\
        def solve(n):
            steps = 0
            while n > 1:
                try:
                    print('x' * 10000)
                    n //= 2
                except:
                    pass
                steps += 1
            return steps
        """)
    case = withheld(right, right.replace("n > 1", "n > 2"), None, [[1], [2], [3], [4], [9]])
    assert solver(search(runner, case).candidates[0].repair.code)(64) == 6


def test_the_line_is_that_of_the_whole_broken_source(runner):
    broken = "import math\ndef solve(n):\n    half = n / 2\n    return math.floor(half)\n"
    case = withheld(broken.replace("floor", "ceil"), broken, None, [[1], [2], [5]])
    first = search(runner, case).candidates[0]
    assert program(broken).splitlines()[first.line - 1] == "    return math.floor(half)"
    assert first.edit == "`floor` to `ceil`"


@pytest.mark.parametrize(
    ("new", "words", "line"),
    [
        ("for x in xs:\n    t += x\n    n = f(x, 1)\n", "`0` to `1`", 3),
        ("for x in xs:\n    t += abs(x)\n    n = f(x, 0)\n", "`x` to `abs(x)`", 2),
        ("for x in xs:\n    t += -x\n    n = f(x, 0)\n", "`x` to `-x`", 2),
        ("for x in xs:\n    if x:\n        t += x\n    n = f(x, 0)\n", "`if x:` added", 2),
        ("for x in xs:\n    t += x\nn = f(x, 0)\n", "`n = f(x, 0)` moved", 3),
        ("for x in xs:\n    t += x\n    n = f()\n", "`f(x, 0)` to `f()`", 3),
        ("for x in xs:\n    t += x - 1\n    n = f(x, 0)\n", "`x` to `x - 1`", 2),
        ("for x in xs:\n    t += x\n    n = f(1, x, 0)\n", "`x, 0` to `1, x, 0`", 3),
        ("for x in xs:\n    t += x\n    n = f(x, 0) or t\n", "`or t` added", 3),
        ("for x in xs:\n    n = f(x, 0)\n", "`t += x` removed", 2),
    ],
)
def test_an_edit_in_words(new, words, line):
    assert describe_edit("for x in xs:\n    t += x\n    n = f(x, 0)\n", "", new) == (words, line)


@needs_shared
@pytest.mark.parametrize(("name", "edit"), [("FA-70736", "`1` to `C`"), ("FA-12781", "`>=` to `>`")])
def test_the_real_records_get_a_candidate(runner, name, edit):
    [case] = discover([RECORDS / f"{name}.txt"])
    assert edit in search(runner, replace(case, local_repair=None)).candidates[0].edit


def test_a_sort_key_is_turned_round_before_anything_is_made_up(runner):
    right = RANKED.replace("-pair[0]", "-(pair[0] % 3)")
    case = withheld(
        right,
        right.replace("-(pair[0] % 3)", "pair[0] % 3"),
        None,
        [[[5, 5]], [[1, 2, 2]], [[9, 1, 1]], [[4, 7, 1]]],
    )
    assert "-(pair[0] % 3)" in search(runner, case).candidates[0].repair.code


def test_a_call_that_only_the_attempt_needed_is_left_out(runner):
    code = "def solve(n):\n    return {}\n".format
    inputs = [[n] for n in (0, 1, 6, 7, 8, 14, 15, 30)]
    case = withheld(code("-(-n // 7)"), code("n // 7 + 1"), code("round(n / 7)"), inputs)
    assert "round" not in search(runner, case).candidates[0].repair.code
