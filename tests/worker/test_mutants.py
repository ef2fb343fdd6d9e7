import ast

from fmgui.model.fixture import Call
from fmgui.worker.mutants import mutants_of

AWKWARD = '''\
import math
def solve(x: "é", *rest) -> tuple[int, 2]:
    """Naïve."""
    é, y = "ü" * 2, -x; z = abs(*rest)
    if x is None: return 0
    elif not (0 <= x <
              9):
        return f"{x + 1}"
    match x:
        case 1 | -2:
            y //= math.floor(x ** 2)
    return [k for k in sorted(rest) if k][1:], True and é
print(solve(1) + 1)
'''


def test_every_mutant_compiles_and_differs_only_under_study():
    mutants = mutants_of(AWKWARD, range(2, 13))
    trees = {ast.dump(ast.parse(mutant.applied_to(AWKWARD))) for mutant in mutants}
    assert len(trees) == len(mutants) > 20
    assert ast.dump(ast.parse(AWKWARD)) not in trees
    assert all(mutant.applied_to(AWKWARD).endswith("\nprint(solve(1) + 1)\n") for mutant in mutants)
    assert {2, 3, 8, 10}.isdisjoint(mutant.line for mutant in mutants)


def test_a_negative_number_is_edited_and_named_as_one():
    text = "def solve(xs):\n    return xs[-1]\n"
    edits = {each.name: each.applied_to(text).split()[-1] for each in mutants_of(text, range(1, 3))}
    assert edits == {
        "`-1` to `-2` in `return xs[-1]`": "xs[(-2)]",
        "`-1` to `0` in `return xs[-1]`": "xs[0]",
    }


def test_two_equal_negative_numbers_get_edits_of_different_names():
    names = [each.name for each in mutants_of("def solve(n):\n    return range(n, -1, -1)\n", range(1, 3))]
    assert "`range(n, -1, -1)` to `range(n, -1, -2)`" in names
    assert len(names) == len(set(names))


def test_a_mutant_keeps_the_precedence_of_what_it_replaces(runner):
    text = "def solve(n):\r\n    return 100 - abs(n + 3)\r\n"
    [mutant] = (each for each in mutants_of(text, range(1, 3)) if each.name == "`abs(n + 3)` to `n + 3`")
    assert runner.call(mutant.applied_to(text), "solve", [Call((10,))])[0].value == 87
