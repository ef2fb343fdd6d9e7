"""Packs a few blocks of panes into a rectangle, in rows or in columns, whichever leaves them largest."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF

from fmgui.ui.plots.panes import Pane

CAPTION_HEIGHT = 18.0
_CHARACTER, _ROW = 7.8, 19.0  # pixels, for text at its best size
_CAPTION_CHARACTER, _LONGEST_CAPTION = 6.3, 60
_READABLE = 0.72  # the share of their best size below which panes are dropped
_TALLEST_TEXT = 420  # a longer scene of text is scrolled


class Box(NamedTuple):
    """A pane, or some boxes side by side or one under another, at the size that suits them."""

    width: float
    height: float
    pane: Pane | None = None
    children: Sequence["Box"] = ()
    across: bool = False

    @property
    def stretches(self) -> bool:
        """Whether it holds geometry, which is the better for more room."""
        return self.pane.scene.geometry if self.pane else any(child.stretches for child in self.children)

    def scale_in(self, size: QSizeF) -> float:
        return min(size.width() / self.width, size.height() / self.height)


def best_box(blocks: Sequence[Sequence[Pane]], size: QSizeF, side: float, keep: int) -> Box:
    """Blocks after the first `keep` are left out where they would make the text too small to read.

    `side` is how large a pane of geometry should be.
    """
    leaves = [[_leaf(pane, side) for pane in block] for block in blocks]
    while True:
        box = max(_arrangements(leaves), key=lambda box: box.scale_in(size))
        if len(leaves) <= keep or box.scale_in(size) >= _READABLE:
            return box
        leaves.pop()


def place(box: Box, rect: QRectF) -> Iterator[tuple[Pane, QRectF]]:
    """Room that is left over goes to geometry, if there is any."""
    if box.pane:
        yield box.pane, rect
        return
    lengths = [child.width if box.across else child.height for child in box.children]
    room = rect.width() if box.across else rect.height()
    takers = [child.stretches or not box.stretches or room < sum(lengths) for child in box.children]
    taken = sum(length for length, takes in zip(lengths, takers, strict=True) if takes)
    start = 0.0
    for child, length, takes in zip(box.children, lengths, takers, strict=True):
        end = start + length + ((room - sum(lengths)) * length / taken if takes else 0)
        low, extent = round(start), round(end) - round(start)
        if box.across:
            yield from place(child, QRectF(rect.left() + low, rect.top(), extent, rect.height()))
        else:
            yield from place(child, QRectF(rect.left(), rect.top() + low, rect.width(), extent))
        start = end


def _leaf(pane: Pane, side: float) -> Box:
    scene, (left, bottom, right, top) = pane.scene, pane.bounds
    across, up = right - left, top - bottom
    if scene.geometry:
        longest = min(side, max(across, up) * scene.largest) if across or up else side
        widest = 1.6 if scene.axes else 2.6
        shape = min(widest, max(0.7, across / up if up else widest))
        width, height = longest * min(1.25, shape), longest * min(1.25, shape) / shape
    else:
        across, up = max(across, pane.room[0]), max(up, pane.room[1])
        width, height = min(across * _CHARACTER, 900), min(up * _ROW, _TALLEST_TEXT)
    caption = min(sum(len(span.text) for span in pane.caption), _LONGEST_CAPTION) * _CAPTION_CHARACTER
    border = 2 * scene.margin + 12 + (16 if scene.axes else 0)
    return Box(max(width + border, caption + 12), height + border + CAPTION_HEIGHT, pane)


def _joined(boxes: Sequence[Box], *, across: bool) -> Box:
    if len(boxes) == 1:
        return boxes[0]
    widths, heights = [box.width for box in boxes], [box.height for box in boxes]
    width, height = (sum(widths), max(heights)) if across else (max(widths), sum(heights))
    return Box(width, height, None, boxes, across)


def _arrangements(blocks: Sequence[Sequence[Box]]) -> Iterator[Box]:
    """Every way to cut the blocks, in their order, into columns or rows."""
    turned = ([_joined(block, across=way) for way in (True, False)[: len(block)]] for block in blocks)
    for boxes in product(*turned):
        for cuts in product((True, False), repeat=len(boxes) - 1):
            runs = [[boxes[0]]]
            for box, is_cut in zip(boxes[1:], cuts, strict=True):
                runs += [[]] if is_cut else []
                runs[-1].append(box)
            for across in (True, False):
                yield _joined([_joined(run, across=not across) for run in runs], across=across)
