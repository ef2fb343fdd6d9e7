"""Places labels so that none overlaps another, a dot or a line. What finds no place is left out."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from PySide6.QtCore import QRectF

from fmgui.pictures.scene import Label
from fmgui.ui.plots.layer import Floats
from fmgui.ui.plots.style import width_of

IMPORTANT = 4  # the least rank of a label that tries every side
_CELL = 40
_MOST = 600
# The angles away from its preferred side that a label tries, if it matters enough.
_DEVIATIONS = (0.0, 0.8, -0.8, 1.6, -1.6, 2.4, -2.4, math.pi)
# A lesser label tries each side of its line, and a few pixels along it.
_SLIDES = ((1, 0), (-1, 0), (1, 9), (1, -9), (-1, 9), (-1, -9))
_Box = tuple[float, float, float, float]


class _Taken:
    """The boxes in use, in a coarse grid, so that a new one is held only against its neighbours."""

    def __init__(self) -> None:
        self._cells: dict[tuple[int, int], list[_Box]] = defaultdict(list)

    def _near(self, box: _Box) -> Iterator[list[_Box]]:
        for column in range(int(box[0] // _CELL), int(box[2] // _CELL) + 1):
            for row in range(int(box[1] // _CELL), int(box[3] // _CELL) + 1):
                yield self._cells[column, row]

    def add(self, box: _Box) -> None:
        for cell in self._near(box):
            cell.append(box)

    def meets(self, box: _Box) -> bool:
        left, top, right, bottom = box
        return any(
            left < other[2] and other[0] < right and top < other[3] and other[1] < bottom
            for cell in self._near(box)
            for other in cell
        )


def _crossed(box: _Box, middles: Floats, halves: Floats) -> bool:
    """Whether a segment, given by its middle and half its span, passes through `box`."""
    across, down = (box[2] - box[0]) / 2 - 0.5, (box[3] - box[1]) / 2 - 1
    dx, dy = (middles - ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)).T
    hx, hy = halves.T
    near = (abs(dx) < across + abs(hx)) & (abs(dy) < down + abs(hy))
    return bool((near & (abs(dx * hy - dy * hx) < across * abs(hy) + down * abs(hx))).any())


def place_labels(
    labels: Iterable[tuple[Label, float, float]],
    dots: Iterable[tuple[float, float, float]],
    segments: Floats,
    room: QRectF,
) -> list[tuple[Label, QRectF]]:
    """Each label that has room, with its box. Labels and dots come in pixels."""
    taken = _Taken()
    for x, y, radius in dots:
        taken.add((x - radius * 0.7, y - radius * 0.7, x + radius * 0.7, y + radius * 0.7))
    middles, halves = (segments[:, 2:] + segments[:, :2]) / 2, (segments[:, 2:] - segments[:, :2]) / 2
    left, top, right, bottom = room.left(), room.top(), room.right(), room.bottom()
    placed = []
    anchors = set()
    for label, x, y in sorted(labels, key=lambda entry: -entry[0].rank)[:_MOST]:
        # A stage's own, stronger label replaces the shared one. A badge is an answer, whatever it equals.
        if (label.text, x, y) in anchors and not label.badge:
            continue
        chosen = None
        for box in _candidate_boxes(label, x, y):
            if label.badge and left < x < right:  # on the far side, it could pass for a neighbour's
                box = _slid_within(box, left, right)
            if box[0] < left or box[1] < top or box[2] > right or box[3] > bottom or taken.meets(box):
                continue
            if not (label.toward and _crossed(box, middles, halves)):
                chosen = box
                break
            # An important label would rather lie on a line than be left out.
            if label.rank >= IMPORTANT:
                chosen = chosen or box
        if chosen:
            taken.add(chosen)
            placed.append((label, _rect(chosen)))
            anchors.add((label.text, x, y))
    return placed


def _slid_within(box: _Box, left: float, right: float) -> _Box:
    shift = max(left - box[0], 0) or min(right - box[2], 0)
    return box[0] + shift, box[1], box[2] + shift, box[3]


def _rect(box: _Box) -> QRectF:
    return QRectF(box[0], box[1], box[2] - box[0], box[3] - box[1])


def _candidate_boxes(label: Label, x: float, y: float) -> Iterator[_Box]:
    across = width_of(label.text, label.size, label.bold or label.badge) / 2 + (3.5 if label.badge else 0.5)
    down = label.size / 2 + (1.5 if label.badge else 0)
    if label.toward is None:
        yield x - across, y - down, x + across, y + down
        return
    preferred = math.atan2(-label.toward[1], label.toward[0])
    if label.rank >= IMPORTANT:
        for deviation in _DEVIATIONS:
            dx, dy = math.cos(preferred + deviation), math.sin(preferred + deviation)
            middle_x = x + dx * label.gap + max(-1, min(1, dx * 1.5)) * across
            middle_y = y + dy * label.gap + max(-1, min(1, dy * 1.5)) * down
            yield middle_x - across, middle_y - down, middle_x + across, middle_y + down
        return
    dx, dy = math.cos(preferred), math.sin(preferred)
    # Far enough that the whole box is past the line that it names.
    reach = label.gap + abs(dx) * across + abs(dy) * down
    for side, slide in _SLIDES if label.rank else _SLIDES[:1]:
        middle_x, middle_y = x + dx * reach * side - dy * slide, y + dy * reach * side + dx * slide
        yield middle_x - across, middle_y - down, middle_x + across, middle_y + down
