"""What a program's code says about its variables: which are indexes or ids, and which go together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fmgui.model.trace import Site

_DISPLAYS = ("Tuple", "List", "Set")
_COPYING = ("sorted", "set", "list", "tuple", "reversed", "min", "max", "deque")
_ADDING, _TAKING = ("add", "append", "appendleft", "extend", "remove"), ("pop", "popleft")
_LOOKING_UP = ("get", "setdefault", "add")


class Roles:
    """Read by names alone, so a name that has two uses has both."""

    def __init__(self, sites: Sequence[Site]) -> None:
        self._indexed: dict[str, list[Site]] = defaultdict(list)
        self.keys: set[str] = set()  # looked up in a container
        self.members: dict[str, set[str]] = defaultdict(set)  # put into each container, or taken from it
        self.growing: set[str] = set()  # added to, by the last part of their names
        self.vectors: set[str] = set()  # pairs of differences, which are no points
        # Two numbers that are unpacked from one value, under a name such as "x1, y1".
        self.pairs: dict[str, tuple[str, str]] = {}
        # By function: for the second of two names that are set together, the first.
        self.partners: dict[Site | None, dict[str, str]] = defaultdict(dict)
        copies: list[tuple[str, str]] = []
        for site in sites:
            self._read_lookup(site)
            target, source = _flow(site)
            if target and source:
                copies += _copies(target, source)
                self._read_flow(target, source)
            self._read_partners(site)
        for one, other in copies:
            self._indexed[one] = self._indexed[other] = [*self._indexed[one], *self._indexed[other]]

    def indexed_by(self, name: str, line: int) -> list[str]:
        """The code of what a variable is an index into, the nearest to `line` first."""
        holders = sorted(self._indexed.get(name, ()), key=lambda holder: abs(holder.line - line))
        return list(dict.fromkeys(holder.code for holder in holders))

    def _read_lookup(self, site: Site) -> None:
        holder, key, function = site.child("value"), site.child("slice"), site.child("func")
        if site.syntax == "Subscript" and holder and key and key.syntax == "Name":
            self._indexed[key.detail].append(holder)
            self.keys.add(key.detail)
        elif site.syntax == "Compare" and site.detail in ("In", "NotIn"):
            self.keys.add(site.children[0].code)
        elif function and function.syntax == "Attribute" and (arguments := site.block("args")):
            if function.detail in _LOOKING_UP:
                self.keys.add(arguments[0].code)
            if function.detail in _ADDING:
                self.growing.add(function.children[0].detail)
                self.members[function.children[0].code].update(_carried(arguments[0]))

    def _read_flow(self, target: Site, source: Site) -> None:
        function, arguments = source.child("func"), source.block("args")
        if function and function.code == "enumerate" and len(source.children) == 2 and target.children:
            self._indexed[target.children[0].code].append(arguments[0])
        elif source.syntax in _DISPLAYS and all(member.detail == "Sub" for member in source.children):
            self.vectors.add(target.code)
        elif target.syntax == "Target" and target.parent and target.parent.kind != "turn":
            self.members[target.detail].update(_carried(source))
        if target.syntax == "Tuple" or (target.parent and target.parent.kind == "turn"):
            for name in _carried(source) if source.syntax not in _DISPLAYS else ():
                self.members[name].update(target.binds)
        is_computed = source.syntax in _DISPLAYS and any(
            member.syntax == "BinOp" for member in source.children
        )
        for node in target.head if not is_computed else ():
            if [member.syntax for member in node.children] == ["Target", "Target"]:
                self.pairs[_name_of(node)] = node.children[0].detail, node.children[1].detail

    def _read_partners(self, site: Site) -> None:
        """They go in twos from the end: `a, b` and `c, d`, or `a, b` of `p, a, b`. So do two statements."""
        partners = self.partners[next((node for node in site.lineage() if node.kind == "call"), None)]
        if site.syntax in ("Tuple", "arguments"):
            names = [_name_of(node) for node in site.children if node.binds]
            partners |= dict(list(pairwise(reversed(names)))[::2])
        statements = [
            statement.children[0]
            if statement.syntax == "Assign" and statement.children[-1].syntax == "Subscript"
            else None
            for statement in site.block("body")
        ]
        for first, second in pairwise(statements):
            if first and second and _name_of(first) not in partners:
                partners.setdefault(_name_of(second), _name_of(first))


def _name_of(target: Site) -> str:
    return ", ".join(node.detail for node in target.head if node.syntax in ("Target", "arg"))


def _flow(site: Site) -> tuple[Site | None, Site | None]:
    """The target and the source of an assignment or a loop."""
    if site.syntax in ("Assign", "AugAssign"):
        return site.children[0], site.children[-1]
    return site.child("target"), site.child("iter")


def _copies(target: Site, source: Site) -> list[tuple[str, str]]:
    """The pairs of names in `a = b` or `a, c = b, d`."""
    if target.syntax == source.syntax == "Tuple" and len(target.children) == len(source.children):
        return [
            pair for both in zip(target.children, source.children, strict=True) for pair in _copies(*both)
        ]
    is_copy = (target.syntax, source.syntax, source.role) in (
        ("Target", "Name", "value"),
        ("Target", "Name", "elts"),
    )
    return [(target.detail, source.detail)] if is_copy and target.role != "target" else []


def _carried(site: Site) -> Iterator[str]:
    """The variables whose values, or members, an expression hands on unchanged."""
    function = site.child("func")
    if site.syntax in ("Name", "Attribute"):
        yield site.code
    elif site.syntax in _DISPLAYS:
        yield from (name for member in site.children for name in _carried(member))
    elif site.syntax in ("ListComp", "SetComp"):
        yield from _carried(site.children[0])
    elif function and function.code in _COPYING:
        yield from (name for argument in site.block("args")[:1] for name in _carried(argument))
    elif function and function.syntax == "Attribute" and function.detail in _TAKING:
        yield function.children[0].code
