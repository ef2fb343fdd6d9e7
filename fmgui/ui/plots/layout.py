"""Where a figure's cards and plots go in a rectangle, and all that is painted around the plots."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise

from PySide6.QtCore import QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from fmgui.model.run import Outcome
from fmgui.pictures.picture import Note, Span
from fmgui.pictures.scene import Bounds, Point, Role, Scene, between
from fmgui.ui.plots.figure import Figure, StageCard
from fmgui.ui.plots.packing import CAPTION_HEIGHT, Box, best_box, place
from fmgui.ui.plots.panes import Pane
from fmgui.ui.plots.renderer import CHARACTER, SMALLEST_TEXT, text_size
from fmgui.ui.plots.style import LINE_HEIGHT, colour, elided, font, paint_lines, pen, width_of, wrap
from fmgui.ui.theme import Colours
from fmgui.ui.widgets.marked_text import fitted, paint_marked

HEADING_HEIGHT, PAD = 22.0, 6.0
AXIS_HEIGHT, TICK_SIZE = 15.0, 9
SIDE_WIDTH = 250  # at most, of the heading and notes beside a picture
_NOT_PICTURE = 66  # about the height of a card's heading and notes
_READABLE = 9  # pixels of font size
_GEOMETRY_SIDE = 220
_HEADING_SIZES = 12, 11, 10


@dataclass(frozen=True)
class CardRects:
    """Where the parts of one card go."""

    card: StageCard
    whole: QRectF
    heading: QRectF
    body: QRectF
    notes: QRectF
    plots: list[QRectF]  # one for each scene that has room


@dataclass(frozen=True)
class PaneRects:
    """Where one pane goes."""

    pane: Pane
    plot: QRectF
    whole: QRectF | None = None  # with its caption and axes, where it is not in a card


@dataclass(frozen=True)
class FigureRects:
    """Where the parts of a figure go."""

    cards: list[CardRects]
    legend: QRectF
    panes: Sequence[PaneRects] = ()

    def refilled(self, figure: Figure) -> "FigureRects":
        """Another figure in the same places, as far as it has the same parts."""
        inputs = [pane for card in range(len(figure.cards)) for pane in figure.input_panes(card)]
        panes = {(pane.card, pane.index): pane for pane in chain(inputs, *figure.details)}
        keyed = ((rects, (rects.pane.card, rects.pane.index)) for rects in self.panes)
        cards = {card.title: card for card in figure.cards}
        return FigureRects(
            [replace(rects, card=cards.get(rects.card.title, rects.card)) for rects in self.cards],
            self.legend,
            [replace(rects, pane=panes[key]) for rects, key in keyed if key in panes],
        )


def arrange(
    figure: Figure,
    cards: Sequence[StageCard],
    rect: QRectF,
    note_lines: int,
    legend_lines: int,
    *,
    may_fold: bool = False,
    side: float = _GEOMETRY_SIDE,
) -> FigureRects:
    """The cards side by side or, where a wide picture reads better so, one under another.

    With `may_fold`, where the text would be too small, only one miss and the last card get a picture.
    `side` is how large a picture of geometry should be, where it shares the room with variables.
    """
    legend = QRectF(rect)
    legend.setTop(rect.bottom() - legend_lines * LINE_HEIGHT - PAD)
    room = QRectF(rect.topLeft(), legend.topRight())
    if figure.sole_card is not None:
        return _with_one_picture(figure, room, legend, side)
    options = [_in_columns(figure, cards, room, note_lines)]
    if figure.scenes and not figure.scenes[0].geometry:
        # Of two that read equally well, the first is taken.
        options.insert(0 if is_wide(figure) else 1, _in_rows(figure, cards, room))
        options.sort(key=lambda option: -_legibility(figure, option))
        if may_fold and len(cards) > 2 and (size := _legibility(figure, options[0])) < _READABLE:
            misses = [i for i, card in enumerate(cards[:-1]) if card.outcome is not Outcome.PASSED]
            miss = min(misses, key=lambda i: cards[i].stage not in (None, figure.fixture.picked), default=0)
            folded = _in_rows(figure, cards, room, set(range(len(cards) - 1)) - {miss})
            if _legibility(figure, folded) > size + 1:
                return _by_card(figure, folded, legend)
    return _by_card(figure, options[0], legend)


def packed(figure: Figure, size: QSizeF, side: float) -> Box:
    """The input's scenes and the variables, for a figure that has one picture for all its cards."""
    assert figure.sole_card is not None
    card = figure.cards[figure.sole_card]
    is_marked = card.overlays and any(card.overlays[-1].marks.values())
    caption = [
        Span("input", bold=True),
        Span(f", with {card.title}'s answer" if is_marked else "", Role.MUTED),
    ]
    given = [
        replace(pane, caption=caption if figure.details and not pane.index else ())
        for pane in figure.input_panes(figure.sole_card)
    ]
    blocks = [block for block in (given, *figure.details) if block]
    return best_box(blocks, size, side, keep=2 if given else 1)


