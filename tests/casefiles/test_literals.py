import json
import math
from collections import deque
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.fixtures import parse_fixtures, write_fixtures
from fmgui.casefiles.literals import arguments_text, as_json, parse_call, parse_value
from fmgui.model.fixture import Call, Fixture
from fmgui.model.values import identity

RICH = [
    (1,),
    {2},
    set(),
    frozenset({3}),
    {"a": -1.5, 4: None},
    b"\0",
    Fraction(1, 3),
    Decimal("1.10"),
    math.nan,
    -math.inf,
    10**5000,
    1 - 2j,
    {"$type": "kept as it is"},
]


def test_what_is_written_reads_back_the_same():
    call = Call((RICH, "it's"), {"width": True})
    assert parse_call(arguments_text(call)).key == call.key
    assert parse_call(f" shorten({arguments_text(call)})\n", "shorten").key == call.key
    assert parse_call(as_json(Call((RICH,)))).key == Call((RICH,)).key


def test_several_arguments_are_copied_as_a_fixture_file_has_them():
    assert json.loads(as_json(Call((1, 2), {"by": None}))) == {"args": [1, 2], "kwargs": {"by": None}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[1, 2]", "A '[' is never closed."),
        ("[1]]", "A ']' closes nothing."),
        ("1)(2", "A ')' closes nothing."),
        ("[1 2]", "At column 2: invalid syntax"),
        ("'open", "unterminated string"),
        ("interior", "interior is not a value. Put text in quotes."),
        ("open('notes', 'w')", "is not a value. Write numbers"),
        ("{[1]}", "unhashable"),
        ("-'a'", "is not a value"),
        ("Fraction(1, 0)", "is not a value"),
        ("[" * 150 + "]" * 150, "nested"),
        ("", "exactly one value"),
        ("1, 2", "exactly one value"),
    ],
)
def test_bad_text_says_what_is_wrong(text, message):
    with pytest.raises(Unreadable) as caught:
        parse_value(text)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2**53 + 1", 9007199254740993),
        ("[true, False, null, +1]", [True, False, None, 1]),
        ("(-inf, Fraction(1, 3), {1.5})", (-math.inf, Fraction(1, 3), {1.5})),
    ],
)
def test_a_value_is_typed_the_same_way_in_a_file_and_in_the_window(text, value):
    (fixture,) = parse_fixtures(f"check('a', solve({text}), {text})".encode()).distinct
    read = (parse_value(text), fixture.expected, *fixture.call.args)
    assert [*map(identity, read)] == [identity(value)] * 3


@pytest.mark.parametrize(
    ("value", "name"),
    [(RICH, "fixtures.py"), (date(2020, 1, 2), "fixtures.py"), (deque([1]), "fixtures.jsonl")],
)
def test_written_fixtures_read_back_with_their_marks(value, name):
    fixtures = [Fixture("é", Call((value,), {"by": 1}), value, confirmed=False), Fixture("b", Call(()), 2)]
    written_name, data = write_fixtures(fixtures, "solve")
    assert written_name == name
    read = parse_fixtures(data).distinct
    assert [(one.key, one.confirmed) for one in read] == [(one.key, one.confirmed) for one in fixtures]
