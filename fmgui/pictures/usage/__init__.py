"""How a program uses each part of its arguments.

Shape alone cannot tell `[[0, 1], [4, 2]]` as points from the same as edges, spans or a matrix. The code can:
it unpacks a row into `x, y`, looks its fields up in a dict, or compares them.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields

from fmgui.model.fixture import Part

EACH = ...  # in a part, stands for every index or key


@dataclass
class Use:
    """What the code does with one part of its arguments."""

    names: list[str] = field(default_factory=list)  # variables that hold it, in the order met
    # Its members:
    has_fields: bool = False  # it is unpacked, or subscripted by a constant
    iterated: bool = False
    indices: list[str] = field(default_factory=list)  # variables that subscript it or count through it
    walked: bool = False  # it is sliced, or indexed with an offset, as when each member meets the next
    reordered: bool = False  # it is sorted, shortened or the like in place, so those indices shift
    # Itself:
    key_of: list[str] = field(default_factory=list)  # the collections in which it is looked up
    indexes: list[Part] = field(default_factory=list)  # the parts of the arguments that it subscripts
    groups: bool = False  # it picks the list that something is added to
    summed: bool = False  # or used in any other arithmetic
    ordered: bool = False  # by `<`, `max`, `sorted` or the like
    matched: bool = False  # it is tested for being one of some fixed texts
    measured_against: list[Part] = field(default_factory=list)  # compared with it, or subtracted
    recursed: bool = False  # a function that is given it calls itself on a part of it


class Usage:
    """The uses of all the parts of an entry function's arguments. Empty where its code cannot be read."""

    def __init__(
        self, uses: Iterable[tuple[Part, Use]] = (), parameters: Sequence[str] = (), code: str = ""
    ) -> None:
        """`code` is that of the functions that were read, as `ast.unparse` writes it."""
        self._code = code
        # The name of every member counts for more than that of one, as in `first = rows[0][0]`.
        self._uses = sorted(uses, key=lambda entry: -entry[0].count(EACH))
        self._parameters = parameters

    def __bool__(self) -> bool:
        return bool(self._uses)

    def of(self, *part: object) -> Use:
        """All that is done with `part`, which may hold EACH."""
        merged = Use()
        for pattern, use in self._uses:
            if self._matches(pattern, part):
                for name in (fact.name for fact in fields(Use)):
                    old, new = getattr(merged, name), getattr(use, name)
                    setattr(merged, name, old or new if isinstance(new, bool) else [*old, *new])
        return merged

    @property
    def walks(self) -> bool:
        """Whether any part at all is walked."""
        return any(use.walked for _, use in self._uses)

    def has_code(self, pattern: str) -> bool:
        """Whether the code has an idiom, given as a regular expression."""
        return re.search(pattern, self._code) is not None

    @property
    def description(self) -> str:
        """The words of the code's signatures and docstrings, with a space for each underscore."""
        said = re.findall(r'def (\w+\(.*\)).*:\n(?: *"""((?s:.*?))""")?', self._code)
        return "\n".join(dict.fromkeys(" ".join(texts) for texts in said))[:2000].replace("_", " ")

    def first_names(self, part: Part) -> set[str]:
        """The variable that first holds `part`, and the same for each of its fields."""
        return {
            use.names[0]
            for pattern, use in self._uses
            if use.names and (self._matches(pattern, part) or self._matches(pattern[:-1], part))
        }

    def relates(self, one: Part, other: Part) -> bool:
        """Whether the code compares the two, or subtracts one from the other."""
        return any(self._matches(pattern, other) for pattern in self.of(*one).measured_against)

    def _matches(self, pattern: Part, part: Sequence[object]) -> bool:
        """What is done to every member is not said of one field, so the last keys must be equal."""
        root = self._parameters.index(part[0]) if part[0] in self._parameters else part[0]
        part = (root, *part[1:])
        return (
            len(pattern) == len(part)
            and pattern[-1] == part[-1]
            and all(
                ours == theirs or EACH in (ours, theirs) for ours, theirs in zip(pattern, part, strict=True)
            )
        )
