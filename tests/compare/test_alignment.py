import pytest

from fmgui.compare.alignment import paired


@pytest.mark.parametrize(
    ("one", "other", "pairs"),
    [
        ("abc", "ac", [(0, 0), (1, None), (2, 1)]),
        ("ab", "ba", [(0, 0), (1, 1)]),
        ("abcd", "bcde", [(0, None), (1, 0), (2, 1), (3, 2), (None, 3)]),
    ],
)
def test_items_are_paired_by_position_unless_they_have_shifted(one, other, pairs):
    assert list(paired(one, other)) == pairs
