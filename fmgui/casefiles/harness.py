"""The harness that makes a case folder's bare code a whole program in the archive's shape."""

import ast
import builtins
import inspect
import keyword
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from fmgui.casefiles import limits
from fmgui.casefiles.errors import Unreadable
from fmgui.casefiles.literals import as_python
from fmgui.casefiles.syntax import bound_names, parse, statements, words
from fmgui.model.answers import agrees, answer_of, as_lists, printable
from fmgui.model.fixture import Comparison, Fixture

BANNER = "\n\n# The harness below was written by fmgui from the case's fixtures.\n"
_VARIANT = "\nN = 1\nobservations"
# `N = 1` must stay, as it is how a variant is chosen. Code with an N of its own gets it back at once.
_BORROWED_VARIANT = '\nown_N = globals().get("N")\nN = 1\nvariant_N, N = N, own_N\nobservations'

_HARNESS = """\
import json
N = 1
observations = []
{helpers}\
def check(label, actual, expected):
{read_answer}\
    passed = agrees(actual, expected, {tolerance!r}, {sequences_alike})
    observations.append(
        {{"check": label, "actual": printable(actual), "expected": printable(expected), "passed": passed}}
    )
fixtures = [{table}]
for label, args, kwargs, expected in fixtures[N - 1]:
    check(label, {call}, expected)
missed = [seen for seen in observations if not seen["passed"]]
print(json.dumps({{"observations": observations, "passed": not missed}}, default=repr, skipkeys=True))
raise SystemExit(1 if missed else 0)
"""

_BUILTINS = frozenset(name for name in dir(builtins) if not keyword.iskeyword(name))
# The first group is a variable. The other branches pass over strings, comments and what an import names.
_VARIABLE = re.compile(
    r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|#.*|import \w+ as |(?<![.\w])([^\W\d]\w*+)(?!['"])"""
)
_AROUND_ENTRY = re.compile(r"(.*[,:] )(\w+)(\(\*\w+, \*\*\w+\), .*)", re.DOTALL)
# Code that does one of these can set a global that no statement of its top level names.
_SETS_ANY_GLOBAL = re.compile(r"\bimport *\*|\bglobal\b|\b(?:globals|locals|vars|exec|setattr) *\(")


def write_harness(
    variants: Mapping[int, Sequence[Fixture]], entry: str, comparison: Comparison, codes: Sequence[str]
) -> str:
    """One harness for all of `codes`, so that the stages differ only where their files do."""
    helpers = _source_of(agrees) + _source_of(printable)
    call = f"{entry}(*args, **kwargs)"
    if comparison.exceptions:
        helpers += _source_of(answer_of)
        call = f"answer_of(lambda: {call}, {comparison.sequences_alike}, {comparison.exceptions!r})"
    harness = BANNER + _HARNESS.format(
        helpers=helpers + _source_of(as_lists) if comparison.sequences_alike else helpers,
        read_answer="    actual = as_lists(actual)\n" if comparison.sequences_alike else "",
        table=_table(variants),
        call=call,
        **vars(comparison),
    )
    return clear_of(harness, codes)


@cache
def _source_of(function: Callable[..., object]) -> str:
    """Without its docstring, and without annotations, whose names the program does not have."""
    # Far quicker than asking `inspect` for the function's own source.
    module = parse(inspect.getsource(sys.modules[function.__module__]))
    [tree] = (
        node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == function.__name__
    )
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
            node.body = node.body[1:] if ast.get_docstring(node) else node.body
    return ast.unparse(tree).replace("\n\n", "\n") + "\n"


def clear_of(harness: str, codes: Sequence[str]) -> str:
    """`harness` with other names for those of its globals and builtins that the code may set."""
    used = words(harness)
    theirs = bound_names(node for code in codes for node in statements(code) or () if not _imports_json(node))
    if any(map(_SETS_ANY_GLOBAL.search, codes)):
        theirs |= used | words(_BORROWED_VARIANT)
    if "N" in theirs:
        harness = harness.replace(_VARIANT, _BORROWED_VARIANT).replace("[N - 1]:\n", "[variant_N - 1]:\n")
        used = words(harness)
    # The entry function is the code's own, even where it has a builtin's name.
    head, call, tail = parts.groups() if (parts := _AROUND_ENTRY.fullmatch(harness)) else (harness, "", "")
    if not theirs & words(head + tail) - {"N"}:
        return harness
    borrowed = sorted(theirs & _BUILTINS & set(_VARIABLE.findall(head + tail)))
    taken = used.union(*map(words, codes))
    names = {}
    for name in (*borrowed, *theirs & bound_names(statements(harness) or ()) - {"N"}):
        names[name] = name
        while names[name] in taken:
            names[name] += "_"
        taken.add(names[name])
    if "json" in names:
        head = head.replace("\nimport json\n", "\nimport json as json\n", 1)
    head, tail = (_VARIABLE.sub(lambda found: names.get(found[1], found[0]), part) for part in (head, tail))
    imports = "".join(f"from builtins import {name} as {names[name]}\n" for name in borrowed)
    return head.replace(BANNER, BANNER + imports, 1) + call + tail


def _imports_json(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import) and ast.unparse(node) == "import json"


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
    row = (fixture.label, list(fixture.call.args), dict(fixture.call.kwargs), fixture.expected)
    return as_python(row, in_program=True)
