"""The values that went into a step, and then what came of it on each side.

s1                   0
s2                   -1
broken  max(s1, s2) <= 0   True   → return 'crossing'
fixed   max(s1, s2) < 0    False
"""

from collections.abc import Iterator, Mapping, Sequence

from fmgui.explain.divergence import Cause, Divergence
from fmgui.explain.watch.differences import Difference
from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frame, keys_of, part_of, same
from fmgui.explain.watch.moments import Moment
from fmgui.model.prose import visible_code
from fmgui.model.trace import Site
from fmgui.model.values import Instance, Opaque, Value
from fmgui.model.watch import BLANK, Cell, Column, Table, Tone, Words, tone_of

_MOST_OPERANDS, _LONGEST_VALUE, _LONGEST_CODE, _LONGEST_NEXT = 6, 40, 44, 30
_ARITHMETIC = ("min", "max", "abs", "round", "int", "float", "range", "Fraction")
_NONE: Mapping[str, Value] = {}
_NOT_RUN = Words("not run")

_Row = list[Cell]  # whose it is, some code, its value, and what that leads to


def operands_table(
    moment: Moment, sides: Sequence[str], also: Sequence[Difference] = (), beside: Mapping[str, Value] = _NONE
) -> Table | None:
    """The variables `also` follow, as they are once they differ, unless the step gave just their values.

    Values that are on show `beside` the table are left out.
    """
    if moment.divergence and moment.divergence.cause is Cause.STATE:
        return _left_over(moment.divergence)
    operands = {
        code: cells
        for code, cells in _operand_values(moment).items()
        if not all(same(cell.value, beside.get(code, ABSENT)) for cell in cells if cell)
    }
    rows = [row for code, cells in operands.items() for row in _rows(sides, [code] * len(sides), cells)]
    outcomes = [_outcome(moment, frame) for frame in moment.frames]
    results = [
        Cell(value, place=frame.place()) for (_, value), frame in zip(outcomes, moment.frames, strict=True)
    ]
    if any(value is not ABSENT for _, value in outcomes):
        step_rows = _rows(sides, _from_difference([code for code, _ in outcomes]), results)
        for row, frame in zip(step_rows, moment.frames, strict=False):
            row[-1] = Cell(Words(_what_follows(moment, frame)), Tone.QUIET)
        rows += step_rows
    for found in also:
        if all(map(_is_short, found.values)) and not same(found.values, [cell.value for cell in results]):
            cells = [Cell(frame.get(found.name), place=frame.place(found.name)) for frame in found.frames]
            rows += _rows(sides, [f"then {found.name}"] * len(sides), cells)
    if not rows:
        return None
    columns = [
        Column("", cells) for cells in zip(*rows, strict=True) if any(cell.value != "" for cell in cells)
    ]
    line = moment.divergence.line if moment.divergence else moment.acting.step.site.line
    whose = f" of {sides[1]}" if moment.acting.side and not moment.divergence else ""
    names = [*(found.name for found in also if all(map(_is_short, found.values))), *operands]
    return Table(
        f"line {line}{whose}",
        "values",
        [name for name in names if name.isidentifier() or "." in name],
        columns,
    )


def _left_over(found: Divergence) -> Table:
    """Both values are the faulty stage's, so the rows are moments and not sides."""
    moments = [Cell(Words(text), Tone.QUIET) for text in ("left by an earlier call", "on a first call")]
    values = [Cell(Words(text), tone_of(side)) for side, text in enumerate(found.values)]
    columns = [Column("", moments), Column("", values)]
    return Table(f"{found.variable}, on line {found.line}", "values", [found.variable], columns)


