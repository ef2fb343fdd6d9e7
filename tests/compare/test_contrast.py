from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fmgui.compare.contrast import contrast
from fmgui.model.fixture import Comparison
from fmgui.model.values import Opaque
from tests.support import fmgui, write_record


def written(value, other, *rest, **options):
    pieces = contrast(value, other, *rest, **options).pieces()
    return "".join(f"«{text}»" if differs else text for text, differs in pieces)


@pytest.mark.parametrize(
    ("one", "other", "first", "second"),
    [
        ("a  b", "a b", "'a«␣␣»b'", "'a«␣»b'"),
        ("cafe\u0301", "caf\xe9", r"'caf«e\u0301»'", r"'caf«\xe9»'"),
        ("p\u0430y é", "pay é", r"'p«\u0430»y é'", "'p«a»y é'"),
        ("a\xa0b", "a b", r"'a«\xa0»b'", "'a«␣»b'"),
        ("valid", "self_crossing", "«'valid'»", "«'self_crossing'»"),
        (1, "1", "«1»", "«'1'»"),
        ((1, 2), [1, 2], "«(»1, 2«)»", "«[»1, 2«]»"),
        (0.1 + 0.2, 0.3, "0.3«0000000000000004»", "«0.3»"),
        ([1, 7, 2], [1, 2], "[1, «7», 2]", "[1«», 2]"),
        ({"a": [[0, 1]], "b": 2}, {"a": [[0, 9]]}, "{'a': [[0, «1»]], «'b': 2»}", "{'a': [[0, «9»]]«»}"),
        ({"a": 0, "b": 1}, {"b": 1, "a": 1}, "{'a': «0», 'b': 1}", "{'a': «1», 'b': 1}"),
        ({10: 0, 2: 1}, {2: 1, 10: 1}, "{2: 1, 10: «0»}", "{2: 1, 10: «1»}"),
        ({"\u0430": 1}, {"a": 1}, r"{«'\u0430': 1»}", "{«'a': 1»}"),
        ({1, 2}, {2, 3}, "{«1», 2«»}", "{2, «3»}"),
        (Opaque("A", "<x>"), Opaque("B", "<x>"), "<x>« (A)»", "<x>« (B)»"),
        ([Decimal("sNaN")], [1], "[«Decimal('sNaN')»]", "[«1»]"),
    ],
)
def test_the_difference_is_marked_and_spelt_out(one, other, first, second):
    assert (written(one, other), written(other, one)) == (first, second)


def test_a_long_value_is_cut_around_its_difference():
    assert written("x" * 5000 + "  " + "y" * 900, "x" * 5000 + " " + "y" * 900, limit=12) == "…xxx«␣␣»yyyyy…"
    assert written([*range(100_000), 5], [*range(100_000), 6], limit=12) == "…, 99999, «5»]"
    assert written(10**300 + 1, 10**300, limit=6) == "…0000«1»"


def test_what_is_within_the_tolerance_is_not_marked():
    assert written((1.001, 2.5), [1.0, 2.0], Comparison(0.01, True)) == "(1.001, «2.5»)"


values = st.recursive(
    st.integers(0, 2) | st.text("a \xe9e\u0301'", max_size=40) | st.none(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=8,
)


@given(values, values)
def test_unequal_values_never_read_alike(one, other):
    padding = list(range(300))
    first, second = (
        contrast([padding, one], [padding, other], limit=30),
        contrast([padding, other], [padding, one], limit=30),
    )
    assert (first.text == second.text) == (one == other)
    assert bool(first.spans) == (one != other)
    assert len(first.text) <= 30


def test_verify_and_reports_show_a_hidden_difference(tmp_path):
    same = "def solve(text):\n    return text\n"
    checks = "check('far', solve('x' * 900 + 'a  b'), 'x' * 900 + 'a b')\n"
    path = write_record(tmp_path / "case.json", broken=same, attempt=same, fixed=same, checks=checks)
    fmgui("report", path, "--no-audit", "-o", tmp_path / "out.md")
    for text in (fmgui("verify", path).stdout, (tmp_path / "out.md").read_text(encoding="utf-8")):
        assert "xa␣␣b" in text
        assert "xa␣b" in text


def test_another_word_is_marked_whole_and_a_misspelt_one_by_its_letters():
    assert contrast(["blocked"], ["ok"]).spans == ((1, 10),)
    assert contrast(["blocked"], ["blacked"]).spans == ((4, 5),)
