import json
from fractions import Fraction

import pytest

from fmgui.casefiles import LoadError, read_fixtures
from fmgui.log import notices_shown
from fmgui.model.fixture import Call, Fixture
from tests.casefiles.pages import saved
from tests.support import FIXTURES, needs_shared


@pytest.mark.parametrize(
    "text",
    [
        "[[1, [2]], 3]\n[[4], null]\n",
        "\ufeff# a comment\r\n[[1, [2]], 3]\r\n\r\n[[4], null]",
        "```jsonl\n[[1,\xa0[2]], 3]\n[[4], null]\n```\n",
        "[\n [[1, [2]], 3],\n [[4], null]\n]",
        '{"args": [1, [2]], "expected": 3}\n{"input": 4, "expected": null}',
        '{"source": "x", "fixtures": [{"args": [1, [2]], "expected": 3}, {"input": 4, "expected": null}]}',
        'pair = [2]\ncheck("fixture 1", f(1, pair), 2**2 - 1)\ncheck("fixture 2", f(4), None)',
    ],
)
def test_every_form_gives_the_same_fixtures(tmp_path, text):
    expected = [Fixture("fixture 1", Call((1, [2])), 3), Fixture("fixture 2", Call((4,)), None)]
    assert read_fixtures(saved(tmp_path, text)) == expected


def test_a_single_line_is_one_fixture(tmp_path):
    assert read_fixtures(saved(tmp_path, "[[[3, 1]], [1, 3]]")) == [
        Fixture("fixture 1", Call(([3, 1],)), [1, 3])
    ]


def test_values_that_json_lacks_can_be_tagged_or_written_in_python(tmp_path):
    tagged = {
        "$type": "tuple",
        "value": [{"$type": "fraction", "value": [1, 3]}, {"$type": "set", "value": []}],
    }
    item = {
        "label": "a",
        "group": "g",
        "kwargs": {"x": {"$type": "float", "value": "inf"}},
        "expected": tagged,
    }
    python = 'group("g")\ncheck("a", f(x=float("inf")), (Fraction(1, 3), set()))'
    expected = [Fixture("a", Call((), {"x": float("inf")}), (Fraction(1, 3), set()), "g")]
    assert read_fixtures(saved(tmp_path, json.dumps([item]))) == expected
    assert read_fixtures(saved(tmp_path, python)) == expected


DOUBLING = f"a0 = {'x' * 4000!r}\n" + "".join(f"a{n + 1} = [a{n}, a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no fixture"),
        ("[[1], 2]\n[1, 2]\n", "line 2: expected [[args], expected]"),
        ("[[1], 2]\n[[1] 2]\n", "line 2, column 6"),
        ("[[[1], 2], [[3], 4]]", "one fixture or a list of two"),
        ('[{"input": 1}]', 'fixture 1: "expected" is missing'),
        ('{"input": 1, "args": [1], "expected": 1}', "either"),
        ('{"input": 1, "expected": 1, "expected": 2}', "'expected' twice"),
        ('{"input": {"$type": "tuple"}, "expected": 1}', "malformed tagged value"),
        ('{"input": 1, "expected": 1, "variants": [2]}', "variant 1 has no fixture"),
        ('{"input": 1, "expected": 1, "variants": "all"}', "variants must be a list"),
        ("[[" + "[" * 90 + "]" * 90 + "], 1]", "limit of 64 levels"),
        ('\ncheck("a", f(open("x", "w")), 1)', "line 2: open('x', 'w') is not a value"),
        ('{"args": [1], "kwarg": {"a": 1}, "expected": 1}', "no key 'kwarg'. Is 'kwargs' meant?"),
        ('{"input": 1, "expected": 1, "variant": 2}', "no key 'variant'. Is 'variants' meant?"),
        ('{"input": 1, "Expected": 1}', "no key 'Expected'. Is 'expected' meant?"),
        ('{"input": 1, "expected": 1, "confirmed": "no"}', "confirmed must be true or false"),
        ('check("a", f(1), 1, variant=[2])', "no keyword variant"),
        ("import os", "line 1: expected check("),
        ('check("a", f(ring), 1)', "ring is not defined above"),
        ('check("a", f(9**9**9), 1)', "at most 10,000 bits"),
        ('check("a", f([0] * 10**9), 1)', "numbers only"),
        ('check("a", f(1), 1', "line 1"),
        pytest.param(DOUBLING, "limit of 2,000,000 values", id="doubling"),
    ],
)
def test_a_bad_file_names_the_place_and_the_cause(tmp_path, text, cause):
    path = saved(tmp_path, text)
    with pytest.raises(LoadError) as raised:
        read_fixtures(path)
    assert (raised.value.path, cause in raised.value.cause) == (str(path), True), raised.value


@needs_shared
def test_the_outside_fixtures_load():
    assert [len(read_fixtures(path)) for path in sorted(FIXTURES.glob("*.json"))] == [12, 26, 57]


def test_a_key_that_decides_nothing_is_named_once(tmp_path):
    notices = []
    with notices_shown(notices.append):
        path = saved(tmp_path, '{"input": 1, "expected": 1, "lable": "a", "why": "b"}\n' * 2)
        assert len(read_fixtures(path)) == 2
    assert notices == [
        f"{path} has the key 'lable', which is not used. Is 'label' meant?",
        f"{path} has the key 'why', which is not used.",
    ]
