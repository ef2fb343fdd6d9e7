"""Numbers by name, iteration by iteration, with the number that one of them is compared with."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction

from fmgui.explain.loops import handed
from fmgui.explain.watch.frames import Frame, Frames, is_number, is_tally, names_in, same
from fmgui.explain.watch.history import changes_in, end_of, label_of
from fmgui.model.trace import Scope, Site
from fmgui.model.values import Value
from fmgui.model.watch import Round, Tallies

_ORDERINGS = ("Lt", "LtE", "Gt", "GtE")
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

    def limit(self, frame: Frame) -> Value:
        other = _number(frame, self.other)
        if other is None or not (self.scale and self.scale.parent):
            return other
        if not (scale := _number(frame, self.scale)):
            return None
        limit = Fraction(other) * Fraction(scale) ** (-1 if self.scale.parent.detail == "Mult" else 1)
        return float(limit) if float in (type(other), type(scale)) else limit


def thresholds(frame: Frame) -> list[Threshold]:
    """All those of the frame's run."""
    firsts: dict[Site, int] = {}
    for index, step in enumerate(frame.loops.trace.steps):
        firsts.setdefault(step.site, index)
    targets = {name for site in frame.loops.turns if site.kind == "turn" for name in handed(site)}
    return [
        found
        for site, index in firsts.items()
        for node in site.head
        if node.syntax == "Compare" and node.detail in _ORDERINGS
        for found in _thresholds_in(frame.at(index), node)
        # A number that changes from entry to entry is no line across them all.
        if targets.isdisjoint(found.other.reads)
    ]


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
    tallies = (name for name in names_in(source) if is_tally(frame.get(name)))
    return next((name for name in tallies if is_number(value) and value in frame.get(name).values()), "")


def _number(frame: Frame, site: Site) -> Value:
    value = frame.value(site)
    if site.syntax == "Constant":  # a literal is not recorded
        try:
            value = int(site.detail, 16) if site.detail.startswith("0x") else float(site.detail)
        except ValueError:
            return None
    return value if is_number(value) else None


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
    return Tallies(name, rounds, limits, [item.comparison.code if item else "" for item in about])


def _rounds(frame: Frame, name: str, threshold: Threshold | None) -> Iterator[Round]:
    """One for each iteration of the innermost loop that changes the tally and holds the comparison."""
    anchor = threshold.first if threshold else frame
    loops = frame.loops
    around = anchor.iterations if threshold else anchor.iterations[::-1]
    loop = next((scope.site for scope in around if scope.site and _is_changed_by(anchor, scope, name)), None)
    call = anchor.holder.step.scope.call
    for scope in [scope for scope in loops.turns[loop] if scope.call is call] if loop else [call]:
        visits = [frame.at(n) for n in loops.steps[scope] if threshold and _visits(frame.at(n), threshold)]
        # Of several, the one on show, or else the first that holds.
        visits.sort(
            key=lambda visit: (visit != frame, threshold and visit.value(threshold.comparison) is not True)
        )
        shown = visits[0] if visits else end_of(frame, scope)
        is_over = scope.site and scope.site.syntax == "While" and len(loops.steps[scope]) == 1
        if is_over or not is_tally(tally := shown.get(name)):
            continue
        label, current = label_of(scope), frame.holder.index in loops.steps[scope]
        found = Round(label, tally, shown.place(name), current=current and bool(loop))
        if threshold and visits:
            keys = [key for key, count in tally.items() if same(count, shown.value(threshold.entry))]
            named = [key for key in keys if any(same(key, shown.get(own)) for own in _nearby(shown))]
            held = shown.value(threshold.comparison)
            found = found._replace(
                limit=threshold.limit(shown),
                compared=next(iter(named or keys), None),
                held=held if isinstance(held, bool) else None,
            )
        yield found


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
