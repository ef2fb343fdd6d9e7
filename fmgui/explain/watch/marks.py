"""The variables of a step that may be parts of the input, such as a point, an edge, a row or a name."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from fmgui.explain.loops import Loops, handed
from fmgui.explain.watch.frames import (
    ABSENT,
    CONTAINERS,
    Frame,
    Frames,
    end_of,
    is_number,
    keys_of,
    names_in,
    same,
)
from fmgui.explain.watch.moments import Moment
from fmgui.explain.watch.roles import Roles
from fmgui.model.fixture import Part
from fmgui.model.trace import Site, value_of
from fmgui.model.values import Instance, Value
from fmgui.model.watch import Named, Thing, Tone, tone_of

_MOST_NAMES, _MOST_MEMBERS, _MOST_VISITS = 16, 24, 12
_MOST_LINKS, _MOST_SEARCHED = 2, 3000
_LINKS = ([int, int], [str, str])  # pairs that may be of two nodes
_STEPS_BACK, _STEPS_AHEAD = 300, 30


class MarkReader:
    """Reads the marks of one run's steps."""

    def __init__(self, loops: Loops) -> None:
        self._loops = loops
        self._domains: dict[str, frozenset[Value]] = {}

    def at(self, moment: Moment) -> list[Named]:
        """The step's own variables, and those that they were computed from.

        An iteration that one side lacks is marked as it ends, since that is what the other leaves out.
        """
        frame, own = moment.acting, set[str]()
        if moment.is_one_sided_iteration:
            scope = frame.step.scope
            steps = [step for step in map(frame.at, self._loops.steps[scope]) if step.step.scope is scope]
            frame, own = steps[-1], {name for step in steps for name in step.step.site.binds}
        names = dict.fromkeys([*islice(self._sources(frame), _MOST_NAMES), *sorted(own)])
        marks = [
            mark._replace(tone=Tone.WRONG)
            if own and own.issuperset((mark.name or joined).split(", "))
            else mark
            for joined, mark in self._of_names(frame, list(names))
        ]
        earlier = self._earlier_visits(frame) if moment.divergence and not own else ()
        return [
            *marks,
            *self._of_items(frame),
            *self._of_rows(frame, Tone.WRONG if own else Tone.PLAIN),
            *earlier,
        ]

    def of_code(self, frame: Frame, site: Site) -> list[Named]:
        """What a side's piece of the step gave, where the sides differ in which part of the input that is."""
        parts = frame.step.origins.get(site, ())
        value = frame.value(site)
        thing = Thing(value if isinstance(value, CONTAINERS) else None, parts)
        return [Named(site.code, thing, tone_of(frame.side))] if parts else []

    def of_variable(self, frame: Frame, name: str) -> list[Named]:
        """The variable itself, and each of its members."""
        whole, value = self._thing(frame, name), frame.get(name)
        marks = [Named(name, whole)] if whole else []
        if not isinstance(value, CONTAINERS) or isinstance(value, Instance) or len(value) > _MOST_MEMBERS:
            return marks
        holder = self._indexed_by_members(frame, name)
        names = self._roles.members.get(name, ())
        is_ids = isinstance(value, dict | set) or not self._roles.keys.isdisjoint(names)
        pairs = [
            member for member in value if isinstance(member, tuple) and list(map(type, member)) in _LINKS
        ]
        ends = frozenset(end for pair in pairs for end in pair)
        for tail, head in pairs if not holder else ():
            marks.append(Named(name, Thing(tail, ids=ends), end=Thing(head, ids=ends), is_member=True))
        for member in value:
            if holder and isinstance(member, tuple | list) and len(member) == 2:
                start, end = (self._item(frame, holder, index) for index in member)
                marks += [Named(name, start, end=end, is_member=True)] if start and end else []
            elif thing := self._item(frame, holder, member) if holder else Thing(member):
                ids = frozenset(value) if is_ids and all(type(key) is int for key in value) else frozenset()
                marks.append(Named(name, thing if holder else thing._replace(ids=ids), is_member=True))
        return marks

    @cached_property
    def _roles(self) -> Roles:
        return Roles(self._loops.trace.sites)

    def _of_names(self, frame: Frame, names: Sequence[str]) -> Iterator[tuple[str, Named]]:
        """Each with the name that it comes from. Two that were set together are also joined."""
        things = {name: thing for name in names if (thing := self._thing(frame, name))}
        for name, pair in self._roles.pairs.items():
            numbers = tuple(map(frame.get, pair))
            if (
                not set(pair).isdisjoint(names)
                and all(map(is_number, numbers))
                and things.keys().isdisjoint(pair)
            ):
                things[name] = Thing(numbers)
        partners = self._roles.partners.get(frame.holder.step.scope.call.site, {})
        for name, thing in things.items():
            yield name, Named(name, thing)
            if start := things.get(partners.get(name, "")):
                yield name, Named("", start, end=thing)

    def _thing(self, frame: Frame, name: str) -> Thing | None:
        """An index stands for the item that it points at. Any other number is nothing, unless it is an id."""
        value = frame.get(name)
        if type(value) is int:
            for holder in self._roles.indexed_by(name, frame.step.site.line):
                if isinstance(frame.get(holder), list | tuple | str) and frame.get(holder) is not ABSENT:
                    return self._item(frame, holder, value)
                if "[" in holder and _is_square(matrix := frame.get(holder.partition("[")[0])):
                    return Thing(None, (), value, len(matrix))  # a column, which counts as the rows do
            return Thing(value, ids=self._domain(name)) if name in self._roles.keys else None
        if value is ABSENT or name in self._roles.vectors or self._indexed_by_members(frame, name):
            return None
        if (
            name.rpartition(".")[2] in self._roles.growing
            and isinstance(value, list)
            and all(map(is_number, value))
        ):
            return None  # it may have two numbers just now, but is no point
        if isinstance(value, str) and not any(
            scope.site and name in handed(scope.site) for scope in frame.iterations
        ):
            return Thing(value)  # that it is the very object of one ballot is chance
        return Thing(value, self._parts(frame, name)) if isinstance(value, (str, *CONTAINERS)) else None

    def _item(self, frame: Frame, holder: str, index: Value) -> Thing | None:
        container = frame.get(holder)
        if not (type(index) is int and 0 <= index < len(container)):
            return None
        item = container[index]
        parts = [(*part, index) for part in self._parts(frame, holder)]
        return Thing(item if isinstance(item, CONTAINERS) else None, parts, index, len(container))

    def _indexed_by_members(self, frame: Frame, name: str) -> str:
        """The list that all the members of a container are indexes into, if there is one."""
        names = [
            member
            for member in self._roles.members.get(name, ())
            if not isinstance(frame.get(member), CONTAINERS)
        ]
        holders = [self._roles.indexed_by(member, frame.step.site.line) for member in sorted(names)]
        shared = (
            holder
            for holder in (holders[0] if holders else ())
            if all(holder in others for others in holders)
        )
        return next((holder for holder in shared if isinstance(frame.get(holder), list | tuple)), "")

    def _domain(self, name: str) -> frozenset[Value]:
        """The whole numbers that a variable holds in the run."""
        if name not in self._domains:
            texts = {step.variables.get(name) for step in self._loops.trace.steps}
            self._domains[name] = frozenset(value for value in map(value_of, texts) if type(value) is int)
        return self._domains[name]

    def _of_items(self, frame: Frame) -> Iterator[Named]:
        """What the step reads by subscripts. An item that has two keys may be a link between two nodes."""
        for site in frame.step.site.head:
            if site.syntax != "Subscript" or (
                site.role == "value" and site.parent and site.parent.syntax == "Subscript"
            ):
                continue
            value, (name, keys) = frame.value(site), keys_of(frame, site)
            if value is not ABSENT and site.children[1].syntax != "Slice":
                yield Named(
                    site.code,
                    Thing(value if isinstance(value, CONTAINERS) else None, frame.step.origins.get(site, ())),
                )
            ends = keys[0] if len(keys) == 1 and isinstance(keys[0], tuple) else keys
            if (
                site not in frame.step.origins
                and len(ends) == 2
                and is_number(value)
                and all(child.reads for child in _keys_in(site))
            ):
                yield _link(f"{site.code} = {value}", frame.get(name), ends)

    def _of_rows(self, frame: Frame, tone: Tone) -> Iterator[Named]:
        """The rows of the input that the loops around the step unpack, as in `for id, u, v in arcs`."""
        for scope in (scope for scope in frame.step.scope.lineage() if scope.is_turn):
            first = frame.at(self._loops.steps[scope][0]).step
            if (
                scope.site
                and len(handed(scope.site)) > 1
                and len(first.parts) == 1
                and first.site is scope.site
            ):
                yield Named(
                    "", Thing(None, list(first.parts)), tone if scope is frame.step.scope else Tone.PLAIN
                )

    def _earlier_visits(self, frame: Frame) -> Iterator[Named]:
        """The edges on which a statement has run before, where it runs on only some."""
        scope, site = frame.step.scope, frame.step.site
        if not (scope.is_turn and site.kind == "statement"):
            return
        visits = [step for step in frame.earlier(scope.call) if step.step.site is site][1:]
        if len(visits) < min(scope.number - 1, _MOST_VISITS) or (
            site.parent is not scope.site and len(visits) <= _MOST_VISITS
        ):
            for visit in visits:
                marks = self._of_names(end_of(visit, visit.step.scope), list(self._sources(visit)))
                yield from (mark._replace(tone=Tone.QUIET) for _, mark in marks if mark.end)

    def _sources(self, frame: Frame) -> Iterator[str]:
        """What the step and its guards read, what its iteration was handed, and what went into those."""
        step = frame.step
        scopes = [scope for scope in islice(step.scope.lineage(), _MOST_NAMES) if scope.site]
        ended = {name for site in self._loops.turns if site.kind == "turn" for name in handed(site)}
        handed_in = [name for scope in scopes if scope.site for name in handed(scope.site)]
        guards = [
            test for site in step.site.lineage() if site.syntax == "If" and (test := site.child("test"))
        ]
        wanted = dict.fromkeys(
            [*(name for site in (step.site, *guards) for name in names_in(site)), *handed_in]
        )
        is_in_loop = bool(frame.iterations)
        for earlier in islice(frame.earlier(frame.holder.step.scope.call), _STEPS_BACK):
            site = earlier.step.site
            if site.kind == "statement" and site.binds & wanted.keys():
                in_scope = any(scope.is_turn and scope in scopes for scope in earlier.step.scope.in_call())
                if in_scope or not (is_in_loop or earlier.step.scope.is_turn):
                    wanted |= dict.fromkeys(name for name in names_in(site) if name not in ended)
        return (name for name in wanted if name in frame.variables)

    def _parts(self, frame: Frame, name: str) -> Sequence[Part]:
        """Where in the input a variable's value is, as the nearest step that read it saw."""
        value, steps = frame.get(name), self._loops.trace.steps
        back = range(frame.index, max(frame.index - _STEPS_BACK, -1), -1)
        for index in chain(back, range(frame.index, min(frame.index + _STEPS_AHEAD, len(steps)))):
            for site, parts in steps[index].origins.items():
                if site.text == name and same(value_of(steps[index].values[site]), value):
                    return parts
        setter = frame.last_change(name) if isinstance(value, list | dict) and value else None
        is_item = setter and (setter.step.scope.is_turn or setter.step.site.kind == "call")
        return self._made_from.get(repr(value), ()) if is_item else ()

    @cached_property
    def _made_from(self) -> dict[str, Sequence[Part]]:
        """For what a call made of one part of the input, as `text.split(">")` does of a ballot, that part."""
        found: dict[str, Sequence[Part]] = {}
        for step in self._loops.trace.steps[:_MOST_SEARCHED]:
            if step.scope.is_turn and len(step.parts) == 1:
                given = set(handed(step.scope.site)) if step.scope.site else set()
                for site, text in step.values.items():
                    if site.syntax == "Call" and text[:1] in "[{" and _is_of(site, given):
                        found.setdefault(repr(value_of(text)), list(step.parts))
        return found


