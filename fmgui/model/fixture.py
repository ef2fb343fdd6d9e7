"""An input to the code under study, and the answer it should give."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from fmgui.model.answers import agrees, answer_of
from fmgui.model.values import Value, identity, show

# A place in a call: the argument's position or keyword, then the subscripts that lead to it.
Part = tuple[Hashable, ...]


@dataclass(frozen=True)
class Call:
    """The arguments of one call of the entry function or, in a project, of any function of the module."""

    args: tuple[Value, ...]
    kwargs: Mapping[str, Value] = field(default_factory=dict)
    function: str = ""  # such as "slope" or "Count.elect", whose first argument is `self`; "" for the entry
    # Why only its own test can make this call, which therefore cannot be edited or imitated.
    locked: str = field(default="", compare=False)

    @cached_property
    def key(self) -> str:
        """Text that is equal exactly when two calls have the same arguments, of the same types."""
        return self.function + identity([list(self.args), dict(self.kwargs)])

    def written(self, entry: str, limit: int = 400) -> str:
        """As a call of `entry` in Python, with each argument cut to `limit` characters."""
        keywords = (f"{name}={show(value, limit)}" for name, value in self.kwargs.items())
        arguments = ", ".join([*(show(value, limit) for value in self.args), *keywords])
        return f"{entry and (self.function or entry)}({arguments})"


@dataclass(frozen=True)
class Fixture:
    """A labelled call, and the answer that it should give."""

    label: str
    call: Call
    expected: Value
    group: str = ""
    variants: tuple[int, ...] = ()  # those that hold it, where a case folder has several
    confirmed: bool = True  # False while nobody has vouched for a proposed expected value
    callee: str = field(default="", compare=False)  # the function that its file names: see `naming_functions`

    @property
    def key(self) -> tuple[str, str, str]:
        """The same as its check's."""
        return self.label, self.call.key, identity(self.expected)


def naming_functions(fixtures: Iterable[Fixture], entry: str) -> list[Fixture]:
    """A file's fixtures as a project takes them: each calls the function that it names, or else `entry`."""

    def named(fixture: Fixture) -> Fixture:
        function = fixture.call.function or (entry if fixture.callee in ("", "solve") else fixture.callee)
        return replace(fixture, call=replace(fixture.call, function=function))

    return list(map(named, fixtures))


@dataclass(frozen=True)
class Comparison:
    """How an answer is held against the expected value. The default is Python's `==`."""

    tolerance: float = 0.0  # absolute or relative, whichever is wider
    sequences_alike: bool = False  # tuples and generators count as lists
    exceptions: tuple[str, ...] = ()  # raising one of these classes is an answer, such as "raises KeyError"

    def answer_of(self, call: Callable[[], Value]) -> Value:
        """Makes the call, and gives its result in the form in which it is compared."""
        return answer_of(call, self.sequences_alike, self.exceptions)

    def matches(self, actual: Value, expected: Value) -> bool:
        if self.tolerance or self.sequences_alike:
            return agrees(actual, expected, self.tolerance, self.sequences_alike)
        # The same as `agrees`, whose inner functions leave work for the garbage collector at each call.
        try:
            return bool(actual == expected)
        except Exception:
            return False
