"""What an invariant is."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from fmgui.inputs.shapes import InputPart, Shape
from fmgui.model.values import Value

Columns = dict[Shape, list[InputPart]]  # the parts of one input, by shape

# With fewer different examples than this, most properties are taken for chance.
ENOUGH = 3
MOST_RELATED = 24  # shapes or fields; relations are sought between each pair


def by_shape(parts: Sequence[InputPart]) -> Columns:
    columns = defaultdict(list)
    for part in parts:
        columns[part.shape].append(part)
    return columns


@dataclass(eq=False)
class Invariant:
    """Something true of every value of one shape, in every fixture."""

    shape: Shape
    breach: str  # says how an input breaks it: after the shape's name, unless it starts with a name itself
    holds: Callable[..., bool]
    fix: Callable[..., Value] | None = None  # without one, a fixture's value is put in
    # For a relation: what `holds` and `fix` are given beside the value, from the rest of the input.
    other: Callable[[Columns], Value] | None = None
    anchor: Shape | None = None  # for equal lengths: the shape whose length the others follow
    firm: bool = False  # no input is made that breaks it

    def offenders(self, columns: Columns) -> list[InputPart]:
        parts = columns.get(self.shape, ())
        rest = [self.other(columns)] if self.other and parts else []
        try:
            return [part for part in parts if not self.holds(part.value, *rest)]
        except (TypeError, LookupError):  # such as sorting a list that holds None
            return list(parts)

    def is_kept_by(self, inputs: Sequence[Columns]) -> bool:
        return not any(map(self.offenders, inputs))

    def mend(self, offenders: list[InputPart], columns: Columns, rng: Random) -> bool:
        """Changes the `offenders`. False where that is not worth trying."""
        for part in reversed(offenders):
            value = rng.choice(self.shape.seen)
            if self.fix:
                with suppress(TypeError, LookupError, ValueError):
                    value = (
                        self.fix(part.value, self.other(columns), rng) if self.other else self.fix(part.value)
                    )
            part.set(value)
        return True

    def __str__(self) -> str:
        return self.breach if self.breach.startswith("`") else f"`{self.shape.name}` {self.breach}"


def kept_by_fix(shape: Shape, breach: str, fix: Callable[[Value], Value]) -> Invariant:
    """The invariant of the values that `fix` leaves as they are."""
    return Invariant(shape, breach, lambda value: bool(fix(value) == value), fix)
