"""Draws the details of a step, which go beside the picture of the input."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fmgui.model.watch import Detail, Table, Tallies, Variable, Words, tone_of
from fmgui.pictures.any_value import draw_value
from fmgui.pictures.picture import Picture, Span
from fmgui.pictures.scene import Role, Scene
from fmgui.pictures.watch.names import names_on_parts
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
        if drawn is None:
            return None
        whose = f" in {sides[side]}" if len(shown) > 1 else " in both" if len(values) > 1 else ""
        caption = [Span(variable.name, bold=True), Span(whose, ink if len(shown) > 1 else Role.MUTED, True)]
        place = variable.places[side]
        places = {mark: place._replace(keys=mark.part[1:]) for mark in drawn.scene.marks if mark.part}
        caption.append(Span(f", {variable.when}", Role.MUTED))
        sheets.append(Sheet(caption, _with_parts_named(drawn.scene, variable), places))
        view = drawn.view
    return DrawnDetail(view, [variable.name], sheets)


def _with_parts_named(scene: Scene, variable: Variable) -> Scene:
    named = {(variable.name, *keys): code for code, keys in variable.read}
    return replace(scene, marks=[*scene.marks, *names_on_parts(scene, named)])
