"""Helpers for text that people read."""

import re
import unicodedata
from collections.abc import Sequence

# What a page adds to prose: invisible characters, code marks, and a line break after a hyphen.
_LAYOUT = re.compile(r"[\u00ad\u200b\u2060\ufeff`]|(?<=\w-)\s+(?=\w)")
_TYPOGRAPHY = str.maketrans("“”‘’–—", "\"\"''--")
# Controls, marks that reorder the text around them, and halves of surrogate pairs.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Fillers and joiners that Python calls printable.
_BLANK = "\u034f\u115f\u1160\u2800\u3164\ufe0e\ufe0f\uffa0"


def bare_words(text: str) -> str:
    """`text` without the layout and typography that a page or an editor may have added."""
    return " ".join(unicodedata.normalize("NFC", _LAYOUT.sub("", text.translate(_TYPOGRAPHY))).split())


def counted(number: int, noun: str) -> str:
    """A number with its noun in the singular or plural: "1 case", "1,200 cases"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def ordinal(number: int) -> str:
    endings = {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{'th' if 10 < number % 100 < 14 else endings.get(number % 10, 'th')}"


def first_few(names: Sequence[str], limit: int = 4, separator: str = ", ") -> str:
    """At most `limit` of `names`, then how many are left: "a, b and 3 more"."""
    shown = separator.join(names[:limit])
    return shown if len(names) <= limit else f"{shown} and {len(names) - limit} more"


def as_sentence(text: str) -> str:
    """`text` with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def visible(text: object) -> str:
    """With characters that would hide or reorder text written out as escapes."""
    lines = str(text).replace("\r\n", "\n")
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], lines)


def visible_code(code: str) -> str:
    """With every character that cannot be seen, or told from a space, written out as its escape."""
    return re.sub(r"[^\t\n -~]", lambda found: _escaped_if_blank(found[0]), code)


def _escaped_if_blank(character: str) -> str:
    return character if character.isprintable() and character not in _BLANK else ascii(character)[1:-1]


def code_spans(message: str) -> list[str]:
    """Splits at backticks: the odd items are the code that the message quotes."""
    return re.split("`([^`]+)`", message)


def short_title(title: str) -> str:
    """A title on one line, without the "· case 01" by which the archive numbers a program's variants."""
    return re.sub(r" · case \d+$", "", " ".join(title.split()))
