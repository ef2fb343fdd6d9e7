"""Spans of numbers, dates or times on one axis, with an answer of spans laid under them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from fmgui.model.fixture import Call, Part
from fmgui.model.values import Value
from fmgui.pictures.items.answers import Reading, find_reading
from fmgui.pictures.items.chips import Block
from fmgui.pictures.items.records import Field, Records, Whole, all_records, position_of
from fmgui.pictures.items.rows import RecordPicture, Scale
from fmgui.pictures.parts import CONTAINERS, SEQUENCES, brief, follow, is_real, members, name_of, value_at
from fmgui.pictures.picture import Picture, Result
from fmgui.pictures.scene import Bounds, Dot, Grip, Ink, Line, Mark, Point, Role, Symbol, Text, bounds_around
from fmgui.pictures.slots import has_word
from fmgui.pictures.subject import Argument, Subject
from fmgui.pictures.usage import EACH

_STARTS = r"start|starts|begin|lo|low|lower|from|since|opens?|first|arrive|arrival|in|left|min|s"
_ENDS = r"end|ends|stop|finish|hi|high|upper|to|until|closes?|last|leave|depart|departure|out|right|max|e"
_LENGTHS = r"duration|dur|length|len|minutes|hours|nights"
_WORDS = r"intervals?|ranges?\b|spans?\b|overlap|half.open"
_AXIS = 17.0
_LONGEST_NAME = 14
_MOST_ANSWER_ROWS = 16


class Interval(NamedTuple):
    """Two ends as the data has them, and their parts of the input where they have any."""

    start: Value
    end: Value
    parts: tuple[Part | None, Part | None] = (None, None)

    @property
    def positions(self) -> tuple[float, float]:
        return position_of(self.start) or 0, position_of(self.end) or 0


@dataclass(frozen=True)
class Spans:
    """Records in which two fields are the ends of a span, or its start and its length."""

    records: Records
    start: Field
    end: Field
    fit: float

    @property
    def has_lengths(self) -> bool:
        return self.end.is_called(_LENGTHS) and not self.end.is_called(_ENDS)

    def intervals(self) -> Iterator[Interval | None]:
        for row in self.records.rows:
            start, end = row.fields.get(self.start.key), row.fields.get(self.end.key)
            parts = row.part_of(self.start.key), row.part_of(self.end.key)
            if position_of(start) is None or position_of(end) is None:
                yield None
            elif self.has_lengths:
                total = start + end if type(start) is type(end) else float(start) + float(end)  # type: ignore[operator, arg-type]
                yield Interval(start, total, (parts[0], None))
            else:
                yield Interval(start, end, parts)


def views(subject: Subject) -> dict[str, float]:
    found = _find(subject)
    return {"Intervals": subject.fit_of(found[0].records.argument, found[0].fit)} if found else {}


def draw(subject: Subject, view: str) -> Picture:
    main, *others = _find(subject)
    return IntervalPicture(
        subject, main, [other for other in others if other.fit >= 0.5 or len(other.records.fields) == 2]
    )


def _find(subject: Subject) -> list[Spans]:
    """Each argument that could be spans, the likeliest first."""
    found = []
    for records in all_records(subject):
        ends = [
            field for field in records.fields if (field.numeric or field.timed) and field.key is not Whole.KEY
        ]
        readings = [Spans(records, a, b, _fit(subject, records, a, b)) for a, b in permutations(ends, 2)]
        found += sorted((reading for reading in readings if reading.fit), key=lambda reading: -reading.fit)[
            :1
        ]
    return sorted(found, key=lambda reading: -reading.fit)


def _fit(subject: Subject, records: Records, start: Field, end: Field) -> float:
    if start.timed != end.timed or {len(start.values), len(end.values)} != {len(records.fields[0].values)}:
        return 0
    if start.is_called(_STARTS) and (end.is_called(_ENDS) or (end.is_called(_LENGTHS) and end.numeric)):
        # The ends of an arc go by the same names, but are looked up and never compared.
        return 0.55 if start.use.key_of and end.use.key_of and not start.use.ordered else 0.8
    in_order = records.fields.index(start) + 1 == records.fields.index(end)
    pairs = zip(start.values, end.values, strict=True)
    if not (in_order and all((position_of(a) or 0) <= (position_of(b) or 0) for a, b in pairs)):
        return 0
    row = (*records.argument.part, EACH)
    if start.timed or subject.usage.relates((*row, start.key), (*row, end.key)):
        return 0.76 if start.timed or subject.mentions(_WORDS) or len(records.fields) == 2 else 0.4
    renamed = all(len(field.name) > 2 for field in (start, end))
    return 0.7 if subject.mentions(_WORDS) and not renamed and len(records.fields) < 4 else 0.3


class IntervalPicture(RecordPicture):
    """A row a span, with each end's value beside it. Ends are open or closed only where the contract says."""

    noun = "span"
    how_to_edit = "Drag an end, or double-click it to type. Right-click to repeat or remove a span."

    def __init__(self, subject: Subject, spans: Spans, others: Sequence[Spans]) -> None:
        self._spans, self._others = spans, others
        self._intervals = list(spans.intervals())
        self._beside = [
            (other.records.argument.name, span) for other in others for span in other.intervals() if span
        ]
        self._points: list[Argument] = []
        self._drawn = [drawn.records.argument.part for drawn in (spans, *others)]
        self._add_arguments(subject)
        self._answers_spans = self._answers_are_spans(subject)
        every = [*filter(None, self._intervals), *(span for _, span in self._beside)]
        self._given = [at for span in every for at in span.positions]
        every += (self._spans_in(subject.expected) or ()) if self._answers_spans else ()
        self._values = [
            *(end for span in every for end in span[:2]),
            *(point.value for point in self._points),
        ]
        # Dates differ only at the end, and there is no room for the rest.
        dates = [value for value in self._values if isinstance(value, str) and len(value) >= 10]
        sizes = (
            size for size in (11, 5) if len({date[:size] for date in dates}) == 1 and len(dates[0]) > size
        )
        self._prefix = dates[0][: next(sizes, 0)] if dates else ""
        self._margin = max((len(self._text(value)) for value in self._values), default=1) + 1.2
        self.plot_width = _AXIS + 2 * self._margin
        half_open = subject.mentions(r"half.open|exclusive|excluded|not includ|excluding")
        closed = subject.mentions(r"inclusive|closed (interval|range)|both ends|includes? both")
        self._ends = (Symbol.DISC, Symbol.RING if half_open else Symbol.DISC) if half_open != closed else None
        self.legend = "" if not self._ends else "● included    ○ not included" if half_open else "● included"
        self.legend += f"    dates begin with {self._prefix}" if self._prefix else ""
        ends = [spans.start] if spans.has_lengths else [spans.start, spans.end]
        super().__init__(
            subject, spans.records, [field for field in spans.records.fields if field not in ends][:3]
        )
        if any(span.positions[0] > span.positions[1] for span in filter(None, self._intervals)):
            self.problems = [*self.problems, "A span with an arrow ends before it starts."]

    def _add_arguments(self, subject: Subject) -> None:
        """Other arguments that are a point or a span on the same axis."""
        start, row = self._spans.start, (*self._spans.records.argument.part, EACH)

        def on_axis(part: Part, value: Value) -> bool:
            measured = any(
                subject.usage.relates(part, (*row, field.key)) for field in (start, self._spans.end)
            )
            return (
                position_of(value) is not None
                and isinstance(value, str) == start.timed
                and (start.timed or measured)
            )

        for argument in subject.arguments:
            part, name, value = argument
            if (on_axis(part, value)) and not has_word(name, r"gap|buffer|slack|min|least|k|" + _LENGTHS):
                self._points.append(argument)
            elif (
                isinstance(value, SEQUENCES)
                and len(value) == 2
                and all(on_axis((*part, i), value[i]) for i in (0, 1))
            ):
                self._beside.append((name, Interval(value[0], value[1], ((*part, 0), (*part, 1)))))
                self._drawn.append(part)

    def _spans_in(self, answer: Value) -> list[Interval] | None:
        """A list of spans or a single one, each a pair or a row like those of the input."""
        spans = self._spans
        keys: list[tuple[Hashable, Hashable]] = [(0, 1), ("start", "end")]
        for rows in (answer, [answer]) if isinstance(answer, CONTAINERS) else ():
            for start, end in keys if spans.has_lengths else [(spans.start.key, spans.end.key), *keys]:
                found = [Interval(follow(row, (start,)), follow(row, (end,))) for _, row in members(rows)]
                whole = all(isinstance(row, CONTAINERS) and len(row) == 2 for _, row in members(rows))
                if whole and all(position_of(end) is not None for span in found for end in span[:2]):
                    return found
        return None

    def _answers_are_spans(self, subject: Subject) -> bool:
        """Two numbers may be anything, so most of their values must be on the axis of their own input."""
        met: Counter[bool] = Counter()
        for example in subject.examples or [subject]:
            spans = self._spans_in(example.expected)
            if spans is None and example.expected is not None:
                return False
            given = {at for _, root in example.roots for at in _positions(root)}
            met.update(bool(given & {at - 1, at, at + 1}) for span in spans or () for at in span.positions)
            met[False] += sum(2 for span in spans or () if span.positions[0] > span.positions[1])
        return met[True] > met[False] and not subject.returns("ind(ex|ices)|ids?\\b|count|number of")

    @cached_property
    def reading(self) -> Reading | None:
        """Spans that are not simply picked from the input go on the axis."""
        reading = find_reading(self.subject, self.items_of)
        return None if self._answers_spans and not (reading and reading.picks) else reading

    def drawn_parts(self) -> list[Part]:
        return self._drawn

    def plot(self) -> Iterator[Mark]:
        left, _, right, _ = self.plot_box(0)
        self._scale = Scale(
            (position_of(value) or 0 for value in self._values), left + self._margin, right - self._margin
        )
        ends = self._spans.start.name, "" if self._spans.has_lengths else self._spans.end.name
        yield from (
            Text((x, 0.5), name[:9], side, ink=Role.MUTED)
            for x, name, side in zip((left + 0.5, right - 0.5), ends, (0, 1), strict=True)
        )
        for index, span in enumerate(self._intervals[: len(self.rows)]):
            yield from self._span_marks(span, -index - 0.5, Role.ACCENT) if span else ()
        bottom = -max(len(self.rows), 1)
        for name, span in self._beside[:_MOST_ANSWER_ROWS]:
            bottom -= 1
            yield Text((left, bottom + 0.5), name[:_LONGEST_NAME], 1, ink=Role.MUTED)
            yield from self._span_marks(span, bottom + 0.5, 1)
            self.bounds = bounds_around(self.bounds, (left - len(name[:_LONGEST_NAME]), bottom, left, 0))
        # A guide wherever two ends meet, as that is where such code goes wrong.
        for at, count in Counter(self._given).items():
            if count > 1 and len(self._values) < 80:
                yield Line([(self._scale(at), 0), (self._scale(at), bottom)], 1, 0.35, ink=Role.MUTED)
        for _, name, value in self._points:
            x = self._scale(position_of(value) or 0)
            yield Line(
                [(x, 0.2), (x, bottom)], 1.4, dashed=True, ink=Role.WARN, name=f"{name} {brief(value, 40)}"
            )

    def _text(self, value: Value) -> str:
        return brief(value.removeprefix(self._prefix) if isinstance(value, str) else value, 11)

    def _span_marks(
        self, span: Interval, y: float, ink: Ink, *, dashed: bool = False, sign: str = ""
    ) -> Iterator[Mark]:
        xs = [self._scale(at) for at in span.positions]
        name = f"{brief(span.start, 40)} to {brief(span.end, 40)}"
        # The line stops short of an open end, so that its ring stays hollow.
        short = 0.4 if self._ends and self._ends[1] is Symbol.RING and xs[1] - xs[0] > 0.4 else 0
        points, arrow = [(xs[0], y), (xs[1] - short, y)], 4 if xs[0] > xs[1] else None
        yield Line(points, 2 if dashed else 3, dashed=dashed, arrow=arrow, ink=ink, name=name)
        for side, (x, value, part) in enumerate(zip(xs, span[:2], span.parts, strict=True)):
            on_left = (side == 0) == (xs[0] <= xs[1])
            text = self._text(value) + (sign if side else "")
            yield Text(
                (x - 0.8 if on_left else x + 0.8, y),
                text,
                1 if on_left else 0,
                ink=ink if sign or dashed else Role.TEXT,
            )
            grip = None if not part else Grip.MOVE if is_real(value) else Grip.TYPE
            hover = f"{brief(value, 40)}\n{name_of(part)}" if part else ""
            if not self._ends:
                yield Line([(x, y - 0.28), (x, y + 0.28)], 1.6, ink=ink)
            radius, symbol = (3.2, self._ends[side]) if self._ends else (1.5, Symbol.DISC)
            yield Dot((x, y), radius, symbol, ink=ink, name=hover, part=part, grip=grip)

    def answer_block(self, result: Result, under: Bounds) -> Block:
        got = self._spans_in(result.answered.value) if result.answered and self._answers_spans else None
        wanted = self._spans_in(self.subject.expected) if result.passed is False else got
        if (
            got is None
            or wanted is None
            or not (got or wanted)
            or max(len(got), len(wanted)) > _MOST_ANSWER_ROWS
        ):
            return super().answer_block(result, under)
        extra, missing = Counter(got) - Counter(wanted), Counter(wanted) - Counter(got)
        if result.passed is False and not (extra or missing):
            return super().answer_block(result, under)  # the spans are right, but not their order or type
        left, y, right, top = under
        plot_left, _, plot_right, _ = self.plot_box(0)
        left = min(left, plot_left - 4)
        marks: list[Mark] = [Line([(left, y - 0.2), (plot_right, y - 0.2)], 1, ink=Role.BORDER)]
        y -= 0.3
        for title, spans in (("got", got), ("want", list(missing))):
            marks.append(Text((left, y - 0.5), title if spans or title == "got" else "", 0, ink=Role.MUTED))
            if title == "got" and not spans:
                marks.append(Text(((plot_left + plot_right) / 2, y - 0.5), "no span", ink=Role.BAD))
                y -= 1
            for span in spans:
                wrong = title == "got" and span in extra
                ink = Role.BAD if wrong else Role.ACCENT if result.passed is None else Role.GOOD
                marks += self._span_marks(
                    span, y - 0.5, ink, dashed=title == "want", sign=" ✗" if wrong else ""
                )
                y -= 1
        return Block(marks, (left, y, max(right, plot_right + 2), top))

    def dragged(self, mark: Mark, to: Point, onto: Mark | None) -> Call | None:
        if not mark.part:
            return None
        whole = all(type(value) is int for value in self._values)
        number = self._scale.number_at(to[0])
        return self.retyped(mark.part, round(number) if whole else float(f"{number:.3g}"))

    def nudged(self, mark: Mark, right: int, up: int) -> Call | None:
        value: Value = value_at(self.subject.call, mark.part) if mark.part else None
        return self.retyped(mark.part, value + right + up) if mark.part and is_real(value) else None


def _positions(value: Value) -> Iterator[float]:
    if isinstance(value, CONTAINERS):
        for _, member in members(value):
            yield from _positions(member)
    elif (at := position_of(value)) is not None:
        yield at
