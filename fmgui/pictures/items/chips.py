"""Values written out under or over a picture: an answer beside the expected one, and the other arguments."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fmgui.compare.alignment import first_unequal, paired
from fmgui.compare.contrast import contrast
from fmgui.model.values import Value, is_stated, show
from fmgui.pictures.cells import frame, tint, words
from fmgui.pictures.parts import EXPECTED, SEQUENCES, brief, is_number, name_of, spelled
from fmgui.pictures.picture import Result
from fmgui.pictures.scene import Bounds, Label, Mark, Point, Role, Text, bounds_around
from fmgui.pictures.subject import Argument, Subject

_MOST_CHIPS = 60
_LEAD = 12  # chips kept before the first difference
_LONGEST_BADGE, _FITS_HEADING = 16, 24
_TITLE = 5.0
_MOST_CAPTION_LINES = 4


class Block(NamedTuple):
    """Marks, and the room that they take."""

    marks: list[Mark]
    bounds: Bounds


class _Chip(NamedTuple):
    """One member of the answer, over the member that should be there. Either may be absent."""

    got: str | None
    wanted: str | None
    right: bool

    @property
    def length(self) -> int:
        return max(len(self.got or ""), len(self.wanted or ""), 1)


def answer_block(subject: Subject, result: Result, under: Bounds, *, spell: bool = False) -> Block:
    """The answer, member by member, with what was expected under each that is wrong.

    One that its heading has room for is left to that. With `spell`, a text is taken character by character.
    """
    left, top, right, _ = under
    if not result.answered:
        return Block([], under)
    answer = result.answered.value
    wanted = subject.expected if result.passed is False and is_stated(subject.expected) else answer
    if result.terse or (
        not (spell and isinstance(answer, str)) and max(len(show(answer)), len(show(wanted))) <= _FITS_HEADING
    ):
        return Block([], under)
    room = max(right - left, 30) - _TITLE
    by_character = (
        isinstance(answer, str)
        and isinstance(wanted, str)
        and (spell or max(len(answer), len(wanted)) > room)
    )
    chips = list(_chips(answer, wanted, subject, int(room) - 1, by_character=by_character))
    if wanted is not answer and all(chip.right for chip in chips):
        chips = [_whole_chip(answer, wanted, subject, int(room) - 1)]
    marks: list[Mark] = []
    top -= 0.4
    if len(chips) == 1 and not chips[0].right and 2 * (chips[0].length + 1.2) + _TITLE < room + 2:
        return _side_by_side(chips[0], left, top, under)
    widest = 0.0
    for number, line in enumerate(_wrapped(chips, room, 0.3 if by_character else 1.2)):
        faulty = not all(chip.right for chip, _, _ in line)
        marks.append(Text((left, top - 0.5), "" if number and not faulty else "got", 0, ink=Role.MUTED))
        wants = any(not chip.right and chip.wanted for chip, _, _ in line)
        marks.append(Text((left, top - 1.5), "want" if wants else "", 0, ink=Role.MUTED))
        for chip, start, end in line:
            marks += _chip_marks(chip, (left + _TITLE + start, top - 1, left + _TITLE + end, top), result)
            widest = max(widest, end)
        top -= 2.2 if faulty else 1.1
    return Block(marks, (left, top, max(right, left + _TITLE + widest), under[3]))


def _chips(
    answer: Value, wanted: Value, subject: Subject, limit: int, *, by_character: bool
) -> Iterator[_Chip]:
    if isinstance(answer, dict) and isinstance(wanted, dict) and answer and wanted:
        chips = [_entry_chip(key, answer, wanted, subject, limit) for key in {**wanted, **answer}]
        yield from (
            chips if len(chips) <= _MOST_CHIPS else sorted(chips, key=lambda chip: chip.right)[:_MOST_CHIPS]
        )
        return
    listlike = isinstance(answer, (*SEQUENCES, set, frozenset)) and type(answer) is type(wanted)
    if not ((by_character or listlike) and answer and wanted):
        yield _whole_chip(answer, wanted, subject, limit)
        return
    ours, theirs = (
        sorted(members, key=show) if isinstance(members, set | frozenset) else members
        for members in (answer, wanted)
    )
    first = first_unequal(ours, theirs, 0 if len(ours) == len(theirs) else min(len(ours), len(theirs)))
    start = max(0, first - _LEAD) if max(len(ours), len(theirs)) > _MOST_CHIPS else 0
    cut = max(len(ours), len(theirs)) > start + _MOST_CHIPS
    ours, theirs = ours[start : start + _MOST_CHIPS], theirs[start : start + _MOST_CHIPS]
    if start:
        yield _Chip("…", "…", True)
    first_texts, other_texts = ([show(member, 400) for member in side] for side in (ours, theirs))
    # Members that have only changed places are compared place by place: none is missing or extra.
    reordered = not by_character and sorted(first_texts) == sorted(other_texts)
    for mine, its in enumerate(range(len(ours))) if reordered else paired(first_texts, other_texts):
        got, right = [] if mine is None else [ours[mine]], [] if its is None else [theirs[its]]
        if got and right and not by_character:
            yield _whole_chip(got[0], right[0], subject, limit)
        else:
            one, other = (
                (spelled(cell[0]) if by_character else show(cell[0], limit)) if cell else None
                for cell in (got, right)
            )
            yield _Chip(one, other, got == right)
    if cut:
        yield _Chip("…", "…", True)


def _whole_chip(got: Value, wanted: Value, subject: Subject, limit: int) -> _Chip:
    if got is wanted or subject.comparison.matches(got, wanted):
        return _Chip(show(got, limit), None, True)
    one, other = (contrast(a, b, subject.comparison, limit).text for a, b in ((got, wanted), (wanted, got)))
    return _Chip(one, other, False)


def _entry_chip(key: Value, answer: Value, wanted: Value, subject: Subject, limit: int) -> _Chip:
    lead = f"{brief(key, limit // 2)}: "
    limit -= len(lead)
    if key in answer and key in wanted:
        chip = _whole_chip(answer[key], wanted[key], subject, limit)
        return _Chip(f"{lead}{chip.got}", None if chip.right else f"{lead}{chip.wanted}", chip.right)
    got, right = (
        lead + show(entries[key], limit) if key in entries else None for entries in (answer, wanted)
    )
    return _Chip(got, right, False)


def _wrapped(chips: list[_Chip], room: float, padding: float) -> list[list[tuple[_Chip, float, float]]]:
    """Lines of chips, each with where it starts and ends."""
    lines: list[list[tuple[_Chip, float, float]]] = [[]]
    start = 0.0
    for chip in chips:
        if start and start + chip.length + padding > room + 1:
            lines.append([])
            start = 0.0
        lines[-1].append((chip, start, start + chip.length + padding))
        start += chip.length + padding
    return lines


def _chip_marks(chip: _Chip, box: Bounds, result: Result) -> list[Mark]:
    left, bottom, right, _ = box
    if not chip.right:
        return _fault_marks(chip, box, (left, bottom - 1.05, right, bottom - 0.05))
    ground = tint(box, result.ink if result.passed else Role.MUTED, 0.13, f"the answer has {chip.got}")
    return [ground, words(box, chip.got or "")]


def _side_by_side(chip: _Chip, left: float, top: float, under: Bounds) -> Block:
    """One short value and the expected one share a line."""
    width = chip.length + 1.2
    starts = left, left + _TITLE + width + 1
    got, wanted = ((x + _TITLE, top - 1, x + _TITLE + width, top) for x in starts)
    titles = [
        Text((x, top - 0.5), title, 0, ink=Role.MUTED)
        for x, title in zip(starts, ("got", "want"), strict=True)
    ]
    return Block([*titles, *_fault_marks(chip, got, wanted)], bounds_around(under, wanted))


def _fault_marks(chip: _Chip, got: Bounds, wanted: Bounds) -> list[Mark]:
    hover = f"the answer has {chip.got or 'nothing'} where {chip.wanted or 'nothing'} is expected"
    marks: list[Mark] = []
    if chip.got is not None:
        marks += [
            tint(got, Role.BAD, 0.2, hover),
            frame(got, Role.BAD),
            words(got, chip.got, Role.BAD, bold=True),
        ]
    if chip.wanted is not None:
        marks += [tint(wanted, Role.GOOD, 0.08, hover), frame(wanted, Role.GOOD, 1.2, dashed=True)]
        marks.append(words(wanted, chip.wanted, Role.GOOD))
    return marks


def caption_block(arguments: Sequence[Argument], over: Bounds) -> Block:
    """Arguments that are not drawn, as labelled values that can be typed in."""
    left, bottom, right, top = over
    room = max(right - left, 26)
    lines: list[list[tuple[Argument, str, float]]] = []
    end = widest = 0.0
    for argument in arguments:
        text = (brief if is_number(argument.value) else show)(
            argument.value, max(8, int(room * 1.5) - len(argument.name))
        )
        width = len(argument.name) + len(text) + 2
        if not lines or end + width > room + 2:
            lines.append([])
            end = 0.0
        lines[-1].append((argument, text, end))
        end += width + 1
        widest = max(widest, end - 1)
    lines = lines[:_MOST_CAPTION_LINES]
    marks: list[Mark] = []
    for height, line in zip(range(len(lines), 0, -1), lines, strict=True):
        y = top + height + 0.2
        for (part, name, value), text, start in line:
            box = left + start + len(name) + 0.5, y - 1, left + start + len(name) + len(text) + 1.7, y
            marks.append(Text((left + start, y - 0.5), name, 0, ink=Role.MUTED))
            marks += [
                tint(box, Role.MUTED, 0.1, f"{show(value, 400)}\n{name_of(part)}", part),
                words(box, text),
            ]
    return Block(marks, (left, bottom, max(right, left + widest), top + len(lines) + 0.2) if lines else over)


def answer_label(result: Result, at: Point, toward: Point) -> list[Mark]:
    """A verdict as a badge at the spot that it is about. A longer answer is left to its heading."""
    text = show(result.answered.value) if result.answered else ""
    if not 0 < len(text) <= _LONGEST_BADGE:
        return []
    sign = "✗ " if result.passed is False else ""
    return [Label(at, sign + text, toward, 8, badge=True, rank=8, ink=result.ink, part=EXPECTED)]


def arguments_in_words(arguments: Sequence[Argument]) -> str:
    """For a legend, where a picture has no room for a caption."""
    return "".join(
        f"{name} = {brief(value, 40) if is_number(value) else show(value, 40)}    "
        for _, name, value in arguments[:4]
    )
