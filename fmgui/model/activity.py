"""What a stage did with its input, as read from its trace, in the form that pictures draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from fmgui.model.fixture import Part


@dataclass(frozen=True)
class Moment:
    """One step of a run, with the parts of the input that its loop's turn had bound or subscripted."""

    parts: frozenset[Part]
    acted: bool = True  # the condition held, and so did all those nested in it
    held: bool = True  # the truth of the quoted condition; True where the step is not a condition
    about: Part | None = None  # the first part that the step itself read: m[i][j] in `m[i][j] > m[j][i]`
    variables: Mapping[str, str] = field(default_factory=dict)  # the locals after the step, as text


@dataclass(frozen=True)
class Turn:
    """One turn of a run's main loop."""

    parts: frozenset[Part]  # of the input, bound or subscripted in this turn
    variables: Mapping[str, str]  # the loop's targets and the variables that it changes, after the turn
    changed: frozenset[str] = frozenset()  # the variables that this turn changed
    differing: frozenset[str] = frozenset()  # in a stage that misses: those unlike its reference's
    counted: bool = False  # the answer is computed from something that this turn added or set


@dataclass(frozen=True)
class Activity:
    """What one stage did at the place where its code differs from the other stages'."""

    # Every visit of the quoted condition or, while stepping, the current step alone.
    moments: tuple[Moment, ...] = ()
    stepping: bool = False
    conditional: bool = False  # `expression` is a condition
    reached: bool = True  # the run came to that condition
    # The code that decided, and the same with its values filled in: "E - V + 1", "3 - 5 + 1 = -1".
    expression: str = ""
    filled: str = ""
    negated: str = ""  # the test of an `if ...: continue`, where `expression` is its opposite
    cut: bool = False  # the trace hit its limit, so there may be more
    turns: tuple[Turn, ...] = ()
    visited: tuple[Part, ...] = ()  # what the run read of the input, in order; while stepping, so far
    focus: Moment | None = None  # the divergence, or the turn or step that the user picked
    watched: frozenset[str] = frozenset()  # the variables that either stage reads at the divergence

    def as_written(self) -> "Activity":
        """With the condition as the code has it, for a picture that shows its truth and not its effect."""
        if not self.negated:
            return self
        moments = tuple(replace(moment, held=not moment.held) for moment in self.moments)
        return replace(self, moments=moments, expression=self.negated, negated="")
