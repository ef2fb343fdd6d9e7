import pytest

from fmgui.casefiles.variants import variants_of

ROW = "[('a, b] # (', [1, [2, 3]], {'k': \"it's\"}), ('long enough to be left out', 0, 0)]"
FIVE = (1, 2, 3, 4, 5)


@pytest.mark.parametrize(
    ("harness", "variants"),
    [
        (f"rows = [{ROW}]\nfor row in rows[N-1]: pass", (1,)),
        (f"rows = [{', '.join([ROW] * 7)}]\nuse(rows[N - 1])", (1, 2, 3, 4, 5, 6, 7)),
        (f"rows = [  # it's [three]\n    {ROW},\n    {ROW},  # N\n    [],\n]\nuse(rows[N-1])", (1, 2, 3)),
        (f"rows = [{ROW}] * 3  # alike\nuse(rows[N-1])", (1, 2, 3)),
        (f"rows: list = [{ROW}] + [{ROW}]\nuse(rows[N-1])", (1, 2)),
        (f"rows = [{ROW}, {ROW}][N-1]", (1, 2)),
        (f"rows = {{1: {ROW}, 3: {ROW}}}\nuse(rows[N])", (1, 3)),
        (f"rows = [None, {ROW}, {ROW}]\nuse(rows[N])", (1, 2)),
        ("rows = [make(k) for k in range(1, 4)]\nuse(rows[N-1])", (1, 2, 3)),
        ("a = [1, 2, 3]\nb = [1, 2]\nuse(a[N-1], b[N-1])", (1, 2)),
        ("check('a', solve(3), 3)", (1,)),
        ("check('a', solve(N + 1), 3)", FIVE),
        (f"rows = [{ROW}]\nrows.extend(more)\nuse(rows[N-1])", FIVE),
        (f"rows = [{ROW}]\nuse(rows[(N-1) % len(rows)])", FIVE),
        ("rows = load()\nuse(rows[N-1])", FIVE),
        ("def solve(n):\n    best = [0]\n    return best[N-1]", FIVE),
    ],
)
def test_variants_are_counted_from_the_program(harness, variants):
    assert variants_of(f"import json\nN = 1\n{harness}\n") == variants


def test_the_programs_own_variant_is_always_one_of_them():
    assert variants_of("N = 7\nprint(N)\n") == (*FIVE, 7)
    assert variants_of("print(1)\n") == (1,)
