"""Edit operators for numbers, texts and other literals."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from fmgui.worker.editing.code import Change, Code, number_of

_STARTING_VALUES = ["0", "1", "-1", "None", "float('inf')", "float('-inf')"]
_FORMATS = ["02d", "03d", "04d", ".1f", ".2f", "02x", "02X", "08b", "+d", ",", "g"]
_LONGEST_RESPELLED = 30  # characters


def nearby_number(code: Code, node: ast.expr) -> Iterator[str]:
    """`18` to `19` or `17`, and `0.5` to `1.0` or `0.25`."""
    match _whole_number(code, node):
        case int(number):
            yield from map(repr, (number + 1, number - 1) if number else (1,))
        case float(number):
            yield from map(repr, (number * 2, number / 2) if number else (1.0,))


def rescaled_number(code: Code, node: ast.expr) -> Iterator[str]:
    """`5` to `-5`, `50`, `10`, `7` or `3`, and `0.5` to `2.0`."""
    if number := _whole_number(code, node):
        others = (number + 2, number - 2) if isinstance(number, int) else (1 / number, number / 10)
        yield from (repr(round(other, 12)) for other in (-number, number * 10, number * 2, *others))


def opposite_truth(code: Code, node: ast.Constant) -> Iterator[str]:
    """`True` to `False`."""
    if isinstance(node.value, bool):
        yield repr(not node.value)


def other_literal(code: Code, node: ast.expr) -> Iterator[str]:
    """A number or a text that the code has elsewhere, or one that a search or a sum often starts from."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from (other for other in (*code.literals, "''", "' '") if other.endswith(("'", '"')))
    elif _whole_number(code, node) is not None or code.source(node) in _STARTING_VALUES[3:]:
        yield from (other for other in (*code.literals, *_STARTING_VALUES) if not other.endswith(("'", '"')))


def respelled_text(code: Code, node: ast.Constant) -> Iterator[str]:
    """A character dropped or moved by one place, a space added, or the other letter case."""
    if isinstance(text := node.value, str) and len(text) <= _LONGEST_RESPELLED:
        for index, character in enumerate(text):
            before, after = text[:index], text[index + 1 :]
            yield from (repr(before + after), repr(before + after[:1] + character + after[1:]))
        yield from map(repr, (text + " ", " " + text, text.swapcase(), text + text.swapcase(), text[::-1]))


def other_format(code: Code, node: ast.JoinedStr | ast.Constant) -> Iterator[Change]:
    """`f"{n}"` to `f"{n:02d}"`, and likewise in a text for `str.format`."""
    if isinstance(node, ast.JoinedStr) or isinstance(node.value, str):
        for field in re.compile(r"\{[^{}:]*((?::[^{}]*)?)\}").finditer(code.text, *code.span(node)):
            yield from (Change(*field.span(1), new) for new in ("", *(f":{spec}" for spec in _FORMATS)))


def _whole_number(code: Code, node: ast.expr) -> int | float | None:
    """Its value, unless it is only the digits of a negative number."""
    return number_of(node) if number_of(code.parents[node]) is None else None
