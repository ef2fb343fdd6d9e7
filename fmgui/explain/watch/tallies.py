"""Numbers by name, iteration by iteration, with the number that one of them is compared with."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile

from fmgui.explain.loops import handed
from fmgui.explain.watch.frames import Frame, Frames, changes_in, end_of, is_number, label_of, names_in, same
from fmgui.model.trace import Scope, Site
from fmgui.model.values import Value
from fmgui.model.watch import Round, Tallies

_SIGNS = {"Lt": "<>", "LtE": "≤≥", "Gt": "><", "GtE": "≥≤"}  # as written, and with the operands exchanged
_MOST_NAMES, _MOST_ROUNDS = 12, 5


@dataclass(frozen=True)
class Threshold:
    """A comparison of one entry of a tally with a number, as in `2 * tally[leader] > active`."""

    tally: str
    first: Frame  # its first visit
    comparison: Site
    entry: Site
    scale: Site | None  # what the entry is multiplied or divided by
    other: Site

    @property
    def code(self) -> str:
        """Of the number that the entry itself must reach."""
        if not (self.scale and self.scale.parent):
            return self.other.code
        other = f"({self.other.code})" if self.other.syntax == "BinOp" else self.other.code
        return f"{other} {'/' if self.scale.parent.detail == 'Mult' else '*'} {self.scale.code}"

    @property
    def sign(self) -> str:
        return _SIGNS[self.comparison.detail][self.other is self.comparison.children[0]]

    def limit(self, frame: Frame) -> Value:
        other = _number(frame, self.other)
        if other is None or not (self.scale and self.scale.parent):
            return other
        if not (scale := _number(frame, self.scale)) or scale < 0:
            return None
        limit = Fraction(other) * Fraction(scale) ** (-1 if self.scale.parent.detail == "Mult" else 1)
        return float(limit) if float in (type(other), type(scale)) else limit


def thresholds(frame: Frame) -> list[Threshold]:
    """All those of the frame's run."""
    firsts: dict[Site, int] = {}
    for index, step in enumerate(frame.loops.trace.steps):
        firsts.setdefault(step.site, index)
    return [
        found
        for site, index in firsts.items()
        for node in site.head
        if node.syntax == "Compare" and node.detail in _SIGNS
        for found in _thresholds_in(frame.at(index), node)
        if _is_level(found)
    ]


def _is_level(found: Threshold) -> bool:
    """A number that changes from entry to entry is no line across them all."""
    loops = [scope for scope in found.first.step.scope.in_call() if scope.is_turn and scope.site]
    inner = takewhile(lambda scope: not _is_changed_by(found.first, scope, found.tally), loops)
    own = {name for scope in inner if scope.site for name in found.first.loops.changing(scope.site)}
    targets = {name for scope in loops if scope.site for name in handed(scope.site)}
    return (own | targets).isdisjoint(found.other.reads)


def as_tally(value: Value) -> dict[Value, Value]:
    """A number for each of some names, or for each index. Empty where `value` is nothing like that."""
    if type(value) is list and len(value) > 2:  # two numbers are more likely a point
        value = dict(enumerate(value))
    is_tally = type(value) is dict and all(
        type(key) in (str, int) and is_number(count) for key, count in value.items()
    )
    return value if is_tally else {}


def _thresholds_in(frame: Frame, comparison: Site) -> Iterator[Threshold]:
    left, right = comparison.children
    for side, other in ((left, right), (right, left)):
        forms: list[tuple[Site, Site | None]] = [(side, None)]
        if side.syntax == "BinOp" and side.detail in ("Mult", "Div"):
            first, second = side.children
            forms = [(first, second), *([(second, first)] if side.detail == "Mult" else [])]
        for entry, scale in forms:
            tally = _tally_of(frame, entry)
            if tally and _tally_of(frame, other) != tally and _number(frame, other) is not None:
                yield Threshold(tally, frame, comparison, entry, scale, other)


