"""Puts the names of a step's variables on the parts of the input's picture that they hold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fmgui.model.watch import Named, Tone, Watched
from fmgui.pictures.cells import frame
from fmgui.pictures.picture import Note, Overlay, Picture, Span
from fmgui.pictures.scene import Bounds, Dot, Label, Line, Mark, Point, Role, Scene, Symbol, between
from fmgui.pictures.watch.sheet import cut, plain_text
from fmgui.pictures.watch.spots import Spot, SpotFinder

_INKS = {Tone.WRONG: Role.BAD, Tone.RIGHT: Role.GOOD}
_LONGEST_LABEL, _MOST_KEYS = 20, 4
_ASIDE = 0.022  # of a scene's extent: how far an arrow keeps to the left of the edge that it is on


class Names(NamedTuple):
    """The marks for some names, and which of the names found a place."""

    overlay: Overlay
    placed: list[str]


def names_on(picture: Picture, watched: Watched) -> Names:
    at_spots: dict[Spot, dict[Tone, list[Named]]] = defaultdict(lambda: defaultdict(list))
    for named, spot in _located(SpotFinder(picture, watched.answers), watched):
        at_spots[spot][named.tone].append(named)
    marker = _Marker(picture.scenes, [set(spot.points) for spot in at_spots if spot.is_arrow])
    # Paths first, so that they cover no point.
    for spot, by_tone in sorted(at_spots.items(), key=lambda entry: -len(entry[0].points)):
        telling = [tone for tone, together in by_tone.items() if not _gives_way(tone, together)]
        for order, tone in enumerate(telling or list(by_tone)[:1]):
            marker.add(spot, by_tone[tone], order)
    return Names(
        Overlay(marker.marks, list(marker.notes.values())[:_MOST_KEYS], marker.bounds), list(marker.placed)
    )


class _Marker:
    """Gathers the marks, spot by spot. A name that has no room beside its box goes into a note."""

    def __init__(self, scenes: Sequence[Scene], arrows: Sequence[set[Point]]) -> None:
        self._scenes, self._arrows = scenes, arrows
        self.marks: dict[int, list[Mark]] = defaultdict(list)
        self.bounds: dict[int, Bounds] = {}
        self.notes: dict[str, Note] = {}
        self.placed: dict[str, None] = {}

    def add(self, spot: Spot, together: list[Named], order: int) -> None:
        """All of `together` have one tone. `order` counts the other tones that are at the spot already."""
        scene, tone, names = self._scenes[spot.scene], together[0].tone, _names(together)
        self.placed |= dict.fromkeys(name.removeprefix("in ") for name in names)
        text = cut(" · ".join(names), _LONGEST_LABEL)
        is_band = tone is Tone.PLAIN and len(spot.points) > 1 and not (spot.is_box or spot.is_arrow)
        if tone is Tone.QUIET:
            self._note("pale: where this line has run before", tone)
        elif is_band and not scene.axes and _gives_way(tone, together):
            text = ""  # an arc has its own label
        elif spot.is_box and text and not _is_row(spot, scene):
            value = together[0].thing.value if len(names) == 1 else None
            self._note(
                f"▭ {text}" + (f" = {plain_text(value, _LONGEST_LABEL)}" if isinstance(value, str) else ""),
                tone,
            )
            text = ""
        elif spot.is_box and text:
            left, bottom, right, top = self.bounds.get(spot.scene, scene.bounds)
            self.bounds[spot.scene] = min(left, scene.bounds[0] - len(text) - 2), bottom, right, top
        outline, *label = _marks(spot, text, tone, order, scene)
        # A band along a whole ring would hide which of its edges the step is at.
        hides_edge = is_band and any(ends < set(spot.points) for ends in self._arrows)
        self.marks[spot.scene] += label if hides_edge else [outline, *label]

    def _note(self, text: str, tone: Tone) -> None:
        self.notes[text] = [Span(text, _INKS.get(tone, Role.ACTIVE), bold=tone is not Tone.QUIET)]


def _gives_way(tone: Tone, together: list[Named]) -> bool:
    """Whether these add nothing where another mark is at their spot."""
    return tone is Tone.QUIET or (tone is Tone.PLAIN and all(map(_is_indirect, together)))


def _is_indirect(named: Named) -> bool:
    """Whether it is an index or an item, and not a variable that holds the thing itself."""
    return not named.end and (named.thing.position is not None or "[" in named.name)


def _located(finder: SpotFinder, watched: Watched) -> Iterator[tuple[Named, Spot]]:
    """What both sides agree on is left out where it would only be clutter."""
    paths: set[str] = set()
    for named in watched.marks:
        is_plain = named.tone is Tone.PLAIN and not (watched.is_chosen and named.name in watched.wrong)
        if named.is_member and (is_plain or (named.tone is Tone.PLAIN and named.name in paths)):
            continue
        if named.end:
            # An arrow with no name between two nodes would pass for an arc.
            ends = named.thing, named.end
            start, end = (
                finder.point(thing) or (finder.node(thing) if named.name else None) for thing in ends
            )
            if start and end and start != end:
                yield named, start._replace(points=start.points + end.points, is_arrow=True)
            continue
        spots = finder.spots(named.thing)
        for spot in spots:
            is_path = len(spot.points) > 1 and not spot.is_box
            paths |= {named.name} if is_path and not named.is_member else set()
            is_vague = (
                finder.is_everything(named.thing, spot)
                if is_path
                else len(spots) > 1 and not named.thing.parts
            )
            is_namesake = named.is_member and spot.is_box and not named.thing.parts and not watched.is_chosen
            if not ((is_vague and is_plain) or is_namesake):
                yield named, spot


def _names(together: list[Named]) -> list[str]:
    """An index or an item is named only where no variable holds the thing itself."""
    names = [named for named in together if named.name]
    own = [named for named in names if not _is_indirect(named)]
    written = [f"in {named.name}" if named.is_member else named.name for named in own or names[:1]]
    return list(dict.fromkeys(written))[:2]


def _is_row(spot: Spot, scene: Scene) -> bool:
    (left, _), (right, _) = spot.points
    return right - left > 0.45 * (scene.bounds[2] - scene.bounds[0])


def _marks(spot: Spot, text: str, tone: Tone, order: int, scene: Scene) -> Iterator[Mark]:
    """`order` counts the marks in other inks that are at the same spot already."""
    points, ink = spot.points, _INKS.get(tone, Role.ACTIVE)
    toward: Point = (0.7, 1 if order % 2 == 0 else -1)
    at, gap = points[0], spot.radius + 5
    if spot.is_box:
        (left, bottom), (right, top) = points
        yield frame((left, bottom, right, top), ink, 2, dashed=order > 0)
        at, toward, gap = (scene.bounds[0], (bottom + top) / 2), (-1, 0), 1
    elif len(points) == 1:
        yield Dot(at, spot.radius + 3.5 + 3 * order, Symbol.RING, ink=ink)
    else:
        if text and (tone in _INKS or not scene.axes):
            points = _aside(points, scene, spot, order)
        if tone is Tone.QUIET or (tone is Tone.PLAIN and not spot.is_arrow):
            yield Line(points, 8, 0.3, ink=ink)
        else:
            yield Line(points, 2.6, dashed=tone is Tone.RIGHT, arrow=spot.radius + 3, ink=ink)
        start, end = points[(len(points) - 1) // 2 :][:2]
        side = 1 - 2 * (order % 2)
        at, toward, gap = (
            between(start, end, 0.6),
            (side * (start[1] - end[1]), side * (end[0] - start[0])),
            4,
        )
    if text:
        yield Label(at, text, toward, gap, badge=True, rank=12, ink=ink)


def _aside(points: tuple[Point, ...], scene: Scene, spot: Spot, order: int) -> tuple[Point, ...]:
    """An arrow a little to its left, so that one which runs the other way is seen too."""
    if not spot.is_arrow:
        return points
    left, bottom, right, top = scene.bounds
    start, end = (complex(*point) for point in points)
    shift = (
        1j
        * (end - start)
        / (abs(end - start) or 1)
        * _ASIDE
        * (1 - 2 * (order % 2))
        * max(right - left, top - bottom)
    )
    return tuple((point.real, point.imag) for point in (start + shift, end + shift))
