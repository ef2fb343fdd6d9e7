from hypothesis import given
from hypothesis import strategies as st

from fmgui.reports.diffs import unified


def shown(*arguments):
    return [f"{line.sign}{line.text}" for line in unified(*arguments)]


def marked(line):
    return [piece.text.strip() for piece in line.pieces if piece.changed]


def test_far_lines_are_folded_unless_asked_for():
    before = "".join(f"x = {n}\n" for n in range(1, 21))
    after = before.replace("x = 10\n", "x = -1\n")
    assert shown(before, after, range(1, 2)) == [
        *(" x = 1", "…6 unchanged lines", " x = 8", " x = 9"),
        *("-x = 10", "+x = -1", " x = 11", " x = 12", "…8 unchanged lines"),
    ]


def test_each_change_in_a_very_long_line_is_found_and_the_rest_is_cut():
    before = f"fixtures = {[(f'case {n}', [n, n + 1], n * 2) for n in range(400)]}\n"
    after = before.replace("[100, 101], 200)", "[100, 101], 7)").replace("[300, 301]", "[300, 9]")
    old, new = unified(before, after)
    assert (marked(old), marked(new)) == (["200),", "301],"], ["7),", "9],"])
    assert "case 100" in new.text and "case 300" in new.text and len(new.text) < 500


def test_a_huge_change_is_cut_with_a_count():
    assert shown("", "x\n" * 1000)[299:] == ["+x", "…700 more lines"]


@given(*[st.lists(st.sampled_from(["a", "a b", "b < c", "", "  d"]), max_size=8)] * 2)
def test_both_texts_can_be_read_back(before, after):
    lines = unified(*("".join(f"{line}\n" for line in text) for text in (before, after)), range(99))
    assert [line.text for line in lines if line.sign != "+"] == before
    assert [line.text for line in lines if line.sign != "-"] == after


def test_an_invisible_character_is_written_out():
    lines = unified("key = 'a\u200bb'\n", "key = 'ab'\n")
    assert [line.text for line in lines] == ["key = 'a\\u200bb'", "key = 'ab'"]
