"""One plot of a figure: a scene of the input with a stage's marks, or a sheet of the run's values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby

from fmgui.model.watch import Place
from fmgui.pictures.picture import Note
from fmgui.pictures.scene import Bounds, Mark, Scene
from fmgui.pictures.watch.sheet import Sheet
from fmgui.ui.plots.layer import Layer


@dataclass(frozen=True)
class Pane:
    """Panes that have the same `index` show the same scene, and pan and zoom as one."""

    index: int  # the input's scenes come first
    scene: Scene
    bounds: Bounds  # what a fitted view shows
    shared: Layer
    own: Layer
    card: int | None = None  # whose marks `own` are; None for a sheet
    caption: Note = ()
    places: Mapping[Mark, Place] = field(default_factory=dict)
    room: tuple[float, float] = (0, 0)  # characters and lines to keep for it, however few it has

    @classmethod
    def of_sheet(cls, index: int, sheet: Sheet) -> "Pane":
        scene = sheet.scene
        return cls(
            index, scene, scene.bounds, Layer(scene.marks), Layer([]), None, sheet.caption, sheet.places
        )

    def describe(self) -> str:
        """Its caption and its words, line by line, for screen readers."""
        texts = sorted(self.shared.texts, key=lambda text: (-text.at[1], text.at[0]))
        lines = (
            " ".join(text.text for text in line if text.text)
            for _, line in groupby(texts, lambda text: text.at[1])
        )
        return "\n".join(["".join(span.text for span in self.caption), *lines])
