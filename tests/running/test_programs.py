"""Swapping N and reading long literals change nothing else about a program."""

import marshal
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fmgui.model.case import Origin, Source, Stage
from fmgui.running.literals import lift_literals
from fmgui.running.programs import with_variant
from tests.running.helpers import run, whole
from tests.support import FIXED, program

PADDING = "0, " * 150


@pytest.mark.parametrize(
    ("text", "harness", "expected"),
    [
        ("a = 1\nN = 2\nN = 2\n", "", "a = 1\nN = 4\nN = 2\n"),
        ("N=2  # which\r\n", "", "N=4  # which\r\n"),
        ('"""\nN = 2\n"""\nN = 2\n', "", '"""\nN = 2\n"""\nN = 4\n'),
        ("N = 20\nN = 2 + 1\nMAX_N = 2\nN = 2\n", "", "N = 20\nN = 2 + 1\nMAX_N = 2\nN = 4\n"),
        ("N = 2\n", "N_ = 2\n", "N = 2\nN_ = 4\n"),
    ],
)
def test_only_the_variant_changes(text, harness, expected):
    assert with_variant(Source(Origin.PUBLISHED, text, harness), 2, 4) == expected


def lifted(literal):
    _, literals = lift_literals(f"rows = [{PADDING}{literal}]\n")
    return repr(list(map(marshal.loads, literals[0]))) if literals else None


def evaluated(literal):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return repr(eval(f"[{PADDING}{literal}]"))


leaves = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
words = st.text("aé ()[]{},:#None", max_size=6)
nested = st.recursive(
    leaves | words,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.just(()) | st.dictionaries(words, inner),
)


@given(nested)
def test_what_repr_writes_is_read_exactly(value):
    assert lifted(repr(value)) == evaluated(repr(value))


@given(st.lists(st.sampled_from([*"[](){}',:-1e. ", "None", "null", "'a'", "N", "\\", '"']), max_size=7))
def test_anything_else_is_read_as_python_would_or_left_to_it(pieces):
    literal = "".join(pieces)
    assert lifted(literal) is None or lifted(literal) == evaluated(literal)


@pytest.mark.parametrize(
    "literal", ["(1)", "(1,)", "(1, 2]}", "{1, 2}", "N", "null", "'a' 'b'", "1] + [2", "'\\n'"]
)
def test_doubtful_literals_are_left_alone(literal):
    assert lifted(literal) is None


def test_code_that_asks_about_identity_gets_the_compilers_constants(runner):
    done = run(
        runner,
        "def solve(a, b):\n    return a is b",
        f"rows = [{PADDING}1000, 1000]\ncheck('a', solve(*rows[-2:]), True)",
    )
    assert done.checks[0].actual is True


@pytest.mark.parametrize("extra", ["", "check('count', len(rows), 2)\n"])
def test_variants_are_there_whether_or_not_the_whole_list_is_used(runner, extra):
    checks = f"rows = [[{PADDING}0], [-2]]\nfor n in rows[N-1]:\n    check('a', solve(n), 2)\n{extra}"
    done = runner.run_stage(whole(program(FIXED, checks)), Stage.BROKEN, 2)
    assert [check.actual for check in done.checks] == [2] * (1 + bool(extra))


def test_a_long_line_inside_a_string_stays_text():
    text = f'note = """\nrows = [{PADDING}0]\n"""\n'
    assert lift_literals(text) == (text, [])


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_lines_keep_their_numbers(runner, ending):
    text = program(
        f"rows = [{PADDING}'a']\n{FIXED}", "check('a', solve(rows[-N]), 0)\ncheck('b', solve(rows[-1]), 0)\n"
    )
    done = runner.run_stage(whole(text.replace("\n", ending)), Stage.BROKEN, 2)
    assert [check.fault and check.fault.line for check in done.checks] == [None, 6]


@pytest.mark.parametrize(
    ("line", "is_lifted"),
    [
        ("# the point is to the left", True),
        ('"""It\'s what\nthere is to say."""', True),
        ("same = a is b  # it is so", False),
        ("same = '#' if a is b else ''", False),
        ("same = f'{a is b}'", False),
        ("same = eval('a is b')", False),
    ],
)
def test_only_code_that_asks_about_identity_keeps_its_literals(line, is_lifted):
    assert bool(lift_literals(f"{line}\nfixtures = {[[1000, 1000]] * 50}\n")[1]) is is_lifted
