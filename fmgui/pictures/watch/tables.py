"""A table of values: a history, a choice, or the operands of a step."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from fmgui.model.values import Value, show
from fmgui.model.watch import Cell, Column, Place, Table, Tone, Words, tone_of
from fmgui.pictures.cells import text_scene
from fmgui.pictures.picture import Span
from fmgui.pictures.scene import Area, Bounds, Line, Mark, Role, Text, rectangle
from fmgui.pictures.watch.sheet import INKS, Sheet, cut, plain_text

_LONGEST_CELL, _LONGEST_CODE, _LONGEST_TITLE = 36, 44, 32
_PADDING = 1.6


def table_sheet(table: Table, sides: Sequence[str]) -> Sheet:
    """The heads of the columns take up to two lines: whose values they are, and of what."""
    columns = table.columns
    texts = _cell_texts(columns)
    groups = [_group_title(column, sides) for column in columns]
    titles = [plain_text(column.title, _LONGEST_TITLE) if column.title != "" else "" for column in columns]
    if (
        table.view == "history"
        and [title for title, group in zip(titles, groups, strict=True) if group] == [*table.variables] * 2
    ):
        titles = ["" if group else title for title, group in zip(titles, groups, strict=True)]
    widths = [max(map(len, [title, *cells])) + _PADDING for title, cells in zip(titles, texts, strict=True)]
    spans = [list(run) for _, run in groupby(range(len(columns)), groups.__getitem__)]
    for span in spans:
        lacking = len(groups[span[0]]) + _PADDING - sum(widths[index] for index in span)
        for index in span:
            widths[index] += max(0, lacking) / len(span)
    edges = [0.0, *accumulate(widths)]
    rows, group_line = len(texts[0]), 1.5 if any(map(all, zip(titles, groups, strict=True))) else 0.5
    marks: list[Mark] = []
    if table.current is not None:
        marks.append(
            Area([rectangle(0, -table.current - 1, edges[-1], -table.current)], 0.13, ink=Role.ACTIVE)
        )
    for span in spans:
        side, left, right = columns[span[0]].side, edges[span[0]], edges[span[-1] + 1]
        if side is not None and groups[span[0]]:
            marks.append(Text((left + 0.8, group_line), groups[span[0]], 0, True, ink=INKS[tone_of(side)]))
            marks.append(Line([(left, group_line + 0.5), (left, -rows)], 1, ink=Role.BORDER))
    marks += [
        Text((left + 0.8, 0.5), title, 0, ink=Role.MUTED) for left, title in zip(edges, titles, strict=False)
    ]
    if any(titles) or any(groups):
        marks.append(Line([(0, 0), (edges[-1], 0)], 1, ink=Role.BORDER))
    places: dict[Mark, Place] = {}
    for index, column in enumerate(columns):
        for row, (cell, text) in enumerate(zip(column.cells, texts[index], strict=True)):
            left, right = edges[index : index + 2]
            ground, *rest = _cell_marks(cell, text, (left, -row - 1, right, -row))
            marks += [ground, *rest]
            if cell.place:
                places[ground] = cell.place
    top = group_line + 0.5 if any(groups) else 1 if any(titles) else 0
    return Sheet([Span(table.title, bold=True)], text_scene(marks, (0, -rows, edges[-1], top)), places)


def _group_title(column: Column, sides: Sequence[str]) -> str:
    return "" if column.side is None or len(sides) < 2 else sides[column.side]


def _cell_texts(columns: Sequence[Column]) -> list[list[str]]:
    """By column. Values that are marked as unlike each other are never written alike."""
    texts = [[_text(cell.value) for cell in column.cells] for column in columns]
    marked = [
        (index, row)
        for row in range(len(texts[0]))
        for index, column in enumerate(columns)
        if column.cells[row].tone in (Tone.WRONG, Tone.RIGHT) and not column.cells[row].is_faint
    ]
    for spots in pairwise(marked):
        one, other = (columns[index].cells[row] for index, row in spots)
        is_pair = (one.tone, other.tone) == (Tone.WRONG, Tone.RIGHT)
        if is_pair and _text(one.value) == _text(other.value):
            for (index, row), text in zip(spots, _around_difference(one.value, other.value), strict=True):
                texts[index][row] = text
    return texts


def _text(value: Value) -> str:
    return plain_text(value, _LONGEST_CODE if isinstance(value, Words) else _LONGEST_CELL)


def _around_difference(one: Value, other: Value) -> list[str]:
    whole = [value if isinstance(value, Words) else show(value, 5000) for value in (one, other)]
    pairs = enumerate(zip(*whole, strict=False))
    first = next((index for index, (mine, theirs) in pairs if mine != theirs), min(map(len, whole)))
    start = max(0, first - _LONGEST_CELL // 2) if first > _LONGEST_CELL - 4 else 0
    return [cut(("…" if start else "") + text[start:], _LONGEST_CELL) for text in whole]


def _cell_marks(cell: Cell, text: str, box: Bounds) -> Iterator[Mark]:
    """The first is its ground, which can be pointed at."""
    left, bottom, right, top = box
    ink, is_marked = INKS[cell.tone], cell.tone in (Tone.WRONG, Tone.RIGHT)
    name = str(cell.value) if isinstance(cell.value, Words) else show(cell.value, 200)
    ring = rectangle(left + 0.2, bottom + 0.05, right - 0.2, top - 0.05)
    yield Area([ring], 0.14 if is_marked and text and not cell.is_faint else 0, ink=ink, name=name.strip())
    yield Text((left + 0.8, (bottom + top) / 2), text, 0, is_marked and not cell.is_faint, ink=ink)
