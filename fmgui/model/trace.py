"""A recorded run of one stage on one input: the program's syntax tree, and the steps that it took."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from fmgui.model.fixture import Part
from fmgui.model.run import Answer
from fmgui.model.values import Opaque, Value, untag

Position = tuple[int, int]  # line from 1, character from 0

UNKNOWN = Opaque("", "…")  # in place of a value that was too large to record

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


class ValueText(str):
    """A value at one step: a short text that the child made, and the value itself where that was small."""

    snapshot = ""  # JSON

    @staticmethod
    def of(text: str, snapshot: str) -> ValueText:
        made = _CutText(text) if "…" in text else ValueText(text)
        made.snapshot = snapshot
        return made

    @cached_property
    def value(self) -> Value:
        """UNKNOWN where no snapshot was taken."""
        try:
            return json.loads(self.snapshot, object_hook=untag)
        except (ValueError, RecursionError):
            return UNKNOWN


class _CutText(ValueText):
    """Two long values may begin alike, so their snapshots are compared too."""

    def __eq__(self, other: object) -> bool:
        snapshot = getattr(other, "snapshot", "")
        return str.__eq__(self, other) is True and (
            snapshot == self.snapshot or not (snapshot and self.snapshot)
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def value_of(text: str | None) -> Value:
    """The value behind one of a step's texts, or UNKNOWN."""
    return text.value if isinstance(text, ValueText) else UNKNOWN


@dataclass(frozen=True, eq=False)
class Site:
    """A node of the syntax tree, as the interpreter that ran the program parsed it."""

    syntax: str  # its class in `ast`; "Target" for a name that is assigned
    detail: str  # its name, operator or constant
    role: str  # the field of its parent that holds it
    # Where running it is a step: call, turn, statement, return, test, iterable or element.
    kind: str
    start: Position
    end: Position
    offset: int  # of `start` in the source
    text: str
    parent: Site | None = field(repr=False)
    children: list[Site] = field(default_factory=list, repr=False)

    @property
    def line(self) -> int:
        return self.start[0]

    @property
    def code(self) -> str:
        """Its text on one line."""
        return on_one_line(self.text)

    @property
    def is_statement(self) -> bool:
        return self.role in _BLOCKS and not (self.parent and self.parent.syntax in ("IfExp", "Lambda"))

    @property
    def statement(self) -> Site:
        return next(site for site in self.lineage() if site.is_statement)

    def child(self, role: str) -> Site | None:
        return next((child for child in self.children if child.role == role), None)

    def block(self, role: str) -> list[Site]:
        return [child for child in self.children if child.role == role]

    def lineage(self) -> Iterator[Site]:
        """Itself, then each node around it."""
        site: Site | None = self
        while site:
            yield site
            site = site.parent

    @property
    def operands(self) -> list[Site]:
        """Its children, but for nested statements."""
        return [child for child in self.children if not child.is_statement]

    @cached_property
    def head(self) -> tuple[Site, ...]:
        """Itself and all the nodes in it, in order, but for nested statements."""
        return self, *(node for child in self.operands for node in child.head)

    @cached_property
    def reads(self) -> frozenset[str]:
        names = {node.detail for node in self.head if node.syntax == "Name"}
        return frozenset(names | self.binds if self.syntax == "AugAssign" else names)

    @cached_property
    def binds(self) -> frozenset[str]:
        return frozenset(node.detail for node in self.head if node.syntax in ("Target", "arg"))


@dataclass(eq=False, slots=True)
class Scope:
    """One call of a function or one turn of a loop. The outermost scope is the module, which has no site."""

    site: Site | None
    parent: Scope | None = field(repr=False)
    number: int  # among the calls of that function, or the turns of that loop, in `parent`; from 1
    opener: int | None  # the step that made the call or holds the comprehension, which ends after it
    call: Scope = field(init=False, repr=False)  # itself, or the call that the turn is in

    def __post_init__(self) -> None:
        self.call = self.parent.call if self.parent and self.is_turn else self

    @property
    def is_turn(self) -> bool:
        return self.site is not None and self.site.kind == "turn"

    @property
    def is_expression(self) -> bool:
        """Whether it is a turn of a comprehension or a call of a lambda."""
        return self.site is not None and self.site.syntax in ("comprehension", "Lambda")

    def in_call(self) -> Iterator[Scope]:
        """Itself, then each scope around it up to its call."""
        return takewhile(lambda scope: scope.call is self.call, self.lineage())

    def lineage(self) -> Iterator[Scope]:
        """Itself, then each scope around it."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


@dataclass(frozen=True, slots=True)
class Step:
    """One run of a statement, a condition or an element. `value_of` gives the value behind a text."""

    site: Site
    scope: Scope
    values: Mapping[Site, str]  # of its sub-expressions, in the order of evaluation
    origins: Mapping[Site, tuple[Part, ...]]  # for those of them that are parts of the input
    result: str | None = None
    variables: Mapping[str, str] = field(default_factory=dict)  # after the step
    parts: frozenset[Part] = frozenset()  # of the input, that its scope has bound or subscripted so far
    finished: bool = False  # False where it raised, or the trace ends inside it

    def value(self, site: Site) -> str | None:
        """What the step's own site or one inside it gave; None where it was not evaluated."""
        if site is self.site and self.result is not None:
            return self.result
        is_literal = not site.reads and site.syntax not in ("Target", "Slice") and not site.is_statement
        return self.values.get(site, site.code if is_literal else None)


@dataclass(frozen=True)
class Trace:
    """The steps are in the order in which they ended, so a call's come before the step that made it."""

    answer: Answer
    sites: tuple[Site, ...] = ()
    scopes: tuple[Scope, ...] = ()  # in the order in which they began
    steps: tuple[Step, ...] = ()
    cut: bool = False  # the run went on beyond the last step

    def indexes(self, site: Site) -> list[int]:
        return [index for index, step in enumerate(self.steps) if step.site is site]

    @cached_property
    def line_counts(self) -> dict[int, int]:
        """How often each line ran. A lambda or a comprehension counts only on a line of its own."""
        own: dict[int, int] = {}
        inner: dict[int, int] = {}
        visits = Counter((step.site, step.scope.is_expression) for step in self.steps)
        for (site, is_inner), count in visits.items():
            is_head = site.parent is not None and site.parent.syntax == "comprehension"
            counts = inner if is_inner or is_head else own
            counts[site.line] = max(count, counts.get(site.line, 0))
        return inner | own

    @cached_property
    def lines_run(self) -> frozenset[int]:
        """Every line of every step."""
        sites = {step.site for step in self.steps}
        return frozenset(line for site in sites for line in range(site.line, site.end[0] + 1))


def on_one_line(code: str) -> str:
    return re.sub(r"[ \t]*(?:#[^'\"\n]*|\\)?\n\s*", " ", code)