def _tally_of(frame: Frame, entry: Site) -> str:
    """The tally that `entry` is an entry of: it reads that tally, or is a variable that was set from it."""
    value, source = frame.value(entry), entry
    if entry.syntax == "Name" and (setter := frame.last_change(entry.detail)):
        source = setter.step.site
    if any(node.syntax == "Call" and node.children[0].code in ("sum", "len") for node in source.head):
        return ""
    # A constant key reads a field of a record.
    fields = {
        node.children[0].code
        for node in source.head
        if node.syntax == "Subscript" and not node.children[1].reads
    }
    names = (name for name in names_in(source) if name not in fields)
    return next(
        (name for name in names if is_number(value) and value in as_tally(frame.get(name)).values()), ""
    )


def _number(frame: Frame, site: Site) -> Value:
    return value if is_number(value := frame.value(site)) else None


def tallies_of(frames: Frames, name: str, found: Collection[Threshold]) -> Tallies | None:
    """With each side's first threshold of `found` that is about that tally. None where it is too large."""
    about = [
        next((item for item in found if item.tally == name and item.first.side == frame.side), None)
        for frame in frames
    ]
    rounds = [list(_rounds(frame, name, threshold)) for frame, threshold in zip(frames, about, strict=True)]
    at = next((index for side in rounds for index, item in enumerate(side) if item.current), 0)
    first = max(0, min(at - _MOST_ROUNDS // 2, max(map(len, rounds)) - _MOST_ROUNDS))
    rounds = [side[first : first + _MOST_ROUNDS] for side in rounds]
    if not (any(rounds) and all(len(item.tally) <= _MOST_NAMES for side in rounds for item in side)):
        return None
    limits = [threshold.code if threshold else "" for threshold in about]
    return Tallies(name, rounds, limits)


def _rounds(frame: Frame, name: str, threshold: Threshold | None) -> Iterator[Round]:
    """One for each iteration of the innermost loop that changes the tally and holds the comparison.

    Where there is no such loop, there is one for each call of the function.
    """
    anchor = threshold.first if threshold else frame
    loops = frame.loops
    around = anchor.iterations if threshold else anchor.iterations[::-1]
    loop = next((scope.site for scope in around if scope.site and _is_changed_by(anchor, scope, name)), None)
    call = anchor.holder.step.scope.call
    calls = loops.turns[call.site] if call.site else []
    scopes = [scope for scope in loops.turns[loop] if scope.call is call] if loop else []
    for number, scope in enumerate(scopes or calls, 1):
        visits = [frame.at(n) for n in loops.steps[scope] if threshold and _visits(frame.at(n), threshold)]
        # Of several, the one on show, or else the first that holds.
        visits.sort(
            key=lambda visit: (visit != frame, threshold and visit.value(threshold.comparison) is not True)
        )
        shown = visits[0] if visits else end_of(frame, scope)
        is_over = scope.site and scope.site.syntax == "While" and len(loops.steps[scope]) == 1
        if is_over or not (tally := as_tally(shown.get(name))):
            continue
        label = f"iteration {label_of(scope)}" if loop else f"call {number}" if calls[1:] else ""
        found = Round(label, tally, shown.place(name), current=scope is _around(frame, scope.site))
        if threshold and visits:
            keys = [key for key, count in tally.items() if same(count, shown.value(threshold.entry))]
            named = [key for key in keys if any(same(key, shown.get(own)) for own in _nearby(shown))]
            held = shown.value(threshold.comparison)
            found = found._replace(
                limit=threshold.limit(shown),
                compared=next(iter(named or keys), None),
                sign=threshold.sign,
                held=held if isinstance(held, bool) else None,
            )
        yield found


def _around(frame: Frame, site: Site | None) -> Scope | None:
    """The iteration of a loop, or the call of a function, that is under way at the frame's step."""
    return next((scope for scope in frame.step.scope.lineage() if scope.site is site), None)


def _nearby(frame: Frame) -> list[str]:
    """The variables that the step names, or that its own iteration was handed."""
    loop = frame.step.scope.site
    return [*names_in(frame.step.site), *(handed(loop) if loop else ())]


def _visits(frame: Frame, threshold: Threshold) -> bool:
    return frame.step.site is threshold.first.step.site and threshold.entry in frame.step.values


def _is_changed_by(frame: Frame, iteration: Scope, name: str) -> bool:
    """Whether any iteration of the same loop changes the variable."""
    assert iteration.site
    return any(changes_in(frame, scope, name) for scope in frame.loops.turns[iteration.site])