def _with_one_picture(figure: Figure, room: QRectF, legend: QRectF, side: float) -> FigureRects:
    """The cards are only their headings, in a row above the panes."""
    # Each is only as wide as its words, or it would pass for the heading of the pane under it.
    widths = [
        width_of(card.heading + card.answer.text, _HEADING_SIZES[0], True) + 5 * PAD for card in figure.cards
    ]
    most = _fair_share(widths, room.width())
    edges = [0, *accumulate(round(min(width, most)) for width in widths)]
    headings = [QRectF(left, room.top(), right - left, HEADING_HEIGHT) for left, right in pairwise(edges)]
    cards = [
        CardRects(card, heading, heading, QRectF(), QRectF(), [])
        for card, heading in zip(figure.cards, headings, strict=True)
    ]
    body, panes = room.adjusted(0, HEADING_HEIGHT, 0, 0), []
    for pane, whole in place(packed(figure, body.size(), side), body):
        plot = whole.adjusted(2, CAPTION_HEIGHT if pane.caption else 2, -2, 0)
        panes.append(PaneRects(pane, _within_axes(pane.scene, plot), whole))
    return FigureRects(cards, legend, panes)


def _fair_share(widths: Sequence[float], room: float) -> float:
    """The most that one may have, if the narrow ones get all that they ask for."""
    for index, width in enumerate(sorted(widths)):
        if width * (len(widths) - index) > room:
            return room / (len(widths) - index)
        room -= width
    return math.inf


def _by_card(figure: Figure, cards: list[CardRects], legend: QRectF) -> FigureRects:
    indexes = {id(card): index for index, card in enumerate(figure.cards)}
    panes = [
        PaneRects(pane, plot)
        for rects in cards
        if rects.plots
        for pane, plot in zip(figure.input_panes(indexes[id(rects.card)]), rects.plots, strict=False)
    ]
    return FigureRects(cards, legend, panes)


def _within_axes(scene: Scene, rect: QRectF) -> QRectF:
    return rect.adjusted(axis_width(scene), 0, 0, -AXIS_HEIGHT) if scene.axes else rect


def is_wide(figure: Figure) -> bool:
    """Whether the first scene is text, and half as wide again as it is high."""
    if not figure.scenes or figure.scenes[0].geometry:
        return False
    left, bottom, right, top = figure.bounds[0]
    return (right - left) * CHARACTER[0] > 1.5 * (top - bottom) * CHARACTER[1]


def fitted_bounds(pane: Pane, rect: QRectF, *, is_centred: bool = False) -> Bounds:
    """What a plot in `rect` first shows of a scene: all, unless its text would be too small to read.

    Text starts at the top, unless `is_centred`.
    """
    scene, (left, bottom, right, top) = pane.scene, pane.bounds
    across, up = _fitted_scales(scene, pane.bounds, rect)
    if not scene.geometry and pane.shared.texts:
        across, up = max(across, SMALLEST_TEXT * CHARACTER[0]), max(up, SMALLEST_TEXT * CHARACTER[1])
    width, height = rect.width() / across, rect.height() / up
    x, y = between((left, bottom), (right, top))
    if not scene.geometry:
        x = min(x, left - scene.margin / across + width / 2)
        highest = top + scene.margin / up - height / 2
        y = max(y, highest) if is_centred else highest
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def axis_width(scene: Scene) -> int:
    """The room for the numbers on a scene's left. Only geometry has them."""
    if not (scene.axes and scene.geometry):
        return 0
    left, bottom, right, top = scene.bounds
    step = max(top - bottom, (right - left) / 2) / 4
    places = 0 if scene.whole else max(0, -math.floor(math.log10(step)))
    return math.ceil(max(width_of(f"{y:.{places}f}", TICK_SIZE) for y in (bottom, top, -10 * step))) + 6