def _is_of(call: Site, names: set[str]) -> bool:
    """Whether a call is given nothing that varies but some of `names`."""
    read = call.reads - {call.children[0].code}
    return bool(read) and read <= names


def _keys_in(site: Site) -> Iterator[Site]:
    while site.syntax == "Subscript":
        yield site.children[1]
        site = site.children[0]


def differing_links(frames: Frames, name: str) -> list[Named]:
    """The first few cells of a matrix that differ. Each may be a link between two nodes."""
    sides = [_cells(frame.get(name)) for frame in frames]
    keys = [key for key in sides[0] if key in sides[-1] and not same(sides[0][key], sides[-1][key])]
    return [
        _link(f"{name}: {cells[key]}", frame.get(name), key)._replace(tone=tone_of(frame.side))
        for key in keys[:_MOST_LINKS]
        for frame, cells in zip(frames, sides, strict=True)
    ]


def _cells(matrix: Value) -> dict[Part, Value]:
    """The numbers in rows of lists or dicts, or in a dict that is keyed by pairs."""
    cells: dict[Part, Value] = {}
    for key, row in _members(matrix):
        is_pair = isinstance(key, tuple) and len(key) == 2
        cells |= {key: row} if is_pair else {(key, column): cell for column, cell in _members(row)}
    return {key: cell for key, cell in cells.items() if is_number(cell)}


def _members(value: Value) -> Iterable[tuple[Value, Value]]:
    return value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()


def _is_square(matrix: Value) -> bool:
    return isinstance(matrix, list) and all(
        isinstance(row, list) and len(row) == len(matrix) for row in matrix
    )


def _link(name: str, matrix: Value, keys: Part) -> Named:
    start, end = (
        Thing(None, (), key, len(matrix))
        if _is_square(matrix)
        else Thing(key if isinstance(key, str) else None)
        for key in keys
    )
    return Named(name, start, end=end)


def differing_marks(readers: Sequence[MarkReader], frames: Frames, name: str) -> list[Named]:
    """A variable on both sides. What only one side has gets that side's tone."""
    sides = [readers[frame.side].of_variable(frame, name) for frame in frames]
    written = [{_gist(mark): mark for mark in marks} for marks in sides]
    return [
        mark if text in written[-1 - side] else mark._replace(tone=tone_of(side))
        for side, marks in enumerate(written)
        for text, mark in marks.items()
        if not side or text not in written[0]
    ]


def _gist(mark: Named) -> str:
    """What it is a mark of, without what only helps to find that."""
    return repr([(thing.value, thing.position) for thing in (mark.thing, mark.end) if thing])
