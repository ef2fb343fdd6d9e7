import ast

import pytest

from fmgui.worker.editing.code import Change, Code
from fmgui.worker.editing.operators import OPERATORS, operators_for
from fmgui.worker.editing.slots import RAISED, slots_at
from fmgui.worker.editing.tokens import tidied

EVERY_CONSTRUCT = """\
LIMIT, OTHER = 3, 4
SCALE = 0.5
BASE = 2
def clean(word):
    return word.strip("ab").lower()
def pieces(rows):
    yield rows
def solve(rows, é=None):
    table, best, seen = {}, None, set()
    grid = [[0] * 2] * SCALE
    found = False
    for i in range(len(rows)):
        for j in range(1, i):
            x, y = rows[i][j], rows[j][-1]
            if (x  # why not?
                    == y and é is None or not seen):
                table[x] = [y]; found = True
            elif 0 <= x < 9 and x in (1, 2):
                seen.add(x)
                continue
            best += round(x / y) - abs(x - y) % 7 * 2 + 1
    while best > 0:
        best - 1
    if best:
        best = max(best, 1)
    for row in rows:
        if x not in seen: return []
        row.append(f"{x}")
    return sorted((r for r in rows[1:] if r), key=lambda r: r[0]) if found else {clean(w) for w in rows}
"""


def watched(code, place):
    for slot in slots_at(code, place):
        slot.types = {"best": int, "seen": set, "rows": list}
        slot.variables = [{"best": 1, "seen": {1}, "rows": [1]}] * 2
        slot.values = [3, RAISED]
        yield slot


def edits_of(text):
    """Each edited text, with the name of its operator."""
    code = Code(text)
    for place in [*code.nodes, *code.gaps]:
        for target in [place, *watched(code, place)]:
            for _, operator in operators_for(target):
                for edit in operator.edits(code, target):
                    change = edit if isinstance(edit, Change) else edit.change
                    yield operator.function.__name__, change.applied_to(text)


def test_every_operator_makes_a_program_of_awkward_code():
    working = set()
    for name, text in edits_of(EVERY_CONSTRUCT):
        if name not in working and text != EVERY_CONSTRUCT and parses(text):
            working.add(name)
    assert working == {operator.function.__name__ for rows in OPERATORS.values() for operator in rows}


def parses(text):
    try:
        return bool(ast.parse(text))
    except SyntaxError:
        return False


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a ^= a - 1", "a &= a - 1"),
        ("return len(xs) - 1", "return len(xs)"),
        ("return a - b > 1", "return abs(a - b) > 1"),
        ("return []", "return [[]]"),
        ("return xs[a] + b", "return xs[a] + xs[b]"),
        ("max(a, b)", "a = max(a, b)"),
        ("a == b", "a = b"),
        ("xs[a, b] = min(xs[b], 1)", "xs[b] = min(xs[b], 1)"),
        ("return len(xs) == 0", "return len(xs) <= 1"),
        ("return xs[a][b]", "return xs[b][a]"),
        ("return (a + b) % 12", "return (a + b - 1) % 12 + 1"),
    ],
)
def test_one_edit_makes_a_small_repair_as_a_person_would_write_it(old, new):
    broken, right = (f"def solve(xs, a, b):\n    {line}\n" for line in (old, new))
    assert right in {tidied(text, broken) for _, text in edits_of(broken) if parses(text)}


def test_tidying_keeps_the_authors_parentheses_and_those_of_a_tuple():
    original = "for x in {a, b}:\n    y = (x < a) and b\n"
    edited = "for x in ((a, b)):\n    y = (x < a) or (b - 1)\n"
    assert tidied(edited, original) == "for x in (a, b):\n    y = (x < a) or b - 1\n"
