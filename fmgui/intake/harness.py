"""The harness that makes a case folder's bare code a whole program in the archive's shape."""

import ast
import io
import math
import tokenize
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from fmgui.intake import limits
from fmgui.intake.errors import Unreadable
from fmgui.intake.syntax import bound_names, statements, words
from fmgui.model.fixture import Comparison, Fixture
from fmgui.model.values import Value

BANNER = "\n\n# The harness below was written by fmgui from the case's fixtures.\n"
_ENTRY = "_entry_"
_VARIANT = "\nN = 1\nobservations"
# `N = 1` must stay, as it is how a variant is chosen. Code with an N of its own gets it back at once.
_BORROWED_VARIANT = '\nown_N = globals().get("N")\nN = 1\nvariant_N, N = N, own_N\nobservations'

_START = """\
import json
N = 1
observations = []
"""

_EXACT = """\
def agrees(actual, expected):
    return True if actual == expected else False
"""

# The same rule as `Comparison.matches`, which an exported program cannot import.
_LENIENT = """\
def agrees(actual, expected, tolerance={tolerance!r}, sequences_alike={sequences_alike!r}):
    from math import isclose
    if isinstance(actual, (list, tuple)) and isinstance(expected, (list, tuple)):
        comparable = sequences_alike or type(actual) is type(expected)
        return comparable and len(actual) == len(expected) and all(map(agrees, actual, expected))
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(agrees(actual[key], expected[key]) for key in actual)
    if actual == expected:
        return True
    try:
        inexact = isinstance(actual, float) or isinstance(expected, float)
        return inexact and isclose(actual, expected, rel_tol=tolerance, abs_tol=tolerance)
    except (TypeError, OverflowError):
        return False
"""

_UNROLL = """\
def unrolled(value):
    if hasattr(value, "__next__") or isinstance(value, (list, tuple, range)):
        return [unrolled(item) for item in value]
    return value
"""

_CHECK = """\
def check(label, actual, expected):
{unroll}\
    passed = agrees(actual, expected)
    observations.append({{"check": label, "actual": actual, "expected": expected, "passed": passed}})
"""

_END = f"""\
for label, args, kwargs, expected in fixtures[N - 1]:
    check(label, {_ENTRY}(*args, **kwargs), expected)
missed = [seen for seen in observations if not seen["passed"]]
print(json.dumps({{"observations": observations, "passed": not missed}}, default=repr, skipkeys=True))
raise SystemExit(1 if missed else 0)
"""


def write_harness(
    variants: Mapping[int, Sequence[Fixture]], entry: str, comparison: Comparison, codes: Sequence[str]
) -> str:
    """One harness for all of `codes`, so that the stages differ only where their files do."""
    table = _table(variants)
    rules = _EXACT if comparison == Comparison() else _LENIENT.format(**vars(comparison))
    if comparison.sequences_alike:
        rules += _UNROLL
    check = _CHECK.format(unroll="    actual = unrolled(actual)\n" if comparison.sequences_alike else "")
    harness = f"{BANNER}{_START}{rules}{check}fixtures = [{table}]\n{_END}"
    before, _, after = clear_of(harness, codes).rpartition(_ENTRY)
    return before + entry + after


def clear_of(harness: str, codes: Sequence[str]) -> str:
    """`harness` with other names for those of its globals that the code also sets."""
    theirs = bound_names(node for code in codes for node in statements(code) or () if not _imports_json(node))
    if "N" in theirs:
        harness = harness.replace(_VARIANT, _BORROWED_VARIANT).replace("[N - 1]:\n", "[variant_N - 1]:\n")
    taken = words(harness).union(*map(words, codes))
    renamed = {}
    for name in theirs & bound_names(statements(harness) or ()) - {"N"}:
        renamed[name] = name
        while renamed[name] in taken:
            renamed[name] += "_"
    return _rename(harness, renamed) if renamed else harness


def _imports_json(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import) and ast.unparse(node) == "import json"


def _rename(harness: str, names: Mapping[str, str]) -> str:
    lines = harness.split("\n")
    for token in reversed(list(tokenize.generate_tokens(io.StringIO(harness).readline))):
        if token.type == tokenize.NAME and token.string in names:
            (row, start), (_, end), line = token.start, token.end, lines[token.start[0] - 1]
            if line[:start] == "import ":
                start, end, new = end, end, f" as {names[token.string]}"
            else:
                new = token.string if line[start - 1 : start] == "." else names[token.string]
            lines[row - 1] = line[:start] + new + line[end:]
    return "\n".join(lines)


def _table(variants: Mapping[int, Sequence[Fixture]]) -> str:
    lists, size = [], 0
    for fixtures in variants.values():
        lists.append(f"[{', '.join(map(_row, fixtures))}]")
        size += len(lists[-1])
        if size > limits.HARNESS_CHARACTERS:
            most = limits.HARNESS_CHARACTERS // limits.MIB
            raise Unreadable(f"the fixtures of all variants come to more than the limit of {most} MiB")
    return ", ".join(lists)


def _row(fixture: Fixture) -> str:
    return literal((fixture.label, list(fixture.call.args), dict(fixture.call.kwargs), fixture.expected))


def literal(value: Value) -> str:
    """Python source for a fixture's value, the same on every run."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, set | frozenset):
        return f"{type(value).__name__}([{', '.join(sorted(map(literal, value)))}])"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, complex):
        return f"complex({literal(value.real)}, {literal(value.imag)})"
    if isinstance(value, Fraction | Decimal):
        return f"__import__('{type(value).__module__}').{value!r}"
    if isinstance(value, int) and value.bit_length() > 10_000:
        return hex(value)  # Python refuses very long decimal integers
    return ascii(value)
