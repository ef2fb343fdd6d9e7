import re

import pytest

from fmgui.casefiles.recovery import recover_all
from fmgui.model.case import Stage, sha256_of
from tests.casefiles.pages import flattened
from tests.support import program

CLASSES = """\
class Stack:
    limit = 3

    def __init__(self):
        self.items = []

    @property
    def full(self):
        return len(self.items) >= self.limit


def solve(values):
    stack = Stack()
    for value in values:
        if stack.full:
            break
        stack.items.append(value)
    else:
        return None
    return stack.items


"""
HANDLERS = """\
def solve(texts):
    good, bad = [], 0
    for text in texts:
        try:
            number = int(text)
        except ValueError:
            bad += 1
        else:
            if number < 0: continue
            elif number: good.append(number)
        finally:
            text = None
    with open_log() as log:
        log.write(bad)
    return good
"""
CONTINUED = """\
def solve(a, b):
    table = {
        "sum": a + b,  # not: a - b
        "pair": [
            a,
            b,
        ],
    }
    total = max(a,
                b)
    if a and \\
            b:
        total += 1
    return table, total
"""
STRINGS = '''\
def solve(name):
    """Greet someone.

    The text keeps its lines:
    if it has any.
    """
    # A template, flush left.
    text = """Dear
%s:
bye"""
    return text % name
'''
NESTED = """\
def solve(grid):
    seen = set()
    def fill(row, column):
        pending = [(row, column)]
        while pending:
            r, c = pending.pop()
            if (r, c) in seen:
                continue
            seen.add((r, c))
            for nr, nc in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
                if 0 <= nr < len(grid) and 0 <= nc < len(grid[0]):
                    if grid[nr][nc]:
                        pending.append((nr, nc))
    count = 0
    for row, cells in enumerate(grid):
        for column, cell in enumerate(cells):
            if cell and (row, column) not in seen:
                fill(row, column)
                count += 1
    match count:
        case 0:
            return None
        case _:
            return count
"""
CODES = {
    "classes": CLASSES,
    "handlers": HANDLERS,
    "continued": CONTINUED,
    "strings": STRINGS,
    "nested": NESTED,
}


def recovered(damaged, original, siblings=()):
    return recover_all({Stage.BROKEN: (damaged, sha256_of(original))}, list(siblings), copied=True).get(
        Stage.BROKEN
    )


def reindented(code, unit):
    return re.sub(r"(?m)^(?:    )+", lambda indent: unit * (len(indent[0]) // 4), code)


@pytest.mark.parametrize("name", CODES)
def test_flattened_code_is_restored(name):
    text = program(CODES[name])
    assert recovered(flattened(text), text) == text


@pytest.mark.parametrize("unit", [" ", "  ", "\t"])
@pytest.mark.parametrize("code", [CLASSES, HANDLERS, NESTED], ids=["classes", "handlers", "nested"])
def test_other_indents_are_restored_also_where_the_harness_keeps_four(code, unit):
    for text in (reindented(program(code), unit), program(reindented(code, unit))):
        assert recovered(flattened(text), text) == text


@pytest.mark.parametrize("name", CODES)
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace("    ", "\t"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: re.sub("\n+", " \n", text),
        lambda text: text.replace("<", "&lt;").replace('"', "&quot;"),
        lambda text: text.replace(":\n", ":\n\n", 2),
    ],
    ids=["tabs", "double spacing", "blank lines lost", "entities", "stray blank lines"],
)
def test_damage_that_leaves_the_indentation_is_undone(name, damage):
    text = program(CODES[name])
    assert recovered(damage(text), text) == text


def test_a_sibling_gives_away_what_the_search_alone_cannot_find():
    irregular = "".join(f"if n == {n}:\n{' ' * (n * 5 % 7 + 1)}n += 1\n" + "\n" * (n % 3) for n in range(12))
    text, sibling = (program(f"n = {start}\n{irregular}") for start in (0, 1))
    assert recovered(flattened(text), text) is None
    assert recovered(flattened(text), text, [sibling]) == text


@pytest.mark.parametrize(
    "text", ["", "else:\nif x:\n", "'''\n(((\n", "x:\n" * 3000, "if x:\n" * 1500, "# c\n"]
)
def test_text_that_is_no_program_is_given_up_on(text):
    assert recovered(text, "something else") is None
