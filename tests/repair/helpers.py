from itertools import product

from fmgui.repair import find_candidates
from fmgui.running import verify_case
from tests.support import make_case


def solver(code):
    namespace = {}
    exec(code, namespace)
    return namespace["solve"]


def withheld(right, broken, attempt, inputs, **fields):
    """A case with no repair, whose expected values come from `right`."""
    solve = solver(right)
    checks = "".join(f"check('#{n}', solve(*{args!r}), {solve(*args)!r})\n" for n, args in enumerate(inputs))
    return make_case(broken, attempt, None, checks, variants=(1,), **fields)


def search(runner, case, **options):
    return find_candidates(runner, verify_case(runner, case), **options)


def lists(values, longest):
    return [[list(items)] for size in range(longest + 1) for items in product(values, repeat=size)]
