"""An input to the code under study, and the answer it should give."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from fmgui.model.values import Value, identity, show

# A place in a call: the argument's position or keyword, then the subscripts that lead to it.
Part = tuple[Hashable, ...]


@dataclass(frozen=True)
class Call:
    args: tuple[Value, ...]
    kwargs: Mapping[str, Value] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        return identity([list(self.args), dict(self.kwargs)])

    def written(self, entry: str, limit: int = 400) -> str:
        """As a call of `entry` in Python, with each argument cut to `limit` characters."""
        keywords = (f"{name}={show(value, limit)}" for name, value in self.kwargs.items())
        return f"{entry}({', '.join([*(show(value, limit) for value in self.args), *keywords])})"


@dataclass(frozen=True)
class Fixture:
    label: str
    call: Call
    expected: Value
    group: str = ""
    variants: tuple[int, ...] = ()  # those that hold it, where a case folder has several

    @property
    def key(self) -> tuple[str, str, str]:
        """The same as its check's."""
        return self.label, self.call.key, identity(self.expected)


@dataclass(frozen=True)
class Comparison:
    """How an answer is held against the expected value. The default is Python's `==`."""

    tolerance: float = 0.0  # absolute or relative, whichever is wider
    sequences_alike: bool = False  # tuples and generators count as lists

    def matches(self, actual: Value, expected: Value) -> bool:
        try:
            return self._matches(actual, expected)
        except ArithmeticError:  # a signalling NaN raises even on ==
            return False

    def _matches(self, actual: Value, expected: Value) -> bool:
        if not (self.tolerance or self.sequences_alike):
            return bool(actual == expected)
        if isinstance(actual, list | tuple) and isinstance(expected, list | tuple):
            comparable = self.sequences_alike or type(actual) is type(expected)
            return comparable and len(actual) == len(expected) and all(map(self.matches, actual, expected))
        if isinstance(actual, dict) and isinstance(expected, dict):
            same_keys = actual.keys() == expected.keys()
            return same_keys and all(self.matches(actual[key], expected[key]) for key in actual)
        if actual == expected:
            return True
        if isinstance(actual, float) or isinstance(expected, float):
            try:
                return math.isclose(actual, expected, rel_tol=self.tolerance, abs_tol=self.tolerance)
            except (TypeError, OverflowError):
                return False
        return False
