"""A contract's words, whichever page or editor they came through."""

import re
import unicodedata

# What a page adds to prose: invisible characters, code marks, and a line break after a hyphen.
_LAYOUT = re.compile(r"[\u00ad\u200b\u2060\ufeff`]|(?<=\w-)\s+(?=\w)")
_TYPOGRAPHY = str.maketrans("“”‘’–—", "\"\"''--")


def bare_words(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _LAYOUT.sub("", text.translate(_TYPOGRAPHY))).split())
