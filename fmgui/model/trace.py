"""A recorded run of one stage on one input."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from fmgui.model.fixture import Part
from fmgui.model.run import Answer

Position = tuple[int, int]  # line from 1, character from 0


@dataclass(frozen=True, eq=False)
class Site:
    """A piece of the source: a step, or (kind "value") a sub-expression of one."""

    kind: str  # call, statement, test, turn, clause, element, return or value
    start: Position
    end: Position
    text: str
    proceeds: bool = True  # a test's answer on which the code goes on; False for `if ...: continue`
    then: int | None = None  # the test that must also pass for anything to happen

    @property
    def line(self) -> int:
        return self.start[0]

    def contains(self, other: "Site") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(frozen=True, slots=True)
class Step:
    site: Site
    result: str | None  # values are short text, made in the child
    values: tuple[tuple[Site, str], ...]  # of its sub-expressions, in the order of evaluation
    variables: tuple[str, ...]  # "name = value", after the step
    parts: frozenset[Part]


@dataclass(frozen=True)
class Trace:
    answer: Answer
    sites: tuple[Site, ...] = ()
    steps: tuple[Step, ...] = ()
    cut: bool = False

    def indexes(self, site: Site) -> list[int]:
        return [index for index, step in enumerate(self.steps) if step.site is site]

    @cached_property
    def line_counts(self) -> dict[int, int]:
        """How often each line ran. A line with several steps counts as its busiest."""
        counts: dict[int, int] = {}
        for site, count in Counter(step.site for step in self.steps).items():
            counts[site.line] = max(count, counts.get(site.line, 0))
        return counts
