"""Small expressions built from what is in scope at one place, one for each distinct run of values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product, repeat
from operator import is_
from typing import Any, NamedTuple

from fmgui.worker.editing.slots import RAISED, sort_of

_MOST_OF_A_RULE = 1000  # terms of one size

# Each rule is a form, then the sorts that each operand may have, by the initials of `sort_of`, or
# "a" for any. Of terms with the same values, the earlier rule's is kept.
_VALUE_RULES = """
len({0}) : tlsd
-{0} : n
abs({0}) : n
int({0}) : nt
str({0}) : n
{0} ** 2 : n
{0}.lower() : t
{0}.upper() : t
{0}.strip() : t
{0}.lstrip() : t
{0}.rstrip() : t
{0}[0] : tl
{0}[-1] : tl
{0}[1] : l
{0}[2] : l
{0}[1:] : tl
{0}[:-1] : tl
{0}[::-1] : tl
min({0}) : ls
max({0}) : ls
sum({0}) : ls
sorted({0}) : lsd
list({0}) : tlsd
tuple({0}) : l
set({0}) : tl
dict({0}) : d
list({0}.values()) : d
[{0}] : ntl
{0} + {1} : n n
{0} - {1} : n n
max({0}, {1}) : n n
min({0}, {1}) : n n
{0} * {1} : n n
{0} // {1} : n n
{0} % {1} : n n
{0} / {1} : n n
{0}[{1}] : tl n
{0}[{1}] : d ntl
{0}.get({1}, 0) : d ntl
{0}[:{1}] : tl n
{0}[{1}:] : tl n
{0} + {1} : t t
{0} + {1} : l l
{0} + [{1}] : l ntl
{0} - {1} : s s
{0} | {1} : s s
{0} & {1} : s s
"""
_CONDITION_RULES = """
{0} : btlsdo
not {0} : btlsdo
{0} == 0 : n
{0} > 0 : n
{0} < 0 : n
{0} != 0 : n
{0} <= 0 : n
{0} >= 0 : n
{0} is None : a
{0} is not None : a
{0}.isdigit() : t
{0}.isalpha() : t
{0}.isspace() : t
{0} in {1} : ntlo tlsd
{0} not in {1} : ntlo tlsd
{0} > {1} : n n
{0} >= {1} : n n
{0} < {1} : n n
{0} <= {1} : n n
{0} < len({1}) : n tl
{0} == {1} : a a
{0} != {1} : a a
{0} < {1} : t t
{0} <= {1} : t t
{0} < {1} : l l
{0}.startswith({1}) : t t
"""


class Term(NamedTuple):
    """An expression, with its value at each visit to the place."""

    text: str
    values: list[Any]
    is_constant: bool = False
    is_operation: bool = False  # so it needs parentheses as an operand
    can_raise: bool = False
    sort: str = ""

    @property
    def operand(self) -> str:
        return f"({self.text})" if self.is_operation else self.text


class _Rule(NamedTuple):
    form: str
    sorts: list[str]
    function: Callable[..., Any]


@cache
def _rules(table: str) -> list[_Rule]:
    rows = (line.rsplit(" : ", 1) for line in table.strip().split("\n"))
    return [
        _Rule(form, sorts.split(), eval(f"lambda a, b=None: {form.format('a', 'b')}")) for form, sorts in rows
    ]


class Terms:
    """Builds terms by size, which counts names and operators. `spend` is told how many values it computes."""

    def __init__(self, given: Iterable[tuple[int, Term]], spend: Callable[[int], None]) -> None:
        self._given = list(given)
        self._spend = spend
        self._values: dict[int, list[Term]] = {}
        self._conditions: dict[int, list[Term]] = {}
        self._by_sort: dict[tuple[int, str], list[Term]] = {}
        self._seen_values: set[Hashable] = set()
        self._seen_conditions: set[Hashable] = set()

    def values(self, size: int) -> list[Term]:
        if size not in self._values:
            if size > 1:
                self.values(size - 1)
            given = [term for term_size, term in self._given if term_size == size]
            built = self._built(_VALUE_RULES, size)
            self._values[size] = _unseen([*given, *built], self._seen_values)
        return self._values[size]

    def conditions(self, size: int) -> list[Term]:
        """Their values are True, False or RAISED."""
        if size not in self._conditions:
            if size > 2:
                self.conditions(size - 1)
            built = (
                term._replace(values=[value if value is RAISED else bool(value) for value in term.values])
                for term in self._built(_CONDITION_RULES, size)
            )
            self._conditions[size] = _unseen(built, self._seen_conditions)
        return self._conditions[size]

    def of_sort(self, size: int, sorts: str) -> list[Term]:
        if (size, sorts) not in self._by_sort:
            self._by_sort[size, sorts] = [
                term for term in self.values(size) if sorts == "a" or term.sort in sorts
            ]
        return self._by_sort[size, sorts]

    def _operands(self, rule: _Rule, size: int) -> Iterator[Sequence[Term]]:
        if len(rule.sorts) == 1:
            yield from product(self.of_sort(size - 1, rule.sorts[0]) if size > 1 else ())
            return
        first, second = rule.sorts
        # People write `n > 0`, and seldom `0 < n`.
        constant_first = rule.form.split()[1:2] in (["-"], ["in"], ["not"]) or rule.sorts == ["t", "t"]
        for left in range(size - 2, 0, -1):
            for one, other in product(self.of_sort(left, first), self.of_sort(size - 1 - left, second)):
                comparable = rule.sorts != ["a", "a"] or one.sort == other.sort
                backwards = one.is_constant and not constant_first
                if one is not other and comparable and not backwards:
                    yield one, other

    def _built(self, table: str, size: int) -> Iterator[Term]:
        for rule in _rules(table):
            is_call = rule.form[0] == "[" or (rule.form[0].isalpha() and rule.form.endswith(")"))
            is_operation = not is_call and rule.form[3:4] not in ("", ".", "[")
            for count, operands in enumerate(self._operands(rule, size)):
                if count == _MOST_OF_A_RULE:
                    break
                if not (operands[0].is_constant and operands[-1].is_constant):
                    texts = (operand.text if is_call else operand.operand for operand in operands)
                    values = _applied(rule.function, operands)
                    self._spend(len(values))
                    yield Term(rule.form.format(*texts), values, False, is_operation)


def _applied(function: Callable[..., Any], operands: Sequence[Term]) -> list[Any]:
    values: list[Any] = []
    results = map(function, *[operand.values for operand in operands])
    while len(values) < len(operands[0].values):
        try:
            values.extend(results)
        except Exception:
            values.append(RAISED)
    for operand in operands:
        if operand.can_raise:
            values = [
                given if given is RAISED else new for given, new in zip(operand.values, values, strict=True)
            ]
    return values


def _unseen(terms: Iterable[Term], seen: set[Hashable]) -> list[Term]:
    kept = []
    for term in terms:
        try:
            key: Hashable = tuple(term.values)
            hash(key)
        except TypeError:
            key = repr(term.values)
        # A variable is kept beside its equal: they may part once the code is repaired.
        if key not in seen or term.text.isidentifier():
            seen.add(key)
            if (raised := sum(map(is_, term.values, repeat(RAISED)))) < len(term.values):
                kept.append(Term(*term[:4], raised > 0, sort_of(term.values)))
    return kept
