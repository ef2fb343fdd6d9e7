import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fmgui.casefiles import LoadError, decode, read_text
from tests.casefiles.pages import saved


@settings(max_examples=60)
@given(
    st.text().filter(lambda text: text[:1] not in ("\ufeff", "\0")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
)
def test_unicode_is_read_rightly_however_little_it_looks_like_prose(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ['x="ÀÉÎõü"', "# “q” – x\n", "é", "charset=utf-8 ±"])
def test_windows_1252_is_read_rightly(text):
    assert decode(text.encode("cp1252")) == text


def test_bytes_in_no_known_encoding_are_refused_by_name(tmp_path):
    with pytest.raises(LoadError, match=r"case\.txt: this is not text in"):
        read_text(saved(tmp_path, b"a\x81\x8d"))