def _from_difference(codes: Sequence[str]) -> Sequence[str]:
    """Long code loses its start, where the sides' would otherwise be cut before they differ."""
    pairs = enumerate(zip(codes[0], codes[-1], strict=False))
    first = next((index for index, (one, other) in pairs if one != other), min(map(len, codes)))
    start = codes[0].rfind(" ", 0, max(0, first - _LONGEST_CODE // 5)) + 1
    is_hidden = (
        len(set(codes)) > 1 and max(map(len, codes)) > _LONGEST_CODE and first > _LONGEST_CODE // 2 and start
    )
    return [f"… {code[start:]}" for code in codes] if is_hidden else codes


def _rows(sides: Sequence[str], codes: Sequence[str], cells: Sequence[Cell | None]) -> list[_Row]:
    """One row where the sides agree or only one has a value, and otherwise a row for each."""
    present = [cell for cell in cells if cell is not None]
    differ = not same(present[0].value, present[-1].value)
    if not differ and len(set(codes)) == 1:
        return [[BLANK, Cell(Words(codes[0]), Tone.QUIET), present[0], BLANK]]
    return [
        [
            Cell(Words(sides[side]), tone_of(side), is_faint=True),
            Cell(Words(visible_code(codes[side]))),
            cell._replace(tone=tone_of(side) if differ else Tone.PLAIN),
            BLANK,
        ]
        for side, cell in enumerate(present)
    ]


def _operand_values(moment: Moment) -> dict[str, list[Cell | None]]:
    """By their code, then by side."""
    found: dict[str, list[Cell | None]] = {}
    if moment.divergence and moment.divergence.cause is Cause.ORDER:
        return found  # the step is only the first that the sides take in another order
    for frame, site in zip(moment.frames, moment.code, strict=True):
        for code, value in _operands_of(frame, _telling_piece(frame, site)) if site else ():
            if _is_short(value):
                place = frame.place(code) if same(frame.get(code), value) else None
                found.setdefault(code, [None] * len(moment.frames))[frame.side] = Cell(value, place=place)
    # A side's whole code has a row of its own further down.
    whole = {site.code for site in moment.code if site}
    return dict([entry for entry in found.items() if entry[0] not in whole][:_MOST_OPERANDS])


def _operands_of(frame: Frame, site: Site) -> Iterator[tuple[str, Value]]:
    if site.syntax == "AugAssign" and (before := frame.previous):
        yield f"{site.children[0].code}, before", _assigned(frame, site.children[0], before)
    for operand in _operands(site):
        yield operand.code, frame.value(operand)
        if operand.syntax == "Call" and operand.children[0].code == "len":
            yield operand.children[-1].code, frame.value(operand.children[-1])


def _operands(site: Site) -> Iterator[Site]:
    """The variables, items and calls that `site` computes with."""
    for child in site.operands:
        function = child.children[0] if child.syntax == "Call" else None
        is_arithmetic = function and function.code in _ARITHMETIC
        is_whole = function and site.is_statement
        if child.role in ("func", "target", "targets", "generators", "elt") or child.syntax == "Lambda":
            continue
        if child.role == "value" and site.syntax in ("Subscript", "Attribute"):
            yield from _operands(child)
        elif child.syntax in ("Name", "Subscript", "Attribute") or (
            function and not (is_arithmetic or is_whole)
        ):
            yield child
        else:
            yield from _operands(child)


def _is_short(value: Value) -> bool:
    unreadable = value is ABSENT or isinstance(value, Opaque | Instance)
    return not unreadable and not (isinstance(value, CONTAINERS) and len(repr(value)) > _LONGEST_VALUE)


def _telling_piece(frame: Frame, site: Site) -> Site:
    """Of a long `and` or `or` that one operand decided, that operand."""
    if (
        site.syntax == "BoolOp"
        and len(site.code) > _LONGEST_CODE
        and frame.value(site) is (site.detail == "Or")
    ):
        evaluated = [
            child for child in site.children if any(node in frame.step.values for node in child.head)
        ]
        return _telling_piece(frame, evaluated[-1]) if evaluated else site
    return site


def _outcome(moment: Moment, frame: Frame) -> tuple[str, Value]:
    """A side's code, and what it gave."""
    site, found = moment.code[frame.side], moment.divergence
    if found and found.cause is Cause.ORDER:
        own = found.code[frame.side]
        return _headed(own), Words(f"on line {own.line}" if found.code[0].line != found.code[1].line else "")
    if found and found.cause is Cause.TURNS:
        return found.code[frame.side].code, Words(
            f"gives {found.values[frame.side]}" if site else "has ended"
        )
    if site is None:
        return "", _NOT_RUN
    if site.syntax == "FunctionDef":
        return f"{site.detail}(…)", Words("begins")
    is_other_operator = len({own.detail for own in moment.code if own and own.syntax == "BoolOp"}) > 1
    piece = site if is_other_operator else _telling_piece(frame, site)
    code = _headed(site) if piece is site else f"… {piece.code}"
    if (value := frame.value(site)) is not ABSENT:
        return code, value
    if not frame.step.finished:
        return code, Words("is cut off" if frame.loops.trace.cut else "raises")
    target = site.children[0] if site.children else None
    if site.syntax == "Expr" and target and target.syntax == "Call":
        target = target.children[0].child("value")
    value = _assigned(frame, target, frame) if target else ABSENT
    return code, value if _is_short(value) else Words("run")


def _headed(site: Site) -> str:
    """With the keyword, which the site of a compound statement leaves out."""
    keyword = {"For": "for ", "comprehension": "for ", "While": "while ", "If": "if "}.get(site.syntax, "")
    return site.code if site.code.startswith(keyword) else keyword + site.code


def _assigned(frame: Frame, target: Site, at: Frame) -> Value:
    """The value, at some step, of a variable or the item of one that the step of `frame` sets."""
    name, keys = keys_of(frame, target)
    return part_of(at.get(name), keys)


def _what_follows(moment: Moment, frame: Frame) -> str:
    """After a condition, the short statement that a side goes on to."""
    test, steps = moment.acting.step.site, frame.loops.trace.steps
    is_other_jump = not moment.code[frame.side] and frame.step.site.syntax in ("Break", "Continue", "Return")
    if test.kind != "test" and not is_other_jump:
        return ""
    if moment.code[frame.side]:
        step = steps[min(frame.index + 1, len(steps) - 1)]
        follows = step.site.parent is frame.step.site.parent
    else:  # at a divergence, the side that skips the condition is at its next step already
        step = frame.step
        follows = moment.divergence is not None and moment.divergence.cause in (Cause.MISSING, Cause.EXTRA)
    if not (follows and step.site.kind in ("statement", "return") and len(step.site.code) <= _LONGEST_NEXT):
        return ""
    return f"→ {step.site.code}" + ("" if step.finished or frame.loops.trace.cut else " raises")
