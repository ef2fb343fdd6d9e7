"""The values that went into a step and what came of it, on both sides."""

from collections.abc import Iterator, Sequence

from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frame, Frames, cells_beside, same
from fmgui.model.trace import Site
from fmgui.model.values import Opaque, Value
from fmgui.model.watch import BLANK, Cell, Column, Table, Tone, Words, tone_of

_MOST_OPERANDS, _LONGEST_OPERAND = 6, 40
_ARITHMETIC = ("min", "max", "abs", "round", "int", "float", "range", "Fraction")

_Row = tuple[str, Sequence[Cell]]  # some code, and its value on each side


def operands_table(
    frames: Frames, code: Sequence[Site | None], after: Frames = (), changed: Sequence[str] = ()
) -> Table | None:
    """`code` is the piece of each side's step to show; None where that side does not take the step.

    The variables `changed` follow, as they are at the steps `after`.
    """
    taken = [(frame, site) for frame, site in zip(frames, code, strict=True) if site]
    operands: dict[str, list[Value]] = {}
    for frame, site in taken:
        for operand in _operands(site):
            if _is_short(value := frame.value(operand)) and operand.code not in changed:
                operands.setdefault(operand.code, [ABSENT] * len(frames))[frame.side] = value
    rows: list[_Row] = [(text, _operand_cells(frames, text, values)) for text, values in operands.items()]
    rows = [*rows[:_MOST_OPERANDS], *_result_rows(frames, code)]
    rows += [
        (name, cells_beside([frame.get(name) for frame in after], [frame.place(name) for frame in after]))
        for name in changed
    ]
    if not rows:
        return None
    columns = [Column("", [Cell(Words(text), Tone.QUIET) for text, _ in rows])]
    columns += [Column("", [cells[frame.side] for _, cells in rows], side=frame.side) for frame in frames]
    line = (code[0] or frames[0].step.site).line
    names = [*changed, *(text for text in operands if text in taken[0][0].variables)]
    return Table(f"line {line}" if code[0] else "", "values", names, columns)


def _operands(site: Site) -> Iterator[Site]:
    """The variables, items and calls that `site` computes with."""
    for child in site.operands:
        function = child.children[0] if child.syntax == "Call" else None
        is_arithmetic = function and (function.code in _ARITHMETIC or function.code.startswith("math."))
        is_method = function and child.parent and child.parent.syntax == "Expr"
        if child.role in ("func", "targets", "generators", "elt") or child.syntax == "Lambda":
            continue
        if child.syntax in ("Name", "Subscript", "Attribute") or (
            function and not (is_arithmetic or is_method)
        ):
            yield child
        else:
            yield from _operands(child)


def _is_short(value: Value) -> bool:
    unreadable = value is ABSENT or isinstance(value, Opaque)
    return not unreadable and not (isinstance(value, CONTAINERS) and len(repr(value)) > _LONGEST_OPERAND)


def _operand_cells(frames: Frames, text: str, values: list[Value]) -> list[Cell]:
    places = [frame.place(text) if text in frame.variables else None for frame in frames]
    if any(value is ABSENT for value in values):
        return [
            BLANK if value is ABSENT else Cell(value, place=at)
            for value, at in zip(values, places, strict=True)
        ]
    return cells_beside(values, places)


def _result_rows(frames: Frames, code: Sequence[Site | None]) -> list[_Row]:
    """One row if the code is the same on both sides, and otherwise one for each."""
    results = [
        _result(frame, site) if site else Words("not run") for frame, site in zip(frames, code, strict=True)
    ]
    if all(result is ABSENT for result in results):
        return []
    differ = not same(results[0], results[-1])
    cells = [
        Cell(result, tone_of(frame.side) if differ else Tone.PLAIN, frame.place())
        for frame, result in zip(frames, results, strict=True)
    ]
    texts = [site.code for site in code if site]
    if len(set(texts)) == 1:
        return [(texts[0], cells)]
    return [(texts[0], [cells[0], BLANK]), (texts[1], [BLANK, cells[1]])]


def _result(frame: Frame, site: Site) -> Value:
    value = frame.value(site)
    if value is not ABSENT or frame.loops.trace.cut:
        return value
    return Words("run" if frame.step.finished else "raises")
