"""Writes a value so that the eye can see how it differs from another."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from fmgui.compare.alignment import first_unequal, paired
from fmgui.model.fixture import Comparison
from fmgui.model.values import Value, show

STRICT = Comparison()
_LONGEST = 400  # characters kept on each side of the first difference
_MOST_ALIGNED = 200  # items; aligning takes time by the square of their number
_SHORT_WORD, _LONGEST_LEAF = 12, 5000  # Python writes no integer that is longer
# A run of spaces counts as one character, so that both sides show the whole run.
_CHARACTER = re.compile(" +|.", re.DOTALL)
_WORDS = re.compile(r"[A-Za-z][\w -]{0,23}", re.ASCII)
_NESTING = (list, tuple, dict)

_Piece = tuple[str, bool]  # text, and whether it differs


@dataclass(frozen=True)
class MarkedText:
    """One line of text, with the stretches that differ. An empty stretch is where something is missing."""

    text: str
    spans: tuple[tuple[int, int], ...] = ()

    def cut(self, limit: int) -> "MarkedText":
        """At most `limit` characters, which include the start of the first difference."""
        if len(self.text) <= limit:
            return self
        first, last = self.spans[0] if self.spans else (0, 0)
        start = 0 if last < limit - 1 else max(0, min(first - limit // 3, len(self.text) - limit))
        end = start + limit
        text = self.text[start:end]
        if start:
            text = "…" + text[1:]
        if end < len(self.text):
            text = text[:-1] + "…"
        spans = ((left - start, min(right, end) - start) for left, right in self.spans if left < end)
        return MarkedText(text, tuple(spans))

    def pieces(self) -> Iterator[_Piece]:
        """The text in order, each piece with whether it differs."""
        done = 0
        for start, end in self.spans:
            yield self.text[done:start], False
            yield self.text[start:end], True
            done = end
        yield self.text[done:], False


def contrast(value: Value, other: Value, comparison: Comparison = STRICT, limit: int = 200) -> MarkedText:
    """`value` as Python writes it, cut around its first difference from `other`.

    In the part that differs, a space is written as ␣ and any character beyond ASCII as its escape, so the
    text alone shows the difference where the spans cannot be drawn.
    """
    text = ""
    spans: list[tuple[int, int]] = []
    for piece, differs in _pieces(value, other, comparison):
        if differs:
            start = spans.pop()[0] if spans and spans[-1][1] == len(text) else len(text)
            spans.append((start, len(text) + len(piece)))
        text += piece
        if spans and len(text) > spans[0][0] + max(limit, _LONGEST):
            break
    return MarkedText(text, tuple(spans)).cut(limit)


def preview(value: Value, limit: int = 200) -> str:
    """The same as `show`, in a time that does not grow with the value."""
    return show(pruned(value, limit) if type(value) in _NESTING else value, limit)


def pruned(value: Value, most: int) -> Value:
    """A copy of `value` with only its first `most` members, counted at every depth."""
    return _pruned(value, iter(range(most)))


def _pruned(value: Value, allowance: Iterator[int]) -> Value:
    if type(value) is dict:
        return {
            key: _pruned(item, allowance) for (key, item), _ in zip(value.items(), allowance, strict=False)
        }
    if type(value) in (list, tuple):
        return type(value)(_pruned(item, allowance) for item, _ in zip(value, allowance, strict=False))
    return value


def _pieces(value: Value, other: Value, comparison: Comparison) -> Iterator[_Piece]:
    def item(mine: Value, theirs: Value) -> Iterator[_Piece]:
        return _pieces(mine, theirs, comparison)

    if comparison.matches(value, other):
        yield preview(value, _LONGEST), False
    elif isinstance(value, str) and isinstance(other, str):
        yield from [(ascii(value), True)] if _are_other_words(value, other) else _text(value, other)
    elif isinstance(value, list | tuple) and isinstance(other, list | tuple) and value:
        wrong_type = type(value) is not type(other) and not comparison.sequences_alike
        opening, closing = ("[", "]") if isinstance(value, list) else ("(", ",)" if len(value) == 1 else ")")
        yield opening, wrong_type
        yield from _items(value, other, lambda member, differs: preview(member, _LONGEST), item, ", ")
        yield closing, wrong_type
    elif isinstance(value, dict) and isinstance(other, dict):
        yield from _dict(value, other, comparison)
    elif isinstance(value, set | frozenset) and isinstance(other, set | frozenset) and value:
        yield from _set(value, other)
    else:
        yield from _leaf(value, other)


def _items(
    items: Sequence[Value],
    others: Sequence[Value],
    write: Callable[[Value, bool], str],
    compare: Callable[[Value, Value], Iterable[_Piece]],
    separator: str,
) -> Iterator[_Piece]:
    """`compare` writes an item that has a counterpart, and `write` one that is equal or extra."""
    same = first_unequal(items, others, min(len(items), len(others)))
    start, before = same, ""
    while start and len(before) < _LONGEST:
        start -= 1
        before = (separator if start else "") + write(items[start], False) + before
    yield ("…" if start else "") + before, False
    mine, theirs = items[same : same + _MOST_ALIGNED], others[same : same + _MOST_ALIGNED]
    for index, counterpart in paired(list(map(preview, mine)), list(map(preview, theirs))):
        if index is None:
            yield "", True
            continue
        yield separator if same + index else "", False
        if counterpart is None:
            yield write(mine[index], True), True
        else:
            yield from compare(mine[index], theirs[counterpart])
    if len(items) > same + _MOST_ALIGNED:
        yield separator + "…", False


def _are_other_words(text: str, other: str) -> bool:
    """The letters that two such words happen to share mean nothing."""
    are_words = all(_WORDS.fullmatch(words) for words in (text, other))
    return are_words and text[0] != other[0] and SequenceMatcher(None, text, other).ratio() < 0.5


def _text(text: str, other: str) -> Iterator[_Piece]:
    def write(characters: str, differs: bool) -> str:
        return ascii(characters)[1:-1].replace(" ", "␣") if differs else repr(characters)[1:-1]

    def compare(mine: str, theirs: str) -> list[_Piece]:
        return [(write(mine, mine != theirs), mine != theirs)]

    same = first_unequal(text, other, min(len(text), len(other)))
    window = slice(max(0, same - 2 * _LONGEST), same + _MOST_ALIGNED)
    quote = '"' if "'" in text else "'"
    yield "…" if window.start else quote, False
    yield from _items(_CHARACTER.findall(text[window]), _CHARACTER.findall(other[window]), write, compare, "")
    yield "…" if window.stop < len(text) else quote, False


def _dict(value: dict[Value, Value], other: dict[Value, Value], comparison: Comparison) -> Iterator[_Piece]:
    strays = [key for key in other if key not in value]
    if len(value) == len(other) <= _MOST_ALIGNED and not strays and list(value) != list(other):
        keys = sorted(value, key=lambda key: (key, "") if type(key) is int else (0, show(key)))
        value = {key: value[key] for key in keys}  # so that the two line up
    yield "{", False
    for index, (key, item) in enumerate(value.items()):
        yield ", " if index else "", False
        if key in other:
            yield f"{show(key)}: ", False
            yield from _pieces(item, other[key], comparison)
        else:
            yield f"{_stray(key, strays)}: {preview(item)}", True
    yield from [("", True)] if strays else []
    yield "}", False


def _set(value: set[Value] | frozenset[Value], other: set[Value] | frozenset[Value]) -> Iterator[_Piece]:
    strays = sorted(other - value, key=show)
    yield "{", False
    for index, member in enumerate(sorted(value, key=show)):
        yield ", " if index else "", False
        yield (show(member), False) if member in other else (_stray(member, strays), True)
    yield from [("", True)] if strays else []
    yield "}", False


def _stray(key: Value, their_strays: Sequence[Value]) -> str:
    """A key that the other side lacks may look just like one that only the other side has."""
    return contrast(key, their_strays[0]).text if their_strays else show(key)


def _leaf(value: Value, other: Value) -> Iterator[_Piece]:
    text, theirs = preview(value, _LONGEST_LEAF), preview(other, _LONGEST_LEAF)
    if text == theirs and (kind := _type_name(value)) != _type_name(other):
        yield text, False
        yield f" ({kind})", True
        return
    # Of two long numbers, only the digits from the first that differs.
    same = first_unequal(text, theirs, min(len(text), len(theirs))) if len(text) > _SHORT_WORD else 0
    yield text[:same], False
    yield text[same:], True


def _type_name(value: Value) -> str:
    return getattr(value, "type_name", type(value).__name__)
