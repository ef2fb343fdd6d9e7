"""Invariants of texts: their words, characters and format."""

import re
from collections.abc import Iterator
from functools import partial

from fmgui.inputs.invariants.base import ENOUGH, Invariant
from fmgui.inputs.shapes import TextShape

_SAME_CLASS = ("[a-z]", "[A-Z]", "[0-9]")


def usual(shape: TextShape) -> Iterator[Invariant]:
    examples = shape.examples
    yield Invariant(shape, "is empty", bool)
    if len(examples) >= ENOUGH and (size := len(examples[0])):
        yield Invariant(shape, f"has a length other than {size}", lambda text: len(text) == size)
    if shape.is_keyword:
        known = set(shape.vocabulary)
        yield Invariant(shape, "is a word that neither they nor the code have", known.__contains__)
        return
    alphabet = "".join(shape.alphabet)
    classes = [kind for kind in _SAME_CLASS if len(re.findall(kind, alphabet)) > ENOUGH]
    allowed = re.compile(f"(?:{'|'.join([f'[{re.escape(alphabet)}]', *classes])})*+")
    yield Invariant(shape, "has another kind of character", lambda text: bool(allowed.fullmatch(text)))
    has_format = False
    for digits in (r"\d+", r"\d"):
        if len({_pattern(digits, text) for text in examples}) * ENOUGH <= len(examples):
            has_format = True
            yield same_format(shape, digits)
    # A format counts the signs already. A backtick would be taken for the start of code in a message.
    signs = re.findall(r"[^\w\s`]", examples[0]) if len(examples) >= ENOUGH and not has_format else ()
    for sign in sorted(set(signs)):
        times = examples[0].count(sign)
        yield Invariant(shape, f"does not have {times} of {sign!r}", partial(_has_times, sign, times))
    if any(re.search(r"[(\[{]", text) for text in examples):
        yield Invariant(shape, "has unbalanced brackets", _is_balanced)


def same_format(shape: TextShape, digits: str) -> Invariant:
    patterns = {_pattern(digits, text) for text in shape.examples}
    return Invariant(shape, "has another format", lambda text: _pattern(digits, text) in patterns)


def _pattern(digits: str, text: str) -> str:
    """Such as "9:9 a" or "99:99 a" for "10:30 pm", as `digits` matches a run of them or one."""
    return re.sub(digits, "9", re.sub(r"[^\W\d]+", "a", text))


def _has_times(sign: str, times: int, text: str) -> bool:
    return text.count(sign) == times


def _is_balanced(text: str) -> bool:
    waiting = []
    for bracket in re.findall(r"[][(){}]", text):
        if bracket in "([{":
            waiting.append(bracket)
        elif not waiting or waiting.pop() + bracket not in ("()", "[]", "{}"):
            return False
    return not waiting
