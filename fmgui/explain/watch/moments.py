"""The two runs at one position of a walkthrough, and the code that each of them is at."""

from collections.abc import Sequence
from dataclasses import dataclass

from fmgui.explain.divergence import Cause, Divergence
from fmgui.explain.matching import Matching
from fmgui.explain.watch.frames import Frame, Frames
from fmgui.model.trace import Site
from fmgui.model.values import Opaque


@dataclass(frozen=True)
class Moment:
    """`code` is the piece of each side's step to show; None for a side that does not take the step."""

    frames: Frames
    code: Sequence[Site | None]
    divergence: Divergence | None = None  # where this is the moment of it

    @property
    def acting(self) -> Frame:
        """The first side that takes the step."""
        return next(frame for frame, site in zip(self.frames, self.code, strict=True) if site)

    @property
    def is_one_sided_iteration(self) -> bool:
        return bool(self.divergence and self.divergence.cause is Cause.TURNS and not all(self.code))


def first_difference(frames: Frames, matching: Matching, found: Divergence) -> Moment:
    sites = [frame.step.site for frame in frames]
    if (frames[0].index, frames[1].index) in matching.aligned_steps:
        pieces = list(found.code) if all(map(_says_enough, frames, found.code)) else sites
        return Moment(frames, pieces, found)
    return Moment(frames, [site if side == found.side else None for side, site in enumerate(sites)], found)


def _says_enough(frame: Frame, piece: Site) -> bool:
    """A bare name or an iterator says less than the whole step does."""
    return (
        piece in frame.step.site.head
        and piece.syntax != "Name"
        and not isinstance(frame.value(piece), Opaque)
    )


def moment_after(before: Frames, frames: Frames, matching: Matching | None) -> Moment:
    """Where the sides are not at the same code, the one that has just moved is shown."""
    sites = [frame.step.site for frame in frames]
    moved = [frame not in before for frame in frames]
    if all(moved) and (not matching or matching.twins.get(sites[0]) is sites[1]):
        return Moment(frames, sites)
    side = moved.index(True) if any(moved) else 0
    return Moment(frames, [site if index == side else None for index, site in enumerate(sites)])
