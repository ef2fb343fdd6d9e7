"""Compares two versions of a text token by token, and spells an edited text as its author would."""

from __future__ import annotations

import ast
import re
from difflib import SequenceMatcher
from itertools import accumulate, takewhile
from operator import eq
from typing import NamedTuple

_OPENS_A_GROUP = r"(?<![\w)\]])"  # before a parenthesis that is not a call's
_TOKEN = re.compile(r"""(\n[ \t]*|[ \t]*)('[^'\n]*'|"[^"\n]*"|\d+\.\d+|\w+|[-+*/<>=!|&%]+|\S)""")


class Token(NamedTuple):
    space: str  # what stands before it on its line, or a line break and the indentation
    text: str
    start: int

    @property
    def meaning(self) -> tuple[str, str]:
        """The same whatever the spacing within a line and the style of quotes."""
        return self.space if "\n" in self.space else "", self.text.replace('"', "'")


def tokens_of(text: str) -> list[Token]:
    return [Token(found[1], found[2], found.start(2)) for found in _TOKEN.finditer(text)]


def token_changes(old: list[Token], new: list[Token]) -> list[tuple[slice, slice]]:
    """The runs of tokens that differ, as a slice of each list."""
    old_words, new_words = [token.meaning for token in old], [token.meaning for token in new]
    # The matcher is slow on long texts, and an edit leaves most of both ends alone.
    head = _length_in_common(old_words, new_words)
    tail = _length_in_common(old_words[head:][::-1], new_words[head:][::-1])
    middles = old_words[head : len(old) - tail], new_words[head : len(new) - tail]
    runs = SequenceMatcher(None, *middles, autojunk=False).get_opcodes()
    return [
        (slice(head + start, head + stop), slice(head + first, head + last))
        for tag, start, stop, first, last in runs
        if tag != "equal"
    ]


def _length_in_common(one: list[tuple[str, str]], other: list[tuple[str, str]]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def changed_spans(text: str, other: str) -> list[tuple[int, int]]:
    """The characters of `text` that `other` has differently. An insertion is an empty span."""
    tokens, spans = tokens_of(text), []
    for run, _ in token_changes(tokens, tokens_of(other)):
        last = tokens[max(run.stop - 1, 0)]
        end = last.start + len(last.text)
        spans.append((tokens[run.start].start if tokens[run] else end, end))
    return spans


def tidied(text: str, original: str) -> str:
    """`text` without the needless parentheses that editing adds, and otherwise spelled as `original`."""
    meaning = _meaning(text)

    def means_the_same(other: str) -> bool:
        try:
            return _meaning(other) == meaning
        except SyntaxError:
            return False

    for start in reversed([found.start() for found in re.finditer(_OPENS_A_GROUP + r"\(", text)]):
        depths = accumulate({"(": 1, ")": -1}.get(character, 0) for character in text[start:])
        end = next((index for index, depth in enumerate(depths, start) if depth == 0), start)
        bare = text[:start] + text[start + 1 : end] + text[end + 1 :]
        is_kept = _is_the_authors(text, start, end + 1, original) or _is_tuple(text[start : end + 1])
        if not is_kept and means_the_same(bare):
            text = bare
    for line in set(text.split("\n")) - set(original.split("\n")):
        for quoted in re.findall(r"'[^'\"\\]*'", line):
            if quoted not in original and (double := quoted.replace("'", '"')) in original:
                respelled = text.replace(quoted, double)
                text = respelled if means_the_same(respelled) else text
    return text


def _meaning(text: str) -> str:
    """The same for `(a or b) or c` as for `a or b or c`."""
    tree = ast.parse(text)
    for node in reversed(list(ast.walk(tree))):
        if isinstance(node, ast.BoolOp):
            parts = [
                part.values if isinstance(part, ast.BoolOp) and part.op == node.op else [part]
                for part in node.values
            ]
            node.values = [value for values in parts for value in values]
    return ast.dump(tree)


def _is_the_authors(text: str, start: int, end: int, original: str) -> bool:
    """Whether the original has these parentheses, with the same characters on at least one side."""
    with_left, with_right = text[max(start - 2, 0) : end], text[start : end + 2]
    return with_left in original or bool(re.search(_OPENS_A_GROUP + re.escape(with_right), original))


def _is_tuple(group: str) -> bool:
    """Whether these parentheses are the innermost around a tuple, which reads better with them."""
    try:
        node = ast.parse(group, mode="eval").body
    except SyntaxError:
        return False
    return isinstance(node, ast.Tuple) and node.col_offset == 0
