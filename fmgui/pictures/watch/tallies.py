"""A tally as bars, iteration by iteration, with a line for the number that it is compared with."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from fmgui.model.values import Value, show
from fmgui.model.watch import Place, Round, Tallies, tone_of
from fmgui.pictures.cells import text_scene
from fmgui.pictures.picture import Span
from fmgui.pictures.scene import Area, Line, Mark, Role, Text, rectangle
from fmgui.pictures.watch.sheet import INKS, Sheet, cut, plain_text

_LONGEST_NAME, _LONGEST_NUMBER, _LONGEST_CODE = 12, 8, 48
_WIDEST, _LONGEST_BAR, _SHORTEST_BAR = 36, 20, 8  # characters: for all the bars in a row, and for one


def tally_sheets(tallies: Tallies, sides: Sequence[str]) -> list[Sheet]:
    """One for each side, all to one scale."""
    chart = _Chart(tallies)
    return [chart.sheet(side, name, len(sides) > 1) for side, name in enumerate(sides)]


class _Chart:
    """A row for each name and a column for each iteration. Each column has the numbers, then their bars."""

    def __init__(self, tallies: Tallies) -> None:
        self._tallies = tallies
        rounds = [one for side in tallies.rounds for one in side]
        self._names = list(dict.fromkeys(name for one in rounds for name in one.tally))
        amounts = [amount for one in rounds for amount in one.tally.values()]
        levels = [0, *amounts, *(one.limit for one in rounds if one.limit is not None)]
        self._low, self._high = Fraction(min(levels)), Fraction(max(levels))
        self._count = max(map(len, tallies.rounds))
        self._bar = max(_SHORTEST_BAR, min(_LONGEST_BAR, _WIDEST // self._count))
        self._digits = max((len(plain_text(amount, _LONGEST_NUMBER)) for amount in amounts), default=1) + 1.5
        limits = [len(_exact(one.limit)) for one in rounds if one.limit is not None]
        self._width = self._digits + max(self._bar + 2, max(limits, default=0) + 8)

    def sheet(self, side: int, stage: str, is_paired: bool) -> Sheet:
        tallies, ink = self._tallies, INKS[tone_of(side)]
        names = [plain_text(name, _LONGEST_NAME) for name in self._names]
        marks: list[Mark] = [Text((-0.6, -row - 0.5), name, 1) for row, name in enumerate(names)]
        places: dict[Mark, Place] = {}
        others = tallies.rounds[-1 - side]
        for column, own in enumerate(tallies.rounds[side]):
            other = next((one for one in others if one.label == own.label), None)
            for mark, place in self._column(own, other, column * self._width, ink):
                marks.append(mark)
                if place:
                    places[mark] = place
        caption = [Span(tallies.name, bold=True), *([Span(f" in {stage}", ink, True)] if is_paired else [])]
        if limit := tallies.limits[side]:
            caption += [Span(", and a line at ", Role.MUTED), Span(cut(limit, _LONGEST_CODE), code=True)]
        bottom = -len(names) - (1.1 if any(tallies.limits) else 0)
        top = 1 if any(one.label for one in tallies.rounds[side]) else 0
        bounds = -1 - max(map(len, names), default=0), bottom, self._count * self._width, top
        return Sheet(caption, text_scene(marks, bounds), places)

    def _x(self, amount: Value) -> float:
        return self._digits + self._bar * float(
            (Fraction(amount) - self._low) / (self._high - self._low or 1)
        )

    def _column(
        self, own: Round, other: Round | None, left: float, ink: Role
    ) -> Iterator[tuple[Mark, Place | None]]:
        """What is unlike `other`, the same iteration on the other side, gets `ink`."""
        rows = len(self._names)
        if own.current and self._count > 1:
            ring = rectangle(left, -rows - (own.limit is not None), left + self._width - 0.5, 1)
            yield Area([ring], 0.09, ink=Role.ACTIVE), None
        if own.label:
            yield Text((left + 0.5, 0.5), own.label, 0, own.current, ink=Role.MUTED if other else ink), None
        for row, name in enumerate(self._names):
            if name not in own.tally:
                continue
            amount, y = own.tally[name], -row - 0.5
            differs = other is not None and other.tally.get(name) != amount
            start, end = sorted((left + self._x(0), left + self._x(amount)))
            ring = rectangle(start, y - 0.36, max(end, start + 0.15), y + 0.36)
            bar_ink = ink if differs else Role.ACCENT
            opacity = 0.6 if differs or name == own.compared else 0.3
            bar = Area([ring], opacity, ink=bar_ink, name=f"{show(name, 40)}: {show(amount, 40)}")
            yield bar, own.place._replace(keys=(name,))
            text = plain_text(amount, _LONGEST_NUMBER)
            yield (
                Text((left + self._digits - 0.5, y), text, 1, differs, ink=ink if differs else Role.TEXT),
                None,
            )
        if own.limit is not None:
            yield from self._limit(own, other, left, ink)

    def _limit(
        self, own: Round, other: Round | None, left: float, ink: Role
    ) -> Iterator[tuple[Mark, Place | None]]:
        """The line, and under it its number and what the comparison gave."""
        x, bottom = left + self._x(own.limit), -len(self._names)
        is_moved = other is not None and other.limit != own.limit
        is_turned = other is not None and other.held != own.held
        line_ink = ink if is_moved else Role.TEXT
        line = Line([(x, 0), (x, bottom - 0.1)], 2 if is_moved else 1.3, dashed=True, ink=line_ink)
        line.name = show(own.limit, 40)
        yield line, Place(own.place.side, own.place.step)
        text = _exact(own.limit)
        if own.held is not None and own.compared in own.tally:
            text = f"{_exact(own.tally[own.compared])} {own.sign} {text}? {'yes' if own.held else 'no'}"
        middle = max(left + len(text) / 2, min(x, left + self._width - 1 - len(text) / 2))
        is_marked = is_moved or is_turned
        yield Text((middle, bottom - 0.6), text, bold=is_marked, ink=ink if is_marked else Role.MUTED), None


def _exact(number: Value) -> str:
    """A half or a quarter as a decimal, which is as exact and easier to hold against a count."""
    is_short = isinstance(number, Fraction) and number.denominator in (2, 4) and abs(number) < 10**5
    return plain_text(float(number) if is_short else number, _LONGEST_NUMBER)
