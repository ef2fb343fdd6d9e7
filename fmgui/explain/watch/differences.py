"""The variables that come to differ between a faulty run and its reference, in the order in which they do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from fmgui.explain.divergence import Divergence
from fmgui.explain.loops import Loops
from fmgui.explain.matching import Matching
from fmgui.explain.variables import live_variables
from fmgui.explain.watch.frames import Frame, Frames, end_of, is_reordered, names_in, same
from fmgui.model.values import Value

_MOST = 8


@dataclass(frozen=True)
class Difference:
    """A variable, and the first steps after which its value is not the same on both sides."""

    name: str
    frames: Frames

    @property
    def values(self) -> list[Value]:
        return [frame.get(self.name) for frame in self.frames]

    @cached_property
    def complete(self) -> Frames:
        """On each side, the last step of the same call that changes the variable."""
        ends = (end_of(frame, frame.step.scope.call) for frame in self.frames)
        return [end.last_change(self.name) or end for end in ends]


def find_differences(runs: Sequence[Loops], matching: Matching, divergence: Divergence) -> list[Difference]:
    """From the divergence on. A variable that is never read again does not count."""
    found: dict[str, Difference] = {}
    side, start = divergence.side, divergence.steps
    live = [live_variables(loops.trace) for loops in runs]
    named = names_in(runs[side].trace.steps[start[side]].site)
    seen: set[str] = set()
    for pair in matching.aligned_steps:
        mine, theirs = (loops.trace.steps[index] for loops, index in zip(runs, pair, strict=True))
        if pair[side] < start[side] or mine.scope.is_expression:
            continue
        alive = (live[0][pair[0]] | live[1][pair[1]] | mine.site.reads) - seen
        if owners := {name for name in alive if mine.variables.get(name) != theirs.variables.get(name)}:
            frames = [Frame(loops, index, pair[index]) for index, loops in enumerate(runs)]
            for name in sorted(
                _differing(frames, owners, divergence.variable), key=partial(_rank, frames, named)
            ):
                found.setdefault(name, Difference(name, frames))
                seen.add(name)
        if len(found) >= _MOST:
            break
    return list(found.values())


def _rank(frames: Frames, named: Sequence[str], name: str) -> tuple[bool, int]:
    """Of several that differ at once: one that the code names, or else the one that changed first."""
    setters = (frame.last_change(name) or frame for frame in frames)
    return name not in named, max(setter.index - frames[setter.side].index for setter in setters)


def _differing(frames: Frames, owners: set[str], blamed: str) -> Iterator[str]:
    """Those of `owners` that differ. An object stands for its attributes that do.

    The order of a dict's keys counts only in the variable that is `blamed`.
    """
    mine, theirs = (frame.variables for frame in frames)
    names = [name for name in mine if name.partition(".")[0] in owners and name in theirs]
    names = [
        name
        for name in names
        if not same(mine[name], theirs[name]) or (name == blamed and is_reordered(mine[name], theirs[name]))
    ]
    return (name for name in names if not any(other.startswith(f"{name}.") for other in names))