def _fitted_scales(scene: Scene, bounds: Bounds, rect: QRectF) -> Point:
    left, bottom, right, top = bounds
    across = min(max(rect.width() - 2 * scene.margin, 8) / (right - left or 1e-300), scene.largest)
    up = min(max(rect.height() - 2 * scene.margin, 8) / (top - bottom or 1e-300), scene.tallest)
    return (min(across, up),) * 2 if scene.geometry else (across, up)


def _legibility(figure: Figure, cards: Sequence[CardRects]) -> float:
    """The size of the smallest text in their pictures."""
    scales = (
        _fitted_scales(figure.scenes[0], figure.bounds[0], card.plots[0]) for card in cards if card.plots
    )
    return min(map(text_size, scales), default=math.inf)


def _in_columns(figure: Figure, cards: Sequence[StageCard], rect: QRectF, note_lines: int) -> list[CardRects]:
    """Each card has its heading above the picture and its notes below."""
    count = len(cards) or 1

    def picture_size(rows: int) -> float:
        size = min(rect.width() / math.ceil(count / rows), rect.height() / rows - _NOT_PICTURE)
        # Side by side is how stages are best compared, so a second row must gain a good deal.
        return size * 1.5 if rows == 1 else size

    rows = max(range(1, count + 1), key=picture_size)
    columns = math.ceil(count / rows)
    width, height = rect.width() // columns, rect.height() // rows
    spare = height - HEADING_HEIGHT - PAD
    most = min(note_lines, max(1, spare * 0.36 // LINE_HEIGHT)) * LINE_HEIGHT
    foot = (most if figure.drawing else spare) + PAD
    found = []
    for index, card in enumerate(cards):
        row, column = divmod(index, columns)
        left, top = rect.left() + column * width, rect.top() + row * height
        whole = QRectF(left, top, rect.right() - left if column == columns - 1 else width, height)
        heading = QRectF(left, top, whole.width(), HEADING_HEIGHT)
        body = QRectF(left + 1, heading.bottom(), width - 2, max(height - HEADING_HEIGHT - foot, 1))
        notes = QRectF(left + PAD, body.bottom() + 2, width - 2 * PAD, foot - 2)
        found.append(CardRects(card, whole, heading, body, notes, _plots(figure, card, body)))
    return found


def _in_rows(
    figure: Figure, cards: Sequence[StageCard], rect: QRectF, folded: Collection[int] = ()
) -> list[CardRects]:
    """Each card has its heading and notes to the left of the picture. A folded one is its heading alone."""
    height = (rect.height() - len(folded) * HEADING_HEIGHT) // (len(cards) - len(folded) or 1)
    side = min(SIDE_WIDTH, round(rect.width() * 0.34))
    found: list[CardRects] = []
    for index, card in enumerate(cards):
        top = found[-1].whole.bottom() if found else rect.top()
        whole = QRectF(rect.left(), top, rect.width(), HEADING_HEIGHT if index in folded else height)
        heading = QRectF(whole.left(), whole.top(), side, HEADING_HEIGHT)
        body = whole.adjusted(side, 1, 0, 0)
        if index in folded:
            hint = replace(card, notes=[[Span("Click the heading for its picture.", Role.MUTED)]])
            found.append(CardRects(hint, whole, heading, body, body.adjusted(PAD, 3, 0, 0), []))
            continue
        notes = QRectF(whole.left() + PAD, heading.bottom() + 2, side - PAD, height - HEADING_HEIGHT - 2)
        found.append(CardRects(card, whole, heading, body, notes, _plots(figure, card, body)))
    return found


def _plots(figure: Figure, card: StageCard, body: QRectF) -> list[QRectF]:
    """Two scenes split the long side of the body, and the second gives way where that is too tight."""
    if not card.layers:
        return []
    first, *rest = figure.scenes
    rects = [body]
    if rest and body.width() > max(320, body.height() * 1.3):
        if body.width() * 0.42 >= rest[0].least:
            cut = round(body.width() * 0.58)
            rects = [body.adjusted(0, 0, cut - body.width(), 0), body.adjusted(cut, 0, 0, 0)]
    elif rest:
        _, bottom, _, top = first.bounds
        natural = _fitted_scales(first, figure.bounds[0], body)[1] * (top - bottom) + 2 * first.margin
        cut = round(min(natural, max(first.least, body.height() * 0.52)))
        if body.height() - cut >= rest[0].least:
            rects = [body.adjusted(0, 0, 0, cut - body.height()), body.adjusted(0, cut, 0, 0)]
    return list(map(_within_axes, figure.scenes, rects))


def paint_frame(painter: QPainter, rects: FigureRects, legend: Note, colours: Colours) -> None:
    """The headings, notes, legend and rules."""
    size = min(map(_heading_size, rects.cards), default=_HEADING_SIZES[0])
    for each in rects.cards:
        _paint_heading(painter, each.card, each.heading, colours, size)
        if each.notes:
            _paint_notes(painter, each.card.notes, each.notes, colours)
    framed = [(pane.pane.caption, pane.whole) for pane in rects.panes if pane.whole]
    for caption, whole in framed:
        line = QRectF(whole.left() + PAD, whole.top() + 3, whole.width() - PAD, LINE_HEIGHT)
        _paint_notes(painter, [caption], line, colours)
    _paint_notes(painter, [legend], rects.legend.adjusted(PAD, PAD / 2, -PAD, 0), colours)
    painter.setPen(pen(colour(colours, Role.BORDER)))
    if framed:
        rule = QLineF(0, 0.5, rects.legend.right(), 0.5)
        painter.drawLines([rule, rule.translated(0, HEADING_HEIGHT)])
    for box in (
        *(each.whole for each in rects.cards),
        *(whole for caption, whole in framed if caption),
        rects.legend,
    ):
        if box.left():
            painter.drawLine(QLineF(box.topLeft(), box.bottomLeft()).translated(0.5, 0))
        if box.top():
            painter.drawLine(QLineF(box.topLeft(), box.topRight()).translated(0, 0.5))


def _paint_notes(painter: QPainter, notes: Sequence[Note], rect: QRectF, colours: Colours) -> None:
    paint_lines(painter, wrap(notes, rect.width(), max(1, int(rect.height() // LINE_HEIGHT))), rect, colours)


def name_end(card: StageCard, heading: QRectF) -> float:
    """Where the stage's name ends in its heading. Its answer is to the right of that."""
    return heading.left() + 2 * PAD + width_of(card.heading, _HEADING_SIZES[0], True)


def _heading_size(rects: CardRects) -> int:
    """Headings take smaller type before they are cut."""
    card = rects.card
    text = card.heading if card.outcome is Outcome.PASSED else card.heading + card.answer.text
    room = rects.heading.width() - 3 * PAD
    return next((size for size in _HEADING_SIZES if width_of(text, size, True) <= room), _HEADING_SIZES[-1])


def _paint_heading(painter: QPainter, card: StageCard, rect: QRectF, colours: Colours, size: int) -> None:
    """The stage on the left, and its answer in the room that is left."""
    painter.fillRect(rect, QColor(colours.ground_of(card.outcome)))
    ink = colours.of(card.outcome) if card.outcome else colours.text
    line = rect.adjusted(PAD, 0, -PAD, 0)
    # A mutant's long name gives way to its answer. A stage's name, with a candidate's mark, never does.
    room = max(line.width() - width_of(card.answer.text, size, True) - PAD, line.width() / 2)
    name = card.heading if card.stage else elided(card.heading, room, size, bold=True)
    painter.setFont(font(size, bold=True))
    painter.setPen(QColor(colours.local if card.local else ink))
    painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, name)
    room = line.width() - width_of(name, size, True) - PAD
    answer = fitted(card.answer, QFontMetricsF(painter.font()), room)
    width = width_of(answer.text, size, True)
    # The stump of a right answer would tell nothing.
    if width <= room and (answer == card.answer or card.outcome is not Outcome.PASSED):
        paint_marked(painter, line.adjusted(line.width() - width - 0.5, 0, 0, 0), answer, QColor(ink))
