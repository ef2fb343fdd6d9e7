"""Draws all that there is of one step, and says which variables that shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from fmgui.model.activity import Activity
from fmgui.model.watch import Watched
from fmgui.pictures.picture import Overlay, Picture, Result
from fmgui.pictures.scene import Line, Role
from fmgui.pictures.watch.details import draw_detail
from fmgui.pictures.watch.names import names_on
from fmgui.pictures.watch.sheet import Sheet


@dataclass(frozen=True)
class DrawnStep:
    """Names for the picture of the input, and the sheets that go beside it."""

    names: Overlay = field(default_factory=Overlay)
    details: Sequence[Sequence[Sheet]] = ()
    views: dict[str, str] = field(default_factory=dict)  # by variable, the most telling first


def draw_step(watched: Watched, picture: Picture | None) -> DrawnStep | None:
    """None where the picture of the input shows each stage's condition at work."""
    if picture and any(_shows(picture, activity) for activity in watched.conditions):
        return None
    details = [draw_detail(detail, watched.sides, picture) for detail in watched.details]
    views = {name: detail.view for detail in details[::-1] for name in detail.variables}
    order = [name for detail in details if detail.view != "values" for name in detail.variables]
    overlay = Overlay()
    if picture:
        names = names_on(picture, watched)
        overlay = replace(names.overlay, legend=watched.note if names.placed else "")
        marked = [name for joined in names.placed for name in joined.split(", ")]
        views |= {name: "mark" for name in marked if name not in order}
        order += marked
    order = [name for name in (*watched.wrong, *order, *views) if name in views and name in watched.variables]
    return DrawnStep(overlay, [detail.sheets for detail in details], {name: views[name] for name in order})


def _shows(picture: Picture, condition: Activity) -> bool:
    """Whether its geometry has the edges that the condition picked, as a ray has those that it crosses."""
    if not (picture.shows_condition and picture.scenes[0].geometry):
        return False
    marks = picture.overlay(Result(activity=condition)).marks.get(0, ())
    return any(isinstance(mark, Line) and mark.ink is Role.ACTIVE for mark in marks)
