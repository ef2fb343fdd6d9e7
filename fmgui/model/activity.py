"""What a stage did with its input, as read from its trace, in the form that pictures draw."""

from dataclasses import dataclass

from fmgui.model.fixture import Part


@dataclass(frozen=True)
class Moment:
    """One step worth showing, as the parts of the input that it had just bound or subscripted."""

    parts: frozenset[Part]
    # The condition held and so did all those nested in it: the stage acted on these parts.
    acted: bool = True


@dataclass(frozen=True)
class Activity:
    """Every step at which the differing condition held or, while stepping, the current step alone."""

    moments: tuple[Moment, ...] = ()
    stepping: bool = False
    # True when the stages differ in a condition, so that no moments means "it never held".
    conditional: bool = False
    # The differing expression, and the same with its values filled in: "E - V + 1", "3 - 5 + 1 = -1".
    expression: str = ""
    filled: str = ""
    cut: bool = False  # the trace hit its limit, so there may be more
