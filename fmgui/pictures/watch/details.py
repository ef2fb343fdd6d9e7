"""Draws the details of a step, which go beside the picture of the input."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fmgui.model.values import Value
from fmgui.model.watch import Detail, Table, Tallies, Variable, Words, tone_of
from fmgui.pictures.any_value import draw_value
from fmgui.pictures.cells import frame
from fmgui.pictures.picture import Picture, Span
from fmgui.pictures.scene import Area, Role, Scene, bounds_of
from fmgui.pictures.watch.sheet import INKS, Sheet
from fmgui.pictures.watch.tables import table_sheet
from fmgui.pictures.watch.tallies import tally_sheets


class DrawnDetail(NamedTuple):
    """One sheet for both sides, or one for each."""

    view: str  # what `fmgui explain` calls it
    variables: Sequence[str]
    sheets: Sequence[Sheet]


def draw_detail(detail: Detail, sides: Sequence[str], picture: Picture | None) -> DrawnDetail:
    """`picture` is the input's."""
    if isinstance(detail, Tallies):
        return DrawnDetail("history", [detail.name], tally_sheets(detail, sides))
    if isinstance(detail, Variable) and (drawn := _in_its_own_view(detail, sides, picture)):
        return drawn
    table = detail if isinstance(detail, Table) else detail.table
    return DrawnDetail(table.view, table.variables, [table_sheet(table, sides)])


def _in_its_own_view(variable: Variable, sides: Sequence[str], picture: Picture | None) -> DrawnDetail | None:
    """None where a table says as much. Two values that are the same are drawn once."""
    values = variable.values
    if any(isinstance(value, Words) for value in values):
        return None
    shown = range(len(values) if repr(values[0]) != repr(values[-1]) else 1)
    sheets, view = [], ""
    for side in shown:
        ink = INKS[tone_of(side)]
        drawn = draw_value(variable.name, values[side], values[-1 - side], picture, ink)
        if drawn is None or (drawn.view == "matrix" and _is_list_of_items(values, picture)):
            return None
        whose = f" in {sides[side]}" if len(shown) > 1 else " in both" if len(values) > 1 else ""
        caption = [Span(variable.name, bold=True), Span(whose, ink if len(shown) > 1 else Role.MUTED, True)]
        place = variable.places[side]
        places = {mark: place._replace(keys=mark.part[1:]) for mark in drawn.scene.marks if mark.part}
        caption.append(Span(f", {variable.when}", Role.MUTED))
        sheets.append(Sheet(caption, _with_parts_named(drawn.scene, variable), places))
        view = drawn.view
    return DrawnDetail(view, [variable.name], sheets)


def _is_list_of_items(values: Sequence[Value], picture: Picture | None) -> bool:
    """Whether its rows are points, or come and go. Such rows are compared whole, and not cell by cell."""
    if isinstance(values[0], dict) and any(isinstance(row, tuple | list) for row in values[0].values()):
        return True
    if not all(isinstance(value, list) and value for value in values):
        return any(isinstance(value, list) for value in values) or len(values[0]) < 2
    return len(values[0]) != len(values[-1]) or bool(picture and picture.point_of(values[0][0]))


def _with_parts_named(scene: Scene, variable: Variable) -> Scene:
    """With a frame around each part that the step reads."""
    read = [
        mark
        for mark in scene.marks
        if isinstance(mark, Area) and mark.part and mark.part[1:] in variable.read
    ]
    frames = [
        frame(bounds_of(mark.rings[0]), Role.ACTIVE, 2)
        for mark in read
        if mark.ink not in (Role.BAD, Role.GOOD)
    ]
    return replace(scene, marks=[*scene.marks, *frames])
