"""Code and values as an explanation quotes them: short, and with code between backticks."""

import re

from fmgui.compare.alignment import first_unequal
from fmgui.compare.contrast import contrast
from fmgui.model.prose import visible_code
from fmgui.model.run import Check, Outcome
from fmgui.model.trace import UNKNOWN, Site, value_of

LONGEST_CODE = 60
LONGEST_ANSWER = 32
_LONGEST_VALUE = 44
_LONGEST_MEMBERS = 22
_STRING_OR_SIGN = re.compile(r"""(["'])(?:\\.|(?!\1).)*+\1|[][(){},]""")


def cut(text: str, limit: int) -> str:
    """`text` in at most `limit` characters, with nothing invisible in it."""
    # A backtick in the case's own text must not be taken for the end of code.
    text = visible_code(text).replace("`", "\\x60")
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quoted(code: str) -> str:
    return f"`{cut(code, LONGEST_CODE)}`"


def code_of(site: Site) -> str:
    return quoted(_text_of(site))


def codes_of(one: Site, other: Site) -> tuple[str, str]:
    """Two versions of some code, each with the place where they differ in sight."""
    mine, theirs = _around_difference(_text_of(one), _text_of(other), LONGEST_CODE)
    return f"`{mine}`", f"`{theirs}`"


def values_of(one: str, other: str) -> tuple[str, str]:
    """Two of a trace's texts, cut around their difference, which may lie beyond where those texts end."""
    mine, theirs = value_of(one), value_of(other)
    if "…" in one + other and mine is not UNKNOWN and theirs is not UNKNOWN:
        one = contrast(mine, theirs, limit=_LONGEST_VALUE).text
        other = contrast(theirs, mine, limit=_LONGEST_VALUE).text
    return _around_difference(one, other, _LONGEST_VALUE)


def _around_difference(one: str, other: str, limit: int) -> tuple[str, str]:
    """Two texts of at most `limit` characters. Long ones lose the start that they share."""
    same = first_unequal(one, other, min(len(one), len(other)))
    if max(len(one), len(other)) > limit and same > limit // 2:
        comma = one.rfind(", ", same - limit // 2, same - 4)
        start = comma if comma > 0 else same - limit // 3
        opening = one[0] if one[0] in "[({'\"" else ""
        one, other = (f"{opening}…{text[start:]}" for text in (one, other))
    return cut(one, limit), cut(other, limit)


def first_members(text: str) -> str:
    """A long list, dict or object cut to its first few members, which mostly say which one it is."""
    depth, ends = 0, []
    for token in _STRING_OR_SIGN.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "," and depth == 1:
            ends.append(token.start())
    end = max((end for end in ends if end < _LONGEST_MEMBERS), default=0)
    return f"{text[:end]}, …{text[-1]}" if end and len(text) > _LONGEST_MEMBERS else text


def error_of(check: Check) -> str:
    """Such as "KeyError ('Ada')"."""
    name, _, text = (check.fault.message if check.fault else "").partition(": ")
    return f"{name} ({cut(text, LONGEST_CODE)})" if text and check.outcome is Outcome.ERROR else name


def _text_of(site: Site) -> str:
    return ("for " if site.syntax == "For" else "") + site.code
