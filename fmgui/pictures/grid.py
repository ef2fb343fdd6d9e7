"""The cells of a board, map or raster: a matrix of any plain values, which the code moves about in."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from fmgui.model.values import Value, show
from fmgui.pictures.items.activity import ItemActivity
from fmgui.pictures.matrix import MATRIX_WORDS, Matrix, MatrixPicture, matrix_at
from fmgui.pictures.parts import is_real
from fmgui.pictures.picture import Overlay, Picture, Result
from fmgui.pictures.scene import Dot, Ink, Line, Role
from fmgui.pictures.subject import Argument, Subject
from fmgui.pictures.usage import EACH

_WORDS = r"grids?\b|boards?\b|raster|elevation|dem\b|cells?\b|image|pixel|maze|tiles?\b|terrain|bitmap"
_MOST_TINTS = 6


def views(subject: Subject) -> dict[str, float]:
    found = _find(subject)
    if not found:
        return {}
    argument, _ = found
    indexed = bool(subject.usage.of(*argument.part, EACH).indices)
    hinted = subject.mentions(_WORDS)
    if subject.mentions(MATRIX_WORDS) and not hinted:
        return {"Grid": 0.55}
    if isinstance(argument.value[0], str) and not subject.usage.of(*argument.part).indices and not hinted:
        return {"Grid": 0.2}  # words that happen to be equally long
    return {
        "Grid": subject.fit_of(argument, 0.88 if indexed and hinted else 0.74 if indexed or hinted else 0.3)
    }


def draw(subject: Subject, view: str) -> Picture:
    found = _find(subject)
    assert found
    return GridPicture(subject, found[1])


def _find(subject: Subject) -> tuple[Argument, Matrix] | None:
    for argument in subject.by_size:
        matrix = (
            None
            if subject.holds_records(argument.part)
            else matrix_at(argument.part, argument.value, numeric=False)
        )
        if matrix and not matrix.keyed and matrix.missing * 4 <= len(matrix.values):
            return argument, matrix
    return None


class GridPicture(MatrixPicture):
    """Cells that hold signs and not amounts get a tint for each sign, and the commonest is the ground."""

    legend = ""

    def overlay(self, result: Result) -> Overlay:
        overlay = super().overlay(result)
        shapes = {type(mark) for mark in overlay.marks[0] if mark.ink is Role.ACTIVE}
        has_truths = ItemActivity(self.items, result.activity).truths()
        keys = ["• read" if Dot in shapes else "", "◥ condition true    ◿ false" if has_truths else ""]
        has_arrow = any(isinstance(mark, Line) and mark.arrow for mark in overlay.marks[0])
        keys.append("arrow: the order of the answer's cells" if has_arrow else "")
        keys.append("bold in the answer: changed" if self._answer_matrices(result) else "")
        return replace(overlay, legend="    ".join(filter(None, keys)))

    def shading(self) -> Callable[[Value], tuple[Ink, float]]:
        values = self.matrix.values.values()
        if all(is_real(value) for value in values if value is not None):
            return super().shading()
        counts = Counter(map(show, values))
        ground = next(
            (blank for blank in ("'.'", "' '", "None", "False", "''") if blank in counts),
            counts.most_common(1)[0][0],
        )
        inks = (
            {text: ink for ink, text in enumerate(sorted(counts.keys() - {ground}))}
            if len(counts) <= _MOST_TINTS
            else {}
        )
        return lambda value: (inks[show(value)], 0.3) if show(value) in inks else (Role.MUTED, 0.07)
