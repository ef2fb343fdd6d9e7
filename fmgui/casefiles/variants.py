"""Which variants a program has: the values that its `N = 1` may be given. The program is read, never run."""

import ast
import re
from collections.abc import Sequence
from itertools import islice

from fmgui.casefiles import limits
from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.harness import BANNER
from fmgui.casefiles.syntax import parse

ARCHIVE_VARIANTS = (1, 2, 3, 4, 5)

_OWN = re.compile(r"\nN *= *(\d{1,4})[ \t\r]*(?:[#;\n]|$)")
_MENTION = re.compile(r"N\b(?<!\wN)")
_LOOKUP = re.compile(r"\[ *N *(- *1 *)?\]")
_ASSIGNMENT = re.compile(r"\n(\w+) *(?::[^=\n]+)?= *")
_STRING = re.compile(r"""'[^'\\\n]*(?:\\.[^'\\\n]*)*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*\"""")
# A pair of brackets with all that is in it, to a depth of 16.
_BRACKETS = r"[\[({](?:[^][(){}]++|" * 16 + "(?!)" + r")*+[])}]" * 16
_OUTER_PIECE = re.compile(r"[^][(){}\n]+|[\[({]")
_INNER_PIECE = re.compile(rf"[^][(){{}}]+|{_BRACKETS}|[])}}]")
_MAX_LOOKUPS = 20


def own_variant(program: str) -> int | None:
    """The number in the program's `N = 1`."""
    found = _OWN.search("\n" + program.rpartition(BANNER)[2])
    return int(found[1]) if found else None


def variants_of(program: str) -> tuple[int, ...]:
    """One for each row of the table that `N` picks from, as in `fixtures[N - 1]`.

    A program that never reads `N` has only its own. One that only computes with it has the archive's five.
    """
    own = own_variant(program)
    if own is None:
        return (1,)
    if len(_MENTION.findall(program)) == 1:
        return (own,)
    code = re.sub("#.*", "", _STRING.sub("''", "\n" + program.rpartition(BANNER)[2]))
    tables = []
    for lookup in islice(_LOOKUP.finditer(code), _MAX_LOOKUPS):
        shift = 1 if lookup[1] else 0
        if keys := _keys(_table_before(code, lookup.start())):
            tables.append({key + shift for key in keys if key + shift >= min(own, 1)})
    return tuple(sorted({own, *(set.intersection(*tables) if tables else ARCHIVE_VARIANTS)}))


def _table_before(code: str, end: int) -> ast.expr | None:
    """What is subscripted at `end`, if it is written out at the top level and never changed."""
    name = re.split(r"\W", code[max(end - 100, 0) : end])[-1]
    assignments = [found for found in _ASSIGNMENT.finditer(code, 0, end) if found[1] == name or not name]
    if not assignments:
        return None
    if name and (len(assignments) > 1 or re.search(rf"{name}(?:\.| *[+*]=|\[[^]]*\] *=[^=])", code)):
        return None
    try:
        [statement] = parse(_outer_level(code, assignments[-1].end())).body
    except (Unreadable, ValueError):
        return None
    match statement:
        case ast.Expr(table) if name:
            return table
        case ast.Expr(ast.Subscript(table)):
            return table
    return None


def _outer_level(code: str, start: int) -> str:
    """The expression at `start` with its long inner brackets emptied: parsing those would be slow."""
    pieces, inside = [], False
    while piece := (_INNER_PIECE if inside else _OUTER_PIECE).match(code, start):
        text, start = piece[0], piece.end()
        pieces.append("()" if text[0] in "[({" and text[20:] else text)
        if len(text) == 1 and text in "[](){}":
            inside = not inside
    return "".join(pieces)


def _keys(table: ast.expr | None) -> Sequence[int]:
    """The subscripts that `table` takes. Empty where that cannot be told."""
    count = 0
    match table:
        case ast.Dict(keys):
            numbers = [key.value for key in keys if isinstance(key, ast.Constant) and type(key.value) is int]
            return numbers[: limits.VARIANTS] if len(numbers) == len(keys) else ()
        case ast.List(rows) | ast.Tuple(rows) if not any(isinstance(row, ast.Starred) for row in rows):
            count = len(rows)
        case ast.BinOp(rows, ast.Mult(), ast.Constant(int(times))) | ast.BinOp(
            ast.Constant(int(times)), ast.Mult(), rows
        ):
            count = len(_keys(rows)) * times
        case ast.BinOp(left, ast.Add(), right) if (first := _keys(left)) and (second := _keys(right)):
            count = len(first) + len(second)
        case ast.ListComp(_, [ast.comprehension(iter=source, ifs=[])]):
            count = len(_keys(source))
        case ast.Call(ast.Name("range"), [ast.Constant(int(stop))]):
            count = stop
        case ast.Call(ast.Name("range"), [ast.Constant(int(first_row)), ast.Constant(int(stop))]):
            count = stop - first_row
    return range(min(count, limits.VARIANTS))
