"""The variables of a step that may be parts of the input, such as a point, an edge, a row or a name."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise

from fmgui.explain.loops import Loops, handed
from fmgui.explain.watch.frames import ABSENT, CONTAINERS, Frame, names_in, part_of, same
from fmgui.model.fixture import Part
from fmgui.model.trace import Site
from fmgui.model.values import Value
from fmgui.model.watch import Named, Tone

_MOST_NAMES = 16
_MOST_STEPS_BACK = 300


class MarkReader:
    """Reads the marks of one run's steps."""

    def __init__(self, loops: Loops) -> None:
        self._loops = loops

    def at(self, frame: Frame, tone: Tone = Tone.PLAIN, more: Sequence[str] = ()) -> list[Named]:
        """The step's own variables and those that they were computed from, and then `more`."""
        names = dict.fromkeys([*islice(self._sources(frame), _MOST_NAMES), *more])
        marks = [mark for name in names for mark in self.of_variable(frame, name, tone)]
        for site, parts in frame.step.origins.items():
            if site.syntax == "Subscript" and not (
                site.role == "value" and site.parent in frame.step.origins
            ):
                marks.append(Named(site.code, frame.value(site), parts, tone))
        return marks

    def of_variable(self, frame: Frame, name: str, tone: Tone) -> Iterator[Named]:
        """An index stands for the item that it points at. Any other number is no mark, unless it is an id."""
        value, partner = frame.get(name), self._partners.get(name, "")
        if value is ABSENT:
            return
        if type(value) is int:
            for holder in self._indexed.get(name, ()):
                container = frame.get(holder)
                if isinstance(container, dict) and value in container:
                    yield Named(name, value, (), tone, partner)
                    return
                if isinstance(container, list | tuple) and 0 <= value < len(container):
                    parts = [(*part, value) for part in self._parts(frame, holder)]
                    if parts or isinstance(container[value], CONTAINERS):
                        yield Named(name, container[value], parts, tone, partner)
                        return
        elif isinstance(value, (str, *CONTAINERS)):
            yield Named(name, value, self._parts(frame, name), tone, partner)

    def _sources(self, frame: Frame) -> Iterator[str]:
        """What the step reads, what its iteration was handed, and what went into those since it began."""
        step = frame.step
        scopes = [scope for scope in step.scope.lineage() if scope.site]
        ended = {name for site in self._loops.turns if site.kind == "turn" for name in handed(site)}
        handed_in = [name for scope in scopes if scope.site for name in handed(scope.site)]
        wanted = dict.fromkeys([*names_in(step.site), *handed_in])
        for earlier in islice(frame.earlier(frame.holder.step.scope.call), _MOST_STEPS_BACK):
            site = earlier.step.site
            in_scope = any(scope.is_turn and scope in scopes for scope in earlier.step.scope.in_call())
            if site.kind == "statement" and (in_scope or not frame.iterations) and site.binds & wanted.keys():
                wanted |= dict.fromkeys(name for name in names_in(site) if name not in ended)
        return (name for name in wanted if name in frame.variables)

    def _parts(self, frame: Frame, name: str) -> Sequence[Part]:
        """Where in the input a variable's value is, as the nearest step that read it saw."""
        value = frame.get(name)
        last = min(frame.index + _MOST_STEPS_BACK // 10, len(self._loops.trace.steps) - 1)
        indexes = [
            *range(frame.index, max(frame.index - _MOST_STEPS_BACK, -1), -1),
            *range(frame.index, last),
        ]
        for near in map(frame.at, indexes):
            if near.step.scope.call is frame.step.scope.call:
                for site, parts in near.step.origins.items():
                    if site.syntax == "Name" and site.detail == name and same(near.value(site), value):
                        return parts
        return ()

    @cached_property
    def _indexed(self) -> dict[str, list[str]]:
        """For each variable that is used as an index, or is copied from or to one, what it indexes."""
        found: dict[str, list[str]] = {}
        copies = []
        for site in self._loops.trace.sites:
            holder, key = site.child("value"), site.child("slice")
            if site.syntax == "Subscript" and holder and key and key.syntax == "Name":
                found.setdefault(key.detail, []).append(holder.code)
            elif site.syntax == "Assign" and holder:
                copies += _copies(site.children[0], holder)
        for one, other in copies:
            found[one] = found[other] = [*found.get(one, ()), *found.get(other, ())]
        return found

    @cached_property
    def _partners(self) -> dict[str, str]:
        """Names that are set together go in twos from the end: `a, b` and `c, d`, or `a, b` of `p, a, b`."""
        found: dict[str, str] = {}
        for site in self._loops.trace.sites:
            if site.syntax in ("Tuple", "arguments"):
                names = [node.detail for node in site.children if node.syntax in ("Target", "arg")]
                found |= dict(list(pairwise(reversed(names)))[::2])
        return found


def _copies(target: Site, source: Site) -> list[tuple[str, str]]:
    """The pairs of names in `a = b` or `a, c = b, d`."""
    if target.syntax == source.syntax == "Tuple" and len(target.children) == len(source.children):
        return [
            pair for both in zip(target.children, source.children, strict=True) for pair in _copies(*both)
        ]
    return [(target.detail, source.detail)] if (target.syntax, source.syntax) == ("Target", "Name") else []


def read_parts(frame: Frame, name: str) -> list[tuple[str, Part]]:
    """The parts of a variable that the step reads or sets by subscripts, each with its code."""
    found: dict[Part, str] = {}
    for site in frame.step.site.head:
        if site.syntax == "Subscript" and not (site.role == "value" and site.parent.syntax == "Subscript"):  # type: ignore[union-attr]
            keys = _keys(frame, site, name)
            if keys and part_of(frame.get(name), keys) is not ABSENT:
                found.setdefault(keys, site.code)
    return [(code, keys) for keys, code in found.items()]


def _keys(frame: Frame, site: Site, name: str) -> tuple[Value, ...] | None:
    """None unless `site` is the variable `name`, subscripted by values that can be keys."""
    holder, key = site.child("value"), site.child("slice")
    if not (site.syntax == "Subscript" and holder and key):
        return () if site.code == name else None
    outer, value = _keys(frame, holder, name), frame.value(key)
    return (*outer, value) if outer is not None and type(value) in (int, str, tuple) else None
